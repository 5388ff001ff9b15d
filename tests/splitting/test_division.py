"""A file is a sequence of documents, and no table of a document's goes unread in silence."""

import json

import pytest

import proofsum
from proofsum.extraction import unread_pages
from proofsum.pipeline import Options
from proofsum.reading.source import load
from proofsum.templating.library import Library
from tests.paper import paper, read_all, values
from tests.statements import HEADER, changed, summary

BANK = changed(identify={"all": ["Alder Bank"]}, fields={"account": {"right_of": "Account"}})
SHOP = "\n03/04     Shop                          -5.00"
MARCH = f"Alder Bank\nAccount  5501\n{summary('95.00')}{HEADER}{SHOP}"
APRIL = (
    f"Alder Bank\nAccount  5501\n{summary('88.00', '95.00', '2025-04-01 to 2025-04-30')}{HEADER}"
    "\n04/04     Bakery                        -7.00"
)
CHAIN = """Birch Mutual
Day            Payee                Out        In       Left
3 Mar 2025     Florist            12.40               487.60
9 Mar 2025     Wages                       300.00     787.60
20 Mar 2025    Garage             80.15               707.45"""
SAVINGS = """Savings 7702
Start of month      900.00
When           What                                                    Sum
3 Mar          Top-up                                                40.00
30 Mar         Interest                                               1.25
End of month        941.25"""
INVOICE = """Quince Joinery
Item                 Hours      Rate       Sum
Shelves                  3     40.00    120.00
Door                     2     35.00     70.00
                               To pay   190.00"""
GERMAN = """Eichen-Kasse
Kontoauszug
Tag            Vorgang                                              Umsatz
03.03.2025     Miete                                               -640,00
11.03.2025     Gehalt                                             1.900,00"""
HARMLESS = {
    "small print": "Terms\nWe charge 12.00 for each letter, and 6.50 for a copy.\nInterest is due above 250.00.",
    "tariff": "Our fees\nService       Fee\nReprint      2.50\nNew card     7.50\nCourier     10.00",
    "rates": """Interest rates
From           Tier                 Above       Rate
1 Feb 2025     Standard          1,000.00      1.25%
1 Mar 2025     Premium           5,000.00      2.10%""",
    "rewards": """Your cashback
Date           Shop                Earned       Total
3 Mar 2025     Florist               0.40        3.40
9 Mar 2025     Garage                1.10        4.50
20 Mar 2025    Grocer                0.25        4.75""",
    "payment slip": "Payment slip\nAmount due       95.00\nMinimum          25.00\nLate fee         12.00",
    "cheque images": "Cheque images\n1041   4 Mar 2025   5.00\n1042   4 Mar 2025   5.00",
    "upcoming": """Upcoming payments
Due            Payee                 Sum      Balance
3 Apr 2025     Gym                 20.00        75.00
9 Apr 2025     Phone               15.00        60.00
12 Apr 2025    Water               11.00        49.00""",
    "scale of interest": """Value          Balance    Days     Product
1 Mar 2025      110.00       3      330.00
4 Mar 2025      105.00      20    2,100.00
24 Mar 2025      90.00       8      720.00
Sum of products                   3,150.00""",
    "summary": "Year so far\nPaid in         700.00\nPaid out        450.00\nDifference      250.00",
}


def extract(tmp_path, *pages, **templates):
    for name, template in (templates or {"alder": BANK}).items():
        (tmp_path / f"{name}.json").write_text(json.dumps({"format": 1} | template))
    return proofsum.extract(paper(*pages), templates=tmp_path, allow_unreconciled=True)


def outline(documents):
    return [(document.status, list(document.pages)) for document in documents]


def ids(documents):
    return [[row.id for row in document.rows] for document in documents]


def test_merged_months_have_the_ids_that_they_have_alone(tmp_path):
    merged = extract(tmp_path, MARCH, "Terms and conditions", APRIL)
    assert outline(merged) == [("reconciled", [1, 2]), ("reconciled", [3])]
    assert ids(merged) == ids([*extract(tmp_path, MARCH), *extract(tmp_path, APRIL)])


def test_a_template_counts_pages_from_each_documents_first(tmp_path):
    fields = {name: spec | {"page": 1} for name, spec in BANK["fields"].items()}
    template = BANK | {"fields": fields, "tables": {"rows": {"pages": [1]}}}
    assert outline(extract(tmp_path, MARCH, APRIL, alder=template)) == [("reconciled", [1]), ("reconciled", [2])]


def test_a_month_that_does_not_add_up_fails_alone(tmp_path):
    documents = extract(tmp_path, MARCH.replace("-5.00", "-6.00"), APRIL)
    assert outline(documents) == [("failed", [1]), ("reconciled", [2])]


def test_a_month_that_lost_its_summary_is_not_left_out(tmp_path):
    documents = extract(tmp_path, MARCH, APRIL.replace("New balance  88.00", ""))
    assert outline(documents) == [("reconciled", [1]), ("failed", [2])]


