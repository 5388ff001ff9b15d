"""A learned template is found again, is extended by later months, and is never shadowed by a draft."""

import csv
import io
import json

import pytest

import proofsum
from tests.paper import paper

from .test_command import APRIL, saved
from .test_invoices import TAXED, invoice
from .test_statements import EARLY, ROWS, month

NAME = "quarrybank-mutual-bank-statement.json"
RENAMED = APRIL.replace("Description  ", "Particulars  ").replace("Closing balance", "Balance at end ")


def write(folder, **texts):
    for name, text in texts.items():
        (folder / f"{name}.pdf").write_bytes(paper(text))


def rows(cli, *arguments):
    done = cli("extract", *arguments, "--columns", "id,account,amount")
    assert done.returncode == 0, done.stderr
    return list(csv.DictReader(io.StringIO(done.stdout)))


@pytest.mark.parametrize("command", [("learn",), ("extract", "--learn")])
def test_a_renamed_heading_keeps_the_template_and_the_ids(cli, tmp_path, command):
    write(tmp_path, march=month(ROWS), april=RENAMED)
    cli("learn", "march.pdf")
    before = rows(cli, "march.pdf")
    assert cli(*command, "april.pdf").returncode == 0
    assert saved(tmp_path) == [NAME]
    both = rows(cli, "march.pdf", "april.pdf")
    assert both[:2] == before
    assert (both[2]["account"], both[2]["amount"]) == ("55013377", "-60.00")


def test_a_renamed_account_label_does_not_make_a_second_account(cli, tmp_path):
    write(tmp_path, march=month(ROWS), april=APRIL.replace("Account number", "Account no.   "))
    assert {row["account"] for row in rows(cli, "march.pdf", "april.pdf", "--learn")} == {"55013377"}


def test_a_month_without_money_in_and_out_does_not_drop_their_check(cli, tmp_path):
    sums = "Money in           {}\nMoney out          {}\nClosing balance     85.00"
    write(tmp_path, march=month(ROWS, closing=sums.format(" 5.00", "20.00")), april=APRIL)
    write(tmp_path, lossy=month(ROWS, closing=sums.format("15.00", "30.00")))
    assert cli("learn", "march.pdf", "april.pdf").returncode == 0
    assert cli("extract", "lossy.pdf", "--learn").returncode == 1
    assert cli("check", "lossy.pdf").returncode == 1


def test_a_draft_is_used_only_where_it_is_named(cli, tmp_path):
    write(tmp_path, off=month(ROWS, closing="Closing balance  86.00"), april=APRIL)
    done = cli("learn", "off.pdf")
    assert (done.returncode, "Found 2 rows with a sum of -15.00" in done.stderr) == (1, True)
    (draft,) = saved(tmp_path)
    assert cli("check", "april.pdf").returncode == 3
    assert cli("check", "april.pdf", "-t", draft.removesuffix(".json")).returncode == 0
    assert cli("learn", "april.pdf").returncode == 0
    assert saved(tmp_path) == [draft, NAME]


def test_a_run_goes_back_to_the_file_that_it_could_not_learn(cli, tmp_path):
    write(tmp_path, early=month(EARLY), april=APRIL)
    assert [row["amount"] for row in rows(cli, "early.pdf", "april.pdf", "--learn")] == ["-20.00", "5.00", "-60.00"]


def test_a_second_run_saves_no_second_copy(cli, tmp_path):
    write(tmp_path, nameless=month(ROWS).replace("Quarrybank Mutual Bank", ""))
    assert rows(cli, "nameless.pdf", "--learn") == rows(cli, "nameless.pdf", "--learn")
    assert len(saved(tmp_path)) == 1


def test_a_hint_says_which_figure_is_the_total():
    page = paper(invoice([("Goods", "100.00"), ("Carriage", "20.00"), ("Altogether", "120.00")]))
    assert str(proofsum.extract(page, proofsum.learn(page, total="120,00"))[0].total) == "120.00"
    with pytest.raises(proofsum.ProofsumError, match="prints no such figure"):
        proofsum.learn(page, total="121.00")


def test_a_hint_does_not_explain_away_a_figure_that_disagrees():
    page = paper(invoice([("Goods", "100.00"), ("VAT 20%", "20.00"), ("Please remit", "999.00")]))
    for hint in (None, "100.00"):
        with pytest.raises(proofsum.ProofsumError):
            proofsum.learn(page, total=hint)


def test_an_invoice_that_fails_gets_advice_for_invoices(cli, tmp_path):
    write(tmp_path, off=invoice([*TAXED[:2], ("Total", "121.00")]))
    said = cli("learn", "off.pdf").stderr
    assert ("--total AMOUNT" in said, "month" in said) == (True, False)


def test_a_layout_is_known_on_another_suppliers_invoice(cli, tmp_path):
    page = invoice(TAXED).replace("Description  ", "Code  Article")
    page = page.replace("Oak shelf      ", "A-1   Oak shelf").replace("Bracket      ", "B-2   Bracket")
    write(tmp_path, ours=page, theirs=page.replace("Fernhollow Joinery", "Saltmarsh Ropes"))
    cli("learn", "ours.pdf", "--supplier", "Fernhollow Joinery Ltd")
    (path,) = tmp_path.rglob("*.json")
    template = json.loads(path.read_text())
    template["identify"]["layout"] = ["Article", "Unit price", "Total"]
    path.write_text(json.dumps(template))
    assert cli("check", "theirs.pdf").returncode == 0
