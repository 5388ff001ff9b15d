"""What is pointed at on one document holds on the next, and never makes a document add up that does not."""

import json
from pathlib import Path

import pytest

from tests.paper import paper

from .test_statements import ROWS, month

TRAINING = Path(__file__).parents[2] / "training"


def fields_and_amounts(cli, path):
    (document,) = json.loads(cli("extract", path, "-f", "json").stdout)["documents"]
    return document["fields"], sorted(row["amount"] for row in document["rows"])


@pytest.mark.parametrize(
    ("series", "teacher", "points"),
    [
        ("statements/round-16/pellory-wexham", 0, ["money_in=308.37"]),
        ("statements/round-17/spirecrest-bank", 1, ["money_in=180.00"]),
        ("invoices/round-25/southmail-postal", 0, ["row=524.40"]),
        ("invoices/round-25/rauda-envíos", 1, ["total=588,77", "row=16,37"]),
        ("invoices/round-18/larkway-inn", 0, ["tax=9.68", "tax=3.87"]),
        ("invoices/round-24/tracewick-software", 0, []),
    ],
)
def test_a_series_that_is_pointed_at_once_reads_both_documents(cli, series, teacher, points):
    paths = sorted((TRAINING / series).glob("*.pdf"))
    truths = [json.loads(path.with_suffix(".truth.json").read_text(encoding="utf-8")) for path in paths]
    flags = [part for point in points for part in ("--point", point)]
    assert cli("learn", paths[teacher], "--locale", truths[0]["locale"], *flags).returncode == 0
    for path, truth in zip(paths, truths, strict=True):
        fields, amounts = fields_and_amounts(cli, path)
        assert amounts == sorted(row["amount"] for row in truth["rows"])
        assert (fields.get("total"), fields.get("tax")) == (truth.get("total"), truth.get("tax"))


def test_values_under_unknown_labels_are_found_again_and_are_not_in_the_template(cli, tmp_path):
    head = "Zork   {0}\nBlip   {1}/03/2025\nFlurb  28/03/2025\nOpening balance    100.00"
    for name, values in (("first.pdf", ("QX 7001 22", 10)), ("second.pdf", ("QX 8002 33", 11))):
        (tmp_path / name).write_bytes(paper(month(ROWS, opening=head.format(*values))))
    cli("learn", "first.pdf", "--point", "account=7001", "--point", "period_start=10/03/2025", "--currency", "GBP")
    fields, _ = fields_and_amounts(cli, "second.pdf")
    assert [fields[name] for name in ("account", "period_start", "period_end")] == [
        "QX 8002 33",
        "2025-03-11",
        "2025-03-28",
    ]
    assert "7001" not in next(tmp_path.glob("settings/**/*.json")).read_text()


def test_a_balance_that_the_rows_do_not_lead_to_fails_the_statement(cli, tmp_path):
    (tmp_path / "march.pdf").write_bytes(paper(month(ROWS, closing="Closing balance     85.00\nZork     91.00")))
    assert cli("learn", "march.pdf", "--point", "closing_balance=91.00").returncode == 1


@pytest.mark.parametrize(
    ("point", "cause"),
    [("colour=85.00", "one of these roles"), ("total=99.99", "not printed"), ("due_date=Bakery", "no date")],
)
def test_a_point_that_makes_no_sense_is_refused(cli, tmp_path, point, cause):
    (tmp_path / "march.pdf").write_bytes(paper(month(ROWS)))
    done = cli("learn", "march.pdf", "--point", point)
    assert (done.returncode, cause in done.stderr) == (2, True)


@pytest.mark.parametrize(("typed", "status"), [("1,085.00", 0), ("085.00", 2)])
def test_an_amount_is_found_behind_its_currency_sign_and_not_within_a_larger_one(cli, tmp_path, typed, status):
    rows = ROWS.replace("   80.00", "1,080.00").replace("   85.00", "1,085.00")
    page = month(rows, opening="Opening balance    $1,100.00", closing="Zork     $1,085.00")
    (tmp_path / "march.pdf").write_bytes(paper(page))
    assert cli("learn", "march.pdf", "--currency", "USD", "--point", f"closing_balance={typed}").returncode == status


def test_a_second_tax_that_is_not_pointed_at_does_not_pass_as_an_item(cli):
    path = TRAINING / "invoices/round-18/larkway-inn/issue-0.pdf"
    done = cli("learn", path, "--locale", "en_US", "--point", "tax=9.68")
    assert (done.returncode, "is a tax that stands among the items" in done.stderr) == (1, True)
