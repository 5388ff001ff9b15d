"""Leave out the rows under a title such as "Pending transactions", which the template has not met before."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace

from ..layout.arrange import Layout
from ..layout.lines import Line
from ..layout.rows import CellRow
from ..templating.model import Template
from ..validators.proof import prove
from ..validators.records import ZERO
from ..vocabulary.meanings import Vocabulary, languages, words_of
from ..vocabulary.phrases import has_phrase, without_phrases
from .record import parse

TITLE_WORDS = 6
"""A line of more words is a sentence, and no section's title."""
TITLE_LINES = 2
"""A section's title is among this many lines above its header."""

Place = tuple[int, float]
"""A place is a page's number, and a distance from its top."""


def without_unbooked(layout: Layout, template: Template) -> Layout:
    """Return the layout with its pending, scheduled or declined sections set aside.

    The figures have the last word: a section stays if it moves the balance and the statement reconciles with it.
    """
    if not names_unbooked(layout, template):
        return layout
    titles = sorted(_titles(layout), key=_place)
    starts = list(map(_place, titles))
    sections: dict[int, list[CellRow]] = {}
    for item in layout.items:
        sections.setdefault(bisect_right(starts, _place_of_row(item)) - 1, []).append(item)
    unbooked = [at for at in sections if at >= 0 and _is_unbooked(titles[at], template)]
    for at in unbooked:
        layout = _judged(layout, titles[at], sections[at], template)
    return layout


def names_unbooked(layout: Layout, template: Template) -> bool:
    """Return whether a statement has a title under which the rows may not be booked."""
    return template.kind == "statement" and any(_is_unbooked(title, template) for title in _titles(layout))


def _judged(layout: Layout, title: Line, section: list[CellRow], template: Template) -> Layout:
    record = parse(layout, template)
    rows = [row for row in record.rows if any(row.cells is item.cells for item in section)]
    amounts = [row.amount or ZERO for row in rows]
    holds = prove(record)[0] == "reconciled"
    if not rows or (holds and sum(amounts) != 0):
        return layout
    has_balances = any(row.balance is not None for row in rows)
    if not _names_rows(title) and (has_balances or not holds):
        return layout
    if not _names_rows(title) or (
        has_balances and (holds or "closing_balance" not in record.fields or record.unlabelled)
    ):
        # The rows may be booked after all, and no figure would miss them. The user must say.
        return replace(layout, unexplained=list({_place(line): line for line in (*layout.unexplained, title)}.values()))
    # Any figure but the section's own total is still the statement's.
    sums = {abs(sum(amounts)), sum(one for one in amounts if one > 0), -sum(one for one in amounts if one < 0)}
    kept = {figure.cell for figure in record.figures if figure.kind == "carried" or abs(figure.value) not in sums}
    items = [item for item in section if kept.isdisjoint(item.cells.values())]
    first, last = _place(title), max((cell.page, cell.box[3]) for item in items for cell in item.cells.values())
    lines = {_place(one.line): one.line for one in layout.entries if first <= _place(one.line) < last}
    aside = {_place(line): line for line in (title, *layout.set_aside)} | lines
    return replace(
        layout,
        items=[item for item in layout.items if not any(item is other for other in items)],
        unexplained=[line for line in layout.unexplained if not first <= _place(line) < last],
        set_aside=[aside[place] for place in sorted(aside)],
    )


def _titles(layout: Layout) -> Iterator[Line]:
    """Yield the lines at which a section may begin: text that is part of no row, and the lines above a header.

    A header at the top of a page only repeats the section's, unless more than a running head stands above it.
    """
    yield from (*layout.notices, *layout.unexplained)
    headers = {_place(entry.line) for entry in layout.entries if entry.role == "header"}
    first_pages = {_running(line): line.page.number for line in reversed(layout.prose)}
    page = 0
    for at, line in enumerate(layout.prose):
        above = [one for one in layout.prose[max(at - TITLE_LINES, 0) : at] if one.page is line.page]
        if _place(line) in headers and headers.isdisjoint(map(_place, above[-1:])):
            named = list(filter(_is_title, above))
            if line.page.number == page or any(first_pages[_running(one)] == line.page.number for one in named):
                yield next((one for one in named if has_phrase(one.text, "unbooked")), line)
            page = line.page.number


def _running(line: Line) -> tuple[int, str]:
    """Return what a running head's line has in common on every page."""
    return round(line.top), "".join(filter(str.isalpha, line.squeezed))


def _names_rows(title: Line) -> bool:
    """Return whether the title speaks of rows, as "Scheduled payments" does and "Scheduled maintenance" does not."""
    meaning = Vocabulary(languages()).meaning(" ".join(without_phrases(title.text, "unbooked")))
    return meaning.unknown <= meaning.has("deal", "payment")


def _is_title(line: Line) -> bool:
    return len(line.phrases) == 1 and len(words_of(line.text)) <= TITLE_WORDS and not line.text.endswith(".")


def _is_unbooked(line: Line, template: Template) -> bool:
    """Return whether the line is such a title. Where it starts one of the template's tables, the template decides."""
    if not _is_title(line) or not has_phrase(line.text, "unbooked"):
        return False
    return not any(line.has(table.start) for table in template.tables)


def _place(line: Line) -> Place:
    return line.page.number, line.top


def _place_of_row(item: CellRow) -> Place:
    return min((cell.page, cell.box[1]) for cell in item.cells.values())
