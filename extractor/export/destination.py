"""Write output whole or not at all."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from ..errors import ProofsumError


def write(path: Path | None, data: bytes) -> None:
    """To a file, or with no path to standard output."""
    try:
        if path is None:
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
        elif path.exists() and not path.is_file():
            path.write_bytes(data)  # A device or a pipe, which must not be replaced.
        else:
            _replace(path.resolve(), data)
    except OSError as error:
        if path is None:  # Python would try the dead stream again on its way out.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        remedy = "Check the folder, its permissions and its free space; any earlier file is unchanged."
        where = f"{path}: {error.strerror}. {remedy}" if path else f"to standard output: {error.strerror}."
        raise ProofsumError(f"cannot write {where}") from error


def refuse_to_overwrite(output: Path | None, inputs: Iterable[str | os.PathLike[str]]) -> None:
    if output and output.is_file() and any(os.path.isfile(path) and output.samefile(path) for path in inputs):  # noqa: PTH113
        raise ProofsumError(f"{output} is an input of this run. Choose another name with -o.")


def _replace(path: Path, data: bytes) -> None:
    partial = path.with_name(f".{secrets.token_hex(6)}.part")
    try:
        with partial.open("xb") as file:
            if path.exists():
                shutil.copymode(path, partial)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
