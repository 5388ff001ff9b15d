"""Tell a page's rows from its other lines before a template is known, since a bank named in a row is only a payee."""

import re
from collections.abc import Sequence

from .lines import Line

_DATE = re.compile(r"\d{1,4}[./-](?:\d|[^\W\d]{3})|\d{1,2}\.? [^\W\d]{3,4}\b|[^\W\d]{3}\.? \d{1,2}\b")
_AMOUNT = re.compile(r"\d[.,]\d\d(?![.,/-]?\d|\.)")


def has_amount(line: Line) -> bool:
    """Return whether the line prints a number with two decimals."""
    return _AMOUNT.search(line.text) is not None


def around_rows(page: Sequence[Line]) -> list[Line]:
    """Return the lines above the first one that has a date and an amount, and those below the last amount."""
    first = next((at for at, line in enumerate(page) if _DATE.match(line.text) and has_amount(line)), None)
    if first is None:
        return list(page)
    last = next(at for at in reversed(range(len(page))) if has_amount(page[at]))
    return [*page[:first], *page[last + 1 :]]
