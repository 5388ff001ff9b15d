"""Rules, transfers, and accounts that two templates read."""

from dataclasses import replace

import pytest

from proofsum import ProofsumError
from proofsum.books.rules import Rule, Rules, read_rules

from .documents import april, described, exported, march, with_fields
from .importers import beancount, csv_rows, hledger_rows, ofx, run_hledger

RULES = Rules([Rule("RENT", "Café Lettings", "Expenses:Rent", 2), Rule("rent", "Nobody", "Expenses:Other", 3)], None)


def test_the_first_rule_that_fits_sets_the_payee_in_every_format():
    document = with_fields(march(), account="4100")
    rows = csv_rows(exported("csv", document, rules=RULES))
    assert [(row["description"], row["payee"], row["other_account"]) for row in rows[:2]] == [
        ("Rent", "Café Lettings", "Expenses:Rent"),
        ("Books", "", ""),
    ]
    assert csv_rows(exported("xero", document, rules=RULES))[0]["Payee"] == "Café Lettings"
    assert csv_rows(exported("ynab", document, rules=RULES))[0]["Payee"] == "Café Lettings"
    first = ofx(exported("ofx", document, rules=RULES))[0].transactions[0]
    assert (first.name, first.memo) == ("Café Lettings", "Rent")
    (first, *_), _, errors = beancount(exported("beancount", document, rules=RULES))
    assert (first.payee, first.narration, first.postings[1].account, errors) == (
        "Café Lettings",
        "Rent",
        "Expenses:Rent",
        [],
    )


def test_a_counterparty_column_goes_to_the_payee():
    document = march()
    rows = [replace(row, values={**row.values, "counterparty": "Oakum"}) for row in document.rows]
    assert csv_rows(exported("xero", replace(document, rows=rows)))[0]["Payee"] == "Oakum"


@pytest.mark.parametrize(
    "text",
    [
        "match,payee,account\ncafé,Café,Expenses:Food\n",
        "\ufeffMatch;Payee;Account;Notes\r\n;;;\r\ncafé ;Café;Expenses:Food;daily, mostly\r\n",
        'My rules\n\naccount\tmatch\tpayee\n"Expenses:Food"\t"cafe\u0301"\tCafé',
        "sep=;\nmatch;payee;account\ncafé;Café;Expenses:Food",
    ],
)
def test_rules_as_spreadsheets_save_them(tmp_path, text):
    (tmp_path / "rules.csv").write_bytes(text.encode())
    assert [rule[:3] for rule in read_rules(tmp_path / "rules.csv")] == [("café", "Café", "Expenses:Food")]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("match,payee\ncafé,Café".encode("cp1252"), "Save it as CSV UTF-8"),
        (b"rent,Lettings,Expenses:Rent", "no line with the headings"),
        (b"match,payee,account\nrent,Smith, Jones,Expenses:Rent", "line 2: a value has no heading"),
        (b"match,payee,account\n,Smith,Expenses:Rent", "line 2: match is empty"),
    ],
)
def test_rules_that_cannot_be_read_name_the_cause(tmp_path, data, cause):
    (tmp_path / "rules.csv").write_bytes(data)
    with pytest.raises(ProofsumError, match=cause):
        read_rules(tmp_path / "rules.csv")


@pytest.mark.parametrize(("days", "paired"), [(["03"], 2), (["03", "04"], 0), (["09"], 0)])
def test_a_transfer_is_paired_only_if_one_row_fits(days, paired):
    rows = "".join(f"\n03/{day}     Top-up                        40.00" for day in days)
    other = with_fields(march(rows, f"{100 + 40 * len(days)}.00"), account="2")
    assert (
        len(
            hledger_rows(
                exported("hledger", with_fields(described(march(), "Transfer"), account="1"), other), "Transfers"
            )
        )
        == paired
    )


def test_an_account_is_one_whichever_template_read_it():
    months = with_fields(march(), account="4471"), replace(with_fields(april(), account="4471"), template="renamed")
    assert run_hledger(exported("hledger", *months), "balance", "Assets", "-N").stdout.split() == [
        b"90.00",
        b"GBP",
        b"Assets:Bank:Test:4471",
    ]
    two_banks = months[0], replace(with_fields(march("", "100.00"), account="4471"), template="other", file="other.pdf")
    assert len(ofx(exported("ofx", *two_banks))) == 2


def test_a_heading_may_be_written_as_words(tmp_path):
    (tmp_path / "rules.csv").write_text("Match,Account,Needs Invoice,Tax rate\nwages,477,no,No VAT\n")
    (rule,) = read_rules(tmp_path / "rules.csv")
    assert (rule.needs_invoice, rule.tax) == (False, "No VAT")
