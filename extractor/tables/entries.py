"""Record what the lines of a judged table were taken for, in the terms that the later stages read."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import reduce
from itertools import groupby
from typing import NamedTuple

from ..judgement.pieces import Piece
from ..judgement.sheet import Sheet
from ..layout.bands import Band, Bands
from ..layout.entries import Entry
from ..layout.lines import Line, Phrase, make_line
from ..layout.rows import CellRow, joined_cells
from ..notation.types import Notation
from ..templating.model import Column
from ..validators.records import Cell
from .columns import Chunk, SortedText
from .headers import Header, Heading, span_of
from .movements import Movement

PANEL_GAPS = (40, 5)
"""Text belongs to a panel if it stands this many points to the left, or to the right, of a row's own words."""


class PrintedRow(NamedTuple):
    movement: Movement
    item: CellRow
    pieces: Mapping[str, Sequence[Piece]]
    """These are the pieces of each of its cells."""


def row_entries(
    sheet: Sheet, rows: Sequence[PrintedRow], text: SortedText, notation: Notation
) -> dict[tuple[int, float], Entry]:
    """Return the headers and the rows' lines, by their line and the left edge of their lane."""
    entries = {}
    for section, group in groupby(rows, lambda row: row.movement.section):
        own, table = list(group), rows[0].item.table
        bands = _bands(own, notation)
        if section.header and section.has_own_header:
            headings = {name: each.pieces for name, each in _headings(sheet, section.header, bands, text).items()}
            for at in section.header.lines:
                entries[at, own[0].movement.lane[0]] = Entry("header", table, bands, sheet.lines[at], _on(at, headings))
        for row in own:
            for at in sorted({piece.at for each in row.pieces.values() for piece in each}):
                entries[at, row.movement.lane[0]] = Entry("body", table, bands, sheet.lines[at], _on(at, row.pieces))
    return entries


def _on(at: int, cells: Mapping[str, Sequence[Piece]]) -> dict[str, Phrase]:
    """Return the words that the cells have on one line."""
    words = {
        name: tuple(word for piece in own if piece.at == at for word in piece.words) for name, own in cells.items()
    }
    return {name: own for name, own in words.items() if own}


def _bands(rows: Sequence[PrintedRow], notation: Notation) -> Bands:
    columns: dict[str, tuple[Column, list[Piece]]] = {}
    for row in rows:
        for column in row.item.table.columns:
            if column.name in row.pieces:
                columns.setdefault(column.name, (column, []))[1].extend(row.pieces[column.name])
    return Bands([Band(column, *span_of(pieces)) for column, pieces in columns.values()], notation)


def _headings(sheet: Sheet, header: Header, bands: Bands, text: SortedText) -> dict[str, Heading]:
    of_text = {column.name: column.heading for column in text.columns.get(header, ())}
    found = {
        column.name: of_text.get(column.name) if column.type == "text" else header.over((x0, x1), sheet.height)
        for column, x0, x1 in bands.bands
    }
    return {name: heading for name, heading in found.items() if heading}


def prose_of(sheet: Sheet, lines: Iterable[int], taken: Container[Piece]) -> list[Line]:
    """Return these lines without the words of any row."""
    prose = []
    for at in lines:
        line, own = sheet.lines[at], [piece for piece in sheet.pieces[at] if piece in taken]
        if own:
            left, right = span_of(own)[0] - PANEL_GAPS[0], span_of(own)[1] + PANEL_GAPS[1]
            beside = [phrase for phrase in line.phrases if phrase[-1].x1 <= left or phrase[0].x0 >= right]
            if any(char.isalpha() for phrase in beside for char in phrase[0].text):
                prose.append(make_line(line.page, beside))
        elif sheet.pieces[at]:
            prose.append(line)
    return prose


def text_cell(sheet: Sheet, chunks: Sequence[Chunk]) -> Cell:
    cells = (sheet.lines[chunk[0].at].cell([word for piece in chunk for word in piece.words]) for chunk in chunks)
    texts = (cell._replace(text=chunk_text(chunk), stored=None) for cell, chunk in zip(cells, chunks, strict=True))
    return reduce(joined_cells, texts)


def chunk_text(chunk: Chunk) -> str:
    """Return the text as it is printed, without any row of dots that leads to the amount."""
    parts = [chunk[0].text]
    for piece in chunk[1:]:
        parts.append((" " if piece.follows_space else "") + piece.text)
    return re.sub(r"(?: ?\.){4,}", "", "".join(parts)).strip()
