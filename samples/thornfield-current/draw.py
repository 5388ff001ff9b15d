"""A UK current account: paid out and paid in, with the date and the balance printed once a day."""

from datetime import date
from decimal import Decimal
from itertools import groupby
from random import Random

from ..drawing.figures import english, total
from ..drawing.flow import A4, Flow, House
from ..drawing.furniture import Labelled, addressed, heading, letterhead, small_print, summary_box
from ..drawing.ledger import STATEMENT_COLUMNS, Ledger, Payee, invent, period
from ..drawing.marks import Drawing
from ..drawing.output import Files, consecutive
from ..drawing.table import Column, Table

HOUSE = House("Thornfield Bank", "2 Corn Exchange, Market Averley ZZ1 4TB · thornfield.example", "#1d5138", A4)
ACCOUNT = "41002207"
HOLDER = ("Ms Imogen Harcastle", "14 Tanner's Row", "Market Averley", "ZZ3 8QH")
PAYEES = (
    Payee("Bank credit|WEXCOMBE JOINERY LTD|SALARY", "2280.00", "2340.00", day=25),
    Payee("Standing order|AVERLEY LETTINGS|RENT 14 TANNERS ROW", "-825", "-825", day=2),
    Payee("Direct debit|AVERLEY BOROUGH COUNCIL", "-142.00", "-142.00", day=5),
    Payee("Direct debit|FENWATER GAS & POWER|REF ########", "-74.00", "-128.00", day=15),
    Payee('@HOME INTERIORS; "SALE"', "-12.00", "-48.00", day=27),
    Payee("Faster payment|T OKONKWO-REID|THANKS FOR TICKETS", "20", "90"),
    Payee("Transfer from savings", "50", "200"),
    Payee("Card payment|CORNER BOOKS", "-2.00", "-28.00"),
    Payee("Card payment|PELL & DAUGHTERS GROCERS|MARKET AVERLEY", "-9.00", "-74.00"),
    Payee("Contactless CAFÉ ÉTOILE", "-2.80", "-11.00"),
    Payee("Contactless VALE BUSES", "-2.00", "-5.60"),
    Payee("Card payment|THE DROVER'S ARMS", "-8.00", "-46.00"),
    Payee("Cash machine HIGH STREET", "-10", "-60"),
)
COLUMNS = (
    Column("Date", 60),
    Column("Payment type and details", 215),
    Column("Paid out", 72, "right", "amount"),
    Column("Paid in", 72, "right", "amount"),
    Column("Balance", 86, "right", "balance", hang=10),
)
SMALL_PRINT = (
    "A balance marked D is overdrawn. Arranged overdraft interest is charged at 19.90% EAR variable. Please check "
    "this statement and tell us about any entry that you do not recognise, on 01632 960 410. Lines are open from "
    "8am to 8pm. This bank and account are fictional."
)


def draw(seed: int, month: date, rows: int | None = None, opening: Decimal | None = None) -> Drawing:
    rng = Random(seed)
    count = rng.randint(38, 54) if rows is None else rows
    opening = Decimal("1112.38") if opening is None else opening
    ledger = invent(rng, period(month), PAYEES, count, opening, swing=1900)
    dates = " to ".join(f"{day.day} {day:%B %Y}" for day in (ledger.start, ledger.end))

    flow = Flow(HOUSE, dates)
    letterhead(flow, "Your Statement", radius=15)
    details = [("Period", dates), ("Sort code", "00-41-07"), ("Account number", ACCOUNT)]
    addressed(flow, HOLDER, details)
    summary: list[Labelled] = [
        ("Opening balance", _balance(ledger.opening, "£"), "total"),
        ("Payments in", "£" + english(total(ledger.credits)), "total"),
        ("Payments out", "£" + english(abs(total(ledger.debits))), "total"),
        ("Closing balance", _balance(ledger.closing, "£"), "total"),
        ("Overdraft limit", "£750.00", None),
    ]
    flow.y -= 20
    flow.y += summary_box(flow, flow.right - 238, 238, "Account summary", summary) + 14
    heading(flow, "Your Current Account details")
    _transactions(flow, ledger)
    small_print(flow, SMALL_PRINT)
    return flow.finish(STATEMENT_COLUMNS, ledger.fields(ACCOUNT))


def _balance(value: Decimal, symbol: str = "") -> str:
    return symbol + english(abs(value)) + (" D" if value < 0 else "")


def _transactions(flow: Flow, ledger: Ledger) -> None:
    table, balance = Table(flow, COLUMNS), ledger.opening

    def brought_forward() -> None:
        table.header()
        table.figures("", "BALANCE BROUGHT FORWARD", "", "", _balance(balance))

    def carried_forward() -> None:
        table.figures("", "BALANCE CARRIED FORWARD", "", "", _balance(balance))
        flow.rule()

    brought_forward()
    with flow.at_breaks(carried_forward, brought_forward):
        for day, group in groupby(ledger.entries, lambda entry: entry.date):
            entries = list(group)
            for entry in entries:
                ends_day = entry is entries[-1]
                above = [""] * (len(entry.lines) - 1)
                amount = [*above, english(abs(entry.amount))]
                table.row(
                    flow.expect(entry.expected(balance=entry.balance if ends_day else None)),
                    f"{day:%d %b %y}" if entry is entries[0] else "",
                    entry.lines,
                    amount if entry.amount < 0 else "",
                    amount if entry.amount > 0 else "",
                    [*above, _balance(entry.balance)] if ends_day else "",
                )
                balance = entry.balance
    carried_forward()


def files() -> Files:
    return consecutive(draw, date(2025, 1, 1), seeds=(21, 22, 23))
