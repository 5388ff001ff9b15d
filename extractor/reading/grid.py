"""Ruled tables: gather the words of each of pdfplumber's grid cells into one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pdfplumber.page import Page as PlumberPage
from pdfplumber.table import Table

from ..validators.records import Box
from .page import Page, Word
from .plumber_words import open_plumber, place

RULE_POINTS = 3.0
"""A filled rectangle thicker than this is shading, not a rule."""


def gather_cells(data: bytes, password: str | None, pages: Sequence[Page], snap: float, join: float) -> list[Page]:
    gathered = []
    with open_plumber(data, password, max((page.number for page in pages), default=0)) as pdf:
        for page in pages:
            ruled = pdf.pages[page.number - 1]
            boxes = [place(ruled, box, page.turn) for table in find_grids(ruled, snap, join) for box in table.cells]
            ruled.close()
            gathered.append(replace(page, words=_fill(boxes, page.words)))
    return gathered


def find_grids(page: PlumberPage, snap: float, join: float) -> list[Table]:
    """The page's ruled tables. Shading has edges too, which would cut phantom cells."""

    def is_rule(item: dict[str, Any]) -> bool:
        filled = item["object_type"] == "rect" and not item["stroke"]
        return not (filled and min(item["width"], item["height"]) > RULE_POINTS)

    return page.filter(is_rule).find_tables({"snap_tolerance": snap, "join_tolerance": join})


def _fill(boxes: list[Box], words: Sequence[Word]) -> list[Word]:
    inside: dict[Box, list[Word]] = {}
    outside: list[Word] = []
    for word in words:
        x, y = (word.x0 + word.x1) / 2, word.baseline - word.size / 4
        box = next((box for box in boxes if box[1] <= y < box[3] and box[0] <= x < box[2]), None)
        (inside.setdefault(box, []) if box else outside).append(word)
    # A cell's top stands in for its baseline, so that a tall merged cell lies on its first row.
    return outside + [Word(_text(found), *box, baseline=box[1], size=0) for box, found in inside.items()]


def _text(words: list[Word]) -> str:
    lines: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.baseline):
        if not lines or word.baseline - lines[-1][0].baseline > word.size / 2:
            lines.append([])
        lines[-1].append(word)
    return " ".join(word.text for line in lines for word in sorted(line, key=lambda word: word.x0))
