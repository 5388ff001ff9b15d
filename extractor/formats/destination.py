"""Every output goes through a `Writer`, which writes it whole or not at all, and never over the wrong file."""

import errno
import hashlib
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ..errors import ProofsumError
from . import earlier_files
from .atomic import probe_folder, remove_abandoned_parts, replace_file
from .earlier_files import Move
from .file_types import NEVER_REPLACED, FileType, possible_types
from .verdict import printable

_FULL = "Free some space, or write somewhere else."
_FORBIDDEN = "Check the permissions, or write somewhere else."
IS_OPEN = "it is open in another program, such as Excel"
_REMEDIES = {
    errno.EBUSY: "Close it there, and run the command again.",
    errno.ENOSPC: _FULL,
    errno.EDQUOT: _FULL,
    errno.EFBIG: _FULL,
    errno.EACCES: _FORBIDDEN,
    errno.EPERM: _FORBIDDEN,
    errno.EROFS: _FORBIDDEN,
    errno.ENOENT: "Make the folder first, or check the path.",
    errno.EPIPE: "The program that reads it stopped early, and did not get everything.",
}


def _log(note: str) -> None:
    import logging

    logging.getLogger("proofsum").warning(printable(note))


class Writer:
    """Writes the files of one run.

    It never replaces one of the run's inputs, a PDF, a picture, or a file of another type than it is writing, and no
    option changes that. Any other file is replaced or moved aside by the rule in `earlier_files.py`, and `tell` gets a
    sentence about each move. A `path` of None is standard output. `flag` is the option that named the path.
    """

    def __init__(
        self, inputs: Iterable[str | os.PathLike[str] | None] = (), tell: Callable[[str], None] = _log
    ) -> None:
        self._tell = tell
        self._inputs = {_identity(path) for path in inputs if path} - {None}
        self._flags: dict[Path, str] = {}
        self._tidied: set[Path] = set()

    def check(self, path: Path | None, file_type: FileType, flag: str = "-o") -> None:
        """Raise now the error that `write` would raise later, so that a long run is not lost to a mistyped path."""
        with _explained(path):
            if path and not _is_stream(path):
                probe_folder(self._target(path, file_type, flag).parent)

    def write(
        self,
        path: Path | None,
        data: bytes | Iterable[bytes],
        file_type: FileType,
        flag: str = "-o",
        *,
        rows: Sequence[str] = (),
        keeps_one: bool = True,
    ) -> None:
        """Write an output whose rows have these keys, or raise ProofsumError and leave an earlier file as it was."""
        pieces = [data] if isinstance(data, bytes) else data
        with _explained(path):
            if path is None:
                _print(pieces)
            elif _is_stream(path):
                with path.open("wb") as stream:
                    stream.writelines(pieces)
            else:
                self._replace(self._target(path, file_type, flag), pieces, rows, keeps_one)

    def save(self, path: Path, data: bytes | Iterable[bytes], file_type: FileType, flag: str = "-o") -> None:
        """Write a file that is new, or that the caller has read and has only added to. No copy or record is kept."""
        with _explained(path):
            replace_file(self._target(path, file_type, flag), [data] if isinstance(data, bytes) else data)

    def save_anew(self, path: Path, data: bytes, file_type: FileType, reason: str) -> None:
        """Write a file in place of one that holds the user's work, which is moved aside."""
        with _explained(path):
            target = self._target(path, file_type, "-o")
            differs = target.is_file() and target.read_bytes() != data
            move = Move(earlier_files.free_name(target), reason) if differs else None
            replace_file(target, [data], lambda: self._move(target, move))

    def withdraw(self, path: Path, rows: Sequence[str], flag: str = "-o") -> None:
        """Take an earlier output away, now that other files with these rows stand for it."""
        self.claim(path, flag)
        with _explained(path, "remove"):
            self._move(path, earlier_files.move_for(path, rows, keeps_one=False))
        self.remove(path, flag)

    def remove(self, path: Path, flag: str = "-o") -> None:
        """Remove a file that the caller knows to be an earlier run's, unless it is an input of this one."""
        self.claim(path, flag)
        with _explained(path, "remove"):
            path.unlink(missing_ok=True)
        earlier_files.forget(path)

    def claim(self, path: Path, flag: str = "-o") -> None:
        """Reserve the path for one option. Raises ProofsumError if it is an input, or another option's output."""
        if _identity(path) in self._inputs:
            raise ProofsumError(f"{path} is an input of this run. Choose another place with {flag}.")
        if (other := self._flags.setdefault(real_path(path), flag)) != flag:
            raise ProofsumError(f"{flag} and {other} both name {path}. Give each a file of its own.")

    def tidy(self, folder: Path) -> None:
        """Remove what killed runs left in the folder. Each folder is searched once."""
        if folder not in self._tidied:
            self._tidied.add(folder)
            remove_abandoned_parts(folder)
            earlier_files.tidy_records(folder)

    def _replace(self, path: Path, pieces: Iterable[bytes], rows: Sequence[str], keeps_one: bool) -> None:
        digest = hashlib.sha256()

        def hashed() -> Iterator[bytes]:
            for piece in pieces:
                digest.update(piece)
                yield piece

        def make_way() -> None:
            is_same = earlier_files.file_digest(path) == digest.hexdigest()
            move = None if is_same else earlier_files.move_for(path, rows, keeps_one)
            self._move(path, move)
            earlier_files.record(path, digest.hexdigest(), rows, move)

        replace_file(path, hashed(), make_way)

    def _move(self, path: Path, move: Move | None) -> None:
        if move:
            self.claim(move.to)
            path.replace(move.to)
            self._tell(f"The earlier {path.name} is kept as {move.to}: {move.reason}.")

    def _target(self, path: Path, file_type: FileType, flag: str) -> Path:
        """Return the file behind any links, once it is certain that it may be written."""
        self.claim(path, flag)
        if reason := why_protected(path, file_type):
            raise ProofsumError(f"{reason} Give {flag} another name.")
        target = real_path(path)
        # A rename would go through even where the user has made the file read-only.
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, "it is read-only")
        if is_open_elsewhere(target):
            raise OSError(errno.EBUSY, IS_OPEN)
        self.tidy(target.parent)
        return target


