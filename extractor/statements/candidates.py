"""Say how likely each figure is to be a row, by its score and by what its line and its neighbours show."""

import statistics
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import pairwise

from ..judgement.context import printed
from ..judgement.pieces import Piece
from ..judgement.questions import Hints
from ..judgement.scores import Scores
from ..judgement.sheet import Sheet, is_amount
from ..tables.movements import LIKELY, Movement, names_a_sum, setting_of
from ..tables.reading_order import find_movements
from ..validators.records import ZERO
from .arithmetic import MOST_GROUPS, group_sums

DOUBTFUL = 0.004
"""A figure that is less likely than this to be a row is never tried as one."""
NEXT_LINES, LONGEST_ROW = 3, 10
UNLIKELY, LIKE_A_ROW = 0.03, 0.6
SURE = 0.9


def likely_movements(sheet: Sheet, scores: Scores, hints: Hints, pointed: Mapping[Piece, str]) -> list[Movement]:
    """Return the figures that may be rows. Those that the user has pointed at are certain, one way or the other."""
    likelihoods = {figure: min(scores.final[figure]["row"], 0.9999) for figure in sheet.figures}
    if max(likelihoods.values(), default=0) <= LIKELY:
        likelihoods |= {
            each: LIKE_A_ROW for each in sheet.figures if _is_a_dated_amount(sheet, each, likelihoods[each])
        }
    likelihoods |= dict.fromkeys(_like_their_neighbours(sheet, likelihoods), LIKE_A_ROW)
    likelihoods |= dict.fromkeys(_with_a_balance(sheet, scores, likelihoods), LIKE_A_ROW)
    likelihoods |= dict.fromkeys(_needed_by_balances(sheet, scores, likelihoods), SURE)
    likelihoods |= dict.fromkeys(_named_ends(sheet, likelihoods), 0)
    for figures in _grid_lines(sheet):
        shared = statistics.fmean(map(likelihoods.__getitem__, figures)) ** 0.8
        likelihoods |= dict.fromkeys(figures, max(shared, LIKE_A_ROW * _are_numbered(sheet, figures)))
    likelihoods |= {figure: scores.final[figure]["row"] for figure in pointed}
    for size in hints.rows | hints.money_out:
        same = [figure for figure in sheet.figures if figure.size == size]
        likelihoods |= dict.fromkeys(sorted(same, key=likelihoods.__getitem__)[-1:], 1.0)
    kept = {figure: each for figure, each in likelihoods.items() if each > (DOUBTFUL if figure.size else LIKELY)}
    lines = {figure.at for figure, likelihood in kept.items() if figure.size and likelihood > LIKELY}
    zeros = {figure.at: figure for figure in kept if not figure.size and figure.at not in lines}
    kept = {figure: each for figure, each in kept.items() if figure.size or zeros.get(figure.at) is figure}
    return find_movements(sheet, kept, scores.final)


def _is_a_dated_amount(sheet: Sheet, figure: Piece, likelihood: float) -> bool:
    """A table of one or two rows gives the model little to go by."""
    has_text = any(piece.is_text for piece in sheet.pieces[figure.at])
    return has_text and likelihood > DOUBTFUL and setting_of(sheet, figure) is not None


def _named_ends(sheet: Sheet, likelihoods: Mapping[Piece, float]) -> Iterator[Piece]:
    """Yield the figures that are named as an opening or closing balance. Between dated rows, that is a shop's name."""
    rows = [figure for figure in sheet.figures if likelihoods[figure] > LIKELY and sheet.pieces[figure.at][0].formats]
    for figure in (each for each in sheet.figures if names_an_end(sheet, each)):
        sides = {row.at < figure.at for row in rows if 0 < abs(row.at - figure.at) <= NEXT_LINES}
        if not (sheet.pieces[figure.at][0].formats and (len(sides) > 1 or likelihoods[figure] > SURE)):
            yield figure


def names_an_end(sheet: Sheet, figure: Piece) -> bool:
    """Return whether a line begins with the name of an opening or a closing balance, and so with no row's text."""
    line = sheet.pieces[figure.at]
    first = next((piece for piece in line if piece.is_text), None)
    meaning = sheet.meaning(first.text if first else "")
    is_of_a_day = first is line[0] and any(piece.formats for piece in line[1:2])
    is_an_end = meaning.has("start", "end") or is_of_a_day
    return meaning.has("balance") and is_an_end and not meaning.unknown and not meaning.has("aside")


def _like_their_neighbours(sheet: Sheet, likelihoods: Mapping[Piece, float]) -> Iterator[Piece]:
    """Yield the unlikely figures that stand between or near likely rows, on lines that are set just like theirs."""
    rows = [figure for figure in sheet.figures if likelihoods[figure] > LIKELY]
    settings, lines = {setting: row for row in rows if (setting := setting_of(sheet, row))}, {row.at for row in rows}
    for figure in sheet.figures if rows else ():
        if figure.at in lines or not figure.size or likelihoods[figure] <= UNLIKELY:
            continue
        beyond = max(rows[0].at - figure.at, figure.at - rows[-1].at)
        is_near = beyond <= 0 or (beyond <= LONGEST_ROW and not _is_headed_apart(sheet, figure, rows))
        own = setting_of(sheet, figure) if is_near else None
        if own and any(own[0] == dates and figure.overlap(row.x0, row.x1) > 0 for (dates, _), row in settings.items()):
            yield figure


