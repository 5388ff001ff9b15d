"""A movement is a figure that may be a row's amount, with its fee, its balance and its section."""

import math
from dataclasses import dataclass, field

from ..judgement.pieces import Piece
from ..judgement.sheet import Sheet
from .headers import Header, Span

LIKELY, PLAUSIBLE = 0.5, 0.3
WHOLE_WIDTH: Span = (-math.inf, math.inf)
_NO_ROWS = ("total", "subtotal", "balance", "carried")


@dataclass(eq=False, slots=True)
class Section:
    """A section is a run of rows with no title, header, total or page break among them."""

    header: Header | None
    has_own_header: bool
    titles: list[int] = field(default_factory=list)
    """These lines above it may be its title."""
    side: int = 0
    """Its title names money in (1) or money out (-1)."""


@dataclass(eq=False, slots=True)
class Movement:
    """A movement is a figure that may be a row's amount."""

    figure: Piece
    likelihood: float
    column: int = 0
    """This names its column. Blocks that stand side by side share theirs."""
    place: int = 0
    """This is its number in reading order."""
    lane: Span = WHOLE_WIDTH
    """This is the part of the page's width that its block of rows has."""
    fee: Piece | None = None
    balance: Piece | None = None
    section: Section = field(default_factory=lambda: Section(None, False))

    @property
    def at(self) -> int:
        return self.figure.at

    def beside(self, sheet: Sheet, at: int | None = None) -> list[Piece]:
        """Return the pieces of its line, or of another, that lie in its lane."""
        left, right = self.lane
        return [piece for piece in sheet.pieces[self.at if at is None else at] if left <= piece.x0 < right]


def setting_of(sheet: Sheet, figure: Piece) -> tuple[int, int] | None:
    """Return the columns of a line's date and of this figure, if the line begins with a date and names no sum."""
    first = sheet.pieces[figure.at][0]
    is_plain = first.formats and figure.is_alone and not names_a_sum(sheet, figure)
    return (sheet.date_column_of[first], sheet.column_of[figure]) if is_plain else None


def are_set_alike(sheet: Sheet, one: Piece, other: Piece) -> bool:
    """Return whether two figures stand under each other, on lines that begin with dates in one column."""
    first, second = setting_of(sheet, one), setting_of(sheet, other)
    return first is not None and second is not None and first[0] == second[0] and one.overlap(other.x0, other.x1) > 0


def names_a_sum(sheet: Sheet, figure: Piece) -> bool:
    return not sheet.tags(sheet.label_before(figure)).isdisjoint(_NO_ROWS)
