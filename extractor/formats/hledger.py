"""An hledger journal that asserts the printed balances."""

import datetime
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from ..document import Document, corrected_columns
from ..errors import ProofsumError
from .accounts import DAY
from .books import EQUITY, Book, Chapter, LedgerEntry, chart, encode, given_names, open_books
from .marks import one_line
from .settings import Settings

# hledger has no escapes. A semicolon would start a comment and a comma end a tag, so their wide forms stand in.
_WIDE_SEMICOLON, _WIDE_COMMA = "\uff1b", "\uff0c"
_ACCOUNT = re.compile(r"[^\s;*!(\[][^\s;]*( [^\s;]+)*")


def check_names(settings: Settings) -> None:
    for name in given_names(settings):
        if not _ACCOUNT.fullmatch(name):
            raise ProofsumError(
                f"hledger would misread the account {name!r}. Leave out semicolons, double spaces and opening brackets."
            )


def write_hledger(documents: Sequence[Document], settings: Settings) -> Iterator[bytes]:
    books = open_books(documents, settings)
    lines = ["decimal-mark ."]
    if not settings.no_opening:
        lines += [f"account {name}" for name in chart(books, settings)]
        lines += [f"commodity {currency}" for currency in sorted({book.currency for book in books}) if currency]
    yield encode(lines)
    for book in books:
        for chapter in book.chapters(settings):
            yield encode(_chapter(book, chapter))


def _chapter(book: Book, chapter: Chapter) -> Iterator[str]:
    yield ""
    yield from (f"; {comment}" for comment in chapter.comments)
    if chapter.opening is not None and chapter.brings_in_balance:
        yield from _heading(chapter.start - DAY, "Opening balance", chapter.document)
        yield _posting(book, book.name, chapter.opening, chapter.opening)
        yield _posting(book, EQUITY, -chapter.opening)
    elif chapter.opening is not None:
        yield from _assertion(book, chapter.start, "Opening balance", chapter.opening, chapter.document)
    for entry in chapter.entries:
        yield from _transaction(book, entry, chapter.document)
    if chapter.closing is not None:
        yield from _assertion(book, chapter.end, "Closing balance", chapter.closing, chapter.document)


def _transaction(book: Book, entry: LedgerEntry, document: Document) -> Iterator[str]:
    # With the id as the code, a description that starts with a bracket or a star is not taken for one.
    description = one_line(entry.row.description).replace(";", _WIDE_SEMICOLON)
    yield from _heading(entry.date, f"({entry.row.id}) {description}".rstrip(), document)
    yield f"    ; file:{one_line(document.file).replace(',', _WIDE_COMMA)}, page:{entry.row.page}"
    if corrected := corrected_columns(entry.row):
        yield f"    ; corrected:{' '.join(corrected)}"
    moved = f"  ; date:{entry.booked}" if entry.booked != entry.date else ""
    yield _posting(book, book.name, entry.amount, entry.balance) + moved
    yield _posting(book, entry.other_side, -entry.amount)


def _assertion(book: Book, date: datetime.date, title: str, balance: Decimal, document: Document) -> Iterator[str]:
    yield from _heading(date, title, document)
    yield _posting(book, book.name, Decimal(0), balance)


def _heading(date: datetime.date, text: str, document: Document) -> Iterator[str]:
    yield ""
    yield f"{date} * {text}" if document.reconciled else f"{date} ! {text}  ; unreconciled:{document.status}"


def _posting(book: Book, account: str, amount: Decimal, balance: Decimal | None = None) -> str:
    unit = f" {book.currency}".rstrip()
    assertion = "" if balance is None else f" = {balance:f}{unit}"
    return f"    {account:{len(book.name)}}  {amount:12f}{unit}{assertion}"
