"""Read a ZIP like a folder. Its files are taken out in memory, one at a time, so nothing is unpacked on any disk."""

import io
import lzma
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from .. import limits
from ..errors import InputError

_FAULTS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, OSError, OverflowError)
_ENCRYPTED = 1
"""This bit is set in the flags of a file that needs a password."""
_UTF_8 = 0x800
"""This bit is set in the flags of a file whose name is said to be in UTF-8."""
_REMEMBERED = 4
"""Files are read in order, so it is enough to remember the ZIPs that lie around one file, and one more."""
_SAFE_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
"""With any other method, zipfile unpacks without regard to the size that was asked for."""


class Member(NamedTuple):
    """This is a file in a ZIP, which may itself be in a ZIP."""

    archive: Path
    indexes: tuple[int, ...]
    """These are the places in each archive's list, from the outermost. Two files there can have one name."""
    names: tuple[str, ...] = ()

    @property
    def path(self) -> Path:
        """Return the path that it would have if each ZIP were a folder. No name can lead out of that folder."""
        parts = (part for name in self.names for part in PurePosixPath(name.replace("\\", "/")).parts)
        return self.archive.joinpath(*(part.replace(":", "_") for part in parts if part.strip("/.")))

    def read(self) -> bytes:
        with _opened(self.archive, self.indexes[:-1]) as archive:
            return _take(archive, self.indexes[-1])


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def list_members(path: Path) -> list[tuple[Member, str | None]]:
    """Return the files in a ZIP by name. A ZIP inside it that cannot be read comes with the reason.

    Raises InputError if the whole cannot be read, or is past a limit.
    """
    found: list[tuple[Member, str | None]] = []
    pending, count, size = [Member(path, ())], 0, 0
    while pending:
        outer = pending.pop()
        try:
            limits.ZIP_DEPTH.check(len(outer.indexes) + 1, "it lies in")
            with _opened(path, outer.indexes) as archive:
                entries = archive.infolist()
        except InputError as error:
            if not outer.indexes:
                raise
            found.append((outer, str(error)))
            continue
        count, size = count + len(entries), size + sum(entry.file_size for entry in entries)
        limits.ZIP_FILES.check(count, "the ZIP holds")
        limits.ZIP_SIZE.check(size, "unpacked, the ZIP holds")
        for index, entry in enumerate(entries):
            member = Member(path, (*outer.indexes, index), (*outer.names, _name_of(entry)))
            if entry.filename.endswith(("/", "\\")) or "__MACOSX" in member.path.parts:
                continue
            if is_zip(member.path) and member.path != outer.path:
                pending.append(member)
            else:
                found.append((member, None))
    return sorted(found, key=lambda pair: (pair[0].path.parts, pair[0].indexes))


def _name_of(entry: zipfile.ZipInfo) -> str:
    """Return a file's name. Debian's zip and macOS write UTF-8 without saying so, which zipfile then misreads."""
    if not entry.flag_bits & _UTF_8:
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode()
    return entry.filename


class _FileByName(io.RawIOBase):
    """A file that is open only while it is being read, so that a remembered ZIP can still be moved on Windows."""

    def __init__(self, path: Path, size: int) -> None:
        self._path, self._size, self._position = path, size, 0

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def read(self, size: int | None = -1) -> bytes:
        with self._path.open("rb") as file:
            file.seek(self._position)
            data = file.read(size)
        self._position += len(data)
        return data


@lru_cache(maxsize=_REMEMBERED)
def _archive(path: Path, size: int, changed: int, indexes: tuple[int, ...]) -> zipfile.ZipFile:
    """Return the ZIP, or one inside it. It is remembered, since opening it takes as long as its list is."""
    if not indexes:
        return zipfile.ZipFile(_FileByName(path, size))
    return zipfile.ZipFile(io.BytesIO(_take(_archive(path, size, changed, indexes[:-1]), indexes[-1])))


@contextmanager
def _opened(path: Path, indexes: tuple[int, ...]) -> Iterator[zipfile.ZipFile]:
    try:
        with path.open("rb") as file:
            status = os.fstat(file.fileno())
        yield _archive(path.absolute(), status.st_size, status.st_mtime_ns, indexes)
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"cannot read the file: {error.strerror}. Check the path.") from error
    except (*_FAULTS, NotImplementedError, IndexError) as error:
        raise InputError("the ZIP is cut off or damaged. Download it again.") from error


def _take(archive: zipfile.ZipFile, index: int) -> bytes:
    entry = archive.infolist()[index]
    if entry.flag_bits & _ENCRYPTED:
        raise InputError("it is in a ZIP with a password. Unpack the ZIP, and give the folder.")
    if entry.compress_type not in _SAFE_METHODS:
        raise InputError("it is packed by an unusual method. Unpack the ZIP, and give the folder.")
    limits.FILE_SIZE.check(entry.file_size, "the file holds")
    with archive.open(entry) as file:
        return file.read(entry.file_size + 1)
