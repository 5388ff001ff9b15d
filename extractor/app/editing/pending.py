"""Keep a file's corrections by the places that they are about, apply changes to them, and write them out."""

import datetime
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ...corrections.file import FORMAT
from ...corrections.model import LISTS, Request
from ...errors import InputError
from ...templating.names import FIELDS
from ...validators.records import Value
from ..review.corrected_file import CorrectedFile
from ..review.keys import request_key, row_key
from .changes import Change
from .handles import Handle, Handles
from .typing_over import SIDES, value_typed

Entry = dict[str, Any]
ADDED = "added/"
_USERS_OWN = ("now", "side", "values", "note")
"""These keys of an entry hold what the user said. The others name what it is about."""
_GONE = "that is no longer part of the reading."


class AddedRow(NamedTuple):
    anchor: str
    """This is the key of the row or the unread line at which it stands, or that of a document with no rows."""
    entry: Entry
    is_before: bool = False


class PendingCorrections:
    """`saved` gives the corrections to begin with, and `handles` the reading that they are now for."""

    def __init__(self, saved: CorrectedFile, as_saved: Handles, handles: Handles) -> None:
        self._handles = handles
        self._edits: dict[str, Entry] = {}
        self._added: list[AddedRow] = []
        requests = (each for index in range(len(saved.read)) for each in saved.requests(index))
        for request in sorted(requests, key=lambda each: each.at):
            self._load(request, as_saved)
        self.lost = sum(key not in handles.by_key for key in (*self._edits, *(each.anchor for each in self._added)))
        """So many of the saved corrections are about something that this reading does not have."""
        self._edits = {key: entry for key, entry in self._edits.items() if key in handles.by_key}
        self._added = [each for each in self._added if each.anchor in handles.by_key]

    def apply(self, change: Change) -> None:
        """Raises InputError if the change does not fit the reading."""
        if change.key.startswith(ADDED):
            self._change_added_row(change)
        elif not (handle := self._handles.by_key.get(change.key)):
            raise InputError(_GONE)
        elif change.action == "type":
            self._type(change, handle)
        elif change.action == "add":
            self._add(change, handle)
        elif change.action == "strike" and handle.line.entry and not handle.value:
            self._edits = {key: each for key, each in self._edits.items() if not key.startswith(f"{change.key}/")}
            self._edits[change.key] = {}
        elif change.action == "note" and change.key in self._edits:
            self._edits[change.key] = _with_note(self._edits[change.key], change.text)
        elif change.action != "revert" or self._edits.pop(change.key, None) is None:
            raise InputError(_GONE)

    def as_json(self, sha256: str) -> Entry | None:
        """Return the corrections file, or None if there is nothing to correct."""
        lists: dict[str, list[Entry]] = {name: [] for name in LISTS}
        for name, handle, entry in self._entries():
            lists[name].append({"document": handle.document + 1, **entry} if len(self._handles.grids) > 1 else entry)
        filled = {name: entries for name, entries in lists.items() if entries}
        return {"format": FORMAT, "sha256": sha256, **filled} if filled else None

    def _load(self, request: Request, handles: Handles) -> None:
        entry, document = request.entry, request.document - 1
        own = {key: entry[key] for key in _USERS_OWN if key in entry}
        if request.list != "added_rows":
            self._edits[handles.key_of(document, request_key(request))] = own
            return
        neighbour = entry.get("after") or entry.get("before")
        anchor = row_key(int(neighbour)) if neighbour else request_key(request) if "was" in entry else ""
        self._added.append(AddedRow(handles.key_of(document, anchor), own, "before" in entry))

    def _entries(self) -> Iterator[tuple[str, Handle, Entry]]:
        for key, own in self._edits.items():
            handle = self._handles.by_key[key]
            if handle.value:
                yield handle.value.list, handle, {**handle.value.entry, **own}
            else:
                name = "struck_rows" if handle.line.kind == "row" else "struck_lines"
                yield name, handle, {**(handle.line.entry or {}), **own}
        for anchor, own, is_before in self._added:
            handle = self._handles.by_key[anchor]
            where = dict(handle.line.entry or {})
            where = {"before" if is_before else "after": where["row"]} if "row" in where else where
            yield "added_rows", handle, where | own

    def _type(self, change: Change, handle: Handle) -> None:
        """For a statement's amount, `values` has the text under the column into which it was typed."""
        read, line = handle.value, handle.line
        if read is None or self._handles.key_of(handle.document, line.key) in self._edits.keys() - {change.key}:
            raise InputError("that line is struck. Take that back first.")
        name, text = next(iter(change.values.items()), (handle.name, change.text))
        template = self._handles.grids[handle.document].targets.template
        now = value_typed(text, name, read.type, template, self._fields(handle.document), read)
        entry = {"now": now} | {key: each for key, each in self._edits.get(change.key, {}).items() if key == "note"}
        side = "debit" if now.startswith("-") else "credit"
        if name in SIDES and now and line.split and line.side not in (None, side) and "-" not in read.text:
            entry["side"] = side
        # A date that is typed as it was read stays, since a corrected period may yet give the printed one another year.
        if now == (read.value or "") and not read.mark and read.type != "date" and "side" not in entry:
            self._edits.pop(change.key, None)
        else:
            self._edits[change.key] = entry

    def _add(self, change: Change, handle: Handle) -> None:
        is_taken = change.key in self._edits or any(each.anchor == change.key for each in self._added)
        if handle.value or (handle.line.kind == "unread" and is_taken):
            raise InputError(_GONE)
        entry = {"values": self._values(handle.document, {}, change.values)}
        self._added.append(AddedRow(change.key, entry, is_before=change.text == "before"))

    def _change_added_row(self, change: Change) -> None:
        number, _, column = change.key.removeprefix(ADDED).partition("/")
        if not (number.isdecimal() and (at := int(number)) < len(self._added)):
            raise InputError(_GONE)
        row = self._added[at]
        if change.action == "type":
            typed, document = change.values or {column: change.text}, self._handles.by_key[row.anchor].document
            values = self._values(document, row.entry["values"], typed)
            self._added[at] = row._replace(entry=row.entry | {"values": values})
        elif change.action == "note":
            self._added[at] = row._replace(entry=_with_note(row.entry, change.text))
        elif change.action == "add":
            entry = {"values": self._values(self._handles.by_key[row.anchor].document, {}, change.values)}
            self._added.insert(at + (change.text != "before"), row._replace(entry=entry))
        else:
            del self._added[at]

    def _values(self, document: int, known: Mapping[str, str], typed: Mapping[str, str]) -> dict[str, str]:
        targets, values = self._handles.grids[document].targets, dict(known)
        if sum(bool(typed.get(side, "").strip()) for side in SIDES) > 1:
            raise InputError("a row is either money out or money in. Leave one of the two empty.")
        for name, text in sorted(typed.items(), key=lambda pair: bool(pair[1].strip())):
            if (column := "amount" if name in SIDES else name) in targets.types:
                type = targets.types[column]
                values[column] = value_typed(text, name, type, targets.template, self._fields(document), None)
        if not values.get("amount") and targets.template.kind != "table":
            raise InputError("a row needs an amount, even if that is 0.")
        return {name: text for name, text in values.items() if text}

    def _fields(self, document: int) -> dict[str, Value]:
        """Return the document's fields with its corrected dates, from which a typed date takes its year."""
        targets = self._handles.grids[document].targets
        fields = dict(targets.record.fields)
        for name in (name for name, type in FIELDS[targets.template.kind].items() if type == "date"):
            if now := self._edits.get(self._handles.key_of(document, f"field/{name}"), {}).get("now"):
                fields[name] = datetime.date.fromisoformat(now.strip())
        return fields


def _with_note(entry: Entry, note: str) -> Entry:
    others = {key: value for key, value in entry.items() if key != "note"}
    return others | {"note": note.strip()} if note.strip() else others
