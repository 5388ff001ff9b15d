"""A US checking account: the section decides the sign, and checks are printed in two blocks."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from random import Random

from ..drawing.figures import dollars, english, total
from ..drawing.flow import LETTER, Flow, House
from ..drawing.furniture import PITCH, Labelled, addressed, heading, letterhead, note, small_print, summary_box
from ..drawing.ledger import STATEMENT_COLUMNS, Entry, Ledger, Payee, invent, period
from ..drawing.marks import Drawing
from ..drawing.output import Files, consecutive
from ..drawing.table import Column, Table

HOUSE = House("Prairie Lantern Bank", "P.O. Box 4100, Tallgrass Bend, NE 68000 · prairie.example", "#7a4a12", LETTER)
ACCOUNT = "000418822907"
HOLDER = ("DANA R WHITLOCK", "1428 COTTONWOOD LN", "TALLGRASS BEND NE 68000-1428")
SECTIONS = DEPOSITS, CHECKS, CARD, ELECTRONIC, FEES = (
    "Deposits and Additions",
    "Checks Paid",
    "Card Withdrawals",
    "Electronic Withdrawals",
    "Fees",
)
PAYEES = (
    Payee("Windrow Seed Co Payroll PPD ID: ##########", "1840.00", "1910.00", DEPOSITS, day=1),
    Payee("Windrow Seed Co Payroll PPD ID: ##########", "1840.00", "1910.00", DEPOSITS, day=16),
    Payee("Bluestem Property Mgmt Rent|Web ID: ##########", "-1150", "-1150", ELECTRONIC, day=17),
    Payee("Tallgrass Power & Light Autopay", "-88.00", "-190.00", ELECTRONIC, day=8),
    Payee('=SUM(A1) Tutoring; "Spreadsheets 101"', "-45.00", "-45.00", CARD, day=12),
    Payee("Mobile Deposit ########", "120.00", "640.00", DEPOSITS),
    Payee("Online Transfer From Savings ...5531", "200", "600", DEPOSITS),
    Payee("Card Purchase Hollis Market Tallgrass Bend NE Card 4417", "-14.00", "-132.00", CARD),
    Payee("Card Purchase Café Niño Tallgrass Bend NE Card 4417", "-4.00", "-19.00", CARD),
    Payee("Card Purchase With Pin Two Forks Fuel ####|Sandhill Junction NE Card 4417", "-22.00", "-61.00", CARD),
    Payee("Card Purchase O'Dell Feed & Hardware Card 4417", "-6.00", "-95.00", CARD),
    Payee("ATM Withdrawal 210 Main St Card 4417", "-20", "-120", CARD),
    Payee("Online Payment ########## To Meadowlark Wireless", "-25.00", "-90.00", ELECTRONIC),
    Payee("", "-25.00", "-160.00", CHECKS),
    Payee("", "-30", "-120", CHECKS),
)
FEE = Payee("Out-of-Network ATM Fee", "-2.50", "-2.50", FEES, day=21)
COLUMNS = (Column("DATE", 52), Column("DESCRIPTION", 380), Column("AMOUNT", 90, "right", "amount"))
CHECK_COLUMNS = (Column("CHECK NO.", 80), Column("DATE PAID", 80), Column("AMOUNT", 86, "right", "amount"))
DAILY_COLUMNS = (Column("DATE", 60), Column("AMOUNT", 90, "right"))
SMALL_PRINT = (
    "IN CASE OF ERRORS OR QUESTIONS ABOUT YOUR ELECTRONIC TRANSFERS: call 1-800-555-0142 or write to the address "
    "below. We must hear from you no later than 60 days after we sent the first statement on which the problem "
    "appeared. The monthly service fee of $12.00 is waived with direct deposit. This bank and account are fictional."
)


def draw(seed: int, month: date, rows: int | None = None, opening: Decimal | None = None) -> Drawing:
    """Only odd seeds have a fee, so that a section comes and goes."""
    rng = Random(seed)
    count = rng.randint(42, 56) if rows is None else rows
    opening = Decimal("3284.17") if opening is None else opening
    ledger = invent(rng, period(month, 15), (*PAYEES, FEE) if seed % 2 else PAYEES, count, opening, swing=900)
    sections = {name: found for name in SECTIONS if (found := [e for e in ledger.entries if e.category == name])}
    dates = " through ".join(f"{day:%B} {day.day}, {day.year}" for day in (ledger.start, ledger.end))

    flow = Flow(HOUSE, dates)
    letterhead(flow, "Everyday Checking", radius=5)
    details = [("Statement Period:", dates), ("Account Number:", ACCOUNT), ("Customer Service:", "1-800-555-0142")]
    addressed(flow, HOLDER, details, width=280)
    _summary(flow, ledger, sections)
    for name, entries in sections.items():
        flow.y += 16
        flow.need(60)
        if name == CHECKS:
            _checks(flow, entries, first_number=1001 + (month.year * 12 + month.month) % 100 * 20)
        else:
            _section(flow, name, entries)
        flow.rule()
        printed = dollars(abs(total(entry.amount for entry in entries)))
        Table(flow, (Column("", 432), COLUMNS[-1]), padding=3).figures(f"Total {name}", printed)
    flow.y += 16
    if ledger.entries:
        _daily_balances(flow, ledger)
    else:
        note(flow, "There was no activity on this account during the statement period.")
    small_print(flow, SMALL_PRINT)
    return flow.finish(STATEMENT_COLUMNS, ledger.fields(ACCOUNT))


def _summary(flow: Flow, ledger: Ledger, sections: dict[str, list[Entry]]) -> None:
    lines: list[Labelled] = [("Beginning Balance", dollars(ledger.opening), "total")]
    lines += [(name, english(total(e.amount for e in entries)), "total") for name, entries in sections.items()]
    lines += [("Ending Balance", dollars(ledger.closing), "total")]
    height = summary_box(flow, flow.left, 360, "CHECKING SUMMARY", lines)
    flow.text(flow.left + 250, flow.y + 12, "INSTANCES", size=8, align="right")
    flow.text(flow.left + 352, flow.y + 12, "AMOUNT", size=8, align="right")
    for line, entries in enumerate(sections.values(), 3):
        flow.text(flow.left + 250, flow.y + line * PITCH + 2, str(len(entries)), align="right", role="total")
    flow.y += height


def _section(flow: Flow, name: str, entries: Sequence[Entry]) -> None:
    table = Table(flow, COLUMNS)

    def head(suffix: str = " (continued)") -> None:
        heading(flow, name.upper() + suffix)
        table.header()

    head("")
    with flow.at_breaks(after=head):
        for entry in entries:
            money = dollars if entry is entries[0] else english
            table.row(flow.expect(entry.expected()), f"{entry.date:%m/%d}", entry.lines, money(abs(entry.amount)))


def _checks(flow: Flow, entries: Sequence[Entry], first_number: int) -> None:
    """Each page is read down the left block, then down the right."""
    checks = [replace(entry, lines=(str(number),)) for number, entry in enumerate(entries, first_number)]
    blocks = [Table(flow, CHECK_COLUMNS, indent=indent) for indent in (0, 276)]
    title = CHECKS.upper()
    while checks:
        flow.need(60)
        heading(flow, title)
        top = bottom = flow.y
        depth = min((len(checks) + 1) // 2, int(flow.room // blocks[0].height([""])) - 2)
        for block in blocks:
            batch, checks = checks[:depth], checks[depth:]
            flow.y = top
            block.header()
            for check in batch:
                block.row(flow.expect(check.expected()), check.lines, f"{check.date:%m/%d}", english(-check.amount))
            bottom = max(bottom, flow.y)
        flow.y, title = bottom, f"{CHECKS.upper()} (continued)"


def _daily_balances(flow: Flow, ledger: Ledger) -> None:
    days = list({entry.date: entry.balance for entry in ledger.entries}.items())
    depth = (len(days) + 2) // 3
    height = 18 + (depth + 2) * 14
    flow.need(height)
    heading(flow, "DAILY ENDING BALANCE")
    top = flow.y
    for block in range(3):
        flow.y = top
        table = Table(flow, DAILY_COLUMNS, indent=block * 186)
        table.header()
        for day, balance in days[block * depth : (block + 1) * depth]:
            table.row(None, f"{day:%m/%d}", english(balance))
    flow.y = top + (depth + 1) * 14


def files() -> Files:
    return consecutive(draw, date(2024, 12, 1), seeds=(11, 12, 13))
