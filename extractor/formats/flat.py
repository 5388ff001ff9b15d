"""Documents as one flat table: the shape of the CSV, of a sheet and of a DataFrame."""

import datetime
from collections.abc import Iterator, Sequence
from decimal import Decimal

from ..document import Document
from ..template.names import COLUMNS, FIELDS, LEADING_COLUMNS
from ..validators.records import Kind, Row, Value
from .marks import corrected_columns
from .settings import CannotHoldError, Columns

Flat = dict[str, Value | int | None]

PROVENANCE = ("status", "file", "page", "template", "sha256")
_FIELDS_BEFORE: dict[Kind, tuple[str, ...]] = {"statement": (), "invoice": ("number", "date"), "table": ()}
_FIELDS_AFTER: dict[Kind, tuple[str, ...]] = {
    "statement": ("currency", "account"),
    "invoice": ("currency",),
    "table": (),
}
_ALWAYS_KNOWN = {"id", "corrected", *PROVENANCE}.union(*COLUMNS.values(), *FIELDS.values()) - {"sign", "period"}
"""These may be chosen even if no document has them, so that one --columns serves a folder of several banks."""


def flat_columns(documents: Sequence[Document]) -> list[str]:
    """Documents of several templates share the columns of the same name."""
    names: dict[str, None] = {}
    corrected = False
    for document in documents:
        if kind := document.kind:
            leading = (*_FIELDS_BEFORE[kind], *LEADING_COLUMNS[kind], *_FIELDS_AFTER[kind])
            names |= dict.fromkeys((*leading, *document.columns))
        corrected = corrected or _has_corrected_rows(document)
    return [*names, *PROVENANCE, *(["corrected"] if corrected else [])]


def choose_columns(documents: Sequence[Document], chosen: Columns | None) -> Columns:
    """The marks cannot be chosen away: where a row needs one, its column is added."""
    if chosen is None:
        return tuple((name, name) for name in flat_columns(documents))
    known = set(_ALWAYS_KNOWN)
    needed = {"status": False, "corrected": False}
    for document in documents:
        known.update(document.columns, document.fields)
        needed["status"] |= bool(document.rows) and not document.reconciled
        needed["corrected"] |= _has_corrected_rows(document)
    names = [name for name, _ in chosen]
    if unknown := [name for name in names if name not in known]:
        choice = ", ".join(dict.fromkeys([*flat_columns(documents), "id", "debit", "credit"]))
        raise CannotHoldError(f"there is no column {unknown[0]!r}. --columns takes a field's name, or: {choice}.")
    return (*chosen, *((name, name) for name, wanted in needed.items() if wanted and name not in names))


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


def chosen_rows(document: Document, columns: Columns, with_fields: bool) -> Iterator[list[Value | int | None]]:
    """Only chosen columns fall back on a field: else an invoice's discount would fill another's discount column."""
    fields = document.fields if with_fields else {}
    for row in flat_rows(document):
        yield [row[name] if name in row else fields.get(name) for name, _ in columns]


def provenance(document: Document) -> Flat:
    template = f"{document.template}@{document.template_version}" if document.template else None
    return {"status": document.status, "file": document.file, "template": template, "sha256": document.sha256}


def sides(row: Row) -> Flat:
    """The amount as money out and money in, both unsigned."""
    amount = row.amount
    if amount is None:
        return {"debit": None, "credit": None}
    return {"debit": abs(amount), "credit": None} if amount < 0 else {"debit": None, "credit": amount}


def plain(value: Value | int | None) -> str | None:
    """ISO dates, and decimals with no exponent."""
    if isinstance(value, Decimal):
        return f"{value:f}"
    return value.isoformat() if isinstance(value, datetime.date) else None if value is None else str(value)


def _has_corrected_rows(document: Document) -> bool:
    return bool(document.corrections) and any(map(corrected_columns, document.rows))
