"""Find the reading order, by splitting a page into regions that are each read from top to bottom."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from statistics import median

from ..layout.lines import Line, Phrase, gap_between, text_of
from ..notation.lexer import is_figure
from ..reading.page import Word
from ..reading.shapes import STRAIGHT
from ..validators.records import Box, enclose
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
WIDE_RULE = 0.9
"""A level rule across this share of a region ends its columns."""
SAME_BLOCK = 0.5
"""Lines with less than this many text heights between them belong together."""


def regions(styled: StyledPage, words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    """Yield the words of each region in reading order.

    A word of size 0 stands for a ruled table, which no gutter may cross.
    """
    lines = [with_whole_cells(line) for line in styled.lines(words)]
    drawn = {word: at for at, word in enumerate(words)}
    for x, run in _ruled_gutters(styled, lines):
        yield from _divided(styled, words, lines, x, run)
        return
    clear = [(x, run) for x in _edges(lines) for run in _clear_runs(styled, lines, x)]
    for x, whole in sorted(clear, key=lambda cut: -len(cut[1])):
        for run in dict.fromkeys(
            _from_right_column(lines, run, x) for run in (_drawn_apart(lines, whole, x, drawn), whole)
        ):
            if _is_gutter(lines[run.start : run.stop], x, drawn):
                yield from _divided(styled, words, lines, x, run)
                return
    yield words


def _divided(
    styled: StyledPage, words: Sequence[Word], lines: Sequence[Line], x: float, run: range
) -> Iterator[Sequence[Word]]:
    """Yield the regions above a gutter, at its left, at its right and below it."""
    place = {word: at for at, line in enumerate(lines) for word in line.words}
    parts: list[list[Word]] = [[], [], [], []]
    for word in filter(place.__contains__, words):
        at = place[word]
        parts[0 if at < run.start else 3 if at >= run.stop else 1 if word.x0 < x else 2].append(word)
    for part in filter(None, parts):
        yield from regions(styled, part)


def _ruled_gutters(styled: StyledPage, lines: Sequence[Line]) -> Iterator[tuple[float, range]]:
    """Yield each lone upright rule that parts two boxes, with the lines beside it.

    One between a table's columns has text on both sides in nearly every line.
    """
    upright: list[Box] = []
    for rule in sorted((each for each in styled.rules if each[3] - each[1] > each[2] - each[0]), key=itemgetter(0, 1)):
        # A rule may be drawn in pieces, one for each line beside it.
        goes_on = upright and abs(upright[-1][0] - rule[0]) < STRAIGHT and rule[1] - upright[-1][1] >= 0
        upright.append(enclose([upright.pop(), rule]) if goes_on and rule[1] < upright[-1][3] + STRAIGHT else rule)
    for x, top, _, bottom in upright:
        if any(abs(other[0] - x) > 2 * EDGE_POINTS and other[1] < bottom and top < other[3] for other in upright):
            continue
        beside = [at for at, line in enumerate(lines) if top < (line.top + line.bottom) / 2 < bottom]
        phrases = [phrase for at in beside for phrase in lines[at].phrases]
        sides = [{phrase[0].x0 < x for phrase in lines[at].phrases} for at in beside]
        is_clear = not any(phrase[0].x0 < x < phrase[-1].x1 for phrase in phrases)
        right = [phrase for phrase in phrases if phrase[0].x0 > x]
        is_box = 4 * sides.count({True, False}) <= 3 * len(sides) and not all(is_figure(text_of(p)) for p in right)
        if is_clear and is_box and len(sides) > MIN_LINES and len(right) < len(phrases):
            yield x, range(beside[0], beside[-1] + 1)


def _edges(lines: Sequence[Line]) -> list[float]:
    """Return a position just left of each x at which several phrases start."""
    groups: list[list[float]] = []
    for x in sorted(phrase[0].x0 for line in lines for phrase in line.phrases):
        if not groups or x - groups[-1][0] > EDGE_POINTS:
            groups.append([])
        groups[-1].append(x)
    return [group[0] - EDGE_POINTS for group in groups[1:] if len(group) >= MIN_LINES]


def _clear_runs(styled: StyledPage, lines: Sequence[Line], x: float) -> Iterator[range]:
    """Yield the runs of lines that have no text at x, and no wide rule between them."""
    crossed = [any(phrase[0].x0 < x < phrase[-1].x1 for phrase in line.phrases) for line in lines]
    left, right = min(line.words[0].x0 for line in lines), max(line.words[-1].x1 for line in lines)
    across = sorted(
        rule[1] for rule in styled.rules if rule[2] - rule[0] > WIDE_RULE * (right - left) and rule[0] < x < rule[2]
    )
    for (blocked, _), group in groupby(range(len(lines)), lambda at: (crossed[at], bisect(across, lines[at].top))):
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
