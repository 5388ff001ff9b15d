"""Into a folder, a run replaces only what it wrote itself, unchanged, for the same input."""

import json
import shutil
from pathlib import Path

import pytest

from tests.batch.month_end import CARD, FEBRUARY, JANUARY, MISPRINT, amounts, expected_amounts, lay_out, tree
from tests.paper import SAMPLES

MINE = b"date,note\n2025-01-03,my own work\n"
RELEASE = Path(__file__).parents[1] / "release/d6c4fd6"


def test_the_users_own_file_is_kept_until_force_is_given(cli, tmp_path):
    lay_out(tmp_path, {"own/jan.pdf": JANUARY, "own/feb.pdf": FEBRUARY, "own/jan.csv": MINE})
    for _ in range(2):
        done = cli("extract", "own", "-o", "own/", "--report", "audit.json")
        assert (done.returncode, tree(tmp_path)["own/jan.csv"]) == (2, MINE)
        assert "own/jan.csv was kept: proofsum has no record of writing it" in done.stderr
        assert "--force" in done.stderr
    assert amounts(tree(tmp_path)["own/feb.csv"]) == expected_amounts(FEBRUARY)
    report = json.loads(tree(tmp_path)["audit.json"])
    assert [list(document.get("complaints", ())) for document in report["documents"]] == [[], ["not written"]]
    assert cli("extract", "own", "-o", "own/", "--force").returncode == 0
    assert amounts(tree(tmp_path)["own/jan.csv"]) == expected_amounts(JANUARY)


@pytest.mark.parametrize("other", ["birch/jan.pdf", "ash/jan.pdf"])
def test_another_clients_file_of_the_same_name_does_not_replace_the_output(cli, tmp_path, other):
    lay_out(tmp_path, {"ash/jan.pdf": JANUARY})
    cli("extract", "ash/jan.pdf", "-o", "books/")
    before = tree(tmp_path / "books")
    (tmp_path / "ash/jan.pdf").unlink()
    lay_out(tmp_path, {other: b""})  # A failed download must not take over the manifest's entry.
    cli("extract", other, "-o", "books/")
    lay_out(tmp_path, {other: CARD})
    done = cli("extract", other, "-o", "books/")
    assert (done.returncode, tree(tmp_path / "books")) == (2, before)
    assert "it was written for another input" in done.stderr
    assert cli("extract", other, "-o", "books/", "--force").returncode == 0
    assert amounts(tree(tmp_path / "books")["jan.csv"]) == expected_amounts(CARD)


def test_an_input_that_has_moved_is_still_the_same_input(cli, tmp_path):
    lay_out(tmp_path, {"inbox/jan.pdf": JANUARY})
    cli("extract", "inbox", "-o", "books/")
    (tmp_path / "inbox").rename(tmp_path / "archive")
    assert cli("extract", "archive", "-o", "books/").returncode == 0
    assert b"archive/jan.pdf" in tree(tmp_path / "books")["jan.csv"]


def test_a_journal_that_was_categorised_by_hand_is_kept(cli, tmp_path):
    command, journal = ["extract", JANUARY, "-f", "hledger", "-o", "books/"], tmp_path / "books/2025-01.journal"
    cli(*command)
    written = journal.read_bytes()
    journal.write_bytes(edited := written.replace(b"Expenses:Uncategorized", b"Expenses:Books"))
    # Only the second call would write something new, so only that one fails.
    for flags, status in (([], 0), (["--no-opening"], 2)):
        done = cli(*command, *flags)
        assert (done.returncode, journal.read_bytes()) == (status, edited)
        assert "changed since proofsum wrote it. Move it, or let --force move it aside." in done.stderr
    assert (cli(*command, "--force").returncode, journal.read_bytes()) == (0, written)


def test_force_does_not_replace_a_pdf_in_a_folder(cli, tmp_path):
    lay_out(tmp_path, {"jan.pdf": JANUARY, "books/jan.csv": CARD})
    done = cli("extract", "jan.pdf", "-o", "books/", "--force")
    assert (done.returncode, tree(tmp_path / "books")) == (2, {"jan.csv": CARD.read_bytes()})


def test_a_report_does_not_replace_an_output_of_its_own_run(cli, tmp_path):
    done = cli("extract", JANUARY, "-f", "json", "-o", ".", "--report", "2025-01.json")
    assert (done.returncode, tree(tmp_path)) == (2, {})


