import pytest

from tests.paper import faults, read, values

LABELS = {
    "subtotal": "Goods",
    "discount": "Less",
    "freight": "Freight",
    "net": "Net",
    "paid": "Paid",
    "amount_due": "Due",
}
TEMPLATE = {
    "kind": "invoice",
    "fields": {name: {"right_of": label, "optional": True} for name, label in LABELS.items()}
    | {"total": {"right_of": "Total"}},
    "taxes": {"at": "VAT", "values": ["rate", "base", "amount"]},
    "columns": {
        "description": {"heading": "Item"},
        "quantity": {"heading": "Qty"},
        "unit_price": {"heading": "Price"},
        "discount": {"heading": "Off", "optional": True},
        "amount": {"heading": "Sum"},
    },
    "tables": {"rows": {"end": "Summary", "subtotal": "Subtotal", "skip": "Incl. ..."}},
}
ROWS = """Item                 Qty      Price     Off        Sum
Nails              12 EA       2.50              30.00
Incl. levy                                        1.20
Glue                   2     38.885     10%      69.99
Subtotal                                         99.99
Summary
"""
TIMES = {"product": ["quantity", "unit_price", "-discount"], "equals": "amount"}


def invoice(totals, rows=ROWS, **keys):
    return read(TEMPLATE | keys, rows + totals.replace("; ", "\n"))


def failing(document):
    return [fault.name for fault in faults(document)]


def test_a_full_invoice():
    totals = "Goods  99.99; Less  -9.99; Freight  10.00; Net  100.00; VAT 7%  40.00  2.80; VAT 19%  60.00  11.40"
    document = invoice(totals + "; Total  114.20; Paid  14.20; Due  100.00", checks=[TIMES])
    assert document.reconciled
    assert values(document, "quantity", "unit", "unit_price") == [("12", "EA", "2.50"), ("2", None, "38.885")]
    assert [str(document.fields[name]) for name in ("tax", "tax_7", "tax_base_19")] == ["14.20", "2.80", "60.00"]


@pytest.mark.parametrize(
    ("totals", "name"),
    [
        ("Goods  99.98; Total  99.99", "subtotal"),
        ("Net  99.98; Total  99.98", "net"),
        ("Net  99.99; VAT 10%  99.99  10.00; Total  109.98", "net plus tax"),
        ("Net  99.99; VAT 10%  99.99  10.01; Total  110.00", "tax at 10%"),
        ("Total  99.99; Paid  9.99; Due  91.00", "amount due"),
        ("Total  100.00", "total"),
    ],
)
def test_each_figure_is_checked(totals, name):
    assert failing(invoice(totals)) == [name]


def test_tax_printed_only_as_a_rate():
    document = invoice("Net  99.99; VAT 10%; Total  109.99")
    assert (document.status, str(document.fields["tax"])) == ("reconciled", "10.00")
    assert failing(invoice("Net  99.99; VAT 10%; Total  109.98")) == ["net plus tax"]


def test_rounding_is_the_templates_choice():
    totals = "Net  99.99; VAT 10%  99.99  9.99; Total  109.98"
    assert invoice(totals).status == "failed"
    assert invoice(totals, rounding={"mode": "down"}).reconciled
    tolerated = invoice(totals, rounding={"tax_tolerance": "0.01"})
    assert tolerated.reconciled
    assert [str(finding.tolerance) for finding in tolerated.findings if finding.difference] == ["0.01"]


def test_gross_rows_add_up_to_the_total():
    totals = "Net  90.90; VAT 10%  90.90  9.09; Total  99.99"
    assert invoice(totals, gross=True).reconciled
    assert failing(invoice(totals)) == ["net"]


def test_quantity_times_price_is_checked_only_where_the_template_says():
    rows = ROWS.replace("2.50", "2.60")
    assert invoice("Total  99.99", rows).reconciled
    assert [fault.row for fault in faults(invoice("Total  99.99", rows, checks=[TIMES]))] == [0]


def test_a_subtotal_among_the_rows_is_checked():
    assert failing(invoice("Total  99.99", ROWS.replace(" 99.99", " 99.98"))) == ["subtotal of rows"]


def test_an_invoice_with_no_figure_to_hold_its_rows_to_is_unchecked():
    assert invoice("", ROWS.replace("Subtotal", "Incl. all"), fields={}).status == "unchecked"


def test_tax_within_gross_rows_follows_from_a_lone_rate():
    taxes = {"at": "VAT", "values": ["rate", "amount"]}
    assert str(invoice("VAT 10%; Total  99.99", gross=True, taxes=taxes).fields["tax"]) == "9.09"
    assert failing(invoice("VAT 10%  9.90; Total  99.99", gross=True, taxes=taxes)) == ["tax at 10%"]


def test_tax_that_is_neither_printed_nor_computable_is_not_zero():
    assert "tax" not in invoice("VAT 7%; VAT 19%; Total  99.99", gross=True).fields


def test_a_charge_after_tax_is_no_part_of_the_net():
    fields = TEMPLATE["fields"] | {"after_tax": {"right_of": "Postage"}}
    totals = "Net  99.99; VAT 10%  99.99  10.00; Postage  5.00; Total  114.99"
    assert invoice(totals, fields=fields).reconciled
    assert failing(invoice(totals.replace("5.00", "6.00"), fields=fields)) == ["net plus tax"]


def test_the_subtotal_is_the_net_only_if_nothing_but_tax_is_added():
    assert str(invoice("Goods  99.99; VAT 10%; Total  109.99").fields["net"]) == "99.99"
    assert "net" not in invoice("Goods  99.99; Freight  0.01; VAT 10%; Total  110.00").fields


def test_a_rows_discount_may_be_money_or_percent():
    columns = TEMPLATE["columns"] | {"discount": {"heading": "Off", "type": "discount"}}
    rows = ROWS.replace("2.50         ", "2.75     3.00")
    document = invoice("Total  99.99", rows, columns=columns, checks=[TIMES])
    assert (document.status, values(document, "discount", "discount_amount")) == (
        "reconciled",
        [(None, "3.00"), ("10", None)],
    )
    wrong = invoice("Total  99.99", rows.replace("3.00", "3.10"), columns=columns, checks=[TIMES])
    assert [fault.row for fault in faults(wrong)] == [0]