def _is_headed_apart(sheet: Sheet, figure: Piece, rows: Sequence[Piece]) -> bool:
    """Return whether a title or a sum parts a figure from the nearest row. Either begins as far left as the dates."""
    first, last = (figure.at, rows[0].at) if figure.at < rows[0].at else (rows[-1].at, figure.at)
    edge = sheet.pieces[figure.at][0].x1
    return any(line[0].is_text and line[0].x0 < edge for line in sheet.pieces[first + 1 : last] if line)


def _with_a_balance(sheet: Sheet, scores: Scores, likelihoods: Mapping[Piece, float]) -> Iterator[Piece]:
    """Yield the figures next to the rows that have an amount and a balance just where the rows have theirs."""

    def columns(figure: Piece) -> tuple[int, int] | None:
        last = next(piece for piece in reversed(sheet.pieces[figure.at]) if piece.number)
        is_plain = figure.is_alone and 0 != figure.size != last.size and not names_a_sum(sheet, figure)
        return (sheet.column_of[figure], sheet.column_of[last]) if is_plain else None

    rows = [figure for figure in sheet.figures if likelihoods[figure] > LIKELY]
    balanced = {piece.at for piece in sheet.figures if scores.final[piece]["balance"] > LIKELY}
    usual = {columns(row) for row in rows if row.at in balanced} - {None}
    near = {row.at + step for row in rows for step in (-3, -2, -1, 1, 2, 3)} - {row.at for row in rows}
    for figure in sheet.figures:
        is_a_total = scores.final[figure]["total"] > LIKELY
        if (
            figure.at in near
            and columns(figure) in usual
            and not is_a_total
            and len([*filter(None, (each.size for each in sheet.pieces[figure.at] if each.is_alone))]) == 2
        ):
            yield figure


def _needed_by_balances(sheet: Sheet, scores: Scores, likelihoods: Mapping[Piece, float]) -> Iterator[Piece]:
    """Yield the doubtful figures in the rows' columns without which one balance does not lead to the next.

    A long table has more of those than the search could turn together, and here each step proves its own.
    """
    rows = {figure for figure in sheet.figures if likelihoods[figure] > LIKELY}
    columns = {sheet.column_of[row] for row in rows}
    of_balances = {sheet.column_of[each] for each in sheet.figures if scores.final[each]["balance"] > LIKELY} - columns
    last: Piece | None = None
    between: list[Piece] = []
    for figure in (each for each in sheet.figures if each.is_alone):
        if sheet.column_of[figure] in of_balances:
            doubtful = [each for each in between if each not in rows]
            if last and doubtful and any(scores.final[each]["balance"] > LIKELY for each in (last, figure)):
                change = abs(printed(figure) - printed(last))
                is_needed = change not in _nets(sheet, rows.intersection(between))
                yield from doubtful if is_needed and change in _nets(sheet, between) else ()
            last, between = figure, []
        elif figure in rows or (sheet.column_of[figure] in columns and likelihoods[figure] > DOUBTFUL):
            between.append(figure)


def _nets(sheet: Sheet, figures: Iterable[Piece]) -> set[Decimal]:
    """Return what the figures come to, with each column added or taken away."""
    nets = {ZERO}
    for part in group_sums(sheet, figures)[:MOST_GROUPS]:
        nets = {net + sign * part for net in nets for sign in (1, -1)}
    return nets


def _grid_lines(sheet: Sheet) -> Iterator[list[Piece]]:
    """Yield the amounts of each line of a grid, such as one of cheques. They are all rows, or none is."""
    is_in_grid = False
    for line in sheet.pieces:
        cells = [piece for piece in line if piece.is_alone and (piece.formats or is_amount(sheet, piece))]
        alternate = all(bool(one.formats) != bool(other.formats) for one, other in pairwise(cells))
        is_wordless = all(sum(map(str.isalpha, piece.text)) < 3 for piece in line if piece.is_text)
        least = 2 if is_in_grid else 4  # The last line may be shorter.
        if is_in_grid := len(cells) >= least and len(cells) % 2 == 0 and is_wordless and alternate:
            yield [piece for piece in cells if not piece.formats]


def _are_numbered(sheet: Sheet, amounts: Sequence[Piece]) -> bool:
    """Return whether each amount on a grid's line has a serial number, as a cheque has and a day's balance has not."""
    others = (piece for piece in sheet.pieces[amounts[0].at] if not piece.formats and piece not in amounts)
    return sum(any(map(str.isdigit, piece.text)) for piece in others) >= len(amounts)
