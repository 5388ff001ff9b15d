"""A document's fields and tax lines, typed."""

import datetime
from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import pairwise

from ..layout.arrange import Layout
from ..templating.model import Field, Locator, Template
from ..templating.names import MAGNITUDES, TAX_TYPES
from ..validators.checks import Check
from ..validators.period import allowed_dates, days_from, printed_year
from ..validators.records import Cell, Finding, Tax, Value
from .cells import CellReader, Window, negated

_YEAR_GIVERS = ("statement_date", "date", "period_end")
"""Read first, in this order: the other dates may take their year from them."""
_DAYS_AFTER_GIVER = {"period_end": 182, "due_date": 330}
"""A date with no year lies in the year that ends so many days after the date that gives the year."""
_USUAL_DAYS_AFTER = 34


def read_fields(layout: Layout, template: Template, reader: CellReader) -> tuple[dict[str, Value], dict[str, Cell]]:
    """Also sets the reader's window to the document's period."""
    values: dict[str, Value] = {"currency": template.currency} if template.currency else {}
    cells: dict[str, Cell] = {}
    for field in sorted(template.fields, key=lambda field: (*_YEAR_GIVERS, field.name).index(field.name)):
        places = _places(field, layout, reader)
        reader.window = _year_for(field.name, values)
        found = _read_field(field, places, reader)
        if found:
            values[field.name], cells[field.name] = found
        elif constants := [locator.constant for locator in field.locators if locator.constant]:
            values[field.name] = constants[0]
        elif not places and not field.optional and not any(locator.balance for locator in field.locators):
            labels = " or ".join(str(locator.label) for locator in field.locators)
            message = f"{field.name} was not found: no {field.type} stands by {labels}"
            reader.faults.append(Finding.of(Check.MISSING_FIELD, False, message, field=field.name))
    reader.faults += _second_document(layout)
    reader.window = allowed_dates(values, template.rules) or _year_for("rows", values) or printed_year(values)
    order = ["account", "currency", *(field.name for field in template.fields)]
    return {name: values[name] for name in order if name in values}, cells


def _places(field: Field, layout: Layout, reader: CellReader) -> Sequence[tuple[Locator, Cell]]:
    """Return where the field is printed. A period that is one whole month ends where it starts."""
    places, dates = layout.fields[field.name], reader.notation.dates
    if field.name == "period_end" and not any(dates.readings(cell.text) for _, cell in places):
        starts = layout.fields.get("period_start", ())
        return [place for place in starts if any(date.is_month for date in dates.readings(place[1].text))] or places
    return places


def _second_document(layout: Layout) -> list[Finding]:
    """Two accounts that both open and close at zero add up as one. Each has its number on the page of its figures."""
    for name, figure in (("account", "opening_balance"), ("number", "total")):
        pages = {cell.page for _, cell in layout.fields.get(figure, ())}
        firsts: dict[int, Cell] = {}
        for _, cell in layout.fields.get(name, ()):
            if cell.page in pages and any(map(str.isdigit, cell.text)):
                firsts.setdefault(cell.page, cell)
        for one, other in pairwise(firsts.values()):
            if one.text != other.text and len(one.text) == len(other.text):
                both = " and as ".join(f"{cell.text!r} on page {cell.page}" for cell in (one, other))
                message = f'{name} is printed as {both}. If these are two documents, give the template a "split"'
                return [Finding.of(Check.FIELD_PRINTED_TWICE, False, message, cell=other, field=name)]
    return []


def _year_for(name: str, values: Mapping[str, Value]) -> Window | None:
    """The twelve months in which a date that prints no year is placed."""
    givers = [(giver, _DAYS_AFTER_GIVER.get(name, _USUAL_DAYS_AFTER)) for giver in _YEAR_GIVERS]
    for giver, days in [("period_end", 0), *givers] if name == "period_start" else givers:
        if isinstance(date := values.get(giver), datetime.date):
            last = days_from(date, days)
            leap_year = days_from(last, -365).day != last.day
            return days_from(last, -365 if leap_year else -364), last
    return None


def read_taxes(layout: Layout, reader: CellReader) -> list[Tax]:
    taxes = []
    for line, cells in layout.taxes:
        read = {name: reader.number(name, TAX_TYPES[name], cell, part="tax") for name, cell in cells.items()}
        taxes.append(Tax(read.get("rate"), read.get("base"), read.get("amount"), line))
    return taxes


def _read_field(field: Field, places: Sequence[tuple[Locator, Cell]], reader: CellReader) -> tuple[Value, Cell] | None:
    """A figure or date that is printed in several places must be the same in all."""
    found = []
    for locator, cell in places:
        value = reader.read(field.name, field.type, cell, part="field")
        if isinstance(value, Decimal):
            value = negated(abs(value), MAGNITUDES[field.name] < 0) if field.name in MAGNITUDES else value
            value = negated(value, locator.negate)
        if value is not None:
            found.append((value, cell))
    if not found:
        return None
    value, cell = found[0]
    if field.sum:
        return sum((part for part, _ in found if isinstance(part, Decimal)), Decimal(0)), cell
    for other, place in found[1:] if field.type != "text" else ():
        if other != value:
            both = " and as ".join(f"{one.text!r} on page {one.page}" for one in (cell, place))
            message = f"{field.name} is printed as {both}"
            reader.faults.append(
                Finding.of(
                    Check.FIELD_PRINTED_TWICE,
                    False,
                    message,
                    printed=other,
                    computed=value,
                    cell=place,
                    field=field.name,
                )
            )
            break
    return value, cell
