"""Find the columns of a table that has no rules and no template, from the way its phrases line up."""

from collections.abc import Sequence
from itertools import combinations

from .lines import Line, Phrase

Span = tuple[float, float]


def column_spans(lines: Sequence[Line]) -> list[Span]:
    """Return the left and right edge of each column that the lines' phrases fill, from left to right.

    Narrow phrases are placed first. A wide one that would join two columns which some line fills separately is a title
    or an overflow, and is left out.
    """
    phrases = [(phrase[0].x0, phrase[-1].x1, index) for index, line in enumerate(lines) for phrase in line.phrases]
    columns: list[tuple[float, float, set[int]]] = []
    for x0, x1, index in sorted(phrases, key=lambda phrase: phrase[1] - phrase[0]):
        touched = [column for column in columns if column[0] < x1 and x0 < column[1]]
        if any(one[2] & other[2] for one, other in combinations(touched, 2)):
            continue
        columns = [column for column in columns if column not in touched]
        left, right = min([x0, *(column[0] for column in touched)]), max([x1, *(column[1] for column in touched)])
        columns.append((left, right, {index}.union(*(column[2] for column in touched))))
    return sorted((left, right) for left, right, _ in columns)


def column_of(spans: Sequence[Span], phrase: Phrase) -> int:
    """Return the index of the span that the phrase overlaps most, or of the nearest if it overlaps none."""
    x0, x1 = phrase[0].x0, phrase[-1].x1
    return max(range(len(spans)), key=lambda at: min(spans[at][1], x1) - max(spans[at][0], x0))
