"""Compare a file's rows with those that the user expects, which are in NAME.csv beside NAME.pdf."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ..books.saved_csv import normal, read_saved_csv
from ..document import PROVENANCE, Document, flat_columns, flat_rows
from ..errors import InputError
from ..formats.csv_file import write_csv
from ..formats.destination import Writer
from ..formats.file_types import FileType
from ..formats.registry import keys_of_rows
from ..formats.settings import Settings
from ..notation.plain import plain
from ..validators.records import Value

MAX_DIFFERENCES = 5
"""Only this many differences are listed, since one row too many or too few makes every later row differ."""
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_NOT_OURS = "If it is not meant as the expected rows, move it or give --no-expected."
_NOT_COMPARED = (*PROVENANCE, "corrected")
_ON_REQUEST = ("id", "debit", "credit")
_Row = Mapping[str, Value | int | None]


class _Table(NamedTuple):
    columns: list[str]
    rows: list[tuple[int, list[str]]]
    """Each row comes with the number of its line."""
    delimiter: str
    has_own_headings: bool
    """The headings are spelt as proofsum writes them. A bank's own download has capitals, as in Date."""


def beside(path: Path) -> Path:
    lower, upper = path.with_suffix(".csv"), path.with_suffix(".CSV")
    return next(filter(os.path.exists, (lower, upper)), lower)


def differences(path: Path, documents: Sequence[Document]) -> list[str]:
    """Return a line for each difference. Only the file's own columns count, and not those of a row's origin.

    Raises InputError for a file that is no list of these documents' rows.
    """
    table = _read(path, _known_columns(documents))
    rows = [{**_totals(document), **row} for document in documents for row in flat_rows(document)]
    found = list(islice(_cell_differences(path, table, rows), MAX_DIFFERENCES))
    if len(rows) != len(table.rows):
        return [f"{path} has {len(table.rows)} rows, and {len(rows)} were read", *found[:1]]
    return found


def update(path: Path, documents: Sequence[Document], writer: Writer) -> bool:
    """Write the expected rows unless the file agrees with them, and return whether it was written.

    An existing file keeps its columns. One with other headings, such as a bank's own CSV, raises InputError.
    """
    columns = [name for name in _known_columns(documents) if name not in _NOT_COMPARED]
    if os.path.lexists(path):
        if not differences(path, documents):
            return False
        table = _read(path, _known_columns(documents))
        if not table.has_own_headings:
            raise InputError(f"{path} has other rows, and was kept: --update did not write its headings. {_NOT_OURS}")
        columns = list(filter(None, table.columns))
    settings = Settings(format="csv", columns=tuple(zip(columns, columns, strict=True)))
    writer.write(path, write_csv(documents, settings), FileType.CSV, "--update", rows=keys_of_rows(documents, settings))
    return True


def _known_columns(documents: Sequence[Document]) -> list[str]:
    return list(dict.fromkeys([*flat_columns(documents), *(name for each in documents for name in _totals(each))]))


def _totals(document: Document) -> _Row:
    """An invoice's rows do not show its tax or its charges, so these fields are pinned beside them."""
    return {name: document.fields.get(name) for name in ("net", "tax", "total") if document.kind == "invoice"}


def _read(path: Path, known: Sequence[str]) -> _Table:
    lines, delimiter = read_saved_csv(path, _NOT_OURS)
    if not lines:
        raise InputError(f"{path} is empty. Remove it, and write it again with --update.")
    (number, headings), *rows = lines
    columns = ["_".join(heading.lower().split()) for heading in headings]
    for heading, name in zip(headings, columns, strict=True):
        if name and name not in (*known, *_ON_REQUEST, *_NOT_COMPARED):
            names = ", ".join(name for name in known if name not in _NOT_COMPARED)
            raise InputError(f"{path}, line {number}: {heading!r} is none of the columns {names}. {_NOT_OURS}")
    if not set(columns) - {"", *_NOT_COMPARED}:
        raise InputError(f"{path}, line {number}: there is no column to compare. {_NOT_OURS}")
    for number, cells in rows:
        cells += [""] * (len(columns) - len(cells))
        if any(cell.strip() for at, cell in enumerate(cells) if at >= len(columns) or not columns[at]):
            raise InputError(f"{path}, line {number}: a value has no heading. Quote any that holds {delimiter!r}.")
    return _Table(columns, rows, delimiter, [heading.strip() for heading in headings] == columns)


def _cell_differences(path: Path, table: _Table, rows: Sequence[_Row]) -> Iterator[str]:
    for (number, cells), row in zip(table.rows, rows, strict=False):
        for name, cell in zip(table.columns, cells, strict=False):
            value, text = row.get(name), normal(cell)
            if name and name not in _NOT_COMPARED and not _agrees(text, value, table.delimiter):
                found = f"expected {text!r}, read {plain(value) or ''!r}"
                yield f"{path}, line {number}, {name}: {found}{_advice(text, value)}"


def _agrees(text: str, value: Value | int | None, delimiter: str) -> bool:
    """Return whether a cell has the value. A spreadsheet may have dropped zeros or written a decimal comma."""
    if isinstance(value, Decimal):
        text = (text.replace(",", ".") if delimiter == ";" else text).replace("\N{MINUS SIGN}", "-")
        return bool(_NUMBER.fullmatch(text)) and Decimal(text) == value
    read = normal(plain(value) or "")
    return text in (read, f"'{read}")


def _advice(text: str, value: Value | int | None) -> str:
    if text and isinstance(value, date) and not _ISO_DATE.fullmatch(text):
        return ". Write dates as YYYY-MM-DD"
    if text and isinstance(value, Decimal) and not _NUMBER.fullmatch(text):
        return ". Write numbers like -1234.56"
    return ""
