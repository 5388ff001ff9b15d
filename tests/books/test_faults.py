"""Each of these fictional folders invites books in which something is joined, split, doubled or dropped."""

import csv
import io
import json
import shutil
from pathlib import Path

import pytest

FAULTS = Path(__file__).parents[1] / "faults"


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def extract(cli):
    def run(folder, *options, locale="en_GB"):
        return cli("extract", FAULTS / folder, "--learn", "--locale", locale, "--jobs", "1", *options)

    return run


def files_in(folder):
    return {path.stem: table(path.read_text(encoding="utf-8")) for path in sorted(folder.glob("*.csv"))}


@pytest.mark.parametrize(
    ("case", "locale", "counts"),
    [
        ("collection-account", "en_GB", {"4008-GBP": 6, "7731-GBP": 6}),
        ("mask-changed", "en_US", {"7730014428-USD": 14}),
        ("overlap", "en_GB", {"55810342-GBP": 14}),
        ("replaced-card", "en_GB", {"4008-GBP": 12}),
        ("suffix-joined", "en_US", {"552190CHK-USD": 7, "552190SAV-USD": 4}),
        ("twin-accounts-dropped", "en_US", {"552190A-USD": 4, "552190B-USD": 4}),
        ("two-clients-joined", "en_GB", {"ELLERY-GBP": 7, "PENHALE-GBP": 7}),
    ],
)
def test_each_account_has_one_file_with_each_row_once(extract, tmp_path, case, locale, counts):
    done = extract(case, "--per", "account", "-o", "books/", locale=locale)
    assert done.returncode == 0, done.stderr
    assert {name: len(rows) for name, rows in files_in(tmp_path / "books").items()} == counts
    assert ("are taken for one account" in done.stderr) == (case in ("mask-changed", "replaced-card"))


def test_a_file_for_each_input_has_no_shared_row_either_and_a_second_run_changes_nothing(extract, tmp_path):
    for _ in range(2):
        assert extract("overlap", "-o", "books/").returncode == 0
        assert sum(map(len, files_in(tmp_path / "books").values())) == 14
    assert "moved" not in extract("overlap", "-o", "books/").stderr


@pytest.mark.parametrize(
    ("case", "old", "count", "date"),
    [("reissued-amount", "april.pdf", 6, "2025-04-07"), ("reissued-date", "a-april.pdf", 7, "2025-04-04")],
)
def test_a_statement_and_its_revision_are_held_back_until_the_user_chooses(
    extract, cli, tmp_path, case, old, count, date
):
    folder = shutil.copytree(FAULTS / case, tmp_path / "in")
    done = extract(folder)
    assert (done.returncode, done.stdout) == (1, "")
    assert "Both are held back" in done.stderr
    assert cli("decide", "in", "--leave-out", f"in/{old}").returncode == 0
    rows = table(extract(folder, "--report", "report.json").stdout)
    assert len(rows) == count
    assert [row["date"] for row in rows if "Saffron" in row["description"]] == [date]
    assert [Path(each["file"]).name for each in json.loads((tmp_path / "report.json").read_bytes())["passed_over"]] == [
        old
    ]


def test_a_purchase_and_a_gift_of_one_size_are_no_transfer(extract):
    journal = extract("false-transfer", "-f", "hledger").stdout
    assert "Birthday gift" in journal
    assert "Transfers" not in journal


def test_an_invoice_and_its_receipt_are_one_purchase(extract):
    lines = table(extract("invoice-and-receipt", "-f", "purchases", locale="en_US").stdout)
    assert [(line["type"], line["total"]) for line in lines] == [("invoice", "262.98")]


def test_two_invoices_for_the_same_work_are_two_purchases(extract):
    lines = table(extract("twin-invoices-dropped", "-f", "purchases", locale="de_DE").stdout)
    assert [(line["number"], line["total"]) for line in lines] == [("2025 / 0388", "954.86"), ("2025 / 0389", "954.86")]


def test_a_suppliers_statement_names_the_invoice_that_is_missing(extract, tmp_path):
    folder = shutil.copytree(FAULTS / "supplier-statement", tmp_path / "in")
    assert "missing invoice" not in extract(folder, "-f", "purchases").stderr
    (folder / "b.pdf").unlink()
    assert "lists 10352 for 745.20" in extract(folder, "-f", "purchases").stderr


def test_a_figure_that_was_painted_over_is_shown_with_the_old_one(extract):
    done = extract("painted-over", "--strict")
    assert done.returncode == 1
    assert "'4,710.44' is painted over '2,710.44'" in done.stderr
    assert extract("painted-over").returncode == 0


def test_rows_in_a_second_currency_are_named_as_unchecked(extract):
    done = extract("euro-section", locale="en_US")
    assert (done.returncode, len(table(done.stdout))) == (1, 7)
    assert "unchecked, 2 rows" in done.stderr
