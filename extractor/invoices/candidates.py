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
FEWEST_PRODUCTS, FEWEST_IN_RUN, LONGEST_GROUP = 3, 2, 40
PLAIN = 0.8
"""A figure that is this surely an item or nothing is no tax, charge or sum."""
_SUMS = frozenset({"total", "subtotal", "carried"})


def item_likelihoods(sheet: Sheet, scores: Scores, hints: Hints, figures: Sequence[Piece]) -> dict[Piece, float]:
    """Return the figures that may be items. Only one on each line is a likely one."""
    found = {figure: min(_as_item(sheet, scores, figure), 0.999) for figure in figures}
    found |= dict.fromkeys(_like_their_column(sheet, found), LIKE_AN_ITEM)
    likely = [figure for figure, each in found.items() if figure.size and each > LIKELY]
    terms = _terms_of_a_subtotal(sheet, scores, found)
    if not likely or (terms and likely[0].page > terms[-1].page and _is_headed_as_items(sheet, terms[0])):
        found |= dict.fromkeys(terms, LIKE_AN_ITEM)
    found |= _by_their_sums(sheet, scores, found)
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


def _is_headed_as_items(sheet: Sheet, first: Piece) -> bool:
    """The invoice's own table has a heading over its amounts. A summary of later pages has none."""
    return sheet.meaning(sheet.label_above(first)).has("amount")


def _by_their_sums(sheet: Sheet, scores: Scores, likelihoods: Mapping[Piece, float]) -> dict[Piece, float]:
    """Return new likelihoods for the amounts that a printed sum shows to be of one kind: all tax, or all items."""
    found: dict[Piece, float] = {}
    first_block: Piece | None = None  # An amount of the first run of items. A run to its right goes on with them.
    for run, total in sorted(_summed_runs(sheet, likelihoods), key=lambda pair: pair[1].at):
        goes_on_beside = first_block and first_block.page == run[0].page and first_block.x1 < run[0].x0
        if scores.final[total]["tax"] > PLAUSIBLE and _is_named_as_tax(sheet, total):
            found |= {figure: min(likelihoods[figure], PLAUSIBLE) for figure in run}
        elif goes_on_beside or 2 * sum(likelihoods[figure] > LIKELY for figure in run) > len(run):
            plain = (each for each in run if scores.final[each]["row"] + scores.final[each]["other"] > PLAIN)
            found |= {figure: max(likelihoods[figure], LIKE_AN_ITEM) for figure in plain}
            first_block = first_block or run[-1]
    return found


def _summed_runs(sheet: Sheet, figures: Container[Piece]) -> Iterator[tuple[list[Piece], Piece]]:
    """Yield each run of several amounts in a column, with the figure under them that is named as their sum."""
    for column in sheet.figure_columns:
        run: list[Piece] = []
        for figure in (each for each in column if each in figures and is_amount(sheet, each)):
            if sheet.tags(sheet.label_before(figure)).isdisjoint(_SUMS):
                run.append(figure)
                continue
            sums = list(accumulate(map(value_of, reversed(run))))
            if figure.size and value_of(figure) in sums[FEWEST_IN_RUN - 1 :]:
                yield run[-sums.index(value_of(figure), FEWEST_IN_RUN - 1) - 1 :], figure
            run = []


def _is_named_as_tax(sheet: Sheet, figure: Piece) -> bool:
    tags = sheet.tags(sheet.label_before(figure))
    return "tax" in tags and tags.isdisjoint({"net", "gross", "subtotal"})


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
