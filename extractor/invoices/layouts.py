"""Put an invoice's roles into the layout that the later stages read."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from ..evidence.clues import Clue
from ..judgement.currency import symbol_clues
from ..judgement.judged import is_turned, judged_place
from ..judgement.names import Spot
from ..judgement.pieces import Piece
from ..judgement.scores import Scores
from ..judgement.sheet import Sheet
from ..layout.arrange import Layout, covered_cells
from ..layout.rows import CellRow
from ..notation.types import Notation, Type
from ..tables.entries import PrintedRow, prose_of, row_entries, text_cell
from ..tables.movements import Movement
from ..templating.labels import NO_LABEL
from ..templating.model import Column, Locator, Table
from ..templating.names import COLUMNS, MAGNITUDES
from ..validators.records import Cell
from .cells import Items, wrong_products
from .claims import disputes
from .dates import Dates
from .figures import tags_of, value_of
from .identity import Names, find_supplier
from .invoice import Invoice
from .taxes import TaxLine
from .terms import Term

PLAUSIBLE = 0.05
Places = dict[str, list[tuple[Locator, Cell]]]


class InvoiceRoles(NamedTuple):
    """These are the roles on the pages of one invoice."""

    sheet: Sheet
    scores: Scores
    invoice: Invoice
    items: Items
    number: Spot | None
    names: Names
    dates: Dates

    def sums(self) -> dict[str, tuple[Piece, Decimal]]:
        """Return each sum that is printed, by its field, with its value."""
        invoice, tax = self.invoice, self.invoice.tax
        found = {"subtotal": (self._print_of(invoice.subtotal), invoice.subtotal)}
        # With no tax, a subtotal that equals the total says nothing more.
        if tax.figure or tax.lines or invoice.terms.each:
            found["net"] = self._print_of(invoice.net), invoice.net
        if tax.is_included or not (tax.figure or tax.lines):
            found = {name: each for name, each in found.items() if not (name == "net" and each[1] == invoice.amount)}
        found |= {"tax": (tax.figure, invoice.signed_tax), "total": (invoice.total, invoice.amount)}
        found["amount_due"] = invoice.due, value_of(invoice.due) if invoice.due else Decimal(0)
        return {name: (figure, value) for name, (figure, value) in found.items() if figure}

    def figures(self) -> list[Piece]:
        """Return every figure that the layout has."""
        invoice = self.invoice
        return [
            *invoice.items,
            *(figure for figure, _ in self.sums().values()),
            *(term.figure for term in (*invoice.terms.each, *invoice.settlements.each)),
            *(figure for line in invoice.tax.lines for figure in (line.figure, line.base) if figure),
        ]

    def currency_clues(self) -> list[Clue]:
        """Return the currency beside the layout's figures, or else beside another print of the total."""
        totals = (each for each in self.sheet.figures if each.size == abs(self.invoice.amount))
        return symbol_clues(self.sheet, [*self.figures(), *totals])

    def _print_of(self, value: Decimal) -> Piece | None:
        """Return the figure outside the items that most looks like this subtotal."""
        lines, odds = {figure.at for figure in self.invoice.items}, self.scores.final
        same = [each for each in self.sheet.figures if each.size == abs(value) and each.at not in lines]
        same = [each for each in same if each is not self.invoice.total and odds[each]["other"] < 1 - PLAUSIBLE]
        same = [each for each in same if abs(value) != abs(self.invoice.amount) or odds[each]["subtotal"] > PLAUSIBLE]
        return max(same, key=lambda each: odds[each]["subtotal"], default=None)


