"""A Beancount ledger that asserts the printed balances."""

import datetime
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import zip_longest

from ..books.entries import DAY
from ..books.rules import payee_of
from ..document import Document, corrected_columns
from ..errors import ProofsumError
from .ledger import (
    EQUITY,
    LedgerAccount,
    LedgerInvoice,
    LedgerStatement,
    LedgerTransaction,
    chosen_names,
    declared_accounts,
    encode,
    ledger_accounts,
    ledger_invoices,
)
from .row_text import one_line
from .settings import Settings


def check_names(settings: Settings) -> None:
    """Refuse an account name that Beancount would. Its root is not checked, as a ledger's options may rename it."""
    for name in chosen_names(settings):
        parts = name.split(":")
        if len(parts) < 2 or not all(map(_is_component, parts)):
            raise ProofsumError(
                f"{name!r} is no Beancount account. Use capitals and no spaces, as in Assets:Bank:Joint-Savings."
            )


def _is_component(part: str) -> bool:
    return part[:1].isalnum() and not part[0].islower() and part.replace("-", "").isalnum()


def write_beancount(documents: Sequence[Document], settings: Settings) -> Iterator[bytes]:
    accounts, invoices = ledger_accounts(documents, settings), ledger_invoices(documents, settings)
    if (accounts or invoices) and not settings.no_opening:
        opened = min([*(account.opened for account in accounts), *(invoice.date for invoice in invoices)])
        yield encode([f"{opened} open {name}" for name in declared_accounts(accounts, invoices, settings)])
    for account in accounts:
        for statement in account.booked_statements(settings):
            yield encode(_statement(account, statement))
    yield from (encode(_invoice(invoice)) for invoice in invoices)


def _invoice(invoice: LedgerInvoice) -> Iterator[str]:
    document = invoice.document
    yield from _heading(invoice.date, invoice.title, document, invoice.payee)
    yield f"  file: {_string(document.file)}"
    if document.due_date:
        yield f"  due: {document.due_date}"
    if document.corrections:
        yield f"  corrections: {len(document.corrections)}"
    width = max(len(name) for name, _ in invoice.postings)
    yield from (f"  {name:{width}}  {amount:12f} {document.currency}" for name, amount in invoice.postings)


def _statement(account: LedgerAccount, statement: LedgerStatement) -> Iterator[str]:
    yield ""
    yield from (f"; {comment}" for comment in statement.comments)
    if statement.opening is not None:
        if statement.brings_in_balance:
            yield from _heading(statement.start - DAY, "Opening balance", statement.document)
            yield from _postings(account, statement.opening, EQUITY)
        yield from _assertion(account, statement.start, statement.opening)
    next_days = [entry.booked for entry in statement.entries[1:]]
    for entry, next_day in zip_longest(statement.entries, next_days):
        yield from _transaction(account, entry, statement.document)
        if entry.balance is not None and entry.booked not in (next_day, statement.end):
            yield from _assertion(account, entry.booked + DAY, entry.balance)
    if statement.closing is not None:
        yield from _assertion(account, statement.end + DAY, statement.closing)


def _transaction(account: LedgerAccount, entry: LedgerTransaction, document: Document) -> Iterator[str]:
    yield from _heading(entry.booked, entry.row.description, document, payee_of(entry.row))
    yield f"  id: {_string(entry.row.id)}"
    yield f"  file: {_string(document.file)}"
    yield f"  page: {entry.row.page}"
    if entry.booked != entry.date:
        yield f"  printed_date: {entry.date}"
    if corrected := corrected_columns(entry.row):
        yield f"  corrected: {_string(' '.join(corrected))}"
    own, other = _postings(account, entry.amount, entry.other_side)
    if entry.settled:
        amount, currency = entry.settled
        other = f"  {entry.other_side}  {amount:f} {currency} @@ {abs(entry.amount):f} {account.currency}"
    yield from (own, other)


def _heading(date: datetime.date, narration: str, document: Document, payee: str = "") -> Iterator[str]:
    text = f"{_string(payee)} {_string(narration)}" if payee else _string(narration)
    yield ""
    yield f"{date} * {text}" if document.reconciled else f"{date} ! {text} #unreconciled"


def _postings(account: LedgerAccount, amount: Decimal, other_side: str) -> Iterator[str]:
    for name, share in ((account.name, amount), (other_side, -amount)):
        yield f"  {name:{len(account.name)}}  {share:12f} {account.currency}"


def _assertion(account: LedgerAccount, morning: datetime.date, balance: Decimal) -> Iterator[str]:
    """Yield a balance that holds at the start of a day. Without `~ 0`, Beancount lets an error of one cent pass."""
    yield ""
    yield f"{morning} balance {account.name}  {balance:f} ~ 0 {account.currency}"


def _string(text: str) -> str:
    return '"' + one_line(text).replace("\\", "\\\\").replace('"', '\\"') + '"'
