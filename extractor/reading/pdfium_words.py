"""Read a PDF's words with PDFium, which is the default reader.

A box for every character costs more than all the rest of a run. So a word drawn in one piece is measured by its first
and last characters, and only a word drawn in several is read glyph by glyph.
"""

import ctypes
import math
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from .. import limits
from .native import untyped
from .page import MAX_TILT_RADIANS, MIN_TEXT_POINTS, MIN_WIDTH_SHARE, Page, Word, tidy, upright
from .right_to_left import RIGHT_TO_LEFT, join_words

ANGLE_SAMPLES = 15
"""This many characters are sampled to find which way up a page's text is."""
WIDEST_GLYPH = 1.05
"""A word that is wider than this many text heights for each character has a gap inside."""
WORD = re.compile(r"[^\s\x00]+")

text_object = untyped(raw.FPDFText_GetTextObject, ctypes.c_void_p)
_loose_box = untyped(raw.FPDFText_GetLooseCharBox)
_origin = untyped(raw.FPDFText_GetCharOrigin)
_matrix = untyped(raw.FPDFText_GetMatrix)
_word: Callable[[tuple[Any, ...]], Word] = partial(tuple.__new__, Word)
"""This makes a Word, and is quicker than its constructor because no Python function is called."""


def read_page(page: pdfium.PdfPage, number: int) -> Page:
    """Return all of the page's words, whether they are seen or not. The page is left turned upright."""
    flag = page.get_rotation()
    text_page = page.get_textpage()
    text = text_of(text_page)
    if len(text) > limits.WORDS.value:
        limits.WORDS.check(len(text.split()), f"page {number} has")
    turn = _turn(text_page, text, flag)
    if turn != flag:
        # PDFium finds word gaps along the lines as the page is shown, so show it upright.
        text_page.close()
        page.set_rotation(turn)
        text_page = page.get_textpage()
        text = text_of(text_page)
    left, bottom, right, top = page.get_bbox()
    words = join_words(read_fragments(text_page, text, turn))
    text_page.close()
    width, height = (top - bottom, right - left) if turn % 180 else (right - left, top - bottom)
    return Page(number, width, height, words, turn=turn)


def text_of(text_page: pdfium.PdfTextPage) -> str:
    """Return the page's text, with one code unit for each of PDFium's character indexes."""
    count = text_page.count_chars()
    text: str = text_page.get_text_range(errors="surrogatepass") if count else ""
    if len(text) != count:
        text = "".join(chr(min(raw.FPDFText_GetUnicode(text_page, index), 0x10FFFF)) for index in range(count))
    return text.replace("\x02", "-").replace("\ufffe", "-")  # PDFium's marks for a hyphen at a line's end.


def _turn(text_page: pdfium.PdfTextPage, text: str, flag: int) -> int:
    votes = Counter({flag: 1})
    handle, matrix = ctypes.cast(text_page.raw, ctypes.c_void_p), (ctypes.c_float * 6)()
    for start in range(0, len(text), len(text) // ANGLE_SAMPLES + 1):
        if word := WORD.search(text, start):
            _matrix(handle, word.start(), matrix)
            quarters = math.atan2(matrix[1], matrix[0]) / (math.pi / 2)
            if abs(quarters - round(quarters)) < MAX_TILT_RADIANS:
                votes[round(quarters) % 4 * 90] += 1
    return votes.most_common(1)[0][0]


def read_fragments(text_page: pdfium.PdfTextPage, text: str, turn: int) -> Iterator[Word]:
    """Yield the words and pieces of words. A character that is a space in `text` is passed over."""
    left, bottom, right, top = text_page.page.get_bbox()
    width, height = right - left, top - bottom
    handle = ctypes.byref(text_page.raw.contents)
    first, last, matrix = (ctypes.c_float * 4)(), (ctypes.c_float * 4)(), (ctypes.c_float * 6)()
    origin_x, origin_y = (ctypes.c_double * 1)(), (ctypes.c_double * 1)()
    # ctypes would make these pointers anew at every call.
    to_first, to_last, to_matrix = map(ctypes.byref, (first, last, matrix))
    to_x, to_y = map(ctypes.byref, (origin_x, origin_y))
    current, last_slant, level, baseline = None, None, False, 0.0
    # Words share their texts and measures, which halves the memory that a long file takes.
    same = dict[float, float]().setdefault
    high = low = tall = 0.0
    pending = list(map(re.Match.span, WORD.finditer(text)))[::-1]
    if RIGHT_TO_LEFT.search(text):  # PDFium reorders such lines by a guess, so only each glyph's place is trusted.
        pending = [glyph for span in pending for glyph in _glyphs(text, *span)]
    while pending:
        start, end = pending.pop()
        owner = text_object(handle, start)
        several = end - start > 1 and not "\ud800" <= text[end - 2] <= "\udbff"
        if several and owner != text_object(handle, end - 1):
            pending += _glyphs(text, start, end)
            continue
        if owner != current:
            current = owner
            _matrix(handle, start, to_matrix)
            if (slant := matrix[:4]) != last_slant:
                last_slant, level = slant, _is_level(slant, turn)
            _origin(handle, start, to_x, to_y)
            x, baseline = origin_x[0] - left, top - origin_y[0]
            if turn:
                baseline = upright((x, baseline, x, baseline), turn, width, height)[1]
            baseline = same(baseline, baseline)
        if not level:
            continue
        _loose_box(handle, start, to_first)
        _loose_box(handle, end - 1, to_last)
        if turn:
            lowest, highest = map(min, first, last), map(max, first, last)
            (x0, _, _, y1), (_, y0, x1, _) = lowest, highest
            x0, y0, x1, y1 = upright((x0 - left, top - y0, x1 - left, top - y1), turn, width, height)
        else:
            x0, y0, x1, y1 = first[0] - left, top - first[1], last[2] - left, top - first[3]
        size = y1 - y0
        if size < MIN_TEXT_POINTS:
            continue
        if several and not 0 < x1 - x0 < WIDEST_GLYPH * size * (end - start):
            pending += _glyphs(text, start, end)
            continue
        word = text[start:end]
        if word[-1] == "f" and not turn and text.startswith(" ", end):
            # An italic f reaches over the space after it, and would touch the next word.
            _loose_box(handle, end, to_last)
            x1 = min(x1, last[0] - left) if x0 < last[0] - left < last[2] - left else x1
        if not word.isascii():
            word = tidy(word.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
        if y0 != high or y1 != low:
            high, low, tall = y0, y1, size
        yield _word((sys.intern(word), same(x0, x0), high, same(x1, x1), low, baseline, tall, None))


def _is_level(slant: Sequence[float], turn: int) -> bool:
    """Return whether text with these first four numbers in its matrix runs along the upright page, and has a width."""
    cosine, sine = math.cos(math.radians(turn)), math.sin(math.radians(turn))
    along, across = abs(slant[0] * cosine + slant[1] * sine), abs(slant[1] * cosine - slant[0] * sine)
    return across < MAX_TILT_RADIANS * along and along > MIN_WIDTH_SHARE * math.hypot(slant[2], slant[3])


def _glyphs(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """Return the start and end of each character, last first. A surrogate pair is one character."""
    starts = [index for index in range(start, end) if index == start or not "\udc00" <= text[index] <= "\udfff"]
    return list(zip(starts, [*starts[1:], end], strict=True))[::-1]
