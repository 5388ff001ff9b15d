"""Cut lines into pieces: figures, dates and the text between them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

from ..layout.lines import Line, Phrase, text_of, words_between
from ..notation.lexer import PLAIN, Date, Number, lex
from ..notation.signs import side_of_mark
from ..validators.records import Cell

LONGEST_WHOLE = 10
"""A number with no decimals and no grouping is a reference if it has more digits than this."""
SURE_GROUPING = 10
"""The thousands of an amount with cents count this many times as much as those of a number such as 12,000."""
MOST_DECIMALS = 3
CURRENCY_DECIMALS = 2
"""Most currencies have this many decimals."""

_TAX_CODE = re.compile(r"(?<=[.,]\d\d-)[A-Z]$|(?<=[.,]\d\d)[ABEFNXZ*#]$|(?<=\d)[※軽内外非]$|^[*※](?=[¥\d][\d,]*$)")
"""A till prints such a mark against an amount, to name its rate of tax."""
_TWO_DECIMALS = re.compile(r"([.,])\d\d$")
_GROUPS_ONLY = re.compile(r"[1-9]\d{0,2}([.,' ])\d{3}(?:\1\d{3})*")
_THREE_DECIMALS = re.compile(r"(?:0|\d{4,}|\d+[.' ]\d{3}(?=,)|\d+[,' ]\d{3}(?=\.))([.,])\d{3}")


class Style(NamedTuple):
    """The style says how a document writes money."""

    decimal_mark: str
    decimals: int
    spaced: bool
    """A space may group the thousands."""


@dataclass(eq=False, slots=True)
class Piece:
    """A piece is a figure, a date or a run of text. Text such as 02.10 is both a figure and a date."""

    at: int
    """This is the index of its line in the document."""
    page: int
    words: Phrase
    text: str
    x0: float
    x1: float
    starts_phrase: bool
    ends_phrase: bool
    follows_space: bool = True
    """This is false if it begins within a word."""
    number: Number | None = None
    size: Decimal = Decimal(0)
    """This is a figure's value without its sign."""
    formats: tuple[str, ...] = ()
    """These template formats can read it as a date."""
    symbol: str = ""
    """This is a figure's currency sign or code, even if that is set apart from it."""
    set_apart: Phrase = ()
    """These words belong to it and are no part of its text, as a currency sign in a column of its own is."""

    @property
    def is_text(self) -> bool:
        return not (self.number or self.formats)

    @property
    def is_alone(self) -> bool:
        return self.starts_phrase and self.ends_phrase

    @property
    def height(self) -> float:
        return self.words[0].bottom - self.words[0].top

    @property
    def middle(self) -> float:
        """Return the height on the page of its middle. A stacked date has several lines."""
        return (self.words[0].top + self.words[-1].bottom) / 2

    @property
    def has_minus(self) -> bool:
        return bool(self.number and self.number.has_minus)

    @property
    def side(self) -> int:
        """Return 1 for a figure with a credit's mark such as CR, -1 for a debit's, and otherwise 0."""
        return side_of_mark(self.number.mark) if self.number else 0

    @property
    def sign_form(self) -> str:
        """Return how a figure's sign is printed: as "minus", "plus", "credit", "debit", or not at all, as "bare"."""
        if self.has_minus:
            return "minus"
        if self.side:
            return "credit" if self.side > 0 else "debit"
        return "plus" if self.number and "+" in self.number.form else "bare"

    def overlap(self, x0: float, x1: float) -> float:
        """Return the width that it shares with this stretch, which is negative if there is a gap between them."""
        return min(self.x1, x1) - max(self.x0, x0)

    def cell(self, line: Line) -> Cell:
        return line.cell(self.words)._replace(text=self.text)


