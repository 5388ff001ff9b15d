"""An XML file is read in each syntax as it is written, and fails when one of its figures was changed."""

import csv
import io
from decimal import Decimal

import pytest

import proofsum
from proofsum.books.purchases import purchase_of
from proofsum.embedded.invoice_xml import read_invoice
from proofsum.evidence.identifiers import is_wrong_vat_number
from proofsum.reading.attachments import Attachment

from .hybrids import INVOICE, draw, hybrid
from .xml_invoices import (
    CII,
    FA_2,
    FATTURAPA,
    IBAN,
    KSEF,
    UBL,
    UBL_CREDIT_NOTE,
    changed,
    italian,
    italian_body,
    polish,
)

PAYABLE = '<cbc:PayableAmount currencyID="EUR">148.70'


def read(xml):
    (document,) = proofsum.extract(xml, allow_unreconciled=True)
    return document


def booked(xml):
    (document,) = proofsum.extract(xml)
    return " ".join(map(str, (document.type, *purchase_of(document)[1:], document.currency)))


def warnings(document):
    return " ".join(finding.message for finding in document.findings if finding.warning)


@pytest.mark.parametrize(
    ("xml", "supplier", "number", "figures", "amounts"),
    [
        (UBL, "Farnhöhe GmbH", "FH-204", "invoice 130.00 18.70 148.70 EUR", "80.00 60.00"),
        (UBL_CREDIT_NOTE, "Farnhöhe GmbH", "FH-204", "credit_note -130.00 -18.70 -148.70 EUR", "80.00 60.00"),
        (CII, "Moulin Lavande SARL", "ML-31", "invoice 100.00 5.50 105.50 EUR", "92.00"),
        (FATTURAPA, "Ilaria Valdombra", "12/A", "invoice 187.20 41.18 228.38 EUR", "180.00"),
        (KSEF, "Paprotnik sp. z o.o.", "FV/7/2025", "invoice 230.00 46.00 276.00 PLN", "200.00 30.00"),
        (
            polish(namespace=FA_2),
            "Paprotnik sp. z o.o.",
            "FV/7/2025",
            "invoice 230.00 46.00 276.00 PLN",
            "200.00 30.00",
        ),
    ],
    ids=["UBL", "UBL credit note", "CII", "FatturaPA", "FA(3)", "FA(2)"],
)
def test_each_syntax(xml, supplier, number, figures, amounts):
    document = read(xml)
    assert (document.supplier, document.number, str(document.date)) == (supplier, number, "2025-03-14")
    assert (booked(xml), " ".join(str(row.amount) for row in document.rows)) == (figures, amounts)
    assert warnings(document) == ""


CHANGES = {
    "UBL": (UBL, [">148.70", PAYABLE, ">18.70", ">15.20", ">130.00", ">60.00", ">12.00", "InvoicedQuantity>2"]),
    "CII": (CII, [">105.50", '"EUR">5.50', "CalculatedAmount>5.50", ">92.00", ">25.00", ">400"]),
    "FatturaPA": (FATTURAPA, [">228.38", ">41.18", ">187.20", ">180.00", ">50.00", ">7.20"]),
    "KSeF": (KSEF, [">276.00", ">46.00", ">200.00", "P_11>200", "P_11>30.00", "P_9A>100"]),
}


@pytest.mark.parametrize(("syntax", "figure"), [(name, one) for name, (_, every) in CHANGES.items() for one in every])
def test_a_changed_figure_fails(syntax, figure):
    assert read(changed(CHANGES[syntax][0], figure, figure.replace(">", ">1"))).status == "failed"


@pytest.mark.parametrize(
    "xml",
    [
        changed(UBL, "ClassifiedTaxCategory><cbc:Percent>19", "ClassifiedTaxCategory><cbc:Percent>7"),
        changed(UBL, "DocumentCurrencyCode>EUR", "DocumentCurrencyCode>USD"),
        changed(UBL, "Farnhöhe GmbH", ""),
        UBL.replace(b"InvoiceLine", b"Other"),
        changed(FATTURAPA, ">41.18", ">42.18", ">228.38", ">229.38"),
        changed(KSEF, ">46.00", ">47.00", ">276.00", ">277.00"),
        italian(italian_body(code="TD17")),
    ],
    ids=["rate", "currency", "no supplier", "no items", "Italian tax and total", "Polish tax and total", "own record"],
)
def test_what_cannot_be_booked_fails(xml):
    assert read(xml).status == "failed"


