"""Walk each column of numbers for runs that may be an invoice's rows, and find quantity x price within them."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, cached_property
from itertools import chain, combinations, islice, permutations, product, takewhile
from typing import NamedTuple

from ..layout.alignment import Span, align, column_of, overlap
from .headers import header_above
from .pieces import CutLine, Piece, gap

MOST_STARTS = 30
"""The first row is among the first so many lines with money."""
ROW_LINES = 12
"""A row takes at most this many lines."""
MOST_ENDS = 12
"""A run is tried with this many of its first possible ends, and this many of its last."""
MOST_LEFT_OUT = 200
"""So many amounts are enough to show that a run leaves rows out."""
SAMPLE_ROWS = 24
"""So many rows are enough to tell which columns multiply."""
HEADER_DIGITS = 6
"""Headings may name a rate or a year. Lines with more digits than this are no header."""
SAME_INDENT = 2
"""In points."""
LONGEST_AMOUNT = 9
"""A number of more digits than this, with no decimals or currency, is a reference."""
PRICE_UNITS = (1, 100, 1000)
"""A price may be for this many pieces."""


class Product(NamedTuple):
    """These are the indexes of the columns whose product is the amount. A price less a discount needs no quantity."""

    quantity: int | None
    price: int
    discount: int | None = None


def may_be_amount(piece: Piece) -> bool:
    """Return whether the piece is money at an end of its phrase, or a number alone, which may lack its decimals."""
    if piece.is_money or not piece.number:
        return piece.is_money and (piece.first or piece.last)
    plain = piece.number.symbol != "%" and len(piece.number.digits) <= LONGEST_AMOUNT
    return plain and piece.first and piece.last and unit_of(piece.size) >= Decimal("0.01")


def unit_of(number: Decimal) -> Decimal:
    """Return the value of the number's last printed digit."""
    return Decimal(1).scaleb(int(number.as_tuple().exponent))


class Cells:
    """This tells which other numbers belong to the row of an amount, and which rows look alike."""

    def __init__(self, lines: Sequence[CutLine], no_rows: Set[int] = frozenset()) -> None:
        self.lines, self.no_rows = lines, no_rows
        # The runs overlap, so each answer is wanted many times.
        self.beside, self.column, self.main_line = cache(self._beside), cache(self._column), cache(self._main_line)
        self.by_column, self.products = cache(self._by_column), cache(self._products)
        possible = (line for line in lines if line.at not in no_rows)
        self._amounts = [amounts for line in possible if (amounts := list(filter(may_be_amount, line.pieces)))]

    def _main_line(self, amount: Piece) -> CutLine:
        """Return the line with the row's other numbers. An amount may be set a little below them."""
        own, upper = self.lines[amount.at], self.lines[max(amount.at - 1, 0)]
        free = upper is not own and all(piece.x1 < amount.x0 for piece in upper.pieces) and gap(upper, own) < 0.5
        return upper if free and len(_numbers(upper)) > 1 and len(_numbers(own)) < 3 and not own.texts else own

    def _beside(self, amount: Piece) -> list[Piece]:
        return [piece for piece in _numbers(self.main_line(amount)) if piece is not amount]

    def _by_column(self, columns: tuple[Span, ...], row: Piece) -> dict[int, Piece]:
        found = ((column_of(columns, cell.span), cell) for cell in self.beside(row))
        return {at: cell for at, cell in found if at is not None}

    def _products(self, columns: tuple[Span, ...], row: Piece) -> list[Product]:
        return list(dict.fromkeys(products(row, self.by_column(columns, row))))

    def _column(self, span: Span) -> list[Piece]:
        found = ([piece for piece in line if piece.x0 < span[1] and span[0] < piece.x1] for line in self._amounts)
        return [max(pieces, key=lambda piece: overlap(piece.span, span)) for pieces in found if pieces]

    def is_product(self, amount: Piece) -> bool:
        """Return whether the amount ends a line of words, a quantity and a price, as any row might."""
        factors = [cell for cell in self.beside(amount) if cell.x0 < amount.x0 and cell.first and not is_percent(cell)]
        holds = any(one.size * other.size == amount.size for one, other in combinations(factors, 2))
        return holds and bool(amount.size) and bool(self.main_line(amount).texts)

    def is_twin(self, row: Piece, other: Piece) -> bool:
        return self.alike(row, other) and self.same_indent(row, other)

    def same_indent(self, one: Piece, other: Piece) -> bool:
        return abs(self.main_line(one).pieces[0].x0 - self.main_line(other).pieces[0].x0) < SAME_INDENT

    def same_text_indent(self, one: Piece, other: Piece) -> bool:
        """Return whether two lines begin their words at one place, even if only one has a quantity before them."""
        texts, others = self.main_line(one).texts, self.main_line(other).texts
        return self.same_indent(one, other) or bool(texts and others and abs(texts[0].x0 - others[0].x0) < SAME_INDENT)

    def alike(self, row: Piece, other: Piece) -> bool:
        """Return whether the other has numbers under half of the row's, or has its indent if the row has none."""
        cells = [cell for cell in self.beside(row) if cell.first]
        shared = sum(any(overlap(cell.span, each.span) > 0 for each in self.beside(other)) for cell in cells)
        return 2 * shared >= len(cells) if cells else self.same_indent(row, other)


