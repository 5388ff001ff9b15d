"""An invoice's supplier and type come from its own page, and a template takes what its teacher did not print."""

import pytest

import proofsum
from tests.paper import paper, read

ROWS = """
Description                 Qty      Price     Amount
Oak shelf                     2      40.00      80.00
Wall bracket                  4       5.00      20.00
{further}
                                  Subtotal     100.00
{charge}
                                  VAT 20%      {tax:>6}
                                  Total        {total:>6}
"""
SELLER, BUYER = "Fernhollow Joinery\n4 Mill Lane\nOrvel 40213\n", "Brackwater Holdings Ltd\n9 Dock Road\nOrvel 40299\n"


def invoice(top=f"{SELLER}\n\n\n{BUYER}", title="Invoice", further="", charge="", tax="20.00", total="120.00"):
    details = "Number   F-17\nDate     14/03/2025\n"
    return f"{top}\n\n\n{title}\n{details}" + ROWS.format(further=further, charge=charge, tax=tax, total=total)


TEMPLATE = {
    "kind": "invoice",
    "dates": "DD/MM/YYYY",
    "fields": {"net": {"right_of": "Subtotal"}, "tax": {"right_of": "VAT 20%"}, "total": {"right_of": "Total"}},
    "columns": {
        "description": {"heading": "Description"},
        "quantity": {"heading": "Qty"},
        "unit_price": {"heading": "Price"},
        "amount": {"heading": "Amount"},
    },
    "tables": {"rows": {"end": "Subtotal"}},
}


@pytest.mark.parametrize(
    ("top", "supplier"),
    [
        (f"{SELLER}\n\n\n{BUYER}", "Fernhollow Joinery"),
        (f"Bill to:\n{BUYER}\n\n\n{SELLER}", None),
        (f"{BUYER}\n\n\nSeller\n{SELLER}", "Fernhollow Joinery"),
        (f"Bill to:\n{BUYER}", None),
    ],
    ids=["the first address", "a bare second address", "labelled", "only a logo"],
)
def test_the_supplier_is_never_the_customer(top, supplier):
    assert read(TEMPLATE, invoice(top)).supplier == supplier


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Invoice", "invoice"),
        ("CREDIT NOTE", "credit_note"),
        ("Credit note no. 17", "credit_note"),
        ("Pro-forma invoice", "pro_forma"),
        ("Invoice\nAny credit note will follow", "invoice"),
    ],
)
def test_the_type_comes_from_the_document(title, expected):
    assert read(TEMPLATE, invoice(title=title)).type == expected


def test_tax_id_and_iban_are_the_suppliers_and_their_check_digits_are_tested():
    top = f"Bill to:\n{BUYER}VAT no. DE136695976\n\n\n\n{SELLER}VAT no. {{}}\nIBAN {{}}\nDue date  01/04/2025"
    sound = read(TEMPLATE, invoice(top.format("IE1234567T", "DE02 1203 0000 0000 2020 51")))
    assert (sound.supplier_tax_id, sound.iban, str(sound.due_date)) == (
        "IE1234567T",
        "DE02120300000000202051",
        "2025-04-01",
    )
    assert all(finding.passed for finding in sound.findings)
    wrong = read(TEMPLATE, invoice(top.format("IE1234568T", "DE02 1203 0000 0000 2020 52")))
    assert wrong.reconciled
    assert [finding.name for finding in wrong.findings if finding.warning] == ["tax ID", "IBAN"]


def test_a_name_that_is_only_a_logo_is_given_once(cli, tmp_path):
    for name, top in (("a", f"Bill to:\n{BUYER}"), ("b", f"Bill to:\n{BUYER}"), ("c", f"{SELLER}\n\n\n{BUYER}")):
        (tmp_path / f"{name}.pdf").write_bytes(paper(invoice(top).replace("F-17", f"F-1{ord(name)}")))
    assert "--supplier" in cli("learn", "a.pdf").stderr
    assert "--supplier" in cli("extract", "a.pdf", "--learn", "-f", "xero-bills").stderr
    assert cli("learn", "a.pdf", "--supplier", "Oakum & Sons").returncode == 0
    lines = cli("extract", "b.pdf", "c.pdf", "-f", "purchases").stdout.splitlines()
    assert [line.split(",")[0] for line in lines] == ["supplier", "Oakum & Sons", "Fernhollow Joinery"]


@pytest.mark.parametrize("template", [TEMPLATE, None], ids=["written", "learned"])
def test_the_next_invoice_may_have_a_bundle_and_a_discount(template):
    template = template or proofsum.learn(paper(invoice()))
    bundle = read(template, invoice(further="  with screws                 8\n"))
    assert (bundle.status, [str(row.amount) for row in bundle.rows if row.amount]) == ("reconciled", ["80.00", "20.00"])
    charge = f"{'':25}Loyalty discount 10%   {{}}"
    discounted = read(template, invoice(charge=charge.format("10.00"), tax="18.00", total="108.00"))
    assert (discounted.status, str(discounted.discount), len(discounted.rows)) == ("reconciled", "10.00", 2)
    assert read(template, invoice(charge=charge.format("11.00"), tax="18.00", total="108.00")).status == "failed"
