"""Lay one document out as the page's grids show it, in lines of values that can be corrected."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, Literal

from ...corrections.targets import SIDES, Place, Target, Targets, TextOnPage, place, printed_side
from ...corrections.values import decimals
from ...layout.lines import Line, text_of
from ...notation.plain import plain
from ...notation.types import Type
from ...parsing.cells import CellReader
from ...templating.model import Field, Table
from ...templating.names import MAGNITUDES
from ...validators.period import allowed_dates
from ...validators.records import Cell, FigureKind, enclose
from .keys import cell_key, field_key, figure_key, line_key, row_key

Mark = Literal["unreadable", "doubtful", "repaired"]


@dataclass(frozen=True, slots=True)
class EditableValue:
    """This is a value that the user can type over, with its place on the page."""

    key: str
    list: str
    entry: Mapping[str, Any]
    """This is the entry that a correction would add to the file's `list`, without the new value."""
    type: Type
    decimals: int | None
    value: str | None
    text: str
    place: Place | None
    required: bool
    mark: Mark | None
    remark: str
    sign: int | None = None
    """A field such as money_out has this sign, however it is printed or typed."""
    above: str | None = None
    """This date is printed on a line above the row, which takes it if it has none of its own."""


@dataclass(frozen=True, slots=True)
class GridLine:
    """A grid line shows a row, a line of figures, an unread line or a field."""

    kind: Literal["row", "unread", "field"] | FigureKind
    key: str
    at: float = 0
    """This is the index of the layout's item. An unread line lies between two."""
    place: Place | None = None
    editables: Mapping[str, EditableValue] = field(default_factory=dict)
    label: str = ""
    table: str = ""
    entry: Mapping[str, Any] | None = None
    """The corrections file names the row or unread line like this, to strike it or to put a row there."""
    split: bool = False
    """This is true if the line's table prints debits and credits in columns of their own."""
    side: str | None = None
    """This says which of those two columns holds the amount."""
    draft: Mapping[str, str] | None = None
    """These values are filled in when the user makes a row of an unread line."""


