"""Warn of figures that were read where the file still holds others, hidden under paint."""

from collections.abc import Iterator, Sequence

from ..reading.page import Page, Word
from ..validators.checks import Check
from ..validators.records import Cell, Finding, Record


def painted_over(record: Record, pages: Sequence[Page]) -> Iterator[Finding]:
    for page in (each for each in pages if each.painted_over):
        rows = [(at, cell) for at, row in enumerate(record.rows) for cell in row.cells.values()]
        others = [(None, cell) for cell in (*record.field_cells.values(), *(each.cell for each in record.figures))]
        cells = [(at, cell) for at, cell in (*rows, *others) if cell.page == page.number]
        for old, new in page.painted_over:
            for row, cell in [pair for pair in cells if _holds(pair[1], new)][:1]:
                message = f"{new.text!r} is painted over {old.text!r}, so the file has been changed since it was made"
                yield Finding.of(Check.PAINTED_OVER, False, message, cell=cell, row=row, warning=True)


def _holds(cell: Cell, word: Word) -> bool:
    left, top, right, bottom = cell.box
    return left < (word.x0 + word.x1) / 2 < right and top < (word.top + word.bottom) / 2 < bottom
