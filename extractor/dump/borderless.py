"""Find where the tables that have no grid begin and end. They are runs of lines whose phrases stand in columns.

The reader begins at the amounts that may be rows, so it cannot show a table of text or of counts.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..judgement.sheet import Sheet
from ..layout.lines import Line, Phrase, gap_between, text_of
from ..notation.lexer import is_amount, is_figure, is_number
from ..tables.headers import Span
from .columns import FLUSH, cells_in, column_of, column_spans, is_flush, table_spans, touched
from .headers import has_figure, header_of
from .line_groups import LineGroup, find_line_groups
from .markers import with_whole_cells
from .model import Text, TextRow, is_bold
from .rows import ROW_GAP, WRAP_GAP, PrintedLine, TableDraft, is_header, is_value, join_wrapped, stacked
from .styled_page import StyledPage

WIDEST_ROW_GAP = 6
"""Even rows that are just alike are at most this many text heights apart."""
WIDE_GAP = 1.6
"""Justified text has no space wider than this many text heights."""
LARGER = 1.15
"""A line whose type is this many times the size of a table's is a title."""
LONE_LINES = 4
"""More lines of one phrase than this end a table."""
RECENT_LINES = 40
"""A line is compared with the columns of this many lines before it."""


def find_borderless(styled: StyledPage, lines: Sequence[Line]) -> Iterator[TableDraft | list[Line]]:
    """Yield the tables, and the runs of other lines between them."""
    groups = list(find_line_groups(lines))
    cells = [group.outline for group in groups]
    sheet = None
    done = at = 0
    while at < len(cells):
        end = _table_end(styled, cells, at)
        if not _is_table(cells[at:end]):
            at += 1
            continue
        sheet = sheet or Sheet([cells])
        header = header_of(sheet, range(at, end), done)
        start = header.lines.start
        if start > at:  # The lines above the header are another table's, or none's.
            yield from find_borderless(styled, [line for group in groups[done:start] for line in group.lines])
            done = start
        spans = column_spans(cells[start:end])
        while start > done and _belongs_above(styled, cells[start - 1], cells[start], spans):
            start -= 1
        yield [line for group in groups[done:start] for line in group.lines]
        yield _draft(styled, groups[start:end], header.lines.stop - start, header.phrases)
        done = at = end
    yield [line for group in groups[done:] for line in group.lines]


def _table_end(styled: StyledPage, lines: Sequence[Line], start: int) -> int:
    """Return where a table that starts here would end. A lone phrase in its first column counts only if rows follow."""
    if len(lines[start].phrases) < 2:
        return start
    if any(_stands_alone(lines[start], below) for below in lines[start + 1 : start + 2]):
        return start
    rows, end = [lines[start]], start + 1
    spans = column_spans(rows)
    for at in range(start + 1, len(lines)):
        line, gap = lines[at], gap_between(lines[at - 1], lines[at])
        if (gap > ROW_GAP and not _is_like(line, rows[-1], gap)) or _is_larger(styled, line, rows[-1]):
            break
        if len(line.phrases) > 1:
            if not _fits(line, rows[-1], spans, gap) or _starts_anew(line, rows, gap > WRAP_GAP or at > end):
                break
            rows.append(line)
            end = at + 1
            if not all(
                any(left <= each[0].x0 and each[-1].x1 <= right for left, right in spans) for each in line.phrases
            ):
                spans = column_spans([rows[0], *rows[1:][-RECENT_LINES:]])
        elif len(crossed := touched(spans, line.phrases[0])) > 1 and crossed[-1] == len(spans) - 1:
            break
        elif at == end and gap < WRAP_GAP and _continues_cell(styled, line, rows[-1], spans, gap):
            end = at + 1
        elif at - end >= LONE_LINES:
            break
    return end


def _stands_alone(line: Line, below: Line) -> bool:
    """Return whether the line is two titles at its two ends, as in a letterhead, and so not a header."""
    if len(line.phrases) > 2 or is_figure(text_of(line.phrases[-1])) or gap_between(line, below) < WRAP_GAP:
        return False
    return not is_flush(column_spans([below]), line.phrases[-1]) or abs(line.words[0].x0 - below.words[0].x0) > FLUSH


def _is_like(line: Line, row: Line, gap: float) -> bool:
    """Return whether the line ends in a figure, and has three or more phrases that are all flush with the row's."""
    if gap > WIDEST_ROW_GAP or len(line.phrases) < 3 or not is_figure(text_of(line.phrases[-1])):
        return False
    return all(is_flush(column_spans([row]), phrase) for phrase in line.phrases)


