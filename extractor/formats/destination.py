"""Write output whole or not at all, and never over an input."""

import contextlib
import errno
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..errors import ProofsumError

_FULL = "Free some space, or write somewhere else."
_FORBIDDEN = "Check the permissions, or write somewhere else."
_REMEDIES = {
    errno.ENOSPC: _FULL,
    errno.EDQUOT: _FULL,
    errno.EFBIG: _FULL,
    errno.EACCES: _FORBIDDEN,
    errno.EPERM: _FORBIDDEN,
    errno.EROFS: _FORBIDDEN,
    errno.ENOENT: "Make the folder first, or check the path.",
    errno.EPIPE: "The program that reads it stopped early, and did not get everything.",
}


class Originals:
    """The files that a run reads. They are known under any name, a link's included."""

    def __init__(self, paths: Iterable[str | os.PathLike[str] | None]) -> None:
        self._identities = {_identity(path) for path in paths if path} - {None}

    def protect(self, output: Path | None, flag: str = "-o") -> None:
        if output and _identity(output) in self._identities:
            raise ProofsumError(f"{output} is an input of this run. Choose another place with {flag}.")


def refuse_to_overwrite(output: Path | None, inputs: Iterable[str | os.PathLike[str]]) -> None:
    Originals(inputs).protect(output)


def check_writable(path: Path | None) -> None:
    """Before a long run, so that its work is not lost to a mistyped folder."""
    with _explained(path):
        if path and not _is_stream(path):
            with _partial(_target(path)) as partial:
                partial.touch(exist_ok=False)


def write(path: Path | None, data: bytes | Iterable[bytes]) -> None:
    """To a file, or with no path to standard output."""
    pieces = [data] if isinstance(data, bytes) else data
    with _explained(path):
        if path is None:
            _print(pieces)
        elif _is_stream(path):
            with path.open("wb") as stream:
                stream.writelines(pieces)
        else:
            _replace(_target(path), pieces)


def make_folder(path: Path) -> None:
    with _explained(path, "make the folder"):
        path.mkdir(parents=True, exist_ok=True)


def remove(path: Path) -> None:
    with _explained(path, "remove"):
        path.unlink(missing_ok=True)


@contextlib.contextmanager
def _explained(path: Path | None, action: str = "write") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = _REMEDIES.get(error.errno or 0, "Check the path.")
        kept = " The earlier file is unchanged." if path and os.path.isfile(path) else ""  # noqa: PTH113 (Path can raise)
        raise ProofsumError(
            f"cannot {action} {path or 'to standard output'}: {error.strerror}. {remedy}{kept}"
        ) from error


def _print(pieces: Iterable[bytes]) -> None:
    if sys.stdout is None:
        raise OSError(errno.EPIPE, "it is closed")
    try:
        for piece in pieces:
            rest = memoryview(piece)
            while rest:  # An unbuffered stream may take only a part.
                rest = rest[sys.stdout.buffer.write(rest) :]
        sys.stdout.buffer.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python would try again on its way out.
        raise


def _is_stream(path: Path) -> bool:
    """A device or a pipe, which must not be replaced."""
    return path.exists() and not path.is_file() and not path.is_dir()


def _target(path: Path) -> Path:
    """The file behind any links. A rename would go through even where the user has made it read-only."""
    if path.is_dir():
        raise OSError(errno.EISDIR, "it is a folder")
    if path.exists() and not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, "it is read-only")
    return Path(os.path.realpath(path))


@contextlib.contextmanager
def _partial(path: Path) -> Iterator[Path]:
    partial = path.with_name(f".{os.urandom(6).hex()}.part")
    try:
        yield partial
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()


def _replace(path: Path, pieces: Iterable[bytes]) -> None:
    with _partial(path) as partial:
        with partial.open("xb") as file:
            if path.exists():
                shutil.copymode(path, partial)
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)


def _identity(path: str | os.PathLike[str]) -> tuple[int, int] | None:
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino
