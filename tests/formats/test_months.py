"""Three months of every sample bank go through the command and the real importers, and all comes back."""

import datetime
import re
from collections import Counter
from decimal import Decimal
from importlib import import_module

import pytest

from samples.drawing import SERIES, render
from tests.formats import importers
from tests.formats.importers import hledger_number

DAY = datetime.timedelta(1)
NAMES = {1: "january", 2: "february", 3: "march"}
"""By name, February comes first."""


def digits(account):
    return re.sub(r"\D", "", account)


class Months:
    def __init__(self, folder):
        self.folder, self.rows, self.statements = folder, [], []
        for series in (name for name, series in SERIES.items() if series.kind == "statement"):
            (folder / series).mkdir()
            closings = []
            for month, name in NAMES.items():
                draw = import_module(f"samples.{series}.draw").draw
                drawing = draw(month, datetime.date(2025, month, 1), None, *closings)
                (folder / series / f"{name}.pdf").write_bytes(render(drawing))
                closings = [Decimal(fields["closing_balance"]) for fields in drawing.documents]
                self.statements += drawing.documents
                self.rows += [{"account": drawing.documents[0]["account"]} | row for row in drawing.rows]

    def transactions(self, spell=str):
        return Counter(
            (digits(row["account"]), row["date"], spell(row["description"]), Decimal(row["amount"]))
            for row in self.rows
        )

    def balances(self, day, name):
        return {
            (digits(each["account"]), datetime.date.fromisoformat(each[day]), Decimal(each[name]))
            for each in self.statements
        }


@pytest.fixture(scope="module")
def months(tmp_path_factory):
    months = Months(tmp_path_factory.mktemp("months"))
    assert set('&;"=É') <= set("".join(row["description"] for row in months.rows))
    return months


@pytest.fixture
def export(months, cli, tmp_path):
    def run(name):
        done = cli("extract", months.folder, "-o", name, "--jobs", "1")
        assert done.returncode == 0, done.stderr
        return (tmp_path / name).read_bytes()

    return run


def test_hledger(months, export):
    journal = export("books.journal")
    assert importers.run_hledger(journal, "check", "--strict").returncode == 0
    rows, running, asserted = Counter(), Counter(), set()
    for entry in importers.hledger(journal):
        posting = entry["tpostings"][0]
        account, assertion = digits(posting["paccount"]), posting["pbalanceassertion"]
        balance = assertion and hledger_number(assertion["baamount"])
        if entry["tcode"]:
            rows[account, entry["tdate"], entry["tdescription"], hledger_number(posting["pamount"][0])] += 1
            running[account, balance] += 1
        elif entry["tdescription"] == "Closing balance":
            asserted.add((account, datetime.date.fromisoformat(entry["tdate"]), balance))
    assert rows == months.transactions(lambda text: text.replace(";", "；"))
    assert asserted == months.balances("period_end", "closing_balance")
    printed = ((digits(row["account"]), Decimal(row["balance"]) if row["balance"] else None) for row in months.rows)
    assert running == Counter(printed)


def test_beancount(months, export, tmp_path):
    rows, balances, _ = importers.beancount(export("books.beancount"))
    checked = importers.bean_check(tmp_path / "books.beancount")
    assert (checked.returncode, checked.stdout, checked.stderr) == (0, "", "")
    assert months.transactions() == Counter(
        (digits(own.account), str(row.meta.get("printed_date", row.date)), row.narration, own.units.number)
        for row in rows
        for own in row.postings[:1]
    )
    mornings = {(digits(each.account), each.date, each.amount.number) for each in balances}
    evenings = {(account, day - DAY, balance) for account, day, balance in mornings}
    assert mornings >= months.balances("period_start", "opening_balance")
    assert evenings >= months.balances("period_end", "closing_balance")


def test_ofx(months, export):
    statements = importers.ofx(export("books.ofx"))
    rows = [(digits(each.account.acctid), row) for each in statements for row in each.transactions]
    assert months.transactions() == Counter(
        (account, str(row.dtposted.date()), row.memo or row.name, row.trnamt) for account, row in rows
    )
    assert len({row.fitid for _, row in rows}) == len(rows)
    last = {
        account: (day, balance) for account, day, balance in sorted(months.balances("period_end", "closing_balance"))
    }
    assert last == {
        digits(each.account.acctid): (each.balance.dtasof.date(), each.balance.balamt) for each in statements
    }
    assert Counter((type(each).__name__, each.curdef) for each in statements) == {
        ("STMTRS", "USD"): 3,
        ("STMTRS", "GBP"): 1,
        ("STMTRS", "EUR"): 1,
        ("STMTRS", "INR"): 1,
        ("CCSTMTRS", "USD"): 1,
    }
    for each in statements:
        assert all(each.transactions.dtstart <= row.dtposted < each.transactions.dtend for row in each.transactions)


def test_xlsx(months, export):
    file = export("books.xlsx")
    rows = importers.sheet_rows(file)
    assert months.transactions() == Counter(
        (digits(row["account"]), str(row["date"].date()), row["description"], Decimal(str(row["amount"])))
        for row in rows
    )
    assert sorted(row["balance"] for row in rows if row["balance"] is not None) == sorted(
        float(row["balance"]) for row in months.rows if row["balance"]
    )
    assert months.balances("period_end", "closing_balance") == {
        (digits(row["account"]), row["period_end"].date(), Decimal(str(row["closing_balance"])))
        for row in importers.sheet_rows(file, "Documents")
    }
    assert {row["result"] for row in importers.sheet_rows(file, "Checks")} == {"passed"}
