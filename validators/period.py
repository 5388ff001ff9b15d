"""The check that sums cannot make: dates against the printed period."""

import datetime
from collections.abc import Iterator, Mapping

from .records import Finding, Record, Rules, Value


def allowed_dates(fields: Mapping[str, Value], rules: Rules) -> tuple[datetime.date, datetime.date] | None:
    """The first and last day on which a row may be dated, or None if no period or statement date is printed."""
    start, end = fields.get("period_start"), fields.get("period_end") or fields.get("statement_date")
    if not isinstance(end, datetime.date):
        return None
    if not isinstance(start, datetime.date):
        start = end - datetime.timedelta(rules.span_days)
    return start - datetime.timedelta(rules.days_before), end + datetime.timedelta(rules.days_after)


def check_dates(record: Record) -> Iterator[Finding]:
    allowed = allowed_dates(record.fields, record.rules)
    if allowed is None:
        return
    first, last = allowed
    outside = [(index, row) for index, row in enumerate(record.rows) if row.date and not first <= row.date <= last]
    for index, row in outside:
        message = f"{row.date} is outside {first} to {last}"
        yield Finding("dates in period", False, message, row.date, cell=row.cells.get("date"), row=index)
    if not outside:
        yield Finding("dates in period", True, f"{first} to {last}")
