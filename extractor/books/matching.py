"""Match invoices to the rows that pay them: by number, and then where only one answer fits."""

import datetime
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from ..validators.records import ZERO
from .debts import USUAL_TERM, Bill, Payment, by_their_numbers, share_currency
from .entries import Span
from .foreign import may_be_worth
from .names import Name, Suppliers, is_another_name, number_key, numbers_in, shape_of
from .returns import pair_returns

POSTING, GRACE = datetime.timedelta(4), datetime.timedelta(10)
"""A card payment is posted within the first of these. An invoice paid within the second of its due date is on time."""
EARLY, LATE, DEPOSIT = datetime.timedelta(7), datetime.timedelta(120), datetime.timedelta(180)
"""Without the number, a payment is at most this long before an invoice, after it is due, or before as a deposit."""
TELLING_NUMBER = 5
"""A shorter number counts only beside the supplier's name."""
MOST_AT_ONCE = 12
"""One payment is tried against the sums of at most this many open invoices. Among more, one would fit by chance."""


class _Claim(NamedTuple):
    """A claim is an open amount of a bill, with the days on which it may have been paid."""

    days: Span
    bill: Bill
    amount: Decimal


Window = Callable[[Bill, datetime.date, bool], Span | None]
"""This gives the days for a bill with its date, and for a part that it calls paid or one that it does not."""


def match(bills: Sequence[Bill], payments: Sequence[Payment]) -> None:
    """Give each open bill its payments. Those that the user has decided on are settled already."""
    suppliers = Suppliers({bill.name for bill in bills})
    for payment in payments:
        payment.suppliers = suppliers.named_in(payment.words)
        payment.is_vague = any(is_another_name(name, payment.words) for name in payment.suppliers)
    in_order = sorted((each for each in payments if each.is_free), key=lambda payment: payment.date)
    pair_returns(bills, in_order)
    _by_number(bills, in_order)
    _find_other_numbers(bills, in_order)
    on_cards = [payment for payment in in_order if payment.on_card]
    _by_amount(bills, in_order, _on_the_day_if_paid, "the supplier, the amount and the day")
    _by_amount(bills, on_cards, _on_the_day, "the supplier, the amount and the day")
    for window in (_on_time, _at_any_time):
        _by_amount(bills, in_order, window, "the supplier, the amount and the date", is_last=window is _at_any_time)
    _by_sum(bills, in_order)
    _receipts_by_amount([bill for bill in bills if not bill.supplier], in_order)
    _receipts_by_amount([bill for bill in bills if bill.is_receipt], [each for each in in_order if not each.suppliers])


def _by_number(bills: Sequence[Bill], payments: Sequence[Payment]) -> None:
    numbered = by_their_numbers(bills)
    for payment in (each for each in payments if each.is_free):
        keys = [key for key in dict.fromkeys(numbers_in(payment.words)) if key in numbered]
        keys = [key for key in keys if not any(key in other and key != other for other in keys)]
        named = [bill for key in keys for bill in numbered[key] if bill.is_open and _is_meant(bill, key, payment)]
        if named:
            _settle_named(list(dict.fromkeys(named)), payment)


def _is_meant(bill: Bill, number: str, payment: Payment) -> bool:
    """A number may stand in a row by chance, so the supplier's name or the amount must bear it out."""
    fits = any(amount == payment.amount for amount, _ in (*bill.parts, (bill.rest, False)))
    if bill.name in payment.suppliers and not payment.is_vague:
        return fits or len(number) >= TELLING_NUMBER or not number.isdigit()
    is_anothers = bool(payment.suppliers - {bill.name})
    return fits and len(number) >= TELLING_NUMBER and not is_anothers and share_currency(bill, payment)


