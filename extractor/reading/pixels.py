"""Compare pictures of a page, to tell whether a glyph leaves a mark and what is there if it does not."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import pypdfium2 as pdfium
from PIL import Image, ImageChops

from ..validators.records import Box, enclose
from .drawing import draw
from .page import Page
from .shapes import shown_box
from .suspects import CLEAR_CONTRAST, Colour

DPI = 144
"""At this resolution the decimal point of small print still fills a pixel."""
ROUGH_DPI = 36
"""This resolution is enough to tell the colours behind a text."""
MAX_PIXELS = 8_000_000
"""A poster is drawn at a lower resolution, so that its picture stays within this size."""
MARGIN_POINTS = 24
"""So much of the page is drawn around the suspect texts, to show what surrounds them."""
FAINTEST_MARK = 12
"""Of 255. A pixel that changes by less in each of red, green and blue looks the same."""
LEGIBLE_SHARE = 0.4
"""A glyph is seen if its marks span this share of both its width and its height."""
PRINT_CONTRAST = 64
"""Of 255. Print differs by this much from its background. A watermark or a tint does not."""
PRINT_SHARE = 0.03
"""A place holds print if this share of its pixels is print. A speck or the corner of a frame is less."""
PALE = 192
"""Of 255. An even patch that is lighter than this looks like paper. A darker one shows that something is struck out."""

Pixels = tuple[int, int, int, int]


class Backdrop:
    """A backdrop is a picture of an upright page without its text, around the given bounds. Boxes are in points."""

    def __init__(self, drawn: pdfium.PdfPage, page: Page, bounds: Sequence[Box], dpi: float = DPI) -> None:
        self._drawn, self._page = drawn, page
        left, top, right, bottom = shown_box(enclose(bounds), drawn.get_bbox(), page.turn)
        self._scale = min(dpi / 72, (MAX_PIXELS / (page.width * page.height)) ** 0.5)
        # The pixels that are cut off the left, bottom, right and top. Half of the page's is the most for each.
        spare = (left, page.height - bottom, page.width - right, top)
        self._cut = [
            int(max(0, min(points, size / 2) - MARGIN_POINTS) * self._scale)
            for points, size in zip(spare, (page.width, page.height) * 2, strict=True)
        ]
        self._picture = self._draw()

    def compare(self) -> Callable[[Box], bool]:
        """Draw the page as it is now, and return a test of whether the glyph with a given box has appeared."""
        red, green, blue = ImageChops.difference(self._draw(), self._picture).split()
        change = ImageChops.lighter(ImageChops.lighter(red, green), blue)
        marks = change.point([255 * (shade >= FAINTEST_MARK) for shade in range(256)])

        def shows(box: Box) -> bool:
            left, top, right, bottom = self._pixels(box)
            if not self._holds((left, top, right, bottom)):
                return False
            found = marks.crop((left, top, right, bottom)).getbbox()
            return found is not None and (
                found[2] - found[0] >= LEGIBLE_SHARE * (box[2] - box[0]) * self._scale - 1
                and found[3] - found[1] >= LEGIBLE_SHARE * (box[3] - box[1]) * self._scale - 1
            )

        return shows

    def sets_off(self, box: Box, ink: Colour) -> bool:
        """Return whether this ink stands out from every pixel of the box."""
        place = self._pixels(box)
        ranges: Any = self._picture.crop(place).getextrema() if self._holds(place) else ()
        return any(
            max(low - part, part - high) >= CLEAR_CONTRAST for (low, high), part in zip(ranges, ink, strict=False)
        )

    def has_print(self, boxes: Iterable[Box]) -> bool:
        """Return whether a picture or shapes show something like letters in this place.

        Print differs from most of its row of pixels and from most of its column. Rules and bands do not.
        """
        place = self._pixels(enclose(boxes))
        if not self._holds(place):
            return False
        reach = place[3] - place[1]
        left, top = max(place[0] - reach, 0), max(place[1] - reach, 0)
        right, bottom = min(place[2] + reach, self._picture.width), min(place[3] + reach, self._picture.height)
        around = self._picture.crop((left, top, right, bottom)).convert("L")
        if sum(map(bool, around.histogram())) == 1:
            return False
        import numpy as np

        shades = np.asarray(around, dtype=float)
        across, down = (np.abs(shades - np.median(shades, axis, keepdims=True)) for axis in (0, 1))
        inked = np.minimum(across, down) >= PRINT_CONTRAST
        inside = inked[max(place[1] - top, 0) : place[3] - top, max(place[0] - left, 0) : place[2] - left]
        return bool(inside.mean() >= PRINT_SHARE)

    def is_blank(self, boxes: Sequence[Box]) -> bool:
        """Return whether this place looks like paper with nothing on it, or lies off the page."""
        place = self._pixels(enclose(boxes))
        if not self._holds(place):
            return True
        shades = self._picture.crop(place).convert("L").histogram()
        return sum(shades[PALE:]) > sum(shades[:PALE]) and not self.has_print(boxes)

    def _draw(self) -> Image.Image:
        # pypdfium2 rounds each margin up to whole pixels.
        crop = [max(pixels - 0.5, 0) / self._scale for pixels in self._cut]
        return draw(self._drawn, self._page.number, 72 * self._scale, crop=crop).convert("RGB")

    def _pixels(self, box: Box) -> Pixels:
        """Return the pixels of the picture that the box touches."""
        x0, top, x1, bottom = (int(points * self._scale // 1) for points in box)
        left, above, (width, height) = self._cut[0], self._cut[3], self._picture.size
        return max(x0 - left, 0), max(top - above, 0), min(x1 + 1 - left, width), min(bottom + 1 - above, height)

    @staticmethod
    def _holds(place: Pixels) -> bool:
        return place[0] < place[2] and place[1] < place[3]
