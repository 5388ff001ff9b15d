"""Group a page's words into lines, and a line's words into phrases."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, pairwise
from math import inf
from typing import NamedTuple

from ..reading.page import MAX_KERNING, Page, Word, getter
from ..templating.labels import Label, LabelSpan, squeeze
from ..validators.records import Box, Cell

BASELINE_SLACK = 0.35
"""Baselines within this many text heights are one line. Cells of a row differ by a point or two."""
PHRASE_GAP = 0.8
"""A gap of this many text heights ends a phrase. A space is narrower, even in monospaced type."""
DOUBLE_STRIKE = 0.15
"""A word that is printed twice within this many text heights is one word in fake bold."""
SAME_SIZE = 0.05
"""The words of one text differ in height by less than this share."""
_LEFT, _TEXT, _LEVEL = getter("x0"), getter("text"), getter("baseline", "size")
_new = tuple.__new__
"""This makes a named tuple sooner than its constructor does, because no Python function is called."""

Phrase = tuple[Word, ...]
"""A phrase is a run of words with ordinary spaces between them."""


@dataclass(slots=True)
class Line:
    """A line is the phrases that share a baseline. `squeezed` is its text without case or spaces."""

    page: Page
    phrases: tuple[Phrase, ...]
    text: str
    squeezed: str
    top: float
    bottom: float

    @property
    def words(self) -> list[Word]:
        return [word for phrase in self.phrases for word in phrase]

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def ruled(self) -> bool:
        """Return whether this is a row of a grid or spreadsheet, in which each word is a whole cell."""
        return not self.phrases[0][0].size

    def cell(self, words: Sequence[Word] = ()) -> Cell:
        """Return the given words of this line as one cell, or the whole line if none are given."""
        page, words = self.page, words or self.words
        text, x0, top, x1, bottom, _, _, stored = words[0]
        box = x0, top, x1, bottom
        if len(words) > 1:
            text, box, stored = " ".join(map(_TEXT, words)), box_of(words), None
        return _new(Cell, (text, page.number, box, page.method, stored, None, None, "", ()))

    def has(self, label: Label) -> bool:
        return label.stands_in(self.text, self.squeezed)

    def find(self, label: Label) -> Iterator["Match"]:
        for span in label.spans(self.text, self.squeezed):
            yield _cut(self, span)


class Match(NamedTuple):
    """A match is a line cut around a label, whose own words are `words`.

    `head` and `tail` are the rest of the phrases in which the label begins and ends, and `before` and `after` are the
    other phrases. `open` is true if the label allows other words to run on from it.
    """

    line: Line
    before: tuple[Phrase, ...]
    head: Phrase
    words: Phrase
    tail: Phrase
    after: tuple[Phrase, ...]
    open: bool

    def rest(self) -> tuple[Phrase, ...]:
        """Return the line's phrases without the label."""
        return tuple(phrase for phrase in (*self.before, self.head, self.tail, *self.after) if phrase)


def text_of(words: Iterable[Word]) -> str:
    return " ".join(map(_TEXT, words))


def box_of(words: Sequence[Word]) -> Box:
    _, left, top, right, bottom, _, _, _ = words[0]
    for _, x0, y0, x1, y1, _, _, _ in words:  # Three times as fast as min and max.
        if x0 < left:
            left = x0
        if y0 < top:
            top = y0
        if x1 > right:
            right = x1
        if y1 > bottom:
            bottom = y1
    return left, top, right, bottom


def gap_between(upper: Line, lower: Line) -> float:
    """Return the white space between two lines of a page, in heights of the smaller one."""
    above, below = upper.bottom - upper.top, lower.bottom - lower.top
    return (lower.top - upper.bottom) / (below if below < above else above)


def make_line(page: Page, phrases: Sequence[Phrase]) -> Line:
    return _line(page, tuple(phrases), tuple(chain.from_iterable(phrases)))


def _line(page: Page, phrases: tuple[Phrase, ...], words: Sequence[Word]) -> Line:
    text = " ".join(map(_TEXT, words))
    _, _, top, _, bottom, _, _, _ = words[0]
    return Line(page, phrases, text, squeeze(text), top, bottom)


