"""Give an invoice's XML the form of a template's reading, so that it is parsed, proved and corrected like any other."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from ..layout.arrange import Layout
from ..layout.lines import Line
from ..layout.rows import CellRow
from ..notation.currencies import decimals_of
from ..notation.plain import plain
from ..template.build import build
from ..template.model import Template
from ..validators.records import ZERO, Cell, Value
from .in_print import PrintedItem, Printout
from .invoice_xml import XmlInvoice

TEMPLATE_NAME = "embedded-xml"
"""The output names this as the template of an invoice that was read from its XML."""
_COLUMNS = ("description", "quantity", "unit_price", "tax_rate", "amount")


def lay_out_xml(printout: Printout, lines: Sequence[Line]) -> tuple[Template, Layout]:
    invoice, values = printout.invoice, field_values(printout.invoice)
    template = _template(printout, values)
    nowhere = Cell("", lines[0].page.number, (0, 0, 0, 0))
    fields = {
        field.name: [(field.locators[0], _holding(printout.cells.get(field.name, nowhere), values[field.name]))]
        for field in template.fields
        if field.name in values
    }
    taxes = []
    for tax in invoice.taxes:
        given = {name: value for name, value in tax._asdict().items() if value is not None}
        places = {name: (name != "rate" and printout.place_of(value)) or nowhere for name, value in given.items()}
        cells = {name: _holding(places[name], value) for name, value in given.items()}
        taxes.append((cells.get("amount", nowhere), cells))
    tops = [(item.cell.page, item.cell.box[1]) for item in printout.items]
    before = [line for line in lines if (line.page.number, line.top) < tops[0]]
    last = max(cell.page for cell in (printout.items[-1].cell, *printout.cells.values()))
    return template, Layout(
        fields=dict.fromkeys(printout.supplier_field, ()) | fields,
        taxes=taxes,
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


def field_values(invoice: XmlInvoice) -> dict[str, Value]:
    """Return the XML's values under the names of the well-known fields."""
    figures = dict(invoice.figures)
    charges, allowances = figures.pop("charges", ZERO), figures.pop("allowances", ZERO)
    paid, due = figures.pop("paid", ZERO), figures.pop("amount_due", None)
    values: dict[str, Value | None] = {
        "number": invoice.number,
        "date": invoice.date,
        "due_date": invoice.due_date,
        "supplier_tax_id": invoice.supplier_tax_id or None,
        "iban": next(iter(invoice.ibans), None),
        "type": invoice.type,
        "discount": allowances if allowances > 0 else None,
        "adjustment": charges - min(allowances, ZERO) or None,
        **figures,
        # Writers fill these two with zeros, or round the amount due, where the page prints neither.
        **({"paid": paid, "amount_due": due} if paid > 0 and due == figures["total"] - paid else {}),
    }
    return {name: value for name, value in values.items() if value is not None}


def _template(printout: Printout, values: Mapping[str, Value]) -> Template:
    invoice = printout.invoice
    places = decimals_of(invoice.currency)
    # Tax that is rounded item by item drifts from that on their sum.
    tolerance = Decimal(max(2, len(invoice.items) // 2)).scaleb(-places)
    return build(
        TEMPLATE_NAME,
        {
            "kind": "invoice",
            "currency": invoice.currency,
            "language": printout.example.language,
            "numbers": {"like": f"1,234.{'5678'[:places]}".rstrip(".")},
            "rounding": {"tax_tolerance": str(tolerance)},
            "fields": {name: {"right_of": name} for name in values} | printout.supplier_field,
            "columns": {name: {"heading": name} for name in _COLUMNS},
        },
    )


def _cells(printed: PrintedItem) -> dict[str, Cell]:
    """Only the amount has a place of its own. The item's other values get its line, to the left of it."""
    item, place = printed
    left, top, _, bottom = place.box
    beside = place._replace(text="", box=(0, top, left, bottom))
    values = {name: value for name in _COLUMNS[::-1] if (value := getattr(item, name)) not in (None, "")}
    return {name: _holding(place if name == "amount" else beside, value) for name, value in values.items()}


def _holding(cell: Cell, value: Value) -> Cell:
    if isinstance(value, str):
        return cell._replace(text=value)
    return cell._replace(text=cell.text or plain(value) or "", stored=value)
