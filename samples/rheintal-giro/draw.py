"""A German giro account: decimal comma, trailing signs, two dates without a year, and one header only."""

from datetime import date, timedelta
from decimal import Decimal
from random import Random

from ..drawing.figures import german, total
from ..drawing.flow import A4, Flow, House
from ..drawing.furniture import Labelled, addressed, letterhead, small_print, summary_box
from ..drawing.ledger import STATEMENT_COLUMNS, Ledger, Payee, invent, period
from ..drawing.marks import PALE, Drawing
from ..drawing.output import Files, consecutive
from ..drawing.table import Column, Table

HOUSE = House(
    "Rheintaler Bürgerbank",
    "Mühlgasse 3, 00417 Überrieden · rheintal.example",
    "#164a8a",
    A4,
    page_label="Seite {} von {}",
)
ACCOUNT = "DE00 0004 1700 0052 8190 33"
HOLDER = ("Herrn", "Jürgen Weißhaupt", "Große Fährstraße 27", "00417 Überrieden")
PAYEES = (
    Payee("Dauerauftrag|Wohnbau Überrieden eG|Miete Große Fährstraße 27", "-940", "-940", day=1),
    Payee("Lohn/Gehalt|Köhler & Söhne Gerätebau GmbH|Personalnr. 00731", "2710.00", "2790.00", day=26),
    Payee("Lastschrift|Stadtwerke Überrieden|Abschlag Strom; Vertrag ########", "-86.00", "-86.00", day=15),
    Payee('Überweisung|+Punkt Nachhilfe "Mathe für alle"', "-50", "-50", day=9),
    Payee("Entgelt Kontoführung", "-4.90", "-4.90", day=28),
    Payee("Gutschrift|Özlem Yücel|Auslagen Geburtstag", "12.00", "85.00"),
    Payee("Umbuchung vom Sparkonto", "100", "400"),
    Payee("Kartenzahlung|Bäckerei Süßmund", "-2.40", "-16.00", "card"),
    Payee("Kartenzahlung|Frischmarkt Lößner Fil. ###", "-11.00", "-94.00", "card"),
    Payee("Kartenzahlung|Tankhof Rheinbrücke", "-32.00", "-78.00", "card"),
    Payee("Lastschrift|Bücherstube Möwe|Rechnung ###### Mandat M-#####", "-9.00", "-54.00"),
    Payee("Bargeldauszahlung GA ####", "-20", "-100", "card"),
)
COLUMNS = (
    Column("Buchung", 54),
    Column("Wert", 48),
    Column("Vorgang / Verwendungszweck", 303),
    Column("Betrag in EUR", 100, "right", "amount", hang=6),
)
SMALL_PRINT = (
    "Bitte prüfen Sie diesen Auszug. Einwendungen müssen uns innerhalb von sechs Wochen nach Zugang erreichen. Der "
    "angegebene Saldo berücksichtigt nicht die Wertstellung der einzelnen Buchungen. Sollzins für die eingeräumte "
    "Kontoüberziehung: 10,75 % p. a. Bank und Konto sind frei erfunden."
)


def draw(seed: int, month: date, rows: int | None = None, opening: Decimal | None = None) -> Drawing:
    rng = Random(seed)
    count = rng.randint(34, 52) if rows is None else rows
    opening = Decimal("2946.52") if opening is None else opening
    ledger = invent(rng, period(month), PAYEES, count, opening, swing=2200)
    title = f"Kontoauszug {month.month}/{month.year}"

    flow = Flow(HOUSE, title)
    letterhead(flow, title)
    details = [
        ("Girokonto", "Klassik"),
        ("IBAN", ACCOUNT),
        ("Zeitraum", f"{ledger.start:%d.%m.%Y} bis {ledger.end:%d.%m.%Y}"),
    ]
    addressed(flow, HOLDER, details)
    summary: list[Labelled] = [
        ("Summe Gutschriften", german(total(ledger.credits)) + "+", "total"),
        ("Summe Belastungen", german(abs(total(ledger.debits))) + "-", "total"),
        ("Dispositionskredit", "1.500,00", None),
    ]
    flow.y -= 20
    flow.y += summary_box(flow, flow.right - 238, 238, "Übersicht in EUR", summary) + 20
    _transactions(flow, ledger, rng)
    small_print(flow, SMALL_PRINT)
    return flow.finish((*STATEMENT_COLUMNS, "value_date"), ledger.fields(ACCOUNT))


def _signed(value: Decimal) -> str:
    return german(abs(value)) + ("-" if value < 0 else "+")


def _transactions(flow: Flow, ledger: Ledger, rng: Random) -> None:
    table, balance = Table(flow, COLUMNS, padding=2.5), ledger.opening

    def carried() -> None:
        table.figures("", "", "Übertrag", _signed(balance))

    table.header(PALE)
    table.figures("", "", "Alter Kontostand", _signed(balance))
    with flow.at_breaks(carried, carried):
        for entry in ledger.entries:
            valued = entry.date - timedelta(rng.randint(0, 3) if entry.category == "card" else 0)
            row = flow.expect(entry.expected(value_date=valued))
            table.row(row, f"{entry.date:%d.%m.}", f"{valued:%d.%m.}", entry.lines, _signed(entry.amount))
            balance = entry.balance
    flow.rule()
    table.figures("", "", "Neuer Kontostand", _signed(balance))


def files() -> Files:
    return consecutive(draw, date(2024, 12, 1), seeds=(31, 32, 33))
