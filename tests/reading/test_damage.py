"""Damage that PDFium reads past is refused, and the oddities of sound files are not."""

import io
import zlib

import pikepdf
import pytest

import proofsum
from benchmarks import robustness
from tests.paper import SAMPLES, paper, read_all
from tests.statements import HEADER, TEMPLATE, summary

TWO_INVOICES = (SAMPLES / "copperleaf-invoice" / "2025-03.pdf").read_bytes()
PAGE = summary("60.00") + HEADER + "\n03/02     Rent                         -40.00        60.00"


def recompressed(compress):
    with pikepdf.open(io.BytesIO(paper(PAGE))) as pdf:
        contents, out = pdf.pages[0].Contents, io.BytesIO()
        contents.write(compress(contents.read_bytes()), filter=pikepdf.Name.FlateDecode)
        pdf.save(out)
    return out.getvalue()


def only_flushed(text):
    deflater = zlib.compressobj()
    return deflater.compress(text) + deflater.flush(zlib.Z_SYNC_FLUSH)


def test_a_changed_letter_fails_the_checksum():
    data = recompressed(lambda text: zlib.compress(text, 0).replace(b"Rent", b"Rant"))
    with pytest.raises(proofsum.InputError, match="damaged"):
        read_all(data, TEMPLATE)


@pytest.mark.parametrize("compress", [zlib.compress, lambda text: zlib.compress(text)[:-4], only_flushed])
def test_a_stream_need_not_have_a_checksum(compress):
    assert read_all(recompressed(compress), TEMPLATE)[0].reconciled


@pytest.mark.parametrize(
    ("sound", "spoilt"),
    [
        (b"stream\nG", b"stream\nGG"),
        (b"/ASCII85Decode", b"/ASCII84Decode"),
        (b"/WinAnsiEncoding", b"/WinAnsiEncodinf"),
        (b"/Encoding", b"/E\xeecoding"),
        (b"<<\n/Contents 9", b"<<ents 9"),
        (b"/Contents 10", b"/Cmntents 10"),
        (b"0000003204 00000 n", b"0000003200003204 00000 n"),
        (b"/WinAnsi", b"/WinAnsiinAnsi"),
        (b"/Encoding /Win", b"/Encod"),
        (b"/Encoding", b"/En/Encoding"),
    ],
)
def test_one_invoice_is_not_passed_off_as_the_file_and_no_accent_is_changed(sound, spoilt):
    with pytest.raises(proofsum.InputError, match="damaged"):
        proofsum.extract(TWO_INVOICES.replace(sound, spoilt, 1))


def test_a_page_that_only_pdfplumber_misses_is_damage():
    data = (SAMPLES / "copperleaf-invoice" / "2025-03.pdf").read_bytes().replace(b"/Type /Page\n", b"/Typo /Page\n", 1)
    with pytest.raises(proofsum.InputError, match="damaged"):
        proofsum.extract(data, reader="pdfplumber")


@pytest.mark.parametrize("password", [None, "secret"])
def test_a_page_may_be_blank(password):
    assert read_all(paper(PAGE, "", encrypt=password), TEMPLATE, passwords="secret")[0].reconciled


def test_a_short_robustness_run(capsys):
    assert robustness.main(["--damaged", "60", "--tampered", "40", "--learned", "10", "--scans", "2"]) == 0
    assert "60 damaged files: 0 crashes, 0 wrongly reconciled" in capsys.readouterr().out


def test_the_run_would_notice_a_wrong_row():
    case = next(case for case in robustness.damaged(0) if robustness.judge(case, robustness.Library()) == "right")
    assert robustness.judge(case._replace(rows=case.rows[1:]), robustness.Library()) == "WRONG"
    assert robustness.judge(case._replace(tampered=True), robustness.Library()) == "WRONG"


def test_embedded_xml_with_a_wrong_checksum_is_set_aside():
    data = (SAMPLES / "tidewater-hybrid" / "2025-01.pdf").read_bytes()
    end = data.index(b"\nendstream", data.index(b"/Type /EmbeddedFile"))
    with pytest.raises(proofsum.NoTemplateError, match="its checksum does not hold"):
        proofsum.extract(data[: end - 1] + bytes([data[end - 1] ^ 1]) + data[end:])
