"""Past a limit, the refusal names it and comes within a cap on memory and CPU. Its variable moves it."""

import io
import json
import os
import sys
import zipfile
import zlib

import openpyxl
import pikepdf
import pytest
from PIL import Image

import proofsum
from proofsum import limits
from tests.paper import SAMPLES, paper, read
from tests.statements import changed, summary

STATEMENT = SAMPLES / "thornfield-current/2025-01.pdf"
WORKBOOK = SAMPLES / "quarry-stock/2025-03.xlsx"
WORD_FILE = SAMPLES / "orchard-expenses/2025-03.docx"
CAP_BYTES, CAP_SECONDS = 450 * 10**6, 10
SHEET = "xl/worksheets/sheet1.xml"

linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")


def capped():
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CAP_SECONDS, CAP_SECONDS))


def deflated(piece, times):
    """A zlib stream of a piece repeated, made without compressing it all."""
    packer = zlib.compressobj()
    first, again = (packer.compress(piece) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return first + again * (times - 1)


def one_page(path, content, size=(595, 842), picture=None):
    pdf = pikepdf.new()
    page = pdf.add_blank_page(page_size=size)
    page.Contents = pdf.make_stream(content, Filter=pikepdf.Name.FlateDecode)
    font = {"/Type": pikepdf.Name.Font, "/Subtype": pikepdf.Name.Type1, "/BaseFont": pikepdf.Name.Courier}
    page.Resources = pikepdf.Dictionary(Font={"/F": font})
    if picture:
        keys = {"Subtype": pikepdf.Name.Image, "ColorSpace": pikepdf.Name.DeviceGray, "BitsPerComponent": 8}
        page.Resources.XObject = {"/P": pdf.make_stream(b"\0", Width=picture, Height=picture, **keys)}
    pdf.save(path, stream_decode_level=pikepdf.StreamDecodeLevel.none)


def repacked(path, original, part, edit):
    with zipfile.ZipFile(original) as source, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, edit(source.read(name)) if name == part else source.read(name))


def large_file(path):
    with path.open("wb") as file:
        file.truncate(10**10)


def many_pages(path):
    kids = b"3 0 R " * 10_001
    path.write_bytes(
        b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        b"2 0 obj<</Type/Pages/Count 10001/Kids[" + kids + b"]>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]>>endobj\ntrailer<</Root 1 0 R>>\n%%EOF"
    )


def many_words(path):
    line = b"(" + b"ab " * 150 + b") ' "
    one_page(path, zlib.compress(b"BT /F 2 Tf 3 TL 9 830 Td " + line * 200 + b"ET"))


def large_drawing(path):
    one_page(path, deflated(b"0 0 9 9 re f\n" * 80_000, 1000))


def large_page(path):
    one_page(path, zlib.compress(b"0 0 9 9 re f\n" * 500), size=(14_400, 14_400))


def large_picture_in_a_pdf(path):
    one_page(path, zlib.compress(b"595 0 0 842 0 0 cm /P Do"), picture=60_000)


def large_picture(path):
    out = io.BytesIO()
    Image.new("L", (8, 8)).save(out, "PNG")
    head = b"IHDR" + (12_000).to_bytes(4) * 2 + out.getvalue()[24:29]
    path.write_bytes(out.getvalue()[:12] + head + zlib.crc32(head).to_bytes(4) + out.getvalue()[33:])


def narrow_picture(path):
    Image.new("L", (2, 20_000)).save(path, "PNG")


def packed_workbook(path):
    path.write_bytes(WORKBOOK.read_bytes())
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(21):
            archive.writestr(f"xl/worksheets/more{number}.xml", bytes(10**7))


def merged_workbook(path):
    merge = b'<mergeCell ref="A99:XFD1048576"/></mergeCells>'
    repacked(path, WORKBOOK, SHEET, lambda xml: xml.replace(b"</mergeCells>", merge))


def spanned_word_file(path):
    span = b'<w:tcPr><w:gridSpan w:val="2000000000"/>'
    repacked(path, WORD_FILE, "word/document.xml", lambda xml: xml.replace(b"<w:tcPr>", span, 1))


@linux
@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (large_file, limits.FILE_SIZE),
        (many_pages, limits.PAGES),
        (many_words, limits.WORDS),
        (large_drawing, limits.DRAWING_SIZE),
        (large_page, limits.PIXELS),
        (large_picture_in_a_pdf, limits.PIXELS),
        (large_picture, limits.PIXELS),
        (narrow_picture, limits.PIXELS),
        (packed_workbook, limits.UNPACKED_SIZE),
        (merged_workbook, limits.CELLS),
        (spanned_word_file, limits.CELLS),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_an_input_past_a_limit(cli, tmp_path, make, limit):
    make(tmp_path / "input")
    done = cli("check", "input", preexec_fn=capped, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})
    assert (done.returncode, limit.variable in done.stderr) == (3, True), done.stderr
    assert f"more than {limit.default:,} {limit.unit}" in done.stderr


