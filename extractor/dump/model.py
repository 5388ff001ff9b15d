"""These records hold a dump, whichever format it is written in."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

Family = Literal["serif", "sans-serif", "monospace"]


class Style(NamedTuple):
    size: float
    """The size is in points."""
    bold: bool = False
    italic: bool = False
    colour: tuple[int, int, int] = (0, 0, 0)
    family: Family = "sans-serif"


class StyledWord(NamedTuple):
    """This is a word with its style, and without its place on the page."""

    text: str
    style: Style


Text = tuple[StyledWord, ...]
TextRow = tuple[Text, ...]


class GroupHeading(NamedTuple):
    text: Text
    width: int
    """It stands over this many columns."""


Tiers = Sequence[Sequence[GroupHeading]]
"""These are the rows of a header that groups its columns. The last has a heading for each column."""


@dataclass(frozen=True, slots=True)
class HeadingBlock:
    page: int
    text: Text
    level: int


@dataclass(frozen=True, slots=True)
class Paragraph:
    page: int
    lines: tuple[Text, ...]
    """Lines are broken where the author broke them, as in an address, and not where they merely wrapped."""
    role: Literal["paragraph", "header", "footer", "aside"] = "paragraph"
    """An aside is text that is not level, such as a watermark."""

    @property
    def text(self) -> Text:
        return sum(self.lines, ())


@dataclass(frozen=True, slots=True)
class ListItem:
    marker: str
    """The marker is a bullet, or a label such as 3. or (b)."""
    text: Text
    items: tuple["ListItem", ...] = ()

    @property
    def labelled(self) -> bool:
        return len(self.marker) > 1


@dataclass(frozen=True, slots=True)
class ItemList:
    page: int
    items: tuple[ListItem, ...]


@dataclass(frozen=True, slots=True)
class TableBlock:
    pages: tuple[int, ...]
    header: TextRow | None
    rows: tuple[TextRow, ...]
    numeric: tuple[bool, ...]
    """This says for each column whether it holds numbers."""
    tiers: Tiers = ()


@dataclass(frozen=True, slots=True)
class SkippedPages:
    """These consecutive pages have no usable text, and were not read by OCR."""

    pages: tuple[int, ...]

    @property
    def notice(self) -> str:
        if len(self.pages) == 1:
            return f"Page {self.pages[0]} has no usable text and was left out. --ocr auto reads it."
        return f"Pages {self.pages[0]}-{self.pages[-1]} have no usable text and were left out. --ocr auto reads them."


Block = HeadingBlock | Paragraph | ItemList | TableBlock | SkippedPages


@dataclass(frozen=True, slots=True)
class Dump:
    file: str
    metadata: Mapping[str, str | int | bool | None]
    needs_ocr: Sequence[int]
    body: Style
    """This is the style of ordinary text."""
    blocks: Sequence[Block]


def plain(text: Text) -> str:
    return " ".join(word.text for word in text)


def usual_style(words: Iterable[StyledWord]) -> Style:
    """Return the style in which the most characters are set."""
    weights: Counter[Style] = Counter()
    for word in words:
        weights[word.style] += len(word.text)
    return max(weights, key=weights.__getitem__, default=Style(10))


def is_bold(text: Text) -> bool:
    return bool(text) and all(word.style.bold for word in text)
