"""A Beancount ledger that asserts the printed balances."""

import datetime
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import zip_longest

from ..document import Document, corrected_columns
from ..errors import ProofsumError
from .accounts import DAY
from .books import EQUITY, Book, Chapter, LedgerEntry, chart, encode, given_names, open_books
from .marks import one_line
from .settings import Settings


def check_names(settings: Settings) -> None:
    """The roots are not checked, since a ledger's options may rename them."""
    for name in given_names(settings):
        parts = name.split(":")
        if len(parts) < 2 or not all(map(_is_component, parts)):
            raise ProofsumError(
                f"{name!r} is no Beancount account. Use capitals and no spaces, as in Assets:Bank:Joint-Savings."
            )


def _is_component(part: str) -> bool:
    return part[:1].isalnum() and not part[0].islower() and part.replace("-", "").isalnum()


def write_beancount(documents: Sequence[Document], settings: Settings) -> Iterator[bytes]:
    books = open_books(documents, settings)
    if books and not settings.no_opening:
        opened = min(book.opened for book in books)
        yield encode([f"{opened} open {name}" for name in chart(books, settings)])
    for book in books:
        for chapter in book.chapters(settings):
            yield encode(_chapter(book, chapter))


def _chapter(book: Book, chapter: Chapter) -> Iterator[str]:
    yield ""
    yield from (f"; {comment}" for comment in chapter.comments)
    if chapter.opening is not None:
        if chapter.brings_in_balance:
            yield from _heading(chapter.start - DAY, "Opening balance", chapter.document)
            yield from _postings(book, chapter.opening, EQUITY)
        yield from _assertion(book, chapter.start, chapter.opening)
    next_days = [entry.booked for entry in chapter.entries[1:]]
    for entry, next_day in zip_longest(chapter.entries, next_days):
        yield from _transaction(book, entry, chapter.document)
        if entry.balance is not None and entry.booked not in (next_day, chapter.end):
            yield from _assertion(book, entry.booked + DAY, entry.balance)
    if chapter.closing is not None:
        yield from _assertion(book, chapter.end + DAY, chapter.closing)


def _transaction(book: Book, entry: LedgerEntry, document: Document) -> Iterator[str]:
    yield from _heading(entry.booked, entry.row.description, document)
    yield f"  id: {_string(entry.row.id)}"
    yield f"  file: {_string(document.file)}"
    yield f"  page: {entry.row.page}"
    if entry.booked != entry.date:
        yield f"  printed_date: {entry.date}"
    if corrected := corrected_columns(entry.row):
        yield f"  corrected: {_string(' '.join(corrected))}"
    yield from _postings(book, entry.amount, entry.other_side)


def _heading(date: datetime.date, narration: str, document: Document) -> Iterator[str]:
    yield ""
    yield f"{date} * {_string(narration)}" if document.reconciled else f"{date} ! {_string(narration)} #unreconciled"


def _postings(book: Book, amount: Decimal, other_side: str) -> Iterator[str]:
    for account, share in ((book.name, amount), (other_side, -amount)):
        yield f"  {account:{len(book.name)}}  {share:12f} {book.currency}"


def _assertion(book: Book, morning: datetime.date, balance: Decimal) -> Iterator[str]:
    """It holds at the start of its day. Without `~ 0`, Beancount lets an error of one cent pass."""
    yield ""
    yield f"{morning} balance {book.name}  {balance:f} ~ 0 {book.currency}"


def _string(text: str) -> str:
    return '"' + one_line(text).replace("\\", "\\\\").replace('"', '\\"') + '"'
