"""Put the figures that may be rows into reading order, each with its fee, its balance and its section."""

import math
import re
import statistics
import sys
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise

from ..judgement.pieces import Piece
from ..judgement.sheet import Sheet
from ..judgement.trees import Odds
from .movements import (
    LIKELY,
    PLAUSIBLE,
    WHOLE_WIDTH,
    Movement,
)
from .sections import divide

HANGING = 2.2
"""A minus or a mark such as CR hangs at most this many text heights beyond its column."""
_SERIAL = re.compile(r"\W*\d+\W*[a-z]?")
"""A cheque's number may have a mark for a gap, or for how it was presented."""
LANE_LINES = 6
"""Two blocks of rows stand side by side only if their rows are within this many lines of each other."""


def find_movements(sheet: Sheet, likelihoods: Mapping[Piece, float], odds: Mapping[Piece, Odds]) -> list[Movement]:
    """Return a movement for each figure in `likelihoods`, in reading order."""
    movements = [Movement(figure, likelihood) for figure, likelihood in likelihoods.items()]
    pages = groupby(movements, lambda movement: movement.figure.page)
    movements = [movement for _, page in pages for movement in _in_lanes(sheet, list(page))]
    _one_row_a_line(sheet, movements)
    for place, movement in enumerate(movements):
        movement.place = place
    _number_columns(sheet, movements)
    _attach_figures(sheet, movements, odds)
    divide(sheet, movements)
    _attach_fees(sheet, movements, odds)
    return movements


def _in_lanes(sheet: Sheet, page: list[Movement]) -> list[Movement]:
    """Return a page's movements. Of blocks that stand side by side, each is read to its end before the next."""
    likely = [movement for movement in page if movement.likelihood > PLAUSIBLE]
    starts = {movement: date for movement in likely if (date := _start_of_later_lane(sheet, movement, likely))}
    if not starts:
        return page
    ordered: list[Movement] = []
    for first, last in _regions(sheet, sorted(movement.at for movement in starts), likely):
        inside = [movement for movement in page if first <= movement.at <= last]
        edges = sorted(date for movement, date in starts.items() if first <= movement.at <= last)
        amounts = [movement.figure.x0 for movement in inside]
        edges = [edge for before, edge in pairwise([-math.inf, *edges]) if any(before < x0 < edge for x0 in amounts)]
        lanes = list(pairwise([-math.inf, *(edge - sheet.height for edge in edges), math.inf]))
        for movement in inside:
            movement.lane = next(lane for lane in lanes if movement.figure.x0 < lane[1])
        ordered += [movement for movement in page if movement.at < first] + sorted(inside, key=lambda each: each.lane)
        page = [movement for movement in page if movement.at > last]
    return ordered + page


def _start_of_later_lane(sheet: Sheet, movement: Movement, likely: Sequence[Movement]) -> float | None:
    """Return where the movement's cells begin, if its date stands to the right of other rows' amounts."""
    figure = movement.figure
    near = [other.figure for other in likely if abs(other.at - figure.at) <= LANE_LINES and other is not movement]
    line = sheet.pieces[figure.at]
    first = next(other.figure for other in likely if other.at == figure.at)
    every = [piece for piece in line if piece.formats]
    if len(every) > 1 and first.x1 <= every[0].x0 <= figure.x0 <= every[-1].x0:  # Each date follows its amount.
        return line[0].x0 + figure.x1 - first.x1
    dates = [piece for piece in line if piece.formats and piece.starts_phrase and piece.x1 <= figure.x0]
    left = [other for other in near if dates and other.x1 <= dates[-1].x0]
    if not left:
        return None
    edge = max(other.x1 for other in left)
    if dates[0].x0 < edge and not any(other.at == figure.at for other in left):
        return None  # Its first date is in the first lane, and the later one is only its value date.
    cells = [piece for piece in line if piece.x0 >= edge and piece.x1 <= figure.x0 and len(piece.text) > 2]
    return cells[0].x0 if cells and _SERIAL.fullmatch(cells[0].text) else next(d.x0 for d in dates if d.x0 >= edge)


def _regions(sheet: Sheet, lines: Sequence[int], likely: Sequence[Movement]) -> Iterator[tuple[int, int]]:
    """Yield the first and last line of each stretch that has a later lane."""
    first = lines[0]
    for at, following in pairwise([*lines, sys.maxsize]):
        if following - at > 3 * LANE_LINES or any(map(_heads_lanes, sheet.pieces[at + 1 : following])):
            # The first lane is often longer by a row, and on its own baselines it may begin a line sooner.
            beyond = [each.at for each in likely if each.at == at + 1 or each.at == first - 1]
            yield min([first, *beyond]), max([at, *beyond])
            first = following


def _heads_lanes(line: Sequence[Piece]) -> bool:
    """Return whether a line is the header of further blocks, which prints the same headings over each."""
    return len(line) >= 2 * len({piece.text for piece in line}) > 2 and all(piece.is_text for piece in line)


