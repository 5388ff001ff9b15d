"""A scanned document while its readings are weighed: which one stands in each cell, and what the checks say."""

from collections.abc import Mapping, Sequence

from ..layout.arrange import Layout
from ..parsing.record import parse
from ..template.model import Template
from ..validators.checks import Check
from ..validators.proof import prove
from ..validators.records import Box, Cell, Record
from .ballots import Candidate
from .slots import Slot, rewritten

CLEAR = 3
"""A reading is beyond doubt if it has this many times the votes of any other that fits the checks."""
READ_ONCE = "was read so only once, and no check confirms it"

Choice = Mapping[Slot, Candidate]
Failure = tuple[Check, int | None, tuple[int, Box] | None]
"""A failed check, with its row and place."""


class Draft:
    def __init__(self, layout: Layout, template: Template, slots: Sequence[Slot]) -> None:
        self._layout, self.template, self.slots = layout, template, slots
        self.chosen: dict[Slot, Candidate] = {}
        """Readings that the checks, or the order of the dates, prefer to the one with the most votes."""
        self.doubts: dict[Slot, str] = {}

    def current(self, slot: Slot) -> Candidate | None:
        return self.chosen.get(slot) or next(iter(slot.ballot.candidates), None)

    def rivals(self, slot: Slot) -> list[Candidate]:
        current = self.current(slot)
        return [other for other in slot.ballot.candidates if current and other.meaning != current.meaning]

    def doubt(self, choice: Choice) -> None:
        for slot, rival in choice.items():
            self.doubts.setdefault(slot, f"was also read as {rival.text!r}, and no check tells which is printed")

    def record(self, choice: Choice) -> Record:
        cells = {slot.cell: self._cell(slot, choice.get(slot) or self.current(slot)) for slot in self.slots}
        return parse(rewritten(self._layout, cells), self.template)

    def failures(self, choice: Choice) -> frozenset[Failure]:
        """The checks that fail with these other readings."""
        status, findings = prove(self.record(choice))
        failed = [finding for finding in findings if finding.fails and status == "failed"]
        return frozenset((one.check, one.row, (one.cell.page, one.cell.box) if one.cell else None) for one in failed)

    def finished(self) -> Layout:
        cells = {
            slot.cell: self._cell(slot, self.current(slot))._replace(doubt=self.doubts.get(slot, ""))
            for slot in self.slots
        }
        return rewritten(self._layout, cells)

    def _cell(self, slot: Slot, candidate: Candidate | None) -> Cell:
        if candidate is None or candidate.text == slot.ballot.first == slot.cell.text:
            return slot.cell
        first = None if candidate.text == slot.ballot.first else slot.ballot.first
        confidence = None if first is None else candidate.confidence
        return slot.cell._replace(text=candidate.text, first_reading=first, confidence=confidence)
