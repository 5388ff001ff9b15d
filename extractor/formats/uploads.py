"""The CSV files that accounting services take: fixed columns, one account a file, and only so many rows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from sys import maxsize
from typing import NamedTuple

from ..books.books import Books
from ..books.rules import OTHER_ACCOUNT, other_account_of, payee_of, rule_for_row
from ..books.selection import Selection
from ..books.statements import by_account, transactions
from ..document import Document, sides
from ..validators.records import Row, Value
from .accounts import labelled_accounts
from .csv_file import CsvLines, Dialect
from .date_pattern import ISO
from .row_text import marked_description
from .settings import Settings, needs_several_files

TAX_RATE = "precoded_tax_rate"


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
    max_lines=100_000,
)
XERO_PRECODED = XERO._replace(
    headings=(*XERO.headings, "Account code", "Tax Rate (Display Name)"),
    cells=lambda row, text: (*XERO.cells(row, text), other_account_of(row), row.values.get(TAX_RATE)),
)
YNAB = Upload(
    "YNAB",
    ("Date", "Payee", "Memo", "Outflow", "Inflow"),
    # YNAB's rules rename payees, so the memo keeps the printed text and its marks.
    lambda row, text: (row.date, payee_of(row) or row.description, text, sides(row)["debit"], sides(row)["credit"]),
)


def precoded(books: Books, documents: Selection, settings: Settings) -> Selection:
    """Return the statements with a code only on the rows that Xero may book at once.

    A row that pays a bill, or that is a transfer, is left for Xero to match. With a code it would be booked twice.
    """
    transferred = (side.place for transfer in books.transfers() for side in (transfer.out, transfer.into))
    uncoded = {*books.settlements(), *books.on_account, *transferred}

    def coded(number: int, statement: Document, row: Row) -> Row:
        rule = settings.rules and rule_for_row(statement, row, settings.rules)
        is_coded = rule and rule.account and rule.tax and (number, row.id) not in uncoded
        codes = {OTHER_ACCOUNT: rule.account, TAX_RATE: rule.tax} if rule and is_coded else {OTHER_ACCOUNT: None}
        return replace(row, values={**row.values, **codes})

    return documents.with_rows(coded)
