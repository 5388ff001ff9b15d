"""Draft the template for an invoice, in the decimals of its currency."""

from typing import NamedTuple

from ..judgement.questions import Answers
from ..notation.currencies import decimals_of
from ..relations.invoices import InvoiceReading
from ..template.build import Json
from .currency import currency_of, decimals_for, with_currency
from .example import Example, File
from .invoice import draft_invoice, read_as_invoice


class InvoiceDraft(NamedTuple):
    example: Example
    template: Json
    is_proved: bool


def example_of(pages: File, answers: Answers) -> Example:
    return Example(pages, answers, decimals_of(answers.currency)) if answers.currency else Example(pages, answers)


def invoice_draft(example: Example, reading: InvoiceReading | None) -> InvoiceDraft | None:
    """Return the best draft, whether or not it adds up, or None if the file has nothing like an invoice's rows."""
    if not (trial := reading and draft_invoice(example, reading)):
        return None
    currency = currency_of(example, trial)
    decimals = decimals_for(example, trial, currency)
    rescaled = example if decimals == example.style.decimals else Example(example.pages, example.answers, decimals)
    if rescaled.style != example.style:
        rescaled.conclusions, rescaled.questions = example.conclusions, example.questions
        example, reading = rescaled, read_as_invoice(rescaled)
        if not (trial := reading and draft_invoice(example, reading)):
            return None
    return InvoiceDraft(example, with_currency(example, trial, currency), trial.proved)
