"""The purchase ledger: one line for each invoice, in which a credit note is negative."""

from collections.abc import Iterator, Sequence

from ..books.purchases import purchase_of, taxes_by_rate
from ..document import Document, Flat, corrected_fields, provenance
from .csv_file import PLAIN, CsvLines
from .settings import Settings

COLUMNS = ("supplier", "number", "date", "due_date", "type", "net", "tax", "total", "currency")
FURTHER_COLUMNS = ("supplier_tax_id", "iban", "status", "file", "template", "sha256", "corrected")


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


def write_purchases(invoices: Sequence[Document], settings: Settings) -> Iterator[bytes]:
    lines, columns = CsvLines(PLAIN, settings), (*COLUMNS, *FURTHER_COLUMNS)
    yield lines.write([columns])
    for line in map(purchase_line, invoices):
        yield lines.write([[line.get(name) for name in columns]])
