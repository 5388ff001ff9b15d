"""Hold a proved invoice to what its page says about tax. A total may hold although its tax was misread."""

from collections.abc import Iterator

from ..judgement.pieces import Piece
from ..judgement.scores import Scores
from ..judgement.sheet import Sheet, has_letters, is_amount
from ..validators.checks import Check
from ..validators.records import Finding
from .figures import is_in_another_currency
from .invoice import Invoice

SURE = 0.93


def tax_disputes(sheet: Sheet, scores: Scores, invoice: Invoice) -> Iterator[Finding]:
    if not invoice.is_tax_possible and (rate := (line := invoice.tax.lines[0]).rate):
        message = f"{line.figure.text!r} is not {rate.size}% of the items, or of any of them"
        yield Finding.of(Check.TAX_AT_RATE, False, message, printed=line.figure.size, cell=sheet.cell(line.figure))
    for figure in _taxes_among_items(sheet, invoice)[:1]:
        message = f"{figure.text!r} is a tax that stands among the items, so the tax cannot be told from the net"
        yield Finding.of(Check.TAX, False, message, cell=sheet.cell(figure))
    for figure in _taxes_left_over(sheet, scores, invoice)[:1]:
        message = f"{figure.text!r} is printed as a tax after the net, and no total includes it"
        yield Finding.of(Check.TAX, False, message, cell=sheet.cell(figure))
    for figure in _totals_with_tax(sheet, invoice):
        message = f"{figure.text!r} is printed as the total with tax, and the other figures lead to another"
        yield Finding.of(Check.TOTAL, False, message, printed=figure.size, cell=sheet.cell(figure))


def _taxes_among_items(sheet: Sheet, invoice: Invoice) -> list[Piece]:
    """Return the items that are named as a tax, unless the tax that was read has another name and stands apart."""

    def name(figure: Piece) -> str:
        return max((each.text for each in sheet.pieces[figure.at] if has_letters(each)), key=len, default="")

    read = {name(term.figure) for term in invoice.terms.named("tax")}
    taxes = [item for item in invoice.items if item.size and _ends_in_tax(sheet, name(item))]
    lines = [item.at for item in invoice.items]
    is_mingled = any(min(lines) < term.figure.at < max(lines) for term in invoice.terms.named("tax") if lines)
    return [item for item in taxes if name(item) in read or is_mingled or not invoice.tax.size]


def _taxes_left_over(sheet: Sheet, scores: Scores, invoice: Invoice) -> list[Piece]:
    """Return the sure taxes that follow a total which has none, and which looks like a net."""
    total = invoice.total
    if total is None or invoice.tax.size or scores.final[total]["subtotal"] < SURE:
        return []
    return [each for each in sheet.figures if each.at > total.at and each.size and scores.final[each]["tax"] > SURE]


def _ends_in_tax(sheet: Sheet, text: str) -> bool:
    words = [word for word in text.split() if word.isalpha()]
    return bool(words) and sheet.meaning(words[-1]).within("tax") and not sheet.meaning(text).has("gross", "net")


def _totals_with_tax(sheet: Sheet, invoice: Invoice) -> Iterator[Piece]:
    """Yield the figures that are another total with tax: by their label, or as the sum of a net and a tax before."""
    yield from _named_totals(sheet, invoice)
    for line in () if invoice.tax.size else sheet.pieces:
        figures = [piece for piece in line if piece.number]
        for net, tax, gross in zip(figures, figures[1:], figures[2:], strict=False):
            is_a_tax = tax.size and "tax" in sheet.tags(sheet.label_above(tax))
            if is_a_tax and net.size == abs(invoice.amount) == gross.size - tax.size:
                yield gross


def _named_totals(sheet: Sheet, invoice: Invoice) -> list[Piece]:
    """Return the last figure that is labelled just as the total with tax, if no such label is the reading's total's."""
    meanings = {each: sheet.meaning(sheet.label_before(each)) for each in sheet.figures if each.ends_phrase}
    named = [
        each for each, meaning in meanings.items() if meaning.concepts == {"total", "gross", "tax"} and meaning.exact
    ]
    named = [each for each in named if invoice.total and not is_in_another_currency(sheet, each, invoice.total)]
    named = [
        each for each in named if each.size not in (invoice.tax.size, abs(invoice.subtotal)) and is_amount(sheet, each)
    ]
    return [] if any(each.size == abs(invoice.amount) for each in named) else named[-1:]
