"""An Irish invoice that carries its own data as Factur-X XML. It has no template."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from html import escape
from io import BytesIO
from random import Random

import pikepdf

from ..drawing.expected import record, to_csv
from ..drawing.figures import cents, english, plain, total
from ..drawing.flow import A4, Flow, House
from ..drawing.furniture import PITCH, Labelled, addressed, labelled, letterhead, small_print
from ..drawing.goods import Item, Product, order
from ..drawing.output import Files
from ..drawing.pdf import render
from ..drawing.table import Column, Table

HOUSE = House(
    "Tidewater Office Supply Ltd", "8 Chandlers Quay, Ballymarren Z94 X2T0 · tidewater.example", "#155e75", A4
)
CUSTOMER = ("Bill to:", "Larchfield Veterinary Clinic Ltd", "31 Larch Road", "Ballymarren Z94 K7P1")
VAT_NUMBER, IBAN = "IE1234567T", "IE61ZZZZ99000012345678"
TAX_RATE = 23
TITLES = {"380": "Invoice", "381": "Credit note", "325": "Pro forma invoice"}
PRODUCTS = (
    Product("Copy paper A4, box of 2,500", "box", "24.90"),
    Product("Toner cartridge, black", "ea", "71.50"),
    Product("Lever arch files & dividers", "ea", "3.35", "5"),
    Product("Address labels, roll", "ea", "8.15"),
    Product("Desk lamp", "ea", "42.00"),
    Product("Shredding service", "bag", "12.75"),
)
NAMESPACES = {
    "rsm": "CrossIndustryInvoice",
    "ram": "ReusableAggregateBusinessInformationEntity",
    "udt": "UnqualifiedDataType",
}


@dataclass(frozen=True)
class Invoice:
    """`code` is the type's code in the XML. A credit note prints its figures without a minus."""

    number: str
    issued: date
    items: tuple[Item, ...]
    code: str = "380"
    iban: str = IBAN

    @property
    def net(self) -> Decimal:
        return total(item.amount for item in self.items)

    @property
    def tax(self) -> Decimal:
        return cents(self.net * TAX_RATE / 100)

    @property
    def due(self) -> date:
        return self.issued + timedelta(30)


def invent(seed: int, month: date, code: str = "380", rows: int = 4) -> Invoice:
    rng = Random(seed)
    return Invoice(f"TW-{4000 + seed}", month.replace(day=rng.randint(13, 27)), tuple(order(rng, PRODUCTS, rows)), code)


def page(invoice: Invoice) -> bytes:
    flow = Flow(HOUSE, invoice.number)
    letterhead(flow, TITLES[invoice.code], radius=6)
    dates = [("Date", f"{invoice.issued:%d/%m/%Y}"), ("Due date", f"{invoice.due:%d/%m/%Y}")]
    addressed(flow, CUSTOMER, [("Document no.", invoice.number), *dates, ("VAT no.", VAT_NUMBER)], width=170)
    headings = (Column("Qty", 60, "right"), Column("Price", 80, "right"), Column("Amount", 85, "right"))
    table = Table(flow, (Column("Description", 280), *headings), padding=4)
    table.header()
    for item in invoice.items:
        table.row(flow.expect({}), item.lines, plain(item.quantity), english(item.price), english(item.amount))
    sums = {"Net total": invoice.net, f"VAT {TAX_RATE}%": invoice.tax, "Total": invoice.net + invoice.tax}
    lines: list[Labelled] = [(label, f"€{english(value)}", None) for label, value in sums.items()]
    flow.y += 8
    labelled(flow, flow.right - 194, 190, lines, bold_last=True)
    flow.y += len(lines) * PITCH
    iban = " ".join(invoice.iban[at : at + 4] for at in range(0, len(invoice.iban), 4))
    small_print(flow, f"Please pay to IBAN {iban}. This company and invoice are fictional.")
    return render(flow.finish((), record()))


