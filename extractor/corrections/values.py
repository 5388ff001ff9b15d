"""Read the values of a corrections file, which are ISO dates and plain decimals whatever the publisher prints."""

import datetime
import re
from decimal import Decimal

from ..errors import InputError
from ..notation.lexer import MAX_DIGITS
from ..notation.types import Type
from ..templating.model import Template
from ..validators.records import Value

_DECIMAL = re.compile(r"[+-]?([0-9]+)(?:\.([0-9]+))?")
_DATE = re.compile(r"[12][0-9]{3}-[0-9]{2}-[0-9]{2}")


def decimals(type: Type, template: Template) -> int | None:
    """Return how many decimals a number of this type may have, where there is a limit."""
    return {"integer": 0, "amount": -template.notation.numbers.unit.adjusted()}.get(type)


def read_value(text: str, type: Type, template: Template) -> Value | None:
    text = text.strip()
    if not text or type == "text":
        return text or None
    return _date(text) if type == "date" else _number(text, decimals(type, template))


def _date(text: str) -> datetime.date:
    try:
        return datetime.date.fromisoformat(text if _DATE.fullmatch(text) else "")
    except ValueError:
        raise InputError(f"{text!r} is not a date. Write year, month and day, like 2025-03-31.") from None


def _number(text: str, places: int | None) -> Decimal:
    match = _DECIMAL.fullmatch(text)
    if not match or len(match[1]) + len(match[2] or "") > MAX_DIGITS:
        raise InputError(f"{text!r} is not a plain number. Write it like -1204.10, with no grouping and no currency.")
    if places is not None and len(match[2] or "") > places:
        raise InputError(f"{text!r} has more than {places} decimals. Write it with no grouping, like -1204.")
    number = Decimal(text) if places is None else Decimal(text).quantize(Decimal(1).scaleb(-places))
    return number or abs(number)
