"""Find the payments between a run's own accounts, which are neither income nor expenses."""

import datetime
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from ..document import BankAccount, Document
from ..vocabulary.phrases import has_phrase
from .debts import Place, rows_of
from .names import text_of, words_in
from .rules import other_account_of

TRANSFERS = "Assets:Transfers"
"""Both sides of a transfer are booked against this account, so each keeps its own date and its printed balance."""
IN_TRANSIT = datetime.timedelta(5)
"""The two sides of a transfer are dated at most this far apart."""
TELLING_DIGITS = 4


class Side(NamedTuple):
    date: datetime.date
    account: BankAccount
    place: Place
    text: str
    is_ruled: bool
    """A rule calls it a transfer."""


class Transfer(NamedTuple):
    amount: Decimal
    out: Side
    into: Side

    def __str__(self) -> str:
        sides = (f"{side.account.number or side.account.template} on {side.date} ({side.text})" for side in self[1:])
        return f"{self.amount:,f} {self.out.account.currency} from {' to '.join(sides)}"


def find_transfers(statements: Iterable[tuple[int, Document]], own_accounts: Collection[str]) -> list[Transfer]:
    """Return the pairs of rows that are each other's sole match, and that something else shows to be a transfer.

    A rule's account stands, unless it is one of the ledger's `own_accounts`.
    """
    sides: dict[tuple[str, Decimal], list[Side]] = defaultdict(list)
    for index, statement in statements:
        assert statement.booking
        account = statement.booking.account
        for date, amount, row in rows_of(statement):
            ruled = other_account_of(row)
            if not ruled or ruled == TRANSFERS or ruled in own_accounts:
                sides[account.currency, amount].append(Side(date, account, (index, row.id), text_of(row), bool(ruled)))
    for alike in sides.values():
        alike.sort()
    return sorted(_pairs(sides), key=lambda each: each.out)


def _pairs(sides: dict[tuple[str, Decimal], list[Side]]) -> Iterator[Transfer]:
    for (currency, amount), outgoing in sides.items():
        for side in outgoing if amount < 0 else ():
            incoming = [each for each in _near(side, sides.get((currency, -amount), [])) if _is_shown(side, each)]
            if len(incoming) == 1 and [
                each for each in _near(incoming[0], outgoing) if _is_shown(each, incoming[0])
            ] == [side]:
                yield Transfer(-amount, side, incoming[0])


def _near(side: Side, others: Sequence[Side]) -> list[Side]:
    start = bisect_left(others, -IN_TRANSIT, key=lambda other: other.date - side.date)
    end = bisect_left(others, True, key=lambda other: other.date - side.date > IN_TRANSIT)
    return [other for other in others[start:end] if other.account != side.account]


def _is_shown(out: Side, into: Side) -> bool:
    """Return whether anything but their amounts and dates says that two rows are one payment."""
    if out.is_ruled or into.is_ruled or _names(out, into.account) or _names(into, out.account):
        return True
    is_repayment = into.account.card and has_phrase(into.text, "repayment")
    return is_repayment or all(has_phrase(side.text, "transfer") for side in (out, into))


def _names(side: Side, account: BankAccount) -> bool:
    """Return whether a row has the end of an account's number, or the name of its bank if that is another one."""
    words, bank = words_in(side.text), words_in(account.template)[:1]
    ending = "".join(filter(str.isdigit, account.number))[-TELLING_DIGITS:]
    has_number = len(ending) == TELLING_DIGITS and any(word.endswith(ending) for word in words)
    is_another_bank = bank != words_in(side.account.template)[:1] and bank != [account.currency.casefold()]
    return has_number or (is_another_bank and bool(bank) and bank[0] in words)
