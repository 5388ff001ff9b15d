"""A witness that is independent of Tesseract: a digit must look like the document's other copies of that digit.

Tesseract knows all typefaces a little, and can take the same blurred 5 for a 6 in every view. One document
prints all its fives alike, and most of them are read right.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..ocr.ink import INK, runs
from .crops import Crop

GRID = (14, 18)
"""A glyph is compared as so many cells across and down."""
WINDOW = (1.1, 1.4)
"""In heights of a capital: what the grid covers, around the glyph's centre of ink."""
MIN_COPIES, MAX_COPIES = 3, 60
"""Of each digit. Among fewer, one misread copy would set the shape. More add nothing."""
FIT = 4.0
"""A glyph that is this many times further from every digit than is usual is in another typeface, or damaged."""
MIN_USUAL = 0.006
"""Copies in a clean picture are all but equal, and a pixel's shift must not make a misfit."""
MAX_PIECES = 100
"""More pieces of ink are a picture or a smudge."""
MARGIN = 1.4
"""A glyph is one digit only if every other is this many times further from it."""
TOUCHING, WIDEST = 0.9, 1.25
"""In heights of a capital: a blot that may be two glyphs, and the widest that one can be."""
MARK = 0.62
"""In heights of a capital. Lower ink is a dot, comma or dash, which OCR may have missed or made up."""
_TALL = re.compile(r"[\w/()+$€£%]")

Glyph = NDArray[np.float32]


class Typeface(NamedTuple):
    capital: float
    shapes: dict[str, Glyph]
    usual: float
    """The distance between a character's copy and its shape."""

    def read(self, crop: Crop, text: str) -> str | None:
        """The text with each digit as its shape says, or None unless all of them are plain."""
        chars = _TALL.findall(text)
        glyphs = zip(chars, self._cut(crop, chars), strict=False)
        digits = iter([self._digit(glyph) for char, glyph in glyphs if char.isdigit()])
        read = [next(digits, None) if char.isdigit() else char for char in text]
        return None if None in read else "".join(filter(None, read))

    def _digit(self, glyph: Glyph) -> str | None:
        (nearest, digit), (second, _) = self._digits(glyph)[:2]
        return digit if nearest < FIT * self.usual and second > MARGIN * nearest else None

    def _digits(self, glyph: Glyph) -> list[tuple[float, str]]:
        return sorted((1 - float(shape @ glyph), char) for char, shape in self.shapes.items() if char.isdigit())

    def _misfit(self, char: str, glyph: Glyph) -> float:
        if char.isdigit():
            return self._digits(glyph)[0][0]
        return 1 - float(self.shapes[char] @ glyph) if char in self.shapes else FIT * self.usual

    def _cut(self, crop: Crop, chars: Sequence[str]) -> list[Glyph]:
        """Part the ink into one glyph for each character, at the places where they fit their shapes best."""
        pieces = [piece for blot in _blots(crop) for piece in _pieces(crop, blot, self.capital)]
        glyph = cache(lambda start, end: _glyph(crop, (pieces[start][0], pieces[end - 1][1]), self.capital))

        @cache
        def best(start: int, at: int) -> tuple[float, tuple[tuple[int, int], ...]]:
            if start == len(pieces):
                return (0.0 if at == len(chars) else inf), ()
            ways = [best(start + 1, at) if _is_mark(crop, pieces[start], self.capital) else (inf, ())]
            for end in range(start + 1, len(pieces) + 1) if at < len(chars) else ():
                if pieces[end - 1][1] - pieces[start][0] > WIDEST * self.capital:
                    break
                cost, rest = best(end, at + 1)
                if cost < inf:
                    ways.append((cost + self._misfit(chars[at], glyph(start, end)), ((start, end), *rest)))
            return min(ways)

        cost, spans = best(0, 0) if len(pieces) <= MAX_PIECES else (inf, ())
        return [glyph(*span) for span in spans] if cost < inf else []


def typeface_of(cells: Iterable[tuple[Crop, str]], capital: float) -> Typeface | None:
    """Learn the shapes from the cells whose glyphs stand apart, and from their first readings."""
    copies: dict[str, list[Glyph]] = defaultdict(list)
    for crop, text in cells:
        chars, blots = _TALL.findall(text), [blot for blot in _blots(crop) if not _is_mark(crop, blot, capital)]
        for char, blot in zip(chars, blots, strict=True) if len(chars) == len(blots) else ():
            if len(copies[char]) < MAX_COPIES:
                copies[char].append(_glyph(crop, blot, capital))
    shapes = {char: _unit(np.median(some, axis=0)) for char, some in copies.items() if len(some) >= MIN_COPIES}
    # A digit with no shape would pass for the one most like it.
    if not shapes.keys() >= set("0123456789"):
        return None
    usual = np.median([1 - shape @ glyph for char, shape in shapes.items() for glyph in copies[char]])
    return Typeface(capital, shapes, max(float(usual), MIN_USUAL))


def _blots(crop: Crop) -> list[tuple[int, int]]:
    return runs((crop.shades < INK).sum(axis=0) > 0)


def _pieces(crop: Crop, blot: tuple[int, int], capital: float) -> list[tuple[int, int]]:
    """Glyphs that touch are parted where the ink is thinnest."""
    start, end = blot
    if end - start < TOUCHING * capital:
        return [blot]
    ink = (255 - crop.shades[:, start:end]).sum(axis=0)
    cuts = [start + at for at in range(3, len(ink) - 3) if ink[at - 2 : at + 3].argmin() == 2]
    return list(pairwise([start, *cuts, end]))


def _is_mark(crop: Crop, piece: tuple[int, int], capital: float) -> bool:
    return bool((crop.shades[:, piece[0] : piece[1]] < INK).any(axis=1).sum() < MARK * capital)


def _glyph(crop: Crop, piece: tuple[int, int], capital: float) -> Glyph:
    padded = np.pad(255 - crop.shades[:, piece[0] : piece[1]], round(capital))
    x, y = (np.average(np.arange(len(sums)) + 0.5, weights=sums + 1e-9) for sums in map(padded.sum, (0, 1)))
    across, down = (share * capital / 2 for share in WINDOW)
    cells = Image.fromarray(padded).resize(
        GRID, Image.Resampling.BILINEAR, (x - across, y - down, x + across, y + down)
    )
    return _unit(np.asarray(cells).ravel())


def _unit(values: NDArray[np.generic]) -> Glyph:
    vector = values.astype(np.float32)
    return vector / max(float(np.linalg.norm(vector)), 1.0)
