"""Tell a page's rows from its other lines before a template is known, since a bank named in a row is only a payee."""

import re
from collections.abc import Sequence

from .lines import Line

_DATE = re.compile(r"\d{1,4}[./-](?:\d|[^\W\d]{3})|\d{1,2}\.? [^\W\d]{3,4}\b|[^\W\d]{3}\.? \d{1,2}\b")
_AMOUNT = re.compile(r"\d[.,]\d\d(?![.,/-]?\d|\.)")


def around_rows(page: Sequence[Line]) -> list[Line]:
    """Return the lines above the first one that has a date and an amount, and those below the last amount."""
    amounts = [at for at, line in enumerate(page) if _AMOUNT.search(line.text)]
    first = next((at for at in amounts if _DATE.match(page[at].text)), None)
    return list(page) if first is None else [*page[:first], *page[amounts[-1] + 1 :]]
