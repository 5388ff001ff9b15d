"""Read the style of each word, and the slanted text that the readers pass over, with PDFium."""

import ctypes
import math
import re
from collections.abc import Iterator
from itertools import groupby

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ..reading.page import MAX_TILT_RADIANS, MIN_TEXT_POINTS, Page, Word, tidy, upright
from ..reading.shapes import shown_box
from ..validators.records import Box
from .model import Family, Style, StyledWord
from .styled_page import SlantedText

PLAUSIBLE_SIZE = (0.5, 1.5)
"""A font's size lies in this range of its words' heights. A font that reports another scales its glyphs itself."""
FAKE_ITALIC = 0.15
"""Upright letters that are sheared by more than this pass for italic."""
_BOLD = re.compile(r"(?i:bold|black|heavy|demi)|-(Bd|Blk|Medi(?!um))|^(CM|SF)(SS)?BX")
_ITALIC = re.compile(r"(?i:ital|obli)|-\w*It$|^(CM|SF)(BX)?(TI|SL)")
_MONOSPACE = re.compile(r"(?i:courier|mono(?!type)|consol)|NimbusMon|^(CM|SF)TT")
_SERIF = re.compile(r"(?i:times|roman(?!$)|(?<!sans)serif|georgia|garamond|cambria|pala|minion)|NimbusRom|^(CM|SF)")
_ITALIC_FLAG, _BOLD_FLAG = 1 << 6, 1 << 18
"""These are bits of a PDF font descriptor's flags."""


def without_drawn_symbols(text_page: pdfium.PdfTextPage, crop: Box, page: Page) -> list[Word]:
    """Return the words without lone characters of a nameless font, on a page whose text has named ones.

    Such a font is a set of drawings, and its empty box may have the code of a digit.
    """

    def is_drawn(word: Word) -> bool:
        index = _index_at(text_page, crop, page, word)
        # A tick may be drawn over its box, and be the character that is found there.
        near = range(max(index - 2, 0), index + 3) if index >= 0 else ()
        own = [at for at in near if raw.FPDFText_GetUnicode(text_page, at) in map(ord, word.text)]
        return bool(own) and not any(_font(text_page, at)[0] for at in own)

    drawn = {word for word in page.words if len(word.text) == 1 and is_drawn(word)}
    has_named = drawn and not any(map(is_drawn, sorted(page.words, key=lambda word: -len(word.text))[:3]))
    return [word for word in page.words if not (has_named and word in drawn)]


def _index_at(text_page: pdfium.PdfTextPage, crop: Box, page: Page, word: Word) -> int:
    """Return the index of the character at the word's middle, or a negative number if there is none."""
    x, y = (word.x0 + word.x1) / 2, word.baseline - word.size / 4
    x, y, *_ = upright((x, y, x, y), -page.turn % 360, page.width, page.height)
    return int(raw.FPDFText_GetCharIndexAtPos(text_page, crop[0] + x, crop[3] - y, word.size, word.size))


def read_styles(text_page: pdfium.PdfTextPage, crop: Box, page: Page) -> dict[Word, Style]:
    """Return each word's style, which is that of the character at its middle."""
    styles = {}
    for word in page.words:
        index = _index_at(text_page, crop, page, word)
        style = _style(text_page, index) if index >= 0 else Style(0)
        if not PLAUSIBLE_SIZE[0] * word.size < style.size < PLAUSIBLE_SIZE[1] * word.size:
            style = style._replace(size=round(word.size))
        styles[word] = style
    return styles


def read_slanted(text_page: pdfium.PdfTextPage, crop: Box, turn: int) -> Iterator[SlantedText]:
    """Yield each stretch of slanted text. A stretch ends where the angle changes, or at a jump to another line."""
    codes = {index: raw.FPDFText_GetUnicode(text_page, index) for index in range(text_page.count_chars())}
    inked = [index for index, code in codes.items() if 0 < code <= 0x10FFFF and not chr(code).isspace()]
    for angle, group in groupby(inked, lambda index: _angle(text_page, index, turn)):
        for indexes in _stretches(text_page, list(group), angle + math.radians(turn)) if angle else ():
            letters = "".join(chr(min(codes[index], 0x10FFFF)) for index in range(indexes[0], indexes[-1] + 1))
            letters = letters.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            style = _style(text_page, indexes[0])
            lefts, bottoms, rights, tops = zip(*map(text_page.get_charbox, indexes), strict=True)
            box = shown_box((min(lefts), min(bottoms), max(rights), max(tops)), crop, turn)
            if min(box[2] - box[0], box[3] - box[1]) >= MIN_TEXT_POINTS / 2:
                words = tidy(re.sub("[\r\n\0]", "", letters).replace("\x02", "-")).split()
                vertical = abs(math.cos(angle)) < MAX_TILT_RADIANS
                yield SlantedText(tuple(StyledWord(word, style) for word in words), box, vertical)


def _angle(text_page: pdfium.PdfTextPage, index: int, turn: int) -> float:
    """Return a character's angle on the upright page, in radians. It is 0 for all that the readers take as level."""
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(text_page, index, matrix)
    angle = math.atan2(matrix.b, matrix.a) - math.radians(turn)
    return 0 if abs(math.tan(angle)) < MAX_TILT_RADIANS else round(angle, 3)


def _stretches(text_page: pdfium.PdfTextPage, indexes: list[int], angle: float) -> Iterator[list[int]]:
    x, y = ctypes.c_double(), ctypes.c_double()
    stretch: list[int] = []
    line = 0.0
    for index in indexes:
        raw.FPDFText_GetCharOrigin(text_page, index, x, y)
        across = y.value * math.cos(angle) - x.value * math.sin(angle)
        if stretch and abs(across - line) > MIN_TEXT_POINTS:
            yield stretch
            stretch = []
        stretch.append(index)
        line = across
    yield stretch


def _font(text_page: pdfium.PdfTextPage, index: int) -> tuple[str, int]:
    """Return the name and the flags of a character's font."""
    buffer, flags = ctypes.create_string_buffer(256), ctypes.c_int()
    raw.FPDFText_GetFontInfo(text_page, index, buffer, len(buffer), flags)
    return buffer.value.decode("latin-1").rpartition("+")[2], flags.value


def _style(text_page: pdfium.PdfTextPage, index: int) -> Style:
    (name, flags), matrix = _font(text_page, index), raw.FS_MATRIX()
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    raw.FPDFText_GetMatrix(text_page, index, matrix)
    raw.FPDFText_GetFillColor(text_page, index, red, green, blue, alpha)
    mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(text_page, index))
    area = abs(matrix.a * matrix.d - matrix.b * matrix.c)
    size = abs(raw.FPDFText_GetFontSize(text_page, index)) * area / (math.hypot(matrix.a, matrix.b) or 1)
    sheared = abs(matrix.a * matrix.c + matrix.b * matrix.d) > FAKE_ITALIC * area
    family: Family = "monospace" if _MONOSPACE.search(name) else "serif" if _SERIF.search(name) else "sans-serif"
    return Style(
        size=round(2 * size) / 2,
        bold=bool(_BOLD.search(name) or flags & _BOLD_FLAG or mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE),
        italic=bool(_ITALIC.search(name) or flags & _ITALIC_FLAG or sheared),
        colour=(red.value, green.value, blue.value),
        family=family,
    )