def _fits(line: Line, above: Line, spans: Sequence[Span], gap: float) -> bool:
    """Return whether each phrase lies in its own column. A row whose label overflows is known by its aligned figure."""
    reached = [touched(spans, phrase) for phrase in line.phrases]
    hit = [at for columns in reached for at in columns]
    edges = [*spans, *column_spans([above])]
    flush = [is_flush(edges, phrase) for phrase in line.phrases]
    if len(hit) == len(set(hit)) and all(len(columns) < 2 for columns in reached):
        return 2 * len(hit) >= min(len(reached), len(spans)) and (gap < WRAP_GAP or len(hit) > 1 or any(flush))
    amounts = [columns for phrase, columns in zip(line.phrases, reached, strict=True) if is_amount(text_of(phrase))]
    is_total = gap < WRAP_GAP * 2 and amounts[-1:] == reached[-1:] == [[len(spans) - 1]]
    return (has_figure(line) and flush[-1]) or is_total or sum(flush) > max(2, len(flush) / 2)


def _starts_anew(line: Line, rows: Sequence[Line], set_off: bool) -> bool:
    """Return whether the line is another table's header: words alone, set off from rows that have figures."""
    if not set_off or len(line.phrases) < min(3, len(rows[-1].phrases)) or any(map(str.isdigit, line.text)):
        return False
    return has_figure(rows[-1])


def _continues_cell(styled: StyledPage, line: Line, row: Line, spans: Sequence[Span], gap: float) -> bool:
    """Return whether a lone phrase is the next line of a cell."""
    if line.phrases[0][0].x0 > spans[0][1]:
        return True
    snug = gap < WRAP_GAP / 3 and len(touched(spans, line.phrases[0])) == 1 and not is_bold(styled.text(line.words))
    return snug and is_number(text_of(row.phrases[-1])) and line.phrases[0][0].x0 > row.phrases[0][0].x0 - FLUSH


def _is_larger(styled: StyledPage, line: Line, row: Line) -> bool:
    sizes = [[word.style.size for word in styled.text(each.words)] for each in (line, row)]
    return not is_number(line.words[-1].text) and min(sizes[0]) > LARGER * max(sizes[1])


def _is_table(lines: Sequence[Line]) -> bool:
    """Return whether there are at least two rows, whose gaps are not just the wide spaces of justified text."""
    rows = [line for line in lines if len(line.phrases) > 1]
    if len(rows) < 2 or len(column_spans(rows)) < 2:
        return False
    wide = sum(
        any(after[0].x0 - before[-1].x1 > WIDE_GAP * before[-1].size for before, after in pairwise(line.phrases))
        or has_figure(line)
        for line in rows
    )
    return wide >= 2 and 2 * wide >= len(rows)


def _belongs_above(styled: StyledPage, line: Line, below: Line, spans: Sequence[Span]) -> bool:
    """Return whether a line just above a table is part of it: a heading over several columns, or the end of a cell."""
    if gap_between(line, below) > WRAP_GAP or _is_larger(styled, line, below):
        return False
    if len(line.phrases) == 1:
        fused = is_bold(styled.text(line.words)) and len(list(cells_in(line.phrases[0], spans))) == len(spans)
        return fused or spans[0][1] < line.phrases[0][0].x0 < spans[-1][1]
    has_values = has_figure(line) or any(is_amount(word.text) or is_value(word.text) for word in line.words)
    return not has_values and len(line.phrases) <= len(spans) + 1 and len(touched(spans, line.phrases[0])) < 3


def _draft(styled: StyledPage, groups: Sequence[LineGroup], depth: int, headings: Sequence[Phrase]) -> TableDraft:
    """Return the table of these lines, of which the first `depth` may be its header."""
    spans = table_spans([group.outline for group in groups[depth if headings else 0 :]], headings)
    table_lines = [
        PrintedLine(stacked([_cells(styled, line, spans) for line in each]), whole.top, whole.bottom)
        for whole, each in groups
    ]
    header, body = stacked([line.cells for line in table_lines[:depth]]), join_wrapped(table_lines[depth:])
    headed = is_header(header, body)
    return TableDraft((styled.page.number,), spans, [header, *body] if headed else join_wrapped(table_lines), headed)


def _cells(styled: StyledPage, line: Line, spans: Sequence[Span]) -> TextRow:
    cells: list[Text] = [()] * len(spans)
    for phrase in with_whole_cells(line).phrases:
        for cell in cells_in(phrase, spans):
            cells[column_of(spans, cell)] += styled.text(cell)
    return tuple(cells)
