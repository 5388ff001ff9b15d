"""Whatever the slip, the user's bytes survive, and no private text is left behind."""

import io
import json
import os
import shutil
import signal
import subprocess
import sys
import time
import zipfile
import zlib
from pathlib import Path

import openpyxl
import pikepdf
import pytest

import proofsum
from tests.paper import SAMPLES

BANK = SAMPLES / "thornfield-current"
JANUARY, FEBRUARY, MARCH = (BANK / f"2025-0{month}.pdf" for month in (1, 2, 3))
FAULTS = Path(__file__).parents[1] / "faults"
INVOICE, OTHER_INVOICE = (
    min(SAMPLES.glob(f"{series}/*.pdf")) for series in ("nordlicht-rechnung", "copperleaf-invoice")
)


def visible(folder):
    return sorted(path.name for path in folder.glob("[!.]*") if path.name != "settings")


def assert_kept(done, folder, data):
    """The bytes lie in the folder, under a name that the run has printed."""
    (name,) = (path.name for path in folder.iterdir() if path.is_file() and path.read_bytes() == data)
    assert name in done.stderr


def copy(folder, *files):
    folder.mkdir(exist_ok=True)
    return [Path(shutil.copy(file, folder)) for file in files]


def start(folder, *arguments, **options):
    command = [sys.executable, "-m", "proofsum", *map(str, arguments)]
    return subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, **options)


@pytest.mark.parametrize(("headings", "status"), [("Date,Description,Amount,Balance", 1), ("date,amount", 0)])
def test_update_keeps_the_banks_own_csv(cli, tmp_path, headings, status):
    copy(tmp_path, JANUARY)
    (tmp_path / "2025-01.csv").write_bytes(own := f"{headings}\n01/01/2025,-12.91\n".encode())
    done = cli("check", "2025-01.pdf", "--update")
    assert done.returncode == status
    assert_kept(done, tmp_path, own)


@pytest.mark.parametrize("slip", ["one month", "archived", "unreadable"])
def test_a_years_file_is_kept_when_a_run_has_fewer_months(cli, tmp_path, slip):
    january, _, march = copy(tmp_path / "in", JANUARY, FEBRUARY, MARCH)
    cli("extract", "in", "--per", "account", "-o", "books/")
    year = (tmp_path / "books/41002207-GBP.csv").read_bytes()
    if slip == "archived":
        january.unlink()
    elif slip == "unreadable":
        january.write_bytes(b"")
    done = cli("extract", march if slip == "one month" else "in", "--per", "account", "-o", "books/")
    assert_kept(done, tmp_path / "books", year)
    assert "of its 132 rows" in done.stderr


def test_a_years_file_that_grows_leaves_no_copy(cli, tmp_path):
    for month in (JANUARY, FEBRUARY, MARCH):
        copy(tmp_path / "in", month)
        assert cli("extract", "in", "--per", "account", "-o", "books/").returncode == 0
    assert visible(tmp_path / "books") == ["41002207-GBP.csv"]


@pytest.mark.parametrize(("second", "format"), [(OTHER_INVOICE, "purchases"), (INVOICE, "xero-bills")])
def test_invoices_are_kept_from_another_supplier_or_format(cli, tmp_path, second, format):
    def export(invoice, format):
        shutil.copy(invoice, tmp_path / "invoice.pdf")
        return cli("extract", "invoice.pdf", "--per", "account", "-f", format, "-o", "books/")

    export(INVOICE, "purchases")
    first = (tmp_path / "books/invoices.csv").read_bytes()
    assert_kept(export(second, format), tmp_path / "books", first)


@pytest.mark.parametrize(("flag", "text"), [("--rules", "match,payee\nrent,Landlord\n"), ("--password-file", "a,b\n")])
def test_what_a_run_reads_is_never_replaced(cli, tmp_path, flag, text):
    (tmp_path / "mine.csv").write_text(text)
    done = cli("extract", JANUARY, flag, "mine.csv", "-o", "mine.csv")
    assert (done.returncode, (tmp_path / "mine.csv").read_text()) == (2, text)
    assert "is an input of this run" in done.stderr


@pytest.mark.parametrize(
    ("flag", "name", "data"),
    [
        ("-o", "stock.xlsx", min(SAMPLES.glob("quarry-stock/*.xlsx")).read_bytes()),
        ("-o", "main.journal", b"2025-01-01 Opening\n    Assets:Cash  10\n    Equity\n"),
        ("--report", "package.json", b'{"name": "my-site"}'),
    ],
    ids=["workbook", "ledger", "JSON"],
)
def test_a_file_that_proofsum_did_not_write_is_moved_aside(cli, tmp_path, flag, name, data):
    (tmp_path / name).write_bytes(data)
    assert_kept(cli("extract", JANUARY, flag, name), tmp_path, data)
    cli("extract", JANUARY, flag, name)
    assert visible(tmp_path) == [name, f"{name}.old"]


