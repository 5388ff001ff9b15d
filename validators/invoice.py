"""Checks on an invoice: rows to net, net and tax to total, total to amount due."""

from collections.abc import Iterator
from decimal import Decimal

from .checks import Check
from .records import ZERO, Finding, Record, Tax, compare, rounded


def check_invoice_sums(record: Record) -> Iterator[Finding]:
    rows, everything = record.total("amount"), range(len(record.rows))
    yield from record.compare(Check.SUBTOTAL, "subtotal", rows, everything)
    net, extra = record.number("net"), (tax_of(record) or ZERO) + (record.number("rounding") or ZERO)
    if record.rules.gross:
        yield from record.compare(Check.TOTAL, "total", _adjusted_rows(record), everything)
    elif net is None:
        yield from record.compare(Check.TOTAL, "total", _adjusted_rows(record) + extra, everything)
    else:
        yield from record.compare(Check.NET, "net", _adjusted_rows(record), everything)
    if net is not None:
        yield from record.compare(Check.NET_PLUS_TAX, "total", net + extra)
    total = record.number("total")
    if total is not None:
        yield from record.compare(Check.AMOUNT_DUE, "amount_due", total - (record.number("paid") or ZERO))


def check_taxes(record: Record) -> Iterator[Finding]:
    for tax in record.taxes:
        computed = _at_rate(record, tax)
        if tax.amount is not None and computed is not None:
            yield compare(
                Check.TAX_AT_RATE,
                tax.amount,
                computed,
                tax.cell,
                name=f"tax at {tax.rate}%",
                tolerance=record.rules.tax_tolerance,
            )
    if (computed := _sum_of_rates(record)) is not None:
        yield from record.compare(Check.TAX, "tax", computed)


def tax_of(record: Record) -> Decimal | None:
    """All the tax: the printed sum, or else the sum over the printed rates."""
    printed = record.number("tax")
    return _sum_of_rates(record) if printed is None else printed


def _sum_of_rates(record: Record) -> Decimal | None:
    """None unless the tax at every rate is printed or follows from what is."""
    amounts = [
        _at_rate(record, tax) if tax.amount is None else tax.amount
        for tax in record.taxes
        if tax.rate != 0 or tax.amount
    ]
    return sum((amount or ZERO for amount in amounts), ZERO) if record.taxes and None not in amounts else None


def _adjusted_rows(record: Record) -> Decimal:
    charges = sum((record.number(name) or ZERO for name in ("freight", "adjustment")), ZERO)
    return record.total("amount") + charges - (record.number("discount") or ZERO)


def _at_rate(record: Record, tax: Tax) -> Decimal | None:
    """Base times rate, rounded to the invoice's decimals. A lone rate with no printed base applies to the net."""
    if tax.rate is None:
        return None
    base, whole = tax.base, Decimal(100)
    if base is None and len(record.taxes) == 1:
        base = record.number("net")
        if base is None:
            base, whole = _adjusted_rows(record), whole + (abs(tax.rate) if record.rules.gross else 0)
    return None if base is None else rounded(base * tax.rate / whole, base, record.rules.rounding)