class LayoutMaker:
    def __init__(self, roles: InvoiceRoles, notation: Notation) -> None:
        self._roles, self._sheet, self._notation = roles, roles.sheet, notation
        self._types = {name: COLUMNS["invoice"][name] for name in roles.items.typed if self._reads_all(name)}
        self._tables: dict[tuple[Column, ...], Table] = {}

    def layout(self) -> Layout:
        sheet, roles, invoice = self._sheet, self._roles, self._roles.invoice
        rows = list(map(self._row, roles.items.rows))
        entries = row_entries(sheet, rows, roles.items.text, self._notation)
        taken = {piece for row in rows for pieces in row.pieces.values() for piece in pieces}
        aside = [sheet.lines[line.at] for line in roles.items.set_aside]
        faults = (
            [*disputes(sheet, roles.scores, invoice), *wrong_products(sheet, roles.items)] if invoice.is_proved else []
        )
        return Layout(
            fields=self._fields(),
            taxes=[(sheet.cell(line.figure), self._tax_cells(line)) for line in self._tax_lines()],
            items=[row.item for row in rows],
            unexplained=(),
            strays=(),
            strays_cancel=False,
            unnamed=(),
            entries=[entries[key] for key in sorted(entries)],
            pages=sheet.page_numbers,
            prose=prose_of(sheet, range(len(sheet.lines)), taken),
            front=prose_of(sheet, range(rows[0].movement.at if rows else len(sheet.lines)), taken),
            covered=list(covered_cells(sheet.lines)),
            notices=aside,
            set_aside=[*aside, *sheet.skipped],
            disputes=faults,
        )

    def _fields(self) -> Places:
        roles, sheet, fields = self._roles, self._sheet, Places()
        for name, spot in (("supplier", find_supplier(sheet, roles.names)), ("number", roles.number)):
            fields |= {name: judged_place(spot.cell(sheet))} if spot else {}
        for name, piece in roles.dates.pieces.items():
            has_two_readings = len(self._notation.dates.readings(piece.text)) > 1
            stored = roles.dates.reading.date(piece) if has_two_readings else None
            fields[name] = judged_place(sheet.cell(piece)._replace(stored=stored or sheet.cell(piece).stored))
        for name, (figure, value) in roles.sums().items():
            fields[name] = judged_place(sheet.cell(figure), is_turned(self._notation, figure, value))
        for name, term in self._terms():
            is_negated = name not in MAGNITUDES and is_turned(self._notation, term.figure, term.value)
            fields.setdefault(name, []).extend(judged_place(sheet.cell(term.figure), is_negated))
        return fields

    def _terms(self) -> Iterator[tuple[str, Term]]:
        """Yield each term but the tax, with its field. A field that takes no sign can only lower the sum."""
        invoice = self._roles.invoice
        for term in (each for each in invoice.terms.each if each.name != "tax"):
            is_unfit = (term.name == "discount" and term.value > 0) or (
                term.name == "rounding" and invoice.tax.is_included
            )
            yield "adjustment" if is_unfit else term.name, term
        for term in invoice.settlements.each:
            is_rounding = (
                term.name == "paid" and term.figure.size < 1 and "paid" not in tags_of(self._sheet, term.figure)
            )
            name = "due_rounding" if is_rounding else term.name
            yield "brought_forward" if name in MAGNITUDES and term.value > 0 else name, term

    def _tax_lines(self) -> Sequence[TaxLine]:
        """The checks hold a lone rate with no base to the whole net, so one that is for some items is left out."""
        invoice = self._roles.invoice
        lines, whole = invoice.tax.lines, abs(invoice.net)
        if len(lines) == 1 and lines[0].rate and not lines[0].base:
            is_on_all = abs(whole * lines[0].rate.size / 100 - lines[0].figure.size) <= invoice.tolerance
            return lines if is_on_all and not invoice.terms.named("after_tax") else [lines[0]._replace(rate=None)]
        return lines

    def _tax_cells(self, line: TaxLine) -> dict[str, Cell]:
        cells = {"rate": line.rate.cell._replace(stored=line.rate.size)} if line.rate else {}
        for name, figure in (("base", line.base), ("amount", line.figure)):
            if figure:
                value, cell = figure.size.copy_sign(self._roles.invoice.amount), self._sheet.cell(figure)
                cells[name] = cell._replace(stored=value) if is_turned(self._notation, figure, value) else cell
        return cells

    def _reads_all(self, name: str) -> bool:
        cells = (text_cell(self._sheet, [each.pieces]) for each in self._roles.items.typed[name].values())
        return all(self._notation.accepts(COLUMNS["invoice"][name], cell.text) for cell in cells)

    def _row(self, row: Movement) -> PrintedRow:
        """A quantity or a price that the notation cannot read is secondary, so it is kept as text."""
        items, types = self._roles.items, dict[str, Type]()
        chunks: dict[str, Sequence[tuple[Piece, ...]]] = dict(items.text.cells[row])
        for name, numerals in items.typed.items():
            if row in numerals:
                own = name if name in self._types else f"{name}_text"
                chunks[own], types[own] = [numerals[row].pieces], self._types.get(name, "text")
        cells = {name: text_cell(self._sheet, own) for name, own in chunks.items()}
        is_negated = is_turned(self._notation, row.figure, self._roles.invoice.items[row.figure])
        columns = (
            *(Column(name, types.get(name, "text")) for name in cells),
            Column("amount", "amount", negate=is_negated, leads=True),
        )
        table = self._tables.setdefault(columns, Table("rows", columns, NO_LABEL, NO_LABEL, NO_LABEL, {}))
        pieces: Mapping[str, list[Piece]] = {
            name: [each for chunk in own for each in chunk] for name, own in chunks.items()
        }
        item = CellRow(None, table, cells | {"amount": self._sheet.cell(row.figure)})
        return PrintedRow(row, item, {**pieces, "amount": [row.figure]})
