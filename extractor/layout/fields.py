"""Find the cells of labelled values: balances, totals, dates, account numbers and tax lines."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import TypeVar

from ..notation import signs
from ..notation.currencies import is_other_currency
from ..notation.lexer import begins_number
from ..notation.types import Notation, Type
from ..reading.page import Word
from ..templating.model import Field, Locator, TaxLines
from ..templating.names import MAGNITUDES, TAX_TYPES
from ..validators.records import Cell
from .entries import find_standalone_label
from .lines import Line, Match, Phrase, gap_between, text_of
from .quotations import OWN_FIELDS, is_quoted

MAX_VALUE_WORDS = 6
"""A value has at most this many words, as in `- 1 234 567,89 EUR`."""
SAME_ROW = 0.4
"""A value stands beside its label if their lines overlap by this share of the smaller one's height."""
BELOW_REACH = 2.5
"""A value may stand this many text heights under its label, or under the value before it."""
NEAR_LINES = 4
NEAR_REACH = 6
"""A value that is near its label is at most `NEAR_LINES` lines and this many text heights from it."""
LINE_COST = 4
"""In choosing the nearest value, a point up or down counts as this many across, since lines are read sideways."""
_SENTENCE = re.compile(r"\d\S*(?: [a-zß-ÿ]+){2}")
"""A number followed by running text, as in "Invoice number 17 is overdue", refers to another document."""
_RANGE = re.compile(r"(\d+[./][\d./]+|\d{4}(?=.[^\W\d]{3,}\.?$))[-–—](\d+[./][\d./]+|[^\W\d]{3,}\.?)")
_DASHED_RANGE = re.compile(r"(\d{1,4}-\d\d?-\d{2,4})[-–—](\d{1,4}-\d\d?-\d{2,4})")
_T = TypeVar("_T")


def find_field(
    field: Field, locator: Locator, lines: Sequence[Line], notation: Notation, pages: int, currency: str | None = None
) -> list[Cell]:
    """Return the field's value at every place where its label is printed.

    If no value can be read, return the text that stands in its place, so that the error can quote it. An amount that is
    marked with a currency other than `currency` cannot be read.
    """
    matches = [
        (at, match)
        for at in locator.label.indexes_in([line.squeezed for line in lines])
        if locator.page in (None, lines[at].page.number, lines[at].page.number - pages - 1)
        for match in lines[at].find(locator.label)
        if not (field.name in OWN_FIELDS and is_quoted(match))
    ]
    # Total is not read from Net total, as long as it also stands alone.
    alone = [(at, match) for at, match in matches if match.open or not notation.is_prose(text_of(match.head))]
    values, misfits = [], []
    for at, match in alone if alone or locator.alone or field.type == "amount" else matches:
        groups = _candidate_phrases(locator, field.type, lines, at, match, notation)
        found = [words for phrases in groups for words in _values(field.type, locator, phrases, notation)]
        if locator.direction == "left_of":
            found.reverse()
        if chosen := _pick(found, locator.nth):
            words = chosen[0]
            if field.type == "amount" and not locator.pattern:
                words = _with_marks(words, groups, field.name not in MAGNITUDES, currency)
            values.append(match.line.cell(words))
        elif phrases := [phrase for phrases in groups for phrase in phrases if any(map(str.isdigit, text_of(phrase)))]:
            misfits.append(match.line.cell(phrases[-1]))
    if locator.occurrence:
        values = _pick(values, locator.occurrence)
    elif field.type == "text":
        values = [cell for cell in values if not _SENTENCE.search(cell.text)] or values
    return values or [cell for cell in misfits if not notation.accepts(field.type, cell.text, cell.stored)][:1]


def unread_beside(
    type: Type, locator: Locator, lines: Sequence[Line], notation: Notation
) -> Iterator[tuple[Line, list[Word]]]:
    """Yield the runs of words near a label that hold digits but cannot be read. On a scan, OCR has misread them."""
    for at, line in enumerate(lines):
        for match in line.find(locator.label):
            for phrases in _candidate_phrases(locator, type, lines, at, match, notation):
                taken = {word.x0 for run in _runs_of_type(type, phrases, notation) for word in run}
                for phrase in phrases:
                    for is_taken, words in groupby(phrase, key=lambda word: word.x0 in taken):
                        if not is_taken and _has_digits(run := list(words)):
                            yield line, run


