"""A document as data. Positions are points from the top left corner of the page."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

Role = Literal["amount", "balance", "total"]
Align = Literal["left", "right", "centre"]
Record = dict[str, str]

BLACK, WHITE, GREY, PALE = "#000000", "#ffffff", "#666666", "#eeeeee"


@dataclass(frozen=True)
class Text:
    """One run of text on the baseline `y`. With a role, it is a single figure that some check covers."""

    x: float
    y: float
    text: str
    size: float = 9
    font: str = "Helvetica"
    align: Align = "left"
    colour: str = BLACK
    role: Role | None = None
    row: int | None = None
    angle: float = 0  # degrees anticlockwise

    @property
    def span(self) -> tuple[float, float]:
        return self.y - self.size, self.y + self.size / 3


@dataclass(frozen=True)
class Rule:
    """A line from (x, y), `width` across and `height` down."""

    x: float
    y: float
    width: float = 0
    height: float = 0
    weight: float = 0.5
    colour: str = BLACK
    row: int | None = None

    @property
    def span(self) -> tuple[float, float]:
        return self.y, self.y + self.height


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    fill: str | None = None
    stroke: str | None = None
    radius: float = 0
    row: int | None = None

    @property
    def span(self) -> tuple[float, float]:
        return self.y, self.y + self.height


Mark = Text | Rule | Box


@dataclass(frozen=True)
class Page:
    width: float
    height: float
    marks: tuple[Mark, ...]


@dataclass(frozen=True)
class Drawing:
    """Pages, and what a reader should make of them. A mark's `row` is an index into `rows`."""

    pages: tuple[Page, ...]
    columns: tuple[str, ...]
    rows: tuple[Record, ...]
    documents: tuple[Record, ...]  # the fields of each account or invoice

    def followed_by(self, other: Drawing) -> Drawing:
        """Both drawings in one file."""
        offset = len(self.rows)
        pages = tuple(
            replace(page, marks=tuple(m if m.row is None else replace(m, row=m.row + offset) for m in page.marks))
            for page in other.pages
        )
        return Drawing(self.pages + pages, self.columns, self.rows + other.rows, self.documents + other.documents)
