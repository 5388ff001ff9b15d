"""Give each loose line of text to the row that it describes, or set it aside, by its indent, spacing and type."""

from collections.abc import Sequence
from itertools import pairwise

from ..validators.records import OCR_METHODS
from .blocks import Block, Grouping
from .breaks import are_adjacent
from .entries import Entry
from .lines import Line
from .spacing import OTHER_SIZE, Spacing, Stretch, look_of, measure, size_ratio

OUTDENT = 0.5
"""Text that begins more than this many text heights left of its row's is not at the row's indent."""
INDENT = 8.0
"""A row's further lines are indented by at most this many text heights."""
TITLE_GAP = 0.5
"""A line that is this many text heights further from a row than the next row would be is no part of it."""
REFERENCE_DIGITS = 6
"""A line with this many digits is a reference or an account number, and no title."""


def share_text(grouping: Grouping, newest_first: bool) -> list[Entry]:
    """Add the loose lines to their blocks, and return those that belong to none."""
    if not grouping.loose and not any(block.loose for block in grouping.blocks):
        return []
    bodies = [block if block.entries[0].role == "body" else None for block in grouping.blocks]
    loose = [*(block.loose for block in grouping.blocks), grouping.loose]
    stretches = list(map(Stretch, [None, *bodies], loose, [*bodies, None]))
    enclosed = {id(above.lower) for above, below in pairwise(stretches) if above.loose and below.loose}
    sharer = _Sharer(measure(stretches), enclosed, newest_first)
    shares = [(stretch, sharer.share(stretch)) for stretch in stretches if stretch.loose]
    aside = []
    for (upper, lines, lower), (tail, head) in shares:
        entries = [line.entry for line in lines]
        if upper:
            upper.entries += entries[:tail]
        if lower:
            lower.entries[:0] = entries[len(entries) - head :]
        aside += entries[tail : len(entries) - head]
    return aside


class _Sharer:
    def __init__(self, spacing: Spacing, enclosed: set[int], newest_first: bool) -> None:
        self.spacing, self.newest_first = spacing, newest_first
        self.enclosed = enclosed
        """These are the ids of the blocks that have loose lines both above and below them."""
        self.head = 0
        """The lower block of the last stretch took this many lines."""
        self.titles: list[Entry] = []
        """These lines stand above the table's first row, and show what its titles look like."""

    def share(self, stretch: Stretch) -> tuple[int, int]:
        """Return how many of the stretch's first lines go to the upper block, and how many of its last to the lower."""
        upper, loose, lower = stretch
        pitches = stretch.pitches()
        cut = self._cut(stretch, pitches)
        tail = 0
        while upper and tail < cut and self._belongs(stretch, tail, upper, loose[tail].above, pitches[tail]):
            tail += 1
        if lower and tail < cut and self._takes_leftover(stretch, tail, lower):
            cut = tail
        at = len(loose)
        while lower and at > cut:
            near = loose[at].entry.line if at < len(loose) else lower.entries[0].line
            if not self._belongs(stretch, at - 1, lower, near if pitches[at] else None, pitches[at]):
                break
            at -= 1
        if upper is None and not self.titles:
            self.titles = [line.entry for line in loose[:at]]
        self.head = len(loose) - at
        return tail, self.head

    def _cut(self, stretch: Stretch, pitches: Sequence[float | None]) -> int:
        """Return the index of the first line that may be the lower block's. Those before it may be the upper's."""
        upper, loose, lower = stretch
        entry = loose[0].entry
        wrap = entry.table.wrap
        if wrap is None and _is_typeset(entry):
            head = self.spacing.count_head(pitches)
            if head and (self.spacing.has_heads or upper is None):
                return len(loose) - head
            if self.spacing.is_close(pitches[0]):
                return len(loose)
            if lower and self._is_centred(lower) and not self.spacing.wraps_above:
                if upper and self._is_centred(upper):
                    return min(self.head, len(loose)) or len(loose)
                return len(loose) if upper and not _has_text(upper) else 0
            wrap = "above" if self.spacing.wraps_above else "below"
        if wrap == "above":
            return 0
        if wrap == "around" and lower and lower.leads:
            above, below = upper and upper.leads and _amount_line(upper), _amount_line(lower)
            return sum(_distance(above or None, line.entry.line) <= _distance(below, line.entry.line) for line in loose)
        return len(loose)

    def _is_centred(self, block: Block) -> bool:
        """Return whether a row has text above and below its amount and none beside it, as a centred cell gives."""
        return block.leads and id(block) in self.enclosed and not _has_text(block)

    def _takes_leftover(self, stretch: Stretch, tail: int, lower: Block) -> bool:
        """Return whether lines that the upper block did not take may be the lower one's.

        Among dated rows they are a title, unless the row has no other text.
        """
        entry, above = stretch.loose[tail]
        if not _has_text(lower):
            return True
        if _is_typeset(entry) and _is_dated(entry):
            return False
        return stretch.upper is None or bool(above and not are_adjacent(above, entry.line))

    def _belongs(self, stretch: Stretch, at: int, row: Block, near: Line | None, distance: float | None) -> bool:
        """Return whether the loose line at `at` is the row's.

        `near` is the next line towards the row and `distance` is how far away that is. Across a break, both are None.
        """
        entry, spacing, below = stretch.loose[at].entry, self.spacing, row is stretch.upper
        if near and not (are_adjacent(near, entry.line) if below else are_adjacent(entry.line, near)):
            return entry.table.notes or (below and spacing.is_usual(entry) and spacing.is_pitch(distance))
        close = spacing.is_close(distance)
        if close and (below or _begins_like(entry, row.entries[0])):
            return True
        name = next((name for name in entry.cells if not entry.bands.columns[name].ignore), None)
        if name is None or not _is_typeset(entry):
            return True
        if any(entry.line.text == title.line.text for title in self.titles):
            return False
        if _is_dated(entry) and self._is_further_than_wrapped(entry, distance):
            return False
        model = next((other for other in row.entries if name in other.cells), None)
        if model is None:
            return self._is_in_column(entry, name)
        aligned = _is_aligned(entry, model, name, spacing.indent)
        titled = any(look_of(entry) == look_of(title) for title in self.titles)
        if spacing.is_usual(entry) and (aligned or not titled):
            return True
        if close:
            return aligned
        size, wide = size_ratio(entry.cells[name][0], model.cells[name][0]), spacing.is_wide(distance, spacing.slack)
        if size > 1 + OTHER_SIZE or (size < 1 - OTHER_SIZE and wide):
            return False
        if aligned:
            return not (titled and below and self._heads_section(stretch, entry))
        is_reference = sum(map(str.isdigit, entry.line.text)) >= REFERENCE_DIGITS
        return is_reference and not titled and not wide and bool(stretch.lower and stretch.lower.above)

    def _is_further_than_wrapped(self, entry: Entry, distance: float | None) -> bool:
        """Return whether a line is further from a row than the table's rows have their further lines."""
        if distance is None or self.spacing.is_close(distance):
            return False
        if self.spacing.wraps_closer and entry.table.wrap in (None, "below"):
            return True
        return self.spacing.is_wide(distance, TITLE_GAP * entry.line.height)

    def _is_in_column(self, entry: Entry, name: str) -> bool:
        """Return whether text begins after the columns on its left, for a row that has none to compare it with."""
        left = next(band.x0 for band in entry.bands.bands if band.column.name == name)
        return all(
            band.x0 < entry.cells[name][0].x0 - entry.line.height for band in entry.bands.bands if band.x0 < left
        )

    def _heads_section(self, stretch: Stretch, entry: Entry) -> bool:
        """Return whether a line that looks like both a title and a row's text is a title, as a cardholder's name is.

        It is if the dates begin again after it, or if it ends in the same word as the first title.
        """
        upper, loose, lower = stretch
        if not (upper and lower) or len(loose) > 1:
            return False
        title, text = self.titles[-1].line.text, entry.line.text
        if title.isupper() != text.isupper():
            return False
        before, after = (_day(block) for block in ((lower, upper) if self.newest_first else (upper, lower)))
        return title.split()[-1] == text.split()[-1] or bool(before and after and after < before)


