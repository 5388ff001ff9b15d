"""Hold each entry of a corrections file to the document as it was read, and refuse one that does not fit."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ..document import Correction
from ..errors import InputError
from ..layout.lines import Line
from ..notation.plain import plain
from ..template.build import suggest
from ..validators.records import Value
from .model import LISTS, Request
from .spots import Printed, Spot, Spots
from .values import read_value

_Entry = Mapping[str, Any]


class NewRow(NamedTuple):
    values: Mapping[str, Value]
    item: int
    """The index of the layout's item that it stands next to."""
    before: bool = False
    line: Line | None = None
    """The unread line that it replaces."""


@dataclass(slots=True)
class Edits:
    """The corrections to one document, in the terms of its layout."""

    spots: Spots
    changed: dict[Spot, Value | None] = field(default_factory=dict)
    added: list[NewRow] = field(default_factory=list)
    struck_items: set[int] = field(default_factory=set)
    settled_lines: set[Printed] = field(default_factory=set)
    made: list[Correction] = field(default_factory=list)

    def take(self, request: Request) -> None:
        """Raises InputError, and then has changed nothing."""
        steps = {
            "cell": self._cell,
            "field": self._field,
            "figure": self._figure,
            "added row": self._add_row,
            "struck row": self._strike_row,
            "struck line": self._strike_line,
        }
        try:
            made = steps[LISTS[request.list]](request.entry)
        except InputError as error:
            raise InputError(f"{request.list}.{request.at}: {error}") from error
        self.made.append(replace(made, note=request.entry.get("note", "")))

    def _cell(self, entry: _Entry) -> Correction:
        index = self._row(entry, "row")
        spot = self.spots.cell(index, _known(entry["column"], self.spots.types, "column"))
        now = self._change(spot, entry, f"the {spot.name} of row {index + 1}")
        page = spot.cell.page if spot.cell else self.spots.record.rows[index].page
        return Correction("cell", spot.was, now, spot.name, page, index + 1)

    def _field(self, entry: _Entry) -> Correction:
        spot = self.spots.fields[_known(entry["field"], self.spots.fields, "field")]
        now = self._change(spot, entry, spot.name)
        return Correction("field", spot.was, now, spot.name, spot.cell.page if spot.cell else None)

    def _figure(self, entry: _Entry) -> Correction:
        printed = _printed(entry, self.spots.figures, "carried figure, total or tax figure")
        spot = self.spots.figures[printed]
        now = self._change(spot, entry, f"the figure {spot.text!r}")
        return Correction(
            "figure", spot.was, now, f"tax {spot.name}" if spot.part == "tax" else spot.name, printed.page
        )

    def _add_row(self, entry: _Entry) -> Correction:
        spots = self.spots
        read = {
            name: read_value(text, spots.types[_known(name, spots.types, "column")], spots.template)
            for name, text in entry["values"].items()
        }
        values = {name: value for name in spots.types if (value := read.get(name)) is not None}
        anchors = [key for key in ("after", "before", "was") if key in entry]
        if not values:
            raise InputError("the added row is blank. Fill it in, or remove it.")
        if len(anchors) > 1 or (spots.record.rows and not anchors):
            raise InputError('say where the row stands with one of "after", "before", or an unread line\'s "was".')
        now = "  ".join(plain(value) or "" for value in values.values())
        if anchors == ["was"]:
            printed = self._settle_line(entry)
            line = spots.lines[printed]
            self.added.append(NewRow(values, spots.item_above(line.cell()), line=line))
            return Correction("added row", printed.text, now, page=printed.page)
        if anchors:
            index = self._row(entry, anchors[0])
            self.added.append(NewRow(values, spots.row_items[index], before=anchors == ["before"]))
            return Correction("added row", "", now, page=spots.record.rows[index].page)
        brought_forward = any(figure.kind == "carried" for figure in spots.record.figures[:1])
        self.added.append(NewRow(values, 0 if brought_forward else -1))
        return Correction("added row", "", now)

    def _strike_row(self, entry: _Entry) -> Correction:
        index = self._row(entry, "row")
        item = self.spots.row_items[index]
        cells = [spot for name in self.spots.types if (spot := self.spots.cell(index, name)).was]
        was = "  ".join(spot.was for spot in cells)
        if not any(_was(entry["was"], spot) for spot in cells):
            raise InputError(f"row {index + 1} now reads {was!r}, and no cell of it is {entry['was']!r}.")
        if item in self.struck_items or any(spot in self.changed for spot in cells):
            raise InputError(f"row {index + 1} is struck, and has another correction too. Keep one.")
        self.struck_items.add(item)
        return Correction("struck row", was, "", page=self.spots.record.rows[index].page, row=index + 1)

    def _strike_line(self, entry: _Entry) -> Correction:
        printed = self._settle_line(entry)
        return Correction("struck line", printed.text, "", page=printed.page)

    def _row(self, entry: _Entry, key: str) -> int:
        rows, number = self.spots.record.rows, int(entry[key])
        if number > len(rows):
            raise InputError(f"there is no row {number}: {len(rows)} were read.")
        if entry.get("id", rows[number - 1].id) != rows[number - 1].id:
            raise InputError(f"row {number} is no longer read as it was when the correction was made.")
        return number - 1

    def _change(self, spot: Spot, entry: _Entry, subject: str) -> str:
        if not _was(entry["was"], spot):
            raise InputError(f"{subject} now reads {spot.was!r}, not {entry['was']!r}.")
        if spot in self.changed:
            raise InputError(f"{subject} is corrected twice. Keep one.")
        self.changed[spot] = read_value(entry["now"], spot.type, self.spots.template)
        return plain(self.changed[spot]) or ""

    def _settle_line(self, entry: _Entry) -> Printed:
        printed = _printed(entry, self.spots.lines, "unread line")
        if printed in self.settled_lines:
            raise InputError(f"the line {printed.text!r} is corrected twice. Keep one.")
        self.settled_lines.add(printed)
        return printed


def _was(text: str, spot: Spot) -> bool:
    return text == spot.was or (spot.cell is not None and text == spot.text)


def _known(name: str, names: Iterable[str], what: str) -> str:
    known = list(names)
    if name not in known:
        raise InputError(
            f"there is no {what} {name!r}.{suggest(name, known) or ' There are: ' + ', '.join(known) + '.'}"
        )
    return name


def _printed(entry: _Entry, known: Mapping[Printed, object], what: str) -> Printed:
    page, text = int(entry["page"]), entry["was"]
    printed = Printed(page, text, int(entry.get("occurrence", 1)))
    if printed not in known:
        texts = [other.text for other in known if other.page == page]
        again = f" {printed.occurrence} times" if text in texts else ""
        raise InputError(
            f"page {page} has no {what} that reads {text!r}{again}.{'' if again else suggest(text, texts)}"
        )
    if "occurrence" not in entry and printed._replace(occurrence=2) in known:
        raise InputError(f'page {page} has {text!r} more than once. Say which with "occurrence".')
    return printed
