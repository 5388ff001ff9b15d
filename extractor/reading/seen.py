"""Read a PDF's pages as a viewer shows them: with their form fields and text boxes, and without hidden text."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

import pypdfium2 as pdfium

from . import pdfium_words
from .annotations import Annotation, read_annotations
from .layers import has_layers
from .page import Page
from .routing import as_scan, has_ocr_layer, is_retouched, may_hold_scans
from .suspects import text_objects


class Viewer:
    """A viewer reads one PDF's pages.

    `second_opinion` holds another reader's pages. They are used wherever nothing is hidden or added, since only PDFium
    can draw a page.
    """

    def __init__(
        self, data: bytes, password: str | None, document: pdfium.PdfDocument, second_opinion: Sequence[Page] | None
    ) -> None:
        self._data, self._password, self._document, self._second_opinion = data, password, document, second_opinion
        self._layered, self._scanned = has_layers(data, password), may_hold_scans(data)

    def read(self, indexes: range) -> list[Page]:
        """Return these pages. A scan that has an OCR layer keeps its words, and gets the method "ocr-layer"."""
        pages: dict[int, Page] = {}
        written: dict[int, list[int]] = {}
        for index in indexes:
            with closing(self._document[index]) as drawn:
                annotations = list(read_annotations(drawn))
                page = self._second_opinion[index] if self._second_opinion else pdfium_words.read_page(drawn, index + 1)
                if self._scanned and has_ocr_layer(drawn, page):
                    marks = [annotation.bounds for annotation in annotations if not annotation.markup]
                    retouched = is_retouched(drawn, page, marks)
                    pages[index] = as_scan(page) if retouched else replace(page, method="ocr-layer")
                elif positions := [annotation.position for annotation in annotations if annotation.written]:
                    written[index] = positions
                else:
                    pages[index] = _without_hidden_text(drawn, page, annotations, self._layered)
        if written:
            from .flattening import flatten

            with closing(pdfium.PdfDocument(flatten(self._data, self._password, written))) as copy:
                for index in written:
                    with closing(copy[index]) as drawn:
                        page = pdfium_words.read_page(drawn, index + 1)
                        pages[index] = _without_hidden_text(drawn, page, list(read_annotations(drawn)), self._layered)
        return [pages[index] for index in indexes]


def _without_hidden_text(drawn: pdfium.PdfPage, page: Page, annotations: Sequence[Annotation], layered: bool) -> Page:
    texts = text_objects(drawn, [annotation.bounds for annotation in annotations], layered)
    if not texts:
        return page
    from .visibility import as_seen

    return as_seen(drawn, page, texts) or page
