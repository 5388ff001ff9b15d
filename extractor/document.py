"""The result of reading one statement, invoice or table, and its rows as a flat table."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from decimal import Decimal
from operator import attrgetter, methodcaller
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple, Self, TypeVar, overload

from .errors import ProofsumError
from .evidence.clues import Claim
from .templating.names import COLUMNS, LEADING_COLUMNS
from .validators.records import NO_PAGE, Cell, Finding, Kind, Row, Status, Value

if TYPE_CHECKING:
    import pandas

EXIT_STATUS: dict[Status, int] = {"reconciled": 0, "failed": 1, "unchecked": 1, "error": 3}
CORRECTED = "corrected"
"""The method of a cell whose value came from the user."""

CorrectionKind = Literal["cell", "field", "figure", "added row", "struck row", "struck line"]
Flat = dict[str, Value | int | None]

PROVENANCE = ("status", "file", "page", "template", "sha256")
_SIDES = ("debit", "credit")
_FIELDS_BEFORE: dict[Kind, tuple[str, ...]] = {"statement": (), "invoice": ("number", "date"), "table": ()}
_FIELDS_AFTER: dict[Kind, tuple[str, ...]] = {
    "statement": ("currency", "account"),
    "invoice": ("currency",),
    "table": (),
}
_FIELDS_LAST: dict[Kind, tuple[str, ...]] = {"statement": (), "invoice": ("supplier", "type"), "table": ()}
"""These columns follow those of a row's origin, so that every other column stays where programs expect it."""


@dataclass(frozen=True, slots=True)
class Correction:
    """A correction that was made, with its old and new value as text. A blank is empty."""

    kind: CorrectionKind
    was: str
    now: str
    name: str = ""
    """This is the name of the column or field."""
    page: int | None = None
    row: int | None = None
    """The row's number as it was read, from 1."""
    note: str = ""

    def as_json(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value or key in ("was", "now")}


class BankAccount(NamedTuple):
    template: str
    number: str
    """This has the number's letters and digits without a mask, and is empty if none is printed."""
    currency: str
    card: bool
    title: str = ""
    """The user has given the account this name."""

    def __str__(self) -> str:
        return " ".join(filter(None, (self.template, self.number, self.currency)))


class Booking(NamedTuple):
    """A booking is a statement's place in the books. Where some rows do not count, it is not what is printed."""

    account: BankAccount
    start: datetime.date
    end: datetime.date
    balances: tuple[Decimal, Decimal] | None
    """These stand before and after the rows that count."""


_V = TypeVar("_V", Decimal, datetime.date, str)


class _TypedField(Generic[_V]):
    """An attribute that gives the field of its own name, or None if the document has no such field of that type."""

    def __init__(self, value_type: type[_V]) -> None:
        self._type: type[_V] = value_type

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, document: None, owner: type) -> Self: ...
    @overload
    def __get__(self, document: "Document", owner: type) -> _V | None: ...
    def __get__(self, document: "Document | None", owner: type) -> Self | _V | None:
        if document is None:
            return self
        value = document.fields.get(self._name)
        return value if isinstance(value, self._type) else None


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    """A file that holds several accounts, statements or invoices gives one Document for each."""

    file: str
    status: Status
    sha256: str | None = None
    template: str | None = None
    template_version: int | None = None
    kind: Kind | None = None
    error: str | None = None
    fields: Mapping[str, Value] = field(default_factory=dict)
    columns: Sequence[str] = ()
    """The names of the rows' values, in the order in which they are written."""
    rows: Sequence[Row] = ()
    """The rows are in printed order."""
    newest_first: bool = False
    card: bool = False
    """The statement is a credit card's. Its signs are already the holder's."""
    findings: Sequence[Finding] = ()
    claims: Sequence[Claim] = ()
    """These say what no sum proves, such as the currency, each with its evidence."""
    pages: Mapping[int, str] = field(default_factory=dict)
    """The document's page numbers, and how each page was read."""
    corrections: Sequence[Correction] = ()
    """What the user changed before the checks ran. A corrected cell has the method "corrected"."""
    set_aside: Sequence[Cell] = ()
    """These lines stand among or just after the rows and belong to none, as titles, notices and small print do."""
    names: Sequence[str] = field(default=(), repr=False)
    """These stand at the head of an address, as the customer's name does. No output has them."""
    booking: Booking | None = field(default=None, repr=False)
    is_sale: bool = False
    """The books have found that the firm itself issued this invoice."""

    account = _TypedField(str)
    currency = _TypedField(str)
    number = _TypedField(str)
    supplier = _TypedField(str)
    supplier_tax_id = _TypedField(str)
    iban = _TypedField(str)
    type = _TypedField(str)
    period_start = _TypedField(datetime.date)
    period_end = _TypedField(datetime.date)
    statement_date = _TypedField(datetime.date)
    date = _TypedField(datetime.date)
    due_date = _TypedField(datetime.date)
    opening_balance = _TypedField(Decimal)
    closing_balance = _TypedField(Decimal)
    money_in = _TypedField(Decimal)
    money_out = _TypedField(Decimal)
    subtotal = _TypedField(Decimal)
    discount = _TypedField(Decimal)
    freight = _TypedField(Decimal)
    adjustment = _TypedField(Decimal)
    net = _TypedField(Decimal)
    tax = _TypedField(Decimal)
    rounding = _TypedField(Decimal)
    total = _TypedField(Decimal)
    paid = _TypedField(Decimal)
    withheld = _TypedField(Decimal)
    brought_forward = _TypedField(Decimal)
    due_rounding = _TypedField(Decimal)
    amount_due = _TypedField(Decimal)

    @property
    def reconciled(self) -> bool:
        return self.status == "reconciled"

    @property
    def is_xml(self) -> bool:
        """Return whether this was read from an XML file, which has no pages."""
        return NO_PAGE in self.pages

    def to_dataframe(self, *, datetimes: bool = False, floats: bool = False) -> "pandas.DataFrame":
        """Return the rows, with the CSV's columns. Money stays Decimal.

        With `floats`, the columns of numbers are float64 instead, for plots and statistics. Their sums are not exact.
        Dates stay datetime.date, unless `datetimes` asks for datetime64 columns, in which a blank is NaT.
        """
        import numpy
        import pandas

        frame = pandas.DataFrame(list(flat_rows(self)), columns=flat_columns([self]), dtype=object)
        for name in frame.columns if datetimes else ():
            if _holds(datetime.date, name, values := frame[name].tolist()):
                frame[name] = numpy.array(values, dtype="datetime64[s]")  # Nanoseconds would end in 2262.
        for name in frame.columns if floats else ():
            if _holds(Decimal, name, values := frame[name].tolist()):
                frame[name] = numpy.array(values, dtype="float64")
        return frame


