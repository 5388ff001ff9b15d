"""A document's rows and table figures, typed and signed."""

import hashlib
from collections.abc import Mapping, Sequence
from decimal import Decimal

from ..layout.rows import CellRow
from ..notation.numbers import split_unit
from ..templating.model import Column, Template
from ..templating.names import money_column, unit_column
from ..validators.checks import Check
from ..validators.records import Cell, Figure, Finding, Row, Value
from ..validators.totals import MONEY_COLUMNS
from .cells import CellReader, negated

ID_LENGTH = 20
IDENTITY_FIELDS = ("account", "period_end", "statement_date", "number", "opening_balance")
"""The fields that tell this document's rows from the same rows in another."""


def read_items(
    items: Sequence[CellRow], template: Template, fields: Mapping[str, Value], reader: CellReader
) -> tuple[list[Row], list[Figure]]:
    rows: list[Row] = []
    figures: list[Figure] = []
    blank: dict[str, Value | None] = dict.fromkeys(
        name
        for name in template.rules.columns
        if name not in ("debit", "credit", "sign") or template.kind != "statement"
    )
    statement = template.kind == "statement"
    # Which words a judged item has may change with the models, so its id is made of what the sums prove.
    is_judged_invoice = template.kind == "invoice" and template.judgement != "never"
    identity = (*IDENTITY_FIELDS, "date", "total") if is_judged_invoice else IDENTITY_FIELDS
    document = "\0".join(str(fields.get(name, "")).replace(" ", "") for name in identity)
    identifying = [name for name in blank if name in ("date", "amount") or not (statement or is_judged_invoice)]
    repeats: dict[str, int] = {}
    above: dict[str, Cell] = {}
    for item in items:
        if item.above:
            above |= item.above
        role = item.role or ("carried" if statement and _is_bare_balance(item, reader) else None)
        if role:
            figures += _figures(item._replace(role=role), len(rows), statement, reader)
            above |= {"date": item.cells["date"]} if "date" in item.cells else {}
            continue
        values = blank | _values(item, rows, above, statement, reader)
        above = {}
        key = "\0".join([str(values[name]) for name in identifying])
        repeats[key] = repeat = repeats.get(key, 0) + 1
        printed = f"{document}\0{key}" if identifying else document
        id = hashlib.sha256(f"{printed}\0{repeat}".encode()).hexdigest()[:ID_LENGTH]
        rows.append(Row(values, item.cells, item.table.name, id))
    return rows, figures


def _is_bare_balance(item: CellRow, reader: CellReader) -> bool:
    """A line with a balance and nothing that moves it: no amount, or zeros and no date."""
    if "balance" not in item.cells:
        return False
    amounts = [item.cells[name] for name in MONEY_COLUMNS if name in item.cells]
    if amounts and "date" in item.cells:
        return False
    if not amounts:
        return set(item.cells) <= {"balance", "date", "sign"}
    if len(amounts) == 1 and "description" in item.cells and any(column.inherit for column in item.table.columns):
        return False  # A fee that was waived, under its day's date.
    return all(reader.notation.number("amount", cell.text, cell.stored) == 0 for cell in amounts)


def _number(item: CellRow, column: Column, cell: Cell, row: int | None, reader: CellReader) -> Decimal | None:
    money = column.name in MONEY_COLUMNS
    if column.name == "amount" and (sign := item.cells.get("sign")):
        cell = cell._replace(text=f"{cell.text} {sign.text}", stored=None)
    number = reader.number(column.name, column.type, cell, row)
    return None if number is None else negated(number, column.negate != (money and item.table.negate))


def _values(
    item: CellRow, earlier: Sequence[Row], above: Mapping[str, Cell], statement: bool, reader: CellReader
) -> dict[str, Value | None]:
    index, table, cells = len(earlier), item.table, item.cells
    before = earlier[-1].values if earlier and earlier[-1].table == table.name else {}
    values: dict[str, Value | None] = {}
    for column in table.columns:
        name, type = column.name, column.type
        cell = cells.get(name) or (above.get(name) if column.inherit else None)
        if column.ignore or (statement and name == "sign"):
            continue
        if cell is None:
            values.setdefault(name, before.get(name) if column.inherit else None)
        elif type == "text":
            values[name] = cell.text
        elif type == "date":
            values[name] = reader.date(name, cell, index)
        else:
            values[name] = _number(item, column, cell, index, reader)
            if type == "quantity" and (unit := split_unit(cell.text)[1]):
                values[unit_column(name)] = unit
            elif type == "discount" and not cell.text.endswith("%"):
                values[money_column(name)] = values.pop(name)
    if statement:
        _complete_transaction(item, values, index, reader)
    return values


def _complete_transaction(item: CellRow, values: dict[str, Value | None], index: int, reader: CellReader) -> None:
    if "amount" not in values:
        amount: Decimal | None = None
        is_readable = True
        for name in ("debit", "credit"):
            value = values[name] = values.get(name) if name in item.cells else None
            if isinstance(value, Decimal):
                if amount and value:
                    reader.faults.append(
                        _fault(Check.DEBIT_AND_CREDIT, "the row has both a debit and a credit", item, index, "amount")
                    )
                amount = value if amount is None else amount + value
            elif name in item.cells:
                is_readable = False
        values["amount"] = amount if is_readable else None
    for column in item.table.columns:
        if (
            column.adds
            and isinstance(fee := values.get(column.name), Decimal)
            and isinstance(values["amount"], Decimal)
        ):
            values["amount"] += fee
    if values["amount"] is None and not any(column in item.cells for column in MONEY_COLUMNS):
        reader.faults.append(_fault(Check.MISSING_CELL, "the row has no amount", item, index, "amount"))
    if values["date"] is None and "date" not in item.cells:
        reader.faults.append(_fault(Check.MISSING_CELL, "the row has no date", item, index, "date"))


def _fault(check: Check, message: str, item: CellRow, row: int, column: str) -> Finding:
    return Finding.of(check, False, message, cell=next(iter(item.cells.values())), row=row, column=column)


def _figures(item: CellRow, position: int, statement: bool, reader: CellReader) -> list[Figure]:
    """A statement's carried figure is a balance, whichever column it is printed in."""
    assert item.role
    figures = []
    for column in item.table.columns:
        cell = item.cells.get(column.name)
        if cell is None or column.type in ("text", "date", "percent", "discount"):
            continue
        if statement and item.role == "carried" and column.name != "balance" and "balance" in item.cells:
            continue
        if (value := _number(item, column, cell, None, reader)) is not None:
            role = "carried" if statement and column.name == "balance" else item.role
            if role != "carried" and column.name == "unit_price":
                continue
            figures.append(Figure(role, item.table.name, column.name, value, cell, position))
    return figures
