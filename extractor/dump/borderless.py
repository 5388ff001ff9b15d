"""Find tables that have no grid. They are runs of lines whose phrases stand in columns."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..layout.lines import Line, Phrase, gap_between, text_of
from ..notation.lexer import is_amount, is_figure, is_number
from .columns import Span, column_spans, nearest_column
from .line_groups import LineGroup, find_line_groups
from .markers import with_whole_cells
from .model import Text, TextRow, is_bold
from .rows import WRAP_GAP, PrintedLine, TableDraft, is_header, join_wrapped, stacked
from .styled_page import StyledPage

ROW_GAP = 2.5
"""A gap of more than this many text heights ends a table, unless the next line is just like a row."""
WIDEST_ROW_GAP = 6
WIDE_GAP = 1.6
"""Justified text has no space wider than this many text heights."""
WIDE_SPACE = 0.6
"""A gap of this many text heights is more than an ordinary space, though too little to end a phrase."""
FLUSH = 1.5
"""Edges within this many points of each other are aligned."""
LARGER = 1.15
"""A line whose type is this many times the size of a table's is a title."""
MAX_HEADER_LINES, HEADING_WORDS = 4, 5
RECENT_LINES = 40
"""A line is compared with the columns of this many lines before it."""


def find_borderless(styled: StyledPage, lines: Sequence[Line]) -> Iterator[TableDraft | list[Line]]:
    """Yield the tables, and the runs of other lines between them."""
    groups = list(find_line_groups(lines))
    cells = [group.outline for group in groups]
    done = at = 0
    while at < len(cells):
        end = _table_end(styled, cells, at)
        if not _is_table(cells[at:end]):
            at += 1
            continue
        spans = column_spans(cells[at:end])
        while at > done and _belongs_above(styled, cells[at - 1], cells[at], spans):
            at -= 1
        yield [line for group in groups[done:at] for line in group.lines]
        yield _draft(styled, groups[at:end])
        done = at = end
    yield [line for group in groups[done:] for line in group.lines]


def _table_end(styled: StyledPage, lines: Sequence[Line], start: int) -> int:
    """Return where a table that starts here would end. A lone phrase in its first column counts only if rows follow."""
    if len(lines[start].phrases) < 2:
        return start
    second = lines[start + 1 : start + 2]
    if any(_stands_alone(lines[start], below) or _is_a_caption(lines[start], below) for below in second):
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
        elif len(touched := _touched(spans, line.phrases[0])) > 1 and touched[-1] == len(spans) - 1:
            break
        elif at == end and gap < WRAP_GAP and _continues_cell(styled, line, rows[-1], spans, gap):
            end = at + 1
        elif at - end >= MAX_HEADER_LINES:
            break
    return end


def _stands_alone(line: Line, below: Line) -> bool:
    """Return whether the line is two titles at its two ends, as in a letterhead, and so not a header."""
    if len(line.phrases) > 2 or is_figure(text_of(line.phrases[-1])) or gap_between(line, below) < WRAP_GAP:
        return False
    return not _is_flush(column_spans([below]), line.phrases[-1]) or abs(line.words[0].x0 - below.words[0].x0) > FLUSH


def _is_a_caption(line: Line, below: Line) -> bool:
    """Return whether the line states amounts in running words, above a line of headings."""
    has_headings = len(below.phrases) > 2 and not any(map(str.isdigit, below.text))
    has_cells = any(is_figure(text_of(phrase)) for phrase in line.phrases)
    return has_headings and not has_cells and any(is_amount(word.text) for word in line.words)


def _is_like(line: Line, row: Line, gap: float) -> bool:
    """Return whether the line ends in a figure, and has three or more phrases that are all flush with the row's."""
    if gap > WIDEST_ROW_GAP or len(line.phrases) < 3 or not is_figure(text_of(line.phrases[-1])):
        return False
    return all(_is_flush(column_spans([row]), phrase) for phrase in line.phrases)


def _touched(spans: Sequence[Span], phrase: Phrase) -> list[int]:
    return [at for at, (left, right) in enumerate(spans) if left < phrase[-1].x1 and phrase[0].x0 < right]


def _is_flush(spans: Sequence[Span], phrase: Phrase) -> bool:
    x0, x1 = phrase[0].x0, phrase[-1].x1
    return any(min(abs(x0 - left), abs(x1 - right), abs(x0 + x1 - left - right) / 2) < FLUSH for left, right in spans)