def group_lines(page: Page) -> list[Line]:
    """Return the page's lines from top to bottom.

    Each word is compared with its line's first word. Comparing it with the word before would chain two lines together.
    """
    runs = [(baseline, at, size, [*run]) for at, ((baseline, size), run) in enumerate(groupby(page.words, _LEVEL))]
    groups: list[list[tuple[int, list[Word]]]] = []
    level = level_size = -inf
    for baseline, at, size, words in sorted(runs):
        if baseline != level and baseline - level > BASELINE_SLACK * (size if size < level_size else level_size):
            groups.append([])
            level, level_size = baseline, size
        groups[-1].append((at, words))
    drawn = (one[0][1] if len(one) == 1 else [word for _, run in sorted(one) for word in run] for one in groups)
    return [_line_of(page, words) for words in drawn]


def _line_of(page: Page, drawn: list[Word]) -> Line:
    """Return the line of these words, which are in drawing order."""
    words = tuple(sorted(drawn, key=_LEFT))
    phrases = []
    start = at = 0
    right = last_size = 0.0
    for _, x0, _, x1, _, _, own_size, _ in words:
        if at:
            gap, size = x0 - right, last_size if last_size < own_size else own_size
            if gap >= PHRASE_GAP * size or not size:
                phrases.append(words[start:at])
                start = at
            elif gap < -MAX_KERNING * size:
                return make_line(page, _overprinted_phrases(drawn, words))
        right, last_size, at = x1, own_size, at + 1
    return _line(page, (*phrases, words[start:]), words)


def _overprinted_phrases(drawn: list[Word], words: Sequence[Word]) -> list[Phrase]:
    """Return the phrases of a line on which two texts are printed over each other.

    A word continues the phrase that has its size and was drawn just before it.
    """
    successor = {id(before): word for before, word in pairwise(drawn) if _continues(before, word)}
    phrases: list[list[Word]] = []
    for word in words:
        ends = [phrase[-1] for phrase in phrases]
        if any(end.text == word.text and abs(end.x0 - word.x0) < DOUBLE_STRIKE * word.size for end in ends):
            continue
        choices = [
            (id(end) not in successor, word.x0 - end.x1, index)
            for index, end in enumerate(ends)
            if _continues(end, word) and successor.get(id(end), word)[:2] == word[:2]
        ]
        if choices:
            phrases[min(choices)[-1]].append(word)
        else:
            phrases.append([word])
    return [tuple(phrase) for phrase in phrases]


def _continues(before: Word, word: Word) -> bool:
    size = min(before.size, word.size)
    adjoins = -MAX_KERNING * size < word.x0 - before.x1 < PHRASE_GAP * size
    return adjoins and abs(before.size - word.size) < SAME_SIZE * size


def _cut(line: Line, span: LabelSpan) -> Match:
    before, after = [], []
    head: list[Word] = []
    words: list[Word] = []
    tail: list[Word] = []
    offset = 0
    for phrase in line.phrases:
        end = offset + len(text_of(phrase))
        if end <= span.start:
            before.append(phrase)
        elif offset >= span.end:
            after.append(phrase)
        elif span.start <= offset and end <= span.end:
            words += phrase
        else:
            for word in phrase:
                head += _part(word, 0, span.start - offset)
                words += _part(word, span.start - offset, span.end - offset)
                tail += _part(word, span.end - offset, len(word.text))
                offset += len(word.text) + 1
        offset = end + 1
    return Match(line, tuple(before), tuple(head), tuple(words), tuple(tail), tuple(after), span.open)


def words_between(phrase: Phrase, start: int, end: int) -> list[Word]:
    """Return the words, and parts of words, that print these characters of the phrase's text."""
    words, offset = [], 0
    for word in phrase:
        words += _part(word, start - offset, end - offset)
        offset += len(word.text) + 1
    return words


def _part(word: Word, start: int, end: int) -> list[Word]:
    """Return the word's characters from start to end as a word, placed as if all characters were equally wide."""
    start, end = max(start, 0), min(end, len(word.text))
    if start >= end or not word.text[start:end].strip():
        return []
    if end - start == len(word.text):
        return [word]
    width = (word.x1 - word.x0) / len(word.text)
    x0, x1 = (word.x0 + start * width, word.x0 + end * width) if word.size else (word.x0, word.x1)
    return [word._replace(text=word.text[start:end].strip(), x0=x0, x1=x1, stored=None)]
