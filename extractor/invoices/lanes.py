"""Find the pages that set their items in two blocks side by side, as a newspaper does, and read one after the other."""

from collections.abc import Iterator, Sequence
from itertools import combinations, groupby

from ..judgement.pieces import Piece
from ..judgement.sheet import Sheet, has_letters, is_amount
from ..layout.lines import Line, make_line

FEWEST_LABELS = 4
"""Each of the two blocks has amounts with at least this many different labels."""
SHORTEST_LABEL = 6
"""In letters. A shorter text between two figures may be a unit."""


def unfolded(sheet: Sheet) -> Sheet | None:
    """Return the sheet with each right-hand block under its left-hand one, or None if it has no such blocks."""
    pages = [list(indexes) for _, indexes in groupby(range(len(sheet.lines)), lambda at: sheet.lines[at].page.number)]
    lines = [line for indexes in pages for line in _page_unfolded(sheet, indexes)]
    return None if lines == sheet.lines else sheet.with_lines(lines)


def _page_unfolded(sheet: Sheet, indexes: Sequence[int]) -> list[Line]:
    lines = [sheet.lines[at] for at in indexes]
    blocks = max(_blocks(sheet, lines[0].page.number), key=lambda pair: len(pair[0]) + len(pair[1]), default=None)
    if blocks is None:
        return lines
    left, right = blocks
    gutter = max(figure.x1 for figure in left)
    # Each block's first amount has a title or a heading over it.
    first = max(min(left[0].at, right[0].at) - 1 - indexes[0], 0)
    end = max(left[-1].at, right[-1].at) + 1 - indexes[0]
    halves = (_half(line, gutter, is_right) for is_right in (False, True) for line in lines[first:end])
    return [*lines[:first], *filter(None, halves), *lines[end:]]


def _blocks(sheet: Sheet, page: int) -> Iterator[tuple[list[Piece], list[Piece]]]:
    """Yield each pair of columns of amounts that stand level with each other, and that each have their own labels."""
    labels = {each: label for each in sheet.figures if each.page == page and (label := _label(sheet, each))}

    def is_a_block(figures: Sequence[Piece]) -> bool:
        return len({labels[each].text for each in figures}) >= FEWEST_LABELS

    columns = filter(is_a_block, ([each for each in column if each in labels] for column in sheet.figure_columns))
    for left, right in combinations(sorted(columns, key=lambda column: column[0].x1), 2):
        gutter = max(figure.x1 for figure in left)
        apart = [each for each in right if labels[each].x0 > gutter]
        if is_a_block(_level_with(apart, left)) and is_a_block(_level_with(left, apart)):
            yield left, apart


def _level_with(figures: Sequence[Piece], others: Sequence[Piece]) -> list[Piece]:
    return [each for each in figures if others[0].at - 1 <= each.at <= others[-1].at + 1]


def _label(sheet: Sheet, figure: Piece) -> Piece | None:
    """Return the nearest words to the left of an amount that stands alone, unless another stands between."""
    if not (figure.is_alone and is_amount(sheet, figure)):
        return None
    line = sheet.pieces[figure.at]
    for piece in reversed(line[: line.index(figure)]):
        if is_amount(sheet, piece):
            return None
        if has_letters(piece) and len(piece.text) >= SHORTEST_LABEL:
            return piece
    return None


def _half(line: Line, gutter: float, is_right: bool) -> Line | None:
    phrases = [phrase for phrase in line.phrases if (phrase[0].x0 > gutter) == is_right]
    return make_line(line.page, phrases) if phrases else None
