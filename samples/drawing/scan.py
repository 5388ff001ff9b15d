"""Put a PDF through a pretend scanner: tilted, blurred, grainy and compressed, the same way every time."""

from collections.abc import Collection, Iterable, Iterator
from io import BytesIO
from typing import NamedTuple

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
        for index, page in enumerate(pdfium.PdfDocument(pdf)):
            sheet = page.render(scale=self.dpi / 72).to_pil().convert("L")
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
