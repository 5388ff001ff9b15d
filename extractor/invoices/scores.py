"""Score each figure for each role that it may have on an invoice."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import combinations_with_replacement, groupby, permutations

from ..judgement.context import Found, first_looks, mark_column_sums, mark_line_sums, mark_neighbours, mark_repeats
from ..judgement.looks import FAR, figure_looks, mean, tagged
from ..judgement.pieces import Piece
from ..judgement.scores import Scores
from ..judgement.sheet import Sheet, has_letters, is_amount
from ..judgement.trees import Features, Models, Odds, model
from ..validators.records import ZERO
from .figures import HIGHEST_RATE, HUNDRED, MOST_NUMBERS, Printed, numbers_on, others_on, products, unit_of, value_of

ROLES = ("other", "row", "subtotal", "adjustment", "tax", "total", "after", "due")
"""A subtotal is any sum before tax, such as the net. What is paid, withheld or brought forward follows the total."""
LIKELY = 0.5
MOST_SUMS = 40
"""Sums are looked for among at most this many different figures."""
_SHARED = ("looks like row", "term of sum above", "is a gross", "is a net", "repeats later row", "repeats earlier row")


def score_figures(sheet: Sheet, models: Models = model) -> Scores:
    looks = invoice_looks(sheet)
    by_looks = dict(zip(sheet.figures, models("invoice-looks").odds(list(looks.values())), strict=True))
    context = context_features(sheet, by_looks)
    final = models("invoice-figures").odds([looks[figure] | context[figure] for figure in sheet.figures])
    return Scores(by_looks, dict(zip(sheet.figures, final, strict=True)))


def invoice_looks(sheet: Sheet) -> dict[Piece, Features]:
    """Return how each figure looks, with what its own line shows: a product, or a rate."""
    found = figure_looks(sheet)
    numbers = [numbers_on(sheet, at) for at in range(len(sheet.lines))]
    amounts = sorted({each.size for each in sheet.figures if is_amount(sheet, each) and each.ends_phrase}, reverse=True)
    for figure, features in found.items():
        features |= _on_its_line(sheet, figure, numbers)
        features["share of largest"] = float(figure.size / amounts[0]) if amounts and amounts[0] else 0
        features["larger amounts"] = min(sum(size > figure.size for size in amounts[:12]), 12)
    for column in sheet.figure_columns:
        share = mean(found[figure].get("is a product", 0) for figure in column)
        for index, figure in enumerate(column):
            before = [bool(found[each].get("is a product")) for each in column[:index]]
            found[figure] |= {
                "column products": share,
                "since a product": before[::-1].index(True) if any(before) else FAR,
                "products below": sum(found[each].get("is a product", 0) for each in column[index + 1 : index + 6]),
                "left in column": min(len(column) - index, 12),
            }
    return found


def _on_its_line(sheet: Sheet, figure: Piece, numbers: Sequence[Sequence[Printed]]) -> Features:
    own, unit, line = others_on(numbers[figure.at], figure), unit_of(sheet), sheet.pieces[figure.at]
    ways = set(products(figure.size, own, unit)) if is_amount(sheet, figure) else set()
    near = [each for at in (figure.at - 1, figure.at + 1) if 0 <= at < len(numbers) for each in numbers[at]]
    sizes = [each.size for each in own if each.size][-MOST_NUMBERS:]
    rated = [(size, rate) for size, rate in permutations(sizes, 2) if 1 < rate <= HIGHEST_RATE and figure.size > 1]
    first = next(filter(has_letters, line), None)
    return {
        **{f"product {way}": 1 for way in ways},
        **tagged("line", sheet, first.text if first else ""),
        "is a product": bool(ways),
        "is a product of lines near": not ways and len(own) < 2 and "plain" in products(figure.size, near, unit),
        "is a rate of one beside": any(abs(base * rate / HUNDRED - figure.size) <= unit for base, rate in rated),
        "is a base of one beside": any(abs(figure.size * rate / HUNDRED - tax) <= unit for tax, rate in rated),
        "numbers beside": len(own),
        "rates beside": sum(each.is_percent for each in own),
        "equals one before": any(each.size == figure.size and each.cell.box[0] < figure.x0 for each in own),
        "equals one after": any(each.size == figure.size and each.cell.box[0] > figure.x0 for each in own),
        "line width": (line[-1].x1 - line[0].x0) / sheet.lines[figure.at].page.width,
        "line start": line[0].x0 / sheet.lines[figure.at].page.width,
        "page width": sheet.lines[figure.at].page.width,
    }


def context_features(sheet: Sheet, first: Mapping[Piece, Odds]) -> Found:
    """Return what the sums say of each figure, and what the first look said of it and of its neighbours."""
    found = first_looks(first)
    lines = groupby((each for each in sheet.figures if first[each]["row"] > LIKELY), lambda each: each.at)
    rows = [max(line, key=lambda each: first[each]["row"]) for _, line in lines]
    mark_column_sums(sheet, found)
    mark_repeats(sheet, first, found)
    mark_line_sums(sheet, found)
    mark_neighbours(sheet, rows, first, found, _SHARED)
    _mark_sums(sheet, rows, first, found)
    for role in ("subtotal", "tax", "total", "due") if sheet.figures else ():
        best = max(sheet.figures, key=lambda each: first[each][role])
        for figure in sheet.figures:
            found[figure][f"lines after likeliest {role}"] = max(min(figure.at - best.at, 12), -12)
            found[figure][f"share of likeliest {role}"] = min(float(figure.size / best.size), 3) if best.size else -1
    return found


def _mark_sums(sheet: Sheet, rows: Sequence[Piece], first: Mapping[Piece, Odds], found: Found) -> None:
    """Mark the sum of the rows, each figure that is the sum of two others or a rate of one, and those others."""
    items, lines = abs(sum(map(value_of, rows), ZERO)), {row.at for row in rows}
    loose = sorted((each for each in sheet.figures if each.at not in lines), key=lambda each: first[each]["other"])
    sizes = list(dict.fromkeys(filter(None, (items, *(each.size for each in loose)))))[:MOST_SUMS]
    marks: dict[Decimal, Features] = {size: {} for size in sizes}
    for smaller, larger in combinations_with_replacement(sorted(sizes), 2):
        if smaller + larger in marks:
            whose = " with the rows" * (items in (smaller, larger, smaller + larger))
            for size, part in ((smaller, "smaller term"), (larger, "larger term"), (smaller + larger, "sum")):
                marks[size][f"is a {part}{whose}"] = 1
    numbers = (each for at in range(len(sheet.lines)) for each in numbers_on(sheet, at))
    for rate in {each.size for each in numbers if each.is_percent and 0 < each.size <= HIGHEST_RATE}:
        for base in sizes:
            for name, whole in (("a rate", HUNDRED), ("an included rate", HUNDRED + rate)):
                for size in (each for each in sizes if abs(base * rate / whole - each) <= unit_of(sheet)):
                    marks[size][f"is {name} of another"] = marks[base][f"has {name}"] = 1
    for figure in sheet.figures:
        found[figure] |= marks.get(figure.size, {})
        found[figure]["share of the rows' sum"] = min(float(figure.size / items), 3) if items else -1
        found[figure] |= {"is the rows' sum": figure.size == items, "likely rows": min(len(rows), 5)}