def is_open_elsewhere(path: Path) -> bool:
    """Return whether another program holds the file open, as Excel does, so that Windows would not replace it."""
    try:
        if sys.platform == "win32" and os.access(path, os.W_OK):
            path.open("r+b").close()
    except OSError as error:
        return isinstance(error, PermissionError)
    return False


def why_protected(path: Path, file_type: FileType) -> str | None:
    """Return the sentence that says why a file of this type may never replace what is at `path`, or None if it may."""
    try:
        mode = path.stat().st_mode
        if not stat.S_ISREG(mode):
            return f"{path} is {'a folder' if stat.S_ISDIR(mode) else 'a device or a pipe'}, not a file."
        found = possible_types(real_path(path))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        is_open = sys.platform == "win32" and isinstance(error, PermissionError)
        return f"{path} cannot be opened to see what it holds: {IS_OPEN if is_open else error.strerror}."
    if found[0] in NEVER_REPLACED:
        return f"{path} is {found[0].value}, and proofsum never writes over one."
    if file_type not in found:
        return f"{path} is {found[0].value}, and proofsum never replaces one with {file_type.value}."
    return None


def make_folder(path: Path) -> None:
    with _explained(path, "make the folder"):
        path.mkdir(parents=True, exist_ok=True)


def temporary_folder_error(cause: str | None) -> ProofsumError:
    """Return the error for an output that fails while it is still being put together in the temporary folder."""
    return ProofsumError(f"cannot write to the temporary folder: {cause}. Free some space, or set TMPDIR to another.")


def is_same_file(one: Path, other: Path) -> bool:
    return _identity(one) == _identity(other)


def real_path(path: Path) -> Path:
    """Return the path behind any links. Unlike `Path.resolve`, this does not raise for links that form a circle."""
    return Path(os.path.realpath(path))


@contextmanager
def _explained(path: Path | None, action: str = "write") -> Iterator[None]:
    """Turn an OSError into a ProofsumError that names its cause and its remedy."""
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
    """Return whether the path is a device or a pipe, which is written to and not replaced."""
    return path.exists() and not path.is_file() and not path.is_dir()


def _identity(path: str | os.PathLike[str]) -> tuple[int, int] | str | None:
    """Return what a file is known by under any of its names. Some network drives give their files no numbers."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.normcase(real_path(Path(path)))
