"""Find the figures that may lead from one sum to the next, and all the sums that a few of them make."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import dropwhile
from typing import NamedTuple

from ..judgement.pieces import Piece
from ..judgement.pointing import pieces_of_pins
from ..judgement.scores import Scores, cost_of
from ..judgement.sheet import Sheet, is_amount
from ..judgement.trees import Odds
from ..validators.records import ZERO
from .figures import label_of, tags_of, value_of

LEAST_LIKELY, SURE = 0.015, 0.98
NAMED = 0.25
"""A figure whose label names a tax, a discount or a charge is at least this likely to be one."""
UNNAMED, BETWEEN = 0.4, 0.3
MOST_TERMS, MOST_AT_ONCE, MOST_SUMS = 13, 7, 3000
"""These bound the search. Among enough sums, one would fit an invoice that does not add up."""
BUDGET = 8.0
AGAINST_ITS_SIGN = 2.0
LATE_TERM = 1.0
"""This is the cost of a term that usually follows the total, such as rounding, where it comes before it."""
_SETTLEMENTS = frozenset({"paid", "payment", "arrears", "tendered", "change", "balance", "carried", "late"})
"""A figure with one of these labels is no part of an invoice's own total."""
_LOWERING = frozenset({"discount", "withheld", "paid", "payment"})


class Term(NamedTuple):
    figure: Piece
    value: Decimal
    name: str
    """This is the field that it adds to, such as `tax` or `paid`."""
    cost: float


class Terms(NamedTuple):
    cost: float = 0
    each: tuple[Term, ...] = ()

    def named(self, *names: str) -> list[Term]:
        return [term for term in self.each if term.name in names]

    def total(self, *names: str) -> Decimal:
        return sum((term.value for term in self.named(*names)), ZERO)


Sums = Mapping[Decimal, Sequence[Terms]]
"""Each sum maps to the terms that make it, the cheapest first."""


def before_the_total(sheet: Sheet, scores: Scores) -> Sums:
    """Return the sums of the allowances, charges and taxes that may lead from the items to the total."""
    found, knows_words = {}, any("total" in tags_of(sheet, figure) for figure in sheet.figures)
    between = _between_sums(sheet, scores)
    for figure in sheet.figures:
        odds, tags = scores.final[figure], tags_of(sheet, figure)
        is_late = not tags.isdisjoint({"rounding", "withheld"})
        late = odds["after"] * (1 if is_late else 0.1 * tags.isdisjoint(_SETTLEMENTS))
        named = _name_of(sheet, figure, odds)
        is_named = named and is_amount(sheet, figure) and max(odds["total"] + odds["subtotal"], odds["row"]) < 0.9
        likelihood = max(odds["adjustment"] + odds["tax"] + late, NAMED * bool(is_named), BETWEEN * (figure in between))
        # Beside a total that is labelled in known words, a term with no known label and no rate may be an item.
        is_unnamed = knows_words and not tags and "%" not in sheet.lines[figure.at].text and sheet.label_before(figure)
        likelihood *= UNNAMED if is_unnamed else "arrears" not in tags
        if figure.size and likelihood > LEAST_LIKELY:
            name = named or ("tax" if odds["tax"] > max(odds["adjustment"], odds["row"], late) else "adjustment")
            found[figure] = name, cost_of(likelihood) + LATE_TERM * is_late
    # Taxes that were pointed at are added all together, however many there are, or else are included in the prices.
    taxes = [each for each in pieces_of_pins(sheet, "tax") if each.size]
    block = Terms(0, tuple(Term(each, value_of(each), "tax", 0) for each in taxes))
    others = {figure: each for figure, each in found.items() if figure not in taxes}
    return _sums(sheet, others, block) if len(taxes) > 1 else _sums(sheet, found)


def _between_sums(sheet: Sheet, scores: Scores) -> set[Piece]:
    """Return the amounts that are printed on the way from a subtotal to the likeliest total, and are neither."""
    odds, figures = scores.final, sheet.figures
    end = max(range(len(figures)), key=lambda at: odds[figures[at]]["total"], default=0)
    before = figures[max(end - MOST_AT_ONCE, 0) : end]
    after_a_sum = dropwhile(lambda each: odds[each]["subtotal"] + odds[each]["total"] < 0.5, before)
    plain = (each for each in after_a_sum if odds[each]["subtotal"] + odds[each]["total"] + odds[each]["row"] < 0.5)
    return {each for each in plain if is_amount(sheet, each) and tags_of(sheet, each).isdisjoint(_SETTLEMENTS)}


