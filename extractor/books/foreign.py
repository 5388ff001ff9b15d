"""Say whether a row in one currency may pay a sum in another. No rate is known offline, so the test is rough."""

from decimal import Decimal

from .debts import Payment
from .names import words_in

_DOLLARS_FOR_A_THOUSAND = {
    "AED": 272, "AUD": 680, "BRL": 190, "CAD": 750, "CHF": 1130, "CNY": 145, "CZK": 45, "DKK": 150, "EUR": 1120,
    "GBP": 1300, "HKD": 128, "HUF": 3, "INR": 12, "JPY": 7, "MXN": 54, "NOK": 100, "NZD": 620, "PLN": 260, "RON": 225,
    "SEK": 103, "SGD": 750, "USD": 1000, "ZAR": 57,
}  # fmt: skip
"""These only tell a payment from a fee or a deposit. Nothing is ever converted with them."""
DRIFT = Decimal("1.3")


def may_be_worth(payment: Payment, amount: Decimal, currency: str) -> bool:
    """Return whether the row prints the amount, or is near it at the two currencies' usual rate."""
    paid, owed = (_DOLLARS_FOR_A_THOUSAND.get(each) for each in (payment.currency, currency))
    if paid and owed:
        return 1 / DRIFT < payment.amount * paid / (amount * owed) < DRIFT
    digits, words = "".join(words_in(f"{abs(amount):f}")), payment.words
    return any("".join(words[start : start + count]) == digits for start in range(len(words)) for count in (1, 2, 3))
