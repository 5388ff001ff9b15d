"""A credit card: purchases are printed positive, payments carry CR, and shops are named like totals."""

from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from functools import partial
from random import Random

from ..drawing.figures import ZERO, cents, dollars, english, total
from ..drawing.flow import LETTER, Flow, House
from ..drawing.furniture import Labelled, addressed, heading, letterhead, small_print, summary_box
from ..drawing.ledger import STATEMENT_COLUMNS, Entry, Ledger, Payee, invent, period
from ..drawing.marks import WHITE, Drawing
from ..drawing.output import Files, consecutive
from ..drawing.table import Column, Table

HOUSE = House("Meridian Quill Card", "P.O. Box 9020, Eastmere, DE 19000 · meridian.example", "#3b2f78", LETTER)
ACCOUNT = "XXXX XXXX XXXX 7305"
HOLDER = ("THEODORE A MARCHETTI", "88 ALDER WHARF APT 5C", "EASTMERE DE 19000")
RATES = {"EUR": Decimal("1.0842"), "GBP": Decimal("1.2655")}
FARE = Payee("EASTMERE TRANSIT FARE", "-2.90", "-2.90", day=11)
PAYEES = (
    Payee("GULL & ANCHOR DINER EASTMERE DE", "-18.00", "-64.00", "late", day=1),
    Payee("WHARFSIDE PHARMACY #### EASTMERE DE", "-6.00", "-38.00", "late", day=1),
    Payee("TOTAL FITNESS", "-39.00", "-39.00", day=6),
    Payee("NEW BALANCE", "-64.00", "-140.00", day=17),
    Payee("LIBRAIRIE DU MARCHÉ LYON FR", "-21.00", "-88.00", "EUR", day=20),
    Payee('-20% OUTLET; "FINAL SALE"', "-15.00", "-70.00", day=23),
    FARE,
    FARE,
    Payee("REFUND TIDELINE OUTFITTERS", "18.00", "120.00"),
    Payee("ONLINE PAYMENT - THANK YOU", "100", "400"),
    Payee("SALTMARSH GROCERY ### EASTMERE DE", "-12.00", "-128.00"),
    Payee("BEACON COFFEE ROASTERS EASTMERE DE", "-3.50", "-14.00"),
    Payee("ROUTE 9 FUEL STOP ######## DE", "-24.00", "-58.00"),
    Payee("PARCELBIRD*MKTPLACE ###### WA", "-8.00", "-96.00"),
    Payee("LUCÍA'S TAQUERÍA EASTMERE DE", "-11.00", "-47.00"),
    Payee("INKWELL MAPS LTD BRISTOL GB", "-5.00", "-32.00", "GBP"),
)
COLUMNS = (
    Column("Trans Date", 64),
    Column("Post Date", 64),
    Column("Description", 294),
    Column("Amount ($)", 100, "right", "amount", hang=17),
)
SMALL_PRINT = (
    "Late payment warning: if we do not receive your minimum payment by the due date, you may have to pay a late "
    "fee of up to $35.00. The annual percentage rate for purchases is 21.49% (variable). Amounts marked CR are in "
    "your favor. Questions? Call 1-800-555-0173. This issuer and account are fictional."
)


def draw(seed: int, month: date, rows: int | None = None, opening: Decimal | None = None) -> Drawing:
    rng = Random(seed)
    count = rng.randint(36, 52) if rows is None else rows
    opening = Decimal("-1376.44") if opening is None else opening
    payment = [Payee("AUTOPAY PAYMENT - THANK YOU", str(-opening), str(-opening), day=24)] if opening < 0 else []
    ledger = invent(rng, period(month, 8), (*PAYEES, *payment), count, opening, swing=2000)
    dates = f"{ledger.start:%b %d, %Y} - {ledger.end:%b %d, %Y}"

    flow = Flow(HOUSE, dates)
    letterhead(flow, "Credit Card Statement", radius=15)
    addressed(flow, HOLDER, [("Card Number", ACCOUNT), ("Billing Period", dates)])
    _summaries(flow, ledger)
    table = Table(flow, COLUMNS, padding=2)
    header = partial(table.header, HOUSE.colour, WHITE)
    heading(flow, "Transactions")
    header()
    with flow.at_breaks(after=header):
        for entry in map(_with_exchange, ledger.entries):
            made = entry.date - timedelta(_days_to_post(entry, rng))
            row = flow.expect(entry.expected(date=made, value_date=entry.date))
            table.row(row, f"{made:%b %d}", f"{entry.date:%b %d}", entry.lines, _owed(entry.amount))
    flow.rule()
    table.figures("", "", "New Balance", _owed(ledger.closing))
    small_print(flow, SMALL_PRINT)
    return flow.finish((*STATEMENT_COLUMNS, "value_date"), ledger.fields(ACCOUNT))


def _owed(value: Decimal, symbol: str = "") -> str:
    return symbol + english(abs(value)) + (" CR" if value > 0 else "")


def _days_to_post(entry: Entry, rng: Random) -> int:
    if entry.amount > 0 or entry.lines == (FARE.text,):
        return 0
    return rng.randint(2, 4) if entry.category == "late" else rng.randint(0, 2)


def _with_exchange(entry: Entry) -> Entry:
    if rate := RATES.get(entry.category):
        exchange = f"{english(cents(-entry.amount / rate))} {entry.category} at exchange rate {rate}"
        return replace(entry, lines=(*entry.lines, exchange))
    return entry


def _summaries(flow: Flow, ledger: Ledger) -> None:
    debt = max(ZERO, -ledger.closing)
    account: list[Labelled] = [
        ("Previous Balance", _owed(ledger.opening, "$"), "total"),
        ("Payments and Credits", _owed(total(ledger.credits), "$"), "total"),
        ("Purchases and Charges", _owed(total(ledger.debits), "$"), "total"),
        ("New Balance", _owed(ledger.closing, "$"), "total"),
    ]
    payment: list[Labelled] = [
        ("Minimum Payment Due", dollars(min(debt, max(Decimal(25), cents(debt / 50)))), None),
        ("Payment Due Date", f"{ledger.end + timedelta(25):%b %d, %Y}", None),
        ("Credit Limit", "$8,500.00", None),
        ("Available Credit", dollars(max(ZERO, 8500 - debt)), None),
    ]
    summary_box(flow, flow.left, 250, "Account Summary", account)
    flow.y += summary_box(flow, flow.right - 250, 250, "Payment Information", payment) + 18


def files() -> Files:
    return consecutive(draw, date(2025, 1, 1), seeds=(51, 52, 53))
