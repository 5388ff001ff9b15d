"""Read a ZIP like a folder. Its files are taken out in memory, one at a time, so nothing is unpacked on any disk."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from .. import limits
from ..errors import InputError

_FAULTS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, OSError, OverflowError)
_ENCRYPTED = 1
"""This bit is set in the flags of a file that needs a password."""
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
            member = Member(path, (*outer.indexes, index), (*outer.names, entry.filename))
            if entry.filename.endswith(("/", "\\")) or "__MACOSX" in member.path.parts:
                continue
            if is_zip(member.path) and member.path != outer.path:
                pending.append(member)
            else:
                found.append((member, None))
    return sorted(found, key=lambda pair: (pair[0].path.parts, pair[0].indexes))


@contextmanager
def _opened(path: Path, indexes: Sequence[int]) -> Iterator[zipfile.ZipFile]:
    try:
        with ExitStack() as stack:
            archive = stack.enter_context(zipfile.ZipFile(path))
            for index in indexes:
                archive = stack.enter_context(zipfile.ZipFile(io.BytesIO(_take(archive, index))))
            yield archive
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
