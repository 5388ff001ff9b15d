"""Find the lines that no document has read, and that hold another document's table."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from ..layout.lines import Line
from ..layout.payees import has_amount
from ..pipeline import Reading
from ..reading.page import Page

FEWEST_AMOUNTS = 2
"""A table is looked for only where this many lines hold an amount that no document has read: a row, and its sum."""
_GROUPED = re.compile(r"\d[.,]\d{3}(?![.,/-]?\d)")


def unread_parts(reading: Reading) -> Iterator[list[Page]]:
    """Yield each run of lines outside the reading's tables that holds another document, as pages of its own words.

    A template of the kind "table" picks its table out of a report, so what it leaves is not searched.
    """
    for layout in reading.layouts if reading.template.kind != "table" else ():
        for run in layout.outside:
            if holds_document(run, reading):
                yield _as_pages(_after_fields(run, reading))


def holds_document(lines: Sequence[Line], beside: Reading | None) -> bool:
    """Return whether the lines hold a statement's or an invoice's table that is no part of the reading beside them."""
    amounts = [line for line in lines if _has_figure(line)]
    if len(amounts) < FEWEST_AMOUNTS:
        return False
    read = _field_places(beside)
    if sum(not _is_at(line, read) for line in amounts) < FEWEST_AMOUNTS:
        return False
    from .tables import Neighbour, shows_document

    return shows_document(lines, Neighbour(beside, shares_lines=any(_is_at(line, read) for line in amounts)))


def _field_places(reading: Reading | None) -> set[tuple[int, float]]:
    """Return the page and the top of each cell that was read as a field or a tax."""
    layouts = reading.layouts if reading else ()
    cells = [cell for layout in layouts for found in layout.fields.values() for _, cell in found]
    cells += [cell for layout in layouts for cell, _ in layout.taxes]
    return {(cell.page, cell.box[1]) for cell in cells}


def _is_at(line: Line, places: set[tuple[int, float]]) -> bool:
    return any((line.page.number, word.top) in places for word in line.words)


def _after_fields(run: Sequence[Line], reading: Reading) -> Sequence[Line]:
    """Return the run without the reading's own closing figures, and without a page that is left with no amount."""
    read = _field_places(reading)
    first = next(at for at, line in enumerate(run) if not _is_at(line, read) and _has_figure(line))
    own = max((at + 1 for at in range(first) if _is_at(run[at], read) and _has_figure(run[at])), default=0)
    top = next(at for at, line in enumerate(run) if line.page is run[first].page)
    return run[max(own, top) :]


def _has_figure(line: Line) -> bool:
    return has_amount(line) or bool(_GROUPED.search(line.text))


def _as_pages(lines: Sequence[Line]) -> list[Page]:
    pages = []
    for _, group in groupby(lines, key=lambda line: line.page.number):
        own = list(group)
        words = {word for line in own for word in line.words}
        pages.append(replace(own[0].page, words=[word for word in own[0].page.words if word in words]))
    return pages
