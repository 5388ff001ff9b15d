"""These are the equations of an invoice: rows to net, net and tax to total, and total to amount due."""

from collections.abc import Iterator
from decimal import Decimal

from .checks import Check
from .equations import (
    ALL_AMOUNTS,
    HUNDRED,
    Equation,
    FieldValue,
    FirstOf,
    Magnitude,
    Negative,
    Product,
    Sum,
    TaxValue,
    Term,
    or_zero,
)
from .evaluation import Evaluator
from .records import Record

_NET, _TAX, _TOTAL = FieldValue("net"), FieldValue("tax"), FieldValue("total")
_ADJUSTED_ROWS = (
    ALL_AMOUNTS,
    or_zero(FieldValue("freight")),
    or_zero(FieldValue("adjustment")),
    Negative(or_zero(FieldValue("discount"))),
)
_SETTLEMENTS = (
    Negative(or_zero(FieldValue("paid"))),
    Negative(or_zero(FieldValue("withheld"))),
    or_zero(FieldValue("brought_forward")),
    or_zero(FieldValue("due_rounding")),
)


def invoice_equations(record: Record) -> Iterator[Equation]:
    """Yield the sums that lead from the rows to the amount due. Gross rows already include their tax."""
    rows = (ALL_AMOUNTS,)
    after_tax = or_zero(FieldValue("after_tax"))
    after_net = (or_zero(_all_tax(record)), after_tax, or_zero(FieldValue("rounding")))
    yield Equation(Check.SUBTOTAL, FieldValue("subtotal"), ALL_AMOUNTS, rows)
    if record.rules.gross:
        yield Equation(Check.TOTAL, _TOTAL, Sum((*_ADJUSTED_ROWS, after_tax)), rows)
    else:
        yield Equation(Check.NET, _NET, Sum(_ADJUSTED_ROWS), rows)
        yield Equation(Check.TOTAL, _TOTAL, Sum((*_ADJUSTED_ROWS, *after_net)), rows, unless=_NET)
    yield Equation(Check.NET_PLUS_TAX, _TOTAL, Sum((_NET, *after_net)))
    yield Equation(Check.AMOUNT_DUE, FieldValue("amount_due"), Sum((_TOTAL, *_SETTLEMENTS)))


def tax_equations(record: Record) -> Iterator[Equation]:
    """Yield base times rate for each tax line, and then the sum of the lines."""
    for line in range(len(record.taxes)):
        yield Equation(
            Check.TAX_AT_RATE,
            TaxValue(line, "amount"),
            _tax_at_rate(record, line),
            tolerance=record.rules.tax_tolerance,
            name="tax at {}%",
            named_by=TaxValue(line, "rate"),
        )
    if record.taxes:
        yield Equation(Check.TAX, _TAX, _sum_of_tax_lines(record))


def tax_of(record: Record) -> Decimal | None:
    """Return all the tax: the printed sum, or else the sum over the printed rates."""
    return Evaluator(record).value(_all_tax(record))


def net_of(record: Record) -> Decimal | None:
    """Return the printed net, or else the printed subtotal if it and the tax make the total."""
    net, subtotal, tax = record.number("net"), record.number("subtotal"), tax_of(record)
    if net is None and subtotal is not None and tax is not None:
        return subtotal if subtotal + tax + (record.number("rounding") or 0) == record.number("total") else None
    return net


def _all_tax(record: Record) -> Term:
    return FirstOf((_TAX, _sum_of_tax_lines(record))) if record.taxes else _TAX


def _sum_of_tax_lines(record: Record) -> Term:
    """Return a sum that is blank unless each line's tax is printed or can be computed. A zero rate needs no base."""
    lines: list[Term] = []
    for line, tax in enumerate(record.taxes):
        amount = FirstOf((TaxValue(line, "amount"), _tax_at_rate(record, line)))
        lines.append(or_zero(amount) if tax.rate == 0 else amount)
    return Sum(tuple(lines), "tax")


def _tax_at_rate(record: Record, line: int) -> Term:
    """Return base times rate, rounded like the base. A lone rate with no base applies to the net, or to the rows."""
    rate = TaxValue(line, "rate")
    bases: list[tuple[Term, Term]] = [(TaxValue(line, "base"), HUNDRED)]
    if len(record.taxes) == 1:
        whole = Sum((HUNDRED, Magnitude(rate))) if record.rules.gross else HUNDRED
        bases += [(_NET, HUNDRED), (Sum(_ADJUSTED_ROWS, "rows"), whole)]
    return FirstOf(tuple(Product((base, rate), divisor, base, record.rules.rounding) for base, divisor in bases))
