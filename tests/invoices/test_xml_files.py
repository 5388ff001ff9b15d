"""The commands take XML invoices like other files, show no page for them, and book none twice."""

import csv
import datetime
import io
import json
import zipfile
from dataclasses import replace
from decimal import Decimal
from importlib.resources import files

import jsonschema
import pytest

import proofsum
from proofsum.books.entries import Entry
from proofsum.books.register import Register
from tests.paper import SAMPLES

from .hybrids import INVOICE, draw, hybrid
from .xml_invoices import CII, KSEF, UBL, changed

WRONG = changed(UBL, ">60.00", ">61.00")
XML = Entry(
    file="a.xml",
    kind="invoice",
    template="xml",
    reconciled=True,
    is_xml=True,
    currency="EUR",
    issuer="Farnhöhe GmbH",
    number="FH-204",
    type="invoice",
    iban="DE02",
    end=datetime.date(2025, 3, 14),
    closing=Decimal("148.70"),
    amounts="two items",
)
PDF = replace(XML, file="b.pdf", template="farn", is_xml=False, issuer="FARNHÖHE", iban="", amounts="and a discount")


def lines(done):
    return list(csv.DictReader(io.StringIO(done.stdout)))


def test_a_folder_gives_its_invoices_and_passes_over_other_xml(cli, tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.XML").write_bytes(UBL)
    (folder / "order.xml").write_bytes(b"<Order><Invoice>7</Invoice></Order>")
    statement = proofsum.extract(SAMPLES / "thornfield-current/2025-01.pdf")
    proofsum.export(statement, folder / "bank.xml", format="camt053")
    with zipfile.ZipFile(folder / "more.zip", "w") as archive:
        archive.writestr("b.xml", KSEF)
        archive.writestr("receipt.xml", b"<UPO/>")
    done = cli("extract", "in", "--learn", "-f", "purchases")
    assert (done.returncode, [line["total"] for line in lines(done)]) == (0, ["148.70", "276.00"])
    assert "3 files passed over" in done.stderr
    named = cli("extract", "in/bank.xml")
    assert (named.returncode, "proofsum writes and does not read" in named.stderr) == (3, True)


def test_a_failed_invoice_has_no_page_and_teaches_nothing(cli, tmp_path):
    (tmp_path / "a.xml").write_bytes(WRONG)
    done = cli("extract", "a.xml", "--learn", "--allow-unreconciled", "-f", "json")
    assert (done.returncode, "subtotal does not hold" in done.stderr) == (1, True)
    assert not any(word in done.stderr for word in ("page", "review", "inspect", "learn"))
    assert '"page"' not in done.stdout and '"box"' not in done.stdout
    output = json.loads(done.stdout)
    jsonschema.validate(output, json.loads(files("proofsum").joinpath("output.schema.json").read_text("utf-8")))
    assert output["documents"][0]["rows"][0]["origin"]["method"] == "xml"
    assert not list(tmp_path.rglob("*.json"))


@pytest.mark.parametrize("format", ["csv", "xlsx", "hledger", "beancount", "xero-bills"])
def test_every_format_for_invoices_takes_one(format):
    proofsum.export(proofsum.extract(CII), file := io.BytesIO(), format=format)
    assert file.getvalue()
    assert proofsum.extract(CII)[0].to_dataframe()["page"].tolist() == [None]


def test_a_second_run_into_a_folder_skips_it(cli, tmp_path):
    (tmp_path / "a.xml").write_bytes(UBL)
    assert cli("extract", "a.xml", "-o", "out/").returncode == 0
    again = cli("extract", "a.xml", "-o", "out/")
    assert (again.returncode, "not read again" in again.stderr) == (0, True)


@pytest.mark.parametrize("command", [["dump"], ["learn"], ["inspect"], ["review", "-o", "review.html"]], ids=str)
def test_the_commands_for_pages_say_that_it_has_none(cli, tmp_path, command):
    (tmp_path / "a.xml").write_bytes(WRONG)
    assert "an XML invoice has no page" in cli(*command, "a.xml").stderr


def test_it_takes_no_corrections(tmp_path):
    (tmp_path / "a.xml").write_bytes(UBL)
    change = {"field": "number", "was": "FH-204", "now": "FH-205"}
    corrections = {"format": 1, "sha256": proofsum.extract(UBL)[0].sha256, "fields": [change]}
    (tmp_path / "a.corrections.json").write_text(json.dumps(corrections))
    with pytest.raises(proofsum.InputError, match="takes no corrections"):
        proofsum.extract(tmp_path / "a.xml")


def test_an_invoice_as_pdf_and_as_xml_is_booked_once(cli, tmp_path):
    (tmp_path / "a.pdf").write_bytes(hybrid())
    (tmp_path / "b.xml").write_bytes(changed(draw.xml(INVOICE), draw.HOUSE.name, f"{draw.HOUSE.name} Holdings"))
    done = cli("extract", "a.pdf", "b.xml", "-f", "purchases")
    assert ([line["file"] for line in lines(done)], "duplicate" in done.stderr) == (["b.xml"], True)


@pytest.mark.parametrize(
    ("change", "kept", "notices"),
    [
        ({}, ["a.xml"], ["duplicate"]),
        ({"closing": Decimal("-148.70")}, ["a.xml"], ["duplicate"]),
        ({"issuer": "farn"}, ["a.xml"], ["duplicate"]),
        ({"issuer": "Shelf Shop", "iban": "DE02"}, ["a.xml"], ["duplicate"]),
        ({"issuer": "Shelf Shop", "number": "", "file": "a.pdf"}, ["a.xml"], ["duplicate"]),
        ({"iban": "DE89"}, ["a.xml"], ["duplicate", "changed IBAN"]),
        ({"issuer": "Shelf Shop"}, ["b.pdf", "a.xml"], ["possible duplicate"]),
        ({"type": "credit_note"}, ["b.pdf", "a.xml"], ["possible duplicate"]),
        ({"number": "FH-205"}, ["b.pdf", "a.xml"], []),
        ({"end": datetime.date(2025, 4, 14)}, ["b.pdf", "a.xml"], []),
    ],
)
def test_which_pdf_is_a_copy_of_an_xml(change, kept, notices):
    assert exported(replace(PDF, **change), XML) == (kept, notices)


def test_a_pdf_that_reconciles_is_kept_before_an_xml_that_fails():
    assert exported(PDF, replace(XML, reconciled=False))[0] == ["b.pdf"]


def test_the_files_of_one_mail_need_not_name_the_supplier_alike():
    pdf = replace(PDF, file="m.eml/b.pdf", issuer="Shelf Shop")
    assert exported(pdf, replace(XML, file="m.eml/a.xml"))[0] == ["m.eml/a.xml"]


def exported(*entries):
    series = Register(lambda number: ())
    for entry in entries:
        series.add(entry)
    kept = [entry.file for at, entry in enumerate(entries) if not series.original_of(at)]
    return kept, [notice.name for notice in series.notices()]
