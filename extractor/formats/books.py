"""Statements as double-entry books: the accounts, dates and assertions that both ledger formats write."""

import datetime
import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import accumulate
from typing import NamedTuple

from ..document import Document
from ..validators.records import Row
from .accounts import DAY, Account, balances, bare_number, by_account, period_of, printed_date, transactions
from .marks import one_line
from .selection import Selection
from .settings import CannotHoldError, Settings
from .verdict import status_in_words

EQUITY = "Equity:Opening-Balances"


class LedgerEntry(NamedTuple):
    row: Row
    date: datetime.date
    booked: datetime.date
    """The date, moved into the period. A card purchase made before it would break the last statement's balance."""
    amount: Decimal
    other_side: str
    balance: Decimal | None
    """The printed balance, if it still holds once the ledger has sorted the entries by date."""


class Chapter(NamedTuple):
    """One statement in an account's book."""

    document: Document
    start: datetime.date
    end: datetime.date
    opening: Decimal | None
    closing: Decimal | None
    entries: Sequence[LedgerEntry]
    brings_in_balance: bool
    """The opening balance is booked against equity, and not just asserted."""
    comments: Sequence[str]


class Book(NamedTuple):
    name: str
    currency: str
    statements: Sequence[Document]
    opened: datetime.date

    def chapters(self, settings: Settings) -> Iterator[Chapter]:
        before = None
        for statement in self.statements:
            before = _chapter(statement, before, settings)
            yield before


def open_books(documents: Sequence[Document], settings: Settings) -> list[Book]:
    """Accounts that the user gave one name share a book, as a card does with the one that replaced it."""
    accounts = by_account(documents)
    shared: dict[tuple[str, str], list[tuple[datetime.date, int]]] = {}
    for account, name in _names(list(accounts), settings).items():
        dated = [(period_of(documents[index]).end, index) for index in accounts[account].indexes]
        shared.setdefault((name, account.currency), []).extend(dated)
    books = []
    for (name, currency), dated in shared.items():
        statements = Selection(documents.__getitem__, [index for _, index in sorted(dated)])
        books.append(Book(name, currency, statements, min(period_of(each).start for each in statements) - DAY))
    return books


def chart(books: Sequence[Book], settings: Settings) -> list[str]:
    """Every account to declare, used yet or not, since months exported with --no-opening declare none."""
    return list(dict.fromkeys([*(book.name for book in books), EQUITY, *_other_sides(settings)]))


def encode(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode(errors="replace")


def _other_sides(settings: Settings) -> tuple[str, str]:
    """For money out, and for money in."""
    return settings.expense_account or "Expenses:Uncategorized", settings.income_account or "Income:Uncategorized"


def given_names(settings: Settings) -> list[str]:
    return [*(name for _, name in settings.ledger_account or ()), *_other_sides(settings)]


def _names(accounts: Sequence[Account], settings: Settings) -> dict[Account, str]:
    names_by_ending = {bare_number(ending): name for ending, name in settings.ledger_account or ()}
    names = {}
    claimed: dict[str, Account] = {}
    for account in accounts:
        ending = max(filter(account.number.endswith, names_by_ending), key=len, default=None)
        names[account] = _default_name(account) if ending is None else names_by_ending[ending]
        if ending is not None and (other := claimed.setdefault(ending, account)).number != account.number:
            raise CannotHoldError(
                f"--ledger-account {names_by_ending[ending]} fits both {other} and {account}. "
                "Tell them apart by the end of their numbers, as in --ledger-account 2207=Assets:Bank:Current."
            )
    return names


def _default_name(account: Account) -> str:
    bank = "".join(word.capitalize() for word in re.findall("[A-Za-z0-9]+", account.template))
    return ":".join(filter(None, ("Liabilities:Card" if account.card else "Assets:Bank", bank, account.number)))


def _chapter(statement: Document, before: Chapter | None, settings: Settings) -> Chapter:
    period = period_of(statement)
    # Some banks start a period on the day that the last one ended, and a day has only one closing balance.
    start = max(period.start, before.end + DAY) if before else period.start
    end = max(period.end, start)
    opening, closing = balances(statement) or (None, None)
    dates = f"{period.start} to {period.end}" if printed_date(statement, "period_start") else f"to {period.end}"
    comments = [f"{one_line(statement.file)}, {dates}: {status_in_words(statement)}", f"sha256 {statement.sha256}"]
    if before and None not in (before.closing, opening) and before.closing != opening:
        comments.append(
            f"The statement before closed on {before.closing:f} and this one opens on {opening:f}, "
            "so the assertions fail from here on. Is a statement missing?"
        )
    first = before is None and not settings.no_opening
    return Chapter(statement, start, end, opening, closing, _entries(statement, start, end, settings), first, comments)


def _entries(statement: Document, start: datetime.date, end: datetime.date, settings: Settings) -> list[LedgerEntry]:
    """In the order in which a ledger applies them: by day, and within a day as printed."""
    printed = transactions(statement)
    days = [min(max(transaction.date, start), end) for transaction in printed]
    latest_so_far, earliest_to_come = accumulate(days, max), list(accumulate(days[::-1], min))[::-1]
    money_out, money_in = _other_sides(settings)
    entries = [
        LedgerEntry(
            row, date, day, amount, money_out if amount < 0 else money_in, row.balance if late == early else None
        )
        for (date, amount, row), day, late, early in zip(printed, days, latest_so_far, earliest_to_come, strict=True)
    ]
    return sorted(entries, key=lambda entry: entry.booked)
