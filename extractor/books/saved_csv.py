"""Read a CSV file that a user keeps in a spreadsheet."""

import csv
import io
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from .. import limits
from ..errors import InputError

_DELIMITERS = ",;\t"
_FIRST_LINES = 5
"""The delimiter is the commonest one in so many lines, since a title may come before the headings."""


class SavedCsv(NamedTuple):
    lines: list[tuple[int, list[str]]]
    """Each line that is not blank has its number and its cells."""
    delimiter: str


def read_saved_csv(path: Path, otherwise: str = "") -> SavedCsv:
    """Return the file's lines, or raise InputError. `otherwise` is advice for a file that may be meant for others."""
    try:
        with path.open("rb") as file:
            text = limits.CSV_SIZE.read(file).decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8. Save it as CSV UTF-8. {otherwise}".strip()) from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8. Save it as CSV UTF-8. {otherwise}".strip())
    first = [re.sub(r'"[^"]*"', "", line) for line in text.split("\n", 50) if line.strip()][:_FIRST_LINES]
    delimiter = max(_DELIMITERS, key=lambda mark: (sum(mark in line for line in first), "".join(first).count(mark)))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        lines = [(reader.line_num, cells) for cells in reader if any(map(str.strip, cells))]
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}. Check its quotation marks.") from error
    return SavedCsv([line for line in lines if line[1][0] != "sep="], delimiter)


def normal(text: str) -> str:
    """Return the text with single spaces, and with its accents composed as most programs store them."""
    return " ".join(unicodedata.normalize("NFC", text).split())
