"""Search for the rows, signs and balances under which one account's printed figures hold exactly.

Each freedom has a cost, which is minus the logarithm of its likelihood. A reading may cost only so much, and more only
where running balances give more proof. So few readings are ever tried that none holds by chance.
"""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, groupby, islice, pairwise
from typing import Literal, NamedTuple

from ..judgement.pieces import Piece
from ..judgement.scores import AS_IT_LOOKS, Choice, Scores, cheapest_choices, cost_of, cost_of_turning
from ..judgement.sheet import Sheet
from ..tables.movements import LIKELY, PLAUSIBLE, Movement, setting_of
from ..validators.records import ZERO
from .pins import Pins
from .signs import RARE, UNUSUAL, Scheme, sign_schemes
from .totals import Entry, Sums, Total

BUDGET = 9.0
"""A reading that one sum proves may cost this much. Each further sum that holds allows `BUDGET_A_LINK` more."""
BUDGET_A_LINK, LARGEST_BUDGET = 3.0, 24.0
CLEAR_LEAD = 2.0
"""A second reading that also holds makes the rows a question, unless it costs this much more."""
MOST_CHOICES = 120
"""At most this many choices among the doubtful rows are tried."""
SURE = 0.9
END_LINES = 5
"""A table's own opening or closing balance is within this many lines of its outermost row."""
ROUND = 50
MOST_OLDEST_ROWS = 8
MOST_ANNEXES = 6
"""So many last sections may be left out together, as annexes that repeat rows."""


class Balance(NamedTuple):
    figure: Piece
    value: Decimal
    """This is the holder's view of it, in which a debt is negative."""
    cost: float = 0


@dataclass(frozen=True, slots=True)
class Account:
    """An account is a run of rows with the figures that prove it, or that were meant to."""

    entries: Sequence[Entry]
    newest_first: bool = False
    opening: Balance | None = None
    closing: Balance | None = None
    totals: Sequence[Total] = ()
    """These prove the rows where no balances do."""
    cost: float = math.inf
    """This is infinite if the figures do not hold."""
    rival: Piece | None = None
    """Another reading holds just as well, and differs from this one at this figure."""

    @property
    def is_proved(self) -> bool:
        return self.cost < math.inf


def balance_value(figure: Piece, card: bool) -> Decimal:
    """Return the holder's view of a printed balance. A mark such as CR says whose it is on any kind of account."""
    if figure.side and not figure.has_minus:
        return figure.side * figure.size
    return -figure.size if figure.has_minus != card else figure.size


