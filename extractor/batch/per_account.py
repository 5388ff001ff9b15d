"""`--per account` gets a file for each account, with its months in order and no month twice."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from ..books.selection import Selection
from ..books.statements import by_account
from ..document import Document
from ..errors import ProofsumError
from ..formats.destination import Writer
from ..formats.registry import books_of, format_of, keys_of_rows, prepare, render_parts
from ..formats.settings import Settings
from .disk_list import DiskList
from .inputs import InputFile
from .manifest import InputIdentity, ManifestEntry
from .output_errors import OutputErrors, refusals
from .output_folder import OutputFolder
from .output_names import numbered
from .remarks import conclude_books
from .runner import Outcome
from .tally import Tally

LONGEST_STEM = 60
"""So many characters of any script fit in a file's name."""
_OTHERS = {"invoice": "invoices", "table": "tables", "statement": "suppliers-statements"}


class PerAccountOutput:
    def __init__(self, folder: Path, settings: Settings, tally: Tally, writer: Writer, force: bool) -> None:
        self._settings, self._tally = settings, tally
        self._extension = format_of(settings).extension
        self._folder = OutputFolder(folder, self._extension, format_of(settings).file_type, writer, force)
        self._documents: DiskList[Document] = DiskList()
        self._inputs: dict[str, InputFile] = {}

    def output_errors(self, outcome: Outcome) -> OutputErrors:
        return refusals(outcome.result, self._settings)

    def add(self, outcome: Outcome) -> None:
        self._inputs[outcome.item.name] = outcome.item
        for document in outcome.result.documents:
            self._documents.append(document)

    def finish(self) -> list[str]:
        """Write the files, and return what the user should know."""
        read = Selection(self._documents.__getitem__, range(len(self._documents)))
        books = books_of(read, self._settings, self._tally.register)
        prepared = prepare(books, self._settings)
        notes = conclude_books(books, prepared, self._settings, self._tally)
        for stem, documents in files_by_account(prepared):
            files = {stem + ending: data for ending, data in render_parts(documents, self._settings)}
            # Another client's run may give the same name. It shares no input with this one.
            inputs = {self._folder.path_to(self._inputs[document.file]) for document in documents}
            hashes = {document.sha256 or "" for document in documents}
            entry = ManifestEntry(InputIdentity(stem, None, sorted(inputs | hashes)), stem, self._extension)
            kept = self._folder.write(entry, files, keys_of_rows(documents, self._settings)) if files else []
            notes += [file.message for file in kept] or [f"Wrote {self._folder.path / name}." for name in files]
            if not all(file.up_to_date for file in kept):
                self._tally.exit_status = max(self._tally.exit_status, ProofsumError.exit_status)
        return notes


def files_by_account(prepared: Sequence[Document]) -> Iterator[tuple[str, Selection]]:
    """Yield the stem of each file's name, with its documents. Those of no account share a file for each kind."""
    accounts, taken = by_account(prepared), set(_OTHERS.values())
    for account, statements in accounts.items():
        is_unique = account.number and sum(other[1:3] == account[1:3] for other in accounts) == 1
        parts = (account.title or ("" if is_unique else account.template), account.number, account.currency)
        stem = re.sub(r"[^\w-]+", "_", "-".join(filter(None, parts)))[:LONGEST_STEM]
        stem = next(
            each for each in (stem + ending for ending in chain([""], numbered())) if each.casefold() not in taken
        )
        taken.add(stem.casefold())
        yield stem, Selection(prepared.__getitem__, statements.indexes)
    others = [(str(each.date), index, each.kind) for index, each in enumerate(prepared) if not each.booking]
    for kind, stem in _OTHERS.items():
        yield stem, Selection(prepared.__getitem__, [index for _, index, own in sorted(others) if own == kind])
