"""The output formats, by name.

A run calls `resolve_settings` before it reads anything, and reports `refusal` for each document. Then `prepare`
takes from the books what the format holds, and `render` gives one file, or `render_parts` as many as the format needs.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path

from ..books.books import Books, register_of
from ..books.purchases import omission as omission_from_books
from ..books.register import Register
from ..books.selection import Selection
from ..document import Document
from ..errors import ProofsumError
from ..validators.records import Kind
from . import beancount, hledger, ledger, ofx, purchases, xero_bills
from .accounts import objection
from .camt import camt_files, write_camt
from .csv_file import EUROPEAN_EXCEL, write_csv
from .date_pattern import DatePattern
from .earlier_files import row_keys
from .file_types import FileType, type_of_extension
from .json_file import write_json
from .reports import MATCHES, SUMMARY, VAT, Report
from .settings import Settings
from .uploads import QUICKBOOKS, XERO, XERO_PRECODED, YNAB, Upload, precoded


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
    only: Kind | None = None
    """The format takes only this kind of document."""
    omission: Callable[[Document], str | None] = lambda document: None
    """This says why a document does not belong in the output. Unlike an objection, that is no fault."""
    together: Callable[[Books, Selection, Settings], Selection] = lambda books, documents, settings: documents
    """This marks what shows only across documents, before they are divided among files."""
    whole: Callable[[Books, Sequence[Document], Settings], Iterator[bytes]] | None = None
    """Where one file is for all of the books, this writes it in the place of `write`."""

    @property
    def file_type(self) -> FileType:
        return FileType.CAMT if self.extension == ".xml" else type_of_extension(self.extension) or FileType.OTHER


def _write_xlsx(books: Books | None, documents: Sequence[Document], settings: Settings) -> Iterator[bytes]:
    from .xlsx import write_xlsx  # openpyxl is slow to import.

    return write_xlsx(documents, settings, books)


def _preset(upload: Upload, *flags: str) -> Format:
    return _of_accounts(".csv", upload.write, ("date_format", *flags), objection, parts=upload.parts)


def _report(report: Report, *flags: str) -> Format:
    def whole(books: Books, documents: Sequence[Document], settings: Settings) -> Iterator[bytes]:
        return report.write(books, settings)

    return Format(".csv", _only_as_a_whole, (*_CSV_FLAGS, *flags), whole=whole)


def _only_as_a_whole(documents: Sequence[Document], settings: Settings) -> Iterator[bytes]:
    raise ProofsumError(f"{settings.format} is one table for all of the inputs. Name a file with -o, not a folder.")


_CSV_FLAGS = ("delimiter", "decimal_mark", "date_format")
_TABLE_FLAGS = ("columns", *_CSV_FLAGS, "rules")
_BANK_FLAGS = ("bank_id", "account_type", "rules")
_with_balance = partial(objection, needs_currency=True, needs_balance=True)
_of_accounts = partial(Format, only="statement", omission=omission_from_books)
_of_purchases = partial(Format, only="invoice", omission=omission_from_books)


def _ledger(
    extension: str,
    write: Callable[[Sequence[Document], Settings], Iterator[bytes]],
    objection: Callable[[Document], str | None],
    check: Callable[[Settings], None],
) -> Format:
    def whole(books: Books, documents: Sequence[Document], settings: Settings) -> Iterator[bytes]:
        return write(ledger.with_opening_payables(books, documents, settings), settings)

    flags = "ledger_account", "expense_account", "income_account", "no_opening", "rules"
    return Format(
        extension,
        write,
        flags,
        objection,
        check,
        omission=omission_from_books,
        together=ledger.booked_together,
        whole=whole,
    )


FORMATS = {
    "csv": Format(".csv", write_csv, _TABLE_FLAGS),
    "json": Format(".json", lambda documents, settings: write_json(documents), lists_all=True),
    "xlsx": Format(
        ".xlsx",
        partial(_write_xlsx, None),
        ("columns", "date_format", "rules"),
        lists_all=True,
        binary=True,
        whole=_write_xlsx,
    ),
    "ofx": _of_accounts(".ofx", ofx.write_ofx, _BANK_FLAGS, _with_balance, ofx.check_bank),
    "qbo": _of_accounts(
        ".qbo", ofx.write_qbo, (*_BANK_FLAGS, "intuit_id"), _with_balance, ofx.check_intuit_id, ofx.qbo_files
    ),
    "camt053": _of_accounts(".xml", write_camt, ("rules",), _with_balance, parts=camt_files),
    "hledger": _ledger(".journal", hledger.write_hledger, objection=ledger.objection, check=hledger.check_names),
    "beancount": _ledger(
        ".beancount",
        beancount.write_beancount,
        objection=partial(ledger.objection, needs_currency=True),
        check=beancount.check_names,
    ),
    "quickbooks": _preset(QUICKBOOKS),
    "xero": _preset(XERO, "rules"),
    "xero-precoded": replace(_preset(XERO_PRECODED, "rules"), together=precoded),
    "ynab": _preset(YNAB, "rules"),
    "excel-eu": Format(".csv", partial(write_csv, dialect=EUROPEAN_EXCEL), _TABLE_FLAGS),
    "purchases": _of_purchases(".csv", purchases.write_purchases, _CSV_FLAGS, purchases.objection),
    "xero-bills": _of_purchases(
        ".csv",
        xero_bills.write_bills,
        ("date_format", "expense_account", "rules"),
        lambda document: purchases.objection(document, "supplier", "number", "date"),
        parts=xero_bills.bill_files,
    ),
    "summary": _report(SUMMARY),
    "vat": _report(VAT),
    "matches": _report(MATCHES, "rules"),
}
OTHER_KIND = "the format is for the other kind of document"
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
    is_wanted = _passes(document, settings) and not omission(document, settings)
    reason = format_of(settings).objection(document) if is_wanted else None
    return reason and f"{settings.format} cannot hold this document: {reason}"


def omission(document: Document, settings: Settings) -> str | None:
    """Return why a document that passed its checks is rightly left out, or None if it is not."""
    if not _passes(document, settings):
        return None
    return OTHER_KIND if is_another_kind(document, settings) else format_of(settings).omission(document)


def is_another_kind(document: Document, settings: Settings) -> bool:
    """Return whether a document of a folder is left out just because the format is for the other kind."""
    return (
        settings.is_for_folders and format_of(settings).only not in (None, document.kind) and document.kind != "table"
    )


def is_a_report(settings: Settings) -> bool:
    """Return whether the format is one table for all of the books."""
    return format_of(settings).write is _only_as_a_whole


def check_parts(settings: Settings) -> None:
    """Refuse a format that cannot be divided among files."""
    if is_a_report(settings):
        _only_as_a_whole((), settings)


def is_written(document: Document, settings: Settings) -> bool:
    """Return whether the document's rows go into the output."""
    return _passes(document, settings) and not (omission(document, settings) or refusal(document, settings))


