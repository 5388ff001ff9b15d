"""Group statements into each account's history, which OFX, the ledgers and the upload presets all need."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple

from ..document import Document
from ..validators.records import ZERO, Row
from ..validators.series import are_several_banks
from .selection import Selection

DAY = datetime.timedelta(1)


class BankAccount(NamedTuple):
    template: str
    number: str
    """This has the number's letters and digits without a mask, and is empty if none is printed."""
    currency: str
    card: bool

    def __str__(self) -> str:
        return " ".join(filter(None, (self.template, self.number, self.currency)))


class Transaction(NamedTuple):
    date: datetime.date
    amount: Decimal
    row: Row


class Period(NamedTuple):
    start: datetime.date
    end: datetime.date


def account_of(document: Document) -> BankAccount:
    number = bare_number(str(document.fields.get("account", "")))
    return BankAccount(document.template or "", number, str(document.fields.get("currency", "")), document.card)


def bare_number(printed: str) -> str:
    return re.sub("^X{2,}", "", re.sub("[^A-Z0-9]", "", printed.upper()))


def tell_accounts_apart(documents: Sequence[Document]) -> Selection:
    """Return the documents with a number of its own for each account, where masking has made two numbers alike.

    Two statements of one date in one file belong to different accounts, so the second one's number gets `N2` at its
    end. Documents that are held back are counted too, so that no other takes their number.
    """
    endings: dict[int, str] = {}
    for _, in_file in groupby(enumerate(documents), key=lambda pair: (pair[1].file, pair[1].sha256)):
        seen: dict[object, dict[object, int]] = {}
        for index, document in in_file:
            if document.kind == "statement" and (date := printed_date(document, "period_end", "statement_date")):
                alike = seen.setdefault((account_of(document), date), {})
                figures = balances(document), tuple(row.amount for row in document.rows)
                if (place := alike.setdefault(figures, len(alike) + 1)) > 1:
                    endings[index] = f"N{place}"

    def fetch(index: int) -> Document:
        document = documents[index]
        if index not in endings:
            return document
        return replace(document, fields={**document.fields, "account": account_of(document).number + endings[index]})

    return Selection(fetch, range(len(documents)))


def by_account(documents: Sequence[Document]) -> dict[BankAccount, Selection]:
    """Return each account's statements, oldest first. An account is named after the template of its oldest.

    The number and the currency make the account, whichever template read it.
    """
    found: dict[BankAccount, list[tuple[Period, int, BankAccount]]] = {}
    for index, document in enumerate(documents):
        if document.kind == "statement":
            account = account_of(document)
            key = account._replace(template="") if account.number else account
            found.setdefault(key, []).append((period_of(document), index, account))
    accounts: dict[BankAccount, list[int]] = {}
    for key, statements in found.items():
        statements.sort(key=lambda each: (each[0].end, each[1]))
        are_several = are_several_banks(key.number, [(own.template, *period) for period, _, own in statements])
        for _, index, account in statements:
            accounts.setdefault(account if are_several else statements[0][2], []).append(index)
    return {account: Selection(documents.__getitem__, accounts[account]) for account in sorted(accounts)}


def labelled_accounts(documents: Sequence[Document]) -> Iterator[tuple[str, Selection]]:
    """Yield each account's statements, after the label that tells its file's name from the others, such as `-2207`."""
    accounts = by_account(documents)
    numbers = [account.number for account in accounts]
    for place, (account, statements) in enumerate(accounts.items(), 1):
        told_apart = account.number and numbers.count(account.number) == 1
        yield "" if len(accounts) == 1 else f"-{account.number}" if told_apart else f"-account{place}", statements


def transactions(document: Document) -> list[Transaction]:
    """Return the rows in printed order, reversed if the newest is first. Each has a date and an amount."""
    rows = document.rows[::-1] if document.newest_first else document.rows
    return [Transaction(row.date, row.amount, row) for row in rows if row.date and row.amount is not None]


def period_of(document: Document) -> Period:
    """Return the printed period. Where its start or end is not printed, the rows' dates stand in."""
    dates = [row.date for row in document.rows if row.date]
    start = printed_date(document, "period_start")
    end = printed_date(document, "period_end", "statement_date") or max(dates, default=start or datetime.date.min)
    return Period(start or min([*dates, end]), end)


def printed_date(document: Document, *names: str) -> datetime.date | None:
    return next((value for name in names if isinstance(value := document.fields.get(name), datetime.date)), None)


def balances(document: Document) -> tuple[Decimal, Decimal] | None:
    """Return the opening and closing balances. One that is not printed is computed from a printed one and the rows."""
    opening, closing = document.fields.get("opening_balance"), document.fields.get("closing_balance")
    moved = ZERO
    for _, amount, row in transactions(document):
        moved += amount
        if opening is None and row.balance is not None:
            opening = row.balance - moved
    if isinstance(opening, Decimal):
        return opening, closing if isinstance(closing, Decimal) else opening + moved
    return (closing - moved, closing) if isinstance(closing, Decimal) else None


def objection(document: Document, needs_currency: bool = False, needs_balance: bool = False) -> str | None:
    """Return why a document cannot be written as an account's transactions, or None if it can."""
    remedy = "Write it with -f csv, xlsx or json."
    if document.kind != "statement":
        return f"it takes statements only, not {document.kind}s. {remedy}"
    for number, row in enumerate(document.rows, 1):
        if row.date is None or row.amount is None:
            return f"row {number} has no readable {'amount' if row.date else 'date'}. {remedy}"
    if period_of(document).end == datetime.date.min:
        return "the statement has no rows and no date. Add a period or statement_date field to the template."
    currency = account_of(document).currency
    if (currency or needs_currency) and not re.fullmatch("[A-Z]{3}", currency):
        return 'it needs the currency as a code. Give one in the template, as in "currency": "EUR".'
    if needs_balance and balances(document) is None:
        return f"it needs a closing balance, and the template reads no balance. {remedy}"
    return None
