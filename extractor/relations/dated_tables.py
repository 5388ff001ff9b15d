"""Find the tables whose rows have a date and an amount, and sort their figures into columns across pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from ..layout.alignment import Span, align, column_of, overlap
from .headers import Move, headed_cells, header_above, header_key, move_between, repeats, stay
from .pieces import CutLine, Piece

ROW_LINES = 6
"""A row's amount is at most so many lines under its date."""
SURE_HEADINGS = 3
"""Among a table's lines, new words are a new header only if they stand over so many cells, or over all."""


@dataclass(eq=False)
class Block:
    """The part of a table that lies on one page, under one print of its header or under none."""

    header: list[CutLine]
    start: int
    """The index of the first line after the header."""
    rows: list[CutLine]
    """The lines that begin with a date. There are none on a page that one day's rows fill."""
    end: int = 0
    move: Move = stay


@dataclass(eq=False, slots=True)
class TableLine:
    """A line with a number in one of its table's columns of money: a row, a balance or a total."""

    line: CutLine
    block: Block
    dates: dict[int, Piece]
    """By column. A date on an earlier line of the same row counts too."""
    money: dict[int, Piece]
    zone: int = 0


@dataclass(eq=False)
class DatedTable:
    blocks: list[Block]
    dates: list[Span] = field(default_factory=list)
    """The columns of dates, where they lie in the first block."""
    money: list[Span] = field(default_factory=list)
    lines: list[TableLine] = field(default_factory=list)

    @property
    def header(self) -> list[CutLine]:
        return self.blocks[0].header

    @property
    def zones(self) -> list[float]:
        """How far to the right each copy of the columns lies, where several are printed side by side."""
        return repeats(self.header)


def find_dated_tables(lines: Sequence[CutLine]) -> list[DatedTable]:
    tables: dict[str, DatedTable] = {}
    last: DatedTable | None = None
    for block in _blocks(lines):
        if block.header:
            last = tables.setdefault(header_key(block.header), DatedTable([]))
            block.move = move_between(block.header, last.header) if last.blocks else stay
        elif last := _continued(block, [*tables.values()], last):
            block.move = _shift(block, last)
        else:
            last = tables[str(block.start)] = DatedTable([])
        last.blocks.append(block)
    for table in tables.values():
        _find_columns(table, lines)
        table.lines = [each for block in table.blocks for each in _table_lines(table, block, lines)]
    return [table for table in tables.values() if table.lines]


def _date_cells(line: CutLine) -> list[Piece]:
    return [piece for piece in line.pieces if piece.formats and piece.first]


def _style(date: Piece) -> str:
    """Return what the dates of one column have in common: a month's name, or the mark between their parts."""
    return "MMM" if "MMM" in date.formats[0] else date.formats[0].lstrip("DMY")[:1]


def _row_cells(lines: Sequence[CutLine], line: CutLine) -> list[Piece]:
    """Return the cells of the row that begins at this line, or none if it has no date or never comes to an amount."""
    dates = _date_cells(line)
    if not dates:
        return []
    cells = [piece for piece in line.pieces if piece.first or piece.is_money]
    if any(piece.last or piece.first for piece in line.money):
        # A date after a label, with more labels and amounts beyond it, is a summary's.
        return cells if dates[0] is line.pieces[0] or len(line.texts) < 2 or len(cells) > 4 else []
    for lower in lines[line.at + 1 : line.at + ROW_LINES] if dates[0] is line.pieces[0] else ():
        outdented = lower.pieces and lower.pieces[0].x0 < dates[0].x1
        is_next_row = any(date.x0 < dates[-1].x1 for date in _date_cells(lower))
        if lower.page != line.page or is_next_row or (outdented and not lower.money):
            break
        if amounts := [piece for piece in lower.money if piece.first and piece.last and piece.x0 > dates[0].x1]:
            return [*cells, *amounts]
    return []


