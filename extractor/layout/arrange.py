"""Run the whole layout stage, which turns a file's pages into the cells of each document in it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from ..template.labels import Label
from ..template.model import Field, Locator, Template
from ..template.names import FIELDS
from ..validators.records import Cell
from . import furniture
from .entries import Entry
from .fields import find_field, find_taxes
from .header import fit_anchors, near_miss
from .lines import Line, group_lines
from .quotations import OWN_FIELDS, credit_note_locators
from .rows import CellRow, join_rows
from .sign_marks import lift_marks
from .strays import Stray, amounts_cancel, find_strays
from .tables import FoundTables, find_tables


@dataclass(frozen=True, slots=True)
class Layout:
    """A layout holds one document's cells, with their text still as printed."""

    fields: Mapping[str, Sequence[tuple[Locator, Cell]]]
    """Each field's name maps to every cell in which it is printed, with the locator that found the cell."""
    taxes: Sequence[tuple[Cell, Mapping[str, Cell]]]
    """Each tax line is given whole, and then as the cells of its rate, base and amount."""
    items: Sequence[CellRow]
    """These are the tables' rows and their lines of carried figures and totals, in printed order."""
    unexplained: Sequence[Line]
    """These lines stand inside a table, but are part of no row and no total."""
    strays: Sequence[Line]
    """These lines stand outside every table, but look like rows."""
    strays_cancel: bool
    """This is true if the strays' amounts cancel out, so that no sum would notice their absence."""
    unnamed: Sequence[Cell]
    """These printed headings belong to no column of the template."""
    page_gaps: Sequence[str]
    """Each sentence says where the printed page numbers skip."""
    entries: Sequence[Entry]
    """These record how each line of the tables was classified, so that the user can be shown."""
    pages: Sequence[int]
    prose: Sequence[Line]
    """These are the document's lines that are no part of a row."""
    front: Sequence[Line]
    """These lines stand above the document's first row, where its title is."""
    missed_header: tuple[Line, Sequence[Label]] | None = None
    """If no table was found, this is the line most like a header, and the headings that it lacks."""
    covered: Sequence[Cell] = ()
    """These phrases on the document's pages lie under something that cannot be read."""
    notices: Sequence[Line] = ()
    """These lines stand among the rows, and are text that belongs to none of them."""
    set_aside: Sequence[Line] = ()
    """These are the notices, the watermarks, and the lines after a page's last row where no label ends the table."""


def arrange(pages: Sequence[Sequence[Line]], template: Template) -> list[Layout]:
    """Return the layout of each document in a file. `pages` holds each page's lines."""
    count = max((lines[0].page.number for lines in pages if lines), default=0)
    gaps = list(furniture.page_gaps(pages))
    if template.furniture.erase:
        pages = [furniture.erase(lines, template.furniture.erase) for lines in pages]
    pages = [lift_marks(lines, template.notation.numbers) for lines in pages]
    margins = {id(line) for lines in pages for line in furniture.margins(lines, template.furniture)}
    fits = _anchor_fits(pages, template)
    lines = [line for page in pages for line in page]
    parts = []
    for first, own, end in _split(lines, template, count):
        tables = find_tables([line for line in lines[first:end] if id(line) not in margins], template, fits, count)
        parts.append((own, end, tables))
    rest = _without_rows(lines, [tables for *_, tables in parts])
    layouts = []
    for own, end, tables in parts:
        prose = list(filter(None, rest[own:end]))
        fields = {field.name: _field_cells(field, prose, template, count) for field in template.fields}
        for field in template.fields:
            if field.shared and not fields[field.name]:
                before, after = list(filter(None, rest[:own])), list(filter(None, rest[end:]))
                fields[field.name] = (
                    _field_cells(field, before, template, count)[-1:] or _field_cells(field, after, template, count)[:1]
                )
        numbers = list(dict.fromkeys(line.page.number for line in lines[own:end]))
        strays = find_strays(tables, [line for line in prose if id(line) in margins], template.notation)
        layout = _layout(template, fields, prose, _front(rest, own, end), tables, strays, gaps, numbers)
        layouts.append(replace(layout, covered=list(_covered(lines[own:end]))))
    return layouts


