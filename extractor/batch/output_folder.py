"""In a folder proofsum chooses the names, so it replaces only what it wrote itself, unchanged, for the same input."""

import hashlib
import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePath
from typing import NamedTuple

from ..formats.destination import (
    IS_OPEN,
    Writer,
    is_open_elsewhere,
    is_same_file,
    make_folder,
    real_path,
    why_protected,
)
from ..formats.earlier_files import file_digest
from ..formats.file_types import FileType
from .inputs import InputFile
from .manifest import InputIdentity, Manifest, ManifestEntry


class KeptFile(NamedTuple):
    """A file that stands where an output should go, and is left as it is."""

    message: str
    """This says why the file was kept, and how to replace it."""
    up_to_date: bool = False
    """This is true if the user edited the very output that would be written again, so that nothing is missing."""


class OutputFolder:
    """Writes one type of file into a folder, and keeps the manifest that tells those files from the user's."""

    def __init__(
        self, path: Path, extension: str, file_type: FileType, writer: Writer, force: bool, flag: str = "-o"
    ) -> None:
        make_folder(path)
        writer.tidy(path)
        self.path, self.manifest = path, Manifest(path, extension, writer, flag)
        self._file_type, self._writer, self._force, self._flag = file_type, writer, force, flag

    def path_to(self, item: InputFile) -> str:
        """Return an input's path as seen from this folder, so that the two can be moved together, or its URL."""
        if not item.place:
            return item.name
        path, folder = real_path(item.place), real_path(self.path)
        return os.path.relpath(path, folder) if path.anchor == folder.anchor else str(path)

    def write(self, entry: ManifestEntry, files: Mapping[str, bytes], rows: Sequence[str] = ()) -> list[KeptFile]:
        """Write one input's files, given by name, in place of its earlier ones, and record them under `entry`.

        `rows` are the keys of their rows. If any file is in the way, nothing changes, and the files that were
        kept are returned.
        """
        stem = PurePath(entry.stem)
        earlier = self.manifest.load(stem)
        paths = {self.path / stem.with_name(name): data for name, data in files.items()}
        for path in paths:
            self._writer.claim(path, self._flag)
        if kept := [one for path, data in paths.items() if (one := self._kept(path, data, entry.input, earlier))]:
            return kept
        for path, data in paths.items():
            make_folder(path.parent)
            self._writer.write(path, data, self._file_type, self._flag, rows=rows, keeps_one=False)
        if earlier and entry.input.is_same_input(earlier.input):
            for path in self.unchanged(earlier, but=paths):  # They would put the same rows in the folder twice.
                if files:
                    self._writer.withdraw(path, rows, self._flag)
                else:  # The input is a copy of another, whose output has these rows.
                    self._writer.remove(path, self._flag)
        outputs = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
        self.manifest.save(replace(entry, outputs=outputs))
        return []

    def paths_of(self, entry: ManifestEntry) -> dict[Path, str]:
        """Return the paths of an entry's outputs, each with the hash that it had when it was written."""
        return {self.path / PurePath(entry.stem).with_name(name): digest for name, digest in entry.outputs.items()}

    def is_intact(self, entry: ManifestEntry) -> bool:
        """Return whether all of an entry's outputs are there, unchanged."""
        return all(file_digest(path) == digest for path, digest in self.paths_of(entry).items())

    def unchanged(self, entry: ManifestEntry, but: Collection[Path] = ()) -> list[Path]:
        """Return those of an entry's outputs that the user has not changed, except the paths in `but`."""
        intact = (path for path, digest in self.paths_of(entry).items() if file_digest(path) == digest)
        return [path for path in intact if not any(is_same_file(path, other) for other in but)]

    def _kept(self, path: Path, data: bytes, owner: InputIdentity, earlier: ManifestEntry | None) -> KeptFile | None:
        """Return why the file at `path` must be kept, or None if there is none or it may be replaced."""
        if reason := why_protected(path, self._file_type):
            return KeptFile(f"{reason} Move it, or choose another folder with {self._flag}.")
        found, new = file_digest(path), hashlib.sha256(data).hexdigest()
        if is_open_elsewhere(path):
            return KeptFile(f"{path} was kept: {IS_OPEN}. Close it there, and run the command again.", found == new)
        if self._force or found in (None, new):
            return None
        written = {str(each).casefold(): digest for each, digest in self.paths_of(earlier).items()} if earlier else {}
        recorded, up_to_date = written.get(str(path).casefold()), False
        if not earlier or not recorded:
            reason = "proofsum has no record of writing it"
        elif not owner.is_same_input(earlier.input):
            reason = "it was written for another input"
        elif found != recorded:
            reason, up_to_date = "it has been changed since proofsum wrote it", new == recorded
        else:
            return None
        return KeptFile(f"{path} was kept: {reason}. Move it, or let --force move it aside.", up_to_date)
