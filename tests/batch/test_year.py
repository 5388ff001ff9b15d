"""A client's year, from a shoebox of files to one file for each account."""

import datetime
import io
import zipfile
from decimal import Decimal

import pikepdf
import pytest

from samples.drawing import SERIES, render
from tests.formats.importers import csv_rows, hledger_number, hledger_rows, run_hledger
from tests.paper import paper

from .month_end import JANUARY, lay_out, tree

MONTHS = [datetime.date(2025, month, 1) for month in range(1, 13)]
MISSING = 6
SAVINGS = """Quarrybank Mutual Bank

Account number     55013377
Statement period   01/{month:%m/%Y} to {end:%d/%m/%Y}
Opening balance    £{opening:,}
Closing balance    £{closing:,}

Date        {heading}                Amount      Balance
15/{month:%m/%Y}  From account 2207       {moved:>9,}  {between:>11,}
28/{month:%m/%Y}  Service fee                 -1.25  {closing:>11,}"""


def merged(*files):
    whole, parts = pikepdf.new(), [pikepdf.open(io.BytesIO(file)) for file in files]
    for part in parts:
        whole.pages.extend(part.pages)
    whole.save(output := io.BytesIO())
    return output.getvalue()


def zipped(files):
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return output.getvalue()


def year_of(name):
    drawings, opening = [], None
    for month in MONTHS:
        drawings.append(SERIES[name].draw(month.month, month, 7, opening))
        opening = Decimal(drawings[-1].documents[0]["closing_balance"])
    return drawings


@pytest.fixture(scope="module")
def year():
    """The files, and each account's amounts by month. What the current account pays on the 15th arrives in savings."""
    current, card = year_of("thornfield-current"), year_of("meridian-card")
    savings, amounts, opening = [], [], Decimal("5000.00")
    for month, drawing in zip(MONTHS, current, strict=True):
        moved = -next(Decimal(row["amount"]) for row in drawing.rows if "FENWATER" in row["description"])
        end, closing = (
            datetime.date.fromisoformat(drawing.documents[0]["period_end"]),
            opening + moved - Decimal("1.25"),
        )
        figures = {"opening": opening, "moved": moved, "between": opening + moved, "closing": closing}
        heading = "Description" if month.month < 9 else "Particulars"
        savings.append(paper(SAVINGS.format(month=month, end=end, heading=heading, **figures)))
        amounts.append([str(moved), "-1.25"])
        opening = closing
    files = {f"savings/{number:02}.pdf": data for number, data in enumerate(savings, 1)}
    files |= {f"card {number}.pdf": render(drawing) for number, drawing in enumerate(card, 1)}
    files["spring.pdf"] = merged(*map(render, current[:4]))
    files["download.zip"] = zipped({f"{at}.pdf": render(current[at]) for at in range(4, 12)} | {"readme.txt": b"Hello"})
    files["again.pdf"] = render(current[7])
    expected = {
        "41002207-GBP": [[row["amount"] for row in drawing.rows] for drawing in current],
        "55013377-GBP": amounts,
        f"{card[0].documents[0]['account'][-4:]}-USD": [[row["amount"] for row in drawing.rows] for drawing in card],
    }
    closings = [current[-1].documents[0]["closing_balance"], str(opening), card[-1].documents[0]["closing_balance"]]
    return files, expected, closings


