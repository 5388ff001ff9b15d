"""These records hold what was read from a document, and what a check says about it."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, Literal, NamedTuple

from .checks import Check

Value = Decimal | datetime.date | str
Box = tuple[float, float, float, float]
"""A box gives left, top, right and bottom, in points from the page's top left corner."""
Kind = Literal["statement", "invoice", "table"]
Status = Literal["reconciled", "failed", "unchecked", "error"]
FigureKind = Literal["carried", "subtotal", "total"]

ZERO = Decimal(0)
OCR_METHODS = ("ocr", "ocr-layer")
"""These methods mark text that was recognised in a picture, by us or by whoever made the file. It may be misread."""
XML_METHOD = "xml"
NO_PAGE = 0
"""An XML file has no pages. Its cells have this number and an empty box, which the outputs leave out."""


def enclose(boxes: Iterable[Box]) -> Box:
    """Return the smallest box that holds all of these."""
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


class Cell(NamedTuple):
    """A cell is a piece of printed text with its place on the page."""

    text: str
    page: int
    box: Box
    method: str = "text"
    stored: Value | None = None
    """This is the typed value behind the text, where the file holds one (a spreadsheet's number or date)."""
    first_reading: str | None = None
    """This is what OCR made of the cell at first, if a second reading replaced it."""
    confidence: float | None = None
    """This is the engine's confidence in that second reading, from 0 to 1."""
    doubt: str = ""
    """This says why the readings of a scanned cell do not settle what is printed. A doubt fails the document."""
    engines: tuple[str, ...] = ()
    """These OCR engines read the cell, such as "rapidocr" and "tesseract"."""


@dataclass(frozen=True, slots=True)
class Row:
    """A row is a transaction, an invoice item or a line of a table. A blank or unreadable cell has the value None."""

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
    """A figure is a number that is printed in a table outside its rows: a total, a subtotal or a carried figure."""

    kind: FigureKind
    table: str
    column: str
    value: Decimal
    cell: Cell
    position: int
    """This many of the document's rows are printed before the figure."""


@dataclass(frozen=True, slots=True)
class Tax:
    """This is one line of an invoice's tax summary. Any part may be left unprinted."""

    rate: Decimal | None
    base: Decimal | None
    amount: Decimal | None
    cell: Cell


@dataclass(frozen=True, slots=True)
class Formula:
    """A formula is a template's own check: the sum or product of the terms equals another term."""

    operation: Literal["sum", "product"]
    terms: tuple[str, ...]
    equals: str
    tolerance: Decimal = ZERO


@dataclass(frozen=True, slots=True)
class Rules:
    """The rules are what a template says about checking a document, as opposed to reading it."""

    kind: Kind
    columns: tuple[str, ...] = ()
    percentages: frozenset[str] = frozenset()
    formulas: tuple[Formula, ...] = ()
    newest_first: bool = False
    trusts_oldest_row: bool = False
    """Where only running balances are printed, the oldest row needs no sum: its column or mark gives its sign."""
    gross: bool = False
    days_before: int = 0
    days_after: int = 0
    span_days: int = 35
    prove_order: bool = False
    rounding: str = ROUND_HALF_UP
    tax_tolerance: Decimal = ZERO
    discounts: tuple[tuple[str, str], ...] = ()
    """Each column of percentages that may print money instead is paired with the column that then holds it."""


@dataclass(frozen=True, slots=True)
class Finding:
    """A finding is the outcome of one check. A warning does not pass, and changes no status."""

    name: str
    """The name and the message are for people. Code decides by `check`, `field` and `column`."""
    passed: bool
    message: str = ""
    printed: Value | None = None
    computed: Value | None = None
    cell: Cell | None = None
    row: int | None = None
    """This is the index of the row at fault, from 0."""
    covers: Sequence[int] = ()
    """These are the indexes of the rows whose amounts the printed figure proves."""
    tolerance: Decimal = ZERO
    cause: str = ""
    warning: bool = False
    check: Check = Check.OTHER
    field: str | None = None
    """This names the field that the finding is about, such as `closing_balance`."""
    column: str | None = None
    """This names the column that the finding is about, such as `amount`."""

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
    """A record is one statement, invoice or table as it was read. It holds everything that the checks look at."""

    rules: Rules
    fields: Mapping[str, Value] = field(default_factory=dict)
    field_cells: Mapping[str, Cell] = field(default_factory=dict)
    rows: Sequence[Row] = ()
    figures: Sequence[Figure] = ()
    taxes: Sequence[Tax] = ()
    faults: Sequence[Finding] = ()
    """These findings say what went wrong in reading, such as an unreadable cell or a missing field."""
    unlabelled: frozenset[str] = frozenset()
    """These fields are only the table's first or last balance, wherever the table happened to be cut."""

    def number(self, name: str) -> Decimal | None:
        value = self.fields.get(name)
        return value if isinstance(value, Decimal) else None

    def total(self, column: str, indexes: Iterable[int] | None = None) -> Decimal:
        """Return the sum of a column. `credit` and `debit` are the parts of `amount` printed in those columns."""
        rows = self.rows if indexes is None else (self.rows[index] for index in indexes)
        return sum([value for row in rows if isinstance(value := row.values.get(column), Decimal) and value], ZERO)
