"""A sheet is one document's lines cut into pieces, with what stands around each piece and what its words mean."""

import copy
import re
import statistics
from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from functools import cached_property

from ..errors import ProofsumError
from ..layout.lines import Line, text_of
from ..reading.page import Page
from ..templating.labels import ELLIPSIS, NO_LABEL, Label
from ..templating.pins import Pin
from ..validators.records import OCR_METHODS, Box, Cell
from ..vocabulary.meanings import Meaning, Vocabulary, language_of
from ..vocabulary.phrases import topics_in
from .alignment import FIGURE_EDGES, PRINT_SLACK, SCAN_SLACK, TEXT_EDGES, columns_of
from .marks import with_marks
from .pieces import Piece, Style, cut, find_style
from .stacked_dates import with_stacked_dates

LINES_FOR_LANGUAGE = 300
"""This many first lines show a document's language and its style of amounts."""
LABEL_WORDS = 12
"""A longer text is a sentence, and its words say little about a figure beside it."""
SHORT_REACH = 8
"""In lines."""
_NO_MEANING = Meaning(frozenset(), 1, ())
_LETTER = re.compile(r"[^\W\d_]")
_WORDS = re.compile(r"(?<!\S)[^\W\d]{2}[^\d]*(?!\S)")


class Sheet:
    """`languages` name months that the page's own language would not. `style` is a template's, if there is one."""

    def __init__(
        self,
        pages: Sequence[Sequence[Line]],
        languages: Sequence[str] = (),
        style: Style | None = None,
        rules_on: Callable[[Page], Sequence[Box]] = lambda page: (),
        skip: Label = NO_LABEL,
        pins: Sequence[Pin] = (),
    ) -> None:
        self.rules_on, self.pins = rules_on, pins
        self.lines = [line for page in pages for line in page]
        first = self.lines[:LINES_FOR_LANGUAGE]
        self.language = language_of((line.text for line in first), next(iter(languages), "").split("_")[0])
        self.languages = tuple(dict.fromkeys((*languages, self.language, "en")))
        self.style = style or find_style(first)
        self.slack = SCAN_SLACK if any(line.page.method in OCR_METHODS for line in self.lines) else PRINT_SLACK
        self._vocabulary, self.knows_words = Vocabulary((self.language, "en")), True
        self._tags: dict[str, frozenset[str]] = {}
        self.skip = skip
        pinned = (pin.right_of + ELLIPSIS for pin in pins if pin.role == "no_row" and pin.right_of)
        skip = Label([*skip.wordings, *pinned])
        self.skipped = [line for line in self.lines if self._is_skipped(line, skip)] if skip else []
        """The template, or the user, has said that these lines are no rows."""
        self.lines = [line for line in self.lines if not self._is_skipped(line, skip)] if skip else self.lines
        pieces = [cut(line, at, self.style, self.languages) for at, line in enumerate(self.lines)]
        with_stacked_dates(pieces, self.languages)
        self.pieces = with_marks(pieces)
        """These are each line's pieces from left to right."""
        self.figures = [piece for line in self.pieces for piece in line if piece.number]
        self.dates = [piece for line in self.pieces for piece in line if piece.formats]

    def _is_skipped(self, line: Line, skip: Label) -> bool:
        """A figure that the rows must agree with cannot be passed over."""
        meanings = [self.meaning(text_of(match.words)) for match in line.find(skip)]
        return any(not (each.exact and each.has("balance", "carried", "total", "subtotal")) for each in meanings)

    def part(self, pages: Container[int]) -> "Sheet":
        """Return the sheet of some of the pages."""
        return self.with_lines([line for line in self.lines if line.page.number in pages])

    def with_lines(self, lines: Sequence[Line]) -> "Sheet":
        return Sheet([lines], self.languages, self.style, self.rules_on, pins=self.pins)

    def without_words(self) -> "Sheet":
        """Return the sheet as it would be in a language that has no vocabulary."""
        other = copy.copy(self)
        other.knows_words, other._tags = False, {}
        return other

    @cached_property
    def height(self) -> float:
        """Return the usual height of the text."""
        return statistics.median([line.height for line in self.lines] or [1]) or 1

    @cached_property
    def page_numbers(self) -> list[int]:
        return list(dict.fromkeys(line.page.number for line in self.lines))

    @cached_property
    def figure_columns(self) -> list[list[Piece]]:
        return columns_of(self.figures, FIGURE_EDGES, self.slack)

    @cached_property
    def column_of(self) -> dict[Piece, int]:
        return {piece: index for index, column in enumerate(self.figure_columns) for piece in column}

    @cached_property
    def short_amounts(self) -> set[Piece]:
        """Return the figures with fewer decimals that have a currency, or stand flush over or under an amount."""
        found = set()
        for column in self.figure_columns:
            usual = [each for each in column if each.is_alone and (each.symbol or _has_usual_decimals(self, each))]
            for figure in (each for each in column if each.is_alone and not _has_usual_decimals(self, each)):
                is_flush = any(
                    abs(each.x1 - figure.x1) < 1 and abs(each.at - figure.at) <= SHORT_REACH for each in usual
                )
                if figure.symbol or (is_flush and len(figure.text) < len("1000000")):
                    found.add(figure)
        return found

    @cached_property
    def date_columns(self) -> list[list[Piece]]:
        return columns_of(self.dates, TEXT_EDGES, self.slack)

    @cached_property
    def date_column_of(self) -> dict[Piece, int]:
        return {piece: index for index, column in enumerate(self.date_columns) for piece in column}

    @cached_property
    def wordings(self) -> Counter[str]:
        """Count the lines by their text without its digits. Furniture and carried figures repeat theirs."""
        return Counter(map(wording, self.lines))

    def cell(self, piece: Piece) -> Cell:
        return piece.cell(self.lines[piece.at])

    def meaning(self, text: str) -> Meaning:
        return self._vocabulary.meaning(text) if self.knows_words else _NO_MEANING

    def tags(self, text: str) -> frozenset[str]:
        """Return the concepts of a label's words and the topics of its phrases."""
        if text not in self._tags:
            is_label = self.knows_words and text.count(" ") < LABEL_WORDS
            self._tags[text] = self.meaning(text).concepts | topics_in(text) if is_label else frozenset()
        return self._tags[text]

    def line_tags(self, at: int) -> set[str]:
        return {tag for piece in self.pieces[at] if piece.is_text for tag in self.tags(piece.text)}

    def label_before(self, piece: Piece) -> str:
        """Return the text to the left of a piece, as far back as the figure before that text."""
        line = self.pieces[piece.at]
        return " ".join(each.text for each in reversed(_label(line[: line.index(piece)][::-1])))

    def label_after(self, piece: Piece) -> str:
        line = self.pieces[piece.at]
        return " ".join(each.text for each in _label(line[line.index(piece) + 1 :]))

    def above(self, piece: Piece, lines: int) -> Iterator[Piece]:
        """Yield the pieces that stand over this one on its page, the nearest first."""
        return self._in_line_with(piece, range(piece.at - 1, max(piece.at - 1 - lines, -1), -1))

    def below(self, piece: Piece, lines: int) -> Iterator[Piece]:
        return self._in_line_with(piece, range(piece.at + 1, min(piece.at + 1 + lines, len(self.lines))))

    def label_above(self, piece: Piece) -> str:
        """Return the text that stands directly over a piece, which may be stacked over lines."""
        stack: list[str] = []
        lower = piece
        for upper in self.above(piece, 4):
            if upper.number or lower.words[0].top - upper.words[0].bottom > (0.6 if stack else 2) * piece.height:
                break
            stack.append(upper.text)
            lower = upper
        return " ".join(reversed(stack))

    def gap_above(self, at: int) -> float | None:
        """Return the space over a line in usual text heights, or None for a page's first line."""
        if not 0 < at < len(self.lines) or self.lines[at - 1].page is not self.lines[at].page:
            return None
        return (self.lines[at].top - self.lines[at - 1].bottom) / self.height

    def _in_line_with(self, piece: Piece, indexes: range) -> Iterator[Piece]:
        for at in indexes:
            if self.lines[at].page.number != piece.page:
                return
            for other in self.pieces[at]:
                if other.x0 < piece.x1 and piece.x0 < other.x1:
                    yield other
                    break


