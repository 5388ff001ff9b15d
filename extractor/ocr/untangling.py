"""Blocks of print that stand side by side and out of step, such as an address and the account's details.

Tesseract reads across both. It puts a block's words on the other's baseline, or shares their letters among two lines.
"""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median, median_low

from .ink import Mask, Patch, trimmed
from .tesseract import TextLine, Token
from .words import OVERLOOKED_WIDTH, print_in

BLOCK_GAP, OFF_LINE = 3.0, 0.4
"""In heights of a capital: the gap between two blocks, and how far from its line's baseline a block may stand."""


def untangled(lines: Sequence[TextLine], ink: Mask) -> list[TextLine]:
    """Leave out the print that a tangled line touches. It is then found as overlooked, and read phrase by phrase."""
    capital = median([token.patch.height for line in lines for token in line.tokens] or [0])
    tangled = [token.patch for line in lines if _is_tangled(line, ink, capital) for token in line.tokens]
    if not tangled:
        return list(lines)
    phrases = [
        phrase
        for phrase in print_in(ink, capital)
        if phrase.width >= OVERLOOKED_WIDTH * capital and any(_share_print(phrase, patch) for patch in tangled)
    ]
    return [
        TextLine(rest, line.baseline_at(rest[0].patch.left), line.slope)
        for line in lines
        if (rest := [token for token in line.tokens if not any(_share_print(one, token.patch) for one in phrases)])
    ]


def _is_tangled(line: TextLine, ink: Mask, capital: float) -> bool:
    blocks: list[list[Token]] = [[line.tokens[0]]]
    for before, token in pairwise(line.tokens):
        if token.patch.left - before.patch.right > BLOCK_GAP * capital:
            blocks.append([])
        blocks[-1].append(token)
    for block in blocks:
        patches = (trimmed(token.patch, ink) for token in block if any(map(str.isalnum, token.text)))
        drops = [patch.bottom - line.baseline_at(patch.left) for patch in patches if patch]
        if drops and abs(median_low(drops)) > OFF_LINE * capital:
            return True
    return False


def _share_print(one: Patch, other: Patch) -> bool:
    across = min(one.right, other.right) - max(one.left, other.left)
    down = min(one.bottom, other.bottom) - max(one.top, other.top)
    return 2 * across > min(one.width, other.width) and 2 * down > min(one.height, other.height)
