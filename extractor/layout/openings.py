"""Recognise the lines that open a table: a section's title, a header, both, or else its first row."""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from ..templating.labels import any_of
from ..templating.model import Table, Template
from ..validators.records import Box, Cell
from . import header
from .bands import Bands
from .entries import classify, find_standalone_label
from .extent import begins_rows
from .lines import Line, make_line, text_of

HEADER_REACH = 6
"""At most this many lines lie between a section's title and its header."""
ROW_REACH = 8
"""The amount of a table's first row is among this many of its lines."""
SAMPLE_LINES = 500
"""This many lines show which words of a header are rare among the rows."""


class Opening(NamedTuple):
    """An opening is the lines that start a table: its title from `first` to `header`, and its header up to `end`."""

    table: Table
    zones: Sequence[Bands | None]
    """Each of the table's zones has its bands here, or None if it prints no header."""
    first: int
    header: int
    end: int
    unnamed: Sequence[Cell] = ()


class OpeningFinder:
    def __init__(self, lines: Sequence[Line], template: Template, fits: Mapping[int, tuple[float, float]], pages: int):
        self._lines, self._fits, self._pages = lines, fits, pages
        self._tables, self._notation = template.tables, template.notation
        self._cues = {table.name: header.first_words_label(table) for table in self._tables}
        self.candidates = _candidates(lines, self._tables)
        """An opening can start only at the lines with these indexes."""
        self._headers: dict[tuple[str, int], Opening | None] = {}
        self._known: header.HeaderCache = {}
        self._measured: dict[tuple[str, int, tuple[float, float]], Bands] = {}
        self._bare = [table for table in self._tables if not table.start and not table.has_header]

    def allows(self, table: Table, line: Line) -> bool:
        """Return whether the template allows the table on this line's page."""
        number = line.page.number
        return not table.pages or number in table.pages or number - self._pages - 1 in table.pages

    def at(self, at: int, current: Table | None, last: Opening | None) -> Opening | None:
        """Return the opening that starts at the line with this index, or None."""
        if at not in self.candidates:
            return None
        line = self._lines[at]
        tables = [table for table in self._tables if self.allows(table, line)]
        titled = self._table_with_title(line, tables)
        if titled and (opening := self._open_section(titled, at, last, current)):
            return opening
        if current and current.ignore:
            return None
        candidates = ([current] if current else []) + [table for table in tables if not table.start]
        return next(filter(None, (self._header(table, at) for table in candidates)), None)

    def at_first_row(self, at: int, ended: Sequence[Table]) -> Opening | None:
        """Return the opening of a table with no title and no header, if its rows begin at this line.

        The tables in `ended` have ended on this page, and do not take up the lines after their own end.
        """
        line = self._lines[at]
        for table in self._bare:
            if self.allows(table, line) and table not in ended:
                bands = self._bands(table, None, line)
                lines = takewhile(lambda other: other.page is line.page, self._lines[at : at + ROW_REACH])
                parts = (part for other in lines if (part := in_zone(other, table.zones[0] if table.zones else None)))
                if begins_rows(classify(table, bands, part, self._notation) for part in parts):
                    return Opening(table, [bands] * (len(table.zones) or 1), at, at, at)
        return None

    def _table_with_title(self, line: Line, tables: Sequence[Table]) -> Table | None:
        """Return the table whose title the line prints. With an amount beside it, the title is only in a summary."""
        found = [
            (len(text_of(match.words)), -index, table)
            for index, table in enumerate(tables)
            if table.start
            for match in line.find(table.start)
            if match.open or not self._notation.is_prose(text_of(match.head))
            if table.ignore or not any(self._is_money(text_of(phrase)) for phrase in (match.tail, *match.after))
        ]
        return max(found)[2] if found else None

    def _is_money(self, text: str) -> bool:
        return not text.isdigit() and self._notation.accepts("amount", text)

    def _open_section(self, table: Table, at: int, last: Opening | None, current: Table | None) -> Opening | None:
        line = self._lines[at]
        alone = bool(find_standalone_label(line, table.start, self._notation))
        if table.ignore:
            return Opening(table, (), at, at + 1, at + 1) if alone else None
        if not table.has_header:
            return Opening(table, [self._bands(table, None, line)] * (len(table.zones) or 1), at, at + 1, at + 1)
        earlier = last.zones[0] if last and last.table.columns == table.columns else None
        for below in range(at, min(at + HEADER_REACH + 1, len(self._lines))):
            if opening := self._header(table, below):
                return opening._replace(first=at)
            if below > at and self._table_with_title(self._lines[below], self._tables):
                return None
            if earlier and below > at and classify(table, earlier, self._lines[below], self._notation).has_amount:
                # Sections may share one header, printed above the first of them.
                shares = last and alone and last.table.zones == table.zones and (current or table is not last.table)
                return Opening(table, last.zones, at, at + 1, at + 1) if last and shares else None
        return None

    def _header(self, table: Table, at: int) -> Opening | None:
        if (table.name, at) not in self._headers:
            lines = self._lines[at : at + header.MAX_LINES]
            if not (header.may_hold_header(table, lines) and table.has_header and lines[0].has(self._cues[table.name])):
                return None
            self._headers[table.name, at] = self._find_header(table, at)
        return self._headers[table.name, at]

    def _find_header(self, table: Table, at: int) -> Opening | None:
        lines = self._lines[at : at + header.MAX_LINES]
        zones: list[Bands | None] = []
        unnamed: list[Cell] = []
        end = at
        for zone in table.zones or (None,):
            parts = [(index, part) for index, line in enumerate(lines) if (part := in_zone(line, zone))]
            begins = parts and parts[0][0] == 0
            found = header.find_header(table, [part for _, part in parts], self._known) if begins else None
            zones.append(found and self._bands(table, found, lines[0]))
            if found:
                end = max(end, at + parts[found.lines - 1][0] + 1)
                unnamed += [lines[0].cell(phrase) for phrase in found.unnamed]
        return Opening(table, zones, at, at, end, unnamed) if end > at else None

    def _bands(self, table: Table, found: header.Header | None, line: Line) -> Bands:
        """Return the table's bands on this line's page. Pages that repeat a header in its place share them."""
        fit = self._fits.get(line.page.number, (1.0, 0.0))
        if (key := (table.name, id(found), fit)) not in self._measured:
            self._measured[key] = header.bands_of(table, found, fit, self._notation)
        return self._measured[key]


def _candidates(lines: Sequence[Line], tables: Sequence[Table]) -> set[int]:
    """Return the indexes of the lines that may hold a title or begin a header. This quick test rules out most lines."""
    texts = [line.squeezed for line in lines]
    sample = "".join(texts[:SAMPLE_LINES])
    keys = any_of(header.rarest_words_label(table, sample) for table in tables).indexes_in(texts)
    near = {at - above for at in keys for above in range(min(header.MAX_LINES, at + 1))}
    cue = any_of(map(header.first_words_label, tables))
    titles = any_of(table.start for table in tables).indexes_in(texts)
    return {at for at in near if cue.may_stand_in(texts[at])}.union(titles)


def in_zone(line: Line, zone: Box | None) -> Line | None:
    """Return the part of a line that lies in a zone, or None. The zone is given in fractions of the page."""
    if zone is None:
        return line
    page = line.page
    if not zone[1] <= (line.top + line.bottom) / 2 / page.height <= zone[3]:
        return None
    left, right = zone[0] * page.width, zone[2] * page.width
    phrases = [tuple(word for word in phrase if left <= (word.x0 + word.x1) / 2 < right) for phrase in line.phrases]
    return make_line(page, [phrase for phrase in phrases if phrase]) if any(phrases) else None
