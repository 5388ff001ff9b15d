"""Find the ink in a picture of a page. A picture is an array of shades, with 0 for black."""

from collections.abc import Iterable
from typing import NamedTuple, TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

Shades = NDArray[np.uint8]
Mask = NDArray[np.bool_]
_Pixels = TypeVar("_Pixels", Shades, Mask)

INK, FAINT_INK = 150, 200
"""In a flattened picture, a shade below the first is ink. Hairlines reach only the second."""
PAPER = 0.88
"""A pixel that is at least this share as bright as its background is paper."""
DARKEST_PERCENT = 5
"""This percentage of a page's marks becomes pure black."""
STROKE_PIXELS = 15
"""Anything dark that is wider than this is background, and not the stroke of a letter."""
RULE_ACROSS, RULE_DOWN = 5.0, 2.4
"""An unbroken stroke that is longer than this many capital heights is a rule."""


class Patch(NamedTuple):
    """A patch is a rectangle of pixels. `right` and `bottom` lie just outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def grown(self, across: float, down: float) -> "Patch":
        x, y = round(across), round(down)
        return Patch(max(self.left - x, 0), max(self.top - y, 0), self.right + x, self.bottom + y)

    def of(self, pixels: _Pixels) -> _Pixels:
        return pixels[max(self.top, 0) : max(self.bottom, 0), max(self.left, 0) : max(self.right, 0)]


class Token(NamedTuple):
    """A token is a word as an engine read it in a crop. `left` and `right` are in pixels of that crop."""

    text: str
    left: float
    right: float
    confidence: float
    """This runs from 0 to 1."""


def around(patches: Iterable[Patch]) -> Patch:
    lefts, tops, rights, bottoms = zip(*patches, strict=True)
    return Patch(min(lefts), min(tops), max(rights), max(bottoms))


def flatten(shades: Shades) -> Shades:
    """Return the print black on white, without the paper's tint, shadows and shading."""
    calm = cv2.GaussianBlur(shades, (3, 3), 0)
    paper = cv2.morphologyEx(cv2.blur(calm, (3, 3)), cv2.MORPH_CLOSE, _window(STROKE_PIXELS, STROKE_PIXELS))
    ratio = cv2.divide(calm, paper, scale=255)
    white = 255 * PAPER
    marks = ratio[ratio < white * PAPER]
    black = min(float(np.percentile(marks, DARKEST_PERCENT)), 0.6 * white) if marks.size else 0.0
    return np.asarray(cv2.LUT(ratio, np.interp(np.arange(256), (black, white), (0, 255)).astype(np.uint8)), np.uint8)


def rules_in(flat: Shades, capital: float) -> Mask:
    """Return the pixels of the ruled lines. `capital` is the usual height of a capital letter."""
    ink, across, down = flat < INK, round(RULE_ACROSS * capital), round(RULE_DOWN * capital)
    # The feet of blurred letters run together like a rule, but have ink close above them.
    level = _fitting(flat < FAINT_INK, across, 1) & ~_fitting(bridge(ink, 1, 3), 1, round(capital / 2))
    rules = level | _fitting(ink, 2 * across, 1) | _fitting(flat < FAINT_INK, 1, down)
    return cv2.dilate(rules.view(np.uint8), _window(3, 3)) > 0


def bridge(mask: Mask, across: int, down: int) -> Mask:
    """Return the mask with the gaps filled that are smaller than a window of this size."""
    return cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_CLOSE, _window(across, down)) > 0


def blots(mask: Mask) -> list[Patch]:
    """Return the rectangle around each connected shape."""
    if not mask.size:
        return []
    shapes = cv2.connectedComponentsWithStats(mask.astype(np.uint8))[2][1:].tolist()
    return [Patch(left, top, left + width, top + height) for left, top, width, height, _ in shapes]


def runs(line: Mask) -> list[tuple[int, int]]:
    """Return the start and end of each stretch that is set."""
    edges = np.flatnonzero(np.diff(line, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def capital_height(ink: Mask) -> float | None:
    """Return the usual height of the capitals and digits, which are the taller half of the letters."""
    heights = [blot.height for blot in blots(ink) if blot.height > 6 and blot.width > 2]
    return float(np.percentile(heights, 70)) if heights else None


def _fitting(mask: Mask, across: int, down: int) -> Mask:
    """Return the parts of the mask into which a window of this size fits."""
    return cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, _window(across, down)) > 0


def _window(across: int, down: int) -> Shades:
    return np.ones((down | 1, across | 1), np.uint8)  # An even size would shift the picture.
