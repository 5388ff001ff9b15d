"""Turn what the user types into a correction's value, and a value into what the user would type for it."""

import datetime
from collections.abc import Mapping
from decimal import Decimal

from ...corrections.typed import typed_date, typed_number
from ...notation.plain import plain
from ...notation.types import Type
from ...templating.model import Template
from ...templating.names import BALANCE_FIELDS
from ...validators.period import allowed_dates
from ...validators.records import Value
from ..review.grids import EditableValue

SIDES = {"money_out": -1, "money_in": 1}
"""The screen shows a statement's amounts in these two columns, without their signs."""
_BALANCES = ("balance", *BALANCE_FIELDS)


def value_typed(
    text: str, name: str, type: Type, template: Template, fields: Mapping[str, Value], read: EditableValue | None
) -> str:
    """Return the value as a corrections file has it. `read` is what it replaces. Raises InputError."""
    if not text.strip() or type == "text":
        return " ".join(text.split())
    if type == "date":
        return typed_date(text, name, template, allowed_dates(fields, template.rules)).isoformat()
    number, marked = typed_number(text, type, template)
    if template.kind == "statement" and (side := marked or SIDES.get(name)):
        return f"{side * abs(number) + 0:f}"
    return f"{_turn(name, template, read) * number + 0:f}"


def as_typed(value: Value | None, name: str, template: Template, read: EditableValue | None) -> str:
    """Return the text that would give this value again."""
    if isinstance(value, Decimal):
        printed = abs(value) if name in SIDES else _turn(name, template, read) * value + 0
        return f"{printed:f}".replace(".", template.notation.numbers.decimal_mark)
    return day_in_words(value) if isinstance(value, datetime.date) else plain(value) or ""


def day_in_words(day: datetime.date) -> str:
    return f"{day.day} {day:%b} {day.year}"


def _turn(name: str, template: Template, read: EditableValue | None) -> int:
    """Return -1 if the books have the value with the other sign than the page, as they have a card's balance."""
    if read and read.value and (printed := template.notation.number(read.type, read.text)) and Decimal(read.value):
        return 1 if printed * Decimal(read.value) > 0 else -1
    return -1 if template.card and name in _BALANCES else 1
