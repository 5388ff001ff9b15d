"""Run every check on a record and reach its status."""

from collections.abc import Callable, Iterable

from .balances import balance_equations, money_in_and_out_equations, oldest_rows
from .causes import explain
from .checks import MISSING_PAGES, UNREAD_LINES, Check
from .equations import BalanceChain, Equation
from .evaluation import Evaluator
from .formulas import formula_equations
from .invoice import invoice_equations, tax_equations
from .period import check_dates
from .records import ZERO, Finding, Kind, Record, Status
from .totals import table_equations

EQUATIONS: dict[Kind, tuple[Callable[[Record], Iterable[Equation | BalanceChain]], ...]] = {
    "statement": (balance_equations, money_in_and_out_equations, table_equations, formula_equations),
    "invoice": (table_equations, formula_equations, invoice_equations, tax_equations),
    "table": (table_equations, formula_equations),
}
"""These functions state all the arithmetic. The review page receives what they yield."""

VALIDATORS: dict[Kind, tuple[Callable[[Record], Iterable[Finding]], ...]] = {
    "statement": (check_dates,),
    "invoice": (),
    "table": (check_dates,),
}
"""These functions make the checks that are not arithmetic."""

_PROOFS_OF_ALL_ROWS = (
    {Check.MONEY_IN, Check.MONEY_OUT},
    {Check.COUNT_OF_MONEY_IN, Check.COUNT_OF_MONEY_OUT},
    {Check.ROW_COUNT},
)
"""Each of these sets of checks would miss even rows that cancel out."""


def equations_of(record: Record) -> list[Equation | BalanceChain]:
    """Return every equation that the record is held to, in the order of their findings."""
    return [equation for state in EQUATIONS[record.rules.kind] for equation in state(record)]


def prove(record: Record) -> tuple[Status, tuple[Finding, ...]]:
    """Return the record's status and all its findings, beginning with the faults in reading it."""
    evaluator = Evaluator(record)
    checked = [explain(record, finding) for one in equations_of(record) for finding in evaluator.findings(one)]
    checked += [finding for check in VALIDATORS[record.rules.kind] for finding in check(record)]
    findings = (*record.faults, *checked)
    if any(finding.fails for finding in findings):
        return "failed", findings
    gap = _uncovered(record, checked) if record.rows else _unproved_emptiness(record, checked)
    gap = gap or _unanswered_warning(record, checked)
    return ("unchecked", (*findings, gap)) if gap else ("reconciled", findings)


def _uncovered(record: Record, findings: list[Finding]) -> Finding | None:
    covered = {index for finding in findings for index in finding.covers}
    if covered and record.rules.trusts_oldest_row:
        covered.update(oldest_rows(record))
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

    A statement's running balances and its sections' totals hold just as well for a part of it. Where pages are missing
    from an open table, so do its opening and closing balances, because the lost rows may cancel out.
    """
    warned = {fault.check for fault in record.faults}
    if record.rules.kind != "statement" or warned.isdisjoint(MISSING_PAGES | UNREAD_LINES):
        return None
    checks = {finding.check for finding in findings}
    if any(checks >= proof for proof in _PROOFS_OF_ALL_ROWS):
        return None
    if Check.OPEN_TABLE in warned:
        message = "pages are missing, and no count of rows or sum of money in and out shows that they held no rows"
        return Finding.of(Check.COVERAGE, False, f"{message}. Get the whole statement")
    if Check.CLOSING_BALANCE in checks and "opening_balance" in record.fields and not record.unlabelled:
        return None
    message = "rows may be missing, and no labelled opening and closing balance or sum of all rows would show it"
    return Finding.of(Check.COVERAGE, False, message)
