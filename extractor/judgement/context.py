"""The features that a figure has from the others: the sums that it is part of, its repeats and its neighbours."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import groupby

from ..validators.records import ZERO
from .looks import FAR, WINDOW, mean
from .pieces import Piece
from .sheet import Sheet
from .trees import Features, Odds

LONGEST_SUM = 80

Found = dict[Piece, Features]


def first_looks(first: Mapping[Piece, Odds]) -> Found:
    return {figure: {f"looks like {role}": each for role, each in odds.items()} for figure, odds in first.items()}


def printed(figure: Piece) -> Decimal:
    """Return the figure with the sign that its minus or its debit's mark gives it."""
    return -figure.size if figure.has_minus or figure.side < 0 else figure.size


def mark_column_sums(sheet: Sheet, found: Found) -> None:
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


def mark_repeats(sheet: Sheet, first: Mapping[Piece, Odds], found: Found) -> None:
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


def mark_line_sums(sheet: Sheet, found: Found) -> None:
    """Mark a figure that is the sum or the difference of the two before it, as a net is of a gross and a fee."""
    for _, line in groupby(sheet.figures, lambda figure: figure.at):
        figures = list(line)
        for gross, fee, net in zip(figures, figures[1:], figures[2:], strict=False):
            if net.size and net.size in (gross.size + fee.size, abs(gross.size - fee.size)):
                found[gross]["is a gross"] = found[fee]["is a fee"] = found[net]["is a net"] = 1


def mark_neighbours(
    sheet: Sheet, rows: Sequence[Piece], first: Mapping[Piece, Odds], found: Found, shared: Sequence[str]
) -> None:
    """Give each figure the `shared` features of those around it in its column, and its place among the rows."""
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
