"""Find the columns of a table that has no rules, from the way its text lines up."""

from collections.abc import Iterable, Sequence
from itertools import combinations, repeat

from ..layout.lines import Line, Phrase

Span = tuple[float, float]
"""A span is the left and right edge of something, in points."""


def overlap(one: Span, other: Span) -> float:
    """Return the width that two spans share. It is negative, by their distance, if they are apart."""
    return min(one[1], other[1]) - max(one[0], other[0])


def align(spans: Iterable[Span], lines: Iterable[int] | None = None) -> list[Span]:
    """Return the columns that the spans form, from left to right.

    Narrow spans are placed first. A wide one that would join two columns is a title, a total or an overflow, and is
    left out. If `lines` gives each span's line, it may join columns that no line fills separately.
    """
    placed = dict.fromkeys(zip(spans, repeat(0) if lines is None else lines, strict=False))
    columns: dict[Span, set[int]] = {}
    for span, line in sorted(placed, key=lambda pair: pair[0][1] - pair[0][0]):
        touched = [column for column in columns if overlap(column, span) > 0]
        if not any(columns[one] & columns[other] for one, other in combinations(touched, 2)):
            lefts, rights = zip(span, *touched, strict=True)
            columns[min(lefts), max(rights)] = {line}.union(*map(columns.pop, touched))
    return sorted(columns)


def column_spans(lines: Sequence[Line]) -> list[Span]:
    """Return the columns that the lines' phrases fill."""
    indexes = (index for index, line in enumerate(lines) for _ in line.phrases)
    return align((_span_of(phrase) for line in lines for phrase in line.phrases), indexes)


def nearest_column(columns: Sequence[Span], phrase: Phrase) -> int:
    """Return the index of the column that the phrase overlaps most, or of the nearest if it overlaps none."""
    return max(range(len(columns)), key=lambda at: overlap(columns[at], _span_of(phrase)))


def _span_of(phrase: Phrase) -> Span:
    return phrase[0].x0, phrase[-1].x1
