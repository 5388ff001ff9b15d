"""Turn the bullets that a PDF draws as shapes into words."""

from collections.abc import Sequence

from ..reading.page import Word
from ..reading.shapes import STRAIGHT
from ..validators.records import Box

DOT_REACH = 1.5
"""A bullet is at most this many text heights from its item's first word."""


def with_bullets(words: Sequence[Word], dots: Sequence[Box]) -> list[Word]:
    """Return the words, with a bullet for each dot that has text close on its right and none close on its left."""
    marked = list(words)
    for x0, top, x1, bottom in dots:
        level = [word for word in marked if word.top < top and bottom < word.baseline + STRAIGHT]
        near = [word for word in level if x0 - DOT_REACH * word.size < word.x1 and word.x0 < x1 + DOT_REACH * word.size]
        if near and (first := min(near, key=lambda word: word.x0)).x0 > x1:
            marked.insert(marked.index(first), first._replace(text="•", x0=x0, x1=x1))
    return marked
