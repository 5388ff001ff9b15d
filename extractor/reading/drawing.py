"""Draw a PDF's page, within the limit on pixels."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from .. import limits

if TYPE_CHECKING:
    from PIL.Image import Image


def draw(
    page: pdfium.PdfPage, number: int, dpi: float = 72, rotation: int = 0, crop: Sequence[float] = (0, 0, 0, 0)
) -> "Image":
    """Return the page's picture, less the points in `crop` at its left, bottom, right and top."""
    width, height = page.get_size()
    check_pixels(number, width, height, dpi)
    # PDFium unpacks each picture whole, however small it is drawn.
    for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        width, height = picture.get_px_size()
        limits.PIXELS.check(width * height, f"a picture on page {number} has")
    drawn: Image = page.render(scale=dpi / 72, rotation=rotation, crop=crop).to_pil()
    return drawn


def check_pixels(number: int, width: float, height: float, dpi: float) -> None:
    """Refuse a page that has too many pixels at this resolution. The width and height are in points."""
    limits.PIXELS.check(width * height * (dpi / 72) ** 2, f"drawn at {dpi:.0f} dpi, page {number} has")
