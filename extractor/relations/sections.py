"""Part a dated table's lines into rows and figures, and its rows into sections."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from itertools import product, takewhile

from ..template.labels import squeeze
from .chains import Roles, roles_of
from .dated_tables import DatedTable, TableLine
from .pieces import CutLine, Piece, gap

ZERO = Decimal(0)
TITLE_REACH = 3
"""A title is at most so many lines above its header, or above its first row."""
TITLE_GAP = 0.9
"""In text heights. Text that has this much space above it does not continue the row before."""
TITLE_OUTDENT = 200
"""In points. Text that ends further left of the descriptions than this runs up the margin."""
TITLE_WORDS = 9
JOINED_SECTIONS = 4
"""A total is tried as the sum of up to so many sections, and then of all since the last total."""
TRAILING_ROWS = 8
"""Of the undated lines after a table's last date, at most so many are tried both as rows and as figures."""

IsFigure = Callable[[TableLine], bool]
"""Returns whether the line's label says that it is a total or a balance."""


@dataclass(eq=False)
class Section:
    """A section is a run of rows that have their signs in common."""

    table: DatedTable
    roles: Roles
    titles: Sequence[Piece]
    """Any of these texts above the section may be its title. The nearest comes first."""
    rows: list[TableLine] = field(default_factory=list)
    amounts: list[Decimal] = field(default_factory=list)
    total: TableLine | None = None

    @cached_property
    def net(self) -> Decimal:
        return sum(self.amounts, ZERO)

    @cached_property
    def rise(self) -> Decimal:
        """This much of the net raises the balance. A reversal counts on the side on which it is printed."""
        columns = [column for column, sign in self.roles.amounts.items() if sign > 0]
        if len(self.roles.amounts) == 2 and len(columns) == 1:
            return sum((self.roles.value(row.money[columns[0]]) for row in self.rows if columns[0] in row.money), ZERO)
        return sum((amount for amount in self.amounts if amount > 0), ZERO)

    @property
    def first(self) -> int:
        return self.rows[0].line.at

    @property
    def last(self) -> int:
        return self.rows[-1].line.at


@dataclass(frozen=True)
class TableReading:
    """This is one way to say which of a table's lines are rows, and which way their amounts go."""

    roles: Roles
    sections: Sequence[Section]
    peeled: Sequence[TableLine]
    """These dated lines were taken for figures. Each must turn out to be a balance or a total."""
    unread: int
    """So many lines with an amount stand between the rows, and are neither rows nor sums of them."""


def readings(table: DatedTable, lines: Sequence[CutLine], is_figure: IsFigure) -> Iterator[TableReading]:
    """Yield the ways to read a table, the plainest first."""
    titles = _titles(table, lines)
    choices = [(roles, {line: roles.amount(line) for line in table.lines}) for roles in roles_of(table)]
    seen: set[tuple[int, int, int, int]] = set()
    for (head, tail), undated_are_rows in product(_peelings(), (False, True)):
        for index, (roles, amounts) in enumerate(choices):
            valued = [line for line in table.lines if amounts[line] is not None]
            dated = [line for line in valued if line.dates]
            if len(dated) <= head + tail or (undated_are_rows and (tail or len(dated) == len(valued))):
                continue
            # A label that is a balance's once is a balance's wherever it stands.
            ends = [*dated[:head], *dated[len(dated) - tail :]]
            if any(roles.balance_of(line) not in (None, amounts[line]) and _sides(line, roles) == 1 for line in ends):
                continue  # An amount beside a different balance has moved that balance.
            wordings = {_wording(line) for line in ends} - {""}
            peeled = [line for line in dated if line in ends or _wording(line) in wordings] if ends else []
            trailing = [line.line.at for line in valued if line.line.at > dated[-1].line.at][:TRAILING_ROWS]
            for stop in [len(lines), *reversed(trailing)] if undated_are_rows else [0]:
                walk = _Walk(table, roles, titles, lines, is_figure, set(peeled), stop)
                reading = walk.read(amounts)
                rows = [row for section in reading.sections for row in section.rows]
                if rows and (key := (index, rows[0].line.at, rows[-1].line.at, len(rows))) not in seen:
                    seen.add(key)
                    yield reading


def _peelings() -> list[tuple[int, int]]:
    """Return how many dated lines at the table's head and tail may be figures, such as a dated opening balance."""
    return sorted(product(range(2), range(3)), key=sum)


def _sides(line: TableLine, roles: Roles) -> int:
    """Count the line's amounts that are not zero. A row has at most one."""
    return sum(bool(line.money[column].size) for column in roles.amounts if column in line.money)


def _wording(line: TableLine) -> str:
    return squeeze("".join(piece.text for piece in line.line.texts))


def sums_rows(line: TableLine, rows: Sequence[TableLine], roles: Roles) -> bool:
    """Return whether each amount on the line is the sum of its column over these rows."""
    columns = [column for column in roles.amounts if column in line.money]

    def total(column: int) -> Decimal:
        if roles.sign_column:
            return sum((roles.amount(row) or ZERO for row in rows), ZERO)
        return sum((roles.value(row.money[column]) for row in rows if column in row.money), ZERO)

    return bool(rows and columns) and all(line.money[column].size == abs(total(column)) for column in columns)


