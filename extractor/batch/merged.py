"""`-o FILE`, or standard output, gets the documents of all inputs together."""

from pathlib import Path

from ..document import Document
from ..formats.destination import Writer
from ..formats.registry import format_of, is_written, keys_of_rows, render
from ..formats.selection import Selection
from ..formats.settings import Settings
from .disk_list import DiskList
from .output_errors import OutputErrors, refusals
from .runner import Outcome
from .tally import Tally


class MergedOutput:
    def __init__(self, path: Path | None, settings: Settings, tally: Tally, writer: Writer) -> None:
        self._path, self._settings, self._tally, self._writer = path, settings, tally, writer
        self._format = format_of(settings)
        self._documents: DiskList[Document] = DiskList()
        self._has_rows = False
        writer.check(path, self._format.file_type)

    def output_errors(self, outcome: Outcome) -> OutputErrors:
        return refusals(outcome.result, self._settings)

    def add(self, outcome: Outcome) -> None:
        for document in outcome.result.documents:
            self._documents.append(document)
            self._has_rows |= is_written(document, self._settings)

    def finish(self) -> list[str]:
        """Write the output, and return what the user should know. With no rows, an earlier file is left alone."""
        if not self._has_rows and self._path and self._path.is_file():
            return [f"{self._path} is from an earlier run, and was left alone: there are no rows to write."]
        if self._has_rows or self._format.lists_all:
            originals = Selection(self._documents.__getitem__, self._tally.originals())
            rows = keys_of_rows(originals, self._settings) if self._path else ()
            self._writer.write(self._path, render(originals, self._settings), self._format.file_type, rows=rows)
        return []
