"""Lay out one long document in batches of pages, and let go of each page's words once its rows are found."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import cast

from ..reading.page import Word
from ..templating.model import Template
from .arrange import Arranger, Layout
from .entries import Entry
from .lines import Line
from .packed_cells import PackedCells
from .rows import CellRow, JoinedRows, join_rows
from .tables import TableReader

HEAD_ENTRIES = 20
"""This many of a table's first entries show what its titles look like."""


class BatchArranger:
    """The tables are followed from page to page, as in any document. Their rows are joined a batch at a time.

    A row may run over a page break, so each batch is joined together with the page before it and the page after it.
    """

    def __init__(self, template: Template) -> None:
        self._template, self._arranger = template, Arranger(template)
        self._reader = TableReader(template, self._arranger.fits, 0)
        self._waiting: list[Line] = []
        """These are the lines of the last page that was added, which the reader has not yet taken."""
        self._joined: list[JoinedRows] = []
        self._done = 0
        """The rows up to this page have been joined."""
        self._first_run = self._first_line = 0
        """The runs and the lines before these indexes need no more work."""
        self._heads: dict[int, list[Entry]] = {}

    def add(self, pages: Sequence[Sequence[Line]]) -> None:
        filled = list(filter(None, [self._waiting, *map(self._arranger.add, pages)]))
        if filled:
            *ready, self._waiting = filled
            self._reader.read([line for page in ready for line in page], self._waiting)
            if len(ready) > 1:
                self._join(ready[-2][0].page.number)
                self._release()

    def layout(self) -> Layout:
        self._reader.read(self._waiting)
        self._join(self._arranger.lines[-1].page.number)
        return self._arranger.whole(self._reader.found, self._joined)

    def _join(self, last: int) -> None:
        """Join the rows of the pages after those that are done, up to this one."""
        runs, pages = self._reader.found.runs, range(self._done + 1, last + 1)
        for at in range(self._first_run, len(runs)):
            head = self._heads.setdefault(at, runs[at][:HEAD_ENTRIES]) if runs[at] else []
            entries = [entry for entry in head if entry.line.page.number < self._done]
            entries += [entry for entry in runs[at] if entry.line.page.number >= self._done]
            items, *lines = join_rows(entries, self._template)
            kept = [item._replace(cells=PackedCells(item.cells)) for item in items if _page_of(item) in pages]
            self._joined.append(
                JoinedRows(kept, *([one for one in each if one.page.number in pages] for each in lines))
            )
        self._done = last

    def _release(self) -> None:
        """Drop the rows' lines from the pages before the last one that is done."""
        runs, lines = self._reader.found.runs, self._arranger.lines
        spent = {id(line) for run in runs[self._first_run :] for line in self._spent(run)}
        for run in runs[self._first_run :]:
            run[:] = [entry for entry in run if id(entry.line) not in spent]
        recent = [line for line in lines[self._first_line :] if id(line) not in spent]
        lines[self._first_line :] = recent
        for _, group in groupby(recent, key=lambda line: line.page.number):
            own = list(group)
            if own[0].page.number < self._done:
                cast(list[Word], own[0].page.words)[:] = [word for line in own for word in line.words]
                self._first_line += len(own)
        for run in runs[self._first_run : -1]:
            if run and run[-1].line.page.number >= self._done:
                break
            self._heads.pop(self._first_run, None)
            self._first_run += 1

    def _spent(self, run: Sequence[Entry]) -> Iterator[Line]:
        """Yield the lines that are no longer needed. A page's first and last row still show where its table lies."""
        for number, entries in groupby(run, key=lambda entry: entry.line.page.number):
            if number < self._done:
                yield from [entry.line for entry in entries if entry.role == "body"][1:-1]


def _page_of(item: CellRow) -> int:
    """Return the page of the row's amount, which is the same whichever lines of text are joined to it."""
    amounts = (item.cells[column.name] for column in item.table.columns if column.leads and column.name in item.cells)
    cell = next(amounts, None) or next(iter(item.cells.values()), None)
    return cell.page if cell else 0
