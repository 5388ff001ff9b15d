"""Search for the items, the terms and the total under which an invoice's printed figures hold exactly.

Each freedom has a cost, which is minus the logarithm of its likelihood, and so has each figure that stays unexplained.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from itertools import combinations

from ..judgement.pieces import Piece
from ..judgement.questions import Hints
from ..judgement.scores import Choice, Scores, cheapest_choices, cost_of, cost_of_turning
from ..judgement.sheet import Sheet
from ..validators.records import ZERO
from .candidates import LIKELY, PLAUSIBLE, item_likelihoods, ways_of
from .claims import explained_sizes, likelier_totals, unused_pins
from .figures import tags_of, value_of
from .invoice import Invoice
from .meanings import before_rounding, in_one_column, with_net_amounts, with_tax_after_the_net, with_terms_as_items
from .taxes import TaxReader
from .terms import BUDGET, Terms, after_the_total, before_the_total

SURE, LIKELY_SUM = 0.97, 0.8
MOST_CHOICES, MOST_TOTALS, MOST_READINGS = 80, 8, 16
CLEAR_LEAD = 1.0
"""A second reading that also holds makes the invoice a question, unless it costs this much more."""
TOGETHER = 0.5
"""This is the further cost of turning a whole column or page at once."""
UNEXPLAINED = 3.0
"""A figure that no reading explains costs at most this much."""
GROSS_BESIDE_NET = 1.5
"""Where items print their amount both without tax and with it, the former is taken."""
ASTRAY = 1.5
"""This is the further cost of an item outside the column of the sure ones."""


class Search:
    """`may_be_item` are the figures that the template allows as an item's amount."""

    def __init__(self, sheet: Sheet, scores: Scores, hints: Hints, may_be_item: Sequence[Piece]) -> None:
        self._sheet, self._scores, self._hints = sheet, scores, hints
        self._likelihoods = item_likelihoods(sheet, scores, hints, may_be_item)
        self._may_be_item = set(may_be_item)
        self._candidates = list(self._likelihoods)

    def proved(self) -> Invoice | None:
        """Return the likeliest reading that holds, if there is one."""
        readings = sorted(self._readings(), key=lambda each: each.cost)[:MOST_READINGS]
        found = sorted(map(self._completed, readings), key=lambda each: each.cost)
        found = [each for each in found if not any(unused_pins(self._sheet, each))]
        if self._hints.total is not None:
            found = [
                each
                for each in found
                if self._hints.total in (each.total and each.total.size, each.due and each.due.size)
            ]
        found = [replace(each, cost=each.cost + _cost_as_gross(self._sheet, each, found)) for each in found]
        if not found:
            return None
        best, *others = sorted(found, key=lambda each: each.cost)
        if self._hints.total is None and likelier_totals(self._sheet, self._scores, best):
            return None  # A subtotal always holds, and the checks are to name the total that does not.
        rivals = (self._difference(best, other) for other in others if other.cost < best.cost + CLEAR_LEAD)
        net = with_net_amounts(self._sheet, best)
        chosen = in_one_column(self._sheet, self._completed(net) if net else best, self._may_be_item)
        return replace(chosen, rival=next(filter(None, rivals), None))

    def likeliest(self) -> Invoice:
        """Return the reading that the page most looks like. The checks then say where it fails."""
        items = self._items(frozenset())
        total = next((each for each in self._totals if each not in items), None)
        if total is None:
            return Invoice(items)
        gap = value_of(total) - sum(items.values())
        likely = (each[0] for each in self._before.values() if all(term.cost < 1 for term in each[0].each))
        apart = (each for each in likely if all(term.figure not in (*items, total) for term in each.each))
        terms = min(apart, key=lambda each: abs(gap - sum(term.value for term in each.each)))
        return replace(self._completed(Invoice(items, total, terms)), cost=math.inf)

    def _difference(self, best: Invoice, other: Invoice) -> Piece | None:
        """Return a total that the best reading does not explain, or a likely item that it does without."""
        if best.amount != other.amount:
            return None if abs(other.amount) in explained_sizes(self._sheet, best) else other.total
        used = {*map(abs, best.items.values()), *(term.figure.size for term in best.terms.each)}
        lines = {figure.at for figure in best.items}
        lacking = (
            figure for figure in other.items if figure.size and figure.size not in used and figure.at not in lines
        )
        return next((figure for figure in lacking if self._likelihoods[figure] > LIKELY), None)

    def _items(self, turned: frozenset[int]) -> dict[Piece, Decimal]:
        figures = (
            each for at, each in enumerate(self._candidates) if (self._likelihoods[each] > LIKELY) != (at in turned)
        )
        return {figure: value_of(figure) for figure in figures}

    def _moves(self) -> Iterator[Choice]:
        """Yield each doubtful item, each page of items, those after the total, and each other column of amounts."""
        looks, indexes = self._scores.by_looks, {figure: at for at, figure in enumerate(self._candidates)}
        costs = {figure: cost_of_turning(each) for figure, each in self._likelihoods.items()}
        likely = {each.at: each for each in self._candidates if self._likelihoods[each] > LIKELY}
        groups: dict[object, list[Piece]] = defaultdict(list)
        for figure, likelihood in self._likelihoods.items():
            if figure.at in likely and likely[figure.at] is not figure:
                if figure.size != likely[figure.at].size:
                    cost = cost_of(likelihood) - cost_of(max(self._scores.final[likely[figure.at]]["row"], PLAUSIBLE))
                    yield Choice(max(cost, 0), frozenset({indexes[figure], indexes[likely[figure.at]]}))
                    groups["beside", self._sheet.column_of[figure]].append(figure)
            elif likelihood < 1:
                if figure.size and min(likelihood, looks[figure]["row"]) < SURE:
                    yield Choice(costs[figure], frozenset({indexes[figure]}))
                groups[figure.page, self._sheet.column_of[figure], likelihood > LIKELY].append(figure)
                if likelihood > LIKELY and figure.at > self._end_of_sums:
                    groups["annex"].append(figure)
        for figures in (each for each in groups.values() if len(each) > 1):
            turned = {indexes[each] for figure in figures for each in (figure, likely.get(figure.at, figure))}
            yield Choice(sum(map(costs.__getitem__, figures)) / len(figures) + TOGETHER, frozenset(turned))

    @cached_property
    def _end_of_sums(self) -> float:
        """Return the line of the first sure total that follows a sure item."""
        first = min((each.at for each in self._sure_items), default=math.inf)
        totals = (each.at for each, odds in self._scores.final.items() if odds["total"] > SURE and each.at > first)
        return min(totals, default=math.inf)

    def _is_astray(self, item: Piece) -> bool:
        sure = self._sure_items
        is_apart = all(each.at != item.at and each.overlap(item.x0, item.x1) < 0 for each in sure)
        return bool(sure) and is_apart and self._likelihoods[item] < 0.8

    @cached_property
    def _sure_items(self) -> list[Piece]:
        return [figure for figure, likelihood in self._likelihoods.items() if likelihood > 0.9]

    def _may_be_a_table(self, items: Collection[Piece]) -> bool:
        """Return whether each item has its own line, one is plausible, and several share a column and hold no sum."""
        if len({each.at for each in items}) < len(items):
            return False
        doubtful = [each for each in items if self._scores.final[each]["row"] < PLAUSIBLE] if len(items) > 1 else []
        if any(self._is_a_sum(each) or not _has_a_column(each, items) for each in doubtful):
            return False
        return any(each.size and self._likelihoods[each] > PLAUSIBLE for each in items)

    def _is_a_sum(self, figure: Piece) -> bool:
        odds = self._scores.final[figure]
        return odds["tax"] > LIKELY or max(odds["subtotal"], odds["total"]) > LIKELY_SUM

    def _choices(self) -> list[Choice]:
        """Return the sets of items to turn. In a long table, single items would crowd out the turn of a column."""
        moves = list(self._moves())
        choices = list(cheapest_choices(moves, MOST_CHOICES, BUDGET))
        tried = {choice.turned for choice in choices}
        return choices + [move for move in moves if len(move.turned) > 2 and move.turned not in tried]

    def _readings(self) -> Iterator[Invoice]:
        for choice in self._choices():
            printed = self._items(choice.turned)
            if not self._may_be_a_table(printed):
                continue
            for items in _with_likely_signs(self._sheet, printed):
                whole = sum(items.values(), ZERO)
                for total in (each for each in self._totals if each not in items):
                    cost = choice.cost + self._cost_as_total(total) + ASTRAY * sum(map(self._is_astray, items))
                    for terms in self._before.get(value_of(total) - whole, ())[:4]:
                        is_apart = all(term.figure is not total and term.figure not in items for term in terms.each)
                        is_sound = _has_sound_tax(terms, value_of(total)) and not _cancel_on_a_line(terms)
                        if is_apart and is_sound and cost + terms.cost < BUDGET and not self._ends_late(items, terms):
                            yield Invoice(items, total, terms, cost=cost + terms.cost)

    def _ends_late(self, items: dict[Piece, Decimal], terms: Terms) -> bool:
        """Return whether items follow all of the tax, and a figure labelled as the invoice's total without them.

        Such a line, as an instalment for a telephone is, changes only the amount due.
        """
        taxes = [term.figure.at for term in terms.named("tax")]
        late = [figure for figure in items if taxes and figure.at > max(taxes)]
        if not late or len(late) == len(items):
            return False
        without = sum(items[each] for each in items if each not in late) + sum(term.value for term in terms.each)
        between = (each for each in self._sheet.figures if max(taxes) < each.at < late[0].at)
        return any(value_of(each) == without and tags_of(self._sheet, each) >= {"total", "invoice"} for each in between)

    @cached_property
    def _before(self) -> dict[Decimal, Sequence[Terms]]:
        return dict(before_the_total(self._sheet, self._scores))

    @cached_property
    def _after(self) -> dict[Decimal, Sequence[Terms]]:
        return dict(after_the_total(self._sheet, self._scores))

    def _cost_as_total(self, figure: Piece) -> float:
        """Where nothing comes between them, the amount due is the total, and so is the subtotal.

        A receipt on which nothing is left to pay may print its total only as what was paid.
        """
        if figure.size == self._hints.total:
            return 0
        odds = self._scores.final[figure]
        as_paid = odds["after"] if self._is_settled_without_a_total and "paid" in tags_of(self._sheet, figure) else 0
        return cost_of(odds["total"] + 0.4 * (odds["due"] + as_paid) + 0.05 * odds["subtotal"])

    @cached_property
    def _is_settled_without_a_total(self) -> bool:
        likely = [each for each, odds in self._scores.final.items() if odds["total"] + odds["due"] > LIKELY]
        return bool(likely) and not any(each.size for each in likely)

    @cached_property
    def _totals(self) -> list[Piece]:
        """Return the likeliest print of each value that the total may have."""
        found: dict[Decimal, Piece] = {}
        for figure in sorted(self._sheet.figures, key=self._cost_as_total):
            if figure.size and self._cost_as_total(figure) < BUDGET - 2:
                found.setdefault(value_of(figure), figure)
        return list(found.values())[:MOST_TOTALS]

    def _completed(self, invoice: Invoice) -> Invoice:
        """Return the reading with its tax and its amount due, and with the cost of what it leaves unexplained."""
        if invoice.items:
            invoice = with_tax_after_the_net(self._sheet, self._scores, invoice)
            invoice = with_terms_as_items(self._sheet, self._scores, invoice)
        assert invoice.total
        lines = {figure.at for figure in invoice.items}
        loose = [figure for figure in self._sheet.figures if figure.at not in lines]
        parts = [*invoice.items.values(), *(term.value for term in invoice.terms.each if term.name != "tax")]
        charges = {term.figure for term in invoice.terms.each if term.name != "tax"}
        others = [figure for figure in loose if figure not in charges]
        reader = TaxReader(self._sheet, self._scores, others, parts, invoice.total)
        added = [term.figure for term in invoice.terms.named("tax")]
        tax = reader.added(added) if added else reader.included()
        invoice = replace(invoice, tax=tax, tolerance=reader.tolerance, is_tax_possible=reader.is_possible(tax))
        invoice = before_rounding(invoice, loose) or self._with_amount_due(invoice, loose)
        known = explained_sizes(self._sheet, invoice)
        costs: dict[Decimal, float] = {}
        for figure in (each for each in loose if each.size not in known):
            odds = self._scores.final[figure]
            costs[figure.size] = max(
                costs.get(figure.size, 0), cost_of(odds["other"] + odds["row"] + 0.5 * odds["after"])
            )
        # A duty on which tax is charged is part of the net.
        is_taxed_twice = any(line.base and line.base.size > abs(invoice.net) + reader.tolerance for line in tax.lines)
        unexplained = sum(min(cost, UNEXPLAINED) for cost in costs.values()) + UNEXPLAINED * is_taxed_twice
        return replace(invoice, cost=invoice.cost + unexplained)

    def _with_amount_due(self, invoice: Invoice, loose: Sequence[Piece]) -> Invoice:
        used, found = {invoice.total, *(term.figure for term in invoice.terms.each)}, []
        for figure in (each for each in loose if each not in used):
            odds = self._scores.final[figure]
            cost = cost_of(odds["due"] + 0.2 * odds["total"] * (figure.size != abs(invoice.amount)))
            for terms in self._after.get(value_of(figure) - invoice.amount, ())[:4] if cost < BUDGET / 2 else ():
                is_apart = all(term.figure not in (*used, figure, *invoice.items) for term in terms.each)
                if is_apart and (terms.each or odds["due"] > LIKELY or "due" in tags_of(self._sheet, figure)):
                    # Terms that explain figures are preferred to a mere repeat of the total.
                    found.append((cost + terms.cost - 2 * bool(terms.each), figure, terms))
        cost, due, terms = min(found, key=lambda each: each[0], default=(math.inf, None, Terms()))
        return replace(invoice, due=due, settlements=terms) if cost < BUDGET / 2 else invoice


