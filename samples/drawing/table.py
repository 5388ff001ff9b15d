"""Lines of cells under headings, ruled or not."""

from collections.abc import Sequence
from dataclasses import dataclass

from .flow import Flow
from .marks import BLACK, GREY, Align, Box, Role, Rule

Cell = str | Sequence[str]  # one line, or several
INSET = 4  # points between a column's edge and its text


@dataclass(frozen=True)
class Column:
    heading: str  # `|` starts a new line
    width: float
    align: Align = "left"
    role: Role | None = None
    hang: float = 0  # points kept right of the digits for a sign mark, so that digits line up


@dataclass(frozen=True)
class Table:
    flow: Flow
    columns: Sequence[Column]
    grid: bool = False
    padding: float = 1.5  # points above and below each row
    indent: float = 0

    def height(self, cells: Sequence[Cell]) -> float:
        return max(len(_lines(cell)) for cell in cells) * self.flow.leading + 2 * self.padding

    def header(self, fill: str | None = None, colour: str = BLACK) -> None:
        flow = self.flow
        cells = [column.heading.split("|") for column in self.columns]
        left, width = flow.left + self.indent, sum(column.width for column in self.columns)
        if fill:
            flow.add(Box(left, flow.y, width, self.height(cells), fill))
        if self.grid:
            flow.add(Rule(left, flow.y, width, colour=GREY))
        self._place(cells, bold=True, colour=colour, roles=[None] * len(cells))
        if not self.grid:
            flow.add(Rule(left, flow.y, width, colour=fill or BLACK))
            flow.y += 2

    def row(self, index: int | None, *cells: Cell) -> None:
        """A line of cells, kept whole on one page. Only a transaction or item has an index."""
        self.flow.need(self.height(cells))
        self._place(cells, roles=[column.role for column in self.columns], row=index)

    def figures(self, *cells: str) -> None:
        """A total or carried line. It never turns the page: the foot of each has room for one."""
        self._place(cells, bold=True, roles=["total" if column.role else None for column in self.columns])

    def _place(
        self,
        cells: Sequence[Cell],
        roles: Sequence[Role | None],
        bold: bool = False,
        colour: str = BLACK,
        row: int | None = None,
    ) -> None:
        flow, height = self.flow, self.height(cells)
        edges = [flow.left + self.indent]
        for column, cell, role in zip(self.columns, cells, roles, strict=True):
            for index, line in enumerate(_lines(cell)):
                x = edges[-1] + self._offset(column, line, bold)
                y = flow.y + self.padding + flow.house.size - 0.5 + index * flow.leading
                flow.text(x, y, line, bold=bold, align=column.align, colour=colour, role=role, row=row)
            edges.append(edges[-1] + column.width)
        if self.grid:
            for x in edges:
                flow.add(Rule(x, flow.y, height=height, colour=GREY, row=row))
            flow.add(Rule(edges[0], flow.y + height, edges[-1] - edges[0], colour=GREY, row=row))
        flow.y += height

    def _offset(self, column: Column, line: str, bold: bool) -> float:
        if column.align == "left":
            return INSET
        if column.align == "centre":
            return column.width / 2
        digits_end = max((index + 1 for index, character in enumerate(line) if character.isdigit()), default=len(line))
        sign_mark = self.flow.measure(line[digits_end:], bold) if column.hang else 0
        return column.width - INSET - column.hang + sign_mark


def _lines(cell: Cell) -> Sequence[str]:
    return [cell] if isinstance(cell, str) else cell
