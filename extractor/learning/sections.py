"""A statement's sections as they are seen before there is a template."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..vocabulary.meanings import Meaning
from .headers import Header
from .labels import Labelled
from .roles import MOVES
from .tokens import Printed, Token

ALIGNED = 16
"""In points. Cells of one column have their left edges, right edges or middles this near."""


@dataclass(frozen=True, eq=False)
class Row:
    printed: Printed
    """The line of its amount."""
    cells: dict[str, Token]
    """Its dates, amounts and sign, by role."""
    late: bool
    """Its date is on a line above."""


@dataclass(frozen=True, eq=False)
class Figure:
    """A labelled line of figures: a balance or a total."""

    label: Labelled
    cells: dict[str, Token]
    position: int
    """How many of the section's rows come before it."""

    @property
    def needs_table(self) -> bool:
        """In a debit or credit column, or after other figures, a balance cannot be read by its label alone."""
        return len(self.label.printed.amounts) > 1 or not {"amount", "balance"} & set(self.cells)


@dataclass(eq=False)
class Section:
    header: Header
    roles: Sequence[str]
    """For each heading of a block."""
    title: Token | None
    meaning: Meaning
    first: int
    rows: list[Row] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    after: Printed | None = None
    """The first line after the last row that is no part of the table."""
    runs_on: bool = False
    """After that line come amounts that stand in the table's columns."""
    dated_lines: int = 0
    has_amounts: bool = False

    @property
    def is_inner(self) -> bool:
        """Does its title stand under a header that it shares?"""
        return self.first >= self.header.end > self.header.first or self.first > self.header.end

    @property
    def has_columns(self) -> bool:
        return "date" in self.roles and any(role in MOVES for role in self.roles)

    def role(self, token: Token) -> str:
        return self.roles[self.header.column(token) % len(self.roles)]

    def holds(self, figure: Figure) -> bool:
        """Does the figure line up with the rows' amounts? One that only happens to stand over them does not."""
        if "balance" in self.roles:
            return "balance" in figure.cells
        for role in set(figure.cells) & set(MOVES):
            token, heading = figure.cells[role], self.header.headings[self.header.column(figure.cells[role])]
            spans = [(row.cells[role].x0, row.cells[role].x1) for row in self.rows if role in row.cells]
            offsets = ((token.x0 - x0, token.x1 - x1) for x0, x1 in spans or [(heading.x0, heading.x1)])
            aligned = any(min(abs(left), abs(right), abs(left + right)) < ALIGNED for left, right in offsets)
            if aligned and token.alone and (role == "amount" or self.role(figure.label.printed.texts[0]) not in MOVES):
                return True
        return False