def _with_likely_signs(sheet: Sheet, items: dict[Piece, Decimal]) -> Iterator[dict[Piece, Decimal]]:
    """Yield the items as printed, with a minus on named discounts, and without a dash that only ends a text."""
    yield items
    named = [each for each, value in items.items() if value > 0 and "discount" in sheet.tags(sheet.label_before(each))]
    if 0 < len(named) < len(items):
        yield items | {figure: -figure.size for figure in named}
    if dashed := [each for each in items if each.text.startswith("- ") and not each.starts_phrase]:
        yield items | {figure: figure.size for figure in dashed}


def _has_a_column(item: Piece, items: Collection[Piece]) -> bool:
    others = [each for each in items if each.page == item.page and each is not item]
    return not others or any(each.overlap(item.x0, item.x1) > 0 for each in others)


def _cancel_on_a_line(terms: Terms) -> bool:
    """Return whether two terms of one name and one line go opposite ways. They are then a sum and its part."""
    return any(
        one.figure.at == other.figure.at and one.name == other.name and one.value * other.value < 0
        for one, other in combinations(terms.each, 2)
    )


def _has_sound_tax(terms: Terms, total: Decimal) -> bool:
    """Tax goes the way of the total, and is the smaller part of it."""
    return all(term.value * total > 0 for term in terms.named("tax")) and 2 * abs(terms.total("tax")) < abs(total)


def _cost_as_gross(sheet: Sheet, invoice: Invoice, others: Sequence[Invoice]) -> float:
    """Return the further cost of a reading whose total another reaches from the same lines, by adding tax."""
    if invoice.terms.named("tax"):
        return 0
    lines = [figure.at for figure in invoice.items]
    twins = [each for each in others if each.amount == invoice.amount and [figure.at for figure in each.items] == lines]
    twins = [each for each in twins if _count_products(sheet, each) >= _count_products(sheet, invoice)]
    return GROSS_BESIDE_NET * any(each.terms.named("tax") for each in twins)


def _count_products(sheet: Sheet, invoice: Invoice) -> int:
    return sum("plain" in ways_of(sheet, figure) for figure in invoice.items)
