"""Read a PDF that carries an invoice's XML: by its template if it has one, and otherwise from the XML."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ..errors import InputError, NoTemplateError
from ..evidence.invoice_facts import CREDIT_NOTE, invoice_facts
from ..invoices.reading import InvoiceReader
from ..judgement.questions import Answers, Hints
from ..judging import sheet_of
from ..layout.arrange import Layout
from ..parsing.record import parse
from ..pipeline import Options, Reading, lines_of, needs_ocr, read_scans
from ..reading.attachments import Attachment
from ..reading.page import Page
from ..reading.source import Source
from ..splitting.division import Stretch, Unread, other_documents
from ..templating.build import build
from ..templating.library import Library
from ..validators.checks import Check
from ..validators.records import Finding, Value
from .in_print import Printout
from .invoice_xml import XmlInvoice, read_invoice
from .layout import TEMPLATE_NAME, lay_out_xml


def with_embedded_xml(
    source: Source,
    options: Options,
    pages: Sequence[Page],
    attachments: Sequence[Attachment],
    library: Library,
    by_templates: Callable[[], list[Stretch]],
) -> list[Stretch]:
    """Return the file's stretches. XML that cannot be read is set aside, with a warning."""
    invoice, warnings = first_invoice(attachments)
    try:
        stretches = by_templates()
    except NoTemplateError as error:
        if invoice and (reading := _without_template(source, options, pages, invoice)):
            return [reading, *other_documents(source, options, library, reading)]
        opening = "".join(f"{warning.message} Without it, " for warning in warnings[:1])
        raise NoTemplateError(opening + str(error), in_python=opening + (error.in_python or "")) from error
    first, *rest = stretches
    is_unknown = isinstance(first, Unread) and isinstance(first.cause, NoTemplateError)
    if invoice and is_unknown and (reading := _without_template(source, options, first.pages, invoice)):
        return [reading, *other_documents(source, options, library, reading), *rest]
    readings = [each for each in stretches if isinstance(each, Reading)]
    own = next((each for each in readings if each.template.kind == "invoice"), None)
    checked = _cross_checked(own, invoice) if own and invoice else own
    return [
        replace(checked, warnings=[*checked.warnings, *warnings]) if checked and each is own else each
        for each in stretches
    ]


def first_invoice(attachments: Sequence[Attachment]) -> tuple[XmlInvoice | None, list[Finding]]:
    """Return the first invoice among the attachments, and a warning for each one before it that is set aside."""
    warnings: list[Finding] = []
    for attachment in attachments:
        try:
            if invoice := read_invoice(attachment):
                return invoice, warnings
        except InputError as error:
            message = f"the embedded {attachment.name} is set aside: {error}"
            warnings.append(Finding.of(Check.EMBEDDED_XML, False, message, warning=True))
    return None, warnings


def _without_template(source: Source, options: Options, pages: Sequence[Page], invoice: XmlInvoice) -> Reading | None:
    pages = read_scans(source, options, pages) if needs_ocr(pages, options) else pages
    lines = lines_of(pages)
    if invoice.items:
        template, layout = lay_out_xml(Printout(lines, invoice), [line for page in lines for line in page])
        return Reading(pages, lines, template, [layout])
    reading, total, printout = None, abs(invoice.figures["total"]), Printout(lines, invoice)
    stated = {
        "supplier_tax_id": invoice.supplier_tax_id,
        "type": invoice.type or (invoice.figures["total"] < 0 and CREDIT_NOTE),
    }
    fields = {name: {"value": text} for name, text in stated.items() if text} | printout.supplier_field
    template = build(
        TEMPLATE_NAME, {"kind": "invoice", "judgement": "always", "currency": invoice.currency, "fields": fields}
    )
    # A total that is not printed is no hint, and the page's own reading is needed to dispute it.
    hints = Hints(total=total if printout.place_of(total) else None)
    for order in ("day-first", "month-first"):
        answers = Answers(currency=invoice.currency, dates=order, calendar="gregorian", hints=hints)
        judged = InvoiceReader(sheet_of(lines, answers), replace(template, tables=()), answers).under_template()
        if any(layout.items for layout in judged.layouts):
            reading = _cross_checked(Reading(pages, lines, judged.template, judged.layouts), invoice)
            if all(dispute.field != "date" for dispute in reading.layouts[0].disputes):
                break
    return reading


def _cross_checked(reading: Reading, invoice: XmlInvoice) -> Reading:
    """Hold the XML to the page, and to what the template has read. Of several invoices, it is its number's."""
    template = reading.template
    own = next((each for each in reading.layouts if _has_number(each, invoice)), reading.layouts[0])
    printout = Printout([page for page in reading.lines if page and page[0].page.number in own.pages], invoice)
    record, disputed = parse(own, template), {dispute.field for dispute in printout.disputes}
    total = invoice.figures["total"]
    paid, due = (invoice.figures.get(name) for name in ("paid", "amount_due"))
    expected: dict[str, tuple[Value, ...]] = {"total": (total, -total), "date": (invoice.date,)}
    # Writers fill these two with zeros where the page prints neither.
    expected |= {"paid": (abs(paid),), "amount_due": (due, -due)} if paid and due is not None else {}
    is_credit = invoice_facts(own, record, template).fields.get("type", record.fields.get("type")) == CREDIT_NOTE
    if (total < 0 or invoice.type == CREDIT_NOTE) and not is_credit:
        expected["total"] = (-abs(total),)
    for name, stated in expected.items():
        if name not in disputed and record.fields.get(name) not in (*stated, None):
            printout.dispute(name, stated[0], record.field_cells.get(name), record.fields[name])
    # The template's own cell is the one that a correction can name.
    disputes = [replace(each, cell=record.field_cells.get(each.field or "", each.cell)) for each in printout.disputes]
    return replace(
        reading,
        layouts=[
            replace(own, disputes=[*own.disputes, *disputes]) if each is own else each for each in reading.layouts
        ],
    )


def _has_number(layout: Layout, invoice: XmlInvoice) -> bool:
    return any(invoice.number in cell.text for _, cell in layout.fields.get("number", ()))