class NotReconciledError(ProofsumError):
    """A document is failed or unchecked. `documents` holds all of the file's documents."""

    exit_status = 1

    def __init__(self, message: str, documents: Sequence[Document] = ()) -> None:
        super().__init__(message)
        self.documents = list(documents)


def flat_columns(documents: Sequence[Document]) -> list[str]:
    """Return the columns of one table for all the documents. Several templates share columns of the same name."""
    names: dict[str, None] = {}
    later: dict[str, None] = {}
    corrected = False
    for document in documents:
        if kind := document.kind:
            leading = (*_FIELDS_BEFORE[kind], *LEADING_COLUMNS[kind], *_FIELDS_AFTER[kind])
            names |= dict.fromkeys((*leading, *document.columns))
            later |= dict.fromkeys(_FIELDS_LAST[kind])
        corrected = corrected or has_corrected_rows(document)
    return list(dict.fromkeys([*names, *PROVENANCE, *(["corrected"] if corrected else []), *later]))


def flat_rows(document: Document) -> Iterator[Flat]:
    """Yield each row with every value that can be a column. `flat_columns` names those written by default."""
    both = _SIDES if document.kind == "statement" else ()
    own = {name: None for row in document.rows for name in row.values}
    names = list(dict.fromkeys([*_common_values(document), *own, *both, "id", "page", "corrected"]))
    return (dict(zip(names, values, strict=True)) for values in flat_values(document, names))


def flat_values(
    document: Document, names: Sequence[str], defaults: Mapping[str, Value] | None = None
) -> Iterator[tuple[Value | int | None, ...]]:
    """Yield each row's values in these columns. The `defaults` fill the columns that the document does not have."""
    common = {**(defaults or {}), **_common_values(document)}
    return zip(*(_flat_column(document, name, common.get(name)) for name in names), strict=True)


def _common_values(document: Document) -> Flat:
    fields: Flat = {name: document.fields.get(name) for name in _flat_fields(document)}
    return fields | provenance(document) | dict.fromkeys(document.columns)


def _flat_column(document: Document, name: str, common: Value | int | None) -> Iterator[Value | int | None]:
    rows = document.rows
    if name == "page" and document.is_xml:
        return (None for _ in rows)
    if name in ("id", "page"):
        return map(attrgetter(name), rows)
    if name == "corrected":
        fields, any_made = _corrected_identity(document), bool(document.corrections)
        return ((" ".join([*fields, *corrected_columns(row)]) or None) if any_made else None for row in rows)
    if name in _SIDES and document.kind == "statement":
        return (sides(row)[name] for row in rows)
    return map(methodcaller("get", name, common), map(attrgetter("values"), rows))


def provenance(document: Document) -> Flat:
    template = f"{document.template}@{document.template_version}" if document.template else None
    return {"status": document.status, "file": document.file, "template": template, "sha256": document.sha256}


def sides(row: Row) -> Flat:
    """Return the amount as money out and money in, both unsigned."""
    amount = row.amount
    if amount is None:
        return {"debit": None, "credit": None}
    return {"debit": abs(amount), "credit": None} if amount < 0 else {"debit": None, "credit": amount}


def corrected_columns(row: Row) -> list[str]:
    return [name for name, cell in row.cells.items() if cell.method == CORRECTED]


def has_corrected_rows(document: Document) -> bool:
    """Return whether a correction shows in the flat table: in a row's cell, or in an invoice's number or date."""
    return bool(document.corrections) and (
        bool(_corrected_identity(document)) or any(map(corrected_columns, document.rows))
    )


def corrected_fields(document: Document) -> list[str]:
    return [correction.name for correction in document.corrections if correction.kind == "field"]


def _corrected_identity(document: Document) -> list[str]:
    return [name for name in corrected_fields(document) if document.kind and name in _FIELDS_BEFORE[document.kind]]


def _flat_fields(document: Document) -> tuple[str, ...]:
    kind = document.kind
    return (*_FIELDS_BEFORE[kind], *_FIELDS_AFTER[kind], *_FIELDS_LAST[kind]) if kind else ()


def _holds(wanted: type, column: str, values: Sequence[object]) -> bool:
    """Return whether the values are dates, or decimals. A column with no value at all is judged by its name."""
    if filled := [value for value in values if value is not None]:
        return all(isinstance(value, wanted) for value in filled)
    known = {types.get(column, "text") for types in COLUMNS.values()} - {"text"}
    return bool(known) and ("date" in known) == (wanted is datetime.date)
