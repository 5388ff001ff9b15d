"""A mail's attachments are read like the files of a ZIP, and the pictures in its text are not."""

import csv
import io
import zipfile
from email.message import EmailMessage
from pathlib import Path

import pytest

import proofsum
from proofsum.batch.inputs import find_inputs
from tests.batch.outlook import attachment, forwarded, msg
from tests.invoices.hybrids import INVOICE, draw, hybrid
from tests.invoices.xml_invoices import KSEF, UBL

PICTURE = b"\x89PNG\r\n" + bytes(200)


def mail(*attachments):
    message = EmailMessage()
    message["From"], message["Subject"] = "bills@fernhollow.example", "Your invoice"
    message.set_content('<p>Attached.</p><img src="cid:mark">', subtype="html")
    for name, data, content_type, *keys in attachments:
        message.add_attachment(data, *content_type.split("/"), filename=name, **dict(*keys))
    return message


def zipped(name, data):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(name, data)
    return file.getvalue()


@pytest.fixture
def found(tmp_path):
    def contents(name, data):
        """Save the file, and return the bytes of each input in it by its path there."""
        (path := tmp_path / name).write_bytes(bytes(data))
        items = find_inputs([str(path)]).items
        return {Path(item.name).relative_to(path).as_posix(): item.load().data for item in items}

    return contents


def test_an_invoice_attached_as_pdf_and_xml_is_booked_once(cli, tmp_path):
    both = mail(("bill.pdf", hybrid(), "application/pdf"), ("data.xml", draw.xml(INVOICE), "text/xml"))
    (tmp_path / "a.eml").write_bytes(bytes(both))
    (tmp_path / "b.MSG").write_bytes(msg(attachment("faktura.xml", KSEF)))
    (tmp_path / "c.eml").write_bytes(bytes(mail()))
    done = cli("extract", "a.eml", "b.MSG", "c.eml", "--learn", "-f", "purchases")
    lines = csv.DictReader(io.StringIO(done.stdout))
    assert [(Path(line["file"]).as_posix(), line["number"]) for line in lines] == [
        ("a.eml/data.xml", INVOICE.number),
        ("b.MSG/faktura.xml", "FV/7/2025"),
    ]
    assert (done.returncode, "1 file passed over" in done.stderr) == (0, True)
    assert cli("extract", "b.MSG/faktura.xml", "-o", "one.csv").returncode == 0
    assert cli("extract", "b.MSG", "a.eml", "-o", "out/").returncode == 0
    assert (tmp_path / "out/b/faktura.csv").is_file()


def test_logos_are_no_documents_and_photos_are(found):
    photo = PICTURE + bytes(200_000)
    message = mail(
        ("mark.png", PICTURE, "image/png", {"cid": "<mark>"}),
        ("banner.png", PICTURE, "image/png", {"disposition": "inline"}),
        ("image001.png", PICTURE, "image/png"),
        ("receipt.png", PICTURE, "image/png", {"cid": "<unused>"}),
        ("photo.png", photo, "image/png", {"disposition": "inline"}),
        ("bill.pdf", b"%PDF-", "application/pdf", {"disposition": "inline"}),
    )
    assert list(found("a.eml", message)) == ["bill.pdf", "photo.png", "receipt.png"]
    outlook = msg(attachment("mark.png", PICTURE, flags=4), attachment("März.png", PICTURE))
    assert found("a.msg", outlook) == {"März.png": PICTURE}


def test_names_are_decoded_completed_and_kept_apart(found):
    names = ["März.pdf", "März.pdf", "../../up.pdf", "Invoice 2025.03", None]
    assert set(found("a.eml", mail(*((name, b"%PDF-", "application/pdf") for name in names)))) == {
        "März.pdf",
        "März (2).pdf",
        "_.._up.pdf",
        "Invoice 2025.03.pdf",
        "attachment.pdf",
    }


def test_mails_and_zips_may_lie_in_each_other(found):
    outer = mail(("bills.zip", zipped("a.xml", UBL), "application/zip"))
    outer.add_attachment(mail(("b.xml", KSEF, "application/xml")))
    assert found("a.zip", zipped("m.eml", bytes(outer))) == {"m.eml/b.xml": KSEF, "m.eml/bills.zip/a.xml": UBL}
    assert found("a.msg", msg(forwarded(attachment("b.xml", KSEF)))) == {"b.xml": KSEF}


TWO = bytes(mail(("a.xml", UBL, "text/xml"), ("b.xml", KSEF, "text/xml")))


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.eml", TWO[: len(TWO) // 2], "cut off"),
        ("a.eml", b"%PDF-1.7", "not a mail"),
        ("a.eml", bytes(mail()), "no document attached"),
        ("a.msg", msg(attachment("b.xml", KSEF))[:1200], "cut off"),
        ("a.msg", b"", "not a mail"),
    ],
    ids=["cut off", "no mail", "no attachment", "cut off .msg", "empty"],
)
def test_a_mail_that_gives_nothing_says_why(found, name, data, cause):
    with pytest.raises(proofsum.InputError, match=cause):
        found(name, data)


@pytest.mark.parametrize("name", ["a.eml", "a.msg"])
@pytest.mark.parametrize(("variable", "value"), [("MAIL_MB", "0.001"), ("MAIL_PARTS", "1"), ("ZIP_FILES", "1")])
def test_the_limits(found, monkeypatch, name, variable, value):
    monkeypatch.setenv(f"PROOFSUM_MAX_{variable}", value)
    with pytest.raises(proofsum.InputError, match=variable):
        found(name, TWO if name == "a.eml" else msg(attachment("a.xml", KSEF), attachment("b.xml", KSEF)))


@pytest.mark.parametrize("data", [TWO, msg()], ids=["eml", "msg"])
def test_a_mail_that_is_given_as_bytes_is_named_as_one(data):
    with pytest.raises(proofsum.InputError, match="this is a mail"):
        proofsum.extract(data)
