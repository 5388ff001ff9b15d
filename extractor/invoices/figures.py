"""The numbers on an invoice's lines, and the relations that hold between a few of them."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import permutations
from typing import NamedTuple

from ..judgement.pieces import Piece
from ..judgement.sheet import Sheet, has_letters
from ..layout.lines import text_of, words_between
from ..notation.currencies import currencies_in
from ..notation.lexer import Number, lex
from ..validators.records import Cell

HUNDRED = Decimal(100)
HIGHEST_RATE = 35
GRID_LINES = 4
MOST_NUMBERS = 9
"""Products are looked for among at most this many numbers."""


class Printed(NamedTuple):
    """This is any number on the page, such as a quantity, a price with four decimals or a rate."""

    size: Decimal
    is_percent: bool
    cell: Cell


def value_of(figure: Piece) -> Decimal:
    """Return a figure with its printed sign. CR lowers what is owed, and a single letter only names a rate of tax."""
    is_credit = figure.number is not None and figure.side > 0 and len(figure.number.mark) > 1
    return -figure.size if figure.has_minus or is_credit else figure.size


def unit_of(sheet: Sheet) -> Decimal:
    return Decimal(1).scaleb(-sheet.style.decimals)


def label_of(sheet: Sheet, figure: Piece) -> str:
    """Return the words before a figure, or else the heading over it, which in a grid may be some lines up."""
    heading = (piece.text for piece in sheet.above(figure, GRID_LINES) if has_letters(piece))
    return sheet.label_before(figure) or sheet.label_above(figure) or next(heading, "")


def tags_of(sheet: Sheet, figure: Piece) -> frozenset[str]:
    return sheet.tags(label_of(sheet, figure))


def is_in_another_currency(sheet: Sheet, figure: Piece, total: Piece) -> bool:
    own, usual = (
        {code for codes in currencies_in(each.symbol or label_of(sheet, each)) for code in codes}
        for each in (figure, total)
    )
    is_named = figure.symbol.isalpha() and not any(each.symbol == figure.symbol for each in sheet.figures[:3])
    return bool(own) and (own.isdisjoint(usual) if usual else is_named)


def numbers_on(sheet: Sheet, at: int) -> list[Printed]:
    """Return a line's numbers. A rate may have another decimal mark than the amounts."""
    found = []
    line = sheet.lines[at]
    for phrase in line.phrases:
        # Brackets and signs such as @ and x are taken for spaces, as in "VAT(20%)" and "2x1.50".
        text = "".join(" " if char in "()（）[]@×xX*/=" else char for char in text_of(phrase)).replace("％", "%")
        for token in lex(text, (), sheet.style.spaced):
            if isinstance(token, Number) and (size := _size(token, sheet.style.decimal_mark)) is not None:
                cell = line.cell(words_between(phrase, token.start, token.end))
                found.append(Printed(size, token.symbol == "%", cell._replace(text=text[token.start : token.end])))
    return found


def _size(number: Number, decimal_mark: str) -> Decimal | None:
    size = number.size(decimal_mark)
    return number.size("," if decimal_mark == "." else ".") if size is None else size


def others_on(numbers: Sequence[Printed], figure: Piece) -> list[Printed]:
    """Return the numbers without the figure itself."""
    return [each for each in numbers if not _is_at(each.cell, figure)]


def _is_at(cell: Cell, piece: Piece) -> bool:
    left, top, right, bottom = cell.box
    return piece.overlap(left, right) > 0 and top < piece.middle < bottom


def is_product(amount: Decimal, quantity: Decimal, price: Decimal, unit: Decimal) -> bool:
    """A price is often printed rounded, so each unit may be off by half of its last digit."""
    slack = unit + quantity * min(Decimal(1).scaleb(int(price.as_tuple().exponent)), unit) / 2
    return bool(amount) and abs(quantity * price - amount) <= max(min(slack, amount / 50), unit / 2)


def products(amount: Decimal, numbers: Sequence[Printed], unit: Decimal) -> Iterator[str]:
    """Yield each way in which the amount is a quantity times a price among these numbers."""
    sizes = [each.size for each in numbers if each.size and not each.is_percent][-MOST_NUMBERS:]
    rates = [each.size for each in numbers if 0 < each.size < HUNDRED][-MOST_NUMBERS:]
    percents = [each.size for each in numbers if each.is_percent and each.size]
    if any(abs(price - price * rate / HUNDRED - amount) <= unit for price in sizes for rate in percents):
        yield "less a rate"
    for quantity, price in permutations(sizes, 2):
        if is_product(amount, quantity, price, unit):
            yield "of one" if 1 in (quantity, price) else "plain"
        elif quantity <= price and (gap := quantity * price - amount):
            if any(abs(abs(gap) - each) <= unit for each in sizes):
                yield "less money" if gap > 0 else "plus money"
            elif any(abs(abs(gap) - quantity * price * rate / HUNDRED) <= unit for rate in rates):
                yield "less a rate" if gap > 0 else "plus a rate"