class Grids:
    """These are the lines of one document's two grids: its rows and its fields."""

    def __init__(self, targets: Targets) -> None:
        self.targets = targets
        self.statement = targets.template.kind == "statement"
        self.lines = sorted([*self._rows(), *self._figures(), *self._unread()], key=lambda line: line.at)
        self.fields = [*map(self._field, targets.template.fields), *self._taxes()]

    def columns(self) -> list[dict[str, Any]]:
        template = self.targets.template
        inherited = {column.name for table in template.tables for column in table.columns if column.inherit}
        return [
            {
                "name": name,
                "type": type,
                "decimals": decimals(type, template),
                "inherit": name in inherited,
                "required": self._required(name) or (name == "amount" and template.kind != "table"),
            }
            for name, type in self.targets.types.items()
        ]

    def split(self, table: Table) -> bool:
        return self.statement and not any(column.name == "amount" and not column.ignore for column in table.columns)

    def _required(self, column: str) -> bool:
        return self.statement and column in ("date", "amount")

    def _rows(self) -> Iterator[GridLine]:
        targets = self.targets
        reader = CellReader(targets.template.notation, allowed_dates(targets.record.fields, targets.template.rules))
        for index, (row, at) in enumerate(zip(targets.record.rows, targets.row_items, strict=True)):
            editables, number = {}, index + 1
            for name in targets.types:
                target = targets.cell(index, name)
                entry = {"row": number, "column": name, "was": target.was}
                editables[name] = self._editable(cell_key(number, name), "cells", entry, target, self._required(name))
            for name, cell in targets.dates_above[at].items():
                if name in editables:
                    editables[name] = replace(editables[name], above=plain(reader.date(name, cell)))
            was = next((editable.entry["was"] for editable in editables.values() if editable.entry["was"]), "")
            yield GridLine(
                "row",
                row_key(number),
                at,
                (row.page, row.box),
                editables,
                table=row.table,
                entry={"row": number, "was": was},
                split=self.split(targets.layout.items[at].table),
                side=printed_side(row),
            )

    def _figures(self) -> Iterator[GridLine]:
        for at, editables in self._figure_editables("item"):
            item = self.targets.layout.items[at]
            page = min(cell.page for cell in item.cells.values())
            box = enclose(cell.box for cell in item.cells.values() if cell.page == page)
            kind = item.role or "carried"
            yield GridLine(kind, f"figures/{at}", at, (page, box), editables, kind, item.table.name)

    def _taxes(self) -> Iterator[GridLine]:
        for at, editables in self._figure_editables("tax"):
            for name, editable in editables.items():
                label = f"tax {at + 1}: {name}"
                yield GridLine(
                    "field", f"tax/{at}/{name}", place=editable.place, editables={"value": editable}, label=label
                )

    def _figure_editables(self, part: str) -> Iterator[tuple[int, dict[str, EditableValue]]]:
        figures = [(printed, target) for printed, target in self.targets.figures.items() if target.part == part]
        for at, group in groupby(figures, key=lambda pair: pair[1].at):
            yield (
                at,
                {
                    target.name: self._editable(
                        figure_key(printed), "figures", _entry(printed, self.targets.figures), target
                    )
                    for printed, target in group
                },
            )

    def _unread(self) -> Iterator[GridLine]:
        targets, items = self.targets, self.targets.layout.items
        for printed, line in targets.lines.items():
            above = targets.item_above(line.cell())
            tables = [entry.table for entry in targets.layout.entries if entry.line is line]
            tables += [items[max(above, 0)].table] if items else [t for t in targets.template.tables if not t.ignore]
            yield GridLine(
                "unread",
                line_key(printed),
                above + 0.5,
                place(line.cell()),
                label=printed.text,
                table=tables[0].name,
                entry=_entry(printed, targets.lines),
                split=self.split(tables[0]),
                draft=dict(self._draft(line)),
            )

    def _draft(self, line: Line) -> Iterator[tuple[str, str]]:
        """Yield an unread line's words and dates. The user reads the figures off the page."""
        template = self.targets.template
        reader = CellReader(template.notation, allowed_dates(self.targets.record.fields, template.rules))
        cells = next((entry.cells for entry in self.targets.layout.entries if entry.line is line), {})
        for name, words in cells.items():
            type = self.targets.types.get(name)
            if type in ("text", "date") and (text := plain(reader.read(name, type, Cell(text_of(words), 0, (0,) * 4)))):
                yield name, text

    def _field(self, field: Field) -> GridLine:
        target, key = self.targets.fields[field.name], field_key(field.name)
        entry = {"field": field.name, "was": target.was}
        own = replace(self._editable(key, "fields", entry, target, not field.optional), sign=MAGNITUDES.get(field.name))
        editable = self._table_balance(field) or own
        return GridLine(
            "field", key, place=editable.place, editables={"value": editable}, label=field.name.replace("_", " ")
        )

    def _table_balance(self, field: Field) -> EditableValue | None:
        """A field that is the table's first or last balance shares that value, so one correction mends both."""
        end = next((locator.balance for locator in field.locators if locator.balance), None)
        steps = [
            line
            for line in self.lines
            if line.kind in ("row", "carried") or (line.kind != "unread" and "balance" in line.editables)
        ]
        if end is None or self.targets.layout.fields[field.name] or not steps:
            return None
        line = steps[0 if (end == "first_balance") != self.targets.template.rules.newest_first else -1]
        if line.kind == "row" and end == "first_balance":
            return None
        names = ("balance",) if line.kind == "row" else ("balance", "amount", *SIDES)
        return next((editable for name in names if (editable := line.editables.get(name)) and editable.place), None)

    def _editable(
        self, key: str, list: str, entry: Mapping[str, Any], target: Target, required: bool = False
    ) -> EditableValue:
        return EditableValue(
            key,
            list,
            entry,
            target.type,
            decimals(target.type, self.targets.template),
            plain(target.value),
            target.text,
            place(target.cell) if target.cell else None,
            required,
            *_mark(target),
        )


def _entry(printed: TextOnPage, known: Mapping[TextOnPage, object]) -> dict[str, Any]:
    repeated = printed._replace(occurrence=2) in known
    return {"page": printed.page, "was": printed.text} | ({"occurrence": printed.occurrence} if repeated else {})


def _mark(target: Target) -> tuple[Mark | None, str]:
    cell = target.cell
    if cell is None:
        return None, ""
    if target.value is None and target.type not in ("quantity", "discount"):
        return "unreadable", cell.doubt
    if cell.doubt:
        return "doubtful", cell.doubt
    if cell.first_reading is not None:
        return "repaired", f"was first read as {cell.first_reading!r}"
    return None, ""
