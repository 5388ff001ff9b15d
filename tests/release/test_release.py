"""Every later version is held to what the releases made and offered. See README.md beside this file."""

import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.release.commands import ACCOUNTS_FOLDER, FIRST, FOLDER, OUTPUTS, SECOND, command_line


@pytest.fixture(autouse=True)
def kept(request, tmp_path):
    """The folder of the test's release, which is the first unless it names another. The test works in a copy."""
    folder = Path(__file__).with_name(getattr(request, "param", FIRST))
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    return folder


for_each_release = pytest.mark.parametrize("kept", OUTPUTS, indirect=True)


def without_additions(now, then):
    """Return the JSON data `now` without the keys and the checks that `then` does not have."""
    if isinstance(now, dict) and isinstance(then, dict):
        if "checks" in now and "checks" in then:
            names = {check["name"] for check in then["checks"]}
            now = now | {"checks": [check for check in now["checks"] if check["name"] in names]}
        return {key: without_additions(value, then[key]) for key, value in now.items() if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_additions, now, then))
    return now


def assert_same_but_for_additions(path, kept):
    now, then = path.read_bytes().decode(), kept.read_bytes().decode()
    if kept.suffix == ".json":
        now, then = json.loads(now), json.loads(then)
        then.pop("proofsum", None)  # A report names the version that wrote it.
        now = without_additions(now, then)
    elif kept.suffix == ".csv":
        delimiter = ";" if ";" in then.splitlines()[0] else ","
        now, then = (list(csv.reader(text.splitlines(), delimiter=delimiter)) for text in (now, then))
        now = [row[: len(then[0])] for row in now]
    assert now == then


@pytest.mark.parametrize(
    ("kept", "name"), [(each, name) for each in OUTPUTS for name in OUTPUTS[each]], indirect=["kept"]
)
def test_the_same_call_writes_the_same_output(cli, tmp_path, kept, name):
    status, call = OUTPUTS[kept.name][name]
    done = cli(*call.split(), name)
    assert done.returncode == status, done.stderr
    assert_same_but_for_additions(tmp_path / name, kept / "made" / name)


@for_each_release
def test_every_flag_still_takes_what_it_took(kept):
    now, then = command_line(), json.loads((kept / "made/flags.json").read_bytes())
    assert without_additions(now, then) == then
    added = [flag for name in then for spelling, flag in now[name].items() if spelling not in then[name]]
    assert not any(flag["required"] for flag in added)


@pytest.mark.parametrize(
    ("status", "call"),
    [
        (0, "--version"),
        (0, "templates --templates hand-written --templates learned"),
        (2, "templates no-such-template"),
        (1, "extract inputs/misprinted.pdf"),
        (1, "extract inputs/invoice.pdf -f ofx"),
        (2, "extract inputs/card.pdf -f no-such-format"),
        (3, "extract missing.pdf"),
        (0, "check inputs/card.pdf"),
        (1, "check inputs/card.pdf inputs/card.pdf --strict --jobs 1"),
        (2, "check --no-such-flag"),
        (3, "check program.py"),
        (0, "learn inputs/card.pdf -o new.json --locale en_US"),
        (2, "learn inputs/card.pdf -o learned/card.json --locale en_US"),
        (3, "learn missing.pdf"),
        (0, "review inputs/misprinted.pdf -o review.html"),
        (2, "review inputs/misprinted.pdf"),
        (3, "review missing.pdf -o review.html"),
        (0, "inspect inputs/card.pdf -p 1"),
        (3, "inspect missing.pdf"),
        (0, "dump inputs/invoice.pdf -f json"),
        (3, "dump missing.pdf"),
    ],
)
def test_the_same_call_exits_with_the_same_status(cli, status, call):
    done = cli(*call.split())
    assert done.returncode == status, done.stderr


def test_a_run_goes_on_in_an_output_folder_of_the_release(cli, tmp_path, kept):
    done = cli(*FOLDER.split())
    assert done.returncode == 0, done.stderr
    assert sorted(path.name for path in tmp_path.glob("books/*.csv")) == ["illegible.csv", "statement.csv"]
    for path in tmp_path.glob("books/*.csv"):
        assert_same_but_for_additions(path, kept / "books" / path.name)


def test_the_record_of_an_output_folder_is_still_read(cli, tmp_path):
    """Only the record can tell that statement.csv has the rows of the renamed file."""
    (tmp_path / "inputs/statement.pdf").rename(tmp_path / "inputs/renamed.pdf")
    done = cli(*FOLDER.replace("statement.pdf", "renamed.pdf").split())
    assert str(Path("books/statement.csv")) in done.stderr


@pytest.mark.parametrize("kept", [SECOND], indirect=True)
def test_a_run_goes_on_in_a_folder_of_accounts(cli, tmp_path, kept):
    done = cli(*ACCOUNTS_FOLDER.split())
    assert done.returncode == 0, done.stderr
    (path,) = tmp_path.glob("books/[!.]*")
    assert_same_but_for_additions(path, kept / "books" / path.name)


@for_each_release
def test_a_program_that_uses_the_whole_api_still_runs(tmp_path):
    done = subprocess.run([sys.executable, "program.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
