"""Turn the value that an Excel cell stores, and its number format, into what the cell shows."""

import datetime
import operator
import re
from decimal import Decimal

from ..validators.records import Value

EXCEL_DIGITS = 15
"""Excel shows no more significant digits than this. Any beyond them are binary noise."""

_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[(?![<>=])[^\]]*\]')
"""A format's quoted or escaped text, padding, colours and currencies have no effect on the number."""
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)\s*(-?\d*\.?\d+)\]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_CONTROL_CHARACTER = re.compile(r"_x00[01][0-9A-Fa-f]_")
"""Excel writes a control character in this way. `_x000D_` is a line end."""


def read_value(value: object, number_format: str) -> tuple[str, Value | None]:
    """Return a cell's text, and the number or date that it stores, if any. A number is never rounded to its format."""
    if isinstance(value, datetime.datetime):
        return str(value.date()), value.date()
    if isinstance(value, bool) or not isinstance(value, int | float):
        return _CONTROL_CHARACTER.sub(" ", str(value)), None
    codes = _LITERAL.sub("", number_format)
    number = Decimal(f"{value:.{EXCEL_DIGITS}g}") * (100 if "%" in _section(codes, value) else 1)
    decimals = re.search(r"\.(0+)", codes)
    number = Decimal(f"{number.normalize():f}") + (Decimal(0).scaleb(-len(decimals[1])) if decimals else 0)
    return _with_leading_zeros(str(number), number_format), number


def _section(codes: str, value: float) -> str:
    """Return the part of a format that applies to the value.

    Semicolons part the formats for positive numbers, negative numbers and zero, unless the parts state conditions.
    """
    sections = codes.split(";")
    if not _CONDITION.search(codes):
        return sections[1 if value < 0 and len(sections) > 1 else 0]  # Zero is the same at any scale.
    for section in sections:
        condition = _CONDITION.search(section)
        if not condition or _COMPARISONS[condition[1]](value, float(condition[2])):
            return section
    return ""


def _with_leading_zeros(digits: str, number_format: str) -> str:
    """Return a whole number as a format such as `000000` or `00-00-00` shows it. Other formats change nothing."""
    mask = re.sub(r'\\-|"-"', "-", number_format.partition(";")[0])
    if not digits.isdigit() or not re.fullmatch(r"0+(-0+)*", mask):
        return digits
    places = mask.count("0")
    digits = digits.zfill(places)
    return digits[:-places] + mask.replace("0", "{}").format(*digits[-places:])
