"""Hold a scanned document while its readings are weighed: which one stands in each cell, and what the checks say."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ...layout.arrange import Layout
from ...parsing.record import parse
from ...reading.page import Page
from ...templating.model import Template
from ...templating.names import TAX_TYPES
from ...validators.checks import Check
from ...validators.proof import prove
from ...validators.records import Box, Cell, Record
from ..ocr.sheets import ScannedPage
from .forms import Form, form_of
from .readings import Candidate, CellReadings, Rereader

CLEAR = 3
"""A reading is beyond doubt if it has this many times the votes of any other that fits the checks."""
IDENTIFIERS = ("account", "number")
"""These text fields are read again, because they tell one document from another."""
UNCONFIRMED = "could not be read a second time, and no check confirms it"


@dataclass(frozen=True, eq=False, slots=True)
class ScannedCell:
    """This is a number, date or identifier of a scanned document, with its readings."""

    name: str
    """This names the column or field."""
    cell: Cell
    readings: CellReadings
    table: str | None
    """This table's row holds the cell. It is None for a field, a tax line or a table's total."""

    @property
    def is_date(self) -> bool:
        return self.readings.form == "date"


Choice = Mapping[ScannedCell, Candidate]
Failure = tuple[Check, int | None, tuple[int, Box] | None]
"""A failure is a check that fails, with its row and place."""


class Proposal:
    def __init__(self, layout: Layout, template: Template, pages: Sequence[Page], rereader: Rereader) -> None:
        self._layout, self.template = layout, template
        self._pages = {page.number: page for page in pages if isinstance(page, ScannedPage)}
        self.cells = [
            ScannedCell(name, cell, readings, table)
            for name, form, cell, table in _typed_cells(layout, template)
            if cell.page in self._pages and (readings := rereader.of_cell(self._pages[cell.page], cell, form))
        ]
        self.chosen: dict[ScannedCell, Candidate] = {}
        """The checks, or the order of the dates, prefer these readings to the ones with the most votes."""
        self.doubts: dict[ScannedCell, str] = {}

    def current(self, cell: ScannedCell) -> Candidate | None:
        return self.chosen.get(cell) or next(iter(cell.readings.candidates), None)

    def rivals(self, cell: ScannedCell) -> list[Candidate]:
        current = self.current(cell)
        return [other for other in cell.readings.candidates if current and other.meaning != current.meaning]

    def doubt(self, choice: Choice) -> None:
        for cell, rival in choice.items():
            self.doubts.setdefault(cell, f"was also read as {rival.text!r}, and no check tells which is printed")

    def record(self, choice: Choice) -> Record:
        cells = {one.cell: _as_read(one, choice.get(one) or self.current(one)) for one in self.cells}
        return parse(_rewritten(self._layout, lambda cell: cells.get(cell, cell)), self.template)

    def failures(self, choice: Choice) -> frozenset[Failure]:
        """Return the checks that fail with these other readings."""
        status, findings = prove(self.record(choice))
        failed = [finding for finding in findings if finding.fails and status == "failed"]
        return frozenset((one.check, one.row, (one.cell.page, one.cell.box) if one.cell else None) for one in failed)

    def finished(self) -> Layout:
        """Return the layout with each cell's final reading, its doubt, and the engines that read it."""
        known = {one.cell: one for one in self.cells}

        def final(cell: Cell) -> Cell:
            engines = {self._pages[cell.page].engine} if cell.page in self._pages else set()
            if one := known.get(cell):
                engines |= {view.engine for view in one.readings.seconds}
                cell = _as_read(one, self.current(one))._replace(doubt=self.doubts.get(one, ""))
            return cell._replace(engines=tuple(sorted(engines - {""})))

        return _rewritten(self._layout, final)


def _as_read(one: ScannedCell, candidate: Candidate | None) -> Cell:
    if candidate is None:
        return one.cell
    if candidate.text == one.readings.first:
        return one.cell._replace(text=candidate.text)
    stored = one.cell.stored if candidate.text == one.cell.text else None
    first = one.readings.first
    return one.cell._replace(text=candidate.text, stored=stored, first_reading=first, confidence=candidate.confidence)


def _rewritten(layout: Layout, rewrite: Callable[[Cell], Cell]) -> Layout:
    def each(named: Mapping[str, Cell]) -> dict[str, Cell]:
        return {name: rewrite(cell) for name, cell in named.items()}

    return replace(
        layout,
        fields={name: [(by, rewrite(cell)) for by, cell in places] for name, places in layout.fields.items()},
        taxes=[(line, each(parts)) for line, parts in layout.taxes],
        items=[item._replace(cells=each(item.cells)) for item in layout.items],
    )


def _typed_cells(layout: Layout, template: Template) -> Iterator[tuple[str, Form, Cell, str | None]]:
    for field in template.fields:
        if field.type != "text" or field.name in IDENTIFIERS:
            yield from ((field.name, field.type, cell, None) for _, cell in layout.fields[field.name])
    for _, parts in layout.taxes:
        yield from ((f"tax {name}", TAX_TYPES[name], cell, None) for name, cell in parts.items())
    for item in layout.items:
        for column in item.table.columns:
            if (form := form_of(column)) and (cell := item.cells.get(column.name)):
                yield column.name, form, cell, None if item.role else item.table.name
