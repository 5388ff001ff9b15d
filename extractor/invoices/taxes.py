"""Read an invoice's tax: its sum, and its base and amount at each rate."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple

from ..judgement.pieces import Piece
from ..judgement.scores import Scores, is_slip
from ..judgement.sheet import Sheet
from ..validators.records import ZERO
from .figures import (
    HIGHEST_RATE,
    HUNDRED,
    Printed,
    is_in_another_currency,
    label_of,
    numbers_on,
    others_on,
    tags_of,
    unit_of,
    value_of,
)

PLAUSIBLE, LIKELY, SURE = 0.1, 0.5, 0.9
MOST_LINES = 8
MOST_PARTS = 14
"""With more items than this, some of them would give any base, so a rate with no printed base is not held to them."""


class TaxLine(NamedTuple):
    figure: Piece
    rate: Printed | None = None
    base: Piece | None = None
    is_proved: bool = False
    """The figure is this rate of a printed amount, or is included in one."""


class Tax(NamedTuple):
    size: Decimal = ZERO
    figure: Piece | None = None
    """This prints the sum, if anything does."""
    lines: Sequence[TaxLine] = ()
    is_included: bool = False


class TaxReader:
    """`parts` are the items and the adjustments, and `figures` are those outside the items."""

    def __init__(self, sheet: Sheet, scores: Scores, figures: Sequence[Piece], parts: Sequence[Decimal], total: Piece):
        self._sheet, self._scores, self._parts, self._total = sheet, scores, parts, total
        self._figures = [each for each in figures if not is_in_another_currency(sheet, each, total)]
        self.tolerance = unit_of(sheet) * max(2, len(parts) // 2 + 1)
        """Tax that is rounded item by item drifts from that on their sum."""

    def added(self, terms: Sequence[Piece]) -> Tax:
        """Return the tax that these figures add to the net."""
        size = sum((figure.size for figure in terms), ZERO)
        lines = terms if len(terms) > 1 else self._breakdown(size) or [self._likeliest(size) or terms[0]]
        figure = self._likeliest(size) if len(terms) > 1 else terms[0]
        return Tax(size, figure, [self._line(each, is_included=False) for each in lines])

    def included(self) -> Tax:
        """Return the tax that the prices include. A doubtful one is left blank."""
        likely = self._distinct(LIKELY)
        if not likely:
            zeros = (each for each in self._figures if not each.size and self._odds(each) > LIKELY)
            return Tax(figure=next(zeros, None))
        largest = max(each.size for each in likely)
        lines = [self._line(each, is_included=True) for each in self._breakdown(largest) or likely]
        based = [(line, line.base.size) for line in lines if line.is_proved and line.base]
        if sum(base + line.figure.size for line, base in based) == self._total.size:
            lines = [line for line, _ in based]  # These leave nothing of the total for a further tax.
        size = sum((line.figure.size for line in lines), ZERO)
        tax = Tax(size, self._likeliest(size), lines, True)
        has_net = any(each.size == self._total.size - size for each in self._figures)
        is_sure = all(line.is_proved or self._is_sure(line.figure) for line in tax.lines)
        return tax if (has_net or is_sure) and size * HUNDRED <= self._total.size * HIGHEST_RATE else Tax()

    def is_possible(self, tax: Tax) -> bool:
        """Return whether a lone rate with no printed base gives the tax on all of the parts, or on some."""
        if len(tax.lines) != 1 or (line := tax.lines[0]).is_proved or line.base or not line.rate:
            return True
        share = line.rate.size / (HUNDRED + line.rate.size * tax.is_included)
        most = sum(map(abs, self._parts)) * share + self.tolerance
        if len(self._parts) > MOST_PARTS or line.figure.size > most:
            return line.figure.size <= most
        bases = {ZERO}
        for part in self._parts:
            bases |= {base + part for base in bases}
        # A discount on the whole invoice lowers the taxed items only by their share of it.
        has_discount = len({part > 0 for part in self._parts if part}) > 1
        return has_discount or any(abs(abs(base) * share - line.figure.size) <= self.tolerance for base in bases)

    def _odds(self, figure: Piece) -> float:
        """A label that names a charge or a discount outweighs a figure's look, and one that names a tax adds to it."""
        odds, tags = self._scores.final[figure], tags_of(self._sheet, figure)
        if "tax" not in tags:
            is_deducted = value_of(figure) < 0 < value_of(self._total)
            return 0 if is_deducted or tags & {"surcharge", "freight", "discount"} else odds["tax"]
        if "gross" in tags and "total" not in tags and 2 * figure.size < self._total.size:
            return odds["tax"] + odds["adjustment"] + odds["other"] * LIKELY
        return max(odds["tax"], PLAUSIBLE * 2 * odds["other"])

    def _is_sure(self, figure: Piece) -> bool:
        return self._odds(figure) > (LIKELY if tags_of(self._sheet, figure) >= {"tax", "gross"} else SURE)

    def _likeliest(self, size: Decimal) -> Piece | None:
        """Return the print of a tax. One beside its rate comes first."""
        same = [each for each in self._figures if each.size == size and self._odds(each) > PLAUSIBLE / 10]
        return max(same, key=lambda each: (any(self._rates(each)), self._odds(each)), default=None)

    def _distinct(self, least: float) -> list[Piece]:
        """Return one print of each tax. Two halves of one tax stand together under different labels."""
        likely = [each for each in self._figures if each.size and self._odds(each) > least]
        found = list(filter(None, map(self._likeliest, dict.fromkeys(each.size for each in likely))))
        for one, other in combinations(likely, 2):
            labels = [label_of(self._sheet, each) for each in (one, other)]
            is_half = all(labels) and labels[0] != labels[1] and labels[0][1:] == labels[1][1:]
            if one.size == other.size and is_half and sum(each.size == one.size for each in found) < 2:
                found = [*(each for each in found if each.size != one.size), one, other]
        return sorted(found, key=lambda each: -self._odds(each))[:MOST_LINES]

    def _breakdown(self, size: Decimal) -> list[Piece]:
        smaller = [each for each in self._distinct(PLAUSIBLE) if each.size < size]
        groups = (group for count in range(len(smaller), 1, -1) for group in combinations(smaller, count))
        found = next((group for group in groups if sum(each.size for each in group) == size), ())
        return sorted(found, key=lambda each: (each.at, each.x0))

    def _rates(self, figure: Piece) -> Iterator[Printed]:
        """Yield the percentages on a figure's line or over it."""
        sheet = self._sheet
        own = [each for each in numbers_on(sheet, figure.at) if each.is_percent and each.cell.box[0] < figure.x0]
        for upper in sheet.above(figure, 2) if not sheet.label_before(figure) else ():
            own += [
                each for each in numbers_on(sheet, upper.at) if figure.overlap(*each.cell.box[::2]) > -figure.height
            ]
        return (each for each in own if each.is_percent and 0 < each.size <= HIGHEST_RATE)

    def _line(self, figure: Piece, is_included: bool) -> TaxLine:
        """Return the tax with the rate and the base that give it. In a table, a rate may print no percent sign."""
        rates = list(self._rates(figure))
        numbers = others_on(numbers_on(self._sheet, figure.at), figure)
        others = [each for each in self._figures if each.size > figure.size]
        beside = [each for each in others if each.at == figure.at]
        # A misprinted subtotal may give nearly the same tax, and is no base for that.
        others = [each for each in others if each in beside or not is_slip(each.size, abs(sum(self._parts, ZERO)), 1)]
        for rate in (*rates, *(each for each in numbers if 0 < each.size <= HIGHEST_RATE)):
            for base in sorted(others if rate.is_percent else beside, key=lambda each: abs(each.at - figure.at)):
                if abs(base.size * rate.size / HUNDRED - figure.size) <= self.tolerance:
                    return TaxLine(figure, rate, base, True)
            wholes = [(abs(sum(self._parts, ZERO)), is_included), *((each.size, True) for each in beside)]
            if any(self._fits(whole, rate.size, figure.size, has_it) for whole, has_it in wholes):
                return TaxLine(figure, rate, None, True)
        is_a_base = len(beside) == len(rates) == 1 and not is_included and "total" not in tags_of(self._sheet, figure)
        return TaxLine(figure, rates[0] if len(rates) == 1 else None, beside[0] if is_a_base else None)

    def _fits(self, whole: Decimal, rate: Decimal, tax: Decimal, is_included: bool) -> bool:
        return abs(whole * rate / (HUNDRED + rate * is_included) - tax) <= self.tolerance
