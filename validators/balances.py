"""These are the equations of a statement: its balances, and its money in and out."""

from collections.abc import Iterator
from decimal import Decimal

from .checks import Check
from .equations import (
    ALL_AMOUNTS,
    BalanceChain,
    ColumnSum,
    Equation,
    FieldValue,
    FirstBalance,
    RowCount,
    RowSelection,
    Sum,
)
from .records import Cell, Record

Step = tuple[int | None, Decimal | None, Cell | None]
_OPENING, _CLOSING = FieldValue("opening_balance"), FieldValue("closing_balance")


def balance_equations(_: Record) -> Iterator[Equation | BalanceChain]:
    """Yield the running and closing balances. With no opening balance, the sum starts from the table's first."""
    yield BalanceChain(_OPENING, "amount")
    yield Equation(Check.CLOSING_BALANCE, _CLOSING, Sum((_OPENING, ALL_AMOUNTS)), (ALL_AMOUNTS,))
    later = ColumnSum("amount", RowSelection(after_first_balance=True))
    yield Equation(Check.CLOSING_BALANCE, _CLOSING, Sum((FirstBalance(), later)), (later,), unless=_OPENING)


def money_in_and_out_equations(_: Record) -> Iterator[Equation]:
    """Yield the sum and the count of the rows on each side."""
    for way, rows in (("in", RowSelection(side="credit")), ("out", RowSelection(side="debit"))):
        amounts = ColumnSum("amount", rows)
        yield Equation(Check(f"money_{way}"), FieldValue(f"money_{way}"), amounts, (amounts,))
        yield Equation(Check(f"count_of_money_{way}"), FieldValue(f"count_{way}"), RowCount(rows))


def printed_balances(record: Record) -> list[Step]:
    """Return the rows (by index) and carried figures (with no index) with their printed balances, oldest first."""
    carried: dict[int, list[Step]] = {}
    for figure in record.figures:
        if figure.kind == "carried":
            carried.setdefault(figure.position, []).append((None, figure.value, figure.cell))
    steps: list[Step] = []
    for index, row in enumerate(record.rows):
        steps += carried.get(index, ())
        steps.append((index, row.number("balance"), row.cells.get("balance")))
    steps += carried.get(len(record.rows), ())
    return steps[::-1] if record.rules.newest_first else steps


def oldest_rows(record: Record) -> list[int]:
    """Return the rows of the oldest day up to the first printed balance, unless an opening balance proves them."""
    steps = printed_balances(record)
    first = next((at for at, (_, balance, _) in enumerate(steps) if balance is not None), None)
    rows = [] if first is None else [index for index, _, _ in steps[: first + 1] if index is not None]
    is_one_day = len({record.rows[index].date for index in rows}) == 1
    return rows if is_one_day and "opening_balance" not in record.fields else []
