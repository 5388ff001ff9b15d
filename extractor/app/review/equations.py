"""Hand the validators' equations to the page, which works them out again as the user types."""

from dataclasses import dataclass, replace

from ...validators.checks import Check
from ...validators.equations import BalanceChain, Equation, FieldValue, FigureValue, unsigned
from ...validators.proof import equations_of
from ...validators.records import ZERO, Cell, Figure, Record
from .grids import Grids

_MAIN_CHECKS = (Check.CLOSING_BALANCE, Check.NET, Check.TOTAL, Check.SUBTOTAL, Check.NET_PLUS_TAX)
"""The page spells out one equation above the rows, and prefers these, in this order."""


@dataclass(frozen=True, slots=True)
class PageEquations:
    """These are one document's equations, with what the page needs to find their terms."""

    equations: list[Equation]
    """The most telling one comes first."""
    chains: list[BalanceChain]
    figure_keys: list[str]
    """This gives the key of the editable value for each index that a term may use for a figure."""

    @property
    def checks(self) -> set[Check]:
        """Return the checks whose findings the page makes itself."""
        of_chains = {Check.RUNNING_BALANCE, Check.CARRIED_FIGURE} if self.chains else set()
        return of_chains | {equation.check for equation in self.equations}


def page_equations(grids: Grids, record: Record) -> PageEquations:
    """Return the record's equations, and also those of the figures that are unreadable until the user types them."""
    figures = {
        editable.key: Figure(line.kind, line.table, column, ZERO, Cell(editable.text, *editable.place), 0)
        for line in grids.lines
        if line.kind == "carried" or line.kind == "subtotal" or line.kind == "total"
        for column, editable in line.editables.items()
        if editable.place and editable.type not in ("text", "date") and not (grids.statement and column == "balance")
    }
    stated = equations_of(replace(record, figures=list(figures.values())))
    expected = {*record.fields, *(field.name for field in grids.targets.template.fields if not field.optional)}

    def rank(equation: Equation) -> tuple[bool, int, int]:
        """Put an optional field that is not printed last, and a table's last total before its earlier ones."""
        printed = unsigned(equation.printed)
        return (
            isinstance(printed, FieldValue) and printed.name not in expected,
            (*_MAIN_CHECKS, equation.check).index(equation.check),
            -printed.index if isinstance(printed, FigureValue) else 1,
        )

    equations = sorted((one for one in stated if isinstance(one, Equation)), key=rank)
    return PageEquations(equations, [one for one in stated if isinstance(one, BalanceChain)], list(figures))
