"""Find the header that stands over a table's columns."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import pairwise

from ..layout.alignment import Span, align, overlap
from ..layout.header import LINE_GAP, MAX_LINES
from ..notation.currencies import currencies_of
from ..template.labels import squeeze
from .pieces import CutLine, Piece, gap

HEADER_REACH = 5
"""At most so many lines stand between a header and its first row, such as a balance or a section's title."""
LARGER = 1.1
"""A lone phrase whose type is this many times as high as the headings' is a title."""

Move = Callable[[Span], Span]
"""Takes a span on one page to where it would lie on the table's first."""


def is_headings(line: CutLine) -> bool:
    """Return whether the line may be part of a header: it has words, and no date or amount."""
    return bool(line.texts) and not line.dates and not any(piece.is_money and piece.last for piece in line.pieces)


def header_above(lines: Sequence[CutLine], row: Sequence[Piece], floor: int) -> list[CutLine]:
    """Return the header of the row that has these cells. No line before `floor` is part of it.

    The header's main line is the one whose words stand over most of the cells.
    """
    first = lines[row[0].at]
    above = [line for line in lines[max(floor, first.at - HEADER_REACH - 3) : first.at] if line.page == first.page]
    choices = [line for line in above if is_headings(line) and _phrases(line) > 1 and headed_cells([line], row)]
    blocks = [_whole_header(lines, line, floor, first.at) for line in choices]
    blocks = [block for block in blocks if first.at - block[-1].at <= HEADER_REACH + 1]

    def fitness(block: Sequence[CutLine]) -> tuple[float, int]:
        phrases = max(len(line.line.phrases) for line in block)
        digits = any(sum(map(str.isdigit, piece.text)) > 3 for line in block for piece in line.pieces)
        return headed_cells(block, row) + min(phrases, len(row)) / 2 - 2 * digits, block[0].at

    return max(blocks, key=fitness, default=[])


def headed_cells(header: Sequence[CutLine], row: Sequence[Piece]) -> int:
    """Count the header's phrases that stand over some cell of the row, or begin just before one."""
    spans = [(phrase[0].x0, phrase[-1].x1, phrase[0].size) for line in header for phrase in line.line.phrases]
    over = [(x0, x1) for x0, x1, size in spans if any(overlap((x0, x1), cell.span) > -size for cell in row)]
    return len(align(over))


def header_key(header: Sequence[CutLine]) -> str:
    """Return a text that is the same for each print of a header, whichever currency it names."""
    words = (word.text for line in header for word in line.line.words)
    return squeeze("".join(word for word in words if not currencies_of(word.strip("()"))))


def move_between(header: Sequence[CutLine], reference: Sequence[CutLine]) -> Move:
    """Return the move that lays a header on an earlier print of itself. Pages may be shifted or stretched."""
    here, there = ([word.x0 for line in each for word in line.line.words] for each in (header, reference))
    pairs = (
        sorted(dict(zip(here, there, strict=False)).items()) if len(here) == len(there) else [(min(here), min(there))]
    )
    if all(abs(x - to) < 1 for x, to in pairs):
        return stay
    edges = [x for x, _ in pairs]

    def move(span: Span) -> Span:
        x, to = pairs[max(bisect_right(edges, span[1]) - 1, 0)]
        return span[0] + to - x, span[1] + to - x

    return move


def stay(span: Span) -> Span:
    return span


def repeats(header: Sequence[CutLine]) -> list[float]:
    """Return how far each copy of a header that is printed several times side by side lies from the first."""
    words = max((line.line.words for line in header), key=len, default=[])
    for count in (4, 3, 2):
        step = len(words) // count
        if step > 1 and [word.text for word in words] == [word.text for word in words[:step]] * count:
            return [word.x0 - words[0].x0 for word in words[::step]]
    return [0.0]


def _phrases(line: CutLine) -> int:
    """Count the line's phrases, leaving out any that is a number, as an account's number beside a name is."""
    wordy = [piece for piece in line.texts if piece.first and sum(map(str.isdigit, piece.text)) < 4]
    return len(wordy) + line.line.text.count("....") // 2


def _whole_header(lines: Sequence[CutLine], main: CutLine, floor: int, row: int) -> list[CutLine]:
    """Add the lines above and below that are further lines of the same headings."""
    block = [main]
    for step in (-1, 1):
        edge = main
        while len(block) < MAX_LINES and floor <= edge.at + step < row:
            line = lines[edge.at + step]
            if gap(*sorted((edge, line), key=lambda each: each.at)) > LINE_GAP or not _continues(line, block, step):
                break
            block.append(edge := line)
    return sorted(block, key=lambda line: line.at)


def _continues(line: CutLine, block: Sequence[CutLine], step: int) -> bool:
    """A further line has short phrases, none of which runs across two headings. A title at the left margin is none."""
    if not is_headings(line) or any(sum(map(str.isdigit, piece.text)) > 2 for piece in line.pieces):
        return False
    headings = align((phrase[0].x0, phrase[-1].x1) for each in block for phrase in each.line.phrases)
    own = [(phrase[0].x0, phrase[-1].x1) for phrase in line.line.phrases]
    if len(own) > 1:
        spanned = [sum(overlap(span, heading) > 0 for heading in headings) for span in own]
        return all(
            len(phrase) <= (5 if count < 2 else 2) for phrase, count in zip(line.line.phrases, spanned, strict=True)
        )
    is_larger = line.line.height > LARGER * max(each.line.height for each in block)
    if is_larger or len(line.line.words) > 3 or sum(overlap(own[0], heading) > 0 for heading in headings) > 1:
        return False
    widest = max(pairwise([*headings, (headings[-1][1], 0)]), key=lambda pair: pair[1][0] - pair[0][0])[0]
    if overlap(own[0], headings[0]) > 0 or own[0][1] < headings[0][0]:
        return len(line.line.words) == 1 and own[0][1] - own[0][0] < 1.6 * (headings[0][1] - headings[0][0])
    return step < 0 or overlap(own[0], widest) <= 0
