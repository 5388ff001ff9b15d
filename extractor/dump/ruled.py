"""Find ruled tables, by filling each grid's cells with the page's words."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from ..layout.lines import Line
from ..notation.lexer import is_amount, is_figure, is_number
from ..reading.grid import SNAP, CellIndex, area, find_grids
from ..reading.page import Word
from ..tables.headers import Span
from ..validators.records import Box, enclose
from .markers import with_whole_cells
from .model import GroupHeading, Text, TextRow, Tiers
from .order import regions
from .rows import PrintedLine, TableDraft, has_figures, is_header, join_wrapped, stacked
from .styled_page import SlantedText, StyledPage

MANY_LINES = 3
"""This many lines of figures in one cell are rows that were not ruled off. Two may be a date above a date."""
MAX_HEADER_ROWS = 4


@dataclass(frozen=True, slots=True)
class RuledTable:
    box: Box
    draft: TableDraft
    words: Sequence[Word]
    slanted: Sequence[SlantedText]


@dataclass(frozen=True, slots=True)
class _GridCell:
    box: Box
    words: Sequence[Word]
    lines: Sequence[Line]
    slanted: Sequence[SlantedText]
    """Slanted text in a cell is a heading that runs up a narrow column."""


GridRow = list[_GridCell]
"""A grid row holds the cells that start at the same level rule."""


def find_ruled(styled: StyledPage) -> Iterator[RuledTable]:
    """Yield the page's ruled tables.

    Smaller grids go first, so that a frame round the page does not take the words of a table inside it.
    """
    words, slanted = list(styled.page.words), [text for text in styled.slanted if text.vertical]
    for boxes in sorted(find_grids(styled.rules, close_sides=True), key=lambda boxes: area(enclose(boxes))):
        grid_rows = _grid_rows(_fill(styled, boxes, words, slanted))
        cells = [cell for grid_row in grid_rows for cell in grid_row]
        if sum(len(grid_row) > 1 for grid_row in grid_rows) < 2 or _hides_columns(cells):
            continue
        spans = _columns(grid_rows)
        taken = dict.fromkeys(word for cell in cells for word in cell.words)
        turned = [text for cell in cells for text in cell.slanted]
        box = enclose([cell.box for cell in cells])
        yield RuledTable(box, _draft(styled, grid_rows, spans), list(taken), turned)
        words = [word for word in words if word not in taken]
        slanted = [text for text in slanted if text not in turned]


def _fill(
    styled: StyledPage, boxes: Sequence[Box], words: Sequence[Word], slanted: Sequence[SlantedText]
) -> list[_GridCell]:
    """Return the cells that hold text. Where cells overlap, the smaller one gets it."""
    index = CellIndex(boxes)
    held: dict[Box, tuple[list[Word], list[SlantedText]]] = {box: ([], []) for box in boxes}
    for word in words:
        if box := index.of(word):
            held[box][0].append(word)
    for text in slanted:
        x0, top, x1, bottom = text.box
        if box := index.at((x0 + x1) / 2, (top + bottom) / 2):
            held[box][1].append(text)
    return [
        _GridCell(box, level, styled.lines(level), turned) for box, (level, turned) in held.items() if level or turned
    ]


def _grid_rows(cells: Sequence[_GridCell]) -> list[GridRow]:
    """Return the grid's rows, without a title or note that runs across the whole grid at its top or bottom."""
    ordered = sorted(cells, key=lambda cell: (cell.box[1], cell.box[0]))
    grid_rows = [list(grid_row) for _, grid_row in groupby(ordered, lambda cell: cell.box[1])]
    for end in (0, -1):
        while grid_rows and all(
            grid_rows[end][0].box[0] <= cell.box[0] and cell.box[2] <= grid_rows[end][0].box[2] for cell in cells
        ):
            del grid_rows[end]
    return grid_rows


def _hides_columns(cells: Sequence[_GridCell]) -> bool:
    """Return whether a cell holds several columns, so that the words' alignment is a better guide than the rules."""
    for cell in cells:
        parted = [line for line in map(with_whole_cells, cell.lines) if len(line.phrases) > 1]
        figures = sum(is_number(line.phrases[-1][-1].text) for line in parted)
        if figures >= MANY_LINES and 2 * len(parted) >= len(cell.lines):
            return True
    return False


def _columns(grid_rows: Sequence[GridRow]) -> list[Span]:
    """Return the columns.

    Each starts at a rule where text starts, unless cells cross that rule and it never parts two.
    """
    boxes = [cell.box for grid_row in grid_rows for cell in grid_row]
    starts: list[float] = []
    for x in sorted({box[0] for box in boxes}):
        parts = starts and any(
            starts[-1] <= one.box[0] and other.box[0] == x
            for grid_row in grid_rows
            for one, other in pairwise(grid_row)
        )
        if not starts or parts or not any(starts[-1] <= box[0] < x < box[2] for box in boxes):
            starts.append(x)
    ends = [min(box[2] for box in boxes if start <= box[0]) for start in starts]
    return list(zip(starts, ends, strict=True))


