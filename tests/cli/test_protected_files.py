"""A slip on the command line leaves the user's file byte for byte as it was."""

import io
import json

import pytest
from PIL import Image

import proofsum
from proofsum.formats.destination import Writer
from proofsum.formats.file_types import FileType
from proofsum.formats.registry import FORMATS
from tests.batch.month_end import FEBRUARY, JANUARY, PLAIN_TEMPLATE, lay_out, tree
from tests.paper import SAMPLES

PDF = JANUARY.read_bytes()
JOURNAL = b"2025-01-03 Corner Books\n    Expenses:Books  12.30\n    Assets:Bank\n"


def picture(format):
    Image.new("RGB", (8, 8), "white").save(out := io.BytesIO(), format)
    return out.getvalue()


@pytest.mark.parametrize(
    ("call", "name", "content"),
    [
        ("check --report", "a.pdf", PDF),
        ("check --force --report", "a.pdf", PDF),
        ("extract -f csv -o", "a.pdf", PDF),
        ("extract --force -f csv -o", "a.jpg", picture("JPEG")),
        ("extract --force -o", "misnamed.csv", PDF),
        ("dump -o", "a.pdf", PDF),
        ("dump --force -o", "no-extension", PDF),
        ("inspect -o", "a.pdf", PDF),
        ("inspect -o", "scan.png", picture("PNG")),
        ("review -o", "misnamed.html", PDF),
        ("learn --force -o", "misnamed.json", PDF),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_no_command_writes_over_a_pdf_or_a_picture(cli, tmp_path, call, name, content):
    lay_out(tmp_path, {name: content, "b.pdf": FEBRUARY})
    before = tree(tmp_path)
    done = cli(*call.split(), name, "b.pdf")
    assert (done.returncode, tree(tmp_path)) == (2, before)
    assert f"{name} is a {'PDF' if content == PDF else 'picture'}, and proofsum never writes over one" in done.stderr


@pytest.mark.parametrize(
    ("name", "content", "file_type"),
    [
        ("damaged.PDF", b"cut short", FileType.TEXT),
        ("late-header.csv", b"\n\n" + PDF, FileType.CSV),
        ("scan.csv", picture("TIFF"), FileType.CSV),
        ("scan", picture("WEBP"), FileType.TEXT),
        ("rows.csv", b"date,amount\n2025-01-03,12.30\n", FileType.JSON),
        ("rows.txt", b"date,amount\n2025-01-03,12.30\n", FileType.TEXT),
        ("notes.txt", b"Dear Ann, the figures\nare late, sorry.\n", FileType.CSV),
        ("books.journal", JOURNAL, FileType.CSV),
        ("books.journal", JOURNAL, FileType.BEANCOUNT),
        ("misnamed.csv", b'{"mine": 1}', FileType.CSV),
        ("my-bank.json", PLAIN_TEMPLATE, FileType.JSON),
        ("a.corrections.json", json.dumps({"format": 1, "sha256": "0" * 64}).encode(), FileType.JSON),
        ("invoice.xml", b'<?xml version="1.0"?><Invoice/>', FileType.JUNIT),
        ("stock.csv", SAMPLES / "quarry-stock/2025-03.xlsx", FileType.CSV),
        ("letter.xlsx", SAMPLES / "orchard-expenses/2025-03.docx", FileType.XLSX),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_of_another_type_is_told_by_its_content_or_its_name(tmp_path, name, content, file_type):
    lay_out(tmp_path, {name: content})
    before = tree(tmp_path)
    with pytest.raises(proofsum.ProofsumError, match="proofsum never"):
        Writer().write(tmp_path / name, b"new", file_type)
    assert tree(tmp_path) == before


def test_a_link_does_not_hide_a_pdf(tmp_path):
    lay_out(tmp_path, {"a.pdf": PDF})
    (tmp_path / "rows.csv").symlink_to("a.pdf")
    with pytest.raises(proofsum.ProofsumError, match="is a PDF"):
        proofsum.export(proofsum.extract(FEBRUARY), tmp_path / "rows.csv")
    assert (tmp_path / "a.pdf").read_bytes() == PDF


def test_update_does_not_write_over_a_pdf_with_the_name_of_the_expected_rows(cli, tmp_path):
    lay_out(tmp_path, {"b.pdf": FEBRUARY, "b.csv": PDF})
    assert cli("check", "b.pdf", "--update", "--force").returncode != 0
    assert (tmp_path / "b.csv").read_bytes() == PDF


@pytest.mark.parametrize("format", sorted(FORMATS.keys() - {"qbo", "purchases", "xero-bills"}))
def test_a_named_file_of_the_same_type_is_replaced_whatever_its_extension(tmp_path, format):
    january, february = proofsum.extract(JANUARY), proofsum.extract(FEBRUARY)
    proofsum.export(february, wanted := io.BytesIO(), format=format)
    for name in (f"out{FORMATS[format].extension}", "out.txt", "out", "out.json"):
        (tmp_path / name).write_bytes(b"")  # This is how mktemp leaves it.
        proofsum.export(january, tmp_path / name, format=format)
        proofsum.export(february, tmp_path / name, format=format)
        assert (tmp_path / name).read_bytes() == wanted.getvalue()


@pytest.mark.parametrize(
    "call", ["inspect -o page.png", "inspect -o page.txt", "dump -o out", "dump -o a.html", "check --report junit.xml"]
)
def test_a_command_replaces_what_it_wrote_before(cli, tmp_path, call):
    cli(*call.split(), JANUARY)
    before = tree(tmp_path)
    assert cli(*call.split(), FEBRUARY).returncode == 0
    assert tree(tmp_path) != before
