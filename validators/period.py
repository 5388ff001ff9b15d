"""Check the rows' dates against the printed period, which no sum can do."""

import datetime
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal

from .checks import Check
from .records import Finding, Record, Rules, Value

_INSTALMENT = re.compile(r"(?<![\d/.,])(\d\d?) ?(?:/|of|de|di|von|van|sur) ?(\d\d?)(?![\d/]|[.,]\d)", re.IGNORECASE)
SHORTEST_MONTH, LONGEST_MONTH = 28, 31


def allowed_dates(fields: Mapping[str, Value], rules: Rules) -> tuple[datetime.date, datetime.date] | None:
    """Return the first and last day on which a row may be dated, or None if no period or date is printed."""
    start, end = fields.get("period_start"), fields.get("period_end") or fields.get("statement_date")
    if not isinstance(end, datetime.date):
        if not isinstance(start, datetime.date):
            return None
        end = days_from(start, rules.span_days)
    if not isinstance(start, datetime.date):
        start = days_from(end, -rules.span_days)
    return days_from(start, -rules.days_before), days_from(end, rules.days_after)


def instalment_dates(
    description: str, period: tuple[datetime.date, datetime.date]
) -> Iterator[tuple[datetime.date, datetime.date]]:
    """Yield the first and last day on which a purchase was made, if the row is its instalment, such as 8 of 10."""
    for number in instalment_numbers(description):
        yield days_from(period[0], -number * LONGEST_MONTH), days_from(period[1], (1 - number) * SHORTEST_MONTH)


def instalment_numbers(text: str) -> list[int]:
    """Return the number of each instalment after the first that the text may name, such as the 8 of "08/10"."""
    return [int(number) for number, count in _INSTALMENT.findall(text) if 1 < int(number) <= int(count)]


def printed_year(fields: Mapping[str, Value]) -> tuple[datetime.date, datetime.date] | None:
    """Return the first and last day of the printed year, or None if no year is printed."""
    year = fields.get("year")
    if not (isinstance(year, Decimal) and datetime.MINYEAR <= year <= datetime.MAXYEAR):
        return None
    return datetime.date(int(year), 1, 1), datetime.date(int(year), 12, 31)


def days_from(date: datetime.date, days: int) -> datetime.date:
    """Return the date so many days later, stopping at the ends of the calendar."""
    return datetime.date.fromordinal(min(max(date.toordinal() + int(days), 1), datetime.date.max.toordinal()))


def check_dates(record: Record) -> Iterator[Finding]:
    """Yield a finding for each row that is dated outside the period, or one that passes for them all."""
    allowed = allowed_dates(record.fields, record.rules)
    if allowed is None:
        yield from _check_year(record)
        return
    first, last = allowed
    if first > last:
        message = f"the period runs backwards, from {first} to {last}"
        yield Finding.of(
            Check.DATES_IN_PERIOD, False, message, cell=record.field_cells.get("period_start"), field="period_start"
        )
        return
    outside = [
        (index, row)
        for index, row in enumerate(record.rows)
        if (date := row.date)
        and not first <= date <= last
        and not any(start <= date <= end for start, end in instalment_dates(row.description, allowed))
    ]
    for index, row in outside:
        message = f"{row.date} is outside {first} to {last}"
        yield Finding.of(
            Check.DATES_IN_PERIOD,
            False,
            message,
            printed=row.date,
            cell=row.cells.get("date"),
            row=index,
            column="date",
        )
    if not outside:
        yield Finding.of(Check.DATES_IN_PERIOD, True, f"{first} to {last}")


def _check_year(record: Record) -> Iterator[Finding]:
    """A year alone dates the rows only if their period cannot have run into the next one."""
    year, dates = printed_year(record.fields), [row.date for row in record.rows if row.date]
    if year and dates:
        latest = days_from(min(dates), record.rules.span_days + record.rules.days_before)
        passed = year[0] <= min(dates) and max(dates) <= latest <= year[1]
        message = str(year[0].year) if passed else "only a year is printed, and the rows may lie in two. Add the period"
        yield Finding.of(Check.DATES_IN_YEAR, passed, message, cell=record.field_cells.get("year"), field="year")
