import pytest

from tests.paper import faults, read, values
from tests.statements import changed, statement, summary

SIDES = {"amount": None, "debit": {"heading": "Out"}, "credit": {"heading": "In"}}
SIDES_HEADER = "Date      Details             Out          In      Balance"


@pytest.mark.parametrize("filler", ["", "-", "--", "0.00"])
def test_the_unused_column_may_hold_a_filler(filler):
    rows = f"""
03/04     Shop               5.00        {filler:>4}
03/05     Wages              {filler:>4}       20.00"""
    document = statement("115.00", rows, header=SIDES_HEADER, template=changed(SIDES))
    assert (document.status, values(document, "amount")) == ("reconciled", ["-5.00", "20.00"])


def test_a_row_with_both_a_debit_and_a_credit_is_refused():
    rows = "\n03/04     Shop               5.00       20.00"
    (fault,) = faults(statement("115.00", rows, header=SIDES_HEADER, template=changed(SIDES)))
    assert "both a debit and a credit" in fault.message


def test_a_reversal_in_the_debit_column_lowers_money_out():
    rows = """
03/04     Shop               5.00
03/05     Shop refund       -2.00

Paid out  3.00"""
    template = changed(SIDES, {"money_out": {"right_of": "Paid out"}}, tables={"rows": {"end": "Paid out"}})
    document = statement("97.00", rows, header=SIDES_HEADER, template=template)
    assert (document.status, values(document, "amount")) == ("reconciled", ["-5.00", "2.00"])


def test_a_sign_column():
    rows = """
03/04     Winkel                         5,00     Af
03/05     Salaris                       20,00     Bij"""
    numbers = {"like": "1.234,56", "negative": ["1 Af"], "positive": ["1 Bij"]}
    template = changed({"sign": {"heading": "Af/Bij"}}, numbers=numbers)
    header = "Date      Details                      Amount     Af/Bij"
    document = statement("115,00 Bij", rows, header=header, opening="100,00 Bij", template=template)
    assert (document.status, values(document, "amount")) == ("reconciled", ["-5.00", "20.00"])


def test_a_card_is_turned_to_the_holders_signs():
    rows = """
03/04     Shop                           5.00
03/05     Payment                   100.00 CR"""
    document = statement("5.00", rows, template=changed(card=True, numbers={"negative": ["1 CR"]}))
    assert values(document, "amount") == ["-5.00", "100.00"]
    assert (document.status, str(document.fields["closing_balance"])) == ("reconciled", "-5.00")


def test_sections_under_one_header_decide_the_sign():
    page = """Date      Details                      Amount
Deposits
03/05     Wages                         20.00
Withdrawals
03/04     Shop                           5.00"""
    tables = {"rows": {}, "deposits": {"start": "Deposits"}, "withdrawals": {"start": "Withdrawals", "negate": True}}
    document = read(changed(tables=tables), summary("115.00") + page)
    assert (document.status, values(document, "amount")) == ("reconciled", ["20.00", "-5.00"])


def test_a_switch_of_decimal_mark_fails_and_quotes_the_cell():
    document = statement("72.20", "\n03/04     Shop                         -27,80")
    assert document.status == "failed"
    assert "'-27,80'" in faults(document)[0].message


def test_identical_rows_are_kept_with_ids_that_differ_and_last():
    rows = "\n03/04     Bus                           -2.00" * 2
    first, again = ([row.id for row in statement("96.00", rows).rows] for _ in range(2))
    assert first == again
    assert len(set(first)) == 2