@pytest.mark.parametrize("code", [381, 502, 503])
def test_the_codes_of_credit_notes(code):
    assert read(changed(CII, ">380<", f">{code}<")).type == "credit_note"


def test_a_self_billed_invoice_is_no_credit_note_whatever_its_title():
    note = draw.INVOICES["2025-02"]
    assert read(hybrid(note, changed(draw.xml(note), ">381<", ">380<"))).type == "credit_note"
    assert read(hybrid(note, changed(draw.xml(note), ">381<", ">389<"))).type == "invoice"


def test_an_invoice_below_zero_is_a_credit_and_a_credit_note_below_zero_is_in_doubt():
    negative = CII
    for figure in (b"400", b"8.00", b"92.00", b"5.50", b"100.00", b"105.50"):
        negative = negative.replace(b">%b<" % figure, b">-%b<" % figure)
    assert booked(negative) == "credit_note -100.00 -5.50 -105.50 EUR"
    assert [each.name for each in read(changed(negative, ">380<", ">381<")).findings if each.fails] == ["signs"]


def test_the_tax_total_is_the_one_in_the_invoices_currency():
    other = '<cac:TaxTotal><cbc:TaxAmount currencyID="SEK">205.70</cbc:TaxAmount></cac:TaxTotal>'
    assert booked(changed(UBL, "<cac:TaxTotal>", f"{other}<cac:TaxTotal>")) == booked(UBL)


def test_the_amount_due_may_be_rounded():
    rounded = "<cbc:PayableRoundingAmount>0.30</cbc:PayableRoundingAmount><cbc:PayableAmount>"
    assert booked(changed(UBL, PAYABLE, f"{rounded}149.00")) == "invoice 130.00 18.70 149.00 EUR"
    assert booked(changed(UBL, PAYABLE, f"<cbc:PrepaidAmount>100</cbc:PrepaidAmount>{rounded}49.00")) == booked(UBL)
    assert read(changed(UBL, PAYABLE, f"{rounded}148.70")).status == "failed"


def test_only_an_iban_is_taken_for_one():
    assert (read(UBL).iban, read(KSEF).iban) == (IBAN, "PL61109010140000071219812874")
    national = read(changed(UBL, IBAN, "5402-9681"))
    assert (national.iban, warnings(national)) == (None, "")


def test_a_price_is_for_one_unit_and_may_have_many_decimals():
    assert read(CII).rows[0]["unit_price"] == Decimal("0.25")
    assert read(changed(UBL, ">40.00<", ">40.00000000001<")).reconciled
    repeated = read(changed(CII, ">25.00<", ">0.25<", "BasisQuantity>100", "BasisQuantity>400"))
    assert (repeated.status, repeated.rows[0]["unit_price"]) == ("reconciled", Decimal("0.25"))


def test_a_discount_is_exported_at_its_own_rate():
    proofsum.export(read(UBL), file := io.BytesIO(), format="xero-bills")
    lines = csv.DictReader(io.StringIO(file.getvalue().decode()))
    taxes = {line["Description"]: line["TaxAmount"] for line in lines}
    assert taxes == {"Oak shelf": "15.20", "Handbook": "4.20", "Discount": "-0.70"}
    assert read(CII).fields["adjustment_5.5"] == 8


def test_the_root_may_follow_a_long_preamble_or_lie_in_an_envelope():
    preamble, (_, body) = b"<!-- %b -->\n" % (b"Licence. " * 2000), UBL.split(b"\n", 1)
    envelope = b"<StandardBusinessDocument><StandardBusinessDocumentHeader/>%b</StandardBusinessDocument>" % body
    for xml in (preamble + body, envelope, b"\xef\xbb\xbf" + UBL, body.decode().encode("utf-16")):
        assert booked(xml) == booked(UBL)


def test_a_long_preamble_in_a_pdf():
    xml = b"<!-- %b -->" % (b"Licence. " * 2000) + draw.xml(INVOICE).split(b"?>")[-1]
    assert read_invoice(Attachment("data.xml", xml)).number == INVOICE.number


@pytest.mark.parametrize("number", ["CHE-123.456.788", "CHE-123.456.788 TVA", "CHE123456788 VAT", "NO 123 456 785"])
def test_a_swiss_or_norwegian_vat_number_needs_no_suffix(number):
    assert not is_wrong_vat_number(number)
    assert is_wrong_vat_number(number.replace("123", "124"))


