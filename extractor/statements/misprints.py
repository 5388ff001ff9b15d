"""Find the figures whose place or label gives them a part in an account's sums, although the sums hold without them."""

from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from itertools import combinations, pairwise

from ..judgement.pieces import Piece
from ..judgement.scores import Scores, is_slip
from ..judgement.sheet import Sheet, is_amount
from ..layout.two_up import holds_two_pages
from ..tables.movements import LIKELY, WHOLE_WIDTH
from .account import Account
from .totals import LONGEST_SUMMARY

MOST_FEES, SMALLEST_ROWS = 3, 25
"""A summary's fees are looked for as a sum of so many rows, among so many of the smallest."""


def misprints(
    sheet: Sheet,
    scores: Scores,
    account: Account,
    figures: Sequence[Piece],
    explained: Collection[Piece],
    expected: Collection[Decimal],
) -> Iterator[tuple[Piece, str]]:
    """Yield each such figure with the role that it claims. `figures` are no row's own."""
    loose = [figure for figure in figures if figure.size and figure not in explained and is_amount(sheet, figure)]
    yield from ((figure, "amount") for figure in _second_amounts(account, loose))
    yield from ((figure, "amount") for figure in _rows_in_another_column(sheet, scores, account, loose))
    yield from ((figure, "amount") for figure in _rows_beside_another_page(sheet, account, loose))
    yield from ((figure, "carried") for figure in _carried_differently(sheet, account, figures, explained))
    yield from ((figure, "total") for figure in _fees_of_no_rows(sheet, account, loose))
    for role, end in (("opening", account.opening), ("closing", account.closing)):
        same = (figure for figure in loose if end and is_slip(figure.size, end.figure.size, 1))
        yield from ((each, role) for each in same if scores.final[each][role] > LIKELY and each.size not in expected)


def _second_amounts(account: Account, figures: Sequence[Piece]) -> Iterator[Piece]:
    """Yield the figures that stand on a row's line, in the column of the other side's amounts."""
    rows = {entry.movement.at: entry.movement for entry in account.entries}
    edges = {(row.section, round(row.figure.x1)) for row in rows.values()}
    for figure in figures:
        row = rows.get(figure.at)
        if row and figure.is_alone and (row.section, round(figure.x1)) in edges and row.lane == WHOLE_WIDTH:
            yield figure


def _rows_in_another_column(sheet: Sheet, scores: Scores, account: Account, figures: Sequence[Piece]) -> list[Piece]:
    """Return the first of some rows that stand among the others in a column of their own, which has a printed sum.

    They are in a second currency.
    """
    lines = {entry.movement.at for entry in account.entries}
    columns = {sheet.column_of[entry.movement.figure] for entry in account.entries}
    inside = range(min(lines, default=0), max(lines, default=0))
    others = [each for each in figures if each.at in inside and each.at not in lines]
    rows = [each for each in others if scores.final[each]["row"] > LIKELY and sheet.column_of[each] not in columns]
    total = sum(each.size for each in rows)
    return rows[:1] if any(each.size == total and each.at > rows[-1].at for each in sheet.figures if rows) else []


def _rows_beside_another_page(sheet: Sheet, account: Account, figures: Sequence[Piece]) -> Iterator[Piece]:
    """Yield the dated amounts in the rows' column on a sheet of two pages. Such lines mix both pages, and mislead."""
    edges = {(entry.movement.figure.page, round(entry.movement.figure.x1)) for entry in account.entries}
    for figure in (each for each in figures if (each.page, round(each.x1)) in edges):
        if any(piece.formats for piece in sheet.pieces[figure.at]) and holds_two_pages(sheet.lines[figure.at].page):
            yield figure


def _carried_differently(
    sheet: Sheet, account: Account, figures: Sequence[Piece], explained: Collection[Piece]
) -> Iterator[Piece]:
    """Yield a figure at a page's foot or head that is a slip away from the balance on the other side of the break."""
    rows = sorted((entry.movement.figure for entry in account.entries), key=lambda row: row.at)
    for last, first in (pair for pair in pairwise(rows) if pair[0].page < pair[1].page):
        between = [each for each in figures if last.at < each.at < first.at and is_amount(sheet, each)]
        for one, other in combinations(between, 2):
            if one.page < other.page and is_slip(one.size, other.size):
                yield from (each for each in (one, other) if each not in explained)


def _fees_of_no_rows(sheet: Sheet, account: Account, figures: Sequence[Piece]) -> Iterator[Piece]:
    """Yield a sum of fees that stands between a summary's two balances, and that no rows add up to."""
    rows = [entry.movement for entry in account.entries]
    for figure in figures:
        tags = sheet.tags(sheet.label_before(figure) or sheet.label_above(figure))
        if tags & {"fee", "out"} and "aside" not in tags and _is_in_summary(sheet, account, figure):
            named = [row.figure.size for row in rows if "fee" in sheet.line_tags(row.at)]
            sizes = sorted(row.figure.size for row in rows if row.figure.size <= figure.size)[:SMALLEST_ROWS]
            sums = {sum(some) for count in range(MOST_FEES) for some in combinations(sizes, count + 1)}
            if figure.size not in {*sums, sum(named), sum(row.fee.size for row in rows if row.fee)}:
                yield figure


def _is_in_summary(sheet: Sheet, account: Account, figure: Piece) -> bool:
    if not (account.opening and account.closing):
        return False
    line = [piece for piece in sheet.pieces[figure.at] if piece.number]
    for group in (sheet.figure_columns[sheet.column_of[figure]], line):
        at = group.index(figure)
        before, after = group[max(at - LONGEST_SUMMARY, 0) : at], group[at + 1 : at + 1 + LONGEST_SUMMARY]
        sides = ((before, account.opening.figure), (after, account.closing.figure))
        if all(
            any(each.size == end.size and abs(each.at - figure.at) <= LONGEST_SUMMARY for each in near)
            for near, end in sides
        ):
            return True
    return False
