"""The records of evidence: a claim about a document, and the clues for or against it."""

from dataclasses import dataclass
from typing import Literal

from ..validators.records import Cell

Verdict = Literal["for", "against", "unsettled"]


@dataclass(frozen=True, slots=True)
class Clue:
    """A clue is something printed that bears on a claim."""

    cell: Cell
    """These are the printed words and their place."""
    says: str
    """This clause follows the quoted words in a message, as in "heads money out"."""
    weight: int = 0
    """This is positive if the clue supports the template's reading, and negative if it contradicts it."""
    habit: bool = False
    """The clue is only what such documents usually look like. It may settle a draft, but never overrules a template."""
    codes: frozenset[str] = frozenset()
    """A clue to the currency allows these ISO 4217 codes."""

    def __str__(self) -> str:
        return f"{self.cell.text!r} on page {self.cell.page} {self.says}"
