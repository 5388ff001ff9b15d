"""Find where pages are missing, and whether a document's table is still open there."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from ..templating.model import Template
from ..vocabulary.phrases import is_phrase
from .document_starts import Places
from .entries import Entry, find_standalone_label
from .furniture import PageNumber, page_number
from .lines import Line, text_of


class Gap(NamedTuple):
    """A gap is a place where pages are missing."""

    after: int
    """This is the number of the file's page that comes before the gap."""
    message: str


def numbering_gaps(pages: Sequence[tuple[int, PageNumber | None]]) -> Iterator[Gap]:
    """Yield each place where the printed page numbers skip. An unnumbered page counts as one page.

    Each page is given by its number in the file, which is 0 if it is blank, and by the number that it prints.
    """
    numbered = [(at, place, number) for at, (place, number) in enumerate(pages) if number]
    if not numbered:
        return
    at, place, number = numbered[0]
    if number.printed > at + 1:
        yield Gap(place - at - 1, f"The file starts at the page numbered {number.printed}.")
    for (_, place, number), (_, next_place, following) in pairwise(numbered):
        if following.printed - number.printed > next_place - place:
            yield Gap(place, f"The page numbers jump from {number.printed} to {following.printed}.")
    _, place, number = numbered[-1]
    last = max(place for place, _ in pages)
    if number.total - number.printed > last - place:
        yield Gap(last, f"The file ends at page {number.printed} of {number.total}.")


def open_gaps(
    gaps: Sequence[Gap],
    lines: Sequence[Line],
    entries: Sequence[Entry],
    fields: Mapping[str, Places],
    template: Template,
    last_page: int,
) -> Iterator[Gap]:
    """Yield the gaps in which rows may lie. `lines` are the document's own, and `entries` are its tables'."""
    figures = [entry for entry in entries if entry.has_money] if gaps else []
    for gap in gaps:
        if figures and _is_open(gap, figures, lines, fields, template):
            yield gap
    last = next((entry for entry in reversed(entries) if entry.has_money), None)
    if last is None or last.line.page.number != last_page or any(gap.after == last_page for gap in gaps):
        return
    if not _has_closing_balance(last, fields) and (sign := _continuation(lines, last)):
        yield Gap(last_page, f"The table is still open where the pages end: it says {sign!r}.")


def _is_open(
    gap: Gap, figures: Sequence[Entry], lines: Sequence[Line], fields: Mapping[str, Places], template: Template
) -> bool:
    """Return whether rows may lie in the gap. None do after a table's end, unless the same table goes on beyond it."""
    if gap.after < lines[0].page.number:
        return gap.after + 1 == figures[0].line.page.number and _begins_carried(figures[0], fields)
    count = sum(entry.line.page.number <= gap.after for entry in figures)
    last, following = figures[count - 1] if count else None, figures[count] if count < len(figures) else None
    if last is None or (following and following.table is last.table):
        return True
    if not following and (last.line.page.number < gap.after or _has_closing_balance(last, fields)):
        return False
    ends = (find_standalone_label(line, last.table.end, template.notation) for line in _from(lines, last))
    return not (last.role == "total" or any(ends)) or _continuation(lines, last) is not None


def _begins_carried(first: Entry, fields: Mapping[str, Places]) -> bool:
    """Return whether the table begins on a figure that is brought forward, with no opening balance above it."""
    above = (first.line.page.number, first.line.top)
    openings = fields.get("opening_balance", ())
    return first.role == "carried" and not any((cell.page, cell.box[3]) <= above for _, cell in openings)


def _from(lines: Sequence[Line], entry: Entry) -> list[Line]:
    """Return the entry's line and those below it on its page."""
    page, top = entry.line.page.number, entry.line.top
    on_page = takewhile(lambda line: line.page.number >= page, reversed(lines))
    return [line for line in on_page if line.page.number == page and line.top >= top][::-1]


def _has_closing_balance(last: Entry, fields: Mapping[str, Places]) -> bool:
    """Return whether a closing balance follows the last row. A figure that every page carries forward is none."""
    line = last.line
    return any(
        (cell.page, cell.box[1]) >= (line.page.number, line.bottom if last.role == "carried" else line.top)
        for locator, cell in fields.get("closing_balance", ())
        if not locator.occurrence
    )


def _continuation(lines: Sequence[Line], last: Entry) -> str | None:
    """Return the words after the last row which say that the table goes on, unless the page is numbered as the last.

    Many banks close a statement on "Balance carried forward", so only a wording that means a page break counts.
    """
    after = _from(lines, last)
    if (number := page_number(after)) and number.printed == number.total:
        return None
    texts = (text_of(phrase) for line in after[last.role == "body" :] for phrase in line.phrases)
    return next((text for text in texts if is_phrase(text, "goes_on")), None)
