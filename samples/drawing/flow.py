"""Place marks down a page, and go on to the next page when it is full."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase.pdfmetrics import stringWidth

from .marks import BLACK, GREY, Align, Drawing, Mark, Page, Record, Role, Rule, Text

LETTER, A4 = (612, 792), (595, 842)
MARGIN = 45  # points, left and right
TOP = 80  # points: where a continuation page's body starts, under the running head
FOOT = 85  # points kept free for a carried figure and the footer


@dataclass(frozen=True)
class House:
    """A publisher's stationery."""

    name: str
    address: str
    colour: str
    paper: tuple[int, int]
    fonts: tuple[str, str] = ("Helvetica", "Helvetica-Bold")
    size: float = 9
    page_label: str = "Page {} of {}"


class Flow:
    """A drawing in the making. `y` is the top of the free space on the current page."""

    def __init__(self, house: House, running_head: str) -> None:
        self.house = house
        self.running_head = running_head
        self.left, self.right = MARGIN, house.paper[0] - MARGIN
        self.leading = house.size + 2
        self.y: float = TOP
        self._pages: list[list[Mark]] = [[]]
        self._rows: list[Record] = []
        self._around_break: tuple[Callable[[], None] | None, Callable[[], None] | None] = (None, None)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def room(self) -> float:
        return self.house.paper[1] - FOOT - self.y

    def add(self, mark: Mark) -> None:
        self._pages[-1].append(mark)

    def expect(self, row: Record) -> int:
        """Note an expected row, and give the index for its marks."""
        self._rows.append(row)
        return len(self._rows) - 1

    def text(
        self,
        x: float,
        y: float,
        text: str,
        *,
        size: float | None = None,
        bold: bool = False,
        align: Align = "left",
        colour: str = BLACK,
        role: Role | None = None,
        row: int | None = None,
    ) -> None:
        if text:
            self.add(Text(x, y, text, size or self.house.size, self.house.fonts[bold], align, colour, role, row))

    def measure(self, text: str, bold: bool = False) -> float:
        return float(stringWidth(text, self.house.fonts[bold], self.house.size))

    def wrap(self, text: str, width: float, size: float | None = None) -> list[str]:
        return list(simpleSplit(text, self.house.fonts[0], size or self.house.size, width))

    def rule(self, weight: float = 0.5, colour: str = BLACK) -> None:
        self.add(Rule(self.left, self.y, self.width, weight=weight, colour=colour))

    def need(self, height: float) -> None:
        """Turn the page unless this much fits on it."""
        if height <= self.room:
            return
        before, after = self._around_break
        if before:
            before()
        self._pages.append([])
        self.text(self.left, 50, self.house.name, size=12, bold=True, colour=self.house.colour)
        self.text(self.right, 50, self.running_head, size=8, align="right")
        self.y = TOP
        if after:
            after()

    @contextmanager
    def at_breaks(
        self, before: Callable[[], None] | None = None, after: Callable[[], None] | None = None
    ) -> Iterator[None]:
        """Within the block, draw these at the foot of a full page and at the head of the next."""
        self._around_break = (before, after)
        yield
        self._around_break = (None, None)

    def finish(self, columns: Sequence[str], *documents: Record) -> Drawing:
        width, height = self.house.paper
        font, y = self.house.fonts[0], height - 32
        imprint = Text(self.left, y, self.house.address, 7, font, colour=GREY)
        pages = []
        for number, marks in enumerate(self._pages, 1):
            label = Text(self.right, y, self.house.page_label.format(number, len(self._pages)), 8, font, "right")
            pages.append(Page(width, height, (*marks, imprint, label)))
        return Drawing(tuple(pages), tuple(columns), tuple(self._rows), documents)
