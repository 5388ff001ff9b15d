"""Read a PDF's words with PDFium, which is the default reader.

A box for every character costs more than all the rest of a run. So a word drawn in one piece is measured by its first
and last characters, and only a word drawn in several is read glyph by glyph.
"""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, chain, compress, count, repeat
from operator import add, ne, sub
from sys import intern
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from .. import limits
from .native import called, gathered, untyped
from .page import MAX_TILT_RADIANS, MIN_TEXT_POINTS, MIN_WIDTH_SHARE, Page, Word, join_fragments, tidy, upright
from .right_to_left import has_right_to_left, join_words

ANGLE_SAMPLES = 15
"""This many characters are sampled to find which way up a page's text is."""
WIDEST_GLYPH = 1.05
"""A word that is wider than this many text heights for each character has a gap inside."""
ASCENT = 0.8
"""About this share of a font's height is above the baseline."""
WORD = re.compile(r"[^\s\x00]+")
_GLYPH = re.compile(r"[^\s\x00][\udc00-\udfff]*")
"""A surrogate pair is one character."""

text_object = untyped(raw.FPDFText_GetTextObject, ctypes.c_void_p)
_loose_box = untyped(raw.FPDFText_GetLooseCharBox, None)
_matrix = untyped(raw.FPDFText_GetMatrix, None)
_new = tuple.__new__
"""This makes a Word sooner than its constructor does, because no Python function is called."""
_IN_PIECES = math.inf
"""This stands in for the baseline of a word that several objects draw. Such a word is measured glyph by glyph."""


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
    fragments = read_fragments(text_page, text, turn)
    words = join_words(fragments) if has_right_to_left(text) else join_fragments(fragments)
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
    # PDFium reorders right-to-left lines by a guess, so there only each glyph's place is trusted.
    texts, starts = _split(text, _GLYPH) if has_right_to_left(text) else _words(text)
    return _Ruler(text_page, text, turn).measure(texts, starts) if texts else []


def _words(text: str) -> tuple[list[str], list[int]]:
    """Return the words, and the index at which each begins. Where spaces are plain, no pattern is needed."""
    plain = text.replace("\r\n", "  ")
    if not plain.isprintable():
        return _split(text, WORD)
    parts = plain.split(" ")
    starts = map(add, accumulate(map(len, parts), initial=0), count())
    return list(filter(None, parts)), list(compress(starts, parts))


def _split(text: str, part: re.Pattern[str], offset: int = 0) -> tuple[list[str], list[int]]:
    """Return the pattern's matches, and the index at which each begins if the text begins at `offset`."""
    found = list(part.finditer(text))
    return [match[0] for match in found], [offset + match.start() for match in found]


