"""Tell a statement from an invoice, by how its figures add up when it is read as each."""

from decimal import Decimal

from ..invoices.figures import tags_of
from ..judgement.judged import Judged
from ..judgement.questions import Question
from ..judgement.sheet import Sheet
from ..parsing.record import parse
from ..validators.records import ZERO, Cell, Kind, Record, Row
from ..vocabulary.phrases import is_phrase

CLEAR_LEAD = 2
"""One kind of document is taken without asking if its evidence outweighs the other's by this much."""
BEYOND_DOUBT = 5
"""With this much evidence for a statement, only prices and a tax that add up can still make the file an invoice."""
MOST_PAYMENTS = 6
"""An invoice lists at most so many payments."""
SURE_LINKS = 6
"""A running balance of this many steps is no accident of an invoice's columns."""
TAX_ROUNDING = Decimal("0.05")
STAY_LABELS = 3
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
        dated = sum(
            "date" in row.cells and not row.cells["date"].text.isdigit() for each in records for row in each.rows
        )
        self.is_proved = judged.is_proved and (
            dated > 0 or not self.rows or all(row.date for each in records for row in each.rows)
        )
        sheet = judged.sheet
        labels = (
            label
            for figure in sheet.figures
            if figure.at < FRONT_LINES
            for label in (sheet.label_before(figure), sheet.label_above(figure))
        )
        meanings = map(sheet.meaning, labels)
        names_opening = any(each.has("balance") and each.has("start") and not each.has("aside") for each in meanings)
        self.has_running_balance = (
            sum(bool(row.balance and row.date) for each in records for row in each.rows) > SURE_LINKS
        )
        self.is_an_empty_month = self.is_proved and names_opening and not self.rows
        self.is_undated = not dated
        self.lines = _lines_of(judged)
        by_figures = max(map(self._weight_of, records), default=0)
        self.moves_a_named_balance = self.is_proved and names_opening and by_figures > 0
        self.weight = 3 * names_opening + by_figures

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
        return self.is_sure and self.rows > MOST_PAYMENTS and self.weight > BEYOND_DOUBT + CLEAR_LEAD


def _place(cell: Cell) -> tuple[int, float]:
    return cell.page, cell.box[1]


class InvoiceEvidence:
    """This weighs what shows prices and tax. The word for an invoice counts only as a title, or as a number's label."""

    def __init__(self, judged: Judged) -> None:
        record, sheet = parse(judged.layouts[0], judged.template), judged.sheet
        self.rows, self.is_proved = len(record.rows), judged.is_proved
        meanings = (sheet.meaning(piece.text) for line in sheet.pieces[:TITLE_LINES] for piece in line if piece.is_text)
        self.is_titled = any(
            each.has("invoice") and each.within("invoice", "number", "tax", "date") for each in meanings
        )
        self.has_product = 2 * sum(map(_is_a_product, record.rows)) > self.rows
        is_named = any("tax" in tags_of(sheet, figure) for figure in sheet.figures)
        # An opening balance also leads from the rows to a last figure, but has no rate and is not called a tax.
        self.has_tax = self.is_proved and any(tax.rate or (tax.amount and is_named) for tax in record.taxes)
        self.taxes_its_rows = self.has_tax and (not judged.template.rules.gross or _is_taxed_at_one_rate(record))
        self.lines = _lines_of(judged)
        dated = sum(bool(sheet.pieces[at][0].formats) for at in self.lines)
        is_dated = dated > max(self.rows / 2, 2) or dated >= self.rows
        self.weight = (
            2 * self.is_titled + 4 * self.has_product + 3 * self.has_tax + 2 * (self.is_proved and not is_dated)
        )


def is_a_folio(sheet: Sheet) -> bool:
    """Return whether the labels are those of a hotel's bill. It may print a running balance, and is an invoice."""
    labels = (piece.text for line in sheet.pieces[:TITLE_LINES] for piece in line if piece.is_text)
    return len({text for text in labels if is_phrase(text, "stay")}) >= STAY_LABELS


def _is_taxed_at_one_rate(record: Record) -> bool:
    """Return whether the tax that the total includes is a whole or half percentage of all of the net."""
    tax = abs(sum((each.amount or ZERO for each in record.taxes), ZERO))
    net = abs(record.number("total") or ZERO) - tax
    halves = round(200 * tax / net) if net > 0 else 0
    return halves > 0 and abs(net * halves / 200 - tax) <= TAX_ROUNDING


def _is_a_product(row: Row) -> bool:
    """Return whether a row's quantity times its price is its amount, to within one part in a hundred."""
    quantity, price = row.number("quantity"), row.number("unit_price")
    if not (quantity and price and row.amount):
        return False
    return 100 * abs(abs(quantity * price) - abs(row.amount)) < abs(row.amount)


def _lines_of(judged: Judged) -> set[int]:
    """Return the lines of the first table's rows."""
    places = {(entry.line.page.number, entry.line.top) for entry in judged.layouts[0].entries if entry.role == "body"}
    return {at for at, line in enumerate(judged.sheet.lines) if (line.page.number, line.top) in places}


def kind_of(statement: StatementEvidence, invoice: InvoiceEvidence) -> Kind | None:
    """Return the file's kind, or None if only the user can say."""
    # A bank that charges tax on its fees calls its statement an invoice too. That tax is no part of the sum.
    is_the_same_table = 2 * len(statement.lines & invoice.lines) > len(statement.lines | invoice.lines)
    if statement.moves_a_named_balance and is_the_same_table and not (invoice.taxes_its_rows or invoice.has_product):
        return "statement"
    # An invoice's list of payments leads from its total to its amount due, just as a statement's rows would.
    if invoice.has_tax and (invoice.is_titled or invoice.has_product or invoice.rows > 2 * statement.rows):
        return "invoice"
    is_like_a_statement = statement.is_an_empty_month or statement.has_running_balance
    if statement.is_sure or (is_like_a_statement and not (invoice.is_titled or invoice.has_product)):
        return "statement"
    if abs(lead := statement.weight - invoice.weight) >= CLEAR_LEAD:
        return "statement" if lead > 0 else "invoice"
    if statement.is_proved and statement.rows:
        is_a_mere_sum = statement.is_undated and not statement.weight
        return None if invoice.is_proved or invoice.is_titled or lead < 0 or is_a_mere_sum else "statement"
    if statement.is_proved and not invoice.is_proved:
        return None  # One figure is printed twice, and nothing calls it an opening balance.
    if invoice.is_proved and not invoice.weight:
        return None  # Dated lines lead to a last figure, and nothing else speaks for an invoice.
    return "invoice" if invoice.is_proved or (invoice.rows and (lead < 0 or not statement.rows)) else "statement"