class Search:
    """`figures` are those that may be this account's balances and totals."""

    def __init__(
        self, sheet: Sheet, scores: Scores, movements: Sequence[Movement], figures: Sequence[Piece], pins: Pins
    ) -> None:
        self._sheet, self._scores, self._movements, self._pins = sheet, scores, movements, pins
        self._likely = [movement.likelihood > LIKELY for movement in movements]
        taken = {
            piece
            for movement in movements
            if movement.likelihood > 0.98
            for piece in (movement.figure, movement.fee, movement.balance)
        }
        self._figures = [figure for figure in figures if figure not in taken]
        self._carried = [
            figure
            for figure in self._figures
            if scores.final[figure]["carried"] + scores.final[figure]["balance"] > 0.4
        ]
        self._schemes = sign_schemes(sheet, movements, pins)
        self._has_balances = sum(bool(each.balance) for each in movements if each.likelihood > LIKELY) > 1
        self._ends = {role: self._candidates(role) for role in ("opening", "closing")}

    def proved(self) -> Account | None:
        """Return the likeliest reading that holds, if there is one."""
        found: list[Account] = []
        for scheme, choice in self._readings():
            if found and scheme.cost + choice.cost > found[0].cost + CLEAR_LEAD:
                break
            entries = self._entries(scheme, choice)
            found += filter(None, (self._prove(entries, order, scheme.cost + choice.cost) for order in self._orders))
            found.sort(key=lambda account: account.cost)
        if not found:
            return self._proved_by_totals()
        best = found[0]
        rivals = (_difference(best, other) for other in found[1:] if other.cost < best.cost + CLEAR_LEAD)
        return replace(best, rival=next(filter(None, rivals), None))

    def likeliest(self) -> Account:
        """Return the reading that the page most looks like, whether or not it holds. The checks then say where it fails."""
        balances = {
            role: min(each.values(), key=lambda one: one.cost, default=None) for role, each in self._ends.items()
        }
        opening, closing = (one if one and one.cost < cost_of(0.15) else None for one in balances.values())
        readings = [
            (scheme, Account(self._entries(scheme, AS_IT_LOOKS), order, opening, closing))
            for scheme in self._schemes[:20]
            for order in self._orders
        ]
        if not readings:
            return Account([])
        return min(readings, key=lambda pair: (-self._links(pair[1]), pair[0].cost + 2 * _share_off(pair[1])))[1]

    def _candidates(self, role: str) -> dict[Decimal, Balance]:
        """Return the cheapest figure for each value that the opening or the closing balance may have."""
        hint = self._pins.hints.opening if role == "opening" else self._pins.hints.closing
        found: dict[Decimal, Balance] = {}
        for figure in self._figures:
            if hint is not None and figure.size != hint:
                continue
            for value, cost in self._values(figure):
                balance = Balance(figure, value, cost + self._cost_as(role, figure) * (0.01 if hint is not None else 1))
                if value not in found or balance.cost < found[value].cost:
                    found[value] = balance
        return found

    def _values(self, figure: Piece) -> Iterator[tuple[Decimal, float]]:
        """Yield the values that a balance may have. Its label or its column may give a sign that it does not print."""
        value = balance_value(figure, self._pins.card)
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

    @cached_property
    def _orders(self) -> tuple[bool, ...]:
        return (False, True) if any(each.balance for each in self._movements) or self._carried else (False,)

    def _readings(self) -> Iterator[tuple[Scheme, Choice]]:
        """Yield the pairs of signs and rows that may hold, the likeliest first."""
        choices = list(self._choices())
        if self._has_balances:
            schemes = [*self._schemes_by_links(), *self._scheme_by_balances()]
            pairs = [(scheme, choice) for scheme in schemes for choice in choices]
        else:
            pairs = [pair for scheme in self._schemes for pair in self._with_a_known_net(scheme, choices)]
        yield from sorted(pairs, key=lambda pair: pair[0].cost + pair[1].cost)

    def _with_a_known_net(self, scheme: Scheme, choices: Sequence[Choice]) -> Iterator[tuple[Scheme, Choice]]:
        """Yield the choices whose net leads from one figure to another. Only the likeliest are tried without that."""
        amounts = [_effect(movement, sign) for movement, sign in zip(self._movements, scheme.signs, strict=True)]
        net = sum((amount for amount, likely in zip(amounts, self._likely, strict=True) if likely), ZERO)
        for choice in choices:
            cost = scheme.cost + choice.cost
            moved = net + sum(-amounts[at] if self._likely[at] else amounts[at] for at in choice.turned)
            if (self._carried and cost <= self._schemes[0].cost + RARE) or cost + self._changes.get(
                moved, math.inf
            ) < LARGEST_BUDGET / 2:
                yield scheme, choice

    @cached_property
    def _changes(self) -> dict[Decimal, float]:
        """Return the least cost of each difference between a closing and an opening balance."""
        openings, closings = (sorted(each.values(), key=lambda one: one.cost)[:40] for each in self._ends.values())
        pairs = [(one.cost + other.cost, other.value - one.value) for one in openings for other in closings]
        return {change: cost for cost, change in sorted(pairs, reverse=True)}

    def _schemes_by_links(self) -> list[Scheme]:
        first = AS_IT_LOOKS
        links = [
            max(self._links(Account(self._entries(scheme, first), order)) for order in self._orders)
            for scheme in self._schemes[:40]
        ]
        return [scheme for scheme, count in zip(self._schemes, links, strict=False) if count >= max(links) - 1][:6]

    def _scheme_by_balances(self) -> Iterator[Scheme]:
        """Where no amount has a sign, and each has its balance, only the balances can show which way a row goes."""
        rows = [movement for movement in self._movements if movement.likelihood > LIKELY]
        spans = [(row.figure.x0, row.figure.x1) for row in rows]
        is_one_column = max(left for left, _ in spans) < min(right for _, right in spans) + 2 * self._sheet.height
        if not is_one_column or any(row.figure.sign_form != "bare" or not row.balance for row in rows):
            return
        for ordered in (rows, rows[::-1]):
            values = [balance_value(row.balance, self._pins.card) for row in ordered if row.balance]
            signs = {row: 1 if new > old else -1 for row, (old, new) in zip(ordered[1:], pairwise(values), strict=True)}
            for first in (1, -1) if min(Counter(signs.values())[side] for side in (1, -1)) + len(rows) // 6 > 1 else ():
                if values[0] - _effect(ordered[0], first) in self._ends["opening"]:
                    yield Scheme(RARE, [signs.get(movement, first) for movement in self._movements])

    def _choices(self) -> Iterator[Choice]:
        """Yield the sets of doubtful rows to turn, the cheapest first. The rows of a section may be turned together."""
        costs = [cost_of_turning(each.likelihood) for each in self._movements]
        is_open = [each.likelihood < (SURE if each.balance else 1) for each in self._movements]
        alone = [at for at, movement in enumerate(self._movements) if is_open[at] and movement not in self._plain_rows]
        moves = [Choice(costs[at], frozenset({at})) for at in alone]
        sections = [list(own) for _, own in groupby(range(len(costs)), lambda at: self._movements[at].section)]
        annexes = [range(own[0], len(costs)) for own in sections[1:][-MOST_ANNEXES:-1]]
        for indexes in (*sections, *annexes):
            for likely in (True, False):
                own = [at for at in indexes if self._likely[at] == likely and is_open[at]]
                if len(own) > 1:
                    moves.append(Choice(sum(costs[at] for at in own) / len(own) + UNUSUAL, frozenset(own)))
        return cheapest_choices(moves, MOST_CHOICES, LARGEST_BUDGET)

    @cached_property
    def _plain_rows(self) -> set[Movement]:
        """Return the movements that look just like other rows of their section. No sum may leave one out by itself."""
        plain = [each for each in self._movements if each.likelihood > LIKELY and self._looks_plain(each)]
        sections = Counter(each.section for each in plain)
        return {each for each in plain if sections[each.section] > 1}

    def _looks_plain(self, movement: Movement) -> bool:
        odds = self._scores.by_looks[movement.figure]
        is_sure = max(odds["row"], movement.likelihood) > SURE
        is_dated = setting_of(self._sheet, movement.figure) is not None and odds["row"] > LIKELY
        return (is_sure or is_dated) and self._sheet.line_tags(movement.at).isdisjoint(
            {"unbooked", "balance", "carried"}
        )

    def _entries(self, scheme: Scheme, choice: Choice) -> list[Entry]:
        return [
            Entry(movement, _effect(movement, sign))
            for at, (movement, sign) in enumerate(zip(self._movements, scheme.signs, strict=True))
            if self._likely[at] != (at in choice.turned)
        ]

    def _implied_openings(self, entries: Sequence[Entry], newest_first: bool) -> list[tuple[int, Decimal]]:
        """Return, for each row's balance, how many rows lead up to it and the opening balance that it implies."""
        ordered = entries[::-1] if newest_first else entries
        running = accumulate(entry.amount for entry in ordered)
        return [
            (count, balance_value(entry.movement.balance, self._pins.card) - moved)
            for count, (entry, moved) in enumerate(zip(ordered, running, strict=True), 1)
            if entry.movement.balance
        ]

    def _links(self, account: Account) -> int:
        implied = [value for _, value in self._implied_openings(account.entries, account.newest_first)]
        first = [account.opening.value] if account.opening else []
        return sum(one == other for one, other in pairwise([*first, *implied]))

    def _by_carried(
        self, entries: Sequence[Entry], newest_first: bool, taken: set[Piece | None]
    ) -> dict[Decimal, set[int]]:
        """Return the openings that the balances between the rows imply, each with how many rows lead up to those."""
        lines = sorted(entry.movement.at for entry in entries)
        running = list(accumulate((each.amount for each in (entries[::-1] if newest_first else entries)), initial=ZERO))
        found: dict[Decimal, set[int]] = {}
        for figure in self._carried:
            if figure not in taken:
                above = bisect_left(lines, figure.at)
                count = len(entries) - above if newest_first else above
                found.setdefault(balance_value(figure, self._pins.card) - running[count], set()).add(count)
        return found

    def _prove(self, entries: Sequence[Entry], newest_first: bool, cost: float) -> Account | None:
        own = self._implied_openings(entries, newest_first)
        if len({value for _, value in own}) > 1 or len(
            {(each.movement.at, each.movement.lane) for each in entries}
        ) < len(entries):
            return None
        taken = {piece for movement, _ in entries for piece in (movement.figure, movement.fee, movement.balance)}
        carried = self._by_carried(entries, newest_first, taken)
        net = sum((entry.amount for entry in entries), ZERO)
        openings, closings = self._ends.values()
        values = [own[0][1]] if own else [*carried, *(value for value in openings if value + net in closings)]
        best = None
        for value in values:
            points = {count for count, _ in own} | carried.get(value, set())
            opening, closing = (
                one if one and one.figure not in taken and (len(points) > 1 or one.cost < cost_of(0.002)) else None
                for one in (openings.get(value), closings.get(value + net))
            )
            account = Account(entries, newest_first, opening, closing, cost=cost + 0.01 * newest_first)
            if (proved := self._with_ends(account, points, value)) and (best is None or proved.cost < best.cost):
                best = proved
        return best

    def _with_ends(self, account: Account, points: set[int], value: Decimal) -> Account | None:
        """Return the account with its whole cost, if balances stand at both of its ends and it is within its budget."""
        count, opening, closing = len(account.entries), account.opening, account.closing
        if opening and closing and opening.figure is closing.figure:
            closing = self._twin_of(opening.figure, closing.value)
            account = replace(account, closing=closing)
        if self._are_exchanged(opening, closing) or (opening and self._stands_by_a_row(opening.figure, account)):
            return None
        if self._passes_over_an_end(account, value):
            return None
        start = min(opening.cost if opening else math.inf, UNUSUAL if 0 in points else math.inf)
        oldest = self._oldest_rows(account, min(points)) if len(points) > 1 else []
        # Their own column or mark gives the oldest rows' signs. A lone amount that equals its balance may be none.
        is_sure = (
            bool(oldest)
            and all(row.likelihood > SURE for row in oldest)
            and bool(value or oldest[0].likelihood > 0.995)
        )
        start = min(start, RARE) if is_sure else start
        end = min(closing.cost if closing else math.inf, 0.3 if count in points else math.inf)
        if self._drops_rows_beyond(
            account, (opening is None or opening.cost > RARE, closing is None or closing.cost > RARE)
        ):
            return None
        links = len(points | {0, count}) - 2 - (0 not in points and not opening)
        cost = account.cost + start + end
        if cost > min(
            BUDGET - RARE * _are_round(account.entries) + BUDGET_A_LINK * (links + bool(closing and count in points)),
            LARGEST_BUDGET,
        ):
            return None
        opening = (
            opening
            if opening and (opening.cost <= start or opening.cost < cost_of(0.02) or 0 in points or (is_sure and value))
            else None
        )
        closing = closing if closing and (closing.cost <= end or closing.cost < cost_of(0.02)) else None
        return replace(account, opening=opening, closing=closing, cost=cost)

    def _passes_over_an_end(self, account: Account, opening: Decimal) -> bool:
        """Return whether the table begins or ends with a balance that this reading does without, and disagrees with."""
        lines = [entry.movement.at for entry in account.entries]
        closing = opening + sum(entry.amount for entry in account.entries)
        for role, found, value in (("opening", account.opening, opening), ("closing", account.closing, closing)):
            if lines and not found:
                is_above = (role == "opening") != account.newest_first
                reach = (
                    range(min(lines) - END_LINES, min(lines)) if is_above else range(max(lines), max(lines) + END_LINES)
                )
                sure = (each for each in self._ends[role].values() if self._scores.by_looks[each.figure][role] > SURE)
                if any(each.figure.at in reach and each.figure.size != abs(value) for each in sure):
                    return True
        return False

    def _oldest_rows(self, account: Account, count: int) -> list[Movement]:
        """Return the rows up to the first balance, unless they are too many for one day."""
        rows = [entry.movement for entry in (account.entries[::-1] if account.newest_first else account.entries)]
        return rows[:count] if count <= MOST_OLDEST_ROWS else []

    def _drops_rows_beyond(self, account: Account, open_ends: tuple[bool, bool]) -> bool:
        """Return whether likely rows are left out before the oldest or after the newest, where no sum would miss them."""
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

    def _cost_as(self, role: str, figure: Piece) -> float:
        odds, sheet = self._scores.final[figure], self._sheet
        meaning = sheet.meaning(sheet.label_before(figure) or sheet.label_above(figure))
        # In "Previous closing balance" the first word counts.
        named = "opening" if meaning.has("start") else "closing" if meaning.has("end") else None
        is_a_balance = meaning.has("balance", "due") and not meaning.has("aside")
        is_a_side = (
            meaning.has("in", "out", "payment") and meaning.unknown < 2 and not meaning.has("balance", "due", "carried")
        )
        other = "closing" if role == "opening" else "opening"
        cost = cost_of(0.3 * (is_a_balance and named == role) + odds[role] + 0.2 * odds["carried"] + 0.05 * odds[other])
        return cost + RARE * (is_a_side or (is_a_balance and named == other))

    def _are_exchanged(self, opening: Balance | None, closing: Balance | None) -> bool:
        """With its two balances exchanged, a card's statement would add up as a current account's."""
        if (
            not (opening and closing)
            or opening.value == closing.value
            or self._pins.hints.opening
            or self._pins.hints.closing
        ):
            return False
        first, last = self._scores.final[opening.figure], self._scores.final[closing.figure]
        return first["opening"] * last["closing"] * 10 < first["closing"] * last["opening"]

    def _stands_by_a_row(self, opening: Piece, account: Account) -> bool:
        """A dated line with an amount of its own is a row, and its balance is never the opening one."""
        rows = {entry.movement for entry in account.entries}
        if (setting := setting_of(self._sheet, opening)) and any(
            setting_of(self._sheet, row.figure) == setting for row in rows
        ):
            is_outermost = all((row.at < opening.at) == account.newest_first for row in rows)
            if not is_outermost or self._scores.final[opening]["opening"] < PLAUSIBLE:
                return True
        left_out = (each for each in self._movements if each not in rows and each.balance is opening)
        return any(each.likelihood > 0.1 and each.figure.size not in (ZERO, opening.size) for each in left_out)

    def _proved_by_totals(self) -> Account | None:
        """Return the likeliest reading that printed sums prove. Balances that do not hold rule this out."""
        choices = list(islice(self._choices(), 12))
        has_ends = all(
            any(each.cost < cost_of(0.8) and each.value for each in found.values()) for found in self._ends.values()
        )
        # A total holds just as well with every sign turned, so it cannot speak for that.
        schemes = [each for each in self._schemes[:4] if self._agreement(each, self._schemes[0]) > 0]
        pairs = [] if self._has_balances or has_ends else [(scheme, choice) for scheme in schemes for choice in choices]
        readings = (self._by_totals(self._entries(*pair), pair[0].cost + pair[1].cost) for pair in pairs)
        return min(filter(None, readings), key=lambda account: account.cost, default=None)

    def _agreement(self, one: Scheme, other: Scheme) -> int:
        return sum(
            first * second for first, second, likely in zip(one.signs, other.signs, self._likely, strict=True) if likely
        )

    def _as_total(self, figure: Piece) -> float:
        """A card that is paid in full each month prints only what is due, which is the sum of its rows."""
        odds = self._scores.final[figure]
        return odds["total"] + odds["closing"] * self._pins.card

    def _by_totals(self, entries: Sequence[Entry], cost: float) -> Account | None:
        """Return the account if every row is in one of its printed sums."""
        taken = {entry.movement.figure for entry in entries}
        likely = [each for each in self._figures if each not in taken and self._as_total(each) > 0.1]
        if not likely or not entries or cost > BUDGET - RARE:
            return None
        sums = Sums(self._sheet, entries)
        totals = sorted(filter(None, map(sums.total, likely)), key=lambda total: -len(total.rows))
        uncovered, used = set(range(len(entries))), []
        for total in totals:
            side: Literal[-1, 0, 1] = 1 if total.part == "in" else -1 if total.part == "out" else 0
            covered = {at for at in total.rows if not side or entries[at].amount * side >= 0}
            if covered & uncovered and total.part != "both":
                uncovered -= covered
                used.append(total)
        cost += RARE + max((cost_of(self._as_total(total.figure)) for total in used), default=0)
        return Account(entries, totals=used, cost=cost) if not uncovered and cost <= BUDGET else None


