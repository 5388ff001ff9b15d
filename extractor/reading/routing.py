"""Tell a PDF's text pages from its scans, and from scans that someone has given an OCR layer."""

import re
from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ..validators.records import Box
from .drawing import draw
from .page import Page
from .shapes import shown_box

STAMP_WORDS = 25
"""A page with fewer words than this may be a picture with a stamp or page number on it."""
SCAN_COVER = 0.4
"""Pictures that cover this share of a page make it a scan. A letterhead covers less."""
OUTLINE_PATHS = 400
"""On a page with hardly any words, this many shapes are taken for letters drawn as outlines."""
BLANK_INK = 0.002
"""A picture with less than this share of dark pixels is an empty sheet."""
_MONEY = re.compile(r"\D{0,4}\d+(?:[,.']\d{2,3})*?(?<!^\d\d\.\d\d)[.,]\d\d\D{0,4}")
"""A stamp holds no amount, so a page with one is text on letterhead paper."""
_UNMAPPED = re.compile(r"[\x00-\x1f\ufffd\ue000-\uf8ff]|\(cid:\d+\)")
_TALL_PICTURE = re.compile(rb"/Height\s+(?:[6-9]\d\d|\d{4}|\d+ \d+ R)")
"""A picture's size is never compressed or encrypted. A file with none 600 pixels tall holds no OCR layer."""


def route(document: pdfium.PdfDocument, pages: Sequence[Page]) -> list[Page]:
    """Return the pages. A scan gets the method "scan" and loses its words."""
    written = next((page for page in pages if page.method == "text" and not _is_sparse(page)), None)
    return [
        as_scan(page) if _is_garbled(page) or (_is_sparse(page) and _shows_more(document, page, written)) else page
        for page in pages
    ]


def as_scan(page: Page) -> Page:
    """Return the page as one whose words are left to OCR."""
    return replace(page, method="scan", words=(), covered=())


def may_hold_scans(data: bytes) -> bool:
    return bool(_TALL_PICTURE.search(data))


def bounds_on_page(item: pdfium.PdfObject) -> tuple[float, float, float, float]:
    bounds: tuple[float, float, float, float] = item.get_bounds()
    while item := item.container:
        bounds = item.get_matrix().on_rect(*bounds)
    return bounds


def _is_garbled(page: Page) -> bool:
    """Return whether most of the page's text is unreadable, as it is when a font has no character map."""
    sample = page.words[:: len(page.words) // STAMP_WORDS + 1]
    garbled = sum(len(found) for word in sample for found in _UNMAPPED.findall(word.text))
    return garbled >= STAMP_WORDS and 2 * garbled > sum(len(word.text) for word in sample)


def _is_sparse(page: Page) -> bool:
    return len(page.words) < STAMP_WORDS and not any(_MONEY.fullmatch(word.text) for word in page.words)


def _shows_more(document: pdfium.PdfDocument, page: Page, written: Page | None) -> bool:
    """Return whether the page shows print that its words do not hold.

    A picture that is also on `written`, a page with ordinary text, is stationery and does not count.
    """
    drawn = document[page.number - 1]
    pictures = list(drawn.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    if pictures and written:
        others = document[written.number - 1].get_objects([raw.FPDF_PAGEOBJ_IMAGE])
        stationery = {bytes(picture.get_data()) for picture in others}
        pictures = [picture for picture in pictures if bytes(picture.get_data()) not in stationery]
    if not _covers_page(pictures, page) and len(list(drawn.get_objects([raw.FPDF_PAGEOBJ_PATH]))) < OUTLINE_PATHS:
        return False
    shades: list[int] = draw(drawn, page.number).convert("L").histogram()
    # In a photo the commonest shade may be the desk's.
    bright = bisect(list(accumulate(shades)), 0.9 * sum(shades))
    paper = max(bright, max(range(256), key=shades.__getitem__))
    return sum(shades[: paper * 3 // 4 or 256]) > BLANK_INK * sum(shades)


def has_ocr_layer(drawn: pdfium.PdfPage, page: Page) -> bool:
    """Return whether a picture fills the page, and most of the text is invisible or lies under the picture."""
    pictures: list[pdfium.PdfObject] = []
    texts = hidden = 0
    for item in drawn.get_objects([raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_IMAGE]):
        if item.type == raw.FPDF_PAGEOBJ_IMAGE:
            pictures.append(item)
            hidden = texts if _covers_page([item], page) else hidden
            continue
        texts += 1
        hidden += raw.FPDFTextObj_GetTextRenderMode(item) == raw.FPDF_TEXTRENDERMODE_INVISIBLE
        if texts - hidden > STAMP_WORDS and _covers_page(pictures, page):
            return False
    return 2 * hidden > texts and _covers_page(pictures, page)


def is_retouched(drawn: pdfium.PdfPage, page: Page, annotations: Sequence[Box]) -> bool:
    """Return whether something lies over the words of a scan, so that its OCR layer may no longer say what is seen."""
    covers, scanned = list(annotations), False
    for item in drawn.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH]):
        if item.type == raw.FPDF_PAGEOBJ_IMAGE:
            scanned = True
        elif scanned:
            covers.append(bounds_on_page(item))
    boxes = [shown_box(bounds, drawn.get_bbox(), page.turn) for bounds in covers]
    return any(
        left < word.x1 and word.x0 < right and top < (word.top + word.bottom) / 2 < bottom
        for left, top, right, bottom in boxes
        for word in page.words
    )


def _covers_page(pictures: Sequence[pdfium.PdfObject], page: Page) -> bool:
    areas = ((right - left) * (top - bottom) for left, bottom, right, top in map(bounds_on_page, pictures))
    return sum(areas) >= SCAN_COVER * page.width * page.height
