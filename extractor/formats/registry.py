"""The output formats, by name.

A run calls `resolve_settings` before it reads anything, and reports `refusal` for each document. Then `render`
gives one file, or `render_parts` gives as many as the format needs. Both leave out what is held back or refused.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path

from ..document import Document
from ..errors import ProofsumError
from . import beancount, hledger, ofx
from .accounts import objection, tell_accounts_apart
from .csv_file import EUROPEAN_EXCEL, write_csv
from .date_pattern import DatePattern
from .file_types import FileType, type_of_extension
from .json_file import write_json
from .selection import Selection
from .settings import Settings
from .uploads import QUICKBOOKS, XERO, YNAB, Upload


@dataclass(frozen=True, slots=True)
class Format:
    extension: str
    write: Callable[[Sequence[Document], Settings], Iterator[bytes]]
    flags: tuple[str, ...] = ()
    """These are the settings that apply to the format."""
    objection: Callable[[Document], str | None] = lambda document: None
    check: Callable[[Settings], None] = lambda settings: None
    parts: Callable[[Sequence[Document], Settings], Iterator[tuple[str, bytes]]] | None = None
    lists_all: bool = False
    """If this is true, documents that are held back are listed too, without their rows."""
    binary: bool = False
    by_account: bool = False
    """If this is true, statements are joined into each account's history."""

    @property
    def file_type(self) -> FileType:
        return type_of_extension(self.extension) or FileType.OTHER


def _write_xlsx(documents: Sequence[Document], settings: Settings) -> Iterator[bytes]:
    from .xlsx import write_xlsx  # openpyxl is slow to import.

    return write_xlsx(documents, settings)


def _preset(upload: Upload) -> Format:
    return Format(".csv", upload.write, ("date_format",), objection, parts=upload.parts, by_account=True)


_CSV_FLAGS = ("columns", "delimiter", "decimal_mark", "date_format")
_LEDGER_FLAGS = ("ledger_account", "expense_account", "income_account", "no_opening")
_with_currency = partial(objection, needs_currency=True)

FORMATS = {
    "csv": Format(".csv", write_csv, _CSV_FLAGS),
    "json": Format(".json", lambda documents, settings: write_json(documents), lists_all=True),
    "xlsx": Format(".xlsx", _write_xlsx, ("columns", "date_format"), lists_all=True, binary=True),
    "ofx": Format(
        ".ofx",
        ofx.write_ofx,
        ("bank_id", "account_type"),
        partial(_with_currency, needs_balance=True),
        ofx.check_bank,
        by_account=True,
    ),
    "hledger": Format(
        ".journal", hledger.write_hledger, _LEDGER_FLAGS, objection, hledger.check_names, by_account=True
    ),
    "beancount": Format(
        ".beancount", beancount.write_beancount, _LEDGER_FLAGS, _with_currency, beancount.check_names, by_account=True
    ),
    "quickbooks": _preset(QUICKBOOKS),
    "xero": _preset(XERO),
    "ynab": _preset(YNAB),
    "excel-eu": Format(".csv", partial(write_csv, dialect=EUROPEAN_EXCEL), _CSV_FLAGS),
}
_EXTENSIONS = {"journal": "hledger", "j": "hledger", "bean": "beancount"}
"""These extensions stand for a format, although they are not its name."""


def resolve_settings(settings: Settings, file: Path | None) -> Settings:
    """Return the settings with the format chosen, and check the flags. `file` is None unless -o names one file."""
    settings = replace(settings, format=choose_format(settings.format, file))
    for name in (field.name for field in fields(settings)):
        takers = [key for key, format in FORMATS.items() if name in format.flags]
        if takers and settings.format not in takers and getattr(settings, name) is not None:
            flag = f"--{name.replace('_', '-')}"
            raise ProofsumError(f"{flag} does not apply to {settings.format}. It goes with -f {', '.join(takers)}.")
    if settings.date_format is not None:
        DatePattern(settings.date_format)
    format_of(settings).check(settings)
    return settings


def format_of(settings: Settings) -> Format:
    return FORMATS[settings.format or "csv"]


def refusal(document: Document, settings: Settings) -> str | None:
    """Return why the format cannot hold a document that would otherwise be written, or None if it can."""
    reason = format_of(settings).objection(document) if _passes(document, settings) else None
    return reason and f"{settings.format} cannot hold this document: {reason}"


def is_written(document: Document, settings: Settings) -> bool:
    """Return whether the document's rows go into the output."""
    return _passes(document, settings) and not refusal(document, settings)


def render(documents: Sequence[Document], settings: Settings) -> Iterator[bytes]:
    """Yield one file in pieces. The documents are read several times, one at a time, so they may be kept on disk.

    Raises CannotHoldError, before the first piece, if they do not fit one file.
    """
    format = format_of(settings)
    documents = tell_accounts_apart(documents) if format.by_account else documents

    def fetch(index: int) -> Document:
        document = documents[index]
        return document if is_written(document, settings) else replace(document, rows=(), set_aside=())

    indexes = [index for index, document in enumerate(documents) if format.lists_all or is_written(document, settings)]
    return format.write(Selection(fetch, indexes), settings)


def render_parts(documents: Sequence[Document], settings: Settings) -> Iterator[tuple[str, bytes]]:
    """Yield one input's files for a folder, each after the ending of its name, such as `.csv` or `-2207.csv`.

    A format that takes one account, or only so many rows, gives several. With no rows to write there are none.
    """
    format = format_of(settings)
    if format.parts:
        written = [document for document in tell_accounts_apart(documents) if is_written(document, settings)]
        yield from ((label + format.extension, data) for label, data in format.parts(written, settings))
    elif any(is_written(document, settings) for document in documents):
        yield format.extension, b"".join(render(documents, settings))


def _passes(document: Document, settings: Settings) -> bool:
    return document.reconciled or (settings.allow_unreconciled and document.status != "error")


def choose_format(name: str | None, output: Path | None) -> str:
    chosen = (name or (output and output.suffix.lstrip(".")) or "csv").lower()
    chosen = _EXTENSIONS.get(chosen, chosen)
    if chosen not in FORMATS:
        source = f"there is no format {name!r}" if name else f"the name {output} shows no known format"
        raise ProofsumError(f"{source}. Choose one with -f: {', '.join(FORMATS)}.")
    return chosen
