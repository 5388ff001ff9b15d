"""In Chromium: the page shows a broken equation as the user types, as the command will."""

import json

import pytest

import proofsum
from tests.paper import faults, paper
from tests.validators.test_invoices import ROWS, TEMPLATE, TIMES


@pytest.fixture
def invoice(tmp_path):
    """Write an invoice whose rows come to 99.99, and return the arguments that name it and its template."""

    def write(totals, **keys):
        (tmp_path / "bill.pdf").write_bytes(paper(ROWS + totals.replace("; ", "\n")))
        (tmp_path / "mill.json").write_text(json.dumps({"format": 1} | TEMPLATE | keys))
        return "bill.pdf", "-t", "mill.json"

    return write


def retype(page, field, text):
    page.press("Alt+f")
    page.page.locator(f'#fields tr[data-key="{field}"] td:nth-child(3)').click()
    page.type(f"{text}\n")


def failing_in_the_command(page):
    page.save()
    (document,) = proofsum.extract(page.folder / "bill.pdf", page.folder / "mill.json", allow_unreconciled=True)
    return [finding.name.capitalize() for finding in faults(document)]


def test_a_wrong_tax_line_is_shown_and_goes_once_it_is_mended(review, invoice):
    page = review(*invoice("Net  99.99; VAT 10%  99.99  10.00; Total  109.99"))
    assert page.text("#findings") == "Nothing needs attention."
    retype(page, "tax/0/base", "89.99")
    assert page.faults == failing_in_the_command(page) == ["Tax at 10%"]
    assert "Off by 1.00: printed 10.00, computed 9.00." in page.text("#findings")
    retype(page, "tax/0/rate", "11")
    assert page.faults == failing_in_the_command(page) == ["Tax at 11%"]
    retype(page, "tax/0/base", "90.91")
    assert page.faults == failing_in_the_command(page) == []


def test_a_tax_line_that_is_printed_wrong_stays_shown_while_another_field_is_changed(review, invoice):
    page = review(*invoice("Net  99.99; VAT 10%  99.99  10.01; Total  110.01"))
    assert page.faults == ["Net plus tax", "Tax at 10%"]
    retype(page, "field/total", "110.00")
    assert page.faults == failing_in_the_command(page) == ["Tax at 10%"]


@pytest.mark.parametrize(
    ("mode", "taxes"),
    [
        ("half-up", ["1.01", "1.02", "1.00", "-1.01"]),
        ("half-even", ["1.00", "1.02", "1.00", "-1.00"]),
        ("down", ["1.00", "1.01", "1.00", "-1.00"]),
        ("up", ["1.01", "1.02", "1.01", "-1.01"]),
    ],
)
def test_the_page_rounds_as_the_template_says(review, invoice, mode, taxes):
    bases = ["10.05", "10.15", "10.01", "-10.05"]
    lines = "".join(f"VAT 10%  {base}  {tax}; " for base, tax in zip(bases, taxes, strict=True))
    page = review(*invoice(f"{lines}Total  99.99", gross=True, rounding={"mode": mode}))
    page.press("Alt+s")
    assert (page.faults, page.text("#sums").count("Tax at 10%")) == ([], 4)


def test_tax_within_gross_rows_and_a_rows_product_follow_the_typing(review, invoice):
    taxes = {"at": "VAT", "values": ["rate", "amount"]}
    page = review(*invoice("VAT 10%  9.09; Total  99.99", gross=True, taxes=taxes, checks=[TIMES]))
    assert page.faults == []
    page.cell(2, "69.99").click()
    page.type("80.99\n")
    expected = ["Quantity x unit price x -discount = amount", "Subtotal of rows", "Tax at 10%", "Total"]
    assert sorted(page.faults) == expected
    assert "printed 9.09, computed 10.09." in page.text("#findings")


def test_filling_in_the_net_changes_which_equations_apply(review, invoice):
    page = review(*invoice("VAT 10%; Total  109.99"))
    assert page.faults == []
    retype(page, "field/net", "90.00")
    assert sorted(page.faults) == failing_in_the_command(page) == ["Net", "Net plus tax"]
