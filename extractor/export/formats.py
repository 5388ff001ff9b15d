"""The output formats, by name.

A run calls `settle` before it reads anything, and reports `refusal` for each document. Then `render` gives one
file, or `render_parts` gives as many as the format needs. Both leave out what is held back or refused.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..document import Document
from ..errors import ProofsumError
from .csv_file import write_csv
from .json_file import write_json
from .selection import Selection
from .settings import Settings


@dataclass(frozen=True, slots=True)
class Format:
    extension: str
    write: Callable[[Sequence[Document], Settings], Iterator[bytes]]
    objection: Callable[[Document], str | None] = lambda document: None
    lists_all: bool = False
    """Documents that are held back are listed too, without their rows."""
    binary: bool = False


FORMATS = {
    "csv": Format(".csv", lambda documents, settings: iter([write_csv(documents)])),
    "json": Format(".json", lambda documents, settings: iter([write_json(documents)]), lists_all=True),
}


def settle(settings: Settings, file: Path | None) -> Settings:
    """Fix the format and check the flags against it. `file` is None for standard output and for a folder."""
    return replace(settings, format=choose_format(settings.format, file))


def format_of(settings: Settings) -> Format:
    return FORMATS[settings.format or "csv"]


def refusal(document: Document, settings: Settings) -> str | None:
    """Why the format cannot hold a document that would otherwise be written, with the remedy."""
    return format_of(settings).objection(document) if _passes(document, settings) else None


def is_written(document: Document, settings: Settings) -> bool:
    """Whether the document's rows go out. If no document's do, an earlier output file is to be left alone."""
    return _passes(document, settings) and not refusal(document, settings)


def render(documents: Sequence[Document], settings: Settings) -> Iterator[bytes]:
    """One file, in pieces. The documents are read several times, one at a time, so they may be kept on disk.

    Raises CannotHoldError, before the first piece, if they do not fit one file.
    """

    def fetch(index: int) -> Document:
        document = documents[index]
        return document if is_written(document, settings) else replace(document, rows=())

    format = format_of(settings)
    indexes = [index for index, document in enumerate(documents) if format.lists_all or is_written(document, settings)]
    return format.write(Selection(fetch, indexes), settings)


def render_parts(documents: Sequence[Document], settings: Settings) -> Iterator[tuple[str, bytes]]:
    """For a folder: one input's files, each with what follows the input's stem, such as `.csv` or `-2207.csv`.

    A format that takes one account, or only so many rows, gives several. Nothing to write gives none.
    """
    if any(is_written(document, settings) for document in documents):
        yield format_of(settings).extension, b"".join(render(documents, settings))


def _passes(document: Document, settings: Settings) -> bool:
    return document.reconciled or (settings.allow_unreconciled and document.status != "error")


def choose_format(name: str | None, output: Path | None) -> str:
    chosen = (name or (output and output.suffix.lstrip(".")) or "csv").lower()
    if chosen not in FORMATS:
        source = f"there is no format {name!r}" if name else f"the name {output} shows no known format"
        raise ProofsumError(f"{source}. Choose one with -f: {', '.join(FORMATS)}.")
    return chosen


def export(documents: Sequence[Document], format: str, allow_unreconciled: bool) -> bytes | None:
    """None if every document is held back and the format has no way to say so."""
    settings = Settings(format=format, allow_unreconciled=allow_unreconciled)
    wanted = format == "json" or any(is_written(document, settings) for document in documents)
    return b"".join(render(documents, settings)) if wanted else None
