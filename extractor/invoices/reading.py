"""Read the invoices of a file whose template leaves their figures unsaid, or that has no template yet."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from ..evidence.claims import gather_claims
from ..evidence.currency import currency_clues
from ..judgement.currency import (
    is_left_open,
    other_currency,
    scale_question,
    settle_currency,
    with_currency_field,
    with_own_currency,
    with_symbols_first,
)
from ..judgement.habits import notation_for
from ..judgement.judged import Judged, judged_place, with_fields
from ..judgement.names import front_lines
from ..judgement.pieces import Piece
from ..judgement.pointing import value_of_pin
from ..judgement.questions import Answers
from ..judgement.scores import pointed_roles, with_roles
from ..judgement.sheet import Sheet
from ..judgement.trees import Models, model
from ..layout.arrange import Layout, field_cells
from ..notation.types import Notation
from ..parsing.record import parse
from ..templating.build import optional_field
from ..templating.labels import NO_LABEL, squeeze
from ..templating.model import Table, Template
from ..templating.names import FIELDS, LEADING_COLUMNS, unit_column
from ..templating.pins import TEXT_ROLES, PinRole
from ..validators.checks import Check
from ..validators.records import Finding
from .cells import read_items
from .claims import disputes, unused_pins
from .dates import dated_in_a_panel, find_dates
from .identity import find_names, find_number, number_likelihoods
from .invoice import Invoice
from .lanes import unfolded
from .layouts import InvoiceRoles, LayoutMaker
from .proofs import Search
from .scores import score_figures

_SUMMED = (
    "discount",
    "freight",
    "adjustment",
    "after_tax",
    "rounding",
    "paid",
    "withheld",
    "brought_forward",
    "due_rounding",
)
"""Each of these fields is the sum of all its lines."""
HEADER_LINES = 60
_ROLES_OF_PINS: dict[PinRole, str] = {
    "row": "row",
    "no_rows": "other",
    "net": "subtotal",
    "adjustment": "adjustment",
    "tax": "tax",
    "paid": "after",
    "amount_due": "due",
    "total": "total",
}
"""These are the models' names for the roles. Of two pins on one figure, the later in this list counts."""


