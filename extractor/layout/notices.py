"""Decide which lines that belong to no row may be set aside, and which could hide a fault."""

from collections.abc import Sequence
from decimal import Decimal

from ..templating.model import Template
from ..validators.records import OCR_METHODS
from .blocks import Block
from .entries import Entry
from .strays import signed_amounts


def sort_leftovers(
    run: Sequence[Entry], rows: Sequence[Block], others: Sequence[Block], text: Sequence[Entry], template: Template
) -> tuple[list[Entry], list[Entry]]:
    """Return the lines to set aside, and those that are unexplained.

    `others` are the blocks that are no row, and `text` is the plain text that belongs to no block.
    """
    notices = [block for block in others if _is_notice(block)]
    # Where most rows have one, such a line is a part of the row that was not understood.
    wordy = [
        block for block in notices if not block.entries[0].table.inherits_date or block.entries[0].indent is not None
    ]
    if len(wordy) > max(1, len(rows) / 2):
        notices = []
    harmless = {id(entry) for block in notices for entry in block.entries}
    places = {id(entry.line): at for at, entry in enumerate(run)}
    ends = {id(entry.line) for entry in text}
    harmless |= {id(entry) for entry in text if not _may_matter(run, places[id(entry.line)], ends, template)}
    leftovers = [*text, *(entry for block in others for entry in block.entries)]
    leftovers.sort(key=lambda entry: places[id(entry.line)])
    aside, unexplained = [], []
    for entry in leftovers:
        # In a plain table, a line of text may be a row whose numbers are blank.
        if entry.table.notes or (id(entry) in harmless and template.kind != "table") or not _has_read_cell(entry):
            aside.append(entry)
        else:
            unexplained.append(entry)
    return aside, unexplained


def _is_notice(block: Block) -> bool:
    """Return whether the block is a date and text. On a scan, it may be a row whose amount was not read."""
    first = block.entries[0]
    typed = {name for entry in block.entries for name in entry.bands.typed.intersection(entry.cells)}
    return first.line.page.method not in OCR_METHODS and all(
        first.bands.columns[name].type == "date" and first.bands.accepts(name, block.typed_words(name))
        for name in typed
    )


def _may_matter(run: Sequence[Entry], at: int, ends: set[int], template: Template) -> bool:
    """Return whether a line of text could change how the rows below it must be read, in a way that no sum shows.

    It may be their date in a form that the template lacks. Or their amounts cancel, and it may say that they are not
    booked. `ends` holds the ids of the lines at which its rows end.
    """
    title = run[at]
    amounts: list[Decimal] = []
    for index in range(at + 1, len(run)):
        entry = run[index]
        if entry.role not in ("body", "skip") or id(entry.line) in ends:
            break
        if entry.role == "body" and entry.has_amount:
            if not amounts and title.table.inherits_date and _stands_for_date(title, run[at + 1 : index + 1]):
                return True
            if "balance" in entry.cells:
                return False
            amounts += signed_amounts(entry.line, entry.bands, template.notation)
    return template.kind == "statement" and any(amounts) and not sum(amounts)


def _stands_for_date(title: Entry, below: Sequence[Entry]) -> bool:
    band = next(band for band in title.bands.bands if band.column.name == "date")
    return title.line.phrases[0][0].x0 < band.x1 and not any("date" in entry.cells for entry in below)


def _has_read_cell(entry: Entry) -> bool:
    return any(not entry.bands.columns[name].ignore for name in entry.cells)
