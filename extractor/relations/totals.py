"""Chain the sum of an invoice's rows to its total and amount due, and tell which figure is which."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import cache, cached_property
from itertools import combinations, islice, product
from typing import NamedTuple

from ..layout.alignment import overlap
from .items import LONGEST_AMOUNT, Run, is_percent, unit_of
from .pieces import Piece

MOST_FIGURES = 40
"""The totals are among this many figures after the rows, or this many before them."""
MOST_TERMS = 7
"""At most this many figures stand between one printed sum and the next."""
HIGHEST_RATE = 30
"""In percent. A number without a percent sign may be a rate of tax up to this."""
_PERCENT = re.compile(r"(?<![\d.,])(\d\d?(?:[.,]\d+)?) ?%")

Namer = Callable[[Piece], str]
"""Gives the name of the field that a figure's label suggests, or an empty string."""
Roles = dict[str, list[Piece]]
"""The name of each field maps to the figures that add up to it."""


class Term(NamedTuple):
    figure: Piece
    value: Decimal
    """This is what the figure adds. A deduction may be printed without its minus."""


class Step(NamedTuple):
    """The sum before, plus the terms, is printed as the result. With no terms, the same sum is printed again."""

    terms: tuple[Term, ...]
    result: Piece


class Rated(NamedTuple):
    """A figure is this rate of this base on its line."""

    rate: Decimal
    base: Piece


