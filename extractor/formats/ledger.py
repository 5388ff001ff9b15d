"""Turn statements and invoices into the double-entry accounts, dates and assertions that both ledger formats write."""

import datetime
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import accumulate
from typing import NamedTuple

from ..books.accounts import bare_number
from ..books.books import Books
from ..books.entries import DAY
from ..books.purchases import owed_for, purchase_of
from ..books.rules import OTHER_ACCOUNT, other_account_of, rule_for_invoice
from ..books.selection import Selection
from ..books.statements import balances, by_account, period_of, transactions
from ..books.transfers import TRANSFERS, Transfer
from ..document import BankAccount, Document
from ..validators.records import Row, Value
from . import purchases
from .accounts import objection as statement_objection
from .row_text import one_line
from .settings import CannotHoldError, Settings
from .verdict import status_in_words

EQUITY = "Equity:Opening-Balances"
PAYABLE, INPUT_TAX = "Liabilities:Payable", "Assets:Input-Tax"
WITHHELD_TAX, ROUNDING = "Liabilities:Withheld-Tax", "Expenses:Rounding"
_SETTLED, _SETTLED_IN = "settled_amount", "settled_currency"
"""A row that pays invoices in another currency holds their sum and that currency under these names."""
_OWED_AT_THE_START = "owed_at_the_start"
"""An invoice that has this field stands only for its part of the opening balance of its supplier's payable."""


class LedgerTransaction(NamedTuple):
    row: Row
    date: datetime.date
    booked: datetime.date
    """This is the date moved into the period, as an earlier card purchase would break the last statement's balance."""
    amount: Decimal
    other_side: str
    balance: Decimal | None
    """This is the printed balance, if it still holds once the ledger has sorted the entries by date."""

    @property
    def settled(self) -> tuple[Decimal, str] | None:
        """Return what it pays off, if that is owed in another currency."""
        amount = self.row.number(_SETTLED)
        return None if amount is None else (amount, str(self.row.values[_SETTLED_IN]))


class LedgerStatement(NamedTuple):
    """One statement as a ledger books it."""

    document: Document
    start: datetime.date
    end: datetime.date
    opening: Decimal | None
    closing: Decimal | None
    entries: Sequence[LedgerTransaction]
    brings_in_balance: bool
    """The opening balance is booked against equity, and not just asserted."""
    comments: Sequence[str]


class LedgerInvoice(NamedTuple):
    """One invoice as a ledger books it."""

    document: Document
    date: datetime.date
    payee: str
    title: str
    postings: Sequence[tuple[str, Decimal]]
    """These are the expense, the tax if there is any, and the payable."""


class LedgerAccount(NamedTuple):
    name: str
    currency: str
    statements: Sequence[Document]
    opened: datetime.date

    def booked_statements(self, settings: Settings) -> Iterator[LedgerStatement]:
        before = None
        for statement in self.statements:
            before = _statement(statement, before, settings)
            yield before


def ledger_accounts(documents: Sequence[Document], settings: Settings) -> list[LedgerAccount]:
    """Return the ledger's accounts. Bank accounts with one name share one, as a card and its replacement may."""
    accounts = by_account(documents)
    shared: dict[tuple[str, str], list[tuple[datetime.date, int]]] = {}
    for account, name in _names(list(accounts), settings).items():
        dated = [(period_of(documents[index]).end, index) for index in accounts[account].indexes]
        shared.setdefault((name, account.currency), []).extend(dated)
    found = []
    for (name, currency), dated in shared.items():
        statements = Selection(documents.__getitem__, [index for _, index in sorted(dated)])
        found.append(LedgerAccount(name, currency, statements, min(period_of(each).start for each in statements) - DAY))
    return found