def _blocks(lines: Sequence[CutLine]) -> Iterator[Block]:
    known: set[str] = set()
    usual: list[CutLine] = []
    for _, group in groupby(lines, key=lambda line: line.page):
        page = list(group)
        blocks = list(_undated_start(page, usual))
        for line in page:
            if not (cells := _row_cells(lines, line)):
                continue
            date, current = _date_cells(line)[0], blocks[-1] if blocks else None
            floor = (current.rows or current.header)[-1].at + 1 if current else page[0].at
            header = header_above(lines, cells, floor) if floor < line.at else []
            parts = (header[start:end] for start in range(len(header)) for end in range(len(header), start, -1))
            header = next((part for part in parts if header_key(part) in known), header)
            earlier = _date_cells(current.rows[0] if current.rows else line) if current else []
            dated_alike = not earlier or _style(date) in map(_style, earlier)
            if header and known and dated_alike and not _is_sure(header, cells, known):
                header = []
            lines_up = any(overlap(one.span, other.span) > 0 for one in _date_cells(line)[:2] for other in earlier)
            if current and not header and (lines_up or date.x1 > earlier[0].x0):
                current.rows += [line] * (lines_up and dated_alike)
                continue
            known |= {header_key(header)} if header else set()
            usual = header or usual
            blocks.append(Block(header, header[-1].at + 1 if header else line.at if current else floor, [line]))
        for block, end in zip(
            blocks, [*((b.header or b.rows)[0].at for b in blocks[1:]), page[-1].at + 1], strict=False
        ):
            block.end = end
            yield block


def _undated_start(page: Sequence[CutLine], usual: Sequence[CutLine]) -> Iterator[Block]:
    """Yield a block if the last header is repeated on this page, over amounts whose date is on an earlier one."""
    texts = [line.line.text for line in usual]
    for at in range(len(page) - len(texts)) if usual else ():
        if all(page[at + index].line.text == text for index, text in enumerate(texts)):
            header, below = list(page[at : at + len(texts)]), page[at + len(texts) :][:ROW_LINES]
            if sum(bool(line.money) for line in below) > 1 and not any(line.dates for line in below):
                yield Block(header, header[-1].at + 1, [])
            return


def _is_sure(header: Sequence[CutLine], cells: Sequence[Piece], known: set[str]) -> bool:
    return header_key(header) in known or headed_cells(header, cells) >= min(SURE_HEADINGS, len(cells))


def _continued(block: Block, tables: Sequence[DatedTable], last: DatedTable | None) -> DatedTable | None:
    """Return the table that a block without a header goes on with: the last one, if its dates are written alike."""
    style = _style(_date_cells(block.rows[0])[0])
    for table in [last, *reversed(tables)] if last else []:
        earlier = next(each for each in reversed(table.blocks) if each.rows)
        alike = style in map(_style, _date_cells(earlier.rows[0]))
        if alike and earlier.rows[0].page < block.rows[0].page and len(earlier.rows) + len(block.rows) > 2:
            return table
    return None


def _shift(block: Block, table: DatedTable) -> Move:
    """Without a header, the columns have moved as far as the leftmost date has."""
    here, there = (min(_date_cells(row)[0].x0 for row in each.rows) for each in (block, table.blocks[0]))
    return stay if abs(here - there) < 1 else lambda span: (span[0] + there - here, span[1] + there - here)


def _placed(table: DatedTable, block: Block, piece: Piece, zones: Sequence[float]) -> tuple[int, Span]:
    """Return the piece's zone, and where it would lie in the first zone of the first block."""
    x0, x1 = block.move(piece.span)
    if len(zones) == 1:
        return 0, (x0, x1)
    left = min(line.pieces[0].x0 for line in table.header)
    zone = max(index for index, shift in enumerate(zones) if not index or x1 > left + shift)
    return zone, (x0 - zones[zone], x1 - zones[zone])