def test_a_manifest_of_format_1_tells_our_files_from_edited_ones(cli, tmp_path):
    shutil.copytree(RELEASE, tmp_path, dirs_exist_ok=True)
    edited = tree(tmp_path)["books/illegible.csv"] + b"my own line\n"
    lay_out(tmp_path, {"books/illegible.csv": edited})
    (tmp_path / "inputs").rename(tmp_path / "moved")
    inputs = ["moved/statement.pdf", "moved/illegible.pdf", "--templates", "hand-written"]
    done = cli("extract", *inputs, "-o", "books/", "--delimiter", ";")
    assert (done.returncode, tree(tmp_path)["books/illegible.csv"]) == (2, edited)
    assert "illegible.csv was kept: it has been changed" in done.stderr
    assert tree(tmp_path)["books/statement.csv"].startswith(b"date;")
    assert sorted(json.loads(path.read_bytes())["format"] for path in tmp_path.glob("books/.proofsum/*.json")) == [1, 2]


def test_a_dump_keeps_the_users_table_and_that_of_another_input(cli, tmp_path):
    schedule, command = SAMPLES / "harbor-schedule/2025-03.pdf", ["dump", "-f", "csv", "-o", "out"]
    lay_out(tmp_path, {"out/table-1.csv": MINE})
    done = cli(*command, schedule)
    assert (done.returncode, tree(tmp_path)["out/table-1.csv"], "--force" in done.stderr) == (2, MINE, True)
    assert cli(*command, schedule, "--force").returncode == 0
    first = tree(tmp_path)["out/table-1.csv"]
    assert (cli(*command, JANUARY).returncode, tree(tmp_path)["out/table-1.csv"]) == (2, first)
    assert first != MINE


@pytest.mark.parametrize(
    ("loop", "folder", "status"), [("in/a.pdf", "out/", 3), ("out/jan.csv", "out/", 2), ("a", "a/", 2)]
)
def test_links_that_point_at_each_other(cli, tmp_path, loop, folder, status):
    lay_out(tmp_path, {"in/jan.pdf": JANUARY, "in/feb.pdf": FEBRUARY, "out/mine.csv": MINE})
    one, other = tmp_path / loop, (tmp_path / loop).with_stem("b")
    one.symlink_to(other)
    other.symlink_to(one)
    done = cli("extract", "in", "-o", folder)
    assert (done.returncode, one.readlink(), other.readlink()) == (status, other, one)
    assert tree(tmp_path)["out/mine.csv"] == MINE
    assert ("out/feb.csv" in tree(tmp_path)) == (folder == "out/")


@pytest.mark.parametrize("stem", ["x" * 244, "é" * 122], ids=["ascii", "accents"])
def test_names_of_249_bytes_are_shortened_and_kept_apart(cli, tmp_path, stem):
    files = {f"in/{stem}1.pdf": MISPRINT.read_bytes(), f"in/{stem}2.pdf": b"cut", f"in/{stem}3.pdf": CARD.read_bytes()}
    lay_out(tmp_path, files)
    for _ in range(2):
        assert cli("extract", "in", "-f", "beancount", "-o", "out/", "--quarantine", "held").returncode == 3
    held = tree(tmp_path / "held")
    copies = {name: data for name, data in held.items() if name.endswith(".pdf")}
    assert sorted(copies.values()) == [MISPRINT.read_bytes(), b"cut"]
    assert set(held) - set(copies) == {f"{name}.findings.txt" for name in copies}
    assert (len(tree(tmp_path / "out")), files.items() <= tree(tmp_path).items()) == (1, True)


def test_quarantine_keeps_an_earlier_copy_and_notes_in_its_findings(cli, tmp_path):
    lay_out(tmp_path, {"a.pdf": MISPRINT})
    cli("check", "a.pdf", "--quarantine", "held")
    lay_out(tmp_path, {"held/a.pdf.findings.txt": b"Ring the bank.\n"})
    before = tree(tmp_path / "held")
    assert "a.pdf.findings.txt was kept" in cli("check", "a.pdf", "--quarantine", "held").stderr
    lay_out(tmp_path, {"a.pdf": b"another client's"})
    cli("check", "a.pdf", "--quarantine", "held", "--force")
    assert before.items() < tree(tmp_path / "held").items()
    assert tree(tmp_path / "held")["a (2).pdf"] == b"another client's"


def test_findings_that_read_like_csv_are_still_ours(cli, tmp_path):
    lay_out(tmp_path, {"Smith,J.pdf": b""})
    for _ in range(2):
        assert "findings.txt" not in cli("check", "Smith,J.pdf", "--quarantine", "held").stderr


def test_quarantine_keeps_edited_findings_when_the_file_is_put_right(cli, tmp_path):
    cli("check", JANUARY, "-t", "meridian-card", "--quarantine", "held")
    lay_out(tmp_path, {"held/2025-01.pdf.findings.txt": b"Ring the bank.\n"})
    before = tree(tmp_path)
    done = cli("check", JANUARY, "--quarantine", "held")
    assert (done.returncode, tree(tmp_path), "reconciles now" in done.stderr) == (0, before, True)