def test_each_body_of_an_italian_file_is_an_invoice():
    wrong = italian_body("14/A").replace(">228.38", ">228.39")
    documents = proofsum.extract(italian(italian_body(), italian_body("13/A", "TD04"), wrong), allow_unreconciled=True)
    assert [(each.number, each.type, each.status) for each in documents] == [
        ("12/A", "invoice", "reconciled"),
        ("13/A", "credit_note", "reconciled"),
        ("14/A", "invoice", "failed"),
    ]


def test_an_italian_total_may_hold_stamp_duty_or_be_left_out():
    duty = changed(FATTURAPA, "</Numero>", "</Numero><DatiBollo><ImportoBollo>2.00</ImportoBollo></DatiBollo>")
    assert booked(duty) == booked(FATTURAPA) == booked(changed(FATTURAPA, ">228.38", ">"))
    assert booked(changed(duty, ">228.38", ">230.38")) == "invoice 187.20 41.18 230.38 EUR"
    assert read(changed(duty, ">228.38", ">231.38")).status == "failed"


def test_italian_items_may_have_fractions_of_a_cent():
    assert booked(changed(FATTURAPA, ">180.00000000", ">180.004")) == booked(FATTURAPA)
    assert read(changed(FATTURAPA, ">180.00000000", ">180.014")).status == "failed"


def test_tax_that_the_customer_withholds_is_named():
    withheld = "</Numero><DatiRitenuta><ImportoRitenuta>36.00</ImportoRitenuta></DatiRitenuta>"
    document = read(changed(FATTURAPA, "</Numero>", withheld))
    assert (document.status, document.total) == ("reconciled", Decimal("228.38"))
    assert "36.00 of the total" in warnings(document)


def test_a_polish_correction_states_the_difference():
    line = "<FaWiersz><P_7>Półka</P_7><P_8B>{}</P_8B><P_9A>100</P_9A><P_11>{}</P_11><P_12>23</P_12>{}</FaWiersz>"
    items = line.format(2, 200, "<StanPrzed>1</StanPrzed>") + line.format(1, 100, "")
    sums = "<P_13_1>-100</P_13_1><P_14_1>-23</P_14_1><P_15>-123</P_15>"
    for rows in (items, ""):
        assert booked(polish(sums, rows, "KOR")) == "credit_note -100.00 -23.00 -123.00 PLN"


def test_polish_gross_items_advances_and_final_invoices():
    sums, figures = "<P_13_2>100</P_13_2><P_14_2>8</P_14_2><P_15>108</P_15>", "invoice 100.00 8.00 108.00 PLN"
    gross = "<FaWiersz><P_7>Nocleg</P_7><P_8B>2</P_8B><P_9B>54</P_9B><P_11A>108</P_11A><P_12>8</P_12></FaWiersz>"
    order = "<FaWiersz><P_7>Dach</P_7><P_11>900</P_11><P_12>8</P_12></FaWiersz>"
    assert booked(polish(sums, gross)) == booked(polish(sums, "", "ZAL")) == figures
    assert booked(polish(sums, order, "ROZ")) == figures
    assert "whole order" in warnings(read(polish(sums, order, "ROZ")))
    assert read(polish(sums, order)).status == read(polish(sums, "")).status == "failed"


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        (UBL[:900], "damaged at line"),
        (b'<!DOCTYPE a [<!ENTITY e "1">]><Invoice><ID>&e;</ID></Invoice>', "entities"),
        (b"<Invoice>" + b" " * 11_000_000 + b"</Invoice>", "PROOFSUM_MAX_XML_MB"),
        (changed(UBL, ">148.70", ">NaN"), "is no number"),
        (changed(UBL, "2025-03-14", "14.03.2025"), "is no date"),
        (b"<Invoice/>", "lacks"),
        (b"<FatturaElettronicaSemplificata></FatturaElettronicaSemplificata>", "is not read"),
        (b"<Order><ID>1</ID></Order>", "no invoice"),
    ],
    ids=["cut off", "entities", "huge", "no number", "no date", "empty", "simplified", "order"],
)
def test_xml_that_cannot_be_read_says_why(xml, cause):
    with pytest.raises(proofsum.InputError, match=cause):
        read(xml)
