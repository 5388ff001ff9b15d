"""Gather the evidence for a document's dates: their calendar, their year, and the order of day and month."""

import datetime
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from ..layout.lines import Line, text_of
from ..notation.dates import NamedMonth, find_month, years_of_other_calendars
from ..templating.model import Template
from ..validators.checks import Check
from ..validators.records import Cell, Finding, Record
from ..vocabulary.meanings import Meaning
from ..vocabulary.phrases import has_phrase
from .clues import Claim, Clue, claim, objection
from .places import LABEL_WORDS, Places

LAST_YEAR = 2055
"""A later year is a misreading, or is counted in another calendar: 56 is the Buddhist way to write 2013."""
FIRST_YEAR, FIRST_SHORT_YEAR = 1900, 1985
"""These are the earliest years that may be meant by four digits and by two. The Buddhist 70 is 2027, not 1970."""
MONTH_REACH_DAYS = 62
"""Some row lies within this many days of the month in a statement's title, whichever day its cycle ends on."""
_OWN_DATES = ("period_end", "period_start", "statement_date", "date", "due_date")
_DAY_AND_MONTH = re.compile(r"(\d\d?)[./-](\d\d?)(?:[./-]\d+)?")
_CALENDARS = 'Check the year, or give the template a "calendar"'


class _Dated(NamedTuple):
    cell: Cell
    date: datetime.date


def dates_claim(places: Places, record: Record, template: Template) -> Claim | None:
    """A table's dates may be anything, such as birthdays, so only statements and invoices make this claim."""
    own, rows = _own_dates(record), _outer_rows(record) if template.kind == "statement" else []
    if template.kind == "table" or not own + rows:
        return None
    years = [*_implausible(own + rows), *_in_other_calendars(places, own + rows)]
    months = list(_titles_month(places, template, rows)) if "period_start" not in record.fields else []
    first, last = (pick(each.date for each in rows or own) for pick in (min, max))
    fault = (
        objection(Check.DATES, years, f"and the dates are read as in {last.year}. {_CALENDARS}")
        or objection(Check.DATES, months, f'and the last row is read as {last}. Read that month as the "period"')
        or _unproved_order(template, own + rows)
    )
    printed = [Clue(cell, "gives the year", 1) for cell, date in own + rows if str(date.year) in cell.text]
    clues = [*printed[:1], *years, *months]
    value = f"{first} to {last}" if first != last else str(first)
    return claim("dates", value, template, clues, bool(clues), fault)


def is_plausible(year: int, text: str) -> bool:
    """Return whether a statement or an invoice may be dated in this year, which was read from the text."""
    return (FIRST_YEAR if str(year) in text else FIRST_SHORT_YEAR) <= year <= LAST_YEAR


def _own_dates(record: Record) -> list[_Dated]:
    found = ((record.field_cells.get(name), record.fields.get(name)) for name in _OWN_DATES)
    return [_Dated(cell, date) for cell, date in found if cell and isinstance(date, datetime.date)]


def _outer_rows(record: Record) -> list[_Dated]:
    """Return the earliest and the latest of the rows' dates."""
    dated = {row.date: row for row in reversed(record.rows)}
    dates = sorted(filter(None, dated))
    return [_Dated(cell, date) for date in dates[:1] + dates[1:][-1:] if (cell := dated[date].cells.get("date"))]


def _implausible(dates: Sequence[_Dated]) -> Iterator[Clue]:
    # A date that prints no year has it from another, so one that prints it in full vouches for both.
    vouched = {date.year for cell, date in dates if is_plausible(date.year, cell.text)}
    for cell, date in dates:
        if date.year not in vouched and not isinstance(cell.stored, datetime.date):
            yield Clue(cell, f"cannot be a date in {date.year}", -1)
            return


def _in_other_calendars(places: Places, dates: Sequence[_Dated]) -> Iterator[Clue]:
    """Yield a clue if a year above the rows is printed with its Japanese era, or in full in the Buddhist calendar."""
    clues = [
        Clue(line.cell(phrase), f"is in {year}", 1 if any(abs(date.year - year) <= 1 for _, date in dates) else -1)
        for line in places.front
        for phrase in line.phrases
        for year in years_of_other_calendars(text_of(phrase))
    ]
    yield from sorted(clues, key=lambda clue: -clue.weight)[:1]


class TitleMonth(NamedTuple):
    """A month that is printed with no day, and the words before it or, failing those, after it."""

    cell: Cell
    month: NamedMonth
    label: str

    def names_period(self, meaning: Callable[[str], Meaning]) -> bool:
        """Return whether the label is a statement's title or the label of its period."""
        named = has_phrase(self.label, "statement_title") or has_phrase(self.label, "month_label")
        other = any(has_phrase(self.label, topic) for topic in ("sales_pitch", "print_date"))
        return named and not other and not meaning(self.label).has("start", "aside", "due")


def title_months(lines: Iterable[Line], languages: tuple[str, ...]) -> Iterator[TitleMonth]:
    """Yield each month that a phrase short enough for a title names."""
    for line in lines:
        for at, phrase in enumerate(line.phrases):
            if len(phrase) <= LABEL_WORDS and (month := find_month(text_of(phrase), languages)):
                beside = text_of(line.phrases[at - 1]) if at else ""
                yield TitleMonth(line.cell(phrase), month, month.before or month.after or beside)


def _titles_month(places: Places, template: Template, rows: Sequence[_Dated]) -> Iterator[Clue]:
    found = title_months(places.front, (places.language, *template.languages, "en")) if rows else iter(())
    for cell, month, _ in (each for each in found if each.names_period(places.meaning)):
        first_day, reach = month.first_day, datetime.timedelta(MONTH_REACH_DAYS)
        agrees = first_day - reach <= rows[-1].date and rows[0].date <= first_day + reach
        # A year that is printed on the row itself outweighs a title.
        if agrees or str(rows[-1].date.year) not in rows[-1].cell.text:
            yield Clue(cell, "names the statement's month", 1 if agrees else -1)
        return


def _unproved_order(template: Template, dates: Sequence[_Dated]) -> Finding | None:
    """Return a finding if the template wants the order of day and month proved, and no date proves it."""
    if not template.rules.prove_order:
        return None
    numeric = [each for each in dates if _DAY_AND_MONTH.fullmatch(each.cell.text)]
    doubtful = [cell for cell, date in numeric if date.day != date.month]
    if not doubtful or any(date.day > 12 for _, date in numeric):
        return None
    message = (
        f"no date shows whether {doubtful[0].text!r} has the day or the month first. "
        'Copy the template, check its "dates" and "currency", and remove "prove_order"'
    )
    return Finding.of(Check.DATES, False, message, cell=doubtful[0])