def find_style(lines: Sequence[Line], decimals: int | None = None) -> Style:
    """Return the style of most amounts. `decimals` are the currency's, which settle what 12,910 is."""
    marks: Counter[tuple[str, int]] = Counter()
    grouping: Counter[str] = Counter()
    for digits in _digit_runs(lines):
        if found := _TWO_DECIMALS.search(digits):
            marks[found[1], CURRENCY_DECIMALS] += 1
            grouping.update(dict.fromkeys(re.findall("[.,' ]", digits[: found.start()]), SURE_GROUPING))
        elif found := _THREE_DECIMALS.fullmatch(digits):
            marks[found[1], MOST_DECIMALS] += 1
        elif found := _GROUPS_ONLY.fullmatch(digits):
            is_fraction = decimals == MOST_DECIMALS and digits.count(found[1]) == 1 and found[1] in ".,"
            marks[(found[1], MOST_DECIMALS) if is_fraction else ("," if found[1] == "." else ".", 0)] += 1
            grouping[found[1]] += not is_fraction
    (mark, places), count = marks.most_common(1)[0] if marks else ((".", CURRENCY_DECIMALS), 0)
    fraction = "," if mark == "." else "."
    if not places and decimals is None and marks[fraction, MOST_DECIMALS] * 8 > count:
        mark, places = fraction, MOST_DECIMALS  # 1,204.500 shows that 12.910 has three decimals too.
    elif not places and marks[mark, CURRENCY_DECIMALS] * (4 if decimals else 2) > count:
        places = CURRENCY_DECIMALS
    return Style(mark, places, grouping[" "] * 2 >= max(grouping.values(), default=0))


def _digit_runs(lines: Sequence[Line]) -> Iterator[str]:
    """Yield the digits of each number that ends its phrase, as amounts do, and that cannot be a date."""
    for line in lines:
        for phrase in line.phrases:
            text = text_of(phrase)
            tokens = lex(text, ())
            last = tokens[-1:] if len(tokens) < 2 or tokens[-2].start != tokens[-1].start else ()
            for token in last:
                if (
                    isinstance(token, Number)
                    and token.symbol != "%"
                    and len(text) - token.end < 5
                    and not _is_in_triples(token)
                ):
                    yield token.digits


def _is_in_triples(number: Number) -> bool:
    """Return whether a number is written like 123 456 789, as registration and telephone numbers are."""
    return number.digits.count(" ") > 1 and number.digits.replace(" ", "").isdigit() and not number.symbol


def cut(line: Line, at: int, style: Style, languages: tuple[str, ...]) -> list[Piece]:
    """Return the line's pieces from left to right."""
    return [piece for phrase in line.phrases for piece in _cut_phrase(line, at, phrase, style, languages)]


def _cut_phrase(line: Line, at: int, phrase: Phrase, style: Style, languages: tuple[str, ...]) -> Iterator[Piece]:
    text = text_of(phrase)
    if not any(map(str.isdigit, text)):
        yield Piece(at, line.page.number, phrase, text, phrase[0].x0, phrase[-1].x1, True, True)
        return

    plain = _TAX_CODE.sub(" ", text)

    def piece(start: int, end: int) -> Piece:
        words = phrase if end - start == len(text) else tuple(words_between(phrase, start, end))
        starts, ends = not plain[:start].strip(" *"), not plain[end:].strip(" *.")
        own, spaced = text[start:end].strip(), not start or " " in text[start - 1 : start + 1]
        return Piece(at, line.page.number, words, own, words[0].x0, words[-1].x1, starts, ends, spaced)

    spans: dict[tuple[int, int], Piece] = {}
    for token in lex(plain, languages, style.spaced):
        found = spans.get(token[:2]) or piece(token.start, token.end)
        if isinstance(token, Date):
            spans[token[:2]] = replace(found, formats=token.formats)
        elif (size := _size(token, found, style)) is not None:
            spans[token[:2]] = replace(found, number=token, size=size, symbol=token.symbol)
    done = 0
    for (start, end), found in spans.items():
        if start < done:
            continue
        if text[done:start].strip():
            yield piece(done, start)
        yield found
        done = end
    if text[done:].strip():
        yield piece(done, len(text))


def _size(number: Number, piece: Piece, style: Style) -> Decimal | None:
    """Return the number's size if it may be money. A whole number within a sentence rarely is."""
    size = number.size(style.decimal_mark)
    if size is None or number.symbol == "%":
        return None
    if style.decimal_mark in number.digits:
        decimals = len(number.digits.rpartition(style.decimal_mark)[2])
        return size if decimals <= max(style.decimals, CURRENCY_DECIMALS) else None
    if number.digits.isdigit() and (len(number.digits) > LONGEST_WHOLE or re.match(r"0\d", number.digits)):
        return None
    is_marked = number.symbol or not number.digits.isdigit()
    is_at_an_end = not style.decimals and (piece.ends_phrase or number.form != "1")
    return size if piece.is_alone or is_marked or is_at_an_end else None


def plain_text(piece: Piece) -> str:
    return piece.text.translate(PLAIN)
