"""Look for each value of an invoice's XML on its pages. What is not found there is disputed."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

from ..evidence.identifiers import find_ibans
from ..evidence.invoice_facts import CREDIT_NOTE
from ..invoices.dates import find_dates, full_dates
from ..invoices.figures import label_of, value_of
from ..invoices.identity import find_number, number_likelihoods
from ..judgement.pieces import Piece, find_style
from ..judgement.questions import Answers
from ..judgement.sheet import Sheet, is_amount
from ..judgement.trees import model
from ..layout.lines import text_of
from ..notation.currencies import decimals_of
from ..notation.dates import DateFormat
from ..reader import Pages
from ..templating.build import Json
from ..templating.labels import squeeze
from ..validators.checks import Check
from ..validators.records import Cell, Finding, Value
from .invoice_xml import Item, XmlInvoice

ITEM_LINES = 25
"""An item's amount is printed within this many lines of its description."""
NAME_LENGTH = 24
"""An item is known on the page by this many characters of its description, since the rest may be wrapped."""


class PrintedItem(NamedTuple):
    item: Item
    cell: Cell
    """This is the place of its amount."""


class Printout:
    """A printout holds the places of an invoice's values on its pages, and the disputes about the others."""

    def __init__(self, pages: Pages, invoice: XmlInvoice) -> None:
        lines = [line for page in pages for line in page]
        self.sheet = Sheet(pages, style=find_style(lines, decimals_of(invoice.currency)))
        self._numbers: dict[Decimal, list[Piece]] = defaultdict(list)
        for figure in self.sheet.figures:
            self._numbers[figure.size].append(figure)
        total = invoice.figures["total"]
        is_turned = {value_of(figure) for figure in self._numbers[abs(total)]} == {-total}
        # A credit note's XML is positive and its page may not be. No other sign may be turned to suit the page.
        self.invoice = invoice.negated() if is_turned and total > 0 and invoice.type == CREDIT_NOTE else invoice
        self.cells: dict[str, Cell] = {}
        """This has the place of each field that is printed or disputed."""
        self.disputes: list[Finding] = []
        self.items = list(self._find_items())
        self._find_figures()
        if is_turned and total > 0 and invoice.type != CREDIT_NOTE:
            self.dispute("total", total, self.place_of(total), -total)
        self._find_number()
        self._find_dates()
        self._find_ibans()

    @property
    def supplier_field(self) -> Json:
        """This is the template's field for the XML's supplier. A name that is not printed gives way to one that is."""
        text = "".join(line.squeezed for line in self.sheet.lines)
        words = [squeeze(word) for word in self.invoice.supplier.split()]
        is_printed = 2 * sum(word in text for word in words) > len(words)
        return {"supplier": {"value": self.invoice.supplier, "optional": not is_printed}} if words else {}

    def place_of(self, value: Decimal) -> Cell | None:
        """Return the last print of an amount, since the totals follow the items."""
        return next(map(self._cell, reversed(self._numbers[abs(value)])), None)

    def dispute(self, name: str, stated: Value, shown: Cell | None, printed: Value | None = None) -> None:
        """Record that the XML states one value of a field, and the page shows another or none."""
        self.disputes.append(self._finding(name.replace("_", " "), stated, shown, printed, field=name))
        self.cells |= {name: shown} if shown else {}

    def _finding(self, subject: str, stated: Value, shown: Cell | None, printed: Value | None, **keys: Any) -> Finding:
        on_page = f"the page prints {shown.text}" if shown else "the page does not print that"
        message = f"the embedded XML gives the {subject} as {stated}, and {on_page}. Ask the supplier which is meant"
        printed = printed if printed is not None else shown and shown.text
        return Finding.of(Check.EMBEDDED_XML, False, message, printed=printed, computed=stated, cell=shown, **keys)

    def _cell(self, piece: Piece) -> Cell:
        line = self.sheet.lines[piece.at]
        return Cell(piece.text, line.page.number, (piece.x0, line.top, piece.x1, line.bottom), line.page.method)

    def _amounts(self, at: int) -> list[Piece]:
        return [piece for piece in self.sheet.pieces[at] if is_amount(self.sheet, piece)]

    def _find_items(self) -> Iterator[PrintedItem]:
        """Yield the items in their order. Each amount must be printed below the last, and near its own description."""
        lines, after = self.sheet.lines, -1
        for number, item in enumerate(self.invoice.items, 1):
            named = [at for at in self._named[_key(item)] if at > after - ITEM_LINES]
            prints = [piece for piece in self._numbers[abs(item.amount)] if piece.at > after]
            prints = [piece for piece in prints if value_of(piece) >= 0 or item.amount <= 0]
            prints = [piece for piece in prints if self._may_belong(piece, item, named)]
            start = next((at for at in named if at > after), None)
            if prints:
                piece = max(prints, key=lambda piece: (-piece.at, piece.x0))
                after = piece.at
                yield PrintedItem(item, self._cell(piece))
            elif start is not None and (parts := self._parts(item, start)):
                after = parts[1].at
                words = " ".join(piece.text for piece in self.sheet.pieces[after] if piece.x1 <= parts[1].x0)
                yield PrintedItem(item._replace(amount=value_of(parts[0]), unit_price=None), self._cell(parts[0]))
                yield PrintedItem(Item(words, value_of(parts[1]), tax_rate=item.tax_rate), self._cell(parts[1]))
            else:
                shown = self._amounts(start)[-1:] if start is not None else []
                cell = self._cell(shown[0]) if shown else None
                if item.amount:
                    subject = f"amount of item {number}, {item.description!r},"
                    printed = value_of(shown[0]) if shown else None
                    self.disputes.append(self._finding(subject, item.amount, cell, printed, column="amount"))
                after = after if start is None else start
                yield PrintedItem(item, cell or lines[max(after, 0)].cell()._replace(text=""))

    def _may_belong(self, amount: Piece, item: Item, named: Sequence[int]) -> bool:
        if amount.at in self._item_lines and amount.at not in self._named[_key(item)]:
            return False
        return not named or any(abs(amount.at - at) <= ITEM_LINES for at in named)

    def _parts(self, item: Item, start: int) -> tuple[Piece, Piece] | None:
        """Return an item's amount before its own discount, and that discount, if the page prints those in its place."""
        end = min((at for at in self._item_lines if at > start), default=start + ITEM_LINES)
        amounts = [piece for at in range(len(self.sheet.lines))[start:end][:ITEM_LINES] for piece in self._amounts(at)]
        pairs = (pair for pair in combinations(amounts, 2) if pair[0].overlap(pair[1].x0, pair[1].x1) > 0)
        return next((pair for pair in pairs if value_of(pair[0]) + value_of(pair[1]) == item.amount), None)

    @cached_property
    def _named(self) -> dict[str, list[int]]:
        """This gives the lines on which each description begins."""
        keys = set(map(_key, self.invoice.items))
        return {key: [at for at, line in enumerate(self.sheet.lines) if key and key in line.squeezed] for key in keys}

    @cached_property
    def _item_lines(self) -> set[int]:
        return {at for lines in self._named.values() for at in lines}

    def _find_figures(self) -> None:
        invoice = self.invoice
        self.cells |= {name: cell for name, value in invoice.figures.items() if (cell := self.place_of(value))}
        taxes = [tax.amount for tax in invoice.taxes if tax.amount]
        stated = {abs(value) for value in (*invoice.figures.values(), *(item.amount for item in invoice.items))}
        stated |= {abs(value) for tax in invoice.taxes for value in tax[1:] if value}
        for name in ("total", "tax"):
            value = invoice.figures.get(name, Decimal(0))
            labelled = [piece for piece in self._labelled if self._name_of(piece) == name]
            own = [piece for piece in labelled if piece.size == abs(value)]
            # Another figure under the total's label outweighs a print of the XML's total somewhere else.
            rivals = [] if own else [piece for piece in labelled if piece.size not in stated]
            is_in_parts = name == "tax" and all(map(self.place_of, taxes)) and sum(taxes) == value
            if own:
                self.cells[name] = self._cell(own[-1])
            elif (name not in self.cells and not is_in_parts) or (rivals and name == "total"):
                shown = next(reversed(rivals or labelled), None)
                self.dispute(name, value, self._cell(shown) if shown else None, value_of(shown) if shown else None)

    @cached_property
    def _labelled(self) -> list[Piece]:
        """These amounts end a line after the items, and have a label of which every word is known."""
        last = max((item.cell.page, item.cell.box[1]) for item in self.items) if self.items else (0, 0)
        lines = (at for at, line in enumerate(self.sheet.lines) if (line.page.number, line.top) > last)
        figures = (piece for at in lines for piece in self._amounts(at)[-1:])
        return [piece for piece in figures if self.sheet.meaning(label_of(self.sheet, piece)).exact]

    def _name_of(self, figure: Piece) -> str | None:
        """Return "total" or "tax" if the figure's label names just that."""
        meaning = self.sheet.meaning(label_of(self.sheet, figure))
        if meaning.has("net", "subtotal", "discount", "freight", "paid", "payment", "rounding", "carried", "balance"):
            return None
        if meaning.has("tax") and not (meaning.has("gross") and meaning.has("total", "amount", "invoice", "price")):
            return None if meaning.has("gross") else "tax"
        is_total = meaning.has("total", "gross") or meaning.concepts >= {"invoice", "amount"}
        return "total" if is_total and not meaning.has("due") else None

    def _find_number(self) -> None:
        lines = self.sheet.lines
        characters = r"\s?".join(map(re.escape, "".join(self.invoice.number.split())))
        pattern = re.compile(rf"(?<![\d.,]){characters}(?![.,]?\d)", re.IGNORECASE)
        judged = find_number(number_likelihoods(self.sheet, range(len(lines)), model))
        labelled = [judged.cell(self.sheet)] if judged else []
        phrases = (line.cell(phrase) for line in lines for phrase in line.phrases if pattern.search(text_of(phrase)))
        if found := next((cell for cell in labelled if pattern.search(cell.text)), None) or next(phrases, None):
            self.cells["number"] = found
        else:
            self.dispute("number", self.invoice.number, next(iter(labelled), None))

    def _find_dates(self) -> None:
        lines = range(len(self.sheet.lines))
        dates, judged = full_dates(self.sheet, lines), find_dates(self.sheet, lines, Answers(), model).pieces
        for name in ("date", "due_date"):
            stated, shown = getattr(self.invoice, name), judged.get(name)
            if found := next((date for date in (shown, *dates) if date and stated in self._readings(date)), None):
                self.cells[name] = self._cell(found)
            elif stated and shown:
                self.dispute(name, stated, self._cell(shown))

    def _readings(self, date: Piece) -> list[datetime.date]:
        printed = DateFormat(date.formats, self.sheet.languages).readings(date.text)
        return [found for each in printed if each.year and (found := each.in_year(each.year, False))]

    def _find_ibans(self) -> None:
        lines = self.sheet.lines
        text = "".join(line.squeezed for line in lines)
        for iban in self.invoice.ibans:
            if line := next((line for line in lines if squeeze(iban) in line.squeezed), None):
                self.cells.setdefault("iban", line.cell())
            elif squeeze(iban) not in text:  # It may be wrapped.
                self.dispute("iban", iban, next((cell for cell, _ in find_ibans(lines)), None))


def _key(item: Item) -> str:
    return squeeze(item.description)[:NAME_LENGTH]
