"""Output that cannot be written: a clear message, and the earlier file kept."""

import os
import resource
import subprocess
from pathlib import Path

import pytest

from proofsum.formats.destination import Writer
from proofsum.formats.file_types import FileType
from tests.paper import SAMPLES

GOOD = SAMPLES / "thornfield-current/2025-01.pdf"


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def test_running_out_of_space_keeps_the_earlier_file(cli, tmp_path):
    (tmp_path / "out.csv").write_text("earlier")
    small = {
        "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        "env": os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    }
    done = cli("extract", GOOD, "-o", "out.csv", **small)
    assert (done.returncode, contents(tmp_path)) == (2, {"out.csv": "earlier"})
    assert "Free some space, or write somewhere else. The earlier file is unchanged." in done.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_behind_standard_output(cli):
    with Path("/dev/full").open("wb") as full:
        done = cli("extract", GOOD, capture_output=False, stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 2
    assert done.stderr.endswith("Free some space, or write somewhere else.\n")


def test_a_closed_pipe(cli):
    reading, writing = os.pipe()
    os.close(reading)
    done = cli("extract", GOOD, capture_output=False, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert done.returncode == 2
    assert done.stderr.endswith("stopped early, and did not get everything.\n")


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write anywhere")
@pytest.mark.parametrize("locked", [".", "out.csv"])
def test_a_read_only_folder_or_file(cli, tmp_path, locked):
    (tmp_path / "out.csv").write_text("earlier")
    (tmp_path / locked).chmod(0o555)
    done = cli("extract", GOOD, "-o", "out.csv")
    assert (done.returncode, contents(tmp_path)) == (2, {"out.csv": "earlier"})
    assert "Check the permissions" in done.stderr


@pytest.mark.parametrize(
    "flags",
    [
        ["-o", "absent/out.csv"],
        ["-o", "file/out/"],
        ["--report", "."],
        ["--quarantine", "file"],
        ["-o", "same.json", "--report", "./same.json"],
    ],
    ids=" ".join,
)
def test_a_wrong_place_is_found_before_any_file_is_read(cli, tmp_path, flags):
    (tmp_path / "file").write_text("mine")
    done = cli("extract", GOOD, *flags)
    assert (done.returncode, len(done.stderr.splitlines()), contents(tmp_path)) == (2, 1, {"file": "mine"})


def test_an_interruption_in_mid_write_keeps_the_earlier_file(tmp_path):
    def pieces():
        yield b"half"
        raise KeyboardInterrupt

    (tmp_path / "out.csv").write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        Writer().write(tmp_path / "out.csv", pieces(), FileType.CSV)
    assert contents(tmp_path) == {"out.csv": "earlier"}
