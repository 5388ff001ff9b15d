"""These records hold what an invoice's XML states, whatever its syntax."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple, Self

from ..validators.records import Finding


class Priced(NamedTuple):
    """This is what an item comes to by its quantity, its price and its own discounts."""

    amount: Decimal
    slack: Decimal
    """The stated amount may differ by this much, because the stated price is rounded."""


class Item(NamedTuple):
    description: str
    amount: Decimal
    quantity: Decimal | None = None
    unit_price: Decimal | None = None
    """This is the price of one unit, even where the XML prices a hundred."""
    tax_rate: Decimal | None = None
    priced: Priced | None = None


class TaxLine(NamedTuple):
    rate: Decimal | None
    base: Decimal | None
    amount: Decimal | None


class Adjustment(NamedTuple):
    """This is a discount or a charge on the whole invoice, with the rate at which it is taxed."""

    is_charge: bool
    amount: Decimal
    tax_rate: Decimal | None


@dataclass(frozen=True)
class XmlInvoice:
    number: str
    date: datetime.date
    due_date: datetime.date | None
    currency: str
    type: str | None
    """This is None where the code leaves it to the title and to the total's sign."""
    supplier: str
    supplier_tax_id: str
    ibans: Sequence[str]
    figures: Mapping[str, Decimal]
    """The total is always among these."""
    taxes: Sequence[TaxLine]
    items: Sequence[Item]
    """The smallest profiles have no items."""
    adjustments: Sequence[Adjustment] = ()
    is_gross: bool = False
    """The items' amounts include their tax."""
    findings: Sequence[Finding] = ()
    """These come from the rules of its own syntax. They count where there is no page to hold the XML to."""

    def negated(self) -> Self:
        """Return the invoice with the other signs. The XML of a credit note is positive, and its page may not be."""
        return replace(
            self,
            figures={name: -value for name, value in self.figures.items()},
            taxes=[TaxLine(rate, base and -base, amount and -amount) for rate, base, amount in self.taxes],
            items=[item._replace(amount=-item.amount) for item in self.items],
            adjustments=[each._replace(amount=-each.amount) for each in self.adjustments],
        )
