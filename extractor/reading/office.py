"""Word tables and Excel sheets as pages of cells. A cell's box counts columns and rows from 0."""

import datetime
import io
import re
import warnings
from collections.abc import Iterator
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..validators.records import Value
from .archive import check_cells
from .page import Page, Word, tidy

if TYPE_CHECKING:
    from docx.table import Table
    from openpyxl.worksheet.worksheet import Worksheet

EXCEL_DIGITS = 15
"""Excel shows no more significant digits than this. Beyond them is binary noise."""


def read_workbook(data: bytes) -> list[Page]:
    """One page a visible sheet."""
    check_cells(data)
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # About styles and extensions that are not read here.
            values = openpyxl.load_workbook(io.BytesIO(data), data_only=True)
            formulas = openpyxl.load_workbook(io.BytesIO(data))
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise.
        raise InputError("the Excel file is damaged. Open it in Excel and save it again.") from error
    return [
        _page(number, list(_sheet_cells(sheet, formulas[sheet.title])))
        for number, sheet in enumerate(values.worksheets, 1)
        if sheet.sheet_state == "visible"
    ]


def read_word_file(data: bytes) -> list[Page]:
    """One page a table, with the paragraphs before it. Paragraphs after the last table join that one."""
    check_cells(data)
    import docx
    from docx.table import Table

    pages: list[list[Word]] = [[]]
    row, closed = 0, False
    try:
        blocks = list(docx.Document(io.BytesIO(data)).iter_inner_content())
        for index, block in enumerate(blocks):
            if closed and any(isinstance(later, Table) for later in blocks[index:]):
                pages.append([])
                row, closed = 0, False
            if isinstance(block, Table):
                pages[-1] += _table_cells(block, row)
                row, closed = row + len(block.rows), True
            else:
                pages[-1] += [_cell(text, column, row) for column, text in enumerate(block.text.split("\t"))]
                row += 1
    except Exception as error:  # As for openpyxl.
        raise InputError("the Word file is damaged. Open it in Word and save it again.") from error
    return [_page(number, words) for number, words in enumerate(pages, 1)]


def _page(number: int, cells: list[Word]) -> Page:
    words = [cell for cell in cells if cell.text]
    width, height = max((word.x1 for word in words), default=1), max((word.bottom for word in words), default=1)
    return Page(number, width, height, words, "cells")


def _cell(text: str, column: int, row: int, columns: int = 1, stored: Value | None = None) -> Word:
    return Word(" ".join(tidy(text).split()), column, row, column + columns, row + 1, row, 0, stored)


def _table_cells(table: "Table", first_row: int) -> Iterator[Word]:
    seen = set()  # python-docx repeats a merged cell at every place it covers.
    for row, cells in enumerate(table.rows, first_row):
        for column, cell in enumerate(cells.cells, cells.grid_cols_before):
            if cell._tc not in seen:
                seen.add(cell._tc)
                yield _cell(cell.text, column, row, cell.grid_span)


def _sheet_cells(sheet: "Worksheet", formulas: "Worksheet") -> Iterator[Word]:
    widths = {(area.min_row, area.min_col): area.size["columns"] for area in sheet.merged_cells.ranges}
    # iter_rows() would make every cell up to a stray one in the sheet's far corner: seventeen billion of them.
    for (row, column), cell in sorted(sheet._cells.items()):
        if cell.value is not None:
            stored = _stored(cell.value, cell.number_format)
            text = str(cell.value if stored is None else stored)
            yield _cell(text, column - 1, row - 1, widths.get((row, column), 1), stored)
        elif cell.data_type == "n" and formulas.cell(row, column).data_type == "f":
            raise InputError(
                f"cell {cell.coordinate} of sheet {sheet.title!r} is a formula with no saved value. "
                "Open the file in Excel or LibreOffice and save it, so that the values are stored."
            )


def _stored(value: Any, number_format: str) -> Value | None:
    if isinstance(value, datetime.datetime):
        return value.date()
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    number = Decimal(f"{value:.{EXCEL_DIGITS}g}") * (100 if "%" in number_format else 1)
    shown = re.search(r"\.(0+)", number_format)
    return Decimal(f"{number.normalize():f}") + (Decimal(0).scaleb(-len(shown[1])) if shown else 0)
