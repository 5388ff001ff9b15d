"""The features that sums give a figure: whether it is a step of a balance, a term of a total, or such a total."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import groupby, pairwise, product

from ..judgement.looks import FAR, WINDOW, is_amount, mean
from ..judgement.pieces import Piece
from ..judgement.sheet import Sheet
from ..judgement.trees import Features, Odds
from ..validators.records import ZERO

MOST_BETWEEN = 40
"""Two balances are compared only if at most this many figures stand between them."""
MOST_GROUPS = 4
"""Signs are tried for at most this many groups of figures."""
LONGEST_SUM = 80
LIKELY = 0.5

Found = dict[Piece, Features]


def context_features(sheet: Sheet, first: Mapping[Piece, Odds]) -> Found:
    """Return what the sums say of each figure, and what the first look said of it and of its neighbours."""
    found: Found = {figure: {f"looks like {role}": p for role, p in first[figure].items()} for figure in sheet.figures}
    rows = [figure for figure in sheet.figures if first[figure]["row"] > LIKELY]
    _mark_steps(sheet, found)
    _mark_column_sums(sheet, found)
    _mark_sums_of_rows(sheet, rows, first, found)
    _mark_repeats(sheet, first, found)
    _mark_line_sums(sheet, found)
    _mark_neighbours(sheet, rows, first, found)
    return found


def printed(figure: Piece) -> Decimal:
    """Return the figure with the sign that its minus or its debit's mark gives it."""
    return -figure.size if figure.has_minus or figure.side < 0 else figure.size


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


def _mark_column_sums(sheet: Sheet, found: Found) -> None:
    """Mark each figure that is the sum of those just above it or just below it in its column, and those terms."""
    for column in sheet.figure_columns:
        for name, ordered in (("above", column), ("below", column[::-1])):
            for value in (printed, lambda figure: figure.size):
                for index, start in _sums_of_runs([value(figure) for figure in ordered]):
                    found[ordered[index]][f"sums figures {name}"] = min(index - start, 6)
                    for term in ordered[max(start, index - LONGEST_SUM) : index] if index - start > 1 else ():
                        found[term][f"term of sum {name}"] = min(index - start, 8)


def _sums_of_runs(values: Sequence[Decimal]) -> Iterator[tuple[int, int]]:
    """Yield the index of each value whose size is that of a run which ends just before it, and the run's start."""
    starts, total = {ZERO: 0}, ZERO
    for index, value in enumerate(values):
        if value and (start := starts.get(total - value, starts.get(total + value))) is not None:
            yield index, start
        total += value
        starts[total] = index + 1


def _mark_sums_of_rows(sheet: Sheet, rows: Sequence[Piece], first: Mapping[Piece, Odds], found: Found) -> None:
    """Mark the figures that the likely rows add up to, and the pairs of figures that they lead between."""
    sums = _group_sums(sheet, rows)
    parts = {*sums, *(part for _, page in groupby(rows, lambda row: row.page) for part in _group_sums(sheet, page))}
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


def _group_sums(sheet: Sheet, rows: Iterable[Piece]) -> list[Decimal]:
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


def _mark_repeats(sheet: Sheet, first: Mapping[Piece, Odds], found: Found) -> None:
    same: dict[Decimal, list[Piece]] = defaultdict(list)
    for figure in sheet.figures:
        same[figure.size].append(figure)
    for size, figures in same.items():
        for index, figure in enumerate(figures if size else ()):
            sides = {"earlier": figures[max(index - WINDOW, 0) : index], "later": figures[index + 1 :][:WINDOW]}
            for side, others in sides.items():
                for role in first[figure] if others else ():
                    found[figure][f"repeats {side} {role}"] = max(first[other][role] for other in others)
                found[figure][f"repeats {side} on its line"] = any(other.at == figure.at for other in others)


def _mark_line_sums(sheet: Sheet, found: Found) -> None:
    """Mark a figure that is the sum or the difference of the two before it, as a net is of a gross and a fee."""
    for _, line in groupby(sheet.figures, lambda figure: figure.at):
        figures = list(line)
        for gross, fee, net in zip(figures, figures[1:], figures[2:], strict=False):
            if net.size and net.size in (gross.size + fee.size, abs(gross.size - fee.size)):
                found[gross]["is a gross"] = found[fee]["is a fee"] = found[net]["is a net"] = 1


def _mark_neighbours(sheet: Sheet, rows: Sequence[Piece], first: Mapping[Piece, Odds], found: Found) -> None:
    shared = ("moves balance", "steps from previous", "term of sum above", "repeats earlier row", "repeats later row")
    shared += ("is a net", "is a gross", "is beside a step", "looks like row", "looks like balance", "looks like fee")
    for column in sheet.figure_columns:
        values = {name: [min(found[figure].get(name, 0), 1) for figure in column] for name in shared}
        whole = {f"column {name}": mean(each) for name, each in values.items()}
        for index, figure in enumerate(column):
            near = [at for at in range(max(index - WINDOW, 0), min(index + WINDOW + 1, len(column))) if at != index]
            near = [at for at in near if abs(column[at].at - figure.at) < 15]
            features = whole | {f"near {name}": mean(each[at] for at in near) for name, each in values.items()}
            for side, at in (("previous", index - 1), ("next", index + 1)):
                if 0 <= at < len(column):
                    features |= {f"{side} is {role}": p for role, p in first[column[at]].items()}
            found[figure] |= features
    lines = [row.at for row in rows]
    for figure in sheet.figures:
        found[figure] |= _among_rows(sheet, figure, lines, first)


def _among_rows(sheet: Sheet, figure: Piece, lines: Sequence[int], first: Mapping[Piece, Odds]) -> Features:
    before, after = bisect_left(lines, figure.at), bisect_right(lines, figure.at)
    beside = [piece for piece in sheet.pieces[figure.at] if piece.number and piece is not figure]
    return {
        "rows above": min(before, 5),
        "rows below": min(len(lines) - after, 5),
        "lines from row above": min(figure.at - lines[before - 1], FAR) if before else FAR,
        "lines to row below": min(lines[after] - figure.at, FAR) if after < len(lines) else FAR,
        **{f"beside {role}": max(first[piece][role] for piece in beside) for role in first[figure] if beside},
    }
