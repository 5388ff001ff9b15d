"""A template must not claim the documents of others."""

import json

import pytest

import proofsum
from tests.paper import paper

ODOO = """{country}

Invoice INV/2025/00007

Invoice Date:          Due Date:
03/04/2025             {due}

Description        Quantity     Unit Price     Taxes       Amount
Nails                  2.00          10.00                $ 20.00

                                    Total                 $ 20.00
"""


def test_an_odoo_invoice_is_read_month_first_only_in_the_united_states():
    (invoice,) = proofsum.extract(paper(ODOO.format(country="United States", due="03/19/2025")))
    assert str(invoice.fields["date"]) == "2025-03-04"
    with pytest.raises(proofsum.InputError, match="no template matches"):
        proofsum.extract(paper(ODOO.format(country="Australia", due="03/05/2025")))


def test_a_customer_in_the_united_states_does_not_prove_that_the_month_is_first():
    page = ODOO.format(country="Australia          United States", due="03/05/2025")
    with pytest.raises(proofsum.NotReconciledError, match="the day or the month first"):
        proofsum.extract(paper(page))


STATEMENT = """{head}

Opening balance   100.00
Closing balance    85.00

Date          Details                      Amount
2025-03-03    Transfer to                  -10.00
              {payee}
2025-03-04    Fare                          -5.00

{foot}
"""
TEMPLATE = {
    "format": 1,
    "kind": "statement",
    "page": {"footer": "Registered..."},
    "fields": {"opening_balance": {"right_of": "Opening balance"}, "closing_balance": {"right_of": "Closing balance"}},
    "columns": {"date": {"heading": "Date"}, "description": {"heading": "Details"}, "amount": {"heading": "Amount"}},
}


@pytest.fixture
def banks(tmp_path):
    for name in ("Ash", "Elm"):
        identify = {"all": [f"{name} Bank", "Opening balance"]}
        (tmp_path / f"{name.lower()}.json").write_text(json.dumps(TEMPLATE | {"identify": identify}))
    return tmp_path


@pytest.mark.parametrize(("head", "foot"), [("Elm Bank", ""), ("Statement", "Registered as Elm Bank")])
def test_a_transfer_to_the_holders_other_bank_is_no_second_match(banks, head, foot):
    (document,) = proofsum.extract(paper(STATEMENT.format(head=head, payee="ASH BANK", foot=foot)), templates=banks)
    assert document.template == "elm"


def test_two_names_outside_the_rows_are_two_matches(banks):
    with pytest.raises(proofsum.InputError, match="ash and elm all match"):
        proofsum.extract(paper(STATEMENT.format(head="Elm Bank, once Ash Bank", payee="", foot="")), templates=banks)


@pytest.mark.parametrize(
    ("head", "payee"),
    [("Account Statement", "ZENITH BANK"), ("Customer Statement", "ALLY BANK"), ("Activity summary", "WELLS FARGO")],
)
def test_a_payee_and_a_common_title_match_no_shipped_template(head, payee):
    with pytest.raises(proofsum.InputError, match="no template matches"):
        proofsum.extract(paper(STATEMENT.format(head=head, payee=payee, foot="")))
