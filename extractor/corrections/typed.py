"""Read what a user types over a value, as the document prints it or plainly."""

import datetime
import re
from decimal import Decimal
from typing import NamedTuple

from ..errors import InputError
from ..judgement.habits import answers_of
from ..notation.dates import DateFormat
from ..notation.lexer import MAX_DIGITS, PLAIN, Number, lex
from ..notation.signs import side_of_mark
from ..notation.types import Notation, Type
from ..parsing.cells import CellReader, Window
from ..templating.model import Template
from ..validators.records import Cell
from .values import decimals

_PLAIN_DATES = ("YYYY-M-D", "D MMM YYYY", "MMM D, YYYY", "MMM D YYYY", "D MMM", "MMM D")
_ORDERS = {"day-first": ("D", "M"), "month-first": ("M", "D")}
_YEARS = range(1900, 2200)


class TypedNumber(NamedTuple):
    printed: Decimal
    """This has the sign with which the template would read the text off the page."""
    side: int
    """This is 1 for a credit's mark such as CR, -1 for a debit's, and otherwise 0."""


def typed_number(text: str, type: Type, template: Template) -> TypedNumber:
    """The other decimal mark is taken only where the document's own cannot be meant."""
    notation, text = template.notation, " ".join(text.translate(PLAIN).split())
    whole = (each for each in lex(text, (), True) if isinstance(each, Number) and each[:2] == (0, len(text)))
    token = next(whole, None)
    side = side_of_mark(token.mark) if token else 0
    number = notation.number(type, text)
    if number is None and token and (side or not token.mark) and (token.symbol != "%" or type != "amount"):
        sizes = (token.size(mark) for mark in (notation.numbers.decimal_mark, ".", ","))
        size = next((each for each in sizes if each is not None), None)
        is_negative = token.has_minus or side == (1 if template.card or template.kind == "invoice" else -1)
        number = -size if size and is_negative else size
    if number is None or len(number.as_tuple().digits) > MAX_DIGITS:
        raise InputError(f"{text!r} is no number. Type it as it is printed, like {notation.numbers.like[0]}.")
    if (places := decimals(type, template)) is not None and -int(number.as_tuple().exponent) > places:
        raise InputError(f"{text!r} has more than {places} decimals. Type it like {notation.numbers.like[0]}.")
    return TypedNumber(number, side)


def typed_date(text: str, name: str, template: Template, window: Window | None) -> datetime.date:
    """A date with no year is placed in the window. Digits alone are read only in the document's own order."""
    text, own = " ".join(text.split()), template.notation
    order = _ORDERS.get(answers_of(template).dates or "")
    numeric = [mark.join(parts) for mark in "/.-" for parts in _with_years(order)] if order else []
    plain = Notation(own.numbers, DateFormat([*_PLAIN_DATES, *numeric], (*template.languages, "en")))
    for notation in (plain,) if re.fullmatch(r"(?:19|20)\d\d-\d\d-\d\d", text) else (own, plain):
        dates = CellReader(notation, window).possible_dates(name, Cell(text, 0, (0, 0, 0, 0)))
        if len(dates) == 1 and dates[0].year in _YEARS:
            return dates[0]
    raise InputError(f"{text!r} is no date, or could be more than one. Type it with its year, like 31 Mar 2025.")


def _with_years(order: tuple[str, str]) -> list[tuple[str, ...]]:
    return [(*order, "YYYY"), (*order, "YY"), order]
