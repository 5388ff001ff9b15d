"""Name each thing that can be corrected by its place on the page, so that a new reading does not rename it."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ...corrections.targets import SETTABLE, Place, Targets
from ...extraction import Parsed
from ..review.grids import EditableValue, GridLine, Grids


class Handle(NamedTuple):
    """A handle is a line, or one value of it."""

    document: int
    line: GridLine
    value: EditableValue | None = None
    name: str = ""
    """This is the value's column or field."""


class Handles:
    def __init__(self, read: Sequence[Parsed]) -> None:
        self.grids = [
            Grids(Targets(layout, reading.template, record, SETTABLE[reading.template.kind]))
            for reading, layout, record in read
        ]
        self.by_key: dict[str, Handle] = {}
        self._keys: dict[tuple[int, str], str] = {}
        self._taken: Counter[str] = Counter()
        for index, grids in enumerate(self.grids):
            self._add_document(index, grids)

    def key_of(self, document: int, key_in_grid: str) -> str:
        """Return the key of what the document's grids, and so its corrections, name by its number or its text."""
        return self._keys.get((document, key_in_grid), "")

    def _add_document(self, index: int, grids: Grids) -> None:
        own = self._unique(f"document/{grids.targets.layout.pages[0]}")
        self.by_key[own] = Handle(index, GridLine("field", ""))
        self._keys[index, ""] = own
        for line in grids.lines:
            amount = line.editables.get("amount")
            key = self._unique(f"{line.kind}/{_spot((amount and amount.place) or line.place)}")
            self._add(key, line.key, Handle(index, line))
            for name, value in line.editables.items():
                self._add(f"{key}/{name}", value.key, Handle(index, line, value, name))
        for line in grids.fields:
            value = line.editables["value"]
            self._add(f"{own}/{line.key}", value.key, Handle(index, line, value, line.key.rpartition("/")[2]))

    def _add(self, key: str, key_in_grid: str, handle: Handle) -> None:
        """A balance that is also the table's first or last one has one handle."""
        if self._keys.setdefault((handle.document, key_in_grid), key) == key:
            self.by_key[key] = handle

    def _unique(self, key: str) -> str:
        self._taken[key] += 1
        return f"{key}.{self._taken[key]}"


def _spot(place: Place | None) -> str:
    page, (_, top, right, _) = place or (0, (0, 0, 0, 0))
    return f"{page}/{round(top)}/{round(right)}"
