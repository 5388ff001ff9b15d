"""Choose new amounts that keep every relation among the old ones.

The relations are solved for the ways in which the amounts can move together. A random walk along those ways then takes
each amount somewhere between a third of its size and three times that, and to a figure that is not printed.
"""

import math
import random
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from .relations import Relation, combined

MOST_AMOUNTS = 3000
"""The work grows with the square of the number of different amounts."""
SPREAD, LEAST_ROOM = 3, 999
"""An amount changes by at most this factor, except that a tiny one may grow to this many of its last digit."""
SWEEPS, MOST_REPAIRS = 12, 300
LONGEST_STEP = 10**12
SHORTEST_TELLING = 3
"""An old amount of this many digits is not even to be the end of a new one."""
Integers = NDArray[np.int64]


class AmountChooser:
    """`units` has, for the size of each amount, the value of its last printed digit."""

    def __init__(self, units: Mapping[Decimal, Decimal], relations: Iterable[Relation]) -> None:
        if len(units) > MOST_AMOUNTS:
            raise InputError(f"it has more than {MOST_AMOUNTS:,} different amounts. Choose a shorter one as a sample.")
        self._units, self._sizes = units, sorted(units)
        self._old = np.array([int(size / units[size]) for size in self._sizes], np.int64)
        self._printed = {str(each) for each in self._old.tolist()}
        self._moves = np.array(list(self._moves_within(_solved(relations, units))), np.int64).reshape(
            -1, len(units) or 1
        )

    def choose(self, chance: random.Random) -> dict[Decimal, Decimal]:
        walk = _Walk(self._old, self._moves, chance)
        for index in list(range(len(self._moves))) * SWEEPS:
            walk.step(index)
        for at in list(range(len(self._sizes))) * 2:
            self._repair(walk, at)
        return {size: new * self._units[size] for size, new in zip(self._sizes, walk.now.tolist(), strict=True)}

    def _repair(self, walk: "_Walk", at: int) -> None:
        """Move an amount off any old one, without putting more others onto one."""
        touching = np.flatnonzero(self._moves[:, at]).tolist() if self._is_telling(walk.now[at], at) else []
        for attempt in range(MOST_REPAIRS * bool(touching)):
            before = walk.now.copy()
            walk.step(walk.chance.choice(touching), may_widen=attempt % 10 == 9)
            moved = np.flatnonzero(walk.now != before).tolist()
            if sum(self._is_telling(walk.now[each], each) - self._is_telling(before[each], each) for each in moved) > 0:
                walk.now = before
            if not self._is_telling(walk.now[at], at):
                return

    def _is_telling(self, count: np.int64, at: int) -> bool:
        digits = str(count)
        ends = (digits[start:] for start in range(len(digits) - SHORTEST_TELLING + 1))
        return int(count) * self._units[self._sizes[at]] in self._units or not self._printed.isdisjoint(ends)

    def _moves_within(self, solved: Mapping[Decimal, Relation]) -> Iterable[list[int]]:
        """Yield, for each amount that is free, the least change of all amounts that moves it and keeps them whole."""
        for free in (size for size in self._sizes if size not in solved):
            changes = {size: own[free] for size, own in solved.items() if free in own} | {free: Fraction(1)}
            counts = {
                size: change * Fraction(self._units[free] / self._units[size]) for size, change in changes.items()
            }
            scale = math.lcm(*(each.denominator for each in counts.values()))
            if scale * max(map(abs, counts.values())) < LONGEST_STEP:
                yield [int(counts[size] * scale) if size in counts else 0 for size in self._sizes]


def _solved(relations: Iterable[Relation], units: Mapping[Decimal, Decimal]) -> dict[Decimal, Relation]:
    """Return how each amount that is not free changes with the free ones. A sum depends on its smaller terms."""
    solved: dict[Decimal, Relation] = {}
    for relation in relations:
        known = ((factor, solved.get(size, {size: Fraction(1)})) for size, factor in relation.items() if size in units)
        if left := combined(known):
            pivot = min(left, key=lambda size: (abs(left[size]) != 1, -size))
            own = combined([(-1 / left.pop(pivot), left)])
            for size, other in solved.items():
                if pivot in other:
                    solved[size] = combined([(other.pop(pivot), own), (1, other)])
            solved[pivot] = own
    return solved


class _Walk:
    def __init__(self, start: Integers, moves: Integers, chance: random.Random) -> None:
        self.now, self._moves, self.chance = start.copy(), moves, chance
        self._low, self._high = np.maximum(start // SPREAD, 1), np.maximum(start * SPREAD, LEAST_ROOM)

    def step(self, index: int, may_widen: bool = False) -> None:
        """Go a random way along a move. Two moves at once can pass between balances that leave one alone no room."""
        other = self._moves[self.chance.randrange(len(self._moves))]
        move = self._moves[index] + self.chance.choice((0, 0, 1, -1)) * other
        at = np.flatnonzero(move)
        if may_widen:
            self._high[at] = np.maximum(self._high[at], self.now[at] + 2 * np.abs(move[at]))
        if len(at):
            up, down, rises = self._high[at] - self.now[at], self.now[at] - self._low[at], move[at] > 0
            most, least = (int((np.where(rises, *room) // np.abs(move[at])).min()) for room in ((up, down), (down, up)))
            self.now = self.now + self.chance.randint(-least, most) * move
