"""Find where a table's rows begin and stop, where no header or label says so."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..templating.model import Template
from .breaks import are_adjacent
from .entries import Entry
from .foreign import is_conversion
from .lines import gap_between

INDENT_REACH = 2.5
"""Text that begins within this many text heights of the rows' text may be a row's, since sub-items are indented."""
EXTRA_GAP = 0.5
"""A gap that is this many text heights wider than any among the rows sets a line apart from them."""


class Stop(NamedTuple):
    at: int
    """The entry with this index is the first after the rows."""
    undated: Sequence[Entry] = ()
    """These entries follow the rows, and lack only a date to be rows themselves."""


def begins_rows(entries: Iterable[Entry]) -> bool:
    """Return whether these consecutive lines begin with a row, or with a carried figure that a row follows.

    A row's text and its date may stand on the lines just above its amount.
    """
    above: list[Entry] = []
    for entry in entries:
        if entry.role == "carried" and not above:
            above.append(entry)
            continue
        row = [*(upper for upper in above if upper.role == "body"), entry]
        if entry.role != "body" or not entry.is_readable or (row[1:] and not are_adjacent(row[-2].line, entry.line)):
            return False
        if entry.has_amount:
            return _is_whole_row(row)
        above.append(entry)
    return False


def _is_whole_row(row: Sequence[Entry]) -> bool:
    """Return whether the lines hold what tells a row from a label and its figure: a date, or else a second number."""
    first, last = row[0], row[-1]
    if first is not last and not first.has_date and not _is_text_above(row):
        return False
    columns = last.table.columns
    if any(column.name == "date" for column in columns):
        return sum("date" in entry.cells for entry in row) == 1
    if any(column.type != "text" and not column.leads for column in columns):
        return _has_second_number(last)
    return any(entry.indent is not None for entry in row)


def _is_text_above(row: Sequence[Entry]) -> bool:
    """Return whether the lines above the amount are the row's text: the template says so, or the row has no other."""
    return row[0].is_text and (row[0].table.wrap in ("above", "around") or (len(row) == 2 and row[1].indent is None))


def find_stop(block: Sequence[Entry], earlier: Sequence[Entry], template: Template) -> Stop:
    """Return where the rows stop in a page's entries, which is at the first amount of a summary that follows them.

    `earlier` holds the table's last entries before this block.
    """
    table = block[0].table
    if table.notes or block[0].line.ruled:
        return Stop(len(block))
    model = next(filter(_sets_indent, (*earlier, *block)), None)
    last = next((at for at in reversed(range(len(block))) if _is_certain(block[at], model)), -1)
    for at in range(last + 1, len(block)):
        entry = block[at]
        if not _is_undated_sum(entry):
            continue
        if (table.undated_is_text or is_conversion(entry, template)) and last >= 0 and not _is_apart(block, last, at):
            continue
        if _is_set_as_row(entry, model) and not (table.needs_date and _is_apart(block, last, at)):
            continue
        dated = any(column.name == "date" for column in table.columns)
        undated = [other for other in block[at:] if dated and _lacks_only_date(other, model)]
        return Stop(at, undated)
    return Stop(len(block))


def find_running_head(entries: Sequence[Entry], earlier: Sequence[Entry]) -> tuple[list[Entry], list[Entry]]:
    """Return the lines with an amount that stand above the rows of a further page, and those that lack only a date.

    `earlier` holds the table's last entries on the page before.
    """
    model = next(filter(_sets_indent, earlier), None)
    last = next((entry for entry in reversed(earlier) if entry.has_date or entry.has_amount), None)
    awaits_amount = bool(last and last.role == "body" and not last.has_amount)
    head = []
    for at, entry in enumerate(entries):
        if entry.table.notes or entry.line.ruled or entry.role not in ("body", "skip") or entry.is_row:
            break
        if entry.role == "skip" or not entry.has_amount:
            awaits_amount = awaits_amount or entry.has_date
            continue
        apart = not any(are_adjacent(entry.line, below.line) for below in entries[at + 1 : at + 2])
        dateless = entry.table.needs_date and apart and not awaits_amount
        if not _is_undated_sum(entry) or _is_certain(entry, model) or (_is_set_as_row(entry, model) and not dateless):
            break
        head.append(entry)
    return head, [entry for entry in head if _lacks_only_date(entry, model)]


def _is_undated_sum(entry: Entry) -> bool:
    return entry.has_money and not entry.may_have_date and not entry.is_bare


def _sets_indent(entry: Entry) -> bool:
    dated = "date" in entry.bands.columns
    return entry.role == "body" and (entry.has_date if dated else entry.has_amount) and entry.indent is not None


def _is_certain(entry: Entry, model: Entry | None) -> bool:
    """Return whether the line is beyond doubt the table's: a figure, or a whole row that is set like the first."""
    if entry.role != "body":
        return entry.role != "skip"
    whole = entry.is_row or (entry.has_amount and _has_second_number(entry) and entry.is_readable)
    return whole and (model is None or _is_set_as_row(entry, model))


def _has_second_number(entry: Entry) -> bool:
    columns = entry.bands.columns
    return any(columns[name].type != "text" and not columns[name].leads and name != "balance" for name in entry.cells)


def _is_set_as_row(entry: Entry, model: Entry | None) -> bool:
    """Return whether the line has its text where a row has, and no label in the place of a date."""
    if "date" in entry.cells and not entry.may_have_date:
        return False
    if entry.indent is None:
        return entry.is_readable and not entry.has_date
    return model is None or model.indent is None or abs(entry.indent - model.indent) < INDENT_REACH * entry.line.height


def _lacks_only_date(entry: Entry, model: Entry | None) -> bool:
    return entry.role == "body" and entry.has_amount and not entry.may_have_date and _is_set_as_row(entry, model)


def _is_apart(block: Sequence[Entry], last: int, at: int) -> bool:
    """Return whether a gap between the last row and the line at `at` is wider than any among the rows."""
    if last < 0 or any(entry.may_have_date for entry in block[last + 1 : at]):
        return False
    gaps = [gap_between(upper.line, lower.line) for upper, lower in pairwise(block[: at + 1])]
    return max(gaps[last:]) > max(gaps[:last], default=EXTRA_GAP) + EXTRA_GAP
