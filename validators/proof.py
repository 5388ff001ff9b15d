"""Run every check on a record and reach its status."""

from collections.abc import Callable, Iterator

from .balances import check_closing_balance, check_money_in_and_out, check_running_balances
from .causes import explain
from .checks import UNREAD_LINES, Check
from .formulas import check_formulas
from .invoice import check_invoice_sums, check_taxes
from .period import check_dates
from .records import ZERO, Finding, Kind, Record, Status
from .totals import check_row_count, check_table_totals

Validator = Callable[[Record], Iterator[Finding]]

_COMMON: tuple[Validator, ...] = (check_table_totals, check_row_count, check_formulas)
VALIDATORS: dict[Kind, tuple[Validator, ...]] = {
    "statement": (check_running_balances, check_closing_balance, check_money_in_and_out, *_COMMON, check_dates),
    "invoice": (*_COMMON, check_invoice_sums, check_taxes),
    "table": (*_COMMON, check_dates),
}


def prove(record: Record) -> tuple[Status, tuple[Finding, ...]]:
    checked = [explain(record, finding) for check in VALIDATORS[record.rules.kind] for finding in check(record)]
    findings = (*record.faults, *checked)
    if any(finding.fails for finding in findings):
        return "failed", findings
    gap = _uncovered(record, checked) if record.rows else _unproved_emptiness(record, checked)
    gap = gap or _unanswered_warning(record, checked)
    return ("unchecked", (*findings, gap)) if gap else ("reconciled", findings)


def _uncovered(record: Record, findings: list[Finding]) -> Finding | None:
    covered = {index for finding in findings for index in finding.covers}
    # No sum can see a row of zero, so it needs no cover, as long as some sum was checked.
    bare = [
        index
        for index, row in enumerate(record.rows)
        if index not in covered and not (covered and record.rules.kind != "table" and row.amount == ZERO)
    ]
    if not bare:
        return None
    message = f"no printed balance or total covers {len(bare)} of the {len(record.rows)} rows"
    return Finding.of(Check.COVERAGE, False, message, row=bare[0])


def _unproved_emptiness(record: Record, findings: list[Finding]) -> Finding | None:
    checks = {finding.check for finding in findings}
    if record.field_cells.get("opening_balance") == record.field_cells.get("closing_balance") and record.unlabelled:
        checks.discard(Check.CLOSING_BALANCE)  # One balance, held to itself.
    nothing_moved = (
        checks & {Check.CLOSING_BALANCE, Check.ROW_COUNT, Check.NET, Check.TOTAL}
        or checks >= {Check.MONEY_IN, Check.MONEY_OUT}
        or any(figure.kind == "total" for figure in record.figures)
    )
    return (
        None
        if nothing_moved
        else Finding.of(Check.COVERAGE, False, "no rows, and no printed figure says there are none")
    )


def _unanswered_warning(record: Record, findings: list[Finding]) -> Finding | None:
    """A lost page or a stray line is harmless only if some figure would miss the rows that it may hold.

    A statement's running balances and its sections' totals hold just as well for a part of it.
    """
    if record.rules.kind != "statement" or not any(
        fault.check in (Check.PAGE_NUMBERS, *UNREAD_LINES) for fault in record.faults
    ):
        return None
    checks = {finding.check for finding in findings}
    if (
        (Check.CLOSING_BALANCE in checks and "opening_balance" in record.fields and not record.unlabelled)
        or checks >= {Check.MONEY_IN, Check.MONEY_OUT}
        or Check.ROW_COUNT in checks
    ):
        return None
    message = "rows may be missing, and no labelled opening and closing balance or sum of all rows would show it"
    return Finding.of(Check.COVERAGE, False, message)
