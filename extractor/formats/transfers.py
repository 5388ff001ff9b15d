"""Find the payments between a run's own accounts, which are neither income nor expenses."""

import datetime
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from ..document import Document
from .accounts import BankAccount, by_account
from .rules import OTHER_ACCOUNT, other_account_of
from .selection import Selection

TRANSFERS = "Assets:Transfers"
"""Both sides of a transfer are booked against this account, so each keeps its own date and its printed balance."""
IN_TRANSIT = datetime.timedelta(5)
"""The two sides of a transfer are dated at most this far apart."""


class _Side(NamedTuple):
    date: datetime.date
    account: BankAccount
    place: tuple[int, int]
    """These are the indexes of the document and the row."""


def with_transfers(documents: Sequence[Document], own_names: Collection[str]) -> Selection:
    """Return the documents with each transfer's other account set.

    Two rows are a transfer only if each is the other's sole match. A rule's account stands, unless it is one of the
    run's `own_names`, whose printed balances a second posting would break.
    """
    sides: dict[tuple[str, Decimal], list[_Side]] = defaultdict(list)
    found: set[tuple[int, int]] = set()
    for account, statements in by_account(documents).items():
        for index, statement in zip(statements.indexes, statements, strict=True):
            for at, row in enumerate(statement.rows):
                ruled = other_account_of(row)
                found |= {(index, at)} if ruled in own_names else set()
                if row.date and row.amount and (not ruled or ruled == TRANSFERS or ruled in own_names):
                    sides[account.currency, row.amount].append(_Side(row.date, account, (index, at)))
    for alike in sides.values():
        alike.sort()
    for (currency, amount), outgoing in sides.items():
        for side in outgoing if amount < 0 else ():
            matches = _matches(side, sides.get((currency, -amount), []))
            if len(matches) == 1 and _matches(matches[0], outgoing) == [side]:
                found |= {side.place, matches[0].place}
    touched = {index for index, _ in found}

    def fetch(index: int) -> Document:
        document = documents[index]
        if index not in touched:
            return document
        rows = [
            replace(row, values={**row.values, OTHER_ACCOUNT: TRANSFERS}) if (index, at) in found else row
            for at, row in enumerate(document.rows)
        ]
        return replace(document, rows=rows)

    return Selection(fetch, range(len(documents)))


def _matches(side: _Side, others: Sequence[_Side]) -> list[_Side]:
    start = bisect_left(others, -IN_TRANSIT, key=lambda other: other.date - side.date)
    end = bisect_left(others, True, key=lambda other: other.date - side.date > IN_TRANSIT)
    return [other for other in others[start:end] if other.account != side.account]
