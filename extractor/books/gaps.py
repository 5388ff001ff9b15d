"""Find the days that none of an account's statements covers, and the balances that do not run on."""

import datetime
from collections.abc import Iterator, Sequence

from .entries import DAY, Notice
from .overlaps import Dated
from .period import Period

IDLE_DAYS = 4
"""Some banks leave a weekend and its holidays out of both periods. That is no gap if the balance is unchanged."""
USUAL_SPAN = datetime.timedelta(31)
"""A statement that prints only its own date is taken to cover at least this long."""


def find_gaps(statements: Sequence[Dated], period: Period | None = None) -> list[Notice]:
    """Return the gaps and breaks between statements, which are in order. A period may have a gap at each end too."""
    notices = list(_between(statements))
    if period is None or not statements:
        return notices
    inside = [each for each in notices if each.start and each.end and period.meets(each.start, each.end)]
    first, last = statements[0], max(statements, key=lambda each: each.span[1])
    begins = first.span[0] if first.entry.start else min(first.span[0], first.span[1] - USUAL_SPAN)
    if begins > period.start:
        inside.insert(0, _at_an_end(first, period.start, min(begins - DAY, period.end), "before"))
    if last.span[1] < period.end:
        inside.append(_at_an_end(last, max(last.span[1] + DAY, period.start), period.end, "after"))
    return inside


def _at_an_end(statement: Dated, start: datetime.date, end: datetime.date, side: str) -> Notice:
    entry = statement.entry
    message = f"{_prefix(statement)}{start} to {end}: there is no statement {side} {entry.file}"
    return Notice("missing period", message, (entry.file,), entry.account, start, end, is_gap=True)


def _between(statements: Sequence[Dated]) -> Iterator[Notice]:
    before = None
    for statement in statements:
        if before and (notice := _link(before, statement)):
            yield notice
        if before is None or statement.span[1] >= before.span[1]:
            before = statement


def _link(earlier: Dated, later: Dated) -> Notice | None:
    before, entry, reached, (first, last) = earlier.entry, later.entry, earlier.span[1], later.span
    if first < reached or last <= reached:
        return None
    moved = None if before.closing is None or entry.opening is None else entry.opening - before.closing
    files, days = (before.file, entry.file), (first - reached).days - 1
    balances = (
        f"{before.file} closes on {before.closing:,f} and {entry.file} opens on {entry.opening:,f}" if moved else ""
    )
    if (moved and days > 0) or (entry.start and before.end and days > IDLE_DAYS):
        start, end = reached + DAY, first - DAY
        proof = f"{balances}, so it moved {moved:+,f}" if moved else f"it lies between {before.file} and {entry.file}"
        proof += f", and the balance moved {moved:f}" if moved == 0 else ""
        message = f"{_prefix(later)}{start} to {end}: {proof}"
        return Notice("missing period", message, files, entry.account, start, end, moved, True)
    if moved:
        message = f"{_prefix(later)}{balances}: off by {moved:+,f}"
        return Notice("balance break", message, files, entry.account, reached, first, moved)
    return None


def _prefix(statement: Dated) -> str:
    return f"account {statement.entry.account}: " if statement.entry.account else ""