@dataclass
class _Walk:
    """Walks down a table. An undated line before the index `stop` is a row, unless it is a sum or is carried over."""

    table: DatedTable
    roles: Roles
    titles: Mapping[TableLine, Sequence[Piece]]
    lines: Sequence[CutLine]
    is_figure: IsFigure
    peeled: set[TableLine]
    stop: int

    def read(self, amounts: Mapping[TableLine, Decimal | None]) -> TableReading:
        sections: list[Section] = []
        is_open, unread, waiting = False, 0, 0
        titles: Sequence[Piece] = ()
        peeled: list[TableLine] = []
        balance = None
        for before, line, after in zip(
            [None, *self.table.lines], self.table.lines, [*self.table.lines[1:], None], strict=False
        ):
            titles = self.titles.get(line, titles)
            is_open = is_open and not (before and self._is_parted(before, line))
            amount, printed = amounts[line], self.roles.balance_of(line)
            if amount is None:
                is_open = is_open and (printed is None or balance in (None, printed))
                balance = printed
                continue
            if self._is_row(line, (before, after), sections, is_open):
                if not is_open or titles:
                    sections.append(Section(self.table, self.roles, titles))
                sections[-1].rows.append(line)
                sections[-1].amounts.append(amount)
                unread += waiting * is_open
                is_open, titles, waiting, balance = True, (), 0, printed
            elif _is_carried(line, (before, after)):
                continue
            elif count := self._summed(line, sections):
                self._join(sections, count).total, is_open = line, False
            else:
                waiting += 1
                peeled += [line] * bool(line.dates)
        return TableReading(self.roles, sections, peeled, unread)

    def _summed(self, line: TableLine, sections: Sequence[Section]) -> int:
        """Return how many of the last sections the line is the total of. What parted them was then no title."""
        untotalled = list(takewhile(lambda section: not section.total, reversed(sections)))
        for count in dict.fromkeys([*range(1, min(len(untotalled), JOINED_SECTIONS) + 1), len(untotalled)]):
            if sums_rows(line, [row for section in untotalled[:count] for row in section.rows], self.roles):
                return count
        return 0

    def _join(self, sections: list[Section], count: int) -> Section:
        first, *others = sections[-count:]
        for other in others:
            first.rows += other.rows
            first.amounts += other.amounts
        sections[-count:] = [first]
        return first

    def _is_row(
        self, line: TableLine, around: Sequence[TableLine | None], sections: Sequence[Section], is_open: bool
    ) -> bool:
        if line in self.peeled or _sides(line, self.roles) > 1:
            return False
        if line.dates:
            return not (self.is_figure(line) and self._summed(line, sections))
        if not is_open or line.line.at >= self.stop or self.is_figure(line) or _is_carried(line, around):
            return False
        if line in self.titles and not _sides(line, self.roles):
            return False  # It is the total of a section that has no rows.
        after = around[1]
        ends_section = after is None or after in self.titles or after.block is not line.block
        return not (ends_section and self.roles.balance not in line.money and self._summed(line, sections))

    def _is_parted(self, upper: TableLine, lower: TableLine) -> bool:
        """Return whether a summary or another table stands between two lines, as it does between two statements."""
        between = self.lines[upper.line.at + 1 : lower.line.at] if upper.block is not lower.block else ()
        outside = (line for line in between if not upper.block.start <= line.at < upper.line.at + TITLE_REACH)
        return any(piece.first and piece.last for line in outside for piece in line.money)


def _is_carried(line: TableLine, around: Sequence[TableLine | None]) -> bool:
    """Return whether the line's figure is repeated just over a page break."""
    sizes = [piece.size for piece in line.money.values()]
    over_the_break = (other for other in around if other and other.line.page != line.line.page and not other.dates)
    return any(sizes == [piece.size for piece in other.money.values()] for other in over_the_break)


def _titles(table: DatedTable, lines: Sequence[CutLine]) -> dict[TableLine, list[Piece]]:
    """Return the possible titles above each line that has some. A running head or a repeated title is none."""
    found: dict[TableLine, list[Piece]] = {}
    heads: set[str] = set()
    current: list[str] = []
    for upper, lower in zip([None, *table.lines], table.lines, strict=False):
        block, floor = lower.block, upper.line.at + 1 if upper else 0
        start = min(piece.at for piece in (*lower.dates.values(), *lower.money.values()))
        new_block = upper is None or upper.block is not block
        if not new_block and start == floor:
            continue
        under_header = lines[max(floor, block.start, start - TITLE_REACH) : start]
        top = block.header[0].at if block.header else block.start
        over_header = lines[max(floor, top - TITLE_REACH) : top] if new_block else []
        indent = next((piece.x0 for piece in lines[start].pieces if not piece.formats), 0.0)
        apart = [
            line
            for line in under_header
            if line.texts
            and (
                line.texts[0].x0 < indent - 1 < line.texts[0].x1 + TITLE_OUTDENT
                or gap(lines[line.at - 1], line) > max(TITLE_GAP, gap(line, lines[line.at + 1]) + 0.3)
            )
        ]
        nearby = [line for line in (*over_header, *apart) if line.page == lower.line.page and not line.money]
        pieces = [line.texts[0] for line in reversed(nearby) if line.texts and not line.pieces[0].formats]
        pieces = [piece for piece in pieces if len(piece.text.split()) <= TITLE_WORDS]
        keys = [squeeze("".join(filter(str.isalpha, piece.text))) for piece in pieces]
        if upper and upper.line.page != lower.line.page:
            if any(key.startswith(title) for key in keys for title in current):
                continue
            pieces = [piece for piece, key in zip(pieces, keys, strict=True) if key not in heads]
        if pieces:
            found[lower] = pieces
            current = [squeeze("".join(filter(str.isalpha, pieces[0].text)))]
        if new_block:
            page = (line for line in lines[max(top - 40, 0) : top] if line.page == lower.line.page)
            first = [line for line, _ in zip(page, range(TITLE_REACH), strict=False) if line.at < top - 1]
            heads |= {squeeze("".join(filter(str.isalpha, piece.text))) for line in first for piece in line.texts}
    return found
