"""Read Word tables and Excel sheets as pages of cells. A cell's box counts columns and rows from 0."""

import io
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..errors import InputError
from ..validators.records import Value
from .archive import check_cells
from .excel_values import read_value
from .page import Page, Word, tidy

if TYPE_CHECKING:
    from openpyxl.worksheet.worksheet import Worksheet


def read_workbook(data: bytes) -> list[Page]:
    """Return a page for each visible sheet."""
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
    """Return a page for each table, with the paragraphs before it. The last page also has those after it."""
    check_cells(data)
    import docx

    from . import word_xml

    pages: list[list[Word]] = [[]]
    row, has_table = 0, False
    try:
        blocks = list(word_xml.blocks(docx.Document(io.BytesIO(data)).element.body))
        last_table = max((index for index, block in enumerate(blocks) if word_xml.is_table(block)), default=-1)
        for index, block in enumerate(blocks):
            if has_table and index <= last_table:
                pages.append([])
                row, has_table = 0, False
            if word_xml.is_table(block):
                for table_row in word_xml.rows(block):
                    for column, cell in word_xml.cells(table_row):
                        pages[-1].append(_cell(word_xml.text_of(cell), column, row, cell.grid_span))
                    row += 1
                has_table = True
            else:
                texts = word_xml.text_of(block).split("\t")
                pages[-1] += [_cell(text, column, row) for column, text in enumerate(texts)]
                row += 1
    except Exception as error:  # python-docx passes on whatever its zip and XML parsers raise.
        raise InputError("the Word file is damaged. Open it in Word and save it again.") from error
    return [_page(number, words) for number, words in enumerate(pages, 1)]


def _page(number: int, cells: list[Word]) -> Page:
    words = [cell for cell in cells if cell.text]
    width, height = max((word.x1 for word in words), default=1), max((word.bottom for word in words), default=1)
    return Page(number, width, height, words, "cells")


def _cell(text: str, column: int, row: int, columns: int = 1, stored: Value | None = None) -> Word:
    return Word(" ".join(tidy(text).split()), column, row, column + columns, row + 1, row, 0, stored)


def _sheet_cells(sheet: "Worksheet", formulas: "Worksheet") -> Iterator[Word]:
    widths = {(area.min_row, area.min_col): area.size["columns"] for area in sheet.merged_cells.ranges}
    # iter_rows() would make every cell up to a stray one in the sheet's far corner: seventeen billion of them.
    for (row, column), cell in sorted(sheet._cells.items()):
        if cell.value is not None:
            text, stored = read_value(cell.value, cell.number_format)
            yield _cell(text, column - 1, row - 1, widths.get((row, column), 1), stored)
        elif cell.data_type == "n" and formulas.cell(row, column).data_type == "f":
            raise InputError(
                f"cell {cell.coordinate} of sheet {sheet.title!r} is a formula with no saved value. "
                "Open the file in Excel or LibreOffice and save it, so that the values are stored."
            )
