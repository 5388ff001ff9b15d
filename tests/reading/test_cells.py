"""Grids, sheets and Word tables, as people really save them."""

import datetime
import io
import json

import docx
import openpyxl
import pytest

import proofsum
from tests.paper import SAMPLES, expected_rows, paper, read_all, values
from tests.statements import TEMPLATE as STATEMENT

QUARRY = SAMPLES / "quarry-stock/2025-03.xlsx"
TEMPLATE = {
    "kind": "table",
    "columns": {"name": {"heading": "Name"}, "note": {"heading": "Note"}, "amount": {"heading": "Net amount"}},
    "tables": {"rows": {"total": "Total"}},
}


def saved(book):
    book.save(out := io.BytesIO())
    return out.getvalue()


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def as_text(sheet):
    for row in sheet.iter_rows(min_row=6):
        for cell in row:
            if isinstance(cell.value, int | float):
                cell.value = f" {cell.value:,} "
            elif isinstance(cell.value, datetime.date):
                cell.value = f"{cell.value:%d/%m/%Y}"


def unmerged(change):
    def apply(sheet):
        for area in list(sheet.merged_cells.ranges):
            sheet.unmerge_cells(str(area))
        change(sheet)

    return apply


@pytest.mark.parametrize(
    "change",
    [
        as_text,
        unmerged(lambda sheet: (sheet.insert_rows(1, 3), sheet.cell(1, 1, "Printed for the auditor"))),
        unmerged(lambda sheet: (sheet.insert_rows(9, 4), sheet.insert_rows(6))),
        unmerged(lambda sheet: sheet.insert_cols(1)),
        lambda sheet: sheet.parent.create_sheet("Cover", 0),
    ],
    ids=["numbers as text", "title rows", "empty rows", "an empty column", "an empty sheet first"],
)
def test_the_excel_sample_saved_another_way(change):
    book = openpyxl.load_workbook(QUARRY, data_only=True)
    change(book.active)
    (document,) = proofsum.extract(saved(book))
    expected = expected_rows(QUARRY)
    assert values(document, *expected[0]) == [tuple(value or None for value in row.values()) for row in expected]


def test_binary_noise_in_a_sheet_is_not_money():
    book = workbook(["Name", "Note", "Net amount"], ["a", None, 0.1], ["b", None, 0.2], ["Total", None, 0.1 + 0.2])
    (document,) = read_all(saved(book), TEMPLATE)
    assert (document.status, values(document, "amount")) == ("reconciled", ["0.10", "0.20"])


def test_a_statement_in_a_sheet():
    book = workbook(
        ["Period", datetime.date(2025, 3, 1), datetime.date(2025, 3, 31)],
        ["Opening balance", 100],
        ["New balance", 94.5],
        ["Date", "Details", "Amount"],
        [datetime.date(2025, 3, 4), "Shop", -5.5],
    )
    (document,) = read_all(saved(book), STATEMENT)
    assert (document.status, values(document, "date", "amount")) == ("reconciled", [("2025-03-04", "-5.50")])


def test_a_formula_with_no_saved_value_says_what_to_do():
    book = workbook(["Name", "Note", "Net amount"], ["a", None, 1], ["Total", None, "=SUM(C2)"])
    with pytest.raises(proofsum.InputError, match=r"cell C3 .* no saved value.*save it"):
        read_all(saved(book), TEMPLATE)


def test_a_word_table_with_merged_and_empty_cells():
    file = docx.Document()
    file.add_paragraph("Costs")
    rows = [["Name", "Note", "Net\namount"], ["a", "", "1.50"], ["", "", ""], ["b", "x", "2.00"], ["Total", "", "3.50"]]
    table = file.add_table(len(rows), 3)
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    table.cell(4, 0).merge(table.cell(4, 1))
    (document,) = read_all(saved(file), TEMPLATE)
    assert (document.status, values(document, "name", "note")) == ("reconciled", [("a", None), ("b", "x")])


def test_a_ruled_row_is_mended_across_a_page_break():
    pages = (
        " Name   Note       Net\n                   amount\n\n a      first        1.50\n        half",
        " Name   Note       Net\n                   amount\n\n        second\n        half"
        "\n\n Total               1.50",
    )

    def rules(canvas, page):
        canvas.grid([30, 70, 125, 175], [812, 778, 742, 718][: page + 2])

    (document,) = read_all(paper(*pages, extra=rules), TEMPLATE | {"grid": {"snap": 2}})
    assert (document.status, values(document, "note")) == ("reconciled", ["first half second half"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_template_saved_on_windows(tmp_path, encoding):
    path = tmp_path / "mine.json"
    text = json.dumps(json.loads((SAMPLES.parent / "templates/quarry-stock.json").read_bytes()), indent=2)
    path.write_text(text, encoding=encoding, newline="\r\n")
    assert len(proofsum.extract(QUARRY, path)[0].rows) == len(expected_rows(QUARRY))
