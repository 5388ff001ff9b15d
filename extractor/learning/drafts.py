"""Read a file with an empty template, and write down the template that this reading shows."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..errors import InputError
from ..judgement.judged import Judged
from ..judgement.questions import Answers, Question
from ..judgement.sheet import Sheet
from ..judging import Pages, RulesOn, judge_afresh, sheet_of
from ..pipeline import identifying_text
from ..templating.build import Json
from .answers import WHICH_SUPPLIER, WHICH_TYPE
from .identity import find_publisher, identify_by, identify_supplier_by
from .kind import WHICH_KIND, InvoiceEvidence, StatementEvidence, is_a_folio, kind_of
from .notes import notes_on_invoice, notes_on_statement
from .writing import tidied

_TYPES = frozenset({"invoice", "invoice_title", "credit_note_title", "receipt_title", "other_title", "tendered"})
_NO_ROWS = {
    "statement": "found no table of dated rows with amounts to learn from. Learn from a month that has transactions.",
    "invoice": "found no table of rows with amounts to learn from. Check that it is the right file.",
}


class Draft(NamedTuple):
    template: Json
    publisher: str | None
    is_proved: bool
    questions: Sequence[Question]
    conclusions: Mapping[str, str]
    blanks: Sequence[Question] = ()
    """Without an answer to these, the template still reads the file, and leaves a field blank."""


def draft_of(pages: Pages, answers: Answers, rules_on: RulesOn) -> Draft:
    """Return the file's template, whether or not the file adds up. Raises InputError if it has no rows."""
    judged, is_kind_open = _judged(sheet_of(pages, answers, rules_on), answers)
    kind, text = judged.template.kind, identifying_text(pages)
    if not judged.is_proved and not any(item.role is None for layout in judged.layouts for item in layout.items):
        raise InputError(_NO_ROWS[kind])
    blanks: list[Question] = []
    if kind == "invoice":
        publisher = next((cell.text for _, cell in judged.layouts[0].fields.get("supplier", ())), None)
        blanks = _blanks(judged, answers, publisher)
        publisher = answers.supplier or publisher
        notes = notes_on_invoice(judged, answers, publisher)
        identify = identify_supplier_by(judged, notes, publisher, text)
    else:
        notes, publisher = notes_on_statement(judged, answers, pages), answers.supplier or find_publisher(judged)
        identify = identify_by(judged, notes, publisher, text)
    template = tidied(notes | {"version": 1, "title": f"{publisher or 'Learned'} {kind}", "identify": identify})
    if is_kind_open:
        return Draft(template, publisher, True, [WHICH_KIND, *judged.questions], judged.reasons)
    return Draft(
        template, publisher, judged.is_proved and not judged.is_disputed, judged.questions, judged.reasons, blanks
    )


def _blanks(judged: Judged, answers: Answers, supplier: str | None) -> list[Question]:
    """Return the questions about an invoice's supplier and type, which may also stay unanswered."""
    sheet, fields = judged.sheet, judged.layouts[0].fields
    has_title = any(sheet.line_tags(at) & _TYPES for at in range(len(sheet.lines)))
    is_typed = answers.type or has_title or fields.get("number") or fields.get("tax")
    return [*([] if supplier or answers.supplier else [WHICH_SUPPLIER]), *([] if is_typed else [WHICH_TYPE])]


def _judged(sheet: Sheet, answers: Answers) -> tuple[Judged, bool]:
    """Return the reading as the kind of document that the user or the page shows, and whether neither does."""
    hints = answers.hints
    has_balance = hints.opening is not None or hints.closing is not None or bool(hints.money_out)
    has_total = hints.total is not None or is_a_folio(sheet)
    pinned = next(filter(None, (pin.kind for pin in answers.pins)), None)
    if said := answers.kind or pinned or ("statement" if has_balance else "invoice" if has_total else None):
        return judge_afresh(sheet, said, answers), False
    statement = judge_afresh(sheet, "statement", answers)
    if (evidence := StatementEvidence(statement)).rules_out_invoice:
        return statement, False
    invoice = judge_afresh(sheet, "invoice", answers)
    kind = kind_of(evidence, InvoiceEvidence(invoice))
    return invoice if kind == "invoice" else statement, kind is None
