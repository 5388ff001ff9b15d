"""An hledger journal that asserts the printed balances."""

import datetime
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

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

# hledger has no escapes. A semicolon would start a comment and a comma end a tag, so their wide forms stand in.
_WIDE_SEMICOLON, _WIDE_COMMA, _WIDE_BAR = "\uff1b", "\uff0c", "\uff5c"
_ACCOUNT = re.compile(r"[^\s;*!(\[][^\s;]*( [^\s;]+)*")


def check_names(settings: Settings) -> None:
    for name in chosen_names(settings):
        if not _ACCOUNT.fullmatch(name):
            raise ProofsumError(
                f"hledger would misread the account {name!r}. Leave out semicolons, double spaces and opening brackets."
            )


def write_hledger(documents: Sequence[Document], settings: Settings) -> Iterator[bytes]:
    accounts, invoices = ledger_accounts(documents, settings), ledger_invoices(documents, settings)
    lines = ["decimal-mark ."]
    if not settings.no_opening:
        currencies = {account.currency for account in accounts} | {each.document.currency or "" for each in invoices}
        lines += [f"account {name}" for name in declared_accounts(accounts, invoices, settings)]
        lines += [f"commodity {currency}" for currency in sorted(currencies) if currency]
    yield encode(lines)
    for account in accounts:
        for statement in account.booked_statements(settings):
            yield encode(_statement(account, statement))
    yield from (encode(_invoice(invoice)) for invoice in invoices)


def _invoice(invoice: LedgerInvoice) -> Iterator[str]:
    document = invoice.document
    yield from _heading(invoice.date, f"() {_described(invoice.payee, invoice.title)}", document)
    yield f"    ; file:{_tag(document.file)}" + (f", due:{document.due_date}" if document.due_date else "")
    if document.corrections:
        yield f"    ; corrections:{len(document.corrections)}"
    width = max(len(name) for name, _ in invoice.postings)
    for name, amount in invoice.postings:
        yield f"    {name:{width}}  {amount:12f} {document.currency or ''}".rstrip()


def _described(payee: str, text: str) -> str:
    """Return a transaction's description, in which a bar parts the payee from the note."""
    parts = [one_line(payee).replace("|", _WIDE_BAR), one_line(text)]
    return " | ".join(filter(None, parts)).replace(";", _WIDE_SEMICOLON)


def _tag(text: str) -> str:
    return one_line(text).replace(",", _WIDE_COMMA)


def _statement(account: LedgerAccount, statement: LedgerStatement) -> Iterator[str]:
    yield ""
    yield from (f"; {comment}" for comment in statement.comments)
    if statement.opening is not None and statement.brings_in_balance:
        yield from _heading(statement.start - DAY, "Opening balance", statement.document)
        yield _posting(account, account.name, statement.opening, statement.opening)
        yield _posting(account, EQUITY, -statement.opening)
    elif statement.opening is not None:
        yield from _assertion(account, statement.start, "Opening balance", statement.opening, statement.document)
    for entry in statement.entries:
        yield from _transaction(account, entry, statement.document)
    if statement.closing is not None:
        yield from _assertion(account, statement.end, "Closing balance", statement.closing, statement.document)


def _transaction(account: LedgerAccount, entry: LedgerTransaction, document: Document) -> Iterator[str]:
    # With the id as the code, a description that starts with a bracket or a star is not taken for one.
    description = _described(payee_of(entry.row), entry.row.description)
    yield from _heading(entry.date, f"({entry.row.id}) {description}".rstrip(), document)
    yield f"    ; file:{_tag(document.file)}, page:{entry.row.page}"
    if corrected := corrected_columns(entry.row):
        yield f"    ; corrected:{' '.join(corrected)}"
    moved = f"  ; date:{entry.booked}" if entry.booked != entry.date else ""
    yield _posting(account, account.name, entry.amount, entry.balance) + moved
    if entry.settled:
        amount, currency = entry.settled
        yield f"    {entry.other_side}  {amount:f} {currency} @@ {abs(entry.amount):f} {account.currency}"
    else:
        yield _posting(account, entry.other_side, -entry.amount)


def _assertion(
    account: LedgerAccount, date: datetime.date, title: str, balance: Decimal, document: Document
) -> Iterator[str]:
    yield from _heading(date, title, document)
    yield _posting(account, account.name, Decimal(0), balance)


def _heading(date: datetime.date, text: str, document: Document) -> Iterator[str]:
    yield ""
    yield f"{date} * {text}" if document.reconciled else f"{date} ! {text}  ; unreconciled:{document.status}"


def _posting(account: LedgerAccount, name: str, amount: Decimal, balance: Decimal | None = None) -> str:
    unit = f" {account.currency}".rstrip()
    assertion = "" if balance is None else f" = {balance:f}{unit}"
    return f"    {name:{len(account.name)}}  {amount:12f}{unit}{assertion}"
