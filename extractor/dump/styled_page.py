"""A styled page adds what the readers leave out: how its words look, and the rules between them."""

from bisect import bisect
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import median

from ..layout.lines import Line, group_lines
from ..reading.page import Page, Word
from ..validators.records import Box
from .model import Style, StyledWord, Text

SCRIPT_SIZE = (0.5, 0.9)
"""A superscript or subscript has a size in this range, as a share of the height of the word beside it."""
SCRIPT_SHIFT = 0.5
"""A superscript or subscript lies within this many text heights of the word beside it, and of its baseline."""
OCR_NOISE = 0.3
"""The sizes that OCR measures for the lines of one font differ by up to this share."""
OCR_EM = 0.9
"""A font's size in points is this share of the height that OCR gives its words."""


@dataclass(frozen=True, slots=True)
class SlantedText:
    """This is a stretch of text that is not level."""

    text: Text
    box: Box
    vertical: bool


@dataclass(frozen=True, slots=True)
class StyledPage:
    page: Page
    styles: Mapping[Word, Style]
    rules: Sequence[Box] = ()
    slanted: Sequence[SlantedText] = ()

    def lines(self, words: Iterable[Word]) -> list[Line]:
        return group_lines(replace(self.page, words=list(words)))

    def text(self, words: Iterable[Word]) -> Text:
        return tuple(StyledWord(word.text, self.styles.get(word) or Style(word.size)) for word in words)


def styled_scan(page: Page) -> StyledPage:
    """Return a scanned page with styles. OCR knows no fonts, so words near the page's usual size get that size."""
    usual = median([word.size for word in page.words] or [0])
    sizes = {word: usual if abs(word.size - usual) < OCR_NOISE * usual else word.size for word in page.words}
    return StyledPage(page, {word: Style(round(OCR_EM * size)) for word, size in sizes.items()})


def printed_words(page: Page) -> list[Word]:
    """Return the words without the second strike of fake bold, and with superscripts and subscripts on their line."""
    kept = {word for line in group_lines(page) for word in line.words}
    by_baseline = sorted(kept, key=lambda word: (word.baseline, word.x0))
    baselines = [word.baseline for word in by_baseline]
    words: dict[Word, None] = {}
    for word in filter(kept.__contains__, page.words):
        low, high = (bisect(baselines, word.baseline + side * word.size / SCRIPT_SIZE[0]) for side in (-1, 1))
        near = by_baseline[low:high]
        host = next((host for host in near if _is_script(word, host)), None)
        # Of two equal indexes, one above the other, the second would pass for a second strike.
        if host and sum(other.text == word.text and abs(other.x0 - word.x0) < word.size for other in near) == 1:
            word = word._replace(baseline=host.baseline)
        words[word] = None
    return list(words)


def _is_script(word: Word, host: Word) -> bool:
    is_sign = word.text in ("®", "™") and word.baseline < host.baseline
    if not (is_sign or SCRIPT_SIZE[0] * host.size <= word.size < SCRIPT_SIZE[1] * host.size):
        return False
    reach = host.size if is_sign else SCRIPT_SHIFT * host.size
    return min(abs(word.x0 - host.x1), abs(host.x0 - word.x1)) < reach and abs(word.baseline - host.baseline) < reach
