"""CSV, its presets and the workbook."""

import datetime
from dataclasses import replace
from decimal import Decimal

import pytest

import proofsum
from tests.formats import importers
from tests.formats.documents import april, described, exported, march, parts, with_fields
from tests.paper import SAMPLES, expected_rows


@pytest.mark.parametrize(
    ("format", "header", "rent", "salary"),
    [
        ("quickbooks", "Date,Description,Amount", "2025-03-02,Rent,-40.00", "2025-03-09,Salary,50.00"),
        ("xero", "Date,Amount,Payee,Description,Reference", "2025/03/02,-40.00,,Rent,", "2025/03/09,50.00,,Salary,"),
        ("ynab", "Date,Payee,Memo,Outflow,Inflow", "2025-03-02,Rent,Rent,40.00,", "2025-03-09,Salary,Salary,,50.00"),
    ],
)
def test_the_presets(format, header, rent, salary):
    lines = exported(format, april(), march()).decode().split("\r\n")
    assert (lines[0], lines[1], lines[3], len(lines)) == (header, rent, salary, 6)


def test_european_excel():
    file = exported("excel-eu", march())
    assert file.startswith(b"\xef\xbb\xbfdate;description;amount;balance;")
    assert b"\r\n02.03.2025;Rent;-40,00;60,00;GBP;" in file


def test_columns_and_dialect_are_chosen(cli):
    sample = SAMPLES / "thornfield-current/2025-01.pdf"
    flags = ["--delimiter", "tab", "--decimal-mark", ",", "--date-format", "D MMM YY"]
    done = cli("extract", sample, "--columns", "date=Day, debit,credit,period_end", *flags)
    expected = ["Day\tdebit\tcredit\tperiod_end"]
    for row in expected_rows(sample):
        amount = row["amount"].replace(".", ",")
        sides = f"{amount[1:]}\t" if amount.startswith("-") else f"\t{amount}"
        expected.append(f"{int(row['date'][-2:])} Jan 25\t{sides}\t31 Jan 25")
    assert done.stdout.splitlines() == expected


def test_a_decimal_comma_between_commas_is_quoted():
    assert importers.csv_rows(exported("csv", march(), decimal_mark=","))[0]["amount"] == "-40,00"


def test_a_service_takes_one_account_a_file():
    documents = [with_fields(march(), account="11"), with_fields(april(), account="22")]
    with pytest.raises(proofsum.ProofsumError, match=r"one account a file.*-o out/"):
        exported("xero", *documents)
    assert {name: len(importers.csv_rows(file)) for name, file in parts("xero", *documents).items()} == {
        "-11.csv": 3,
        "-22.csv": 1,
    }


@pytest.mark.parametrize(("text", "count"), [("Fare", 1500), ("Fare" * 200, 600)], ids=["lines", "bytes"])
def test_a_long_statement_is_cut_to_the_upload_limits(text, count):
    document = described(april(), text)
    document = replace(document, rows=list(document.rows) * count)
    with pytest.raises(proofsum.ProofsumError, match="at most 1,000 lines and 350 KB"):
        exported("quickbooks", document)
    files = parts("quickbooks", document)
    assert list(files) == ["-part1.csv", "-part2.csv"]
    assert all(len(file) <= 350_000 and file.count(b"\n") <= 1000 for file in files.values())
    assert sum(len(importers.csv_rows(file)) for file in files.values()) == count


def test_a_workbook_has_real_numbers_and_dates_under_a_frozen_header():
    book = importers.workbook(exported("xlsx", march(), date_format="DD/MM/YYYY"))
    assert [(sheet.title, sheet.freeze_panes) for sheet in book] == [
        (title, "A2") for title in ("Rows", "Documents", "Checks", "Summary")
    ]
    date, _, amount, *_ = book["Rows"][3]
    assert (date.value, date.number_format) == (datetime.datetime(2025, 3, 5), r"dd\/mm\/yyyy")
    assert (amount.value, amount.number_format) == (-12.5, "#,##0.00")


def test_a_workbook_says_why_a_document_was_held_back():
    file = exported("xlsx", march(closing="79.50"))
    (failed,) = [row for row in importers.sheet_rows(file, "Checks") if row["result"] == "failed"]
    assert [failed[name] for name in ("check", "printed", "computed")] == ["closing balance", 79.5, 97.5]


def test_what_excel_would_change_is_text():
    document = with_fields(march(), total=Decimal("12345678901234.56"), founded=datetime.date(1899, 12, 31))
    (row,) = importers.sheet_rows(exported("xlsx", document), "Documents")
    assert (row["total"], row["founded"]) == ("12345678901234.56", "1899-12-31")


def test_an_invoice_goes_into_a_workbook():
    sample = SAMPLES / "nordlicht-rechnung/2025-01.pdf"
    rows = importers.sheet_rows(exported("xlsx", *proofsum.extract(sample)))
    assert [(row["description"], row["amount"]) for row in rows] == [
        (row["description"], float(row["amount"])) for row in expected_rows(sample)
    ]
