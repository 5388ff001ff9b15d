"""Read a levelled page, and return the words that every reader delivers."""

import time
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np

from ... import limits
from ...errors import InputError
from ...reading.page import Word, tidy
from . import rapid, tesseract
from .ink import Patch, Shades, Token, runs
from .languages import Engines
from .phrases import PageInk, Phrase, find_phrases, with_overlooked

SIZE, DESCENT, BEARING = 1.55, 0.35, 0.1
"""In capital heights, these are a font's box, its part below the baseline, and the white beside a word's ink."""
WORD_GAP = 0.85
"""A gap of this many capital heights parts two words, even if the engine read no space there."""
SAME_LINE = 0.5
"""Neighbouring phrases whose baselines are within this many capital heights are on one line."""
SAME_SIZE = 0.15
"""Print within this share of the page's usual height has that height. The rest is error in measuring."""
SURE, SURE_OF_MARK = 0.8, 0.6
"""A word below the first confidence counts towards a blurred page. A lone mark below the second is dirt."""
ILLEGIBLE = "\ufffd"
_DIRT = "|_~`'\"‘’“”.,;¦·"
"""This is what the engines make of specks and the stumps of rules."""


class PageText(NamedTuple):
    words: list[Word]
    """Their measures are in pixels."""
    unsure: float
    """This is the share of the words that were read with little confidence."""


def read_page(shades: Shades, engines: Engines) -> PageText:
    texts = rapid.find_text(shades) if rapid.is_installed() else []
    page = PageInk(shades, texts)
    return _read(page, find_phrases(page, texts), engines)


def read_overlooked(shades: Shades, words: Sequence[Word], engines: Engines) -> list[Word]:
    """Return the print that is not among these words of an OCR layer. All measures are in pixels."""
    page = PageInk(shades)
    known = [Phrase(Patch(*map(round, word.box)), word.baseline, page.capital) for word in words]
    rest = page.ink.copy()
    for phrase in known:
        phrase.patch.grown(page.capital / 4, 0).of(rest)[:] = False
    return _read(page, with_overlooked(known, rest, page.capital)[len(known) :], engines).words


def read_lines(crops: Sequence[Shades], engines: Engines) -> list[list[Token]]:
    """Return what the first engine reads in crops of one line each: words, or characters and spaces."""
    if engines.first == tesseract.NAME:
        lines = tesseract.read_lines(crops, engines.languages)
        return [
            [part for word in sorted(line, key=lambda word: word.left) for part in (word, word._replace(text=" "))]
            for line in lines
        ]
    deadline, lines = time.monotonic() + limits.OCR_TIME.value, []
    for crop in crops:
        lines.append(rapid.read_line(crop))
        if time.monotonic() > deadline:
            raise InputError(limits.OCR_TIME.refusal("reading a page needed"))
    return lines


def plain_text(text: str) -> str:
    """Return the text with ordinary forms for the wide digits and marks of East Asian type."""
    return tidy("".join(unicodedata.normalize("NFKC", one) if "\uff01" <= one <= "\uff5e" else one for one in text))


def _read(page: PageInk, phrases: Sequence[Phrase], engines: Engines) -> PageText:
    lines = _lines(phrases)
    crops = [page.crop(phrase) for line in lines for phrase in line]
    readings = zip(read_lines([crop for crop, _ in crops], engines), crops, strict=True)
    usual = median([phrase.capital for phrase in phrases] or [0])
    words, unsure = [], 0
    for line in lines:
        # A line has one baseline, so that it stays one line however its ends slope.
        baseline = median(phrase.baseline for phrase in line)
        for phrase, (tokens, (_, left)) in zip(line, readings, strict=False):
            capital = usual if abs(phrase.capital - usual) < SAME_SIZE * usual else phrase.capital
            bottom, size, bearing = baseline + DESCENT * capital, SIZE * capital, BEARING * capital
            for text, x0, x1, confidence in _words(tokens, left, phrase, page):
                words.append(Word(text, x0 - bearing, bottom - size, x1 + bearing, bottom, baseline, size))
                unsure += confidence < SURE
    return PageText(words, unsure / (len(words) or 1))


def _lines(phrases: Sequence[Phrase]) -> list[list[Phrase]]:
    """Follow each line from left to right, so that the lines of a curved page hold together."""
    lines: list[list[Phrase]] = []
    for phrase in sorted(phrases):
        line = min(lines, key=lambda line: abs(line[-1].baseline - phrase.baseline), default=None)
        small, large = sorted((line[-1].capital if line else 0, phrase.capital))
        # Small print that is centred on larger print has a baseline of its own.
        if line and abs(line[-1].baseline - phrase.baseline) < SAME_LINE * min(large, 1.5 * small):
            line.append(phrase)
        else:
            lines.append([phrase])
    return sorted(lines, key=lambda line: line[0].baseline)


def _words(tokens: Sequence[Token], left: int, phrase: Phrase, page: PageInk) -> Iterator[Token]:
    """Yield a phrase's words with their edges on the page. `left` is the edge of the crop in which they were read."""
    patch = phrase.patch
    inked = [(patch.left + start, patch.left + end) for start, end in runs(np.any(patch.of(page.ink), axis=0))]
    gaps = [(one[1], other[0]) for one, other in pairwise(inked)]
    printed = [(at, token) for at, token in enumerate(tokens) if token.text != " "]
    if not printed:
        if patch.width > 1.8 * phrase.capital:
            yield Token(ILLEGIBLE, patch.left, patch.right, 0)
        return
    start, parts = float(patch.left), [printed[0][1]]
    for (before, last), (at, token) in pairwise(printed):
        # An engine gives only the rough place of a character. The gap in the ink is exact.
        low, high = left + (last.left + last.right) / 2, left + (token.left + token.right) / 2
        between = [gap for gap in gaps if low <= sum(gap) / 2 < high]
        middle = left + (last.right + token.left) / 2
        end, restart = max(between, key=lambda gap: gap[1] - gap[0], default=(middle, middle))
        if at > before + 1 or restart - end > WORD_GAP * phrase.capital:
            yield from _word(parts, start, end)
            start, parts = restart, []
        parts.append(token)
    yield from _word(parts, start, patch.right)


def _word(parts: Sequence[Token], left: float, right: float) -> Iterator[Token]:
    text, confidence = plain_text("".join(part.text for part in parts)), min(part.confidence for part in parts)
    if text.strip(_DIRT) and (len(text) > 1 or text.isdigit() or confidence > SURE_OF_MARK):
        yield Token(text.strip("|_"), left, max(left + 1, right), confidence)
