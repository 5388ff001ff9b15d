"""One document as the page's grids show it: lines of slots, each slot a value that can be corrected."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, Literal

from ..corrections.spots import SIDES, Place, Printed, Spot, Spots, place, printed_side
from ..corrections.values import decimals
from ..layout.lines import Line as PrintedLine
from ..layout.lines import text_of
from ..notation.plain import plain
from ..notation.types import Type
from ..parsing.cells import CellReader
from ..template.model import Field, Table
from ..template.names import MAGNITUDES
from ..validators.period import allowed_dates
from ..validators.records import Cell, FigureKind, enclose
from .keys import cell_key, field_key, figure_key, line_key, row_key

Mark = Literal["unreadable", "doubtful", "repaired"]


@dataclass(frozen=True, slots=True)
class Slot:
    key: str
    list: str
    entry: Mapping[str, Any]
    """Its correction as that list of the file takes it, all but the new value."""
    type: Type
    decimals: int | None
    value: str | None
    text: str
    place: Place | None
    required: bool
    mark: Mark | None
    remark: str
    sign: int | None = None
    """The sign that a field such as money_out has, however it is printed or typed."""


@dataclass(frozen=True, slots=True)
class Line:
    kind: Literal["row", "unread", "field"] | FigureKind
    key: str
    at: float = 0
    """The index of the layout's item. An unread line lies between two."""
    place: Place | None = None
    slots: Mapping[str, Slot] = field(default_factory=dict)
    label: str = ""
    table: str = ""
    entry: Mapping[str, Any] | None = None
    """How the file names a row or an unread line, to strike it or to put a row there."""
    split: bool = False
    """Its table prints debits and credits in columns of their own."""
    side: str | None = None
    """Which of those two holds the amount."""
    draft: Mapping[str, str] | None = None
    """What an unread line gives towards a row."""


