"""Sum the books up: each account by month, and the tax on purchases by quarter and rate."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from ..document import Document
from ..validators.records import ZERO
from .entries import DAY
from .period import end_of_month
from .purchases import purchase_of, taxes_by_rate
from .statements import balances, by_account, period_of, transactions


class Month(NamedTuple):
    """This is one month of one account. Money out is negative, and a balance that is not printed is None."""

    account: str
    currency: str
    month: str
    opening: Decimal | None
    money_in: Decimal
    money_out: Decimal
    closing: Decimal | None


class TaxAtRate(NamedTuple):
    """This is one quarter's tax at one rate. The rate is None where invoices print none."""

    period: str
    currency: str
    rate: Decimal | None
    net: Decimal
    tax: Decimal


def months(documents: Sequence[Document]) -> Iterator[Month]:
    """Yield each month that an account's statements cover, wholly or in part."""
    for account, statements in by_account(documents).items():
        found: dict[str, Month] = {}
        for part in (each for statement in statements for each in _months_of(statement)):
            earlier = found.setdefault(part.month, part._replace(money_in=ZERO, money_out=ZERO))
            money_in, money_out = earlier.money_in + part.money_in, earlier.money_out + part.money_out
            found[part.month] = earlier._replace(money_in=money_in, money_out=money_out, closing=part.closing)
        name = account.number or account.template
        yield from (found[month]._replace(account=name, currency=account.currency) for month in sorted(found))


def _months_of(statement: Document) -> Iterator[Month]:
    period, both = period_of(statement), balances(statement)
    amounts: dict[datetime.date, list[Decimal]] = defaultdict(list)
    for date, amount, _ in transactions(statement):
        amounts[end_of_month(period.nearest(date))].append(amount)
    balance, day = both and both[0], period.start
    nought = 0 * (balance or next((each[0] for each in amounts.values()), ZERO)) + 0  # It has the usual decimals.
    while True:
        last = end_of_month(day)
        money_in, money_out = (sum((each for each in amounts[last] if each * way > 0), nought) for way in (1, -1))
        closing = None if balance is None else balance + money_in + money_out
        yield Month("", "", last.isoformat()[:7], balance, money_in, money_out, closing)
        if last >= period.end:
            return
        balance, day = closing, last + DAY


def tax_by_quarter(purchases: Iterable[Document]) -> list[TaxAtRate]:
    """Return the net and the tax of the purchases, in which a credit note is negative."""
    sums: dict[tuple[str, str, Decimal | None], tuple[Decimal, Decimal]] = {}
    for invoice in purchases:
        quarter = f"{invoice.date.year}-Q{(invoice.date.month + 2) // 3}" if invoice.date else ""
        for rate, net, tax in _at_each_rate(invoice):
            before = sums.get(key := (quarter, invoice.currency or "", rate), (0 * net + 0,) * 2)
            sums[key] = before[0] + net, before[1] + tax
    lines = (TaxAtRate(*key, *figures) for key, figures in sums.items())
    return sorted(lines, key=lambda each: (each.period, each.currency, each.rate is None, each.rate or 0))


def _at_each_rate(invoice: Document) -> Iterator[tuple[Decimal | None, Decimal, Decimal]]:
    """Yield each printed rate with its base and tax. The rest of the net is untaxed if those are all of the tax."""
    sign, net, tax, _ = purchase_of(invoice)
    fields, tax = {name: sign * value for name, value in taxes_by_rate(invoice).items()}, tax or ZERO
    rates = [name.removeprefix("tax_") for name in fields if "base" not in name]
    for rate in rates:
        base = fields.get(f"tax_base_{rate}", net if len(rates) == 1 and fields[f"tax_{rate}"] == tax else None)
        if base is not None:
            yield Decimal(rate), base, fields[f"tax_{rate}"]
            net, tax = net - base, tax - fields[f"tax_{rate}"]
    if net or tax:
        yield None if tax else ZERO, net, tax
