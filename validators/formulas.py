"""A template's own sums and products."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from .checks import Check
from .records import ZERO, Finding, Formula, Record, Row, compare, rounded
from .totals import covered

CONSTANT = re.compile(r"\d+(\.\d+)?")


def check_formulas(record: Record) -> Iterator[Finding]:
    for formula in record.rules.formulas:
        if not any(term.lstrip("-") in record.rules.columns for term in (*formula.terms, formula.equals)):
            yield from _evaluate(record, formula, None)
            continue
        findings = [finding for index in range(len(record.rows)) for finding in _evaluate(record, formula, index)]
        faults = [finding for finding in findings if not finding.passed]
        yield from faults or [replace(finding, row=None) for finding in findings[-1:]]


def _evaluate(record: Record, formula: Formula, index: int | None) -> Iterator[Finding]:
    """A blank term is nothing in a sum. With no printed result or a blank factor there is nothing to check."""
    row = None if index is None else record.rows[index]
    printed = _signed(record, row, formula.equals)
    if printed is None:
        return
    if formula.operation == "sum":
        computed = sum((_signed(record, row, term) or ZERO for term in formula.terms), ZERO)
        name = " + ".join(formula.terms).replace("+ -", "- ")
    else:
        factors = [_factor(record, row, term) for term in formula.terms]
        if None in factors:
            return
        product = math.prod((factor for factor in factors if factor is not None), start=Decimal(1))
        computed = rounded(product, printed, record.rules.rounding)
        name = " x ".join(formula.terms)
    result = formula.equals.lstrip("-")
    cell = row.cells.get(result) if row and result in row.cells else record.field_cells.get(result)
    covers = _proved_rows(record, formula) if row is None and result in record.fields else []
    name = f"{name} = {formula.equals}"
    field, column = (
        (None, result) if result in record.rules.columns else (result if result in record.fields else None, None)
    )
    yield compare(
        Check.FORMULA,
        printed,
        computed,
        cell,
        covers,
        row=index,
        tolerance=formula.tolerance,
        name=name,
        field=field,
        column=column,
    )


def _proved_rows(record: Record, formula: Formula) -> list[int]:
    sums = [term.lstrip("-").partition(".") for term in formula.terms if formula.operation == "sum"]
    return [
        index
        for table, _, column in sums
        if column in record.rules.columns and table != "taxes"
        for index in covered(record, column, _rows_of(record, table))
    ]


def _rows_of(record: Record, table: str) -> list[int]:
    return [index for index, row in enumerate(record.rows) if table in ("rows", row.table)]


def _factor(record: Record, row: Row | None, term: str) -> Decimal | None:
    """A percentage multiplies by its hundredths, and with a minus by what is left: -discount is 1 - discount%."""
    name = term.lstrip("-")
    if name not in record.rules.percentages:
        return _signed(record, row, term)
    value = _value(record, row, name)
    if term != name:
        return 1 - (value or ZERO) / 100
    return None if value is None else value / 100


def _signed(record: Record, row: Row | None, term: str) -> Decimal | None:
    value = _value(record, row, term.lstrip("-"))
    return -value if value and term.startswith("-") else value


def _value(record: Record, row: Row | None, name: str) -> Decimal | None:
    if CONSTANT.fullmatch(name):
        return Decimal(name)
    table, _, column = name.partition(".")
    if table == "taxes":
        return sum((getattr(tax, column) or ZERO for tax in record.taxes), ZERO)
    if column:
        indexes = _rows_of(record, table)
        return Decimal(len(indexes)) if column == "count" else record.total(column, indexes)
    return row.number(name) if row and name in record.rules.columns else record.number(name)
