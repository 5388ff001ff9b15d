"""Find the annotations that are drawn over a page."""

import ctypes
import re
from collections.abc import Iterator
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ..validators.records import Box

_NOT_DRAWN = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)
_NOT_SHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_MARKUP = (raw.FPDF_ANNOT_HIGHLIGHT, raw.FPDF_ANNOT_UNDERLINE, raw.FPDF_ANNOT_SQUIGGLY, raw.FPDF_ANNOT_STRIKEOUT)
_FIGURE = re.compile(r"\d[.,/-]\d")


class Annotation(NamedTuple):
    position: int
    """Its place in the page's list of annotations, from 0."""
    bounds: Box
    markup: bool
    """It is a highlight, an underline or the like."""
    written: bool
    """Its text belongs to the page: it is a form field, or a text box that holds a figure or lies over print."""


def read_annotations(page: pdfium.PdfPage) -> Iterator[Annotation]:
    """Yield the annotations that a viewer draws."""
    for position in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation, rectangle = raw.FPDFPage_GetAnnot(page, position), raw.FS_RECTF()
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        shown = kind not in _NOT_DRAWN and not raw.FPDFAnnot_GetFlags(annotation) & _NOT_SHOWN
        placed = shown and raw.FPDFAnnot_GetRect(annotation, rectangle)
        contents = _contents(annotation) if kind == raw.FPDF_ANNOT_FREETEXT else ""
        raw.FPDFPage_CloseAnnot(annotation)
        (left, right), (bottom, top) = (
            sorted((rectangle.left, rectangle.right)),
            sorted((rectangle.bottom, rectangle.top)),
        )
        if placed and left < right and bottom < top:
            bounds = left, bottom, right, top
            written = kind == raw.FPDF_ANNOT_WIDGET or (
                kind == raw.FPDF_ANNOT_FREETEXT and not _is_remark(page, bounds, contents)
            )
            yield Annotation(position, bounds, kind in _MARKUP, written)


def _is_remark(page: pdfium.PdfPage, bounds: Box, contents: str) -> bool:
    """Return whether a text box is a reader's note, such as "checked", in a place where nothing is printed."""
    if not contents or _FIGURE.search(contents):
        return False
    text_page = page.get_textpage()
    under = text_page.get_text_bounded(*bounds)
    text_page.close()
    return not under.strip()


def _contents(annotation: object) -> str:
    size = raw.FPDFAnnot_GetStringValue(annotation, b"Contents", None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    raw.FPDFAnnot_GetStringValue(annotation, b"Contents", buffer, size)
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")
