"""The types that a column or field can have, read in one publisher's notation."""

import datetime
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from ..validators.records import Value
from .dates import DateFormat
from .numbers import NumberFormat

Type = Literal["text", "amount", "number", "integer", "percent", "discount", "quantity", "date"]
_LETTERS = re.compile(r"[^\W\d_]{2,}")


@dataclass(frozen=True, slots=True)
class Notation:
    numbers: NumberFormat
    dates: DateFormat

    def number(self, type: Type, text: str, stored: Value | None = None) -> Decimal | None:
        if stored is None:
            number: Decimal | None = getattr(self.numbers, type)(text)
            return number
        if not isinstance(stored, Decimal) or (type == "integer" and stored % 1):
            return None
        return stored + 0 * self.numbers.unit if type == "amount" else stored

    def accepts(self, type: Type, text: str, stored: Value | None = None) -> bool:
        if type == "date":
            return isinstance(stored, datetime.date) or bool(self.dates.readings(text))
        return type == "text" or self.number(type, text, stored) is not None

    def is_prose(self, text: str) -> bool:
        """Does the text hold a word that is no month, sign mark or currency?"""
        return any(
            word.casefold() not in self.numbers.words and word not in self.dates.words and not self.dates.is_month(word)
            for word in _LETTERS.findall(text)
        )

    def expected(self, type: Type) -> str:
        if type == "date":
            return f"a date like {' or '.join(self.dates.formats)}"
        names = {"amount": "an amount", "integer": "a whole number", "percent": "a percentage"}
        return f"{names.get(type, f'a {type}')} like {' or '.join(self.numbers.like)}"
