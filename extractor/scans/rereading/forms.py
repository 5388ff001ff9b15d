"""Say what OCR's text for a cell stands for. Gaps, specks and marks are put right, and no digit is changed."""

import re
from collections.abc import Hashable, Iterator
from typing import Literal

from ...notation.types import Notation, Type
from ...templating.model import Column

Form = Type | Literal["sign"]
"""A form is a cell's type, or a column of marks such as DR."""

_MARKS = str.maketrans('—–−~=·‘’`"”“°*»«', "------" + "'" * 7 + "+++")
_SPECKS = " |_':;,.!"
_AMOUNT = re.compile(r"(\D*?)(\d+|\d{1,3}(?:[.,:;']+\d\d)*(?:[.,:;']+\d{3})+)[.,:;]+(\d\d)([0458]?\D*)")
"""Two digits after the last mark are decimals, whether that mark was read as a dot or as a comma."""
_SIGNS = str.maketrans("58$§04", "SSSSD+")
"""A sign that stands close behind the decimals is taken for one of these characters."""
_DAY = re.compile(r"\b[0-9lIO]{1,2}\b")
_DIGIT_TWINS = str.maketrans("lIO", "110")
"""In many typefaces these are the same shapes. Alone, or beside a month's name, OCR prefers the letter."""
_IBAN_CHECK = re.compile(r"(?<=^[A-Z]{2})[O\d]{2}(?=[ \dO]{16})")
"""An IBAN's third and fourth characters are digits. Behind two letters, OCR takes a 0 for a third."""


def meaning(form: Form, text: str, notation: Notation) -> Hashable | None:
    """Return what two readings must share to agree, or None if the text is not of this form."""
    if form == "date":
        return notation.dates.readings(text) or None
    if form == "sign":
        return text.casefold() if notation.accepts("amount", f"{notation.numbers.like[0]} {text}") and text else None
    return ("".join(text.split()) or None) if form == "text" else notation.number(form, text)


def well_formed(form: Form, text: str, notation: Notation) -> str | None:
    """Return the text as the template's notation writes it, or None if that takes more than tidying."""
    return next((one for one in _tidied(form, text, notation) if meaning(form, one, notation) is not None), None)


def figures_of(text: str) -> str:
    """Return the digits of an account or invoice number, with the letters that look like digits."""
    return re.sub(r"\D", "", text.translate(_DIGIT_TWINS))


def form_of(column: Column) -> Form | None:
    """Return None for a column that is not read again."""
    if column.name == "sign":
        return "sign"
    return None if column.ignore or column.type == "text" else column.type


def _tidied(form: Form, text: str, notation: Notation) -> Iterator[str]:
    if form == "text":
        text = _IBAN_CHECK.sub(lambda check: check[0].translate(_DIGIT_TWINS), text)
    yield text.rstrip(" :;|") if form == "quantity" else text
    joined = "".join(text.translate(_MARKS).split())
    if form == "date":
        joined = joined.strip(_SPECKS + "-")
        yield from (joined, re.sub("[,:;]", ".", joined), joined.replace(".", ","), re.sub("[.,:;']", "", joined))
        days = _DAY.sub(lambda day: day[0].translate(_DIGIT_TWINS), text.strip(_SPECKS))
        yield from (days, re.sub(r"(?<=[^\W\d])e\b", "c", days))
        return
    # A mark before the first digit may be a decimal point.
    joined = re.sub("-+", "-", joined.rstrip(_SPECKS).lstrip(" |_':;!"))
    yield joined
    if form not in ("amount", "sign") and joined in ("l", "I", "O"):
        yield joined.translate(_DIGIT_TWINS)
    elif form == "sign":
        yield joined.translate(_SIGNS)
    elif form == "amount" and (parts := _AMOUNT.fullmatch(joined.lstrip(_SPECKS))):
        whole, sign = re.sub(r"\D", "", parts[2]), parts[4].translate(_SIGNS)
        yield from (f"{parts[1]}{whole}{mark}{parts[3]}{sign}" for mark in ".,")
