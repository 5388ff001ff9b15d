"""Dates in the formats that a template names, with month names in its languages."""

import calendar
import datetime
import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

Calendar = Literal["gregorian", "buddhist", "japanese"]

CENTURY_PIVOT = 70
"""Two-digit years from this one on are in the 1900s."""
BUDDHIST_OFFSET = 543
"""The Buddhist calendar of Thailand is this many years ahead."""
BUDDHIST_CENTURY = 2500
_ERAS = {"令和": 2018, "r": 2018, "平成": 1988, "h": 1988}
"""Each Japanese era, by its name or initial, maps to the year before its first."""
HEISEI_FROM = 20
"""A Japanese year with no era is of Heisei from this number on, and of Reiwa below it."""
FOOTNOTE_MARKS = "*†‡"
"""One of these may follow a date, to say that it is the day of posting, for example."""
_ENGLISH = "january february march april may june july august september october november december"
_BANKS_OWN = {"de": {"mrz": 3}, "fr": {"jun": 6, "jul": 7}}
"""Short names that banks print, and that Babel lacks."""
_TOKEN = re.compile(r"YYYY|YY|MMMM|MMM|MM|M|DD|Do|D|TIME|WEEKDAY|ERA|.")
_NAME = r"[^\W\d_]+"
_PATTERNS = {
    "YYYY": r"(?P<year>[1-8][0-9]{3})",
    "YY": r"(?P<year>[0-9]{2})",
    "ERA": rf"(?P<era>{'|'.join(_ERAS)})\.?(?P<year>[0-9]{{1,2}}|元)",
    "MM": r"(?P<month>[0-9]{2})",
    "M": r"(?P<month>[0-9]{1,2})",
    "DD": r"(?P<day>[0-9]{2})",
    "D": r"(?P<day>[0-9]{1,2})",
    "Do": r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th|er|o)?",
    "TIME": r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?(?:[ap]m)?",
    "WEEKDAY": rf"{_NAME}?\.?",
}
_MONTH = re.compile(
    rf"(?P<before>\D*?)\b(?:(?P<name>{_NAME})\.?|(?P<number>[01]\d)(?=[./]))"
    r"(?P<between>,? | de |[./-])(?P<year>(?:19|20)\d\d)\b(?P<after>\D*)"
)
_ERA_YEAR = re.compile(r"(令和|平成) ?([0-9]{1,2}|元) ?年")
_BUDDHIST_YEAR = re.compile(r"(?:(?<![\d./-])[0-3]?\d[./][01]?\d[./]|พ\.ศ\. ?)(25[4-9]\d)(?![\d./-])")


class PrintedDate(NamedTuple):
    """A date as far as it is printed. The day may be one that the month does not have."""

    year: int | None
    month: int
    day: int
    """This is 0 if only the month is printed."""

    @property
    def is_month(self) -> bool:
        return not self.day

    def in_year(self, year: int, clamp: bool = False) -> datetime.date | None:
        last = calendar.monthrange(year, self.month)[1]
        return (
            datetime.date(year, self.month, min(self.day, last)) if self.day and (clamp or self.day <= last) else None
        )


class NamedMonth(NamedTuple):
    """A month that a text names with its year and no day, as in "Statement for March 2024"."""

    before: str
    text: str
    after: str
    format: str
    first_day: datetime.date


