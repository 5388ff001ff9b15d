"""Invent the items of an invoice."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from random import Random

from .expected import record
from .figures import cents, plain
from .marks import Record

INVOICE_COLUMNS = ("number", "date", "description", "quantity", "unit", "unit_price", "amount")


@dataclass(frozen=True)
class Product:
    text: str  # `|` starts a new line
    unit: str
    price: str
    step: str = "1"  # it is sold in multiples of this
    tax_rate: int = 0


@dataclass(frozen=True)
class Item:
    product: Product
    quantity: Decimal
    discount: int = 0  # percent

    @property
    def lines(self) -> list[str]:
        return self.product.text.split("|")

    @property
    def price(self) -> Decimal:
        return Decimal(self.product.price)

    @property
    def amount(self) -> Decimal:
        return cents(self.quantity * self.price * (100 - self.discount) / 100)

    def expected(self, number: str, issued: date) -> Record:
        return record(
            number=number,
            date=issued,
            description=" ".join(self.lines),
            quantity=plain(self.quantity),
            unit=self.product.unit,
            unit_price=self.price,
            amount=self.amount,
        )


def order(rng: Random, products: Sequence[Product], count: int, discounts: Sequence[int] = (0,)) -> list[Item]:
    """`count` items. No product comes again until every one has come."""
    chosen: list[Product] = []
    while len(chosen) < count:
        chosen += rng.sample(products, len(products))
    return [Item(each, Decimal(each.step) * rng.randint(1, 12), rng.choice(discounts)) for each in chosen[:count]]
