"""`check` and the expected fields and checks beside a file."""

import json
import shutil

import pytest

from tests.paper import SAMPLES


@pytest.fixture
def pinned(cli, tmp_path):
    """Pin a sample, and return a function that checks it with a changed template."""

    def pin(series):
        shutil.copy(SAMPLES / series / "2025-01.pdf", tmp_path / "a.pdf")
        assert cli("check", "a.pdf", "--update").returncode == 0
        return json.loads((SAMPLES.parent / "templates" / f"{series}.json").read_text(encoding="utf-8"))

    return pin


@pytest.fixture
def check_with(cli, tmp_path):
    def check(template, *options):
        (tmp_path / "t.json").write_text(json.dumps(template))
        return cli("check", "a.pdf", "-t", "t.json", *options)

    return check


def test_a_template_that_loses_its_totals_fails(pinned, check_with):
    template = pinned("thornfield-current")
    assert check_with(template).returncode == 0
    del template["fields"]["money_in"], template["fields"]["money_out"]
    assert check_with(template, "--no-expected").returncode == 0
    done = check_with(template)
    assert (done.returncode, "money_in: expected" in done.stderr, "no longer do" in done.stderr) == (1, True, True)
    assert check_with(template, "--update").returncode == check_with(template).returncode == 0


def test_one_date_that_is_read_for_another_fails(pinned, check_with):
    template = pinned("copperleaf-invoice")
    template["fields"]["due_date"] = template["fields"]["date"]
    done = check_with(template)
    assert (done.returncode, "due_date: expected" in done.stderr) == (1, True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"format": 1, "expected": 3}', "is no list of expected fields"),
        ('{"format": 1, "expected": [{"fields": {"total": 1.5}, "checks": []}]}', "not in quotes"),
        ('{"format": 2, "expected": []}', "format"),
        ('{"format": 1, "expected": []}', "has 0 documents"),
    ],
)
def test_a_damaged_file_is_named(pinned, cli, tmp_path, text, message):
    pinned("thornfield-current")
    (tmp_path / "a.expected.json").write_text(text)
    done = cli("check", "a.pdf")
    assert (done.returncode, message in done.stderr) == (1, True)


def test_expected_fields_whose_document_is_gone_are_named(pinned, cli, tmp_path):
    pinned("thornfield-current")
    assert "checks nothing" not in cli("check", ".").stderr
    (tmp_path / "a.pdf").rename(tmp_path / "b.pdf")
    assert "a.expected.json checks nothing" in cli("check", "b.pdf").stderr


def test_a_folder_that_lost_its_only_document_fails_where_expected_files_are_required(pinned, cli, tmp_path):
    pinned("thornfield-current")
    assert cli("check", ".", "--require-expected").returncode == 0
    (tmp_path / "old").mkdir()
    (tmp_path / "old/b.expected.json").write_bytes((tmp_path / "a.expected.json").read_bytes())
    done = cli("check", ".", "--require-expected")
    assert (done.returncode, "b.expected.json checks nothing" in done.stderr) == (1, True)
