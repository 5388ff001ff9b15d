"""Gather what an invoice says of itself beside its figures: who issued it, its type, and when it is due.

These come from each document's own page, so that they are right whatever its template was learned on. A field that
the template reads is left as it is.
"""

import re
import statistics
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..layout.arrange import Layout
from ..layout.fields import find_field
from ..layout.lines import Line, Phrase, text_of
from ..parsing.cells import CellReader
from ..templating.labels import Label
from ..templating.model import Field, Locator, Template
from ..validators.checks import Check
from ..validators.records import Cell, Finding, Record, Value
from ..vocabulary.phrases import has_phrase, is_phrase, phrases_of
from .clues import Claim, Clue
from .customers import Customers
from .identifiers import find_ibans, find_tax_id, is_valid_iban, is_wrong_vat_number
from .places import LABEL_WORDS, Places

TYPES = INVOICE, CREDIT_NOTE, RECEIPT, PRO_FORMA, OTHER = "invoice", "credit_note", "receipt", "pro_forma", "other"
LARGE = 1.25
"""A title's type is this many times the usual size."""
_TYPE_CODE = re.compile(r"^[A-Z]{2}\d\d (?:- )?")
"""An electronic invoice's courtesy copy prints the code of its type before its title."""
_AFTER_TITLE = re.compile(r"(?i)(?:\s+(?:n[or°º]\b\.?|#))?\s*\S*\d.*")


class InvoiceFacts(NamedTuple):
    fields: Mapping[str, Value]
    claims: Sequence[Claim] = ()
    warnings: Sequence[Finding] = ()


def invoice_facts(layout: Layout, record: Record, template: Template, supplier: Cell | None = None) -> InvoiceFacts:
    """`supplier` is the name that was judged to be the issuer's, where the template `leaves_supplier_open`."""
    if template.kind != "invoice":
        return InvoiceFacts({})
    places = Places(layout, record)
    claims = list(filter(None, (_supplier(supplier, record, template), _type(places, record, template))))
    fields: dict[str, Value] = {claim.name: claim.value for claim in claims}
    cells = dict(record.field_cells)
    if "supplier_tax_id" not in record.fields and (tax_id := find_tax_id(places.lines, Customers(places).cells())):
        fields["supplier_tax_id"], cells["supplier_tax_id"] = tax_id.text, tax_id
    ibans = sorted(find_ibans(layout.prose), key=lambda found: not found[1])
    ibans = [each for each in ibans if not _is_debited(each[0], layout.prose)]
    if "iban" not in record.fields and ibans:
        fields["iban"], cells["iban"] = ibans[0][0].text, ibans[0][0]
    if "due_date" not in record.fields:
        fields |= _due_date(places.lines, record, template)
    warnings = []
    for check, name, is_wrong in (
        (Check.TAX_ID, "supplier_tax_id", is_wrong_vat_number),
        (Check.IBAN, "iban", lambda text: not is_valid_iban(text)),
    ):
        if (text := fields.get(name) or record.fields.get(name)) and is_wrong(str(text)):
            message = f"the {check.label} {text} cannot be right: its check digits do not hold. Ask the supplier"
            warnings.append(Finding.of(check, False, message, cell=cells.get(name), field=name, warning=True))
    return InvoiceFacts(fields, claims, warnings)


def _is_debited(iban: Cell, lines: Sequence[Line]) -> bool:
    """Return whether an IBAN stands in or just under a sentence about a direct debit, and so is the customer's."""
    left, top, right, bottom = iban.box
    near = (line for line in lines if line.page.number == iban.page and top - 2 * (bottom - top) <= line.top < bottom)
    phrases = (
        each
        for line in near
        for each in line.phrases
        if line.bottom > top + 1 or (each[0].x0 < right and left < each[-1].x1)
    )
    return any(has_phrase(text_of(phrase), "direct_debit") for phrase in phrases)


def leaves_supplier_open(record: Record, template: Template) -> bool:
    """Return whether an invoice's template judges nothing itself, and names no supplier or only an optional one."""
    is_optional = all(each.optional for each in template.fields if each.name == "supplier")
    is_as_written = template.kind == "invoice" and template.judgement == "never"
    return is_as_written and is_optional and "supplier" not in record.field_cells


