import pytest

from tests.paper import faults, read, values
from tests.statements import changed, summary


def statement(top="", heading="Amount", closing="90.00", amount="-10.00", opening="100.00", text="Shop", **keys):
    template = changed({"amount": {"heading": "Amount..."}}, **{"currency": "GBP"} | keys)
    rows = f"Date      Details                      {heading}\n03/04     {text:27}{amount:>8}"
    return read(template, f"{top}\n{summary(closing, opening)}{rows}")


def source(document, name):
    return next(claim.source for claim in document.claims if claim.name == name)


@pytest.mark.parametrize(
    ("page", "currency"),
    [
        ({"top": "Currency: EUR"}, "EUR"),
        ({"top": "No 7   Account currency    Swiss Franc   Page 1"}, "CHF"),
        ({"top": "Branch    Currency\nMill      NGN"}, "NGN"),
        ({"top": "Währung EUR"}, "EUR"),
        ({"top": "All amounts are in EUR."}, "EUR"),
        ({"top": "EUR account statement"}, "EUR"),
        ({"top": "U.S. Dollar Savings Account"}, "USD"),
        ({"top": "Relevé de compte en euros"}, "EUR"),
        ({"heading": "Amount (USD)"}, "USD"),
        ({"heading": "Amount in €"}, "EUR"),
        ({"closing": "90.00    SEK"}, "SEK"),
        ({"amount": "-€10.00", "numbers": {"symbols": ["€", "£"]}}, "EUR"),
    ],
)
def test_the_page_proves_its_own_currency_and_refuses_another(page, currency):
    own = statement(**page, currency=currency)
    assert (own.status, source(own, "currency")) == ("reconciled", "page")
    for other in ("GBP", "CAD"):
        assert f"the template says {other}" in faults(statement(**page, currency=other))[0].message


@pytest.mark.parametrize(
    "page",
    [
        {"top": "Send EUR abroad with no fee"},
        {"top": "Open a Euro Account"},
        {"top": "Dollar Bank Statement"},
        {"top": "USD account      1,200.00"},
        {"top": "STATEMENT OF ALL ACCOUNTS"},
        {"top": "Foreign currency EUR"},
        {"top": "Currency   EUR   12.00"},
        {"top": "Amounts in EUR are converted daily"},
        {"top": "Currency: TBA"},
        {"text": "Hotel USD 13.00 at 1.30"},
    ],
)
def test_a_mention_of_another_currency_is_no_evidence(page):
    document = statement(**page)
    assert (document.status, source(document, "currency")) == ("reconciled", "template")


def test_one_of_several_declared_currencies_is_enough():
    assert statement("Currency: EUR\nAccount currency: GBP").reconciled


def test_a_dollar_sign_allows_any_dollar_and_proves_none():
    documents = [statement(heading="Amount $", currency=code, confirmed=["currency"]) for code in ("USD", "CAD", "GBP")]
    assert [document.status for document in documents] == ["reconciled", "reconciled", "failed"]
    assert source(documents[0], "currency") == "user"


@pytest.mark.parametrize(
    ("currency", "right", "wrong", "amount"),
    [("TND", "1.234,567", "1,234", "-12.910"), ("JPY", "1,234", "1.234,567", "-12910")],
)
def test_the_currencys_decimals_settle_the_scale(currency, right, wrong, amount):
    page = {"opening": "40,000", "amount": "-12,910", "closing": "27,090", "currency": currency}
    document = statement(**page, numbers={"like": right})
    assert (document.status, values(document, "amount")) == ("reconciled", [amount])
    assert [fault.name for fault in faults(statement(**page, numbers={"like": wrong}))] == ["scale"]


def test_whole_dinars_stand_where_an_amount_shows_them():
    page = {"opening": "40,000", "amount": "-500", "closing": "39,500"}
    assert statement(**page, currency="KWD", numbers={"like": "1,234"}).reconciled
