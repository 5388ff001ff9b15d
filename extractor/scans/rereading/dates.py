"""No sum protects a date. So its readings are held to the period, the order of the rows and the printed width."""

import datetime
from bisect import bisect_right
from collections.abc import Sequence

from ...parsing.cells import CellReader
from ...validators.period import allowed_dates
from .proposal import CLEAR, Proposal, ScannedCell
from .readings import Candidate, Rereader
from .widths import damaged_dates

ORDERED = 0.8
"""A table is in order if this share of its dates is. The rest may be late postings, or misread."""
Span = tuple[datetime.date, datetime.date]


def resolve_dates(proposal: Proposal, rereader: Rereader) -> None:
    record = proposal.record({})
    reader = CellReader(proposal.template.notation, allowed_dates(record.fields, record.rules))
    columns: dict[tuple[str, str], list[ScannedCell]] = {}
    for cell in proposal.cells:
        if cell.is_date and cell.table:
            columns.setdefault((cell.table, cell.name), []).append(cell)
    for column in columns.values():
        dates = [_date(cell, proposal.current(cell), reader) for cell in column]
        between = spans(dates, [cell.readings.agreed for cell in column], record.rules.newest_first)
        rereader.read(
            cell.readings
            for cell, date, span in zip(column, dates, between, strict=True)
            if not (_within(date, span) and _within(date, _period(cell, reader)))
        )
        for cell, span in zip(column, between, strict=True):
            _choose(proposal, cell, span, reader)
        proposal.doubts |= damaged_dates(proposal, column, rereader)


def _choose(proposal: Proposal, cell: ScannedCell, span: Span, reader: CellReader) -> None:
    """Rows are printed out of order at times, so a date that is beyond doubt stands anywhere."""
    possible = [one for one in cell.readings.candidates if _within(_date(cell, one, reader), _period(cell, reader))]
    if not possible:
        return
    most = cell.readings.candidates[0].votes
    in_order = [one for one in possible if _within(_date(cell, one, reader), span)]
    best, *others = in_order if in_order and CLEAR * in_order[0].votes > possible[0].votes else possible
    # A date that is plainly printed outside the period is the document's fault, and must fail it.
    if CLEAR * best.votes <= most:
        return
    proposal.chosen[cell] = best
    rivals = [one for one in others if CLEAR * one.votes > best.votes or (one in in_order and best not in in_order)]
    if rivals:
        proposal.doubt({cell: rivals[0]})


def _period(cell: ScannedCell, reader: CellReader) -> Span | None:
    return reader.window if cell.name == "date" else None


def _date(cell: ScannedCell, candidate: Candidate | None, reader: CellReader) -> datetime.date | None:
    return reader.date(cell.name, cell.cell._replace(text=candidate.text)) if candidate else None


def _within(date: datetime.date | None, span: Span | None) -> bool:
    return date is not None and (span is None or span[0] <= date <= span[1])


def spans(dates: Sequence[datetime.date | None], trusted: Sequence[bool], newest_first: bool) -> list[Span]:
    """Return for each row the days between the trusted dates before and after it, or any day if there is no order."""
    if newest_first:
        return spans(dates[::-1], trusted[::-1], False)[::-1]
    known = [(at, date) for at, date in enumerate(dates) if date and trusted[at]]
    chain = _longest_rise(known)
    if len(chain) < ORDERED * len(known):
        chain = []
    places = [at for at, _ in chain]
    days = [datetime.date.min, *(date for _, date in chain), datetime.date.max]
    return [(days[bisect_right(places, at - 1)], days[bisect_right(places, at) + 1]) for at in range(len(dates))]


def _longest_rise(known: Sequence[tuple[int, datetime.date]]) -> list[tuple[int, datetime.date]]:
    """Return the longest series of the dates that is in order."""
    ends: list[int] = []
    before: list[int | None] = []
    for index, (_, date) in enumerate(known):
        length = bisect_right(ends, date, key=lambda end: known[end][1])
        before.append(ends[length - 1] if length else None)
        ends[length : length + 1] = [index]
    chain = []
    link = ends[-1] if ends else None
    while link is not None:
        chain.append(known[link])
        link = before[link]
    return chain[::-1]
