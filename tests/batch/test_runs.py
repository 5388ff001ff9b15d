"""Whole batches, through the command."""

import hashlib
import json
import os
import pty
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest

import proofsum
from tests.batch.month_end import (
    CARD,
    FEBRUARY,
    INVOICE,
    JANUARY,
    MARCH,
    MISPRINT,
    PLAIN_TEMPLATE,
    amounts,
    expected_amounts,
    lay_out,
    plain,
    tree,
)
from tests.paper import SAMPLES

CLIENTS = {
    "in/ash/2025-01.pdf": JANUARY,
    "in/ash/2025-03.PDF": MARCH,
    "in/ash/march again.pdf": MARCH,
    "in/ash/notes.txt": b"passed over",
    "in/birch/card.pdf": CARD,
    "in/birch/locked.pdf": plain(encrypt="sesame 42"),
    "in/birch/misprint.pdf": plain("-6.00"),
    "templates/plain.json": PLAIN_TEMPLATE,
}


def corrections(data, now="-5.00"):
    cell = {"row": 1, "column": "amount", "was": "-6.00", "now": now}
    return json.dumps({"format": 1, "sha256": hashlib.sha256(data).hexdigest(), "cells": [cell]}).encode()


def test_a_month_end_writes_what_is_proved_and_names_the_rest(cli, tmp_path):
    lay_out(tmp_path, CLIENTS)
    done = cli("extract", "in", "--templates", "templates", "--report", "audit.json", "--quarantine", "held")
    assert (done.returncode, amounts(done.stdout)) == (3, expected_amounts(JANUARY, MARCH, CARD))

    table = [re.split(" {2,}", line) for line in done.stderr[done.stderr.index("FILE  ") :].splitlines()[:7]]
    assert table[1] == [
        *("in/ash/2025-01.pdf", "thornfield-current", "41002207", "2025-01-01 to 2025-01-31"),
        *(str(len(expected_amounts(JANUARY))), "reconciled"),
    ]
    verdicts = ["reconciled", "reconciled, copy of in/ash/2025-03.PDF", "reconciled", "error", "failed"]
    assert [cells[-1] for cells in table[2:]] == verdicts
    assert "warning: missing period: account 41002207: 2025-02-01 to 2025-02-28" in done.stderr

    report = json.loads((tmp_path / "audit.json").read_bytes())
    assert (report["proofsum"], report["exit_status"]) == (proofsum.__version__, 3)
    assert [notice["name"] for notice in report["series"]] == ["duplicate", "missing period"]
    assert float(report["series"][1]["amount"]) == pytest.approx(sum(map(float, expected_amounts(FEBRUARY))))
    first = report["documents"][0]
    assert first["sha256"] == hashlib.sha256(JANUARY.read_bytes()).hexdigest()
    assert (first["template"], first["pages"][0]) == (
        {"name": "thornfield-current", "version": 1},
        {"page": 1, "method": "text"},
    )
    assert "closing balance" in [check["name"] for check in first["checks"]]

    held = tree(tmp_path / "held")
    assert sorted(held) == [
        f"birch/{name}.pdf{end}" for name in ("locked", "misprint") for end in ("", ".findings.txt")
    ]
    assert held["birch/misprint.pdf"] == CLIENTS["in/birch/misprint.pdf"]
    assert b"off by 1.00" in held["birch/misprint.pdf.findings.txt"]


def test_the_number_of_jobs_changes_no_byte(cli):
    samples = [*sorted(JANUARY.parent.parent.glob("[c-m]*"))]
    one, three = (cli("extract", *samples, "-f", "json", "--jobs", jobs) for jobs in (1, 3))
    assert len(json.loads(one.stdout)["documents"]) > 15
    assert (one.stdout, one.stderr) == (three.stdout, three.stderr)


def test_warnings_fail_a_run_and_its_junit_report_only_when_strict(cli, tmp_path):
    for flags, faults in (([], 0), (["--strict"], 1)):
        assert cli("check", JANUARY, MARCH, "--report", "junit.xml", *flags).returncode == faults
        suite = ElementTree.parse(tmp_path / "junit.xml").find("testsuite")
        assert (suite.get("tests"), suite.get("failures")) == ("3", str(faults))
        assert len(suite.findall("testcase/failure")) == faults


def test_junit_tells_failures_from_errors_under_any_file_name(cli, tmp_path):
    cli("check", MISPRINT, "<a & \x01b>.pdf", "--report", "junit.xml")
    failed, unread = ElementTree.parse(tmp_path / "junit.xml").iter("testcase")
    assert "running balance" in failed.find("failure").get("message")
    assert (unread.get("name"), unread[0].tag) == ("<a & \ufffdb>.pdf", "error")


def test_a_document_that_the_format_cannot_hold_fails_the_run_and_no_other(cli):
    done = cli("extract", INVOICE, JANUARY, "-f", "ofx")
    assert (done.returncode, done.stdout.count("<STMTTRN>")) == (1, len(expected_amounts(JANUARY)))
    assert "reconciled, not written" in done.stderr


