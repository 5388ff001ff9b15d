"""Checks on the totals, subtotals and counts printed with a table."""

from collections.abc import Iterable, Iterator
from decimal import Decimal

from .checks import Check
from .records import Figure, Finding, Kind, Record, compare

MONEY_COLUMNS = ("amount", "debit", "credit")
_CHECKS = {"carried": Check.CARRIED_FIGURE, "subtotal": Check.TABLE_SUBTOTAL, "total": Check.TABLE_TOTAL}


def covered(record: Record, column: str, indexes: list[int]) -> list[int]:
    """The rows that a sum over this column proves. A total of quantities proves no invoice amount."""
    if record.rules.kind == "table" or column == "amount":
        return indexes
    return [index for index in indexes if record.rows[index].number(column)] if column in MONEY_COLUMNS else []


def check_table_totals(record: Record) -> Iterator[Finding]:
    for name, figure, start in table_totals(record.figures, record.rules.kind):
        indexes = [index for index in range(start, figure.position) if record.rows[index].table == figure.table]
        computed = record.total(figure.column, indexes)
        # A sum that is carried says that more follows, and so covers no row.
        covers = [] if figure.kind == "carried" else covered(record, figure.column, indexes)
        yield compare(
            _CHECKS[figure.kind], figure.value, computed, figure.cell, covers, name=name, column=figure.column
        )


def table_totals(figures: Iterable[Figure], kind: Kind) -> Iterator[tuple[str, Figure, int]]:
    """Each figure that is a sum, with the name of its check and the position from which it sums.

    A total sums its table since the last total, and a subtotal since the last of either.
    A statement's carried figures are balances; anywhere else they are the table's sum so far.
    """
    seen: list[Figure] = []
    for figure in figures:
        if figure.kind == "carried" and kind == "statement":
            continue
        resets = ("total", "subtotal") if figure.kind == "subtotal" else ("total",)
        start = next(
            (
                earlier.position
                for earlier in reversed(seen)
                if earlier.kind in resets and (earlier.table, earlier.column) == (figure.table, figure.column)
            ),
            0,
        )
        seen.append(figure)
        yield _name(figure), figure, start


def check_row_count(record: Record) -> Iterator[Finding]:
    yield from record.compare(Check.ROW_COUNT, "row_count", Decimal(len(record.rows)))


def _name(figure: Figure) -> str:
    if figure.kind == "carried":
        return "carried figure"
    subject = [part for part in (figure.table, figure.column) if part not in ("rows", "amount")]
    return f"{figure.kind} of {' '.join(subject) or 'rows'}"
