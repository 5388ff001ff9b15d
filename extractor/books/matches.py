"""Say of each invoice whether it is paid, and name the payments and the listed invoices that the folder lacks."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Literal, NamedTuple

from ..document import Document
from ..vocabulary.phrases import has_phrase
from .debts import Bill, Payment, Place
from .entries import Entry, Notice
from .names import Name, number_key, numbers_in, text_of, words_in

MatchStatus = Literal["paid", "part_paid", "unpaid", "ambiguous", "no_invoice"]
_NUMBER = re.compile(r"(?<!\S)(?!\d{1,4}[./-]\d\d?[./-]\d{1,4}(?!\S))#?(\S*\d\S*\w)")
"""An invoice's number is a word with a digit that is no date."""


class Match(NamedTuple):
    """A match is an invoice with the rows that pay it, or a payment that has no invoice."""

    status: MatchStatus
    supplier: str
    number: str
    date: datetime.date | None
    total: Decimal | None
    currency: str
    paid: Decimal
    row_ids: tuple[str, ...]
    reason: str


class MissingInvoice(NamedTuple):
    """A supplier's statement lists this invoice, and none of the files is it."""

    number: str
    date: datetime.date | None
    total: Decimal
    listed_in: str

    def notice(self) -> Notice:
        what = f"{self.number}{f' of {self.date}' if self.date else ''} for {self.total:,f}"
        message = f"{self.listed_in} lists {what}, which is not among the files. Ask the supplier for a copy"
        return Notice("missing invoice", message, (self.listed_in,), "", self.date, self.date, self.total)


def missing_invoices(statements: Iterable[Document], invoices: Sequence[Entry]) -> Iterator[MissingInvoice]:
    """Yield each invoice or credit note that suppliers' statements list, and that is none of these."""
    numbers = {number_key(each.number) for each in invoices}
    figures = {(each.end, abs(each.closing)) for each in invoices if each.closing and each.end}
    for statement in statements:
        for row in statement.rows:
            text, size = text_of(row), abs(row.amount or Decimal(0))
            is_listed = has_phrase(text, "invoice_title") and not has_phrase(text, "receipt_title")
            is_a_payment = statement.kind == "statement" and (row.amount or 0) > 0
            is_known = (row.date, size) in figures or not numbers.isdisjoint(numbers_in(words_in(text)))
            number = _NUMBER.search(text)
            if number and is_listed and not is_known and (not is_a_payment or has_phrase(text, "credit_note_title")):
                numbers.add(number_key(number[1]))
                yield MissingInvoice(number[1], row.date, size, statement.file)


def match_of(bill: Bill, returned: Sequence[Payment] = ()) -> Match:
    """`returned` are the payments that came back."""
    rows = [payment for payment, _ in bill.payments]
    doubtful = [payment for payment in bill.may_be_paid_by if not payment.bills] if bill.rest else []
    status: MatchStatus = "ambiguous" if doubtful else "part_paid" if bill.paid else "unpaid"
    reasons = list(bill.reasons)
    if doubtful:
        reasons.append(f"it may be paid by {', '.join(f'{each.date} {each.description}' for each in doubtful)}")
    elif came_back := [each for each in returned if bill.name in each.suppliers and each.amount == bill.rest]:
        reasons.append(f"the payment of {came_back[-1].date} came back")
    elif any(is_paid for _, is_paid in bill.parts):
        reasons.append(f"the document says that {abs(bill.prepaid):,f} was paid, and no row shows that")
    ids = tuple(payment.place[1] for payment in (*rows, *doubtful))
    own = bill.supplier, bill.number, bill.date, bill.total, bill.currency
    return Match(status if bill.rest else "paid", *own, bill.paid, ids, "; ".join(reasons))


def without_invoice(
    payments: Iterable[Payment], on_account: Mapping[Place, Bill], missing: Sequence[MissingInvoice]
) -> Iterator[Match]:
    """Yield the money out that pays no invoice, and may pay none."""
    listed = {number_key(each.number): each for each in missing}
    for payment in payments:
        is_taken = not payment.is_free or any(bill.rest for bill in payment.may_pay)
        if payment.amount > 0 and payment.needs_invoice and not is_taken:
            lost = next(filter(None, map(listed.get, numbers_in(payment.words))), None) if listed else None
            reason = f"{lost.listed_in} lists this invoice, and it is not among the files" if lost else ""
            if payment.quotes:
                reason = reason or f"it names {payment.quotes}, which is paid already or is not among the files"
            elif bill := on_account.get(payment.place):
                reason = reason or f"it may be a part payment, since {bill.supplier} has unpaid invoices"
            own = payment.description, lost.number if lost else "", payment.date, None, payment.currency
            yield Match("no_invoice", *own, payment.amount, (payment.place[1],), reason)


def paid_on_account(bills: Sequence[Bill], payments: Iterable[Payment]) -> dict[Place, Bill]:
    """Return the unmatched rows that belong to a supplier's payable, each with one of that supplier's bills.

    These are a payment and its return, a second payment of an invoice, and a payment of no more than was then owed.
    """
    numbered = {(bill.name, bill.number): bill for bill in bills}
    any_bill = {bill.name: bill for bill in bills}
    unpaid: dict[tuple[Name, str], list[Bill]] = defaultdict(list)
    for bill in (each for each in bills if each.is_open and each.date and not each.is_receipt):
        unpaid[bill.name, bill.currency].append(bill)
    found: dict[Place, Bill] = {}
    used: dict[tuple[Name, str], Decimal] = defaultdict(Decimal)
    for payment in sorted((each for each in payments if not each.bills), key=lambda each: each.date):
        names = payment.suppliers | (payment.undone_by.suppliers if payment.undone_by else set())
        if len(names) != 1 or payment.is_vague or not payment.needs_invoice:
            continue
        key = next(iter(names)), payment.currency
        if payment.undone_by or (payment.quotes and (key[0], payment.quotes) in numbered):
            found[payment.place] = any_bill[key[0]]
        else:
            owing = [bill for bill in unpaid.get(key, ()) if bill.date and bill.date <= payment.date]
            owing = owing or [bill for bill in payment.may_pay if bill.rest]
            is_owed = 0 < payment.amount <= sum(bill.rest for bill in owing) - used[key]
            if is_owed and (payment.may_pay or not payment.on_card):
                found[payment.place] = owing[0]
                used[key] += payment.amount
    return found
