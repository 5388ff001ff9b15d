"""Read an invoice's XML, in the CII syntax of Factur-X and ZUGFeRD 1 and 2, or in UBL, which XRechnung also allows."""

import datetime
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, NamedTuple, Self

from lxml import etree

from .. import limits
from ..errors import InputError
from ..evidence.invoice_facts import CREDIT_NOTE, PRO_FORMA
from ..reading.attachments import Attachment

_TYPES = dict.fromkeys(("81", "83", "261", "262", "296", "308", "381", "396", "420", "458", "532"), CREDIT_NOTE)
_TYPES["325"] = PRO_FORMA
"""These are the codes of UNTDID 1001 for documents that are no plain invoice."""
_STANDARD_NAME = re.compile(r"factur-x|zugferd|xrechnung", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?(?:\d{1,15}(?:\.\d{0,10})?|\.\d{1,10})")

Paths = Mapping[str, str]
"""Each value's name maps to its paths, parted by spaces. They have no namespaces, which change with each version."""

_SUMS = "*/*/SpecifiedTradeSettlementHeaderMonetarySummation/{0} */*/SpecifiedTradeSettlementMonetarySummation/{0}"
_CII: Paths = {
    "number": "ExchangedDocument/ID HeaderExchangedDocument/ID",
    "code": "ExchangedDocument/TypeCode HeaderExchangedDocument/TypeCode",
    "date": "*/IssueDateTime/DateTimeString */IssueDateTime",
    "due_date": "*/*/SpecifiedTradePaymentTerms/DueDateDateTime/DateTimeString",
    "currency": "*/*/InvoiceCurrencyCode",
    "supplier": "*/*/SellerTradeParty/Name",
    "supplier_tax_id": "*/*/SellerTradeParty/SpecifiedTaxRegistration/ID",
    "iban": "*/*/SpecifiedTradeSettlementPaymentMeans/PayeePartyCreditorFinancialAccount/IBANID",
    "subtotal": _SUMS.format("LineTotalAmount"),
    "charges": _SUMS.format("ChargeTotalAmount"),
    "allowances": _SUMS.format("AllowanceTotalAmount"),
    "net": _SUMS.format("TaxBasisTotalAmount"),
    "tax": _SUMS.format("TaxTotalAmount"),
    "total": _SUMS.format("GrandTotalAmount"),
    "paid": _SUMS.format("TotalPrepaidAmount"),
    "amount_due": _SUMS.format("DuePayableAmount"),
    "taxes": "*/ApplicableHeaderTradeSettlement/ApplicableTradeTax "
    "*/ApplicableSupplyChainTradeSettlement/ApplicableTradeTax",
    "rate": "RateApplicablePercent ApplicablePercent",
    "base": "BasisAmount",
    "tax_amount": "CalculatedAmount",
    "items": "*/IncludedSupplyChainTradeLineItem",
    "status": "AssociatedDocumentLineDocument/LineStatusReasonCode",
    "description": "SpecifiedTradeProduct/Name",
    "quantity": "*/BilledQuantity",
    "unit_price": "*/NetPriceProductTradePrice/ChargeAmount */GrossPriceProductTradePrice/ChargeAmount",
    "tax_rate": "*/ApplicableTradeTax/RateApplicablePercent */ApplicableTradeTax/ApplicablePercent",
    "amount": "*/*/LineTotalAmount",
}
_SUPPLIER = "AccountingSupplierParty/Party"
_UBL: Paths = {
    "number": "ID",
    "code": "InvoiceTypeCode CreditNoteTypeCode",
    "date": "IssueDate",
    "due_date": "DueDate PaymentMeans/PaymentDueDate",
    "currency": "DocumentCurrencyCode",
    "supplier": f"{_SUPPLIER}/PartyLegalEntity/RegistrationName {_SUPPLIER}/PartyName/Name",
    "supplier_tax_id": f"{_SUPPLIER}/PartyTaxScheme/CompanyID",
    "iban": "PaymentMeans/PayeeFinancialAccount/ID",
    "subtotal": "LegalMonetaryTotal/LineExtensionAmount",
    "charges": "LegalMonetaryTotal/ChargeTotalAmount",
    "allowances": "LegalMonetaryTotal/AllowanceTotalAmount",
    "net": "LegalMonetaryTotal/TaxExclusiveAmount",
    "tax": "TaxTotal/TaxAmount",
    "total": "LegalMonetaryTotal/TaxInclusiveAmount",
    "paid": "LegalMonetaryTotal/PrepaidAmount",
    "amount_due": "LegalMonetaryTotal/PayableAmount",
    "taxes": "TaxTotal/TaxSubtotal",
    "rate": "TaxCategory/Percent",
    "base": "TaxableAmount",
    "tax_amount": "TaxAmount",
    "items": "InvoiceLine CreditNoteLine",
    "status": "",
    "description": "Item/Name",
    "quantity": "InvoicedQuantity CreditedQuantity",
    "unit_price": "Price/PriceAmount",
    "tax_rate": "Item/ClassifiedTaxCategory/Percent",
    "amount": "LineExtensionAmount",
}
_SYNTAXES = {"CrossIndustryInvoice": _CII, "CrossIndustryDocument": _CII, "Invoice": _UBL, "CreditNote": _UBL}
_FIGURES = ("subtotal", "charges", "allowances", "net", "tax", "total", "paid", "amount_due")


class Item(NamedTuple):
    description: str
    amount: Decimal
    quantity: Decimal | None = None
    unit_price: Decimal | None = None
    tax_rate: Decimal | None = None


class TaxLine(NamedTuple):
    rate: Decimal | None
    base: Decimal | None
    amount: Decimal | None


@dataclass(frozen=True)
class XmlInvoice:
    number: str
    date: datetime.date
    due_date: datetime.date | None
    currency: str
    type: str | None
    """This is None for a plain invoice."""
    supplier: str
    supplier_tax_id: str
    ibans: Sequence[str]
    figures: Mapping[str, Decimal]
    """The total is always among these."""
    taxes: Sequence[TaxLine]
    items: Sequence[Item]
    """The smallest profiles have no items."""

    def negated(self) -> Self:
        """Return the invoice with the other signs. The XML of a credit note is positive, and its page may not be."""
        return replace(
            self,
            figures={name: -value for name, value in self.figures.items()},
            taxes=[TaxLine(rate, base and -base, amount and -amount) for rate, base, amount in self.taxes],
            items=[item._replace(amount=-item.amount) for item in self.items],
        )


def read_invoice(attachment: Attachment) -> XmlInvoice | None:
    """Return the invoice, or None if the file is about something else. Raises InputError if it cannot be read."""
    name, data, is_damaged = attachment
    if not (_STANDARD_NAME.search(name) or (data and re.search(rb"Invoice|CreditNote|CrossIndustry", data[:4000]))):
        return None
    if data is None:
        raise InputError(limits.XML_SIZE.refusal("it holds"))
    if is_damaged:
        raise InputError("it is damaged: its checksum does not hold.")
    try:
        root = etree.fromstring(data, etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True))
    except etree.XMLSyntaxError as error:
        raise InputError(f"it is damaged at line {error.lineno}.") from error
    if root.getroottree().docinfo.doctype:
        raise InputError("it declares a document type or entities, which no invoice does.")
    paths = _SYNTAXES.get(etree.QName(root).localname)
    return _invoice(_Node(root, paths)) if paths else None


