"""Check the sums that an invoice's XML states beyond those of any invoice. With no page, only they show a change."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from ..notation.currencies import decimals_of
from ..validators.checks import Check
from ..validators.records import ZERO, Finding
from .model import Priced, XmlInvoice

ITEM_ROUNDING = 2
"""In the currency's smallest unit. An item's amount may be this far from its quantity times its price."""
_COARSEST_PRICE = -2
"""A price that is written as 5 or as 5.0 is taken to be exact to two decimals."""


def stated_sum(
    check: Check, name: str, stated: Decimal, computed: Decimal, tolerance: Decimal = ZERO, row: int | None = None
) -> Finding:
    passed = abs(stated - computed) <= tolerance
    return Finding.of(check, passed, name=name, printed=stated, computed=computed, tolerance=tolerance, row=row)


def price_slack(price: Decimal, units: Decimal) -> Decimal:
    """Return how far so many units can be from their true cost, if the price was rounded at its last digit."""
    return abs(units) * Decimal("0.5").scaleb(min(int(price.normalize().as_tuple().exponent), _COARSEST_PRICE))


def priced(price: Decimal | None, units: Decimal | None, extra: Decimal = ZERO) -> Priced | None:
    return None if price is None or units is None else Priced(price * units + extra, price_slack(price, units))


def tax_tolerance(invoice: XmlInvoice) -> Decimal:
    """Return how far tax that is rounded item by item may drift from that on their sum."""
    return Decimal(max(2, len(invoice.items) // 2)).scaleb(-decimals_of(invoice.currency))


def further_sums(invoice: XmlInvoice) -> Iterator[Finding]:
    yield from _prices(invoice)
    yield from _bases(invoice)


def _prices(invoice: XmlInvoice) -> Iterator[Finding]:
    """Yield each item that is not its quantity times its price. The sums prove its sign, so that is left out."""
    places = decimals_of(invoice.currency)
    for row, item in enumerate(invoice.items):
        if item.priced:
            computed = _rounded(item.priced.amount, places).copy_sign(item.amount)
            tolerance = _rounded(item.priced.slack, places) + Decimal(ITEM_ROUNDING).scaleb(-places)
            finding = stated_sum(Check.EMBEDDED_XML, "quantity times price", item.amount, computed, tolerance, row)
            if finding.fails:
                yield finding


def _rounded(value: Decimal, places: int) -> Decimal:
    """Round by formatting, since `quantize` raises for a product of more digits than any true amount has."""
    return Decimal(f"{value:.{places}f}")


def _bases(invoice: XmlInvoice) -> Iterator[Finding]:
    """Hold each rate's base to the items, discounts and charges that have the rate, if all of them state one."""
    parts = [(item.tax_rate, item.amount) for item in invoice.items]
    parts += [(each.tax_rate, each.amount if each.is_charge else -each.amount) for each in invoice.adjustments]
    if not (invoice.items and invoice.taxes) or any(tax.base is None for tax in invoice.taxes):
        return
    # What is not taxed at all states no rate, on the item and in the summary.
    if any(rate is None for rate, _ in parts) and all(tax.rate for tax in invoice.taxes):
        return
    if any(tax.rate is None and tax.amount for tax in invoice.taxes):
        return
    stated: dict[Decimal, Decimal] = defaultdict(Decimal)
    computed: dict[Decimal, Decimal] = defaultdict(Decimal)
    for rate, base, tax in invoice.taxes:
        stated[rate or ZERO] += (base or ZERO) + ((tax or ZERO) if invoice.is_gross else ZERO)
    for rate, amount in parts:
        computed[rate or ZERO] += amount
    for rate in sorted({*stated, *computed}):
        name = f"the sum taxed at {rate.normalize():f}%"
        yield stated_sum(Check.EMBEDDED_XML, name, stated[rate], computed[rate], tax_tolerance(invoice))
