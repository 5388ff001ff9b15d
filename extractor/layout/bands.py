"""Give each word of a line to a column."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from ..notation.marks import is_sign_before, is_thousands
from ..notation.numbers import BLANKS
from ..notation.types import Notation
from ..reading.page import Word
from ..template.model import Column
from .lines import Phrase, text_of

ALIGNED = 0.4
"""In text heights. A word this near to a heading's left edge starts a cell of that column."""
NEAR_HEADING = 1.0
"""In text heights. A cell that ends this near to the next heading belongs under it."""

Cells = dict[str, Phrase]


class Band(NamedTuple):
    """A column, and the stretch of the page that its heading or its `x` takes."""

    column: Column
    x0: float
    x1: float


class Bands:
    """A word goes under the heading that it overlaps most, and otherwise to the column on its left.

    Text runs on past its heading, and so do numbers that are set further right than theirs. A phrase
    stays in one piece unless a column's type or edge shows where to cut it, so a long description
    never spills into the amounts.
    """

    def __init__(self, bands: Sequence[Band], notation: Notation) -> None:
        self.bands = sorted(bands, key=lambda band: band.x0)
        self.columns = {band.column.name: band.column for band in self.bands}
        self.leading = {name for name, column in self.columns.items() if column.leads}
        self._lefts = [band.x0 for band in self.bands]
        self._rights = [band.x1 for band in self.bands]
        self._notation = notation

    def shifted(self, distance: float) -> "Bands":
        return Bands([Band(column, x0 + distance, x1 + distance) for column, x0, x1 in self.bands], self._notation)

    def cells(self, phrases: Sequence[Phrase]) -> Cells:
        """The words of each column that has any. A dash in a numeric column is a blank."""
        cells: Cells = {}
        waiting: Phrase = ()
        symbols = self._notation.numbers.symbols
        for phrase in phrases:
            if len(phrase) == 1 and phrase[0].text.casefold() in symbols and self._leads_next(phrase[0], phrases):
                waiting = phrase
                continue
            self._place(phrase, cells, waiting)
            waiting = ()
        for name in [name for name, words in cells.items() if words[-1].text in BLANKS]:
            if self.columns[name].type != "text" and all(self._is_sign(word.text) for word in cells[name]):
                del cells[name]
        return cells

    def accepts(self, name: str, words: Sequence[Word]) -> bool:
        stored = words[0].stored if len(words) == 1 else None
        return self._notation.accepts(self.columns[name].type, text_of(words), stored)

    def _is_sign(self, text: str) -> bool:
        return text in BLANKS or text.casefold() in self._notation.numbers.symbols

    def _leads_next(self, word: Word, phrases: Sequence[Phrase]) -> bool:
        """A currency sign set apart, as in accounting formats, belongs to the number after it."""
        if word.text in BLANKS or not word.size:
            return False
        following = next((phrase for phrase in phrases if phrase[0].x0 > word.x0), None)
        if following is None:
            return False
        at = self._under(following[0])
        return self.bands[at].column.type in ("amount", "number") and (at == 0 or word.x0 >= self.bands[at - 1].x1)

    def _under(self, word: Word) -> int:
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
        first = self._under(words[0])
        last = first if len(words) == 1 else self._under(words[-1])
        if first == last:
            column = self._settle(words, first)
        elif cut := self._cut(words, first, last):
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

    def _settle(self, words: Phrase, at: int) -> Column:
        """The column of a phrase that lies under one heading, or after it."""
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

    def _cut(self, words: Phrase, first: int, last: int) -> tuple[int, Column | None] | None:
        """Where to cut a phrase that spans columns, and the column of the right part if that is settled."""
        right, left = self.bands[last], self.bands[first].column
        if right.column.type == "text":
            for at in range(1, len(words)):
                if abs(words[at].x0 - right.x0) < ALIGNED * words[at].size:
                    return at, right.column
        else:
            for at in range(len(words)):
                # A word that stands under another heading is no part of this number.
                foreign = self._under(words[at]) < last and words[at].x0 < self.bands[last - 1].x1
                if not foreign and self.accepts(right.column.name, words[at:]):
                    return (0 if self._begins_number(words[:at], words[at:], last) else at), right.column
        if left.type != "text":
            for at in range(len(words) - 1, 0, -1):
                if self._under(words[at - 1]) == first and self.accepts(left.name, words[:at]):
                    return at, None
        if left.type == "date" and left.inherit:
            # A date that cannot be read must not leave a blank, to be filled from the row above.
            under = [word for word in words[:-1] if word.x0 < self.bands[first].x1]
            if any(map(str.isdigit, text_of(under))):
                return len(under), None
        return None

    def _begins_number(self, head: Phrase, number: Phrase, at: int) -> bool:
        """Are these words, alone after a column of text, a sign or thousands in a form that the template lacks?"""
        before = self.bands[at - 1]
        if not head or before.column.type != "text" or head[0].x0 < before.x1:
            return False
        return is_sign_before(text_of(head)) or is_thousands(text_of(head), text_of(number))
