"""Lines of prose into passages: what will be a paragraph, a heading or a list's item."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ..layout.lines import Line, make_line
from .markers import has_marker, is_bullet
from .model import Style, Text, is_bold, usual_style
from .sheet import Sheet

LEADING = (1.25, 2.1)
"""In font sizes. The distance between a paragraph's lines is taken to lie between these."""
PARAGRAPH_GAP = 0.25
"""In font sizes. So much more than the usual distance starts a paragraph."""
INDENT = 0.7
"""In font sizes. Lines that start closer together than this are flush."""
SAME_SIZE = 0.07
"""Sizes that differ by less than this share are one size."""
RAGGED = 0.12
"""A wrapped line may leave this share of its width free, beyond the room for the next word."""
FAR = 4
"""In text heights. No space within a sentence is this wide."""
MIN_MEASURE = (14, 8)
"""In font sizes. Narrower lines were broken by hand: in a block of a few lines, and in a longer one."""
FEW_LINES = 7
LONG_WORDS = 25
"""So many words with no full stop at their end are an unfinished paragraph, not a label."""


@dataclass(frozen=True, slots=True)
class Passage:
    page: int
    lines: tuple[Text, ...]
    marked: bool
    """Does its first word look like a list's marker?"""
    indent: float
    """In points from the left of its column."""
    indented: bool
    """Does its first line start further right than its second?"""
    top: float
    open: bool
    """Is its last line full, so that it may go on in the next column?"""

    @property
    def text(self) -> Text:
        return sum(self.lines, ())

    @property
    def style(self) -> Style:
        return usual_style(self.text)


def find_passages(sheet: Sheet, lines: Sequence[Line], left: float) -> Iterator[Passage]:
    """`left` is the edge of the column that the lines stand in."""
    for run in _runs(sheet, [part for line in lines for part in _parted(sheet, line)]):
        right = max(line.words[-1].x1 for line in run)
        if right - min(line.words[0].x0 for line in run) < MIN_MEASURE[len(run) > FEW_LINES] * _size(sheet, run[0]):
            right = math.inf
        group = [run[0]]
        for line in run[1:]:
            if _starts_passage(sheet, group, line, right):
                yield _passage(sheet, group, left, right)
                group = []
            group.append(line)
        yield _passage(sheet, group, left, right)


def carried_on(before: Passage, after: Passage) -> Passage | None:
    """The two as one, if a paragraph runs from the end of one column or page into the next."""
    if not before.open or (before.page == after.page and after.top > before.top) or (before.marked and after.marked):
        return None
    goes_on = after.text[0].text[0].islower() or (len(before.text) > LONG_WORDS and not after.marked)
    mid_sentence = goes_on and not before.text[-1].text.rstrip("\"'’”)").endswith((".", "!", "?", ":"))
    flush = before.indented and not after.marked and after.indent < INDENT * after.style.size
    if before.style[:2] != after.style[:2] or not (mid_sentence or flush):
        return None
    lines = (*before.lines[:-1], before.lines[-1] + after.lines[0], *after.lines[1:])
    return replace(before, lines=lines, top=after.top, open=after.open)


def _size(sheet: Sheet, line: Line) -> float:
    return usual_style(sheet.text(line.words)).size or line.height


def _parted(sheet: Sheet, line: Line) -> list[Line]:
    """Phrases of different sizes that stand far apart share a line by chance, as in a letterhead."""
    parts = [make_line(line.page, [phrase]) for phrase in line.phrases]
    apart = all(
        after.words[0].x0 - before.words[-1].x1 > FAR * after.height and _size(sheet, before) != _size(sheet, after)
        for before, after in pairwise(parts)
    )
    return parts if apart else [line]


def _runs(sheet: Sheet, lines: Sequence[Line]) -> Iterator[Sequence[Line]]:
    """Lines of one size, with no extra space between them."""
    sizes = [_size(sheet, line) for line in lines]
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
    """Did the line above end because the next word had no room?"""
    first, last = line.words[0], above.words[-1]
    return right - last.x1 < first.x1 - first.x0 + RAGGED * (right - above.words[0].x0)


def _starts_passage(sheet: Sheet, group: Sequence[Line], line: Line, right: float) -> bool:
    above, slack = group[-1], INDENT * _size(sheet, line)
    wraps, shift = _wraps(above, line, right), line.words[0].x0 - above.words[0].x0
    ended = above.text.endswith((".", ":", "!", "?"))
    if has_marker(line):
        in_list = has_marker(group[0]) and (len(group) == 1 or abs(shift) > slack)
        return is_bullet(line.words[0].text) or in_list or ended or not wraps or shift > slack
    if has_marker(group[0]):
        return not wraps and line.words[0].x0 < group[0].words[0].x0 + slack
    if is_bold(sheet.text(above.words)) != is_bold(sheet.text(line.words)) and not wraps:
        return True
    return shift > slack and (ended or (len(group) > 1 and not wraps))


def _passage(sheet: Sheet, group: Sequence[Line], left: float, right: float) -> Passage:
    texts = [sheet.text(group[0].words)]
    for above, line in pairwise(group):
        texts.append((texts.pop() if _wraps(above, line, right) else ()) + sheet.text(line.words))
    start = group[0].words[0].x0
    return Passage(
        page=sheet.page.number,
        lines=tuple(texts),
        marked=has_marker(group[0]),
        indent=start - left,
        indented=start > group[:2][-1].words[0].x0 + INDENT * _size(sheet, group[0]),
        top=group[0].top,
        open=_wraps(group[-1], group[-1], right),
    )