class _Ruler:
    """A ruler measures a page's words. It asks PDFium about many at once, which is far quicker than one by one."""

    def __init__(self, text_page: pdfium.PdfTextPage, text: str, turn: int) -> None:
        self._handle, self._text, self._turn = ctypes.byref(text_page.raw.contents), text, turn
        self._left, bottom, right, self._top = text_page.page.get_bbox()
        self._size = right - self._left, self._top - bottom

    def measure(self, texts: Sequence[str], starts: Sequence[int]) -> list[Word]:
        """Return these texts as words. Each begins at its index in `starts`."""
        lasts = [start + len(text) - 1 for text, start in zip(texts, starts, strict=True)]
        words: list[Word] = []
        top = bottom = size = 0.0
        for text, start, baseline, x0, y0, x1, y1 in zip(
            map(intern, texts), starts, self._baselines(starts, lasts), *self._edges(starts, lasts), strict=True
        ):
            if y0 != top or y1 != bottom:  # A line's words share these numbers, which saves memory.
                top, bottom, size = y0, y1, y1 - y0
            if baseline is None:
                continue
            word = _new(Word, (text, x0, top, x1, bottom, baseline, size, None))
            is_sound = size >= MIN_TEXT_POINTS and 0.0 < x1 - x0 < WIDEST_GLYPH * size * len(text)
            if is_sound and baseline is not _IN_PIECES and text[-1] != "f" and text.isascii():
                words.append(word)
            else:
                words += self._mended(word, start)
        return words

    def _mended(self, word: Word, start: int) -> list[Word]:
        """Return what stands for a word whose first and last characters may not measure it, which may be nothing."""
        text, x0, top, x1, bottom, baseline, size, _ = word
        if size < MIN_TEXT_POINTS and baseline is not _IN_PIECES:
            # For /ActualText, PDFium gives the box of the ink, and a minus has next to no height.
            size = self._font_height(start)
            top, bottom = baseline - ASCENT * size, baseline + (1 - ASCENT) * size
            if size < MIN_TEXT_POINTS:
                return []
        is_doubtful = baseline is _IN_PIECES or not 0 < x1 - x0 < WIDEST_GLYPH * size * len(text)
        if is_doubtful and not _GLYPH.fullmatch(text):
            return self.measure(*_split(text, _GLYPH, start))
        if text[-1] == "f" and not self._turn and self._text.startswith(" ", start + len(text)):
            # An italic f reaches over the space after it, and would touch the next word.
            left, _, right, _ = self._numbers(_loose_box, [start + len(text)], 4)
            x1 = min(x1, left - self._left) if x0 < left - self._left < right - self._left else x1
        if not text.isascii():
            text = intern(tidy(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")))
        return [_new(Word, (text, x0, top, x1, bottom, baseline, size, None))]

    def _font_height(self, index: int) -> float:
        _, _, c, d, _, _ = self._numbers(_matrix, [index], 6)
        return float(raw.FPDFText_GetFontSize(self._handle, index)) * math.hypot(c, d)

    def _baselines(self, starts: Sequence[int], lasts: Sequence[int]) -> list[float | None]:
        """Return each word's baseline, None if it is not level, or _IN_PIECES if several objects draw it."""
        owners = called(text_object, repeat(self._handle), lasts)
        # An object's characters follow each other, so only the first word that ends in it can begin in another.
        firsts = list(compress(count(), map(ne, owners, [0, *owners])))
        matrices = self._numbers(_matrix, list(map(lasts.__getitem__, firsts)), 6)
        lengths = map(sub, [*firsts[1:], len(lasts)], firsts)
        baselines = list(chain.from_iterable(map(repeat, self._levels(matrices), lengths)))
        first_owners = called(text_object, repeat(self._handle), map(starts.__getitem__, firsts))
        for at in compress(firsts, map(ne, first_owners, map(owners.__getitem__, firsts))):
            if not _GLYPH.fullmatch(self._text, starts[at], lasts[at] + 1):
                baselines[at] = _IN_PIECES
        return baselines

    def _levels(self, matrices: Sequence[float]) -> Sequence[float | None]:
        """Return the baseline of the text that each matrix places, or None if it is not level."""
        a, b, c, d, xs, ys = (matrices[part::6] for part in range(6))
        levels = [self._top - y for y in ys]
        if self._turn:
            places = zip(xs, levels, strict=True)
            levels = [upright((x - self._left, y) * 2, self._turn, *self._size)[1] for x, y in places]
        if odd := {slant for slant in set(zip(a, b, c, d, strict=True)) if not _is_level(*slant, self._turn)}:
            return [None if slant in odd else y for slant, y in zip(zip(a, b, c, d, strict=True), levels, strict=True)]
        return levels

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

    def _numbers(self, function: Callable[..., Any], indexes: Sequence[int], size: int) -> Sequence[float]:
        return gathered(function, (repeat(self._handle), indexes), len(indexes), ctypes.c_float, size, pointers=1)


def _is_level(a: float, b: float, c: float, d: float, turn: int) -> bool:
    """Return whether text with these first four numbers in its matrix runs along the upright page, and has a width."""
    cosine, sine = math.cos(math.radians(turn)), math.sin(math.radians(turn))
    along, across = abs(a * cosine + b * sine), abs(b * cosine - a * sine)
    return across < MAX_TILT_RADIANS * along and along > MIN_WIDTH_SHARE * math.hypot(c, d)