def _invoice(root: "_Node") -> XmlInvoice:
    figures = {name: value for name in _FIGURES if (value := root.number(name)) is not None}
    number, date, currency = root.text("number"), root.date("date"), root.text("currency")
    if not (number and date and re.fullmatch("[A-Z]{3}", currency) and "total" in figures):
        raise InputError("it lacks the invoice's number, date, currency or total.")
    items = [
        Item(item.text("description"), amount, *map(item.number, ("quantity", "unit_price", "tax_rate")))
        for item in root.nodes("items")
        # The other lines head a group, or only inform.
        if (amount := item.number("amount")) is not None and item.text("status") not in ("GROUP", "INFORMATION")
    ]
    ibans = (text.replace(" ", "").upper() for text in root.texts("iban"))
    return XmlInvoice(
        number=number,
        date=date,
        due_date=root.date("due_date"),
        currency=currency,
        type=_TYPES.get(root.text("code")),
        supplier=root.text("supplier"),
        supplier_tax_id=min(root.texts("supplier_tax_id"), key=lambda text: not text[:2].isalpha(), default=""),
        ibans=list(dict.fromkeys(ibans)),
        figures=figures,
        taxes=[TaxLine(*map(tax.number, ("rate", "base", "tax_amount"))) for tax in root.nodes("taxes")],
        items=items,
    )


class _Node(NamedTuple):
    element: Any
    paths: Paths

    def nodes(self, name: str) -> list["_Node"]:
        steps = (path.split("/") for path in self.paths[name].split())
        paths = ("/".join(step if step == "*" else f"{{*}}{step}" for step in path) for path in steps)
        return [_Node(element, self.paths) for path in paths for element in self.element.findall(path)]

    def texts(self, name: str) -> list[str]:
        return list(filter(None, (" ".join((node.element.text or "").split()) for node in self.nodes(name))))

    def text(self, name: str) -> str:
        return next(iter(self.texts(name)), "")

    def number(self, name: str) -> Decimal | None:
        if (text := self.text(name)) and not _NUMBER.fullmatch(text):
            raise InputError(f"its {name.replace('_', ' ')} {text[:40]!r} is no number.")
        return Decimal(text) if text else None

    def date(self, name: str) -> datetime.date | None:
        try:
            return datetime.date.fromisoformat(text[:10].removesuffix("T")) if (text := self.text(name)) else None
        except ValueError as error:
            raise InputError(f"its {name.replace('_', ' ')} {text[:40]!r} is no date.") from error
