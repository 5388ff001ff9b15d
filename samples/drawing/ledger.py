"""Invent a month of transactions."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from random import Random

from .expected import record
from .figures import between, total
from .marks import Record

STATEMENT_COLUMNS = ("date", "description", "amount", "balance")
CREDIT_SHARE = 0.08  # of everyday rows, while the balance is no higher than it began


@dataclass(frozen=True)
class Payee:
    """In `text`, `|` starts a new line and `#` is any digit. The bounds have the holder's sign."""

    text: str
    low: str
    high: str
    category: str = ""
    day: int | None = None  # of the period, for a payee that comes once a month; otherwise an everyday one


@dataclass(frozen=True)
class Entry:
    date: date
    lines: tuple[str, ...]
    amount: Decimal
    balance: Decimal
    category: str

    def expected(self, **printed: object) -> Record:
        """The CSV row. The balance is left out unless the layout says that it is printed."""
        values = {"date": self.date, "description": " ".join(self.lines), "amount": self.amount, "balance": None}
        return record(**values | printed)


@dataclass(frozen=True)
class Ledger:
    start: date
    end: date
    opening: Decimal
    entries: tuple[Entry, ...]

    @property
    def credits(self) -> list[Decimal]:
        return [entry.amount for entry in self.entries if entry.amount > 0]

    @property
    def debits(self) -> list[Decimal]:
        return [entry.amount for entry in self.entries if entry.amount < 0]

    @property
    def closing(self) -> Decimal:
        return self.opening + total(entry.amount for entry in self.entries)

    def fields(self, account: str) -> Record:
        return record(
            account=account,
            period_start=self.start,
            period_end=self.end,
            opening_balance=self.opening,
            closing_balance=self.closing,
        )


def months_after(month: date, count: int) -> date:
    year, index = divmod(month.year * 12 + month.month - 1 + count, 12)
    return date(year, index + 1, 1)


def period(month: date, closing_day: int | None = None) -> tuple[date, date]:
    """The statement period that ends in `month`: the calendar month, unless it has a closing day."""
    if closing_day is None:
        return month.replace(day=1), months_after(month, 1) - timedelta(1)
    return months_after(month, -1).replace(day=closing_day + 1), month.replace(day=closing_day)


def digits(rng: Random, pattern: str) -> str:
    return "".join(str(rng.randrange(10)) if character == "#" else character for character in pattern)


def invent(
    rng: Random, dates: tuple[date, date], payees: Sequence[Payee], count: int, opening: Decimal, swing: int
) -> Ledger:
    """`count` entries, oldest first. A balance `swing` below the opening is topped up, to keep it in range."""
    start, end = dates
    credits = [payee for payee in payees if payee.day is None and Decimal(payee.low) > 0]
    debits = [payee for payee in payees if payee.day is None and Decimal(payee.low) < 0]
    monthly: list[tuple[int, Payee | None]] = [(payee.day - 1, payee) for payee in payees if payee.day]
    slots = rng.sample(monthly, min(count, len(monthly)))
    slots += [(rng.randint(0, (end - start).days), None) for _ in range(count - len(slots))]

    entries, balance = [], opening
    recent: deque[Payee] = deque(maxlen=len(debits) // 2)  # nobody fills the tank three times running
    for day, payee in sorted(slots, key=lambda slot: slot[0]):
        if payee is None:
            pays_in = balance < opening - swing or (balance <= opening and rng.random() < CREDIT_SHARE)
            payee = rng.choice(credits if pays_in else [each for each in debits if each not in recent])
            recent.append(payee)
        amount = between(rng, payee.low, payee.high)
        balance += amount
        lines = tuple(digits(rng, payee.text).split("|"))
        entries.append(Entry(start + timedelta(day), lines, amount, balance, payee.category))
    return Ledger(start, end, opening, tuple(entries))
