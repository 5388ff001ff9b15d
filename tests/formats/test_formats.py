"""Choosing a format, what it refuses, and what stays the same from run to run."""

import re
import zipfile
from dataclasses import replace
from io import BytesIO

import pytest

from proofsum.formats.registry import refusal
from proofsum.formats.settings import Settings
from tests.formats import importers
from tests.formats.documents import ROWS, april, exported, march, parts, with_fields
from tests.paper import SAMPLES
from tests.statements import TEMPLATE

STATEMENT = SAMPLES / "thornfield-current/2025-01.pdf"
INVOICE = SAMPLES / "copperleaf-invoice/2025-01.pdf"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-f qif", "there is no format 'qif'"),
        ("-o out.qif", "shows no known format"),
        ("-f ofx --delimiter ;", "--delimiter does not apply to ofx"),
        ("--delimiter ab", "cannot be the delimiter"),
        ("--date-format %d/%m/%Y", "needs one day, month and year"),
        ("--columns date,amuont -o out.csv", "there is no column 'amuont'"),
        ("-f ofx --bank-id 40-12-76", "at most 9 letters and digits"),
    ],
)
def test_a_wrong_call_names_its_fault_and_writes_nothing(cli, tmp_path, flags, message):
    done = cli("extract", STATEMENT, *flags.split())
    assert (done.returncode, done.stdout, list(tmp_path.iterdir())) == (2, "", [])
    assert message in done.stderr


def test_an_invoice_in_ofx_is_refused_and_the_rest_written(cli, tmp_path):
    done = cli("extract", INVOICE, STATEMENT, "-o", "out.ofx", "--bank-id", "401276", "--account-type", "savings")
    assert done.returncode == 1
    assert "ofx cannot hold this document: it takes statements only, not invoices" in done.stderr
    (statement,) = importers.ofx((tmp_path / "out.ofx").read_bytes())
    assert (statement.account.bankid, statement.account.accttype) == ("401276", "SAVINGS")


def test_a_refusal_names_what_is_missing():
    def reason(format, document):
        return refusal(document, Settings(format=format, allow_unreconciled=True))

    assert "needs the currency" in reason("beancount", march(template=TEMPLATE))
    assert "row 2 has no readable amount" in reason("xero", march(ROWS.replace("12.50", "l2.50")))
    assert "needs a closing balance" in reason("ofx", with_fields(april(), opening_balance=None, closing_balance=None))


def test_hledger_needs_no_currency():
    assert len(importers.hledger_rows(exported("hledger", march(template=TEMPLATE)))) == 3


def test_ids_differ_for_identical_rows_and_survive_a_new_reading():
    def ids():
        twins = march("\n03/02     Fare                          -2.50" * 2, "95.00")
        return [row.fitid for row in importers.ofx(exported("ofx", twins))[0].transactions]

    assert len(set(ids())) == 2
    assert ids() == ids()


def test_one_ofx_list_ends_where_the_next_starts():
    first, second = (importers.ofx(exported("ofx", each))[0].transactions for each in (march(), april()))
    assert first.dtend == second.dtstart


def test_a_month_with_no_rows_gives_its_balance_in_ofx():
    (statement,) = importers.ofx(exported("ofx", march("", "100.00")))
    assert (list(statement.transactions), statement.balance.balamt) == ([], 100)


def test_accounts_in_one_file_stay_apart_when_their_masked_numbers_are_alike():
    current = with_fields(march(), account="xxxx1234")
    savings = replace(with_fields(march("", "100.00"), account="xxxx1234"), sha256=current.sha256)

    def closings(*documents):
        return {each.account.acctid: each.balance.balamt for each in importers.ofx(exported("ofx", *documents))}

    assert closings(current, savings) == {"1234": 97.5, "1234N2": 100}
    assert closings(replace(current, status="failed"), savings) == {"1234N2": 100}
    assert closings(current, replace(with_fields(april(), account="1234"), sha256=current.sha256)) == {"1234": 90}
    assert importers.beancount(exported("beancount", current, savings))[2] == []
    assert len(importers.hledger_rows(exported("hledger", current, savings))) == 3
    assert list(parts("xero", current, savings)) == ["-1234.csv", "-1234N2.csv"]


def test_a_workbook_holds_no_clock():
    file = exported("xlsx", march())
    properties = importers.workbook(file).properties
    years = {part.date_time[0] for part in zipfile.ZipFile(BytesIO(file)).infolist()}
    assert years | {properties.created.year, properties.modified.year} == {1980}


def test_the_manuals_commands_run(cli, tmp_path):
    page = (SAMPLES.parent / "docs/exports.md").read_text(encoding="utf-8")
    commands = re.findall(r"(?m)^proofsum (.*)", page)
    assert commands
    for command in commands:
        done = cli(*(SAMPLES.parent / word if word.startswith("samples/") else word for word in command.split()))
        assert done.returncode == 0, done.stderr
    books = tmp_path / "books.beancount"
    books.write_text('include "january.beancount"\ninclude "february.beancount"\n')
    assert importers.bean_check(books).returncode == 0
