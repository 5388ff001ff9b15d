"""Each of these drawn series has a habit that the search must allow for. Its truth files say what is printed."""

import json
from pathlib import Path

import pytest

from tests.paper import values

from .teacher import learned, read_with

TRAINING = Path(__file__).parents[2] / "training"
SERIES = {
    "a statement titled as a tax invoice": "statements/round-18/verveon-bank",
    "a quarter's dates in digits, and a scale of interest": "statements/round-18/banca-strona",
    "two grids of rows with a table between them": "statements/round-18/hallomar-bank",
    "a mark before its amount, and calls listed after the total": "invoices/round-26/norvoix-business",
    "many items whose amount is not their product": "invoices/round-26/rouvek-fuel-card",
    "a long annex to one item": "invoices/round-26/tablejour-titres",
    "an unnamed charge among the items": "invoices/round-26/commonvale-disposal",
    "items in two blocks side by side": "invoices/round-27/lumivarro-business",
    "taxes that are listed like items": "invoices/round-27/callowave-phone",
    "many small items under their sums": "invoices/round-27/glidepass-tolls",
    "dates in digits, and others in the descriptions": "statements/round-19/fjellvik-sparebank",
    "a summary whose columns are those of the rows": "statements/round-19/yoomi-bank",
    "a bill with a previous balance of nothing": "invoices/round-3/wirrabel-telecom",
    "goods that are priced by their weight": "invoices/round-28/provendra-foodservice",
    "a price for a thousand, less a discount": "invoices/round-28/hobsworth-merchants",
    "calls that an annex lists": "invoices/round-28/yarrivo-business",
    "a word within the number": "invoices/round-28/solvio-compte-pro",
    "a discount between two items": "invoices/round-29/blue-cairn-freight",
    "a dash in the column of discounts": "invoices/round-29/nuagelac",
    "a total that is printed only as paid": "invoices/round-9/postling-mail",
    "net prices under a stacked heading": "invoices/round-1/kaufelda-marktplatz",
}


def documents_and_truths(series, **said):
    paths = sorted((TRAINING / series).glob("*.pdf"))
    truths = [json.loads(path.with_suffix(".truth.json").read_text(encoding="utf-8")) for path in paths]
    taught = learned(paths[0].read_bytes(), locale=truths[0]["locale"], **said)
    return [(read_with(taught, path.read_bytes()), truth) for path, truth in zip(paths, truths, strict=True)]


@pytest.mark.parametrize("habit", SERIES)
def test_the_first_document_teaches_both(habit):
    for (document,), truth in documents_and_truths(SERIES[habit]):
        columns = ("amount",) if truth["kind"] == "invoice" else ("date", "amount")
        printed = [tuple(row[name] for name in columns) for row in truth["rows"]]
        read = zip(*(values(document, name) for name in columns), strict=True)
        assert (document.status, sorted(read)) == ("reconciled", sorted(printed))
        for name in {"total", "tax", "number"} & truth.keys() & document.fields.keys():
            assert str(document.fields[name]) == truth[name]


def test_the_payment_of_a_cards_debt_does_not_turn_the_opening_balance():
    """Only its colour shows that the payment is money in. As a purchase, it would hold on a balance in credit."""
    found = documents_and_truths("statements/round-18/k9-grafite-bank", signs="card")
    assert [document.status for (document,), _ in found] == ["failed", "failed"]


def test_a_reference_that_looks_like_a_date_is_not_the_invoices():
    (document,), truth = documents_and_truths("invoices/round-12/halvard-tennyck")[0]
    assert str(document.fields.get("date")) in (truth["date"], "None")


def test_a_branch_is_not_taken_for_the_supplier():
    (document,), _ = documents_and_truths("invoices/round-27/aldwicks-joinery")[0]
    assert "Depot" not in str(document.fields.get("supplier"))


@pytest.mark.parametrize("series", ["27/wertarnis-entsorgung", "27/verdanet-business", "29/q-bajt"])
def test_the_supplier_is_the_first_firm_with_its_whole_legal_form(series):
    (document,), truth = documents_and_truths(f"invoices/round-{series}")[0]
    assert document.fields["supplier"] == truth["supplier"]


def test_a_name_that_stands_half_a_line_above_its_amount_is_in_the_description():
    (document,), truth = documents_and_truths("statements/round-19/batonly-financial")[0]
    printed = [" ".join([row["text"], *row["also"]]) for row in truth["rows"]]
    assert sorted(values(document, "description")) == sorted(printed)


def test_the_iban_on_a_cards_payment_slip_is_not_its_account():
    (document,), truth = documents_and_truths("statements/round-19/cartessa-card")[0]
    assert document.fields.get("account") in (truth["account_number"], None)


def test_charges_that_the_printed_net_includes_are_no_tax():
    (document,), truth = documents_and_truths("invoices/round-28/trv-mensajeria")[1]
    assert (document.status, str(document.fields["tax"])) == ("reconciled", truth["tax"])
