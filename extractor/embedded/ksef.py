"""Read an invoice of Poland's KSeF, in the structures FA(2) and FA(3)."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from ..errors import InputError
from ..validators.checks import Check
from ..validators.records import ZERO, Finding
from .model import Item, TaxLine, XmlInvoice
from .nodes import Node, Paths, ibans_among, sum_of
from .sums import priced

_RATES = {"1": (23, 22), "2": (8, 7), "3": (5,), "4": (4, 3), "5": ()}
"""The summary has a pair of fields for each of these groups of rates, and names no rate. The current one is first."""
_UNTAXED = ("6_1", "6_2", "6_3", "7", "8", "9", "10", "11")
"""These groups have a base and no tax: the zero rates, exemptions, the reverse charge and the margin schemes."""
_PATHS: Paths = {
    "supplier": "Podmiot1/DaneIdentyfikacyjne/Nazwa",
    "supplier_tax_id": "Podmiot1/PrefiksPodatnika Podmiot1/DaneIdentyfikacyjne/NIP",
    "code": "Fa/RodzajFaktury",
    "number": "Fa/P_2",
    "date": "Fa/P_1",
    "currency": "Fa/KodWaluty",
    "total": "Fa/P_15",
    "amount_due": "Fa/Rozliczenie/DoZaplaty",
    "due_date": "Fa/Platnosc/TerminPlatnosci/Termin",
    "account": "Fa/Platnosc/RachunekBankowy/NrRB",
    **{f"base_{group}": f"Fa/P_13_{group}" for group in (*_RATES, *_UNTAXED)},
    **{f"tax_{group}": f"Fa/P_14_{group}" for group in _RATES},
    "items": "Fa/FaWiersz",
    "description": "P_7",
    "quantity": "P_8B",
    "net_price": "P_9A",
    "gross_price": "P_9B",
    "discount": "P_10",
    "net_amount": "P_11",
    "gross_amount": "P_11A",
    "rate": "P_12_XII P_12",
    "is_before": "StanPrzed",
}
_FINAL = ("ROZ", "KOR_ROZ")
"""A final invoice lists the whole order, while its sums are only what the advances have left to pay."""
_MAY_LACK_ITEMS = {"ZAL": "Advance", "KOR": "Correction", "KOR_ZAL": "Correction of an advance"}
_REST = "Rest after advances"


def read_ksef(element: Any) -> XmlInvoice:
    root = Node(element, _PATHS)
    number, date, currency = root.identity()
    if (total := root.money("total")) is None:
        raise InputError("it lacks the invoice's total.")
    lines, code = root.nodes("items"), root.text("code")
    is_gross = any(line.text("gross_amount") and not line.text("net_amount") for line in lines)
    items = [item for line in lines if (item := _item(line, "gross" if is_gross else "net"))]
    taxes = list(_taxes(root, {_rate(line) for line in lines}))
    net, tax = sum_of(each.base for each in taxes), sum_of(each.amount for each in taxes)
    findings = list(_amount_due(root, total))
    if code in _FINAL and sum_of(item.amount for item in items) != (total if is_gross else net):
        message = "its items are those of the whole order, so the rows are its sums at each rate, after the advances"
        findings.append(Finding.of(Check.COVERAGE, False, message, warning=True))
        items, is_gross = _one_for_each_rate(_REST, taxes), False
    elif code in _MAY_LACK_ITEMS and not items:
        items = _one_for_each_rate(_MAY_LACK_ITEMS[code], taxes)
    return XmlInvoice(
        number=number,
        date=date,
        due_date=root.date("due_date"),
        currency=currency,
        type=None,  # A correction states the difference, so its sign says whether it is a credit.
        supplier=root.text("supplier"),
        supplier_tax_id="".join(root.texts("supplier_tax_id")),
        ibans=ibans_among(map(_with_country, root.texts("account"))),
        figures={"net": net, "tax": tax, "total": total} if taxes else {"total": total},
        taxes=taxes,
        items=items,
        is_gross=is_gross,
        findings=findings,
    )


def _item(line: Node, basis: str) -> Item | None:
    """Return the line's item, by its "net" or its "gross" figures. One that a correction takes back is negative."""
    amount, quantity, price = line.money(f"{basis}_amount"), line.number("quantity"), line.number(f"{basis}_price")
    if amount is None:
        return None
    if line.text("is_before") == "1":
        amount, quantity = amount and -amount, quantity and -quantity
    # Writers give a discount for one unit or for the line, and may have taken it off the price already.
    cost = None if line.number("discount") else priced(price, quantity)
    return Item(line.text("description"), amount, quantity, price, _rate(line), cost)


def _rate(line: Node) -> Decimal | None:
    """Return the line's rate. A code such as "zw" or "0 WDT" means that no tax is charged."""
    if not (text := line.text("rate")):
        return None
    return Decimal(text) if re.fullmatch(r"\d{1,2}(?:\.\d{1,6})?", text) else ZERO


def _taxes(root: Node, used: set[Decimal | None]) -> Iterator[TaxLine]:
    for group, rates in _RATES.items():
        base, amount = root.money(f"base_{group}"), root.money(f"tax_{group}")
        if base or amount:
            rate = min(map(Decimal, rates), key=lambda rate: rate not in used, default=None)
            yield TaxLine(rate, base or ZERO, amount or ZERO)
    for group in _UNTAXED:
        if base := root.money(f"base_{group}"):
            yield TaxLine(ZERO, base, ZERO)


def _one_for_each_rate(description: str, taxes: Sequence[TaxLine]) -> list[Item]:
    return [Item(description, tax.base or ZERO, tax_rate=tax.rate) for tax in taxes]


def _with_country(account: str) -> str:
    """Return a Polish account number as the IBAN that it is with the country's letters."""
    return f"PL{account}" if re.fullmatch(r"\d{26}", account.replace(" ", "")) else account


def _amount_due(root: Node, total: Decimal) -> Iterator[Finding]:
    if (due := root.money("amount_due")) not in (None, total):
        message = f"it asks for {due:,f} and not for its total, because of charges or deductions outside the invoice"
        yield Finding.of(Check.AMOUNT_DUE, False, message, warning=True)
