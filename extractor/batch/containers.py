"""Read a ZIP or a mail like a folder. Its files are taken out in memory, so nothing is unpacked on any disk."""

import io
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple, Protocol

from .. import limits
from ..errors import InputError
from .zips import ZIP_FAULTS, FileByName, Zip

MAIL_EXTENSIONS = (".eml", ".msg")
CONTAINER_EXTENSIONS = (".zip", *MAIL_EXTENSIONS)
_REMEMBERED = 4
"""Files are read in order, so it is enough to remember the containers that lie around one file, and one more."""


class Container(Protocol):
    def entries(self) -> list[tuple[str, int]]:
        """Return each file's name and its size in bytes."""

    def take(self, index: int, passwords: Sequence[str] = ()) -> bytes:
        """Return the bytes of the file at this place in the list."""


class Member(NamedTuple):
    """This is a file in a ZIP or a mail, which may itself be in one."""

    archive: Path
    indexes: tuple[int, ...]
    """These are the places in each container's list, from the outermost. Two files in a ZIP can have one name."""
    names: tuple[str, ...] = ()

    @property
    def path(self) -> Path:
        """Return the path that it would have if each container were a folder. No name can lead out of that folder."""
        parts = (part for name in self.names for part in PurePosixPath(name.replace("\\", "/")).parts)
        return self.archive.joinpath(*(part.replace(":", "_") for part in parts if part.strip("/.")))

    @property
    def parent(self) -> "Member":
        return Member(self.archive, self.indexes[:-1], self.names[:-1])

    def read(self, passwords: Sequence[str] = ()) -> bytes:
        with _opened(self.parent) as container:
            return container.take(self.indexes[-1], passwords)


def is_container(path: Path) -> bool:
    return path.suffix.lower() in CONTAINER_EXTENSIONS


def is_mail(path: Path) -> bool:
    return path.suffix.lower() in MAIL_EXTENSIONS


def list_members(path: Path) -> list[tuple[Member, str | None]]:
    """Return the files in a ZIP or a mail by name. A container inside it that cannot be read comes with the reason.

    A mail with no attachment stands for itself, so that it can be named among the files that are passed over.
    Raises InputError if the whole cannot be read, or is past a limit.
    """
    found: list[tuple[Member, str | None]] = []
    pending, count, size, whole = [Member(path, ())], 0, 0, "mail" if is_mail(path) else "ZIP"
    while pending:
        outer = pending.pop()
        try:
            limits.ZIP_DEPTH.check(len(outer.indexes) + 1, "it lies in")
            with _opened(outer) as container:
                entries = container.entries()
        except InputError as error:
            if not outer.indexes:
                raise
            found.append((outer, str(error)))
            continue
        count, size = count + len(entries), size + sum(length for _, length in entries)
        limits.ZIP_FILES.check(count, f"the {whole} holds")
        limits.ZIP_SIZE.check(size, f"unpacked, the {whole} holds")
        if not entries and is_mail(outer.path):
            found.append((outer, None))
        for index, (name, _) in enumerate(entries):
            member = Member(path, (*outer.indexes, index), (*outer.names, name))
            if name.endswith(("/", "\\")) or "__MACOSX" in member.path.parts:
                continue
            if is_container(member.path) and member.path != outer.path:
                pending.append(member)
            else:
                found.append((member, None))
    return sorted(found, key=lambda pair: (pair[0].path.parts, pair[0].indexes))


@lru_cache(maxsize=_REMEMBERED)
def _container(member: Member, size: int, changed: int) -> Container:
    """Return the file as a container. It is remembered, since opening it takes as long as its list is."""
    data = _container(member.parent, size, changed).take(member.indexes[-1]) if member.indexes else None
    if not is_mail(member.path):
        return Zip(FileByName(member.archive, size) if data is None else io.BytesIO(data))
    from .mails import Mail

    if data is None:
        limits.MAIL_SIZE.check(size, "the mail holds")
        data = member.archive.read_bytes()
    return Mail(data)


@contextmanager
def _opened(member: Member) -> Iterator[Container]:
    try:
        with member.archive.open("rb") as file:
            status = os.fstat(file.fileno())
        yield _container(member._replace(archive=member.archive.absolute()), status.st_size, status.st_mtime_ns)
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"cannot read the file: {error.strerror}. Check the path.") from error
    except (*ZIP_FAULTS, IndexError) as error:
        kind = "mail" if is_mail(member.path) else "ZIP"
        raise InputError(f"the {kind} is cut off or damaged. Download it again.") from error
