"""The two sides that are matched: what invoices ask for, and the rows that may pay it."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal

from ..document import Document
from ..evidence.invoice_facts import PRO_FORMA, RECEIPT
from ..validators.records import ZERO, Row
from .names import Name, name_words, number_key
from .purchases import is_purchase, owed_for, purchase_of

USUAL_TERM = datetime.timedelta(30)
"""An invoice that prints no due date is taken to be due after this long."""

Place = tuple[int, str]
"""A row is known by the index of its statement, and by its id."""


@dataclass(eq=False, slots=True)
class Payment:
    """A payment is a row of an account. Its amount is positive for money out, as an invoice's is."""

    place: Place
    date: datetime.date
    amount: Decimal
    currency: str
    description: str
    words: list[str]
    on_card: bool = False
    needs_invoice: bool = True
    suppliers: set[Name] = field(default_factory=set)
    """The row names these."""
    is_vague: bool = False
    """It has only the first word of a supplier's name, and goes on with another."""
    quotes: str = ""
    """It has this number, which is like its supplier's and is no open invoice's."""
    undone_by: "Payment | None" = None
    """This row and that one are a payment and its return."""
    bills: list["Bill"] = field(default_factory=list)
    """It pays these."""
    may_pay: list["Bill"] = field(default_factory=list)
    """It may pay these, and nothing shows which."""

    @property
    def is_free(self) -> bool:
        return not (self.bills or self.undone_by)


@dataclass(eq=False, slots=True)
class Bill:
    """A bill is an invoice, a receipt or a credit note. What is owed to the supplier is positive."""

    index: int
    supplier: str
    number: str
    date: datetime.date | None
    total: Decimal
    owed: Decimal
    currency: str
    due: datetime.date | None = None
    prepaid: Decimal = ZERO
    """The invoice itself says that this much was paid, on its day or before."""
    is_receipt: bool = False
    other_numbers: list[str] = field(default_factory=list)
    """These are the numbers of its pro forma invoices."""
    payments: list[tuple[Payment, Decimal]] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)
    may_be_paid_by: list[Payment] = field(default_factory=list)
    is_decided: bool = False

    @property
    def name(self) -> Name:
        return name_words(self.supplier)

    @property
    def paid(self) -> Decimal:
        return sum((amount for _, amount in self.payments), 0 * abs(self.total))

    @property
    def rest(self) -> Decimal:
        return self.owed - self.paid

    @property
    def is_open(self) -> bool:
        return bool(self.rest) and not self.is_decided

    @property
    def parts(self) -> list[tuple[Decimal, bool]]:
        """Return the open amounts, each with whether the invoice says that it is paid already."""
        deposit = self.prepaid if abs(self.prepaid) <= abs(self.rest) and not self._has_deposit else ZERO
        return [pair for pair in ((deposit, True), (self.rest - deposit, False)) if pair[0] and self.is_open]

    @property
    def _has_deposit(self) -> bool:
        return any(amount == self.prepaid for _, amount in self.payments)

    def paid_by(self, payment: Payment) -> Decimal:
        return sum((amount for by, amount in self.payments if by is payment), ZERO)

    def settle(self, payment: Payment, amount: Decimal, reason: str) -> None:
        self.payments.append((payment, amount))
        self.reasons += [reason] * (reason not in self.reasons)
        payment.bills.append(self)

    def doubt(self, payment: Payment) -> None:
        if payment not in self.may_be_paid_by:
            self.may_be_paid_by.append(payment)
            payment.may_pay.append(self)


def bills_of(documents: Iterable[tuple[int, Document]]) -> list[Bill]:
    """Return a bill for each purchase. A pro forma invoice lends its number to the invoice that follows it."""
    bills, pro_formas = [], {}
    for index, document in documents:
        if is_purchase(document):
            bills.append(_bill(index, document))
        elif document.type == PRO_FORMA and document.number and document.supplier:
            pro_formas[name_words(document.supplier), document.total] = number_key(document.number)
    for bill in bills if pro_formas else ():
        found = (pro_formas.get((bill.name, amount)) for amount in (bill.prepaid, bill.total))
        bill.other_numbers += filter(None, found)
    return bills


def _bill(index: int, invoice: Document) -> Bill:
    total, owed, is_receipt = purchase_of(invoice).total, owed_for(invoice), invoice.type == RECEIPT
    # What was paid on an earlier balance is no part of this invoice.
    prepaid = owed if is_receipt else ZERO if invoice.brought_forward else (invoice.paid or ZERO).copy_sign(owed)
    names = invoice.supplier or "", invoice.number or ""
    return Bill(index, *names, invoice.date, total, owed, invoice.currency or "", invoice.due_date, prepaid, is_receipt)


def by_their_numbers(bills: Iterable[Bill]) -> dict[str, list[Bill]]:
    numbered = defaultdict(list)
    for bill in bills:
        for number in filter(None, (number_key(bill.number), *bill.other_numbers)):
            numbered[number].append(bill)
    return numbered


def share_currency(bill: Bill, payment: Payment) -> bool:
    return bill.currency == payment.currency or not (bill.currency and payment.currency)


def rows_of(statement: Document) -> Iterator[tuple[datetime.date, Decimal, Row]]:
    return ((row.date, row.amount, row) for row in statement.rows if row.date and row.amount)
