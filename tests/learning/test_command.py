import json
import os
import pty
import subprocess
import sys

import pytest

from tests.paper import SAMPLES, paper

from .test_statements import EARLY, ROWS, month

APRIL = month(
    "13/04/2025  Rent                       -60.00        25.00", "Opening balance   85.00", "Closing balance   25.00"
)


@pytest.fixture
def files(tmp_path):
    texts = {
        "march": month(ROWS),
        "april": APRIL,
        "early": month(EARLY),
        "off": month(ROWS, closing="Closing balance  86.00"),
    }
    for name, text in texts.items():
        (tmp_path / f"{name}.pdf").write_bytes(paper(text))
    return tmp_path


def saved(folder):
    return sorted(path.name for path in (folder / "settings/proofsum/templates").glob("*.json"))


def test_after_learn_the_next_extract_just_works(cli, files):
    assert "proofsum learn" in cli("extract", "april.pdf").stderr
    done = cli("learn", "march.pdf")
    assert done.returncode == 0
    for said in (
        "D/M/YYYY",
        "your own money",
        "Bakery",
        "ok  closing balance",
        "Next: proofsum extract march.pdf -o",
    ):
        assert said in done.stderr
    assert saved(files) == ["quarrybank-mutual-bank-statement.json"]
    assert "-60.00" in cli("extract", "april.pdf").stdout


@pytest.mark.parametrize(("output", "status"), [((), 0), (("-o", "bank.json"), 2)])
def test_nothing_is_overwritten_without_force(cli, files, output, status):
    cli("learn", "march.pdf", *output)
    (path,) = files.rglob("*.json")
    path.write_text(edited := path.read_text().replace('"title": "', '"title": "My '))
    again = cli("learn", "march.pdf", *output)
    assert (again.returncode, "--force" in again.stderr, path.read_text()) == (status, True, edited)
    assert cli("learn", "march.pdf", "--force", *output).returncode == 0
    assert path.read_text() != edited


def test_learning_a_bank_that_has_a_template_leaves_one_match(cli, tmp_path):
    assert "takes the place" in cli("learn", SAMPLES / "thornfield-current/2025-01.pdf").stderr
    assert saved(tmp_path) == ["thornfield-current.json"]
    assert cli("check", SAMPLES / "thornfield-current/2025-02.pdf", "--no-expected").returncode == 0


def test_a_draft_takes_no_shipped_templates_place(cli, tmp_path):
    assert cli("learn", SAMPLES / "does-not-add-up/2025-04.pdf").returncode == 1
    assert all(name.endswith("-draft.json") for name in saved(tmp_path))
    assert "[thornfield-current]" in cli("check", SAMPLES / "thornfield-current/2025-02.pdf").stderr


def test_a_draft_is_written_when_nothing_reconciles(cli, files):
    done = cli("learn", "off.pdf", "-o", "draft.json")
    assert done.returncode == 1
    assert "off by 1.00" in done.stderr
    assert "best draft" in done.stderr
    assert cli("check", "off.pdf", "-t", "draft.json").returncode == 1
    assert cli("check", "april.pdf", "-t", "draft.json").returncode == 0


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["early.pdf"], 2, "--dates day-first"),
        (["march.pdf", "--locale", "british"], 2, "no known locale"),
        (["march.pdf", "-o", "bank"], 2, "must end in .json"),
        (["missing.pdf"], 3, "missing.pdf"),
    ],
)
def test_a_refusal_writes_nothing(cli, files, arguments, status, message):
    done = cli("learn", *arguments)
    assert (done.returncode, message in done.stderr, list(files.rglob("*.json"))) == (status, True, [])


@pytest.mark.parametrize("typed", [b"7\n2\n", b"x\nmonth-first\n"])
def test_on_a_terminal_it_asks(files, typed):
    ours, theirs = pty.openpty()
    os.write(ours, typed)
    command = [sys.executable, "-m", "proofsum", "learn", "early.pdf", "-o", "bank.json"]
    subprocess.run(command, cwd=files, stdin=theirs, stderr=theirs, stdout=theirs, check=True, timeout=30)
    assert json.loads((files / "bank.json").read_text())["dates"] == "M/D/YYYY"


def test_extract_learns_once_for_a_series(cli, files):
    done = cli("extract", "off.pdf", "march.pdf", "april.pdf", "--learn")
    assert "2 reconciled, 1 failed" in done.stderr
    assert [amount for amount in ("-20.00", "5.00", "-60.00") if f",{amount}," in done.stdout] == [
        "-20.00",
        "5.00",
        "-60.00",
    ]
    assert saved(files) == ["quarrybank-mutual-bank-statement.json"]


def test_a_scan_teaches_as_its_original_does(cli, files):
    import pypdfium2

    pypdfium2.PdfDocument(files / "march.pdf")[0].render(300 / 72).to_pil().save(files / "scan.png", dpi=(300, 300))
    assert cli("learn", "scan.png", "-o", "bank.json").returncode == 0
    assert cli("check", "april.pdf", "-t", "bank.json").returncode == 0
