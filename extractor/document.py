"""The result of reading one statement, invoice or table, and its rows as a flat table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from .errors import ProofsumError
from .template.names import LEADING_COLUMNS
from .validators.records import Finding, Kind, Row, Status, Value

if TYPE_CHECKING:
    import pandas

EXIT_STATUS: dict[Status, int] = {"reconciled": 0, "failed": 1, "unchecked": 1, "error": 3}
CORRECTED = "corrected"
"""The method of a cell whose value came from the user."""

CorrectionKind = Literal["cell", "field", "figure", "added row", "struck row", "struck line"]
Flat = dict[str, Value | int | None]

PROVENANCE = ("status", "file", "page", "template", "sha256")
_FIELDS_BEFORE: dict[Kind, tuple[str, ...]] = {"statement": (), "invoice": ("number", "date"), "table": ()}
_FIELDS_AFTER: dict[Kind, tuple[str, ...]] = {
    "statement": ("currency", "account"),
    "invoice": ("currency",),
    "table": (),
}


@dataclass(frozen=True, slots=True)
class Correction:
    """A correction that was made, with its old and new value as text. A blank is empty."""

    kind: CorrectionKind
    was: str
    now: str
    name: str = ""
    """Of the column or field."""
    page: int | None = None
    row: int | None = None
    """The row's number as it was read, from 1."""
    note: str = ""

    def as_json(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value or key in ("was", "now")}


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
    """In printed order."""
    newest_first: bool = False
    card: bool = False
    """The statement is a credit card's. Its signs are already the holder's."""
    findings: Sequence[Finding] = ()
    pages: Mapping[int, str] = field(default_factory=dict)
    """The document's page numbers, and how each page was read."""
    corrections: Sequence[Correction] = ()
    """What the user changed before the checks ran. A corrected cell has the method "corrected"."""

    @property
    def reconciled(self) -> bool:
        return self.status == "reconciled"

    def to_dataframe(self) -> "pandas.DataFrame":
        """The rows, with the CSV's columns. Money stays Decimal and dates stay datetime.date."""
        import pandas

        return pandas.DataFrame(list(flat_rows(self)), columns=flat_columns([self]), dtype=object)


class NotReconciledError(ProofsumError):
    """A document is failed or unchecked. `documents` holds all of the file's documents."""

    exit_status = 1

    def __init__(self, message: str, documents: Sequence[Document] = ()) -> None:
        super().__init__(message)
        self.documents = list(documents)


def flat_columns(documents: Sequence[Document]) -> list[str]:
    """Documents of several templates share the columns of the same name."""
    names: dict[str, None] = {}
    corrected = False
    for document in documents:
        if kind := document.kind:
            leading = (*_FIELDS_BEFORE[kind], *LEADING_COLUMNS[kind], *_FIELDS_AFTER[kind])
            names |= dict.fromkeys((*leading, *document.columns))
        corrected = corrected or has_corrected_rows(document)
    return [*names, *PROVENANCE, *(["corrected"] if corrected else [])]


def flat_rows(document: Document) -> Iterator[Flat]:
    """All that can be a column, of which `flat_columns` names the usual part."""
    names = (*_FIELDS_BEFORE[document.kind], *_FIELDS_AFTER[document.kind]) if document.kind else ()
    common: Flat = {name: document.fields.get(name) for name in names}
    common |= provenance(document)
    for row in document.rows:
        yield {
            **common,
            **(sides(row) if document.kind == "statement" else {}),
            **{name: row.values.get(name) for name in document.columns},
            "id": row.id,
            "page": row.page,
            "corrected": " ".join(corrected_columns(row)) or None,
        }


def provenance(document: Document) -> Flat:
    template = f"{document.template}@{document.template_version}" if document.template else None
    return {"status": document.status, "file": document.file, "template": template, "sha256": document.sha256}


def sides(row: Row) -> Flat:
    """The amount as money out and money in, both unsigned."""
    amount = row.amount
    if amount is None:
        return {"debit": None, "credit": None}
    return {"debit": abs(amount), "credit": None} if amount < 0 else {"debit": None, "credit": amount}


def corrected_columns(row: Row) -> list[str]:
    return [name for name, cell in row.cells.items() if cell.method == CORRECTED]


def has_corrected_rows(document: Document) -> bool:
    return bool(document.corrections) and any(map(corrected_columns, document.rows))