def _supplier(judged: Cell | None, record: Record, template: Template) -> Claim | None:
    cell = judged if template.judgement == "never" else record.field_cells.get("supplier")
    if cell:
        return Claim("supplier", cell.text, "page", [Clue(cell, "stands as a supplier's name does", 1)])
    is_kept = "supplier" in record.fields and "supplier" not in record.field_cells
    return Claim("supplier", str(record.fields["supplier"]), "template") if is_kept else None


def _type(places: Places, record: Record, template: Template) -> Claim | None:
    """The title in the largest type decides. Whatever the title, a total below zero is a credit."""
    if "type" in record.fields and not all(field.optional for field in template.fields if field.name == "type"):
        return None
    usual = statistics.median([word.size for line in places.lines for word in line.words] or [0])
    titles = [
        (line, phrase, found) for line in places.front for phrase in line.phrases if (found := _titled(phrase, usual))
    ]
    # "Invoice" is also the heading of the column in which a credit note names what it corrects.
    title = max(
        titles,
        key=lambda each: (round(each[1][0].size), each[2] not in (INVOICE, RECEIPT, OTHER), each[2] == INVOICE),
        default=None,
    )
    total, cell = record.number("total"), record.field_cells.get("total")
    if total and total < 0 and cell and not (title and title[2] not in (INVOICE, RECEIPT)):
        return Claim("type", CREDIT_NOTE, "page", [Clue(cell, "is a total below zero", 1)])
    if title and title[2] == CREDIT_NOTE and (replaces := _replacement(places)):
        return Claim("type", INVOICE, "page", [Clue(replaces, "says that it takes an earlier invoice's place", 1)])
    if title:
        return Claim("type", title[2], "page", [Clue(title[0].cell(title[1]), "is the title", 1)])
    return Claim("type", str(record.fields.get("type", INVOICE)), "template")


def _replacement(places: Places) -> Cell | None:
    """Return a sentence by which a corrected invoice replaces another. Its whole total is then owed."""
    lines = (line for line in places.front if has_phrase(line.text, "replacement"))
    return next((line.cell() for line in lines if places.meaning(line.text).has("invoice")), None)


def _titled(phrase: Phrase, usual_size: float) -> str | None:
    """Return the type of which the phrase is the title. A title may be spaced out, and may end in the number."""
    text = _AFTER_TITLE.sub("", _TYPE_CODE.sub("", text_of(phrase)))
    text = text.replace(" ", "") if all(len(word) == 1 for word in text.split()) else text
    if len(text.split()) > LABEL_WORDS // 2:
        return None
    if has_phrase(text, "pro_forma_title") and not has_phrase(text, "quotation") and ":" not in text:
        return PRO_FORMA
    is_large = phrase[0].size >= LARGE * usual_size
    text = re.sub(r" ?[(（].*| [-–] .*", "", text)  # It may be marked as a copy.
    is_credit = has_phrase(text, "credit_note_title") if is_large else is_phrase(text, "credit_note_title")
    if is_credit or is_phrase(text, "credit_note_number"):
        return CREDIT_NOTE
    # The number of an order or a delivery note is only quoted, unless it is in a title's large type.
    is_other = is_phrase(text, "other_title") or is_phrase(text, "supplier_statement_title")
    if is_other and is_large:
        return OTHER
    return RECEIPT if is_phrase(text, "receipt_title") else INVOICE if is_phrase(text, "invoice_title") else None


def _due_date(lines: Sequence[Line], record: Record, template: Template) -> dict[str, Value]:
    """Return the due date by its usual labels, if it is printed in the template's notation and is not in doubt."""
    reader, issued = CellReader(template.notation), record.fields.get("date")
    for locator in _due_date_locators():
        field = Field("due_date", "date", (locator,))
        cells = find_field(field, locator, lines, template.notation, 0)
        dates = {date for cell in cells if cell.method == "text" for date in reader.possible_dates("due_date", cell)}
        if len(dates) == 1 and str(due := dates.pop()) >= str(issued or ""):
            return {"due_date": due}
    return {}


def _due_date_locators() -> Iterator[Locator]:
    label = Label(phrases_of("due_date_label"))
    yield from (Locator("right_of", label, alone=True), Locator("below", label, alone=True))
