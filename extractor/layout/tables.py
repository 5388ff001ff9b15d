"""Walk a document's lines and find where each table starts, pauses at a page break, and ends."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from operator import itemgetter

from ..templating.model import Table, Template
from ..validators.records import Cell
from .bands import Bands
from .breaks import best_shift, count_lines_before_table, drop_small_print
from .entries import Entry, classify, find_standalone_label
from .extent import Stop, find_running_head, find_stop
from .lines import Line, make_line
from .openings import Opening, OpeningFinder, in_zone
from .watermarks import split_watermark, watermark_size

EARLIER_ENTRIES = 20
"""This many entries from the page before show how the table's rows are set."""
_ZONE = itemgetter(0)


@dataclass(slots=True)
class FoundTables:
    runs: list[list[Entry]] = field(default_factory=list)
    """Each run is the lines of one printed table, in reading order."""
    outside: list[tuple[Line, Bands | None]] = field(default_factory=list)
    """These lines are outside every table, each with the bands last in force. An ignored table's are left out."""
    undated: list[Entry] = field(default_factory=list)
    """These lines follow a table's rows, and lack only a date to be rows."""
    set_aside: list[Line] = field(default_factory=list)
    """These lines are watermarks, or follow a page's last row where no label ends the table."""
    unnamed: list[Cell] = field(default_factory=list)
    """The template neither maps nor ignores these printed headings."""


def find_tables(
    lines: Sequence[Line], template: Template, fits: Mapping[int, tuple[float, float]], pages: int
) -> FoundTables:
    """Return the lines sorted into tables. `fits` holds each page's scale and shift, and `pages` is their number."""
    reader = TableReader(template, fits, pages)
    reader.read(lines)
    return reader.found


