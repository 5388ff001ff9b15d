"""What a dump holds, whichever format it is written in."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

Family = Literal["serif", "sans-serif", "monospace"]


class Style(NamedTuple):
    size: float
    """In points."""
    bold: bool = False
    italic: bool = False
    colour: tuple[int, int, int] = (0, 0, 0)
    family: Family = "sans-serif"


class Token(NamedTuple):
    """A word that no longer needs its place on the page."""

    text: str
    style: Style


Text = tuple[Token, ...]
Row = tuple[Text, ...]


@dataclass(frozen=True, slots=True)
class Heading:
    page: int
    text: Text
    level: int


@dataclass(frozen=True, slots=True)
class Paragraph:
    page: int
    lines: tuple[Text, ...]
    """Broken where the author broke them, as in an address, and not where they merely wrapped."""
    role: Literal["paragraph", "header", "footer", "aside"] = "paragraph"
    """An aside is text that is not level, such as a watermark."""

    @property
    def text(self) -> Text:
        return sum(self.lines, ())


@dataclass(frozen=True, slots=True)
class Item:
    marker: str
    """A bullet, or a label such as 3. or (b)."""
    text: Text
    items: tuple["Item", ...] = ()

    @property
    def labelled(self) -> bool:
        return len(self.marker) > 1


@dataclass(frozen=True, slots=True)
class ItemList:
    page: int
    items: tuple[Item, ...]


@dataclass(frozen=True, slots=True)
class Table:
    pages: tuple[int, ...]
    header: Row | None
    rows: tuple[Row, ...]
    numeric: tuple[bool, ...]
    """For each column, whether it holds numbers."""


@dataclass(frozen=True, slots=True)
class LeftOut:
    """Pages in a row that have no usable text, and were not read by OCR."""

    pages: tuple[int, ...]

    @property
    def notice(self) -> str:
        if len(self.pages) == 1:
            return f"Page {self.pages[0]} has no usable text and was left out. --ocr auto reads it."
        return f"Pages {self.pages[0]}-{self.pages[-1]} have no usable text and were left out. --ocr auto reads them."


Block = Heading | Paragraph | ItemList | Table | LeftOut


@dataclass(frozen=True, slots=True)
class Dump:
    file: str
    metadata: Mapping[str, str | int | bool | None]
    needs_ocr: Sequence[int]
    body: Style
    """The style of ordinary text."""
    blocks: Sequence[Block]


def plain(text: Text) -> str:
    return " ".join(token.text for token in text)


def usual_style(tokens: Iterable[Token]) -> Style:
    """The style of the most characters."""
    weights: Counter[Style] = Counter()
    for token in tokens:
        weights[token.style] += len(token.text)
    return max(weights, key=weights.__getitem__, default=Style(10))


def is_bold(text: Text) -> bool:
    return bool(text) and all(token.style.bold for token in text)
