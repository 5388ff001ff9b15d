"""Each of these fictional documents invites a wrong result. What is expected of it is what its page prints."""

import csv
import io
import json
from pathlib import Path

import pytest

FAULTS = Path(__file__).parents[1] / "faults"


def table(done):
    return list(csv.DictReader(io.StringIO(done.stdout)))


@pytest.fixture
def purchases(cli):
    def run(case, *columns, locale="en_GB"):
        done = cli("extract", FAULTS / case, "--learn", "--locale", locale, "-f", "purchases")
        return [tuple(line[column] for column in columns) for line in table(done)]

    return run


def test_the_customer_is_not_taken_for_a_supplier_who_has_only_a_logo(purchases):
    assert purchases("customer-as-supplier", "supplier", "total") == [("", "1181.92")]


def test_the_account_that_is_debited_is_not_the_suppliers(purchases):
    assert purchases("ledger-debited-iban", "iban", locale="de_DE") == [("DE89370400440532013000",)]


def test_the_net_is_as_printed_when_tax_is_withheld(purchases):
    assert purchases("ledger-net-withheld", "net", "tax", locale="es_ES") == [("830.00", "174.30")]


def test_a_later_invoice_may_add_tax_that_its_total_includes(purchases):
    assert purchases("ledger-tax-missed", "net", "tax", "total")[1] == ("533.33", "106.67", "640.00")


def test_two_invoices_in_one_file_are_two_purchases(purchases):
    assert purchases("merged-invoices", "number", "total") == [("INV-1000", "2802.40"), ("INV-1001", "1701.10")]


def test_a_quotation_is_no_purchase(purchases):
    assert purchases("quotation", "number", "total") == [("WJ-2041", "780.12")]


def test_a_sort_code_says_nothing_about_the_order_of_day_and_month(purchases):
    assert purchases("sort-code-as-date", "date") == [("2025-04-03",)]


def test_a_suppliers_statement_adds_no_purchase(purchases):
    assert purchases("supplier-statement", "total") == [("387.60",), ("745.20",)]


def test_a_last_page_of_free_items_is_read(purchases):
    assert purchases("zero-items", "total", "status") == [("17.28", "reconciled")]


def test_a_suppliers_name_is_not_given_to_others_with_the_same_layout(cli, purchases):
    cli("learn", FAULTS / "two-logo-suppliers/a.pdf", "--locale", "en_GB", "--supplier", "Fernhollow Ltd")
    assert sorted(purchases("two-logo-suppliers", "number", "supplier")) == [
        ("INV-1001", "Fernhollow Ltd"),
        ("K-9", "Kestrel Plumbing Ltd"),
        ("Z-77", ""),
    ]


@pytest.mark.parametrize(
    ("name", "message"), [("wrong-qty", "'400.00' is not 7 times 40.00"), ("wrong-vat", "'150.00' is not 20%")]
)
def test_a_wrong_product_or_tax_fails_at_that_figure(cli, name, message):
    done = cli("learn", FAULTS / f"wrong-tax-or-product/{name}.pdf", "--locale", "en_GB")
    assert done.returncode == 1
    assert message in done.stdout + done.stderr


def test_one_template_reads_a_banks_old_and_new_layout(cli):
    for file in sorted((FAULTS / "new-layout").iterdir()):
        assert cli("learn", file, "--locale", "en_GB", "-o", "wolds.json").returncode == 0
    done = cli("extract", FAULTS / "new-layout", "-t", "wolds.json", "-f", "json")
    documents = json.loads(done.stdout)["documents"]
    assert [(each["status"], len(each["rows"])) for each in documents] == [("reconciled", 7), ("reconciled", 6)]


@pytest.mark.parametrize("name", ["holder-in-title", "nickname-label"])
def test_no_private_word_goes_into_a_template_or_its_name(cli, tmp_path, name):
    assert cli("learn", FAULTS / f"private-template/{name}.pdf", "--locale", "en_GB").returncode == 0
    (saved,) = (tmp_path / "settings/proofsum/templates").glob("*.json")
    kept = (saved.name + saved.read_text(encoding="utf-8")).lower()
    assert [word for word in ("philippa", "ashgrove", "divorce", "55501234") if word in kept] == []
