"""Work out equations on a record, and report each as a finding."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import MAX_PREC, Context, Decimal
from itertools import dropwhile
from typing import assert_never

from .balances import printed_balances
from .checks import Check
from .equations import (
    BalanceChain,
    CellValue,
    ColumnSum,
    Constant,
    Equation,
    FieldValue,
    FigureValue,
    FirstBalance,
    FirstOf,
    Magnitude,
    Negative,
    Product,
    RowCount,
    RowSelection,
    Side,
    Sum,
    TaxValue,
    Term,
    unsigned,
)
from .records import ZERO, Cell, Finding, Record, Row
from .totals import MONEY_COLUMNS

_ANY_LENGTH = Context(MAX_PREC)
"""Rounding must not fail on a long number, since a misread factor may be a reference of 18 digits."""


class Evaluator:
    """An evaluator gives the values of terms, and the findings of equations, for one record."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self._sides: dict[Side, dict[int, Decimal]] = {}

    def findings(self, equation: Equation | BalanceChain) -> Iterator[Finding]:
        """Yield the equation's findings. One that holds in every row gives a single finding for them all."""
        if isinstance(equation, BalanceChain):
            yield from self._follow(equation)
        elif equation.unless is None or self.value(equation.unless) is None:
            yield from self._check(equation)

    def value(self, term: Term, row: Row | None = None) -> Decimal | None:
        """Return the term's value, or None if it is blank."""
        match term:
            case CellValue():
                return row.number(term.column) if row else None
            case Constant():
                return term.value
            case FieldValue():
                return self._record.number(term.name)
            case FirstOf():
                for choice in term.terms:
                    if (value := self.value(choice, row)) is not None:
                        return value
                return None
            case Sum():
                total = ZERO
                for part in term.terms:
                    if (value := self.value(part, row)) is None:
                        return None
                    total += value or ZERO
                return total
            case Product():
                return self._product(term, row)
            case Negative():
                return (value := self.value(term.term, row)) and -value
            case Magnitude():
                return (value := self.value(term.term, row)) and abs(value)
            case ColumnSum():
                return self._column_sum(term)
            case RowCount():
                return Decimal(len(self._indexes(term.rows)))
            case TaxValue():
                value = getattr(self._record.taxes[term.line], term.part)
                return value if isinstance(value, Decimal) else None
            case FigureValue():
                return self._record.figures[term.index].value
            case FirstBalance():
                return next((balance for _, balance, _ in printed_balances(self._record) if balance is not None), None)
        assert_never(term)

    def _product(self, term: Product, row: Row | None) -> Decimal | None:
        product = Decimal(1)
        for factor in term.factors:
            if (value := self.value(factor, row)) is None:
                return None
            product *= value
        divisor, like = self.value(term.divisor, row), self.value(term.like, row)
        if not divisor or like is None:
            return None
        return (product / divisor).quantize(like, term.rounding, _ANY_LENGTH)

    def _column_sum(self, term: ColumnSum) -> Decimal:
        indexes = self._indexes(term.rows)
        if term.rows.side and term.column == "amount":
            return sum(map(self._side(term.rows.side).__getitem__, indexes), ZERO)
        return self._record.total(term.column, indexes)

    def _indexes(self, selection: RowSelection) -> Sequence[int]:
        if selection.side and selection == RowSelection(side=selection.side):
            return list(self._side(selection.side))
        rows, figures = self._record.rows, self._record.figures
        start = 0 if selection.after_figure is None else figures[selection.after_figure].position
        end = len(rows) if selection.before_figure is None else figures[selection.before_figure].position
        indexes: Sequence[int] = range(start, end)
        if selection.after_first_balance:
            steps = list(dropwhile(lambda step: step[1] is None, printed_balances(self._record)))
            indexes = [index for index, _, _ in steps[1:] if index is not None and start <= index < end]
        if selection.side:
            indexes = list(filter(self._side(selection.side).__contains__, indexes))
        if selection.table:
            indexes = [index for index in indexes if rows[index].table == selection.table]
        return indexes

    def _side(self, side: Side) -> dict[int, Decimal]:
        """Return the amounts on this side by row. Where the side has no column of its own, the sign decides."""
        if side not in self._sides:
            self._sides[side] = {
                index: amount
                for index, row in enumerate(self._record.rows)
                if (amount := row.number(side if side in row.values else "amount"))
                and (side in row.values or (amount > ZERO) == (side == "credit"))
            }
        return self._sides[side]

    def _check(self, equation: Equation) -> Iterator[Finding]:
        rows = enumerate(self._record.rows) if equation.each_row else [(None, None)]
        failed, last = False, None
        for index, row in rows:
            printed = self.value(equation.printed, row)
            if printed is None or (computed := self.value(equation.computed, row)) is None:
                continue
            last = printed, computed, row
            if abs(printed - computed) > equation.tolerance:
                failed = True
                yield replace(self._finding(equation, *last), row=index)
        if last and not failed:
            yield self._finding(equation, *last)

    def _finding(self, equation: Equation, printed: Decimal, computed: Decimal, row: Row | None) -> Finding:
        cell, field, column = self._origin(unsigned(equation.printed), row)
        name = equation.name.format(self.value(equation.named_by, row)) if equation.named_by else equation.name
        return Finding.of(
            equation.check,
            abs(printed - computed) <= equation.tolerance,
            name=name,
            printed=printed,
            computed=_padded(computed, printed),
            cell=cell,
            covers=[index for proved in equation.proves for index in self._covered(proved)],
            tolerance=equation.tolerance,
            field=field,
            column=column,
        )

    def _origin(self, term: Term, row: Row | None) -> tuple[Cell | None, str | None, str | None]:
        """Return the cell in which a term is printed, with the name of its field or of its column."""
        record = self._record
        match term:
            case FieldValue(name):
                return record.field_cells.get(name), name, None
            case CellValue(column) if row:
                return row.cells.get(column), None, column
            case FigureValue(index):
                return record.figures[index].cell, None, record.figures[index].column
            case TaxValue(line):
                return record.taxes[line].cell, None, None
        return None, None, None

    def _covered(self, term: ColumnSum) -> Sequence[int]:
        """Return the rows that this sum proves. A total of quantities proves no invoice's amounts."""
        if self._record.rules.kind == "table" or term.column == "amount":
            return self._indexes(term.rows)
        if term.column in MONEY_COLUMNS:
            return [index for index in self._indexes(term.rows) if self._record.rows[index].number(term.column)]
        return []

    def _follow(self, chain: BalanceChain) -> Iterator[Finding]:
        """Follow the balance from one printed figure to the next, so that one fault gives one finding."""
        rows = self._record.rows
        balance = self.value(chain.opening)
        # After a break, either a row or the printed balance was wrong. The next balance may follow from either.
        slip = moved = ZERO
        since: list[int] = []
        proved: list[int] = []
        last: tuple[Decimal, Cell | None] | None = None
        for index, printed, cell in printed_balances(self._record):
            if index is not None:
                since.append(index)
                moved += rows[index].number(chain.column) or ZERO
            if printed is None:
                continue
            if balance is not None:
                computed = balance + moved
                if printed in (computed, computed - slip):
                    proved += since
                    slip, last = ZERO, (printed, cell)
                else:
                    slip = printed - computed
                    check = Check.CARRIED_FIGURE if index is None else Check.RUNNING_BALANCE
                    yield replace(_balance_finding(check, printed, computed, cell, since), row=index)
            balance, since, moved = printed, [], ZERO
        if last:
            yield _balance_finding(Check.RUNNING_BALANCE, last[0], last[0], last[1], proved)


def _balance_finding(check: Check, printed: Decimal, computed: Decimal, cell: Cell | None, rows: list[int]) -> Finding:
    computed = _padded(computed, printed)
    return Finding.of(
        check, printed == computed, printed=printed, computed=computed, cell=cell, covers=rows, column="balance"
    )


def _padded(computed: Decimal, printed: Decimal) -> Decimal:
    """Return the computed figure with at least the printed one's decimals, which a sum of no rows would lack."""
    return computed + 0 * printed
