"""Assign each word of a line to a column."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from math import inf
from typing import NamedTuple

from ..notation.dates import PrintedDate
from ..notation.lexer import begins_number
from ..notation.numbers import BLANKS
from ..notation.signs import is_sign_before
from ..notation.types import Notation
from ..reading.page import Word
from ..templating.model import Column
from .lines import Phrase, text_of

ALIGNED = 0.4
"""A word within this many text heights of a heading's left edge starts a cell of that column."""
NEAR_HEADING = 1.0
"""A cell that ends within this many text heights of the next heading belongs under that heading."""

Cells = dict[str, Phrase]
Cut = tuple[int, Column | None]
"""A phrase is cut before the word with this index. The right part's column follows, if it is known."""


class Band(NamedTuple):
    """A band is the stretch of the page's width that a column's heading, or its `x` key, takes."""

    column: Column
    x0: float
    x1: float


class Bands:
    """The bands of one table assign words to its columns.

    A word goes under the heading that it overlaps most, and otherwise to the column on its left, because text runs on
    past its heading, and so do numbers that are set further right than theirs. A phrase stays in one piece unless a
    column's type or edge shows where to cut it, so a long description never spills into the amounts.
    """

    def __init__(self, bands: Sequence[Band], notation: Notation) -> None:
        self.bands = sorted(bands, key=lambda band: band.x0)
        self.columns = {band.column.name: band.column for band in self.bands}
        self.leading = {name for name, column in self.columns.items() if column.leads}
        self.typed = {name for name, column in self.columns.items() if column.type != "text"}
        self.dated = {name for name, column in self.columns.items() if column.type == "date"}
        self.ignored = {name for name, column in self.columns.items() if column.ignore}
        self.amounts_left = min((band.x0 for band in self.bands if band.column.leads), default=0.0)
        self._lefts = [band.x0 for band in self.bands]
        self._rights = [band.x1 for band in self.bands]
        starts = accumulate([-inf, *self._rights], max)
        names = (band.column.name for band in self.bands)
        self._reaches = [("", inf, inf, inf), *zip(names, starts, self._rights, [*self._lefts[1:], inf], strict=False)]
        """For each band, this has its column, from where to where a phrase of its own begins, and where that ends."""
        self._cuts: dict[Phrase, Cut | None] = {}
        """A running head or foot spans the columns in the same way on every page."""
        self._notation, self._symbols = notation, notation.numbers.symbols

    def shifted(self, distance: float) -> "Bands":
        return Bands([Band(column, x0 + distance, x1 + distance) for column, x0, x1 in self.bands], self._notation)

    def cells(self, phrases: Sequence[Phrase]) -> Cells:
        """Return the words of each column that has any. A dash in a numeric column counts as blank."""
        cells: Cells = {}
        waiting: Phrase = ()
        for phrase in phrases:
            is_symbol = len(phrase) == 1 and phrase[0].text.casefold() in self._symbols
            if is_symbol and self._belongs_to_next_number(phrase[0], phrases):
                waiting = phrase
            else:
                self._place(phrase, cells, waiting)
                waiting = ()
        for words in cells.values():
            if words[-1].text in BLANKS:
                return self._without_dashes(cells)
        return cells

    def has_date(self, cells: Cells) -> bool:
        for name in self.dated:  # noqa: SIM110 - A loop is quicker than any(), and every row comes here.
            if name in cells and self.accepts(name, cells[name]):
                return True
        return False

    def accepts(self, name: str, words: Sequence[Word]) -> bool:
        """Return whether the words can be read as the named column's type."""
        stored = words[0].stored if len(words) == 1 else None
        return self._notation.accepts(self.columns[name].type, text_of(words), stored)

    def dates(self, words: Sequence[Word]) -> Sequence[PrintedDate]:
        return self._notation.dates.readings(text_of(words))

    def is_label(self, words: Sequence[Word]) -> bool:
        """Return whether the words are prose with no digit, and so not even part of a number or date."""
        text = text_of(words)
        return not any(map(str.isdigit, text)) and self._notation.is_prose(text)

    def _without_dashes(self, cells: Cells) -> Cells:
        return {
            name: words
            for name, words in cells.items()
            if not (name in self.typed and words[-1].text in BLANKS and all(self._is_sign(each.text) for each in words))
        }

    def _is_sign(self, text: str) -> bool:
        return text in BLANKS or text.casefold() in self._symbols

    def _belongs_to_next_number(self, word: Word, phrases: Sequence[Phrase]) -> bool:
        """Return whether a currency sign that is set apart, as in accounting formats, belongs to the next number."""
        if word.text in BLANKS or not word.size:
            return False
        following = next((phrase for phrase in phrases if phrase[0].x0 > word.x0), None)
        if following is None:
            return False
        at = self._band_index(following[0])
        return self.bands[at].column.type in ("amount", "number") and (at == 0 or word.x0 >= self.bands[at - 1].x1)

    def _band_index(self, word: Word) -> int:
        at = bisect_right(self._lefts, word.x1 - 1e-6) - 1
        if at <= 0:
            return 0
        if word.x0 >= self._rights[at - 1]:
            return at
        best, most = at, 0.0
        while at >= 0 and self.bands[at].x1 > word.x0:
            overlap = min(self.bands[at].x1, word.x1) - max(self.bands[at].x0, word.x0)
            if overlap >= most:
                best, most = at, overlap
            at -= 1
        return best

    def _place(self, words: Phrase, cells: Cells, prefix: Phrase = ()) -> None:
        """Add a phrase to `cells`, cutting it if it spans columns. `prefix` is a currency sign that goes before it."""
        # Most phrases begin under a heading and end before the next one, which needs no closer look.
        _, x0, _, x1, _, _, _, _ = words[0]
        name, start, end, next_left = self._reaches[bisect_right(self._lefts, x1 - 1e-6)]
        if start <= x0 < end and words[-1].x1 <= next_left:
            cells[name] = cells.get(name, ()) + prefix + words if prefix or name in cells else words
            return
        first = self._band_index(words[0])
        last = first if len(words) == 1 else self._band_index(words[-1])
        if first == last:
            column = self._choose_column(words, first)
        elif cut := self._cut_of(words, first, last):
            left, right = words[: cut[0]], words[cut[0] :]
            if left:
                self._place(left, cells, prefix)
            if cut[1] is None:
                self._place(right, cells)
            else:
                cells[cut[1].name] = cells.get(cut[1].name, ()) + (right if left else prefix + right)
            return
        else:
            spanned = [band.column for band in self.bands[first : last + 1]]
            texts = [column for column in spanned if column.type == "text"]
            column = next((column for column in texts if not column.ignore), (texts or spanned)[0])
        cells[column.name] = cells.get(column.name, ()) + prefix + words

    def _choose_column(self, words: Phrase, at: int) -> Column:
        """Return the column of a phrase that lies under one heading, or between that heading and the next."""
        band = self.bands[at]
        if words[0].x0 < band.x1 or at + 1 == len(self.bands) or not words[0].size:
            return band.column
        following = self.bands[at + 1]
        if band.column.type == "text":
            near = following.x0 - words[-1].x1 < NEAR_HEADING * words[0].size
            typed = following.column.type != "text" and self.accepts(following.column.name, words)
            return following.column if near and typed else band.column
        if following.column.type == "text" and self._notation.is_prose(text_of(words)):
            return following.column
        return band.column

    def _cut_of(self, words: Phrase, first: int, last: int) -> Cut | None:
        if words not in self._cuts:
            self._cuts[words] = self._find_cut(words, first, last)
        return self._cuts[words]

    def _find_cut(self, words: Phrase, first: int, last: int) -> Cut | None:
        """Return where to cut a phrase that spans columns, or None if it stays in one piece."""
        right, left = self.bands[last], self.bands[first].column
        if right.column.type == "text":
            for at in range(1, len(words)):
                if abs(words[at].x0 - right.x0) < ALIGNED * words[at].size:
                    return at, right.column
        else:
            for at in range(len(words)):
                # A word that stands under another heading is no part of this number.
                foreign = self._band_index(words[at]) < last and words[at].x0 < self.bands[last - 1].x1
                if not foreign and self.accepts(right.column.name, words[at:]):
                    return (0 if self._begins_number(words[:at], words[at:], last) else at), right.column
        if left.type != "text":
            for at in range(len(words) - 1, 0, -1):
                if self._band_index(words[at - 1]) == first and self.accepts(left.name, words[:at]):
                    return at, None
        if left.type == "date" and left.inherit:
            # A date that cannot be read must not leave a blank, to be filled from the row above.
            under = [word for word in words[:-1] if word.x0 < self.bands[first].x1]
            if any(map(str.isdigit, text_of(under))):
                return len(under), None
        return None

    def _begins_number(self, head: Phrase, number: Phrase, at: int) -> bool:
        """Return whether `head` is the start of `number`, and not the end of the text column before it.

        It may be a sign or a group of thousands, printed in a form that the template does not name.
        """
        before = self.bands[at - 1]
        if not head or before.column.type != "text" or head[0].x0 < before.x1:
            return False
        return is_sign_before(text_of(head)) or begins_number(text_of(head), text_of(number))
