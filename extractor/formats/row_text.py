"""Make a row's text fit one line of a file, and mark the rows that are corrected or not reconciled."""

import re

from ..document import Document, corrected_columns
from ..validators.records import Row

_BREAKS = re.compile(r"[\t-\r\x85\u2028\u2029]+")
_UNWRITABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def marked_description(document: Document, row: Row) -> str:
    """Return the description with the row's marks in it. They come first, so that cutting the text never loses them."""
    marks = {"[UNRECONCILED]": not document.reconciled, "[CORRECTED]": corrected_columns(row)}
    return one_line(" ".join([*(mark for mark, applies in marks.items() if applies), row.description]))


def one_line(text: str) -> str:
    """Return the text without line breaks, which would start a new record, or control characters, which XML refuses."""
    if text.isprintable():
        return text.strip()
    return _UNWRITABLE.sub("\ufffd", _BREAKS.sub(" ", text).strip())