@linux
def test_an_endless_pipe(cli):
    with open("/dev/zero", "rb") as endless:  # noqa: PTH123
        environment = os.environ | {"PROOFSUM_MAX_FILE_MB": "50"}
        done = cli("check", "-", input=None, stdin=endless, preexec_fn=capped, env=environment)
    assert (done.returncode, "more than 50 MB" in done.stderr) == (3, True)


def with_footer(regex):
    return json.dumps({"format": 1} | changed(page={"footer": {"regex": regex}}))


@linux
@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ('{"notes": "' + "x" * 3_000_000 + '"}', limits.JSON_SIZE),
        ('{"notes": ' + "[" * 30 + "]" * 30 + "}", limits.JSON_DEPTH),
        ('{"notes": ' + "[" * 200_000 + "]" * 200_000 + "}", limits.JSON_DEPTH),
        (with_footer("(?:(?:a{999}){999}){999}"), limits.REGEX_REPEATS),
        (with_footer("(a|aa)+$"), limits.REGEX_TIME),
    ],
    ids=["large", "nested", "nested past the stack", "repeats", "backtracking"],
)
def test_a_template_past_a_limit(cli, tmp_path, text, limit):
    (tmp_path / "t.json").write_text(text)
    (tmp_path / "in.pdf").write_bytes(paper(summary("100.00") + "a" * 70 + "b"))
    done = cli("check", "in.pdf", "-t", "t.json", preexec_fn=capped)
    assert (done.returncode, limit.variable in done.stderr) == (2, True), done.stderr


def test_a_regular_expression_that_is_slow_on_every_line_runs_into_the_limit(monkeypatch):
    monkeypatch.setenv(limits.REGEX_TIME.variable, "0.5")
    template, line = changed(page={"footer": {"regex": "(a|aa)+$"}}), "a" * 22 + "b\n"
    assert read(template, summary("100.00") + line).reconciled
    with pytest.raises(proofsum.TemplateError, match="nested repetition"):
        read(template, summary("100.00"), *[line * 60] * 30)


@pytest.mark.parametrize(
    ("limit", "sample", "options"),
    [
        (limits.FILE_SIZE, STATEMENT, {}),
        (limits.PAGES, STATEMENT, {}),
        (limits.WORDS, STATEMENT, {}),
        (limits.WORDS, STATEMENT, {"reader": "pdfplumber"}),
        (limits.DRAWING_SIZE, STATEMENT, {}),
        (limits.JSON_SIZE, STATEMENT, {}),
        (limits.UNPACKED_SIZE, WORD_FILE, {}),
        (limits.CELLS, WORKBOOK, {}),
    ],
    ids=lambda value: getattr(value, "variable", ""),
)
def test_a_variable_moves_its_limit(monkeypatch, limit, sample, options):
    monkeypatch.setenv(limit.variable, "0.001")
    with pytest.raises(proofsum.ProofsumError, match=limit.variable):
        proofsum.extract(sample, **options)
    monkeypatch.setenv(limit.variable, str(10 * limit.default))
    assert proofsum.extract(sample, **options)[0].reconciled


def test_a_worker_keeps_to_the_limit_and_the_other_files_go_on(cli):
    done = cli("extract", STATEMENT, WORKBOOK, "-f", "json", env=os.environ | {"PROOFSUM_MAX_WORDS": "10"})
    assert [document["status"] for document in json.loads(done.stdout)["documents"]] == ["error", "reconciled"]


@pytest.mark.parametrize("value", ["many", "0", "-1", "nan", "1,000"])
def test_a_variable_that_is_no_number(monkeypatch, value):
    monkeypatch.setenv("PROOFSUM_MAX_PAGES", value)
    with pytest.raises(proofsum.ProofsumError, match=r"PROOFSUM_MAX_PAGES is .* number above 0"):
        proofsum.extract(STATEMENT)


@linux
def test_a_stray_format_in_a_sheets_far_corner_costs_nothing(cli, tmp_path):
    workbook = openpyxl.load_workbook(WORKBOOK, data_only=True)
    workbook.active["XFD1048576"].number_format = "0.00"
    workbook.save(tmp_path / "stray.xlsx")
    done = cli("check", "stray.xlsx", preexec_fn=capped, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})
    assert done.returncode == 0, done.stderr


def test_the_manual_states_every_limit():
    manual = (SAMPLES.parent / "docs/limits.md").read_text(encoding="utf-8").splitlines()
    for limit in vars(limits).values():
        if isinstance(limit, limits.Limit):
            assert any(f"`{limit.variable}`" in line and f"| {limit.default:,} " in line for line in manual), limit