def find_taxes(spec: TaxLines, lines: Sequence[Line], notation: Notation) -> Iterator[tuple[Cell, dict[str, Cell]]]:
    """Yield each tax line as one cell, together with the cells of the values that it prints."""
    for line in lines:
        match = next((m for m in line.find(spec.label) if m.open or not notation.is_prose(text_of(m.head))), None)
        if match is None:
            continue
        phrases, cells = [phrase for phrase in (match.tail, *match.after) if phrase], {}
        for name in spec.values:
            if words := next(_runs_of_type(TAX_TYPES[name], phrases, notation), None):
                cells[name] = line.cell(words)
                rest = (tuple(word for word in phrase if word.x0 > words[-1].x0) for phrase in phrases)
                phrases = [phrase for phrase in rest if phrase]
        if cells and (match.open or find_standalone_label(line, spec.label, notation) or "rate" in cells):
            yield line.cell(), cells


def _pick(found: list[_T], nth: int) -> list[_T]:
    """Return a list of only the nth item, counted from 1 or back from -1. It is empty if there is no such item."""
    return found[nth - 1 : nth] if nth > 0 else found[nth:][:1] if len(found) >= -nth else []


def _candidate_phrases(
    locator: Locator, type: Type, lines: Sequence[Line], at: int, match: Match, notation: Notation
) -> list[list[Phrase]]:
    """Return the phrases in which the value of a matched label may stand, line by line."""
    if not match.words:
        return []
    if locator.direction == "match":
        return [[match.words]]
    if locator.direction == "left_of":
        return [[match.head] if match.head else list(match.before[-1:])]
    if locator.direction == "below":
        return list(_phrases_below(lines, at, match, everything=locator.nth != 1))
    if locator.direction == "near":
        return [[phrase] for phrase in _phrases_near(lines, at, match) if _has_digits(phrase)]
    line = match.line
    beside = [
        phrase
        for other in lines[max(at - 2, 0) : at + 3]
        if other is not line and other.page is line.page and _are_level(match.words[-1], other.phrases[0][0])
        for phrase in other.phrases
        if phrase[0].x0 >= match.words[-1].x1
        if not any(phrase[0].x0 < own[-1].x1 and own[0].x0 < phrase[-1].x1 for own in match.after)
    ]
    phrases = _without_colon([match.tail, *sorted([*match.after, *beside], key=lambda phrase: phrase[0].x0)])
    if type == "text":
        return [phrases[:1]]
    # Other words are the start of another label. A date may follow a word such as "from".
    own = 1 if type == "date" or (match.open and match.tail) else 0
    end = next((at for at in range(own, len(phrases)) if notation.is_prose(phrases[at][0].text)), len(phrases))
    if type != "date" and not match.open and notation.is_prose(text_of(match.tail)):
        end = 0 if not any(map(str.isdigit, match.tail[0].text)) else end
    if 0 < end < len(phrases) and type == "amount" and text_of(phrases[end]).casefold() in signs.LETTER_SIGNS:
        end += 1
    return [phrases[:end]]


def _with_marks(
    number: Sequence[Word], groups: Sequence[Sequence[Phrase]], signed: bool, currency: str | None
) -> Sequence[Word]:
    """Return the number together with any sign, thousands or currency beside it that the template does not name.

    Parsing then refuses the whole, where it would have read a part as the value.
    """
    phrases = [list(_split_words(phrase)) for group in groups for phrase in group]
    first = next(at for at, words in enumerate(phrases) if number[0] in words)
    last = next(at for at, words in enumerate(phrases) if at >= first and number[-1] in words)
    before, after = (
        phrases[first][: phrases[first].index(number[0])],
        phrases[last][phrases[last].index(number[-1]) + 1 :],
    )
    if not after and last + 1 < len(phrases) and text_of(phrases[last + 1]).casefold() in signs.LETTER_SIGNS:
        after = phrases[last + 1]
    head, tail = text_of(before), text_of(after)
    if (
        (signed and (signs.is_sign_before(head) or signs.is_sign_after(tail)))
        or begins_number(head, text_of(number))
        or is_other_currency(head, currency)
        or is_other_currency(tail, currency)
    ):
        return [*before, *number, *after]
    return number


def _are_level(label: Word, other: Word) -> bool:
    overlap = min(label.bottom, other.bottom) - max(label.top, other.top)
    return overlap > SAME_ROW * min(label.bottom - label.top, other.bottom - other.top)


def _without_colon(phrases: Sequence[Phrase]) -> list[Phrase]:
    """Drop the colon or dot leader between a label and its value."""
    rest = [list(phrase) for phrase in phrases if phrase]
    while rest:
        text = rest[0][0].text.lstrip(":=").strip()
        text = text.lstrip(".") if text.startswith("..") or text == "." else text
        if text:
            rest[0][0] = rest[0][0]._replace(text=text)
            break
        del rest[0][0]
        if not rest[0]:
            del rest[0]
    return [tuple(phrase) for phrase in rest]