def wording(line: Line) -> str:
    return "".join(_LETTER.findall(line.squeezed))


def leading_words(line: Line) -> str:
    """Return the words by which a template can know a line: its longest run of those with no digit."""
    starts = (found[0].strip() for phrase in line.phrases if (found := _WORDS.search(text_of(phrase))))
    if not (words := max(starts, key=len, default="")):
        raise ProofsumError(f"the line {line.text!r} has no words by which to know it again. Leave it out.")
    return words


def is_amount(sheet: Sheet, piece: Piece) -> bool:
    """Return whether the piece is a figure with the usual decimals, or one whose zeros were left off."""
    return piece.number is not None and (_has_usual_decimals(sheet, piece) or piece in sheet.short_amounts)


def _has_usual_decimals(sheet: Sheet, figure: Piece) -> bool:
    return -int(figure.size.as_tuple().exponent) == sheet.style.decimals


def has_letters(piece: Piece) -> bool:
    return piece.is_text and _LETTER.search(piece.text) is not None


def _label(pieces: Sequence[Piece]) -> list[Piece]:
    """Return the texts of the first phrase with letters among these pieces, which lead away from a figure."""
    found: list[Piece] = []
    for piece in pieces:
        if found and ((piece.number and not piece.text.isdigit()) or _is_far(found[-1], piece)):
            break
        if has_letters(piece):
            found.append(piece)
    return found


def _is_far(one: Piece, other: Piece) -> bool:
    return other.is_text and other.is_alone and one.is_alone and -one.overlap(other.x0, other.x1) > 3 * one.height
