"""Find which columns of a table move a balance, and which way: b[i] - b[i-1] = ±a[i]."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import combinations, product

from ..layout.alignment import Span, align, column_of
from ..notation.signs import side_of_mark
from .dated_tables import ROW_LINES, DatedTable, TableLine, is_under
from .pieces import Piece

SAMPLE_LINES = 80
"""So many lines of a table are enough to tell its columns' roles."""
LONGEST_MARK = 8
"""In letters. A column of signs holds words such as Debit, and nothing longer."""


@dataclass(frozen=True)
class Roles:
    """One way to read a table's money. A positive amount raises the balance as it is printed without a sign."""

    amounts: Mapping[int, int]
    """The columns that move the balance, each with its sign."""
    balance: int | None = None
    credits_lower: bool = False
    """A credit's mark or a plus lowers the balance, as on a card, and a debit's mark raises it."""
    sign_column: Span | None = None
    negative_word: str = ""
    """The word in the column of signs that makes an amount negative."""
    newest_first: bool = False
    links: tuple[int, int] = field(default=(0, 0), compare=False)
    """How many steps from one balance to the next hold, and how many there are."""

    def value(self, piece: Piece) -> Decimal:
        return signed(piece, self.credits_lower)

    def amount(self, line: TableLine) -> Decimal | None:
        """Return how far the line moves the balance, or None if it has no amount."""
        parts = [sign * self.value(line.money[column]) for column, sign in self.amounts.items() if column in line.money]
        if not parts:
            return None
        total = sum(parts[1:], parts[0])
        return -total if self.sign_column and sign_word(line, self.sign_column) == self.negative_word else total

    def balance_of(self, line: TableLine) -> Decimal | None:
        return self.value(line.money[self.balance]) if self.balance in line.money else None


def signed(piece: Piece, credits_lower: bool) -> Decimal:
    return piece.size if piece.form == "1" else piece.size * sign_of_form(piece.form, credits_lower)


def sign_of_form(form: str, credits_lower: bool) -> int:
    """Return -1 for a minus or brackets. Marks, and a plus, go the way that `credits_lower` says."""
    if "-" in form or "(" in form:
        return -1
    side = side_of_mark(form.partition(" ")[2]) or side_of_mark(form[0]) * (form[0] == "D") or "+" in form
    return -side if side and credits_lower else side or 1


def sign_word(line: TableLine, column: Span) -> str:
    words = (word for word in line.line.line.words if column_of([column], line.block.move((word.x0, word.x1))) == 0)
    return " ".join(word.text for word in words)


def roles_of(table: DatedTable) -> list[Roles]:
    """Return the ways to read the table. Where a balance chain holds, they are those under which most of it does."""
    sample = table.lines[:SAMPLE_LINES]
    plain = list(_plain_roles(table, sample))
    chained = [
        _with_chain(roles, balance, newest_first, sample)
        for balance in range(len(table.money))
        for roles in plain
        if balance not in roles.amounts
        for newest_first in (False, True)
    ]
    best = max((roles.links[0] for roles in chained), default=0)
    holding = [roles for roles in chained if roles.links[0] == best and best and 2 * best >= roles.links[1]]
    dated = {column for line in sample if line.dates for column in line.money}
    holding = [roles for roles in holding if dated >= roles.amounts.keys()] or holding
    # One step may hold by chance, or because a total repeats a row.
    # Without a chain, each section gets a sign of its own later, so roles that only mirror others are left out.
    unmirrored = [roles for roles in plain if list(roles.amounts.values())[-1] > 0]
    return holding if holding and best > 1 else [*holding, *unmirrored]


def _plain_roles(table: DatedTable, sample: Sequence[TableLine]) -> Iterator[Roles]:
    """Yield every choice of one column of amounts, or of two that no row fills both of, with every choice of signs."""
    dated = [line for line in sample if line.dates]
    last = max((line.line.at for line in table.lines if line.dates), default=0)
    # An undated amount may be a row's if it stands among the rows, in a column that has a heading or a dated amount.
    filled = Counter(column for line in table.lines for column in line.money if line.dates)
    filled += Counter(
        column
        for line in sample
        for column, piece in line.money.items()
        if not line.dates and line.line.at < last + ROW_LINES and is_under(line.block.header, piece)
    )
    columns = sorted(filled, key=lambda column: (-filled[column], -column))
    pairs = [
        pair
        for pair in combinations(sorted(columns), 2)
        # A dated line of totals fills both.
        if sum(all(at in line.money and line.money[at].size for at in pair) for line in dated) <= (len(dated) > 1)
    ]
    marked = any(
        sign_of_form(piece.form, True) != sign_of_form(piece.form, False)
        for line in sample
        for piece in line.money.values()
    )
    for credits_lower in (False, True)[: 1 + marked]:
        for left, right in pairs:
            for signs in ((-1, 1), (1, -1), (1, 1)):
                yield Roles(dict(zip((left, right), signs, strict=True)), None, credits_lower)
        for column, sign in product(columns, (1, -1)):
            yield Roles({column: sign}, None, credits_lower)
    for span, words in _sign_columns(dated):
        for column, word in product(columns, words):
            if all(line.money[column].form == "1" for line in dated if column in line.money):
                yield Roles({column: 1}, sign_column=span, negative_word=word)


def _sign_columns(rows: Sequence[TableLine]) -> Iterator[tuple[Span, list[str]]]:
    """Yield each column in which the rows have one of two short words, with those words."""
    short = [
        row.block.move(piece.span)
        for row in rows
        for piece in row.line.pieces
        if piece.is_text and piece.first and piece.last and len(piece.text) <= LONGEST_MARK
    ]
    for span in align(short):
        words = [sign_word(row, span) for row in rows]
        kinds = sorted(set(words) - {""})
        if len(kinds) == 2 and words.count("") <= 2 and all(len(word) <= LONGEST_MARK for word in kinds):
            yield span, kinds


def _with_chain(roles: Roles, balance: int, newest_first: bool, lines: Sequence[TableLine]) -> Roles:
    held = steps = 0
    before: Decimal | None = None
    moved, rows = Decimal(0), 0
    for line in reversed(lines) if newest_first else lines:
        if (amount := roles.amount(line)) is not None:
            moved, rows = moved + amount, rows + 1
        if balance in line.money:
            printed = roles.value(line.money[balance])
            if before is not None and rows:
                held, steps = held + (bool(moved) and printed == before + moved), steps + 1
            before, moved, rows = printed, Decimal(0), 0
    return Roles(
        roles.amounts, balance, roles.credits_lower, roles.sign_column, roles.negative_word, newest_first, (held, steps)
    )
