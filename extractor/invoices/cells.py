"""Sort the words of an invoice's items into cells: the quantity, the price, the rate of tax, and the text."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import permutations
from typing import NamedTuple

from ..judgement.alignment import FIGURE_EDGES, columns_of
from ..judgement.pieces import Piece
from ..judgement.scores import Scores
from ..judgement.sheet import Sheet
from ..judgement.trees import Models
from ..notation.lexer import Number, lex
from ..tables.columns import SortedText, sort_text
from ..tables.movements import Movement
from ..tables.owners import share_out
from ..tables.row_text import TableText, TextLine, closed_lines
from ..tables.sections import in_sections
from ..validators.checks import Check
from ..validators.records import Finding
from .figures import is_product, numbers_on, others_on, unit_of
from .invoice import Invoice

LONGEST_UNIT = 8
"""A number with a unit, such as "12 pcs", has at most this many further characters."""
SURE = 0.6
PRICE_UNITS = frozenset(map(Decimal, (10, 100, 1000)))
"""An item may say that its price is for so many."""
_HEADED = {"quantity": "quantity", "unit_price": "price", "discount": "discount", "tax_rate": "tax"}
"""Each typed column has the meaning of its heading."""


class Numeral(NamedTuple):
    """A numeral is a phrase on an item's line that is one number, perhaps with a unit."""

    pieces: tuple[Piece, ...]
    size: Decimal
    is_percent: bool


Numerals = dict[Movement, Numeral]


class Items(NamedTuple):
    rows: list[Movement]
    typed: dict[str, Numerals]
    """These are the cells of the quantity, the price, the discount and the rate of tax."""
    text: SortedText
    set_aside: Sequence[TextLine]


def read_items(sheet: Sheet, scores: Scores, invoice: Invoice, names: Mapping[str, str], models: Models) -> Items:
    """`names` are the template's columns by their squeezed headings."""
    rows = in_sections(sheet, list(invoice.items))
    typed = typed_columns(sheet, rows)
    sums = [each for each in sheet.figures if scores.final[each]["other"] + scores.final[each]["row"] < 1 - SURE]
    sums += filter(None, (invoice.total, *(term.figure for term in invoice.terms.each)))
    cells = cells_of(rows, typed)
    table = TableText(sheet, rows, cells, closed_lines(rows, sums))
    texts, aside = share_out(table, models("invoice-text").odds(table.features() if rows else []))
    return Items(rows, typed, sort_text(sheet, texts, cells, names, "invoice"), aside)


def cells_of(rows: Sequence[Movement], typed: Mapping[str, Numerals]) -> dict[Movement, list[Piece]]:
    """Return the pieces of each item that have a role of their own."""
    return {row: [row.figure, *(p for each in typed.values() if row in each for p in each[row].pieces)] for row in rows}


def typed_columns(sheet: Sheet, rows: Sequence[Movement]) -> dict[str, Numerals]:
    """Return the quantity and the price, which are known by their product or their headings, and the rates."""
    numerals = {numeral.pieces[0]: (row, numeral) for row in rows for numeral in _numerals(sheet, row)}
    columns = [dict(map(numerals.__getitem__, each)) for each in columns_of(list(numerals), FIGURE_EDGES, sheet.slack)]
    columns = _joined_by_heading(sheet, columns)

    def rank(pair: tuple[Numerals, Numerals]) -> tuple[int, int, bool]:
        is_whole = all(each.size % 1 == 0 and not each.pieces[0].symbol for each in pair[0].values())
        headed = _is_headed(sheet, pair[0], "quantity") + _is_headed(sheet, pair[1], "price")
        return _count_products(sheet, *pair), headed, is_whole

    plain = [each for each in columns if not any(numeral.is_percent for numeral in each.values())]
    best = max(permutations(plain, 2), key=rank, default=None)
    found = dict(zip(_HEADED, best, strict=False)) if best and 2 * rank(best)[0] >= len(best[1]) else {}
    for name, meaning in _HEADED.items():
        for column in (each for each in columns if each not in found.values() and _is_headed(sheet, each, meaning)):
            if all(each.is_percent == (name in ("discount", "tax_rate")) or not each.size for each in column.values()):
                found.setdefault(name, column)
    return found


def _numerals(sheet: Sheet, row: Movement) -> Iterator[Numeral]:
    """Yield the numbers that stand alone on an item's line. Two that nearly touch are parted."""
    line = sheet.pieces[row.at]
    for at, piece in enumerate(line):
        following = line[at + 1 : at + 2] if not piece.ends_phrase else []
        has_unit = any(each.is_text and each.ends_phrase and len(each.text) <= LONGEST_UNIT for each in following)
        numbers = [token for token in lex(piece.text, (), sheet.style.spaced) if isinstance(token, Number)]
        is_apart = piece.starts_phrase or line[at - 1].number is not None
        if piece is row.figure or len(numbers) != 1 or numbers[0].start or not is_apart:
            continue
        rest, size = piece.text[numbers[0].end :], numbers[0].size(sheet.style.decimal_mark)
        is_whole = has_unit or all(each.number for each in following)
        if size is not None and is_whole and len(rest) <= LONGEST_UNIT and " " not in rest.strip():
            yield Numeral((piece, *following[:has_unit]), size, numbers[0].symbol == "%")


