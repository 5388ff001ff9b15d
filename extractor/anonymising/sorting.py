"""Decide what becomes of each printed word: it is kept, it is an amount, or it gets a stand-in."""

import datetime
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from enum import IntEnum
from statistics import median_high
from typing import Literal, NamedTuple
from unicodedata import east_asian_width

from ..extraction import Parsed
from ..judgement.date_reading import DateReading
from ..judgement.pieces import Piece
from ..judgement.sheet import Sheet
from ..layout.furniture import PAGE_NUMBER
from ..layout.lines import Line, Phrase, text_of, words_between
from ..notation.currencies import currencies_of
from ..notation.lexer import Date, Number, lex
from ..notation.signs import side_of_mark
from ..templating.build import Json
from ..validators.records import Box, Cell
from ..vocabulary.meanings import words_of
from ..vocabulary.phrases import topics_in, without_phrases
from .disguise import runs_of
from .relations import MONEY_TYPES

Use = Literal["money", "kept", "text", "unread"]
"""The reading takes a word for money, for a date, count or mark, for a row's or a field's text, or not at all."""
NEAR_DAYS = 800
"""A date that is further than this from most of the document's may be a birthday or a sort code, and is replaced."""
_NO_WORDING = ("title", "notes", "dates", "like", "years", "pattern", "type", "language", "judgement", "kind", "role")
"""These keys of a template quote nothing of the page."""
_MARK_COLUMNS = ("sign", "currency", "unit")
_DATED = ("date", "period", "statement", "balance", "due", "start", "end", "invoice", "booking", "value")
_RATES = ("tax", "discount", "interest")
_MASK = re.compile(r"[Xx]{2,}")
_PAGE_OF_PAGES = re.compile(r"\d{1,3} ?(?:/|of) ?\d{1,3}")


class Reach(IntEnum):
    """This says which words of the vocabulary are kept. More are, only if the verdict needs them."""

    LABELS = 0
    WORDS_OUTSIDE_ROWS = 1
    ALL_WORDS = 2


class Span(NamedTuple):
    """A span is a stretch of a phrase's text."""

    start: int
    end: int
    fate: Literal["kept", "amount", "replaced"]
    number: Number | None = None
    size: Decimal = Decimal(0)
    decimal_mark: str = "."


