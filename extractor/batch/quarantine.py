"""`--quarantine DIR` gets a copy of each file that did not reconcile, with its findings beside it."""

import os
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path, PurePath

from ..formats.destination import Writer
from ..formats.earlier_files import file_digest
from ..formats.file_types import FileType
from ..formats.verdict import describe
from .inputs import InputFile
from .manifest import InputIdentity, ManifestEntry
from .output_folder import OutputFolder
from .output_names import numbered, relative_paths, shortened
from .runner import Outcome

FINDINGS = ".findings.txt"
_FLAG = "--quarantine"
_LONGEST_EXTENSION = 10
"""What follows a name's last dot is part of its stem if it has more characters than this, and may be shortened."""


class Quarantine:
    """A copy never replaces a file: where its name is taken by other bytes, it gets a number."""

    def __init__(self, folder: Path, items: Sequence[InputFile], writer: Writer, force: bool) -> None:
        self._paths, self._writer = relative_paths(items), writer
        for path in self._paths.values():
            writer.claim(folder / path, _FLAG)
            writer.tidy(folder / path.parent)
        self._folder = OutputFolder(folder, FINDINGS, FileType.TEXT, writer, force, _FLAG)
        self._claims: dict[str, InputFile] = {}

    def add(self, outcome: Outcome) -> list[str]:
        """Copy an input that did not reconcile, or remove the copy of one that now does. Return notes on kept files."""
        item, job, result = outcome
        if not job:
            return []
        name = next(name for name in self._names(item) if self._claim(name, item, job.source.sha256))
        copy = self._folder.path / name
        if all(document.reconciled for document in result.documents):
            return self._release(name) if os.path.lexists(copy) else []
        text = "".join(f"{line}\n" for document in result.documents for line in describe(document))
        entry = ManifestEntry(InputIdentity(self._folder.path_to(item), job.source.sha256), name.as_posix(), FINDINGS)
        kept = self._folder.write(entry, {name.name + FINDINGS: text.encode()})
        if not os.path.lexists(copy):
            self._writer.save(copy, job.source.data, FileType.OTHER, _FLAG)
        return [file.message for file in kept]

    def _release(self, name: PurePath) -> list[str]:
        """Remove the copy and the findings of a file that a template, a password or a correction has put right."""
        copy, entry = self._folder.path / name, self._folder.manifest.load(name)
        if not (entry and self._folder.is_intact(entry)):
            return [f"{copy} reconciles now. It was kept, since its findings may hold your notes. You can remove both."]
        for path in (copy, *self._folder.unchanged(entry)):
            self._writer.remove(path, _FLAG)
        self._folder.manifest.forget(name)
        return []

    def _names(self, item: InputFile) -> Iterator[PurePath]:
        """Yield the names that the input's copy may have, each short enough for the findings' name to fit too."""
        path = self._paths[item]
        stem, suffix = (path.stem, path.suffix) if len(path.suffix) <= _LONGEST_EXTENSION else (path.name, "")
        suffix = suffix or ("" if item.place else ".pdf")  # A folder is searched by extension.
        for number in chain([""], numbered()):
            yield path.with_name(shortened(stem, number + suffix + FINDINGS) + number + suffix)

    def _claim(self, name: PurePath, item: InputFile, sha256: str) -> bool:
        """Reserve a name if it is free or holds this input's earlier copy. A file with no findings is the user's."""
        copy = self._folder.path / name
        has_findings = os.path.lexists(f"{copy}{FINDINGS}")
        if os.path.lexists(copy) and not (has_findings and file_digest(copy) == sha256):
            return False
        return self._claims.setdefault(str(name).casefold(), item) == item