def ledger_invoices(documents: Sequence[Document], settings: Settings) -> list[LedgerInvoice]:
    """Return the invoices by date. Each supplier has a payable of its own."""
    found = []
    for invoice in (document for document in documents if document.kind == "invoice" and document.date):
        assert invoice.date
        sign, _, tax, total = purchase_of(invoice)
        rule = rule_for_invoice(invoice, settings.rules)
        payee, withheld = _payee(invoice, settings), sign * (invoice.withheld or 0)
        further = {INPUT_TAX: tax, WITHHELD_TAX: -withheld, ROUNDING: owed_for(invoice) + withheld - total}
        postings = [
            ((rule and rule.account) or _other_sides(settings)[0], total - (tax or 0)),
            *((name, Decimal(amount)) for name, amount in further.items() if amount),
            (_payable(invoice, settings), -owed_for(invoice)),
        ]
        title = f"{'Credit note' if total < 0 else 'Invoice'} {invoice.number or ''}".strip()
        if isinstance(owed := invoice.fields.get(_OWED_AT_THE_START), Decimal):
            title, postings = f"Opening balance, {title}", [(EQUITY, owed), (_payable(invoice, settings), -owed)]
        found.append(LedgerInvoice(replace(invoice, rows=(), set_aside=()), invoice.date, payee, title, postings))
    return sorted(found, key=lambda invoice: invoice.date)


def objection(document: Document, needs_currency: bool = False) -> str | None:
    """Return why a ledger cannot book the document, or None if it can."""
    if document.kind == "invoice":
        return purchases.objection(document, "date", *["currency"] * needs_currency)
    if document.kind == "table":
        return "it takes statements and invoices only, not tables. Write it with -f csv, xlsx or json."
    return statement_objection(document, needs_currency)


def _payee(invoice: Document, settings: Settings) -> str:
    rule = rule_for_invoice(invoice, settings.rules)
    return (rule and rule.payee) or invoice.supplier or invoice.template or ""


def _payable(invoice: Document, settings: Settings) -> str:
    return ":".join(filter(None, (PAYABLE, _component(_payee(invoice, settings)))))


def booked_together(books: Books, documents: Selection, settings: Settings) -> Selection:
    """Return the documents with the other side of each transfer, and of each payment that clears a payable."""
    own = _own_accounts(documents, settings)
    other_sides: dict[tuple[int, str], dict[str, Value]] = {
        side.place: {OTHER_ACCOUNT: TRANSFERS} for each in books.transfers(own) for side in (each.out, each.into)
    }
    for place, bill in books.on_account.items():
        other_sides[place] = {OTHER_ACCOUNT: _payable(books.read[bill.index], settings)}
    for place, payment in books.settlements().items():
        bill = payment.bills[0]
        other_sides[place] = {OTHER_ACCOUNT: _payable(books.read[bill.index], settings)}
        if bill.currency and payment.currency and bill.currency != payment.currency:
            paid = (each.paid_by(payment) for each in payment.bills)
            other_sides[place] |= {_SETTLED: sum(paid, Decimal(0)), _SETTLED_IN: bill.currency}

    def booked(number: int, statement: Document, row: Row) -> Row:
        # A second posting to one of the run's own accounts would break its printed balances.
        ruled = {OTHER_ACCOUNT: TRANSFERS} if other_account_of(row) in own else None
        values = other_sides.get((number, row.id), ruled)
        return replace(row, values={**row.values, **values}) if values else row

    return documents.with_rows(booked) if other_sides or settings.rules else documents


def with_opening_payables(books: Books, documents: Sequence[Document], settings: Settings) -> Sequence[Document]:
    """Return the documents, and then one for each invoice on which something was owed as the period began."""
    period, owed = books.register.period, {} if settings.no_opening else books.owed_at_the_start()
    if not (period and owed):
        return documents
    brought = [
        replace(invoice, rows=(), fields={**invoice.fields, "date": period.start, _OWED_AT_THE_START: amount})
        for invoice, amount in zip(map(books.read.__getitem__, owed), owed.values(), strict=True)
        if invoice.currency or settings.format == "hledger"
    ]
    count = len(documents)
    return Selection(lambda at: documents[at] if at < count else brought[at - count], range(count + len(brought)))


def transfers_in(books: Books, settings: Settings) -> list[Transfer]:
    """Return the transfers that a ledger of the period has a side of."""
    period, transfers = books.register.period, books.transfers(_own_accounts(books.documents, settings))
    return [each for each in transfers if not period or period.meets(*sorted((each.out.date, each.into.date)))]


def _own_accounts(documents: Sequence[Document], settings: Settings) -> set[str]:
    return set(_names(list(by_account(documents)), settings).values()) if settings.rules else set()