class TableReader:
    def __init__(self, template: Template, fits: Mapping[int, tuple[float, float]], pages: int) -> None:
        self._finder = partial(OpeningFinder, template=template, fits=fits, pages=pages)
        self.notation = template.notation
        self.template = template
        self.has_summaries = template.kind != "table"
        """A statement or invoice prints sums around its rows. In any other table, a line with a number is a row."""
        self.found = FoundTables()
        self.last: Opening | None = None
        """This opened the current table, or the previous table if none is open."""
        self.table: Table | None = None
        self.zones: Sequence[Bands | None] = ()
        self.margin = 0.0
        """This is the left edge of the text on the page where the bands were measured."""
        self.block: list[tuple[int, Entry]] = []
        """These are the open table's entries since its last header or page break, each with its zone."""
        self.ended: list[Table] = []
        """These tables have ended on the current page."""
        self.at = 0

    def read(self, lines: Sequence[Line], following: Sequence[Line] = ()) -> None:
        """Read the next pages. A header may reach into the `following` lines, with which the next call begins."""
        self.lines = [*lines, *following]
        self.openings = self._finder(self.lines)
        first = 0
        for _, page in groupby([line.page.number for line in lines]):
            end = first + len(list(page))
            self._read_page(first, end)
            first = end
        self.at -= len(lines)

    def _read_page(self, first: int, end: int) -> None:
        margin = min([line.phrases[0][0].x0 for line in self.lines[first:end]])
        if self.table and not self.openings.allows(self.table, self.lines[first]):
            self.table = None
        if self.table and not self.table.ignore and self.at == first:
            self._resume(self.table, end, margin)
        self.ended = []
        watermark = watermark_size(self.lines[first:end]) if self.lines[first].page.method == "text" else None
        while self.at < end:
            if self.at in self.openings.candidates and (opening := self.openings.at(self.at, self.table, self.last)):
                self._open(opening)
                self.margin = margin
            else:
                if self.table is None and (opening := self.openings.at_first_row(self.at, self.ended)):
                    self._open(opening)
                    self.margin = margin
                self._read(self.lines[self.at], watermark)
                self.at += 1
        self._flush(at_foot=True)

    def _resume(self, table: Table, end: int, margin: float) -> None:
        """Pass over the head of a new page, up to its header or to the first line that is the table's."""
        opening = next(filter(None, (self.openings.at(at, table, self.last) for at in range(self.at, end))), None)
        stop = opening.first if opening else end
        lines = self.lines[self.at : stop]
        repeated = opening is not None and opening.table is table
        if not repeated and self.last:
            shift = best_shift(lines, self.last.zones, margin - self.margin)
            self.zones = [bands and bands.shifted(shift) for bands in self.last.zones]
        entries = [found[0][1] if (found := self._entries(table, line)) else None for line in lines]
        if self.has_summaries and not repeated:
            head, undated = find_running_head(list(filter(None, entries)), self._earlier())
            entries = [None if any(entry is other for other in head) else entry for entry in entries]
            self.found.undated += undated
        first = count_lines_before_table(entries, repeated)
        self._record_outside(lines[:first])
        self.at += first

    def _open(self, opening: Opening) -> None:
        self._flush(at_foot=False)
        if opening.table is not self.table:
            self.found.runs.append([])
        self.last, self.table, self.zones = opening, opening.table, opening.zones
        self.found.unnamed += opening.unnamed
        self._record_outside(self.lines[opening.first : opening.header])
        for bands in filter(None, self.zones):
            lines = self.lines[opening.header : opening.end]
            self.found.runs[-1] += [Entry("header", opening.table, bands, line, {}) for line in lines]
        self.at = opening.end

    def _read(self, line: Line, watermark: float | None) -> None:
        table = self.table
        if table is None:
            self._record_outside([line])
        elif table.ignore:
            if find_standalone_label(line, table.end, self.notation):
                self.table = None
        else:
            entries = self._entries(table, line)
            if watermark and entries and entries[-1][1].role == "body":
                rest, mark = split_watermark(line, watermark)
                if mark:
                    self.found.set_aside.append(mark)
                    entries = self._entries(table, rest) if rest else []
            if entries and entries[-1][1].role == "body":
                self.block += entries
            else:
                self._take_labelled(table, line, entries)

    def _take_labelled(self, table: Table, line: Line, entries: Sequence[tuple[int, Entry]]) -> None:
        """Take a line that is not plainly a row's. It may end the table, or lie outside all of its zones."""
        self.block += [(zone, entry) for zone, entry in entries if entry.role != "end"]
        if not entries or entries[-1][1].role == "end":
            self._record_outside([line])
        if entries and self._closes(entries[-1][1]):
            self._flush(at_foot=False, labelled=True)
            self.table = None
            self.ended.append(table)

    def _closes(self, entry: Entry) -> bool:
        return entry.role in ("total", "end") or bool(find_standalone_label(entry.line, entry.table.end, self.notation))

    def _entries(self, table: Table, line: Line) -> list[tuple[int, Entry]]:
        """Return the line's entry in each zone. A total runs from its label's zone to the last, and closes them all."""
        if not table.zones:
            only = self.zones[0]
            return [(0, classify(table, only, line, self.notation))] if only else []
        parts = [
            (zone, bands, in_zone(line, box))
            for zone, (box, bands) in enumerate(zip(table.zones, self.zones, strict=True))
        ]
        filled = [(zone, bands or next(filter(None, self.zones)), part) for zone, bands, part in parts if part]
        entries: list[tuple[int, Entry]] = []
        for index, (zone, bands, part) in enumerate(filled):
            for last in (filled[-1][1], bands):
                rest = make_line(line.page, [phrase for _, _, later in filled[index:] for phrase in later.phrases])
                whole = classify(table, last, rest, self.notation)
                labels = (table.end, table.skip, *table.figures.values())
                if whole.role != "body" and any(find_standalone_label(part, label, self.notation) for label in labels):
                    brought_forward = whole.role == "carried" and not self.block
                    return [*entries, (zone if brought_forward else len(parts), whole)]
            entries.append((zone, classify(table, bands, part, self.notation)))
        return entries

    def _flush(self, at_foot: bool, labelled: bool = False) -> None:
        """Move the block's entries to the current run. Zones that stand side by side are read one after the other.

        Unless a label ends the block, it ends where its rows stop.
        """
        if not self.block:
            return
        for _, pairs in groupby(sorted(self.block, key=_ZONE), key=_ZONE):
            entries = [entry for _, entry in pairs]
            stop = (
                find_stop(entries, self._earlier(), self.template)
                if self.has_summaries and not labelled
                else Stop(len(entries))
            )
            kept: Sequence[Entry] = entries[: stop.at]
            if kept and (at_foot or kept[-1].role == "body"):
                kept = drop_small_print(kept)
            self.found.undated += stop.undated
            self.found.runs[-1] += kept
            dropped = entries[len(kept) :]
            self.found.set_aside += [entry.line for entry in dropped if entry.role == "body"]
            self._record_outside([entry.line for entry in dropped])
        self.block = []

    def _earlier(self) -> list[Entry]:
        return self.found.runs[-1][-EARLIER_ENTRIES:]

    def _record_outside(self, lines: Sequence[Line]) -> None:
        bands = self.zones[0] if self.zones else None
        self.found.outside += [(line, bands) for line in lines]