class Totals:
    """These are the figures around a run, and the equations that hold among them."""

    def __init__(self, run: Run, name: Namer) -> None:
        self.run, self.name, self._lines = run, name, run.cells.lines
        # Where the rows have no decimals, a number that ends a line may be a sum, if in their column or grouped.
        span, has_loose = run.rows[0].span, any(unit_of(row.size) == 1 for row in run.rows)
        ends = (line.pieces[-1] for line in self._lines[run.end + 1 :][: 2 * MOST_FIGURES] if has_loose and line.pieces)
        loose = {piece for piece in ends if piece.number and not is_percent(piece) and piece.size < 10**LONGEST_AMOUNT}
        loose = {piece for piece in loose if overlap(piece.span, span) > 0 or not piece.text.isdigit()}
        self.before, self.after = (
            list(islice((p for line in lines for p in line.pieces if p.is_money or p in loose), MOST_FIGURES))
            for lines in (self._lines[: run.cells.main_line(run.rows[0]).at], self._lines[run.end + 1 :])
        )
        self.figures = [*self.before, *self.after]
        self.rated = cache(self._rated)
        self._bases = {rated.base for figure in self.after if (rated := self.rated(figure))}

    def chains(self) -> Iterator[list[Step]]:
        """Yield the ways to go from the rows' sum through the figures of one column, one line or all the lines."""
        seen = set()
        bases = self._bases
        repeated = {figure.value for figure in self.after if figure not in bases}
        after = [figure for figure in self.after if figure not in bases or figure.value not in repeated]
        after = [figure for figure in after if not self.is_aside(figure)]
        for figures in (after, self.before):
            columns = [[other for other in figures if overlap(other.span, one.span) > 0] for one in figures]
            lines = [[other for other in figures if other.at == one.at] for one in figures]
            for stack in (*columns, *lines, [line[-1] for line in lines], figures):
                stack = list(dict.fromkeys(stack))
                # The total may be printed first, with its parts under it.
                for order in (stack, [*stack[1:3], *stack[:1]], [*stack[1:], *stack[:1]]):
                    if tuple(order) not in seen:
                        seen.add(tuple(order))
                        yield from self._chains(order, figures is after)

    def is_aside(self, figure: Piece) -> bool:
        """Return whether the figure is no part of the sums, as a discount for paying by some date is not."""
        line = self._lines[figure.at]
        if line.remark_around(figure) and self.name(figure) != "tax":
            return True
        return self.name(figure) == "aside" or bool(line.dates and self._rates(figure) and len(line.line.words) > 8)

    def _chains(self, stack: Sequence[Piece], may_begin_with_terms: bool) -> Iterator[list[Step]]:
        start = next((at for at, figure in enumerate(stack) if figure.value == self.run.total), None)
        if start is not None:
            yield from _onwards([Step((), stack[start])], self.run.total, stack[start + 1 :])
        if may_begin_with_terms and start != 0:
            yield from _onwards([], self.run.total, stack)

    def roles(self, chain: Sequence[Step], wanted: Decimal | None = None) -> tuple[Roles, bool]:
        """Return which figure is which, and whether the rows include their tax."""
        taxes = self._taxes(chain)
        end = self._total_step(chain, taxes)
        if wanted is not None and chain[end].result.size != abs(wanted):
            end = next((at for at, step in enumerate(chain) if step.result.size == abs(wanted)), end)
        total = chain[end].result
        roles: Roles = defaultdict(list, total=[total])
        taxed = False
        for step in chain[: end + 1]:
            for term in step.terms:
                taxed = taxed or term.figure in taxes
                name = "tax" if term.figure in taxes else self._charge(term, step, taxed, step is chain[end])
                roles[name].append(term.figure)
            if step.result is not total and not step.terms and step.result.value == self.run.total:
                roles["subtotal"] = roles["subtotal"] or [step.result]
        paid = [term for step in chain[end + 1 :] for term in step.terms]
        roles["paid"] = [term.figure for term in paid if term.value * total.value < 0]
        roles["previous_balance"] = [term.figure for term in paid if term.value * total.value > 0]
        roles["amount_due"] = [chain[-1].result] if paid or self.name(chain[-1].result) == "amount_due" else []
        roles["amount_due"] = [figure for figure in roles["amount_due"] if figure is not total]
        included = [] if taxes else self._included_tax(total, chain)
        roles["tax"] = self._summed(roles["tax"] or included)
        if roles["tax"] and not roles["after_tax"]:
            net = total.value - sum(figure.value for figure in (*roles["tax"], *roles["rounding"]))
            results = [step.result for step in chain[:end]] if taxes else self.figures
            nets = [figure for figure in results if figure.value == net and figure not in roles["tax"]]
            roles["net"] = sorted(nets, key=lambda figure: self.name(figure) == "net")[-1:]
        return {name: figures for name, figures in roles.items() if figures}, bool(included)

    def _total_step(self, chain: Sequence[Step], taxes: Sequence[Piece]) -> int:
        """Return the index of the step that gives the total. The steps after it lead to the amount due."""
        end = max((at for at, step in enumerate(chain) if any(term.figure in taxes for term in step.terms)), default=0)
        for at in range(end + 1, len(chain)):
            so_far, result = self.name(chain[end].result), self.name(chain[at].result)
            if chain[at].terms and not self._precedes_total(chain[end].result, chain[at:], at == 1, bool(taxes)):
                break
            is_first_repeat = at == 1 and not chain[0].terms and so_far != "total"
            if chain[at].terms or is_first_repeat or (result == "total" != so_far) or so_far in ("subtotal", "net"):
                end = at
        return end

    def _precedes_total(self, so_far: Piece, steps: Sequence[Step], is_first: bool, taxed: bool) -> bool:
        """Return whether the next step adds charges, and not payments or an earlier balance."""
        step = steps[0]
        names = {self.name(term.figure) for term in step.terms}
        if names & {"paid", "previous_balance"} or not step.result.size:
            return False
        if names & {"discount", "freight", "rounding", "tax"} or all(_is_rounding(term, step) for term in step.terms):
            return True
        before, after = self.name(so_far), self.name(step.result)
        if before in ("subtotal", "net") or after == "total" or (before, after) == ("total", "amount_due"):
            return after == "total" or before != "total"
        # With no word to go by, a deduction is a discount if it is the first step, or if charges follow it.
        return not taxed and (is_first or any(term.value * so_far.value > 0 for each in steps for term in each.terms))

    def _charge(self, term: Term, step: Step, taxed: bool, is_last: bool) -> str:
        name = self.name(term.figure)
        if name == "rounding" or (
            not name and _is_rounding(term, step) and (taxed or (is_last and len(step.terms) == 1))
        ):
            return "rounding"
        if taxed:
            return "after_tax"
        fits = (name == "discount" and term.value < 0) or (name == "freight" and term.value == term.figure.value)
        return name if fits else "adjustment"

    def _taxes(self, chain: Sequence[Step]) -> list[Piece]:
        """Return the terms that a label or a rate shows to be tax. Of rates, the last that holds is the tax."""
        terms = [term.figure for step in chain for term in step.terms if term.value == term.figure.value]
        terms = [figure for figure in terms if figure.value * self.run.total > 0]
        if named := [figure for figure in terms if self.name(figure) == "tax"]:
            return named
        value = self.run.total
        found: list[Piece] = []
        for step in chain:
            own: list[Piece] = []
            base = value
            for term in step.terms:
                if term.figure in terms and not self.name(term.figure):
                    if self._is_tax_on(term.figure, [base]):
                        own.append(term.figure)
                    elif self._is_tax_on(term.figure, [value]):
                        own, base = [term.figure], value
                value += term.value
            found = [figure for figure in own if self._rates(figure)] or own or found
        return found

    def _is_tax_on(self, figure: Piece, bases: Sequence[Decimal], gross: bool = False) -> bool:
        if self.rated(figure) or self.lines_of_tax(figure):
            return True
        rates = self._rates(figure) or self._all_rates
        taxes = [base * rate / (100 + gross * rate) for base in bases for rate in rates]
        for shares in self._shares_by_rate:
            parts = {rate: share * rate / (100 + gross * rate) for rate, share in shares.items()}
            taxes += [sum(parts.values(), Decimal(0)), *parts.values()]
        # Tax that is rounded row by row drifts from that on the sum.
        slack = unit_of(figure.size) * min(1 + len(self.run.rows) // 2, 3)
        return any(abs(tax - figure.value) <= slack for tax in taxes if tax)

    def _included_tax(self, total: Piece, chain: Sequence[Step]) -> list[Piece]:
        """Return the figures of a tax that the total includes."""
        taken = {*self._bases, *(term.figure for step in chain for term in step.terms)}
        smaller = [figure for figure in self.after if 0 < 3 * figure.size < total.size and figure not in taken]
        named = [f for f in smaller if self.name(f) == "tax" and not self._is_tax_on(f, [total.value])]
        proved = [f for f in smaller if self._is_tax_on(f, [total.value], gross=True) and self.name(f) in ("", "tax")]
        distinct = list({figure.value: figure for figure in reversed(proved or named)}.values())[::-1]
        whole = [one for one in distinct if 2 * one.value == sum(figure.value for figure in distinct)]
        # Without its label or the net beside it, a rate of the total may as well be a discount for prompt payment.
        has_net = any(one.value + sum(f.value for f in whole or distinct) == total.value for one in self.figures)
        if not has_net and any(
            one.value == total.value + sum(f.value for f in whole or distinct) for one in self.after
        ):
            return []
        is_named = any(self.name(figure) == "tax" for figure in distinct) and bool(proved or self.name(total))
        return (whole or distinct) if is_named or has_net or (proved and not any(map(self.rated, distinct))) else []

    def _summed(self, taxes: list[Piece]) -> list[Piece]:
        """Return the one figure that prints the sum of several taxes, or else the taxes."""
        whole = sum(figure.value for figure in taxes)
        return [figure for figure in self.after if figure.value == whole and len(taxes) > 1][:1] or taxes

    def lines_of_tax(self, tax: Piece) -> list[Piece]:
        """Return the figures of a grid of rates, bases and taxes that add up to this one."""
        lines = [figure for figure in self.after if self.rated(figure) and figure is not tax]
        columns = ([other for other in lines if overlap(other.span, one.span) > 0] for one in lines)
        return next((column for column in columns if sum(figure.value for figure in column) == tax.value), [])

    def _rated(self, figure: Piece) -> Rated | None:
        """Return the rate and the base on the figure's own line that give it."""
        numbers = [piece for piece in self._lines[figure.at].pieces if piece.number and piece is not figure]
        rates = [*self._rates(figure), *(piece.size for piece in numbers if 0 < piece.size <= HIGHEST_RATE)]
        for base, rate in product((piece for piece in numbers if piece.is_money and piece.size > figure.size), rates):
            if (
                figure.size
                and rate != base.size
                and abs(base.value * rate / 100 - figure.value) <= 2 * unit_of(base.size)
            ):
                return Rated(rate, base)
        return None

    def _rates(self, figure: Piece) -> list[Decimal]:
        return _percentages(self._lines[figure.at].line.text)

    @cached_property
    def _all_rates(self) -> set[Decimal]:
        ats = {at for figure in self.after for at in range(max(figure.at - 2, 0), figure.at + 1)}
        return {rate for at in ats for rate in _percentages(self._lines[at].line.text)}

    @cached_property
    def _shares_by_rate(self) -> list[dict[Decimal, Decimal]]:
        """For each column that may hold rates, this holds the sum of the rows at each rate."""
        shares: dict[int, dict[Decimal, Decimal]] = defaultdict(lambda: defaultdict(Decimal))
        for row in self.run.rows:
            for at, cell in self.run.by_column(row).items():
                if cell.size <= HIGHEST_RATE and (is_percent(cell) or at not in (self.run.product[0] or ())):
                    shares[at][cell.size] += row.value
        return list(shares.values())

    def explained(self, chain: Sequence[Step], roles: Roles) -> set[Piece]:
        """Return the figures that the chain uses or repeats, and sums of those or of the rows' cells."""
        used = [step.result for step in chain] + [term.figure for step in chain for term in step.terms]
        used += [figure for figures in roles.values() for figure in figures]
        sizes = {Decimal(0), abs(self.run.total), *(figure.size for figure in used), *self._column_sums}
        taxes = roles.get("tax", [])
        for line in (*used, *(line for tax in taxes for line in self.lines_of_tax(tax))):
            if rated := self.rated(line):
                sizes |= {line.size, rated.base.size, rated.rate, line.size + rated.base.size}
        sizes |= {figure.size for figure in self.after if self._is_untaxed_base(figure)}
        sizes |= {figure.size for figure in self.after if self._rounds(figure, roles.get("total", ()))}
        for step in chain:
            values = [term.value for term in step.terms]
            sizes |= {abs(sum(values[start:end], Decimal(0))) for start, end in combinations(range(len(values) + 1), 2)}
        return {figure for figure in self.figures if figure.size in sizes}

    def _rounds(self, figure: Piece, totals: Sequence[Piece]) -> bool:
        """Return whether the figure is the total once more, rounded to a whole number and labelled so."""
        is_near = any(2 * abs(figure.value - total.value) <= 1 for total in totals)
        return is_near and not figure.size % 1 and self.name(figure) == "rounding"

    def _is_untaxed_base(self, figure: Piece) -> bool:
        """Return whether the figure's line is one of a grid of taxes, with a rate of 0% and a tax of nothing."""
        line = self._lines[figure.at]
        has_no_rate = any(is_percent(piece) and not piece.size for piece in line.pieces)
        return has_no_rate and figure not in line.money[-1:] and any(not piece.size for piece in line.money)

    def parts(self, explained: set[Piece]) -> set[Piece]:
        """Return the other figures that cancel or add up to an explained one, as instalments do."""
        sizes = {Decimal(0), *(figure.size for figure in explained)}
        rest = [figure for figure in self.figures if figure not in explained][: 2 * MOST_TERMS]
        groups = (group for count in (2, 3) for group in combinations(rest, count))
        return {part for group in groups if abs(sum(part.value for part in group)) in sizes for part in group}

    @cached_property
    def is_tax_grid(self) -> bool:
        """Each row is only a rate with its base and tax, and smaller amounts stand before them."""
        rows = self.run.rows[:MOST_TERMS]
        rated = [self.rated(cell) for row in rows for cell in (row, *self.run.cells.beside(row))]
        rates = {each.rate for each in rated if each}
        largest = sum(each.base.size for each in rated if each)
        return len(rates) == len(self.run.rows) and any(0 < figure.size <= largest for figure in self.before)

    @cached_property
    def _column_sums(self) -> set[Decimal]:
        """These are the sums of the rows' other columns, and of the rows at each rate."""
        sums: dict[int, Decimal] = defaultdict(Decimal)
        for row in self.run.rows:
            for at, cell in self.run.by_column(row).items():
                sums[at] += cell.size
        shares = (abs(share) for each in self._shares_by_rate for share in each.values())
        return {*sums.values(), *shares, *(figure.size for figure in self.run.sums)}


def _onwards(chain: list[Step], value: Decimal, stack: Sequence[Piece]) -> Iterator[list[Step]]:
    """Yield the chain, and each longer one. The next step is the first that holds, with the most terms that it can."""
    if chain:
        yield chain
    reach: dict[Decimal, tuple[Term, ...]] = {value: ()}
    count = 0
    for at, figure in enumerate(stack):
        if figure.value in reach and (figure.size or chain):
            terms = reach[figure.value]
            if figure.size or (terms and at == len(stack) - 1):
                yield from _onwards([*chain, Step(terms, figure)], figure.value, stack[at + 1 :])
                # A payment in full repeats the total, and may be followed by what is left: nothing.
                if terms or figure.value != value or not any(not later.size for later in stack[at + 1 : at + 2]):
                    return
        if figure.size and (count := count + 1) <= MOST_TERMS:
            values = [figure.value, -figure.value] if figure.value * value > 0 else [figure.value]
            for (before, terms), added in product(list(reach.items()), values):
                if before + added != value and len(terms) >= len(reach.get(before + added, ())):
                    reach[before + added] = (*terms, Term(figure, added))


def _is_rounding(term: Term, step: Step) -> bool:
    return abs(term.value) < 1 and not step.result.size % Decimal("0.05")


def _percentages(text: str) -> list[Decimal]:
    return [rate for found in _PERCENT.findall(text) if (rate := Decimal(found.replace(",", ".")))]
