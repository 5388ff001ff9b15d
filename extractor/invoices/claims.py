"""Hold a proved invoice to the rest of its figures. One that looks like a sum or a tax must be explained."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from itertools import accumulate, combinations, product

from ..judgement.pieces import Piece
from ..judgement.pointing import pieces_of_pins
from ..judgement.scores import Scores, is_slip
from ..judgement.sheet import Sheet, is_amount
from ..tables.headers import span_of
from ..validators.checks import Check
from ..validators.records import ZERO, Finding
from .figures import is_in_another_currency, tags_of, value_of
from .invoice import Invoice
from .tax_claims import tax_disputes

SURE, PLAUSIBLE = 0.93, 0.4
"""An unexplained figure fails the invoice if it looks this surely like a checked one, or plausibly so and is only a
slip of the pen away from one."""
LIKELY = 0.6
MOST_RUNS = 60
"""With more items than this, only runs that begin with the first one are summed."""
MOST_TAXED = 12
_CLAIMS = {
    "subtotal": (Check.SUBTOTAL, "a sum of items"),
    "tax": (Check.TAX, "a tax"),
    "total": (Check.TOTAL, "a total"),
    "due": (Check.AMOUNT_DUE, "the amount due"),
    "row": (Check.UNEXPLAINED_LINE, "an item"),
}
_ASIDE = frozenset(
    {"late", "arrears", "tendered", "change", "to_date", "aside", "instalment", "paid", "payment", "start"}
)


def explained_sizes(sheet: Sheet, invoice: Invoice) -> set[Decimal]:
    """Return the sizes of the reading's figures, of the steps between them, and of the sums of its items."""
    terms = sorted(invoice.terms.each, key=lambda term: (term.figure.at, term.figure.x0))
    lines = [line for line in invoice.tax.lines if line.base]
    values = [
        *accumulate((term.value for term in terms), initial=invoice.subtotal),
        *(term.value for term in (*terms, *invoice.settlements.each)),
        *(invoice.amount, invoice.net, invoice.tax.size, invoice.due.size if invoice.due else ZERO, ZERO),
        *(line.figure.size for line in invoice.tax.lines),
        *(line.base.size + tax for line in lines if line.base for tax in (ZERO, line.figure.size)),
        abs(invoice.net) - sum(line.base.size for line in lines if line.base),
        *_sums_of_items(sheet, invoice),
    ]
    return set(map(abs, values))


def _sums_of_items(sheet: Sheet, invoice: Invoice) -> Iterator[Decimal]:
    """Yield the sum of each run of items, of those with each sign, and of each other column of their lines."""
    running = list(accumulate(invoice.items.values(), initial=ZERO))
    yield from running if len(running) > MOST_RUNS else (end - start for start, end in combinations(running, 2))
    yield from (sum((each for each in invoice.items.values() if each * side > 0), ZERO) for side in (1, -1))
    columns: dict[int, Decimal] = defaultdict(Decimal)
    for piece in (piece for figure in invoice.items for piece in sheet.pieces[figure.at] if piece.number):
        columns[sheet.column_of[piece]] += value_of(piece)
        yield piece.size
    yield from columns.values()


