"""Search for the rows, signs and balances under which one account's printed figures hold exactly.

Each freedom has a cost, which is minus the logarithm of its likelihood. A reading may cost only so much, and more only
where running balances give more proof. So few readings are ever tried that none holds by chance.
"""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, groupby, islice, pairwise
from typing import Literal

from ..judgement.pieces import Piece
from ..judgement.scores import AS_IT_LOOKS, Choice, Scores, cheapest_choices, cost_of, cost_of_turning
from ..judgement.sheet import Sheet
from ..tables.movements import LIKELY, Movement, are_set_alike, setting_of
from ..validators.records import ZERO
from .account import Account, balance_value
from .ends import BUDGET, LARGEST_BUDGET, SURE, Ends
from .givens import Givens
from .signs import RARE, UNUSUAL, Scheme, sign_schemes
from .totals import Entry, Sums, Total

CLEAR_LEAD = 2.0
"""A second reading that also holds makes the rows a question, unless it costs this much more."""
MOST_CHOICES = 120
"""At most this many choices among the doubtful rows are tried."""
MOST_ANNEXES = 6
"""So many last sections may be left out together, as annexes that repeat rows."""


class Search:
    """`figures` are those that may be this account's balances and totals."""

    def __init__(
        self, sheet: Sheet, scores: Scores, movements: Sequence[Movement], figures: Sequence[Piece], givens: Givens
    ) -> None:
        self._sheet, self._scores, self._movements, self._givens = sheet, scores, movements, givens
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
        self._schemes = sign_schemes(sheet, movements, givens)
        self._has_balances = sum(bool(each.balance) for each in movements if each.likelihood > LIKELY) > 1
        self._ends = Ends(sheet, scores, movements, self._figures, givens, self._schemes)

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
        close = [each for each in found if each.cost < found[0].cost + CLEAR_LEAD]
        best = max((each for each in close if _has_further_rows(each, found[0])), key=_count_rows, default=found[0])
        rivals = (_difference(best, other) for other in close)
        return replace(best, rival=next(filter(None, rivals), None))

    def likeliest(self) -> Account:
        """Return the reading that the page most looks like, for the checks to say where it fails."""
        balances = {
            role: min(each.values(), key=lambda one: one.cost, default=None)
            for role, each in self._ends.candidates.items()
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
        openings, closings = (
            sorted(each.values(), key=lambda one: one.cost)[:40] for each in self._ends.candidates.values()
        )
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
            values = [balance_value(row.balance, self._givens.card) for row in ordered if row.balance]
            signs = {row: 1 if new > old else -1 for row, (old, new) in zip(ordered[1:], pairwise(values), strict=True)}
            for first in (1, -1) if min(Counter(signs.values())[side] for side in (1, -1)) + len(rows) // 6 > 1 else ():
                if values[0] - _effect(ordered[0], first) in self._ends.candidates["opening"]:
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
        closing = [each for each in plain[-1:] if self._scores.final[each.figure]["closing"] > LIKELY]
        return {each for each in plain if sections[each.section] > 1} - {*closing}

    def _looks_plain(self, movement: Movement) -> bool:
        odds = self._scores.by_looks[movement.figure]
        is_sure = max(odds["row"], movement.likelihood) > SURE
        is_dated = setting_of(self._sheet, movement.figure) is not None and odds["row"] > LIKELY
        line, tags = self._sheet.pieces[movement.at], self._sheet.line_tags(movement.at)
        meanings = (self._sheet.meaning(piece.text) for piece in line if piece.is_text)
        # A shop may have the word "balance" in its name.
        is_a_shop = bool(line[0].formats) and any(each.has("balance") and each.unknown for each in meanings)
        is_named = not tags.isdisjoint({"unbooked", "carried"}) or ("balance" in tags and not is_a_shop)
        return (is_sure or is_dated or is_a_shop) and not is_named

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
            (count, balance_value(entry.movement.balance, self._givens.card) - moved)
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
                found.setdefault(balance_value(figure, self._givens.card) - running[count], set()).add(count)
        return found

    def _prove(self, entries: Sequence[Entry], newest_first: bool, cost: float) -> Account | None:
        own = self._implied_openings(entries, newest_first)
        if len({value for _, value in own}) > 1 or _share_a_line(entries) or _count_a_total(self._sheet, entries):
            return None
        taken = {piece for movement, _ in entries for piece in (movement.figure, movement.fee, movement.balance)}
        carried = self._by_carried(entries, newest_first, taken)
        net = sum((entry.amount for entry in entries), ZERO)
        openings, closings = self._ends.candidates.values()
        values = [own[0][1]] if own else [*carried, *(value for value in openings if value + net in closings)]
        best = None
        for value in values:
            points = {count for count, _ in own} | carried.get(value, set())
            opening, closing = (
                one if one and one.figure not in taken and (len(points) > 1 or one.cost < cost_of(0.002)) else None
                for one in (openings.get(value), closings.get(value + net))
            )
            account = Account(entries, newest_first, opening, closing, cost=cost + 0.01 * newest_first)
            if (proved := self._ends.closed(account, points, value)) and (best is None or proved.cost < best.cost):
                best = proved
        return best

    def _proved_by_totals(self) -> Account | None:
        """Return the likeliest reading that printed sums prove. Balances that do not hold rule this out."""
        choices = list(islice(self._choices(), 12))
        has_ends = all(
            any(each.cost < cost_of(0.8) and each.value for each in found.values())
            for found in self._ends.candidates.values()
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
        return odds["total"] + odds["closing"] * self._givens.card

    def _by_totals(self, entries: Sequence[Entry], cost: float) -> Account | None:
        """Return the account if every row is in one of its printed sums."""
        taken = {entry.movement.figure for entry in entries}
        likely = [each for each in self._figures if each not in taken and self._as_total(each) > 0.1]
        likely = [each for each in likely if not any(are_set_alike(self._sheet, each, row) for row in taken)]
        if not likely or not entries or cost > BUDGET - RARE:
            return None
        if any(row.likelihood <= LIKELY and not setting_of(self._sheet, row.figure) for row, _ in entries):
            return None  # A total may include the opening balance, which is no row for that.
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
        is_proved = not uncovered and cost <= BUDGET and not _lack_their_signs(entries, used)
        return Account(entries, totals=used, cost=cost) if is_proved else None


def _effect(movement: Movement, sign: int) -> Decimal:
    """Return a row's whole effect on the balance. A fee is money out, unless a plus says that it is given back."""
    amount, fee = sign * movement.figure.size, movement.fee
    return amount + (fee.size if fee.sign_form in ("plus", "credit") else -fee.size) if fee else amount


def _lack_their_signs(entries: Sequence[Entry], totals: Sequence[Total]) -> bool:
    """Return whether unsigned sections are summed apart. Such totals hold whichever way each section goes."""
    rows = [entry.movement for entry in entries]
    has_a_column_each = len({(row.section, row.column) for row in rows}) == len({row.section for row in rows})
    is_unsigned = has_a_column_each and all(row.figure.sign_form == "bare" for row in rows)
    return (
        is_unsigned
        and len({total.rows for total in totals}) > 1
        and not all(rows[total.rows.start].section.side for total in totals)
    )


def _share_a_line(entries: Sequence[Entry]) -> bool:
    return len({(each.movement.at, each.movement.lane) for each in entries}) < len(entries)


def _count_a_total(sheet: Sheet, entries: Sequence[Entry]) -> bool:
    """Return whether a figure that does not look like a row is the sum of the likely rows of one side."""
    doubtful = {
        abs(amount) for row, amount in entries if row.likelihood <= LIKELY and not setting_of(sheet, row.figure)
    }
    likely = [amount for row, amount in entries if row.likelihood > LIKELY] if doubtful else []
    sides = ([amount for amount in likely if amount * side > 0] for side in (1, -1))
    return any(len(amounts) > 1 and abs(sum(amounts)) in doubtful for amounts in sides)


def _share_off(account: Account) -> float:
    """Return by what share of their size the rows miss the closing balance."""
    if not (account.opening and account.closing):
        return 0
    gap = account.closing.value - account.opening.value - sum(entry.amount for entry in account.entries)
    return float(abs(gap) / (sum(abs(entry.amount) for entry in account.entries) or Decimal(1))) * 10


def _count_rows(account: Account) -> int:
    return len(account.entries)


def _has_further_rows(one: Account, other: Account) -> bool:
    """Return whether a reading has all of another's rows, and likely ones besides. No sum sees rows that cancel."""
    own, shared = ({entry for entry in account.entries if entry.amount} for account in (one, other))
    return own > shared and all(row.likelihood > LIKELY for row, _ in own - shared)


def _difference(one: Account, other: Account) -> Piece | None:
    """Return the first figure at which two readings differ. Readings that are mirror images do not count."""
    first, second = (
        {each.movement.figure: each.amount for each in account.entries if each.amount} for account in (one, other)
    )
    if sorted(first.values()) in (sorted(second.values()), sorted(-amount for amount in second.values())):
        return None
    if first and second and first.keys().isdisjoint(second):
        return None  # They are two accounts.
    if _has_further_rows(one, other):
        return None
    return next(figure for figure in (*first, *second) if first.get(figure) != second.get(figure))
