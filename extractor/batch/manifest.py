"""A folder's manifest records which files proofsum wrote there, and for which input. It lies in `.proofsum/`."""

import hashlib
import json
import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path, PurePath
from typing import Any

from ..formats.destination import Writer, make_folder, why_protected
from ..formats.earlier_files import RECORDS
from ..formats.file_types import FileType
from .audit import Audit

FORMAT = 2


@dataclass(frozen=True, slots=True)
class InputIdentity:
    """What tells whether a later run has the same input."""

    path: str
    """This is the file's path as seen from the output folder, or its URL. It is empty if only the bytes count."""
    sha256: str | None = None
    accounts: Sequence[str] = ()
    """These are the accounts or issuers of its documents, where they are known."""

    former: Sequence[str] = ()
    """A record from before suppliers were read has these templates in place of the issuers."""

    def is_same_input(self, earlier: "InputIdentity") -> bool:
        """Return whether this has the earlier input's bytes, or has its path and is not about another account."""
        if self.sha256 and self.sha256 == earlier.sha256:
            return True
        shared = not (self.accounts and earlier.accounts) or not {*self.accounts, *self.former}.isdisjoint(
            earlier.accounts
        )
        return bool(self.path) and self.path == earlier.path and shared


def identity_of(path: str, audits: Sequence[Audit]) -> InputIdentity:
    entries = [audit.entry for audit in audits]
    accounts = sorted({entry.account or entry.issuer for entry in entries} - {""})
    former = sorted({entry.template for entry in entries if entry.kind == "invoice" and entry.template})
    return InputIdentity(path, entries[0].sha256 if entries else None, accounts, former)


@dataclass(frozen=True, slots=True)
class ManifestEntry:
    """What was written for one input. It is saved after the outputs, so an interrupted input is done again."""

    input: InputIdentity
    stem: str
    """This is the outputs' path in the folder, without its ending."""
    extension: str
    outputs: Mapping[str, str] = field(default_factory=dict)
    """This maps each output's name to the SHA-256 that it had when it was written."""
    fingerprint: str | None = None
    """This is a hash of all that the outputs depend on, or None if the input must be read again in any case."""
    copies: Sequence[int] = ()
    """These are the positions of the documents that were left out as copies of others."""
    depends_on_others: bool = False
    """Other inputs have some of its rows, or contradict them."""
    audits: Sequence[Audit] = ()
    format: int = FORMAT


class Manifest:
    """The entries for a folder's outputs with one extension. Each entry is a file, so that runs can share a folder."""

    def __init__(self, folder: Path, extension: str, writer: Writer, flag: str) -> None:
        self._folder, self._extension, self._writer, self._flag = folder / RECORDS, extension, writer, flag
        writer.tidy(self._folder)

    def load(self, stem: PurePath) -> ManifestEntry | None:
        return _read(self._path(stem))

    def save(self, entry: ManifestEntry) -> None:
        data = asdict(replace(entry, audits=())) | {"audits": [audit.as_json() for audit in entry.audits]}
        path = self._path(PurePath(entry.stem))
        make_folder(self._folder)
        if why_protected(path, FileType.JSON):  # A damaged entry may look like a file of any type.
            self._writer.remove(path, self._flag)
        self._writer.save(path, json.dumps(data).encode(), FileType.JSON, self._flag)

    def forget(self, stem: PurePath) -> None:
        self._writer.remove(self._path(stem), self._flag)

    def other_than(self, stems: Collection[PurePath]) -> Iterator[ManifestEntry]:
        """Yield the entries whose stems are not among those given."""
        paths = sorted(set(self._folder.glob("*.json")) - set(map(self._path, stems)))
        return (entry for entry in map(_read, paths) if entry and entry.extension == self._extension)

    def _path(self, stem: PurePath) -> Path:
        key = hashlib.sha256(os.fsencode(f"{stem.as_posix()}{self._extension}".casefold())).hexdigest()[:32]
        return self._folder / f"{key}.json"


def _read(path: Path) -> ManifestEntry | None:
    """Return the entry, or None if it is missing, damaged or of a later format. Its files then count as the user's."""
    try:
        data = json.loads(path.read_bytes())
        audits = [Audit.from_json(one, position) for position, one in enumerate(data["audits"])]
        if data["format"] == 1:
            data = _from_format_1(data, audits)
        entry = ManifestEntry(**data | {"input": InputIdentity(**data["input"]), "audits": audits})
        # These raise for values of the wrong type, and for an output's name that would lead out of its folder.
        _ = PurePath(entry.input.path), set(entry.input.accounts), set(entry.copies)
        _ = [PurePath(entry.stem).with_name(name) for name, _ in entry.outputs.items()]
    except (OSError, ValueError, TypeError, KeyError, AttributeError, ArithmeticError):
        return None
    return entry if entry.format == FORMAT else None


def _from_format_1(data: dict[str, Any], audits: Sequence[Audit]) -> dict[str, Any]:
    """Format 1 has only the input's path. Its hash and its accounts are in the audits, if it was reconciled."""
    return data | {"format": FORMAT, "input": asdict(identity_of(data["input"], audits))}
