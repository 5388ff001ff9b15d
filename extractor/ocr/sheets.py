"""A page's picture, from a PDF or a picture file, in the coordinates of its words."""

from collections.abc import Sequence
from dataclasses import dataclass

import pypdfium2.raw as raw
from PIL import Image

from ..reading import image
from ..reading.drawing import check_pixels
from ..reading.page import Page
from ..reading.pdf import Pdf, open_pdf, render
from ..reading.routing import SCAN_COVER, bounds_on_page
from ..reading.source import Source, file_type


@dataclass(frozen=True, slots=True)
class ScannedPage(Page):
    skew: float = 0.0
    """Degrees counter-clockwise by which the picture is rotated, after its turn, to level the lines."""
    zoom: float = 1.0
    """Below 1 where the print is so large that the cleaned picture is drawn smaller."""


def picture(source: Source, passwords: Sequence[str], page: Page, dpi: float) -> Image.Image:
    size = round(page.width * dpi / 72), round(page.height * dpi / 72)
    drawn = original(source, passwords, page, dpi).resize(size, Image.Resampling.LANCZOS).convert("RGB")
    skew = page.skew if isinstance(page, ScannedPage) else 0.0
    return drawn.rotate(skew, Image.Resampling.BICUBIC, fillcolor="white")


def original(source: Source, passwords: Sequence[str], page: Page, max_dpi: float) -> Image.Image:
    """The page turned but not levelled. A coarse scan keeps its own pixels, since each resampling blurs it."""
    check_pixels(page.number, page.width, page.height, max_dpi)  # Its callers scale it to that.
    if file_type(source.data) == "image":
        return image.frame(source.data, page.number).rotate(-page.turn, expand=True)
    with open_pdf(source.data, passwords) as pdf:
        scanned = None if page.method == "text" else _scanned_dpi(pdf, page)
        return render(pdf, page, min(scanned or max_dpi, max_dpi))


def _scanned_dpi(pdf: Pdf, page: Page) -> float | None:
    """The resolution of the picture that fills the page, if it is all that the page shows."""
    items = list(pdf.document[page.number - 1].get_objects())
    if len(items) != 1 or items[0].type != raw.FPDF_PAGEOBJ_IMAGE:
        return None
    left, bottom, right, top = bounds_on_page(items[0])
    if (right - left) * (top - bottom) < SCAN_COVER * page.width * page.height:
        return None
    # A hair less, so that rounding up does not stretch the picture by a pixel.
    return float(72 * (max(items[0].get_px_size()) - 0.01) / max(right - left, top - bottom))
