"""The purchase ledger: one line for each invoice, in which a credit note is negative."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from ..document import Document, Flat, corrected_fields, provenance
from ..evidence.invoice_facts import CREDIT_NOTE, OTHER, PRO_FORMA
from ..validators.records import ZERO
from .csv_file import PLAIN, CsvLines
from .settings import Settings

COLUMNS = ("supplier", "number", "date", "due_date", "type", "net", "tax", "total", "currency")
FURTHER_COLUMNS = ("supplier_tax_id", "iban", "status", "file", "template", "sha256", "corrected")
_NO_PURCHASES = {
    PRO_FORMA: "it is a pro forma invoice, on which nothing is owed",
    OTHER: "its title shows a quote, an order, a reminder or a supplier's statement, which is no purchase",
}
_TAX_AT_RATE = re.compile(r"tax(?:_base)?_[\d.]+")


class Purchase(NamedTuple):
    """These are an invoice's figures as they are booked. What is owed to the supplier is positive."""

    sign: int
    """The printed figures are multiplied by this."""
    net: Decimal
    tax: Decimal | None
    total: Decimal


def purchase_of(invoice: Document) -> Purchase:
    """Some credit notes print their figures with a minus, and some without."""
    total = invoice.total or ZERO
    sign = -1 if invoice.type == CREDIT_NOTE and total > 0 else 1
    net = total - (invoice.tax or ZERO) if invoice.net is None else invoice.net
    return Purchase(sign, sign * net + 0, None if invoice.tax is None else sign * invoice.tax + 0, sign * total)


def objection(document: Document, *needed: str) -> str | None:
    """Return why a document cannot be booked as a purchase, or None if it can."""
    if document.kind != "invoice":
        return f"it takes invoices only, not {document.kind}s. Write it with -f csv, xlsx or json."
    for name in ("total", *needed):
        if getattr(document, name) is None:
            is_taught = name in ("supplier", "currency")
            remedy = f"Give it once with `proofsum learn` and --{name}." if is_taught else "Add it to the template."
            return f"it needs the invoice's {name}, and none was read. {remedy}"
    return None


def omission(document: Document) -> str | None:
    """Return why a document is rightly left out of the books, or None if it belongs there."""
    return _NO_PURCHASES.get(document.type or "")


def purchase_line(invoice: Document) -> Flat:
    """Return the invoice's values under the names of the columns, with each rate's tax and base."""
    sign, net, tax, total = purchase_of(invoice)
    rates = {name: sign * value for name, value in taxes_by_rate(invoice).items()}
    corrected = " ".join(corrected_fields(invoice)) or None
    return {
        **invoice.fields,
        **provenance(invoice),
        **rates,
        "net": net,
        "tax": tax,
        "total": total,
        "corrected": corrected,
    }


def taxes_by_rate(invoice: Document) -> dict[str, Decimal]:
    """Return the fields such as `tax_19` and `tax_base_19`."""
    return {
        name: value
        for name, value in invoice.fields.items()
        if _TAX_AT_RATE.fullmatch(name) and isinstance(value, Decimal)
    }


def write_purchases(invoices: Sequence[Document], settings: Settings) -> Iterator[bytes]:
    lines, columns = CsvLines(PLAIN, settings), (*COLUMNS, *FURTHER_COLUMNS)
    yield lines.write([columns])
    for line in map(purchase_line, invoices):
        yield lines.write([[line.get(name) for name in columns]])
