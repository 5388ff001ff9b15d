"""`-o FILE`, or standard output, gets the documents of all inputs together."""

from pathlib import Path

from ..books.selection import Selection
from ..document import Document
from ..formats.destination import Writer
from ..formats.registry import books_of, format_of, is_written, keys_of_rows, prepare, render
from ..formats.settings import Settings
from .disk_list import DiskList
from .output_errors import OutputErrors, refusals
from .remarks import conclude_books
from .runner import Outcome
from .tally import Tally


class MergedOutput:
    def __init__(self, path: Path | None, settings: Settings, tally: Tally, writer: Writer) -> None:
        self._path, self._settings, self._tally, self._writer = path, settings, tally, writer
        self._format = format_of(settings)
        self._documents: DiskList[Document] = DiskList()
        writer.check(path, self._format.file_type)

    def output_errors(self, outcome: Outcome) -> OutputErrors:
        return refusals(outcome.result, self._settings)

    def add(self, outcome: Outcome) -> None:
        for document in outcome.result.documents:
            self._documents.append(document)

    def finish(self) -> list[str]:
        """Write the output, and return what the user should know. With no rows, an earlier file is left alone."""
        settings = self._settings
        books = books_of(
            Selection(self._documents.__getitem__, range(len(self._documents))), settings, self._tally.register
        )
        prepared = prepare(books, settings)
        notes = conclude_books(books, prepared, settings, self._tally)
        has_rows = any(is_written(document, settings) for document in prepared)
        if not has_rows and self._path and self._path.is_file():
            return [*notes, f"{self._path} is from an earlier run, and was left alone: there are no rows to write."]
        if has_rows or self._format.lists_all:
            rows = keys_of_rows(prepared, settings) if self._path else ()
            self._writer.write(self._path, render(books, prepared, settings), self._format.file_type, rows=rows)
        return notes
