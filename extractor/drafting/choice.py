"""Draft a template for one file: tell a statement from an invoice by their relations, and settle the currency."""

from decimal import Decimal

from ..errors import InputError
from ..notation.currencies import decimals_of
from ..relations.accounts import Account, Hints
from ..relations.figures import label_weight
from ..relations.invoices import InvoiceReading
from ..relations.statements import Statements, find_statements
from ..template.build import Json
from .claims import currency_of, decimals_for, with_claims
from .example import Example, File
from .invoice import draft_invoice, read_as_invoice
from .no_rows import no_rows
from .questions import Answers, Question
from .statement import draft_statement
from .trial import Trial

CLEAR_LEAD = 2
"""One kind of document is taken without asking if its evidence outweighs the other's by this much."""
BEYOND_DOUBT = 5
"""With this much evidence for a statement, only prices and a tax that add up can still make the file an invoice."""
MOST_PAYMENTS = 6
"""An invoice lists at most so many payments."""
SURE_LINKS = 6
"""A running balance of this many steps is no accident of an invoice's columns."""
_KINDS = {"statement": "a statement, whose rows move a balance", "invoice": "an invoice, whose rows add up to a total"}


class NoRowsError(InputError):
    """The file has nothing to learn from. `kind` is what it seems to be, if anything shows that."""

    def __init__(self, kind: str | None) -> None:
        wanted = "dated rows with amounts" if kind == "statement" else "rows with amounts"
        remedy = (
            "Learn from a month that has transactions" if kind == "statement" else "Check that it is the right file"
        )
        super().__init__(f"found no table of {wanted} to learn from. {remedy}.")


def draft_file(pages: File, answers: Answers) -> tuple[Example, Json]:
    """Return the best draft for the file, whether or not it adds up.

    Raises InputError if the file has no rows, and OpenQuestionError if only the user can settle something.
    """
    given = answers.given.get("--currency")
    example = Example(pages, answers.locale, decimals_of(given)) if given else Example(pages, answers.locale)
    trial = _draft(example, answers)
    currency = currency_of(example, answers, trial)
    if (decimals := decimals_for(example, answers, trial, currency)) != example.style.decimals:
        rescaled = Example(pages, answers.locale, decimals)
        if rescaled.style != example.style:
            rescaled.conclusions |= example.conclusions
            example, trial = rescaled, _draft(rescaled, answers)
    return example, with_claims(example, answers, trial, currency)


def _draft(example: Example, answers: Answers) -> Trial:
    opening, closing, total = (answers.given.get(option) for option in ("--opening", "--closing", "--total"))
    rows = frozenset((*answers.figures("--row"), *answers.figures("--money-out")))
    hints = Hints(
        Decimal(opening) if opening else None, Decimal(closing) if closing else None, rows, no_rows(example, answers)
    )
    kind = answers.given.get("--kind") or (
        "statement" if opening or closing or "--money-out" in answers.given else "invoice" if total else None
    )
    statements = None if kind == "invoice" else find_statements(example, hints)
    for_statement = _statement_evidence(example, statements)
    is_sure = bool(statements and statements.adds_up and for_statement >= BEYOND_DOUBT)
    rows_found = sum(len(section.rows) for section, _ in statements.accounts[0].kept) if statements else 0
    invoice = None
    if kind != "statement" and not (is_sure and rows_found > MOST_PAYMENTS):
        invoice = read_as_invoice(example, answers)
        # An invoice's list of payments leads from its total to its amount due, just as a statement's rows would.
        if is_sure and not (invoice and invoice.adds_up and invoice.has_product and invoice.has_tax):
            invoice = None
    kind = kind or _kind(example, answers, statements, invoice)
    if kind == "statement" and statements:
        return draft_statement(example, answers, statements.accounts)
    if kind == "invoice" and invoice and (trial := draft_invoice(example, answers, invoice)):
        return trial
    raise NoRowsError(kind)


def _kind(
    example: Example, answers: Answers, statements: Statements | None, invoice: InvoiceReading | None
) -> str | None:
    lead = _statement_evidence(example, statements) - _invoice_evidence(example, invoice)
    if abs(lead) >= CLEAR_LEAD:
        return "statement" if lead > 0 else "invoice"
    if not (invoice and invoice.adds_up) and not (statements and statements.adds_up):
        # Nothing adds up either way, so an answer would not help.
        return "statement" if statements and lead >= 0 else "invoice" if invoice else None
    doubt = "the figures do not show whether this is a statement or an invoice."
    return answers.to(Question("--kind", doubt, _KINDS))


def _statement_evidence(example: Example, statements: Statements | None) -> int:
    """Weigh what shows a balance that moves. A tax and a total also differ by the rows, but come after them."""
    front = example.lines[:200]
    named = any(label_weight(example, figure, "start") > 3 for line in front for figure in line.money)
    if statements is None:
        return 3 * named
    header = statements.accounts[0].kept[0][0].table.header
    headed = any(example.meaning(piece.text).within("balance") for line in header for piece in line.texts)
    return 3 * named + headed + _account_evidence(statements.accounts[0])


def _account_evidence(account: Account) -> int:
    section = account.kept[0][0]
    opening = account.opening
    opens_first = bool(opening and opening.value and account.closing and opening.piece.at < section.first)
    rise, fall = account.rise, account.rise - account.net
    turns_over = bool(fall) and sum(piece.size for piece in account.turnover.falls) == fall
    links = section.roles.links[0]
    return (
        4 * (links > 1)
        + (links == 1)
        + 2 * (links >= SURE_LINKS)
        + 3 * opens_first
        + 2 * turns_over
        + bool(rise and fall)
    )


def _invoice_evidence(example: Example, invoice: InvoiceReading | None) -> int:
    """Weigh what shows prices and tax. The word for an invoice counts only as a title, or as a number's label."""
    meanings = (example.meaning(piece.text) for line in example.lines[:40] for piece in line.texts)
    titled = any(each.has("invoice") and each.within("invoice", "number", "tax", "date") for each in meanings)
    if invoice is None:
        return 2 * titled
    return 2 * titled + 4 * invoice.has_product + invoice.adds_up * (3 * invoice.has_tax + invoice.has_additions)
