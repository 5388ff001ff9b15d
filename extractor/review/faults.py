"""The command's findings that the page cannot work out again, each tied to the slots that could mend it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from ..corrections.spots import Place, place
from ..formats.verdict import shown
from ..validators.checks import UNREADABLE_CELLS, Check
from ..validators.records import Finding, Record, Row
from .keys import field_key
from .sheet import Line, Sheet

_PERIOD = ("period_start", "period_end", "statement_date")


@dataclass(frozen=True, slots=True)
class Fault:
    name: str
    detail: str
    warning: bool
    place: Place | None
    target: str | None
    """The key of the slot or line to go to."""
    keys: Sequence[str]
    """A change to any of these leaves the finding for the command to judge again."""
    confirmable: bool
    """The value as it was read may be the right one, and saying so settles it."""


class Faults:
    def __init__(self, sheet: Sheet, live: Collection[tuple[Check, str | None]]) -> None:
        self._sheet, self._live = sheet, live
        self._fields = {line.key: line.slots["value"] for line in sheet.fields}
        lines = [*sheet.fields, *sheet.lines]
        self._targets = {line.place: (line.key, line) for line in lines if line.kind == "unread"}
        self._targets |= {slot.place: (slot.key, line) for line in lines for slot in line.slots.values() if slot.place}
        for name, places in sheet.spots.layout.fields.items():
            line = next(line for line in sheet.fields if line.key == field_key(name))
            self._targets |= {place(cell): (line.slots["value"].key, line) for _, cell in places}
        rows = (line for line in sheet.lines if line.kind == "row")
        for line, row in zip(rows, sheet.spots.record.rows, strict=True):
            for cell in row.cells.values():  # A sign, or the second of two sides, has no slot but the amount's.
                self._targets.setdefault(place(cell), (line.slots.get("amount", line).key, line))

    def of(self, record: Record, findings: Sequence[Finding]) -> Iterator[Fault]:
        for finding in findings:
            if not finding.passed and not self._is_live(finding):
                row = record.rows[finding.row] if finding.row is not None else None
                target, line = self._target(finding, row)
                where = place(finding.cell) if finding.cell else None
                keys = self._keys(finding, target, line)
                confirmable = finding.check in (Check.FIELD_PRINTED_TWICE, Check.DOUBTFUL_READING)
                yield Fault(finding.name, _detail(finding), finding.warning, where, target, keys, confirmable)

    def _is_live(self, finding: Finding) -> bool:
        return finding.is_arithmetic and (finding.check, finding.field) in self._live

    def _target(self, finding: Finding, row: Row | None) -> tuple[str | None, Line | None]:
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
            target = line.slots[finding.column].key
        return target, line

    def _keys(self, finding: Finding, target: str | None, line: Line | None) -> list[str]:
        keys = [key for key in (target, line and line.key) if key]
        slots = line.slots.values() if line else ()
        if finding.check is Check.COVERAGE:
            return [slot.key for slot in self._fields.values() if slot.value is None]
        if finding.check in (*UNREADABLE_CELLS, Check.DATES_IN_PERIOD) and any(
            s.key == target and s.type == "date" for s in slots
        ):
            keys += [field_key(name) for name in _PERIOD]
            keys += self._inherited_from(target)
        if finding.is_arithmetic:  # A sum or a product: any number of its row, or else any field, may be the wrong one.
            slots = slots if line and line.kind == "row" else self._fields.values()
            keys += [slot.key for slot in slots if slot.type not in ("text", "date")]
        return keys

    def _inherited_from(self, target: str | None) -> list[str]:
        """The slot of the date that is printed above a row with none of its own."""
        above: list[str] = []
        for line in self._sheet.lines:
            if slot := line.slots.get("date"):
                if slot.key == target:
                    return [] if slot.place else above
                above = [slot.key] if slot.place else above
        return []


def _detail(finding: Finding) -> str:
    if not finding.is_arithmetic:
        return finding.message
    return f"printed {shown(finding.printed)}, computed {shown(finding.computed)}. {finding.cause}".rstrip()
