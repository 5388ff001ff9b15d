"""Give an invoice's XML the form of a template's reading, so that it is parsed, proved and corrected like any other."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal

from ..layout.arrange import Layout
from ..layout.lines import Line
from ..layout.rows import CellRow
from ..notation.currencies import decimals_of
from ..notation.plain import plain
from ..templating.build import Json, build
from ..templating.model import Locator, Template
from ..validators.records import NO_PAGE, XML_METHOD, ZERO, Cell, Value
from .in_print import PrintedItem, Printout
from .model import Item, XmlInvoice
from .sums import tax_tolerance

TEMPLATE_NAME = "embedded-xml"
"""The output names this as the template of an invoice that was read from its XML."""
FILE_TEMPLATE_NAME = "xml"
"""The output names this as the template of an XML file."""
_COLUMNS = ("description", "quantity", "unit_price", "tax_rate", "amount")


def lay_out_xml(printout: Printout, lines: Sequence[Line]) -> tuple[Template, Layout]:
    invoice, values = printout.invoice, field_values(printout.invoice)
    language = {"language": printout.sheet.language}
    template = _template(TEMPLATE_NAME, invoice, _fields(values) | printout.supplier_field, language)
    nowhere = Cell("", lines[0].page.number, (0, 0, 0, 0))
    tops = [(item.cell.page, item.cell.box[1]) for item in printout.items]
    before = [line for line in lines if (line.page.number, line.top) < tops[0]]
    last = max(cell.page for cell in (printout.items[-1].cell, *printout.cells.values()))
    return template, Layout(
        fields=_field_cells(template, values, lambda name: printout.cells.get(name, nowhere)),
        taxes=_tax_cells(invoice, printout.place_of, nowhere),
        items=[CellRow(None, template.tables[0], _cells(item)) for item in printout.items],
        unexplained=(),
        strays=(),
        strays_cancel=False,
        unnamed=(),
        entries=(),
        pages=list(dict.fromkeys(line.page.number for line in lines)),
        prose=[*before, *(line for line in lines if (line.page.number, line.top) > tops[-1])],
        front=before,
        outside=list(filter(None, [[line for line in lines if line.page.number > last]])),
        disputes=printout.disputes,
    )


def lay_out_alone(invoice: XmlInvoice) -> tuple[Template, Layout]:
    """Return the reading of an XML that has no page."""
    values = field_values(invoice) | ({"supplier": invoice.supplier} if invoice.supplier else {})
    template = _template(FILE_TEMPLATE_NAME, invoice, _fields(values), {"gross": invoice.is_gross})
    nowhere = Cell("", NO_PAGE, (0, 0, 0, 0), XML_METHOD)
    rows = ({name: _holding(nowhere, value) for name, value in _item_values(item).items()} for item in invoice.items)
    return template, Layout(
        fields=_field_cells(template, values, lambda name: nowhere),
        taxes=_tax_cells(invoice, lambda value: None, nowhere),
        items=[CellRow(None, template.tables[0], cells) for cells in rows],
        unexplained=(),
        strays=(),
        strays_cancel=False,
        unnamed=(),
        entries=(),
        pages=[NO_PAGE],
        prose=(),
        front=(),
    )


def field_values(invoice: XmlInvoice) -> dict[str, Value]:
    """Return the XML's values under the names of the well-known fields."""
    figures = dict(invoice.figures)
    charges, allowances = figures.pop("charges", ZERO), figures.pop("allowances", ZERO)
    paid, due = figures.pop("paid", ZERO), figures.pop("amount_due", None)
    figures.pop("unrounded", None)
    values: dict[str, Value | None] = {
        "number": invoice.number,
        "date": invoice.date,
        "due_date": invoice.due_date,
        "supplier_tax_id": invoice.supplier_tax_id or None,
        "iban": next(iter(invoice.ibans), None),
        "type": invoice.type,
        "discount": allowances if allowances > 0 else None,
        "adjustment": charges - min(allowances, ZERO) or None,
        **_adjustments_by_rate(invoice, has_discount=allowances > 0),
        **figures,
        # Writers fill these two with zeros, or round the amount due, where the page prints neither.
        **({"paid": paid, "amount_due": due} if paid > 0 and due == figures["total"] - paid else {}),
    }
    return {name: value for name, value in values.items() if value is not None}


def _adjustments_by_rate(invoice: XmlInvoice, has_discount: bool) -> dict[str, Decimal]:
    """Return the parts of the discount and of the adjustment at each rate of tax, as in `discount_19`."""
    parts: dict[str, Decimal] = defaultdict(Decimal)
    for is_charge, amount, rate in invoice.adjustments:
        if rate is not None:
            is_discount = has_discount and not is_charge
            name = f"{'discount' if is_discount else 'adjustment'}_{rate.normalize():f}"
            parts[name] += amount if is_charge or is_discount else -amount
    return {name: amount for name, amount in parts.items() if amount}


def _fields(values: Mapping[str, Value]) -> Json:
    return {
        name: {"right_of": name} | ({"type": "amount"} if isinstance(value, Decimal) else {})
        for name, value in values.items()
    }


def _template(name: str, invoice: XmlInvoice, fields: Json, further_keys: Json) -> Template:
    return build(
        name,
        {
            "kind": "invoice",
            "currency": invoice.currency,
            "numbers": {"like": f"1,234.{'5678'[: decimals_of(invoice.currency)]}".rstrip(".")},
            "rounding": {"tax_tolerance": str(tax_tolerance(invoice))},
            "fields": fields,
            "columns": {column: {"heading": column} for column in _COLUMNS},
            **further_keys,
        },
    )


def _field_cells(
    template: Template, values: Mapping[str, Value], place_of: Callable[[str], Cell]
) -> dict[str, list[tuple[Locator, Cell]]]:
    """Return each field's cell. A field that the template holds as a constant has none."""
    return {
        field.name: [(field.locators[0], _holding(place_of(field.name), values[field.name]))]
        if field.name in values
        else []
        for field in template.fields
    }


def _tax_cells(
    invoice: XmlInvoice, place_of: Callable[[Decimal], Cell | None], nowhere: Cell
) -> list[tuple[Cell, dict[str, Cell]]]:
    taxes = []
    for tax in invoice.taxes:
        given = {name: value for name, value in tax._asdict().items() if value is not None}
        places = {name: (name != "rate" and place_of(value)) or nowhere for name, value in given.items()}
        cells = {name: _holding(places[name], value) for name, value in given.items()}
        taxes.append((cells.get("amount", nowhere), cells))
    return taxes


def _item_values(item: Item) -> dict[str, Value]:
    return {name: value for name in _COLUMNS if (value := getattr(item, name)) not in (None, "")}


def _cells(printed: PrintedItem) -> dict[str, Cell]:
    """Only the amount has a place of its own. The item's other values get its line, to the left of it."""
    item, place = printed
    left, top, _, bottom = place.box
    beside = place._replace(text="", box=(0, top, left, bottom))
    values = reversed(_item_values(item).items())
    return {name: _holding(place if name == "amount" else beside, value) for name, value in values}


def _holding(cell: Cell, value: Value) -> Cell:
    if isinstance(value, str):
        return cell._replace(text=value)
    return cell._replace(text=cell.text or plain(value) or "", stored=value)
