"""Tesseract: whole pages through OCRmyPDF, and crops through pytesseract."""

import io
import logging
import os
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from xml.etree import ElementTree

from PIL import Image

from .. import limits
from ..errors import InputError
from .ink import Patch
from .languages import install_command

BLOCK, LINE = 6, 7
"""Tesseract's page segmentation modes: one block of lines, and one line."""
_REMEDY = "Check that `tesseract --version` works, and try again."


class Token(NamedTuple):
    """A word as Tesseract read it."""

    text: str
    patch: Patch
    confidence: float
    """From 0 to 1."""


class TextLine(NamedTuple):
    tokens: list[Token]
    baseline: float
    """The row of pixels on which the line's left end stands."""
    slope: float

    def baseline_at(self, x: float) -> float:
        return self.baseline + self.slope * (x - self.tokens[0].patch.left)


def require(languages: Sequence[str]) -> None:
    if not shutil.which("tesseract"):
        raise InputError(f"reading a scan needs Tesseract. Install it: {install_command(languages)}")
    if missing := [language for language in languages if language not in installed()]:
        raise InputError(f"Tesseract lacks the language {', '.join(missing)}. Install it: {install_command(missing)}")
    os.environ.setdefault("OMP_THREAD_LIMIT", "1")  # Its threads multiply the CPU time and save none.


def read_pages(pictures: Sequence[Path], languages: Sequence[str], jobs: int) -> list[list[TextLine]]:
    """The lines of each PNG file.

    OCRmyPDF stops at hOCR here. Its text layer would lose the words' confidence and their true boxes.
    """
    import img2pdf
    from ocrmypdf.api import _pdf_to_hocr
    from ocrmypdf.exceptions import ExitCodeException

    from ..reading import ocrmypdf_lock

    with TemporaryDirectory(dir=pictures[0].parent) as name, _quiet("ocrmypdf"):
        folder = Path(name)
        (folder / "pages.pdf").write_bytes(img2pdf.convert([str(picture) for picture in pictures]))
        try:
            _pdf_to_hocr(
                folder / "pages.pdf",
                folder,
                language=languages,
                skip_text=True,
                jobs=jobs,
                use_threads=True,
                tesseract_pagesegmode=BLOCK,
                tesseract_timeout=limits.OCR_TIME.value,
                rasterizer="pypdfium",
                plugins=[ocrmypdf_lock.__name__],
                output_type="pdf",
                progress_bar=False,
            )
        except (ExitCodeException, subprocess.SubprocessError) as error:
            raise InputError(f"Tesseract crashed. {_REMEDY}") from error
        results = [path.read_bytes() for path in sorted(folder.glob("*.hocr"))]
    # After a time-out OCRmyPDF leaves an empty file, and reports success.
    if len(results) != len(pictures) or not all(results):
        raise InputError(limits.OCR_TIME.refusal("Tesseract needed"))
    return [page for result in results for page in _parse(result)]


def read_crops(
    crops: Sequence[Image.Image], languages: Sequence[str], folder: Path, alphabet: str = "", mode: int = LINE
) -> list[list[Token]]:
    """The words of each crop, in the alphabet if one is given.

    The crops go as the frames of one TIFF, since starting Tesseract costs as much as reading twenty.
    """
    if not crops:
        return []
    import pytesseract

    with TemporaryDirectory(dir=folder) as name:
        frames, settings, result = (Path(name, part) for part in ("crops.tif", "settings", "result.hocr"))
        frames.write_bytes(_tiff(crops))
        lines = ["tessedit_create_hocr 1", "tessedit_do_invert 0", f"tessedit_char_whitelist {alphabet}"]
        settings.write_text("\n".join(lines if alphabet else lines[:-1]) + "\n", encoding="utf-8")
        config = f'--psm {mode} "{settings.as_posix()}"'
        try:
            pytesseract.pytesseract.run_tesseract(
                str(frames),
                str(result.with_suffix("")),
                "hocr",
                "+".join(languages),
                config,
                timeout=limits.OCR_TIME.value,
            )
        except pytesseract.TesseractError as error:
            raise InputError(f"Tesseract crashed. {_REMEDY}") from error
        except RuntimeError as error:
            raise InputError(limits.OCR_TIME.refusal("Tesseract needed")) from error
        pages = _parse(result.read_bytes() if result.exists() else b"")
    if len(pages) != len(crops):
        raise InputError(f"Tesseract's result is incomplete. {_REMEDY}")
    return [[token for line in lines for token in line.tokens] for lines in pages]


def _tiff(frames: Sequence[Image.Image]) -> bytes:
    file = io.BytesIO()
    frames[0].save(file, "TIFF", save_all=True, append_images=frames[1:], dpi=(300, 300))
    return file.getvalue()


def installed() -> list[str]:
    program = shutil.which("tesseract")
    return _languages_of(program, os.environ.get("TESSDATA_PREFIX")) if program else []


@cache
def _languages_of(program: str, data_folder: str | None) -> list[str]:
    """The folder only keys the cache: Tesseract reads it from the environment."""
    listing = subprocess.run([program, "--list-langs"], capture_output=True, text=True, errors="replace")
    if listing.returncode:
        raise InputError(f"Tesseract crashed. {_REMEDY}")
    return listing.stdout.splitlines()[1:]


@contextmanager
def _quiet(name: str) -> Iterator[None]:
    """A logger with no handler writes to standard error, between the verdicts."""
    logger, handler = logging.getLogger(name), logging.NullHandler()
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)


def _parse(hocr: bytes) -> list[list[TextLine]]:
    try:
        root = ElementTree.fromstring(hocr)
    except ElementTree.ParseError as error:
        raise InputError(f"Tesseract's result is incomplete. {_REMEDY}") from error
    return [
        [line for element in page.iterfind(".//*[@class='ocr_par']/*") if (line := _line(element)).tokens]
        for page in root.iterfind(".//*[@class='ocr_page']")
    ]


def _line(element: ElementTree.Element) -> TextLine:
    tokens = [
        Token(text, Patch(*map(int, _property(word, "bbox"))), _property(word, "x_wconf")[0] / 100)
        for word in element
        if (text := "".join(word.itertext()).strip())
    ]
    slope, offset = _property(element, "baseline") or (0.0, 0.0)
    return TextLine(tokens, _property(element, "bbox")[3] + offset, slope)


def _property(element: ElementTree.Element, name: str) -> list[float]:
    parts = (part.split() for part in element.get("title", "").split(";"))
    return next(([float(value) for value in part[1:]] for part in parts if part[:1] == [name]), [])
