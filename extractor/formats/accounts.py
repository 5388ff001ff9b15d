"""What OFX, camt.053, the ledgers and the upload presets ask of a statement, and how they name an account's file."""

import datetime
import re
from collections.abc import Iterator, Sequence

from ..books.selection import Selection
from ..books.statements import balances, by_account, period_of
from ..document import Document


def labelled_accounts(documents: Sequence[Document]) -> Iterator[tuple[str, Selection]]:
    """Yield each account's statements, after the label that tells its file's name from the others, such as `-2207`."""
    accounts = by_account(documents)
    numbers = [account.number for account in accounts]
    for place, (account, statements) in enumerate(accounts.items(), 1):
        told_apart = account.number and numbers.count(account.number) == 1
        yield "" if len(accounts) == 1 else f"-{account.number}" if told_apart else f"-account{place}", statements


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
    currency = document.currency or ""
    if (currency or needs_currency) and not re.fullmatch("[A-Z]{3}", currency):
        return 'it needs the currency as a code. Give one in the template, as in "currency": "EUR".'
    if needs_balance and balances(document) is None:
        return f"it needs a closing balance, and the template reads no balance. {remedy}"
    return None
