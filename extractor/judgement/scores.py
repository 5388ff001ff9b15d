"""The likelihood of each role that a figure may have, and what it costs a reading to go against those."""

import heapq
import math
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from ..templating.pins import PinRole
from .pieces import Piece
from .pointing import pieces_of_pins
from .sheet import Sheet
from .trees import Odds

LEAST_LIKELIHOOD = 0.001
POINTED_AT = 0.96
"""A figure in a column that was pointed at has its role this surely. Sums may still take a stray one out."""
MOST_MOVES = 14
"""Only this many of the cheapest moves are combined."""


class Scores(NamedTuple):
    by_looks: Mapping[Piece, Odds]
    """These say what a figure claims to be. A misprinted total still looks like a total."""
    final: Mapping[Piece, Odds]
    """These also weigh the sums, and the looks of the figure's neighbours."""


class Choice(NamedTuple):
    cost: float
    turned: frozenset[int]
    """These candidates are rows although they are unlikely, or none although they are likely."""


AS_IT_LOOKS = Choice(0, frozenset())


def pointed_roles(sheet: Sheet, roles: Mapping[PinRole, str]) -> dict[Piece, str]:
    """Return the figures that the sheet's pins stand for, each with the models' name for its role."""
    return {figure: role for pinned, role in roles.items() for figure in pieces_of_pins(sheet, pinned)}


def with_roles(scores: Scores, roles: Mapping[Piece, str]) -> Scores:
    """Return the scores in which these figures have these roles, however they look."""
    sure = {
        figure: dict.fromkeys(scores.final[figure], 0.0) | {"other": 1 - POINTED_AT} | {role: POINTED_AT}
        for figure, role in roles.items()
    }
    return Scores({**scores.by_looks, **sure}, {**scores.final, **sure}) if sure else scores


def cost_of(likelihood: float) -> float:
    return -math.log(min(max(likelihood, LEAST_LIKELIHOOD), 1))


def cost_of_turning(likelihood: float) -> float:
    return abs(cost_of(likelihood) - cost_of(1 - likelihood))


def cheapest_choices(moves: Sequence[Choice], most: int, budget: float) -> Iterator[Choice]:
    """Yield the combinations of moves within the budget, the cheapest first."""
    moves = sorted(moves, key=lambda move: move.cost)[:MOST_MOVES]
    queue: list[tuple[float, int, frozenset[int]]] = [(0, 0, frozenset())]
    seen: set[frozenset[int]] = set()
    while queue and len(seen) < most:
        cost, start, turned = heapq.heappop(queue)
        if turned not in seen:
            seen.add(turned)
            yield Choice(cost, turned)
        for at, move in enumerate(moves[start:], start):
            if cost + move.cost < budget:
                heapq.heappush(queue, (cost + move.cost, at + 1, turned | move.turned))


def is_slip(printed: Decimal, computed: Decimal, least_digits: int = 3) -> bool:
    """Return whether two figures differ in one digit, or by two neighbours that have changed places."""
    one, other = (f"{size:.3f}" for size in (printed, computed))
    places = [at for at, (first, second) in enumerate(zip(one, other, strict=False)) if first != second]
    if len(one) != len(other) or len(other.strip("0.").replace(".", "")) < least_digits:
        return False
    return len(places) == 1 or (len(places) == 2 and places[1] - places[0] <= 2 and sorted(one) == sorted(other))
