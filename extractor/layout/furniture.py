"""Find page furniture, which is running heads and feet, overprinted text and page numbers."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..template.labels import Label
from ..template.model import Furniture
from .lines import Line, make_line

PAGE_NUMBER = re.compile(
    r"(?:page|seite|blatt|pagina|página|blad|sida|side|strona)[:.]?\s*(\d{1,4})(?:\s*(?:/|of|von|sur|van|de|di|av|af|z)\s*(\d{1,4}))?(?![\d.,])",
    re.IGNORECASE,
)
EDGE_LINES = 4
"""A page number is among this many lines from the top or the bottom."""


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
        foot = next((at for at, line in enumerate(lines) if line.has(furniture.footer)), foot)
    if furniture.header:
        head = next((at + 1 for at, line in enumerate(lines[:foot]) if line.has(furniture.header)), head)
    return [*lines[:head], *lines[foot:]]


def page_gaps(pages: Sequence[Sequence[Line]]) -> Iterator[str]:
    """Yield a sentence for each place where the printed page numbers skip. An unnumbered page counts as one page."""
    numbered = [
        (lines[0].page.number, int(match[1]), int(match[2] or 0))
        for lines in pages
        if (match := next(filter(None, map(_page_number, (*lines[-EDGE_LINES:], *lines[:EDGE_LINES]))), None))
    ]
    if not numbered:
        return
    place, printed, _ = numbered[0]
    if printed > place:
        yield f"The file starts at the page numbered {printed}."
    for (place, printed, _), (next_place, following, _) in pairwise(numbered):
        if following - printed > next_place - place:
            yield f"The page numbers jump from {printed} to {following}."
    place, printed, count = numbered[-1]
    if count - printed > max(lines[0].page.number for lines in pages if lines) - place:
        yield f"The file ends at page {printed} of {count}."


def _page_number(line: Line) -> re.Match[str] | None:
    return PAGE_NUMBER.search(line.text)
