"""Invoices reach the purchase ledger, in which a credit note is deducted."""

import datetime
import shutil
from dataclasses import replace
from decimal import Decimal

import pytest

import proofsum
from samples.drawing import SERIES, render
from tests.formats.documents import exported, parts, with_fields
from tests.formats.importers import beancount, csv_rows, run_hledger, sheet_rows
from tests.paper import SAMPLES

from .hybrids import INVOICE, draw, hybrid

SIGNED = [(-1 if each.code == "381" else 1, each) for each in draw.INVOICES.values()]
OWED = sum(sign * (each.net + each.tax) for sign, each in SIGNED)


@pytest.fixture(scope="module")
def series():
    return [proofsum.extract(SAMPLES / f"tidewater-hybrid/{name}.pdf")[0] for name in draw.INVOICES]


def test_the_payable_is_the_generators_sum(series):
    journal = exported("hledger", *series)
    assert run_hledger(journal, "check", "-s").returncode == 0
    assert run_hledger(journal, "balance", "Payable", "-N").stdout.split()[0].decode() == str(-OWED)
    tax = run_hledger(journal, "balance", "Tax", "-N").stdout.split()[0]
    assert Decimal(tax.decode()) == sum(sign * each.tax for sign, each in SIGNED)
    assert beancount(exported("beancount", *series))[2] == []


def test_purchases_have_one_line_an_invoice(series):
    file = exported("purchases", *series)
    assert file.startswith(b"supplier,number,date,due_date,type,net,tax,total,currency,")
    assert [(line["net"], line["tax"]) for line in csv_rows(file)] == [
        (str(sign * each.net), str(sign * each.tax)) for sign, each in SIGNED
    ]
    sheet = sheet_rows(exported("xlsx", *series), "Purchases")
    assert [line["tax_23"] for line in sheet] == [float(sign * each.tax) for sign, each in SIGNED]


def test_a_credit_note_that_prints_its_minus_is_negative_once():
    (line,) = csv_rows(exported("purchases", *proofsum.extract(SAMPLES / "nordlicht-rechnung/2025-03.pdf")))
    assert (line["type"], line["total"][0], line["tax"][0]) == ("credit_note", "-", "-")


@pytest.mark.parametrize("name", ["nordlicht-rechnung", "copperleaf-invoice"])
@pytest.mark.parametrize("seed", range(4))
def test_xeros_lines_add_up_to_the_printed_figures(name, seed):
    drawing = SERIES[name].draw(seed, datetime.date(2025, 1, 1))
    lines = csv_rows(exported("xero-bills", *proofsum.extract(render(drawing))))
    net = sum(Decimal(line["*Quantity"]) * Decimal(line["*UnitAmount"]) for line in lines)
    tax = sum(Decimal(line["TaxAmount"]) for line in lines)
    assert (tax, net + tax) == (Decimal(drawing.documents[0]["tax"]), Decimal(drawing.documents[0]["total"]))


def test_the_item_csv_gains_two_columns_at_its_end(series):
    assert exported("csv", *series).split(b"\n")[0].endswith(b",status,file,page,template,sha256,supplier,type")


def test_a_run_names_pro_formas_and_a_changed_iban(cli, tmp_path):
    invoices = {
        "first": INVOICE,
        "credit": replace(INVOICE, code="381"),
        "forged": replace(INVOICE, number="TW-9", issued=datetime.date(2025, 6, 20), iban="DE02120300000000202051"),
        "offer": replace(INVOICE, number="TW-8", code="325"),
    }
    for name, invoice in invoices.items():
        (tmp_path / f"{name}.pdf").write_bytes(hybrid(invoice))
    shutil.copy(tmp_path / "first.pdf", tmp_path / "second.pdf")
    done = cli("extract", ".", "-f", "purchases")
    assert done.returncode == 0
    booked = [(line["number"], line["type"]) for line in csv_rows(done.stdout.encode())]
    assert booked == [(INVOICE.number, "credit_note"), (INVOICE.number, "invoice"), ("TW-9", "invoice")]
    assert "offer.pdf (TW-8) was left out: it is a pro forma" in done.stderr
    assert done.stderr.count("changed IBAN") == 1
    assert "SUPPLIER" in done.stderr
    assert "ACCOUNT" not in done.stderr


def test_check_pins_the_totals_and_can_require_pinned_rows(cli, tmp_path):
    (tmp_path / "a.pdf").write_bytes(hybrid())
    assert cli("check", "a.pdf", "--require-expected").returncode == 1
    assert cli("check", "a.pdf", "--update").returncode == 0
    assert cli("check", "a.pdf", "--require-expected").returncode == 0
    pinned = tmp_path / "a.csv"
    pinned.write_text(pinned.read_text().replace(f",{INVOICE.tax},", ",1.00,"))
    assert "tax: expected '1.00'" in cli("check", "a.pdf").stderr


def test_two_suppliers_bills_with_one_number_go_into_two_files_for_xero(series):
    twin = replace(with_fields(series[0], supplier="Another Firm Ltd"), file="other.pdf", sha256="other")
    files = [csv_rows(file) for file in parts("xero-bills", series[0], twin).values()]
    assert [{line["*ContactName"] for line in file} for file in files] == [{series[0].supplier}, {"Another Firm Ltd"}]
    assert files[0][0]["*InvoiceDate"] == f"{series[0].date:%d/%m/%Y}"


def parcels(series, taxes):
    """Return an invoice for 100.00 at 10% and 50.00 free of tax, whose items print these taxes."""
    items = zip(("Parcels", "Abroad"), ("100.00", "50.00"), taxes, strict=True)
    values = [{"description": text, "amount": Decimal(amount), "gst": tax} for text, amount, tax in items]
    fields = {name: series[0].fields[name] for name in ("supplier", "number", "date", "currency")}
    fields |= {"net": Decimal("150.00"), "tax": Decimal("10.00"), "total": Decimal("160.00")}
    return replace(series[0], fields=fields, rows=tuple(replace(series[0].rows[0], values=each) for each in values))


@pytest.mark.parametrize(
    ("taxes", "lines"),
    [
        (("10.00", None), [("Parcels", "100.00", "10.00"), ("Abroad", "50.00", "0.00")]),
        ((None, None), [("Parcels; Abroad", "150.00", "10.00")]),
    ],
)
def test_xero_gets_no_tax_on_a_line_that_may_be_free_of_it(series, taxes, lines):
    written = csv_rows(exported("xero-bills", parcels(series, taxes)))
    assert [(line["Description"], line["*UnitAmount"], line["TaxAmount"]) for line in written] == lines
