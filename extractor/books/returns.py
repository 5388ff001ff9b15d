"""Find the payments that came back, as a bounced transfer or an unpaid direct debit does. They pay nothing."""

import datetime
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from ..vocabulary.phrases import has_phrase
from .debts import Bill, Payment

LONGEST_RETURN = datetime.timedelta(60)
"""A direct debit can be called back for eight weeks."""


def pair_returns(bills: Sequence[Bill], payments: Sequence[Payment]) -> None:
    """Link each row that gives a payment back to that payment. The payments are in order of date."""
    credit_notes = {(bill.name, bill.owed) for bill in bills if bill.owed < 0}
    paid: dict[tuple[Decimal, str], list[Payment]] = defaultdict(list)
    for payment in sorted(payments, key=lambda each: (each.date, each.amount < 0)):
        if payment.amount > 0:
            paid[payment.amount, payment.currency].append(payment)
        elif earlier := paid.get((-payment.amount, payment.currency)):
            is_a_refund = any((name, payment.amount) in credit_notes for name in payment.suppliers)
            if original := _returned_by(payment, earlier, is_a_refund):
                original.undone_by, payment.undone_by = payment, original
                earlier.remove(original)


def _returned_by(row: Payment, earlier: Sequence[Payment], is_a_refund: bool) -> Payment | None:
    """Return the latest such payment to the same supplier, or the only one if the row says no more than "returned"."""
    recent = [each for each in earlier if row.date - each.date <= LONGEST_RETURN]
    if row.suppliers and not is_a_refund:
        return next((each for each in reversed(recent) if each.suppliers & row.suppliers), None)
    recent = [each for each in recent if not row.suppliers or each.suppliers & row.suppliers]
    return recent[0] if len(recent) == 1 and has_phrase(row.description, "returned") else None
