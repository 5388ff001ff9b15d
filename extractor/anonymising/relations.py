"""State how a document's amounts depend on each other, as the proof's equations have it.

A relation gives a factor for each amount, by its size. New amounts keep it if the changes, each times its factor, add
up to nothing. So a sum that holds goes on holding, and one that fails is off by as much as before.
"""

from collections.abc import Container, Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import product
from math import prod

from ..corrections.targets import SIDES
from ..extraction import Parsed
from ..validators import equations as terms
from ..validators.balances import printed_balances
from ..validators.equations import BalanceChain, Equation, Term
from ..validators.evaluation import Evaluator
from ..validators.proof import equations_of
from ..validators.records import ZERO, Cell, Row

Relation = dict[Decimal, Fraction]
MONEY_TYPES = ("amount", "number")
MOST_PARTS = 8
"""A value that is the sum of several printed ones has at most so many."""


def combined(parts: Iterable[tuple[Fraction | int, Relation]]) -> Relation:
    """Return the sum of some relations, each times a factor."""
    total: Relation = {}
    for factor, relation in parts:
        for size, own in relation.items():
            total[size] = total.get(size, 0) + factor * own
    return {size: factor for size, factor in total.items() if factor}


def sum_of(values: Iterable[Decimal]) -> Relation:
    """Return the relation by which these signed values add up to what they do now."""
    return combined((1 if value > 0 else -1, {abs(value): Fraction(1)}) for value in values if value)


class ProvedRelations(Evaluator):
    """`sizes` are those of the amounts that will be replaced."""

    def __init__(self, read: Parsed, sizes: Container[Decimal]) -> None:
        super().__init__(read.record)
        template = read.reading.template
        self._sizes, self._notation, self._places = sizes, template.notation, read.layout.fields
        columns = (column for item in read.layout.items for column in item.table.columns)
        self._money = {"amount", *SIDES, *(each.name for each in columns if each.type in MONEY_TYPES)}
        self._money |= {each.name for each in template.fields if each.type in MONEY_TYPES}
        self._fixed: list[Relation] = []

    def relations(self) -> list[Relation]:
        found: list[Relation] = []
        for equation in equations_of(self._record):
            found += self._of_chain(equation) if isinstance(equation, BalanceChain) else self._of_equation(equation)
        return [*found, *self._fixed]

    def _of_equation(self, equation: Equation) -> Iterator[Relation]:
        if equation.unless is None or self.value(equation.unless) is None:
            for row in self._record.rows if equation.each_row else [None]:
                printed, computed = self.value(equation.printed, row), self.value(equation.computed, row)
                if printed is not None and computed is not None:
                    sides = [(1, self._form(equation.printed, row)), (-1, self._form(equation.computed, row))]
                    is_slack = abs(printed - computed) <= equation.tolerance
                    yield combined([*sides, (-1, {} if is_slack else self._gap(printed - computed))])

    def _of_chain(self, chain: BalanceChain) -> Iterator[Relation]:
        last, rows = self.value(chain.opening), list[Row]()
        for index, balance, _ in printed_balances(self._record):
            rows += [] if index is None else [self._record.rows[index]]
            if balance is not None:
                if last is not None:
                    gap = balance - last - sum((row.number(chain.column) or ZERO for row in rows), ZERO)
                    moved = ((-1, self._cell(row, chain.column)) for row in rows)
                    yield combined([(1, sum_of([balance, -last])), *moved, (-1, self._gap(gap))])
                last, rows = balance, []

    def _gap(self, gap: Decimal) -> Relation:
        """A sum that is off by a printed amount, or by twice that, is to be off by the new one."""
        times = next((each for each in (1, 2) if gap and abs(gap) / each in self._sizes), None)
        return sum_of([gap / times] * times) if times else {}

    def _form(self, term: Term, row: Row | None) -> Relation:
        """Return how the term's value changes with each amount."""
        match term:
            case terms.CellValue():
                return self._cell(row, term.column) if row else {}
            case terms.FieldValue():
                cells = [cell for _, cell in self._places.get(term.name, ())]
                return self._printed(self.value(term), cells) if term.name in self._money or not cells else {}
            case terms.FirstOf():
                return next((self._form(each, row) for each in term.terms if self.value(each, row) is not None), {})
            case terms.Sum():
                return combined((1, self._form(each, row)) for each in term.terms)
            case terms.Negative():
                return combined([(-1, self._form(term.term, row))])
            case terms.Magnitude():
                return combined([(-1 if (self.value(term.term, row) or 0) < 0 else 1, self._form(term.term, row))])
            case terms.Product():
                return self._of_product(term, row)
            case terms.ColumnSum():
                rows = [self._record.rows[index] for index in self._indexes(term.rows)]
                side = term.rows.side if term.column == "amount" else None
                return combined(
                    (1, self._cell(each, side if side and side in each.values else term.column)) for each in rows
                )
            case terms.FigureValue() if self._record.figures[term.index].column not in self._money:
                return {}
            case terms.TaxValue() if term.part == "rate":
                return {}
            case terms.TaxValue() | terms.FigureValue() | terms.FirstBalance():
                return self._printed(self.value(term), ())
        return {}

    def _of_product(self, term: terms.Product, row: Row | None) -> Relation:
        """Only one factor may change, or the product would not change in step with it."""
        forms = [self._form(each, row) for each in term.factors]
        free = max(range(len(forms)), key=lambda at: (bool(forms[at]), at))
        self._fixed += [*forms[:free], self._form(term.divisor, row)]
        others = (Fraction(self.value(each, row) or 0) for at, each in enumerate(term.factors) if at != free)
        return combined([(prod(others) / Fraction(self.value(term.divisor, row) or 1), forms[free])])

    def _cell(self, row: Row, column: str) -> Relation:
        if column not in self._money:
            return {}
        is_amount = column in ("amount", *SIDES)
        own = [cell for name, cell in row.cells.items() if name == column or (is_amount and name in ("amount", *SIDES))]
        fees = [row.cells["fee"]] if is_amount and "fee" in row.cells else []
        return self._printed(row.number(column), [*own, *fees])

    def _printed(self, value: Decimal | None, cells: Sequence[Cell]) -> Relation:
        """Return the value as the amounts that print it. An amount with its fee is printed as two."""
        read = (self._notation.number("number", cell.text) for cell in cells[:MOST_PARTS])
        sizes = [abs(each) for each in read if each]
        if value and sizes and abs(value) != sizes[0]:
            for signs in product((1, -1, 0), repeat=len(sizes)):
                if sum(parts := [sign * size for sign, size in zip(signs, sizes, strict=True)]) == value:
                    return sum_of(parts)
        return sum_of([value]) if value and abs(value) in self._sizes else {}
