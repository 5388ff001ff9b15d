"""Cut a cell out of its page, and draw it in several ways, so that its readings do not all make one mistake."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from PIL import Image

from ..ocr.ink import INK, Patch, Shades, runs
from ..ocr.words import SIZE
from ..reading.page import Page, Word

ABOVE, BELOW = 1.25, 0.4
"""In heights of a capital: how far print reaches from its baseline."""
REACH, GAP = 2.5, 0.9
"""In heights of a capital. A sign that the first reading missed lies this near, after a gap no wider than this."""
MARGINS = (0.3, 0.5)
"""In heights of a capital: the white above and below a crop, and beside it."""
WORD_GAP, SPACE = 0.75, 0.6
"""In heights of a capital. A wider gap parts two words, and is drawn as a space."""


class View(NamedTuple):
    """A way to draw a crop, and to read it."""

    scale: float = 1.0
    stretch: float = 1.0
    """Widens the print."""
    weight: float = 1.0
    """Below 1 the strokes are thinner, which opens a blurred 5 that looks like a 6."""
    spacing: float | None = None
    """In heights of a capital. Sets the letters evenly, be they crowded or monospaced."""
    restricted: bool = True
    """Only the characters of the cell's type may be read. That takes twice as long."""


VIEWS = (
    View(0.7, spacing=0.15, restricted=False),
    View(0.6, 1.2, 0.7, spacing=0.15),
    View(1.0, 0.85),
    View(0.6),
    View(0.7, 1.4, 0.5, spacing=0.2, restricted=False),
    View(1.0, 1.3),
)
"""The first is the one that least often repeats a mistake of the page's reading."""


class Crop(NamedTuple):
    shades: Shades
    capital: float
    """The height of a capital, in pixels."""

    def drawn(self, view: View) -> Image.Image:
        shades = self.shades if view.spacing is None else self._spaced(view.spacing)
        down, across = (round(margin * self.capital) for margin in MARGINS)
        picture = Image.fromarray(np.pad(shades, ((down, down), (across, across)), constant_values=255))
        size = round(picture.width * view.scale * view.stretch), round(picture.height * view.scale)
        levels = [round(255 * (shade / 255) ** view.weight) for shade in range(256)]
        return picture.resize(size, Image.Resampling.BICUBIC).point(levels)

    def _spaced(self, spacing: float) -> Shades:
        parts, before = [], None
        for start, end in runs((self.shades < INK).sum(axis=0) > 0):
            if before is not None:
                gap = spacing if start - before < WORD_GAP * self.capital else SPACE
                parts.append(np.full((len(self.shades), round(gap * self.capital)), 255, np.uint8))
            parts.append(self.shades[:, max(start - 1, 0) : end + 1])
            before = end
        return np.hstack(parts) if parts else self.shades


def crop(shades: Shades, scale: float, page: Page, words: Sequence[Word]) -> Crop:
    """The lines of a stacked cell are laid side by side."""
    capital = max(word.size for word in words) * scale / SIZE
    lines = [list(line) for _, line in groupby(words, key=lambda word: round(word.baseline))]
    strips = [_strip(shades, scale, page, line, capital) for line in lines]
    height, space = max(len(strip) for strip in strips), round(capital / 2)
    padded = [np.pad(strip, ((height - len(strip), 0), (0, space)), constant_values=255) for strip in strips]
    return Crop(np.hstack(padded)[:, : -space or None], capital)


def _strip(shades: Shades, scale: float, page: Page, words: Sequence[Word], capital: float) -> Shades:
    """The words' ink, with the ink next to it that belongs to no other word."""
    baseline, x0, x1 = words[0].baseline, min(word.x0 for word in words), max(word.x1 for word in words)
    others = [word for word in page.words if abs(word.baseline - baseline) < words[0].size / 2 and word not in words]
    left = max([x0 * scale - REACH * capital, 0, *(word.x1 * scale for word in others if word.x0 < x0)])
    right = min([x1 * scale + REACH * capital, *(word.x0 * scale for word in others if word.x1 > x1)])
    left, right = min(left, x0 * scale), max(right, x1 * scale)
    edges = left, baseline * scale - ABOVE * capital, right, baseline * scale + BELOW * capital
    strip = _without_neighbours(Patch(*map(round, edges)).of(shades))
    first, last = x0 * scale - left, x1 * scale - left
    inked = runs((strip < INK).sum(axis=0) > 1)
    for start, end in inked:
        last = max(last, end) if start < last + GAP * capital else last
    for start, end in reversed(inked):
        first = min(first, start) if end > first - GAP * capital else first
    return strip[:, max(round(first) - 2, 0) : round(last) + 2]


def _without_neighbours(strip: Shades) -> Shades:
    """Keep the line's own rows of pixels, and leave out what reaches in from the lines above and below."""
    ink = (strip < INK).sum(axis=1)
    top, bottom = max(runs(ink > 0), key=lambda run: ink[run[0] : run[1]].sum(), default=(0, len(strip)))
    return strip[max(top - 2, 0) : bottom + 2]