def _fits(line: Line, above: Line, spans: Sequence[Span], gap: float) -> bool:
    """Return whether each phrase lies in its own column. A row whose label overflows is known by its aligned figure."""
    touched = [_touched(spans, phrase) for phrase in line.phrases]
    hit = [at for columns in touched for at in columns]
    edges = [*spans, *column_spans([above])]
    flush = [_is_flush(edges, phrase) for phrase in line.phrases]
    if len(hit) == len(set(hit)) and all(len(columns) < 2 for columns in touched):
        return 2 * len(hit) >= min(len(touched), len(spans)) and (gap < WRAP_GAP or len(hit) > 1 or any(flush))
    figures = any(is_figure(text_of(phrase)) for phrase in line.phrases)
    amounts = [columns for phrase, columns in zip(line.phrases, touched, strict=True) if is_amount(text_of(phrase))]
    is_total = gap < WRAP_GAP * 2 and amounts[-1:] == touched[-1:] == [[len(spans) - 1]]
    return (figures and flush[-1]) or is_total or sum(flush) > max(2, len(flush) / 2)


def _starts_anew(line: Line, rows: Sequence[Line], set_off: bool) -> bool:
    """Return whether the line is another table's header: words alone, set off from rows that have figures."""
    if not set_off or len(line.phrases) < min(3, len(rows[-1].phrases)) or any(map(str.isdigit, line.text)):
        return False
    return any(is_figure(text_of(phrase)) for phrase in rows[-1].phrases)


def _continues_cell(styled: StyledPage, line: Line, row: Line, spans: Sequence[Span], gap: float) -> bool:
    """Return whether a lone phrase is the next line of a cell."""
    if line.phrases[0][0].x0 > spans[0][1]:
        return True
    snug = gap < WRAP_GAP / 3 and len(_touched(spans, line.phrases[0])) == 1 and not is_bold(styled.text(line.words))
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
        or any(is_figure(text_of(phrase)) for phrase in line.phrases)
        for line in rows
    )
    return wide >= 2 and 2 * wide >= len(rows)


def _belongs_above(styled: StyledPage, line: Line, below: Line, spans: Sequence[Span]) -> bool:
    """Return whether a line just above a table is part of it: a heading over several columns, or the end of a cell."""
    if gap_between(line, below) > WRAP_GAP or _is_larger(styled, line, below) or _is_a_caption(line, below):
        return False
    if len(line.phrases) == 1:
        fused = is_bold(styled.text(line.words)) and len(list(_pieces(line.phrases[0], spans))) == len(spans)
        return fused or spans[0][1] < line.phrases[0][0].x0 < spans[-1][1]
    named = any(is_figure(text_of(phrase)) for phrase in line.phrases)
    return not named and len(line.phrases) <= len(spans) + 1 and len(_touched(spans, line.phrases[0])) < 3


def _draft(styled: StyledPage, groups: Sequence[LineGroup]) -> TableDraft:
    lines = [group.outline for group in groups]
    depth = _header_depth(lines)
    spans = _spans(lines[:depth], lines[depth:])
    table_lines = [
        PrintedLine(stacked([_cells(styled, line, spans) for line in each]), whole.top, whole.bottom)
        for whole, each in groups
    ]
    header, body = stacked([line.cells for line in table_lines[: depth or 1]]), join_wrapped(table_lines[depth or 1 :])
    headed = is_header(header, body)
    return TableDraft((styled.page.number,), spans, [header, *body] if headed else join_wrapped(table_lines), headed)


def _header_depth(lines: Sequence[Line]) -> int:
    """Return how many lines come before the first figure, less any that begin the first row."""
    first = next((at for at, line in enumerate(lines) if any(is_figure(text_of(each)) for each in line.phrases)), 0)
    if first > MAX_HEADER_LINES:
        return 1
    while first > 1 and _begins_rows(lines[first - 1], lines[first - 2]):
        first -= 1
    return first


