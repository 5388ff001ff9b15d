import csv
import functools
import hashlib
import http.server
import io
import json
import subprocess
import sys
import threading

import pypdfium2
import pytest
from reportlab.lib.utils import ImageReader
from reportlab.platypus import Paragraph

from proofsum.dump.metadata import iso_date
from tests.dump.documents import BODY, Shown, rendered, report, typeset
from tests.paper import SAMPLES, expected_rows, paper

TWO_TABLES = (
    "Item       Sum\n=A1+1    -1.50\n-2+3      2.00\n\n\n\n\nSome prose.\n\n\n\n\nPier     Fee\nA        7\nB        8"
)


@pytest.fixture
def saved(tmp_path):
    def save(data, name="in.pdf"):
        (tmp_path / name).write_bytes(data)
        return name

    return save


@pytest.fixture
def half_scanned(saved):
    picture = pypdfium2.PdfDocument(report())[0].render(scale=2.5).to_pil().convert("L")

    def paste(canvas, page):
        if page == 2:
            canvas.drawImage(ImageReader(picture), 0, 0, 595, 842)

    return saved(paper("Typed words.", "", extra=paste))


def document(done):
    (found,) = json.loads(done.stdout)["documents"]
    return found


def test_the_metadata_of_a_locked_file(cli, saved):
    data = typeset([Paragraph("Text.", BODY)], title="Tides", author="Zoë", producer="Press 1", encrypt="sesame")
    assert cli("dump", saved(data)).returncode == 3
    done = cli("dump", "in.pdf", "-f", "json", "--password-file", saved(b"sesame", "words"))
    named = {"pages": 1, "title": "Tides", "author": "Zoë", "producer": "Press 1", "encrypted": True}
    measured = {"created": "2000-01-01T00:00:00+00:00", "size": len(data), "sha256": hashlib.sha256(data).hexdigest()}
    assert document(done)["metadata"] == named | measured


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ("D:20250304101500-05'30'", "2025-03-04T10:15:00-05:30"),
        ("D:20250304101500Z00'00'", "2025-03-04T10:15:00+00:00"),
        ("D:202503041015", "2025-03-04T10:15:00"),
        ("D:202503", "2025-03"),
        ("D:20251340", None),
        ("last Tuesday", None),
    ],
)
def test_creation_dates(stored, shown):
    assert iso_date(stored) == shown


def test_markup_in_the_metadata_stays_text(cli, saved):
    saved(typeset([Paragraph("Text.", BODY)], title="</title><script>x</script>\n---\n![a](b)"))
    for html in (rendered(cli("dump", "in.pdf").stdout), cli("dump", "in.pdf", "-f", "html").stdout):
        assert not {"script", "img"} & set(Shown(html).tags)


@pytest.mark.parametrize("form", ["markdown", "json", "html"])
def test_a_scanned_page_is_said_to_be_left_out(cli, half_scanned, form):
    done = cli("dump", half_scanned, "-f", form)
    assert done.returncode == 0
    assert "Page 2 has no usable text and was left out" in done.stdout
    assert "--ocr auto" in done.stderr


def test_ocr_reads_the_pages_that_need_it(cli, half_scanned):
    done = cli("dump", half_scanned, "-f", "json", "--ocr", "auto")
    assert document(done)["needs_ocr"] == [2]
    shown = [(block["type"], block.get("text")) for block in document(done)["blocks"]]
    assert {("paragraph", "Typed words."), ("heading", "Work done")} <= set(shown)
    assert "left out" not in done.stdout + done.stderr


def test_json_gives_the_places_of_emphasis(cli, saved):
    block = document(cli("dump", saved(report()), "-f", "json"))["blocks"][1]
    assert [block["text"][slice(*block[kind][0])] for kind in ("bold", "italic")] == [
        "read twice",
        "weather permitting",
    ]


def test_pages_are_picked(cli, saved):
    saved(paper("One.", "Two.", "Three.", "Four.", "Five."))
    assert cli("dump", "in.pdf", "--pages", "4-, 1-2").stdout.endswith("---\n\nOne.\n\nTwo.\n\nFour.\n\nFive.\n")
    for pages, status, said in (("6", 3, "no page 6: the file has 5"), ("3-1", 2, "rising"), ("0", 2, "from 1")):
        done = cli("dump", "in.pdf", "--pages", pages)
        assert (done.returncode, done.stdout) == (status, "")
        assert said in done.stderr


def test_tables_as_csv_in_one_stream_or_a_file_each(cli, saved, tmp_path):
    first, second = "Item,Sum\n'=A1+1,-1.50\n'-2+3,2.00\n", "Pier,Fee\nA,7\nB,8\n"
    assert cli("dump", saved(paper(TWO_TABLES)), "--tables-only", "-f", "csv").stdout == f"{first}\n{second}"
    cli("dump", "in.pdf", "-f", "csv", "-o", ".")
    assert [path.read_text() for path in sorted(tmp_path.glob("table-*.csv"))] == [first, second]
    assert "prose" not in cli("dump", "in.pdf", "--tables-only").stdout


def test_a_file_with_no_table_says_so_and_leaves_the_output_alone(cli, saved, tmp_path):
    done = cli("dump", saved(paper("Prose.")), "-o", saved(b"earlier", "out.csv"))
    assert "no table was found" in done.stderr
    assert (tmp_path / "out.csv").read_text() == "earlier"


@pytest.mark.parametrize("name", ["orchard-expenses/2025-03.docx", "quarry-stock/2025-03.xlsx"])
def test_word_and_excel_tables(cli, name):
    cells = {cell for row in csv.reader(io.StringIO(cli("dump", SAMPLES / name, "-f", "csv").stdout)) for cell in row}
    assert all({cell.lstrip("'") for cell in cells} & set(row.values()) for row in expected_rows(SAMPLES / name))


def test_a_url_and_standard_input_give_the_same_blocks(cli, saved, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    saved(report())
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/in.pdf"
        done = cli("dump", url, "-", "-f", "json", input=report(), encoding=None)
        server.shutdown()
    fetched, piped = json.loads(done.stdout)["documents"]
    assert fetched["blocks"] == piped["blocks"] != []


def test_a_bad_file_stops_no_other_and_an_input_is_never_overwritten(cli, saved, tmp_path):
    done = cli("dump", saved(b"<html>", "bad.pdf"), saved(paper("Good.")), "-o", "out.html")
    assert (done.returncode, "bad.pdf: this is a web page" in done.stderr) == (3, True)
    assert "<p>Good.</p>" in (tmp_path / "out.html").read_text()
    assert cli("dump", "in.pdf", "-o", "in.pdf").returncode == 2
    assert (tmp_path / "in.pdf").read_bytes() == paper("Good.")


def test_it_gives_no_verdict(cli):
    done = cli("dump", SAMPLES / "thornfield-current" / "2025-01.pdf", "-f", "json")
    assert (done.returncode, done.stderr) == (0, "")
    assert "reconciled" not in done.stdout


def test_other_commands_do_not_load_it():
    code = "import sys, proofsum.cli.main; proofsum.cli.main.program(); sys.exit('proofsum.dump' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
