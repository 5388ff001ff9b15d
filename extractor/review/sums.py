"""A document's sums as data, for the page to add up again as the user types.

Each has the name of the check that it stands in for. The first is the one that the page spells out.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..notation.plain import plain
from ..validators.checks import Check
from ..validators.formulas import CONSTANT
from ..validators.invoice import tax_of
from ..validators.records import ZERO, Cell, Figure, Formula, Record
from ..validators.totals import table_totals
from .keys import field_key
from .sheet import Sheet


@dataclass(frozen=True, slots=True)
class Term:
    """Slots added up, a constant, or the sum of a column."""

    label: str
    sign: int = 1
    slots: Sequence[str] | None = None
    constant: str | None = None
    column: str | None = None
    """`in` and `out` are the amounts on either side of a statement."""
    count: bool = False
    """Count the rows that have something in the column, or with no column every row."""
    table: str | None = None
    between: tuple[float, float] | None = None
    needed: bool = False
    """Without it the sum cannot be made. Any other blank term is nothing."""
    opening: bool = False
    """If it is blank, the table's first balance gives it."""


@dataclass(frozen=True, slots=True)
class Sum:
    name: str
    terms: Sequence[Term]
    equals: Term
    tolerance: str = "0"


def sums(sheet: Sheet, record: Record) -> list[Sum]:
    """`record` has the stored corrections, which may have filled in a field."""
    terms = _Terms(sheet, record)
    own = {"statement": _statement, "invoice": _invoice}.get(record.rules.kind)
    found = [*(own(terms) if own else ()), *_formulas(terms), *_table_totals(sheet)]
    found.append(Sum("row count", [Term("rows", count=True)], terms.field("row_count")))
    # Those whose result is printed come first; the others wait for the user to fill it in.
    waiting = {terms.slots[name] for name in terms.slots if not terms.has(name)}
    return sorted(
        (_trimmed(one) for one in found if one.equals.slots), key=lambda one: waiting >= set(one.equals.slots or ())
    )


def live_checks(record: Record) -> set[tuple[Check, str | None]]:
    """Return the checks that the page makes itself, each with the field that it is about."""
    checks = set(Check) - {Check.FORMULA, Check.TAX, Check.TAX_AT_RATE}
    sums = {formula.equals.lstrip("-") for formula in record.rules.formulas if formula.operation == "sum"}
    live = {(check, field) for check in checks for field in (None, *record.fields)}
    return live | {(Check.FORMULA, field) for field in sums & set(record.fields)}


class _Terms:
    def __init__(self, sheet: Sheet, record: Record) -> None:
        self.record, self.fields = record, sheet.spots.template.fields
        self._keys = {line.key: line.slots["value"].key for line in sheet.fields}
        self.slots = {field.name: self._keys[field_key(field.name)] for field in self.fields}

    def has(self, name: str) -> bool:
        return name in self.record.fields or any(field.name == name and not field.optional for field in self.fields)

    def field(self, name: str, sign: int = 1, needed: bool = False) -> Term:
        return Term(name.replace("_", " "), sign, [self.slots[name]] if name in self.slots else [], needed=needed)

    def taxes(self, part: str) -> Term:
        keys = (self._keys.get(f"tax/{at}/{part}") for at in range(len(self.record.taxes)))
        return Term("tax" if part == "amount" else f"tax {part}", slots=[key for key in keys if key])

    def tax(self) -> Term:
        if self.has("tax") or not self.record.taxes:
            return self.field("tax")
        printed = self.taxes("amount")
        complete = len(printed.slots or ()) == len(self.record.taxes)
        return printed if complete else Term("tax", constant=plain(tax_of(self.record)))

    def named(self, term: str) -> Term:
        """A term as a template's check writes it."""
        name, sign = term.lstrip("-"), -1 if term.startswith("-") else 1
        table, _, column = name.partition(".")
        if CONSTANT.fullmatch(name):
            return Term("constant", sign, constant=name)
        if not column:
            return self.field(name, sign)
        if table == "taxes":
            return replace(self.taxes(column), sign=sign)
        rows = Term(f"{table} {column}".replace("_", " "), sign, table=None if table == "rows" else table)
        return replace(rows, count=True) if column == "count" else replace(rows, column=column)


def _statement(terms: _Terms) -> Iterator[Sum]:
    sides = [Term(f"money {side}", column=side) for side in ("in", "out")]
    opening = replace(terms.field("opening_balance", needed=True), opening=True)
    yield Sum("closing balance", [opening, *sides], terms.field("closing_balance"))
    for side in sides:
        yield Sum(side.label, [replace(side, label="rows")], terms.field(f"money_{side.column}"))
        counted = replace(side, label="rows", count=True)
        yield Sum(f"count of {side.label}", [counted], terms.field(f"count_{side.column}"))


def _invoice(terms: _Terms) -> Iterator[Sum]:
    rows, field = Term("sum of rows", column="amount"), terms.field
    adjusted, extra = (
        [rows, field("freight"), field("adjustment"), field("discount", -1)],
        [terms.tax(), field("rounding")],
    )
    if terms.record.rules.gross:
        yield Sum("total", adjusted, field("total"))
    elif terms.has("net"):
        yield Sum("net", adjusted, field("net"))
    else:
        yield Sum("total", [*adjusted, *extra], field("total"))
    yield Sum("subtotal", [rows], field("subtotal"))
    if terms.has("net"):
        yield Sum("net plus tax", [field("net", needed=True), *extra], field("total"))
    if terms.has("total"):
        yield Sum("amount due", [field("total", needed=True), field("paid", -1)], field("amount_due"))


def _formulas(terms: _Terms) -> Iterator[Sum]:
    """Products, which are rounded, and checks within a row are left to the command."""
    rules = terms.record.rules
    for formula in rules.formulas:
        names = [term.lstrip("-") for term in (*formula.terms, formula.equals)]
        if formula.operation == "sum" and not any(name in rules.columns for name in names):
            parts = [terms.named(term) for term in formula.terms]
            yield Sum(_name(formula), parts, terms.named(formula.equals), f"{formula.tolerance:f}")


def _name(formula: Formula) -> str:
    return f"{' + '.join(formula.terms).replace('+ -', '- ')} = {formula.equals}"


def _table_totals(sheet: Sheet) -> Iterator[Sum]:
    """The last comes first, since that is the grand total. Positions are those of lines, which an added row keeps."""
    figures = [
        Figure(line.kind, line.table, column, ZERO, Cell(slot.key, *slot.place), int(line.at) + 1)
        for line in sheet.lines
        if line.kind == "carried" or line.kind == "subtotal" or line.kind == "total"
        for column, slot in line.slots.items()
        if slot.place and slot.type not in ("text", "date") and not (sheet.statement and column == "balance")
    ]
    for name, figure, start in reversed(list(table_totals(figures, sheet.spots.template.kind))):
        rows = Term("sum of rows", column=figure.column, table=figure.table, between=(start - 1, figure.position - 1))
        yield Sum(name, [rows], Term(name, slots=[figure.cell.text]))


def _trimmed(one: Sum) -> Sum:
    """Without the terms that the template has no field for."""
    return replace(one, terms=[term for term in one.terms if term.slots != [] or term.needed])
