"""An invoice's XML needs no template, and counts only where the page prints the same."""

import io
import json
import re
from dataclasses import replace
from decimal import Decimal

import pikepdf
import pytest

import proofsum
from tests.paper import SAMPLES, faults

from .hybrids import INVOICE, draw, hybrid

OTHER_IBAN = "DE02120300000000202051"
DEARER = replace(INVOICE, items=(replace(INVOICE.items[0], quantity=Decimal(99)), *INVOICE.items[1:]))


def read(data, template=None):
    (document,) = proofsum.extract(data, template, allow_unreconciled=True)
    return document


def assert_is(document, invoice):
    assert [finding.message for finding in faults(document)] == []
    assert [row.amount for row in document.rows] == [item.amount for item in invoice.items]
    assert (document.number, document.date, document.due_date) == (invoice.number, invoice.issued, invoice.due)
    assert (document.tax, document.total, document.currency) == (invoice.tax, invoice.net + invoice.tax, "EUR")
    assert (document.supplier, document.supplier_tax_id) == (draw.HOUSE.name, draw.VAT_NUMBER)


@pytest.mark.parametrize("name", draw.INVOICES)
def test_the_samples_need_no_template(name):
    document = read(SAMPLES / f"tidewater-hybrid/{name}.pdf")
    assert_is(document, draw.INVOICES[name])
    assert document.type == ("credit_note" if name == "2025-02" else "invoice")
    assert all(row.cells["amount"].box[0] > 450 for row in document.rows)


def test_a_profile_without_items_gives_its_total_to_the_learner():
    assert_is(read(hybrid(xml=draw.xml(INVOICE, with_items=False))), INVOICE)
    assert read(hybrid(xml=draw.xml(DEARER, with_items=False))).status == "failed"


@pytest.mark.parametrize("with_items", [True, False])
def test_a_supplier_whom_only_the_xml_names_gives_way_to_the_printed_one(with_items):
    xml = draw.xml(INVOICE, with_items=with_items)
    assert draw.HOUSE.name.encode() in xml
    assert_is(read(hybrid(xml=xml.replace(draw.HOUSE.name.encode(), b"Placeholder Trading"))), INVOICE)


def test_ubl():
    lines = "".join(
        f"<InvoiceLine><LineExtensionAmount>{item.amount}</LineExtensionAmount></InvoiceLine>" for item in INVOICE.items
    )
    xml = f"""<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2"><ID>{INVOICE.number}</ID>
        <IssueDate>{INVOICE.issued}</IssueDate><DueDate>{INVOICE.due}</DueDate>
        <DocumentCurrencyCode>EUR</DocumentCurrencyCode><TaxTotal><TaxAmount>{INVOICE.tax}</TaxAmount></TaxTotal>
        <LegalMonetaryTotal><TaxInclusiveAmount>{INVOICE.net + INVOICE.tax}</TaxInclusiveAmount></LegalMonetaryTotal>
        {lines}</Invoice>"""
    assert_is(read(hybrid(xml=xml.encode())), INVOICE)


def swapped():
    first, second = (f">{item.amount}<".encode() for item in INVOICE.items[:2])
    return draw.xml(INVOICE).replace(first, b"\0").replace(second, first).replace(b"\0", second)


@pytest.mark.parametrize("has_template", [False, True])
@pytest.mark.parametrize(
    ("xml", "stated", "printed"),
    [
        (draw.xml(DEARER), DEARER.net + DEARER.tax, f"{INVOICE.net + INVOICE.tax:,}"),
        (swapped(), INVOICE.items[1].amount, INVOICE.items[0].amount),
        (draw.xml(replace(INVOICE, iban=OTHER_IBAN)), OTHER_IBAN, draw.IBAN),
        (draw.xml(replace(INVOICE, number="TW-77")), "TW-77", INVOICE.number),
        (draw.xml(replace(INVOICE, issued=INVOICE.issued.replace(year=2024))), "2024-05", "05/2025"),
    ],
    ids=["total", "two lines", "IBAN", "number", "date"],
)
def test_xml_that_disagrees_with_the_page_fails_and_shows_both(xml, stated, printed, has_template):
    template = proofsum.learn(draw.page(INVOICE), locale="en_IE") if has_template else None
    assert read(hybrid(), template).reconciled
    document = read(hybrid(xml=xml), template)
    assert document.status == "failed"
    assert any(str(stated) in each.message and str(printed) in each.message for each in faults(document))


def test_xml_in_another_currency_fails():
    assert read(hybrid(xml=draw.xml(INVOICE).replace(b"EUR", b"USD"))).status == "failed"


def test_the_user_can_take_the_pages_side(tmp_path):
    (tmp_path / "a.pdf").write_bytes(hybrid(xml=draw.xml(replace(INVOICE, number="TW-77"))))
    change = {"field": "number", "was": "TW-77", "now": INVOICE.number}
    corrections = {"format": 1, "sha256": read(tmp_path / "a.pdf").sha256, "fields": [change]}
    (tmp_path / "a.corrections.json").write_text(json.dumps(corrections))
    assert_is(read(tmp_path / "a.pdf"), INVOICE)


def test_a_second_invoice_after_a_hybrid_is_not_lost(tmp_path):
    (tmp_path / "a.pdf").write_bytes(hybrid())
    with pikepdf.open(tmp_path / "a.pdf") as pdf, pikepdf.open(SAMPLES / "copperleaf-invoice/2025-01.pdf") as other:
        pdf.pages.extend(other.pages)
        pdf.save(tmp_path / "both.pdf")
    assert [each.template for each in proofsum.extract(tmp_path / "both.pdf")] == ["embedded-xml", "copperleaf-invoice"]


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        (draw.xml(INVOICE)[:900], "damaged"),
        (b'<!DOCTYPE a [<!ENTITY e "Invoice">]><Invoice>&e;</Invoice>', "entities"),
        (b"<Invoice>" + b" " * 11_000_000 + b"</Invoice>", "more than 10 MB"),
        (draw.xml(INVOICE).replace(b"<ram:GrandTotalAmount>", b"<ram:GrandTotalAmount>NaN"), "is no number"),
    ],
    ids=["cut off", "entities", "huge", "no number"],
)
def test_xml_that_cannot_be_read_is_set_aside(xml, cause):
    document = read(hybrid(xml=xml), proofsum.learn(draw.page(INVOICE), locale="en_IE"))
    assert_is(document, INVOICE)
    assert [cause in finding.message for finding in document.findings if finding.warning] == [True]
    with pytest.raises(proofsum.NoTemplateError, match=cause):
        read(hybrid(xml=xml))


def test_an_attachment_that_has_lost_its_stream_is_set_aside():
    with pikepdf.open(io.BytesIO(hybrid())) as pdf:
        for spec in pdf.attachments.values():
            spec.obj.EF = pikepdf.Dictionary(F=pdf.make_indirect(pikepdf.Dictionary()))
        pdf.save(saved := io.BytesIO(), object_stream_mode=pikepdf.ObjectStreamMode.disable)
    lost = re.search(rb"/EF << /F (\d+) 0 R", saved.getvalue())
    data = saved.getvalue().replace(lost[0], lost[0].replace(b" 0 R", b" 9 R"))
    with pytest.raises(proofsum.InputError, match="is set aside"):
        proofsum.extract(data)
