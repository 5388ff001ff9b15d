"""A period is the days that the user's books are for: a year, a quarter, a month, or any first and last day."""

import calendar
import datetime
import re
from typing import NamedTuple

from ..errors import ProofsumError

_NAMED = re.compile(r"([0-9]{4})(?:-(?:Q([1-4])|([0-9]{1,2})))?", re.IGNORECASE)
_DAYS = re.compile(r"([0-9]{4}-[0-9]{2}-[0-9]{2}) *(?:\.\.+|…) *([0-9]{4}-[0-9]{2}-[0-9]{2})")
FIRST_YEAR, LAST_YEAR = 1900, 2999


class Period(NamedTuple):
    start: datetime.date
    end: datetime.date

    def holds(self, day: datetime.date) -> bool:
        return self.start <= day <= self.end

    def meets(self, start: datetime.date, end: datetime.date) -> bool:
        return start <= self.end and self.start <= end

    def nearest(self, day: datetime.date) -> datetime.date:
        return min(max(day, self.start), self.end)


def read_period(text: str) -> Period:
    try:
        period = _period(text.strip())
    except ValueError as error:
        raise _refusal(text, ", since there is no such day or month") from error
    if period and period.end < period.start:
        raise _refusal(text, ", since it ends before it begins")
    if period and period.start.year >= FIRST_YEAR and period.end.year <= LAST_YEAR:
        return period
    raise _refusal(text)


def _refusal(text: str, cause: str = "") -> ProofsumError:
    return ProofsumError(
        f"{text!r} is no period{cause}. Give --period a year, a quarter, a month, or the first and last day, as in "
        "2025, 2025-Q2, 2025-03 or 2025-04-06..2026-04-05."
    )


def _period(text: str) -> Period | None:
    if days := _DAYS.fullmatch(text):
        return Period(*map(datetime.date.fromisoformat, days.groups()))
    if not (named := _NAMED.fullmatch(text)):
        return None
    year, quarter, month = named.groups()
    first, last = (3 * int(quarter) - 2, 3 * int(quarter)) if quarter else (int(month),) * 2 if month else (1, 12)
    return Period(datetime.date(int(year), first, 1), end_of_month(datetime.date(int(year), last, 1)))


def end_of_month(day: datetime.date) -> datetime.date:
    return day.replace(day=calendar.monthrange(day.year, day.month)[1])
