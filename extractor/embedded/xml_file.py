"""Take an XML file to its invoices. It needs no template, and has no page, so its own sums are the whole proof."""

from collections.abc import Iterator
from dataclasses import replace

from ..document import Document
from ..evidence.invoice_facts import CREDIT_NOTE, INVOICE
from ..parsing.record import parse
from ..pipeline import Reading, conclude
from ..reading.page import Page
from ..reading.source import Source
from ..validators.checks import Check
from ..validators.records import NO_PAGE, XML_METHOD, Finding
from .invoice_xml import read_invoices
from .layout import lay_out_alone
from .model import XmlInvoice
from .sums import further_sums


def xml_documents(source: Source) -> list[Document]:
    """Return each invoice with its verdict. Raises InputError for XML that cannot be read."""
    return [_document(source, invoice) for invoice in read_invoices(source.data)]


def _document(source: Source, invoice: XmlInvoice) -> Document:
    invoice = replace(invoice, type=invoice.type or (CREDIT_NOTE if invoice.figures["total"] < 0 else INVOICE))
    template, layout = lay_out_alone(invoice)
    record = parse(layout, template)
    record = replace(record, faults=[*record.faults, *_gaps(invoice), *invoice.findings, *further_sums(invoice)])
    reading = Reading([Page(NO_PAGE, 0, 0, (), XML_METHOD)], (), template, [layout])
    # A claim is what a page leaves to be inferred, such as its currency. The XML states all of that.
    return replace(conclude(source, reading, layout, record), claims=())


def _gaps(invoice: XmlInvoice) -> Iterator[Finding]:
    if not invoice.items:
        yield Finding.of(Check.COVERAGE, False, "the XML has no items to prove its total. Give the invoice's PDF")
    if not invoice.supplier:
        yield Finding.of(Check.MISSING_FIELD, False, "the XML names no supplier. Get it again", field="supplier")
