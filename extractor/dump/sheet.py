"""A page with what the readers leave out: how its words look, and what is drawn between them."""

from bisect import bisect
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import median

from ..layout.lines import Line, group_lines
from ..reading.page import Page, Word
from ..validators.records import Box
from .model import Style, Text, Token

SCRIPT_SIZE = (0.5, 0.9)
"""In heights of the word beside it: the least and the greatest size of a superscript or subscript."""
SCRIPT_SHIFT = 0.5
"""In the same unit: how far it may be from that word, and from its baseline."""
OCR_NOISE = 0.3
"""OCR measures the lines of one font this much apart, as a share of their size."""
OCR_EM = 0.9
"""A font's size in points, as a share of the height that OCR gives its words."""


@dataclass(frozen=True, slots=True)
class Slanted:
    """A stretch of text that is not level."""

    text: Text
    box: Box
    vertical: bool


@dataclass(frozen=True, slots=True)
class Sheet:
    page: Page
    styles: Mapping[Word, Style]
    rules: Sequence[Box] = ()
    slanted: Sequence[Slanted] = ()

    def lines(self, words: Iterable[Word]) -> list[Line]:
        return group_lines(replace(self.page, words=list(words)))

    def text(self, words: Iterable[Word]) -> Text:
        return tuple(Token(word.text, self.styles.get(word) or Style(word.size)) for word in words)


def scanned_sheet(page: Page) -> Sheet:
    """OCR knows no fonts, so all but clearly larger or smaller words get the page's usual size."""
    usual = median([word.size for word in page.words] or [0])
    sizes = {word: usual if abs(word.size - usual) < OCR_NOISE * usual else word.size for word in page.words}
    return Sheet(page, {word: Style(round(OCR_EM * size)) for word, size in sizes.items()})


def printed_words(page: Page) -> list[Word]:
    """The words without the second strike of fake bold, and with superscripts and subscripts on their line."""
    kept = {word for line in group_lines(page) for word in line.words}
    by_baseline = sorted(kept, key=lambda word: (word.baseline, word.x0))
    baselines = [word.baseline for word in by_baseline]
    words: dict[Word, None] = {}
    for word in filter(kept.__contains__, page.words):
        low, high = (bisect(baselines, word.baseline + side * word.size / SCRIPT_SIZE[0]) for side in (-1, 1))
        near = by_baseline[low:high]
        host = next((host for host in near if word.size < SCRIPT_SIZE[1] * host.size and _is_script(word, host)), None)
        # Of two equal indexes, one above the other, the second would pass for a second strike.
        if host and sum(other.text == word.text and abs(other.x0 - word.x0) < word.size for other in near) == 1:
            word = word._replace(baseline=host.baseline)
        words[word] = None
    return list(words)


def _is_script(word: Word, host: Word) -> bool:
    if word.size < SCRIPT_SIZE[0] * host.size:
        return False
    reach = SCRIPT_SHIFT * host.size
    return min(abs(word.x0 - host.x1), abs(host.x0 - word.x1)) < reach and abs(word.baseline - host.baseline) < reach
