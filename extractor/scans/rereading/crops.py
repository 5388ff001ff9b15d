"""Cut a cell out of its page, and draw it in several ways, so that its readings do not all make the same mistake."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import cv2
import numpy as np

from ...reading.page import Word
from ..ocr import rapid, tesseract
from ..ocr.ink import FAINT_INK, INK, Patch, Shades, flatten, runs
from ..ocr.phrases import is_white_on_dark
from ..ocr.sheets import ScannedPage
from ..ocr.words import SIZE

ABOVE, BELOW = 1.25, 0.35
"""Print reaches this many capital heights above and below its baseline."""
REACH, GAP = 2.5, 0.7
"""In capital heights, a sign that the first reading missed lies this near, after a gap no wider than this."""
STROKE, MINUS = 0.25, 0.35
"""In capital heights, a minus is no thicker than the first, and no shorter than the second."""


class View(NamedTuple):
    """A view is a way to draw a crop, and the engine that reads it."""

    engine: str
    cleaned: bool
    capital: int
    """Capitals are drawn this many pixels high."""
    stretch: float = 1.0
    """The print is widened by this factor."""
    parted: bool = False
    """A gap is opened after a level stroke at the start, since a minus that touches a 4 is read as its crossbar."""


VIEWS = (
    View(tesseract.NAME, True, 22, 1.1),
    View(rapid.NAME, True, 30, 1.25),
    View(rapid.NAME, False, 30, 1.5, parted=True),
    View(rapid.NAME, False, 30),
    View(tesseract.NAME, False, 26, 1.3),
)


class Crop(NamedTuple):
    shades: Shades
    capital: float
    """This is the height of a capital, in pixels."""

    def drawn(self, view: View) -> Shades:
        shades = flatten(self.shades) if view.cleaned else self.shades
        if view.parted and (end := self._end_of_stroke()):
            shades = np.insert(shades, [end] * round(self.capital / 4), _paper(shades), axis=1)
        down = round(self.capital * (0.3 if view.engine == tesseract.NAME else 0.05))
        padded = np.pad(shades, ((down,) * 2, (round(self.capital / 2),) * 2), constant_values=_paper(shades))
        scale = view.capital / self.capital
        return np.asarray(cv2.resize(padded, None, fx=scale * view.stretch, fy=scale, interpolation=cv2.INTER_CUBIC))

    def _end_of_stroke(self) -> int | None:
        """Return the column at which a thin stroke ends, if the print begins with one that is as long as a minus."""
        thickness = (flatten(self.shades) < FAINT_INK).sum(axis=0)
        start, end = int(np.argmax(thickness > 0)), int(np.argmax(thickness > STROKE * self.capital))
        return end if end - start >= MINUS * self.capital else None

    def glyph_widths(self) -> list[float]:
        """Return the width of each letter and digit, in capital heights. Glyphs that touch count as one."""
        ink = flatten(self.shades) < FAINT_INK
        heights = {run: np.any(ink[:, run[0] : run[1]], axis=1).sum() for run in runs(np.any(ink, axis=0))}
        return [(end - start) / self.capital for (start, end), height in heights.items() if height > 0.7 * self.capital]


def crop(shades: Shades, page: ScannedPage, words: Sequence[Word]) -> Crop:
    """Return the words' pixels. The lines of a stacked cell are laid side by side."""
    capital = max(word.size for word in words) * page.scale / SIZE
    lines = [list(line) for _, line in groupby(words, key=lambda word: round(word.baseline))]
    strips = [_strip(shades, page, line, capital) for line in lines]
    height, space = max(len(strip) for strip in strips), round(capital / 2)
    padded = [np.pad(one, ((height - len(one), 0), (0, space)), constant_values=_paper(one)) for one in strips]
    return Crop(np.hstack(padded)[:, : -space or None], capital)


def _strip(shades: Shades, page: ScannedPage, words: Sequence[Word], capital: float) -> Shades:
    """Return the words' line, with the ink next to them that belongs to no other word and is no rule."""
    scale, baseline = page.scale, words[0].baseline
    x0, x1 = min(word.x0 for word in words), max(word.x1 for word in words)
    others = [word for word in page.words if abs(word.baseline - baseline) < words[0].size / 2 and word not in words]
    left = max([x0 * scale - REACH * capital, 0, *(word.x1 * scale for word in others if word.x0 < x0)])
    right = min([x1 * scale + REACH * capital, *(word.x0 * scale for word in others if word.x1 > x1)])
    left, right = max(min(left, x0 * scale), 0), max(right, x1 * scale)
    edges = left, baseline * scale - 2 * capital, right, baseline * scale + capital
    if not (tall := Patch(*map(round, edges)).of(shades)).size:
        return np.full((1, 1), 255, np.uint8)
    tall = 255 - tall if is_white_on_dark(tall[len(tall) // 3 : 3 * len(tall) // 4]) else tall
    ink = flatten(tall) < INK
    # The words of a line share one baseline, and the print of a curved line strays from it.
    first, last = x0 * scale - left, x1 * scale - left
    rows = ink[:, max(round(first), 0) : round(last)].sum(axis=1)
    middle = len(tall) - 1.5 * capital
    bands = [band for band in runs(rows > 0) if 0.6 < (band[1] - band[0]) / capital < ABOVE + BELOW]
    top = next((top for top, bottom in bands if top < middle < bottom), middle - capital / 2)
    line = slice(max(round(top - (ABOVE - 1) * capital), 0), round(top + (1 + BELOW) * capital))
    inked = [run for run in runs(ink[line].sum(axis=0) > 1) if not ink[line, run[0] : run[1]].any(axis=1).all()]
    for start, end in inked:
        last = max(last, end + 1) if start < last + GAP * capital else last
    for start, end in reversed(inked):
        first = min(first, start - 1) if end > first - GAP * capital else first
    strip = tall[line, max(round(first), 0) : round(last) + 1]
    return strip if strip.size else tall


def _paper(shades: Shades) -> int:
    return int(np.percentile(shades, 75))
