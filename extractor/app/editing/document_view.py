"""Gather what the screen shows of one document. Every value is the one that the checks judged and the export writes."""

import datetime
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

from ...books.purchases import purchase_of
from ...books.rules import Rules, rule_for_row
from ...corrections.edits import NewRow
from ...corrections.model import LISTS, Request
from ...corrections.targets import SETTABLE, Place, place
from ...corrections.values import read_value
from ...formats.verdict import shown
from ...notation.plain import plain
from ...validators.records import ZERO, Row, Value
from ..review.corrected_file import CorrectedFile
from ..review.faults import FindingLocator
from ..review.grids import EditableValue, GridLine
from ..review.keys import request_key
from ..wording import finding_in_words, name_in_words, verdict_in_words
from .handles import Handles
from .pending import ADDED
from .typing_over import SIDES, as_typed, day_in_words

Data = dict[str, Any]
_FIGURES = {"carried": "Balance so far", "subtotal": "Subtotal", "total": "Total"}


class DocumentView:
    def __init__(self, file: CorrectedFile, handles: Handles, index: int, rules: Rules | None) -> None:
        self._handles, self._index, self._rules = handles, index, rules
        self._document, self._corrected, self._grids = (
            file.documents[index],
            file.corrected[index],
            handles.grids[index],
        )
        self._template = self._grids.targets.template
        self._requests = {self._key_of_request(each): each for each in file.requests(index)}
        self._is_statement = self._document.kind == "statement"

    def data(self) -> Data:
        document = self._document
        amounts = [row.amount for row in document.rows if row.amount is not None]
        sums = {name: sum((abs(each) for each in amounts if each * side > 0), ZERO) for name, side in SIDES.items()}
        total = {"total": purchase_of(document).total} if document.total is not None else {"amount": sum(amounts, ZERO)}
        return {
            "key": self._key(""),
            "title": document.number or document.account or f"Page {min(document.pages)}",
            "kind": document.kind,
            "status": document.status,
            "verdict": verdict_in_words(document),
            "currency": document.currency,
            "count": len(document.rows),
            "sums": {name: shown(each) for name, each in (sums if self._is_statement else total).items()},
            "findings": list(self._findings()),
            "fields": list(self._fields()),
            "columns": list(self._columns()),
            "lines": list(self._lines()),
            "corrections": [self._correction(key, each) for key, each in self._requests.items()],
        }

    def _key(self, key_in_grid: str) -> str:
        return self._handles.key_of(self._index, key_in_grid)

    def _key_of_request(self, request: Request) -> str:
        return f"{ADDED}{request.at}" if request.list == "added_rows" else self._key(request_key(request))

    def _findings(self) -> Iterator[Data]:
        """One fault often fails several checks in the same words, and is then listed once."""
        faults = [each for each in self._document.findings if not each.passed]
        located = FindingLocator(self._grids, ()).of(self._corrected.record, faults)
        seen: set[object] = set()
        for fault, where in sorted(zip(faults, located, strict=True), key=lambda pair: pair[0].warning):
            text = finding_in_words(fault)
            signs = {(text, fault.cell and place(fault.cell)), *([(fault.difference,)] if fault.difference else [])}
            signs |= {(fault.check, place(fault.cell))} if fault.cell else set()
            if seen.isdisjoint(signs):
                key = self._key(where.target) if where.target else None
                yield {"text": text, "isWarning": fault.warning, "place": where.place, "key": key}
            seen |= signs

    def _fields(self) -> Iterator[Data]:
        usual = SETTABLE[self._template.kind]
        named = {line.key.removeprefix("field/"): line for line in self._grids.fields}
        figures = [name for name in named if name not in usual[:-1] or name.endswith("balance")]
        for name in dict.fromkeys([*(each for each in usual if each not in figures), *figures]):
            read = named[name].editables["value"]
            is_field = name == named[name].key.removeprefix("field/") != named[name].key
            value = self._document.fields.get(name) if is_field else self._figure(read)
            is_blank = value is None and not read.place and self._key(read.key) not in self._requests
            if name != "currency" and (name in usual or read.required or not is_blank):
                label = name_in_words(name if is_field else named[name].label)
                # A learned series has one supplier. A template that was written by hand may serve many.
                is_of_series = name == "supplier" and self._template.judgement != "never"
                cell = self._cell(self._key(read.key), name, value, read)
                yield {"name": name, "label": label, "isOfSeries": is_of_series and cell["mark"] is None, **cell}

    def _columns(self) -> Iterator[Data]:
        """The amount comes last, after the columns that have something in them."""
        types, rows = self._grids.targets.types, self._document.rows
        needed = ("date", "description") if self._is_statement else ("description",)
        names = [name for name in types if name in needed or any(row.values.get(name) is not None for row in rows)]
        money = [*SIDES, "balance"] if self._is_statement else ["amount"] * ("amount" in types)
        for name in (*(each for each in names if each not in ("amount", *money)), *money):
            if (
                name != "balance"
                or name in names
                or any(name in line.editables for line in self._grids.lines if line.kind != "row")
            ):
                type = types.get(name, "amount")
                yield {"name": name, "label": name_in_words(name), "type": type, "isMoney": name in money}

    def _lines(self) -> Iterator[Data]:
        pairs = list(zip(self._corrected.origins, self._document.rows, strict=True))
        kept = {origin: row for origin, row in pairs if isinstance(origin, int)}
        lines = [(_position(new), self._added(new, row)) for new, row in pairs if isinstance(new, NewRow)]
        made_rows = {place(new.line.cell()) for new, _ in pairs if isinstance(new, NewRow) and new.line}
        for line in self._grids.lines:
            key = self._key(line.key)
            if line.kind == "row" and line.entry:
                lines.append((line.at, self._row(line, kept.get(line.entry["row"] - 1))))
            elif line.kind != "unread":
                cells = {name: self._figure_cell(name, read) for name, read in line.editables.items()}
                lines.append((line.at, _line(key, "figure", line.place, _FIGURES[line.kind], self._by_side(cells))))
            elif line.place not in made_rows and (key in self._requests or not self._document.reconciled):
                kind = "struck" if key in self._requests else "unread"
                lines.append((line.at, _line(key, kind, line.place, line.label, {}) | {"draft": line.draft}))
        return (line for _, line in sorted(lines, key=lambda pair: pair[0]))

    def _row(self, line: GridLine, row: Row | None) -> Data:
        if row is None:
            printed = "   ".join(filter(None, (each.text for each in line.editables.values())))
            return _line(self._key(line.key), "struck", line.place, printed, {})
        cells = {
            name: self._cell(self._key(read.key), self._side_of(name, row), row.values.get(name), read)
            for name, read in line.editables.items()
        }
        return _line(self._key(line.key), "row", line.place, "", self._by_side(cells)) | self._category(row)

    def _added(self, new: NewRow, row: Row) -> Data:
        key = f"{ADDED}{new.at}"
        cells = {
            name: self._cell(f"{key}/{name}", self._side_of(name, row), row.values.get(name), None)
            for name in self._grids.targets.types
        }
        return _line(
            key, "added", place(new.line.cell()) if new.line else None, "", self._by_side(cells)
        ) | self._category(row)

    def _side_of(self, name: str, row: Row) -> str:
        return name if name != "amount" or not self._is_statement else _side(row.amount)

    def _by_side(self, cells: Mapping[str, Data]) -> dict[str, Data]:
        """Put a statement's amount under money out or money in. Typing into the other column moves it there."""
        found = dict(cells)
        for name in ("amount", "debit", "credit") if self._is_statement else ():
            if cell := found.pop(name, None):
                own = _side(Decimal(cell["value"]) if cell["value"] else None)
                blank = cell | {"text": "", "typed": "", "mark": None, "value": None}
                found = dict.fromkeys(SIDES, blank) | found | {own: cell | {"text": cell["text"].lstrip("-")}}
        return found

    def _figure_cell(self, name: str, read: EditableValue) -> Data:
        value = self._figure(read)
        is_sided = self._is_statement and name != "balance" and isinstance(value, Decimal)
        return self._cell(self._key(read.key), _side(value) if is_sided else name, value, read)

    def _figure(self, read: EditableValue) -> Value | None:
        request = self._requests.get(self._key(read.key))
        text = request.entry["now"] if request else read.value or ""
        return read_value(text, read.type, self._template)

    def _cell(self, key: str, name: str, value: Value | None, read: EditableValue | None) -> Data:
        is_corrected = key in self._requests
        is_unreadable = read is not None and read.mark == "unreadable" and not is_corrected
        text = day_in_words(value) if isinstance(value, datetime.date) else "" if value is None else shown(value)
        return {
            "key": key,
            "value": plain(value),
            "text": read.text if read and is_unreadable else text,
            "typed": read.text if read and is_unreadable else as_typed(value, name, self._template, read),
            "printed": read.text if read else "",
            "place": read and read.place,
            "mark": "corrected" if is_corrected else read and read.mark,
        }

    def _category(self, row: Row) -> Data:
        rule = rule_for_row(self._document, row, self._rules) if self._rules and self._is_statement else None
        return {"rule": rule and rule._asdict()}

    def _correction(self, key: str, request: Request) -> Data:
        entry, kind = request.entry, LISTS[request.list]
        subject = name_in_words(entry.get("field") or entry.get("column") or kind)
        subject += f" of row {entry['row']}" if kind == "cell" else ""
        change = f"{entry['was'] or 'blank'} → {entry['now'] or 'blank'}" if "now" in entry else entry.get("was", "")
        text = "  ".join(entry["values"].values()) if "values" in entry else change
        return {"key": key, "label": subject, "text": text, "note": entry.get("note", "")}


def _side(amount: object) -> str:
    return "money_in" if isinstance(amount, Decimal) and amount > 0 else "money_out"


def _position(new: NewRow) -> float:
    return new.item + (-0.25 if new.before else 0.25)


def _line(key: str, kind: str, where: Place | None, label: str, cells: Mapping[str, Data]) -> Data:
    return {"key": key, "kind": kind, "place": where, "label": label, "cells": cells}
