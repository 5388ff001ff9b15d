"""A combined statement: checking and savings in one file, each with its own summary and table."""

from datetime import date
from decimal import Decimal
from random import Random

from ..drawing.figures import dollars, english, total
from ..drawing.flow import LETTER, Flow, House
from ..drawing.furniture import Labelled, addressed, heading, letterhead, note, small_print, summary_box
from ..drawing.ledger import STATEMENT_COLUMNS, Ledger, Payee, invent, period
from ..drawing.marks import PALE, Drawing
from ..drawing.output import Files, consecutive
from ..drawing.table import Column, Table

HOUSE = House(
    "Lakeshore Heron Credit Union",
    "600 Breakwater Ave, Port Ansel, MI 49000 · lakeshore.example",
    "#0d5c6e",
    LETTER,
    fonts=("Times-Roman", "Times-Bold"),
    size=10,
)
CHECKING, SAVINGS = "7730215-10", "7730215-01"
HOLDER = ("NOOR HADDAD", "PETER LINDQVIST", "52 DUNE GRASS CT", "PORT ANSEL MI 49000")
CHECKING_PAYEES = (
    Payee("ACH Deposit Port Ansel Schools|Payroll", "1620.00", "1680.00", day=3),
    Payee("ACH Deposit Port Ansel Schools|Payroll", "1620.00", "1680.00", day=17),
    Payee("ACH Withdrawal Breakwater Mortgage|Loan ########", "-1284.12", "-1284.12", day=4),
    Payee('POS =1+1 Toys; "Two for One"', "-9.00", "-42.00", day=20),
    Payee("Mobile Check Deposit", "60.00", "420.00"),
    Payee("POS Driftwood Foods Port Ansel MI", "-16.00", "-158.00"),
    Payee("POS Bait & Tackle Depot", "-7.00", "-66.00"),
    Payee("POS Crêperie Zoë", "-9.00", "-38.00"),
    Payee("ATM Withdrawal|600 Breakwater Ave", "-20", "-140"),
    Payee("Bill Pay North Shore Utilities", "-35.00", "-130.00"),
)
SAVINGS_PAYEES = (
    Payee("Dividend Earned", "14.00", "19.00", day=28),
    Payee("Payroll Allotment", "400", "400", day=3),
    Payee("Branch Deposit", "50", "500"),
    Payee("Branch Withdrawal", "-40", "-200"),
)
COLUMNS = (
    Column("Date", 62),
    Column("Transaction Description", 290),
    Column("Amount", 82, "right", "amount", hang=4),
    Column("Balance", 88, "right", "balance", hang=4),
)
SMALL_PRINT = (
    "Report errors or questions within 60 days of this statement by calling 1-800-555-0119. Dividends are computed "
    "on the daily balance and paid monthly. A share of $5.00 keeps your membership open. This credit union and "
    "these accounts are fictional."
)


def draw(
    seed: int,
    month: date,
    rows: int | None = None,
    opening: Decimal | None = None,
    savings_opening: Decimal = Decimal("12480.09"),
) -> Drawing:
    """`rows` counts both accounts, and savings gets an eighth. `opening` is the checking account's."""
    rng = Random(seed)
    count = rng.randint(34, 46) if rows is None else rows
    opening = Decimal("2107.73") if opening is None else opening
    checking = invent(rng, period(month), CHECKING_PAYEES, count - count // 8, opening, swing=900)
    savings = invent(rng, period(month), SAVINGS_PAYEES, count // 8, savings_opening, swing=500)
    dates = f"{checking.start:%m/%d/%Y} - {checking.end:%m/%d/%Y}"

    flow = Flow(HOUSE, dates)
    letterhead(flow, "Member Statement", radius=8)
    addressed(flow, HOLDER, [("Member Number", "7730215"), ("Statement Period", dates)])
    overview: list[Labelled] = [
        ("Checking", dollars(checking.closing), None),
        ("Savings", dollars(savings.closing), None),
        ("All accounts", dollars(checking.closing + savings.closing), None),
    ]
    flow.y += summary_box(flow, flow.left, flow.width, "Your Accounts at a Glance", overview)
    _account(flow, "HARBOR CHECKING", CHECKING, checking)
    _account(flow, "SHARE SAVINGS", SAVINGS, savings)
    small_print(flow, SMALL_PRINT)
    return flow.finish((*STATEMENT_COLUMNS, "account"), checking.fields(CHECKING), savings.fields(SAVINGS))


def _bracketed(value: Decimal, symbol: str = "") -> str:
    figure = symbol + english(abs(value))
    return f"({figure})" if value < 0 else figure


def _account(flow: Flow, name: str, number: str, ledger: Ledger) -> None:
    flow.y += 20
    flow.need(170)
    flow.text(flow.right, flow.y + 11, f"Account Number: {number}", bold=True, align="right")
    heading(flow, name)
    summary: list[Labelled] = [
        ("Beginning Balance", _bracketed(ledger.opening, "$"), "total"),
        ("Total Deposits", _bracketed(total(ledger.credits), "$"), "total"),
        ("Total Withdrawals", _bracketed(total(ledger.debits), "$"), "total"),
        ("Ending Balance", _bracketed(ledger.closing, "$"), "total"),
    ]
    flow.y += summary_box(flow, flow.left, 260, "Account Summary", summary) + 12
    if not ledger.entries:
        note(flow, "No transactions this period.")
        return
    table = Table(flow, COLUMNS)

    def continued() -> None:
        heading(flow, f"{name} (continued)")
        table.header(PALE)

    table.header(PALE)
    with flow.at_breaks(after=continued):
        for entry in ledger.entries:
            row = flow.expect(entry.expected(balance=entry.balance, account=number))
            table.row(row, f"{entry.date:%m/%d/%y}", entry.lines, _bracketed(entry.amount), _bracketed(entry.balance))
    flow.rule()
    table.figures("", "Ending Balance", "", _bracketed(ledger.closing))


def files() -> Files:
    return consecutive(draw, date(2025, 1, 1), seeds=(61, 62, 63))