def _begins_rows(line: Line, above: Line) -> bool:
    """Return whether a line stands apart from the headings above it, or is a sentence that is longer than its own."""
    if gap_between(above, line) > WRAP_GAP / 3:
        return len(line.phrases) <= len(above.phrases)
    is_longer = len(line.words) > max(HEADING_WORDS, len(above.phrases[0]))
    return len(line.phrases) == 1 and is_longer and line.text[0].isupper()


def _spans(header: Sequence[Line], body: Sequence[Line]) -> list[Span]:
    """Return the columns. The headings show which stretches of the page are one column.

    A heading may miss its column, as a left-aligned one over short numbers does. And wide spaces in a description may
    line up, in a stretch that has no heading.
    """
    spans = column_spans([line for line in (*header, *body) if len(line.phrases) > 1])
    spans = sorted(
        spans + column_spans([line for line in body if not _touched(spans, line.phrases[0]) and len(line.phrases) == 1])
    )
    names, cells = _texts(header, spans), _texts(body, spans)
    merged = [spans[0]]
    owner = 0
    for at, span in enumerate(spans[1:], 1):
        missed = bool(names[owner]) != bool(names[at]) and all(bool(names[n]) != bool(cells[n]) for n in (owner, at))
        overflow = sum(map(bool, names)) > 2 and names[owner] and not names[at] and _is_overflow(cells, owner, at)
        if (missed and owner == at - 1) or overflow:
            merged[-1] = merged[-1][0], span[1]
        else:
            merged.append(span)
            owner = at
    return [part for span in merged for part in _parted(span, header, body)]


def _parted(span: Span, header: Sequence[Line], body: Sequence[Line]) -> list[Span]:
    """Part two columns that nearly touch: a stacked heading, flush right, ends inside a phrase, and no word crosses."""
    phrases = [each for line in header for each in line.phrases if _touched([span], each)]
    for phrase in phrases:
        for last, word in pairwise(phrase):
            ends_there = (each for each in phrases if abs(each[-1].x1 - last.x1) < FLUSH)
            if any(abs(each[0].x0 - phrase[0].x0) > FLUSH for each in ends_there):
                gap = (last.x1 + word.x0) / 2
                words = (each for line in body if len(line.phrases) > 1 for each in line.words)
                if span[0] < gap < span[1] and not any(each.x0 < gap < each.x1 for each in words):
                    return [(span[0], last.x1), (word.x0, span[1])]
    return [span]


def _texts(lines: Sequence[Line], spans: Sequence[Span]) -> list[list[str]]:
    texts: list[list[str]] = [[] for _ in spans]
    for phrase in (phrase for line in lines for phrase in line.phrases if _touched(spans, phrase)):
        texts[nearest_column(spans, phrase)].append(text_of(phrase))
    return texts


def _is_overflow(cells: Sequence[Sequence[str]], owner: int, at: int) -> bool:
    """Return whether a stretch continues the text column before it: it has no amounts, and no figure in most rows."""
    if any(map(is_amount, cells[at])) or 2 * sum(map(is_figure, cells[owner])) > len(cells[owner]):
        return False
    return 2 * sum(map(is_figure, cells[at])) < max(map(len, cells))


def _cells(styled: StyledPage, line: Line, spans: Sequence[Span]) -> TextRow:
    cells: list[Text] = [()] * len(spans)
    for phrase in with_whole_cells(line).phrases:
        for piece in _pieces(phrase, spans):
            flush = [at for at in _touched(spans, piece) if abs(spans[at][0] - piece[0].x0) < FLUSH]
            cells[flush[0] if flush and not is_number(text_of(piece)) else nearest_column(spans, piece)] += styled.text(
                piece
            )
    return tuple(cells)


def _pieces(phrase: Phrase, spans: Sequence[Span]) -> Iterator[Phrase]:
    """Split a phrase into cells that nearly touch.

    A cell ends where a word starts a column, where a number ends one, or at a wide space between two columns.
    """
    start = 0
    for at, (last, word) in enumerate(pairwise(phrase), 1):
        wide = word.x0 - last.x1 > WIDE_SPACE * word.size
        for (_, end), (left, right) in pairwise(spans):
            flush = abs(word.x0 - left) < FLUSH / 3 or (abs(word.x1 - right) < FLUSH and is_number(word.text))
            if phrase[start].x0 < end and (flush or (wide and end < word.x0 and last.x1 < left < word.x1)):
                yield phrase[start:at]
                start = at
    yield phrase[start:]
