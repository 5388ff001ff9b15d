"""What sets a row apart from one that is printed and proved, and text made fit for one line of a file."""

import re

from ..document import Document, corrected_columns
from ..validators.records import Row

_BREAKS = re.compile(r"[\t-\r\x85\u2028\u2029]+")
_UNWRITABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def marked_description(document: Document, row: Row) -> str:
    """For a format with no field for a mark. The marks lead, so that cutting the text never loses them."""
    marks = {"[UNRECONCILED]": not document.reconciled, "[CORRECTED]": corrected_columns(row)}
    return one_line(" ".join([*(mark for mark, applies in marks.items() if applies), row.description]))


def one_line(text: str) -> str:
    """A line break would start a ledger's directive or a CSV row, and XML cannot hold control characters."""
    if text.isprintable():
        return text.strip()
    return _UNWRITABLE.sub("\ufffd", _BREAKS.sub(" ", text).strip())