def _number_columns(sheet: Sheet, movements: Sequence[Movement]) -> None:
    """Give each movement its column. Figures whose marks hang beyond the others' are still in the same one."""
    own: dict[int, list[Movement]] = defaultdict(list)
    for movement in movements:
        own[sheet.column_of[movement.figure]].append(movement)
    rights = {column: statistics.median(each.figure.x1 for each in found) for column, found in own.items()}
    numbers: dict[int, int] = {}
    for column in sorted(own, key=lambda column: -len(own[column])):
        near = (other for other in numbers if abs(rights[other] - rights[column]) < HANGING * sheet.height)
        numbers[column] = numbers.get(next(near, column), column)
    for movement in movements:
        movement.column = numbers[sheet.column_of[movement.figure]]
    firsts = [each for each in movements if each.lane != WHOLE_WIDTH and each.lane[0] == -math.inf]
    for movement in movements:
        if firsts and movement.lane[0] > -math.inf:
            offset = movement.figure.x1 - movement.beside(sheet)[0].x0
            movement.column = min(
                firsts, key=lambda each: abs(each.figure.x1 - each.beside(sheet)[0].x0 - offset)
            ).column


def _attach_figures(sheet: Sheet, movements: Sequence[Movement], odds: Mapping[Piece, Odds]) -> None:
    """Give each movement its fee and its balance. A figure in the column of balances is one, whatever it scores."""
    likely = [movement for movement in movements if movement.likelihood > LIKELY]
    own = {movement.figure for movement in likely}
    beside = [piece for movement in likely for piece in movement.beside(sheet) if piece.number and piece not in own]
    scores: dict[int, list[float]] = defaultdict(list)
    for piece in beside:
        scores[sheet.column_of[piece]].append(odds[piece]["balance"])
    columns = {column for column, each in scores.items() if statistics.fmean(each) > 0.4}
    spans = {(round(piece.x0), round(piece.x1)) for piece in beside if sheet.column_of[piece] in columns}
    rivals = set()  # Of two columns of balances, such as a booked and an available one, only the likelier counts.
    for _, line in groupby((each for each in beside if sheet.column_of[each] in columns), lambda piece: piece.at):
        rivals.update(
            sorted(
                (sheet.column_of[each] for each in line), key=lambda each: -round(statistics.fmean(scores[each]), 1)
            )[1:]
        )
    own |= (
        {figure for figure in sheet.figures if sheet.column_of[figure] in rivals}
        if all(each.lane == WHOLE_WIDTH for each in likely)
        else set()
    )
    for movement in movements:
        others = [piece for piece in movement.beside(sheet) if piece.number and piece is not movement.figure]
        others = [piece for piece in others if piece not in own]
        balances = [each for each in others if sheet.column_of[each] in columns or odds[each]["balance"] > LIKELY]
        balances = balances or [
            each for each in others if each.is_alone and any(each.overlap(*span) > each.height for span in spans)
        ]
        movement.balance = max(balances, key=lambda piece: odds[piece]["balance"], default=None)
    taken = own | {movement.balance for movement in movements}
    by_line = sorted(likely, key=lambda movement: movement.at)
    lines = [movement.at for movement in by_line]
    for figure in sheet.figures:
        if figure not in taken and odds[figure]["balance"] > LIKELY:
            index = bisect_left(lines, figure.at)
            near = [each for each in by_line[max(index - 1, 0) : index + 1] if not each.balance]
            near = [each for each in near if each.figure.page == figure.page]
            # A balance often stands on its row's last line, so the row above wins unless the other is far nearer.
            near.sort(
                key=lambda each: max(figure.middle - each.figure.middle, 4 * (each.figure.middle - figure.middle))
            )
            if near and (near[0].at < figure.at or near[0].figure.middle - figure.middle < 1.5 * figure.height):
                near[0].balance = figure


def _attach_fees(sheet: Sheet, movements: Sequence[Movement], odds: Mapping[Piece, Odds]) -> None:
    """Give each movement the figure on its line that may be a fee. Only the sums show whether it moves the balance."""
    for movement in movements:
        header = movement.section.header
        for piece in movement.beside(sheet):
            if piece.number and piece.size and piece.is_alone and piece not in (movement.figure, movement.balance):
                heading = header and header.over((piece.x0, piece.x1))
                is_smaller = piece.size < movement.figure.size
                if (odds[piece]["fee"] > 0.1 and is_smaller) or (heading and "fee" in sheet.tags(heading.text)):
                    movement.fee = movement.fee or piece


def _one_row_a_line(sheet: Sheet, movements: Sequence[Movement]) -> None:
    """Of two likely amounts with no date between them, such as a gross and a net, only one stays so."""
    columns = Counter(sheet.column_of[each.figure] for each in movements if each.likelihood > LIKELY)

    def rank(movement: Movement) -> tuple[bool, bool, float, float]:
        is_likely, figure = movement.likelihood > LIKELY, movement.figure
        return is_likely, is_likely and columns[sheet.column_of[figure]] > 2, round(movement.likelihood, 1), figure.x0

    for _, line in groupby(movements, lambda movement: (movement.at, movement.lane)):
        _, *others = sorted(line, key=rank, reverse=True)
        for other in others:
            other.likelihood = min(other.likelihood, 0.2)