def test_three_files_with_every_row_once_and_the_gap_named(cli, tmp_path, year):
    files, expected, _ = year
    lay_out(tmp_path / "shoebox", {name: data for name, data in files.items() if name != f"savings/{MISSING:02}.pdf"})
    command = "extract", "shoebox/", "--learn", "--per", "account", "-f", "xero", "-o", "books/"
    done = cli(*command)
    assert done.returncode == 0, done.stderr
    written = {name: [row["Amount"] for row in csv_rows(data)] for name, data in tree(tmp_path / "books").items()}
    assert written == {
        f"{name}.csv": [
            amount for at, month in enumerate(months, 1) for amount in month if (name[:2], at) != ("55", MISSING)
        ]
        for name, months in expected.items()
    }
    (line,) = [line for line in done.stderr.splitlines() if line.startswith("55013377")]
    assert line.split()[1:6] == ["GBP", "2025-01-01", "2025-12-31", "11", "5,000.00"]
    assert line.endswith("2025-06-01 to 2025-06-30")
    assert "1 file passed over" in done.stderr

    edited = tmp_path / "books/41002207-GBP.csv"
    edited.write_text("Date,Amount\n2025/01/01,1.00\n")
    lay_out(tmp_path / "shoebox", files)
    assert "has been changed" in cli(*command).stderr
    assert edited.read_text() == "Date,Amount\n2025/01/01,1.00\n"
    assert len(csv_rows((tmp_path / "books/55013377-GBP.csv").read_bytes())) == 24


def test_the_ledgers_hold_and_no_transfer_is_income(cli, tmp_path, year):
    files, _, closings = year
    lay_out(tmp_path / "shoebox", files)
    (tmp_path / "rules.csv").write_text(
        "match,payee,account\nservice FEE,Quarrybank,Expenses:Bank\nzebra,,Expenses:Zoo\n"
    )
    done = cli(
        "extract", "shoebox", "--learn", "--per", "account", "-f", "hledger", "--rules", "rules.csv", "-o", "books/"
    )
    assert done.returncode == 0, done.stderr
    assert "'zebra' (line 3)" in done.stderr
    journals = list(tree(tmp_path / "books").values())
    books = b"".join(journals)
    assert [run_hledger(journal, "check", "-s").stderr for journal in (*journals, books)] == [b""] * 4
    assert hledger_rows(books, "Income", "desc:From account") == []
    transfers = [hledger_number(each["tpostings"][1]["pamount"][0]) for each in hledger_rows(books, "Transfers")]
    assert (len(transfers), sum(transfers)) == (24, 0)
    assert run_hledger(books, "payees", "Expenses:Bank").stdout == b"Quarrybank\n"
    balances = run_hledger(books, "balance", "Assets:Bank", "Liabilities", "-N").stdout.decode().splitlines()
    assert sorted(line.split()[0] for line in balances) == sorted(closings)


def test_a_zip_is_read_like_a_folder_and_writes_nowhere_else(cli, tmp_path):
    inner = zipped({"../../up.pdf": JANUARY.read_bytes(), "__MACOSX/._up.pdf": b""})
    lay_out(tmp_path / "in", {"year.zip": zipped({"bank/inner.zip": inner})})
    assert cli("extract", "in", "-o", "out/").returncode == 0
    assert sorted(tree(tmp_path)) == ["in/year.zip", "out/year/bank/inner/up.csv"]
    assert cli("check", "in/year.zip/bank/inner.zip/up.pdf").returncode == 0


@pytest.mark.parametrize(
    ("data", "variable", "cause"),
    [
        (zipped({"a.pdf": b"x" * 999})[:-30], "", "cut off or damaged"),
        (zipped({"a.pdf": b"", "b.pdf": b""}), "PROOFSUM_MAX_ZIP_FILES", "more than 1 files"),
        (zipped({"a.pdf": b"x" * 2_000_000}), "PROOFSUM_MAX_ZIP_MB", "more than 1 MB"),
        (zipped({"a.zip": zipped({"a.pdf": b""})}), "PROOFSUM_MAX_ZIP_DEPTH", "levels of ZIPs"),
    ],
    ids=["damaged", "many", "large", "deep"],
)
def test_a_zip_that_cannot_be_read_fails_the_run(cli, tmp_path, monkeypatch, data, variable, cause):
    monkeypatch.setenv(variable or "UNUSED", "1")
    lay_out(tmp_path / "in", {"year.zip": data, "january.pdf": JANUARY})
    done = cli("check", "in")
    assert (done.returncode, cause in done.stderr) == (3, True)
