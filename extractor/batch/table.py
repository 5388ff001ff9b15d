"""Lay out a batch's verdicts for the terminal: a line for each document and each account, and a summary."""

import unicodedata
from collections.abc import Iterator, Sequence

from ..books.accounts import Account
from ..books.entries import Entry
from ..books.period import Period
from ..document import EXIT_STATUS
from ..formats.verdict import printable
from .audit import Audit
from .tally import Tally

Line = tuple[str, str | None]
"""A line of a table comes with the status that decides its colour."""
HEADINGS = ("FILE", "TEMPLATE", "ACCOUNT", "SUPPLIER", "NUMBER", "PERIOD", "ROWS", "VERDICT")
ACCOUNT_HEADINGS = ("ACCOUNT", "CURRENCY", "FROM", "TO", "STATEMENTS", "OPENING", "CLOSING", "GAPS")
_FLUSH_RIGHT = ("ROWS", "STATEMENTS", "OPENING", "CLOSING")
_ONLY_IF_FILLED = ("ACCOUNT", "SUPPLIER", "NUMBER")


def table(tally: Tally) -> Iterator[Line]:
    rows = []
    for number, (audit, original) in enumerate(tally):
        is_held_back = number in tally.register.held_back
        status = "failed" if audit.output_errors or is_held_back else audit.status
        rows.append((_cells(audit, original, is_held_back), status))
    return _laid_out(HEADINGS, rows)


def accounts_table(tally: Tally, always: bool) -> Iterator[Line]:
    """Yield what is reconciled of each account. Unless `always`, it is worth a table only with a series among them."""
    accounts = tally.register.booked_accounts()
    if accounts and (always or any(len(account.statements) > 1 for account in accounts)):
        yield "", None
        period = tally.register.period
        lines = [(_account(each, period), "unchecked" if each.gaps(period) else None) for each in accounts]
        yield from _laid_out(ACCOUNT_HEADINGS, lines)


def summary(tally: Tally, passed_over: Sequence[str] = ()) -> str:
    """Return the closing line, which counts the documents by status, the warnings and the files that were not read."""
    counts = [f"{tally.statuses[status]} {status}" for status in EXIT_STATUS if tally.statuses[status]]
    text = f"{_counted(len(tally.audits), 'document')}: {', '.join(counts)}."
    if tally.notices:
        text += f" {_counted(len(tally.notices), 'warning')} about the series."
    if tally.skipped:
        text += f" {_counted(tally.skipped, 'file')} unchanged since the last run, and not read again."
    if passed_over:
        names = ", ".join([*passed_over[:3], *["and more"] * (len(passed_over) > 3)])
        text += f" {_counted(len(passed_over), 'file')} passed over, of a type that is not read: {names}."
    return text


def _laid_out(headings: Sequence[str], rows: Sequence[tuple[Sequence[str], str | None]]) -> Iterator[Line]:
    shown = [at for at, name in enumerate(headings) if name not in _ONLY_IF_FILLED or any(row[at] for row, _ in rows)]
    lines = [
        ([printable(cell).replace("\n", " ") for cell in cells], status) for cells, status in [(headings, None), *rows]
    ]
    widths = {at: max(_width(cells[at]) for cells, _ in lines) for at in shown}
    for cells, status in lines:
        gaps = {at: " " * (width - _width(cells[at])) for at, width in widths.items()}
        padded = (gap + cells[at] if headings[at] in _FLUSH_RIGHT else cells[at] + gap for at, gap in gaps.items())
        yield "  ".join(padded).rstrip(), status


def _account(account: Account, period: Period | None) -> tuple[str, ...]:
    first, last = account.statements[0].entry, max(account.statements, key=lambda each: each.span[1]).entry
    balances = ("" if balance is None else f"{balance:,f}" for balance in (first.opening, last.closing))
    gaps = ", ".join(f"{gap.start} to {gap.end}" for gap in account.gaps(period)) or "none"
    name, count = last.account or last.template or "", str(len(account.statements))
    return name, last.currency, str(account.start), str(account.end), count, *balances, gaps


def _cells(audit: Audit, original: Entry | None, is_held_back: bool) -> tuple[str, ...]:
    entry, status, corrections = audit.entry, audit.status, audit.correction_count
    period = " to ".join(str(date) for date in (entry.start, entry.end) if date)
    verdict = [f"{status} with {_counted(corrections, 'correction')}" if corrections else status]
    verdict += [_counted(audit.warning_count, "warning")] if audit.warning_count else []
    verdict += [f"copy of {original.file}"] if original else []
    verdict += [*["held back"] * is_held_back, *audit.output_errors]
    rows = "" if status == "error" else str(audit.row_count)
    is_invoice = entry.kind == "invoice"
    account, supplier = (
        "" if is_invoice else entry.account,
        entry.issuer * (is_invoice and entry.issuer != entry.template),
    )
    return entry.file, entry.template or "", account, supplier, entry.number, period, rows, ", ".join(verdict)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _width(text: str) -> int:
    """Return the text's width in terminal columns. An accent stored as its own character, as on macOS, takes none."""
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(one) in "WF") for one in text if not unicodedata.combining(one))
