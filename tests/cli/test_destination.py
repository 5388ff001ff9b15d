"""Output that cannot be written: a clear message, and the earlier file kept."""

import os
import resource
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from proofsum.batch.disk_list import IN_MEMORY
from proofsum.formats.destination import Writer
from proofsum.formats.file_types import FileType
from proofsum.formats.registry import FORMATS
from tests.paper import SAMPLES

GOOD = SAMPLES / "thornfield-current/2025-01.pdf"


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.is_file()}


def with_room_for(size):
    """Return the options for a command whose files cannot grow past this many bytes, as on a full disk."""
    return {
        "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        "env": os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    }


@pytest.mark.parametrize("extension", sorted({format.extension for format in FORMATS.values()} - {".qbo", ".xml"}))
def test_running_out_of_space_keeps_the_earlier_file(cli, tmp_path, extension):
    (tmp_path / f"out{extension}").write_text("earlier")
    done = cli("extract", GOOD, "-o", f"out{extension}", **with_room_for(1000))
    assert (done.returncode, contents(tmp_path)) == (2, {f"out{extension}": "earlier"})
    assert "Free some space" in done.stderr.splitlines()[-1]


def test_a_workbook_is_never_cut_short_at_the_end_of_a_sheet(cli, tmp_path):
    cli("extract", GOOD, "-f", "xlsx", "-o", "out/")
    earlier = (path := tmp_path / "out/2025-01.xlsx").read_bytes()
    largest = max(part.file_size for part in ZipFile(path).infolist())
    for room in (largest - 10, largest + 10):
        done = cli("extract", GOOD, "-f", "xlsx", "-o", "out/", "--allow-unreconciled", **with_room_for(room))
        assert (done.returncode, path.read_bytes()) == (2, earlier)
        assert "Free some space" in done.stderr.splitlines()[-1]


def test_a_batch_that_fills_the_temporary_folder(cli, tmp_path):
    (tmp_path / "out.csv").write_text("earlier")
    done = cli("extract", *[GOOD] * (IN_MEMORY + 1), "-o", "out.csv", "--jobs", 1, **with_room_for(1000))
    assert (done.returncode, contents(tmp_path)) == (2, {"out.csv": "earlier"})
    assert "set TMPDIR" in done.stderr.splitlines()[-1]


def test_the_part_file_of_a_killed_run_is_removed_and_that_of_a_live_one_is_not(cli, tmp_path):
    program = (
        "import pathlib, sys; from proofsum.formats.atomic import replace_file;"
        "replace_file(pathlib.Path('out.csv'), iter(lambda: print(flush=True) or sys.stdin.buffer.read(), b''))"
    )
    mine = {"out.csv": "earlier", "download.part": "mine", ".notes.part": "mine"}
    for name, text in mine.items():
        (tmp_path / name).write_text(text)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], cwd=tmp_path, **pipes) as writing:
        writing.stdout.readline()
        (part,) = set(contents(tmp_path)) - set(mine)
        cli("extract", GOOD, "-o", "other.csv")
        assert part in contents(tmp_path)
        writing.kill()
    cli("extract", GOOD, "-o", "other.csv")
    (tmp_path / "other.csv").unlink()
    assert contents(tmp_path) == mine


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
