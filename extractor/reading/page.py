"""Every reader returns these records: pages of words."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, NamedTuple

from ..validators.records import Box, Value

MIN_TEXT_POINTS = 2.0
"""Smaller text is a printer's marker, not meant for readers."""
MIN_WIDTH_SHARE = 0.05
"""Text that is squeezed to less than this share of its width is a smear."""
MAX_TILT_RADIANS = 0.1
"""Text that slopes more is a watermark or runs up the margin."""
LETTER_GAP = 0.12
"""Glyphs closer than this many text heights are one word, whatever spaces the file puts between them."""
MAX_KERNING = 0.3
"""A glyph that starts more than this many text heights back is printed over its neighbour."""
MAX_SIZE_RATIO = 3.0
"""Glyphs whose heights differ by a greater factor are two texts, as a watermark and the amount that it touches are."""

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}


class Word(NamedTuple):
    """A word has its font's box, in points from the top left of the upright page."""

    text: str
    x0: float
    top: float
    x1: float
    bottom: float
    baseline: float
    size: float
    """This is the text's height. It is 0 for a whole cell of a grid or sheet, which never joins its neighbours."""
    stored: Value | None = None

    @property
    def box(self) -> Box:
        return self.x0, self.top, self.x1, self.bottom


@dataclass(frozen=True, slots=True)
class Page:
    number: int
    width: float
    height: float
    words: Sequence[Word]
    """The words are in the order in which they are drawn."""
    method: str = "text"
    """This says how the words were read, such as "text" or "cells". It is "scan" while the page still needs OCR."""
    turn: int = 0
    """Turning the PDF's unrotated page clockwise by this many degrees makes its text upright."""
    covered: Sequence[Word] = field(default=(), kw_only=True)
    """These words are not among `words`, because a picture, an annotation or a dark shape hides them."""
    painted_over: Sequence[tuple[Word, Word]] = field(default=(), kw_only=True)
    """Each pair is a hidden figure, and the different one that is printed in its place."""


def getter(*fields: str) -> Callable[[Word], Any]:
    """Return a function that gives these fields of a word. It finds them by position, which is twice as quick."""
    return itemgetter(*map(Word._fields.index, fields))


def tidy(text: str) -> str:
    """Spell out ligatures and compose accents. Nothing else changes."""
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_LIGATURES))


def upright(box: Box, turn: int, width: float, height: float) -> Box:
    """Return where a box on an unrotated page of this size lies once the page is turned clockwise."""
    x0, top, x1, bottom = box
    if turn == 90:
        return height - bottom, x0, height - top, x1
    if turn == 180:
        return width - x1, height - bottom, width - x0, height - top
    if turn == 270:
        return top, width - x1, bottom, width - x0
    return box


def join_fragments(fragments: Iterable[Word]) -> list[Word]:
    """Join glyphs and pieces of words that touch, in drawing order, and drop the second strike of fake bold."""
    words: list[Word] = []
    last = Word("", 0, 0, 0, 0, 0, 0)
    right = baseline = size = 0.0  # These are the last word's.
    for piece in fragments:
        _, x0, _, x1, _, own_baseline, own_size, _ = piece
        if x0 - right < LETTER_GAP * size and abs(own_baseline - baseline) < MAX_KERNING * size:
            if piece.text == last.text and abs(x0 - last.x0) < (last.x1 - last.x0) / (3 * len(last.text)):
                continue
            if x0 - right > -MAX_KERNING * size and _are_alike(words[-1], piece):
                words[-1], last, right = words[-1]._replace(text=words[-1].text + piece.text, x1=x1), piece, x1
                continue
        words.append(piece)
        last, right, baseline, size = piece, x1, own_baseline, own_size
    return words


def _are_alike(word: Word, piece: Word) -> bool:
    return max(word.size, piece.size) <= MAX_SIZE_RATIO * min(word.size, piece.size)