def disputes(sheet: Sheet, scores: Scores, invoice: Invoice) -> Iterator[Finding]:
    """Yield a failure for each printed figure that speaks against a reading whose total holds."""
    yield from tax_disputes(sheet, scores, invoice)
    if invoice.rival:
        message = f"the figures add up in two ways, which differ in what {invoice.rival.text!r} is"
        yield Finding.of(Check.UNEXPLAINED_LINE, False, message, cell=sheet.cell(invoice.rival))
    for figure in _wrongly_carried(sheet, invoice):
        message = f"{figure.text!r} is carried over, and the items before it do not add up to it"
        yield Finding.of(Check.CARRIED_FIGURE, False, message, printed=figure.size, cell=sheet.cell(figure))
    expected = {abs(each) for each in (invoice.subtotal, invoice.net, invoice.amount, invoice.tax.size)}
    likelier = likelier_totals(sheet, scores, invoice)
    loose = list(dict.fromkeys([*_unexplained(sheet, scores, invoice), *likelier]))
    for figure in loose:
        odds = scores.by_looks[figure]
        role = max(_CLAIMS, key=odds.__getitem__)
        likelihood = sum(odds[each] for each in _CLAIMS if each != "row")
        is_sure = min(odds[role], scores.final[figure][role] * 2) > SURE
        is_near = likelihood > PLAUSIBLE and any(is_slip(figure.size, size, 1) for size in expected)
        if role == "subtotal" and _may_be_a_base(sheet, invoice, figure):
            is_sure, is_near = False, is_near and "%" not in sheet.lines[figure.at].text
        is_sure |= figure in likelier
        is_cut_short = role in ("total", "due") and _follows_an_added_tax(invoice, figure)
        if is_sure or is_near or is_cut_short:
            check, what = _CLAIMS[role]
            message = f"{figure.text!r} is printed as {what}, and the other figures do not bear that out"
            nearest = min(expected, key=lambda size: abs(size - figure.size))
            # What was paid is often not printed, and the amount due is then left blank.
            is_mild = role == "due" and not (is_near or is_cut_short or figure in likelier)
            cell = sheet.cell(figure)
            yield Finding.of(check, False, message, cell=cell, printed=figure.size, computed=nearest, warning=is_mild)


def unused_pins(sheet: Sheet, invoice: Invoice) -> Iterator[Finding]:
    """Yield a failure for each tax, discount or charge that was pointed at, and that the reading does without."""
    used = {ZERO, invoice.tax.size, *(each.figure.size for each in invoice.tax.lines)}
    used |= {each.figure.size for each in (*invoice.terms.each, *invoice.settlements.each)}
    for figure in (each for each in pieces_of_pins(sheet, "tax", "adjustment") if each.size not in used):
        message = f"{figure.text!r} was pointed at as a tax or a charge, and the other figures do not bear that out"
        yield Finding.of(Check.TAX, False, message, cell=sheet.cell(figure))


def _may_be_a_base(sheet: Sheet, invoice: Invoice, figure: Piece) -> bool:
    """The base of a discount looks like a subtotal, but stands before the discount or outside the items' column."""
    is_last = not any(each.number and each.x0 > figure.x0 for each in sheet.pieces[figure.at])
    return not is_last or all(figure.overlap(item.x0, item.x1) <= 0 for item in invoice.items)


def _wrongly_carried(sheet: Sheet, invoice: Invoice) -> list[Piece]:
    """Return the figures in the items' column that are named as carried over and are no sum of them."""
    items = list(invoice.items)
    among = (each for each in sheet.figures if items and items[0].at < each.at < items[-1].at and each not in items)
    carried = [each for each in among if "carried" in tags_of(sheet, each) and each.overlap(*span_of(items)) > 0]
    known = explained_sizes(sheet, invoice) if carried else set()
    return [each for each in carried if is_amount(sheet, each) and each.size not in known]


def _follows_an_added_tax(invoice: Invoice, figure: Piece) -> bool:
    """Return whether a tax on the reading's whole total stands between that and this figure, as after a net."""
    assert invoice.total
    taxes = (line.figure for line in invoice.tax.lines if line.base and line.base.size == invoice.total.size)
    return any(invoice.total.at < tax.at < figure.at for tax in taxes)


def likelier_totals(sheet: Sheet, scores: Scores, invoice: Invoice) -> list[Piece]:
    """Return a figure that looks like the total and is none of the reading's, where the reading's own does not."""
    if with_tax := _with_the_tax_left_out(sheet, scores, invoice):
        return with_tax
    own = [scores.final[each] for each in sheet.figures if each.size == abs(invoice.amount)]
    if max(odds["total"] + odds["due"] for odds in own) > LIKELY:
        return []
    known = explained_sizes(sheet, invoice)
    return [each for each in sheet.figures if scores.final[each]["total"] > LIKELY and each.size not in known][:1]


