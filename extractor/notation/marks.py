"""Words beside a number that change what it is worth. One that the template does not name must not be dropped."""

import re

LETTER_SIGNS = frozenset({"dr", "cr", "db", "od"})
"""These are signs even when they stand well apart from their number."""
_SIGNS_BEFORE = frozenset("-−–(")
_SIGNS_AFTER = frozenset("-−–)dcsh") | LETTER_SIGNS
_THOUSANDS = re.compile(r"[^\w\s]{0,2}[0-9]{1,3}(?: [0-9]{3})*")
_HUNDREDS = re.compile(r"[0-9]{3}(?![0-9])")
_CURRENCY_SIGNS = {"EUR": "€", "GBP": "£", "USD": "$", "JPY": "¥", "INR": "₹"}


def is_sign_before(text: str) -> bool:
    return text in _SIGNS_BEFORE


def is_sign_after(text: str) -> bool:
    return text.casefold().rstrip(".") in _SIGNS_AFTER


def is_thousands(text: str, number: str) -> bool:
    """Is the text the first part of the number, as 1 is of 1 234.56?"""
    return bool(_THOUSANDS.fullmatch(text) and _HUNDREDS.match(number))


def is_other_currency(text: str, currency: str | None) -> bool:
    if text in _CURRENCY_SIGNS.values():
        return text != _CURRENCY_SIGNS.get(currency or "", text)
    if not currency or text == currency or not (len(text) == 3 and text.isalpha() and text.isupper()):
        return False
    from babel.numbers import is_currency

    return is_currency(text)
