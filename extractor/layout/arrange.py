"""The layout stage as a whole: a file's pages to the cells of each document in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..template.labels import Label
from ..template.model import Field, Locator, Template
from ..template.names import FIELDS
from ..validators.records import Cell
from . import furniture
from .currency import declared_currencies
from .entries import Entry
from .fields import find_field, find_taxes
from .header import fit_anchors, near_miss
from .lines import Line
from .rows import Item, join_rows
from .strays import Stray, cancel, find_strays
from .tables import Tables, find_tables


@dataclass(frozen=True, slots=True)
class Layout:
    """One document's cells, still as printed."""

    fields: Mapping[str, Sequence[tuple[Locator, Cell]]]
    """For each field, every place where it is printed."""
    taxes: Sequence[tuple[Cell, Mapping[str, Cell]]]
    items: Sequence[Item]
    unexplained: Sequence[Line]
    strays: Sequence[Line]
    """Lines outside every table that look like rows."""
    strays_cancel: bool
    unnamed: Sequence[Cell]
    page_gaps: Sequence[str]
    entries: Sequence[Entry]
    """How each line of the tables was taken, for showing to the user."""
    pages: Sequence[int]
    missed_header: tuple[Line, Sequence[Label]] | None = None
    """Where no table was found: the line most like a header, and the headings that it lacks."""
    currencies: Sequence[Cell] = ()
    """What the document gives as its currency, where the template has a fixed one."""


def arrange(pages: Sequence[Sequence[Line]], template: Template) -> list[Layout]:
    """`pages` holds each page's lines."""
    count = max((lines[0].page.number for lines in pages if lines), default=0)
    gaps = list(furniture.page_gaps(pages))
    if template.furniture.erase:
        pages = [furniture.erase(lines, template.furniture.erase) for lines in pages]
    margins = {id(line) for lines in pages for line in furniture.margins(lines, template.furniture)}
    fits = _fits(pages, template)
    lines = [line for page in pages for line in page]
    parts = []
    for first, own, end in _split(lines, template, count):
        tables = find_tables([line for line in lines[first:end] if id(line) not in margins], template, fits, count)
        parts.append((own, end, tables))
    rest = _without_rows(lines, [tables for *_, tables in parts])
    layouts = []
    for own, end, tables in parts:
        prose = list(filter(None, rest[own:end]))
        fields = {field.name: _places(field, prose, template, count) for field in template.fields}
        for field in template.fields:
            if field.shared and not fields[field.name]:
                before, after = list(filter(None, rest[:own])), list(filter(None, rest[end:]))
                fields[field.name] = (
                    _places(field, before, template, count)[-1:] or _places(field, after, template, count)[:1]
                )
        numbers = list(dict.fromkeys(line.page.number for line in lines[own:end]))
        strays = find_strays(tables, [line for line in prose if id(line) in margins], template.notation)
        layouts.append(_layout(template, fields, prose, tables, strays, gaps, numbers))
    return layouts


def _layout(
    template: Template,
    fields: Mapping[str, Sequence[tuple[Locator, Cell]]],
    prose: Sequence[Line],
    tables: Tables,
    strays: Sequence[Stray],
    gaps: Sequence[str],
    pages: Sequence[int],
) -> Layout:
    joined = [join_rows(run, spreadsheet_rows=template.kind == "table") for run in tables.runs]
    entries = [entry for run in tables.runs for entry in run]
    return Layout(
        fields=fields,
        taxes=list(find_taxes(template.taxes, prose, template.notation)) if template.taxes else [],
        items=[item for items, _ in joined for item in items],
        unexplained=[line for _, lines in joined for line in lines],
        strays=[line for line, _ in strays],
        strays_cancel=cancel(strays, template.notation),
        unnamed=tables.unnamed if template.kind == "table" else [],
        page_gaps=gaps,
        entries=entries,
        pages=pages,
        missed_header=None if any(tables.runs) else near_miss(template.tables, prose),
        currencies=list(declared_currencies(prose, entries)) if _fixed_currency(template) else (),
    )


def _without_rows(lines: Sequence[Line], found: Sequence[Tables]) -> list[Line | None]:
    """The lines, with None for each row's. A shop called NEW BALANCE is no field."""
    rows = {id(entry.line) for tables in found for run in tables.runs for entry in run if entry.role == "body"}
    return [None if id(line) in rows else line for line in lines]


def _fixed_currency(template: Template) -> str | None:
    """The template's currency, unless a field reads the document's own."""
    return template.currency if all(field.name != "currency" for field in template.fields) else None


def _places(field: Field, lines: Sequence[Line], template: Template, pages: int) -> list[tuple[Locator, Cell]]:
    # Other fields than the well-known figures may be in any currency.
    currency = _fixed_currency(template) if field.name in FIELDS[template.kind] else None
    return [
        (locator, cell)
        for locator in field.locators
        for cell in find_field(field, locator, lines, template.notation, pages, currency)
    ]


def _fits(pages: Sequence[Sequence[Line]], template: Template) -> dict[int, tuple[float, float]]:
    """A page that prints no anchor is taken to lie as the one before."""
    fits, fit = {}, (1.0, 0.0)
    for lines in filter(None, pages) if template.furniture.anchors else ():
        fits[lines[0].page.number] = fit = fit_anchors(template.furniture.anchors, lines) or fit
    return fits


def _split(lines: Sequence[Line], template: Template, pages: int) -> list[tuple[int, int, int]]:
    """Each document's first line, the first that is its own, and its end.

    The lines before the first split are common to all documents. The first one reads the tables among
    them, so that no row there is lost.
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
            value = next((cell.text for _, cell in _places(field, lines[start:end], template, pages)), current)
            if value != current or not kept:
                kept.append(start)
            current = value
        starts = kept
    return [(own if at else 0, own, end) for at, (own, end) in enumerate(pairwise([*starts, len(lines)]))]
