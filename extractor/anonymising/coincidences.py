"""Find the sums on a page that no check states, such as a summary's, so that they hold in the copy too.

A sum that holds by chance does no harm. It only leaves a little less freedom in choosing the new amounts.
"""

from collections.abc import Collection, Container, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate, combinations_with_replacement, pairwise, product

from ..invoices.figures import numbers_on, value_of
from ..judgement.pieces import Piece
from ..judgement.sheet import Sheet, has_letters
from ..validators.records import ZERO, Record, Row
from .relations import Relation, sum_of

MOST_LOOSE = 80
"""Sums of two, and rates, are looked for among at most so many amounts outside the rows."""
MOST_COLUMNS, MOST_LINES = 4, 40
"""Between two balances, amounts stand in at most so many columns and on so many lines."""
ROUNDING = Decimal("0.01")


def found_relations(sheet: Sheet, records: Sequence[Record], sizes: Container[Decimal]) -> Iterator[Relation]:
    columns = [[each for each in column if each.size in sizes] for column in sheet.figure_columns]
    in_rows = {abs(value) for each in records for row in each.rows for value in (*_parts(row), row.balance) if value}
    loose = list(dict.fromkeys(each.size for each in sheet.figures if each.size in sizes and each.size not in in_rows))
    series = [each for record in records for each in _series_of_rows(record)]
    series += [each for column in columns for each in _series_of_column(sheet, column)]
    yield from _runs(series, loose)
    yield from _sums_of_two(loose[:MOST_LOOSE] + [each for each in _balances(records) if each not in loose])
    yield from _rates(sheet, loose[:MOST_LOOSE])
    yield from _products(sheet, sizes)
    yield from _sums_on_lines(sheet, sizes)
    if not any(row.balance for each in records for row in each.rows):
        yield from _steps(sheet, columns, in_rows)


def _balances(records: Sequence[Record]) -> list[Decimal]:
    values = (each.number(name) for each in records for name in ("opening_balance", "closing_balance", "total"))
    return list(dict.fromkeys(abs(value) for value in values if value))


def _series_of_rows(record: Record) -> Iterator[list[Decimal]]:
    """Yield the amounts in the orders, and with the parts, that a printed sum or a day's balance may be of."""
    for rows in (record.rows, sorted(record.rows, key=lambda row: str(row.date))):
        yield [record.number("opening_balance") or ZERO, *(part for row in rows for part in _parts(row))]
    by_wording = sorted(record.rows, key=lambda row: row.description)
    for rows, side in product((record.rows, by_wording), (1, -1)):
        yield [own for own, *_ in map(_parts, rows) if own * side > 0]
    yield [own for own, *_ in map(_parts, by_wording)]
    yield [fee for row in record.rows for fee in _parts(row)[1:]]


def _series_of_column(sheet: Sheet, column: Sequence[Piece]) -> Iterator[list[Decimal]]:
    """A summary may add up a column's figures, those with one sign, or those that one kind of row has."""

    def wording(figure: Piece) -> str:
        return next((each.text for each in sheet.pieces[figure.at] if has_letters(each)), "")

    yield [each.size for each in column]
    for values in (list(map(value_of, each)) for each in (column, sorted(column, key=wording))):
        yield from (values, [each for each in values if each > 0], [each for each in values if each < 0])


def _parts(row: Row) -> list[Decimal]:
    """Return a row's amount as it is printed: by itself, or before its fee and then that fee."""
    amount, fee = row.amount or ZERO, row.number("fee")
    digits = "".join(filter(str.isdigit, row.cells["amount"].text)) if fee and "amount" in row.cells else ""
    is_apart = fee and digits.lstrip("0") == "".join(map(str, (amount - fee).as_tuple().digits))
    return [amount - fee, fee] if fee and is_apart else [amount]


def _runs(series: Sequence[Sequence[Decimal]], loose: Sequence[Decimal]) -> Iterator[Relation]:
    """Yield, for each size, each series' first run of several values that adds up to it."""
    for values in dict.fromkeys(map(tuple, series)):
        ends = {total: at for at, total in enumerate(accumulate(values, initial=ZERO))}
        for size in loose:
            runs = (
                [*values[start : ends[total + wanted]], -wanted]
                for wanted in (size, -size)
                for total, start in ends.items()
                if ends.get(total + wanted, 0) > start + 1
            )
            if run := next((each for each in runs if size not in map(abs, each[:-1])), None):
                yield sum_of(run)


def _sums_of_two(sizes: Collection[Decimal]) -> Iterator[Relation]:
    known = set(sizes)
    for one, other in combinations_with_replacement(sizes, 2):
        if one + other in known:
            yield sum_of([one, other, -one - other])


def _sums_on_lines(sheet: Sheet, sizes: Container[Decimal]) -> Iterator[Relation]:
    """Yield each amount that is the sum of two others on its line, as a gross amount is of a fee and a net one."""
    for line in sheet.pieces:
        yield from _sums_of_two([each.size for each in line if each.number and each.size in sizes][:MOST_LINES])


def _rates(sheet: Sheet, sizes: Sequence[Decimal]) -> Iterator[Relation]:
    """Yield each tax that is a printed rate of another amount, unless it is so small that this may be chance."""
    numbers = (each for at in range(len(sheet.lines)) for each in numbers_on(sheet, at))
    for rate in sorted({each.size for each in numbers if each.is_percent and 0 < each.size < 100}):
        for base, tax in product(sizes, repeat=2):
            if tax > 1 and abs(base * rate / 100 - tax) < ROUNDING:
                yield {base: Fraction(rate) / 100, tax: Fraction(-1)}


def _products(sheet: Sheet, sizes: Container[Decimal]) -> Iterator[Relation]:
    """Yield each amount that is a price on its line times a whole number there."""
    for at in range(len(sheet.lines)):
        own = [each.size for each in numbers_on(sheet, at) if not each.is_percent]
        for count, price in product((each for each in own if each > 1 and each not in sizes), own):
            if price in sizes and count * price in own and count * price in sizes:
                yield {price: Fraction(count), count * price: Fraction(-1)}


def _steps(sheet: Sheet, columns: Sequence[Sequence[Piece]], in_rows: Container[Decimal]) -> Iterator[Relation]:
    """Yield each step of a running balance that no reading has found."""
    for column in columns:
        for upper, lower in pairwise(each for each in column if each.size not in in_rows):
            lines = sheet.pieces[upper.at + 1 : lower.at + 1][:MOST_LINES]
            between = [each for line in lines for each in line if each.size and each.is_alone and each is not lower]
            places = list(dict.fromkeys(map(sheet.column_of.__getitem__, between)))[:MOST_COLUMNS]
            for signs in product((1, -1, 0), repeat=len(places)):
                by_column = dict(zip(places, signs, strict=True))
                moved = [by_column.get(sheet.column_of[each], 0) * value_of(each) for each in between]
                if any(moved) and value_of(upper) + sum(moved) == value_of(lower):
                    yield sum_of([value_of(upper), *moved, -value_of(lower)])
                    break
