"""Read Italy's FatturaPA. A file names the supplier once, and may have several invoices, each in a body of its own."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from ..errors import InputError
from ..evidence.invoice_facts import CREDIT_NOTE
from ..validators.checks import Check
from ..validators.records import ZERO, Finding
from .model import Adjustment, Item, Priced, TaxLine, XmlInvoice
from .nodes import CENT, Node, Paths, ibans_among, sum_of
from .sums import price_slack

_SELLER = "FatturaElettronicaHeader/CedentePrestatore/DatiAnagrafici"
_GENERAL = "DatiGenerali/DatiGeneraliDocumento"
_PATHS: Paths = {
    "supplier": f"{_SELLER}/Anagrafica/Denominazione {_SELLER}/Anagrafica/Nome {_SELLER}/Anagrafica/Cognome",
    "supplier_tax_id": f"{_SELLER}/IdFiscaleIVA/IdPaese {_SELLER}/IdFiscaleIVA/IdCodice",
    "bodies": "FatturaElettronicaBody",
    "code": f"{_GENERAL}/TipoDocumento",
    "number": f"{_GENERAL}/Numero",
    "date": f"{_GENERAL}/Data",
    "currency": f"{_GENERAL}/Divisa",
    "total": f"{_GENERAL}/ImportoTotaleDocumento",
    "rounding": f"{_GENERAL}/Arrotondamento",
    "stamp_duty": f"{_GENERAL}/DatiBollo/ImportoBollo",
    "total_discounts": f"{_GENERAL}/ScontoMaggiorazione",
    "withholdings": f"{_GENERAL}/DatiRitenuta",
    "withheld": "ImportoRitenuta",
    "funds": f"{_GENERAL}/DatiCassaPrevidenziale",
    "contribution": "ImportoContributoCassa",
    "due_date": "DatiPagamento/DettaglioPagamento/DataScadenzaPagamento",
    "iban": "DatiPagamento/DettaglioPagamento/IBAN",
    "taxes": "DatiBeniServizi/DatiRiepilogo",
    "rate": "AliquotaIVA",
    "base": "ImponibileImporto",
    "base_rounding": "Arrotondamento",
    "tax_amount": "Imposta",
    "collection": "EsigibilitaIVA",
    "items": "DatiBeniServizi/DettaglioLinee",
    "description": "Descrizione",
    "quantity": "Quantita",
    "unit_price": "PrezzoUnitario",
    "amount": "PrezzoTotale",
    "discounts": "ScontoMaggiorazione",
    "direction": "Tipo",
    "percentage": "Percentuale",
    "discount": "Importo",
}
_CREDIT_NOTE = "TD04"
_OWN_RECORDS = ("TD16", "TD17", "TD18", "TD19", "TD20", "TD21", "TD22", "TD23", "TD27", "TD28", "TD29")
"""With these a business reports tax to the state itself, as under a reverse charge. No supplier is owed their total."""
_SPLIT_PAYMENT = "S"


def read_fatturapa(element: Any) -> list[XmlInvoice]:
    root = Node(element, _PATHS)
    if not (bodies := root.nodes("bodies")):
        raise InputError("it holds no invoice.")
    supplier, tax_id = " ".join(root.texts("supplier")), "".join(root.texts("supplier_tax_id"))
    return [_invoice(body, supplier, tax_id) for body in bodies]


def _invoice(body: Node, supplier: str, tax_id: str) -> XmlInvoice:
    number, date, currency = body.identity()
    taxes = [TaxLine(each.number("rate"), each.money("base"), each.money("tax_amount")) for each in body.nodes("taxes")]
    if not taxes or any(None in tax for tax in taxes):
        raise InputError(f"the invoice {number[:40]} lacks its summary of tax, or a part of it.")
    items = list(filter(None, map(_item, body.nodes("items"))))
    adjustments = list(_adjustments(body))
    net, tax = sum_of(each.base for each in taxes), sum_of(each.amount for each in taxes)
    charges = sum_of(each.amount for each in adjustments)
    charges += _lost_in_rounding(items, net - charges)
    return XmlInvoice(
        number=number,
        date=date,
        due_date=body.date("due_date"),
        currency=currency,
        type=CREDIT_NOTE if body.text("code") == _CREDIT_NOTE else None,
        supplier=supplier,
        supplier_tax_id=tax_id,
        ibans=ibans_among(body.texts("iban")),
        figures={"charges": charges, "net": net, "tax": tax, **_total(body, net + tax)},
        taxes=taxes,
        items=items,
        adjustments=adjustments,
        findings=list(_findings(body)),
    )


def _item(line: Node) -> Item | None:
    amount, quantity, price = line.money("amount"), line.number("quantity"), line.number("unit_price")
    if amount is None:
        return None
    item = Item(line.text("description"), amount, quantity, price, line.number("rate"))
    if price is None:
        return item
    units = Decimal(1) if quantity is None else quantity
    return item._replace(priced=Priced(_discounted(price, line.nodes("discounts")) * units, price_slack(price, units)))


def _discounted(value: Decimal, discounts: Sequence[Node]) -> Decimal:
    """Return the value after each discount or surcharge in turn. An amount comes before a percentage."""
    for node in discounts:
        change = node.number("discount")
        change = value * (node.number("percentage") or ZERO) / 100 if change is None else abs(change)
        value += change if node.text("direction") == "MG" else -change
    return value


def _adjustments(body: Node) -> Iterator[Adjustment]:
    """Yield what is taxed beside the items: contributions to a pension fund, and each rate's stated rounding."""
    for nodes, name in (("funds", "contribution"), ("taxes", "base_rounding")):
        for node in body.nodes(nodes):
            if amount := node.money(name):
                yield Adjustment(True, amount, node.number("rate"))


