"""Tie each finding that the page cannot work out again to the values that could mend it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from ...corrections.targets import Place, place
from ...validators.checks import UNREADABLE_CELLS, Check
from ...validators.records import Finding, Record, Row
from .grids import GridLine, Grids
from .keys import field_key

_PERIOD = ("period_start", "period_end", "statement_date")


@dataclass(frozen=True, slots=True)
class ReportedFinding:
    """This is a finding of the command, in the form in which the page lists it."""

    source: Check
    name: str
    detail: str
    warning: bool
    place: Place | None
    target: str | None
    """This is the key of the value or line that the page goes to."""
    keys: Sequence[str]
    """A change to any of these leaves the finding for the command to judge again."""
    confirmable: bool
    """The value as it was read may be the right one, and saying so settles it."""


class FindingLocator:
    """A locator finds each finding's place in the grids. It leaves out the `live` checks, which the page makes."""

    def __init__(self, grids: Grids, live: Collection[Check]) -> None:
        self._grids, self._live = grids, live
        self._fields = {line.key: line.editables["value"] for line in grids.fields}
        lines = [*grids.fields, *grids.lines]
        self._targets = {line.place: (line.key, line) for line in lines if line.kind == "unread"}
        self._targets |= {
            editable.place: (editable.key, line)
            for line in lines
            for editable in line.editables.values()
            if editable.place
        }
        for name, places in grids.targets.layout.fields.items():
            line = next(line for line in grids.fields if line.key == field_key(name))
            self._targets |= {place(cell): (line.editables["value"].key, line) for _, cell in places}
        rows = (line for line in grids.lines if line.kind == "row")
        for line, row in zip(rows, grids.targets.record.rows, strict=True):
            for cell in row.cells.values():  # A sign, or the second of two sides, has no editable but the amount's.
                self._targets.setdefault(place(cell), (line.editables.get("amount", line).key, line))

    def of(self, record: Record, findings: Sequence[Finding]) -> Iterator[ReportedFinding]:
        for finding in findings:
            if not finding.passed and finding.check not in self._live:
                row = record.rows[finding.row] if finding.row is not None else None
                target, line = self._target(finding, row)
                where = place(finding.cell) if finding.cell else None
                keys = self._keys(finding, target, line)
                confirmable = finding.check in (Check.FIELD_PRINTED_TWICE, Check.DOUBTFUL_READING, Check.EMBEDDED_XML)
                yield ReportedFinding(
                    finding.check, finding.name, finding.message, finding.warning, where, target, keys, confirmable
                )

    def _target(self, finding: Finding, row: Row | None) -> tuple[str | None, GridLine | None]:
        if finding.check is Check.MISSING_FIELD and finding.field:
            return self._fields[field_key(finding.field)].key, None
        cells = [finding.cell, *(row.cells.values() if row else ())]
        target, line = next((self._targets[place(c)] for c in cells if c and place(c) in self._targets), (None, None))
        if (
            line
            and line.kind == "row"
            and finding.check in (Check.MISSING_CELL, Check.DEBIT_AND_CREDIT)
            and finding.column
        ):
            target = line.editables[finding.column].key
        return target, line

    def _keys(self, finding: Finding, target: str | None, line: GridLine | None) -> list[str]:
        keys = [key for key in (target, line and line.key) if key]
        editables = line.editables.values() if line else ()
        if finding.check is Check.COVERAGE:
            return [editable.key for editable in self._fields.values() if editable.value is None]
        if finding.check in (*UNREADABLE_CELLS, Check.DATES_IN_PERIOD) and any(
            s.key == target and s.type == "date" for s in editables
        ):
            keys += [field_key(name) for name in _PERIOD]
            keys += self._inherited_from(target)
        return keys

    def _inherited_from(self, target: str | None) -> list[str]:
        """Return the key of the date that is printed above a row, if the row has no date of its own."""
        above: list[str] = []
        for line in self._grids.lines:
            if editable := line.editables.get("date"):
                if editable.key == target:
                    return [] if editable.place else above
                above = [editable.key] if editable.place else above
        return []
