"""The one list of currency signs. The codes, and each currency's decimals, come from Babel."""

import re
from functools import cache

_DOLLARS = "USD CAD AUD NZD SGD HKD MXN ARS CLP COP TWD UYU DOP JMD TTD BBD BSD BZD XCD FJD NAD BND"
_SIGNS = {
    "$": _DOLLARS, "US$": "USD", "C$": "CAD", "CA$": "CAD", "A$": "AUD", "AU$": "AUD", "NZ$": "NZD", "S$": "SGD",
    "SG$": "SGD", "HK$": "HKD", "R$": "BRL", "MX$": "MXN", "NT$": "TWD", "€": "EUR", "Euro": "EUR", "£": "GBP",
    "¥": "JPY CNY", "￥": "JPY CNY", "円": "JPY", "元": "CNY TWD", "₹": "INR", "₦": "NGN", "₱": "PHP", "₩": "KRW",
    "₪": "ILS", "₺": "TRY", "₽": "RUB", "₴": "UAH", "฿": "THB", "₫": "VND", "Rs": "INR PKR LKR NPR MUR",
    "Rs.": "INR PKR LKR NPR MUR", "Rp": "IDR", "RM": "MYR", "Fr.": "CHF", "kr": "SEK NOK DKK ISK",
    "kr.": "DKK NOK SEK ISK", "zł": "PLN", "Kč": "CZK", "Ft": "HUF", "lei": "RON", "KSh": "KES",
}  # fmt: skip
_OLDEST_YEAR = 2000
"""A currency that went out of use before this year is no longer printed, and its code is just three capitals."""

SIGN = "|".join(map(re.escape, sorted(_SIGNS, key=len, reverse=True)))
"""A regular expression for any currency sign."""


def currencies_of(symbol: str) -> tuple[str, ...]:
    """Return the codes that a sign or code can stand for. Text that is neither gives none."""
    if symbol in _SIGNS:
        return tuple(_SIGNS[symbol].split())
    return (symbol,) if is_code(symbol) else ()


def is_code(text: str) -> bool:
    return len(text) == 3 and text.isalpha() and text.isupper() and text in _codes()


def is_other_currency(text: str, currency: str | None) -> bool:
    """Return whether the text is the sign or code of a currency, and cannot be that of the given one."""
    return bool(currency and text != currency and (codes := currencies_of(text)) and currency not in codes)


def decimals_of(currency: str) -> int:
    from babel.numbers import get_currency_precision

    return get_currency_precision(currency)


@cache
def _codes() -> frozenset[str]:
    from babel.core import get_global

    return frozenset(
        code
        for history in get_global("territory_currencies").values()
        for code, _, end, is_tender in history
        if is_tender and (end is None or end[0] >= _OLDEST_YEAR)
    )
