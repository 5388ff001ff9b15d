"""What happens without Tesseract or a language, when Tesseract fails, and to the temporary pictures."""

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
from tests.ocr.slip import ROWS, SCANNER, outcome, read, slip
from tests.paper import SAMPLES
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


def test_text_needs_no_tesseract_and_a_scan_says_how_to_get_it(cli, scan, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert cli("check", TEXT).returncode == 0
    done = cli("check", *scan)
    assert done.returncode == 3
    assert re.search(r"needs Tesseract\. Install it: .*tesseract", done.stderr)


def test_text_imports_no_ocr_library():
    code = "import sys, proofsum; proofsum.extract(sys.argv[1]); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code, TEXT], capture_output=True, text=True, check=True).stdout
    assert {"ocrmypdf", "pytesseract", "proofsum.ocr"}.isdisjoint(modules.split())


def test_a_language_that_is_asked_for_must_be_installed(only_english):
    with pytest.raises(proofsum.InputError, match=r"lacks the language fra\. Install it: .*tesseract"):
        read(SCANNER.scan(slip()), language="fr")
    with pytest.raises(proofsum.ProofsumError, match="no known language"):
        read(SCANNER.scan(slip()), language="french")


def test_english_stands_in_for_a_templates_language_with_a_warning(only_english):
    document = read(SCANNER.scan(slip()), TEMPLATE | {"language": "fr"})
    assert outcome(document) == ("reconciled", ROWS)
    (warning,) = (finding for finding in document.findings if finding.warning)
    assert re.search("lacks fra.*Install it: .*tesseract", warning.message)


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
        while not any(scratch.glob("*/*.png")):
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate()[1]
    assert (process.returncode != 0, list(scratch.iterdir())) == (True, [])
