"""Which engines read a scan, what happens when one is missing or fails, and what is left on the disk."""

import json
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import proofsum
from proofsum.formats.json_file import document_json
from tests.paper import SAMPLES
from tests.scans.slip import ROWS, SCANNER, outcome, picture, read, slip
from tests.statements import TEMPLATE

TEXT = SAMPLES / "thornfield-current/2025-01.pdf"


@pytest.fixture
def scan(tmp_path):
    (tmp_path / "slip.json").write_text(json.dumps({"format": 1} | TEMPLATE))
    (tmp_path / "slip.pdf").write_bytes(SCANNER.scan(slip()))
    return "slip.pdf", "-t", "slip.json"


@pytest.fixture
def only_english(tmp_path, monkeypatch):
    """A folder of Tesseract's data with no other language."""
    listing = subprocess.run(["tesseract", "--list-langs"], capture_output=True, text=True, check=True).stdout
    installed, folder = Path(re.search('"(.*)"', listing)[1]), tmp_path / "tessdata"
    shutil.copytree(installed, folder, ignore=shutil.ignore_patterns("*.traineddata"))
    (folder / "eng.traineddata").symlink_to(installed / "eng.traineddata")
    monkeypatch.setenv("TESSDATA_PREFIX", str(folder))
    return folder


def engines(document):
    return {tuple(row["origin"]["engines"]) for row in document_json(document)["rows"]}


def test_each_row_names_the_engines_that_read_it():
    assert engines(read(SCANNER.scan(slip()))) == {("rapidocr", "tesseract")}
    assert "engines" not in document_json(read(slip()))["rows"][0]["origin"]


def test_a_scan_needs_no_tesseract_unless_its_script_does(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    document = read(SCANNER.scan(slip()), language="fr")
    assert (outcome(document), engines(document)) == (("reconciled", ROWS), {("rapidocr",)})
    with pytest.raises(proofsum.InputError, match=r"needs Tesseract\. Install it: .*tesseract"):
        read(SCANNER.scan(slip()), language="ru")


def test_tesseract_makes_the_first_reading_of_a_script_that_rapidocr_lacks(only_english):
    """Tesseract's English data stand in under another name, so that the test needs no further language."""
    (only_english / "rus.traineddata").symlink_to(only_english / "eng.traineddata")
    document = read(SCANNER.scan(slip()), TEMPLATE | {"language": "ru"})
    assert outcome(document) == ("reconciled", ROWS)
    assert document.rows[0].cells["description"].engines == ("tesseract",)


def test_tesseract_reads_alone_where_onnx_runtime_has_no_build(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    document = read(SCANNER.bind([picture().rotate(180)]))
    assert (outcome(document), engines(document)) == (("reconciled", ROWS), {("tesseract",)})


def test_reading_a_scan_leaves_no_telemetry_in_the_home_folder(cli, scan, tmp_path, monkeypatch):
    """With its telemetry on, ONNX Runtime stores a device identifier there."""
    (home := tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(home))
    for name in ("ORT_DISABLE_TELEMETRY", "XDG_CACHE_HOME", "CI"):
        monkeypatch.delenv(name, raising=False)
    done = cli("check", *scan)
    assert (done.returncode, len(done.stderr.splitlines()), list(home.iterdir())) == (0, 1, [])


def test_text_imports_no_ocr_library():
    code = "import sys, proofsum; proofsum.extract(sys.argv[1]); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code, TEXT], capture_output=True, text=True, check=True).stdout
    assert {"cv2", "onnxruntime", "rapidocr", "pytesseract", "proofsum.scans.ocr"}.isdisjoint(modules.split())


def test_a_language_that_only_tesseract_reads_must_be_installed(only_english):
    with pytest.raises(proofsum.InputError, match=r"lacks the language rus\. Install it: .*tesseract"):
        read(SCANNER.scan(slip()), language="ru")
    with pytest.raises(proofsum.ProofsumError, match="no known language"):
        read(SCANNER.scan(slip()), language="french")


def test_a_crash_is_an_error_for_that_file(cli, scan, only_english, scratch):
    (only_english / "eng.traineddata").unlink()
    (only_english / "eng.traineddata").write_bytes(b"damaged")
    done = cli("check", *scan)
    assert (done.returncode, "Tesseract" in done.stderr, list(scratch.iterdir())) == (3, True, [])


def test_a_time_out_is_an_error(monkeypatch):
    monkeypatch.setenv("PROOFSUM_MAX_OCR_SECONDS", "0.01")
    with pytest.raises(proofsum.InputError, match=r"more than 0\.01 s.*PROOFSUM_MAX_OCR_SECONDS"):
        read(SCANNER.scan(slip()))


def test_a_picture_with_no_words_is_an_error():
    with pytest.raises(proofsum.InputError, match="no text"):
        read(SCANNER.scan(slip(lines=(), extra=lambda canvas: canvas.rect(20, 100, 360, 2, fill=1))))


def test_ctrl_c_removes_the_pictures(scratch):
    command = [sys.executable, "-m", "proofsum", "check", SAMPLES / "scanned/2025-04.pdf"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while not any(scratch.rglob("*.png")):
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate()[1]
    assert (process.returncode != 0, list(scratch.iterdir())) == (True, [])
