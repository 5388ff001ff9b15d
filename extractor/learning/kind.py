"""Tell a statement from an invoice, by how its figures add up when it is read as each."""

from ..drafting.example import Example
from ..judgement.judged import Judged
from ..judgement.questions import Question
from ..parsing.record import parse
from ..relations.invoices import InvoiceReading
from ..validators.records import Cell, Record

CLEAR_LEAD = 2
"""One kind of document is taken without asking if its evidence outweighs the other's by this much."""
BEYOND_DOUBT = 5
"""With this much evidence for a statement, only prices and a tax that add up can still make the file an invoice."""
MOST_PAYMENTS = 6
"""An invoice lists at most so many payments."""
SURE_LINKS = 6
"""A running balance of this many steps is no accident of an invoice's columns."""
FRONT_LINES, TITLE_LINES = 200, 40
WHICH_KIND = Question(
    "kind",
    "the figures do not show whether this is a statement or an invoice.",
    {"statement": "a statement, whose rows move a balance", "invoice": "an invoice, whose rows add up to a total"},
)


class StatementEvidence:
    """This weighs what shows a balance that moves. A tax and a total also differ by the rows, but come after them."""

    def __init__(self, judged: Judged) -> None:
        records = [parse(layout, judged.template) for layout in judged.layouts]
        self.rows = sum(len(record.rows) for record in records)
        self.is_proved = judged.is_proved
        sheet = judged.sheet
        labels = (
            label
            for figure in sheet.figures
            if figure.at < FRONT_LINES
            for label in (sheet.label_before(figure), sheet.label_above(figure))
        )
        meanings = map(sheet.meaning, labels)
        names_opening = any(each.has("balance") and each.has("start") and not each.has("aside") for each in meanings)
        self.weight = 3 * names_opening + max(map(self._weight_of, records), default=0)

    def _weight_of(self, record: Record) -> int:
        if not record.rows:
            return 0
        links = sum(row.balance is not None for row in record.rows) - ("opening_balance" not in record.fields)
        opening, first = record.field_cells.get("opening_balance"), record.rows[0]
        has_balances = bool(record.number("opening_balance")) and "closing_balance" in record.fields
        opens_first = has_balances and opening is not None and _place(opening) < (first.page, first.box[1])
        has_both_signs = len({row.amount > 0 for row in record.rows if row.amount}) > 1
        turns_over = has_both_signs and "money_out" in record.fields
        chain = 5 * (links > 1) + 2 * (links == 1) + 2 * (links >= SURE_LINKS)
        return (chain + 3 * opens_first + 2 * turns_over) // (1 if self.is_proved else 2) + has_both_signs

    @property
    def is_sure(self) -> bool:
        return self.is_proved and self.weight >= BEYOND_DOUBT

    @property
    def rules_out_invoice(self) -> bool:
        return self.weight >= BEYOND_DOUBT + (not self.is_proved) and self.rows > MOST_PAYMENTS


def _place(cell: Cell) -> tuple[int, float]:
    return cell.page, cell.box[1]


def kind_of(statement: StatementEvidence, example: Example, invoice: InvoiceReading | None) -> str | None:
    """Return the file's kind, or None if only the user can say."""
    # An invoice's list of payments leads from its total to its amount due, just as a statement's rows would.
    if statement.is_sure and not (invoice and invoice.adds_up and invoice.has_product and invoice.has_tax):
        invoice = None
    lead = statement.weight - _invoice_weight(example, invoice)
    if abs(lead) >= CLEAR_LEAD:
        return "statement" if lead > 0 else "invoice"
    if not (invoice and invoice.adds_up) and not (statement.is_proved and statement.rows):
        # Nothing adds up either way, so an answer would not help.
        return "statement" if (statement.rows and lead >= 0) or not invoice else "invoice"
    return None


def _invoice_weight(example: Example, invoice: InvoiceReading | None) -> int:
    """Weigh what shows prices and tax. The word for an invoice counts only as a title, or as a number's label."""
    meanings = (example.meaning(piece.text) for line in example.lines[:TITLE_LINES] for piece in line.texts)
    titled = any(each.has("invoice") and each.within("invoice", "number", "tax", "date") for each in meanings)
    if invoice is None:
        return 2 * titled
    return 2 * titled + 4 * invoice.has_product + invoice.adds_up * (3 * invoice.has_tax + invoice.has_additions)
