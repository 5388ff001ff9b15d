"""Settle how a document's dates are read: the order of day and month, and the calendar."""

import datetime
import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple, get_args

from ..evidence.dates import is_plausible
from ..layout.quotations import TITLE_LINES
from ..notation.dates import BUDDHIST_CENTURY, Calendar, DateFormat, PrintedDate, years_of_other_calendars
from ..notation.locales import date_parts
from .pieces import Piece
from .questions import Answers, DateOrder, Question
from .sheet import Sheet

LIKELY_YEARS = range(2005, 2041)
"""A year of two digits is first taken to be one of these."""
_HOMES: dict[Calendar, tuple[str, str]] = {
    "buddhist": ("_TH", "[ก-๛]|THB"),
    "japanese": ("_JP", "[ぁ-ヿ円]|年月日|JPY"),
}
"""Each calendar has the end of its country's locale, and an expression for that country's script and currency."""
_ORDERS: tuple[DateOrder, ...] = get_args(DateOrder)
_MONTH_NAME = re.compile("MMM|[月월]|^YYYY|ERA")


class DateReading(NamedTuple):
    languages: tuple[str, ...]
    order: DateOrder = "day-first"
    calendar: Calendar = "gregorian"

    def format_of(self, piece: Piece) -> str:
        return next((form for form in piece.formats if order_of(form) == self.order), piece.formats[0])

    def printed(self, piece: Piece) -> PrintedDate | None:
        return next(iter(_date_format(self.format_of(piece), self.languages, self.calendar).readings(piece.text)), None)

    def date(self, piece: Piece) -> datetime.date | None:
        """Return the date, if the piece prints a plausible one with its year."""
        printed = self.printed(piece)
        return (
            printed.in_year(printed.year)
            if printed and printed.year and is_plausible(printed.year, piece.text)
            else None
        )


@lru_cache(maxsize=256)
def _date_format(form: str, languages: tuple[str, ...], calendar: Calendar) -> DateFormat:
    return DateFormat([form], languages, calendar)


def order_of(form: str) -> DateOrder | None:
    """Return the order of a format whose digits could be read in another order too."""
    if _MONTH_NAME.search(form):
        return None
    letters = re.sub("TIME|WEEKDAY|[^DMY]", "", form)
    return "year-first" if letters[0] == "Y" else "day-first" if letters[0] == "D" else "month-first"


def settle_dates(
    sheet: Sheet, own: Sequence[Piece], answers: Answers, fit: Callable[[DateReading], float]
) -> tuple[DateReading, list[Question]]:
    """Return how the document's `own` dates are read. `fit` says how well a reading fits the rest of the page."""
    choices = [DateReading(sheet.languages, order) for order in _possible_orders(own, answers)]
    calendars = [_calendar(sheet, reading, own, answers) for reading in choices]
    choices = [reading._replace(calendar=calendar) for reading, (calendar, _) in zip(choices, calendars, strict=True)]
    for measure in (lambda each: _plausibility(each, own), lambda each: _votes(sheet, each, own), fit):
        scores = [measure(reading) for reading in choices] if len(choices) > 1 else [0]
        choices = [reading for reading, score in zip(choices, scores, strict=True) if score == max(scores)]
    questions = list(filter(None, [_calendar(sheet, choices[0], own, answers)[1]]))
    differing = next((piece for piece in own if len({reading.printed(piece) for reading in choices}) > 1), None)
    usual = _usual_order(answers.locale, own)
    if differing is None or any(reading.order == usual for reading in choices):
        return next((reading for reading in choices if reading.order == usual), choices[0]), questions
    meanings: dict[str, str] = {reading.order: f"it is {_in_words(reading.printed(differing))}" for reading in choices}
    doubt = f"no date shows whether {differing.text} has the day or the month first."
    return choices[0], [Question("dates", doubt, meanings), *questions]


def _possible_orders(own: Sequence[Piece], answers: Answers) -> list[DateOrder]:
    votes = Counter(order for piece in own for order in set(map(order_of, piece.formats)) if order)
    if answers.dates and (votes[answers.dates] or not votes):
        return [answers.dates]
    return [order for order in _ORDERS if votes[order] == max(votes.values(), default=0)]


