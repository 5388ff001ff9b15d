"""A workbook: the rows, each document's fields, the checks and the purchases. Numbers and dates are real ones."""

import datetime
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from decimal import Decimal
from functools import partial
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from lxml.etree import LxmlError
from openpyxl import Workbook
from openpyxl.cell import Cell, WriteOnlyCell
from openpyxl.cell.rich_text import CellRichText
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter
from openpyxl.writer.excel import ExcelWriter

from ..books.books import Books
from ..books.purchases import omission, taxes_by_rate
from ..document import Document, provenance
from ..reading.own_exports import MAKER
from ..validators.records import Value
from . import purchases
from .columns import choose_columns, chosen_rows
from .csv_file import FORMULA_STARTS
from .date_pattern import ISO, DatePattern
from .destination import temporary_folder_error
from .reports import MATCHES, MISSING, SUMMARY, VAT
from .row_text import one_line
from .settings import CannotHoldError, Columns, Settings
from .verdict import status_in_words

Values = Sequence[Value | int | None]

MAX_ROWS = 1_048_575
"""A sheet holds this many rows below its header."""
MAX_DIGITS = 15
"""Excel rounds a number with more digits than this, so such a number is written as text."""
FIRST_YEAR = 1900
"""Excel has no earlier dates."""
_FULL = "the sheets do not fit there"
_PIECE_BYTES = 1 << 20
_MADE = datetime.datetime(1980, 1, 1)
"""This is the earliest time that a zip file holds. The real time would make every run's bytes differ."""
_INSIDE_AN_ESCAPE = re.compile("(?<=_)(?=x[0-9A-Fa-f]{1,4}_)")
"""A spreadsheet reads `_x000D_` as a character's code, unless it is cut into two runs of text."""
_INDENTED = Alignment(horizontal="left", indent=1)
"""Without an indent, a text would touch the number to its left, and the two would read as one."""
_USUAL_WIDTH = 14
_WIDTHS = {
    "description": 56,
    "supplier": 36,
    "payee": 28,
    "other_account": 32,
    "message": 70,
    "file": 36,
    "account": 28,
    "template": 24,
    "check": 24,
    "id": 23,
    "row_ids": 23,
    "reason": 70,
    "files": 50,
    "what": 24,
}
"""The widths are in characters. They are set before the rows are seen, so that the rows need not be kept."""
_CHECK_COLUMNS = ("file", "document", "check", "result", "printed", "computed", "difference", "page", "row", "message")


def write_xlsx(documents: Sequence[Document], settings: Settings, books: Books | None = None) -> Iterator[bytes]:
    """With the `books` that the documents come from, the workbook has their reports too."""
    if (count := sum(len(document.rows) for document in documents)) > MAX_ROWS:
        cause = f"a sheet holds {MAX_ROWS:,} rows, and these are {count:,}."
        raise CannotHoldError(f"{cause} Use -f csv, or -o FOLDER/.", in_python=f'{cause} Use format="csv".')
    columns = choose_columns(documents, settings)
    fields = dict.fromkeys(name for document in documents for name in document.fields)
    overview = list(dict.fromkeys(["file", "status", "rows", *fields, "template", "sha256"]))
    workbook = Workbook(write_only=True)
    add = partial(_add_sheet, workbook, DatePattern(settings.date_format or ISO).number_format)
    with _temporary_files_of(workbook), tempfile.TemporaryFile() as file:
        rows = (row for each in documents for row in chosen_rows(each, columns, bool(settings.columns)))
        add("Rows", columns, rows)
        add("Documents", _named(overview), (_overview(document, overview) for document in documents))
        add("Checks", _named(_CHECK_COLUMNS), (check for document in documents for check in _checks(document)))
        if has_invoices := any(document.kind == "invoice" for document in documents):
            add("Purchases", *_purchases(documents, settings))
        for report in (SUMMARY, *[VAT, MATCHES] * has_invoices, MISSING):
            if lines := books and report.lines(books):
                add(report.title, _named(report.columns), lines)
        _save(workbook, file)
        file.seek(0)
        yield from iter(partial(file.read, _PIECE_BYTES), b"")


@contextmanager
def _temporary_files_of(workbook: Workbook) -> Iterator[None]:
    """Explain a failure to write the temporary files in which openpyxl builds the sheets."""
    try:
        yield
    except (OSError, LxmlError) as error:
        for sheet in workbook.worksheets:
            _abandon(sheet)
        raise temporary_folder_error(getattr(error, "strerror", None) or _FULL) from error


def _abandon(sheet: Any) -> None:
    """Close a sheet's streams. Each would otherwise fail again when it is collected, and print a traceback."""
    for stream in filter(None, (sheet._rows, sheet._writer)):
        with suppress(OSError, LxmlError, StopIteration):
            stream.close()


