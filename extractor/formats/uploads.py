"""The CSV files that accounting services take: fixed columns, one account a file, and only so many rows."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from sys import maxsize
from typing import NamedTuple

from ..document import Document, sides
from ..validators.records import Row, Value
from .accounts import by_account, labelled_accounts, transactions
from .csv_file import CsvLines, Dialect
from .date_pattern import ISO
from .row_text import marked_description
from .rules import payee_of
from .settings import Settings, needs_several_files


class Upload(NamedTuple):
    """One service's CSV layout. Dates are written year first, so that no service swaps day and month unnoticed."""

    service: str
    headings: tuple[str, ...]
    cells: Callable[[Row, str], Sequence[Value | int | None]]
    """This makes a line's cells from a row and its marked description."""
    date_format: str = ISO
    max_lines: int = maxsize
    max_bytes: int = maxsize

    def write(self, documents: Sequence[Document], settings: Settings) -> Iterator[bytes]:
        accounts = by_account(documents)
        if len(accounts) > 1:
            names = " and ".join(map(str, accounts))
            raise needs_several_files(f"{self.service} takes one account a file, not {names}.")
        first, *more = islice(self._files(next(iter(accounts.values()), ()), settings), 2)
        if more:
            size = f" and {self.max_bytes // 1000} KB" if self.max_bytes < maxsize else ""
            raise needs_several_files(f"{self.service} takes at most {self.max_lines:,} lines{size} a file.")
        yield first

    def parts(self, documents: Sequence[Document], settings: Settings) -> Iterator[tuple[str, bytes]]:
        """Yield each file's content, after the label that tells its name from the others, such as `-part2`."""
        for label, statements in labelled_accounts(documents):
            files = list(self._files(statements, settings))
            for number, data in enumerate(files, 1):
                yield label + (f"-part{number}" if len(files) > 1 else ""), data

    def _files(self, statements: Sequence[Document], settings: Settings) -> Iterator[bytes]:
        writer = CsvLines(Dialect(date_format=self.date_format, line_end="\r\n"), settings)
        header = writer.write([self.headings])
        lines, size = [header], len(header)
        for cells in chain.from_iterable(map(self._rows, statements)):
            line = writer.write([cells])
            if len(lines) == self.max_lines or size + len(line) > self.max_bytes:
                yield b"".join(lines)
                lines, size = [header], len(header)
            lines.append(line)
            size += len(line)
        yield b"".join(lines)

    def _rows(self, statement: Document) -> Iterator[Sequence[Value | int | None]]:
        return (self.cells(row, marked_description(statement, row)) for _, _, row in transactions(statement))


QUICKBOOKS = Upload(
    "QuickBooks Online",
    ("Date", "Description", "Amount"),
    lambda row, text: (row.date, text, row.amount or None),  # It wants a zero left blank.
    max_lines=1000,
    max_bytes=350_000,
)
XERO = Upload(
    "Xero",
    ("Date", "Amount", "Payee", "Description", "Reference"),
    # Xero makes a contact of each new payee, so a description, which is seldom just a name, does not stand in.
    lambda row, text: (row.date, row.amount, payee_of(row), text, row.values.get("reference")),
    date_format="YYYY/MM/DD",
    max_lines=1000,
)
YNAB = Upload(
    "YNAB",
    ("Date", "Payee", "Memo", "Outflow", "Inflow"),
    # YNAB's rules rename payees, so the memo keeps the printed text and its marks.
    lambda row, text: (row.date, payee_of(row) or row.description, text, sides(row)["debit"], sides(row)["credit"]),
)
