"""Join a table's lines into rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import NamedTuple

from ..reading.page import Word
from ..template.model import Table
from ..validators.records import Cell, FigureKind, enclose
from .breaks import are_adjacent
from .entries import Entry
from .lines import Line, text_of


class CellRow(NamedTuple):
    """A row of a table, or a line of carried figures or totals, is held as its cells by column name."""

    role: FigureKind | None
    """This is the kind of figure that the line prints, or None if it is a row."""
    table: Table
    cells: Mapping[str, Cell]
    above: Mapping[str, Cell] = MappingProxyType({})
    """The row may inherit these dates, which stand on skipped and carried lines since the row before."""


@dataclass(slots=True)
class _RowLines:
    """This collects the lines of one row."""

    entries: list[Entry]
    place: int
    """This is the row's index in the run. A row that a page break splits is placed where its amount is."""
    leads: bool = False

    def add(self, entry: Entry, place: int) -> None:
        self.entries.append(entry)
        if not self.leads and entry.leads:
            self.leads, self.place = True, place

    def typed_words(self, name: str) -> list[Word]:
        """Return the row's words in a column, or none if the column holds text."""
        return [
            word
            for entry in self.entries
            if name in entry.cells and entry.bands.columns[name].type != "text"
            for word in entry.cells[name]
        ]


def join_rows(run: Sequence[Entry], spreadsheet_rows: bool) -> tuple[list[CellRow], list[Line]]:
    """Return the rows and figures of one printed table in order, and the lines that are neither.

    With `spreadsheet_rows`, a line of a grid or sheet is a row even if its numbers are blank.
    """
    run = [_notes_as_text(entry) if entry.table.notes and entry.role == "body" else entry for entry in run]
    groups = list(_group_entries(run, spreadsheet_rows))
    if run and run[0].table.wrap == "around":
        _move_text_to_nearest_row(groups)
    if run and run[0].table.notes:
        groups = _fold_notes(groups)
    items, unexplained = [], []
    groups.reverse()
    while groups:
        group = groups.pop()  # Popping frees each group's memory as the rows are made.
        first = group.entries[0]
        if first.role in ("carried", "subtotal", "total"):
            items.append((group.place, CellRow(first.role, first.table, _cells(group.entries))))
        elif group.leads or group.typed_words("balance"):
            items.append((group.place, CellRow(None, first.table, _cells(group.entries))))
        elif not first.table.notes:
            unexplained += [entry.line for entry in group.entries if _has_read_cell(entry)]
    items.sort(key=lambda pair: pair[0])
    return list(_with_dates_above(run, items)), unexplained


def _with_dates_above(run: Sequence[Entry], placed: Sequence[tuple[int, CellRow]]) -> Iterator[CellRow]:
    """Yield each row with the dates on the skipped and carried lines above it. Some banks print a day's date there."""
    names = [column.name for column in run[0].table.columns if column.inherit and column.type == "date"] if run else []
    start = 0
    for at, item in placed:
        above = {
            name: entry.line.cell(words)
            for entry in (run[start : at + 1] if names else ())
            if entry.role in ("skip", "carried")
            for name, words in entry.bands.cells(entry.line.phrases).items()
            if name in names and entry.bands.accepts(name, words)
        }
        yield item._replace(above=above) if above else item
        start = at + 1


def _group_entries(run: Sequence[Entry], spreadsheet_rows: bool) -> Iterator[_RowLines]:
    current: _RowLines | None = None
    previous: Line | None = None
    for place, entry in enumerate(run):
        if entry.role in ("carried", "subtotal", "total"):
            yield _RowLines([entry], place)
            current = current if entry.role == "carried" else None
        elif entry.role == "body":
            if current and current.leads and entry.table.wrap == "below" and (names := _overrun_columns(entry)):
                entry = _as_text(entry, names)
            near = current and (entry.table.notes or are_adjacent(previous or entry.line, entry.line))
            own_row = spreadsheet_rows and entry.line.ruled and not _continues_split_row(entry, current)
            if current is None or not near or own_row or _opens_row(entry, current):
                current = _RowLines([], place, leads=own_row)
                yield current
            current.add(entry, place)
        previous = entry.line if entry.role in ("body", "skip") else None


def _overrun_columns(entry: Entry) -> list[str]:
    """Return the numeric columns into which a line of text overflows, as "for the year 2025" may into a quantity."""
    columns = entry.bands.columns
    names = [name for name in entry.cells if columns[name].type not in ("text", "date") and name != "balance"]
    if not names or entry.leads or entry.has_date:
        return []
    starts = [phrase[0] for phrase in entry.line.phrases]
    return [] if any(entry.cells[name][0] in starts for name in names) else names


