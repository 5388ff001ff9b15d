"""CSV: UTF-8, and unless the flags say otherwise, ISO dates and plain decimals."""

import csv
import datetime
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import islice, repeat
from operator import is_
from typing import Any, NamedTuple

from ..document import Document
from ..validators.records import Value
from .columns import choose_columns, chosen_rows
from .date_pattern import ISO, DatePattern
from .row_text import one_line
from .settings import Settings

FORMULA_STARTS = ("=", "+", "-", "@")
ROWS_A_PIECE = 1000


class Dialect(NamedTuple):
    delimiter: str = ","
    decimal_mark: str = "."
    date_format: str = ISO
    line_end: str = "\n"
    byte_order_mark: bytes = b""


PLAIN = Dialect()
EUROPEAN_EXCEL = Dialect(";", ",", "DD.MM.YYYY", "\r\n", "\ufeff".encode())


class CsvLines:
    """Writes values in a dialect, as changed by the flags."""

    def __init__(self, dialect: Dialect, settings: Settings) -> None:
        self._delimiter = settings.delimiter or dialect.delimiter
        self._decimal_mark = settings.decimal_mark or dialect.decimal_mark
        self._line_end = dialect.line_end
        self._by_type: dict[type, Callable[[Any], str]] = {
            str: _text,
            Decimal: self._number,
            datetime.date: DatePattern(settings.date_format or dialect.date_format).write,
            int: str,
        }

    def write(self, rows: Iterable[Sequence[Value | int | None]]) -> bytes:
        texts = zip(*map(self._column, zip(*rows, strict=True)), strict=True)
        return "".join(map(self._line, texts)).encode()

    def _line(self, cells: Sequence[str]) -> str:
        """Most lines need no quotes, and joining their cells is ten times as quick as the csv module."""
        line = self._delimiter.join(cells)
        if line and '"' not in line and line.count(self._delimiter) == len(cells) - 1:
            return line + self._line_end
        out = io.StringIO()
        csv.writer(out, delimiter=self._delimiter, lineterminator=self._line_end).writerow(cells)
        return out.getvalue()

    def _column(self, values: Sequence[Value | int | None]) -> list[str]:
        """Half of the columns hold the very same value on every row, which is then formatted only once."""
        by_type = self._by_type
        if len(values) > 1 and all(map(is_, values, repeat(values[0]))):
            return self._column(values[:1]) * len(values)
        return ["" if value is None else by_type[type(value)](value) for value in values]

    def _number(self, value: Decimal) -> str:
        return f"{value:f}".replace(".", self._decimal_mark)


def _text(value: str) -> str:
    """Return the text on one line, with an apostrophe before it if a spreadsheet would run it as a formula."""
    text = one_line(value)
    return f"'{text}" if text.startswith(FORMULA_STARTS) else text


def write_csv(documents: Sequence[Document], settings: Settings, dialect: Dialect = PLAIN) -> Iterator[bytes]:
    lines = CsvLines(dialect, settings)
    columns = choose_columns(documents, settings)
    yield dialect.byte_order_mark + lines.write([[heading for _, heading in columns]])
    for document in documents:
        rows = chosen_rows(document, columns, with_fields=bool(settings.columns))
        while piece := lines.write(islice(rows, ROWS_A_PIECE)):
            yield piece
