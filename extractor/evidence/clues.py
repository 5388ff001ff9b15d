"""The records of evidence: a claim about a document, and the clues for or against it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ..templating.model import Template
from ..validators.checks import Check
from ..validators.records import Cell, Finding

ClaimName = Literal["kind", "signs", "currency", "scale", "dates", "type", "supplier"]
Source = Literal["page", "user", "template"]
"""A claim rests on what is printed, on an answer that the user gave to `learn`, or only on the template's word."""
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


@dataclass(frozen=True, slots=True)
class Claim:
    """A claim is something that a document's output says and that no sum proves, with the evidence for it."""

    name: ClaimName
    value: str
    source: Source
    clues: Sequence[Clue] = ()
    objection: Finding | None = None
    """If the page contradicts the claim, this finding fails the document."""


def claim(
    name: ClaimName, value: str, template: Template, clues: Sequence[Clue], shown: bool, objection: Finding | None
) -> Claim:
    """Return the claim with its source. `shown` is true if the clues alone settle it."""
    source: Source = "page" if shown and not objection else "user" if name in template.confirmed else "template"
    return Claim(name, value, source, tuple(clues), objection)


def objection(check: Check, clues: Sequence[Clue], remedy: str, field: str | None = None) -> Finding | None:
    """Return a finding that quotes the weightiest clue against a claim, or None if only habits are against it."""
    against = [clue for clue in clues if clue.weight < 0 and not clue.habit]
    if not against:
        return None
    clue = min(against, key=lambda clue: clue.weight)
    return Finding.of(check, False, f"{clue.cell.text!r} {clue.says}, {remedy}", cell=clue.cell, field=field)
