"""Read a PDF's words with PDFium, which is the default reader.

A box for every character costs more than all the rest of a run. So a word drawn in one piece is measured by its first
and last characters, and only a word drawn in several is read glyph by glyph.
"""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import compress, count, repeat
from operator import ne
from sys import intern
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from .. import limits
from .native import gathered, untyped
from .page import MAX_TILT_RADIANS, MIN_TEXT_POINTS, MIN_WIDTH_SHARE, Page, Word, tidy, upright
from .right_to_left import RIGHT_TO_LEFT, join_words

ANGLE_SAMPLES = 15
"""This many characters are sampled to find which way up a page's text is."""
WIDEST_GLYPH = 1.05
"""A word that is wider than this many text heights for each character has a gap inside."""
ASCENT = 0.8
"""About this share of a font's height is above the baseline."""
WORD = re.compile(r"[^\s\x00]+")

text_object = untyped(raw.FPDFText_GetTextObject, ctypes.c_void_p)
_loose_box = untyped(raw.FPDFText_GetLooseCharBox)
_matrix = untyped(raw.FPDFText_GetMatrix)
_new = tuple.__new__
"""This makes a Word sooner than its constructor does, because no Python function is called."""
_IN_PIECES = math.inf
"""This stands in for the baseline of a word that several objects draw. Such a word is measured glyph by glyph."""

CharacterSpan = tuple[int, int]
"""A span is the index of a word's first character, and of the one after its last."""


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
    length = text_page.count_chars()
    text: str = text_page.get_text_range(errors="surrogatepass") if length else ""
    if len(text) != length:
        text = "".join(chr(min(raw.FPDFText_GetUnicode(text_page, index), 0x10FFFF)) for index in range(length))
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


def read_fragments(text_page: pdfium.PdfTextPage, text: str, turn: int) -> list[Word]:
    """Return the words and pieces of words. A character that is a space in `text` is passed over."""
    spans = list(map(re.Match.span, WORD.finditer(text)))
    # PDFium reorders right-to-left lines by a guess, so there only each glyph's place is trusted.
    if not text.isascii() and RIGHT_TO_LEFT.search(text):
        spans = [glyph for span in spans for glyph in _glyphs(text, *span)]
    return _Ruler(text_page, text, turn).measure(spans) if spans else []


