"""This OCRmyPDF plugin puts our engines in the place of OCRmyPDF's own, and `read_pages` runs OCRmyPDF with it.

A text layer would lose the words' exact boxes. So the engine returns them as JSON, which OCRmyPDF collects in its
sidecar file, and no PDF is written.
"""

import json
import logging
import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import img2pdf
import numpy as np
import ocrmypdf
from ocrmypdf import BoundingBox, OcrClass, OcrElement, OcrEngine, OrientationConfidence, hookimpl
from ocrmypdf.builtin_plugins import tesseract_ocr
from PIL import Image

from ...reading.page import Word
from ...version import __version__
from . import rapid, tesseract
from .languages import Engines
from .words import PageText, read_page

# A logger with no handler would write to standard error, between the verdicts.
logging.getLogger("ocrmypdf").addHandler(logging.NullHandler())


def read_pages(pictures: Sequence[Path], engines: Engines, jobs: int) -> list[PageText]:
    """Return the text of each PNG file, which must hold a levelled page."""
    with TemporaryDirectory(dir=pictures[0].parent) as name:
        pdf, sidecar = Path(name, "pages.pdf"), Path(name, "words.txt")
        pdf.write_bytes(img2pdf.convert([str(picture) for picture in pictures]))
        for number, picture in enumerate(pictures, 1):
            shutil.copyfile(picture, pdf.with_name(f"{number}.png"))
        ocrmypdf.ocr(
            pdf,
            os.devnull,
            output_type="none",
            sidecar=sidecar,
            skip_text=True,
            language=engines.languages if engines.first == tesseract.NAME else [rapid.NAME],
            plugins=[__name__],
            jobs=jobs,
            use_threads=True,
            optimize=0,
            progress_bar=False,
        )
        pages = map(json.loads, sidecar.read_text(encoding="utf-8").split("\f"))
        return [PageText([Word(*word) for word in words], unsure) for words, unsure in pages]


class Engine(OcrEngine):
    @staticmethod
    def version() -> str:
        return __version__

    @staticmethod
    def creator_tag(options: Any) -> str:
        return f"proofsum {__version__}"

    def __str__(self) -> str:
        return self.creator_tag(None)

    @staticmethod
    def languages(options: Any) -> set[str]:
        return set(options.languages)  # They were checked when the engines were chosen.

    @staticmethod
    def get_orientation(input_file: Path, options: Any) -> OrientationConfidence:
        return OrientationConfidence(0, 0.0)  # The pages are upright already.

    @staticmethod
    def supports_generate_ocr() -> bool:
        return True

    @staticmethod
    def generate_ocr(input_file: Path, options: Any, page_number: int = 0) -> tuple[OcrElement, str]:
        names = tuple(options.languages)
        engines = Engines(rapid.NAME, ()) if names == (rapid.NAME,) else Engines(tesseract.NAME, names)
        with Image.open(input_file) as picture:
            page = OcrElement(OcrClass.PAGE, BoundingBox(0, 0, *picture.size), dpi=picture.info["dpi"][0])
            return page, json.dumps(read_page(np.asarray(picture), engines))

    @staticmethod
    def generate_hocr(input_file: Path, output_hocr: Path, output_text: Path, options: Any) -> None:
        raise NotImplementedError("OCRmyPDF calls generate_ocr instead.")

    @staticmethod
    def generate_pdf(input_file: Path, output_pdf: Path, output_text: Path, options: Any) -> None:
        raise NotImplementedError("OCRmyPDF calls generate_ocr instead.")


@hookimpl
def initialize(plugin_manager: Any) -> None:
    """Turn off OCRmyPDF's own engine, which refuses to start if Tesseract is not installed."""
    plugin_manager.set_blocked(tesseract_ocr.__name__)


@hookimpl
def register_options() -> Any:
    """OCRmyPDF looks at the options of its own engine even when that is turned off."""
    return tesseract_ocr.register_options()  # type: ignore[no-untyped-call]


@hookimpl
def get_ocr_engine() -> OcrEngine:
    return Engine()


@hookimpl
def rasterize_pdf_page(output_file: Path, pageno: int, options: Any) -> Path:
    """Hand over the picture that the page was made from. That saves time, and keeps other threads out of PDFium."""
    return shutil.copyfile(Path(options.input_file).with_name(f"{pageno}.png"), output_file)
