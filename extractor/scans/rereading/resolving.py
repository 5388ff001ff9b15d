"""Choose among the readings of a scanned document's cells, with its own checks as the judge.

Every value comes from a reading of the pixels. The checks only say where to look, and which reading to believe.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import combinations, islice, product

from ...layout.arrange import Layout
from ...validators.proof import prove
from ...validators.totals import MONEY_COLUMNS
from ..ocr.scanner import touches_edge
from .dates import resolve_dates
from .forms import figures_of
from .proposal import CLEAR, UNCONFIRMED, Choice, Failure, Proposal, ScannedCell
from .readings import FIRST_VOTES, Candidate, Rereader

MAX_CHANGES, MAX_TRIALS, ROUNDS = 3, 200, 4
"""These bound the search. Among enough combinations, one would fit a statement that does not add up."""
FEW_SUSPECTS = 12
"""With more suspect cells than this, those on which two readings agree are not read in every view."""
_SUMMED = (*MONEY_COLUMNS, "sign", "balance", "opening_balance", "closing_balance")
"""A statement that reconciles has proved these. Any other figure may be one that no check sees."""


def resolve(proposal: Proposal, rereader: Rereader) -> Layout:
    unsummed = [one for one in proposal.cells if proposal.template.kind != "statement" or one.name not in _SUMMED]
    unsummed += _before_the_first_balance(proposal)
    rereader.confirm([one.readings for one in unsummed])
    resolve_dates(proposal, rereader)
    rereader.confirm([one.readings for one in _suspects(proposal)])
    suspects, named = _suspects(proposal), {place for *_, place in proposal.failures({})}
    few = len(suspects) <= FEW_SUSPECTS
    rereader.read(one.readings for one in suspects if few or (one.cell.page, one.cell.box) in named)
    for _ in range(ROUNDS):
        if not _repair(proposal):
            break
    if not proposal.failures({}):
        _doubt_close_votes(proposal)
        for one in unsummed:
            if doubt := _doubt_of(proposal, one):
                proposal.doubts.setdefault(one, doubt)
    return proposal.finished()


def _before_the_first_balance(proposal: Proposal) -> list[ScannedCell]:
    """Return the amounts of the oldest rows, where no opening balance is printed that would prove them."""
    record = proposal.record({})
    if not record.rules.trusts_oldest_row or "opening_balance" in record.fields:
        return []
    rows = record.rows[::-1] if record.rules.newest_first else record.rows
    count = next((at for at, row in enumerate(rows, 1) if row.balance is not None), 0)
    places = {(cell.page, cell.box) for row in rows[:count] for cell in row.cells.values()}
    return [one for one in proposal.cells if one.name in MONEY_COLUMNS and (one.cell.page, one.cell.box) in places]


def _suspects(proposal: Proposal) -> list[ScannedCell]:
    """Return the figures of the rows that a failed check covers and no other check proves, and all printed totals."""
    record = proposal.record({})
    status, findings = prove(record)
    if status != "failed":
        return []
    failed = [finding for finding in findings if finding.fails]
    proved = {row for finding in findings if finding.passed for row in finding.covers}
    rows = {row for finding in failed for row in finding.covers} - proved
    rows |= {finding.row for finding in failed if finding.row is not None}
    # A running balance starts from the one beside it.
    rows |= {row + step for row in rows for step in (-1, 1) if 0 <= row + step < len(record.rows)}
    places = {(cell.page, cell.box) for row in rows for cell in record.rows[row].cells.values()}
    figures = [one for one in proposal.cells if one.readings.form not in ("date", "text")]
    return [one for one in figures if one.table is None or (one.cell.page, one.cell.box) in places]


def _repair(proposal: Proposal) -> bool:
    """Take readings with fewer votes where exactly one combination of them makes a failed check hold."""
    if not (failures := proposal.failures({})):
        return False
    suspects = [*_suspects(proposal), *(one for one in proposal.cells if one.is_date and one.table is None)]
    rivals = {one: [r for r in proposal.rivals(one) if not _is_a_cent(proposal, one, r)] for one in suspects}
    helpful: dict[frozenset[Failure], list[Choice]] = {}
    for choice in islice(_combinations(rivals), MAX_TRIALS):
        if (left := proposal.failures(choice)) < failures:
            alike = helpful.setdefault(left, [])
            alike += [] if any(known.items() <= choice.items() for known in alike) else [choice]
    best = helpful[min(helpful, key=len)] if helpful else []
    if len(best) == 1:
        proposal.chosen |= best[0]
        return True
    for choice in best:
        proposal.doubt(choice)
    return False


def _is_a_cent(proposal: Proposal, cell: ScannedCell, rival: Candidate) -> bool:
    """Documents really are a cent off at times, and a reading that lost the vote must not explain that away."""
    current = proposal.current(cell)
    if not (current and isinstance(current.meaning, Decimal) and isinstance(rival.meaning, Decimal)):
        return False
    return abs(current.meaning - rival.meaning) == proposal.template.notation.numbers.unit


def _doubt_close_votes(proposal: Proposal) -> None:
    """Checks that hold prove nothing about a cell if they hold as well with another reading of it."""
    close = {
        one: [rival for rival in proposal.rivals(one) if CLEAR * rival.votes > current.votes]
        for one in proposal.cells
        if (current := proposal.current(one)) and one.readings.form != "text" and not (one.is_date and one.table)
    }
    singles = sum(map(len, close.values()))
    for choice in islice(_combinations(close), singles + MAX_TRIALS):
        if proposal.doubts.keys().isdisjoint(choice) and not proposal.failures(choice):
            proposal.doubt(choice)


def _doubt_of(proposal: Proposal, cell: ScannedCell) -> str | None:
    """Return why a cell that no sum of a statement protects cannot be trusted, if it cannot."""
    if not (current := proposal.current(cell)):
        return None
    readings = cell.readings
    if readings.form in ("text", "date") and any(touches_edge(readings.page, word) for word in readings.words):
        return "touches the edge of the picture, so a part of it may be missing"
    if cell.readings.form == "text":
        return _doubt_of_identifier(cell, current)
    if current.votes > FIRST_VOTES:
        return None
    # One reading is enough only where a check would notice another last digit.
    probe = current._replace(text=re.sub(r"\d(?=\D*$)", lambda last: str(int(last[0]) ^ 1), current.text))
    return UNCONFIRMED if cell.is_date or not proposal.failures({cell: probe}) else None


def _doubt_of_identifier(cell: ScannedCell, current: Candidate) -> str | None:
    """No check sees an account or invoice number, so the readings must agree on its digits."""
    if not any(map(str.isalnum, current.text)):
        return "has no letter or digit"
    votes: Counter[str] = Counter()
    for candidate in cell.readings.candidates:
        votes[figures_of(candidate.text)] += candidate.votes
    own = votes.pop(figures_of(current.text))
    for rival in cell.readings.candidates:
        if CLEAR * votes[figures_of(rival.text)] > own:
            return f"was also read as {rival.text!r}, and no check tells which is printed"
    return UNCONFIRMED if own <= FIRST_VOTES else None


def _combinations(rivals: Mapping[ScannedCell, Sequence[Candidate]]) -> Iterator[Choice]:
    """Yield the fewest changes first, and among those the readings with the most votes."""
    contested = sorted((cell for cell in rivals if rivals[cell]), key=lambda cell: -rivals[cell][0].votes)
    for count in range(1, MAX_CHANGES + 1):
        for cells in combinations(contested, count):
            for candidates in product(*(rivals[cell] for cell in cells)):
                yield dict(zip(cells, candidates, strict=True))
