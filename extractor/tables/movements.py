"""Put the figures that may be rows into reading order, each with its fee, its balance and its section."""

import math
import re
import statistics
import sys
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from ..judgement.pieces import Piece
from ..judgement.sheet import Sheet, has_letters, is_amount
from ..judgement.trees import Odds
from .headers import Header, Span, find_header, side_named, span_of

LIKELY, PLAUSIBLE = 0.5, 0.3
WHOLE_WIDTH: Span = (-math.inf, math.inf)
TITLE_WORDS = 12
HANGING = 2.2
"""A minus or a mark such as CR hangs at most this many text heights beyond its column."""
_NO_ROWS = ("total", "subtotal", "balance", "carried")
_SERIAL = re.compile(r"\W*\d+\W*[a-z]?")
"""A cheque's number may have a mark for a gap, or for how it was presented."""
LANE_LINES = 6
"""Two blocks of rows stand side by side only if their rows are within this many lines of each other."""


@dataclass(eq=False, slots=True)
class Section:
    """A section is a run of rows with no title, header, total or page break among them."""

    header: Header | None
    has_own_header: bool
    titles: list[int] = field(default_factory=list)
    """These lines above it may be its title."""
    side: int = 0
    """Its title names money in (1) or money out (-1)."""


@dataclass(eq=False, slots=True)
class Movement:
    """A movement is a figure that may be a row's amount."""

    figure: Piece
    likelihood: float
    column: int = 0
    """This names its column. Blocks that stand side by side share theirs."""
    place: int = 0
    """This is its number in reading order."""
    lane: Span = WHOLE_WIDTH
    """This is the part of the page's width that its block of rows has."""
    fee: Piece | None = None
    balance: Piece | None = None
    section: Section = field(default_factory=lambda: Section(None, False))

    @property
    def at(self) -> int:
        return self.figure.at

    def beside(self, sheet: Sheet, at: int | None = None) -> list[Piece]:
        """Return the pieces of its line, or of another, that lie in its lane."""
        left, right = self.lane
        return [piece for piece in sheet.pieces[self.at if at is None else at] if left <= piece.x0 < right]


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
    _divide(sheet, movements)
    _attach_fees(sheet, movements, odds)
    return movements


def in_sections(sheet: Sheet, figures: Sequence[Piece]) -> list[Movement]:
    """Return a movement for each of these figures, which are surely rows and have no balance or fee."""
    movements = [Movement(figure, 1, sheet.column_of[figure], place) for place, figure in enumerate(figures)]
    _divide(sheet, movements)
    return movements


def setting_of(sheet: Sheet, figure: Piece) -> tuple[int, int] | None:
    """Return the columns of a line's date and of this figure, if the line begins with a date and names no sum."""
    first = sheet.pieces[figure.at][0]
    is_plain = first.formats and figure.is_alone and not names_a_sum(sheet, figure)
    return (sheet.date_column_of[first], sheet.column_of[figure]) if is_plain else None


def are_set_alike(sheet: Sheet, one: Piece, other: Piece) -> bool:
    """Return whether two figures stand under each other, on lines that begin with dates in one column."""
    first, second = setting_of(sheet, one), setting_of(sheet, other)
    return first is not None and second is not None and first[0] == second[0] and one.overlap(other.x0, other.x1) > 0


def names_a_sum(sheet: Sheet, figure: Piece) -> bool:
    return not sheet.tags(sheet.label_before(figure)).isdisjoint(_NO_ROWS)


def _in_lanes(sheet: Sheet, page: list[Movement]) -> list[Movement]:
    """Return a page's movements. Of blocks that stand side by side, each is read to its end before the next."""
    likely = [movement for movement in page if movement.likelihood > PLAUSIBLE]
    starts = {movement: date for movement in likely if (date := _start_of_later_lane(sheet, movement, likely))}
    if not starts:
        return page
    ordered: list[Movement] = []
    for first, last in _regions(sorted(movement.at for movement in starts), likely):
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


def _regions(lines: Sequence[int], likely: Sequence[Movement]) -> Iterator[tuple[int, int]]:
    """Yield the first and last line of each stretch that has a later lane."""
    first = lines[0]
    for at, following in pairwise([*lines, sys.maxsize]):
        if following - at > 3 * LANE_LINES:
            # The first lane is often longer by a row, and on its own baselines it may begin a line sooner.
            beyond = [each.at for each in likely if each.at == at + 1 or each.at == first - 1]
            yield min([first, *beyond]), max([at, *beyond])
            first = following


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