def test_a_daily_script_keeps_one_copy_and_never_loses_an_edited_file(cli, tmp_path):
    for month in (JANUARY, FEBRUARY, MARCH, JANUARY):
        assert cli("extract", month, "-o", "out.csv").returncode == 0
    assert visible(tmp_path) == ["out.csv", "out.csv.previous"]
    (tmp_path / "out.csv.previous").write_bytes(b"my notes")
    cli("extract", FEBRUARY, "-o", "out.csv")
    assert (tmp_path / "out.csv.previous").read_bytes() == b"my notes"
    edited = (tmp_path / "out.csv").read_bytes() + b"checked\n"
    (tmp_path / "out.csv").write_bytes(edited)
    assert_kept(cli("extract", FEBRUARY, "-o", "out.csv"), tmp_path, edited)


def test_export_follows_the_same_rule(tmp_path, caplog):
    (tmp_path / "main.journal").write_text("; mine\n")
    proofsum.export(proofsum.extract(JANUARY), tmp_path / "main.journal")
    assert (tmp_path / "main.journal.old").read_text() == "; mine\n"
    assert "main.journal.old" in caplog.text


def test_learning_anew_keeps_the_template_that_it_replaces(cli, tmp_path):
    (tmp_path / "mine.json").write_bytes(own := json.dumps({"format": 1, "kind": "table", "notes": "mine"}).encode())
    assert_kept(cli("learn", JANUARY, "--locale", "en_GB", "-o", "mine.json", "--force"), tmp_path, own)


@pytest.mark.parametrize("stages", [[("current", "savings")], [("current",), ("feb", "mar")]])
def test_two_runs_that_learn_at_once_lose_nothing(cli, tmp_path, stages):
    def file(name):
        return FAULTS / f"learned-at-once/quillon-{name}.pdf"

    for names in stages:
        for run in [start(tmp_path, "extract", file(name), "--learn", "-o", f"{name}.csv") for name in names]:
            said = run.communicate()[1]
            assert run.returncode == 0, said
    assert cli("check", *(file(name) for names in stages for name in names)).returncode == 0


def test_our_own_exports_are_no_input(cli, tmp_path):
    copy(tmp_path / "box", JANUARY)
    cli("extract", "box", "-f", "xlsx", "-o", "box/books/")
    cli("inspect", JANUARY, "-o", "box/page.png")
    openpyxl.load_workbook(tmp_path / "box/books/2025-01.xlsx").save(tmp_path / "box/saved again.xlsx")
    done = cli("extract", "box", "--learn", "-f", "json")
    assert [Path(each["file"]).name for each in json.loads(done.stdout)["documents"]] == ["2025-01.pdf"]
    assert "proofsum wrote this file" in cli("learn", "box/books/2025-01.xlsx").stderr


def test_a_payee_under_block_characters_is_not_exported(cli):
    done = cli("extract", FAULTS / "blacked-out", "--learn", "--locale", "en_GB", "-f", "json")
    assert done.returncode == 0
    assert "-80.00" in done.stdout
    assert "Secret" not in done.stdout + done.stderr


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_a_scan_that_is_stopped_leaves_no_pictures(cli, tmp_path, stop):
    (temporary := tmp_path / "temporary").mkdir()
    variables = os.environ | {"TMPDIR": str(temporary)}
    with start(tmp_path, "check", SAMPLES / "scanned/2025-04.pdf", env=variables) as run:
        while not any("1.png" in names for _, _, names in os.walk(temporary)):
            assert run.poll() is None
            time.sleep(0.02)
        run.send_signal(stop)
        assert b"Traceback" not in run.communicate()[1]
    if stop == signal.SIGKILL:
        assert list(temporary.iterdir())
        cli("check", JANUARY, env=variables)
    assert list(temporary.iterdir()) == []


def test_embedded_xml_is_not_unpacked_past_its_limit(tmp_path):
    """Twice packed, 300 MB take a kilobyte. The benchmark measures the time and memory of a gigabyte."""
    with pikepdf.open(INVOICE) as pdf:
        pdf.attachments["factur-x.xml"] = b"<"
        packed = zlib.compress(zlib.compress(bytes(300_000_000), 1))
        pdf.attachments["factur-x.xml"].get_file().obj.write(packed, filter=[pikepdf.Name.FlateDecode] * 2)
        pdf.save(file := io.BytesIO(), stream_decode_level=pikepdf.StreamDecodeLevel.none)
    (invoice,) = proofsum.extract(file.getvalue(), allow_unreconciled=True)
    assert any("PROOFSUM_MAX_XML_MB" in finding.message for finding in invoice.findings)


def test_a_zip_whose_names_are_not_flagged_as_utf_8(cli, tmp_path):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.write(MARCH, "M__rz.pdf")
    (tmp_path / "year.zip").write_bytes(file.getvalue().replace(b"M__rz", "März".encode()))
    assert "März.pdf" in cli("check", "year.zip").stderr


def test_only_the_first_unused_rules_are_named(cli, tmp_path):
    (tmp_path / "rules.csv").write_text("match,payee\n" + "".join(f"shop {n},Shop\n" for n in range(500)))
    assert "'shop 9' (line 11), and 490 more." in cli("extract", JANUARY, "--rules", "rules.csv").stderr
