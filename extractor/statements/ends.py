"""Find the figures that may be an account's opening and closing balances, and what it costs to take them so."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property

from ..judgement.pieces import Piece
from ..judgement.pointing import value_of_pin
from ..judgement.scores import Scores, cost_of
from ..judgement.sheet import Sheet
from ..tables.movements import LIKELY, PLAUSIBLE, Movement, are_set_alike
from ..templating.names import BALANCE_FIELDS
from ..validators.records import ZERO
from ..vocabulary.meanings import Meaning
from .account import Account, Balance, balance_value
from .givens import Givens
from .signs import RARE, UNUSUAL, Scheme
from .totals import Entry

BUDGET = 9.0
"""A reading that one sum proves may cost this much. Each further sum that holds allows `BUDGET_A_LINK` more."""
BUDGET_A_LINK, LARGEST_BUDGET = 3.0, 24.0
SURE = 0.9
END_LINES = 5
"""A table's own opening or closing balance is within this many lines of its outermost row."""
ROUND = 50
MOST_OLDEST_ROWS = 8


class Ends:
    """`figures` are those that may be this account's balances, and `schemes` its possible signs, likeliest first."""

    def __init__(
        self,
        sheet: Sheet,
        scores: Scores,
        movements: Sequence[Movement],
        figures: Sequence[Piece],
        givens: Givens,
        schemes: Sequence[Scheme],
    ) -> None:
        self._sheet, self._scores, self._movements = sheet, scores, movements
        self._figures, self._givens, self._schemes = figures, givens, schemes
        self._hints = {"opening": givens.hints.opening, "closing": givens.hints.closing}
        for name in BALANCE_FIELDS:
            if (pinned := value_of_pin(sheet, name)) and pinned.piece in figures:
                self._hints[name.removesuffix("_balance")] = pinned.piece.size
        self.candidates = {role: self._candidates(role) for role in ("opening", "closing")}

    def closed(self, account: Account, points: set[int], value: Decimal) -> Account | None:
        """Return the account with its whole cost, if balances stand at both of its ends and it is within its budget."""
        count, opening, closing = len(account.entries), account.opening, account.closing
        if opening and closing and opening.figure is closing.figure:
            closing = self._twin_of(opening.figure, closing.value)
            account = replace(account, closing=closing)
        if self._are_exchanged(opening, closing) or (opening and self._stands_by_a_row(opening.figure, account)):
            return None
        if self._passes_over_an_end(account, value):
            return None
        open_ends = (opening is None or opening.cost > RARE, closing is None or closing.cost > RARE)
        if self._drops_rows_beyond(account, open_ends):
            return None
        is_sure = self._are_oldest_rows_sure(account, points, value)
        start = min(opening.cost if opening else math.inf, UNUSUAL if 0 in points else RARE if is_sure else math.inf)
        end = min(closing.cost if closing else math.inf, 0.3 if count in points else math.inf)
        cost = account.cost + start + end + (RARE + UNUSUAL) * self._may_be_the_turnover(account)
        if cost > _budget(account, points):
            return None
        is_opening_borne_out = 0 in points or (is_sure and value)
        if opening and not (opening.cost <= start or opening.cost < cost_of(0.02) or is_opening_borne_out):
            opening = None
        if closing and not (closing.cost <= end or closing.cost < cost_of(0.02)):
            closing = None
        return replace(account, opening=opening, closing=closing, cost=cost)

    def _candidates(self, role: str) -> dict[Decimal, Balance]:
        """Return the cheapest figure for each value that the opening or the closing balance may have."""
        hint = self._hints[role]
        costs = {each: self._cost_as(role, each) for each in self._figures if hint is None or each.size == hint}
        found: dict[Decimal, Balance] = {}
        for figure in _without_namesakes(costs):
            for value, cost in self._values(figure):
                balance = Balance(figure, value, cost + costs[figure] * (0.01 if hint is not None else 1))
                if value not in found or balance.cost < found[value].cost:
                    found[value] = balance
        return found

    def _values(self, figure: Piece) -> Iterator[tuple[Decimal, float]]:
        """Yield the values that a balance may have. Its label or its column may give a sign that it does not print."""
        value = balance_value(figure, self._givens.card)
        if figure.sign_form != "bare":
            yield value, 0
            if figure.has_minus and " " in figure.text:  # A dash that stands apart may be a summary's operator.
                yield -value, RARE
            return
        tags = self._sheet.tags(self._sheet.label_before(figure) or self._sheet.label_above(figure))
        tags |= self._sheet.tags(self._sheet.label_after(figure)) & {"overdrawn", "in_credit"}
        named = ("in_credit" in tags) - ("overdrawn" in tags)
        side = named or self._column_sides.get(self._column_at(figure), 0)
        yield side * figure.size if side else value, 0
        if side and side * figure.size != value and not named:
            yield value, UNUSUAL
        elif not side and self._column_at(figure) >= 0 and len(set(self._row_columns.values())) > 1:
            yield -value, UNUSUAL

    @cached_property
    def _column_sides(self) -> dict[int, int]:
        """Return the side of each column where rows have one for money in and one for money out."""
        sides: dict[int, Counter[int]] = {}
        for movement, sign in zip(self._movements, self._schemes[0].signs if self._schemes else (), strict=False):
            if movement.likelihood > LIKELY:
                sides.setdefault(movement.column, Counter())[sign] += 1
        found = {column: next(iter(signs)) for column, signs in sides.items() if len(signs) == 1}
        is_known = len(self._schemes) < 2 or self._schemes[1].cost - self._schemes[0].cost > UNUSUAL
        return found if is_known and len(set(found.values())) == 2 else {}

    def _column_at(self, figure: Piece) -> int:
        """Return the column of rows in which a figure stands, or -1."""
        return self._row_columns.get(self._sheet.column_of[figure], -1)

    @cached_property
    def _row_columns(self) -> dict[int, int]:
        return {self._sheet.column_of[each.figure]: each.column for each in self._movements if each.likelihood > LIKELY}

    def _passes_over_an_end(self, account: Account, opening: Decimal) -> bool:
        """Return whether the table begins or ends with a balance that is surer than this reading's, and differs."""
        lines = [entry.movement.at for entry in account.entries]
        closing = opening + sum(entry.amount for entry in account.entries)
        for role, found, value in (("opening", account.opening, opening), ("closing", account.closing, closing)):
            if lines and not (found and found.cost < cost_of(0.1)):
                is_above = (role == "opening") != account.newest_first
                reach = (
                    range(min(lines) - END_LINES, min(lines)) if is_above else range(max(lines), max(lines) + END_LINES)
                )
                sure = (
                    each for each in self.candidates[role].values() if self._scores.by_looks[each.figure][role] > SURE
                )
                if any(each.figure.at in reach and each.figure.size != abs(value) for each in sure):
                    return True
        return False

    def _are_oldest_rows_sure(self, account: Account, points: set[int], opening: Decimal) -> bool:
        """Return whether the rows up to the first balance are few and plain. Their column or mark gives their signs."""
        if len(points) < 2 or not 0 < min(points) <= MOST_OLDEST_ROWS:
            return False
        oldest = [row for row, _ in (account.entries[::-1] if account.newest_first else account.entries)][: min(points)]
        # A lone amount that equals its balance may be the opening balance.
        return all(row.likelihood > SURE for row in oldest) and bool(opening or oldest[0].likelihood > 0.995)

    def _drops_rows_beyond(self, account: Account, open_ends: tuple[bool, bool]) -> bool:
        """Return whether likely rows are left out beyond either end, where no sum would miss them."""
        places = [entry.movement.place for entry in account.entries]
        before, after = open_ends[::-1] if account.newest_first else open_ends
        beyond = (
            each
            for each in self._movements
            if places and ((before and each.place < places[0]) or (after and each.place > places[-1]))
        )
        sections = {account.entries[at].movement.section for at in (0, -1) if places}
        return any(each.likelihood > 0.75 and each.section in sections for each in beyond)

    def _twin_of(self, opening: Piece, value: Decimal) -> Balance | None:
        """Return the closing balance of rows that cancel: another figure of the opening balance's size."""
        twins = (each for each in self._figures if each.size == opening.size and each is not opening)
        return min(
            (Balance(each, value, self._cost_as("closing", each)) for each in twins),
            key=lambda one: one.cost,
            default=None,
        )

    def _meaning(self, figure: Piece) -> Meaning:
        return self._sheet.meaning(self._sheet.label_before(figure) or self._sheet.label_above(figure))

    def _named_end(self, figure: Piece) -> str | None:
        """In "Previous closing balance" the first word counts. What is due is due at the end."""
        meaning = self._meaning(figure)
        if meaning.has("start"):
            return "opening"
        return "closing" if meaning.has("end") or (meaning.has("due") and not meaning.unknown) else None

    def _cost_as(self, role: str, figure: Piece) -> float:
        odds, meaning, named = self._scores.final[figure], self._meaning(figure), self._named_end(figure)
        is_a_balance = meaning.has("balance", "due") and not meaning.has("aside")
        is_a_side = (
            meaning.has("in", "out", "payment") and meaning.unknown < 2 and not meaning.has("balance", "due", "carried")
        )
        other = "closing" if role == "opening" else "opening"
        cost = cost_of(0.3 * (is_a_balance and named == role) + odds[role] + 0.2 * odds["carried"] + 0.05 * odds[other])
        return cost + RARE * (is_a_side or (is_a_balance and named == other)) + 0.1 * meaning.has("aside")

    def _may_be_the_turnover(self, account: Account) -> bool:
        """The sums of money in and out differ by as much as the balances do, so only a label tells them apart."""
        ends = [each.figure for each in (account.opening, account.closing) if each]
        sides = {abs(sum(amount for _, amount in account.entries if amount * side > 0)) for side in (1, -1)}
        return len(ends) > 1 and {each.size for each in ends} == sides and not any(map(self._named_end, ends))

    def _are_exchanged(self, opening: Balance | None, closing: Balance | None) -> bool:
        """With its two balances exchanged, a card's statement would add up as a current account's."""
        if not (opening and closing) or opening.value == closing.value or any(self._hints.values()):
            return False
        if self._named_end(opening.figure) == "closing" != self._named_end(closing.figure):
            return True
        first, last = self._scores.final[opening.figure], self._scores.final[closing.figure]
        return first["opening"] * last["closing"] * 10 < first["closing"] * last["opening"]

    def _stands_by_a_row(self, opening: Piece, account: Account) -> bool:
        """A dated line with an amount of its own is a row, and its balance is never the opening one."""
        rows = {entry.movement for entry in account.entries}
        if any(are_set_alike(self._sheet, opening, row.figure) for row in rows):
            is_outermost = all((row.at < opening.at) == account.newest_first for row in rows)
            if not is_outermost or self._scores.final[opening]["opening"] < PLAUSIBLE:
                return True
        left_out = (each for each in self._movements if each not in rows and each.balance is opening)
        return any(each.likelihood > 0.1 and each.figure.size not in (ZERO, opening.size) for each in left_out)


def _without_namesakes(costs: Mapping[Piece, float]) -> list[Piece]:
    """Return the figures, without those that are far less like the balance than another of their size.

    The payment of a card's whole debt has the opening balance's size. It must not lend that balance its sign.
    """
    least = {figure.size: cost for figure, cost in sorted(costs.items(), key=lambda pair: -pair[1])}
    return [figure for figure, cost in costs.items() if cost < least[figure.size] + RARE]


def _budget(account: Account, points: set[int]) -> float:
    """Return what the reading may cost. `points` say after how many rows each of its balances stands."""
    count = len(account.entries)
    links = len(points | {0, count}) - 2 - (0 not in points and not account.opening)
    links += bool(account.closing and count in points)
    return min(BUDGET - RARE * _are_round(account.entries) + BUDGET_A_LINK * links, LARGEST_BUDGET)


def _are_round(entries: Sequence[Entry]) -> bool:
    """Round amounts add up by chance far more often than others."""
    return len(entries) > 3 and 2 * sum(entry.amount % ROUND == 0 for entry in entries) > len(entries)