class Sheet:
    def __init__(self, spots: Spots) -> None:
        self.spots = spots
        self.statement = spots.template.kind == "statement"
        self.lines = sorted([*self._rows(), *self._figures(), *self._unread()], key=lambda line: line.at)
        self.fields = [*map(self._field, spots.template.fields), *self._taxes()]

    def columns(self) -> list[dict[str, Any]]:
        template = self.spots.template
        inherited = {column.name for table in template.tables for column in table.columns if column.inherit}
        return [
            {
                "name": name,
                "type": type,
                "decimals": decimals(type, template),
                "inherit": name in inherited,
                "required": self._required(name) and name not in inherited,
            }
            for name, type in self.spots.types.items()
        ]

    def split(self, table: Table) -> bool:
        return self.statement and not any(column.name == "amount" and not column.ignore for column in table.columns)

    def _required(self, column: str) -> bool:
        return self.statement and column in ("date", "amount")

    def _rows(self) -> Iterator[Line]:
        spots = self.spots
        for index, (row, at) in enumerate(zip(spots.record.rows, spots.row_items, strict=True)):
            slots, number = {}, index + 1
            for name in spots.types:
                spot = spots.cell(index, name)
                entry = {"row": number, "column": name, "was": spot.was}
                slots[name] = self._slot(cell_key(number, name), "cells", entry, spot, self._required(name))
            was = next((slot.entry["was"] for slot in slots.values() if slot.entry["was"]), "")
            yield Line(
                "row",
                row_key(number),
                at,
                (row.page, row.box),
                slots,
                table=row.table,
                entry={"row": number, "was": was},
                split=self.split(spots.layout.items[at].table),
                side=printed_side(row),
            )

    def _figures(self) -> Iterator[Line]:
        for at, slots in self._figure_slots("item"):
            item = self.spots.layout.items[at]
            page = min(cell.page for cell in item.cells.values())
            box = enclose(cell.box for cell in item.cells.values() if cell.page == page)
            kind = item.role or "carried"
            yield Line(kind, f"figures/{at}", at, (page, box), slots, kind, item.table.name)

    def _taxes(self) -> Iterator[Line]:
        for at, slots in self._figure_slots("tax"):
            for name, slot in slots.items():
                label = f"tax {at + 1}: {name}"
                yield Line("field", f"tax/{at}/{name}", place=slot.place, slots={"value": slot}, label=label)

    def _figure_slots(self, part: str) -> Iterator[tuple[int, dict[str, Slot]]]:
        figures = [(printed, spot) for printed, spot in self.spots.figures.items() if spot.part == part]
        for at, group in groupby(figures, key=lambda pair: pair[1].at):
            yield (
                at,
                {
                    spot.name: self._slot(figure_key(printed), "figures", _entry(printed, self.spots.figures), spot)
                    for printed, spot in group
                },
            )

    def _unread(self) -> Iterator[Line]:
        spots, items = self.spots, self.spots.layout.items
        for printed, line in spots.lines.items():
            above = spots.item_above(line.cell())
            tables = [entry.table for entry in spots.layout.entries if entry.line is line]
            tables += [items[max(above, 0)].table] if items else [t for t in spots.template.tables if not t.ignore]
            yield Line(
                "unread",
                line_key(printed),
                above + 0.5,
                place(line.cell()),
                label=printed.text,
                table=tables[0].name,
                entry=_entry(printed, spots.lines),
                split=self.split(tables[0]),
                draft=dict(self._draft(line)),
            )

    def _draft(self, line: PrintedLine) -> Iterator[tuple[str, str]]:
        """Words and dates only. The user reads the figures off the page."""
        template = self.spots.template
        reader = CellReader(template.notation, allowed_dates(self.spots.record.fields, template.rules))
        cells = next((entry.cells for entry in self.spots.layout.entries if entry.line is line), {})
        for name, words in cells.items():
            type = self.spots.types.get(name)
            if type in ("text", "date") and (text := plain(reader.read(name, type, Cell(text_of(words), 0, (0,) * 4)))):
                yield name, text

    def _field(self, field: Field) -> Line:
        spot, key = self.spots.fields[field.name], field_key(field.name)
        entry = {"field": field.name, "was": spot.was}
        own = replace(self._slot(key, "fields", entry, spot, not field.optional), sign=MAGNITUDES.get(field.name))
        slot = self._table_balance(field) or own
        return Line("field", key, place=slot.place, slots={"value": slot}, label=field.name.replace("_", " "))

    def _table_balance(self, field: Field) -> Slot | None:
        """A field that is the table's first or last balance shares that slot, so one correction mends both."""
        end = next((locator.balance for locator in field.locators if locator.balance), None)
        steps = [
            line
            for line in self.lines
            if line.kind in ("row", "carried") or (line.kind != "unread" and "balance" in line.slots)
        ]
        if end is None or self.spots.layout.fields[field.name] or not steps:
            return None
        line = steps[0 if (end == "first_balance") != self.spots.template.rules.newest_first else -1]
        if line.kind == "row" and end == "first_balance":
            return None
        names = ("balance",) if line.kind == "row" else ("balance", "amount", *SIDES)
        return next((slot for name in names if (slot := line.slots.get(name)) and slot.place), None)

    def _slot(self, key: str, list: str, entry: Mapping[str, Any], spot: Spot, required: bool = False) -> Slot:
        return Slot(
            key,
            list,
            entry,
            spot.type,
            decimals(spot.type, self.spots.template),
            plain(spot.value),
            spot.text,
            place(spot.cell) if spot.cell else None,
            required,
            *_mark(spot),
        )


def _entry(printed: Printed, known: Mapping[Printed, object]) -> dict[str, Any]:
    repeated = printed._replace(occurrence=2) in known
    return {"page": printed.page, "was": printed.text} | ({"occurrence": printed.occurrence} if repeated else {})


def _mark(spot: Spot) -> tuple[Mark | None, str]:
    cell = spot.cell
    if cell is None:
        return None, ""
    if spot.value is None and spot.type != "quantity":
        return "unreadable", cell.doubt
    if cell.doubt:
        return "doubtful", cell.doubt
    if cell.first_reading is not None:
        return "repaired", f"was first read as {cell.first_reading!r}"
    return None, ""