def _phrases_below(lines: Sequence[Line], at: int, match: Match, everything: bool) -> Iterator[list[Phrase]]:
    """Yield the phrases under the label on the first line that has a digit there, or with `everything` on each line."""
    x0, x1, upper = match.words[0].x0, match.words[-1].x1, match.line
    nearest: list[Phrase] = []
    for line in islice(lines, at + 1, None):
        if line.page is not upper.page or gap_between(upper, line) > BELOW_REACH:
            break
        if phrases := [phrase for phrase in line.phrases if phrase[0].x0 < x1 and x0 < phrase[-1].x1]:
            if everything or any(char.isdigit() for phrase in phrases for char in text_of(phrase)):
                yield phrases
                if not everything:
                    return
            upper, nearest = line, nearest or phrases
    if nearest and not everything:
        yield nearest


def _phrases_near(lines: Sequence[Line], at: int, match: Match) -> list[Phrase]:
    """Return the phrases on the lines around the label, the nearest first. Of two equally near, the lower is first."""
    own, x0, x1 = match.line, match.words[0].x0, match.words[-1].x1
    found = []
    for line in lines[max(at - NEAR_LINES, 0) : at + NEAR_LINES + 1]:
        upper, lower = (line, own) if line.top < own.top else (own, line)
        if line is not own and line.page is own.page and gap_between(upper, lower) <= NEAR_REACH:
            for phrase in line.phrases:
                across = max(phrase[0].x0 - x1, x0 - phrase[-1].x1, 0)
                found.append((round(math.hypot(across, LINE_COST * (lower.top - upper.top))), line is upper, phrase))
    return [phrase for *_, phrase in sorted(found, key=lambda each: each[:2])]


def _values(type: Type, locator: Locator, phrases: Sequence[Phrase], notation: Notation) -> Iterator[Sequence[Word]]:
    if locator.pattern:
        phrases = [words for phrase in phrases for words in _pattern_matches(locator, phrase)]
    return iter(phrases) if type == "text" else _runs_of_type(type, phrases, notation)


def _pattern_matches(locator: Locator, phrase: Phrase) -> Iterator[Phrase]:
    for found in locator.pattern.finditer(text_of(phrase)) if locator.pattern else ():
        if text := found[1 if found.re.groups else 0]:
            yield (phrase[0]._replace(text=text, x1=phrase[-1].x1, stored=None),)


def _runs_of_type(type: Type, phrases: Sequence[Phrase], notation: Notation) -> Iterator[Sequence[Word]]:
    """Yield the runs of words that can be read as the type, from left to right, each as long as it can be."""
    words = [word for phrase in phrases for word in _split_words(phrase)]
    if type == "date":
        words = [part for word in words for part in _split_range(word)]
    gaps = {phrase[0].x0 for phrase in phrases}
    start = 0
    while start < len(words):
        for end in range(min(start + MAX_VALUE_WORDS, len(words)), start, -1):
            run = words[start:end]
            # A sign may stand apart from its number, but two numbers apart are two values.
            fused = any(
                word.x0 in gaps and _has_digits(run[:at]) and _has_digits(run[at:]) for at, word in enumerate(run)
            )
            if not fused and notation.accepts(type, text_of(run), run[0].stored if len(run) == 1 else None):
                yield run
                start = end - 1
                break
        start += 1


def _split_words(phrase: Phrase) -> Iterator[Word]:
    """Yield the phrase's words without a final colon. A spreadsheet's text cell is split into its words."""
    for word in phrase:
        for text in word.text.split() if word.stored is None else [word.text]:
            text = text.rstrip(":;") or text
            yield word if text == word.text else word._replace(text=text)


def _split_range(word: Word) -> Iterator[Word]:
    """Yield the two sides of a dash that joins two dates with no space, as in 02/20/25-03/19/25 or 2025-Apr."""
    found = _RANGE.fullmatch(word.text) or _DASHED_RANGE.fullmatch(word.text) if word.stored is None else None
    if found is None:
        yield word
        return
    middle = word.x0 + (word.x1 - word.x0) * len(found[1]) / len(word.text)
    yield from (word._replace(text=found[1], x1=middle), word._replace(text=found[2], x0=middle))


def _has_digits(words: Sequence[Word]) -> bool:
    return any(map(str.isdigit, text_of(words)))