def _heading(sheet: Sheet, row: Movement, numeral: Numeral) -> str:
    header, piece = row.section.header, numeral.pieces[0]
    heading = header and header.over((piece.x0, piece.x1), sheet.height)
    return heading.text if heading else ""


def _joined_by_heading(sheet: Sheet, columns: Sequence[Numerals]) -> list[Numerals]:
    """Join the columns under one heading that share no line, as centred numbers of different widths are."""
    joined: list[tuple[str, Numerals]] = []
    for column in columns:
        heading = _heading(sheet, *next(iter(column.items())))
        same = (each for text, each in joined if heading and text == heading and each.keys().isdisjoint(column))
        if (earlier := next(same, None)) is None:
            joined.append((heading, column))
        else:
            earlier |= column
    return [column for _, column in joined]


def _is_headed(sheet: Sheet, column: Numerals, concept: str) -> bool:
    meaning = sheet.meaning(_heading(sheet, *next(iter(column.items()))))
    return meaning.has(concept) and not (concept == "price" and meaning.has("total"))


def _count_products(sheet: Sheet, quantities: Numerals, prices: Numerals) -> int:
    both = quantities.keys() & prices.keys()
    return sum(is_product(row.figure.size, quantities[row].size, prices[row].size, unit_of(sheet)) for row in both)


def wrong_products(sheet: Sheet, items: Items) -> Iterator[Finding]:
    """Yield a failure for each item whose amount is not its quantity times its price, where nothing can say why."""
    quantities, prices = (items.typed.get(name, {}) for name in ("quantity", "unit_price"))
    both = [row for row in items.rows if row in quantities and row in prices and row.figure.size]
    is_usual = 2 * _count_products(sheet, quantities, prices) >= len(both)
    for row in both if is_usual or len(both) == 1 or not _has_a_further_factor(sheet, items, both) else ():
        quantity, price = quantities[row].size, prices[row].size
        # A price may be for ten, a hundred or a thousand, or be printed in cents.
        fits = (is_product(row.figure.size, quantity, price.scaleb(-places), unit_of(sheet)) for places in range(4))
        if quantity and price and not any(fits) and not _may_differ(sheet, items, row):
            yield Finding.of(
                Check.PRODUCT,
                False,
                f"{row.figure.text!r} is not {quantity} times {price}",
                printed=row.figure.size,
                computed=quantity * price,
                cell=sheet.cell(row.figure),
                row=row.place,
            )


def _has_a_further_factor(sheet: Sheet, items: Items, rows: Sequence[Movement]) -> bool:
    """Return whether something else may make the amounts: one ratio for all, or a number that no column explains."""
    quantities, prices = items.typed["quantity"], items.typed["unit_price"]
    wholes = {row: quantities[row].size * prices[row].size for row in rows}
    ratios = {round(row.figure.size / whole, 2) for row, whole in wholes.items() if whole}
    typed = {piece for pieces in cells_of(rows, items.typed).values() for piece in pieces}
    others = (each for row in rows for each in _numerals(sheet, row) if each.pieces[0] not in typed)
    return len(ratios) < len(rows) or any(others)


def _may_differ(sheet: Sheet, items: Items, row: Movement) -> bool:
    """Return whether the item prints anything that may change its amount, such as a discount, a weight or days."""
    pieces = [piece for chunks in items.text.cells[row].values() for chunk in chunks for piece in chunk]
    under = {row.at + 1} - {len(sheet.lines), *(each.at for each in items.rows)}
    lines = {row.at, *(piece.at for piece in pieces), *(at for at in under if not sheet.line_tags(at))}
    numbers = others_on([each for at in lines for each in numbers_on(sheet, at)], row.figure)
    for name in ("quantity", "unit_price"):
        numbers = others_on(numbers, items.typed[name][row].pieces[0])
    amount, quantity, price = row.figure.size, *(items.typed[name][row].size for name in ("quantity", "unit_price"))
    sizes = {each.size for each in numbers if each.size}
    if any(is_product(amount, weight, price, unit_of(sheet)) for weight in sizes):
        return True
    prices = (price, *(price / count for count in sizes & PRICE_UNITS))
    if any(_is_changed_by(size, amount, quantity, each) for each in prices for size in sizes):
        return True
    return amount < quantity * price and any(each.formats or "discount" in sheet.tags(each.text) for each in pieces)


def _is_changed_by(size: Decimal, amount: Decimal, quantity: Decimal, price: Decimal) -> bool:
    """Return whether a number leads from the product to the amount: as money, as a percentage or as a factor."""
    whole = quantity * price
    changes = (size, size * quantity, whole * size / 100, amount * size / 100, abs(whole * size - whole))
    return any(abs(abs(whole - amount) - each) <= whole / 200 for each in changes)