def _numbers(line: CutLine) -> list[Piece]:
    return [piece for piece in line.pieces if piece.number and (piece.first or piece.last or piece.is_money)]


@dataclass(frozen=True, eq=False)
class Run:
    """A run is a stretch of one column, taken as the amounts of an invoice's rows."""

    cells: Cells
    rows: Sequence[Piece]
    sums: Sequence[Piece]
    """These stand among the rows, and add up a section or all the rows so far."""
    asides: Sequence[Piece]
    """These stand among the rows and are parts of one, as a levy that its price includes is."""
    total: Decimal
    alike: Set[Piece]
    """These are the amounts, in the run or after it, whose lines look like the first row."""

    @cached_property
    def end(self) -> int:
        """This is the index of the last line with an amount of the run's."""
        return max(piece.at for piece in (self.rows[-1], *self.sums[-1:], *self.asides[-1:]))

    @cached_property
    def left_out(self) -> list[Piece]:
        """These are the column's other amounts, above and below the run and within it."""
        first, own = self.rows[0], {*self.rows, *self.sums}
        column = self.cells.column(first.span)
        others = (piece for piece in column if piece not in own and (piece.is_money or not first.is_money))
        return list(islice(others, MOST_LEFT_OUT))

    @cached_property
    def missed_rows(self) -> list[Piece]:
        """These amounts are left out, although the run's product holds on their lines."""
        best = self.product[0]
        found = ((piece, self.cells.products(self.columns, piece)) for piece in self.left_out)
        return [piece for piece, ways in found if best and any(way[:2] == best[:2] for way in ways)]

    @cached_property
    def header(self) -> list[CutLine]:
        main = self.cells.main_line(self.rows[0])
        before = takewhile(lambda piece: piece.at < main.at, self.cells.column(self.rows[0].span))
        above = [piece.at for piece in before if piece.is_money]
        header = header_above(self.cells.lines, [*main.pieces, self.rows[0]], max(above, default=-1) + 1)
        return [] if sum(char.isdigit() for line in header for char in line.line.text) > HEADER_DIGITS else header

    @cached_property
    def columns(self) -> tuple[Span, ...]:
        """These are the columns of the rows' other numbers."""
        return tuple(align(cell.span for row in self.rows[:SAMPLE_ROWS] for cell in self.cells.beside(row)))

    def looks_like_row(self, figure: Piece) -> bool:
        """Return whether the figure's line has the rows' date, or their indent and their other numbers."""
        has_cells = any(cell.first and cell.last for cell in self.cells.beside(figure))
        return self.is_dated_alike(figure) or (has_cells and self.cells.is_twin(self.rows[0], figure))

    def is_dated_alike(self, figure: Piece) -> bool:
        """Return whether the figure's line begins with a date, as the last row does."""
        return all(self.cells.lines[each.at].pieces[0].formats for each in (figure, self.rows[-1]))

    def by_column(self, row: Piece) -> dict[int, Piece]:
        return self.cells.by_column(self.columns, row)

    @cached_property
    def product(self) -> tuple[Product | None, float]:
        """This is the product that holds in most rows, with the share of the rows in which some product holds."""
        sample = [row for row in self.rows[:SAMPLE_ROWS] if row.size]
        found = [self.cells.products(self.columns, row) for row in sample]
        votes = Counter(chain.from_iterable(found))
        factors = Counter(pair for each in found for pair in {one[:2] for one in each})
        # A position number may pass for a quantity of one, so of equals the column nearer to the amount wins.
        best = max(
            votes, key=lambda p: (factors[p[:2]], p.discount is not None, votes[p], p.quantity or 0), default=None
        )
        share = factors[best[:2]] / len(sample) if best else 0.0
        return (best, share) if share >= 0.5 else (None, 0.0)


def products(amount: Piece, cells: dict[int, Piece]) -> Iterator[Product]:
    """Yield each way in which a row's other numbers give its amount. Signs are ignored, as credit notes ignore them."""
    factors = {at: cell for at, cell in cells.items() if cell.x0 < amount.x0 and not is_percent(cell)}
    factors = {at: cell for at, cell in factors.items() if cell.first or cell.is_money}
    for (at, quantity), (price_at, price) in permutations([(None, None), *factors.items()], 2):
        if price is None or price_at is None or (quantity and _priciness(quantity) > _priciness(price)):
            continue
        count = quantity.size if quantity else Decimal(1)
        whole = count * price.size
        # The printed price may itself be rounded.
        slack = min(unit_of(amount.size), Decimal(1)) / 2 + min(count * unit_of(price.size), whole / 100) / 2
        if quantity and any(abs(whole / per - amount.size) <= slack / per + slack for per in PRICE_UNITS):
            yield Product(at, price_at)
            continue
        for off_at, off in cells.items():
            results = [whole * (1 - off.size / 100)] if quantity or is_percent(off) else []
            results += [whole - off.size, whole - count * off.size] if quantity and not is_percent(off) else []
            if off_at not in (at, price_at) and any(abs(result - amount.size) <= slack for result in results):
                yield Product(at, price_at, off_at)


