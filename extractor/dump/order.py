"""Find the reading order, by splitting a page into regions that are each read from top to bottom."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import median

from ..layout.lines import Line, Phrase, gap_between, text_of
from ..notation.lexer import is_figure
from ..reading.page import Word
from .markers import with_whole_cells
from .styled_page import StyledPage

PROSE_WORDS, PROSE_WIDTH = 4, 9
"""A line of running text has at least this many words, and is at least this many text heights wide."""
PROSE_SHARE = 0.35
"""A column of text has at least this share of such lines. The rest are headings, last lines and tables."""
MIN_LINES = 2
"""A gutter between columns of text has at least this many lines on each side."""
ADDRESS_LINES = 7
EDGE_POINTS = 2.0
"""Phrases that start this close together start at one edge."""
SAME_BLOCK = 0.5
"""Lines with less than this many text heights between them belong together."""


def regions(styled: StyledPage, words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    """Yield the words of each region in reading order.

    A word of size 0 stands for a ruled table, which no gutter may cross.
    """
    lines = [with_whole_cells(line) for line in styled.lines(words)]
    drawn = {word: at for at, word in enumerate(words)}
    clear = [(x, run) for x in _edges(lines) for run in _clear_runs(lines, x)]
    for x, whole in sorted(clear, key=lambda cut: -len(cut[1])):
        for run in dict.fromkeys(
            _from_right_column(lines, run, x) for run in (_drawn_apart(lines, whole, x, drawn), whole)
        ):
            if not _is_gutter(lines[run.start : run.stop], x, drawn):
                continue
            place = {word: at for at, line in enumerate(lines) for word in line.words}
            parts: list[list[Word]] = [[], [], [], []]
            for word in filter(place.__contains__, words):
                at = place[word]
                parts[0 if at < run.start else 3 if at >= run.stop else 1 if word.x0 < x else 2].append(word)
            for part in filter(None, parts):
                yield from regions(styled, part)
            return
    yield words


def _edges(lines: Sequence[Line]) -> list[float]:
    """Return a position just left of each x at which several phrases start."""
    groups: list[list[float]] = []
    for x in sorted(phrase[0].x0 for line in lines for phrase in line.phrases):
        if not groups or x - groups[-1][0] > EDGE_POINTS:
            groups.append([])
        groups[-1].append(x)
    return [group[0] - EDGE_POINTS for group in groups[1:] if len(group) >= MIN_LINES]


def _clear_runs(lines: Sequence[Line], x: float) -> Iterator[range]:
    """Yield the runs of lines that have no text at x."""
    crossed = [any(phrase[0].x0 < x < phrase[-1].x1 for phrase in line.phrases) for line in lines]
    for blocked, group in groupby(range(len(lines)), crossed.__getitem__):
        if not blocked and len(run := list(group)) >= MIN_LINES:
            yield range(run[0], run[-1] + 1)


def _drawn_apart(lines: Sequence[Line], run: range, x: float, drawn: dict[Word, int]) -> range:
    """Return the run without the lines at its ends that were drawn before or after the columns, such as table rows."""
    starts = [(at, phrase[0]) for at in run for phrase in lines[at].phrases]
    left, right = ([(at, drawn[word]) for at, word in starts if (word.x0 < x) == side] for side in (True, False))
    if not left or not right:
        return run
    middles = [median(order for _, order in side) for side in (left, right)]
    start = max((at + 1 for at, order in right if order < middles[0]), default=run.start)
    return range(start, min((at for at, order in left if order > middles[1]), default=run.stop))


def _from_right_column(lines: Sequence[Line], run: range, x: float) -> range:
    """Return the run without the lines that stand apart above the right column's start. They head both columns."""
    start = next((at for at in run if lines[at].phrases[-1][0].x0 > x), run.stop)
    while run.start < start < run.stop and gap_between(lines[start - 1], lines[start]) < SAME_BLOCK:
        start -= 1
    return range(start, run.stop)


def _is_gutter(lines: Sequence[Line], x: float, drawn: dict[Word, int]) -> bool:
    """Return whether x is a gutter between two regions.

    It is if both sides are running text, or are panels that were drawn separately and are not a table's columns.
    """
    left = [side for line in lines if (side := [phrase for phrase in line.phrases if phrase[0].x0 < x])]
    right = [side for line in lines if (side := [phrase for phrase in line.phrases if phrase[0].x0 >= x])]
    if min(len(left), len(right)) < MIN_LINES:
        return False
    prose = [_is_prose(side) for side in (left, right)]
    if all(prose):
        return True
    first, second = ([drawn[phrase[0]] for line in side for phrase in line] for side in (left, right))
    if max(first) > min(second) and max(second) > min(first):
        return False
    if any(2 * sum(is_figure(text_of(line[0])) for line in side) > len(side) for side in (left, right)):
        return False
    shared = len(left) + len(right) - len(lines)
    address = len(left) <= ADDRESS_LINES and len(left) != len(right) and all(len(line) == 1 for line in left)
    beside_table = address and 2 * sum(len(line) > 1 for line in right) > len(right)
    return any(prose) or beside_table or 2 * shared <= min(len(left), len(right))


def _is_prose(side: Sequence[Sequence[Phrase]]) -> bool:
    running = sum(all(map(_is_running, line)) for line in side)
    return running >= max(MIN_LINES, PROSE_SHARE * len(side))


def _is_running(phrase: Phrase) -> bool:
    return len(phrase) >= PROSE_WORDS and phrase[-1].x1 - phrase[0].x0 >= PROSE_WIDTH * phrase[0].size
