"""These records hold one way to read a statement, and what the user has said about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from .figures import (
    Balance,
    Side,
    Turnover,
    runs_backwards,
)
from .pieces import Piece
from .sections import ZERO, Section


@dataclass(frozen=True)
class Hints:
    """The user has read these figures off the page. Their signs do not count."""

    opening: Decimal | None = None
    closing: Decimal | None = None
    rows: frozenset[Decimal] = frozenset()
    """Each of these is the amount of some row."""
    no_rows: frozenset[int] = frozenset()
    """These are the indexes of lines that are no rows. Their figures may still disagree with a reading."""


@dataclass(frozen=True)
class Account:
    """This is a hypothesis about one statement. A positive amount raises the balance as that is printed."""

    sections: Sequence[Section]
    signs: Sequence[int]
    """Each section's amounts are multiplied by its sign. Zero leaves out a table that only looks like the rows."""
    opening: Balance | None = None
    closing: Balance | None = None
    turnover: Turnover = Turnover()  # noqa: RUF009
    objections: Sequence[tuple[Side, Piece]] = ()
    """These figures claim to be a balance, and disagree. A draft must read them, so that it fails."""
    score: float = 0
    adds_up: bool = False

    @property
    def kept(self) -> list[tuple[Section, int]]:
        return [(section, sign) for section, sign in zip(self.sections, self.signs, strict=True) if sign]

    @property
    def net(self) -> Decimal:
        return sum((sign * section.net for section, sign in self.kept), ZERO)

    @property
    def rise(self) -> Decimal:
        return sum((each.rise if sign > 0 else each.rise - each.net for each, sign in self.kept), ZERO)

    @property
    def newest_first(self) -> bool:
        roles = self.kept[0][0].roles
        return roles.newest_first if roles.links[0] > 1 else runs_backwards([section for section, _ in self.kept])
