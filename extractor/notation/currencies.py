"""The one list of currency signs. The codes, and each currency's decimals, come from Babel."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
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
_SYMBOL = re.compile(rf"(?:(?<![^\W\d_])|(?=[^\w\s]))(?:{SIGN}|[A-Z]{{3}})(?:(?![^\W\d_])|(?<=[^\w\s]))")
_ALSO_WORDS = frozenset({"ALL", "BOB", "CUP", "GEL", "MAD", "MOP", "PEN", "RON", "RUB", "SOS", "TOP", "TRY"})
"""These codes are also words or names, so among other capitals they are no currency."""
_EUROS = re.compile(r"\beuros?\b", re.IGNORECASE)
_ALSO_CALLED = {"sterling": "GBP", "renminbi": "CNY", "rmb": "CNY"}


def currencies_of(symbol: str) -> tuple[str, ...]:
    """Return the codes that a sign or code can stand for. Text that is neither gives none."""
    if symbol in _SIGNS:
        return tuple(_SIGNS[symbol].split())
    return (symbol,) if is_code(symbol) else ()


def currencies_in(text: str) -> list[tuple[str, ...]]:
    """Return the codes that each sign or code in the text can stand for."""
    shouted = text.isupper() and len(re.findall(r"[A-Z]{2,}", text)) > 1 and "(" not in text
    text = _EUROS.sub("EUR", text)
    symbols = (symbol for symbol in _SYMBOL.findall(text) if not (shouted and symbol in _ALSO_WORDS))
    symbols = (
        symbol for symbol in symbols if symbol != "ALL" or re.search(r"\d ?ALL|ALL ?\d|^\W*ALL\W*$|\(ALL\)", text)
    )
    return list(filter(None, map(currencies_of, symbols)))


def currencies_named(text: str, languages: Sequence[str]) -> frozenset[str]:
    """Return the codes of the longest name of a currency in the text: one for "U.S. Dollar", and many for "Dollar"."""
    words = _words(text)
    for length in range(len(words), 0, -1):
        runs = [" ".join(words[at : at + length]) for at in range(len(words) - length + 1)]
        if codes := {code for language in languages for run in runs for code in _names(language).get(run, ())}:
            return frozenset(codes)
    return frozenset()


def is_code(text: str) -> bool:
    return len(text) == 3 and text.isalpha() and text.isupper() and text in _codes()


def is_other_currency(text: str, currency: str | None) -> bool:
    """Return whether the text is the sign or code of a currency, and cannot be that of the given one."""
    return bool(currency and text != currency and (codes := currencies_of(text)) and currency not in codes)


def commonest_first(codes: Iterable[str]) -> list[str]:
    """Return the codes in the order in which their signs list them, which has the US dollar before the others."""
    known = " ".join(_SIGNS.values()).split()
    return sorted(codes, key=lambda code: (known.index(code) if code in known else len(known), code))


def local_currencies(locale: str | None) -> frozenset[str]:
    """Return the currencies of the country in a locale such as en_CA. One with no country has none."""
    from babel.core import get_global

    history = get_global("territory_currencies").get((locale or "").rpartition("_")[2], ())
    return frozenset(code for code, _, end, is_tender in history if is_tender and end is None)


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


@cache
def _names(language: str) -> dict[str, set[str]]:
    """Return the codes by each name that the language has for them, and by the unit alone, such as "dollar"."""
    from babel.numbers import get_currency_name

    names = {name: {code} for name, code in _ALSO_CALLED.items()}
    for code in _codes():
        unit = _words(get_currency_name(code, locale="en"))[-1]
        for count in (None, 1, 2):
            words = _words(get_currency_name(code, count, language))
            for name in {" ".join(words), *(word for word in words if word.startswith(unit))} - {code.lower()}:
                names.setdefault(name, set()).add(code)
    return names


def _words(text: str) -> list[str]:
    """Return the words without case, accents or full stops."""
    plain = unicodedata.normalize("NFKD", text.casefold().replace(".", "").replace("united states", "us"))
    return re.findall(r"[^\W\d_]+", "".join(char for char in plain if not unicodedata.combining(char)))