def _settle_named(named: Sequence[Bill], payment: Payment) -> None:
    rest, is_comparable = sum((bill.rest for bill in named), ZERO), share_currency(named[0], payment)
    due = [next((amount for amount, is_paid in bill.parts if not is_paid), bill.rest) for bill in named]
    if rest * payment.amount <= 0:
        return
    reason = "the number" if payment.suppliers else "the number and the amount; the row names no known supplier"
    is_one_currency = len({bill.currency for bill in named}) == 1
    if not is_comparable and is_one_currency and may_be_worth(payment, rest, named[0].currency):
        for bill in named:
            bill.settle(payment, bill.rest, f"the number; it was paid in {payment.currency}, at about the usual rate")
    elif is_comparable and len(named) == 1 and abs(payment.amount) <= abs(rest):
        named[0].settle(payment, payment.amount, reason)
    elif is_comparable and sum(due) == payment.amount:
        for bill, amount in zip(named, due, strict=True):
            bill.settle(payment, amount, reason)
    elif is_comparable and abs(rest) <= abs(payment.amount):
        excess = abs(payment.amount - rest)
        for bill in named:
            bill.settle(payment, bill.rest, f"the number; the row is for {excess:,f} more" if excess else reason)
    else:
        for bill in named:
            bill.doubt(payment)


def _find_other_numbers(bills: Sequence[Bill], payments: Sequence[Payment]) -> None:
    """Mark the rows that quote an invoice which is paid or is lost. They may pay it twice, or reuse a reference."""
    known = {(bill.name, number_key(bill.number)): bill for bill in bills if len(bill.number) >= TELLING_NUMBER}
    shapes = {(name, shape_of(number)) for name, number in known if not number.isdigit()}
    for payment in (each for each in payments if each.suppliers and each.is_free):
        for name, number in product(payment.suppliers, numbers_in(payment.words)):
            if bill := known.get((name, number)):
                payment.quotes = "" if bill.is_open else bill.number
                break
            if (name, shape_of(number)) in shapes:
                payment.quotes = number.upper()


def _on_the_day(bill: Bill, date: datetime.date, is_paid: bool) -> Span:
    return date - POSTING * is_paid, date + POSTING


def _on_the_day_if_paid(bill: Bill, date: datetime.date, is_paid: bool) -> Span | None:
    return _on_the_day(bill, date, is_paid) if is_paid or bill.due == date else None


def _on_time(bill: Bill, date: datetime.date, is_paid: bool) -> Span | None:
    return None if is_paid else (date, max(bill.due or date + USUAL_TERM, date) + GRACE)


def _at_any_time(bill: Bill, date: datetime.date, is_paid: bool) -> Span | None:
    if is_paid:
        return None if bill.is_receipt else (date - DEPOSIT, date + EARLY)
    return date - EARLY, max(bill.due or date, date) + LATE


def _claims(bills: Iterable[Bill], window: Window) -> Iterator[_Claim]:
    for bill in bills:
        for amount, is_paid in bill.parts:
            if bill.date and (days := window(bill, bill.date, is_paid)):
                yield _Claim(days, bill, amount)


def _by_amount(
    bills: Sequence[Bill], payments: Sequence[Payment], window: Window, reason: str, is_last: bool = False
) -> None:
    claims: dict[tuple[Name, Decimal], list[_Claim]] = defaultdict(list)
    for claim in _claims(bills, window):
        claims[claim.bill.name, claim.amount].append(claim)
    rows: dict[tuple[Name, Decimal], list[Payment]] = defaultdict(list)
    for payment in payments:
        for key in ((name, payment.amount) for name in payment.suppliers):
            if key in claims and (payment.needs_invoice or not payment.is_vague):
                rows[key].append(payment)
    for key, own in rows.items():
        _pair(claims[key], own, reason, is_last)


def _receipts_by_amount(bills: Sequence[Bill], payments: Sequence[Payment]) -> None:
    """A shop's name on the statement is often not the one on its receipt, which was paid on its day."""
    claims: dict[Decimal, list[_Claim]] = defaultdict(list)
    for claim in _claims(bills, _on_the_day_if_paid):
        claims[claim.amount].append(claim._replace(days=(claim.days[0] + POSTING, claim.days[1])))
    rows: dict[Decimal, list[Payment]] = defaultdict(list)
    for payment in (each for each in payments if each.amount in claims and each.needs_invoice):
        rows[payment.amount].append(payment)
    for amount, own in rows.items():
        _pair(claims[amount], own, "the amount and the day", is_last=True, is_sure=bool(amount % 1))