def _plausibility(reading: DateReading, own: Sequence[Piece]) -> float:
    """Dates of one document lie in recent years, and in few of them."""
    years = {printed.year for piece in own if (printed := reading.printed(piece)) and printed.year}
    return (all(year in LIKELY_YEARS for year in years)) - 2 * (
        len(years) > 2 or max(years, default=0) - min(years, default=0) > 2
    )


def _votes(sheet: Sheet, reading: DateReading, own: Sequence[Piece]) -> float:
    """Return whether other dates of the same shape can be read only in this order. A sort code's year gives it away."""
    marks = {re.sub(r"[^./-]", "", piece.text)[:1] for piece in own}
    years = {printed.year for piece in own if (printed := reading.printed(piece))} - {None}
    for piece in sheet.dates:
        orders = set(map(order_of, piece.formats)) - {"year-first"}
        if (
            orders == {reading.order}
            and re.sub(r"[^./-]", "", piece.text)[:1] in marks
            and (date := reading.date(piece))
        ):
            is_near = any(abs(date.year - year) <= 1 for year in filter(None, years)) or not years
            if is_near and ("YYYY" in piece.formats[0] or "-" not in piece.text):
                return 1
    return 0


def _usual_order(locale: str | None, own: Sequence[Piece]) -> DateOrder | None:
    if locale is None:  # No country writes month.day.year.
        return (
            "day-first"
            if all(re.match(r"\d+\. ?\d+\.", piece.text) for piece in own if order_of(piece.formats[0]))
            else None
        )
    pattern = date_parts(locale)
    has_year = any("Y" in piece.formats[0] for piece in own)
    if pattern[0] == "y" and has_year:
        is_short = any(order_of(form) == "year-first" for piece in own for form in piece.formats)
        return "year-first" if is_short and not locale.endswith(("_CA", "_ZA")) else None
    return "day-first" if pattern.index("d") < pattern.index("M") else "month-first"


def _in_words(printed: PrintedDate | None) -> str:
    if printed is None:
        return "no date"
    return f"{printed.day} {datetime.date(2000, printed.month, 1):%B} {printed.year or ''}".rstrip()


def _calendar(
    sheet: Sheet, reading: DateReading, own: Sequence[Piece], answers: Answers
) -> tuple[Calendar, Question | None]:
    """Return the calendar in which the years are counted, with a question if only the user can say."""
    dated = [piece for piece in (*own, *sheet.dates) if "YY" in reading.format_of(piece) and reading.printed(piece)]
    if answers.calendar or not dated:
        return answers.calendar or "gregorian", None
    sample = dated[0]
    readings = {calendar: reading._replace(calendar=calendar).printed(sample) for calendar in get_args(Calendar)}
    years = {calendar: printed.year for calendar, printed in readings.items() if printed and printed.year}
    if str(years["gregorian"]) in sample.text:
        return "buddhist" if years["gregorian"] >= BUDDHIST_CENTURY else "gregorian", None
    text = "\n".join(line.text for line in sheet.lines[:TITLE_LINES])
    for calendar, year in years.items():
        if any(abs(year - anchor) <= 1 for anchor in years_of_other_calendars(text)):
            return calendar, None
    others = [name for name in _HOMES if 2015 <= years[name] < LIKELY_YEARS.stop]
    local = [
        name for name in others if (answers.locale or "").endswith(_HOMES[name][0]) or re.search(_HOMES[name][1], text)
    ]
    if (
        2015 <= years["gregorian"] < LIKELY_YEARS.stop
        or not others
        or (is_plausible(years["gregorian"], "") and not local)
    ):
        return "gregorian", None
    if local and not is_plausible(years["gregorian"], ""):
        return local[0], None
    meanings = {name: f"it is in {years[name]}" for name in (*local, *years) if is_plausible(years[name], "")}
    return (local or others)[0], Question("calendar", f"nothing shows in which calendar {sample.text} is.", meanings)