def _purchases(documents: Sequence[Document], settings: Settings) -> tuple[Columns, Iterator[Values]]:
    """Return the columns and lines of the purchase ledger, with a base and a tax for each rate."""

    def invoices() -> Iterator[Document]:
        passed = (each for each in documents if each.reconciled or settings.allow_unreconciled)
        return (each for each in passed if not (purchases.objection(each) or omission(each)))

    rates = {name for invoice in invoices() for name in taxes_by_rate(invoice)}
    by_rate = sorted(rates, key=lambda name: (Decimal(name.rpartition("_")[2]), "base" not in name))
    names = [*purchases.COLUMNS, *by_rate, *purchases.FURTHER_COLUMNS]
    return _named(names), ([line.get(name) for name in names] for line in map(purchases.purchase_line, invoices()))


def _overview(document: Document, names: Sequence[str]) -> Values:
    values = {
        **document.fields,
        **provenance(document),
        "status": status_in_words(document),
        "rows": len(document.rows),
    }
    return [values.get(name) for name in names]


def _checks(document: Document) -> Iterator[Values]:
    which = document.file, document.fields.get("number") or document.fields.get("account")
    if document.error:
        yield *which, "reading", "error", None, None, None, None, None, document.error
    for made in document.corrections:
        change = f"{made.was!r} to {made.now!r}"
        yield *which, made.name or made.kind, "corrected", None, None, None, made.page, made.row, change
    for finding in document.findings:
        result = "passed" if finding.passed else "warning" if finding.warning else "failed"
        page = finding.cell.page if finding.cell and finding.cell.page else None
        place = page, None if finding.row is None else finding.row + 1
        figures = finding.printed, finding.computed, finding.difference
        yield *which, finding.name, result, *figures, *place, f"{finding.message} {finding.cause}"


def _named(names: Iterable[str]) -> Columns:
    return tuple((name, name) for name in names)


def _add_sheet(workbook: Workbook, date_format: str, title: str, columns: Columns, rows: Iterable[Values]) -> None:
    sheet = workbook.create_sheet(title)
    sheet.freeze_panes = "A2"
    header = []
    for number, (name, heading) in enumerate(columns, 1):
        # The filter's button covers about four characters of the heading.
        width = max(_WIDTHS.get(name, _USUAL_WIDTH), len(heading) + 4)
        sheet.column_dimensions[get_column_letter(number)].width = width
        header.append(_text(sheet, heading))
        header[-1].font = Font(name="Calibri", size=11, bold=True)
        header[-1].alignment = Alignment(horizontal="center")
    sheet.append(header)
    last = 1
    for row in rows:
        sheet.append([_cell(sheet, value, date_format) for value in row])
        last += 1
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(columns))}{last}"


def _cell(sheet: Any, value: Value | int | None, date_format: str) -> Cell | int | None:
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, Decimal):
        return _number(sheet, value)
    if isinstance(value, str) or value.year < FIRST_YEAR:
        return _text(sheet, str(value))
    cell = WriteOnlyCell(sheet, datetime.datetime.combine(value, datetime.time()))
    cell.number_format = date_format
    return cell


def _number(sheet: Any, value: Decimal) -> Cell:
    """Return a number cell made from the digits. Through a float, openpyxl would write 9.95 as 9.949999999999999."""
    digits = f"{value:f}"
    if len(value.as_tuple().digits) > MAX_DIGITS:
        return _text(sheet, digits)
    cell = WriteOnlyCell(sheet, digits)
    cell.data_type = "n"
    decimals = len(digits.partition(".")[2])
    cell.number_format = f"#,##0.{'0' * decimals}" if decimals else "0"
    return cell


def _text(sheet: Any, text: str) -> Cell:
    """Return a cell that is text even if it looks like a formula or `#N/A`, and stays text when it is edited."""
    text = one_line(text)
    runs = _INSIDE_AN_ESCAPE.split(text)
    cell = WriteOnlyCell(sheet)
    cell.value = CellRichText(runs) if len(runs) > 1 else text
    cell.data_type = "s"
    cell.alignment = _INDENTED
    if text.startswith(FORMULA_STARTS):
        cell.quotePrefix = True
    return cell


def _save(workbook: Workbook, file: IO[bytes]) -> None:
    """Write the workbook with fixed times. It is packed a second time, as openpyxl stamps each part with the clock."""
    workbook.properties.creator = MAKER
    workbook.properties.created = workbook.properties.modified = _MADE
    with tempfile.TemporaryFile() as stamped:
        with ZipFile(stamped, "w") as archive:
            ExcelWriter(workbook, archive).save()
        with ZipFile(stamped) as source, ZipFile(file, "w") as target:
            for part in source.infolist():
                timeless = ZipInfo(part.filename, _MADE.timetuple()[:6])
                timeless.compress_type, timeless.file_size = ZIP_DEFLATED, part.file_size
                with source.open(part) as reading, target.open(timeless, "w") as writing:
                    shutil.copyfileobj(reading, writing)
