"""One output for the whole run: a file, or standard output."""

from pathlib import Path

from ..document import Document
from ..formats.destination import write
from ..formats.registry import format_of, is_written, render
from ..formats.selection import Selection
from ..formats.settings import Settings
from .output_errors import OutputErrors, refusals
from .runner import Outcome
from .spool import Spool
from .tally import Tally


class Merged:
    def __init__(self, path: Path | None, settings: Settings, tally: Tally) -> None:
        self._path, self._settings, self._tally = path, settings, tally
        self._documents: Spool[Document] = Spool()
        self._has_rows = False

    def output_errors(self, outcome: Outcome) -> OutputErrors:
        return refusals(outcome.result, self._settings)

    def add(self, outcome: Outcome) -> None:
        for document in outcome.result.documents:
            self._documents.append(document)
            self._has_rows |= is_written(document, self._settings)

    def finish(self) -> list[str]:
        """With every document held back, an earlier file is left alone. Returns what the user should know."""
        if not self._has_rows and self._path and self._path.is_file():
            return [f"{self._path} is from an earlier run, and was left alone: there are no rows to write."]
        if self._has_rows or format_of(self._settings).lists_all:
            numbers = [number for number in range(len(self._documents)) if not self._tally.series.original_of(number)]
            write(self._path, render(Selection(self._documents.__getitem__, numbers), self._settings))
        return []
