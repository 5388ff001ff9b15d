"""Match invoices to rows as the user has decided, and say why a decision cannot hold."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from .debts import Bill, Payment, by_their_numbers, share_currency
from .decisions import Settlement
from .entries import Notice
from .names import name_words, number_key

REASON = "as you said"


def settle_as_decided(
    bills: Sequence[Bill], rows: Mapping[str, Payment], decided: Sequence[Settlement]
) -> Iterator[Notice]:
    """Settle the bills with the rows, which are given by their ids. Yield a warning for each unused decision."""
    numbered = by_their_numbers(bills)
    paid_by: dict[Payment, list[Bill]] = defaultdict(list)
    for decision in decided:
        supplier = name_words(decision.supplier)
        own = [each for each in numbered.get(number_key(decision.number), ()) if each.name[: len(supplier)] == supplier]
        if flaw := _flaw(decision, own, rows):
            yield _unused(decision.number, flaw)
            continue
        own[0].is_decided = True
        own[0].reasons += [REASON] * (not decision.rows)
        for id in decision.rows:
            paid_by[rows[id]].append(own[0])
    for payment, own in paid_by.items():
        for bill in _not_covered(payment, own):
            bill.is_decided = bool(bill.payments)
            yield _unused(bill.number, f"the row {payment.place[1]} goes the other way, or is spent on other invoices")


def _flaw(decision: Settlement, bills: Sequence[Bill], rows: Mapping[str, Payment]) -> str | None:
    if not bills:
        return "no reconciled invoice has that number" + " and supplier" * bool(decision.supplier)
    if len(bills) > 1:
        return "several invoices have that number, so it needs --supplier"
    return next((f"no row has the id {id}" for id in decision.rows if id not in rows), None)


def _not_covered(payment: Payment, bills: Sequence[Bill]) -> Iterator[Bill]:
    """Settle the bills, and yield those to which the row can give nothing."""
    left, is_set_off = payment.amount, any(bill.rest * payment.amount > 0 for bill in bills)
    # A credit note that is set off against invoices adds to what their payment covers.
    for bill in sorted(bills, key=lambda each: each.rest * payment.amount > 0):
        is_whole = not share_currency(bill, payment) or bill.rest * payment.amount < 0
        amount = (bill.rest if is_whole else min(bill.rest, left, key=abs)) if is_set_off else Decimal(0)
        if amount:
            left -= amount
            bill.settle(payment, amount, REASON)
        else:
            yield bill


def _unused(number: str, flaw: str) -> Notice:
    remedy = f"Decide again, or take it back with `proofsum decide FOLDER --forget --paid {number}`"
    return Notice("unused decision", f"your decision about {number} was not applied: {flaw}. {remedy}", ())