def _priciness(cell: Piece) -> tuple[bool, bool, bool, float]:
    """Rank two factors. The price has a currency, or has no unit after it, or has decimals, or stands to the right."""
    return bool(cell.number and cell.number.symbol), cell.last, cell.is_money or unit_of(cell.size) < 1, cell.x0


def is_percent(piece: Piece) -> bool:
    return piece.number is not None and piece.number.symbol == "%"


def runs(cells: Cells) -> Iterator[Run]:
    """Yield every run that begins where a table could, and ends where one could."""
    lines = islice((line for line in cells.lines if line.money), MOST_STARTS)
    front = cells.lines[: max((line.at + 1 for line in lines), default=0)]
    continuing: set[Piece] = set()
    front = [line for line in front if line.at not in cells.no_rows]
    for first in (p for line in front for p in line.pieces if p not in continuing and _may_begin(cells, p)):
        column = [piece for piece in cells.column(first.span) if piece.at >= first.at]
        alike = {piece for piece in column if cells.alike(first, piece)}
        choices = [set(column), alike, {piece for piece in column if cells.same_indent(first, piece)}]
        if len(cells.beside(first)) > 1:
            continuing |= {
                piece for piece in alike & choices[-1] if cells.lines[piece.at].page > cells.lines[first.at].page
            }
        seen = set()
        for wanted, alike_sums in product(dict.fromkeys(map(frozenset, choices)), (False, True)):
            for run in _walk(cells, column, wanted, alike, alike_sums):
                if run.total and (key := (run.rows[-1], len(run.rows), run.total)) not in seen:
                    seen.add(key)
                    yield run


def _may_begin(cells: Cells, piece: Piece) -> bool:
    """A first row has words beside or just above it, and does not follow a row like itself."""
    if not may_be_amount(piece) or (piece is cells.lines[piece.at].pieces[0] and not cells.beside(piece)):
        return False
    if not any(text.x0 < piece.x0 for line in cells.lines[max(piece.at - 1, 0) : piece.at + 1] for text in line.texts):
        return False
    above = reversed(
        cells.lines[max(piece.at - ROW_LINES, 0) : piece.at] if cells.beside(piece) else [cells.lines[piece.at - 1]]
    )
    upper = next((each for line in above for each in line.pieces if overlap(each.span, piece.span) > 0), None)
    return not (
        upper
        and may_be_amount(upper)
        and upper.at < piece.at
        and cells.alike(upper, piece)
        and cells.alike(piece, upper)
    )


def _walk(
    cells: Cells, column: Sequence[Piece], wanted: Set[Piece], alike: Set[Piece], alike_sums: bool
) -> Iterator[Run]:
    """Yield the runs from the top of the column. With `alike_sums`, even a line like a row may be the sum of others."""
    rows: list[Piece] = []
    sums: list[Piece] = []
    asides: list[Piece] = []
    ends: dict[int, tuple[int, Decimal]] = {}  # By the number of rows: the next place in the column, and the sum.
    total = section = page = Decimal(0)
    since, width = 0, len(cells.beside(column[0]))
    for at, piece in enumerate(column):
        if rows and cells.lines[piece.at].page != cells.lines[rows[-1].at].page and piece.value != page:
            page = Decimal(0)
        plainer = piece not in alike or len(cells.beside(piece)) < min(width, 2)
        is_sum = piece.size and piece.value in (total, section, page) and (plainer or (alike_sums and since != 1))
        if rows and (is_sum or plainer or not width or piece.at > rows[-1].at + 1):
            ends.setdefault(len(rows), (at, total))
        if is_sum:
            sums.append(piece)
            section, since = Decimal(0), 0
        elif piece in wanted:
            rows.append(piece)
            total, section, page, since = total + piece.value, section + piece.value, page + piece.value, since + 1
        else:
            asides.append(piece)
    ends.setdefault(len(rows), (len(column), total))
    for count in dict.fromkeys([*list(ends)[:MOST_ENDS], *list(ends)[-MOST_ENDS:]]):
        (following, total), last = ends[count], rows[count - 1].at
        # The parts of the last row, and the sum of the last section, follow it directly.
        for piece in column[following : following + ROW_LINES]:
            is_part = piece in asides[1:] and piece.at == last + 1 and cells.same_indent(piece, asides[0])
            if not is_part and not (piece in sums[1:] and piece.value != total):
                break
            last = piece.at
        own_sums, own_asides = ([piece for piece in each if piece.at <= last] for each in (sums, asides))
        yield Run(cells, rows[:count], own_sums, own_asides, total, alike)