def _opens_row(entry: Entry, current: _RowLines) -> bool:
    if current.leads and (
        entry.leads
        or (entry.table.wrap == "above" and set(entry.cells) != {"balance"} and not _ends_date(entry, current))
    ):
        return True
    for name in entry.cells:
        type = entry.bands.columns[name].type
        if type == "date":
            if (current.leads or current.typed_words(name)) and not _ends_date(entry, current):
                return True
        elif type != "text" and current.typed_words(name):
            return True
    return False


def _ends_date(entry: Entry, current: _RowLines) -> bool:
    """Return whether this line's date cell continues a date that is stacked over several lines."""
    for name, words in entry.cells.items():
        if entry.bands.columns[name].type == "date" and (so_far := current.typed_words(name)):
            accepts = entry.bands.accepts
            return accepts(name, [*so_far, *words]) or not (accepts(name, so_far) or accepts(name, words))
    return False


def _continues_split_row(entry: Entry, current: _RowLines | None) -> bool:
    """Return whether the line is the rest of a grid row that a page break cut.

    Such a line is the first on its page, and has no numbers and no first cell.
    """
    if current is None or current.entries[-1].line.page is entry.line.page:
        return False
    return not entry.leads and entry.bands.bands[0].column.name not in entry.cells


def _move_text_to_nearest_row(groups: list[_RowLines]) -> None:
    """Move each line of text to the row with the nearest amount, above or below, as vertically centred cells need."""
    rows = [group for group in groups if group.leads]
    anchors = [next(entry.line for entry in group.entries if entry.leads or entry.line.ruled) for group in rows]
    on_page: dict[int, list[int]] = {}
    for index, anchor in enumerate(anchors):
        on_page.setdefault(anchor.page.number, []).append(index)
    for group in groups:
        for entry in [entry for entry in group.entries if entry.is_text and not entry.leads]:
            line = entry.line
            nearest = min(
                on_page.get(line.page.number, ()), key=lambda at: abs(anchors[at].top - line.top), default=None
            )
            if nearest is None or rows[nearest] is group:
                continue
            if are_adjacent(*sorted((anchors[nearest], line), key=lambda line: line.top)):
                group.entries.remove(entry)
                rows[nearest].entries.append(entry)
    for group in rows:
        group.entries.sort(key=lambda entry: (entry.line.page.number, entry.line.top))
    groups[:] = [group for group in groups if group.entries]


def _notes_as_text(entry: Entry) -> Entry:
    """Return the entry with any words in its numeric columns moved to the description, for a table with notes."""
    columns = entry.bands.columns
    wordy = [
        name
        for name, words in entry.cells.items()
        if not entry.bands.accepts(name, words) and any(map(str.isalpha, text_of(words)))
        # A date that cannot be read must not leave a blank, to be filled from the row above.
        if not (columns[name].inherit and entry.has_amount and any(map(str.isdigit, text_of(words))))
    ]
    if not wordy:
        return entry
    return _as_text(entry, wordy if entry.leads and not any(columns[name].leads for name in wordy) else None)


def _fold_notes(groups: list[_RowLines]) -> list[_RowLines]:
    """Return the groups with each one that has no amount joined to the row before it, as a note."""
    kept: list[_RowLines] = []
    for group in groups:
        if kept and kept[-1].leads and not group.leads and group.entries[0].role == "body":
            kept[-1].entries += [_as_text(entry) for entry in group.entries]
        else:
            kept.append(group)
    return kept


def _as_text(entry: Entry, names: Sequence[str] | None = None) -> Entry:
    """Return the entry with the words of these columns, or of all that are not text, moved into the description."""
    columns = entry.bands.columns
    moved = names or [name for name in entry.cells if columns[name].type != "text"]
    texts = [name for name, column in columns.items() if column.type == "text" and not column.ignore]
    if not moved or not texts:
        return entry
    target = "description" if "description" in texts else texts[0]
    text: list[Word] = [word for name in (target, *moved) for word in entry.cells.get(name, ())]
    cells = {name: words for name, words in entry.cells.items() if name not in moved}
    return entry._replace(cells=cells | {target: tuple(sorted(text, key=lambda word: word.x0))})


def _has_read_cell(entry: Entry) -> bool:
    return any(not entry.bands.columns[name].ignore for name in entry.cells)


def _cells(entries: Sequence[Entry]) -> dict[str, Cell]:
    cells: dict[str, Cell] = {}
    for entry in entries:
        columns = entry.bands.columns
        for name, words in entry.cells.items():
            if columns[name].ignore:
                continue
            cell = entry.line.cell(words)
            if above := cells.get(name):
                box = enclose((above.box, cell.box)) if above.page == cell.page else above.box
                cell = above._replace(text=f"{above.text} {cell.text}", box=box, stored=None)
            cells[name] = cell
    return cells
