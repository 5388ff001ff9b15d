"""No sum protects a date. Its readings are held to the printed period and to the order of the rows."""

import datetime
from bisect import bisect_right
from collections.abc import Sequence

from ..parsing.cells import CellReader
from ..validators.period import allowed_dates
from .ballots import Ballots, Candidate
from .draft import CLEAR, READ_ONCE, Draft
from .slots import Slot

ORDERED = 0.8
"""A table is in order if this share of its dates is. The rest may be late postings, or misread."""
Span = tuple[datetime.date, datetime.date]


def settle_dates(draft: Draft, ballots: Ballots) -> None:
    record = draft.record({})
    reader = CellReader(draft.template.notation, allowed_dates(record.fields, record.rules))
    columns: dict[tuple[str, str], list[Slot]] = {}
    for slot in draft.slots:
        if slot.is_date and slot.table:
            columns.setdefault((slot.table, slot.name), []).append(slot)
    for column in columns.values():
        dates = [_date(slot, draft.current(slot), reader) for slot in column]
        between = spans(dates, [slot.ballot.unanimous for slot in column], record.rules.newest_first)
        ballots.read(
            slot.ballot
            for slot, date, span in zip(column, dates, between, strict=True)
            if not (_within(date, span) and _within(date, _period(slot, reader)))
        )
        for slot, span in zip(column, between, strict=True):
            _settle(draft, slot, span, reader)


def _settle(draft: Draft, slot: Slot, span: Span, reader: CellReader) -> None:
    """Rows are printed out of order at times, so a date that is beyond doubt stands anywhere."""
    possible = [one for one in slot.ballot.candidates if _within(_date(slot, one, reader), _period(slot, reader))]
    if not possible:
        return
    most = slot.ballot.candidates[0].votes
    in_order = [one for one in possible if _within(_date(slot, one, reader), span)]
    best, *others = in_order if in_order and CLEAR * in_order[0].votes > possible[0].votes else possible
    # A date that is plainly printed outside the period is the document's fault, and must fail it.
    if CLEAR * best.votes <= most:
        return
    draft.chosen[slot] = best
    rivals = [one for one in others if CLEAR * one.votes > best.votes or (one in in_order and best not in in_order)]
    if rivals:
        draft.doubt({slot: rivals[0]})
    elif best.votes < 2:
        draft.doubts[slot] = READ_ONCE


def _period(slot: Slot, reader: CellReader) -> Span | None:
    return reader.window if slot.name == "date" else None


def _date(slot: Slot, candidate: Candidate | None, reader: CellReader) -> datetime.date | None:
    return reader.date(slot.name, slot.cell._replace(text=candidate.text)) if candidate else None


def _within(date: datetime.date | None, span: Span | None) -> bool:
    return date is not None and (span is None or span[0] <= date <= span[1])


def spans(dates: Sequence[datetime.date | None], trusted: Sequence[bool], newest_first: bool) -> list[Span]:
    """For each row, the days between the nearest trusted dates before and after it. Any day, if there is no order."""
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
    """The most dates that are in order among themselves."""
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