def _lost_in_rounding(items: Sequence[Item], stated: Decimal) -> Decimal:
    """Return what the items lack of their stated sum, if their fractions of a cent explain it, and else zero."""
    fractions = sum(item.amount != item.amount.quantize(CENT) for item in items)
    rest = stated - sum_of(item.amount for item in items)
    return rest if abs(rest) <= fractions * CENT / 2 else ZERO


def _total(body: Node, taxed: Decimal) -> dict[str, Decimal]:
    """Return the total, and the figures between the tax and it.

    The supplier may bear the stamp duty or pass it on, and a discount on the whole may already be in the items. Only
    the total shows which. The format lets the total be left out, and it is then the net and the tax.
    """
    rounding, stamp_duty = body.money("rounding") or ZERO, body.money("stamp_duty") or ZERO
    discount = round(_discounted(taxed, body.nodes("total_discounts")) - taxed, 2)
    if (total := body.money("total")) is None:
        if discount:
            raise InputError("it has a discount on the whole, and no total that shows whether the items include it.")
        total = taxed + rounding
    rest = total - taxed - rounding
    further = {
        "rounding": rounding,
        "after_tax": rest if rest in (stamp_duty, discount, stamp_duty + discount) else ZERO,
    }
    return {name: value for name, value in further.items() if value} | {"total": total}


def _findings(body: Node) -> Iterator[Finding]:
    if (code := body.text("code")) in _OWN_RECORDS:
        message = f"this is a {code}, with which a business reports tax itself, and no supplier's bill. Book it by hand"
        yield Finding.of(Check.KIND, False, message)
    split = (each for each in body.nodes("taxes") if each.text("collection") == _SPLIT_PAYMENT)
    withheld = sum_of(each.money("withheld") for each in body.nodes("withholdings"))
    if withheld := withheld + sum_of(each.money("tax_amount") for each in split):
        message = f"{withheld:,f} of the total is tax that the customer pays to the state, and not to the supplier"
        yield Finding.of(Check.AMOUNT_DUE, False, message, warning=True)
