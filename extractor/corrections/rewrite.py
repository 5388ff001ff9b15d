"""Write corrections into a document's cells."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal

from ..document import CORRECTED
from ..errors import InputError
from ..layout.arrange import Layout
from ..layout.rows import CellRow
from ..parsing.cells import negated
from ..templating.model import Column
from ..validators.records import Cell, Value, enclose
from ..validators.totals import MONEY_COLUMNS
from .edits import Edits, NewRow
from .targets import SIDES, Targets, place, printed_side

Origin = int | NewRow
"""An origin is a row's index as it was read, or the row that the user added."""


def rewrite(edits: Edits) -> tuple[Layout, list[Origin]]:
    """Return the corrected layout, and where each of its rows comes from."""
    targets, layout = edits.targets, edits.targets.layout
    items = list(_items(edits))
    settled = {place(targets.lines[printed].cell()) for printed in edits.settled_lines}
    fields, taxes = dict(layout.fields), list(layout.taxes)
    locators = {field.name: replace(field.locators[0], negate=False) for field in targets.template.fields}
    for target, value in edits.changed.items():
        cell = target.cell or _nowhere(layout)
        if target.part == "field":
            fields[target.name] = [] if value is None else [(locators[target.name], _holding(cell, value))]
        elif target.part == "tax":
            line, cells = taxes[target.at]
            kept = {name: other for name, other in cells.items() if name != target.name}
            taxes[target.at] = line, kept if value is None else kept | {target.name: _holding(cell, value)}
    answered = {place(target.cell) for target in edits.changed if target.cell}
    answered |= {place(cell) for at in edits.struck_items for cell in layout.items[at].cells.values()}
    corrected = replace(
        layout,
        fields=fields,
        taxes=taxes,
        items=[item for item, _ in items],
        unexplained=[line for line in layout.unexplained if place(line.cell()) not in settled],
        strays=[line for line in layout.strays if place(line.cell()) not in settled],
        disputes=[each for each in layout.disputes if not each.cell or place(each.cell) not in answered],
        covered=[cell for cell in layout.covered if not any(_is_corrected_beside(item, cell) for item, _ in items)],
    )
    return corrected, [origin for _, origin in items if origin is not None]


def _is_corrected_beside(item: CellRow, covered: Cell) -> bool:
    """Return whether the user gave a value on the line of this covered text, and so has read it for us."""
    middle = (covered.box[1] + covered.box[3]) / 2
    return any(
        cell.method == CORRECTED and cell.page == covered.page and cell.box[1] < middle < cell.box[3]
        for cell in item.cells.values()
    )


def _items(edits: Edits) -> Iterator[tuple[CellRow, Origin | None]]:
    targets = edits.targets
    rows = {at: index for index, at in enumerate(targets.row_items)}
    # A line with nothing but a balance has no role of its own, and must stay a figure whatever is done to it.
    items = [
        item._replace(role=item.role or (None if at in rows else "carried"), above=targets.dates_above.get(at, {}))
        for at, item in enumerate(targets.layout.items)
    ]
    for target, value in edits.changed.items():
        if target.part == "item":
            side = printed_side(targets.record.rows[rows[target.at]]) if target.at in rows else None
            side = edits.sides.get(target, side)
            items[target.at] = _set(
                targets, items[target.at], target.name, value, target.cell or _blank(items[target.at]), side
            )
    handed_on: Mapping[str, Cell] = {}
    added = sorted(edits.added, key=lambda new: (new.line.page.number, new.line.top) if new.line else (0, 0))
    yield from ((_new_item(targets, new), new) for new in added if new.item < 0)
    for at, item in enumerate(items):
        yield from ((_new_item(targets, new), new) for new in added if new.item == at and new.before)
        if at in edits.struck_items:
            # A date that is printed once a day still stands over the rows below.
            inherited = [column.name for column in item.table.columns if column.inherit]
            printed = {**item.above, **item.cells}
            handed_on = {**handed_on, **{name: printed[name] for name in inherited if name in printed}}
        elif at in rows:
            moved = {
                name: _blank(item)._replace(text=cell.text, stored=cell.stored)
                for name, cell in handed_on.items()
                if name not in item.above
            }
            yield item._replace(cells={**moved, **item.cells}), rows[at]
            handed_on = {}
        else:
            yield item, None
        yield from ((_new_item(targets, new), new) for new in added if new.item == at and not new.before)


def _new_item(targets: Targets, new: NewRow) -> CellRow:
    layout = targets.layout
    neighbour = layout.items[max(new.item, 0)] if layout.items else None
    tables = [entry.table for entry in layout.entries if new.line and entry.line is new.line]
    tables += [neighbour.table] if neighbour else [table for table in targets.template.tables if not table.ignore]
    if new.line:
        cell = new.line.cell()._replace(text="")
    elif neighbour and neighbour.cells:
        cell = _blank(neighbour)
        edge = cell.box[1 if new.before else 3]
        cell = cell._replace(box=(cell.box[0], edge, cell.box[2], edge))
    else:
        cell = _nowhere(layout)
    item = CellRow(None, tables[0], {})
    for name, value in new.values.items():
        item = _set(targets, item, name, value, cell)
    return item


def _set(
    targets: Targets, item: CellRow, name: str, value: Value | None, cell: Cell, side: str | None = None
) -> CellRow:
    """Give the item a cell that is read as this value, or take the cell away."""
    table, gone = item.table, {name}
    columns = {column.name: column for column in table.columns if not column.ignore}
    if name == "amount" and targets.template.kind == "statement":
        gone |= {"sign"} if "amount" in columns else set(SIDES)
        if "amount" not in columns and isinstance(value, Decimal):
            name = side or ("debit" if value < 0 else "credit")
    cells = {other: kept for other, kept in item.cells.items() if other not in gone}
    if value is None:
        if not cells and item.role is None:
            raise InputError("a row is left with no cell at all. Strike the row instead.")
        return item._replace(cells=cells)
    if name not in columns:
        columns[name] = Column(name, targets.types.get(name, "amount"))
        table = replace(table, columns=(*table.columns, columns[name]))
    if isinstance(value, Decimal):  # The user gives the holder's sign, and a cell holds the printed one.
        value = negated(value, columns[name].negate != (name in MONEY_COLUMNS and table.negate))
    return item._replace(table=table, cells=cells | {name: _holding(cell, value)})


def _holding(cell: Cell, value: Value) -> Cell:
    """A number or date keeps the text that was read, as a spreadsheet's cell does."""
    if isinstance(value, str):
        return Cell(value, cell.page, cell.box, CORRECTED)
    return Cell(cell.text, cell.page, cell.box, CORRECTED, value)


def _blank(item: CellRow) -> Cell:
    page = min(cell.page for cell in item.cells.values())
    return Cell("", page, enclose(cell.box for cell in item.cells.values() if cell.page == page), CORRECTED)


def _nowhere(layout: Layout) -> Cell:
    return Cell("", layout.pages[0], (0, 0, 0, 0), CORRECTED)
