"""Draw a page of a PDF or picture file so that the boxes of its words lie on it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pypdfium2.raw as raw
from PIL import Image

from ...reading import image
from ...reading.drawing import check_pixels
from ...reading.page import Page
from ...reading.pdf import Pdf, open_pdf, render
from ...reading.routing import SCAN_COVER, bounds_on_page
from ...reading.source import Source, file_type

SCALE = 3
"""A scanned page is read at this many pixels a point, which is 216 dpi."""


@dataclass(frozen=True, slots=True)
class ScannedPage(Page):
    """A scanned page has the size of its sheet once that is upright and level."""

    corners: tuple[tuple[float, float], ...] = ()
    """These say where the sheet lies in the file's own picture, as `levelling` describes."""
    scale: float = SCALE
    """The page is read at this many pixels a point."""
    engine: str = ""
    """This engine made the first reading. There is none for someone else's OCR layer."""
    advice: str = ""
    """This says how to take the picture again, if it is blurred or cut off."""


def picture(source: Source, passwords: Sequence[str], page: Page, dpi: float) -> Image.Image:
    size = round(page.width * dpi / 72), round(page.height * dpi / 72)
    drawn = original(source, passwords, page, dpi).convert("RGB")
    if not isinstance(page, ScannedPage):
        return drawn.resize(size, Image.Resampling.LANCZOS)
    from .levelling import warp

    return Image.fromarray(warp(np.asarray(drawn), np.array(page.corners, np.float32), size))


def original(source: Source, passwords: Sequence[str], page: Page, max_dpi: float) -> Image.Image:
    """Return the page as the file shows it. A coarse scan keeps its own pixels, because each resampling blurs it."""
    check_pixels(page.number, page.width, page.height, max_dpi)  # Its callers scale it to that.
    if file_type(source.data) == "image":
        return image.frame(source.data, page.number)
    with open_pdf(source.data, passwords) as pdf:
        scanned = None if page.method == "text" else _scanned_dpi(pdf, page)
        return render(pdf, page, min(scanned or max_dpi, max_dpi))


def _scanned_dpi(pdf: Pdf, page: Page) -> float | None:
    """Return the resolution of the picture that fills the page, if it is all that the page shows."""
    items = list(pdf.document[page.number - 1].get_objects())
    if len(items) != 1 or items[0].type != raw.FPDF_PAGEOBJ_IMAGE:
        return None
    left, bottom, right, top = bounds_on_page(items[0])
    if (right - left) * (top - bottom) < SCAN_COVER * page.width * page.height:
        return None
    # A hair less, so that rounding up does not stretch the picture by a pixel.
    return float(72 * (max(items[0].get_px_size()) - 0.01) / max(right - left, top - bottom))