def _layout(
    template: Template,
    fields: Mapping[str, Sequence[tuple[Locator, Cell]]],
    prose: Sequence[Line],
    front: Sequence[Line],
    tables: FoundTables,
    strays: Sequence[Stray],
    gaps: Sequence[str],
    pages: Sequence[int],
) -> Layout:
    joined = [join_rows(run, template) for run in tables.runs]
    notices = [line for table in joined for line in table.set_aside]
    entries = [entry for run in tables.runs for entry in run]
    return Layout(
        fields=fields,
        taxes=list(find_taxes(template.taxes, prose, template.notation)) if template.taxes else [],
        items=[item for table in joined for item in table.items],
        unexplained=[line for table in joined for line in table.unexplained],
        notices=notices,
        set_aside=sorted((*notices, *tables.set_aside), key=lambda line: (line.page.number, line.top)),
        strays=[line for line, _ in strays],
        strays_cancel=amounts_cancel(strays, template.notation),
        unnamed=tables.unnamed if template.kind == "table" else [],
        page_gaps=gaps,
        entries=entries,
        pages=pages,
        prose=prose,
        front=front,
        missed_header=None if any(tables.runs) else near_miss(template.tables, prose),
    )


def _covered(lines: Sequence[Line]) -> Iterator[Cell]:
    for page in {line.page.number: line.page for line in lines if line.page.covered}.values():
        for line in group_lines(replace(page, words=page.covered)):
            yield from map(line.cell, line.phrases)


def _without_rows(lines: Sequence[Line], found: Sequence[FoundTables]) -> list[Line | None]:
    """Return the lines with None in place of each row, so that a shop called NEW BALANCE is not read as a field."""
    rows = {id(entry.line) for tables in found for run in tables.runs for entry in run if entry.role == "body"}
    return [None if id(line) in rows else line for line in lines]


def _front(rest: Sequence[Line | None], own: int, end: int) -> list[Line]:
    """Return the lines above a document's first row, from the top of its page if no other's rows stand there."""
    first, start = rest[own] if own < end else None, own
    while first and start and (above := rest[start - 1]) and above.page is first.page:
        start -= 1
    if start and rest[start - 1] is None:
        start = own
    return list(filter(None, takewhile(bool, rest[start:end])))


def _fixed_currency(template: Template) -> str | None:
    """Return the template's currency, or None if a field reads the currency from the document."""
    return template.currency if all(field.name != "currency" for field in template.fields) else None


def _field_cells(field: Field, lines: Sequence[Line], template: Template, pages: int) -> list[tuple[Locator, Cell]]:
    """Return every cell in which the field is printed, with the locator that found it."""
    # Only the well-known figures must be in the template's currency.
    currency = _fixed_currency(template) if field.name in FIELDS[template.kind] else None
    own = template.kind == "invoice" and field.name in OWN_FIELDS
    for locators in (credit_note_locators(field, lines) if own else (), field.locators):
        if cells := [
            (locator, cell)
            for locator in locators
            for cell in find_field(field, locator, lines, template.notation, pages, currency)
        ]:
            return cells
    return []


def _anchor_fits(pages: Sequence[Sequence[Line]], template: Template) -> dict[int, tuple[float, float]]:
    """Return each page's scale and shift by page number. A page with no anchor gets those of the page before."""
    fits, fit = {}, (1.0, 0.0)
    for lines in filter(None, pages) if template.furniture.anchors else ():
        fits[lines[0].page.number] = fit = fit_anchors(template.furniture.anchors, lines) or fit
    return fits


def _split(lines: Sequence[Line], template: Template, pages: int) -> list[tuple[int, int, int]]:
    """Return three line indexes for each document: where its tables start, where its own lines start, and its end.

    The lines before the first split are common to all documents. The first one reads the tables among them, so that no
    row there is lost.
    """
    split = template.split
    starts = [at for at, line in enumerate(lines) if line.has(split.at)] if split else []
    if not split or not starts:
        return [(0, 0, len(lines))]
    if split.whole_pages:
        tops = {line.page.number: at for at, line in reversed(list(enumerate(lines)))}
        starts = sorted({tops[lines[at].page.number] for at in starts})
    if split.by:
        field = next(field for field in template.fields if field.name == split.by)
        kept: list[int] = []
        current = None
        for start, end in pairwise([*starts, len(lines)]):
            value = next((cell.text for _, cell in _field_cells(field, lines[start:end], template, pages)), current)
            if value != current or not kept:
                kept.append(start)
            current = value
        starts = kept
    return [(own if at else 0, own, end) for at, (own, end) in enumerate(pairwise([*starts, len(lines)]))]