def _has_text(block: Block) -> bool:
    return any("description" in entry.cells for entry in block.entries)


def _day(block: Block) -> tuple[int, int, int] | None:
    """Return the year, month and day of a block's date. A year that is not printed is 0."""
    dates = block.entries[0].bands.dates(block.typed_words("date"))
    return (dates[0].year or 0, dates[0].month, dates[0].day) if dates else None


def _is_typeset(entry: Entry) -> bool:
    """Return whether the line's place and size can be trusted to tell a title from a row's text."""
    return not (entry.table.notes or entry.line.ruled or entry.line.page.method in OCR_METHODS)


def _is_dated(entry: Entry) -> bool:
    """Return whether the line is among dated rows. Their text has no paragraphs, as an invoice's items may."""
    return "date" in entry.bands.columns


def _offset(entry: Entry, name: str) -> float:
    return entry.cells[name][0].x0 - entry.bands.bands[0].x0


def _begins_like(entry: Entry, other: Entry) -> bool:
    words, others = entry.cells.get("description"), other.cells.get("description")
    return bool(words and others and words[0].x0 == others[0].x0)


def _is_aligned(entry: Entry, model: Entry, name: str, usual: float | None) -> bool:
    """Return whether the line's text begins at its row's or the usual indent, or is centred or flush right."""
    words, others = entry.cells[name], model.cells[name]
    left, height = _offset(entry, name) - _offset(model, name), others[0].size
    right = left + (words[-1].x1 - words[0].x0) - (others[-1].x1 - others[0].x0)
    indents = [left] if usual is None or name != "description" else [left, _offset(entry, name) - usual]
    return (
        any(-OUTDENT <= indent / height <= INDENT for indent in indents)
        or min(abs(right), abs(left + right)) < OTHER_SIZE * height
    )


def _amount_line(block: Block) -> Line:
    return next(entry.line for entry in block.entries if entry.leads or entry.line.ruled)


def _distance(anchor: Line | None, line: Line) -> float:
    return abs(anchor.top - line.top) if anchor and anchor.page is line.page else float("inf")
