"""Join a table's printed lines into rows, and decide whether the first row is a header."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from ..notation.lexer import is_amount, is_figure, is_number, is_year
from ..tables.headers import Span
from .model import TableBlock, TextRow, Tiers, is_bold, plain

MOSTLY = 0.6
"""A column is of a kind, such as numbers, if this share of its cells is."""
NEARER = 0.25
"""Gaps that differ by more than this many text heights were meant to differ."""
WRAP_GAP = 0.9
"""The lines of one cell are less than this many text heights apart."""
ROW_GAP = 2.5
"""A gap of more than this many text heights ends a table, unless the next line is just like a row."""
VALUE_DIGITS = 6
"""A heading may hold a year and a quarter. Text with more digits is a value."""


@dataclass(frozen=True, slots=True)
class TableDraft:
    pages: tuple[int, ...]
    spans: Sequence[Span]
    rows: Sequence[TextRow]
    headed: bool
    """This is true if the first row is plainly a header. In a table of text alone it may be one anyway."""
    tiers: Tiers = ()


class PrintedLine(NamedTuple):
    """This is one printed line of a table. A row may take several."""

    cells: TextRow
    top: float
    bottom: float


def stacked(rows: Sequence[TextRow]) -> TextRow:
    return tuple(sum(column, ()) for column in zip(*rows, strict=True))


def columns_of(kind: Callable[[str], bool], rows: Sequence[TextRow]) -> list[bool]:
    """Return for each column whether most of its cells are of this kind."""
    columns = [[plain(cell) for cell in column if cell] for column in zip(*rows, strict=True)]
    return [bool(cells) and sum(map(kind, cells)) >= MOSTLY * len(cells) for cells in columns]


def has_figures(row: TextRow) -> bool:
    return any(is_figure(plain(cell)) for cell in row)


def lacks_figures(row: TextRow, figures: Sequence[bool]) -> bool:
    """Return whether the table has columns of figures and this row leaves them all blank."""
    return any(figures) and not any(cell and kind for cell, kind in zip(row, figures, strict=True))


def is_header(row: TextRow, body: Sequence[TextRow]) -> bool:
    """Return whether the row is a header.

    A header names most columns, and stands out by its type or by having words or years where the body has figures.
    """
    texts = [plain(cell) for cell in row if cell]
    if not body or 2 * len(texts) < len(row) or len(texts) < 2 or any(map(is_amount, texts)):
        return False
    if is_bold(sum(row, ())) and not is_bold(sum(body[0], ())):
        return True
    over_figures = [plain(cell) for cell, kind in zip(row, columns_of(is_figure, body), strict=True) if cell and kind]
    if len(over_figures) > 1 and all(map(is_year, over_figures)):
        return True
    return bool(over_figures) and not has_figures(row) and not any(map(is_value, texts))


def is_value(text: str) -> bool:
    """Return whether the text is a value, such as an account number or a period, and so cannot be a heading."""
    digits = sum(map(str.isdigit, text))
    return digits >= VALUE_DIGITS and 3 * digits > len(text)


def continues(above: TextRow, row: TextRow, figures: Sequence[bool]) -> bool:
    """Return whether the row continues the one above: it leaves the first column blank, and adds no second figure."""
    if row[0]:
        return False
    if not any(figures):
        return not all(row[1:]) or len(row) == 2
    brings, has = (
        [cell for cell, kind in zip(cells[1:], figures[1:], strict=True) if cell and kind] for cells in (row, above)
    )
    return not brings or not any(is_number(plain(cell)) for cell in has)


def join_wrapped(table_lines: Sequence[PrintedLine]) -> list[TextRow]:
    """Return the rows, with the lines of wrapped cells joined."""
    figures = columns_of(is_figure, [line.cells for line in table_lines])
    wordy = [lacks_figures(line.cells, figures) for line in table_lines]
    gaps = [_gap(table_lines, at) for at in range(len(table_lines) + 1)]
    spacing = median([gaps[at] for at in range(1, len(table_lines)) if not wordy[at]] or [0])
    rows: list[TextRow] = []
    leads = False
    for at, (cells, *_) in enumerate(table_lines):
        title = wordy[at] and _is_title(table_lines, at)
        led, leads = leads, wordy[at] and not (title and cells[0]) and (leads or _leads(wordy, gaps, at))
        snug = gaps[at] + NEARER < max(gaps[at + 1], spacing)
        wraps = wordy[at] and not title and (snug or plain(cells[0])[:1].islower())
        # Lines before the first row are the end of one on the page before.
        first = not wordy[at] and all(wordy[:at]) and not table_lines[0].cells[0]
        if led or (not leads and not first and gaps[at] < WRAP_GAP and (wraps or continues(rows[-1], cells, figures))):
            rows[-1] = stacked([rows[-1], cells])
        else:
            rows.append(cells)
    return rows


def _leads(wordy: Sequence[bool], gaps: Sequence[float], at: int) -> bool:
    """Return whether a line with no figure is nearer to the figures below it than to the line above."""
    row = next((below for below in range(at, len(wordy)) if not wordy[below]), len(wordy))
    return max(gaps[at + 1 : row + 1]) + NEARER < min(gaps[at], WRAP_GAP) and (at > 0 or gaps[1] < 0)


def _is_title(table_lines: Sequence[PrintedLine], at: int) -> bool:
    """Return whether the line is bold among plain ones, which makes it the title of the rows below."""
    near = range(max(at - 1, 0), min(at + 2, len(table_lines)))
    return all(is_bold(sum(table_lines[other].cells, ())) == (other == at) for other in near)


def finish(draft: TableDraft) -> TableBlock:
    first, *rest = draft.rows
    words = all(first) and not any(map(str.isdigit, plain(sum(first, ()))))
    headed = draft.headed or (bool(rest) and len(first) > 2 and words)
    rows = rest if headed else draft.rows
    return TableBlock(
        draft.pages, first if headed else None, tuple(rows), tuple(columns_of(is_number, rows)), draft.tiers
    )


def _gap(table_lines: Sequence[PrintedLine], at: int) -> float:
    """Return the white space above a line, in text heights."""
    if not 0 < at < len(table_lines):
        return float("inf")
    return (table_lines[at].top - table_lines[at - 1].bottom) / (table_lines[at].bottom - table_lines[at].top)
