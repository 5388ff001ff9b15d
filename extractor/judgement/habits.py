"""Write down how a document prints its amounts and dates, in a template's terms."""

import re
from collections.abc import Iterable, Sequence

from ..notation.currencies import SIGN
from ..notation.dates import DateFormat
from ..notation.numbers import NumberFormat
from ..notation.signs import side_of_mark
from ..notation.types import Notation
from ..templating.model import Template
from .date_reading import DateReading, order_of
from .pieces import Piece, Style
from .questions import Answers


def style_of(numbers: NumberFormat) -> Style:
    return Style(
        numbers.decimal_mark, -int(numbers.unit.as_tuple().exponent), any(" " in each for each in numbers.like)
    )


def answers_of(template: Template) -> Answers:
    """Return the answers that a template keeps."""
    orders = filter(None, map(order_of, template.notation.dates.formats))
    columns = [column for table in template.tables for column in table.columns if column.type == "date"]
    is_by_place = len(columns) > 1 and not any(column.headings for column in columns)
    return Answers(
        kind="invoice" if template.kind == "invoice" else "statement",
        signs=None if template.kind == "invoice" else "card" if template.card else "holder",
        dates=next(orders, None),
        booking_date=("first" if columns[0].name == "date" else "second") if is_by_place else None,
        currency=template.currency,
        calendar=template.notation.dates.calendar,
    )


def notation_for(
    style: Style,
    figures: Sequence[Piece],
    formats: Iterable[str],
    reading: DateReading,
    card: bool,
    known: Notation | None,
) -> Notation:
    """Return a notation that reads these figures and formats. It keeps all that a `known` one says."""
    numbers = known.numbers if known else NumberFormat((), (), ("1", "+1"))
    like = numbers.like if numbers.decimal_mark == style.decimal_mark else ()
    forms = [
        form
        for form in dict.fromkeys(("-1", *(each.number.form for each in figures if each.number)))
        if not numbers.names(form)
    ]
    negative = [form for form in forms if _is_negative(form, card)]
    marked = [(figure.number.symbol, figure.text) for figure in figures if figure.number and figure.number.symbol]
    # An amount may have a sign before it and a code after it, as $89.00 USD has.
    symbols = (each for symbol, text in marked for each in (symbol, *re.findall(SIGN, text.replace(symbol, "", 1))))
    return Notation(
        NumberFormat(
            _each_once(like, _examples(style, figures)),
            _each_once(numbers.negative, _unlike(negative)),
            _each_once(numbers.positive, _unlike([form for form in forms if form not in negative])),
            _each_once(numbers.printed_symbols, symbols),
        ),
        DateFormat(
            _each_once(formats) or (known.dates.formats if known else ("YYYY-MM-DD",)),
            reading.languages,
            reading.calendar,
        ),
    )


def _each_once(*lists: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text for each in lists for text in each))


def _unlike(forms: Sequence[str]) -> Iterable[str]:
    return {form.replace(" ", "").casefold(): form for form in forms}.values()


def _is_negative(form: str, card: bool) -> bool:
    """On a card, debts are printed as positive, so a credit's mark is the negative one."""
    signs, _, mark = form.partition(" ")
    return "-" in signs or "(" in signs or side_of_mark(mark) == (1 if card else -1)


def _examples(style: Style, figures: Sequence[Piece]) -> list[str]:
    """Return an example for each grouping and each number of decimals that is printed."""
    groupings: dict[str, None] = {}
    places = {style.decimals: None}
    for digits in {figure.number.digits: None for figure in figures if figure.number}:
        whole, _, decimals = digits.partition(style.decimal_mark)
        places[len(decimals)] = None
        if group := re.search(r"\D", whole):
            is_indian = re.search(r"\D\d\d\D", whole)
            groupings[f"1{group[0]}23{group[0]}456" if is_indian else f"1{group[0]}234"] = None
    first, *others = groupings or ["1.234" if style.decimal_mark == "," else "1,234"]
    endings = [f"{style.decimal_mark}{'567'[:count]}" if count else "" for count in places]
    return [*(first + ending for ending in endings), *(grouping + endings[0] for grouping in others)]
