"""Put a PDF through a pretend scanner: tilted, blurred, grainy and compressed, the same way every time."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from io import BytesIO
from typing import NamedTuple

import cv2
import img2pdf
import numpy as np
import pikepdf
import pypdfium2 as pdfium
from PIL import Image, ImageFilter


class Scanner(NamedTuple):
    dpi: int = 200
    tilt: float = 0.8
    """Degrees. Pages lean left and right in turn."""
    grain: float = 3.0

    def pictures(self, pdf: bytes) -> Iterator[Image.Image]:
        return self.copies(self.sheets(pdf))

    def sheets(self, pdf: bytes) -> Iterator[Image.Image]:
        """Yield the pages as they are printed, before they are scanned."""
        return (page.render(scale=self.dpi / 72).to_pil().convert("L") for page in pdfium.PdfDocument(pdf))

    def copies(self, sheets: Iterable[Image.Image]) -> Iterator[Image.Image]:
        for index, sheet in enumerate(sheets):
            sheet = sheet.rotate(self.tilt * (-1) ** index, Image.Resampling.BICUBIC, fillcolor=255)
            shades = 20 + 0.88 * np.asarray(sheet.filter(ImageFilter.GaussianBlur(0.5)))
            shades += np.random.default_rng(index).normal(0, self.grain, shades.shape)
            yield Image.fromarray(shades.clip(0, 255).astype(np.uint8))

    def bind(self, pictures: Iterable[Image.Image]) -> bytes:
        """A PDF with one picture a page, and no text."""
        files = []
        for picture in pictures:
            file = BytesIO()
            picture.save(file, "PNG" if picture.mode == "1" else "JPEG", quality=60, dpi=(self.dpi, self.dpi))
            files.append(file.getvalue())
        return img2pdf.convert(files, nodate=True, engine=img2pdf.Engine.internal)

    def scan(self, pdf: bytes, pages: Collection[int] | None = None) -> bytes:
        """`pages` are the numbers of those to scan, if not all. The others keep their text."""
        scanned = self.bind(self.pictures(pdf))
        if pages is None:
            return scanned
        output = BytesIO()
        with pikepdf.open(BytesIO(pdf)) as mixed, pikepdf.open(BytesIO(scanned)) as pictures:
            for number in pages:
                mixed.pages[number - 1] = pictures.pages[number - 1]
            mixed.save(output, deterministic_id=True)
        return output.getvalue()


def photograph(sheet: Image.Image, corners: Sequence[tuple[float, float]], desk: int = 90) -> Image.Image:
    """Return the sheet on a desk, lit from the left. `corners` run clockwise, as shares of the photo's size."""
    square, size = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32), np.array(sheet.size, np.float32)
    slant = cv2.getPerspectiveTransform(square * size, np.array(corners, np.float32) * size)
    shades = cv2.warpPerspective(np.asarray(sheet), slant, sheet.size, flags=cv2.INTER_CUBIC, borderValue=desk)
    return Image.fromarray((shades * np.linspace(1, 0.7, sheet.width)).astype(np.uint8))