def test_each_stretch_finds_its_own_template(tmp_path):
    elm = BANK | {"identify": {"all": ["Elm Bank"]}}
    documents = extract(tmp_path, MARCH, MARCH.replace("Alder", "Elm"), APRIL, alder=BANK, elm=elm)
    assert [(one.status, one.template) for one in documents] == [("reconciled", n) for n in ("alder", "elm", "alder")]


def test_another_bank_with_the_same_labels_is_not_read_by_the_first_ones_template(tmp_path):
    documents = extract(tmp_path, MARCH, APRIL.replace("Alder", "Elm"))
    assert outline(documents) == [("reconciled", [1]), ("error", [2])]


@pytest.mark.parametrize("other", [CHAIN, SAVINGS, INVOICE, GERMAN])
def test_an_unread_table_is_an_error_before_or_after_a_statement(tmp_path, other):
    documents = extract(tmp_path, MARCH, other)
    assert outline(documents) == [("reconciled", [1]), ("error", [2])]
    assert documents[1].error.startswith("page 2 holds a table of amounts that was not read: no template matches it.")
    assert outline(extract(tmp_path, other, MARCH)) == [("error", [1]), ("reconciled", [2])]


def test_a_named_template_gives_an_error_for_the_stretch_that_it_does_not_fit():
    documents = read_all(paper(MARCH, CHAIN, APRIL), BANK)
    assert outline(documents) == [("reconciled", [1]), ("error", [2]), ("reconciled", [3])]
    assert '"Alder Bank" is not in the text. Leave out' in documents[1].error


def test_an_unread_table_further_down_the_page_is_offered_for_learning(tmp_path):
    page = f"{MARCH}\nNew balance  95.00\n\n\n{SAVINGS}"
    ending = BANK | {"tables": {"rows": {"end": "New balance"}}}
    assert outline(extract(tmp_path, page, alder=ending)) == [("reconciled", [1]), ("error", [1])]
    ((part,),) = unread_pages(load(paper(page)), Options(), Library([tmp_path]))
    assert [word.text for word in part.words] == SAVINGS.split()


def test_a_table_that_the_template_ignores_is_no_error(tmp_path):
    tables = {"rows": {}, "savings": {"start": "Savings 7702", "ignore": True}}
    assert outline(extract(tmp_path, MARCH, SAVINGS, alder=BANK | {"tables": tables})) == [("reconciled", [1, 2])]


def test_an_ignored_table_does_not_swallow_the_statement_after_it(tmp_path):
    template = BANK | {"tables": {"rows": {}, "daily": {"start": "Daily balances", "ignore": True}}}
    documents = extract(tmp_path, f"{MARCH}\n\nDaily balances\n03/04   95.00", CHAIN, alder=template)
    assert outline(documents) == [("reconciled", [1]), ("error", [2])]


@pytest.mark.parametrize("name", HARMLESS)
def test_what_is_no_document_is_no_error(tmp_path, name):
    ending = BANK | {"tables": {"rows": {"end": "New balance"}}}
    front = f"{MARCH}\nNew balance  95.00\n\n\n"
    assert outline(extract(tmp_path, front, HARMLESS[name], alder=ending)) == [("reconciled", [1, 2])]
    assert outline(extract(tmp_path, front + HARMLESS[name], alder=ending)) == [("reconciled", [1])]


@pytest.mark.parametrize(
    ("title", "account", "status"),
    [("Account  5502", "5502", "reconciled"), ("Holiday pot", "5501", "reconciled"), ("Pot 7702", None, "failed")],
)
def test_a_second_account_on_the_page_shares_the_period(tmp_path, title, account, status):
    second = f"{title}\nOpening balance  20.00\nNew balance  23.00\n{HEADER}\n03/09     Gift{' ' * 27}3.00"
    first, other = extract(tmp_path, f"{MARCH}\n\n\n{second}")
    assert (first.status, values(first, "description")) == ("reconciled", ["Shop"])
    assert (other.status, other.account, values(other, "date")) == (status, account, ["2025-03-09"])


def test_a_statement_whose_sections_are_numbered_apart_stays_one(tmp_path):
    first = f"{MARCH.replace('95.00', '88.00')}\n\n\nPage 1 of 1"
    second = f"{HEADER}\n03/09     Bakery                        -7.00\n\n\nPage 1 of 1"
    assert outline(extract(tmp_path, first, second)) == [("reconciled", [1, 2])]


def test_corrections_count_only_the_documents_that_were_read(tmp_path):
    data = paper(CHAIN, MARCH.replace("-5.00", "-6.00"))
    cell = {"row": 1, "column": "amount", "was": "-6.00", "now": "-5.00"}
    (tmp_path / "fix.json").write_text(json.dumps({"format": 1, "sha256": load(data).sha256, "cells": [cell]}))
    assert outline(read_all(data, BANK, corrections=tmp_path / "fix.json")) == [("error", [1]), ("reconciled", [2])]