def _name_of(sheet: Sheet, figure: Piece, odds: Odds) -> str | None:
    """Return the field that a figure's label or its sure look names."""
    tags = tags_of(sheet, figure)
    if odds["tax"] > SURE and "withheld" not in tags:
        is_taxed = tags >= {"tax", "gross"} and "total" not in tags
        return "adjustment" if is_taxed else "tax"  # What includes tax is no tax to be added.
    if not tags and value_of(figure) < 0 and "discount" in sheet.line_tags(figure.at):
        return "discount"  # Figures in an offer's own text cut its label off.
    named = _name_by_label(tags)
    # In a longer text, a word for tax may have another of its meanings.
    is_incidental = odds["tax"] < LEAST_LIKELY and sheet.meaning(label_of(sheet, figure)).unknown > 0
    return None if named == "tax" and is_incidental and "%" not in label_of(sheet, figure) else named


def _name_by_label(tags: frozenset[str]) -> str | None:
    """Return the field that a label names, if that may come before the total."""
    if "withheld" in tags:
        return "after_tax"
    if "tax" in tags and tags.isdisjoint({"net", "gross", "subtotal", "discount"}):
        return "tax"
    named = next((name for name in ("rounding", "discount", "freight") if name in tags), None)
    return named or (None if tags.isdisjoint({"surcharge", "fee"}) else "adjustment")


def after_the_total(sheet: Sheet, scores: Scores) -> Sums:
    """Return the sums of what may have been paid, withheld, rounded or brought forward."""
    found = {}
    for figure in sheet.figures:
        odds, tags = scores.final[figure], tags_of(sheet, figure)
        likelihood = odds["after"] + 0.3 * odds["adjustment"] + 0.1 * (not tags.isdisjoint(_SETTLEMENTS))
        # A discount at a rate either comes before the total, or is only offered for paying early.
        is_offered = "%" in sheet.lines[figure.at].text and "discount" in sheet.line_tags(figure.at) | tags
        if figure.size and likelihood > LEAST_LIKELY and "change" not in tags and not is_offered:
            name = "withheld" if "withheld" in tags else "due_rounding" if "rounding" in tags else "paid"
            found[figure] = "brought_forward" if tags & {"arrears", "carried"} else name, cost_of(likelihood)
    return _sums(sheet, found)


def _sums(sheet: Sheet, candidates: Mapping[Piece, tuple[str, float]], *blocks: Terms) -> Sums:
    # Two taxes may be of one size, but a figure that is printed twice under one label counts once.
    distinct: dict[tuple[Decimal, str], Piece] = {}
    for figure in sorted(candidates, key=lambda each: candidates[each][1]):
        if sum(size == figure.size for size, _ in distinct) < 2:
            distinct.setdefault((figure.size, label_of(sheet, figure)), figure)
    reached = [(each.total("tax"), each) for each in (Terms(), *blocks)]
    for figure in list(distinct.values())[:MOST_TERMS]:
        for term, earlier in [(term, list(reached)) for term in _signed(sheet, figure, *candidates[figure])]:
            reached += [
                (total + term.value, Terms(terms.cost + term.cost, (*terms.each, term)))
                for total, terms in earlier
                if terms.cost + term.cost < BUDGET and len(terms.each) < MOST_AT_ONCE
            ]
        reached = sorted(reached, key=lambda pair: pair[1].cost)[:MOST_SUMS]
    found = defaultdict(list)
    for total, terms in reached:
        found[total].append(terms)
    return found


def _signed(sheet: Sheet, figure: Piece, name: str, cost: float) -> Iterator[Term]:
    """Yield the term with each sign. A discount or a payment lowers the sum, whether or not it prints a minus."""
    lowers = name == "paid" or not tags_of(sheet, figure).isdisjoint(_LOWERING)
    usual = -figure.size if lowers and name != "brought_forward" else value_of(figure)
    cost += 0.05  # Of two chains, the shorter one is taken.
    yield Term(figure, usual, name, cost)
    yield Term(figure, -usual, name, cost + AGAINST_ITS_SIGN * (1 if usual == value_of(figure) else 0.5))
