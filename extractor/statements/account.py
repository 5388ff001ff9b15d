"""An account, as one reading of a statement has it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from ..judgement.pieces import Piece
from .totals import Entry, Total


class Balance(NamedTuple):
    figure: Piece
    value: Decimal
    """This is the holder's view of it, in which a debt is negative."""
    cost: float = 0


@dataclass(frozen=True, slots=True)
class Account:
    """An account is a run of rows with the figures that prove it, or that were meant to."""

    entries: Sequence[Entry]
    newest_first: bool = False
    opening: Balance | None = None
    closing: Balance | None = None
    totals: Sequence[Total] = ()
    """These prove the rows where no balances do."""
    cost: float = math.inf
    """This is infinite if the figures do not hold."""
    rival: Piece | None = None
    """Another reading holds just as well, and differs from this one at this figure."""

    @property
    def is_proved(self) -> bool:
        return self.cost < math.inf


def balance_value(figure: Piece, card: bool) -> Decimal:
    """Return the holder's view of a printed balance. A mark such as CR says whose it is on any kind of account."""
    if figure.side and not figure.has_minus:
        return figure.side * figure.size
    return -figure.size if figure.has_minus != card else figure.size
