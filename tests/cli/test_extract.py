import csv
import hashlib
import io
import json
import os
import pty
import shutil
import sys

import pytest

from tests.paper import SAMPLES, expected_rows, paper
from tests.statements import HEADER, TEMPLATE, summary

GOOD, BAD = SAMPLES / "thornfield-current/2025-01.pdf", SAMPLES / "does-not-add-up/2025-04.pdf"


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "mine.json").write_text(json.dumps({"format": 1} | TEMPLATE))
    return "mine.json"


@pytest.fixture
def locked(tmp_path):
    (tmp_path / "locked.pdf").write_bytes(paper(summary("100.00"), encrypt="sesame 42"))
    return "locked.pdf"


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_rows_go_to_standard_output_and_the_verdict_to_standard_error(cli):
    done = cli("extract", GOOD)
    assert done.returncode == 0
    assert "reconciled" in done.stderr
    assert done.stdout.startswith("date,description,amount,balance,currency,account,status,file,page,template,sha256\n")
    rows = table(done.stdout)
    assert [row["amount"] for row in rows] == [row["amount"] for row in expected_rows(GOOD)]
    assert (rows[0]["template"], rows[0]["sha256"]) == (
        "thornfield-current@1",
        hashlib.sha256(GOOD.read_bytes()).hexdigest(),
    )


def test_an_invoices_number_and_date_are_on_each_line(cli):
    sample = SAMPLES / "copperleaf-invoice/2025-03.pdf"
    rows = table(cli("extract", sample).stdout)
    assert [(row["number"], row["date"]) for row in rows] == [
        (row["number"], row["date"]) for row in expected_rows(sample)
    ]


def test_a_failed_document_is_held_back_and_leaves_an_earlier_output_alone(cli, tmp_path):
    (tmp_path / "out.csv").write_text("earlier")
    done = cli("extract", BAD, "-o", "out.csv")
    assert (done.returncode, (tmp_path / "out.csv").read_text()) == (1, "earlier")
    assert "page 1, row 1" in done.stderr
    assert "off by 27.00" in done.stderr


def test_allowed_unreconciled_rows_are_marked(cli):
    done = cli("extract", BAD, "--allow-unreconciled")
    assert (done.returncode, {row["status"] for row in table(done.stdout)}) == (1, {"failed"})


def test_json_lists_every_document_with_no_rows_for_those_held_back(cli, tmp_path):
    assert cli("extract", GOOD, BAD, "missing.pdf", "-o", "out.json").returncode == 3
    data = json.loads((tmp_path / "out.json").read_bytes())
    found = {document["status"]: len(document["rows"]) for document in data["documents"]}
    assert (data["format"], found) == (1, {"reconciled": len(expected_rows(GOOD)), "failed": 0, "error": 0})


def test_a_month_with_no_activity_writes_the_header(cli, tmp_path, mine):
    (tmp_path / "quiet.pdf").write_bytes(paper(summary("100.00")))
    done = cli("extract", "quiet.pdf", "-t", mine)
    assert (done.returncode, len(done.stdout.splitlines())) == (0, 1)


@pytest.mark.parametrize("text", ["=SUM(A1)", "+44 call", "-x", "@home"])
def test_text_stays_text_in_csv_and_verbatim_in_json(cli, tmp_path, mine, text):
    (tmp_path / "odd.pdf").write_bytes(paper(f"{summary('95.00')}{HEADER}\n03/04     {text:30}-5.00"))
    (row,) = table(cli("extract", "odd.pdf", "-t", mine).stdout)
    assert (row["description"], row["amount"]) == (f"'{text}", "-5.00")
    data = json.loads(cli("extract", "odd.pdf", "-t", mine, "-f", "json").stdout)
    assert data["documents"][0]["rows"][0]["description"] == text


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (GOOD.read_bytes()[:3000], "cut off"),
        (b"%PDF-1.4 nothing more %%EOF", "damaged"),
        (b"<!DOCTYPE html><html>Sign in</html>", "login page"),
        (b"date,amount\n", "not a PDF"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "save it as .xlsx"),
        (paper("x", encrypt="secret"), "needs a password"),
        (paper(""), "blank"),
        (paper("A letter"), "no template matches"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_bad_input_has_its_own_message_and_the_others_go_on(cli, tmp_path, data, message):
    (tmp_path / "bad.pdf").write_bytes(data)
    done = cli("extract", "bad.pdf", GOOD)
    assert (done.returncode, len(table(done.stdout))) == (3, len(expected_rows(GOOD)))
    assert message in done.stderr


def test_a_file_is_known_by_its_bytes_under_any_name_and_locale(cli, tmp_path):
    shutil.copy(GOOD, tmp_path / "relevé de mars.txt")
    done = cli(
        "extract", "relevé de mars.txt", env=os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    )
    assert done.returncode == 0
    assert "CAFÉ ÉTOILE" in done.stdout


@pytest.mark.parametrize(
    "arguments", [["-o", "in.pdf", "-f", "csv"], ["-f", "nope"], ["-o", "no/such/out.csv"], ["-t", "nope"]]
)
def test_a_wrong_call_exits_2_and_changes_nothing(cli, tmp_path, arguments):
    shutil.copy(GOOD, tmp_path / "in.pdf")
    assert cli("extract", "in.pdf", *arguments).returncode == 2
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"in.pdf": GOOD.read_bytes()}


def test_passwords_from_a_file_or_the_environment_reach_no_output(cli, tmp_path, mine, locked):
    (tmp_path / "keys").write_text("guess-one\nsesame 42\n", encoding="utf-8-sig", newline="\r\n")
    runs = [
        cli("extract", locked, "-t", mine, "-f", "json", "--password-file", "keys"),
        cli(
            "extract", locked, "-t", mine, "--reader", "pdfplumber", env=os.environ | {"PROOFSUM_PASSWORD": "sesame 42"}
        ),
        cli("extract", locked, "-t", mine, "-f", "json", env=os.environ | {"PROOFSUM_PASSWORD": "guess-one"}),
    ]
    assert [done.returncode for done in runs] == [0, 0, 3]
    assert not any(word in done.stdout + done.stderr for done in runs for word in ("sesame", "guess-one"))


@pytest.mark.filterwarnings("ignore:.*forkpty:DeprecationWarning")
def test_a_terminal_is_asked_for_the_password(tmp_path, mine, locked):
    child, terminal = pty.fork()
    if not child:
        os.execv(sys.executable, [sys.executable, "-m", "proofsum", "check", tmp_path / locked, "-t", tmp_path / mine])
    screen = b""
    while b"Password for" not in screen:
        screen += os.read(terminal, 4096)
    os.write(terminal, b"sesame 41\n")
    while screen.count(b"Password for") < 2:
        screen += os.read(terminal, 4096)
    os.write(terminal, b"sesame 42\n")
    while b"reconciled" not in screen:
        screen += os.read(terminal, 4096)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 0
    assert screen.count(b"That password does not open it.") == 1
    assert b"sesame" not in screen
