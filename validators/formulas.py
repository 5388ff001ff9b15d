"""Turn a template's own sums and products into equations."""

import re
from collections.abc import Iterator
from decimal import Decimal

from .checks import Check
from .equations import (
    HUNDRED,
    CellValue,
    ColumnSum,
    Constant,
    Equation,
    FieldValue,
    Magnitude,
    Negative,
    Product,
    RowCount,
    RowSelection,
    Sum,
    TaxValue,
    Term,
    or_zero,
    unsigned,
)
from .records import Formula, Record

CONSTANT = re.compile(r"\d+(\.\d+)?")


def formula_equations(record: Record) -> Iterator[Equation]:
    """Yield an equation for each of the template's checks. One that names a column holds for each row."""
    for formula in record.rules.formulas:
        printed = _term(record, formula.equals)
        terms = [_term(record, text) for text in formula.terms]
        each_row = any(isinstance(unsigned(term), CellValue) for term in (printed, *terms))
        computed: Term
        if formula.operation == "sum":
            computed, left = Sum(tuple(map(or_zero, terms))), " + ".join(formula.terms).replace("+ -", "- ")
        else:
            computed, left = _product(record, formula, printed), " x ".join(formula.terms)
        proves_rows = formula.operation == "sum" and not each_row and isinstance(unsigned(printed), FieldValue)
        yield Equation(
            Check.FORMULA,
            printed,
            computed,
            proves=tuple(term for term in map(unsigned, terms) if proves_rows and isinstance(term, ColumnSum)),
            tolerance=formula.tolerance,
            each_row=each_row,
            name=f"{left} = {formula.equals}",
        )


def _product(record: Record, formula: Formula, printed: Term) -> Term:
    """Return the product. A percentage counts in hundredths, and with a minus it is what is left of a hundred.

    A discount that is money is taken off the result.
    """
    factors, divisor = [], Decimal(1)
    for text in formula.terms:
        factor = _term(record, text)
        if text.lstrip("-") in record.rules.percentages:
            divisor *= 100
            factor = Sum((HUNDRED, or_zero(factor))) if isinstance(factor, Negative) else factor
        factors.append(factor)
    product = Product(tuple(factors), Constant(divisor), printed, record.rules.rounding)
    money = [CellValue(column) for name, column in record.rules.discounts if f"-{name}" in formula.terms]
    return Sum((product, *(Negative(or_zero(Magnitude(cell))) for cell in money))) if money else product


def _term(record: Record, text: str) -> Term:
    """Return the term that a template writes as `net`, `-discount`, `rows.amount`, `taxes.base` or `0.5`."""
    if text.startswith("-"):
        return Negative(_term(record, text.lstrip("-")))
    if CONSTANT.fullmatch(text):
        return Constant(Decimal(text))
    table, _, column = text.partition(".")
    if table == "taxes":
        return Sum(tuple(or_zero(TaxValue(line, column)) for line in range(len(record.taxes))), f"tax {column}")
    if column:
        rows = RowSelection(None if table == "rows" else table)
        return RowCount(rows) if column == "count" else ColumnSum(column, rows)
    return CellValue(text) if text in record.rules.columns else FieldValue(text)
