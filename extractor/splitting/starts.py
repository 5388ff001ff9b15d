"""Find the pages on which another document may begin. These are only signs: `division` decides."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from ..layout.fields import find_field
from ..layout.furniture import PageNumber, page_number
from ..layout.lines import Line
from ..layout.payees import around_rows, has_amount
from ..layout.tables import find_tables
from ..parsing.cells import CellReader
from ..pipeline import IDENTIFYING_PAGES
from ..templating.labels import squeeze
from ..templating.model import Template
from ..validators.records import OCR_METHODS, Value

_DATES = ("period_start", "period_end", "statement_date", "date")
_NUMBERS = ("account", "number")
_DIGIT = re.compile(r"\d")

PageLines = Sequence[Line]
Identify = Callable[[Sequence[PageLines]], Template | None]


class Start(NamedTuple):
    """A start is the index of a page on which a document may begin, with the signs of that."""

    at: int
    renumbered: bool = False
    """The page is numbered 1, follows a page that was numbered as the last, or is a copy of a first page."""
    renamed: bool = False
    """The page identifies another template than the pages before it."""
    changed: bool = False
    """The page prints another period, date, account or invoice number."""


def find_starts(pages: Sequence[PageLines], identify: Identify) -> Iterator[Start]:
    """Yield the starts after the first page."""
    first, *later = (at for at, page in enumerate(pages) if page)
    document = OpenDocument(pages, first, identify)
    for at in later:
        if start := document.start_on(pages[at], at):
            yield start
            document = OpenDocument(pages, at, identify, document)


class OpenDocument:
    """This is what the pages since the last start say of their document. Nothing is looked up until it is asked for."""

    def __init__(
        self, pages: Sequence[PageLines], at: int, identify: Identify, before: "OpenDocument | None" = None
    ) -> None:
        self._pages, self._identify = pages[at : at + IDENTIFYING_PAGES], identify
        self._before = before and before._look_up()
        self._named: Template | None = None
        self._template: Template | None = None
        self._head: dict[str, Value] | None = None
        self._latest = pages[at], page_number(pages[at])

    def start_on(self, page: PageLines, at: int) -> Start | None:
        """Take the next page that is not blank. One that goes on with the printed numbering costs almost nothing."""
        (before, number_before), number = self._latest, page_number(page)
        self._latest = page, number
        if number and number.printed > 1:
            return None
        renumbered = bool(number) or _is_last(number_before) or self._is_copy(page)
        same_head = _without_digits(page[0]) == _without_digits(before[0])
        renamed = (renumbered or not same_head) and self._is_renamed(page)
        start = Start(at, renumbered, renamed, not renamed and self._is_changed(page))
        return start if any(start[1:]) or (_has_new_header(page, before) and not self._has_table_on(page)) else None

    def _look_up(self) -> Template | None:
        if self._head is None:
            self._named = self._identify([around_rows(self._pages[0])])
            self._template = self._named or self._before or self._identify(self._pages)
            self._head = _head_of(self._pages[0], self._template) if self._template else {}
        return self._template

    def _is_copy(self, page: PageLines) -> bool:
        """Return whether the page prints the very same amounts as the document's first, as a duplicate does."""
        first, later = ((line.squeezed for line in each if has_amount(line)) for each in (self._pages[0], page))
        return all(one == other for one, other in zip_longest(first, later)) and any(map(has_amount, page))

    def _is_renamed(self, page: PageLines) -> bool:
        self._look_up()
        named = self._identify([around_rows(page)])
        return named is not None and named is not self._named

    def _is_changed(self, page: PageLines) -> bool:
        """On a scan, one value that differs may only be misread."""
        template = self._look_up()
        if template is None or self._head is None:
            return False
        head = _head_of(page, template)
        changes = sum(self._head.setdefault(name, value) != value for name, value in head.items())
        return changes > (page[0].page.method in OCR_METHODS and len(head) > 1)

    def _has_table_on(self, page: PageLines) -> bool:
        template = self._look_up()
        return template is None or template.judgement != "never" or opens_table(page, template)


def opens_table(page: PageLines, template: Template) -> bool:
    """Return whether one of the template's tables, or one that it ignores, begins on this page."""
    return bool(find_tables(page, template, {}, page[0].page.number).runs)


def _head_of(page: PageLines, template: Template) -> dict[str, Value]:
    """Return the values that tell one document from another, as if the page were a document's first."""
    lines, reader = around_rows(page), CellReader(template.notation)
    head: dict[str, Value] = {}
    for field in template.fields:
        # A template with `split` parts its accounts or invoices by itself.
        if field.name in _DATES or (field.name in _NUMBERS and not template.split):
            for locator in field.locators:
                anywhere = replace(locator, page=None) if locator.page else locator
                for cell in find_field(field, anywhere, lines, template.notation, 0)[:1]:
                    if _DIGIT.search(cell.text) and template.notation.accepts(field.type, cell.text, cell.stored):
                        date = field.type == "date" and reader.read(field.name, "date", cell, part="field")
                        head.setdefault(field.name, date or squeeze(cell.text))
    return head


def _is_last(number: PageNumber | None) -> bool:
    return number is not None and number.printed == number.total


def _without_digits(line: Line) -> str:
    return _DIGIT.sub("", line.squeezed)


def _has_new_header(page: PageLines, before: PageLines) -> bool:
    """Return whether the page has lines of headings, and shares none of them with the page before."""
    headers = _headers(page)
    return bool(headers) and headers.isdisjoint(_headers(before))


def _headers(page: PageLines) -> set[str]:
    return {line.squeezed for line in page if len(line.phrases) > 1 and not _DIGIT.search(line.squeezed)}
