"""Find the texts that may be a figure's label, by where they stand. Their meaning plays no part."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from ..layout.alignment import overlap
from ..layout.fields import BELOW_REACH, NEAR_LINES, NEAR_REACH
from ..layout.header import LINE_GAP
from ..notation.currencies import currencies_of
from .pieces import CutLine, Piece, gap

LEVEL = -0.4
"""In text heights. Lines that overlap by more than this stand side by side."""
STACK_LINES = 6
"""A label is at most so many lines above its figure."""


class Caption(NamedTuple):
    """A possible label. One that is stacked over lines has several pieces, from the top down."""

    direction: Literal["right_of", "below", "near", "left_of"]
    """Where the figure stands, seen from the label."""
    pieces: tuple[Piece, ...]

    @property
    def text(self) -> str:
        return " ".join(piece.text for piece in self.pieces)


def captions(lines: Sequence[CutLine], figure: Piece) -> list[Caption]:
    """Return the possible labels of a figure, the likeliest first."""
    beside, above = list(_beside(lines, figure)), list(_above(lines, figure))
    row = [piece for piece in lines[figure.at].pieces if piece.x1 <= figure.x0 and piece.is_money]
    # In a row of several figures, the text at the left names the row, and the heading names the figure.
    headed = above and all(len(line.money) != 1 for line in lines[above[0].pieces[-1].at : figure.at])
    found = (
        [*above, *beside]
        if row and headed and not (beside and beside[0].pieces[-1].x0 > row[-1].x0)
        else [*beside, *above]
    )
    after = [piece for piece in lines[figure.at].texts if piece.x0 >= figure.x1 and _is_wordy(piece)]
    return [*found, *_near(lines, figure, found), *(Caption("left_of", (piece,)) for piece in after[:1])]


def _is_wordy(piece: Piece) -> bool:
    letters = sum(map(str.isalpha, piece.text))
    is_code = " " not in piece.text and sum(map(str.isdigit, piece.text)) > letters
    return piece.is_text and letters > 1 and not is_code and not currencies_of(piece.text.strip("():"))


def _beside(lines: Sequence[CutLine], figure: Piece) -> Iterator[Caption]:
    """Yield the nearest text at the left, and the start of its phrase where numbers or dates interrupt it."""
    own = lines[figure.at]
    level = [
        line
        for line in lines[max(figure.at - 2, 0) : figure.at + 3]
        if line is own or (gap(line, own) if line.at < own.at else gap(own, line)) < LEVEL
    ]
    left = sorted((piece for line in level for piece in line.pieces if piece.x1 <= figure.x0 + 1), key=lambda p: p.x0)
    texts = [piece for piece in left if _is_wordy(piece)]
    if not texts:
        return
    start = next((index for index in reversed(range(len(texts))) if texts[index].first), len(texts) - 1)
    if start < len(texts) - 1 and figure.is_money:
        yield Caption("right_of", tuple(texts[start:]))
    yield Caption("right_of", (texts[-1],))


def _above(lines: Sequence[CutLine], figure: Piece) -> Iterator[Caption]:
    """Yield the text over the figure, which may be stacked. Other figures of its column may lie between."""
    stack: list[Piece] = []
    lowest = lines[figure.at]
    for upper in reversed(lines[max(figure.at - STACK_LINES, 0) : figure.at]):
        if gap(upper, lowest) > (LINE_GAP if stack else BELOW_REACH):
            break
        over = [piece for piece in upper.pieces if overlap(piece.span, figure.span) > 0]
        if any(not piece.is_text and piece.first for piece in over) and stack:
            break
        if over:
            lowest = upper
            stack[:0] = [piece for piece in over if _is_wordy(piece)][:1]
    if stack:
        yield Caption("below", tuple(stack))


def _near(lines: Sequence[CutLine], figure: Piece, taken: Sequence[Caption]) -> Iterator[Caption]:
    """Yield the nearest text on the lines just above that has no figure of its own."""
    own = lines[figure.at]
    used = {piece for caption in taken for piece in caption.pieces}
    free = [
        piece
        for upper in lines[max(figure.at - NEAR_LINES, 0) : figure.at]
        if gap(upper, own) <= NEAR_REACH
        and (not upper.money or all(overlap(each.span, figure.span) < 0 for each in upper.money))
        for piece in upper.texts
        if _is_wordy(piece) and piece not in used and piece.x0 < figure.x1
        if not upper.money or overlap(piece.span, figure.span) > 0
    ]
    if free:
        yield Caption("near", (max(free, key=lambda piece: (min(overlap(piece.span, figure.span), 0), piece.at)),))
