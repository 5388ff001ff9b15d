"""The expected rows, as records and as CSV."""

import csv
from collections.abc import Iterable, Sequence
from io import StringIO

from .marks import Record


def record(**values: object) -> Record:
    """Values as the CSV spells them: ISO dates, plain decimals, nothing for a blank."""
    return {name: "" if value is None else str(value) for name, value in values.items()}


def to_csv(columns: Sequence[str], rows: Iterable[Record]) -> bytes:
    output = StringIO()
    writer = csv.DictWriter(output, columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return output.getvalue().encode()
