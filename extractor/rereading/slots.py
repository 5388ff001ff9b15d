"""A document's scanned numbers and dates, each with its ballot, and the document with other readings put in."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from ..layout.arrange import Layout
from ..reading.page import Page
from ..template.model import Template
from ..template.names import TAX_TYPES
from ..validators.records import OCR_METHODS, Cell
from .ballots import Ballot, Ballots
from .forms import Form
from .mending import form_of

IDENTIFIERS = ("account", "number")
"""Text fields that are worth a second reading: they tell one document from another."""


@dataclass(frozen=True, eq=False, slots=True)
class Slot:
    name: str
    """Of the column or field."""
    cell: Cell
    ballot: Ballot
    table: str | None
    """The table whose row holds the cell. None for a field, a tax line or a table's figure."""

    @property
    def is_date(self) -> bool:
        return self.ballot.form == "date"


def slots_of(layout: Layout, template: Template, pages: Mapping[int, Page], ballots: Ballots) -> list[Slot]:
    return [
        Slot(name, cell, ballot, table)
        for name, form, cell, table in _typed_cells(layout, template)
        if cell.method in OCR_METHODS and (ballot := ballots.of_cell(pages[cell.page], cell, form))
    ]


def rewritten(layout: Layout, cells: Mapping[Cell, Cell]) -> Layout:
    def swapped(named: Mapping[str, Cell]) -> dict[str, Cell]:
        return {name: cells.get(cell, cell) for name, cell in named.items()}

    return replace(
        layout,
        fields={name: [(by, cells.get(cell, cell)) for by, cell in places] for name, places in layout.fields.items()},
        taxes=[(line, swapped(parts)) for line, parts in layout.taxes],
        items=[item._replace(cells=swapped(item.cells)) for item in layout.items],
    )


def _typed_cells(layout: Layout, template: Template) -> Iterator[tuple[str, Form, Cell, str | None]]:
    for field in template.fields:
        if field.type != "text" or field.name in IDENTIFIERS:
            yield from ((field.name, field.type, cell, None) for _, cell in layout.fields[field.name])
    for _, parts in layout.taxes:
        yield from ((f"tax {name}", TAX_TYPES[name], cell, None) for name, cell in parts.items())
    for item in layout.items:
        for column in item.table.columns:
            if (form := form_of(column)) and (cell := item.cells.get(column.name)):
                yield column.name, form, cell, None if item.role else item.table.name
