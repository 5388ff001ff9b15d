"""Tell by its arithmetic whether an unread table is a document's, and not a tariff, a reminder or a restatement.

No model is asked, so that what a stored template reconciles never depends on one.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, combinations, pairwise, permutations, product

from ..judgement.pieces import Piece
from ..judgement.sheet import Sheet, has_letters, is_amount
from ..layout.lines import Line, text_of
from ..pipeline import Reading
from ..validators.records import ZERO
from ..vocabulary.meanings import words_of
from ..vocabulary.phrases import has_phrase

ROW_LINES = 6
"""A row's amount is within this many lines of its date, and the next row within this many of that."""
MOST_GROUPS = 4
MOST_ITEMS = 60
SURE_LINKS = 2
"""This many steps of a running balance do not hold by chance."""
TITLE_LINES = 3
"""A table's title is among this many lines above its first row."""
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


Row = list[Piece]
"""A row is known by its amounts, from left to right."""


def shows_document(lines: Sequence[Line], neighbour: Neighbour) -> bool:
    """Return whether the lines hold the rows of a statement or of an invoice."""
    sheet = Sheet([lines])
    return any(_is_statement(sheet, rows, neighbour) for rows in _dated_tables(sheet)) or _is_invoice(sheet, neighbour)


def _amounts(sheet: Sheet, at: int) -> Row:
    line = sheet.pieces[at]
    return [
        each for each in line if is_amount(sheet, each) and each.ends_phrase and not (each.formats and each is line[0])
    ]


def _dated_tables(sheet: Sheet) -> Iterator[list[Row]]:
    """Yield each run of dated rows, unless its title says that it books nothing, as pending payments do not."""
    dated = [
        at for at, line in enumerate(sheet.pieces) if any(each.formats and each.starts_phrase for each in line[:2])
    ]
    tables: list[tuple[bool, list[Row]]] = []
    last = -ROW_LINES - 1
    for start, following in pairwise([*dated, len(sheet.lines)]):
        own = range(start, min(following, start + ROW_LINES))
        row = next(filter(None, (_amounts(sheet, at) for at in own)), None)
        if row and any(has_letters(piece) for at in range(start, row[0].at + 1) for piece in sheet.pieces[at]):
            above = [
                sheet.lines[at] for at in range(max(start - TITLE_LINES, last + 1, 0), start) if not _amounts(sheet, at)
            ]
            is_aside = any(_has_title(line, "unbooked", "side_table") for line in above)
            if is_aside or start - last > ROW_LINES or any(len(line.phrases) > 2 for line in above):
                tables.append((is_aside, []))
            tables[-1][1].append(row)
            last = row[0].at
    return (rows for is_aside, rows in tables if not is_aside)


def _is_statement(sheet: Sheet, rows: Sequence[Row], neighbour: Neighbour) -> bool:
    for ordered in (rows, rows[::-1]):
        steps = (abs(_value(new[-1]) - _value(old[-1])) in _sizes(new[:-1]) for old, new in pairwise(ordered))
        if sum(steps) >= SURE_LINKS:
            return not neighbour.prints(ordered[-1][-1].size)
    own = [figure for row in rows for figure in row]
    figures = _sizes([each for at in range(len(sheet.lines)) for each in _amounts(sheet, at) if each not in own])
    closings, nets = {each for each in figures if not neighbour.prints(each)}, _nets(sheet, own)
    if any(map(neighbour.prints, nets)) and not closings:
        return False
    ends = ((opening, abs(net + sign * opening)) for net in nets for opening in figures for sign in (1, -1))
    # The totals of two columns differ by a net too, and are no balances.
    if any(closing in closings and not {opening, closing} <= nets for opening, closing in ends):
        return len(rows) > 1 or _has_own_balance(sheet, neighbour)
    restated = any(map(neighbour.prints, nets)) or all(neighbour.prints(figure.size) for figure in own)
    if restated or len(rows) < 2 or neighbour.shares_lines:
        return False
    front = [line for line in sheet.lines[: own[0].at] if not neighbour.has_in_front(line)]
    return any(_has_title(line, "statement_title") for line in front) or _has_own_balance(sheet, neighbour)


def _value(figure: Piece) -> Decimal:
    return -figure.size if figure.has_minus or figure.side < 0 else figure.size


def _sizes(figures: Sequence[Piece]) -> set[Decimal]:
    return {figure.size for figure in figures} - {ZERO}


def _nets(sheet: Sheet, figures: Sequence[Piece]) -> set[Decimal]:
    """Return how far the rows may move a balance: by one of their columns, or by one less another."""
    columns: dict[int, Decimal] = defaultdict(Decimal)
    for figure in figures:
        columns[sheet.column_of[figure]] += _value(figure)
    sums = list(columns.values())[:MOST_GROUPS]
    return {*map(abs, sums), *(abs(abs(one) - abs(other)) for one, other in combinations(sums, 2))} - {ZERO}


def _has_own_balance(sheet: Sheet, neighbour: Neighbour) -> bool:
    """Return whether a figure is labelled as an opening, closing or carried balance, and is not the neighbour's."""
    figures = (figure for at in range(len(sheet.lines)) for figure in _amounts(sheet, at)[-1:])
    labelled = ((sheet.meaning(sheet.label_before(figure)), figure) for figure in figures)
    return any(
        (label.has("carried") or (label.has("balance") and label.has("start", "end")))
        and not label.has("aside", "lookalike")
        and not neighbour.prints(figure.size)
        for label, figure in labelled
    )


def _is_invoice(sheet: Sheet, neighbour: Neighbour) -> bool:
    """Any summary adds up. An invoice also has its title, or items that are quantity x price."""
    is_titled = not neighbour.shares_lines and any(_has_title(line, "invoice_title") for line in sheet.lines)
    column = [figure for at in range(len(sheet.lines)) for figure in _amounts(sheet, at)[-1:]]
    for start, first in enumerate(column):
        if not (is_titled or _is_product(sheet, first)):
            continue
        for end, whole in enumerate(accumulate(map(_value, column[start : start + MOST_ITEMS])), start + 1):
            below = [figure.size for figure in column[end : end + ROW_LINES]]
            totals = [total for tax, total in product(below, below) if tax and abs(whole) + tax == total]
            if (abs(whole) in below[:1] or totals) and not any(map(neighbour.prints, (abs(whole), *totals))):
                has_items = _are_items(sheet, column[start:end])
                if whole and (is_titled or (has_items and (totals or not neighbour.shares_lines))):
                    return True
    return False


def _are_items(sheet: Sheet, amounts: Sequence[Piece]) -> bool:
    """Return whether most amounts are products on lines with words.

    A bank's scale of interest multiplies balances by days, and has no words.
    """
    between = sheet.pieces[amounts[0].at : amounts[-1].at + 1]
    is_wordless = len(amounts) > 1 and not any(piece.is_text for line in between for piece in line)
    return not is_wordless and 2 * sum(_is_product(sheet, each) for each in amounts) > len(amounts)


def _is_product(sheet: Sheet, amount: Piece) -> bool:
    others = [piece.size for piece in sheet.pieces[amount.at] if piece.size and piece is not amount]
    return any(
        round(quantity * price, sheet.style.decimals) == amount.size for quantity, price in permutations(others, 2)
    )


def _has_title(line: Line, *topics: str) -> bool:
    short = (text for phrase in line.phrases if len(words_of(text := text_of(phrase))) <= TITLE_WORDS)
    return any(has_phrase(text, topic) for text in short for topic in topics)


def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text)).lstrip("0")