class Sorter:
    """`templates` are those that read the document. Whatever they quote is kept."""

    def __init__(self, sheet: Sheet, read: Sequence[Parsed], templates: Sequence[Json]) -> None:
        self._sheet = sheet
        self._quoted = {
            run.casefold() for each in templates for text in _quotes(each) for kind, run in runs_of(text) if kind
        }
        # Chinese and Japanese have no spaces, so a quoted name may be only a part of a run.
        wide = sorted((each for each in self._quoted if east_asian_width(each[0]) == "W"), key=len, reverse=True)
        self._quoted_parts = re.compile(f"({'|'.join(wide) or '(?!)'})")
        self._uses: dict[int, list[tuple[Box, Use]]] = defaultdict(list)
        for cell, use in (pair for each in read for pair in _uses(each)):
            self._uses[cell.page].append((cell.box, use))
        days = [day for piece in sheet.dates if self._is_documents(piece) for day in self._days(piece)]
        self._usual_day = median_high(days) if days else None
        amounts = Counter(sheet.column_of[each] for each in sheet.figures if not each.formats and each.size % 1)
        self._pieces = {(each.page, each.words[0].top, each.x0): each for line in sheet.pieces for each in line}
        self._columns_of_money = set(amounts)

    def spans(self, line: Line, phrase: Phrase, reach: Reach) -> list[Span]:
        """Return the spans that cover the phrase's letters and digits, in order."""
        text, found = text_of(phrase), list[Span]()
        for token in lex(text, self._sheet.languages, self._sheet.style.spaced):
            span = self._of_token(line, phrase, token, reach)
            if span and (not found or found[-1].end <= span.start):
                found.append(span)
        numbering = PAGE_NUMBER.search(text) or _PAGE_OF_PAGES.fullmatch(text)
        if numbering and all(each.end <= numbering.start() or numbering.end() <= each.start for each in found):
            found = sorted([*found, Span(*numbering.span(), "kept")])
        spans, done = [], 0
        for span in (*found, Span(len(text), len(text), "kept")):
            spans += [*self._of_words(line, phrase, done, span.start, reach), span]
            done = span.end
        return spans[:-1]

    def is_known(self, word: str) -> bool:
        is_a_sign = bool(currencies_of(word.upper())) or side_of_mark(word) != 0
        return is_a_sign or word in self._quoted or (len(word) > 1 and self._is_label(word))

    def _use(self, line: Line, phrase: Phrase, start: int, end: int) -> Use:
        words = words_between(phrase, start, end)
        x, y = (words[0].x0 + words[-1].x1) / 2, (words[0].top + words[0].bottom) / 2
        holding = [
            (box, use) for box, use in self._uses[line.page.number] if box[0] <= x <= box[2] and box[1] <= y <= box[3]
        ]
        return min(holding, key=lambda each: each[1] == "text")[1] if holding else "unread"

    def _of_token(self, line: Line, phrase: Phrase, token: Number | Date, reach: Reach) -> Span | None:
        use, first = self._use(line, phrase, *token[:2]), words_between(phrase, *token[:2])[0]
        piece = self._pieces.get((line.page.number, first.top, first.x0))
        is_in_money = piece is not None and self._sheet.column_of.get(piece) in self._columns_of_money
        if use == "kept":
            return Span(*token[:2], "kept")
        if isinstance(token, Date):
            is_a_date = use != "money" and not (use == "unread" and is_in_money)
            is_a_date = is_a_date and not text_of(phrase)[token.start : token.end].isdigit()
            return Span(*token[:2], "kept") if is_a_date and self._keeps_date(piece, use, reach) else None
        if token.symbol == "%":
            is_a_rate = reach > Reach.LABELS or len(phrase) < 3 or not self._sheet.tags(line.text).isdisjoint(_RATES)
            return Span(*token[:2], "kept") if is_a_rate else None
        style = self._sheet.style
        mark = style.decimal_mark if token.size(style.decimal_mark) is not None else ",."[style.decimal_mark == ","]
        is_whole_money = (
            piece is not None and piece.number and (not style.decimals or piece in self._sheet.short_amounts)
        )
        is_money = use == "money" or token.symbol or mark in token.digits or (is_whole_money and use == "unread")
        if (
            (size := token.size(mark)) is None
            or not is_money
            or (piece and piece.formats and use == "unread" and not is_in_money)
        ):
            return None
        start = text_of(phrase).find(token.digits, token.start)
        if start < 0:  # Its spaces or apostrophes are typographic ones.
            start = next(at for at in range(token.start, token.end) if text_of(phrase)[at].isdigit())
        return Span(start, start + len(token.digits), "amount", token, size, mark) if size else Span(*token[:2], "kept")

    def _keeps_date(self, piece: Piece | None, use: Use, reach: Reach) -> bool:
        days, usual = self._days(piece) if piece else [], self._usual_day
        if days and (usual is None or all(abs((day - usual).days) > NEAR_DAYS for day in days)):
            return False
        return reach > Reach.LABELS or (use == "unread" and piece is not None and self._is_documents(piece))

    def _is_documents(self, date: Piece) -> bool:
        """Return whether a date stands alone, ends a range, or has a label of the document's. A birthday has none."""
        line = self._sheet.pieces[date.at]
        before = line[max(line.index(date) - 2, 0) : line.index(date)]
        if before and before[0].formats and len(before[-1].words) == 1:
            return self._is_documents(before[0])
        meaning = self._sheet.meaning(before[-1].text if before and before[-1].is_text else "")
        is_labelled = meaning.exact and meaning.has(*_DATED) and not meaning.has("lookalike")
        return is_labelled or not before or (date.starts_phrase and not before[-1].text.endswith(":"))

    def _of_words(self, line: Line, phrase: Phrase, start: int, end: int, reach: Reach) -> Iterator[Span]:
        """A label is a stretch between digits, figures and colons whose words are all known."""
        for part in re.finditer(r"\d+|[^\d:]+", text_of(phrase)[start:end]):
            at, is_label = start + part.start(), self._is_label(part[0])
            for kind, run in (each for text in self._quoted_parts.split(part[0]) for each in runs_of(text)):
                if kind:
                    use = self._use(line, phrase, at, at + len(run))
                    yield Span(at, at + len(run), "kept" if self._keeps(run, use, is_label, reach) else "replaced")
                at += len(run)

    def _keeps(self, run: str, use: Use, is_in_label: bool, reach: Reach) -> bool:
        if run.isnumeric():
            return use == "kept" or (use == "unread" and (run in self._quoted or self._is_near_year(run)))
        if use == "kept" or _MASK.fullmatch(run):
            return True
        if use == "text":
            return reach == Reach.ALL_WORDS and self.is_known(run.casefold())
        is_a_sign = bool(currencies_of(run)) or (side_of_mark(run) != 0 and (use == "money" or len(run) > 1))
        is_known = reach > Reach.LABELS and self.is_known(run.casefold())
        return is_a_sign or is_in_label or is_known or run.casefold() in self._quoted

    def _is_label(self, text: str) -> bool:
        meaning = self._sheet.meaning(text)
        has_a_letter = any(len(run) == 1 and run.isupper() for _, run in runs_of(text))
        is_spelt_out = "".join(each for each in meaning.entries if len(each) > 1) == "".join(words_of(text))
        if has_a_letter and not (is_spelt_out or meaning.has("number", "tax")):
            return False  # It has an initial.
        is_a_month = any(
            isinstance(each, Date) and each.end > len(text) for each in lex(f"1 {text.strip()}", self._sheet.languages)
        )
        return meaning.exact or is_a_month or (bool(topics := topics_in(text)) and not without_phrases(text, *topics))

    def _is_near_year(self, run: str) -> bool:
        return bool(self._usual_day and run.isdecimal() and len(run) == 4 and abs(int(run) - self._usual_day.year) < 2)

    def _days(self, piece: Piece) -> list[datetime.date]:
        readings = (DateReading(self._sheet.languages, order) for order in ("day-first", "month-first"))
        printed = (each.printed(piece) for each in readings) if piece.formats else ()
        return [day for each in printed if each and each.year and (day := each.in_year(each.year))]


