"""Settle the calendar in which a file counts its years."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import cast, get_args

from ..evidence.dates import is_plausible
from ..judgement.questions import Question
from ..layout.quotations import TITLE_LINES
from ..notation.dates import BUDDHIST_CENTURY, Calendar, years_of_other_calendars
from ..relations.pieces import Piece
from .example import Example

CALENDARS: tuple[Calendar, ...] = get_args(Calendar)
OLDEST_LIKELY = 2015
"""In a country with a calendar of its own, a short year that would be earlier than this may be in that calendar."""
NEWEST_LIKELY = 2040
"""So may one that would be later than this."""
_HOMES: dict[Calendar, tuple[str, str]] = {
    "buddhist": ("_TH", "[ก-๛]|THB"),
    "japanese": ("_JP", "[ぁ-ヿ円]|年月日|JPY"),
}
"""Each calendar has the end of its country's locale, and an expression for that country's script and currency."""


def settle_calendar(
    example: Example, dates: Sequence[Piece], year_in: Callable[[Piece, Calendar], int | None]
) -> Calendar:
    """Return the calendar of the dates. `year_in` gives the Gregorian year that a date has in a calendar."""
    printed = {date: year for date in dates if "YY" in date.formats[0] and (year := year_in(date, "gregorian"))}
    if not printed:
        return example.answers.calendar or "gregorian"
    ((usual, _),) = Counter(printed.values()).most_common(1)
    sample = max((date for date in printed if printed[date] == usual), key=lambda date: str(usual) in date.text)
    years = {calendar: year for calendar in CALENDARS if (year := year_in(sample, calendar))}
    calendar, reason = _by_page(example, sample, years)
    if example.answers.calendar or calendar is None:
        choices: dict[str, str] = {name: f"it is in {year}" for name, year in years.items() if is_plausible(year, "")}
        question = Question("calendar", f"nothing shows in which calendar {sample.text} is.", choices)
        calendar, reason = cast(Calendar, example.answer(question)), "as you said"
    if calendar != "gregorian" or reason == "as you said":
        example.conclusions["Calendar"] = f"{calendar}, so {sample.text} is in {years.get(calendar)}, {reason}"
    return calendar


def _by_page(example: Example, sample: Piece, years: dict[Calendar, int]) -> tuple[Calendar | None, str]:
    """Return the calendar that the page shows, with the reason, or None if only the user can say."""
    gregorian = years["gregorian"]
    if str(gregorian) in sample.text:
        is_buddhist = gregorian >= BUDDHIST_CENTURY and is_plausible(years["buddhist"], "")
        return ("buddhist" if is_buddhist else "gregorian"), "as its year shows"
    text = "\n".join(line.line.text for line in example.lines[:TITLE_LINES])
    anchors = years_of_other_calendars(text)
    for calendar, year in years.items():
        if any(abs(year - anchor) <= 1 for anchor in anchors):
            return calendar, "as a year that is printed in full shows"
    if OLDEST_LIKELY <= gregorian <= NEWEST_LIKELY:
        return "gregorian", ""
    others = [name for name in _HOMES if OLDEST_LIKELY <= years[name] <= NEWEST_LIKELY]
    local = [
        name for name in others if (example.locale or "").endswith(_HOMES[name][0]) or re.search(_HOMES[name][1], text)
    ]
    if is_plausible(gregorian, sample.text):
        return (None if local else "gregorian"), ""
    return (local[0] if local else None if others else "gregorian"), "as is usual in its country"
