"""Checks on a statement's balances and its money in and out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import dropwhile

from .checks import Check
from .records import ZERO, Cell, Figure, Finding, Record, compare


def check_closing_balance(record: Record) -> Iterator[Finding]:
    """With no opening balance, the sum starts from the first balance in the table."""
    start = record.number("opening_balance")
    rows: Sequence[int] = range(len(record.rows))
    if start is None:
        steps = list(dropwhile(lambda step: step[1] is None, printed_balances(record)))
        start, rows = steps[0][1] if steps else None, [index for index, _, _ in steps[1:] if index is not None]
    if start is not None:
        yield from record.compare(Check.CLOSING_BALANCE, "closing_balance", start + record.total("amount", rows), rows)


def check_money_in_and_out(record: Record) -> Iterator[Finding]:
    """A row counts on the side it is printed on, so a reversal in the debit column lowers money out."""
    for side, column, sign in (("in", "credit", 1), ("out", "debit", -1)):
        if f"money_{side}" not in record.fields and f"count_{side}" not in record.fields:
            continue
        amounts = {
            index: amount
            for index, row in enumerate(record.rows)
            if (amount := row.number(column if column in row.values else "amount"))
            and (column in row.values or amount * sign > 0)
        }
        yield from record.compare(Check(f"money_{side}"), f"money_{side}", sum(amounts.values(), ZERO), list(amounts))
        yield from record.compare(Check(f"count_of_money_{side}"), f"count_{side}", Decimal(len(amounts)))


def check_running_balances(record: Record) -> Iterator[Finding]:
    """Follow the balance from one printed figure to the next, so that one fault gives one finding."""
    balance = record.number("opening_balance")
    # After a break, either a row or the printed balance was wrong. The next balance may follow from either.
    slip = ZERO
    since: list[int] = []
    proved: list[int] = []
    last: Finding | None = None
    for index, printed, cell in printed_balances(record):
        if index is not None:
            since.append(index)
        if printed is None:
            continue
        if balance is not None:
            computed = balance + record.total("amount", since)
            check = Check.CARRIED_FIGURE if index is None else Check.RUNNING_BALANCE
            if printed in (computed, computed - slip):
                proved += since
                slip, last = ZERO, compare(Check.RUNNING_BALANCE, printed, printed, cell, column="balance")
            else:
                slip = printed - computed
                yield compare(check, printed, computed, cell, since, row=index, column="balance")
        balance, since = printed, []
    if last:
        yield replace(last, covers=proved)


def printed_balances(record: Record) -> list[tuple[int | None, Decimal | None, Cell | None]]:
    """Rows (by index) and carried figures (no index) with their printed balances, oldest first."""
    carried: dict[int, list[Figure]] = {}
    for figure in record.figures:
        if figure.kind == "carried":
            carried.setdefault(figure.position, []).append(figure)
    steps: list[tuple[int | None, Decimal | None, Cell | None]] = []
    for index in range(len(record.rows) + 1):
        steps += [(None, figure.value, figure.cell) for figure in carried.get(index, ())]
        if index < len(record.rows):
            row = record.rows[index]
            steps.append((index, row.balance, row.cells.get("balance")))
    return steps[::-1] if record.rules.newest_first else steps
