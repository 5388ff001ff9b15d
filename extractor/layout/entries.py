"""Classify each line inside a table: as part of a row, a carried figure, a total, a line to skip, or the end."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from ..notation.types import Notation
from ..reading.page import Word
from ..templating.labels import Label
from ..templating.model import Table
from ..validators.records import FigureKind
from .bands import Bands, Cells
from .furniture import PAGE_NUMBER
from .lines import Line, Match, make_line, text_of

Role = Literal["body", "header", "skip", "end"] | FigureKind


@dataclass(slots=True)
class Entry:
    """An entry is a line of a table with its words sorted into columns. Those with the role "body" become rows.

    Like a line, it is never changed. Neither is frozen, because a frozen record takes three times as long to make.
    """

    role: Role
    table: Table
    bands: Bands
    line: Line
    cells: Cells
    leads: bool = field(init=False)
    """The line has words in a column where a row has its amount."""
    is_text: bool = field(init=False)
    has_date: bool = field(init=False)

    def __post_init__(self) -> None:
        bands, cells = self.bands, self.cells
        is_untyped = bands.typed.isdisjoint(cells)
        self.leads = not bands.leading.isdisjoint(cells)
        self.is_text = is_untyped and self.role == "body"
        self.has_date = not (is_untyped or bands.dated.isdisjoint(cells)) and bands.has_date(cells)

    @property
    def is_row(self) -> bool:
        """Return whether the line has a date and an amount, which make it a row even if the shop is called TOTAL."""
        return self.has_date and self.has_amount

    @property
    def has_amount(self) -> bool:
        columns = self.bands.columns
        return any(columns[name].leads and self.bands.accepts(name, words) for name, words in self.cells.items())

    @property
    def has_money(self) -> bool:
        """Return whether the line has an amount or a balance."""
        return self.has_amount or ("balance" in self.cells and self.bands.accepts("balance", self.cells["balance"]))

    @property
    def is_bare(self) -> bool:
        """Return whether the line has sums of money and nothing else."""
        summed = {*self.bands.leading, "balance", "sign"}
        return summed.issuperset(self.cells) and self.has_money and self.is_readable

    @property
    def is_readable(self) -> bool:
        return all(self.bands.accepts(name, words) for name, words in self.cells.items())

    @property
    def indent(self) -> float | None:
        """Return how far from the table's left edge the line's text begins, or None if it has no text."""
        columns = self.bands.columns
        texts = [name for name in self.cells if columns[name].type == "text" and name != "sign"]
        name = "description" if "description" in texts else next(iter(texts), None)
        return None if name is None else self.cells[name][0].x0 - self.bands.bands[0].x0

    @property
    def may_have_date(self) -> bool:
        """Return whether the line has a date, a part of one that is stacked, or one that cannot be read."""
        dated = self.bands.dated.intersection(self.cells)
        return bool(dated) and not all(self.bands.is_label(self.cells[name]) for name in dated)


def find_standalone_label(line: Line, label: Label, notation: Notation) -> Match | None:
    """Return where the label stands in the line with no other words running into it, or None.

    The label Total is found in "Total 12.00", but not in "TOTAL FUEL STATION 12.00".
    """
    for match in line.find(label) if label.may_stand_in(line.squeezed) else ():
        if match.open or not notation.is_prose(text_of((*match.head, *match.tail))):
            return match
    return None


def classify(table: Table, bands: Bands, line: Line, notation: Notation) -> Entry:
    """Return the line as an entry, with the role that the table's labels give it."""
    entry = Entry("body", table, bands, line, bands.cells(line.phrases))
    if PAGE_NUMBER.fullmatch(line.text):
        return replace(entry, role="skip")
    if table.labels.may_stand_in(line.squeezed) and (labelled := _labelled(entry, notation)):
        return labelled
    return replace(entry, role=table.unlabelled) if table.unlabelled and entry.is_bare else entry


def _labelled(entry: Entry, notation: Notation) -> Entry | None:
    """Return the entry with the role that a label gives it, or None if none does."""
    table, bands, line = entry.table, entry.bands, entry.line
    if find_standalone_label(line, table.skip, notation):
        return replace(entry, role="skip")
    for kind, label in table.figures.items():
        match = find_standalone_label(line, label, notation)
        figures = (
            match
            and not (_moves_balance(entry) if kind == "carried" else entry.is_row and not _fills_both_sides(entry))
            and _figure_cells(match, label, bands, kind)
        )
        if figures:
            return Entry(kind, table, bands, line, figures)
    if find_standalone_label(line, table.end, notation) and not entry.is_row:
        return replace(entry, role="end")
    return None


def _fills_both_sides(entry: Entry) -> bool:
    """Return whether the line has both money out and money in, as a line of totals does and a row cannot."""
    return all(_digits(entry.cells.get(name, ())) for name in ("debit", "credit"))


def _moves_balance(entry: Entry) -> bool:
    """Return whether the line has a date, one amount and a different balance.

    Such a line is a transaction, even if its description reads like the label of a carried figure.
    """
    if "balance" not in entry.cells or not entry.is_row:
        return False
    amounts = [_digits(words) for name, words in entry.cells.items() if entry.bands.columns[name].leads]
    return len(amounts) == 1 and amounts[0] not in ("", _digits(entry.cells["balance"]))


def _digits(words: Sequence[Word]) -> str:
    return "".join(filter(str.isdigit, text_of(words))).lstrip("0")


def _figure_cells(match: Match, label: Label, bands: Bands, kind: FigureKind) -> Cells:
    """Return the numbers on a line of totals, by column. The label may be repeated before each of them."""
    phrases = match.rest()
    while phrases and match.words and not match.open:
        again = next(make_line(match.line.page, phrases).find(label), None)
        if again is None or not again.words:  # A regular expression that matches no words would loop for ever.
            break
        phrases = again.rest()
    cells = bands.cells(phrases)
    summed = {
        name: words
        for name, words in cells.items()
        if bands.columns[name].type not in ("text", "date") and any(map(str.isdigit, text_of(words)))
    }
    if kind == "carried" and "balance" in summed:
        summed = {"balance": summed["balance"]}
    return summed | ({"sign": cells["sign"]} if summed and "sign" in cells else {})
