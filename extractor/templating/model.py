"""These records hold a compiled template. templates/schema.json describes each key."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from ..notation.types import Notation, Type
from ..validators.records import Box, FigureKind, Kind, Rules
from .labels import Label, Regex, any_of
from .pins import Pin

Wrap = Literal["below", "above", "around"]
Judgement = Literal["never", "where_needed", "always"]
Direction = Literal["right_of", "left_of", "below", "near", "match", "from", "value"]


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    type: Type = "text"
    headings: tuple[str | Regex, ...] = ()
    x: tuple[float, float] | None = None
    optional: bool = False
    inherit: bool = False
    negate: bool = False
    ignore: bool = False
    adds: bool = False
    """The column holds a fee that moves the balance too, so it is added to its row's amount."""
    leads: bool = False
    """If this is true, a line with a cell in this column starts a row, and does not continue the row above."""


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    columns: tuple[Column, ...]
    start: Label
    end: Label
    skip: Label
    figures: Mapping[FigureKind, Label]
    wrap: Wrap | None = None
    """If this is None, the page shows on which side of its amount a row has its further lines."""
    negate: bool = False
    ignore: bool = False
    notes: bool = False
    pages: tuple[int, ...] = ()
    zones: tuple[Box, ...] = ()
    unlabelled: FigureKind | None = None
    """A line with sums of money and nothing else is this kind of figure."""
    needs_date: bool = False
    """Each row prints its own date."""
    undated_is_text: bool = False
    """A line with no date of its own is text of the row above, even if it has an amount."""
    labels: Label = field(init=False, compare=False, repr=False)
    """This matches any label that gives a line of the table its role."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "labels", any_of([self.end, self.skip, *self.figures.values()]))

    @property
    def inherits_date(self) -> bool:
        return any(column.name == "date" and column.inherit for column in self.columns)

    @property
    def has_header(self) -> bool:
        return any(column.headings and not column.optional for column in self.columns)


@dataclass(frozen=True, slots=True)
class Locator:
    """A locator is one way to find a field's value."""

    direction: Direction
    label: Label
    nth: int = 1
    occurrence: int | None = None
    page: int | None = None
    pattern: Regex | None = None
    negate: bool = False
    balance: Literal["first_balance", "last_balance"] | None = None
    alone: bool = False
    """If this is true, the label counts only where no other words run into it from the left."""
    constant: str | None = None
    """The template itself gives this text, for use where no other locator finds one."""


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    type: Type
    locators: tuple[Locator, ...]
    optional: bool = False
    shared: bool = False
    sum: bool = False


@dataclass(frozen=True, slots=True)
class TaxLines:
    label: Label
    values: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Split:
    at: Label
    whole_pages: bool = False
    by: str | None = None


@dataclass(frozen=True, slots=True)
class Furniture:
    header: Label
    footer: Label
    erase: Label
    anchors: tuple[tuple[Label, float], ...] = ()


@dataclass(frozen=True, slots=True)
class Grid:
    snap: float = 3
    join: float = 3


@dataclass(frozen=True, slots=True)
class Template:
    name: str
    version: int
    currency: str | None
    languages: tuple[str, ...]
    card: bool
    notation: Notation
    furniture: Furniture
    split: Split | None
    grid: Grid | None
    fields: tuple[Field, ...]
    taxes: TaxLines | None
    tables: tuple[Table, ...]
    rules: Rules
    confirmed: frozenset[str] = frozenset()
    """The user settled these claims, such as "signs", when the template was learned."""
    judgement: Judgement = "never"
    """This says when the reader may judge what the template leaves unsaid."""
    last_days: tuple[tuple[str, str], ...] = ()
    """Each fingerprint of a closing balance is paired with the date of the newest row before it."""
    pins: tuple[Pin, ...] = ()
    """These stand for what the user has pointed at."""
    other_layouts: tuple["Template", ...] = ()
    """These are the series' further layouts."""

    @property
    def kind(self) -> Kind:
        return self.rules.kind
