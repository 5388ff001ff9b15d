"""A US invoice: quantities with units, sales tax, and on some a discount column or a deposit."""

from datetime import date, timedelta
from decimal import Decimal
from functools import partial
from random import Random

from ..drawing.expected import record
from ..drawing.figures import ZERO, cents, dollars, english, plain, total
from ..drawing.flow import LETTER, Flow, House
from ..drawing.furniture import PITCH, Labelled, addressed, labelled, letterhead, small_print
from ..drawing.goods import INVOICE_COLUMNS, Product, order
from ..drawing.marks import GREY, WHITE, Drawing
from ..drawing.output import Files, pdf_and_csv
from ..drawing.table import Column, Table

HOUSE = House(
    "Copperleaf Garden Works", "3150 Kiln Road, Arroyo Seco Flats, CA 95000 · copperleaf.example", "#a4501c", LETTER
)
CUSTOMER = ("Bill to:", "Juniper Court Owners Association", "700 Juniper Court", "Arroyo Seco Flats, CA 95000")
TAX_RATE = Decimal("7.25")
PRODUCTS = (
    Product("Crew labor, planting & cleanup", "hr", "68.00", "1.5"),
    Product("Irrigation repair|Valves and heads, north lawn", "hr", "84.50", "0.5"),
    Product("Cedar mulch, delivered", "yd", "46.75"),
    Product("Lavender 'Provence', 1 gal", "ea", "11.95", "3"),
    Product('Drip tubing, 1/2"', "ft", "0.38", "50"),
    Product("Flagstone, select grade|Includes pallet; color may vary", "ton", "512.00", "0.5"),
    Product("Japanese maple, 15 gal|Staked and watered in", "ea", "189.00"),
    Product("Organic fertilizer 5-3-3", "bag", "27.40"),
    Product("Steel edging", "ft", "4.15", "10"),
    Product("Piñon pine, 5 gal", "ea", "54.25"),
    Product("Green waste haul-away", "load", "95.00"),
    Product("+Plus care plan, weekly visit", "ea", "45.00"),
)
SMALL_PRINT = (
    "Payment is due within 30 days. Overdue accounts are charged 1.5% a month. Please write the invoice number on "
    "your check. Plants are guaranteed for 90 days. This company and invoice are fictional."
)


def draw(seed: int, month: date, rows: int | None = None, opening: Decimal | None = None) -> Drawing:
    """Odd seeds have a discount column, and seeds that 3 divides have no deposit. `opening` is unused."""
    rng = Random(seed)
    has_discounts = seed % 2 == 1
    count = rng.randint(6, 12) if rows is None else rows
    items = order(rng, PRODUCTS, count, (0, 0, 5, 10, 15) if has_discounts else (0,))
    issued = month.replace(day=rng.randint(2, 27))
    number = f"CL-{issued:%y%m}-{seed % 1000:03}"

    flow = Flow(HOUSE, f"{number} (continued)")
    letterhead(flow, "INVOICE", radius=10)
    details = [
        ("Invoice No.", number),
        ("Invoice Date", f"{issued:%m/%d/%Y}"),
        ("Due Date", f"{issued + timedelta(30):%m/%d/%Y}"),
        ("Terms", "Net 30"),
    ]
    addressed(flow, CUSTOMER, details, width=170)
    columns = (
        Column("Description", 232 if has_discounts else 292),
        Column("Quantity", 70, "right"),
        Column("Unit Price", 76, "right"),
        *([Column("Discount", 60, "right")] if has_discounts else []),
        Column("Amount", 84, "right", "amount"),
    )
    table = Table(flow, columns, padding=4)
    header = partial(table.header, HOUSE.colour, WHITE)
    header()
    with flow.at_breaks(after=header):
        for item in items:
            discount = [f"{item.discount}%" if item.discount else ""] if has_discounts else []
            cells = (
                f"{plain(item.quantity)} {item.product.unit}",
                english(item.price),
                *discount,
                english(item.amount),
            )
            table.row(flow.expect(item.expected(number, issued)), item.lines, *cells)
    net = total(item.amount for item in items)
    tax = cents(net * TAX_RATE / 100)
    _totals(flow, net, tax, deposit=net // 400 * 100 if seed % 3 else ZERO)
    small_print(flow, SMALL_PRINT)
    return flow.finish(INVOICE_COLUMNS, record(number=number, date=issued, net=net, tax=tax, total=net + tax))


def _totals(flow: Flow, net: Decimal, tax: Decimal, deposit: Decimal) -> None:
    sums = {"Subtotal": net, f"Sales Tax ({TAX_RATE}%)": tax, "Invoice Total": net + tax}
    if deposit:
        sums["Deposit Received"] = -deposit
    sums["Amount Due"] = net + tax - deposit
    lines: list[Labelled] = [(label, dollars(value), "total") for label, value in sums.items()]
    flow.rule(colour=GREY)
    flow.y += 8
    flow.need(len(lines) * PITCH)
    labelled(flow, flow.right - 194, 190, lines, bold_last=True)
    flow.y += len(lines) * PITCH


def files() -> Files:
    yield from pdf_and_csv("2025-01", draw(80, date(2025, 1, 1)))
    yield from pdf_and_csv("2025-02", draw(83, date(2025, 2, 1)))
    yield from pdf_and_csv("2025-03", draw(84, date(2025, 3, 1)).followed_by(draw(85, date(2025, 3, 1))))
