"""Open a PDF, tell its text pages from its scans, and draw its pages."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ..errors import InputError, LockedError
from . import pdfium_words
from .page import Page
from .source import HEAD_BYTES

if TYPE_CHECKING:
    from PIL.Image import Image

Reader = Literal["pdfium", "pdfplumber"]

STAMP_WORDS = 25
"""A page with fewer words than this may be a picture with a stamp or page number on it."""
SCAN_COVER = 0.4
"""The share of a page that pictures must cover for it to be a scan, and not a letterhead."""
OUTLINE_PATHS = 400
"""So many shapes on a page with hardly any words are letters drawn as outlines."""
BLANK_INK = 0.002
"""The share of dark pixels under which a picture is an empty sheet."""
_MONEY = re.compile(r"\D{0,4}\d+(?:[,.']\d{2,3})*?(?<!^\d\d\.\d\d)[.,]\d\d\D{0,4}")
"""A stamp holds no amount, so a page with one is text on letterhead paper."""
_UNMAPPED = re.compile(r"[\x00-\x1f\ufffd\ue000-\uf8ff]|\(cid:\d+\)")


@dataclass(frozen=True, slots=True)
class Pdf:
    """An open PDF."""

    data: bytes = field(repr=False)
    document: pdfium.PdfDocument
    password: str | None = field(repr=False)


@contextmanager
def open_pdf(data: bytes, passwords: Sequence[str] = ()) -> Iterator[Pdf]:
    # PDFium mends a cut-off file as far as it can, and would pass off the first pages as the whole.
    if b"%%EOF" not in data.rstrip(b"\0 \r\n")[-8 * HEAD_BYTES :]:
        raise InputError("the PDF is cut off: its end is missing. Download it again.")
    pdf = _unlock(data, passwords)
    try:
        yield pdf
    except pdfium.PdfiumError as error:
        raise InputError("a page of the PDF is damaged. Download it again.") from error
    finally:
        pdf.document.close()


def _unlock(data: bytes, passwords: Sequence[str]) -> Pdf:
    for password in (None, *passwords):
        try:
            return Pdf(data, pdfium.PdfDocument(data, password=password), password)
        except pdfium.PdfiumError as error:
            if error.err_code != raw.FPDF_ERR_PASSWORD:
                raise InputError("the PDF is damaged and cannot be opened. Download it again.") from error
    cause = "none of the passwords opens it" if passwords else "it needs a password"
    raise LockedError(f"the PDF is locked: {cause}. Give one with --password-file or PROOFSUM_PASSWORD.")


def read_pages(pdf: Pdf, reader: Reader = "pdfium") -> list[Page]:
    if reader == "pdfplumber":
        from . import plumber_words

        pages = plumber_words.read_pages(pdf.data, pdf.password)
    else:
        pages = pdfium_words.read_pages(pdf.document)
    return [replace(page, method="scan", words=()) if _is_scan(pdf, page) else page for page in pages]


def render(pdf: Pdf, page: Page, dpi: float) -> "Image":
    """The page as a picture, turned as its words are."""
    source = pdf.document[page.number - 1]
    picture: Image = source.render(scale=dpi / 72, rotation=(page.turn - source.get_rotation()) % 360).to_pil()
    return picture


def _is_scan(pdf: Pdf, page: Page) -> bool:
    """Does the page show print that its words do not hold?"""
    sample = page.words[:: len(page.words) // STAMP_WORDS + 1]
    garbled = sum(len(found) for word in sample for found in _UNMAPPED.findall(word.text))
    if garbled >= STAMP_WORDS and 2 * garbled > sum(len(word.text) for word in sample):
        return True
    if len(page.words) >= STAMP_WORDS or any(_MONEY.fullmatch(word.text) for word in page.words):
        return False
    covered, paths = 0.0, 0
    for item in pdf.document[page.number - 1].get_objects():
        if item.type == raw.FPDF_PAGEOBJ_PATH:
            paths += 1
        elif item.type == raw.FPDF_PAGEOBJ_IMAGE:
            left, bottom, right, top = _bounds_on_page(item)
            covered += (right - left) * (top - bottom)
    if covered < SCAN_COVER * page.width * page.height and paths < OUTLINE_PATHS:
        return False
    shades = render(pdf, page, dpi=72).convert("L").histogram()
    paper = max(range(256), key=shades.__getitem__)
    return sum(shades[: paper * 3 // 4 or 256]) > BLANK_INK * sum(shades)


def _bounds_on_page(item: pdfium.PdfObject) -> tuple[float, float, float, float]:
    bounds: tuple[float, float, float, float] = item.get_bounds()
    while item := item.container:
        bounds = item.get_matrix().on_rect(*bounds)
    return bounds
