"""Temporary folders. They hold pictures of users' statements, so none may outlast its run.

A run holds a lock on a file in its folder, and the system releases the lock however the run ends. So a folder whose
lock is free was left by a run that was killed, and the next run removes it.
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_PREFIX = "proofsum-"
_IN_USE = ".in-use"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Yield a new temporary folder, and remove it and those of killed runs."""
    _remove_abandoned_folders()
    with ExitStack() as stack:
        folder = Path(tempfile.mkdtemp(prefix=_PREFIX))
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        # The mark gets its name only once it is locked, or another run could take the folder for abandoned.
        mark = folder / (_IN_USE if sys.platform == "win32" else ".new")
        with suppress(OSError):  # On a file system without locks, the folder is not marked.
            lock(stack.enter_context(mark.open("xb")), stack, wait=True)
            if mark.name != _IN_USE:
                mark.rename(folder / _IN_USE)
        yield folder


@contextmanager
def temporary_files_in_scratch() -> Iterator[None]:
    """Let the libraries' temporary files go into a scratch folder too. Only a program's `main` may call this."""
    with ExitStack() as stack:
        with suppress(OSError):  # Many runs need no temporary file, and the others say what is wrong.
            tempfile.tempdir = str(stack.enter_context(scratch_folder()))
        yield


def remove_if_abandoned(path: Path) -> None:
    """Remove a file that its run has locked. Raises OSError if that run is still going.

    Windows needs no lock, as it refuses to remove a file that is open.
    """
    with ExitStack() as stack:
        if sys.platform != "win32":
            lock(stack.enter_context(path.open("rb")), stack, wait=False)
        path.unlink()


def lock(file: BinaryIO, until: ExitStack, wait: bool) -> None:
    if sys.platform != "win32":
        import fcntl

        descriptor = os.dup(file.fileno())
        until.callback(os.close, descriptor)
        fcntl.flock(descriptor, fcntl.LOCK_EX if wait else fcntl.LOCK_SH | fcntl.LOCK_NB)


def _remove_abandoned_folders() -> None:
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):
            if not folder.is_symlink() and (folder / _IN_USE).is_file():
                remove_if_abandoned(folder / _IN_USE)
                shutil.rmtree(folder)
