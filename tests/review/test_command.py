"""`proofsum review` itself, and how other commands point to it."""

import shlex
import shutil

import pytest

from tests.paper import SAMPLES

FAILED, SOUND = SAMPLES / "does-not-add-up" / "2025-04.pdf", SAMPLES / "thornfield-current" / "2025-01.pdf"


def suggested(done):
    return shlex.split(done.stderr.partition("Review and correct: proofsum ")[2])


def test_the_suggested_command_repeats_the_options_and_runs(cli, tmp_path):
    shutil.copy(FAILED, tmp_path / "-Ann's $(bank).pdf")
    options = ["-t", "thornfield-current", "--reader", "pdfplumber"]
    command = suggested(cli("extract", *options, "--", "-Ann's $(bank).pdf"))
    assert command == ["review", "./-Ann's $(bank).pdf", *options, "-o", "review.html"]
    assert cli(*command).returncode == 0
    assert (tmp_path / "review.html").is_file()


def test_a_batch_suggests_one_command_for_all_that_failed(cli, tmp_path):
    (tmp_path / "in").mkdir()
    for name, sample in {"first": FAILED, "second": FAILED, "sound": SOUND}.items():
        shutil.copy(sample, tmp_path / "in" / f"{name}.pdf")
    assert suggested(cli("check", "in/sound.pdf")) == []
    command = suggested(cli("check", "in"))
    assert command == ["review", "in", "--skip-reconciled", "-o", "review.html"]
    cli(*command)
    page = (tmp_path / "review.html").read_text(encoding="utf-8")
    assert [name in page for name in ("first.pdf", "second.pdf", "sound.pdf")] == [True, True, False]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([SOUND, "--skip-reconciled"], 0, "nothing to review"),
        (["missing.pdf"], 3, "nothing to review"),
        ([SOUND, "-t", "no-such-template"], 2, "no-such-template"),
        (["review.html"], 2, "is an input"),
    ],
)
def test_an_earlier_page_is_kept_when_there_is_no_new_one(cli, tmp_path, arguments, status, message):
    (tmp_path / "review.html").write_text("earlier")
    done = cli("review", *arguments, "-o", "review.html")
    assert (done.returncode, (tmp_path / "review.html").read_text()) == (status, "earlier")
    assert message in done.stderr


def test_only_a_page_is_written_over(cli, tmp_path):
    (tmp_path / "april.pdf").write_text("another statement")
    done = cli("review", FAILED, "-o", "april.pdf")
    assert (done.returncode, (tmp_path / "april.pdf").read_text()) == (2, "another statement")


def test_the_manuals_corrections_file_mends_its_sample(cli, tmp_path):
    manual = (SAMPLES.parent / "docs" / "review.md").read_text(encoding="utf-8")
    (tmp_path / "fix.json").write_text(manual.partition("```json")[2].partition("```")[0])
    done = cli("check", SAMPLES / "illegible-amount" / "2025-05.pdf", "--corrections", "fix.json")
    assert done.returncode == 0
    assert "reconciled with 1 correction," in done.stderr
