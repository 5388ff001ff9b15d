"""Choose among the readings of a scanned document's cells, with its own checks as the judge.

Every value comes from a reading of the pixels. The checks only say where to look, and which reading to believe.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import combinations, islice, product

from ..layout.arrange import Layout
from ..validators.proof import prove
from ..validators.totals import MONEY_COLUMNS
from .ballots import Ballots, Candidate
from .dating import settle_dates
from .draft import CLEAR, READ_ONCE, Choice, Draft, Failure
from .forms import figures_of
from .slots import Slot

MAX_CHANGES, MAX_TRIALS, ROUNDS = 3, 200, 4
"""The search's bounds. Among enough combinations, one would fit a statement that does not add up."""
FEW_SUSPECTS = 25
"""So many cells are read in every view. Of more, those that the digits' shapes vouch for are spared."""
_SUMMED = (*MONEY_COLUMNS, "sign", "balance", "opening_balance", "closing_balance")
"""A statement that reconciles has proved these. Any other figure may be one that no check sees."""


def settle(draft: Draft, ballots: Ballots) -> Layout:
    unsummed = [slot for slot in draft.slots if draft.template.kind != "statement" or slot.name not in _SUMMED]
    ballots.confirm([slot.ballot for slot in unsummed])
    settle_dates(draft, ballots)
    ballots.confirm([slot.ballot for slot in _suspects(draft)])
    suspects, named = _suspects(draft), {place for *_, place in draft.failures({})}
    ballots.read(
        slot.ballot
        for slot in suspects
        if len(suspects) <= FEW_SUSPECTS or not slot.ballot.vouched_for or (slot.cell.page, slot.cell.box) in named
    )
    for _ in range(ROUNDS):
        if not _repair(draft):
            break
    if not draft.failures({}):
        _doubt_close_votes(draft)
        _doubt_lone_readings(draft, unsummed)
        _doubt_identifiers(draft)
    return draft.finished()


def _suspects(draft: Draft) -> list[Slot]:
    """The figures of the rows that a failed check covers and no other check proves, and all printed totals."""
    record = draft.record({})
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
    figures = [slot for slot in draft.slots if slot.ballot.form not in ("date", "text")]
    return [slot for slot in figures if slot.table is None or (slot.cell.page, slot.cell.box) in places]


def _repair(draft: Draft) -> bool:
    """Take the readings with fewer votes wherever exactly one combination of them makes a failed check hold."""
    if not (failures := draft.failures({})):
        return False
    suspects = [*_suspects(draft), *(slot for slot in draft.slots if slot.is_date and slot.table is None)]
    rivals = {slot: [one for one in draft.rivals(slot) if not _is_a_cent(draft, slot, one)] for slot in suspects}
    helpful: dict[frozenset[Failure], list[Choice]] = {}
    for choice in islice(_combinations(rivals), MAX_TRIALS):
        if (left := draft.failures(choice)) < failures:
            alike = helpful.setdefault(left, [])
            alike += [] if any(known.items() <= choice.items() for known in alike) else [choice]
    best = helpful[min(helpful, key=len)] if helpful else []
    if len(best) == 1:
        draft.chosen |= best[0]
        return True
    for choice in best:
        draft.doubt(choice)
    return False


def _is_a_cent(draft: Draft, slot: Slot, rival: Candidate) -> bool:
    """Documents really are a cent off at times. A reading that lost the vote must not explain that away."""
    current = draft.current(slot)
    if not (current and isinstance(current.meaning, Decimal) and isinstance(rival.meaning, Decimal)):
        return False
    return abs(current.meaning - rival.meaning) == draft.template.notation.numbers.unit


def _doubt_close_votes(draft: Draft) -> None:
    """The checks hold. That proves nothing about a cell if they hold as well with another reading of it."""
    close = {
        slot: [other for other in draft.rivals(slot) if CLEAR * other.votes > current.votes]
        for slot in draft.slots
        if (current := draft.current(slot)) and slot.ballot.form != "text" and not (slot.is_date and slot.table)
    }
    singles = sum(map(len, close.values()))
    for choice in islice(_combinations(close), singles + MAX_TRIALS):
        if draft.doubts.keys().isdisjoint(choice) and not draft.failures(choice):
            draft.doubt(choice)


def _doubt_lone_readings(draft: Draft, slots: Sequence[Slot]) -> None:
    """One reading is enough only where a check would notice another last digit."""
    for slot in slots:
        if (current := draft.current(slot)) and current.votes < 2 and slot.ballot.form != "text":
            probe = current._replace(text=re.sub(r"\d(?=\D*$)", lambda last: str(int(last[0]) ^ 1), current.text))
            if slot.is_date or not draft.failures({slot: probe}):
                draft.doubts.setdefault(slot, READ_ONCE)


def _doubt_identifiers(draft: Draft) -> None:
    """No check sees an account or invoice number, so its digits need a majority of the readings."""
    for slot in draft.slots:
        if slot.ballot.form == "text" and (current := draft.current(slot)):
            rivals = [one for one in draft.rivals(slot) if figures_of(one.text) != figures_of(current.text)]
            if 2 * sum(one.votes for one in rivals) >= sum(one.votes for one in slot.ballot.candidates):
                draft.doubt({slot: rivals[0]})


def _combinations(rivals: Mapping[Slot, Sequence[Candidate]]) -> Iterator[Choice]:
    """The fewest changes first, and among those the readings with the most votes."""
    contested = sorted((slot for slot in rivals if rivals[slot]), key=lambda slot: -rivals[slot][0].votes)
    for count in range(1, MAX_CHANGES + 1):
        for slots in combinations(contested, count):
            for candidates in product(*(rivals[slot] for slot in slots)):
                yield dict(zip(slots, candidates, strict=True))