class InvoiceReader:
    def __init__(self, sheet: Sheet, template: Template, answers: Answers, models: Models = model) -> None:
        self._sheet, self._template, self._answers, self._models = sheet, template, answers, models
        columns = [column for table in template.tables for column in table.columns]
        self._names = {squeeze(text): each.name for each in columns for text in each.headings if isinstance(text, str)}
        self.roles = self._invoices()

    def under_template(self) -> Judged:
        """Return the reading in which the template's currency, labels and order of dates stand."""
        judged, stored = self._judged(self._template), self._template
        template, layouts = with_currency_field(judged.template), []
        for layout, each in zip(judged.layouts, self.roles, strict=True):
            layout, symbols = with_fields(layout, template, {}), each.currency_clues()
            if stored.currency is None or is_left_open(stored):
                layout = with_own_currency(layout, template, symbols, None, is_free=stored.currency is None)
            faults = [] if layout.fields["currency"] else other_currency(symbols, template)
            layouts.append(replace(layout, disputes=[*layout.disputes, *faults]))
        return judged._replace(template=template, layouts=layouts)

    def afresh(self) -> Judged:
        """Return the reading of a new series, with the currency that the page or the user gives."""
        judged, first = self._judged(self._template), self.roles[0]
        layout = judged.layouts[0]
        record = parse(layout, judged.template)
        clues = with_symbols_first(first.currency_clues(), currency_clues(layout, record, judged.template))
        currency = settle_currency(clues, self._answers)
        question = currency.question
        if not (currency.value or question) and judged.is_proved:
            question = scale_question(gather_claims(layout, record, judged.template), self._answers)
        return judged._replace(
            template=replace(judged.template, currency=currency.value),
            questions=[*judged.questions, *filter(None, [question])],
            reasons={"Currency": f"{currency.value}, {currency.reason}"} if currency.value else {},
        )

    def _invoices(self) -> list[InvoiceRoles]:
        """Return the file's invoices. A new one begins on a page that has another number, and a mere copy is none."""
        sheet = self._sheet
        pages = sheet.page_numbers
        if len(pages) == 1:
            return [self._read(sheet)]
        whole = self._read(_without_copies(sheet))
        bounds = [*self._starts(), pages[-1] + 1]
        if len(bounds) == 2 or _holds(whole):
            return [whole]
        apart = [self._read(_without_copies(sheet.part(range(first, end)))) for first, end in pairwise(bounds)]
        is_each_one = all(each.number and each.invoice.total and each.invoice.items for each in apart)
        return apart if is_each_one and any(each.invoice.is_proved for each in apart) else [whole]

    def _starts(self) -> Iterator[int]:
        last = None
        yield self._sheet.page_numbers[0]
        for page in self._sheet.page_numbers:
            part = self._sheet.part([page])
            number = find_number(number_likelihoods(part, range(min(len(part.lines), HEADER_LINES)), self._models))
            if number and last and number.text not in last and last not in number.text:
                yield page
            last = number.text if number else last

    def _read(self, sheet: Sheet) -> InvoiceRoles:
        """Return the reading across the lines, unless one down two blocks does better."""
        across = self._read_lines(sheet)
        if (in_blocks := unfolded(sheet)) and _holds(down := self._read_lines(in_blocks)):
            return down if not _holds(across) or _has_more_detail(down.invoice, across.invoice) else across
        return across

    def _read_lines(self, sheet: Sheet) -> InvoiceRoles:
        models, hints, pointed = self._models, self._answers.hints, pointed_roles(sheet, _ROLES_OF_PINS)
        scores = with_roles(score_figures(sheet, models), pointed)
        if total := value_of_pin(sheet, "total"):
            hints = replace(hints, total=total.piece.size)
        search = Search(sheet, scores, hints, _as_pointed(self._may_be_items(sheet), pointed))
        invoice = search.proved() or search.likeliest()
        items = read_items(sheet, scores, invoice, self._names, models)
        item_lines = sorted(figure.at for figure in invoice.items)
        front = front_lines(sheet, set(item_lines))
        number = find_number(number_likelihoods(sheet, front, models))
        dates = find_dates(sheet, sorted([*front, *dated_in_a_panel(sheet, item_lines)]), self._answers, models)
        return InvoiceRoles(
            sheet,
            scores,
            invoice,
            items,
            number,
            find_names(sheet, front, models),
            dates,
        )

    def _may_be_items(self, sheet: Sheet) -> list[Piece]:
        """Return the figures, without those that stand under the template's heading for the quantity or the price."""
        figures, others = [], list[Piece]()
        for line in sheet.pieces:
            named = {piece: name for piece in line if (name := self._names.get(squeeze(piece.text)))}
            if len(named) == len(line) > 2 and "amount" in named.values():
                others = [piece for piece, name in named.items() if name in ("quantity", "unit_price")]
            own = [piece for piece in line if piece.number]
            figures += [
                each for each in own if each is own[-1] or all(each.overlap(one.x0, one.x1) < 0 for one in others)
            ]
        return figures

    def _judged(self, stored: Template) -> Judged:
        template = replace(stored, notation=self._notation(), languages=stored.languages or self._sheet.languages)
        layouts = [
            self._with_supplier(self._labelled(LayoutMaker(each, template.notation).layout(), template, each), each)
            for each in self.roles
        ]
        template = self._with_tables(template, layouts)
        questions = [question for each in self.roles for question in each.dates.questions]
        is_proved = all(each.invoice.is_proved for each in self.roles)
        return Judged(
            self._sheet, template, [with_fields(each, template, {}) for each in layouts], is_proved, questions
        )

    def _notation(self) -> Notation:
        figures = [figure for each in self.roles for figure in each.figures()]
        prices = (each for roles in self.roles for column in roles.items.typed.values() for each in column.values())
        figures += [
            each.pieces[0] for each in prices if each.pieces[0].number and not each.size % 1 and each.pieces[0].symbol
        ]
        formats = [each.dates.reading.format_of(piece) for each in self.roles for piece in each.dates.pieces.values()]
        known = self._template.notation if self._template.tables else None
        return notation_for(self._sheet.style, figures, formats, self.roles[0].dates.reading, True, known)

    def _labelled(self, layout: Layout, template: Template, roles: InvoiceRoles) -> Layout:
        """Return the layout with what the template's own labels and pins find."""
        fields = dict(layout.fields)
        for field in self._template.fields:
            places = field_cells(field, layout.prose, template, max(layout.pages))
            places = [place for place in places if template.notation.accepts(field.type, place[1].text)]
            if places and FIELDS["invoice"].get(field.name) != "amount":
                fields[field.name] = places
        for name in TEXT_ROLES:
            if pinned := value_of_pin(roles.sheet, name):
                fields[name] = judged_place(pinned.cell._replace(text=pinned.cell.text.replace(" ", "")))
        return replace(layout, fields=fields, disputes=[*layout.disputes, *unused_pins(roles.sheet, roles.invoice)])

    def _with_supplier(self, layout: Layout, roles: InvoiceRoles) -> Layout:
        """Return the layout with the supplier's name from the template. An optional one gives way to another's."""
        field = next((each for each in self._template.fields if each.name == "supplier"), None)
        kept = field and next((locator.constant for locator in field.locators if locator.constant), None)
        if not (field and kept):
            return layout
        printed = [spot.cell(roles.sheet) for spot in roles.names.suppliers if squeeze(kept) in squeeze(spot.text)]
        if printed or not field.optional:
            places = [place for cell in printed[:1] for place in judged_place(cell._replace(text=kept))]
            return replace(layout, fields={**layout.fields, "supplier": places})
        line = next((line for line in layout.front if squeeze(kept) in line.squeezed), None)
        # Another supplier's invoice can be read only if it needs none of the answers that the template keeps.
        is_dated_plainly = all(len(piece.formats) == 1 for piece in roles.dates.pieces.values())
        is_plain = is_dated_plainly and any(len(clue.codes) == 1 for clue in roles.currency_clues())
        if line and not (is_plain and layout.fields.get("supplier")):
            message = (
                f"the template is for invoices from {kept}, who is not the supplier here. Learn one from this file"
            )
            fault = Finding.of(Check.MISSING_FIELD, False, message, cell=line.cell(), field="supplier")
            return replace(layout, disputes=[*layout.disputes, fault])
        return layout

    def _with_tables(self, template: Template, layouts: Sequence[Layout]) -> Template:
        """Return the template with the fields, the table and the rules that the layouts were made with."""
        own = {field.name: field for field in template.fields if FIELDS["invoice"].get(field.name) != "amount"}
        names = dict.fromkeys(name for layout in layouts for name in (*layout.fields, "total"))
        fields = {name: replace(optional_field("invoice", name), sum=name in _SUMMED) for name in names} | own
        found = {each.name: each for layout in layouts for item in layout.items for each in item.table.columns}
        kept = [column.name for table in template.tables for column in table.columns if not column.ignore]
        rules = replace(
            template.rules,
            columns=tuple(dict.fromkeys([*LEADING_COLUMNS["invoice"], *kept, *found, unit_column("quantity")])),
            gross=self.roles[0].invoice.tax.is_included,
            tax_tolerance=max(each.invoice.tolerance for each in self.roles),
        )
        table = Table("rows", tuple(found.values()), NO_LABEL, NO_LABEL, NO_LABEL, {})
        return replace(template, fields=tuple(fields.values()), tables=(table,), rules=rules)


