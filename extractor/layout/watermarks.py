"""Find what is printed over or beside a table without being in it: a level watermark, or a code in the margin."""

from collections.abc import Sequence
from statistics import median

from ..reading.page import getter
from .entries import Entry
from .lines import Line, make_line

WATERMARK_SIZE = 2.0
"""A watermark's type is more than this many times as high as the page's usual text."""
MARGIN_GAP = 4.0
"""Text that ends this many text heights left of a table's first column is in the margin."""
_SIZE = getter("size")


def watermark_size(lines: Sequence[Line]) -> float | None:
    """Return the height above which a word on this page is a watermark, or None if no word is so high."""
    limit = WATERMARK_SIZE * median([line.bottom - line.top for line in lines])
    return limit if max(map(_SIZE, lines[0].page.words)) > limit else None


def split_watermark(line: Line, size: float) -> tuple[Line | None, Line | None]:
    """Return the line without its words above this size, and those words. A word with a digit may be an amount."""
    marks = tuple(word for word in line.words if word.size > size and not any(map(str.isdigit, word.text)))
    if not marks:
        return line, None
    rest = [kept for phrase in line.phrases if (kept := tuple(word for word in phrase if word not in marks))]
    return make_line(line.page, rest) if rest else None, make_line(line.page, [marks])


def is_in_margin(entry: Entry) -> bool:
    line = entry.line
    return line.phrases[-1][-1].x1 < entry.bands.bands[0].x0 - MARGIN_GAP * line.height and not entry.has_date