def _uses(read: Parsed) -> Iterator[tuple[Cell, Use]]:
    def use(name: str, type: str) -> Use:
        return "money" if type in MONEY_TYPES else "text" if type == "text" and name not in _MARK_COLUMNS else "kept"

    for item in read.layout.items:
        types = {column.name: column.type for column in item.table.columns}
        yield from ((cell, use(name, types.get(name, "date"))) for name, cell in {**item.above, **item.cells}.items())
    for field in (each for each in read.reading.template.fields if each.type != "text"):
        yield from ((cell, use(field.name, field.type)) for _, cell in read.layout.fields.get(field.name, ()))
    for _, cells in read.layout.taxes:
        yield from ((cell, "kept" if name == "rate" else "money") for name, cell in cells.items())


def _quotes(spec: object) -> Iterator[str]:
    if isinstance(spec, str):
        yield re.sub(r"\\[a-zA-Z]|\{[\d,]+\}|\[[^]]*\]", " ", spec)  # It may be a regular expression.
    elif isinstance(spec, list):
        yield from (text for each in spec for text in _quotes(each))
    elif isinstance(spec, Mapping):
        for key, value in spec.items():
            yield from value if key in ("at", "anchors") and isinstance(value, Mapping) else ()
            yield from () if key in _NO_WORDING else _quotes(value)
