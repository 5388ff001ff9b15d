"""The marks beside a number that give its sign. One that the template does not name must never be dropped."""

DEBIT_MARKS = frozenset({"dr", "db", "od", "d", "s", "af", "дт", "dt"})
CREDIT_MARKS = frozenset({"cr", "c", "h", "bij", "кт", "ct"})
LETTER_SIGNS = frozenset({"dr", "cr", "db", "od"})
"""These marks are signs even when they stand well apart from their number."""

_SIGNS_BEFORE = frozenset("-−–(")
_SIGNS_AFTER = frozenset("-−–)dcsh") | LETTER_SIGNS


def is_sign_before(text: str) -> bool:
    return text in _SIGNS_BEFORE


def is_sign_after(text: str) -> bool:
    return text.casefold().rstrip(".") in _SIGNS_AFTER


def side_of_mark(mark: str) -> int:
    """Return 1 for a credit's mark such as CR, -1 for a debit's, and 0 for any other text."""
    mark = mark.strip(" .()").casefold()
    return (mark in CREDIT_MARKS) - (mark in DEBIT_MARKS)
