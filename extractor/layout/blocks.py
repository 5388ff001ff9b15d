"""Group a table's lines around their dates and numbers. The lines of plain text between them are left loose."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..reading.page import Word
from ..validators.records import Cell
from .breaks import are_adjacent
from .entries import Entry
from .lines import Line


class Loose(NamedTuple):
    """A loose line is plain text that may belong to the row above, to the row below, or to neither."""

    entry: Entry
    above: Line | None
    """This is the line just above, or None if a page break, a header or a figure is there."""


@dataclass(slots=True)
class Block:
    """A block collects the lines of one row, of one figure, or of something that is neither."""

    entries: list[Entry]
    place: int
    """This is the block's index in the run. A row that a page break splits is placed where its amount is."""
    leads: bool = False
    loose: Sequence[Loose] = ()
    """These lines lie between the block before and this one."""
    above: Line | None = None
    """This is the line just above the block's first, or None if a page break, a header or a figure is there."""
    other_text: tuple[Cell, ...] = ()
    """The row prints these under its date or its amount, as a value date or a foreign amount may be."""

    def add(self, entry: Entry, place: int) -> None:
        self.entries.append(entry)
        if not self.leads and entry.leads:
            self.leads, self.place = True, place

    def typed_words(self, name: str) -> list[Word]:
        """Return the block's words in a column, or none if the column holds text."""
        return [word for entry in self.entries if name in entry.bands.typed for word in entry.cells.get(name, ())]

    def completes_date(self, entry: Entry) -> bool:
        """Return whether this line's date cell continues a date that is stacked over several lines."""
        for name, words in entry.cells.items():
            if entry.bands.columns[name].type == "date" and (so_far := self.typed_words(name)):
                accepts = entry.bands.accepts
                return accepts(name, [*so_far, *words]) or not (accepts(name, so_far) or accepts(name, words))
        return False

    def takes(self, entry: Entry) -> bool:
        """Return whether a line with a date or a number is more of this block, and does not begin another."""
        if self.leads and entry.leads:
            return False
        above = entry.table.wrap == "above"
        if self.leads and above and set(entry.cells) != {"balance"} and not self.completes_date(entry):
            return False
        for name in entry.bands.typed.intersection(entry.cells):
            if entry.bands.columns[name].type != "date":
                if self.typed_words(name):
                    return False
            elif ((self.leads and name == "date") or self.typed_words(name)) and not self.completes_date(entry):
                return False
        return True


@dataclass(slots=True)
class Grouping:
    """A grouping is built line by line, in reading order."""

    blocks: list[Block] = field(default_factory=list)
    """These are all blocks but the carried figures, which may stand in the middle of a row."""
    carried: list[Block] = field(default_factory=list)
    loose: list[Loose] = field(default_factory=list)
    """These lines follow the last block."""
    open: Block | None = None
    """This is the last block, unless a total or a wide gap has closed it."""
    previous: Line | None = None

    def pass_over(self, entry: Entry, place: int) -> None:
        """Take a line that is part of no row: a header, a line to skip, or a figure."""
        if entry.role == "carried":
            self.carried.append(Block([entry], place))
        elif entry.role in ("subtotal", "total"):
            self.blocks.append(Block([entry], place, loose=self.loose))
            self.loose, self.open = [], None
        self.previous = entry.line if entry.role == "skip" else None

    def approach(self, entry: Entry) -> Block | None:
        """Return the block that this line is near enough to continue."""
        if self.open and self.previous and not entry.table.notes and not are_adjacent(self.previous, entry.line):
            self.open = None
        return self.open

    def add(self, entry: Entry, place: int, own_row: bool) -> None:
        """Take a line that `approach` has seen. With `own_row`, it is a row whatever cells it has."""
        above = self.previous if self.previous and self.previous.page is entry.line.page else None
        if above and above.top > entry.line.bottom:  # The next zone begins at the top of the same page.
            above = None
        self.previous = entry.line
        if entry.is_text and not entry.leads and not own_row:
            self.loose.append(Loose(entry, above))
            return
        if self.open and not own_row and self.open.takes(entry):
            self.attach(entry, place)
            return
        self.open = Block([entry], place, own_row or entry.leads, self.loose, above)
        self.blocks.append(self.open)
        self.loose = []

    def attach_other_text(self, entry: Entry, place: int, names: Sequence[str]) -> None:
        """Add a line to the last block, with its words in these columns as other text and not as values."""
        self.blocks[-1].other_text += tuple(entry.line.cell(entry.cells[name]) for name in names)
        rest = {name: words for name, words in entry.cells.items() if name not in names}
        self.attach(replace(entry, cells=rest), place)

    def attach(self, entry: Entry, place: int) -> None:
        """Add a line to the last block, with the loose lines between them."""
        block = self.blocks[-1]
        block.entries += [line.entry for line in self.loose]
        block.add(entry, place)
        self.loose, self.previous = [], entry.line
