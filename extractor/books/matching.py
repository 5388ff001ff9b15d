"""Match invoices to the rows that pay them: by the user's word, by number, and then where only one answer fits."""

import datetime
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from ..validators.records import ZERO
from .debts import USUAL_TERM, Bill, Payment
from .decisions import Settlement
from .entries import Span
from .names import Name, Suppliers, name_words, number_key, numbers_in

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


def match(bills: Sequence[Bill], payments: Sequence[Payment], decided: Sequence[Settlement] = ()) -> list[Settlement]:
    """Give each bill its payments, and return the user's decisions that fit none."""
    suppliers = Suppliers({bill.name for bill in bills})
    for payment in payments:
        payment.suppliers = suppliers.named_in(payment.words)
    in_order = sorted(payments, key=lambda payment: payment.date)
    unused = list(_as_decided(bills, payments, decided))
    _by_number(bills, in_order)
    on_cards = [payment for payment in in_order if payment.on_card]
    _by_amount(bills, in_order, _on_the_day_if_paid, "the supplier, the amount and the day")
    _by_amount(bills, on_cards, _on_the_day, "the supplier, the amount and the day")
    for window in (_on_time, _at_any_time):
        _by_amount(bills, in_order, window, "the supplier, the amount and the date", is_last=window is _at_any_time)
    _by_sum(bills, in_order)
    _receipts_by_amount([bill for bill in bills if not bill.supplier], in_order)
    _receipts_by_amount([bill for bill in bills if bill.is_receipt], [each for each in in_order if not each.suppliers])
    return unused


def _as_decided(
    bills: Sequence[Bill], payments: Sequence[Payment], decided: Sequence[Settlement]
) -> Iterator[Settlement]:
    by_id = {payment.place[1]: payment for payment in payments} if decided else {}
    numbered = _by_their_numbers(bills if decided else ())
    pairs = []
    for decision in decided:
        supplier = name_words(decision.supplier)
        own = [each for each in numbered.get(number_key(decision.number), ()) if each.name[: len(supplier)] == supplier]
        if len(own) != 1 or not all(id in by_id for id in decision.rows):
            yield decision
            continue
        own[0].is_decided, own[0].reasons = True, ["as you said"]
        pairs += [(own[0], by_id[id]) for id in decision.rows]
    left = {payment: payment.amount for _, payment in pairs}
    # A credit note that is set off against invoices adds to what their payment covers.
    for bill, payment in sorted(pairs, key=lambda pair: pair[0].owed * pair[1].amount > 0):
        is_whole = not _share_currency(bill, payment) or bill.rest * payment.amount < 0
        amount = bill.rest if is_whole else min(bill.rest, left[payment], key=abs)
        left[payment] -= amount
        bill.settle(payment, amount, "as you said")


def _by_their_numbers(bills: Iterable[Bill]) -> dict[str, list[Bill]]:
    numbered = defaultdict(list)
    for bill in bills:
        for number in filter(None, (number_key(bill.number), *bill.other_numbers)):
            numbered[number].append(bill)
    return numbered


def _share_currency(bill: Bill, payment: Payment) -> bool:
    return bill.currency == payment.currency or not (bill.currency and payment.currency)


def _by_number(bills: Sequence[Bill], payments: Sequence[Payment]) -> None:
    numbered = _by_their_numbers(bills)
    for payment in (each for each in payments if not each.bills):
        keys = [key for key in dict.fromkeys(numbers_in(payment.words)) if key in numbered]
        keys = [key for key in keys if not any(key in other and key != other for other in keys)]
        named = [bill for key in keys for bill in numbered[key] if bill.is_open and _is_meant(bill, key, payment)]
        if named:
            _settle_named(list(dict.fromkeys(named)), payment)


def _is_meant(bill: Bill, number: str, payment: Payment) -> bool:
    """A number may stand in a row by chance, so the supplier's name or the amount must bear it out."""
    fits = any(amount == payment.amount for amount, _ in (*bill.parts, (bill.rest, False)))
    if bill.name in payment.suppliers:
        return fits or len(number) >= TELLING_NUMBER or not number.isdigit()
    return fits and len(number) >= TELLING_NUMBER and not payment.suppliers and _share_currency(bill, payment)


def _settle_named(named: Sequence[Bill], payment: Payment) -> None:
    rest, is_comparable = sum((bill.rest for bill in named), ZERO), _share_currency(named[0], payment)
    due = [next((amount for amount, is_paid in bill.parts if not is_paid), bill.rest) for bill in named]
    if rest * payment.amount <= 0:
        return
    if not is_comparable and len({bill.currency for bill in named}) == 1:
        for bill in named:
            bill.settle(payment, bill.rest, f"the number; it was paid in {payment.currency}, so no amount was compared")
    elif len(named) == 1 and abs(payment.amount) <= abs(rest):
        named[0].settle(payment, payment.amount, "the number")
    elif sum(due) == payment.amount or abs(rest) <= abs(payment.amount):
        for bill, amount in zip(named, due, strict=True):
            bill.settle(payment, amount if sum(due) == payment.amount else bill.rest, "the number")
    else:
        for bill in named:
            bill.doubt(payment)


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
            if key in claims:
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
    for own, payments in _clusters(claims, [each for each in rows if not each.bills]):
        fits = [_fits(claim, payment) for claim, payment in zip(own, payments, strict=False)]
        if is_sure and len(own) == len(payments) and all(fits):
            for claim, payment in zip(own, payments, strict=True):
                claim.bill.settle(payment, claim.amount, reason)
        elif is_last:
            for claim in own:
                for payment in filter(lambda each: _fits(claim, each), _during(payments, claim.days)):
                    claim.bill.doubt(payment)


def _fits(claim: _Claim, payment: Payment) -> bool:
    return claim.days[0] <= payment.date <= claim.days[1] and _share_currency(claim.bill, payment)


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
    for payment in (each for each in payments if len(each.suppliers) == 1 and not (each.bills or each.may_pay)):
        own = claims.get(next(iter(payment.suppliers)), [])
        end = bisect_right(own, payment.date - EARLY, key=lambda each: each.days[0])
        start = bisect_left(own, payment.date - DEPOSIT, key=lambda each: each.days[0])
        open_claims = [each for each in own[start:end] if each.bill.is_open and _fits(each, payment)]
        answers = _sums_to(payment.amount, open_claims)
        for claim in (claim for answer in answers for claim in answer):
            if len(answers) == 1:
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
