"""The features that sums give a figure: whether it is a step of a balance, a term of a total, or such a total."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import groupby, pairwise, product

from ..judgement.context import (
    Found,
    first_looks,
    mark_column_sums,
    mark_line_sums,
    mark_neighbours,
    mark_repeats,
    printed,
)
from ..judgement.pieces import Piece
from ..judgement.sheet import Sheet, is_amount
from ..judgement.trees import Features, Odds
from ..validators.records import ZERO

MOST_BETWEEN = 40
"""Two balances are compared only if at most this many figures stand between them."""
MOST_GROUPS = 4
"""Signs are tried for at most this many groups of figures."""
LIKELY = 0.5
_SHARED = (
    "moves balance", "steps from previous", "term of sum above", "repeats earlier row", "repeats later row", "is a net",
    "is a gross", "is beside a step", "looks like row", "looks like balance", "looks like fee",
)  # fmt: skip


def context_features(sheet: Sheet, first: Mapping[Piece, Odds]) -> Found:
    """Return what the sums say of each figure, and what the first look said of it and of its neighbours."""
    found = first_looks(first)
    rows = [figure for figure in sheet.figures if first[figure]["row"] > LIKELY]
    _mark_steps(sheet, found)
    mark_column_sums(sheet, found)
    _mark_sums_of_rows(sheet, rows, first, found)
    mark_repeats(sheet, first, found)
    mark_line_sums(sheet, found)
    mark_neighbours(sheet, rows, first, found, _SHARED)
    return found


def _mark_steps(sheet: Sheet, found: Found) -> None:
    """Mark each pair of figures in a column that the figures between them lead from one to the other."""
    figures = [each for each in sheet.figures if each.size and each.ends_phrase and not each.formats]
    figures = [each for each in figures if is_amount(sheet, each) or not each.text.isdigit()]
    lines = [figure.at for figure in figures]
    for column in sheet.figure_columns:
        for upper, lower in pairwise(column):
            change = abs(printed(lower) - printed(upper))
            # A balance stands on its row's line, or just under it. Newest first, the row is the upper balance's.
            for start, end in ((upper.at + 1, lower.at), (upper.at, lower.at - 1)):
                between = figures[bisect_left(lines, start) : bisect_right(lines, end)]
                between = [each for each in between[: MOST_BETWEEN + 1] if each is not upper and each is not lower]
                if change and len(between) <= MOST_BETWEEN and (terms := _terms_of(change, between, sheet)):
                    found[upper]["steps to next"] = found[lower]["steps from previous"] = 1
                    for term in terms:
                        found[term] |= {"moves balance": 1, "moves it with others": len(terms) - 1}
                    _mark_origins(sheet, upper, lower, terms, found)
                    break


def _mark_origins(sheet: Sheet, upper: Piece, lower: Piece, terms: Sequence[Piece], found: Found) -> None:
    for term in terms:
        for other in sheet.pieces[term.at]:
            if other.number and other not in (upper, lower, *terms):
                found[other]["is beside a step"] = 1


def _terms_of(change: Decimal, between: Sequence[Piece], sheet: Sheet) -> list[Piece]:
    if same := [figure for figure in between if figure.size == change]:
        return same[-1:]
    groups: dict[tuple[int, str], list[Piece]] = defaultdict(list)
    for figure in between:
        groups[sheet.column_of[figure], figure.sign_form].append(figure)
    largest = sorted(groups.values(), key=lambda group: -len(sheet.figure_columns[sheet.column_of[group[0]]]))
    largest = largest[:MOST_GROUPS] if len(between) > 1 else []
    sums = [sum(figure.size for figure in group) for group in largest]
    for signs in product((1, -1, 0), repeat=len(sums)):
        if sum(sign * part for sign, part in zip(signs, sums, strict=True)) == change:
            return [figure for sign, group in zip(signs, largest, strict=True) if sign for figure in group]
    return []


def _mark_sums_of_rows(sheet: Sheet, rows: Sequence[Piece], first: Mapping[Piece, Odds], found: Found) -> None:
    """Mark the figures that the likely rows add up to, and the pairs of figures that they lead between."""
    sums = group_sums(sheet, rows)
    parts = {*sums, *(part for _, page in groupby(rows, lambda row: row.page) for part in group_sums(sheet, page))}
    largest = sorted(sums, reverse=True)[: MOST_GROUPS + 1]
    nets = {
        abs(sum((sign * part for sign, part in zip(signs, largest, strict=True)), ZERO))
        for signs in product((1, -1), repeat=len(largest))
    }
    others = [each for each in sheet.figures if first[each]["row"] + first[each]["balance"] < LIKELY]
    sizes = {each.size for each in others}
    ends = _ends_of_balances(sheet, rows, first)
    for figure in sheet.figures:
        size = figure.size
        found[figure] |= {"sums a group of rows": size in parts, "is the rows' net": size in nets, **ends.get(size, {})}
    for figure in others:
        size = figure.size
        found[figure]["differs by the net"] = any(
            other in sizes and (other or size) for net in nets if net for other in (size + net, abs(size - net))
        )


def group_sums(sheet: Sheet, rows: Iterable[Piece]) -> list[Decimal]:
    groups: dict[tuple[int, str], Decimal] = defaultdict(Decimal)
    for row in rows:
        groups[sheet.column_of[row], row.sign_form] += row.size
    return list(groups.values())


def _ends_of_balances(sheet: Sheet, rows: Sequence[Piece], first: Mapping[Piece, Odds]) -> dict[Decimal, Features]:
    """Return features for the sizes of the first and last running balances, and of those one row beyond them."""
    balances = [figure for figure in sheet.figures if first[figure]["balance"] > LIKELY]
    ends: dict[Decimal, Features] = defaultdict(dict)
    for name, index in (("first", 0), ("last", -1)) if balances and rows else ():
        ends[balances[index].size][f"equals {name} balance"] = 1
        for sign in (1, -1):
            ends[abs(balances[index].size + sign * rows[index].size)][f"is one row beyond {name} balance"] = 1
    return ends
