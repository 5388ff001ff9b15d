"""Tell when words in a column of dates or numbers are only more text of the row above."""

from collections.abc import Sequence
from dataclasses import replace

from ..notation.lexer import is_amount
from ..notation.signs import side_of_mark
from ..reading.page import Word
from ..templating.model import Template
from ..validators.records import OCR_METHODS
from .blocks import Block
from .breaks import are_adjacent
from .entries import Entry
from .lines import text_of
from .spacing import is_closer_than_rows

LOOK_AHEAD = 12
"""A row's amount is at most this many lines below its date."""


def as_text(entry: Entry, names: Sequence[str] | None = None) -> Entry:
    """Return the entry with the words of these columns, or of all that are not text, moved into the description."""
    columns = entry.bands.columns
    moved = names or [name for name in entry.cells if name in entry.bands.typed]
    texts = [name for name, column in columns.items() if column.type == "text" and not column.ignore and name != "sign"]
    if not moved or not texts:
        return entry
    target = "description" if "description" in texts else texts[0]
    text: list[Word] = [word for name in (target, *moved) for word in entry.cells.get(name, ())]
    cells = {name: words for name, words in entry.cells.items() if name not in moved}
    return replace(entry, cells=cells | {target: tuple(sorted(text, key=lambda word: word.x0))})


def notes_as_text(entry: Entry) -> Entry:
    """Return the entry with any words in its numeric columns moved to the description, for a table with notes."""
    columns = entry.bands.columns
    wordy = [
        name
        for name, words in entry.cells.items()
        if not entry.bands.accepts(name, words) and any(map(str.isalpha, text_of(words)))
        # A date that cannot be read must not leave a blank, to be filled from the row above.
        if not (columns[name].inherit and entry.has_amount and any(map(str.isdigit, text_of(words))))
    ]
    if not wordy:
        return entry
    return as_text(entry, wordy if entry.leads and not any(columns[name].leads for name in wordy) else None)


def overrun_columns(run: Sequence[Entry], at: int, block: Block | None, template: Template) -> list[str]:
    """Return the columns of dates and numbers in which the line at `at` has only text. `block` is just above it."""
    entry = run[at]
    # This quick test rules out most lines: they have a date, or end in a figure of its own.
    last = entry.line.phrases[-1]
    if entry.has_date or (entry.leads and len(last) == 1 and last[0].text[-1].isdigit()):
        return []
    row = block if block and block.leads else None
    names = [name for name in entry.cells if name in entry.bands.typed]
    numeric = [name for name in names if entry.bands.columns[name].type != "date"]
    overrun = []
    if row and not entry.leads and entry.table.wrap in (None, "below"):
        overrun = _run_into(entry, [name for name in numeric if name != "balance"])
    if template.kind == "table" or entry.line.ruled or (block and block.completes_date(entry)):
        return overrun
    if entry.line.page.method in OCR_METHODS:
        return overrun  # On a scan, such words may be a date or an amount that was misread.
    if all(_is_wording(entry, name, template) for name in numeric if name not in overrun):
        overrun = numeric
    if overrun == numeric and "date" in names and not _may_date_row_below(run, at):
        overrun = [*overrun, "date"]
    if not entry.leads and not entry.may_have_date:
        overrun = [*overrun, *(name for name in names if name != "date" and name not in numeric)]
    return overrun


def second_dates(run: Sequence[Entry]) -> set[int]:
    """Return the indexes of the lines that print a row's second date under its first, and are no dated notice.

    Such lines are under most rows, or else closer to their row than the rows are to each other.
    """
    dated = [at for at, entry in enumerate(run) if "date" in entry.cells and not entry.leads and entry.role == "body"]
    dated = [at for at in dated if not _may_date_row_below(run, at) and run[at].has_date and not run[at].has_money]
    if not dated:
        return set()
    rows = [at for at, entry in enumerate(run) if entry.role == "body" and entry.leads]
    under = [at for at in dated if at and run[at - 1].is_row and are_adjacent(run[at - 1].line, run[at].line)]
    if rows and rows[0] - 1 in dated:
        return set()  # The dates stand above their rows.
    if len(under) > 1 and 2 * len(under) > len(rows):
        return set(under)
    return {at for at in under if is_closer_than_rows(run, at)}


def _run_into(entry: Entry, names: list[str]) -> list[str]:
    """Return the columns if text runs into all of them, as "for the year 2025" may into a quantity."""
    starts = [phrase[0] for phrase in entry.line.phrases]
    return [] if any(entry.cells[name][0] in starts for name in names) else names


def _is_wording(entry: Entry, name: str, template: Template) -> bool:
    """Return whether a numeric cell holds words, and nothing that could be an amount or its sign."""
    words = entry.cells[name]
    return (
        not entry.may_have_date
        and template.notation.is_prose(text_of(words))
        and not entry.bands.accepts(name, words)
        and not side_of_mark(text_of(words))
        and not any(is_amount(word.text) or entry.bands.accepts(name, [word]) for word in words)
    )


def _may_date_row_below(run: Sequence[Entry], at: int) -> bool:
    """Return whether the line's date cell may be for the next amount, which has no whole date of its own."""
    words = run[at].cells["date"]
    for below in run[at + 1 : at + LOOK_AHEAD]:
        if below.role == "body" and "date" in below.cells:
            if below.bands.accepts("date", [*words, *below.cells["date"]]):
                return True
            if below.has_date:
                return False
        if below.role == "body" and below.has_amount:
            return not (below.table.undated_is_text and at and run[at - 1].is_row)
    return False
