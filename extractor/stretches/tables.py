"""Tell by its arithmetic whether an unread table is a document's, and not a tariff, a reminder or a restatement."""

from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property

from ..layout.lines import Line, text_of
from ..pipeline import Reading
from ..relations.chains import Roles, roles_of
from ..relations.dated_tables import DatedTable, TableLine, find_dated_tables
from ..relations.invoices import find_invoice
from ..relations.pieces import CutLine, Piece, amount_style, cut_lines
from ..vocabulary.meanings import Vocabulary, language_of, words_of
from ..vocabulary.phrases import has_phrase

SURE_LINKS = 2
"""This many steps of a running balance do not hold by chance."""
TITLE_LINES = 2
"""A table's title is among this many lines above its header."""
TITLE_WORDS = 5
"""A phrase of more words is a sentence, and no title."""


class Neighbour:
    """A neighbour is the reading beside which the unread lines stand. Their table may only restate its figures."""

    def __init__(self, reading: Reading | None, shares_lines: bool) -> None:
        self._layouts = reading.layouts if reading else ()
        self.shares_lines = shares_lines
        """Some of the reading's own figures stand among the lines, so a title there may be its own."""

    def prints(self, figure: Decimal) -> bool:
        """Return whether the reading has a figure of this size. Zero is everywhere, and says nothing."""
        return bool(figure) and _digits(f"{figure:f}") in self._figures

    def has_in_front(self, line: Line) -> bool:
        return any(line.squeezed == own.squeezed for layout in self._layouts for own in layout.front)

    @cached_property
    def _figures(self) -> set[str]:
        cells = [cell for layout in self._layouts for found in layout.fields.values() for _, cell in found]
        cells += [cell for layout in self._layouts for item in layout.items for cell in item.cells.values()]
        cells += [cell for layout in self._layouts for _, parts in layout.taxes for cell in parts.values()]
        return {_digits(cell.text) for cell in cells}


def shows_document(lines: Sequence[Line], neighbour: Neighbour) -> bool:
    """Return whether the lines hold the rows of a statement or of an invoice."""
    language = language_of((line.text for line in lines), None)
    languages = tuple(dict.fromkeys((language, "en")))
    cut = cut_lines(lines, amount_style(lines), languages)
    tables = [table for table in find_dated_tables(cut) if not _is_side_table(table, cut)]
    return any(_is_statement(table, cut, neighbour, languages) for table in tables) or _is_invoice(cut, neighbour)


def _is_side_table(table: DatedTable, lines: Sequence[CutLine]) -> bool:
    """Return whether the title says that the table books nothing, as pending payments and reward points do not."""
    top = (table.header or table.blocks[0].rows)[0].at
    above = [line.line for line in lines[max(top - TITLE_LINES, 0) : top] if not line.money]
    return any(_has_title(line, "unbooked", "side_table") for line in above)


def _is_statement(
    table: DatedTable, lines: Sequence[CutLine], neighbour: Neighbour, languages: tuple[str, ...]
) -> bool:
    rows = [line for line in table.lines if line.dates]
    if not any(row.line.texts for row in rows):
        return False
    readings = roles_of(table)
    if readings and readings[0].links[0] >= SURE_LINKS:
        balances = [balance for row in table.lines if (balance := readings[0].balance_of(row)) is not None]
        return not neighbour.prints(balances[0 if readings[0].newest_first else -1])
    own = {piece for row in rows for piece in row.money.values()}
    figures = {piece.size for line in lines for piece in line.money if piece not in own}
    closings = {figure for figure in figures if not neighbour.prints(figure)}
    nets = {net for roles in readings if (net := _net(rows, roles))}
    if any(neighbour.prints(net) for net in nets) and not closings:
        return False
    if any(
        abs(net + sign * opening) in closings - {0} for net in nets for opening in figures - {0} for sign in (1, -1)
    ):
        return len(rows) > 1 or _has_own_balance(lines, neighbour, languages)
    restated = any(map(neighbour.prints, nets)) or all(neighbour.prints(piece.size) for piece in own)
    if restated or len(rows) < 2 or neighbour.shares_lines:
        return False
    front = [line.line for line in lines[: rows[0].line.at] if not neighbour.has_in_front(line.line)]
    return any(_has_title(line, "statement_title") for line in front) or _has_own_balance(lines, neighbour, languages)


def _net(rows: Sequence[TableLine], roles: Roles) -> Decimal:
    return sum(filter(None, map(roles.amount, rows)), Decimal(0))


def _has_own_balance(lines: Sequence[CutLine], neighbour: Neighbour, languages: tuple[str, ...]) -> bool:
    """Return whether a figure is labelled as an opening, closing or carried balance, and is not the neighbour's."""
    meaning = Vocabulary(languages).meaning
    labelled = ((meaning(line.texts[0].text), line.money[-1]) for line in lines if line.texts and line.money)
    return any(
        (label.has("carried") or (label.has("balance") and label.has("start", "end")))
        and not label.has("aside", "lookalike")
        and not neighbour.prints(figure.size)
        for label, figure in labelled
    )


def _is_invoice(lines: Sequence[CutLine], neighbour: Neighbour) -> bool:
    """Any summary adds up. An invoice also has its title, or rows that are quantity x price."""
    titled = not neighbour.shares_lines and any(_has_title(line.line, "invoice_title") for line in lines)
    if not titled and sum(sum(bool(piece.number) for piece in line.pieces) > 2 for line in lines if line.money) < 1:
        return False
    invoice = find_invoice(lines)
    if invoice is None or any(neighbour.prints(each) for each in (invoice.run.total, *_totals(invoice.roles))):
        return False
    if invoice.chain:
        return titled or (invoice.has_product and (invoice.has_tax or not neighbour.shares_lines))
    return titled and invoice.has_product


def _totals(roles: dict[str, list[Piece]]) -> list[Decimal]:
    return [figure.size for figure in roles.get("total", ())]


def _has_title(line: Line, *topics: str) -> bool:
    short = (text for phrase in line.phrases if len(words_of(text := text_of(phrase))) <= TITLE_WORDS)
    return any(has_phrase(text, topic) for text in short for topic in topics)


def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text)).lstrip("0")
