"""List the files of a ZIP, and take one out in memory."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from .. import limits
from ..errors import InputError, LockedError

ZIP_FAULTS = (
    zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, OSError, OverflowError, NotImplementedError,
)  # fmt: skip
"""zipfile raises these for a damaged file."""
_ENCRYPTED = 1
"""This bit is set in the flags of a file that needs a password."""
_UTF_8 = 0x800
"""This bit is set in the flags of a file whose name is said to be in UTF-8."""
_SAFE_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
"""With any other method, zipfile unpacks without regard to the size that was asked for."""


class Zip:
    def __init__(self, file: "FileByName | io.BytesIO") -> None:
        self._archive = zipfile.ZipFile(file)

    def entries(self) -> list[tuple[str, int]]:
        return [(_name_of(entry), entry.file_size) for entry in self._archive.infolist()]

    def take(self, index: int, passwords: Sequence[str] = ()) -> bytes:
        entry = self._archive.infolist()[index]
        if entry.compress_type not in _SAFE_METHODS:
            raise InputError("it is packed or locked by an unusual method. Unpack the ZIP, and give the folder.")
        limits.FILE_SIZE.check(entry.file_size, "the file holds")
        if not entry.flag_bits & _ENCRYPTED:
            return self._read(entry)
        for password in passwords:
            with suppress(RuntimeError, zipfile.BadZipFile, zlib.error):  # One wrong password in 256 is found out late.
                return self._read(entry, password.encode())
        raise LockedError("it is in a ZIP with a password. Give that with --password-file or PROOFSUM_PASSWORD.")

    def _read(self, entry: zipfile.ZipInfo, password: bytes | None = None) -> bytes:
        with self._archive.open(entry, pwd=password) as file:
            return file.read(entry.file_size + 1)


def _name_of(entry: zipfile.ZipInfo) -> str:
    """Return a file's name. Debian's zip and macOS write UTF-8 without saying so, which zipfile then misreads."""
    if not entry.flag_bits & _UTF_8:
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode()
    return entry.filename


class FileByName(io.RawIOBase):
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
