"""Where a table stops at the foot of a page, and where it goes on at the head of the next."""

from collections.abc import Sequence

from .bands import Bands
from .entries import Entry
from .lines import Line, gap_between, text_of

WRAP_GAP = 1.6
"""In text heights. Text further than this from a row is no part of it."""
SHIFT_POINTS = 1.0
"""Margins that differ by less are the same."""


def attached(upper: Line, lower: Line) -> bool:
    return upper.page is not lower.page or gap_between(upper, lower) <= WRAP_GAP


def without_foot(entries: Sequence[Entry]) -> Sequence[Entry]:
    """Drop the small print after the last row: lines set apart from it, with no date or amount in their columns."""
    last = next((at for at in reversed(range(len(entries))) if _substantial(entries[at])), -1)
    # After a figure that is carried forward nothing follows. After one that is brought forward, a row's tail may.
    if last >= 0 and entries[last].role != "body" and any(map(_substantial, entries[:last])):
        return entries[: last + 1]
    end = last + 1
    while end < len(entries) and (attached(entries[end - 1].line, entries[end].line) if end else entries[0].is_text):
        end += 1
    return entries[:end]


def first_of_table(entries: Sequence[Entry | None], header_follows: bool) -> int:
    """How many lines at the head of a page are not the table's. All of them, on a page of small print."""
    first = next((at for at, entry in enumerate(entries) if entry and _resumes(entry, header_follows)), len(entries))
    while 0 < first < len(entries):
        upper, lower = entries[first - 1], entries[first]
        if not (upper and lower and lower.role != "carried" and attached(upper.line, lower.line)):
            break
        if not (upper.is_text or (upper.has_date and not upper.leads)):
            break
        first -= 1
    return first


def best_shift(lines: Sequence[Line], zones: Sequence[Bands | None], margin_shift: float) -> float:
    """Without a header, the columns are where they were, or have moved with the page's left margin."""
    bands = zones[0]
    if bands is None or abs(margin_shift) < SHIFT_POINTS:
        return 0.0
    return max((0.0, margin_shift), key=lambda shift: _fit(lines, bands.shifted(shift)))


def _fit(lines: Sequence[Line], bands: Bands) -> float:
    """Cells that read as their column's type count for a fit, the more so the better they line up with its band."""
    edges = {band.column.name: band for band in bands.bands}
    score = 0.0
    for line in lines:
        for name, words in bands.cells(line.phrases).items():
            band = edges[name]
            if band.column.type != "text" and bands.accepts(name, words):
                score += 1 + 1 / (1 + min(abs(words[0].x0 - band.x0), abs(words[-1].x1 - band.x1)))
    return score


def _substantial(entry: Entry) -> bool:
    return entry.role not in ("body", "skip") or entry.has_amount or entry.has_date


def _resumes(entry: Entry, header_follows: bool) -> bool:
    if entry.role != "body":
        return entry.role != "skip"
    columns = entry.bands.columns
    figure = any(columns[name].leads and any(map(str.isdigit, text_of(words))) for name, words in entry.cells.items())
    if entry.has_date:
        return figure and (entry.has_amount or not header_follows)
    # Without its date, an amount is a row's only if nothing stands where the date would.
    return (
        entry.has_amount
        and not header_follows
        and not any(
            columns[name].type == "date" and not any(map(str.isdigit, text_of(words)))
            for name, words in entry.cells.items()
        )
    )
