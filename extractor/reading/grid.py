"""Find the cells of ruled tables, for a template's `grid` and for `dump`. pdfplumber turns the rules into cells."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from pdfplumber import table

from ..validators.records import Box, enclose
from .page import Page, Word
from .pdf import Pdf
from .shapes import read_shapes

SNAP = 3.0
"""Rules within this many points are one rule by default, and a rule that ends this close to another meets it."""
MAX_CROSSINGS = 20_000
"""A grid with more crossings than this is graph paper or a map, on which the finder would take minutes."""

Edge = dict[str, Any]
"""An edge is a rule in the form that pdfplumber takes."""


def find_grids(
    rules: Sequence[Box], snap: float = SNAP, join: float = SNAP, close_sides: bool = False
) -> Iterator[list[Box]]:
    """Yield the cells of each grid that the rules form. A single box is not a grid.

    Parallel rules within `snap` points are one, and pieces of a rule within `join` points are joined. With
    `close_sides`, a table that is open at its sides or top gets the missing rules first.
    """
    merged = table.merge_edges([_edge(rule) for rule in rules], snap, snap, join, join)
    for level, upright in _connected_sets([edge for edge in merged if _length(edge) > 2 * SNAP]):
        if len(level) * len(upright) > MAX_CROSSINGS:
            continue
        edges = [*level, *upright]
        if close_sides:
            edges = table.merge_edges([*edges, *map(_edge, _closing_rules(level, upright))], snap, snap, join, join)
        cells = table.intersections_to_cells(table.edges_to_intersections(edges, SNAP, SNAP))
        if len(cells) > 1:
            yield cells


class CellIndex:
    """This finds the cell in which a point or a word lies. Where cells overlap, the smaller one is chosen."""

    def __init__(self, cells: Sequence[Box]) -> None:
        self._xs, self._ys = (sorted({cell[side] for cell in cells for side in sides}) for sides in ((0, 2), (1, 3)))
        self._cells = {
            (column, row): cell
            for cell in sorted(cells, key=area, reverse=True)
            for column in range(bisect_right(self._xs, cell[0]), bisect_right(self._xs, cell[2]))
            for row in range(bisect_right(self._ys, cell[1]), bisect_right(self._ys, cell[3]))
        }

    def at(self, x: float, y: float) -> Box | None:
        return self._cells.get((bisect_right(self._xs, x), bisect_right(self._ys, y)))

    def of(self, word: Word) -> Box | None:
        """Return the cell at the middle of the word's small letters. Its font box may reach over a rule."""
        return self.at((word.x0 + word.x1) / 2, word.baseline - word.size / 4)


def gather_cells(pdf: Pdf, pages: Sequence[Page], snap: float, join: float) -> list[Page]:
    """Return the pages with the words of each ruled cell joined into one word, which has the cell's box."""
    gathered = []
    for page in pages:
        drawn = pdf.document[page.number - 1]
        rules, _ = read_shapes(drawn, drawn.get_bbox(), page.turn)
        drawn.close()
        index = CellIndex([cell for cells in find_grids(rules, snap, join) for cell in cells])
        inside: dict[Box, list[Word]] = {}
        outside: list[Word] = []
        for word in page.words:
            cell = index.of(word)
            (inside.setdefault(cell, []) if cell else outside).append(word)
        # A cell's top stands in for its baseline, so that a tall merged cell lies on its first row.
        joined = [Word(_text(words), *cell, baseline=cell[1], size=0) for cell, words in inside.items()]
        gathered.append(replace(page, words=outside + joined))
    return gathered


def area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def _text(words: list[Word]) -> str:
    lines: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.baseline):
        if not lines or word.baseline - lines[-1][0].baseline > word.size / 2:
            lines.append([])
        lines[-1].append(word)
    return " ".join(word.text for line in lines for word in sorted(line, key=lambda word: word.x0))


def _connected_sets(edges: Sequence[Edge]) -> list[tuple[list[Edge], list[Edge]]]:
    """Return the level and the upright rules of each set of rules that touch each other."""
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


def _closing_rules(level: Sequence[Edge], upright: Sequence[Edge]) -> list[Box]:
    """Return a frame round these rules, and a rule across each height where upright rules start without one."""
    x0, top, x1, bottom = enclose([_box(edge) for edge in (*level, *upright)])
    frame = [(x0, top, x1, top), (x0, bottom, x1, bottom), (x0, top, x0, bottom), (x1, top, x1, bottom)]
    return frame + [(x0, y, x1, y) for y in _loose_tops(level, upright)]


def _loose_tops(level: Sequence[Edge], upright: Sequence[Edge]) -> list[float]:
    """Return the heights where several upright rules start with no rule across them, as under a wide heading."""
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
