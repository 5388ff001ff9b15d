"""Gather everything that the page shows of one file."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from ..corrections.apply import correct
from ..corrections.file import FORMAT, beside
from ..corrections.model import Corrections
from ..corrections.targets import Targets
from ..document import Correction
from ..errors import InputError
from ..extraction import parse_all, unread_document
from ..formats.verdict import shell_path, status_in_words
from ..notation.plain import plain
from ..pipeline import Options, conclude
from ..reading.source import Source
from ..stretches.division import Stretch, Unread, pages_of
from ..validators.records import Record
from .equations import page_equations
from .faults import FindingLocator
from .grids import Grids
from .keys import request_key
from .pictures import page_data

Data = dict[str, Any]


class FileViewModel:
    """This holds a file as it was read, and as its stored corrections leave it."""

    def __init__(
        self, source: Source, options: Options, stretches: Sequence[Stretch], find: Callable[[], Corrections | None]
    ) -> None:
        """Corrections that do not fit are set aside, since the page is where they are made anew."""
        self._source, self._options, self._read = source, options, parse_all(stretches)
        self._pages = pages_of(stretches)
        self._save_as = beside("input" if source.name == "-" else source.name).name
        self._stored: Corrections | None = None
        self.refusal: str | None = None
        results: list[tuple[Record, list[Correction]]] = [(record, []) for *_, record in self._read]
        try:
            if stored := find():
                read = [(layout, reading.template, record) for reading, layout, record in self._read]
                results, self._stored = correct(stored, source.sha256, read), stored
        except InputError as error:
            self.refusal = str(error)
        self._records = [record for record, _ in results]
        self.documents = [
            replace(conclude(source, reading, layout, record), corrections=made)
            for (reading, layout, _), (record, made) in zip(self._read, results, strict=True)
        ]
        # These come last, because corrections number only the documents that were read.
        self.documents += [unread_document(source, stretch) for stretch in stretches if isinstance(stretch, Unread)]

    def data(self, command: str, has_folder: bool) -> Data:
        """Return the file's data for the page.

        `command` proves the file again. If the file has no folder, no corrections can lie beside it.
        """
        source = self._source
        return {
            **_named(source.name),
            "header": {"format": FORMAT, "sha256": source.sha256},
            "saveAs": self._save_as,
            "command": command if has_folder else f"{command} --corrections {shell_path(self._save_as)}",
            "beside": has_folder,
            "refusal": self.refusal,
            "pages": [page_data(source, self._options, page) for page in self._pages],
            "documents": [self._document(index) for index in range(len(self.documents))],
        }

    def _document(self, index: int) -> Data:
        document = self.documents[index]
        if document.error:
            return _error(document.error)
        (reading, layout, read), record = self._read[index], self._records[index]
        template = reading.template
        # A notice is offered as a possible row only while something is amiss, or has been corrected.
        settled = document.reconciled and not document.corrections
        grids = Grids(Targets(replace(layout, notices=()) if settled else layout, template, read))
        stated = page_equations(grids, record)
        faults = FindingLocator(grids, stated.checks)
        requests = [one for one in (self._stored.requests if self._stored else ()) if one.document == index + 1]
        as_read = conclude(self._source, reading, layout, read).findings if requests else ()
        tables = [table for table in template.tables if not table.ignore]
        return {
            "status": document.status,
            "verdict": status_in_words(document),
            "kind": document.kind,
            "template": document.template,
            "title": plain(document.fields.get("number") or document.fields.get("account")),
            "currency": plain(document.fields.get("currency")),
            "pages": list(layout.pages),
            "newestFirst": document.newest_first,
            "table": tables[0].name,
            "split": all(map(grids.split, tables)),
            "columns": grids.columns(),
            "lines": grids.lines,
            "fields": grids.fields,
            "equations": stated.equations,
            "chains": stated.chains,
            "figureKeys": stated.figure_keys,
            "faults": list(faults.of(record, document.findings)),
            "faultsAsRead": list(faults.of(read, as_read)),
            "stored": [{"key": request_key(one), "list": one.list, "entry": one.entry} for one in requests],
        }


def unread(name: str, error: InputError) -> Data:
    """Return the page's data for a file that gave no document."""
    return {**_named(name), "pages": [], "documents": [_error(str(error))]}


def _error(message: str) -> Data:
    return {"status": "error", "verdict": "error", "error": message}


def _named(path: str) -> Data:
    return {"path": path, "name": PurePath(path).name or path}
