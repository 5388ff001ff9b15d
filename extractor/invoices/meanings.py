"""Settle what the terms of a proved sum are. The sum is the same whichever they are, and the books are not."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import accumulate, combinations, pairwise

from ..judgement.pieces import Piece
from ..judgement.scores import Scores
from ..judgement.sheet import Sheet, has_letters
from .figures import tags_of, value_of
from .invoice import Invoice
from .terms import Term, Terms

LIKELY, SURE = 0.5, 0.8
HEADING_LINES = 4


def with_terms_as_items(sheet: Sheet, scores: Scores, invoice: Invoice) -> Invoice:
    """Return the reading in which a term is an item if it stands in the items' column, before any sum of them."""
    assert invoice.total
    last = max(invoice.items, key=lambda figure: figure.at)
    used = {term.figure for term in invoice.terms.each}
    sums = [each for each in sheet.figures if each.at > last.at and each not in used]
    likely = (each for each in sums if scores.final[each]["subtotal"] + scores.final[each]["total"] > LIKELY)
    end = next(likely, invoice.total)
    # In a grid of totals, the sum of the items stands beside the total.
    is_in_a_grid = end.at == invoice.total.at and end.size != invoice.total.size
    lines = {figure.at for figure in invoice.items}
    moved = [
        term
        for term in invoice.terms.named("adjustment", *["freight"] * is_in_a_grid)
        if min(lines) - 3 <= term.figure.at < end.at
        and term.figure.at not in lines
        and abs(term.figure.x1 - last.x1) < last.height
        and "%" not in sheet.lines[term.figure.at].text
        and (
            end.at < invoice.total.at or is_in_a_grid or _looks_like_an_item(sheet, scores, term.figure, invoice.total)
        )
    ]
    moved += _between_items(scores, invoice) + _within_the_subtotal(sheet, invoice, sums)
    items = {**invoice.items, **{term.figure: term.value for term in moved}}
    terms = invoice.terms._replace(each=tuple(term for term in invoice.terms.each if term not in moved))
    return replace(invoice, items=dict(sorted(items.items(), key=lambda pair: pair[0].at)), terms=terms)


def _between_items(scores: Scores, invoice: Invoice) -> list[Term]:
    """Return the discounts and charges that stand in the items' column between two of them, with no sum there."""
    sums = [each.at for each, odds in scores.final.items() if odds["subtotal"] + odds["total"] > LIKELY]
    return [
        term
        for upper, lower in pairwise(invoice.items)
        for term in invoice.terms.named("adjustment", "discount", "freight")
        if upper.at < term.figure.at < lower.at
        and term.figure.overlap(lower.x0, lower.x1) > 0
        and not any(upper.at < at < lower.at for at in sums)
    ]


def _within_the_subtotal(sheet: Sheet, invoice: Invoice, sums: Sequence[Piece]) -> list[Term]:
    """Return the terms in the items' column that the first subtotal includes, unless the items have a sum before it."""
    last = max(invoice.items, key=lambda figure: figure.at)
    subtotal = next(
        (each for each in sums if sheet.meaning(sheet.label_before(each)).within("subtotal", "total")), None
    )
    if subtotal is None or "subtotal" not in tags_of(sheet, subtotal):
        return []
    above = (term for term in invoice.terms.each if last.at < term.figure.at < subtotal.at and term.name != "tax")
    terms = [term for term in above if abs(term.figure.x1 - last.x1) < last.height]
    is_summed = any(value_of(each) == invoice.subtotal for each in sums if each.at < subtotal.at)
    of_items = value_of(subtotal) - sum(term.value for term in terms)
    # The subtotal may be that of the last page alone.
    return terms if not is_summed and of_items in accumulate(reversed(list(invoice.items.values()))) else []


def _looks_like_an_item(sheet: Sheet, scores: Scores, figure: Piece, total: Piece) -> bool:
    """Beside a total that is labelled in known words, a charge would have been plain to see."""
    odds = scores.final[figure]
    least = LIKELY if tags_of(sheet, total) else max(odds.values())
    return odds["adjustment"] < least or bool(sheet.pieces[figure.at][0].formats)


