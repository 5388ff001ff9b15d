"""Open a PDF, read its words and draw its pages."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from .. import limits
from ..errors import InputError, LockedError
from . import damage
from .blacked_out import without_blacked_out_words
from .drawing import draw
from .page import Page
from .routing import route
from .seen import Viewer
from .source import HEAD_BYTES

if TYPE_CHECKING:
    from PIL.Image import Image

Reader = Literal["pdfium", "pdfplumber"]
Ocr = Literal["auto", "never", "force"]
PDFIUM_LOCK = threading.RLock()
"""No two threads may be in PDFium at once, even with different documents."""
_MEND = "Download it again, or, if a viewer shows every page whole, print it to a new PDF."


@dataclass(frozen=True, slots=True)
class Pdf:
    """This is an open PDF, with its bytes and the password that opened it."""

    data: bytes = field(repr=False)
    document: pdfium.PdfDocument
    password: str | None = field(repr=False)

    @property
    def is_encrypted(self) -> bool:
        return bool(raw.FPDF_GetSecurityHandlerRevision(self.document) >= 0)


@contextmanager
def open_pdf(data: bytes, passwords: Sequence[str] = ()) -> Iterator[Pdf]:
    # PDFium mends a cut-off file as far as it can, and would pass off the first pages as the whole.
    if b"%%EOF" not in data.rstrip(b"\0 \r\n")[-8 * HEAD_BYTES :]:
        raise InputError("the PDF is cut off: its end is missing. Download it again.")
    with PDFIUM_LOCK:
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
            if error.err_code == raw.FPDF_ERR_SECURITY:
                raise InputError(
                    "the PDF is locked with a certificate or rights management. Open it and print it to a new PDF."
                ) from error
            if error.err_code != raw.FPDF_ERR_PASSWORD:
                raise InputError("the PDF is damaged and cannot be opened. Download it again.") from error
    cause = "none of the passwords opens it" if passwords else "it needs a password"
    raise LockedError(
        f"the PDF is locked: {cause}. Give one with --password-file or PROOFSUM_PASSWORD.",
        in_python=f"the PDF is locked: {cause}. Give one with `passwords`.",
    )


def read_pages(pdf: Pdf, reader: Reader = "pdfium") -> list[Page]:
    return [page for batch in read_batches(pdf, len(pdf.document) or 1, reader) for page in batch]


def read_batches(pdf: Pdf, size: int, reader: Reader = "pdfium") -> Iterator[list[Page]]:
    """Yield the pages, so many at a time."""
    count = len(pdf.document)
    limits.PAGES.check(count, "the file has")
    if not pdf.is_encrypted and not (damage.checksums_hold(pdf.data) and damage.fonts_are_whole(pdf.data)):
        raise InputError(f"the PDF is damaged, so its text cannot be trusted. {_MEND}")
    second_opinion = None
    if reader == "pdfplumber":
        from . import plumber_words

        second_opinion = plumber_words.read_pages(pdf.data, pdf.password, count)
    viewer = Viewer(pdf.data, pdf.password, pdf.document, second_opinion)
    for start in range(0, count, size):
        pages = route(
            pdf.document, list(map(without_blacked_out_words, viewer.read(range(count)[start : start + size])))
        )
        blank = [page.number for page in pages if page.method == "text" and not page.words]
        drawn = {number: raw.FPDFPage_CountObjects(pdf.document[number - 1]) > 0 for number in blank}
        if blank and not damage.are_truly_blank(pdf.data, pdf.password, drawn):
            raise InputError(f"the PDF is damaged: page {' or '.join(map(str, blank))} only seems blank. {_MEND}")
        yield pages


def render(pdf: Pdf, page: Page, dpi: float) -> "Image":
    """Return the page as a picture, turned as its words are."""
    source = pdf.document[page.number - 1]
    return draw(source, page.number, dpi, (page.turn - source.get_rotation()) % 360)
