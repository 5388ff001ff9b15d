"""Run the whole layout stage, which turns a file's pages into the cells of each document in it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise, takewhile

from ..templating.labels import Label
from ..templating.model import Field, Locator, Template
from ..templating.names import FIELDS
from ..validators.records import Cell, Finding
from . import furniture
from .document_starts import declared_starts, found_starts, shares
from .entries import Entry
from .fields import find_field, find_taxes
from .header import fit_anchors, near_miss
from .lines import Line, group_lines
from .missing_pages import Gap, numbering_gaps, open_gaps
from .quotations import OWN_FIELDS, credit_note_locators
from .rows import CellRow, JoinedRows, join_rows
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
    page_gaps: Sequence[str] = ()
    """Each sentence says where pages are missing, before the document's tables begin or after they end."""
    open_gaps: Sequence[str] = ()
    """Each sentence says where pages are missing while a table is open, so that rows may be lost."""
    outside: Sequence[Sequence[Line]] = ()
    """These are the runs of lines that lie in no table, not even one that the template ignores."""
    notices: Sequence[Line] = ()
    """These lines stand among the rows, and are text that belongs to none of them."""
    set_aside: Sequence[Line] = ()
    """These are the notices, the watermarks, and the lines after a page's last row where no label ends the table."""
    disputes: Sequence[Finding] = ()
    """In these findings the page disagrees with the invoice's embedded XML. A correction of its cell settles one."""


def arrange(pages: Sequence[Sequence[Line]], template: Template) -> list[Layout]:
    """Return the layout of each document that the template reads on these pages. `pages` holds each page's lines."""
    arranger = Arranger(template)
    for page in pages:
        arranger.add(page)
    lines = arranger.lines
    if template.split:
        return arranger.layouts(declared_starts(lines, template, arranger.field_cells) or [0])
    (whole,) = arranger.layouts([0])
    starts = found_starts(lines, template, whole.fields, whole.entries)
    return arranger.layouts([0, *starts]) if starts else [whole]


class Arranger:
    """An arranger is given each page in turn, and then lays out the documents on them."""

    def __init__(self, template: Template) -> None:
        self._template = template
        self._last_page = 0
        self._numbers: list[tuple[int, furniture.PageNumber | None]] = []
        self._margins: set[int] = set()
        self.fits: dict[int, tuple[float, float]] = {}
        """This holds each page's scale and shift. A page with no anchor has those of the page before."""
        self.lines: list[Line] = []

    def add(self, lines: Sequence[Line]) -> list[Line]:
        """Take the next page, and return the lines between its running head and foot."""
        template = self._template
        self._numbers.append((lines[0].page.number if lines else 0, furniture.page_number(lines)))
        self._last_page = self._numbers[-1][0] or self._last_page
        if template.furniture.erase:
            lines = furniture.erase(lines, template.furniture.erase)
        lines = lift_marks(lines, template.notation.numbers)
        self._margins.update(map(id, furniture.margins(lines, template.furniture)))
        if lines and template.furniture.anchors:
            before = next(reversed(self.fits.values()), (1.0, 0.0))
            self.fits[self._last_page] = fit_anchors(template.furniture.anchors, lines) or before
        self.lines += lines
        return self._inner(lines)

    def whole(self, tables: FoundTables, joined: Sequence[JoinedRows]) -> Layout:
        """Return the layout of all the lines as one document, whose tables and rows have been found already."""
        return self._document(_without_rows(self.lines, [tables]), 0, len(self.lines), self.lines, tables, joined)

    @cached_property
    def _gaps(self) -> list[Gap]:
        return list(numbering_gaps(self._numbers))

    def layouts(self, starts: Sequence[int]) -> list[Layout]:
        """Return the layout of the document that begins at each of these lines.

        The lines before the first start are common to all documents. The first one reads the tables among them, so
        that no row there is lost.
        """
        spans = list(pairwise([*starts, len(self.lines)]))
        reaches = [self.lines[own if at else 0 : end] for at, (own, end) in enumerate(spans)]
        found = [find_tables(self._inner(lines), self._template, self.fits, self._last_page) for lines in reaches]
        rest = _without_rows(self.lines, found)
        return [
            self._document(rest, own, end, reach, tables, [join_rows(run, self._template) for run in tables.runs])
            for (own, end), reach, tables in zip(spans, reaches, found, strict=True)
        ]

    def field_cells(self, field: Field, lines: Sequence[Line]) -> list[tuple[Locator, Cell]]:
        return field_cells(field, lines, self._template, self._last_page)

    def _inner(self, lines: Sequence[Line]) -> list[Line]:
        return [line for line in lines if id(line) not in self._margins]

    def _document(
        self,
        rest: Sequence[Line | None],
        own: int,
        end: int,
        reach: Sequence[Line],
        tables: FoundTables,
        joined: Sequence[JoinedRows],
    ) -> Layout:
        template, lines = self._template, self.lines[own:end]
        prose, front = list(filter(None, rest[own:end])), _front(rest, own, end)
        fields = {field.name: self.field_cells(field, prose) for field in template.fields}
        for field in template.fields:
            if not fields[field.name] and (field.shared or (own and not template.split and shares(field, front))):
                before, after = list(filter(None, rest[:own])), list(filter(None, rest[end:]))
                fields[field.name] = self.field_cells(field, before)[-1:] or self.field_cells(field, after)[:1]
        numbers = list(dict.fromkeys(line.page.number for line in lines))
        strays = find_strays(tables, [line for line in prose if id(line) in self._margins], template.notation)
        layout = _layout(template, fields, prose, front, tables, joined, strays, numbers)
        opened = list(open_gaps(self._gaps, lines, layout.entries, fields, template, self._last_page))
        outside = self._margins | {id(line) for line, _ in tables.outside}
        return replace(
            layout,
            covered=list(covered_cells(lines)),
            page_gaps=[gap.message for gap in self._gaps if gap not in opened],
            open_gaps=[gap.message for gap in opened],
            outside=[list(run) for is_out, run in groupby(reach, key=lambda line: id(line) in outside) if is_out],
        )


def _layout(
    template: Template,
    fields: Mapping[str, Sequence[tuple[Locator, Cell]]],
    prose: Sequence[Line],
    front: Sequence[Line],
    tables: FoundTables,
    joined: Sequence[JoinedRows],
    strays: Sequence[Stray],
    pages: Sequence[int],
) -> Layout:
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
        entries=entries,
        pages=pages,
        prose=prose,
        front=front,
        missed_header=None if any(tables.runs) else near_miss(template.tables, prose),
    )


def covered_cells(lines: Sequence[Line]) -> Iterator[Cell]:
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


def field_cells(field: Field, lines: Sequence[Line], template: Template, pages: int) -> list[tuple[Locator, Cell]]:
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
