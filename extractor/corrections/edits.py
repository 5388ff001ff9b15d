"""Hold each entry of a corrections file to the document as it was read, and refuse one that does not fit."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from ..document import Correction
from ..errors import InputError
from ..evidence.invoice_facts import TYPES
from ..layout.lines import Line
from ..notation.plain import plain
from ..templating.build import suggest
from ..validators.records import Value
from .model import LISTS, Request
from .targets import Target, Targets, TextOnPage
from .values import read_value

_Entry = Mapping[str, Any]


class NewRow(NamedTuple):
    """This is a row that the user has added, with its place among those that were read."""

    values: Mapping[str, Value]
    at: int
    """This is the index of its entry among the file's added rows."""
    item: int
    """This is the index of the layout's item that the row stands next to."""
    before: bool = False
    line: Line | None = None
    """This is the unread line that the row replaces, if there is one."""


@dataclass(slots=True)
class Edits:
    """The edits are the corrections to one document, tied to the cells and lines of its layout."""

    targets: Targets
    changed: dict[Target, Value | None] = field(default_factory=dict)
    sides: dict[Target, str] = field(default_factory=dict)
    """These amounts are moved to the column of debits or of credits."""
    added: list[NewRow] = field(default_factory=list)
    struck_items: set[int] = field(default_factory=set)
    settled_lines: set[TextOnPage] = field(default_factory=set)
    made: list[Correction] = field(default_factory=list)

    def take(self, request: Request) -> None:
        """Add one correction. If it does not fit the document, raise InputError and change nothing."""
        steps: dict[str, Callable[[_Entry], Correction]] = {
            "cell": self._cell,
            "field": self._field,
            "figure": self._figure,
            "added row": partial(self._add_row, request.at),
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
        target = self.targets.cell(index, _known(entry["column"], self.targets.types, "column"))
        now = self._change(target, entry, f"the {target.name} of row {index + 1}")
        self.sides |= {target: entry["side"]} if "side" in entry else {}
        page = target.cell.page if target.cell else self.targets.record.rows[index].page
        return Correction("cell", target.was, now, target.name, page, index + 1)

    def _field(self, entry: _Entry) -> Correction:
        target = self.targets.fields[_known(entry["field"], self.targets.fields, "field")]
        is_set = target.name == "type" and entry["now"].strip() and self.targets.template.kind == "invoice"
        if is_set and target.name in self.targets.further and entry["now"].strip() not in TYPES:
            raise InputError(f"{entry['now']!r} is no type. There are: {', '.join(TYPES)}.")
        now = self._change(target, entry, target.name)
        return Correction("field", target.was, now, target.name, target.cell.page if target.cell else None)

    def _figure(self, entry: _Entry) -> Correction:
        printed = _printed(entry, self.targets.figures, "carried figure, total or tax figure")
        target = self.targets.figures[printed]
        now = self._change(target, entry, f"the figure {target.text!r}")
        return Correction(
            "figure", target.was, now, f"tax {target.name}" if target.part == "tax" else target.name, printed.page
        )

    def _add_row(self, at: int, entry: _Entry) -> Correction:
        targets = self.targets
        read = {
            name: read_value(text, targets.types[_known(name, targets.types, "column")], targets.template)
            for name, text in entry["values"].items()
        }
        values = {name: value for name in targets.types if (value := read.get(name)) is not None}
        anchors = [key for key in ("after", "before", "was") if key in entry]
        if not values:
            raise InputError("the added row is blank. Fill it in, or remove it.")
        if targets.template.kind != "table" and "amount" not in values:
            raise InputError("the added row has no amount. Give it one, even if that is 0, or remove it.")
        if len(anchors) > 1 or (targets.record.rows and not anchors):
            raise InputError('say where the row stands with one of "after", "before", or an unread line\'s "was".')
        now = "  ".join(plain(value) or "" for value in values.values())
        if anchors == ["was"]:
            printed = self._settle_line(entry)
            line = targets.lines[printed]
            self.added.append(NewRow(values, at, targets.item_above(line.cell()), line=line))
            return Correction("added row", printed.text, now, page=printed.page)
        if anchors:
            index = self._row(entry, anchors[0])
            self.added.append(NewRow(values, at, targets.row_items[index], before=anchors == ["before"]))
            return Correction("added row", "", now, page=targets.record.rows[index].page)
        brought_forward = any(figure.kind == "carried" for figure in targets.record.figures[:1])
        self.added.append(NewRow(values, at, 0 if brought_forward else -1))
        return Correction("added row", "", now)

    def _strike_row(self, entry: _Entry) -> Correction:
        index = self._row(entry, "row")
        item = self.targets.row_items[index]
        cells = [target for name in self.targets.types if (target := self.targets.cell(index, name)).was]
        was = "  ".join(target.was for target in cells)
        if not any(_was(entry["was"], target) for target in cells):
            raise InputError(f"row {index + 1} now reads {was!r}, and no cell of it is {entry['was']!r}.")
        if item in self.struck_items or any(target in self.changed for target in cells):
            raise InputError(f"row {index + 1} is struck, and has another correction too. Keep one.")
        self.struck_items.add(item)
        return Correction("struck row", was, "", page=self.targets.record.rows[index].page, row=index + 1)

    def _strike_line(self, entry: _Entry) -> Correction:
        printed = self._settle_line(entry)
        return Correction("struck line", printed.text, "", page=printed.page)

    def _row(self, entry: _Entry, key: str) -> int:
        rows, number = self.targets.record.rows, int(entry[key])
        if number > len(rows):
            raise InputError(f"there is no row {number}: {len(rows)} were read.")
        if entry.get("id", rows[number - 1].id) != rows[number - 1].id:
            raise InputError(f"row {number} is no longer read as it was when the correction was made.")
        return number - 1

    def _change(self, target: Target, entry: _Entry, subject: str) -> str:
        if not _was(entry["was"], target):
            raise InputError(f"{subject} now reads {target.was!r}, not {entry['was']!r}.")
        if target in self.changed:
            raise InputError(f"{subject} is corrected twice. Keep one.")
        self.changed[target] = read_value(entry["now"], target.type, self.targets.template)
        return plain(self.changed[target]) or ""

    def _settle_line(self, entry: _Entry) -> TextOnPage:
        printed = _printed(entry, self.targets.lines, "unread line")
        if printed in self.settled_lines:
            raise InputError(f"the line {printed.text!r} is corrected twice. Keep one.")
        self.settled_lines.add(printed)
        return printed


def _was(text: str, target: Target) -> bool:
    return text == target.was or (target.cell is not None and text == target.text)


def _known(name: str, names: Iterable[str], what: str) -> str:
    known = list(names)
    if name not in known:
        raise InputError(
            f"there is no {what} {name!r}.{suggest(name, known) or ' There are: ' + ', '.join(known) + '.'}"
        )
    return name


def _printed(entry: _Entry, known: Mapping[TextOnPage, object], what: str) -> TextOnPage:
    page, text = int(entry["page"]), entry["was"]
    printed = TextOnPage(page, text, int(entry.get("occurrence", 1)))
    if printed not in known:
        texts = [other.text for other in known if other.page == page]
        again = f" {printed.occurrence} times" if text in texts else ""
        raise InputError(
            f"page {page} has no {what} that reads {text!r}{again}.{'' if again else suggest(text, texts)}"
        )
    if "occurrence" not in entry and printed._replace(occurrence=2) in known:
        raise InputError(f'page {page} has {text!r} more than once. Say which with "occurrence".')
    return printed