def _find_columns(table: DatedTable, lines: Sequence[CutLine]) -> None:
    """A column of dates or money is one that holds more of them than of text."""
    zones = table.zones
    dates, money, texts = [], [], []
    sample = table.blocks if len(table.blocks) < 12 else [*table.blocks[:9], *table.blocks[-3:]]
    rows, row_texts = {row.at for block in sample for row in block.rows}, list[Span]()
    for block in sample:
        if not block.rows:
            continue
        last = _last_of_day(lines, block)
        ends = (line.at for line in lines[last : block.end] if any(p.first and p.last for p in line.money))
        rest = [line for line in lines[next(ends, last) + 1 : block.end][:ROW_LINES] if line.money]
        for line in lines[block.rows[0].at : block.end]:
            within = line.at <= last or ((not rest or line.at < rest[0].at) and line.at < last + ROW_LINES)
            headed = not within and line in rest
            for piece in line.pieces if within or headed else ():
                placed = _placed(table, block, piece, zones)[1]
                if piece.is_money and (piece.first or piece.last):
                    if within or is_under(block.header, piece):
                        money.append(placed)
                elif within and piece.formats and piece.first:
                    dates.append(placed)
                elif within and line.at <= last and piece.is_text and any(map(str.isalpha, piece.text)):
                    texts.append(placed)
                    row_texts += [placed] if line.at in rows else []
    table.dates = [span for span in align(dates) if _count(span, dates) > _count(span, row_texts, margin=1)]
    table.money = [span for span in align(money) if _count(span, money) > _count(span, texts, margin=1)]


def _last_of_day(lines: Sequence[CutLine], block: Block) -> int:
    """Return the index of the last dated row, or of the last of many undated ones that follow it at its indent."""
    last = dated = block.rows[-1].at
    indents = [piece.x0 for piece in block.rows[-1].texts]
    for line in lines[last + 1 : block.end]:
        if line.at - last >= ROW_LINES:
            break
        if line.money and line.texts and any(abs(line.texts[0].x0 - x0) < 1 for x0 in indents):
            last = line.at
    return last if last - dated > 2 * ROW_LINES else dated


def is_under(header: Sequence[CutLine], piece: Piece) -> bool:
    return any(overlap(heading.span, piece.span) > 0 for line in header for heading in line.pieces)


def _count(column: Span, spans: Sequence[Span], margin: float = 0) -> int:
    return sum(overlap(column, span) > margin for span in spans)


def _table_lines(table: DatedTable, block: Block, lines: Sequence[CutLine]) -> Iterator[TableLine]:
    zones = table.zones
    styles = {_style(date) for row in (block.rows or table.blocks[0].rows)[:20] for date in _date_cells(row)}
    waiting: dict[int, Piece] = {}
    for line in lines[block.start : block.end]:
        found = [TableLine(line, block, {}, {}, zone) for zone in range(len(zones))]
        for piece in line.pieces:
            if piece.is_text or not (piece.first or piece.last):
                continue
            zone, span = _placed(table, block, piece, zones)
            if piece.formats:
                if piece.first and _style(piece) in styles and (column := column_of(table.dates, span)) is not None:
                    found[zone].dates.setdefault(column, piece)
            elif _may_be_amount(piece) and (column := column_of(table.money, span)) is not None:
                found[zone].money[column] = piece
        first = found[0]
        if first.money and not first.dates and waiting and line.at - min(p.at for p in waiting.values()) < ROW_LINES:
            first.dates = waiting
        waiting = {} if first.money else first.dates or waiting
        yield from (each for each in found if each.money)


def _may_be_amount(piece: Piece) -> bool:
    """In a column of money, a whole number that stands alone is an amount whose cents were left off."""
    number = piece.number
    if piece.is_money or number is None:
        return piece.is_money
    return piece.first and piece.last and number.symbol != "%" and piece.size == piece.size // 1 and piece.size < 10**7
