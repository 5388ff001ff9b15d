import pytest

import proofsum
from tests.paper import read

ROWS = """Item                 Sum
Nails              30.00
Glue               12.00
End

"""
COLUMNS = {"description": {"heading": "Item"}, "amount": {"heading": "Sum"}}


def invoice(foot, **fields):
    template = {"kind": "invoice", "columns": COLUMNS, "tables": {"rows": {"end": "End"}}, "fields": fields}
    return read(template, ROWS + foot)


@pytest.mark.parametrize(
    "foot",
    [
        "To pay\n           42.00                  7.00",
        "           42.00                  7.00\nTo pay",
        "7.00                   To pay\n                                 by 2025-03-04\n                42.00",
    ],
)
def test_near_takes_the_nearest_value_of_the_type(foot):
    document = invoice(foot, total={"near": "To pay"})
    assert (document.status, str(document.fields["total"])) == ("reconciled", "42.00")


def test_a_value_far_below_is_not_near():
    assert invoice("To pay\n\n\n\n\n\n\n\n           42.00", total={"near": "To pay"}).status == "failed"


@pytest.mark.parametrize(("foot", "seller"), [("", "Ash & Elm"), ("Sold by   Birch Ltd", "Birch Ltd")])
def test_a_constant_stands_in_for_text_that_is_not_printed(foot, seller):
    assert invoice(foot, seller=[{"right_of": "Sold by"}, {"value": "Ash & Elm"}]).fields["seller"] == seller


@pytest.mark.parametrize("name", ["total", "date", "currency"])
def test_what_the_checks_rely_on_cannot_be_constant(name):
    with pytest.raises(proofsum.TemplateError, match="only text can have a constant"):
        invoice("", **{name: {"value": "42.00"}})