def _effect(movement: Movement, sign: int) -> Decimal:
    """Return a row's whole effect on the balance. A fee is money out, unless a plus says that it is given back."""
    amount, fee = sign * movement.figure.size, movement.fee
    return amount + (fee.size if fee.sign_form in ("plus", "credit") else -fee.size) if fee else amount


def _are_round(entries: Sequence[Entry]) -> bool:
    """Round amounts add up by chance far more often than others."""
    return len(entries) > 3 and 2 * sum(entry.amount % ROUND == 0 for entry in entries) > len(entries)


def _share_off(account: Account) -> float:
    """Return by what share of their size the rows miss the closing balance."""
    if not (account.opening and account.closing):
        return 0
    gap = account.closing.value - account.opening.value - sum(entry.amount for entry in account.entries)
    return float(abs(gap) / (sum(abs(entry.amount) for entry in account.entries) or Decimal(1))) * 10


def _difference(one: Account, other: Account) -> Piece | None:
    """Return the first figure at which two readings differ. Readings that are mirror images do not count."""
    first, second = (
        {each.movement.figure: each.amount for each in account.entries if each.amount} for account in (one, other)
    )
    if sorted(first.values()) in (sorted(second.values()), sorted(-amount for amount in second.values())):
        return None
    if first and second and first.keys().isdisjoint(second):
        return None  # They are two accounts.
    # No sum sees rows that cancel. If they look like rows, they are rows.
    dropped = [row for row, _ in one.entries if row.figure in first.keys() - second.keys()]
    if second.items() <= first.items() and all(row.likelihood > LIKELY for row in dropped):
        return None
    return next(figure for figure in (*first, *second) if first.get(figure) != second.get(figure))
