"""Dates in the formats that a template names, with month names in its languages."""

import calendar
import datetime
import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

CENTURY_PIVOT = 70
"""Two-digit years from this one on are in the 1900s."""
_ENGLISH = "january february march april may june july august september october november december"
_BANKS_OWN = {"de": {"mrz": 3}, "fr": {"jun": 6, "jul": 7}}
"""Short names that banks print, and that Babel lacks."""
_TOKEN = re.compile(r"YYYY|YY|MMMM|MMM|MM|M|DD|Do|D|TIME|WEEKDAY|.")
_NAME = r"[^\W\d_]+"
_PATTERNS = {
    "YYYY": r"(?P<year>[1-8][0-9]{3})",
    "YY": r"(?P<year>[0-9]{2})",
    "MM": r"(?P<month>[0-9]{2})",
    "M": r"(?P<month>[0-9]{1,2})",
    "DD": r"(?P<day>[0-9]{2})",
    "D": r"(?P<day>[0-9]{1,2})",
    "Do": r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th|er|o)?",
    "TIME": r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?(?:[ap]m)?",
    "WEEKDAY": rf"{_NAME}?\.?",
}


class PrintedDate(NamedTuple):
    """A date as far as it is printed. The day may be one that the month does not have."""

    year: int | None
    month: int
    day: int

    def in_year(self, year: int, clamp: bool = False) -> datetime.date | None:
        last = calendar.monthrange(year, self.month)[1]
        return datetime.date(year, self.month, min(self.day, last)) if clamp or self.day <= last else None


class DateFormat:
    """Spaces are ignored, so a date may be stacked over lines or have a stray gap in it."""

    def __init__(self, formats: Sequence[str] = ("YYYY-MM-DD",), languages: Sequence[str] = ("en",)) -> None:
        self.formats = tuple(formats)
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
            folded = fold(text)
            matches = (pattern.fullmatch(folded) for pattern in self._patterns)
            dates = (self._date(match) for match in matches if match)
            found = tuple(dict.fromkeys(date for date in dates if 1 <= date.month <= 12 and 1 <= date.day <= 31))
            if found:
                self._known[text] = found
        return found

    def _date(self, match: re.Match[str]) -> PrintedDate:
        digits = match.groupdict().get("year")
        year = None if digits is None else int(digits)
        if year is not None and year < 100:
            year += 1900 if year >= CENTURY_PIVOT else 2000
        month = match["month"]
        return PrintedDate(year, int(month) if month.isdigit() else self.months[month], int(match["day"]))

    def _compile(self, form: str) -> re.Pattern[str]:
        tokens = _TOKEN.findall(form)
        parts = [token[0] for token in tokens if token[0] in "YMD" and (token in _PATTERNS or "MMM" in token)]
        if sorted(parts) not in (["D", "M"], ["D", "M", "Y"]):
            raise ValueError(f"{form!r} needs one day and one month, as in DD.MM.YYYY, MM/DD or D MMM YY.")
        names = rf"(?P<month>{'|'.join(map(re.escape, sorted(self.months, key=len, reverse=True)))})\.?"
        return re.compile(
            "".join(names if "MMM" in token else _PATTERNS.get(token) or re.escape(fold(token)) for token in tokens)
        )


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