def _pair(claims: Iterable[_Claim], rows: Sequence[Payment], reason: str, is_last: bool, is_sure: bool = True) -> None:
    """Pair claims and rows of one amount. Where as many of each fit in order, all are paid, whichever pays which."""
    for own, payments in _clusters(claims, [each for each in rows if each.is_free]):
        fits = [_fits(claim, payment) for claim, payment in zip(own, payments, strict=False)]
        if is_sure and len(own) == len(payments) and all(fits) and all(map(_is_beyond_doubt, own, payments)):
            for claim, payment in zip(own, payments, strict=True):
                claim.bill.settle(payment, claim.amount, reason)
        elif is_last:
            for claim in own:
                for payment in filter(lambda each: _fits(claim, each), _during(payments, claim.days)):
                    claim.bill.doubt(payment)


def _is_beyond_doubt(claim: _Claim, payment: Payment) -> bool:
    """A part of a name is enough only on the invoice's own day, where a namesake with the same amount is too rare."""
    is_on_the_day = claim.bill.date is not None and abs(payment.date - claim.bill.date) <= POSTING
    return not payment.quotes and (is_on_the_day or not payment.is_vague)


def _fits(claim: _Claim, payment: Payment) -> bool:
    return claim.days[0] <= payment.date <= claim.days[1] and share_currency(claim.bill, payment)


def _during(payments: Sequence[Payment], days: Span) -> Sequence[Payment]:
    def date(payment: Payment) -> datetime.date:
        return payment.date

    return payments[bisect_left(payments, days[0], key=date) : bisect_right(payments, days[1], key=date)]


def _clusters(claims: Iterable[_Claim], payments: Sequence[Payment]) -> Iterator[tuple[list[_Claim], list[Payment]]]:
    """Yield the claims that compete for the same rows, with those rows. Both are in order of date."""
    own: list[_Claim] = []
    rows: dict[Payment, None] = {}
    for claim in sorted(claims, key=lambda each: each.days):
        if fitting := [each for each in _during(payments, claim.days) if _fits(claim, each)]:
            if own and fitting[0] not in rows:
                yield own, list(rows)
                own, rows = [], {}
            own.append(claim)
            rows |= dict.fromkeys(fitting)
    if own:
        yield own, list(rows)


def _by_sum(bills: Sequence[Bill], payments: Sequence[Payment]) -> None:
    """Match a payment to several of its supplier's invoices, less credit notes."""
    claims: dict[Name, list[_Claim]] = defaultdict(list)
    for claim in sorted(_claims(bills, _at_any_time), key=lambda each: each.days):
        claims[claim.bill.name] += [claim] if claim.days[0] + EARLY == claim.bill.date else []
    for payment in (each for each in payments if len(each.suppliers) == 1 and each.is_free and not each.may_pay):
        own = claims.get(next(iter(payment.suppliers)), [])
        end = bisect_right(own, payment.date - EARLY, key=lambda each: each.days[0])
        start = bisect_left(own, payment.date - DEPOSIT, key=lambda each: each.days[0])
        open_claims = [each for each in own[start:end] if each.bill.is_open and _fits(each, payment)]
        answers = _sums_to(payment.amount, open_claims)
        for claim in (claim for answer in answers for claim in answer):
            if len(answers) == 1 and not (payment.is_vague or payment.quotes):
                claim.bill.settle(payment, claim.amount, f"the supplier, and the sum of {len(answers[0])} documents")
            else:
                claim.bill.doubt(payment)


def _sums_to(amount: Decimal, claims: Sequence[_Claim]) -> list[tuple[_Claim, ...]]:
    """Return the sets of several claims with this sum. Of very many, only runs from the oldest on are tried."""
    sums: list[tuple[Decimal, tuple[_Claim, ...]]] = [(ZERO, ())]
    for claim in claims:
        known = sums if len(claims) <= MOST_AT_ONCE else sums[-1:]
        sums += [(total + claim.amount, (*some, claim)) for total, some in known]
    return [some for total, some in sums if total == amount and len(some) > 1]