def xml(invoice: Invoice, with_items: bool = True) -> bytes:
    """Without items, this is the profile BASIC WL."""
    profile = "urn:cen.eu:en16931:2017" if with_items else "urn:factur-x.eu:1p0:basicwl"
    sums = dict.fromkeys(("LineTotalAmount", "TaxBasisTotalAmount"), invoice.net) | {"TaxTotalAmount": invoice.tax}
    sums |= dict.fromkeys(("GrandTotalAmount", "DuePayableAmount"), invoice.net + invoice.tax)
    settlement = (
        _ram("InvoiceCurrencyCode", "EUR"),
        _ram(
            "SpecifiedTradeSettlementPaymentMeans",
            _ram("TypeCode", 58),
            _ram("PayeePartyCreditorFinancialAccount/IBANID", invoice.iban),
        ),
        _tax(_ram("CalculatedAmount", invoice.tax), _ram("BasisAmount", invoice.net)),
        _ram("SpecifiedTradePaymentTerms/DueDateDateTime", _date(invoice.due)),
        _ram("SpecifiedTradeSettlementHeaderMonetarySummation", *(_ram(*each) for each in sums.items())),
    )
    seller = _ram("Name", HOUSE.name), _ram("SpecifiedTaxRegistration", f'<ram:ID schemeID="VA">{VAT_NUMBER}</ram:ID>')
    parts = {
        "ExchangedDocumentContext": [_ram("GuidelineSpecifiedDocumentContextParameter/ID", profile)],
        "ExchangedDocument": [
            _ram("ID", invoice.number),
            _ram("TypeCode", invoice.code),
            _ram("IssueDateTime", _date(invoice.issued)),
        ],
        "SupplyChainTradeTransaction": [
            *(_item(number, item) for number, item in enumerate(invoice.items if with_items else (), 1)),
            _ram(
                "ApplicableHeaderTradeAgreement",
                _ram("SellerTradeParty", *seller),
                _ram("BuyerTradeParty/Name", CUSTOMER[1]),
            ),
            _ram("ApplicableHeaderTradeDelivery"),
            _ram("ApplicableHeaderTradeSettlement", *settlement),
        ],
    }
    names = "".join(
        f' xmlns:{key}="urn:un:unece:uncefact:data:standard:{name}:100"' for key, name in NAMESPACES.items()
    )
    body = "".join(f"<rsm:{tag}>{''.join(content)}</rsm:{tag}>\n" for tag, content in parts.items())
    return f'<?xml version="1.0"?>\n<rsm:CrossIndustryInvoice{names}>\n{body}</rsm:CrossIndustryInvoice>'.encode()


def attached(pdf: bytes, data: bytes, name: str = "factur-x.xml") -> bytes:
    with pikepdf.open(BytesIO(pdf)) as document:
        document.attachments[name] = pikepdf.AttachedFileSpec(document, data, mime_type="text/xml")
        document.save(output := BytesIO(), deterministic_id=True)
    return output.getvalue()


def _item(number: int, item: Item) -> str:
    amount = _ram("SpecifiedTradeSettlementLineMonetarySummation/LineTotalAmount", item.amount)
    return _ram(
        "IncludedSupplyChainTradeLineItem",
        _ram("AssociatedDocumentLineDocument/LineID", number),
        _ram("SpecifiedTradeProduct/Name", escape(item.product.text)),
        _ram("SpecifiedLineTradeAgreement/NetPriceProductTradePrice/ChargeAmount", item.price),
        _ram("SpecifiedLineTradeDelivery", f'<ram:BilledQuantity unitCode="C62">{item.quantity}</ram:BilledQuantity>'),
        _ram("SpecifiedLineTradeSettlement", _tax(), amount),
    )


def _tax(amount: str = "", base: str = "") -> str:
    rate = _ram("CategoryCode", "S"), _ram("RateApplicablePercent", TAX_RATE)
    return _ram("ApplicableTradeTax", amount, _ram("TypeCode", "VAT"), base, *rate)


def _date(day: date) -> str:
    return f'<udt:DateTimeString format="102">{day:%Y%m%d}</udt:DateTimeString>'


def _ram(path: str, *content: object) -> str:
    text = "".join(map(str, content))
    for tag in reversed(path.split("/")):
        text = f"<ram:{tag}>{text}</ram:{tag}>"
    return text


INVOICES = {
    "2025-01": invent(11, date(2025, 1, 1)),
    "2025-02": invent(12, date(2025, 2, 1), "381", rows=1),
    "2025-03": invent(13, date(2025, 3, 1), rows=5),
}


def files() -> Files:
    for name, invoice in INVOICES.items():
        rows = [
            record(number=invoice.number, description=each.product.text, amount=each.amount) for each in invoice.items
        ]
        yield f"{name}.pdf", attached(page(invoice), xml(invoice))
        yield f"{name}.csv", to_csv(("number", "description", "amount"), rows)