def _divide(sheet: Sheet, movements: Sequence[Movement]) -> None:
    likely = [movement for movement in movements if movement.likelihood > LIKELY]
    gaps = [_widest_gap(sheet, upper.at, lower.at) for upper, lower in pairwise(likely) if upper.at < lower.at]
    usual_gap = statistics.median(gaps or [1])
    indents = Counter(round(piece.x0) for each in likely for piece in each.beside(sheet) if has_letters(piece))
    previous: Movement | None = None
    last_likely: Movement | None = None
    for index, movement in enumerate(movements):
        # A title with its total is a doubtful row, and still parts the likely rows around it.
        if movement.likelihood > LIKELY and last_likely and _is_total(sheet, previous, last_likely):
            previous = last_likely
        if previous and not _is_break(sheet, previous, movement, usual_gap, indents):
            movement.section = previous.section
        else:
            movement.section = _new_section(sheet, previous, movements[index : index + 8])
        previous, last_likely = movement, movement if movement.likelihood > LIKELY else last_likely


def _is_total(sheet: Sheet, doubtful: Movement | None, before: Movement) -> bool:
    """Return whether a doubtful movement is passed over when sections are found, since it begins none of its own."""
    if doubtful is None or doubtful is before:
        return False
    return doubtful.section is before.section or names_a_sum(sheet, doubtful.figure)


def _widest_gap(sheet: Sheet, upper: int, lower: int) -> float:
    return max((sheet.gap_above(at) or 0 for at in range(upper + 1, lower + 1)), default=0)


def _is_break(sheet: Sheet, upper: Movement, lower: Movement, usual_gap: float, indents: Counter[int]) -> bool:
    if upper.figure.page != lower.figure.page or upper.lane != lower.lane:
        return True
    between = [lower.beside(sheet, at) for at in range(upper.at + 1, lower.at)]
    between = [
        pieces for pieces in between if pieces and not (pieces[0].formats and not any(piece.number for piece in pieces))
    ]
    if between and _widest_gap(sheet, upper.at, lower.at) > 1.3 * usual_gap + 0.35:
        return True
    left = min(lower.beside(sheet)[0].x0, upper.beside(sheet)[0].x0)
    for pieces in between:
        has_total = any(
            piece.number
            and piece.is_alone
            and max(piece.overlap(*span_of([each.figure])) for each in (upper, lower)) > 0
            for piece in pieces
        )
        is_header = len(pieces) > 1 and any(
            has_letters(one) and one.overlap(*span_of([lower.figure])) > 0 for one in pieces
        )
        is_title = has_letters(pieces[0]) and pieces[0].x0 < left + sheet.height and indents[round(pieces[0].x0)] < 2
        if has_total or is_header or is_title:
            return True
    return False


def _new_section(sheet: Sheet, previous: Movement | None, first_rows: Sequence[Movement]) -> Section:
    first = first_rows[0]
    after = previous.at if previous and previous.at < first.at else -1
    header = find_header(sheet, first.at, after, _columns(sheet, first_rows), first.lane)
    section = Section(header or (previous.section.header if previous else None), header is not None)
    if previous and previous.at >= first.at:  # A later lane goes on where the one before it ended.
        section.side = previous.section.side
        return section
    top = header.lines.start if header else first.at
    lines = [at for at in range(max(after + 1, top - 3), first.at) if sheet.lines[at].page.number == first.figure.page]
    for at in lines:
        pieces = first.beside(sheet, at)
        pieces = (
            pieces[1:] if len(pieces) > 2 and pieces[0].formats and "total" in sheet.tags(pieces[1].text) else pieces
        )
        is_header = header is not None and at in header.lines
        amounts = [piece for piece in pieces if is_amount(sheet, piece)]
        if pieces and has_letters(pieces[0]) and len(pieces[0].words) <= TITLE_WORDS:
            is_total = (
                bool(amounts)
                and bool(previous)
                and (
                    at == after + 1
                    or (
                        "total" in sheet.tags(pieces[0].text)
                        and not (at == first.at - 1 and at > after + 1 and _has_amount(sheet, at - 1))
                    )
                )
            )
            section.titles += [at] if not (is_header or is_total) else []
            names = [piece.text for piece in pieces[: 2 if is_header else 1] if piece.x1 < first.figure.x0 - 100]
            sides = [side_named(sheet, name) for name in names if not is_total]
            section.side = next(filter(None, sides), section.side)
    if previous and section.side == previous.section.side and previous.figure.page < first.figure.page:
        section.side = 0  # It goes on from the page before, and its repeated title is no second witness.
    return section


def _has_amount(sheet: Sheet, at: int) -> bool:
    return any(is_amount(sheet, piece) and piece.is_alone for piece in sheet.pieces[at])


def _columns(sheet: Sheet, rows: Sequence[Movement]) -> list[Span]:
    """Return the spans of the first row's amount, and of the other cells that show where its columns are."""
    first = rows[0]
    amounts = [row.figure for row in rows if sheet.column_of[row.figure] == sheet.column_of[first.figure]]
    others = [piece for piece in first.beside(sheet) if piece is not first.figure and piece.starts_phrase]
    return [span_of(amounts), *((piece.x0, piece.x1) for piece in others)]
