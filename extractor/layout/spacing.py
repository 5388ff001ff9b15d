"""Measure how one table sets its lines: how far apart its rows are, and where their further lines stand."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import mode
from types import MappingProxyType
from typing import NamedTuple

from ..reading.page import Word
from .blocks import Block, Loose
from .entries import Entry
from .lines import Line

SLACK = 0.15
"""Distances between lines that differ by less than this many text heights are the same."""
OTHER_SIZE = 0.1
"""Type that is larger or smaller by more than this share is another size, not another font of the same size."""
NEARBY = 12
"""The rows within this many lines show how far apart rows are at that place."""
MIN_PATTERN = 4
"""Text above each of fewer rows than this may just as well be the titles of short sections."""
SAMPLE = 200
"""This many stretches show how a table is set, however long it is."""

Look = tuple[int, int]
"""A line's look is its distance from the table's left edge and its height, in whole points."""


class Stretch(NamedTuple):
    """A stretch is the loose lines between two blocks. Either block is None at a total or an end of the table."""

    upper: Block | None
    loose: Sequence[Loose]
    lower: Block | None

    def pitches(self) -> list[float | None]:
        """Return the distance down to each loose line and then to the lower block, or None across a break."""
        found = [pitch(above, entry.line) if above else None for entry, above in self.loose]
        lower = self.lower
        return [*found, pitch(lower.above, lower.entries[0].line) if lower and lower.above else None]


class Spacing(NamedTuple):
    row_pitch: float | None
    """This is the distance from a row's last line to the next row's first. One row alone does not show it."""
    slack: float
    """Distances that differ by fewer points than this are the same."""
    wraps_closer: bool = False
    """A row's further lines are closer together than the rows are."""
    has_heads: bool = False
    """Some rows have text above their amount, which closer spacing shows."""
    wraps_above: bool = False
    """Where the spacing does not tell, a row's further lines lie above its amount."""
    looks: Mapping[Look, int] = MappingProxyType({})
    """This counts the stretches that have a line of each look."""
    rows: int = 0
    indent: float | None = None
    """Most rows begin their text this far from the table's left edge."""

    def is_close(self, distance: float | None) -> bool:
        return distance is not None and self.row_pitch is not None and distance < self.row_pitch - self.slack

    def is_pitch(self, distance: float | None) -> bool:
        return distance is not None and self.row_pitch is not None and abs(distance - self.row_pitch) <= self.slack

    def is_wide(self, distance: float | None, margin: float) -> bool:
        return distance is not None and self.row_pitch is not None and distance > self.row_pitch + margin

    def is_usual(self, entry: Entry) -> bool:
        """Return whether at least half of the rows have a further line that looks like this one."""
        return self.looks.get(look_of(entry), 0) >= max(2, self.rows / 2)

    def count_head(self, pitches: Sequence[float | None]) -> int:
        """Return how many of a stretch's last lines stand close to the lower row, with a wider gap above them."""
        count = 0
        while count < len(pitches) - 1 and self.is_close(pitches[-1 - count]):
            count += 1
        if count == len(pitches) - 1 and self.is_close(pitches[0]):
            known = [distance or 0.0 for distance in pitches]
            return count - known.index(max(known)) if max(known) > known[-1] + self.slack else 0
        return count


def pitch(upper: Line, lower: Line) -> float:
    """Return the distance between two lines' baselines, in points."""
    return lower.phrases[0][0].baseline - upper.phrases[0][0].baseline


def is_closer_than_rows(run: Sequence[Entry], at: int) -> bool:
    """Return whether a line is closer to the line above than any row nearby is to the line above that."""
    pitches = [
        pitch(upper.line, lower.line)
        for upper, lower in pairwise(run[max(at - NEARBY, 0) : at + NEARBY])
        if upper.role == lower.role == "body" and upper.line.page is lower.line.page and lower.is_row
    ]
    upper, line = run[at - 1].line, run[at].line
    return bool(pitches) and upper.page is line.page and pitch(upper, line) < min(pitches) - SLACK * upper.height


def size_ratio(word: Word, other: Word) -> float:
    """Return how many times as large the first word's type is.

    An accent makes a word's box higher, so its depth below the baseline must agree.
    """
    depth = other.bottom - other.baseline
    ratios = word.size / other.size, (word.bottom - word.baseline) / depth if depth > 0 else word.size / other.size
    return min(ratios, key=lambda ratio: abs(ratio - 1))


def look_of(entry: Entry) -> Look:
    return round(entry.line.phrases[0][0].x0 - entry.bands.bands[0].x0), round(entry.line.height)


def measure(stretches: Sequence[Stretch]) -> Spacing:
    """Return the spacing of a table, given all its stretches from the one above its first row."""
    sample = [stretch for stretch in stretches[:SAMPLE] if stretch.upper]
    rows = [stretch.upper for stretch in sample if stretch.upper and stretch.upper.leads]
    if not rows:
        return Spacing(None, 0.0)
    pitches = [stretch.pitches() for stretch in sample]
    widest = sorted(max(filter(None, found)) for found in pitches if all(found))
    # Some publishers set the cells of one line a point apart, and then no distance is more exact than that.
    baselines = [[phrase[0].baseline for phrase in row.entries[0].line.phrases] for row in rows]
    slack = SLACK * rows[0].entries[0].line.height + max(max(line) - min(line) for line in baselines)
    # The lower quartile passes over both the gaps around titles and the odd crowded row.
    spacing = Spacing(widest[len(widest) // 4] if widest else None, slack)
    filled = [found for found in pitches if len(found) > 1]
    close = sum(spacing.is_close(found[0]) or spacing.is_close(found[-1]) for found in filled)
    heads = sum(bool(spacing.count_head(found)) for found in filled if all(found))
    indents = [round(indent) for row in rows if (indent := row.entries[0].indent) is not None]
    below = _wraps_below(stretches)
    return spacing._replace(
        wraps_closer=2 * close > len(filled) and not (below and heads),
        has_heads=heads > 0 and 4 * heads >= len(filled) and not below,
        wraps_above=_wraps_above(stretches),
        looks=Counter(look for stretch in sample for look in {look_of(line.entry) for line in stretch.loose}),
        rows=len(rows),
        indent=mode(indents) if indents else None,
    )


def _wraps_below(stretches: Sequence[Stretch]) -> bool:
    """Return whether every row has text below it and the first has none above, which outweighs any spacing."""
    first, *rest = stretches[:SAMPLE]
    under_rows = [loose for upper, loose, _ in rest if upper and upper.leads]
    return len(under_rows) >= MIN_PATTERN and all(under_rows) and not (first.lower and first.loose)


def _wraps_above(stretches: Sequence[Stretch]) -> bool:
    """Return whether the order of the lines shows that a row's amount is on its last line."""
    rows = [(loose, lower.entries) for _, loose, lower in stretches[:SAMPLE] if lower and lower.leads]
    if any(_runs_down_to_amount(entries) for _, entries in rows):
        # Hardly any text is then left over between an amount and the next date.
        left_over = [bool(loose) for loose, entries in rows[1:] if "date" in entries[0].cells]
        return 4 * sum(left_over) < max(len(left_over), 1)
    last = next(stretch for stretch in reversed(stretches) if stretch.upper)
    return len(rows) >= MIN_PATTERN and all(loose for loose, _ in rows) and not last.loose


def _runs_down_to_amount(entries: Sequence[Entry]) -> bool:
    first, last = entries[0], entries[-1]
    return last.leads and not first.leads and first.indent is not None and last.indent is not None
