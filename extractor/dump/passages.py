"""Group lines of prose into passages. Each passage becomes a paragraph, a heading or a list's item."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ..layout.lines import Line, make_line
from .markers import has_marker, is_bullet
from .model import Style, Text, is_bold, usual_style
from .styled_page import StyledPage

LEADING = (1.25, 2.1)
"""The distance between a paragraph's lines is taken to lie in this range of font sizes."""
PARAGRAPH_GAP = 0.25
"""A gap that is this many font sizes more than the usual one starts a paragraph."""
INDENT = 0.7
"""Lines that start within this many font sizes of each other are flush."""
SAME_SIZE = 0.07
"""Sizes that differ by less than this share are one size."""
RAGGED = 0.12
"""A wrapped line may leave this share of its width free, beyond the room for the next word."""
FAR = 4
"""No space within a sentence is this many text heights wide."""
MIN_MEASURE = (14, 8)
"""Lines narrower than this many font sizes were broken by hand. The first is for a few lines, the second for more."""
FEW_LINES = 7
LONG_WORDS = 25
"""This many words with no full stop at their end are an unfinished paragraph, not a label."""


@dataclass(frozen=True, slots=True)
class Passage:
    page: int
    lines: tuple[Text, ...]
    marked: bool
    """This is true if the first word looks like a list's marker."""
    indent: float
    """The indent is in points from the left of the column."""
    indented: bool
    """This is true if the first line starts further right than the second."""
    top: float
    open: bool
    """This is true if the last line is full, so that the passage may go on in the next column."""

    @property
    def text(self) -> Text:
        return sum(self.lines, ())

    @property
    def style(self) -> Style:
        return usual_style(self.text)


def find_passages(styled: StyledPage, lines: Sequence[Line], left: float) -> Iterator[Passage]:
    """Yield the passages of these lines. `left` is the edge of the column that they stand in."""
    for run in _runs(styled, [part for line in lines for part in _parted(styled, line)]):
        right = max(line.words[-1].x1 for line in run)
        if right - min(line.words[0].x0 for line in run) < MIN_MEASURE[len(run) > FEW_LINES] * _size(styled, run[0]):
            right = math.inf
        group = [run[0]]
        for line in run[1:]:
            if _starts_passage(styled, group, line, right):
                yield _passage(styled, group, left, right)
                group = []
            group.append(line)
        yield _passage(styled, group, left, right)


def join_continued(before: Passage, after: Passage) -> Passage | None:
    """Return the two as one if a paragraph runs from the end of one column or page into the next, or else None."""
    if not before.open or (before.page == after.page and after.top > before.top) or (before.marked and after.marked):
        return None
    goes_on = after.text[0].text[0].islower() or (len(before.text) > LONG_WORDS and not after.marked)
    mid_sentence = goes_on and not before.text[-1].text.rstrip("\"'’”)").endswith((".", "!", "?", ":"))
    flush = before.indented and not after.marked and after.indent < INDENT * after.style.size
    if before.style[:2] != after.style[:2] or not (mid_sentence or flush):
        return None
    lines = (*before.lines[:-1], before.lines[-1] + after.lines[0], *after.lines[1:])
    return replace(before, lines=lines, top=after.top, open=after.open)


def _size(styled: StyledPage, line: Line) -> float:
    return usual_style(styled.text(line.words)).size or line.height


def _parted(styled: StyledPage, line: Line) -> list[Line]:
    """Split the line if its phrases differ in size and stand far apart, as the parts of a letterhead do."""
    parts = [make_line(line.page, [phrase]) for phrase in line.phrases]
    apart = all(
        after.words[0].x0 - before.words[-1].x1 > FAR * after.height and _size(styled, before) != _size(styled, after)
        for before, after in pairwise(parts)
    )
    return parts if apart else [line]


def _runs(styled: StyledPage, lines: Sequence[Line]) -> Iterator[Sequence[Line]]:
    """Yield the runs of lines that have one size and no extra space between them."""
    sizes = [_size(styled, line) for line in lines]
    steps = [
        (lower.words[0].baseline - upper.words[0].baseline) / size
        for (upper, lower), size in zip(pairwise(lines), sizes[1:], strict=True)
    ]
    usual = sorted(steps)[len(steps) // 4] if len(steps) > 2 else 0
    leading = max(usual if usual < LEADING[1] else 0, LEADING[0])
    start = 0
    for at, step in enumerate(steps, 1):
        if step > leading + PARAGRAPH_GAP or abs(sizes[at] - sizes[at - 1]) > SAME_SIZE * sizes[at]:
            yield lines[start:at]
            start = at
    if lines:
        yield lines[start:]


def _wraps(above: Line, line: Line, right: float) -> bool:
    """Return whether the line above ended because the next word had no room."""
    first, last = line.words[0], above.words[-1]
    return right - last.x1 < first.x1 - first.x0 + RAGGED * (right - above.words[0].x0)


def _starts_passage(styled: StyledPage, group: Sequence[Line], line: Line, right: float) -> bool:
    above, slack = group[-1], INDENT * _size(styled, line)
    wraps, shift = _wraps(above, line, right), line.words[0].x0 - above.words[0].x0
    ended = above.text.endswith((".", ":", "!", "?"))
    if has_marker(line):
        in_list = has_marker(group[0]) and (len(group) == 1 or abs(shift) > slack)
        return is_bullet(line.words[0].text) or in_list or ended or not wraps or shift > slack
    if has_marker(group[0]):
        return not wraps and line.words[0].x0 < group[0].words[0].x0 + slack
    if is_bold(styled.text(above.words)) != is_bold(styled.text(line.words)) and not wraps:
        return True
    return shift > slack and (ended or (len(group) > 1 and not wraps))


def _passage(styled: StyledPage, group: Sequence[Line], left: float, right: float) -> Passage:
    texts = [styled.text(group[0].words)]
    for above, line in pairwise(group):
        texts.append((texts.pop() if _wraps(above, line, right) else ()) + styled.text(line.words))
    start = group[0].words[0].x0
    return Passage(
        page=styled.page.number,
        lines=tuple(texts),
        marked=has_marker(group[0]),
        indent=start - left,
        indented=start > group[:2][-1].words[0].x0 + INDENT * _size(styled, group[0]),
        top=group[0].top,
        open=_wraps(group[-1], group[-1], right),
    )
