"""A ruled works schedule: two-line headings, wrapped and blank cells, column totals and a row count."""

from datetime import date, timedelta
from decimal import Decimal
from functools import partial
from random import Random

from ..drawing.expected import record
from ..drawing.figures import ZERO, english
from ..drawing.flow import LETTER, Flow, House
from ..drawing.furniture import heading, labelled, letterhead, note, small_print
from ..drawing.marks import PALE, Drawing
from ..drawing.output import Files, pdf_and_csv
from ..drawing.table import INSET, Column, Table

HOUSE = House("Skerry Point Harbor District", "1 Custom House Quay · harbor.example", "#1b3a5c", LETTER[::-1], size=8)
LOCATIONS = ("Pier 1", "Pier 2", "Fuel dock", "North breakwater", "Ferry slip, east approach", "Boat ramp", "")
# The work, its unit, and the cost of a unit in materials and in labor.
WORKS = (
    ("Replace timber fender piles, including removal and disposal of the old piles", "EA", "1240.00", "615.50"),
    ('Mooring cleat, 18" galvanized', "EA", "86.40", "42.00"),
    ("Renew deck planking & fasteners", "SF", "14.85", "9.20"),
    ("Dive inspection of piles and bracing; written report with photographs", "HR", None, "185.00"),
    ("Rubber fender strip, supplied only", "LF", "38.75", None),
    ("Clean and recoat steel handrail with two coats of marine epoxy, safety yellow", "LF", "6.30", "11.45"),
    ("Place armor stone", "TON", "92.00", "47.25"),
    ("Navigation light, solar", "EA", "468.00", "120.00"),
    ("Remove debris", "CY", None, "64.80"),
)
COLUMNS = (
    Column("Item|No.", 40, "centre"),
    Column("Location", 88),
    Column("Description|of Work", 224),
    Column("Due|Date", 62, "centre"),
    Column("Est.|Quantity", 60, "right"),
    Column("Material|Cost", 74, "right", "amount"),
    Column("Labor|Cost", 74, "right", "amount"),
    Column("Total|Cost", 80, "right", "amount"),
)
NAMES = ("item", "location", "description", "due_date", "quantity", "unit", "material_cost", "labor_cost", "total_cost")


def draw(seed: int, month: date, rows: int | None = None, opening: Decimal | None = None) -> Drawing:
    """`opening` is unused."""
    rng = Random(seed)
    count = rng.randint(42, 50) if rows is None else rows
    issued = month.replace(day=1)

    flow = Flow(HOUSE, "Schedule of Maintenance Works (continued)")
    letterhead(flow, f"Issued {issued:%m/%d/%Y}")
    heading(flow, "Schedule of Maintenance Works")
    note(flow, "Engineer's estimate, in US dollars")
    flow.y += 4
    table = Table(flow, COLUMNS, grid=True, padding=3.5)
    header = partial(table.header, PALE)
    header()
    materials = labor = ZERO
    with flow.at_breaks(after=header):
        for item in range(1, count + 1):
            item_materials, item_labor = _work(table, rng, item, issued)
            materials += item_materials
            labor += item_labor
    table.figures("", "", "TOTALS", "", "", english(materials), english(labor), english(materials + labor))
    flow.y += 6
    labelled(flow, flow.left + INSET, 110, [("Number of items:", str(count), "total")])
    small_print(flow, "Quantities are estimates for comparing bids. This district and schedule are fictional.")
    return flow.finish(NAMES, record(date=issued))


def _work(table: Table, rng: Random, item: int, issued: date) -> tuple[Decimal, Decimal]:
    """Draw one row, and give its costs in materials and labor."""
    flow = table.flow
    description, unit, *prices = rng.choice(WORKS)
    location = rng.choice(LOCATIONS)
    due = issued + timedelta(rng.randint(20, 180)) if rng.random() < 0.85 else None
    quantity = rng.randint(2, 24) * (10 if unit in ("SF", "LF") else 1)
    materials, labor = (Decimal(price) * quantity if price else None for price in prices)
    costs = (materials, labor, (materials or ZERO) + (labor or ZERO))
    values = (item, location, description, due, quantity, unit, *costs)
    table.row(
        flow.expect(record(**dict(zip(NAMES, values, strict=True)))),
        str(item),
        flow.wrap(location, COLUMNS[1].width - 2 * INSET),
        flow.wrap(description, COLUMNS[2].width - 2 * INSET),
        f"{due:%m/%d/%Y}" if due else "",
        f"{quantity} {unit}",
        *(english(cost) if cost else "" for cost in costs),
    )
    return materials or ZERO, labor or ZERO


def files() -> Files:
    return pdf_and_csv("2025-03", draw(90, date(2025, 3, 1)))
