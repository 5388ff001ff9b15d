"""A statement as it is booked: its account, its days and its balances, once the rows that do not count are cut."""

import datetime
from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from ..document import BankAccount, Booking, Document
from ..validators.records import ZERO, Row
from .entries import DAY
from .overlaps import Cut
from .period import Period
from .selection import Selection


class Transaction(NamedTuple):
    date: datetime.date
    amount: Decimal
    row: Row


def transactions(document: Document) -> list[Transaction]:
    """Return the rows in printed order, reversed if the newest is first. Each has a date and an amount."""
    rows = document.rows[::-1] if document.newest_first else document.rows
    return [Transaction(row.date, row.amount, row) for row in rows if row.date and row.amount is not None]


def period_of(document: Document) -> Period:
    """Return the booked days. Where the period's start or end is not printed, the rows' dates stand in."""
    if document.booking:
        return Period(document.booking.start, document.booking.end)
    start, printed_end = document.period_start, document.period_end or document.statement_date
    dates = [] if start and printed_end else [date for row in document.rows if (date := row.date)]
    end = printed_end or max(dates, default=start or datetime.date.min)
    return Period(start or min([*dates, end]), end)


def balances(document: Document) -> tuple[Decimal, Decimal] | None:
    """Return the opening and closing balances. One that is not printed is computed from a printed one and the rows."""
    if document.booking:
        return document.booking.balances
    opening, closing, moved = document.opening_balance, document.closing_balance, ZERO
    for _, amount, row in transactions(document) if opening is None or closing is None else ():
        moved += amount
        if opening is None and row.balance is not None:
            opening = row.balance - moved
    if opening is not None:
        return opening, opening + moved if closing is None else closing
    return None if closing is None else (closing - moved, closing)


def in_account(document: Document, account: BankAccount, after: datetime.date | None = None) -> Document:
    """Return the statement as one of this account. With no printed start, it begins `after` the one before it."""
    start, end = period_of(document)
    if after and not document.period_start and start <= after < end:
        start = after + DAY
    return replace(document, booking=Booking(account, start, end, balances(document)))


def without_repeats(statement: Document, cut: Cut) -> Document:
    """Return the statement without the rows that earlier ones have."""
    left = cut.rows.copy()

    def side(transaction: Transaction) -> int:
        left[transaction[:2]] -= 1
        return -1 if left[transaction[:2]] >= 0 else 0

    start, end = period_of(statement)
    return _part(statement, side, Period(min(max(start, cut.until + DAY), end), end))


def within(statement: Document, period: Period) -> Document:
    """Return the part of a statement in a period. A row dated outside its statement counts on its nearest day."""
    own = period_of(statement)
    if period.start <= own.start and own.end <= period.end:
        return statement

    def side(transaction: Transaction) -> int:
        day = own.nearest(transaction.date)
        return (day > period.end) - (day < period.start)

    return _part(statement, side, Period(period.nearest(own.start), period.nearest(own.end)))


def _part(statement: Document, side_of: Callable[[Transaction], int], days: Period) -> Document:
    """Return the statement without the rows that come before (-1) or after (1) the part that counts."""
    assert statement.booking
    sides = [(transaction, side_of(transaction)) for transaction in transactions(statement)]
    before, after = (sum((each.amount for each, side in sides if side == way), ZERO) for way in (-1, 1))
    gone = {id(each.row) for each, side in sides if side}
    rows = [row for row in statement.rows if id(row) not in gone]
    if [side for _, side in sides] != sorted(side for _, side in sides):  # The running balances count other rows.
        rows = [replace(row, values={**row.values, "balance": None}) for row in rows]
    both = balances(statement)
    booking = Booking(statement.booking.account, *days, both and (both[0] + before, both[1] - after))
    return replace(statement, rows=rows, booking=booking)


def by_account(documents: Sequence[Document]) -> dict[BankAccount, Selection]:
    """Return each account's booked statements, oldest first."""
    found: dict[BankAccount, list[tuple[datetime.date, datetime.date, int]]] = {}
    for index, document in enumerate(documents):
        if booking := document.booking:
            found.setdefault(booking.account, []).append((booking.end, booking.start, index))
    return {
        account: Selection(documents.__getitem__, [index for *_, index in sorted(found[account])])
        for account in sorted(found)
    }