@pytest.mark.parametrize("place", ["beside", "given"])
def test_corrections_reach_their_file_and_count_on_resuming(cli, tmp_path, place):
    wrong, name = plain("-6.00"), "in/b.corrections.json" if place == "beside" else "fixes.json"
    lay_out(
        tmp_path, {"in/a.pdf": JANUARY, "in/b.pdf": wrong, "t/plain.json": PLAIN_TEMPLATE, name: corrections(wrong)}
    )
    command = ["extract", "in", "--templates", "t", "-o", "out/", "--report", "audit.json"]
    command += ["--corrections", name] if place == "given" else []
    for skipped in (False, True):
        done = cli(*command)
        assert (done.returncode, "2 files unchanged" in done.stderr) == (0, skipped)
        assert "reconciled with 1 correction" in done.stderr
        (made,) = json.loads((tmp_path / "audit.json").read_bytes())["documents"][1]["corrected"]
        assert (made["was"], made["now"], amounts(tree(tmp_path)["out/b.csv"])) == ("-6.00", "-5.00", ["-5.00"])
    (tmp_path / name).write_bytes(corrections(wrong, now="-7.00"))
    done = cli(*command)
    assert (done.returncode, "1 file unchanged" in done.stderr) == (1, True)
    assert "b.csv is from an earlier run" in done.stderr


def test_corrections_that_fit_no_input_are_not_passed_over(cli, tmp_path):
    lay_out(tmp_path, {"fixes.json": corrections(b"another file")})
    batch, single = (cli("check", *files, "--corrections", "fixes.json") for files in ([JANUARY, FEBRUARY], [JANUARY]))
    assert (batch.returncode, "fixes.json was not applied" in batch.stderr) == (2, True)
    assert (single.returncode, "belong to another file" in single.stderr) == (3, True)


def test_quarantine_spares_the_users_files_and_lets_go_of_what_is_put_right(cli, tmp_path):
    wrong = plain("-6.00")
    lay_out(tmp_path, {"a.pdf": wrong, "held/a.pdf": b"mine", "plain.json": PLAIN_TEMPLATE, "a.corrections.json": b"{"})
    command = ["check", "a.pdf", "-t", "plain.json", "--quarantine"]
    assert cli(*command, ".").returncode == 2
    assert cli(*command, "held").returncode == 3
    assert tree(tmp_path / "held")["a (2).pdf"] == wrong
    (tmp_path / "a.corrections.json").write_bytes(corrections(wrong))
    assert cli(*command, "held").returncode == 0
    assert tree(tmp_path / "held") == {"a.pdf": b"mine"}


def test_no_password_or_credential_reaches_any_output(cli, tmp_path, server):
    lay_out(tmp_path, {"t/plain.json": PLAIN_TEMPLATE})
    server.pages["/good.pdf?key=SECRET"] = plain(encrypt="SECRET 42")
    server.pages["/bad.pdf?key=SECRET"] = plain("-6.00", encrypt="SECRET 42")
    urls = [f"http://SECRET:SECRET@{server.host}/{name}.pdf?key=SECRET" for name in ("good", "bad", "absent")]
    urls.append(urls[0].replace("http", "ftp"))
    flags = ["--templates", "t", "-o", "out/", "--report", "audit.xml", "--quarantine", "held"]
    environment = os.environ | {"PROOFSUM_PASSWORD": "SECRET 42"}
    done, shown = cli("extract", *urls, *flags, env=environment), cli("inspect", urls[2])
    assert "4 documents: 1 reconciled, 1 failed, 2 error." in done.stderr
    assert "404" in shown.stderr
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert {path.suffix for path in files} == {".json", ".csv", ".xml", ".pdf", ".txt"}
    written = "".join(f"{path.relative_to(tmp_path)} {path.read_bytes()}" for path in files)
    assert "SECRET" not in done.stdout + done.stderr + shown.stderr + written


@pytest.mark.filterwarnings("ignore:.*forkpty:DeprecationWarning")
def test_a_terminal_gets_a_bar_and_is_asked_once_for_a_shared_password(tmp_path):
    locked = plain(encrypt="sesame 42")
    lay_out(tmp_path, {"in/a.pdf": locked, "in/b.pdf": locked, "plain.json": PLAIN_TEMPLATE})
    command = [sys.executable, "-m", "proofsum", "check", tmp_path / "in", "-t", tmp_path / "plain.json"]
    child, terminal = pty.fork()
    if not child:
        os.execve(sys.executable, command, os.environ | {"TERM": "xterm"})
    screen = b""
    while b"Password for" not in screen:
        screen += os.read(terminal, 4096)
    os.write(terminal, b"sesame 42\n")
    while b"2 documents" not in screen and screen.count(b"Password for") == 1:
        screen += os.read(terminal, 4096)
    assert b"2 documents: 2 reconciled" in screen
    assert (b"0/2" in screen, b"sesame" in screen) == (True, False)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 0


def test_a_single_file_starts_no_worker_and_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "proofsum", "extract", JANUARY]
    log = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "proofsum.batch.runner" in imported
    heavy = {"rich", "distributed", "pandas", "numpy", "openpyxl", "jsonschema", "pdfplumber", "urllib.request"}
    assert not imported & {*heavy, "proofsum.batch.worker", "concurrent.futures"}


def test_the_manuals_example_prints_what_it_shows(cli, tmp_path):
    files = {"ash/january.pdf": JANUARY, "ash/march.pdf": MARCH, "birch/letter.pdf": b"", "birch/misfiled.pdf": MARCH}
    lay_out(tmp_path / "clients", files)
    manual = (SAMPLES.parent / "docs/batches.md").read_text(encoding="utf-8")
    command, shown = re.search(r"^\$ proofsum (.*?)\n(.*?)^```", manual, re.MULTILINE | re.DOTALL).groups()
    assert cli(*command.split()).stderr == shown