def _draft(styled: StyledPage, grid_rows: Sequence[GridRow], spans: Sequence[Span]) -> TableDraft:
    depth = _header_depth(styled, grid_rows, spans)
    header = stacked([_row(styled, grid_row, spans) for grid_row in grid_rows[:depth]])
    body = [row for grid_row in grid_rows[depth:] for row in _rows(styled, grid_row, spans)]
    if depth > 1 or is_header(header, body):
        return TableDraft((styled.page.number,), spans, [header, *body], True, _tiers(styled, grid_rows[:depth], spans))
    return TableDraft((styled.page.number,), spans, [*_rows(styled, grid_rows[0], spans), *body], headed=False)


def _tiers(styled: StyledPage, header: Sequence[GridRow], spans: Sequence[Span]) -> Tiers:
    """Return the header's rows with the width of each heading, or nothing if none stands over several columns."""
    tiers, names = [], []
    for grid_row in header:
        texts, widths = list(_row(styled, grid_row, spans)), [1] * len(spans)
        for cell in grid_row if grid_row is not header[-1] else ():
            inside = [at for at, (left, _) in enumerate(spans) if cell.box[0] <= left < cell.box[2] - SNAP]
            for at in inside:
                widths[at] = len(inside) if at == inside[0] else 0
        names.append(tuple(text if width == 1 else () for text, width in zip(texts, widths, strict=True)))
        if max(widths) > 1:
            pairs = zip(texts, widths, strict=True)
            tiers.append([GroupHeading(text if width > 1 else (), width) for text, width in pairs if width])
    return [*tiers, [GroupHeading(text, 1) for text in stacked(names)]] if tiers else ()


def _header_depth(styled: StyledPage, grid_rows: Sequence[GridRow], spans: Sequence[Span]) -> int:
    """Return how many grid rows the header takes. It goes on while a heading is divided into others below it."""
    depth = 1
    while depth < min(MAX_HEADER_ROWS, len(grid_rows) - 1):
        above, below = grid_rows[depth - 1], grid_rows[depth]
        divided = any(sum(cell.box[0] <= part.box[0] < cell.box[2] for part in below) > 1 for cell in above)
        beside = any(cell.box[3] > below[0].box[1] + SNAP for cell in grid_rows[0])
        if not divided or has_figures(_row(styled, above, spans)):
            break
        if len(_rows(styled, below, spans)) > 1 or (not beside and has_figures(_row(styled, below, spans))):
            break
        depth += 1
    return depth


def _row(styled: StyledPage, grid_row: GridRow, spans: Sequence[Span]) -> TextRow:
    """Return a grid row as one table row. A merged cell's text goes into its first column."""
    cells: list[Text] = [()] * len(spans)
    for cell in grid_row:
        parts = regions(styled, cell.words) if len(cell.lines) > MANY_LINES else [cell.words]
        level = styled.text(word for part in parts for line in styled.lines(part) for word in line.words)
        cells[_column(cell, spans)] += sum((text.text for text in cell.slanted), level)
    return tuple(cells)


def _rows(styled: StyledPage, grid_row: GridRow, spans: Sequence[Span]) -> list[TextRow]:
    """Return the table rows in a grid row. There are several where a rule is drawn only after every few lines."""
    counts = [len(cell.lines) for cell in grid_row]
    figures = max(sum(_is_whole_figure(line.text) for line in cell.lines) for cell in grid_row)
    even = figures > 1 and len(set(counts)) == 1
    tall = figures >= MANY_LINES and sum(count >= MANY_LINES for count in counts) > 1
    if len(grid_row) < 2 or not (even or tall) or any(cell.slanted for cell in grid_row):
        return [_row(styled, grid_row, spans)]
    columns = {word: _column(cell, spans) for cell in grid_row for line in cell.lines for word in line.words}
    table_lines = []
    for line in styled.lines(columns):
        cells = (styled.text(word for word in line.words if columns[word] == at) for at in range(len(spans)))
        table_lines.append(PrintedLine(tuple(cells), line.top, line.bottom))
    return join_wrapped(table_lines)


def _is_whole_figure(text: str) -> bool:
    """Return whether the text is a figure, and not the first half of a range that goes on in the next line."""
    return is_amount(text) if text.endswith("-") else is_figure(text)


def _column(cell: _GridCell, spans: Sequence[Span]) -> int:
    return bisect_right(spans, cell.box[0], key=lambda span: span[0]) - 1