def keys_of_rows(documents: Iterable[Document], settings: Settings) -> list[str]:
    """Return the keys of the rows that are written, by which a later run tells whether it would lose any."""
    return row_keys((document for document in documents if is_written(document, settings)), settings.format or "csv")


def books_of(documents: Sequence[Document], settings: Settings, register: Register | None = None) -> Books:
    """Return the books of the documents, with the settings' rules. A run has made their register already."""
    return Books(documents, register or register_of(documents, period=settings.period), settings.rules)


def prepare(books: Books, settings: Settings) -> Selection:
    """Return the documents that the output lists, with what the other documents say of their rows."""
    format, documents = format_of(settings), books.documents

    def fetch(number: int) -> Document:
        document = documents.fetch(number)
        return document if is_written(document, settings) else replace(document, rows=(), set_aside=())

    numbers = [at for at in documents.indexes if format.lists_all or is_written(documents.fetch(at), settings)]
    return format.together(books, Selection(fetch, numbers), settings)


def render(books: Books, prepared: Sequence[Document], settings: Settings) -> Iterator[bytes]:
    """Yield one file in pieces. The documents are read several times, one at a time, so they may be kept on disk.

    Raises CannotHoldError, before the first piece, if they do not fit one file.
    """
    format = format_of(settings)
    return format.whole(books, prepared, settings) if format.whole else format.write(prepared, settings)


def render_parts(prepared: Sequence[Document], settings: Settings) -> Iterator[tuple[str, bytes]]:
    """Yield the files of prepared documents, each after the ending of its name, such as `.csv` or `-2207.csv`.

    A format that takes one account, or only so many rows, gives several. With no rows to write there are none.
    """
    format = format_of(settings)
    if any(is_written(document, settings) for document in prepared):
        files = format.parts(prepared, settings) if format.parts else [("", b"".join(format.write(prepared, settings)))]
        yield from ((label + format.extension, data) for label, data in files)


def _passes(document: Document, settings: Settings) -> bool:
    return document.reconciled or (settings.allow_unreconciled and document.status != "error")


def choose_format(name: str | None, output: Path | None) -> str:
    chosen = (name or (output and output.suffix.lstrip(".")) or "csv").lower()
    chosen = _EXTENSIONS.get(chosen, chosen)
    if chosen not in FORMATS:
        source = f"there is no format {name!r}" if name else f"the name {output} shows no known format"
        raise ProofsumError(f"{source}. Choose one with -f: {', '.join(FORMATS)}.")
    return chosen
