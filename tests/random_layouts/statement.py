"""One month of one layout, and what a reader should make of it."""

import datetime
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, cached_property
from random import Random

from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont

from samples.drawing import Drawing, Text, render
from samples.drawing.flow import Flow
from samples.drawing.furniture import small_print
from samples.drawing.ledger import STATEMENT_COLUMNS, digits

from .activity import Activity
from .columns import columns_of
from .design import FONTS, Design
from .front import draw_front
from .months import event_of, invent

NARROWEST_DESCRIPTION = 18  # times the size of the type


@dataclass(frozen=True)
class Row:
    date: datetime.date
    description: str
    amount: Decimal
    balance: Decimal | None


@dataclass(frozen=True)
class Statement:
    """Figures have the holder's sign. Rows are in printed order."""

    drawing: Drawing
    rows: tuple[Row, ...]
    opening: Decimal
    closing: Decimal
    locale: str
    private: tuple[str, ...]
    traits: tuple[str, ...]

    @cached_property
    def pdf(self):
        return render(self.drawing)


def draw(layout_seed, month):
    """Month 0 is an ordinary one. Months 1 to 5 each bring something new; 6 has one row, and 7 has none."""
    _register_fonts()
    design = Design(layout_seed)
    ledger, rng = invent(design, layout_seed, month), Random(f"details {layout_seed} {month}")
    flow = _fitting_flow(design)
    draw_front(flow, design, ledger)
    Activity(flow, design, ledger, rng).draw()
    small_print(flow, design.words["small_print"])
    drawing = _overprinted(flow.finish(STATEMENT_COLUMNS, ledger.fields(design.account)), design, rng)
    rows = tuple(
        Row(
            datetime.date.fromisoformat(row["date"]),
            row["description"],
            Decimal(row["amount"]),
            Decimal(row["balance"]) if row["balance"] else None,
        )
        for row in drawing.rows
    )
    days = (design.notation.date(day, design.full_date) for day in (ledger.start, ledger.end))
    balances = (design.notation.money(value) for value in (ledger.opening, ledger.closing))
    private = (*design.address, design.address[0].split()[-1], design.account, *days, *balances)
    traits = (f"month: {event_of(layout_seed, month)}", f"pages: {len(drawing.pages)}", *design.dice.traits)
    return Statement(drawing, rows, ledger.opening, ledger.closing, design.locale, private, traits)


@cache
def _register_fonts():
    for name in FONTS["embedded"]:
        registerFont(TTFont(name, f"{name}.ttf"))


def _fitting_flow(design):
    """Many columns call for smaller type."""
    house = design.house
    while True:
        flow = Flow(house, f"{design.words['account']} {design.account}")
        if columns_of(flow, design)["description"].width >= NARROWEST_DESCRIPTION * house.size:
            return flow
        house = replace(house, size=house.size - 0.5)


def _overprinted(drawing, design, rng):
    pages = []
    for page in drawing.pages:
        under = []
        if design.margin_code:
            under.append(Text(24, page.height * 0.7, digits(rng, "#### ###### 00# ##.##"), 6, angle=90))
        if design.watermark:
            under.append(Text(140, page.height * 0.75, "DUPLICATE COPY", 56, colour="#e4e4e4", angle=40))
        pages.append(replace(page, marks=(*under, *page.marks)))
    return replace(drawing, pages=tuple(pages))
