"""A table in the making, and the step from its printed lines to its rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from ..layout.alignment import Span
from ..notation.lexer import is_amount, is_figure, is_number, is_year
from .model import Row, Table, is_bold, plain

MOSTLY = 0.6
"""The share of a column's cells that gives it its kind."""
NEARER = 0.25
"""In text heights. Gaps that differ by more than this were meant to differ."""
WRAP_GAP = 0.9
"""In text heights. The lines of one cell are closer than this."""
VALUE_DIGITS = 6
"""A heading may hold a year and a quarter. Text with more digits is a value."""


@dataclass(frozen=True, slots=True)
class Draft:
    pages: tuple[int, ...]
    spans: Sequence[Span]
    rows: Sequence[Row]
    headed: bool
    """Is the first row plainly a header? In a table of text alone, it may be one all the same."""


class Strip(NamedTuple):
    """One printed line of a table."""

    cells: Row
    top: float
    bottom: float


def stacked(rows: Sequence[Row]) -> Row:
    return tuple(sum(column, ()) for column in zip(*rows, strict=True))


def columns_of(kind: Callable[[str], bool], rows: Sequence[Row]) -> list[bool]:
    """For each column, whether most of its cells are of this kind."""
    columns = [[plain(cell) for cell in column if cell] for column in zip(*rows, strict=True)]
    return [bool(cells) and sum(map(kind, cells)) >= MOSTLY * len(cells) for cells in columns]


def has_figures(row: Row) -> bool:
    return any(is_figure(plain(cell)) for cell in row)


def is_wordy(row: Row, figures: Sequence[bool]) -> bool:
    """The table has columns of figures, and this row leaves them all blank."""
    return any(figures) and not any(cell and kind for cell, kind in zip(row, figures, strict=True))


def is_header(row: Row, body: Sequence[Row]) -> bool:
    """It names most columns, and stands out by its type or by having words or years where the body has figures."""
    texts = [plain(cell) for cell in row if cell]
    if not body or 2 * len(texts) < len(row) or len(texts) < 2 or any(map(is_amount, texts)):
        return False
    if is_bold(sum(row, ())) and not is_bold(sum(body[0], ())):
        return True
    over_figures = [plain(cell) for cell, kind in zip(row, columns_of(is_figure, body), strict=True) if cell and kind]
    if len(over_figures) > 1 and all(map(is_year, over_figures)):
        return True
    return bool(over_figures) and not has_figures(row) and not any(map(_is_value, texts))


def _is_value(text: str) -> bool:
    """An account number or a period, as in a block of labels and their values."""
    digits = sum(map(str.isdigit, text))
    return digits >= VALUE_DIGITS and 3 * digits > len(text)


def continues(above: Row, row: Row, figures: Sequence[bool]) -> bool:
    """Is this the rest of the row above? It is if it leaves the first column blank, and brings no second figure."""
    if row[0]:
        return False
    if not any(figures):
        return not all(row[1:]) or len(row) == 2
    brings, has = (
        [cell for cell, kind in zip(cells[1:], figures[1:], strict=True) if cell and kind] for cells in (row, above)
    )
    return not brings or not any(is_number(plain(cell)) for cell in has)


def fold(strips: Sequence[Strip]) -> list[Row]:
    """Join the lines of wrapped cells."""
    figures = columns_of(is_figure, [strip.cells for strip in strips])
    wordy = [is_wordy(strip.cells, figures) for strip in strips]
    gaps = [_gap(strips, at) for at in range(len(strips) + 1)]
    spacing = median([gaps[at] for at in range(1, len(strips)) if not wordy[at]] or [0])
    rows: list[Row] = []
    leads = False
    for at, (cells, *_) in enumerate(strips):
        title = wordy[at] and _is_title(strips, at)
        led, leads = leads, wordy[at] and not (title and cells[0]) and (leads or _leads(wordy, gaps, at))
        snug = gaps[at] + NEARER < max(gaps[at + 1], spacing)
        wraps = wordy[at] and not title and (snug or plain(cells[0])[:1].islower())
        # Lines before the first row are the end of one on the page before.
        first = not wordy[at] and all(wordy[:at]) and not strips[0].cells[0]
        if led or (not leads and not first and gaps[at] < WRAP_GAP and (wraps or continues(rows[-1], cells, figures))):
            rows[-1] = stacked([rows[-1], cells])
        else:
            rows.append(cells)
    return rows


def _leads(wordy: Sequence[bool], gaps: Sequence[float], at: int) -> bool:
    """Is a line with no figure nearer to the figures below it than to the line above?"""
    row = next((below for below in range(at, len(wordy)) if not wordy[below]), len(wordy))
    return max(gaps[at + 1 : row + 1]) + NEARER < min(gaps[at], WRAP_GAP) and (at > 0 or gaps[1] < 0)


def _is_title(strips: Sequence[Strip], at: int) -> bool:
    """A bold line among plain ones heads the rows below it."""
    near = range(max(at - 1, 0), min(at + 2, len(strips)))
    return all(is_bold(sum(strips[other].cells, ())) == (other == at) for other in near)


def finish(draft: Draft) -> Table:
    first, *rest = draft.rows
    words = all(first) and not any(map(str.isdigit, plain(sum(first, ()))))
    headed = draft.headed or (bool(rest) and len(first) > 2 and words)
    rows = rest if headed else draft.rows
    return Table(draft.pages, first if headed else None, tuple(rows), tuple(columns_of(is_number, rows)))


def _gap(strips: Sequence[Strip], at: int) -> float:
    """The white space above a strip, in text heights."""
    if not 0 < at < len(strips):
        return float("inf")
    return (strips[at].top - strips[at - 1].bottom) / (strips[at].bottom - strips[at].top)