class DateFormat:
    """Spaces are ignored, so a date may be stacked over lines or have a stray gap in it."""

    def __init__(
        self,
        formats: Sequence[str] = ("YYYY-MM-DD",),
        languages: Sequence[str] = ("en",),
        calendar: Calendar = "gregorian",
    ) -> None:
        self.formats, self.calendar = tuple(formats), calendar
        named = any("MMM" in form for form in formats)
        self.months = month_names(tuple(languages)) if named else {}
        self._patterns = [self._compile(form) for form in formats]
        self.words = frozenset(re.findall(r"[a-z]{2,}", " ".join(formats).replace("Do", " st nd rd th er ")))
        """Those that stand within a date, such as the de of 1 de mayo."""
        self._known: dict[str, tuple[PrintedDate, ...]] = {}

    def is_month(self, word: str) -> bool:
        return fold(word) in self.months

    def readings(self, text: str) -> tuple[PrintedDate, ...]:
        """Every date that the text can mean. More than one is an ambiguity in the template."""
        if (found := self._known.get(text)) is None:
            folded = fold(text if text[-2:-1].isspace() else text.rstrip(FOOTNOTE_MARKS))
            matches = (pattern.fullmatch(folded) for pattern in self._patterns)
            dates = (self._date(match) for match in matches if match)
            found = tuple(dict.fromkeys(filter(None, dates)))
            if found:
                self._known[text] = found
        return found

    def _date(self, match: re.Match[str]) -> PrintedDate | None:
        parts = match.groupdict()
        month = int(parts["month"]) if parts["month"].isdigit() else self.months[parts["month"]]
        day = int(parts.get("day", 0))
        if not 1 <= month <= 12 or ("day" in parts and not 1 <= day <= 31):
            return None
        return PrintedDate(self._year(parts["year"], parts.get("era")) if "year" in parts else None, month, day)

    def _year(self, digits: str, era: str | None) -> int:
        """Return the Gregorian year. Whatever the calendar, one such as 2025 is taken as printed."""
        year = 1 if digits == "元" else int(digits)
        if era or (self.calendar == "japanese" and year < 100):
            return _ERAS[era or ("h" if year >= HEISEI_FROM else "r")] + year
        if self.calendar == "buddhist" and not 100 <= year < BUDDHIST_CENTURY:
            return (year + BUDDHIST_CENTURY if year < 100 else year) - BUDDHIST_OFFSET
        return year if year >= 100 else year + (1900 if year >= CENTURY_PIVOT else 2000)

    def _compile(self, form: str) -> re.Pattern[str]:
        tokens = _TOKEN.findall(form)
        named = (token.replace("ERA", "Y") for token in tokens if token in _PATTERNS or "MMM" in token)
        if sorted(token[0] for token in named if token[0] in "YMD") not in (["D", "M"], ["D", "M", "Y"], ["M", "Y"]):
            raise ValueError(f"{form!r} needs one month with one day or year, as in DD.MM.YYYY, MM/DD or MMM YYYY.")
        names = rf"(?P<month>{'|'.join(map(re.escape, sorted(self.months, key=len, reverse=True)))})\.?"
        return re.compile(
            "".join(names if "MMM" in token else _PATTERNS.get(token) or re.escape(fold(token)) for token in tokens)
        )


def find_month(text: str, languages: tuple[str, ...]) -> NamedMonth | None:
    """Return the month and year in the text, if it has no other digits and so names no day."""
    match = _MONTH.fullmatch(text)
    if not match:
        return None
    month = month_names(languages).get(fold(match["name"])) if match["name"] else int(match["number"])
    if month is None or not 1 <= month <= 12:
        return None
    form = f"{'MMM' if match['name'] else 'M'}{match['between']}YYYY"
    named = text[match.end("before") : match.end("year")]
    return NamedMonth(
        match["before"].strip(), named, match["after"].strip(), form, datetime.date(int(match["year"]), month, 1)
    )


def years_of_other_calendars(text: str) -> list[int]:
    """Return the Gregorian year of each date in the text that names its Japanese era or has a full Buddhist year."""
    years = [_ERAS[era] + (1 if year == "元" else int(year)) for era, year in _ERA_YEAR.findall(text)]
    return years + [int(year) - BUDDHIST_OFFSET for year in _BUDDHIST_YEAR.findall(text)]


@cache
def month_names(languages: tuple[str, ...]) -> dict[str, int]:
    """Return the months by their full and short names, and by their first letters where those are unique."""
    names: dict[str, int] = {}
    for language in reversed(languages):
        spelled = {fold(name).rstrip("."): month for name, month in _spellings(language)}
        for length in (3, 4):
            for name, month in spelled.items():
                if all(other == month for rival, other in spelled.items() if rival[:length] == name[:length]):
                    names[name[:length]] = month
        names |= spelled | _BANKS_OWN.get(language.split("_")[0], {})
    return names


def _spellings(language: str) -> list[tuple[str, int]]:
    if language == "en":  # The usual case, without the cost of loading Babel.
        return [(name, month) for month, name in enumerate(_ENGLISH.split(), 1)]
    from babel import Locale, UnknownLocaleError

    try:
        months = Locale.parse(language).months
    except (UnknownLocaleError, ValueError) as error:
        raise ValueError(f"{language!r} is no known language. Use a code such as de, fr or pt_BR.") from error
    contexts, widths = ("format", "stand-alone"), ("wide", "abbreviated")
    return [(name, month) for context in contexts for width in widths for month, name in months[context][width].items()]


def fold(text: str) -> str:
    """Return the text without case, spaces or accents."""
    text = "".join(text.split()).casefold()
    if text.isascii():
        return text
    return "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
