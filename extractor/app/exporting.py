"""Make the files for the accounts and suppliers that the user has chosen, and say what is held back."""

import io
import zipfile
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from ..batch.per_account import files_by_account
from ..books.books import Books
from ..books.selection import Selection
from ..document import Document
from ..errors import ProofsumError
from ..formats.registry import (
    FORMATS,
    choose_format,
    is_a_report,
    is_another_kind,
    is_written,
    omission,
    prepare,
    refusal,
    render,
    render_parts,
    resolve_settings,
)
from ..formats.settings import Settings
from .folder import Folder
from .overview import Overview
from .wording import plainly


class Export(NamedTuple):
    files: dict[str, bytes]
    held_back: list[dict[str, str]]
    gaps: list[dict[str, Any]]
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
    """Return what `proofsum extract --per account` would write for the chosen groups. A report is of all the books."""
    flags, groups = FORMATS[choose_format(format, None)].flags, list(overview.groups())
    if set(filter(None, keys)) - {group.key for group in groups}:
        raise ProofsumError("the accounts have changed, since more files were read. Check the list, and try again.")
    settings = Settings(
        format=format,
        rules=folder.rules() if "rules" in flags else None,
        intuit_id=intuit_id if "intuit_id" in flags else None,
        period=overview.period,
        is_for_folders=True,
    )
    settings = resolve_settings(settings, None)
    groups = [group for group in groups if group.key in keys or is_a_report(settings)]
    chosen = {id(each) for group in groups for each in group.documents}
    numbers = {number for number, each in enumerate(overview.listed) if id(each) in chosen}
    books = overview.books(settings.rules)
    documents = [books.documents.fetch(number) for number in books.documents.indexes if number in numbers]
    gaps = [{"name": group.name, **gap} for group in groups if group.account for gap in overview.gaps(group.account)]
    held_back = list(_held_back(overview, documents, settings))
    return Export(_files(books, numbers, settings), held_back, gaps, settings.rules is not None)


def _files(books: Books, numbers: Collection[int], settings: Settings) -> dict[str, bytes]:
    every = prepare(books, settings)
    if is_a_report(settings):
        return {f"{settings.format}.csv": b"".join(render(books, every, settings))}
    prepared = Selection(every.fetch, [number for number in every.indexes if number in numbers])
    own = files_by_account(prepared)
    return {stem + ending: data for stem, documents in own for ending, data in render_parts(documents, settings)}


def _held_back(overview: Overview, documents: Sequence[Document], settings: Settings) -> Iterator[dict[str, str]]:
    yield from ({"name": each["name"], "reason": each["reason"]} for each in overview.attention())
    unwritten = [each for each in documents if each.reconciled and not is_written(each, settings)]
    for kind in {each.kind for each in unwritten if is_another_kind(each, settings)}:
        yield {"name": f"All {kind}s", "reason": "This format is not for them."}
    for document in (each for each in unwritten if not is_another_kind(each, settings)):
        reason = omission(document, settings) or refusal(document, settings) or ""
        yield {"name": document.file, "reason": plainly(reason) or "This format cannot hold it."}
    yield from (
        {"name": each.item.name, "reason": "It is still being read."} for each in overview.files if each.is_busy
    )
    yield from ({"name": name, "reason": "You left it out."} for name in overview.listing.left_out)
