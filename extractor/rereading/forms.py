"""What OCR's text for a cell stands for. Gaps, specks and marks are put right here, and no digit is ever changed."""

import re
from collections.abc import Hashable, Iterator
from string import ascii_letters, digits
from typing import Literal

from ..notation.types import Notation, Type

Form = Type | Literal["sign"]
"""A cell's type, or a column of marks such as DR."""

_MARKS = str.maketrans('—–−~=·‘’`"”“°*»«', "------" + "'" * 7 + "+++")
_SPECKS = " |_':;,.!"
_AMOUNT = re.compile(r"(\D*?)(\d+|\d{1,3}(?:[.,:;']+\d\d)*(?:[.,:;']+\d{3})+)[.,:;]+(\d\d)([0458]?\D*)")
"""Two digits after the last mark are decimals, whether that mark was read as a dot or as a comma."""
_SIGNS = str.maketrans("58$§04", "SSSSD+")
"""What a sign is taken for when it stands close behind the decimals."""
_DAY = re.compile(r"\b[0-9lIO]{1,2}\b")
_DIGIT_TWINS = str.maketrans("lIO", "110")
"""In many typefaces these are the same shapes. Alone, or beside a month's name, OCR prefers the letter."""
_IBAN_CHECK = re.compile(r"(?<=^[A-Z]{2})[O\d]{2}(?=[ \dO]{16})")
"""An IBAN's third and fourth characters are digits. Behind two letters, OCR takes a 0 for a third."""


def meaning(form: Form, text: str, notation: Notation) -> Hashable | None:
    """What two readings must share to agree, or None if the text is not of this form."""
    if form == "date":
        return notation.dates.readings(text) or None
    if form == "sign":
        return text.casefold() if notation.accepts("amount", f"{notation.numbers.like[0]} {text}") and text else None
    return ("".join(text.split()) or None) if form == "text" else notation.number(form, text)


def well_formed(form: Form, text: str, notation: Notation) -> str | None:
    """The text as the template's notation writes it, or None if that takes more than tidying."""
    return next((one for one in _tidied(form, text, notation) if meaning(form, one, notation) is not None), None)


def figures_of(text: str) -> str:
    """The digits of an account or invoice number, with the letters that look like digits."""
    return re.sub(r"\D", "", text.translate(_DIGIT_TWINS))


def alphabet(form: Form, notation: Notation) -> str:
    """The characters that a second reading may use. None are named where any may be printed."""
    if form in ("text", "quantity"):
        return ""
    if form == "date":
        formats = "".join(notation.dates.formats)
        if re.search("MMM|Do|WEEKDAY|TIME", formats):
            return f"{digits} {ascii_letters}.,/:-" if all(map(str.isascii, notation.dates.months)) else ""
        return digits + "".join(sorted(set(formats) - set("YMD ")))
    numbers = notation.numbers
    letters = "".join(numbers.words | numbers.symbols)
    signs = [form for form in ("+1", "1+", "(1)") if notation.accepts("amount", form.replace("1", numbers.like[0]))]
    marks = {*letters.upper(), *(char for word in numbers.words for char in word[1:]), *"".join(signs)}
    marks |= {*"".join(numbers.like), *"%" * (form in ("percent", "discount")), *".,-"}
    return f"{digits} {''.join(sorted(marks - set(digits + ' ')))}"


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
