"""Rules into grids of cells, by pdfplumber's table finder."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from pdfplumber import table

from ..validators.records import Box

SNAP = 3.0
"""In points. Rules this close are one rule, and rules that end this close to each other meet."""
MAX_CROSSINGS = 20_000
"""More than this is graph paper or a map, on which the finder would take minutes."""

Edge = dict[str, Any]


def find_grids(rules: Sequence[Box]) -> Iterator[list[Box]]:
    """The cells of each grid. Its rules get a frame first, since many tables are open at the sides."""
    merged = table.merge_edges([_edge(rule) for rule in rules], SNAP, SNAP, SNAP, SNAP)
    for level, upright in _networks([edge for edge in merged if _length(edge) > 2 * SNAP]):
        if len(level) * len(upright) <= MAX_CROSSINGS:
            x0, top, x1, bottom = around([_box(edge) for edge in (*level, *upright)])
            frame = (x0, top, x1, top), (x0, bottom, x1, bottom), (x0, top, x0, bottom), (x1, top, x1, bottom)
            lids = [(x0, y, x1, y) for y in _loose_tops(level, upright)]
            edges = table.merge_edges([*level, *upright, *map(_edge, [*frame, *lids])], SNAP, SNAP, SNAP, SNAP)
            if cells := table.intersections_to_cells(table.edges_to_intersections(edges, SNAP, SNAP)):
                yield cells


def around(boxes: Sequence[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _networks(edges: Sequence[Edge]) -> list[tuple[list[Edge], list[Edge]]]:
    """The level and the upright rules of each set that hangs together."""
    networks: list[tuple[list[Edge], list[Edge]]] = [([edge], []) for edge in edges if edge["orientation"] == "h"]
    for edge in (edge for edge in edges if edge["orientation"] == "v"):
        joined: tuple[list[Edge], list[Edge]] = [], [edge]
        apart = []
        for level, upright in networks:
            if any(_meet(other, edge) for other in level):
                joined[0].extend(level)
                joined[1].extend(upright)
            else:
                apart.append((level, upright))
        networks = [*apart, joined]
    return [(level, upright) for level, upright in networks if level and upright]


def _loose_tops(level: Sequence[Edge], upright: Sequence[Edge]) -> list[float]:
    """Where several upright rules start with no rule across them, as they do under a heading for several columns."""
    tops = Counter(
        round(edge["top"])
        for edge in upright
        if not any(abs(other["top"] - edge["top"]) <= SNAP and _meet(other, edge) for other in level)
    )
    return [top for top, count in tops.items() if count > 1]


def _meet(level: Edge, upright: Edge) -> bool:
    across = level["x0"] - SNAP <= upright["x0"] <= level["x1"] + SNAP
    return bool(across and upright["top"] - SNAP <= level["top"] <= upright["bottom"] + SNAP)


def _edge(rule: Box) -> Edge:
    x0, top, x1, bottom = rule
    if level := x1 - x0 > bottom - top:
        top = bottom = (top + bottom) / 2
    else:
        x0 = x1 = (x0 + x1) / 2
    sides = {"x0": x0, "top": top, "x1": x1, "bottom": bottom, "width": x1 - x0, "height": bottom - top}
    return {**sides, "orientation": "h" if level else "v"}


def _box(edge: Edge) -> Box:
    return edge["x0"], edge["top"], edge["x1"], edge["bottom"]


def _length(edge: Edge) -> float:
    return float(edge["x1"] - edge["x0"] + edge["bottom"] - edge["top"])
