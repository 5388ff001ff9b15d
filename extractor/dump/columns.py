"""Find the columns of a table that has no rules, from the reader's alignments and headings."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from ..judgement.alignment import PRINT_SLACK, TEXT_EDGES, columns_of
from ..judgement.pieces import Piece
from ..layout.lines import Line, Phrase, text_of
from ..notation.lexer import is_amount, is_figure, is_number
from ..tables.headers import Span, overlap, usual_span

WIDE_SPACE = 0.6
"""A gap of this many text heights is more than an ordinary space, though too little to end a phrase."""
FLUSH = 1.5
"""Edges within this many points of each other are aligned."""
HEADER = -1
"""All headings count as being on this line."""

Column = list[Piece]


def column_spans(lines: Sequence[Line]) -> list[Span]:
    return list(find_columns(lines))


def find_columns(lines: Sequence[Line], headings: Sequence[Phrase] = ()) -> dict[Span, Column]:
    """Return the columns that the lines' phrases fill, from left to right.

    Phrases that share an edge or their centre stay together. Narrow groups are placed first, by their usual width.
    Then each phrase may widen its column.
    """
    cells = [_cell(phrase, at) for at, line in enumerate(lines) for phrase in line.phrases]
    groups = [*columns_of(cells, TEXT_EDGES, PRINT_SLACK), *([_cell(phrase, HEADER)] for phrase in headings)]
    columns: dict[Span, Column] = {}
    for span, group in sorted(((usual_span(each), each) for each in groups), key=lambda pair: pair[0][1] - pair[0][0]):
        _place(columns, span, group)
    for cell in sorted(cells, key=lambda cell: cell.x1 - cell.x0):
        if not any(left <= cell.x0 and cell.x1 <= right for left, right in columns):
            _place(columns, (cell.x0, cell.x1), [cell])
    return {span: list(dict.fromkeys(columns[span])) for span in sorted(columns)}


def table_spans(rows: Sequence[Line], headings: Sequence[Phrase]) -> list[Span]:
    """Return a table's columns. A line of one phrase makes a column only where no other line has text."""
    full = [line for line in rows if len(line.phrases) > 1]
    spans = list(find_columns(full, headings))
    alone = [line for line in rows if len(line.phrases) == 1 and not touched(spans, line.phrases[0])]
    spans = _under_headings(
        sorted(spans + column_spans(alone)), headings, [each for line in rows for each in line.phrases]
    )
    return [part for span in spans for part in _parted(span, headings, full)]


def _cell(phrase: Phrase, at: int) -> Piece:
    return Piece(at, 0, phrase, text_of(phrase), phrase[0].x0, phrase[-1].x1, True, True)


def _place(columns: dict[Span, Column], span: Span, cells: Column) -> None:
    """Join the cells with the columns that they touch, unless a line fills those separately.

    Then they are a title, a total or an overflow, and are left out.
    """
    near = [other for other in columns if overlap(other, span) > 0]
    lines = [{cell.at for cell in columns[other]} for other in near]
    if all(one.isdisjoint(other) for one, other in combinations(lines, 2)):
        lefts, rights = zip(span, *near, strict=True)
        columns[min(lefts), max(rights)] = [cell for own in (cells, *map(columns.pop, near)) for cell in own]


def _under_headings(spans: Sequence[Span], headings: Sequence[Phrase], cells: Sequence[Phrase]) -> list[Span]:
    """Return the spans with those joined that the headings show to be one column.

    A heading may miss its column, as a left-aligned one over short numbers does. And wide spaces in a description may
    line up, in a stretch that has no heading.
    """
    headed, texts = list(map(bool, _texts(headings, spans))), _texts(cells, spans)
    joined: list[Span] = []
    owner = 0
    for at, span in enumerate(spans):
        is_missed = (
            owner == at - 1 and headed[owner] != headed[at] and all(headed[n] != bool(texts[n]) for n in (owner, at))
        )
        is_overflow = sum(headed) > 2 and headed[owner] and not headed[at] and _is_overflow(texts, owner, at)
        if is_missed or is_overflow:
            joined[-1] = joined[-1][0], span[1]
        else:
            joined.append(span)
            owner = at
    return joined


def _texts(phrases: Sequence[Phrase], spans: Sequence[Span]) -> list[list[str]]:
    texts: list[list[str]] = [[] for _ in spans]
    for phrase in (phrase for phrase in phrases if touched(spans, phrase)):
        texts[_nearest(spans, phrase)].append(text_of(phrase))
    return texts


def _is_overflow(texts: Sequence[Sequence[str]], owner: int, at: int) -> bool:
    """Return whether a stretch continues the text column before it: it has no amounts, and no figure in most rows."""
    if any(map(is_amount, texts[at])) or 2 * sum(map(is_figure, texts[owner])) > len(texts[owner]):
        return False
    return 2 * sum(map(is_figure, texts[at])) < max(map(len, texts))


def _parted(span: Span, headings: Sequence[Phrase], rows: Sequence[Line]) -> list[Span]:
    """Part two columns that nearly touch: a stacked heading, flush right, ends inside a phrase, and no word crosses."""
    phrases = [each for each in headings if touched([span], each)]
    for phrase in phrases:
        for last, word in pairwise(phrase):
            ends_there = (each for each in phrases if abs(each[-1].x1 - last.x1) < FLUSH)
            if any(abs(each[0].x0 - phrase[0].x0) > FLUSH for each in ends_there):
                gap = (last.x1 + word.x0) / 2
                words = (each for line in rows for each in line.words)
                if span[0] < gap < span[1] and not any(each.x0 < gap < each.x1 for each in words):
                    return [(span[0], last.x1), (word.x0, span[1])]
    return [span]


def touched(spans: Sequence[Span], phrase: Phrase) -> list[int]:
    return [at for at, (left, right) in enumerate(spans) if left < phrase[-1].x1 and phrase[0].x0 < right]


def is_flush(spans: Sequence[Span], phrase: Phrase) -> bool:
    x0, x1 = phrase[0].x0, phrase[-1].x1
    return any(min(abs(x0 - left), abs(x1 - right), abs(x0 + x1 - left - right) / 2) < FLUSH for left, right in spans)


def column_of(spans: Sequence[Span], cell: Phrase) -> int:
    """Return the index of the column at whose edge a text begins, or else of the one that the cell overlaps most."""
    flush = [at for at in touched(spans, cell) if abs(spans[at][0] - cell[0].x0) < FLUSH]
    return flush[0] if flush and not is_number(text_of(cell)) else _nearest(spans, cell)


def _nearest(spans: Sequence[Span], cell: Phrase) -> int:
    return max(range(len(spans)), key=lambda at: overlap(spans[at], (cell[0].x0, cell[-1].x1)))


def cells_in(phrase: Phrase, spans: Sequence[Span]) -> Iterator[Phrase]:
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
