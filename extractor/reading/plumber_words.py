"""Read a PDF's words with pdfplumber, which is slower and serves as a second opinion."""

import io
import logging
import math
import statistics
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pdfplumber
from pdfplumber.page import Page as PlumberPage
from pdfplumber.pdf import PDF
from pdfplumber.utils.exceptions import MalformedPDFException, PdfminerException

from .. import limits
from ..errors import InputError
from ..validators.records import Box
from .page import MAX_TILT_RADIANS, MIN_TEXT_POINTS, MIN_WIDTH_SHARE, Page, Word, tidy, upright
from .right_to_left import join_words

ASCENT = 0.8
"""This share of a font's height lies above its baseline."""

# pdfminer remarks on harmless oddities of fonts, which would otherwise land among the verdicts.
logging.getLogger("pdfminer").addHandler(logging.NullHandler())


@contextmanager
def _open(data: bytes, password: str | None, pages: int) -> Iterator[PDF]:
    """Open the PDF, and refuse it if it has fewer than `pages` pages: pdfplumber skips those it finds damaged."""
    try:
        with pdfplumber.open(io.BytesIO(data), password=password) as pdf:
            if len(pdf.pages) < pages:
                raise MalformedPDFException
            yield pdf
    except (PdfminerException, MalformedPDFException) as error:
        raise InputError("the PDF is damaged, and pdfplumber cannot read it. Download it again.") from error


def read_pages(data: bytes, password: str | None, count: int) -> list[Page]:
    with _open(data, password, count) as pdf:
        return [_read_page(page) for page in pdf.pages]


def _upright_box(page: PlumberPage, box: Box, turn: int) -> Box:
    """Return one of pdfplumber's boxes, which follow the page's rotation flag, as a box on the upright page."""
    left, top, right, bottom = page.cropbox
    moved = box[0] - left, box[1] - top, box[2] - left, box[3] - top
    return upright(moved, (turn - page.rotation) % 360, right - left, bottom - top)


def _read_page(page: PlumberPage) -> Page:
    chars = [(char, math.atan2(char["matrix"][1], char["matrix"][0])) for char in page.chars if char["text"].strip()]
    votes = Counter({0: 1}) + Counter(round(angle / (math.pi / 2)) % 4 * 90 for _, angle in chars)
    extra = votes.most_common(1)[0][0]
    turn = (page.rotation + extra) % 360
    glyphs = []
    sizes = _misreported_sizes([char for char, _ in chars])
    for char, angle in chars:
        if abs(math.remainder(angle - math.radians(extra), math.tau)) > MAX_TILT_RADIANS:
            continue
        x0, top, x1, bottom = _upright_box(page, (char["x0"], char["top"], char["x1"], char["bottom"]), turn)
        x = char["matrix"][4] + page.mediabox[0]
        y = char["bottom"] - (char["matrix"][5] - char["y0"])
        baseline = _upright_box(page, (x, y, x, y), turn)[1]
        if _is_flat(char):
            top, bottom = baseline - ASCENT * sizes[char["fontname"]], baseline + (1 - ASCENT) * sizes[char["fontname"]]
        if bottom - top >= MIN_TEXT_POINTS and not 0 < x1 - x0 < MIN_WIDTH_SHARE * (bottom - top):
            glyphs.append(Word(char["text"], x0, top, x1, bottom, baseline, bottom - top))
    words = [word._replace(text=tidy(word.text)) for word in join_words(glyphs)]
    limits.WORDS.check(len(words), f"page {page.page_number} has")
    _, _, width, height = _upright_box(page, page.cropbox, turn)
    page.close()
    return Page(page.page_number, width, height, words, turn=turn)


def _is_flat(char: dict[str, Any]) -> bool:
    """Return whether the font reports a size of a fraction of a point, although the glyph has an ordinary width."""
    return bool(
        char["upright"] and char["height"] < MIN_TEXT_POINTS < char["width"] + 1 and char["width"] > 3 * char["height"]
    )


def _misreported_sizes(chars: list[dict[str, Any]]) -> dict[str, float]:
    """Return the true size of each font that reports a tiny one, which is twice the width of its usual glyph."""
    widths: dict[str, list[float]] = {}
    for char in filter(_is_flat, chars):
        widths.setdefault(char["fontname"], []).append(char["width"])
    return {font: 2 * statistics.median(found) for font, found in widths.items()}
