"""Read the two syntaxes of the European standard: CII, as in Factur-X and ZUGFeRD, and UBL, as in Peppol."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

from ..errors import InputError
from ..evidence.invoice_facts import CREDIT_NOTE, INVOICE, PRO_FORMA
from ..reading.xml_root import CII_ROOTS
from ..validators.checks import Check
from ..validators.records import ZERO, Finding
from .model import Adjustment, Item, TaxLine, XmlInvoice
from .nodes import Node, Paths, ibans_among, sum_of
from .sums import priced, stated_sum

_CREDIT_NOTES = ("81", "83", "261", "262", "296", "308", "381", "396", "420", "458", "502", "503", "532")
_TYPES = dict.fromkeys(_CREDIT_NOTES, CREDIT_NOTE) | {"325": PRO_FORMA, "389": INVOICE}
"""These codes of UNTDID 1001 overrule a title. In German, a self-billed invoice, 389, has a credit note's title."""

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
    "rounding": _SUMS.format("RoundingAmount"),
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
    "prices": "*/NetPriceProductTradePrice */GrossPriceProductTradePrice",
    "unit_price": "ChargeAmount",
    "base_quantity": "BasisQuantity",
    "price_adjustments": "AppliedTradeAllowanceCharge",
    "tax_rate": "*/ApplicableTradeTax/RateApplicablePercent */ApplicableTradeTax/ApplicablePercent",
    "amount": "*/*/LineTotalAmount",
    "item_adjustments": "*/SpecifiedTradeAllowanceCharge",
    "adjustments": "*/*/SpecifiedTradeAllowanceCharge */*/SpecifiedLogisticsServiceCharge",
    "is_charge": "ChargeIndicator/Indicator ChargeIndicator",
    "adjustment": "ActualAmount AppliedAmount",
    "adjustment_rate": "*/RateApplicablePercent */ApplicablePercent",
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
    "rounding": "LegalMonetaryTotal/PayableRoundingAmount",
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
    "prices": "Price",
    "unit_price": "PriceAmount",
    "base_quantity": "BaseQuantity",
    "price_adjustments": "",
    "tax_rate": "Item/ClassifiedTaxCategory/Percent",
    "amount": "LineExtensionAmount",
    "item_adjustments": "AllowanceCharge",
    "adjustments": "AllowanceCharge",
    "is_charge": "ChargeIndicator",
    "adjustment": "Amount",
    "adjustment_rate": "TaxCategory/Percent",
}
_FIGURES = ("subtotal", "charges", "allowances", "net", "total", "paid", "amount_due")


def read_en16931(root_name: str, element: Any) -> XmlInvoice:
    root = Node(element, _CII if root_name in CII_ROOTS else _UBL)
    number, date, currency = root.identity()
    figures = {name: value for name in _FIGURES if (value := root.money(name)) is not None}
    if "total" not in figures:
        raise InputError("it lacks the invoice's total.")
    # The tax may be given a second time, in the currency of the supplier's country.
    if (tax := root.money("tax", currency)) is not None:
        figures["tax"] = tax
    taxes = [each for each in root.nodes("taxes") if each.text("tax_amount", currency) or not each.text("tax_amount")]
    rounding = root.money("rounding") or ZERO
    type = CREDIT_NOTE if root_name == "CreditNote" else _TYPES.get(root.text("code"))
    adjustments = list(_adjustments(root, "adjustments"))
    return XmlInvoice(
        number=number,
        date=date,
        due_date=root.date("due_date"),
        currency=currency,
        type=type,
        supplier=root.text("supplier"),
        supplier_tax_id=min(root.texts("supplier_tax_id"), key=_is_no_vat_number, default=""),
        ibans=ibans_among(root.texts("iban")),
        figures=_with_rounding(figures, rounding),
        taxes=[TaxLine(each.number("rate"), each.money("base"), each.money("tax_amount")) for each in taxes],
        items=list(filter(None, map(_item, root.nodes("items")))),
        adjustments=adjustments,
        findings=[*_other_currencies(root, currency), *_amount_due(figures, rounding), *_sign(type, figures["total"])],
    )


def _is_no_vat_number(text: str) -> bool:
    return not re.match(r"[A-Z]{2}.*\d", text)


def _with_rounding(figures: dict[str, Decimal], rounding: Decimal) -> dict[str, Decimal]:
    """Return the figures with the total as it is to be paid. After a prepayment, only the rest was rounded."""
    if not rounding or figures.get("paid"):
        return figures
    return figures | {"unrounded": figures["total"], "rounding": rounding, "total": figures["total"] + rounding}


def _item(line: Node) -> Item | None:
    """Return the line's item, or None for a line that heads a group, or only informs."""
    amount, quantity = line.money("amount"), line.number("quantity")
    if amount is None or line.text("status") in ("GROUP", "INFORMATION"):
        return None
    item = Item(line.text("description"), amount, quantity, tax_rate=line.number("tax_rate"))
    for node in line.nodes("prices"):
        if (price := node.number("unit_price")) is not None:
            base = node.number("base_quantity") or Decimal(1)
            own = _adjustments(line, "item_adjustments")
            extra = sum_of(each.amount if each.is_charge else -each.amount for each in own)
            # Some writers repeat the quantity as the base, and still give the price of one unit.
            if base == quantity and abs(price * base + extra - amount) < abs(price + extra - amount):
                base = Decimal(1)
            # A gross price with discounts of its own is not what was charged.
            units = None if quantity is None or node.nodes("price_adjustments") else quantity / base
            return item._replace(unit_price=price if base == 1 else price / base, priced=priced(price, units, extra))
    return item


def _adjustments(parent: Node, name: str) -> Iterator[Adjustment]:
    for node in parent.nodes(name):
        if (amount := node.money("adjustment")) is not None:
            yield Adjustment(node.text("is_charge") not in ("false", "0"), amount, node.number("adjustment_rate"))


def _other_currencies(root: Node, currency: str) -> Iterator[Finding]:
    amounts = [node for name in (*_FIGURES, "rounding") for node in root.nodes(name)]
    amounts += [node for line in root.nodes("items") for node in line.nodes("amount")]
    if not root.text("tax", currency):
        amounts += root.nodes("tax")
    if others := sorted({node.element.get("currencyID", currency) for node in amounts} - {currency}):
        message = f"the invoice is in {currency}, and has amounts in {others[0][:40]}. Ask the supplier which is meant"
        yield Finding.of(Check.OTHER_CURRENCY, False, message)


def _amount_due(figures: Mapping[str, Decimal], rounding: Decimal) -> Iterator[Finding]:
    if "amount_due" in figures:
        computed = figures["total"] - figures.get("paid", ZERO) + rounding
        yield stated_sum(Check.AMOUNT_DUE, "amount due", figures["amount_due"], computed)


def _sign(type: str | None, total: Decimal) -> Iterator[Finding]:
    """By the standard, a credit note below zero is owed. Some writers mean a credit by it all the same."""
    if type == CREDIT_NOTE and total < 0:
        message = "this credit note's total is below zero, so it may be a credit or a debt. Ask the supplier which"
        yield Finding.of(Check.SIGNS, False, message)
