"""Make the files for the accounts and suppliers that the user has chosen, and say what is held back."""

import io
import zipfile
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ..batch.per_account import files_by_account
from ..books.selection import Selection
from ..errors import ProofsumError
from ..formats.registry import (
    FORMATS,
    choose_format,
    is_written,
    omission,
    prepare,
    refusal,
    render_parts,
    resolve_settings,
)
from ..formats.settings import Settings
from .folder import Folder
from .overview import Overview


class Export(NamedTuple):
    files: dict[str, bytes]
    held_back: list[dict[str, str]]
    has_rules: bool

    def download(self) -> tuple[str, bytes]:
        """Return the one file, or a ZIP of several, with its name."""
        if len(self.files) == 1:
            return next(iter(self.files.items()))
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in self.files.items():
                archive.writestr(name, data)
        return "proofsum-export.zip", packed.getvalue()


def export(overview: Overview, folder: Folder, keys: Collection[str], format: str, intuit_id: str) -> Export:
    """Return what `proofsum extract --per account` would write for the chosen groups."""
    flags, groups = FORMATS[choose_format(format, None)].flags, list(overview.groups())
    if set(filter(None, keys)) - {group.key for group in groups}:
        raise ProofsumError("the accounts have changed, since more files were read. Check the list, and try again.")
    settings = Settings(
        format=format,
        rules=folder.rules() if "rules" in flags else None,
        intuit_id=intuit_id if "intuit_id" in flags else None,
    )
    settings = resolve_settings(settings, None)
    chosen = {id(each) for group in groups if group.key in keys for each in group.documents}
    numbers = {number for number, each in enumerate(overview.listed) if id(each) in chosen}
    books = overview.books(settings.rules)
    every = prepare(books, settings)
    prepared = Selection(every.fetch, [number for number in every.indexes if number in numbers])
    documents = [books.documents.fetch(number) for number in books.documents.indexes if number in numbers]
    files = {
        stem + ending: data for stem, own in files_by_account(prepared) for ending, data in render_parts(own, settings)
    }

    def held_back() -> Iterator[dict[str, str]]:
        yield from ({"name": each["name"], "reason": each["reason"]} for each in overview.attention())
        for document in (each for each in documents if each.reconciled and not is_written(each, settings)):
            reason = omission(document, settings) or refusal(document, settings) or ""
            yield {"name": document.file, "reason": reason.partition(". Write it with")[0]}
        for number in sorted(books.register.held_back & numbers):
            yield {"name": books.read[number].file, "reason": "another file has the same days or number, and differs"}
        waiting = (entry for entry in overview.entries if entry.state in ("waiting", "learning"))
        yield from ({"name": entry.item.name, "reason": "it is still being read"} for entry in waiting)

    return Export(files, list(held_back()), settings.rules is not None)
