"""CSV: UTF-8, ISO dates, plain decimals."""

import csv
import io
from collections.abc import Sequence

from ..document import Document
from ..validators.records import Value
from .flat import flat_columns, flat_rows, plain

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_csv(documents: Sequence[Document]) -> bytes:
    out = io.StringIO()
    columns = flat_columns(documents)
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(columns)
    for document in documents:
        writer.writerows([_cell(row.get(name)) for name in columns] for row in flat_rows(document))
    return out.getvalue().encode(errors="replace")


def _cell(value: Value | int | None) -> str | None:
    """An apostrophe keeps a spreadsheet from running text as a formula. Numbers need none."""
    if isinstance(value, str):
        return f"'{value}" if value.startswith(_FORMULA_STARTS) else value
    return plain(value)
