"""Documents as one flat table: the shape of the CSV and of a DataFrame."""

import datetime
from collections.abc import Iterator, Sequence
from decimal import Decimal

from ..document import Document
from ..template.names import LEADING_COLUMNS
from ..validators.records import Kind, Value

PROVENANCE = ("status", "file", "page", "template", "sha256")
_FIELDS_BEFORE: dict[Kind, tuple[str, ...]] = {"statement": (), "invoice": ("number", "date"), "table": ()}
_FIELDS_AFTER: dict[Kind, tuple[str, ...]] = {
    "statement": ("currency", "account"),
    "invoice": ("currency",),
    "table": (),
}


def flat_columns(documents: Sequence[Document]) -> list[str]:
    """Documents of several templates share the columns of the same name."""
    names = [
        name
        for document in documents
        if (kind := document.kind)
        for name in (*_FIELDS_BEFORE[kind], *LEADING_COLUMNS[kind], *_FIELDS_AFTER[kind], *document.columns)
    ]
    return list(dict.fromkeys([*names, *PROVENANCE]))


def flat_rows(document: Document) -> Iterator[dict[str, Value | int | None]]:
    names = (*_FIELDS_BEFORE[document.kind], *_FIELDS_AFTER[document.kind]) if document.kind else ()
    common = {name: document.fields.get(name) for name in names} | {
        "status": document.status,
        "file": document.file,
        "template": f"{document.template}@{document.template_version}",
        "sha256": document.sha256,
    }
    for row in document.rows:
        yield {**common, **{name: row.values.get(name) for name in document.columns}, "page": row.page}


def plain(value: Value | int | None) -> str | None:
    """ISO dates, and decimals with no exponent."""
    if isinstance(value, Decimal):
        return f"{value:f}"
    return value.isoformat() if isinstance(value, datetime.date) else None if value is None else str(value)
