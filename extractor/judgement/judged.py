"""The result of judging a document."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from ..layout.arrange import Layout
from ..notation.types import Notation
from ..templating.labels import NO_LABEL
from ..templating.model import Locator, Template
from ..validators.records import Cell
from .pieces import Piece
from .questions import Question
from .sheet import Sheet


class Judged(NamedTuple):
    sheet: Sheet
    template: Template
    """This is the template with all that the reader has added for these pages."""
    layouts: Sequence[Layout]
    is_proved: bool
    questions: Sequence[Question] = ()
    reasons: Mapping[str, str] = {}
    """These say, by subject, why what no sum proves is read as it is."""

    @property
    def is_disputed(self) -> bool:
        """Return whether a printed figure speaks against the reading, even if the balances hold."""
        return any(each.fails for layout in self.layouts for each in layout.disputes)


def judged_place(cell: Cell, negate: bool = False) -> list[tuple[Locator, Cell]]:
    """Return the place of a field that no label has found."""
    return [(Locator("near", NO_LABEL, negate=negate), cell)]


def with_fields(layout: Layout, template: Template, more: Mapping[str, Sequence[tuple[Locator, Cell]]]) -> Layout:
    """Return the layout with these further fields, and with no places for the template's others."""
    return replace(layout, fields={field.name: () for field in template.fields} | {**layout.fields, **more})


def is_turned(notation: Notation, figure: Piece, value: Decimal) -> bool:
    """Return whether the notation reads the figure with the other sign."""
    return (notation.numbers.amount(figure.text) or 0) * value < 0
