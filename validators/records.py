"""What was read from a document, and what a check says about it."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, Literal, NamedTuple

from .checks import Check

Value = Decimal | datetime.date | str
Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in points from the page's top left corner."""
Kind = Literal["statement", "invoice", "table"]
Status = Literal["reconciled", "failed", "unchecked", "error"]
FigureKind = Literal["carried", "subtotal", "total"]

ZERO = Decimal(0)
OCR_METHODS = ("ocr", "ocr-layer")
"""Text that was recognised in a picture, by us or by whoever made the file. It may be misread."""


def enclose(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


class Cell(NamedTuple):
    """A piece of printed text and its place."""

    text: str
    page: int
    box: Box
    method: str = "text"
    stored: Value | None = None
    """The typed value behind the text, where the file holds one (a spreadsheet's number or date)."""
    first_reading: str | None = None
    """What OCR made of the cell at first, if a second reading replaced it."""
    confidence: float | None = None
    """Tesseract's confidence in that second reading, from 0 to 1."""
    doubt: str = ""
    """Why the readings of a scanned cell do not settle what is printed. It fails the document."""


@dataclass(frozen=True, slots=True)
class Row:
    """A transaction, an invoice item or a table row. A blank or unreadable cell has the value None."""

    values: Mapping[str, Value | None]
    cells: Mapping[str, Cell]
    table: str = "rows"
    id: str = ""

    def __getitem__(self, column: str) -> Value | None:
        return self.values[column]

    def __reduce__(self) -> tuple[type["Row"], tuple[object, ...]]:
        """A batch pickles every row, and a frozen dataclass's own way to do that is several times slower."""
        return Row, (self.values, self.cells, self.table, self.id)

    def number(self, column: str) -> Decimal | None:
        value = self.values.get(column)
        return value if isinstance(value, Decimal) else None

    @property
    def amount(self) -> Decimal | None:
        return self.number("amount")

    @property
    def balance(self) -> Decimal | None:
        return self.number("balance")

    @property
    def date(self) -> datetime.date | None:
        value = self.values.get("date")
        return value if isinstance(value, datetime.date) else None

    @property
    def description(self) -> str:
        return str(self.values.get("description") or "")

    @property
    def page(self) -> int:
        return min([cell.page for cell in self.cells.values()])

    @property
    def box(self) -> Box:
        page = self.page
        return enclose(cell.box for cell in self.cells.values() if cell.page == page)


@dataclass(frozen=True, slots=True)
class Figure:
    """A number printed inside a table that is no row: a carried figure, a subtotal or a total."""

    kind: FigureKind
    table: str
    column: str
    value: Decimal
    cell: Cell
    position: int
    """How many of the document's rows are printed before it."""


@dataclass(frozen=True, slots=True)
class Tax:
    """One line of an invoice's tax summary. Any part may be left unprinted."""

    rate: Decimal | None
    base: Decimal | None
    amount: Decimal | None
    cell: Cell


@dataclass(frozen=True, slots=True)
class Formula:
    """A template's own check: the sum or product of the terms equals another term."""

    operation: Literal["sum", "product"]
    terms: tuple[str, ...]
    equals: str
    tolerance: Decimal = ZERO


@dataclass(frozen=True, slots=True)
class Rules:
    """What a template says about checking, as opposed to reading."""

    kind: Kind
    columns: tuple[str, ...] = ()
    percentages: frozenset[str] = frozenset()
    formulas: tuple[Formula, ...] = ()
    newest_first: bool = False
    gross: bool = False
    days_before: int = 0
    days_after: int = 0
    span_days: int = 35
    rounding: str = ROUND_HALF_UP
    tax_tolerance: Decimal = ZERO


@dataclass(frozen=True, slots=True)
class Finding:
    """The outcome of one check. A warning does not pass, and changes no status."""

    name: str
    """The name and the message are for people. Code decides by `check`, `field` and `column`."""
    passed: bool
    message: str = ""
    printed: Value | None = None
    computed: Value | None = None
    cell: Cell | None = None
    row: int | None = None
    """The index of the row at fault, from 0."""
    covers: Sequence[int] = ()
    """The indexes of the rows whose amounts the printed figure proves."""
    tolerance: Decimal = ZERO
    cause: str = ""
    warning: bool = False
    check: Check = Check.OTHER
    field: str | None = None
    """The field that the finding is about, such as `closing_balance`."""
    column: str | None = None
    """The column that the finding is about, such as `amount`."""

    @classmethod
    def of(cls, check: Check, passed: bool, message: str = "", *, name: str = "", **details: Any) -> "Finding":
        """Return a finding of this check. It is named after the check, unless a more exact name is given."""
        return cls(name or check.label, passed, message, check=check, **details)

    @property
    def fails(self) -> bool:
        return not (self.passed or self.warning)

    @property
    def is_arithmetic(self) -> bool:
        """Return whether a printed figure was compared with one that was computed from others."""
        return self.computed is not None and self.check is not Check.FIELD_PRINTED_TWICE

    @property
    def difference(self) -> Decimal | None:
        if isinstance(self.printed, Decimal) and isinstance(self.computed, Decimal):
            return self.printed - self.computed
        return None


@dataclass(frozen=True, slots=True)
class Record:
    """One statement, invoice or table as it was read: everything that the checks look at."""

    rules: Rules
    fields: Mapping[str, Value] = field(default_factory=dict)
    field_cells: Mapping[str, Cell] = field(default_factory=dict)
    rows: Sequence[Row] = ()
    figures: Sequence[Figure] = ()
    taxes: Sequence[Tax] = ()
    faults: Sequence[Finding] = ()
    """What went wrong while reading: unreadable cells, unexplained lines, missing fields, and warnings."""
    unlabelled: frozenset[str] = frozenset()
    """The fields that are only the table's first or last balance, wherever the table happened to be cut."""

    def number(self, name: str) -> Decimal | None:
        value = self.fields.get(name)
        return value if isinstance(value, Decimal) else None

    def total(self, column: str, indexes: Iterable[int] | None = None) -> Decimal:
        """The sum of a column. `credit` and `debit` are the parts of `amount` printed in those columns."""
        rows = self.rows if indexes is None else (self.rows[index] for index in indexes)
        return sum([value for row in rows if isinstance(value := row.values.get(column), Decimal) and value], ZERO)
