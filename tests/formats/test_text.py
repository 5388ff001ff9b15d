"""A description or a file's name comes back as text, whatever it means in the format."""

import json
from dataclasses import replace
from io import BytesIO
from zipfile import ZipFile

import pytest

from tests.formats import importers
from tests.formats.documents import described, exported, march

FORMULAS = ["=1+1", "+44 20 7946 0000", "-20% outlet", "@SUM(A1)"]
TEXTS = [
    *FORMULAS,
    "#N/A",
    "0012",
    "REF_x000D_1",
    "Two  spaces",
    'Say "when", \\ and \\" \\',
    "Fish & <Chips> </STMTTRN> ]]>",
    "* (12) ! starred | piped",
    "Rent ; date:2020-01-01 [2020-01-01]",
    "#tag ^link",
    "Żółć 東京 ₹ 🙂",
    "&" * 40,
    "",
]
BROKEN = {
    "Rent\n2025-03-02 open Assets:Other\r\n=1+1": "Rent 2025-03-02 open Assets:Other =1+1",
    "Rent\r=1+1": "Rent =1+1",
    "Nul\x00 escape\x1b[2J\u2028tab\there": "Nul\ufffd escape\ufffd[2J tab here",
}
ON_ONE_LINE = {text: text for text in TEXTS} | BROKEN


@pytest.fixture(scope="module")
def plain():
    return march()


@pytest.mark.parametrize(("text", "expected"), ON_ONE_LINE.items())
def test_the_importers_read_it_back(plain, text, expected):
    document = replace(described(plain, text), file=f"{text}.pdf")

    rows = importers.hledger_rows(exported("hledger", document))
    assert [row["tdescription"] for row in rows] == [expected.replace(";", "；"), "Books", "Salary"]
    assert (rows[0]["tdate"], rows[0]["tstatus"]) == ("2025-03-02", "Cleared")
    assert [name for name, _ in rows[0]["ttags"]] == ["file", "page"]

    rows, _, errors = importers.beancount(exported("beancount", document))
    assert ([row.narration for row in rows], errors) == ([expected, "Books", "Salary"], [])
    assert (rows[0].meta["file"], rows[0].tags, rows[0].links) == (f"{expected}.pdf", set(), set())

    (statement,) = importers.ofx(exported("ofx", document))
    assert [row.memo or row.name or "" for row in statement.transactions] == [expected, "Books", "Salary"]

    cell = importers.workbook(exported("xlsx", document))["Rows"]["B2"]
    assert (cell.value or "", cell.quotePrefix) == (expected, text in FORMULAS)
    assert cell.data_type == "s" or not text

    assert json.loads(exported("json", document))["documents"][0]["rows"][0]["description"] == text


@pytest.mark.parametrize("text", ON_ONE_LINE)
@pytest.mark.parametrize(
    ("format", "column"),
    [("csv", "description"), ("excel-eu", "description"), ("quickbooks", "Description"), ("ynab", "Payee")],
)
def test_no_csv_cell_is_a_formula(plain, format, column, text):
    rows = importers.csv_rows(exported(format, described(plain, text)), delimiter=";" if format == "excel-eu" else ",")
    expected = f"'{text}" if text in FORMULAS else ON_ONE_LINE[text]
    assert [row[column] for row in rows] == [expected, "Books", "Salary"]


def test_a_workbook_holds_no_character_code(plain):
    with ZipFile(BytesIO(exported("xlsx", described(plain, "REF_x000D_1")))) as file:
        assert not any(b"_x000D_" in file.read(name) for name in file.namelist())


def test_a_heading_is_text_too(plain):
    assert exported("csv", plain, columns=(("amount", "=Sum"),)).startswith(b"'=Sum\n-40.00\n")
    assert importers.workbook(exported("xlsx", plain, columns=(("amount", "=Sum"),)))["Rows"]["A1"].data_type == "s"


@pytest.mark.parametrize("format", ["csv", "json", "xlsx", "hledger", "beancount"])
def test_a_file_name_that_is_no_unicode_is_written(plain, format):
    file = exported(format, replace(plain, file="m\udce4rz.pdf"))
    text = importers.sheet_rows(file)[0]["file"] if format == "xlsx" else file.decode()
    assert "m?rz.pdf" in text.replace("\ufffd", "?")
