"""Compare statements that cover the same days, and say which rows of the later one the earlier has already."""

import datetime
from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from ..validators.records import ZERO
from .entries import HELD_BACK, Entry, Notice, Posting, PostingsOf, Span

LATE_POSTING = datetime.timedelta(7)
"""A card payment may be posted this long after its date, and so be missing from a download that covers that date."""


class Dated(NamedTuple):
    """This is a statement whose days are known, with its number in the register."""

    number: int
    entry: Entry
    span: Span

    @property
    def order(self) -> tuple[datetime.date, int, int]:
        """Of two statements that begin together the longer comes first, so that it is kept whole."""
        return self.span[0], -self.span[1].toordinal(), self.entry.position


class Cut(NamedTuple):
    """A cut names the rows of a statement that earlier ones have, and the last day that those cover."""

    rows: Counter[Posting]
    until: datetime.date


class Overlap:
    """`later` does not begin before `earlier`."""

    def __init__(self, earlier: Dated, later: Dated, postings_of: PostingsOf) -> None:
        self.earlier, self.later, self._postings_of = earlier, later, postings_of
        self.span = later.span[0], min(earlier.span[1], later.span[1])
        self._is_dated = bool(later.entry.start and earlier.entry.end)
        self._ends_alike = later.entry.end is not None and later.entry.end == earlier.entry.end
        self._runs_on = earlier.entry.closing is not None and earlier.entry.closing == later.entry.opening

    @property
    def exists(self) -> bool:
        """Return whether the two share days. A period may begin on the day on which the last one ended."""
        (first, last), reached = self.later.span, self.earlier.span[1]
        moved = None not in (self.earlier.entry.closing, self.later.entry.opening) and not self._runs_on
        if first == reached < last:
            return moved and bool(self.shared) and self._is_proved
        return (first < reached or last <= reached) and (self._is_dated or moved or self._ends_alike)

    @cached_property
    def _rows(self) -> tuple[Counter[Posting], Counter[Posting]]:
        return Counter(self._postings_of(self.earlier.number)), Counter(self._postings_of(self.later.number))

    @cached_property
    def shared(self) -> Counter[Posting]:
        return self._rows[0] & self._rows[1]

    @cached_property
    def _unshared(self) -> tuple[list[datetime.date], list[datetime.date]]:
        """Return the dates of each statement's own rows on the days of both."""
        first, second = (rows - self.shared for rows in self._rows)
        (start, end), begins_alike = self.span, self.earlier.span[0] == self.span[0]
        return (
            [day for day, _ in first.elements() if (begins_alike or start <= day) and day <= end],
            [day for day, _ in second.elements() if day <= end or self.later.span[1] == end],
        )

    @property
    def _is_proved(self) -> bool:
        """Return whether the rows that only the later one has lead from the earlier's closing balance to its own."""
        before, after = self.earlier.entry.closing, self.later.entry.closing
        return before is not None and before + _sum(self._rows[1] - self.shared) == after

    @property
    def may_be_one_account(self) -> bool:
        """Return whether their balances or most of their rows show that the two are of one account."""
        opens_alike = self.earlier.entry.opening is not None and self.earlier.entry.opening == self.later.entry.opening
        is_mostly_shared = bool(self.shared) and self.shared.total() > min(map(len, self._unshared))
        is_apart = self.earlier.span[0] == self.later.span[0] and self.earlier.entry.opening is not None
        return opens_alike or (not is_apart and (self._runs_on or self._is_proved or is_mostly_shared))

    @property
    def shares_no_row(self) -> bool:
        """Return whether the balances show that every row of the later one is new, whatever its days."""
        goes_on = self.later.span[0] > self.earlier.span[0] and self.later.span[1] > self.earlier.span[1]
        if goes_on and self._runs_on and (not self.shared or _sum(self.shared)):
            return True
        # Without a printed period, an old instalment makes a statement seem to begin long ago.
        return not (self._is_dated or self._ends_alike or self._is_proved or not self._unshared[1])

    @property
    def agrees(self) -> bool:
        """Return whether both have the same rows on the days of both. A download may begin or end within a day."""
        (start, end), (only_earlier, only_later) = self.span, self._unshared
        edges = {start} - {self.earlier.span[0]} | {end} - {self.earlier.span[1]}
        goes_further = self.later.span[1] > end
        first_new = end - LATE_POSTING if goes_further and self._is_proved else end
        may_add = goes_further or self._is_proved
        return edges.issuperset(only_earlier) and all(may_add and day >= first_new for day in only_later)

    def notice(self, outcome: str, name: str = "overlap") -> Notice:
        one, other = self.earlier.entry, self.later.entry
        prefix = f"account {other.account}: " if other.account else ""
        message = f"{prefix}{one.file} and {other.file} both cover {self.span[0]} to {self.span[1]}{outcome}"
        return Notice(name, message, (one.file, other.file), other.account, *self.span)


class Overlaps(NamedTuple):
    cuts: Mapping[int, Cut]
    held_back: set[int]
    notices: Sequence[Notice]


def settle_overlaps(statements: Sequence[Dated], postings_of: PostingsOf) -> Overlaps:
    """Return what counts of one account's statements, which are in order. Only reconciled ones are compared."""
    held_back: set[int] = set()
    agreeing, notices = [], []
    active: list[Dated] = []
    for later in statements:
        active = [each for each in active if each.span[1] >= later.span[0]]
        for overlap in filter(lambda each: each.exists, (Overlap(each, later, postings_of) for each in active)):
            if not (overlap.earlier.entry.reconciled and later.entry.reconciled) or overlap.shares_no_row:
                notices.append(overlap.notice(", so rows may be there twice"))
            elif overlap.agrees:
                agreeing.append(overlap)
                notices.append(overlap.notice(", and each of those rows is exported once"))
            else:
                held_back.update((overlap.earlier.number, later.number))
                notices.append(overlap.notice(f", and their rows differ. {HELD_BACK}"))
        active.append(later)
    cuts: dict[int, Cut] = {}
    for overlap in (each for each in agreeing if each.earlier.number not in held_back):
        rows, until = cuts.get(overlap.later.number, Cut(Counter(), overlap.span[1]))
        cuts[overlap.later.number] = Cut(rows | overlap.shared, max(until, overlap.span[1]))
    return Overlaps(cuts, held_back, notices)


def _sum(rows: Counter[Posting]) -> Decimal:
    return sum((amount * count for (_, amount), count in rows.items()), ZERO)
