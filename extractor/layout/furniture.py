"""Find page furniture, which is running heads and feet, overprinted text and page numbers."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..templating.labels import Label
from ..templating.model import Furniture
from .lines import Line, make_line

PAGE_NUMBER = re.compile(
    r"(?=[bps])"  # This spares the search most of a line's letters.
    r"(?:page|seite|blatt|pagina|página|blad|sida|side|strona)[:.]?\s*(\d{1,4})(?:\s*(?:/|of|von|sur|van|de|di|av|af|z)\s*(\d{1,4}))?(?![\d.,])",
    re.IGNORECASE,
)
EDGE_LINES = 4
"""A page number is among this many lines from the top or the bottom."""


class PageNumber(NamedTuple):
    printed: int
    total: int
    """This is the printed number of pages, or 0 if there is none."""


def erase(lines: Sequence[Line], label: Label) -> list[Line]:
    """Return the lines without the words that match the label."""
    kept = []
    for line in lines:
        rest: Line | None = line
        while rest and (match := next((match for match in rest.find(label) if match.words), None)):
            rest = make_line(line.page, match.rest()) if match.rest() else None
        if rest:
            kept.append(rest)
    return kept


def margins(lines: Sequence[Line], furniture: Furniture) -> list[Line]:
    """Return the lines of one page's running head and foot."""
    head, foot = 0, len(lines)
    if furniture.footer:
        foot = next(_indexes(lines, furniture.footer), foot)
    if furniture.header:
        head = next(_indexes(lines[:foot], furniture.header), -1) + 1
    return [*lines[:head], *lines[foot:]]


def _indexes(lines: Sequence[Line], label: Label) -> Iterator[int]:
    return (at for at in label.indexes_in([line.squeezed for line in lines]) if lines[at].has(label))


def page_number(lines: Sequence[Line]) -> PageNumber | None:
    """Return the number that is printed at the foot or head of a page, if there is one."""
    for line in (*lines[-EDGE_LINES:], *lines[:EDGE_LINES]):
        if match := PAGE_NUMBER.search(line.text):
            return PageNumber(int(match[1]), int(match[2] or 0))
    return None
