"""Name the likely cause of a failed sum, where arithmetic shows it."""

from dataclasses import replace

from .checks import MISSING_PAGES, UNREAD_LINES
from .records import Finding, Record


def explain(record: Record, finding: Finding) -> Finding:
    """Return the finding with its likely cause filled in, if it is a sum that fails."""
    return replace(finding, cause=_cause(record, finding)) if finding.fails and finding.difference else finding


def _cause(record: Record, finding: Finding) -> str:
    difference = finding.difference or 0
    for fault in record.faults:
        if fault.check in UNREAD_LINES and fault.cell and fault.printed in (difference, -difference):
            return f"That is the amount on an unread line of page {fault.cell.page}: {fault.cell.text!r}."
    amounts = [(index + 1, record.rows[index].amount) for index in finding.covers]
    for number, amount in amounts:
        if amount is None and record.rules.kind != "table":
            return f"The amount of row {number} could not be read."
    for number, amount in amounts:
        if amount and difference == -2 * amount:
            return f"That is twice the amount of row {number}. Is its sign right?"
    for number, amount in amounts:
        if amount and difference == -amount:
            return f"That is the amount of row {number}. Is it printed twice, or no row at all?"
    return next((f"Is a page missing? {fault.message}" for fault in record.faults if fault.check in MISSING_PAGES), "")
