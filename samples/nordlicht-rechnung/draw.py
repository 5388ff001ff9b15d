"""A German invoice over several pages: carried subtotals, freight, and two tax rates."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from random import Random

from ..drawing.expected import record
from ..drawing.figures import ZERO, between, cents, german, total
from ..drawing.flow import A4, Flow, House
from ..drawing.furniture import addressed, letterhead, small_print
from ..drawing.goods import INVOICE_COLUMNS, Item, Product, order
from ..drawing.marks import PALE, Drawing, Record
from ..drawing.output import Files, pdf_and_csv
from ..drawing.table import Column, Table

HOUSE = House(
    "Nordlicht Gastrobedarf GmbH",
    "Am Speicherkai 9, 00241 Süderwiek · USt-IdNr. DE999000244 · nordlicht.example",
    "#14606b",
    A4,
    page_label="Seite {} von {}",
)
CUSTOMER = ("Café Möwenblick", "Inh. Frauke Sörensen", "Deichstraße 41", "00258 Norderhöft")
REDUCED, STANDARD = 7, 19
PRODUCTS = (
    Product("Espressobohnen Hafenröstung|ganze Bohne, säurearm", "kg", "18.90", "2.5", REDUCED),
    Product("Friesentee Blattmischung", "kg", "31.40", "0.5", REDUCED),
    Product("Weizenmehl Type 550|Sack zu 25 kg", "Sack", "21.75", "1", REDUCED),
    Product("Kandis weiß, grob", "kg", "3.85", "5", REDUCED),
    Product("Kuvertüre zartbitter 60 %", "kg", "12.35", "2.5", REDUCED),
    Product("Sanddornkonfitüre|Gläser zu 340 g", "Stk", "3.29", "6", REDUCED),
    Product("Haselnüsse, geröstet & gehackt", "kg", "14.60", "1", REDUCED),
    Product("Rübensirup", "Stk", "2.15", "12", REDUCED),
    Product("Servietten 33 x 33 cm, 3-lagig|Farbe: nachtblau", "Pack", "6.45", "4", STANDARD),
    Product('Becher "Küste" 0,3 l|Steingut; spülmaschinenfest', "Stk", "4.80", "6", STANDARD),
    Product("Maschinenreiniger flüssig", "l", "7.95", "5", STANDARD),
    Product("Tortenkarton 32 x 32 cm", "Stk", "0.62", "100", STANDARD),
    Product("Kuchengabel Edelstahl 18/10", "Stk", "1.74", "12", STANDARD),
    Product("Wasserfilterpatrone|für Siebträgermaschinen|inkl. Dichtungssatz", "Stk", "118.00", "1", STANDARD),
    Product("Schürze mit Latz, Größe L", "Stk", "16.50", "1", STANDARD),
    Product("Backpapier 40 x 60 cm", "Pack", "23.90", "1", STANDARD),
)
COLUMNS = (
    Column("Pos.", 34),
    Column("Bezeichnung", 191),
    Column("Menge", 50, "right"),
    Column("Einheit", 46),
    Column("Einzelpreis", 64, "right"),
    Column("USt.", 42, "right"),
    Column("Gesamt EUR", 78, "right", "amount"),
)
SUM_COLUMNS = (Column("", 152), Column("", 78, "right", "total"))
TAX_COLUMNS = (
    Column("Steuersatz", 66),
    Column("Steuerbasis", 86, "right", "total"),
    Column("Steuerbetrag", 78, "right", "total"),
)
SMALL_PRINT = (
    "Das Lieferdatum entspricht dem Belegdatum. Die Ware bleibt bis zur vollständigen Bezahlung unser Eigentum. "
    "Bankverbindung: IBAN DE98 0002 4100 0077 1204 58. Firma und Beleg sind frei erfunden."
)


def draw(seed: int, month: date, rows: int | None = None, opening: Decimal | None = None) -> Drawing:
    """A seed that 3 divides gives a credit note, with negative quantities and no freight. `opening` is unused."""
    rng = Random(seed)
    is_credit = seed % 3 == 0
    count = (rng.randint(4, 7) if is_credit else rng.randint(34, 58)) if rows is None else rows
    items = [replace(item, quantity=-item.quantity) if is_credit else item for item in order(rng, PRODUCTS, count)]
    freight = ZERO if is_credit or not items else between(rng, "24.00", "69.00")
    issued = month.replace(day=rng.randint(3, 26))
    title, prefix = ("Gutschrift", "GS") if is_credit else ("Rechnung", "RE")
    number = f"{prefix}-{issued.year}-{issued.month * 100 + issued.day:04}"

    flow = Flow(HOUSE, f"{title} {number}")
    letterhead(flow, title, radius=15)
    details = [("Belegnummer", number), ("Belegdatum", f"{issued:%d.%m.%Y}"), ("Kundennummer", "K-20418")]
    if not is_credit:
        details.append(("Zahlbar bis", f"{issued + timedelta(14):%d.%m.%Y}"))
    addressed(flow, CUSTOMER, details, width=190)
    table, subtotal = Table(flow, COLUMNS, padding=2.5), ZERO

    def carried() -> None:
        table.figures("", "Übertrag", "", "", "", "", german(subtotal))

    def brought() -> None:
        table.header(PALE)
        carried()

    table.header(PALE)
    with flow.at_breaks(carried, brought):
        for position, item in enumerate(items, 1):
            row, product = flow.expect(item.expected(number, issued)), item.product
            quantity = german(item.quantity).rstrip("0").rstrip(",")
            cells = (quantity, product.unit, german(item.price), f"{product.tax_rate} %", german(item.amount))
            table.row(row, str(position), item.lines, *cells)
            subtotal += item.amount
        flow.need(165)
    sums = _totals(flow, items, freight)
    small_print(flow, SMALL_PRINT)
    return flow.finish(INVOICE_COLUMNS, record(number=number, date=issued) | sums)


def _totals(flow: Flow, items: Sequence[Item], freight: Decimal) -> Record:
    bases = {rate: total(i.amount for i in items if i.product.tax_rate == rate) for rate in (REDUCED, STANDARD)}
    bases[STANDARD] += freight
    taxes = {rate: cents(base * rate / 100) for rate, base in bases.items()}
    net, tax = total(bases.values()), total(taxes.values())

    flow.rule()
    flow.y += 4
    sums, rates = Table(flow, SUM_COLUMNS, indent=275), Table(flow, TAX_COLUMNS, indent=275)
    sums.row(None, "Warenwert", german(net - freight))
    if freight:
        sums.row(None, "Frachtkosten", german(freight))
    sums.figures("Nettobetrag", german(net))
    flow.y += 8
    rates.header()
    for rate, base in bases.items():
        rates.row(None, f"USt. {rate} %", german(base), german(taxes[rate]))
    flow.y += 8
    sums.figures("Gesamtbetrag EUR", german(net + tax))
    return record(net=net, tax=tax, total=net + tax)


def files() -> Files:
    for month, seed in enumerate((70, 71, 72), 1):
        yield from pdf_and_csv(f"2025-{month:02}", draw(seed, date(2025, month, 1)))
