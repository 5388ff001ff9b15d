"""An Indian savings account: lakh grouping, Dr and Cr marks, a ruled grid, newest first."""

from datetime import date
from decimal import Decimal
from functools import partial
from random import Random

from ..drawing.figures import indian, total
from ..drawing.flow import A4, Flow, House
from ..drawing.furniture import addressed, heading, letterhead, small_print
from ..drawing.ledger import STATEMENT_COLUMNS, Ledger, Payee, digits, invent, period
from ..drawing.marks import PALE, WHITE, Drawing
from ..drawing.output import Files, consecutive
from ..drawing.table import Column, Table

HOUSE = House("Godavari Lotus Bank", "12 Ferry Road, Kothavaram 000 533 · godavari.example", "#8a1c3c", A4, size=8)
ACCOUNT = "00531010048826"
HOLDER = ("MRS LAKSHMI PRIYA VEMURI", "FLAT 302, SRI SAI RESIDENCY", "TEMPLE STREET", "KOTHAVARAM 000 533")
PAYEES = (
    Payee("NEFT/DELTA LOOM SOFTWARE PVT LTD/|SALARY", "123456.00", "123456.00", day=1),
    Payee("ACH/KONASEEMA HOME LOANS/EMI|LOAN A/C ##########", "-38420.00", "-38420.00", day=5),
    Payee("IMPS/RAMANA MURTHY K/FAMILY", "-15000", "-25000", day=7),
    Payee('UPI/RAO & SONS; "SWEETS"/########', "-240", "-900", day=14),
    Payee("SMS ALERT CHARGES INCL GST", "-17.70", "-17.70", "bank", day=28),
    Payee("UPI/SRINIVAS P/########/SHARE", "500", "6000"),
    Payee("CASH DEPOSIT KOTHAVARAM BRANCH", "5000", "20000", "bank"),
    Payee("UPI/ANNAPURNA KIRANA/########", "-120.00", "-2800.00"),
    Payee("UPI/GOWTHAMI TIFFINS/########", "-60", "-480"),
    Payee("POS/4471XXXXXXXX0093/|DELTA FUELS KOTHAVARAM", "-800.00", "-3200.00"),
    Payee("ATM WDL/FERRY ROAD", "-2000", "-2000"),
    Payee("BILLPAY/RIVERSIDE POWER/|CONSUMER NO #########", "-900.00", "-3400.00"),
)
COLUMNS = (
    Column("Txn Date", 58),
    Column("Narration", 197),
    Column("Chq./Ref. No.", 76),
    Column("Amount (INR)", 84, "right", "amount"),
    Column("Balance (INR)", 90, "right", "balance"),
)
SUMMARY_COLUMNS = tuple(
    Column(name, width, "right", "total")
    for name, width in {
        "Opening Balance": 100,
        "Dr Count": 60,
        "Cr Count": 60,
        "Total Debits": 92,
        "Total Credits": 93,
        "Closing Balance": 100,
    }.items()
)
SMALL_PRINT = (
    "Unless the constituent notifies the bank of any discrepancy within 30 days, this statement will be taken as "
    "correct. Never share your PIN or OTP with anyone. This is a computer generated statement and needs no "
    "signature. This bank and account are fictional."
)


def draw(seed: int, month: date, rows: int | None = None, opening: Decimal | None = None) -> Drawing:
    rng = Random(seed)
    count = rng.randint(36, 56) if rows is None else rows
    opening = Decimal("184302.65") if opening is None else opening
    ledger = invent(rng, period(month), PAYEES, count, opening, swing=30000)
    dates = f"{ledger.start:%d-%m-%Y} to {ledger.end:%d-%m-%Y}"

    flow = Flow(HOUSE, dates)
    letterhead(flow, "Statement of Account", radius=10)
    details = [
        ("Account No.", ACCOUNT),
        ("Account Type", "Savings - Resident"),
        ("IFSC", "XGLB0000531"),
        ("Statement Period", dates),
    ]
    addressed(flow, HOLDER, details, width=200)
    table = Table(flow, COLUMNS, grid=True, padding=3.5)
    header = partial(table.header, HOUSE.colour, WHITE)
    header()
    with flow.at_breaks(after=header):
        for entry in reversed(ledger.entries):
            reference = "" if entry.category == "bank" else digits(rng, "5###########")
            row = flow.expect(entry.expected(balance=entry.balance))
            cells = (f"{entry.date:%d-%m-%Y}", entry.lines, reference, _marked(entry.amount), _marked(entry.balance))
            table.row(row, *cells)
    _summary(flow, ledger)
    small_print(flow, SMALL_PRINT)
    return flow.finish(STATEMENT_COLUMNS, ledger.fields(ACCOUNT))


def _marked(value: Decimal) -> str:
    return indian(abs(value)) + (" Dr" if value < 0 else " Cr")


def _summary(flow: Flow, ledger: Ledger) -> None:
    flow.y += 18
    flow.need(56)
    heading(flow, "Statement Summary")
    table = Table(flow, SUMMARY_COLUMNS, grid=True, padding=3.5)
    table.header(PALE)
    table.figures(
        _marked(ledger.opening),
        str(len(ledger.debits)),
        str(len(ledger.credits)),
        indian(abs(total(ledger.debits))),
        indian(total(ledger.credits)),
        _marked(ledger.closing),
    )


def files() -> Files:
    return consecutive(draw, date(2025, 1, 1), seeds=(41, 42, 43))
