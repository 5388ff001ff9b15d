"""Find where a table stops at the foot of a page, and where it goes on at the head of the next."""

from collections.abc import Sequence

from .bands import Bands
from .entries import Entry
from .lines import Line, gap_between, text_of

WRAP_GAP = 1.6
"""Text that is more than this many text heights from a row is not part of it."""
SHIFT_POINTS = 1.0
"""Two left margins that differ by fewer points than this count as the same."""


def are_adjacent(upper: Line, lower: Line) -> bool:
    """Return whether two lines may belong to one row: they are close together, or a page break parts them."""
    return upper.page is not lower.page or gap_between(upper, lower) <= WRAP_GAP


def drop_small_print(entries: Sequence[Entry]) -> Sequence[Entry]:
    """Return the entries without the lines that stand apart after the last row and hold no date or amount."""
    last = next((at for at in reversed(range(len(entries))) if _has_table_content(entries[at])), -1)
    # After a figure that is carried forward nothing follows. After one that is brought forward, a row's tail may.
    if last >= 0 and entries[last].role != "body" and any(map(_has_table_content, entries[:last])):
        return entries[: last + 1]
    end = last + 1
    while end < len(entries) and (
        are_adjacent(entries[end - 1].line, entries[end].line) if end else entries[0].is_text
    ):
        end += 1
    return entries[:end]


def count_lines_before_table(entries: Sequence[Entry | None], header_follows: bool) -> int:
    """Return how many lines at the head of a page come before the table. On a page of small print, all do."""
    first = next(
        (at for at, entry in enumerate(entries) if entry and _resumes_table(entry, header_follows)), len(entries)
    )
    while 0 < first < len(entries):
        upper, lower = entries[first - 1], entries[first]
        if not (upper and lower and lower.role != "carried" and are_adjacent(upper.line, lower.line)):
            break
        if not (upper.is_text or (upper.has_date and not upper.leads)):
            break
        first -= 1
    return first


def best_shift(lines: Sequence[Line], zones: Sequence[Bands | None], margin_shift: float) -> float:
    """Return how far the columns have moved on a page with no header: not at all, or as far as the left margin."""
    bands = zones[0]
    if bands is None or abs(margin_shift) < SHIFT_POINTS:
        return 0.0
    return max((0.0, margin_shift), key=lambda shift: _score_fit(lines, bands.shifted(shift)))


def _score_fit(lines: Sequence[Line], bands: Bands) -> float:
    """Return a score that rises with each cell that reads as its column's type, and with how well it lines up."""
    edges = {band.column.name: band for band in bands.bands}
    score = 0.0
    for line in lines:
        for name, words in bands.cells(line.phrases).items():
            band = edges[name]
            if band.column.type != "text" and bands.accepts(name, words):
                score += 1 + 1 / (1 + min(abs(words[0].x0 - band.x0), abs(words[-1].x1 - band.x1)))
    return score


def _has_table_content(entry: Entry) -> bool:
    return entry.role not in ("body", "skip") or entry.has_amount or entry.has_date


def _resumes_table(entry: Entry, header_follows: bool) -> bool:
    """Return whether this line, at the head of a page, shows that the table goes on."""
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
