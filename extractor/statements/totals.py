"""Explain a statement's other figures by its rows: as sums of them, or as the balance at some point."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from itertools import accumulate, combinations, pairwise, product
from typing import Literal, NamedTuple

from ..judgement.pieces import Piece
from ..judgement.sheet import Sheet, is_amount
from ..tables.movements import Movement
from ..validators.records import ZERO

MOST_BOUNDS = 60
"""With more sections than this, only the sums of single ones and those from the first row on are tried."""
LONGEST_RUN = 150
LONGEST_SUMMARY = 9
"""A summary has at most this many figures between its two balances."""

Part = Literal["net", "in", "out", "both"]


class Entry(NamedTuple):
    """An entry is a movement that is a row, with its whole effect on the balance."""

    movement: Movement
    amount: Decimal


class Total(NamedTuple):
    figure: Piece
    part: Part
    """It sums these rows' amounts (net), those of one side, or their sizes (both)."""
    rows: range


class Sums:
    """The sums of an account's rows, in printed order."""

    def __init__(self, sheet: Sheet, entries: Sequence[Entry]) -> None:
        self._sheet, self._entries = sheet, entries
        amounts = [entry.amount for entry in entries]
        parts: dict[Part, list[Decimal]] = {
            "in": [max(amount, ZERO) for amount in amounts],
            "out": [min(amount, ZERO) for amount in amounts],
            "net": amounts,
            "both": [abs(amount) for amount in amounts],
        }
        self.running = {part: list(accumulate(values, initial=ZERO)) for part, values in parts.items()}
        self._lines = sorted(entry.movement.at for entry in entries)
        changes = (at for at, (one, other) in enumerate(pairwise(entries), 1) if one[0].section is not other[0].section)
        self.bounds = [0, *changes, len(entries)]
        self._between_bounds: dict[Decimal, tuple[Part, range]] = {}
        for rows in sorted(self._ranges(), key=len, reverse=True):
            for part in self.running:
                self._between_bounds.setdefault(abs(self.of(part, rows)), (part, rows))

    def of(self, part: Part, rows: range) -> Decimal:
        return self.running[part][rows.stop] - self.running[part][rows.start]

    def position(self, figure: Piece) -> int:
        """Return how many rows are printed above a figure."""
        return bisect_left(self._lines, figure.at)

    def total(self, figure: Piece) -> Total | None:
        """Return the rows that a figure sums: whole sections, or a run that ends or begins where it stands."""
        if not figure.size:
            return None
        if found := self._between_bounds.get(figure.size):
            return Total(figure, *found)
        position = self.position(figure)
        if not self.is_among_rows(figure):
            return None
        runs = [range(start, position) for start in range(position - 1, max(position - LONGEST_RUN, -1), -1)]
        runs += [range(position, end) for end in range(position + 1, min(position + LONGEST_RUN, len(self._lines) + 1))]
        return next(
            (Total(figure, *each) for each in product(self.running, runs) if abs(self.of(*each)) == figure.size), None
        )

    def sizes(self) -> Collection[Decimal]:
        return self._between_bounds.keys()

    def other_sums(self, opening: Decimal | None, closing: Decimal | None) -> set[Decimal]:
        """Return the sums that print a column as it stands, or that count a balance among the rows."""
        columns: dict[tuple[int, bool], Decimal] = defaultdict(Decimal)
        for movement, _ in self._entries:
            for figure in (
                piece for piece in {*movement.beside(self._sheet), movement.balance} if piece and piece.number
            ):
                columns[self._sheet.column_of[figure], False] += -figure.size if figure.has_minus else figure.size
                columns[self._sheet.column_of[figure], True] += figure.size
        sides = [abs(self.running[part][end]) for part in ("in", "out") for end in self.bounds]
        with_balances = {side + abs(balance) for side in sides for balance in (opening, closing) if balance}
        return {*map(abs, columns.values()), *with_balances, *(entry.movement.figure.size for entry in self._entries)}

    def _ranges(self) -> Iterator[range]:
        if len(self.bounds) <= MOST_BOUNDS:
            return (range(start, end) for start, end in combinations(self.bounds, 2))
        return (range(first, end) for start, end in pairwise(self.bounds) for first in (0, start))

    def is_among_rows(self, figure: Piece) -> bool:
        position = self.position(figure)
        return any(abs(line - figure.at) <= 6 for line in self._lines[max(position - 1, 0) : position + 1])


def summary_terms(sheet: Sheet, figures: Sequence[Piece], sums: Collection[Decimal], net: Decimal) -> set[Piece]:
    """Return the figures that stand together and break down a sum of the rows, as a summary's lines do."""
    loose = set(figures)
    groups = [*sheet.figure_columns, *([piece for piece in line if piece.number] for line in sheet.pieces)]
    terms: set[Piece] = set()
    for group in groups:
        for run in _runs([figure for figure in group if figure in loose and figure.size and is_amount(sheet, figure)]):
            for start, end in combinations(range(len(run) + 1), 2):
                part = run[start:end]
                if 1 < len(part) <= LONGEST_SUMMARY and not terms.issuperset(part) and _breaks_down(part, sums, net):
                    terms.update(part)
    return terms


def _runs(figures: Sequence[Piece]) -> Iterator[list[Piece]]:
    run: list[Piece] = []
    for figure in figures:
        if run and (figure.page != run[-1].page or figure.middle - run[-1].middle > 7 * figure.height or len(run) > 15):
            yield run
            run = []
        run.append(figure)
    yield run


def _breaks_down(figures: Sequence[Piece], sums: Collection[Decimal], net: Decimal) -> bool:
    if sum(figure.size for figure in figures) in sums:
        return True
    reached = {figures[0].size}
    for figure in figures[1:]:
        reached = {total + sign * figure.size for total in reached for sign in (1, -1)}
    return net in reached or -net in reached
