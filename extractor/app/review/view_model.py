"""Gather everything that the page shows of one file."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import Any

from ...corrections.file import FORMAT, beside
from ...corrections.model import Corrections, fields_named
from ...corrections.targets import Targets
from ...errors import InputError
from ...extraction import unread_document
from ...formats.verdict import shell_path, status_in_words
from ...notation.dates import month_names
from ...notation.plain import plain
from ...pipeline import Options, conclude
from ...reading.source import Source
from ...splitting.division import Stretch, Unread, pages_of
from ...templating.model import Template
from ...validators.period import allowed_dates
from ...validators.records import Record
from .corrected_file import CorrectedFile
from .equations import page_equations
from .faults import FindingLocator
from .grids import Grids
from .keys import request_key
from .pictures import embedded_picture, page_data

Data = dict[str, Any]


class FileViewModel:
    """This holds a file as it was read, and as its stored corrections leave it."""

    def __init__(
        self, source: Source, options: Options, stretches: Sequence[Stretch], find: Callable[[], Corrections | None]
    ) -> None:
        self._source, self._options = source, options
        self._file = file = CorrectedFile(source, stretches, find)
        self.refusal = file.refusal
        # The unread ones come last, because corrections number only the documents that were read.
        unread = (unread_document(source, stretch) for stretch in file.stretches if isinstance(stretch, Unread))
        self.documents = [*file.documents, *unread]

    def data(self, saving: Data) -> Data:
        """Return the file's data for the page. `saving` tells the page how to save."""
        source = self._source
        picture = partial(embedded_picture, source, self._options)
        return {
            **_named(source.name),
            **saving,
            "header": {"format": FORMAT, "sha256": source.sha256},
            "refusal": self.refusal,
            "pages": [page_data(page, picture) for page in pages_of(self._file.stretches)],
            "documents": [self._document(index) for index in range(len(self.documents))],
        }

    def _document(self, index: int) -> Data:
        document = self.documents[index]
        if document.error:
            return _error(document.error)
        (reading, layout, read), record = self._file.read[index], self._file.corrected[index].record
        template, requests = reading.template, self._file.requests(index)
        # A notice is offered as a possible row only while something is amiss, or has been corrected.
        settled = document.reconciled and not document.corrections
        grids = Grids(
            Targets(replace(layout, notices=()) if settled else layout, template, read, fields_named(requests))
        )
        stated = page_equations(grids, record)
        faults = FindingLocator(grids, stated.checks)
        as_read = conclude(self._source, reading, layout, read).findings if requests else ()
        tables = [table for table in template.tables if not table.ignore]
        return {
            "status": document.status,
            "verdict": status_in_words(document),
            "kind": document.kind,
            "template": document.template,
            "title": plain(document.fields.get("number") or document.fields.get("account")),
            "currency": plain(document.fields.get("currency")),
            "notation": _notation(template, record),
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


def as_download(name: str, namesake: PurePath | None, command: str) -> Data:
    """Return how a page without a server saves: as a download, which `command` then proves.

    The corrections are named after `namesake`. Without one they can lie beside no file, and the command names them.
    """
    save_as = beside(namesake or ("input" if name == "-" else name)).name
    command = command if namesake else f"{command} --corrections {shell_path(save_as)}"
    return {"saveAs": save_as, "command": command, "beside": namesake is not None}


def _notation(template: Template, record: Record) -> Data:
    """Return how the document prints numbers and dates, since that is how the user will type them."""
    dates = template.notation.dates
    orders = {
        "".join(dict.fromkeys(re.findall("[DM]", form)))
        for form in dates.formats
        if "MMM" not in form and form[0] != "Y"
    }
    return {
        "decimalMark": template.notation.numbers.decimal_mark,
        "order": orders.pop() if len(orders) == 1 else None,
        "months": month_names((*template.languages, "en")),
        "shortYears": dates.calendar == "gregorian",
        "period": [plain(date) for date in allowed_dates(record.fields, template.rules) or ()],
    }


def unread(name: str, error: InputError) -> Data:
    """Return the page's data for a file that gave no document."""
    return {**_named(name), "pages": [], "documents": [_error(str(error))]}


def _error(message: str) -> Data:
    return {"status": "error", "verdict": "error", "error": message}


def _named(path: str) -> Data:
    return {"path": path, "name": PurePath(path).name or path}
