"""Find the header of a table that has no rules, as the reader does.

The reader needs only the headings of a table's figures. A dump must also say of each line around them whether it is
part of the header.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ..judgement.pieces import Piece
from ..judgement.sheet import Sheet
from ..layout.lines import Line, Phrase, text_of
from ..notation.lexer import is_amount, is_figure, is_number
from ..tables.headers import Header, Span, find_header
from ..tables.movements import WHOLE_WIDTH
from .columns import find_columns, touched
from .rows import ROW_GAP, WRAP_GAP

REACH = 6
"""A header may begin this many lines above the lines that stand in columns."""
MAX_LINES = 4
"""This many lines between a header and the first figure are rows of text, and no further headings."""
MIN_HEADINGS = 3
"""Two columns of words are more often labels and their values than a header."""


class TableHeader(NamedTuple):
    lines: range
    phrases: Sequence[Phrase]
    """These are the headings' words, with one phrase for each line of each heading."""


def header_of(sheet: Sheet, table: range, earliest: int) -> TableHeader:
    """Return the header of the table on these lines. It may lie above them, but begins no sooner than `earliest`.

    Where the reader finds none, return the table's first lines, which may be a header or not.
    """
    rows = [at for at in table if len(sheet.lines[at].phrases) > 1]
    first = next((at for at in rows if has_figure(sheet.lines[at])), table.start)
    columns = find_columns([sheet.lines[at] for at in rows if at >= first])
    after = max(earliest, table.start - REACH) - 1
    amounts_first = sorted(columns, key=lambda span: -_count_numbers(columns[span]))
    header = find_header(sheet, first, after, amounts_first, WHOLE_WIDTH)
    if header and _is_over(sheet, header, table):
        own = [at for at in header.lines if _has_only_headings(sheet, at, header)] or header.lines
        start, stop = own[0], own[-1] + 1
        phrases = [piece.words for heading in header.headings for piece in heading.pieces if start <= piece.at < stop]
    else:
        start, stop = table.start, table.start + 1
        phrases = [] if has_figure(sheet.lines[start]) else list(sheet.lines[start].phrases)
    figures = [span for span, cells in columns.items() if 2 * _count_numbers(cells) > len(cells)]
    end = _end_of_header(sheet, range(stop, first), figures) if first - stop < MAX_LINES else stop
    return TableHeader(range(start, end), phrases + [each for line in sheet.lines[stop:end] for each in line.phrases])


def has_figure(line: Line) -> bool:
    return any(is_figure(text_of(phrase)) for phrase in line.phrases)


def _count_numbers(cells: Sequence[Piece]) -> int:
    return sum(is_number(cell.text) for cell in cells)


def _is_over(sheet: Sheet, header: Header, table: range) -> bool:
    gaps = (sheet.gap_above(at) or 0 for at in range(header.lines.stop, table.start + 1))
    return len(header.headings) >= MIN_HEADINGS and max(gaps, default=0) <= ROW_GAP


def _has_only_headings(sheet: Sheet, at: int, header: Header) -> bool:
    """Return whether a line of a header is no title above it, and no text of a row below it.

    A title or a row's text has words that are in no heading, or is one phrase that has a digit or outgrows its heading.
    """
    line = sheet.lines[at]
    words = {word for heading in header.headings for piece in heading.pieces for word in piece.words}
    if any(words.isdisjoint(phrase) and any(map(str.isalpha, text_of(phrase))) for phrase in line.phrases):
        return False
    if len(line.phrases) > 1 or len(line.words) == 1:
        return True
    stacks = (heading.pieces for heading in header.headings if any(piece.at == at for piece in heading.pieces))
    widest = max((piece for stack in stacks for piece in stack), key=lambda piece: piece.x1 - piece.x0, default=None)
    return not (any(map(str.isdigit, line.text)) or (widest and widest.at == at))


def _end_of_header(sheet: Sheet, below: range, figures: Sequence[Span]) -> int:
    """Return the first of these lines that is not the header's. A heading of figures may have its unit below it."""
    end = below.start
    for at in below:
        if (sheet.gap_above(at) or 0) > WRAP_GAP or any(is_amount(word.text) for word in sheet.lines[at].words):
            break
        last = sheet.lines[at].phrases[-1]
        if len(touched(figures, last)) == 1 and last[0].x0 > sheet.lines[below.stop].phrases[0][-1].x1:
            end = at + 1
    return end
