"""Read a file with an empty template, and write down the template that this reading shows."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..drafting.draft import InvoiceDraft, example_of, invoice_draft
from ..drafting.invoice import read_as_invoice
from ..drafting.supplier import find_supplier, identifying_labels, layout_labels
from ..drafting.trial import without_blanks
from ..errors import InputError
from ..judgement.judged import Judged
from ..judgement.questions import Answers, Question
from ..judging import Pages, RulesOn, judge_afresh, sheet_of
from ..pipeline import identifying_text
from ..template.build import Json
from .identity import find_publisher, identify_by
from .kind import WHICH_KIND, StatementEvidence, kind_of
from .notes import notes_on
from .writing import tidied


class Draft(NamedTuple):
    template: Json
    publisher: str | None
    is_proved: bool
    questions: Sequence[Question]
    conclusions: Mapping[str, str]


def draft_of(pages: Pages, answers: Answers, rules_on: RulesOn) -> Draft:
    """Return the file's template, whether or not the file adds up. Raises InputError if it has no rows."""
    hints = answers.hints
    has_balance = hints.opening is not None or hints.closing is not None or bool(hints.money_out)
    if answers.kind == "invoice" or (hints.total is not None and not answers.kind):
        example = example_of(pages, answers)
        return _of_invoice(invoice_draft(example, read_as_invoice(example)))
    judged = judge_afresh(sheet_of(pages, answers, rules_on), answers)
    statement = StatementEvidence(judged)
    if answers.kind or has_balance or statement.rules_out_invoice:
        return _of_statement(judged, answers, pages)
    example = example_of(pages, answers)
    invoice = read_as_invoice(example)
    kind = kind_of(statement, example, invoice)
    if kind == "statement":
        return _of_statement(judged, answers, pages)
    if kind == "invoice":
        return _of_invoice(invoice_draft(example, invoice))
    draft = _of_statement(judged, answers, pages) if statement.rows else _of_invoice(invoice_draft(example, invoice))
    return draft._replace(is_proved=True, questions=[WHICH_KIND, *draft.questions])


def _of_statement(judged: Judged, answers: Answers, pages: Pages) -> Draft:
    if not judged.is_proved and not any(item.role is None for layout in judged.layouts for item in layout.items):
        raise InputError(
            "found no table of dated rows with amounts to learn from. Learn from a month that has transactions."
        )
    notes, publisher = notes_on(judged, answers, pages), find_publisher(judged)
    identify = identify_by(judged, notes, publisher, identifying_text(pages))
    is_proved = judged.is_proved and not judged.is_disputed
    return Draft(_whole(notes, publisher, identify), publisher, is_proved, judged.questions, judged.reasons)


def _of_invoice(draft: InvoiceDraft | None) -> Draft:
    if draft is None:
        raise InputError("found no table of rows with amounts to learn from. Check that it is the right file.")
    example, notes, is_proved = draft
    supplier, text = find_supplier(example.pages), identifying_text(example.pages)
    labels = identifying_labels(example, notes, supplier, text)
    layout = layout_labels(example, notes, text) if supplier in labels else []
    identify = without_blanks({"all": labels, "layout": layout})
    return Draft(_whole(notes, supplier, identify), supplier, is_proved, example.questions, example.conclusions)


def _whole(notes: Json, publisher: str | None, identify: Json) -> Json:
    return tidied(notes | {"version": 1, "title": f"{publisher or 'Learned'} {notes['kind']}", "identify": identify})