def _with_the_tax_left_out(sheet: Sheet, scores: Scores, invoice: Invoice) -> list[Piece]:
    """Return a figure that is the reading's total plus sure taxes, where it adds no tax and no rate shows one in it."""
    taxes = {each.size for each in sheet.figures if scores.final[each]["tax"] > SURE}
    if invoice.terms.named("tax") or any(line.is_proved for line in invoice.tax.lines) or not any(taxes):
        return []
    return [each for each in sheet.figures if each.size == abs(invoice.amount) + sum(taxes)][:1]


def _unexplained(sheet: Sheet, scores: Scores, invoice: Invoice) -> list[Piece]:
    assert invoice.total
    known, lines = explained_sizes(sheet, invoice), {figure.at for figure in invoice.items}
    steps = [line.figure.size for line in invoice.tax.lines]
    steps += [term.figure.size for term in (*invoice.terms.each, *invoice.settlements.each)]
    known |= {abs(size + sign * step) for size, step, sign in product(known, steps, (1, -1))}
    known |= _sums_of_some(invoice)
    taxes = {ZERO, invoice.tax.size, *(line.figure.size for line in invoice.tax.lines)}
    # A tax's base stands beside it, in a table of the rates.
    rated = (each for each in sheet.figures if each.size in taxes and scores.final[each]["tax"] > LIKELY)
    lines |= {each.at for each in rated if sum(bool(piece.number) for piece in sheet.pieces[each.at]) > 1}
    outside = (each for each in sheet.figures if each.at not in lines and is_amount(sheet, each))
    loose = [each for each in outside if each.size not in known and tags_of(sheet, each).isdisjoint(_ASIDE)]
    loose = [each for each in loose if not _is_rounded_total(sheet, invoice, each)]
    loose = [each for each in loose if not is_in_another_currency(sheet, each, invoice.total)]
    return [
        each for each in loose if not (_is_part_of_a_sum(sheet, each, known) or _is_in_an_annex(sheet, each, known))
    ]


def _is_rounded_total(sheet: Sheet, invoice: Invoice, figure: Piece) -> bool:
    return abs(figure.size - abs(invoice.amount)) < 1 and "rounding" in tags_of(sheet, figure)


def _sums_of_some(invoice: Invoice) -> set[Decimal]:
    """Return the sums that the items of one rate or one kind may have, if there are few enough to tell by that."""
    sums = {ZERO}
    for value in invoice.items.values() if len(invoice.items) <= MOST_TAXED else ():
        sums |= {each + value for each in sums}
    return set(map(abs, sums))


def _is_part_of_a_sum(sheet: Sheet, figure: Piece, known: set[Decimal]) -> bool:
    """Return whether a figure and its neighbours in its column break down one that is explained."""
    column = sheet.figure_columns[sheet.column_of[figure]]
    index = column.index(figure)
    ends = product(
        range(max(index - MOST_TAXED, 0), index + 1), range(index + 1, min(index + MOST_TAXED, len(column)) + 1)
    )
    runs = (column[start:end] for start, end in ends if end - start > 1)
    return any(abs(sum(map(value_of, run))) in known and all(each.size not in known for each in run) for run in runs)


def _is_in_an_annex(sheet: Sheet, figure: Piece, known: set[Decimal]) -> bool:
    """Return whether a figure is in a list of any length whose printed total is explained, such as one of calls."""
    column = sheet.figure_columns[sheet.column_of[figure]]
    index = column.index(figure)
    totals = (end for end in range(index + 1, len(column)) if "total" in sheet.line_tags(column[end].at))
    end = next(totals, None)
    if end is None or column[end].size not in known:
        return False
    return value_of(column[end]) in list(accumulate(map(value_of, reversed(column[:end]))))[max(end - index - 1, 1) :]