def _holds(roles: InvoiceRoles) -> bool:
    against = disputes(roles.sheet, roles.scores, roles.invoice)
    return roles.invoice.is_proved and not any(dispute.fails for dispute in against)


def _has_more_detail(one: Invoice, other: Invoice) -> bool:
    return (one.amount, one.tax.size) == (other.amount, other.tax.size) and len(one.items) > len(other.items)


def _as_pointed(figures: Sequence[Piece], pointed: Mapping[Piece, str]) -> list[Piece]:
    """Return the figures that may still be items. Once items are pointed at, no other page or column has any."""
    items = [figure for figure, role in pointed.items() if role == "row"]

    def is_in_line(figure: Piece) -> bool:
        return any(each.page == figure.page and each.overlap(figure.x0, figure.x1) > 0 for each in items)

    free = (each for each in figures if each not in pointed and (not items or is_in_line(each)))
    return sorted([*items, *free], key=lambda each: (each.at, each.x0))


def _without_copies(sheet: Sheet) -> Sheet:
    """Return the sheet without the pages that print all of it again, as a duplicate or a customer's copy does."""
    pages = [[each.size for each in own] for _, own in groupby(sheet.figures, lambda figure: figure.page)]
    for count in range(1, len(pages) // 2 + 1):
        if len(pages) == len(sheet.page_numbers) and pages == pages[:count] * (len(pages) // count):
            return sheet.part(sheet.page_numbers[:count])
    return sheet
