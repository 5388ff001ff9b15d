"""A fictional firm's year. `answers.json` comes from the values that drew it."""

import json
import shutil
from collections import Counter
from decimal import Decimal
from io import BytesIO
from pathlib import Path

import pytest

import proofsum
from tests.formats import importers

SHOEBOX = Path(__file__).with_name("shoebox")
INVOICES = json.loads((SHOEBOX / "answers.json").read_bytes())["invoices"]


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    """The folder of settings, with the templates for the year."""
    folder = tmp_path_factory.mktemp("settings")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", str(folder))
        assert not proofsum.read_books(SHOEBOX / "2025", learn=True, locale="en_GB").held_back
    return folder


@pytest.fixture(autouse=True)
def learned(settings, private_settings, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(settings))


@pytest.fixture(scope="module")
def books(settings):
    templates = settings / "proofsum/templates"
    return proofsum.read_books(SHOEBOX / "2025", rules=SHOEBOX / "rules.csv", templates=templates)


def exported(books, format, **options):
    proofsum.export(books, file := BytesIO(), format=format, **options)
    return file.getvalue()


def test_one_command_gives_the_workbook(cli, tmp_path):
    done = cli("extract", SHOEBOX / "2025", "--period", "2025", "-o", "books.xlsx")
    assert done.returncode == 0, done.stderr
    file = (tmp_path / "books.xlsx").read_bytes()
    statuses = {line["number"]: line["status"] for line in importers.sheet_rows(file, "Matches")}
    assert [each for each in INVOICES if statuses[each["number"]] not in each["status"].split(" or ")] == []
    assert statuses["AT-4449"] == "no_invoice"
    assert len(importers.sheet_rows(file, "Summary")) == 24
    assert "AT-4449" in importers.sheet_rows(file, "Missing")[0]["message"]
    assert importers.sheet_rows(file, "Tax") and importers.sheet_rows(file, "Purchases")


def test_the_tax_is_that_of_the_answers(books):
    """The answers leave out the till receipts and the XML invoices."""
    numbers = {each["number"] for each in INVOICES}
    expected, found = Counter(), Counter()
    for invoice in INVOICES:
        quarter = f"2025-Q{(int(invoice['date'][5:7]) + 2) // 3}"
        for rate, figures in invoice["rates"].items():
            expected.update({(quarter, rate, at): Decimal(each) for at, each in enumerate(figures)})
    lines = exported([each for each in books.purchases if each.number in numbers], "vat").decode().split()
    for period, _, rate, *figures in (line.split(",") for line in lines[1:]):
        found.update({(period, rate, at): Decimal(each) for at, each in enumerate(figures)})
    assert found == expected


def test_a_payment_clears_its_payable(books):
    journal = exported(books, "hledger")
    assert importers.run_hledger(journal, "check", "--strict").returncode == 0
    report = importers.run_hledger(journal, "balance", "Payable", "Plant", "--no-total").stdout.decode()
    assert sorted(line.split() for line in report.splitlines()) == [
        ["-3205.31", "GBP", "Liabilities:Payable:Ashdown-Timber-Ltd"],  # As its own statement says.
        ["-450.00", "GBP", "Liabilities:Payable:Mara-Lindqvist-Design"],
        ["4450.00", "GBP", "Assets:Plant"],
    ]
    assert importers.beancount(exported(books, "beancount"))[2] == []


def test_a_quarters_ledger_opens_with_what_was_owed(books):
    journal = exported(books, "hledger", period="2025-Q4")
    assert importers.run_hledger(journal, "check", "--strict").returncode == 0
    report = importers.run_hledger(journal, "balance", "Payable", "--no-total").stdout.decode()
    assert [line.split()[0] for line in report.splitlines()] == ["-3205.31", "-450.00"]
    assert importers.beancount(exported(books, "beancount", period="2025-Q3"))[2] == []


def test_the_next_month_goes_on_from_the_year_and_has_no_sale_among_its_purchases(cli, books):
    options = "-f", "hledger", "--rules", SHOEBOX / "rules.csv"
    month = cli("extract", SHOEBOX, "--period", "2026-01", "--no-opening", *options)
    journal = exported(books, "hledger") + month.stdout.encode()
    assert importers.run_hledger(journal, "check", "--strict").returncode == 0
    assert month.stdout.count("HARTLEY HOMES") == 1  # An interim statement has it too.
    year = cli("extract", SHOEBOX, "--period", "2025", "-f", "purchases")
    assert "Wren" not in year.stdout
    assert "sales-101.pdf (101) was left out: it is a sale" in year.stderr


def test_a_year_without_its_first_and_last_month_has_two_gaps(cli):
    months = sorted((SHOEBOX / "2025/bank").iterdir())[1:-1]
    assert cli("check", *months, "--strict").returncode == 0
    done = cli("check", *months, "--strict", "--period", "2025")
    assert done.returncode == 1
    assert "2025-01-01 to 2025-01-31, 2025-12-01 to 2025-12-31" in done.stderr


def test_a_format_for_statements_passes_over_a_folders_invoices(cli, tmp_path):
    done = cli("extract", SHOEBOX / "2025", "--per", "account", "-f", "xero", "-o", "books/")
    assert done.returncode == 0, done.stderr
    assert "31 invoices were left out" in done.stderr
    assert sorted(path.name for path in (tmp_path / "books").glob("*.csv")) == ["4417-GBP.csv", "73019284-GBP.csv"]
    assert cli("extract", SHOEBOX / "2025/mail", "-f", "xero").returncode == 1


def test_a_precoded_statement_leaves_the_payment_of_a_bill_for_xero_to_match(cli, tmp_path):
    (tmp_path / "rules.csv").write_text(
        "match,account,tax_rate\nmill yard,469,No VAT\nashdown,310,20% (VAT on Expenses)\n"
    )
    done = cli("extract", SHOEBOX / "2025/bank", SHOEBOX / "2025/bills", "-f", "xero-precoded", "--rules", "rules.csv")
    lines = done.stdout.splitlines()
    assert lines[0].endswith(",Account code,Tax Rate (Display Name)")
    assert sum(line.endswith(",469,No VAT") for line in lines) == 12
    assert [line.split(",")[1] for line in lines if ",310," in line] == ["-512.40"]  # Its invoice is lost.


def test_the_users_word_decides_and_is_kept(cli, tmp_path, books):
    shutil.copytree(SHOEBOX / "2025", tmp_path / "year")
    (row,) = (each.row_ids[0] for each in books.matches if "ON ACCOUNT" in each.supplier)
    assert cli("decide", "year", "--paid", f"AT-4452={row}", "--unpaid", "Q-301").returncode == 0
    matches = {each.number: (each.status, each.paid) for each in proofsum.read_books(tmp_path / "year").matches}
    assert (matches["AT-4452"], matches["Q-301"]) == (("part_paid", 300), ("unpaid", 0))
    assert cli("decide", "year", "--forget", "--unpaid", "Q-301").stderr == f"AT-4452 is paid by {row}.\n"


def test_a_rule_may_say_that_a_payee_needs_no_invoice(tmp_path, books):
    (tmp_path / "rules.csv").write_text("match,needs_invoice\nsalary,No\n")
    assert b"SALARY" in exported(books, "matches")
    assert b"SALARY" not in exported(books, "matches", rules=tmp_path / "rules.csv")
