"""Group staggered lines. Where cells are centred in their row, a short one lies between the lines of a tall one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..layout.lines import Line, Phrase, gap_between, make_line
from .markers import with_whole_cells

OVERLAP = 0.15
"""Lines that reach more than this many text heights into each other stand side by side."""
MAX_LINES = 7
"""A longer chain is two blocks of text whose lines happen to alternate."""


class LineGroup(NamedTuple):
    outline: Line
    """The outline is one line as tall as the whole group, with the widest phrase of each cell."""
    lines: Sequence[Line]


def find_line_groups(lines: Sequence[Line]) -> Iterator[LineGroup]:
    chains: list[list[Line]] = []
    for line in lines:
        if not chains or not _is_beside(chains[-1][-1], line):
            chains.append([])
        chains[-1].append(line)
    for chain in chains:
        if 1 < len(chain) <= MAX_LINES:
            yield LineGroup(_outline(chain), chain)
        else:
            yield from (LineGroup(with_whole_cells(line), [line]) for line in chain)


def _is_beside(upper: Line, lower: Line) -> bool:
    if gap_between(upper, lower) > -OVERLAP:
        return False
    return not any(_share_width(one, other) for one in upper.phrases for other in lower.phrases)


def _share_width(one: Phrase, other: Phrase) -> bool:
    return one[0].x0 < other[-1].x1 and other[0].x0 < one[-1].x1


def _outline(lines: Sequence[Line]) -> Line:
    widest: list[Phrase] = []
    phrases = [phrase for line in lines for phrase in with_whole_cells(line).phrases]
    for phrase in sorted(phrases, key=lambda phrase: phrase[0].x0 - phrase[-1].x1):
        if not any(_share_width(phrase, other) for other in widest):
            widest.append(phrase)
    line = make_line(lines[0].page, sorted(widest, key=lambda phrase: phrase[0].x0))
    return replace(line, top=lines[0].top, bottom=lines[-1].bottom)