class _Ruler:
    """A ruler measures a page's words. It asks PDFium about many at once, which is far quicker than one by one."""

    def __init__(self, text_page: pdfium.PdfTextPage, text: str, turn: int) -> None:
        self._handle, self._text, self._turn = ctypes.byref(text_page.raw.contents), text, turn
        self._left, bottom, right, self._top = text_page.page.get_bbox()
        self._size = right - self._left, self._top - bottom

    def measure(self, spans: Sequence[CharacterSpan]) -> list[Word]:
        text, turn, left = self._text, self._turn, self._left
        starts, ends = zip(*spans, strict=True)
        lasts = [end - 1 for end in ends]
        words: list[Word] = []
        top = bottom = size = 0.0
        for start, end, baseline, x0, y0, x1, y1 in zip(
            starts, ends, self._baselines(starts, lasts), *self._edges(starts, lasts), strict=True
        ):
            if y0 != top or y1 != bottom:  # A line's words share these numbers, which saves memory.
                top, bottom, size = y0, y1, y1 - y0
            if baseline is None:
                continue
            if size < MIN_TEXT_POINTS and baseline is not _IN_PIECES:
                # For /ActualText, PDFium gives the box of the ink, and a minus has next to no height.
                size = self._font_height(start)
                top, bottom = baseline - ASCENT * size, baseline + (1 - ASCENT) * size
                if size < MIN_TEXT_POINTS:
                    continue
            word = text[start:end]
            is_doubtful = baseline is _IN_PIECES or not 0 < x1 - x0 < WIDEST_GLYPH * size * (end - start)
            if is_doubtful and len(glyphs := _glyphs(text, start, end)) > 1:
                words += self.measure(glyphs)
                continue
            if word[-1] == "f" and not turn and text.startswith(" ", end):
                # An italic f reaches over the space after it, and would touch the next word.
                space_left, _, space_right, _ = self._numbers(_loose_box, [end], 4)
                x1 = min(x1, space_left - left) if x0 < space_left - left < space_right - left else x1
            if not word.isascii():
                word = tidy(word.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
            words.append(_new(Word, (intern(word), x0, top, x1, bottom, baseline, size, None)))
        return words

    def _font_height(self, index: int) -> float:
        _, _, c, d, _, _ = self._numbers(_matrix, [index], 6)
        return float(raw.FPDFText_GetFontSize(self._handle, index)) * math.hypot(c, d)

    def _baselines(self, starts: Sequence[int], lasts: Sequence[int]) -> list[float | None]:
        """Return each word's baseline, None if it is not level, or _IN_PIECES if several objects draw it."""
        owners = list(map(text_object, repeat(self._handle), lasts))
        # An object's characters follow each other, so only the first word that ends in it can begin in another.
        firsts = list(compress(count(), map(ne, owners, [0, *owners])))
        first_owners = map(text_object, repeat(self._handle), map(starts.__getitem__, firsts))
        matrices = iter(self._numbers(_matrix, list(map(lasts.__getitem__, firsts)), 6))
        baselines: list[float | None] = []
        for at, end, owner, a, b, c, d, x, y in zip(
            firsts, [*firsts[1:], len(lasts)], first_owners, *[matrices] * 6, strict=True
        ):
            baseline = self._top - y
            if self._turn:
                baseline = upright((x - self._left, baseline) * 2, self._turn, *self._size)[1]
            baselines += [baseline if _is_level(a, b, c, d, self._turn) else None] * (end - at)
            if owner != owners[at] and len(_glyphs(self._text, starts[at], lasts[at] + 1)) > 1:
                baselines[at] = _IN_PIECES
        return baselines

    def _edges(self, starts: Sequence[int], lasts: Sequence[int]) -> Iterable[Sequence[float]]:
        """Return the words' left edges, their tops, their right edges and their bottoms, on the upright page."""
        first, last = self._numbers(_loose_box, starts, 4), self._numbers(_loose_box, lasts, 4)
        left, top = self._left, self._top
        if not self._turn:
            x0, x1 = ([x - left for x in edges] if left else edges for edges in (first[::4], last[2::4]))
            return x0, [top - y for y in first[1::4]], x1, [top - y for y in first[3::4]]
        lowest, highest = list(map(min, first, last)), list(map(max, first, last))
        boxes = zip(lowest[::4], highest[1::4], highest[2::4], lowest[3::4], strict=True)
        turned = (
            upright((x0 - left, top - y0, x1 - left, top - y1), self._turn, *self._size) for x0, y0, x1, y1 in boxes
        )
        return zip(*turned, strict=True)

    def _numbers(self, function: Callable[..., Any], indexes: Sequence[int], size: int) -> list[float]:
        return gathered(function, (repeat(self._handle), indexes), len(indexes), ctypes.c_float, size, pointers=1)


@lru_cache(maxsize=256)
def _is_level(a: float, b: float, c: float, d: float, turn: int) -> bool:
    """Return whether text with these first four numbers in its matrix runs along the upright page, and has a width."""
    cosine, sine = math.cos(math.radians(turn)), math.sin(math.radians(turn))
    along, across = abs(a * cosine + b * sine), abs(b * cosine - a * sine)
    return across < MAX_TILT_RADIANS * along and along > MIN_WIDTH_SHARE * math.hypot(c, d)


def _glyphs(text: str, start: int, end: int) -> list[CharacterSpan]:
    """Return the span of each character. A surrogate pair is one character."""
    starts = [index for index in range(start, end) if index == start or not "\udc00" <= text[index] <= "\udfff"]
    return list(zip(starts, [*starts[1:], end], strict=True))
