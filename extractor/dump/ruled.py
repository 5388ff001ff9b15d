"""Ruled tables: a grid's cells, filled with the page's words."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from ..layout.alignment import Span
from ..layout.lines import Line
from ..notation.lexer import is_amount, is_figure, is_number
from ..reading.grid import SNAP, CellIndex, area, find_grids
from ..reading.page import Word
from ..validators.records import Box, enclose
from .markers import with_whole_cells
from .model import Row, Text
from .order import regions
from .rows import Draft, Strip, fold, has_figures, is_header, stacked
from .sheet import Sheet, Slanted

MANY_LINES = 3
"""So many lines of figures in one cell are rows that were not ruled off. Two may be a date above a date."""
MAX_HEADER_BANDS = 4


@dataclass(frozen=True, slots=True)
class Ruled:
    box: Box
    draft: Draft
    words: Sequence[Word]
    slanted: Sequence[Slanted]


@dataclass(frozen=True, slots=True)
class _Cell:
    box: Box
    words: Sequence[Word]
    lines: Sequence[Line]
    slanted: Sequence[Slanted]
    """Headings that run up a narrow column."""


Band = list[_Cell]
"""The cells that start at one rule."""


def find_ruled(sheet: Sheet) -> Iterator[Ruled]:
    """Smaller grids go first, so that a frame round the page does not take the words of a table inside it."""
    words, slanted = list(sheet.page.words), [text for text in sheet.slanted if text.vertical]
    for boxes in sorted(find_grids(sheet.rules, close_sides=True), key=lambda boxes: area(enclose(boxes))):
        bands = _bands(_fill(sheet, boxes, words, slanted))
        cells = [cell for band in bands for cell in band]
        if sum(len(band) > 1 for band in bands) < 2 or _hides_columns(cells):
            continue
        spans = _columns(bands)
        taken = dict.fromkeys(word for cell in cells for word in cell.words)
        turned = [text for cell in cells for text in cell.slanted]
        box = enclose([cell.box for cell in cells])
        yield Ruled(box, _draft(sheet, bands, spans), list(taken), turned)
        words = [word for word in words if word not in taken]
        slanted = [text for text in slanted if text not in turned]


def _fill(sheet: Sheet, boxes: Sequence[Box], words: Sequence[Word], slanted: Sequence[Slanted]) -> list[_Cell]:
    """The cells that hold text. Where cells overlap, the smaller one gets it."""
    index = CellIndex(boxes)
    held: dict[Box, tuple[list[Word], list[Slanted]]] = {box: ([], []) for box in boxes}
    for word in words:
        if box := index.of(word):
            held[box][0].append(word)
    for text in slanted:
        x0, top, x1, bottom = text.box
        if box := index.at((x0 + x1) / 2, (top + bottom) / 2):
            held[box][1].append(text)
    return [_Cell(box, level, sheet.lines(level), turned) for box, (level, turned) in held.items() if level or turned]


def _bands(cells: Sequence[_Cell]) -> list[Band]:
    """Without a title or a note that runs across the whole grid at its top or bottom."""
    ordered = sorted(cells, key=lambda cell: (cell.box[1], cell.box[0]))
    bands = [list(band) for _, band in groupby(ordered, lambda cell: cell.box[1])]
    for end in (0, -1):
        while bands and all(
            bands[end][0].box[0] <= cell.box[0] and cell.box[2] <= bands[end][0].box[2] for cell in cells
        ):
            del bands[end]
    return bands


def _hides_columns(cells: Sequence[_Cell]) -> bool:
    """Do the rules only frame columns that the alignment of the words would find?"""
    for cell in cells:
        parted = [line for line in map(with_whole_cells, cell.lines) if len(line.phrases) > 1]
        figures = sum(is_number(line.phrases[-1][-1].text) for line in parted)
        if figures >= MANY_LINES and 2 * len(parted) >= len(cell.lines):
            return True
    return False


def _columns(bands: Sequence[Band]) -> list[Span]:
    """A column starts at a rule where text starts, unless cells run across that rule and it never parts two."""
    boxes = [cell.box for band in bands for cell in band]
    starts: list[float] = []
    for x in sorted({box[0] for box in boxes}):
        parts = starts and any(
            starts[-1] <= one.box[0] and other.box[0] == x for band in bands for one, other in pairwise(band)
        )
        if not starts or parts or not any(starts[-1] <= box[0] < x < box[2] for box in boxes):
            starts.append(x)
    ends = [min(box[2] for box in boxes if start <= box[0]) for start in starts]
    return list(zip(starts, ends, strict=True))


def _draft(sheet: Sheet, bands: Sequence[Band], spans: Sequence[Span]) -> Draft:
    depth = _header_depth(sheet, bands, spans)
    header = stacked([_row(sheet, band, spans) for band in bands[:depth]])
    body = [row for band in bands[depth:] for row in _rows(sheet, band, spans)]
    if depth > 1 or is_header(header, body):
        return Draft((sheet.page.number,), spans, [header, *body], headed=True)
    return Draft((sheet.page.number,), spans, [*_rows(sheet, bands[0], spans), *body], headed=False)


def _header_depth(sheet: Sheet, bands: Sequence[Band], spans: Sequence[Span]) -> int:
    """A header goes on while one of its headings is divided into others below."""
    depth = 1
    while depth < min(MAX_HEADER_BANDS, len(bands) - 1):
        above, below = bands[depth - 1], bands[depth]
        divided = any(sum(cell.box[0] <= part.box[0] < cell.box[2] for part in below) > 1 for cell in above)
        beside = any(cell.box[3] > below[0].box[1] + SNAP for cell in bands[0])
        if not divided or has_figures(_row(sheet, above, spans)):
            break
        if len(_rows(sheet, below, spans)) > 1 or (not beside and has_figures(_row(sheet, below, spans))):
            break
        depth += 1
    return depth


def _row(sheet: Sheet, band: Band, spans: Sequence[Span]) -> Row:
    """A merged cell's text goes into its first column."""
    cells: list[Text] = [()] * len(spans)
    for cell in band:
        parts = regions(sheet, cell.words) if len(cell.lines) > MANY_LINES else [cell.words]
        level = sheet.text(word for part in parts for line in sheet.lines(part) for word in line.words)
        cells[_column(cell, spans)] += sum((text.text for text in cell.slanted), level)
    return tuple(cells)


def _rows(sheet: Sheet, band: Band, spans: Sequence[Span]) -> list[Row]:
    """One row, or several where a rule is drawn only after every few lines, or after the last."""
    counts = [len(cell.lines) for cell in band]
    figures = max(sum(_is_whole_figure(line.text) for line in cell.lines) for cell in band)
    even = figures > 1 and len(set(counts)) == 1
    tall = figures >= MANY_LINES and sum(count >= MANY_LINES for count in counts) > 1
    if len(band) < 2 or not (even or tall) or any(cell.slanted for cell in band):
        return [_row(sheet, band, spans)]
    columns = {word: _column(cell, spans) for cell in band for line in cell.lines for word in line.words}
    strips = []
    for line in sheet.lines(columns):
        cells = (sheet.text(word for word in line.words if columns[word] == at) for at in range(len(spans)))
        strips.append(Strip(tuple(cells), line.top, line.bottom))
    return fold(strips)


def _is_whole_figure(text: str) -> bool:
    """Not the first half of a range that goes on in the next line."""
    return is_amount(text) if text.endswith("-") else is_figure(text)


def _column(cell: _Cell, spans: Sequence[Span]) -> int:
    return bisect_right(spans, cell.box[0], key=lambda span: span[0]) - 1
