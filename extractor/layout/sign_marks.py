"""Join a sign mark that is printed on the line below its amount, as a narrow column wraps "12.00 CR"."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from ..notation.numbers import NumberFormat
from ..reading.page import Word
from .lines import Line, Phrase, gap_between, make_line, text_of

MARK_GAP = 0.75
"""A mark is less than this many text heights below its amount."""


def lift_marks(lines: Sequence[Line], numbers: NumberFormat) -> Sequence[Line]:
    """Return a page's lines with each sign mark that stands alone under an amount moved up behind that amount."""
    spellings = _spellings(numbers)
    if spellings.isdisjoint([phrase[0].text for line in lines for phrase in line.phrases]):
        return lines
    lifted = list(lines[:1])
    for line in lines[1:]:
        kept = []
        for at, phrase in enumerate(line.phrases):
            if (
                phrase[0].text in spellings
                and len(phrase) == 1
                and not (at and numbers.amount(text_of((*line.phrases[at - 1], *phrase))) is not None)
                and not (line.ruled or lifted[-1].ruled)
                and gap_between(lifted[-1], line) < MARK_GAP
                and (marked := _with_mark(lifted[-1], phrase[0], numbers))
            ):
                lifted[-1] = marked
            else:
                kept.append(phrase)
        if kept:
            lifted.append(line if len(kept) == len(line.phrases) else make_line(line.page, kept))
    return lifted


@lru_cache(maxsize=16)
def _spellings(numbers: NumberFormat) -> frozenset[str]:
    """Return each way to print one of the sign marks."""
    marks = {word for word in numbers.words if numbers.amount(f"{numbers.like[0]} {word}") is not None}
    cases = str.lower, str.upper, str.title
    return frozenset(case(mark) + stop for mark in marks - numbers.symbols for case in cases for stop in ("", "."))


def _with_mark(line: Line, mark: Word, numbers: NumberFormat) -> Line | None:
    """Return the line with the mark joined to the amount that stands over it, or None if no amount does."""
    for at, phrase in enumerate(line.phrases):
        last = phrase[-1]
        if last.x0 < mark.x1 and mark.x0 < last.x1 and numbers.amount(f"{last.text} {mark.text}") is not None:
            marked: Phrase = (*phrase[:-1], last._replace(text=f"{last.text} {mark.text}", bottom=mark.bottom))
            phrases = [*line.phrases[:at], marked, *line.phrases[at + 1 :]]
            return replace(make_line(line.page, phrases), bottom=line.bottom)
    return None
