"""Say how likely each figure is to be an item's amount, by its score and by what its line and its column show."""

from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import accumulate, groupby, takewhile

from ..judgement.pieces import Piece
from ..judgement.questions import Hints
from ..judgement.scores import Scores
from ..judgement.sheet import Sheet, is_amount
from .figures import numbers_on, others_on, products, unit_of, value_of

DOUBTFUL, PLAUSIBLE, LIKELY, SURE = 0.004, 0.1, 0.5, 0.9
NAMED_SUM = LIKE_AN_ITEM = 0.6
"""A figure that is named as the sum of those above it is at most this likely, and a product among products at least."""
FEWEST_PRODUCTS, LONGEST_GROUP = 3, 40
_SUMS = frozenset({"total", "subtotal", "carried"})


def item_likelihoods(sheet: Sheet, scores: Scores, hints: Hints, figures: Sequence[Piece]) -> dict[Piece, float]:
    """Return the figures that may be items. Only one on each line is a likely one."""
    found = {figure: min(_as_item(sheet, scores, figure), 0.999) for figure in figures}
    found |= dict.fromkeys(_like_their_column(sheet, found), LIKE_AN_ITEM)
    if all(each <= LIKELY for figure, each in found.items() if figure.size):
        found |= dict.fromkeys(_terms_of_a_subtotal(sheet, scores, found), LIKE_AN_ITEM)
    found |= {figure: min(found[figure], PLAUSIBLE) for figure in _heads_of_groups(sheet, found)}
    for size in hints.rows:
        same = [figure for figure in figures if figure.size == size]
        found |= dict.fromkeys(sorted(same, key=found.__getitem__)[-1:], 1.0)
    for _, group in groupby(figures, lambda figure: figure.at):
        best, *others = sorted(group, key=lambda each: (found[each], each.x0), reverse=True)
        whole = min(sum(found[each] for each in (best, *others)), max(found[best], 0.999))
        found |= {best: whole} | {each: min(found[each], 0.4) for each in others}
    return {figure: each for figure, each in found.items() if each > (DOUBTFUL if figure.size else LIKELY)}


def _as_item(sheet: Sheet, scores: Scores, figure: Piece) -> float:
    """A lone item looks much like a subtotal, so a product and a label that names no sum keep a figure in play."""
    odds = scores.final[figure]
    label = sheet.label_before(figure)
    tags = sheet.tags(label)
    if "arrears" in tags or sheet.meaning(label).within("tax"):
        return min(odds["row"], PLAUSIBLE if odds["row"] < LIKELY else NAMED_SUM)
    if sheet.meaning(label).within("subtotal", "total", "net") and "subtotal" in tags:
        return min(odds["row"], DOUBTFUL)
    if sheet.line_tags(figure.at) & _SUMS and _sums_those_above(sheet, figure):
        return min(odds["row"], NAMED_SUM)
    ways = ways_of(sheet, figure)
    is_unnamed = bool(label) and tags.isdisjoint({*_SUMS, "tax", "due", "paid", "balance"})
    floor = 0.3 * is_unnamed * (odds["subtotal"] + odds["total"])
    floor = max(floor, 0.4 * ("plain" in ways), 0.15 * bool(ways)) * is_amount(sheet, figure)
    return max(odds["row"], floor)


def _like_their_column(sheet: Sheet, likelihoods: Mapping[Piece, float]) -> Iterator[Piece]:
    """Yield the unlikely products in a column of likely ones, on lines that have no other item."""
    likely = [figure for figure, each in likelihoods.items() if each > LIKELY]
    lines = {figure.at for figure in likely}
    for column in sheet.figure_columns:
        if sum(figure in likely and bool(ways_of(sheet, figure)) for figure in column) >= FEWEST_PRODUCTS:
            plain = (each for each in column if each in likelihoods and each.at not in lines and ways_of(sheet, each))
            yield from (each for each in plain if sheet.line_tags(each.at).isdisjoint({*_SUMS, "tax", "net"}))


def _terms_of_a_subtotal(sheet: Sheet, scores: Scores, figures: Container[Piece]) -> list[Piece]:
    """Return the first amounts of a column, if several of them add up to a sure subtotal."""
    subtotals = {value_of(each) for each in sheet.figures if scores.final[each]["subtotal"] > SURE}
    for column in sheet.figure_columns:
        amounts = [each for each in column if each in figures and each.size and is_amount(sheet, each)]
        for count, total in enumerate(accumulate(map(value_of, amounts)), 1):
            if (
                count > 1
                and total in subtotals
                and all(scores.final[each]["subtotal"] < LIKELY for each in amounts[:count])
            ):
                return amounts[:count]
    return []


def _heads_of_groups(sheet: Sheet, likelihoods: Mapping[Piece, float]) -> Iterator[Piece]:
    """Yield each figure that is no product, and that the products just under it add up to."""
    for column in sheet.figure_columns:
        for index, figure in enumerate(column):
            if figure.size and likelihoods.get(figure, 0) > PLAUSIBLE and len(numbers_on(sheet, figure.at)) == 1:
                below = takewhile(
                    lambda each: likelihoods.get(each, 0) > LIKELY, column[index + 1 : index + LONGEST_GROUP]
                )
                parts = takewhile(lambda each: not each.size or bool(ways_of(sheet, each)), below)
                if value_of(figure) in accumulate(map(value_of, parts)):
                    yield figure


def _sums_those_above(sheet: Sheet, figure: Piece) -> bool:
    column = sheet.figure_columns[sheet.column_of[figure]]
    above = map(value_of, reversed(column[: column.index(figure)]))
    return value_of(figure) in list(accumulate(above))[1:]


def ways_of(sheet: Sheet, figure: Piece) -> set[str]:
    return set(products(figure.size, others_on(numbers_on(sheet, figure.at), figure), unit_of(sheet)))
