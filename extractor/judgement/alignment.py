"""Sort pieces into columns by the edge or the centre that they share."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Sequence

from .pieces import Piece

Edge = Callable[[Piece], float]
PRINT_SLACK, SCAN_SLACK = 1, 3
"""In points, the edges of one column differ from their middle by this much."""


def _left(piece: Piece) -> float:
    return piece.x0


def _right(piece: Piece) -> float:
    return piece.x1


def _centre(piece: Piece) -> float:
    return (piece.x0 + piece.x1) / 2


def _last_digit(piece: Piece) -> float:
    """Return where a figure's digits end, since a sign or a mark may hang beyond its column."""
    word = next((word for word in reversed(piece.words) if any(map(str.isdigit, word.text))), piece.words[-1])
    hanging = len(word.text) - len(word.text.rstrip("-−–+)*CRDrcdBb"))
    if not hanging:
        return word.x1
    narrow = sum(char in "-)*r" for char in word.text[-hanging:])
    return word.x1 - word.size * (0.62 * hanging - 0.3 * narrow)


FIGURE_EDGES: tuple[Edge, ...] = (_right, _last_digit, _left, _centre)
TEXT_EDGES: tuple[Edge, ...] = (_left, _right, _centre)


def columns_of(pieces: Sequence[Piece], edges: Sequence[Edge], slack: int) -> list[list[Piece]]:
    """Return the columns, each in the pieces' own order. The edge that most pieces share makes the first column."""
    places: dict[tuple[int, int], list[int]] = defaultdict(list)
    for index, piece in enumerate(pieces):
        for kind, edge in enumerate(edges):
            places[kind, round(edge(piece))].append(index)

    def near(kind: int, place: int) -> list[int]:
        steps = range(place - slack, place + slack + 1)
        return [index for step in steps for index in places.get((kind, step), ()) if index not in taken]

    taken: set[int] = set()
    queue = [(-len(near(*key)), key[0], -len(own), key[1]) for key, own in places.items()]
    heapq.heapify(queue)
    columns = []
    while queue:
        count, kind, own, place = heapq.heappop(queue)
        members = near(kind, place)
        if len(members) == -count:
            taken.update(members)
            columns.append([pieces[index] for index in sorted(members)])
        elif members:
            heapq.heappush(queue, (-len(members), kind, own, place))
    return columns
