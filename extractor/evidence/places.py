"""The places where evidence is looked for: titles, headings, labels and the lines around the figures.

A row's text is never among them, so a long statement costs no more than a short one.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import islice

from ..layout.arrange import Layout
from ..layout.lines import Line, Phrase, gap_between, text_of
from ..layout.quotations import TITLE_LINES
from ..notation.currencies import SIGN
from ..validators.records import Cell, Record
from ..vocabulary.meanings import Meaning, Vocabulary, language_of, words_of
from ..vocabulary.phrases import has_phrase, without_phrases

LABEL_WORDS = 9
"""A phrase of more words than this is a sentence, and no title or label."""
LABEL_REACH = 1.5
"""A value may stand this many text heights under its label."""
PARTICLE = 3
"""A word of up to this many letters, such as "of", may be written small in a title."""
HEADER_LINES = 12
"""This many different lines of headings are looked at. Later pages only repeat them."""
_AMOUNT = re.compile(rf"(?<![\d.])\d[\d,.]*(?<!\.\d\d)[.,]\d\d(?![\d.])|(?:{SIGN}) ?\d")
_IN_TITLES = (
    "deposit_account", "card_account", "loan_account", "invoice_title", "statement_title", "account_title",
    "currency_unit",
)  # fmt: skip
_NOT_IN_TITLES = ("in", "out", "payment", "aside", "due", "amount", "total")


class Places:
    """These are one document's places. Each is found when it is first asked for."""

    def __init__(self, layout: Layout, record: Record) -> None:
        self._layout, self._record = layout, record
        self.front = layout.front[:TITLE_LINES]
        """These lines stand above the first row."""

    @cached_property
    def lines(self) -> list[Line]:
        """Return the lines that are no rows, on the first page and the pages of the fields and the first row."""
        layout = self._layout
        pages = {cell.page for cell in self._record.field_cells.values()}
        pages |= {*layout.pages[:1], *(row.page for row in self._record.rows[:1])}
        return [line for line in layout.prose if line.page.number in pages]

    @cached_property
    def lines_and_last_page(self) -> list[Line]:
        """Return those lines, and the ones on the page of the last row, where closing remarks stand."""
        pages = {row.page for row in self._record.rows[-1:]} - {line.page.number for line in self.lines}
        return [*self.lines, *(line for line in self._layout.prose if line.page.number in pages)]

    @cached_property
    def labels(self) -> list[tuple[Line, int]]:
        """Return each phrase that is short enough for a label, as its line and its index there."""
        return [
            (line, at)
            for line in self.lines
            for at, phrase in enumerate(line.phrases)
            if len(phrase) <= LABEL_WORDS and any(map(str.isalpha, text_of(phrase)))
        ]

    def headings(self) -> Iterator[tuple[str, Cell]]:
        """Yield each column's name with the words of its heading, line by line."""
        headers = {
            (entry.table.name, entry.line.text): entry for entry in self._layout.entries if entry.role == "header"
        }
        for entry in islice(headers.values(), HEADER_LINES):
            for name, words in (entry.cells or entry.bands.cells(entry.line.phrases)).items():
                yield name, entry.line.cell(words)

    def titles(self, *topics: str) -> list[Cell]:
        """Return the titles above the first row that have a phrase of one of the topics.

        A title is a name, such as "Premier Credit Card Statement". An advertisement is a sentence, and a line about
        another account has an amount.
        """
        return [
            line.cell(phrase)
            for line in self.front
            for at, phrase in enumerate(line.phrases)
            if len(phrase) <= LABEL_WORDS
            and any(has_phrase(text_of(phrase), topic) for topic in topics)
            and not any(_AMOUNT.search(text_of(one)) for one in line.phrases[at : at + 2])
            and self._is_name(text_of(phrase))
        ]

    def around(self, cell: Cell) -> tuple[Line, Sequence[Phrase], Sequence[Phrase]] | None:
        """Return the line of a field's cell, and what stands to the left and to the right of the cell."""
        left, top, right, bottom = cell.box
        for line in self.lines:
            if line.page.number == cell.page and line.top <= (top + bottom) / 2 <= line.bottom:
                before = (tuple(word for word in phrase if word.x0 < left) for phrase in line.phrases)
                after = (tuple(word for word in phrase if word.x1 > right) for phrase in line.phrases)
                if any(left <= word.x0 < right for word in line.words):
                    return line, list(filter(None, before)), list(filter(None, after))
        return None

    def above(self, line: Line, cell: Cell) -> list[Cell]:
        """Return the phrase without digits that stands directly over a cell of the line, if there is one."""
        index = next(index for index, other in enumerate(self.lines) if other is line)
        return [
            upper.cell(phrase)
            for upper in self.lines[max(index - 1, 0) : index]
            if upper.page is line.page and gap_between(upper, line) < LABEL_REACH
            for phrase in upper.phrases
            if phrase[0].x0 < cell.box[2] and cell.box[0] < phrase[-1].x1 and not any(map(str.isdigit, text_of(phrase)))
        ]

    def meaning(self, text: str) -> Meaning:
        return self._vocabulary.meaning(text)

    @cached_property
    def language(self) -> str:
        return language_of((line.text for line in self.lines[:TITLE_LINES]), None)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return _vocabulary(self.language)

    def _is_name(self, text: str) -> bool:
        rest = without_phrases(text, *_IN_TITLES)
        if has_phrase(text, "sales_pitch") or self.meaning(" ".join(rest)).has(*_NOT_IN_TITLES):
            return False
        small = {part for word in text.split() if word.islower() and len(word) > PARTICLE for part in words_of(word)}
        return not any(word in small and self.meaning(word).unknown for word in rest)


@cache
def _vocabulary(language: str) -> Vocabulary:
    return Vocabulary((language, "en"))
