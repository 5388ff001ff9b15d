"""Money: choosing it, rounding it and printing it."""

import re
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal
from random import Random

ZERO = Decimal("0.00")


def cents(value: Decimal) -> Decimal:
    # Adding zero turns -0.00 into 0.00.
    return value.quantize(ZERO, ROUND_HALF_UP) + ZERO


def total(amounts: Iterable[Decimal]) -> Decimal:
    return sum(amounts, ZERO)


def between(rng: Random, low: str, high: str) -> Decimal:
    """An amount between two bounds: a round one if both are written without decimals."""
    first, last = sorted((Decimal(low), Decimal(high)))
    step = Decimal("0.01") if "." in low + high else Decimal(10)
    return cents(first + step * rng.randint(0, int((last - first) / step)))


def plain(quantity: Decimal) -> str:
    return f"{quantity.normalize():f}"


def english(value: Decimal) -> str:
    return f"{value:,.2f}"


def dollars(value: Decimal) -> str:
    return f"{'-' if value < 0 else ''}${english(abs(value))}"


def german(value: Decimal) -> str:
    return english(value).translate(str.maketrans(",.", ".,"))


def indian(value: Decimal) -> str:
    """Thousands, then lakhs and crores: 1,23,456.00."""
    return re.sub(r"(\d)(?=(\d\d)*\d{3}\.)", r"\1,", f"{value:.2f}")
