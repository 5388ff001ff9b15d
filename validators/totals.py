"""These are the equations of the totals, subtotals and counts that are printed with a table."""

from collections.abc import Iterator

from .checks import Check
from .equations import ColumnSum, Equation, FieldValue, FigureValue, RowCount, RowSelection
from .records import Figure, Record

MONEY_COLUMNS = ("amount", "debit", "credit")
_CHECKS = {"carried": Check.CARRIED_FIGURE, "subtotal": Check.TABLE_SUBTOTAL, "total": Check.TABLE_TOTAL}


def table_equations(record: Record) -> Iterator[Equation]:
    """Yield an equation for each figure that is a sum, and then one for the number of rows.

    A total sums its table since the last total, and a subtotal since the last of either.
    A statement's carried figures are balances; anywhere else they are the table's sum so far.
    """
    last_total: dict[tuple[str, str], int] = {}
    last_of_either: dict[tuple[str, str], int] = {}
    for index, figure in enumerate(record.figures):
        if figure.kind == "carried" and record.rules.kind == "statement":
            continue
        column = figure.table, figure.column
        start = (last_of_either if figure.kind == "subtotal" else last_total).get(column)
        rows = ColumnSum(figure.column, RowSelection(figure.table, after_figure=start, before_figure=index))
        # A sum that is carried says that more follows, and so covers no row.
        proves = () if figure.kind == "carried" else (rows,)
        yield Equation(_CHECKS[figure.kind], FigureValue(index), rows, proves, name=_name(figure))
        if figure.kind != "carried":
            last_of_either[column] = index
        if figure.kind == "total":
            last_total[column] = index
    yield Equation(Check.ROW_COUNT, FieldValue("row_count"), RowCount())


def _name(figure: Figure) -> str:
    if figure.kind == "carried":
        return "carried figure"
    subject = [part for part in (figure.table, figure.column) if part not in ("rows", "amount")]
    return f"{figure.kind} of {' '.join(subject) or 'rows'}"
