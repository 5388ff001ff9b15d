"""List everything in a document that a correction can name."""

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from ..layout.arrange import Layout
from ..notation.plain import plain
from ..notation.types import Type
from ..templating.build import optional_field
from ..templating.model import Template
from ..templating.names import COLUMNS, TAX_TYPES
from ..validators.records import Box, Cell, Kind, Record, Row, Value

SIDES = ("debit", "credit")
SETTABLE: dict[Kind, tuple[str, ...]] = {
    "statement": ("account", "period_start", "period_end", "opening_balance", "closing_balance"),
    "invoice": ("supplier", "number", "date", "due_date", "type", "supplier_tax_id", "iban", "total"),
    "table": (),
}
"""A user may set these fields even if the template does not read them."""
Place = tuple[int, Box]


class Target(NamedTuple):
    """A target is a value as it was read. It has no cell if it was not found, and no value if it is unreadable."""

    part: Literal["field", "item", "tax"]
    at: int
    """This is the index among the layout's items or tax lines."""
    name: str
    type: Type
    value: Value | None
    cell: Cell | None

    @property
    def text(self) -> str:
        return self.cell.text if self.cell else ""

    @property
    def was(self) -> str:
        return plain(self.value) or self.text


class TextOnPage(NamedTuple):
    """A corrections file names a figure or an unread line by its text, since neither has a name or a number."""

    page: int
    text: str
    occurrence: int


class Targets:
    """The targets are the cells, fields, figures and unread lines of one document."""

    def __init__(self, layout: Layout, template: Template, record: Record, wanted: Container[str] = ()) -> None:
        """The `wanted` fields are among them too, as far as they can be set."""
        self.further = [name for name in SETTABLE[template.kind] if name in wanted and name not in layout.fields]
        """These fields are none of the template's."""
        layout = replace(layout, fields={**layout.fields, **dict.fromkeys(self.further, ())})
        template = replace(
            template, fields=(*template.fields, *(optional_field(template.kind, name) for name in self.further))
        )
        self.layout, self.template, self.record = layout, template, record
        self.types: dict[str, Type] = {
            name: _type_of(name, template)
            for name in template.rules.columns
            if template.kind != "statement" or name not in (*SIDES, "sign")
        }
        """This gives the type of each column of the output."""
        items = {place(cell): at for at, item in enumerate(layout.items) for cell in item.cells.values()}
        self.row_items = [items[place(next(iter(row.cells.values())))] for row in record.rows]
        """This gives each row's index among the layout's items."""
        self.dates_above = dict(self._dates_above())
        """This gives, by each row's item, the dates that are printed on other lines since the row before it."""
        self.fields = {target.name: target for target in self._fields()}
        figures = list(self._figures())
        self.figures = dict(zip(_named([target.cell for target in figures if target.cell]), figures, strict=True))
        lines = sorted(
            (*layout.unexplained, *layout.strays, *layout.notices), key=lambda line: (line.page.number, line.top)
        )
        self.lines = dict(zip(_named([line.cell() for line in lines]), lines, strict=True))

    def cell(self, index: int, column: str) -> Target:
        row = self.record.rows[index]
        cell = row.cells.get(column)
        if column == "amount" and cell is None:
            cell = next((row.cells[side] for side in (printed_side(row), *SIDES) if side and side in row.cells), None)
        return Target("item", self.row_items[index], column, self.types[column], row.values.get(column), cell)

    def item_above(self, cell: Cell) -> int:
        """Return the index of the nearest row or figure printed above the cell, or -1."""
        tops = [
            (min((other.page, other.box[1]) for other in item.cells.values()), at)
            for at, item in enumerate(self.layout.items)
            if item.cells
        ]
        return max((pair for pair in tops if pair[0] <= (cell.page, cell.box[1])), default=(None, -1))[1]

    def _dates_above(self) -> Iterator[tuple[int, dict[str, Cell]]]:
        rows, above = set(self.row_items), dict[str, Cell]()
        for at, item in enumerate(self.layout.items):
            above |= item.above
            if at in rows:
                yield at, above
                above = {}
            elif "date" in item.cells:
                above["date"] = item.cells["date"]

    def _fields(self) -> Iterator[Target]:
        for field in self.template.fields:
            found = next((cell for _, cell in self.layout.fields[field.name]), None)
            cell = self.record.field_cells.get(field.name, found)
            yield Target("field", 0, field.name, field.type, self.record.fields.get(field.name), cell)

    def _figures(self) -> Iterator[Target]:
        values: dict[Place, Value | None] = {place(fault.cell): None for fault in self.record.faults if fault.cell}
        values |= {place(figure.cell): figure.value for figure in self.record.figures}
        rows = set(self.row_items)
        for at, item in enumerate(self.layout.items):
            for column in item.table.columns if at not in rows else ():
                if (cell := item.cells.get(column.name)) and place(cell) in values:
                    yield Target("item", at, column.name, column.type, values[place(cell)], cell)
        for at, ((_, cells), tax) in enumerate(zip(self.layout.taxes, self.record.taxes, strict=True)):
            for name, cell in cells.items():
                yield Target("tax", at, name, TAX_TYPES[name], getattr(tax, name), cell)


def place(cell: Cell) -> Place:
    return cell.page, cell.box


def printed_side(row: Row) -> str | None:
    """Return `debit` or `credit` if the row's amount stands in just one of those columns, and otherwise None."""
    sides = [side for side in SIDES if side in row.cells and row.values.get(side) != 0]
    return sides[0] if len(sides) == 1 else None


def _type_of(name: str, template: Template) -> Type:
    types = (column.type for table in template.tables for column in table.columns if column.name == name)
    return next(types, COLUMNS[template.kind].get(name, "text"))


def _named(cells: list[Cell]) -> Iterator[TextOnPage]:
    seen: Counter[tuple[int, str]] = Counter()
    for cell in cells:
        seen[cell.page, cell.text] += 1
        yield TextOnPage(cell.page, cell.text, seen[cell.page, cell.text])