def with_tax_after_the_net(sheet: Sheet, scores: Scores, invoice: Invoice) -> Invoice:
    """Return the reading in which supposed taxes are charges if the printed net includes them."""
    taxes = invoice.terms.named("tax")
    nets = {value_of(each) for each in sheet.figures if scores.final[each]["subtotal"] > SURE}
    net = invoice.amount - invoice.terms.total("tax")
    earlier = sorted(taxes, key=lambda term: term.figure.at)[:-1]
    groups = (group for count in range(len(earlier)) for group in combinations(earlier, count + 1))
    charges = next((each for each in groups if net + sum(term.value for term in each) in nets and net not in nets), ())
    terms = (term._replace(name="adjustment") if term in charges else term for term in invoice.terms.each)
    return replace(invoice, terms=invoice.terms._replace(each=tuple(terms)))


def in_one_column(sheet: Sheet, invoice: Invoice, figures: Container[Piece]) -> Invoice:
    """Return the reading in which an amount that its line prints twice is the one in the other items' column.

    An untaxed item has the same amount with tax as without. Only the `figures` may be items.
    """

    def prints_of(item: Piece) -> list[Piece]:
        line = (each for each in sheet.pieces[item.at] if each is item or each in figures)
        return [each for each in line if each.number and value_of(each) == value_of(item)]

    columns = {sheet.column_of[item] for item in invoice.items if len(prints_of(item)) == 1}

    def in_column(item: Piece) -> Piece:
        return next((each for each in (item, *prints_of(item)) if sheet.column_of[each] in columns), item)

    return replace(invoice, items={in_column(item): value for item, value in invoice.items.items()})


def with_net_amounts(sheet: Sheet, invoice: Invoice) -> Invoice | None:
    """Return the reading by the items' amounts without tax, if each line prints one beside its amount with tax."""
    tax = invoice.tax
    if not (tax.is_included and tax.size) or invoice.terms.each:
        return None
    columns: dict[int, dict[Piece, Decimal]] = defaultdict(dict)
    for item, value in invoice.items.items():
        for other in (each for each in sheet.pieces[item.at] if each.number and each.is_alone and each is not item):
            columns[sheet.column_of[other]][other] = other.size.copy_sign(value)
    whole = (each for each in columns.values() if len(each) == len(invoice.items))
    items = next((each for each in whole if sum(each.values()) == invoice.net), None)
    if items is None or not all(_is_headed_as_amount(sheet, each) for each in list(items)[:1]):
        return None
    figures = [tax.figure] if tax.figure else [line.figure for line in tax.lines]
    terms = (Term(each, each.size.copy_sign(invoice.amount), "tax", 0) for each in figures)
    return replace(invoice, items=items, terms=Terms(0, tuple(terms)), due=None, settlements=Terms())


def _is_headed_as_amount(sheet: Sheet, figure: Piece) -> bool:
    """A net price is also the net amount wherever the quantity is one."""
    heading = next((each for each in sheet.above(figure, HEADING_LINES) if has_letters(each)), None)
    meaning = sheet.meaning(f"{sheet.label_above(heading)} {heading.text}" if heading else "")
    return meaning.has("total", "amount") or not meaning.has("price", "unit")


def before_rounding(invoice: Invoice, loose: Sequence[Piece]) -> Invoice | None:
    """Return the reading with the total before it was rounded, if that is printed. The rounded one is what is due."""
    rounding = invoice.terms.named("rounding")
    above = [each for each in loose if rounding and each.at < rounding[0].figure.at]
    total = next((each for each in reversed(above) if value_of(each) == invoice.amount - rounding[0].value), None)
    if total is None or len(rounding) > 1:
        return None
    terms = invoice.terms._replace(each=tuple(term for term in invoice.terms.each if term not in rounding))
    settlements = Terms(0, (rounding[0]._replace(name="due_rounding"),))
    return replace(invoice, total=total, terms=terms, due=invoice.total, settlements=settlements)