def declared_accounts(
    accounts: Sequence[LedgerAccount], invoices: Sequence[LedgerInvoice], settings: Settings
) -> list[str]:
    """Return every account to declare, even if unused, since months exported with --no-opening declare none."""
    names = [*(account.name for account in accounts), EQUITY, *_other_sides(settings)]
    names += [rule.account for rule in settings.rules or () if rule.account]
    rows = (row for account in accounts for statement in account.statements for row in statement.rows)
    names += filter(None, map(other_account_of, rows))
    return list(dict.fromkeys([*names, *(name for invoice in invoices for name, _ in invoice.postings)]))


def encode(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode(errors="replace")


def _other_sides(settings: Settings) -> tuple[str, str]:
    """Return the account that money goes out to, and the one that it comes in from."""
    return settings.expense_account or "Expenses:Uncategorized", settings.income_account or "Income:Uncategorized"


def chosen_names(settings: Settings) -> list[str]:
    ruled = (rule.account for rule in settings.rules or () if rule.account)
    return [*(name for _, name in settings.ledger_account or ()), *_other_sides(settings), *ruled]


def _names(accounts: Sequence[BankAccount], settings: Settings) -> dict[BankAccount, str]:
    names_by_ending = {bare_number(ending): name for ending, name in settings.ledger_account or ()}
    names = {}
    claimed: dict[str, BankAccount] = {}
    for account in accounts:
        ending = max(filter(account.number.endswith, names_by_ending), key=len, default=None)
        names[account] = _default_name(account) if ending is None else names_by_ending[ending]
        if ending is not None and (other := claimed.setdefault(ending, account)).number != account.number:
            raise CannotHoldError(
                f"--ledger-account {names_by_ending[ending]} fits both {other} and {account}. "
                "Tell them apart by the end of their numbers, as in --ledger-account 2207=Assets:Bank:Current."
            )
    return names


def _default_name(account: BankAccount) -> str:
    bank = "".join(word.capitalize() for word in re.findall("[A-Za-z0-9]+", account.template))
    return ":".join(filter(None, ("Liabilities:Card" if account.card else "Assets:Bank", bank, account.number)))


def _component(name: str) -> str:
    """Return the name as a part of an account's name that both ledgers take. Beancount wants a capital first."""
    joined = "-".join(word.capitalize() for word in re.findall(r"[^\W_]+", name))
    return joined if not joined or joined[0].isupper() or joined[0].isdigit() else f"X{joined}"


def _statement(statement: Document, before: LedgerStatement | None, settings: Settings) -> LedgerStatement:
    period = period_of(statement)
    # Some banks start a period on the day that the last one ended, and a day has only one closing balance.
    start = max(period.start, before.end + DAY) if before else period.start
    end = max(period.end, start)
    opening, closing = balances(statement) or (None, None)
    dates = f"{period.start} to {period.end}" if statement.period_start else f"to {period.end}"
    comments = [f"{one_line(statement.file)}, {dates}: {status_in_words(statement)}", f"sha256 {statement.sha256}"]
    if before and None not in (before.closing, opening) and before.closing != opening:
        comments.append(
            f"The statement before closed on {before.closing:f} and this one opens on {opening:f}, "
            "so the assertions fail from here on. Is a statement missing?"
        )
    first = before is None and not settings.no_opening
    return LedgerStatement(
        statement, start, end, opening, closing, _entries(statement, start, end, settings), first, comments
    )


def _entries(
    statement: Document, start: datetime.date, end: datetime.date, settings: Settings
) -> list[LedgerTransaction]:
    """Return the transactions in the order in which a ledger applies them: by day, and within a day as printed."""
    printed = transactions(statement)
    days = [min(max(transaction.date, start), end) for transaction in printed]
    latest_so_far, earliest_to_come = accumulate(days, max), list(accumulate(days[::-1], min))[::-1]
    money_out, money_in = _other_sides(settings)
    entries = []
    for (date, amount, row), day, late, early in zip(printed, days, latest_so_far, earliest_to_come, strict=True):
        other_side = other_account_of(row) or (money_out if amount < 0 else money_in)
        entries.append(LedgerTransaction(row, date, day, amount, other_side, row.balance if late == early else None))
    return sorted(entries, key=lambda entry: entry.booked)
