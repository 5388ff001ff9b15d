"""Join a table's lines into rows."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import groupby
from operator import itemgetter
from types import MappingProxyType
from typing import NamedTuple

from ..templating.model import Table, Template
from ..validators.records import Cell, FigureKind, enclose
from .bands import Cells
from .blocks import Block, Grouping
from .descriptions import share_text
from .entries import Entry
from .foreign import restated_columns
from .lines import Line
from .notices import sort_leftovers
from .overruns import as_text, notes_as_text, overrun_columns, second_dates
from .watermarks import is_in_margin

OTHER_TEXT = "other text"
"""A row keeps a second date or a foreign amount in the cell of this name, which no column can have."""


class CellRow(NamedTuple):
    """A row of a table, or a line of carried figures or totals, is held as its cells by column name."""

    role: FigureKind | None
    """This is the kind of figure that the line prints, or None if it is a row."""
    table: Table
    cells: Mapping[str, Cell]
    above: Mapping[str, Cell] = MappingProxyType({})
    """The row may inherit these dates, which stand on skipped and carried lines since the row before."""


class JoinedRows(NamedTuple):
    items: Sequence[CellRow]
    """These are the rows and figures of one printed table, in order."""
    set_aside: Sequence[Line]
    """These lines are text that belongs to no row, such as titles and notices."""
    unexplained: Sequence[Line]
    """These lines belong to no row, and may be one."""


def join_rows(run: Sequence[Entry], template: Template) -> JoinedRows:
    """Return what the lines of one printed table are."""
    if run and run[0].table.notes:
        run = [notes_as_text(entry) if entry.role == "body" else entry for entry in run]
    grouping, margin = _group(run, template)
    text = [*margin, *share_text(grouping, template.rules.newest_first)]
    blocks = _fold_notes(grouping.blocks) if run and run[0].table.notes else grouping.blocks
    items, rows, others = [], [], []
    for block in (*blocks, *grouping.carried):
        first = block.entries[0]
        if first.role in ("carried", "subtotal", "total"):
            items.append((block.place, CellRow(first.role, first.table, _cells(block))))
        elif block.leads or block.typed_words("balance"):
            items.append((block.place, CellRow(None, first.table, _cells(block))))
            rows.append(block)
        else:
            others.append(block)
    aside, unexplained = sort_leftovers(run, rows, others, text, template) if others or text else ([], [])
    items.sort(key=itemgetter(0))
    lines = [entry.line for entry in aside]
    return JoinedRows(_with_dates_above(run, items, lines), lines, [entry.line for entry in unexplained])


def _group(run: Sequence[Entry], template: Template) -> tuple[Grouping, list[Entry]]:
    """Return the run's blocks, and the lines in the margin."""
    grouping, margin = Grouping(), []
    sheet = template.kind == "table"
    seconds = set() if sheet else second_dates(run)
    for place, entry in enumerate(run):
        if entry.role != "body":
            grouping.pass_over(entry, place)
            continue
        if len(entry.cells) == 1 and not sheet and is_in_margin(entry):
            margin.append(entry)
            grouping.previous = None
            continue
        block = grouping.approach(entry)
        if entry.leads and entry.has_date:
            grouping.add(entry, place, sheet and entry.line.ruled)
        elif block and place in seconds:
            grouping.attach_other_text(entry, place, ["date"])
        elif block and block.leads and (names := restated_columns(run, place, block, template)):
            grouping.attach_other_text(entry, place, names)
        else:
            if not entry.is_text and (names := overrun_columns(run, place, block, template)):
                entry = as_text(entry, names)
            # A line of a grid or sheet is a row even if its numbers are blank.
            grouping.add(entry, place, sheet and entry.line.ruled and not _continues_split_row(entry, grouping.open))
    return grouping, margin


def _with_dates_above(
    run: Sequence[Entry], placed: Sequence[tuple[int, CellRow]], set_aside: Sequence[Line]
) -> list[CellRow]:
    """Return each row with the dates on the lines above it that are no rows. Some banks print a day's date there."""
    names = [column.name for column in run[0].table.columns if column.inherit and column.type == "date"] if run else []
    aside = set(map(id, set_aside))
    items, places = [item for _, item in placed], [place for place, _ in placed]
    for place, entry in enumerate(run if names else ()):
        if (entry.role in ("skip", "carried") or id(entry.line) in aside) and (at := bisect_left(places, place)) < len(
            items
        ):
            cells = entry.bands.cells(entry.line.phrases).items()
            dates = {
                name: entry.line.cell(words)
                for name, words in cells
                if name in names and entry.bands.accepts(name, words)
            }
            if dates:
                items[at] = items[at]._replace(above={**items[at].above, **dates})
    return items


def _continues_split_row(entry: Entry, current: Block | None) -> bool:
    """Return whether the line is the rest of a grid row that a page break cut.

    Such a line is the first on its page, and has no numbers and no first cell.
    """
    if current is None or current.entries[-1].line.page is entry.line.page:
        return False
    return not entry.leads and entry.bands.bands[0].column.name not in entry.cells


def _fold_notes(blocks: list[Block]) -> list[Block]:
    """Return the blocks with each one that has no amount joined to the row before it, as a note."""
    kept: list[Block] = []
    for block in blocks:
        if kept and kept[-1].leads and not block.leads and block.entries[0].role == "body":
            kept[-1].entries += [as_text(entry) for entry in block.entries]
        else:
            kept.append(block)
    return kept


def _cells(block: Block) -> dict[str, Cell]:
    """Return each column's words in the block as one cell."""
    entries = block.entries
    if entries[0].line.page is entries[-1].line.page:
        cells = _cells_on_one_page(entries)
    else:
        cells = {}
        for _, own in groupby(entries, lambda entry: id(entry.line.page)):
            for name, cell in _cells_on_one_page(list(own)).items():
                cells[name] = joined_cells(cells[name], cell) if name in cells else cell
    if block.other_text:
        cells[OTHER_TEXT] = reduce(joined_cells, block.other_text)
    return cells


def _cells_on_one_page(entries: Sequence[Entry]) -> dict[str, Cell]:
    columns: Cells = {}
    for entry in entries:
        ignored = entry.bands.ignored
        for name, words in entry.cells.items():
            if name not in ignored:
                columns[name] = columns[name] + words if name in columns else words
    return dict(zip(columns, map(entries[0].line.cell, columns.values()), strict=True))


def joined_cells(above: Cell, below: Cell) -> Cell:
    box = enclose((above.box, below.box)) if above.page == below.page else above.box
    return above._replace(text=f"{above.text} {below.text}", box=box, stored=None)
