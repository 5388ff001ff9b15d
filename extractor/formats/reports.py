"""The books' own tables: each month's balances, the tax by quarter, the matches, and what is missing."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..books.books import Books
from ..books.matches import Match
from ..books.summaries import Month, TaxAtRate
from ..validators.records import Value
from .csv_file import PLAIN, CsvLines
from .settings import Settings
from .verdict import describe

Line = Sequence[Value | int | None]


class Report(NamedTuple):
    title: str
    columns: Sequence[str]
    lines: Callable[[Books], Sequence[Line]]

    def write(self, books: Books, settings: Settings) -> Iterator[bytes]:
        yield CsvLines(PLAIN, settings).write([self.columns, *self.lines(books)])


def _matches(books: Books) -> list[Line]:
    return [(*match[:7], " ".join(match.row_ids), match.reason) for match in books.matches]


def _missing(books: Books) -> list[Line]:
    """List all that the accountant should know is not in the other sheets."""
    lines: list[Line] = [
        (each.name, ", ".join(each.files), each.start, each.end, each.amount, each.message) for each in books.notices
    ]
    unproved = (each for each in books.held_back if not each.reconciled)
    lines += [("held back", each.file, None, None, None, " ".join(map(str.strip, describe(each)))) for each in unproved]
    return lines + [("not booked", each.file, None, None, None, reason) for each, reason in books.left_out()]


SUMMARY = Report("Summary", Month._fields, lambda books: books.summary)
VAT = Report("Tax", TaxAtRate._fields, lambda books: books.tax)
MATCHES = Report("Matches", Match._fields, _matches)
MISSING = Report("Missing", ("what", "files", "from", "to", "amount", "message"), _missing)
