"""Hold each date to the printed width of the others in its column.

A hole or a streak takes ink away, and both engines then agree on what is left: 13 becomes 3, and 8 becomes 3.
"""

import re
from collections.abc import Iterator, Sequence
from statistics import median

from .proposal import Proposal, ScannedCell
from .readings import Rereader

INDENT = 0.3
"""A date that starts this many text heights to the right of its neighbours has room for another digit."""
NEIGHBOURS = 3
"""A date is compared with this many rows before and after it, because a photographed column is not straight."""
NARROW = 0.7
"""A digit that is narrower than this share of the column's usual digit has lost a part. A 1 is narrow anyway."""
WIDEST_STROKE, WIDEST_DIGIT = 0.6, 0.95
"""In capital heights, a 1 or a slash is no wider than the first, and another digit no wider than the second."""
MIN_DIGITS = 8
"""It takes this many digits to know their usual width."""


def damaged_dates(proposal: Proposal, column: Sequence[ScannedCell], rereader: Rereader) -> dict[ScannedCell, str]:
    """Return the dates that seem to have lost ink, each with the reason."""
    texts = {cell: candidate.text for cell in column if (candidate := proposal.current(cell))}
    found = dict.fromkeys(_short(texts), "is shorter than the dates around it, so a digit may be missing")
    return found | dict.fromkeys(_cut(texts, rereader), "has a digit that is printed only in part")


def _short(texts: dict[ScannedCell, str]) -> Iterator[ScannedCell]:
    """Yield the dates with a lone digit where the others are padded with zero, or with a gap before it."""
    numbers = {cell: re.findall(r"\d+", text) for cell, text in texts.items()}
    padded = {at for parts in numbers.values() for at, part in enumerate(parts) if re.fullmatch(r"0\d", part)}
    short = [cell for cell, parts in numbers.items() if parts and len(parts[0]) == 1]
    yield from (cell for cell, parts in numbers.items() if any(len(one) == 1 for one in _at(parts, padded)))
    cells = list(texts)
    indented = [cell for cell in short if _is_indented(cells, cells.index(cell))]
    # Where all the short dates are indented, that is how the publisher prints them.
    yield from indented if len(indented) == 1 or len(indented) < len(short) else ()


def _at(parts: Sequence[str], places: set[int]) -> list[str]:
    return [part for at, part in enumerate(parts) if at in places]


def _is_indented(cells: Sequence[ScannedCell], at: int) -> bool:
    own, near = cells[at].cell, cells[max(at - NEIGHBOURS, 0) : at + NEIGHBOURS + 1]
    lefts = [one.cell.box[0] for one in near if one.cell.page == own.page and one.cell is not own]
    return bool(lefts) and own.box[0] - median(lefts) > INDENT * cells[at].readings.words[0].size


def _cut(texts: dict[ScannedCell, str], rereader: Rereader) -> Iterator[ScannedCell]:
    """Yield the dates that have a narrow digit."""
    widths: list[tuple[ScannedCell, float]] = []
    for cell, (_, crop) in zip(texts, rereader.crops(cell.readings for cell in texts), strict=True):
        glyphs, measured = re.findall(r"[\w/]", texts[cell]), crop.glyph_widths()
        for step in (1, -1):
            widths += [(cell, width) for width in _digit_widths(glyphs[::step], measured[::step])]
    if len(widths) >= MIN_DIGITS:
        usual = median(width for _, width in widths)
        yield from (cell for cell, width in widths if width < NARROW * usual)


def _digit_widths(glyphs: Sequence[str], widths: Sequence[float]) -> Iterator[float]:
    """Yield the widths of the digits other than 1, as far as the first letter or the first glyphs that touch."""
    for glyph, width in zip(glyphs, widths, strict=False):
        if glyph.isalpha() or width > (WIDEST_STROKE if glyph in "1/" else WIDEST_DIGIT):
            return
        if glyph == "0" and width < WIDEST_STROKE:  # The hairlines of a 0 fade, and leave two halves.
            return
        if glyph not in "1/":
            yield width
