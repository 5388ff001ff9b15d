"""Settle how a file writes its dates, and whether the day, the month or the year comes first."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from ..judgement.questions import Question
from ..notation.dates import Calendar, DateFormat, PrintedDate
from ..relations.pieces import Piece
from ..template.build import Json
from .calendars import settle_calendar
from .example import Example

_FIRST = {"D": "the day comes first", "M": "the month comes first", "Y": "the year comes first"}
_ANSWERS = {"day-first": "D", "month-first": "M"}


class DateReader:
    """`evidence` holds the dates of the rows and of fields. Those within descriptions prove nothing."""

    def __init__(self, example: Example, evidence: Iterable[Piece]) -> None:
        self._example = example
        self._evidence = list({piece.text: piece for piece in evidence}.values())
        self._formats: dict[tuple[str, Calendar], DateFormat] = {}

    def format(self, date: Piece) -> str:
        """Return the one format that reads this date. It may ask the user."""
        if len(date.formats) == 1:
            return date.formats[0]
        first = self._first_part
        return next((form for form in date.formats if form[0] == first), date.formats[0])

    def read(self, date: Piece) -> PrintedDate | None:
        return self._read(date, self.format(date), self._calendar)

    def keys(self, dates: Iterable[Piece]) -> Json:
        """Return the template's `dates`, `language` and `calendar` for these dates."""
        distinct = list({date.text: date for date in dates}.values())
        languages = [self._example.language]
        named = [date for date in distinct if "MMM" in date.formats[0]]
        for language in self._example.month_languages:
            if not all(DateFormat(date.formats[:1], languages).readings(date.text) for date in named):
                languages = list(dict.fromkeys([*languages, language]))
        formats = list({form.replace(" ", ""): form for form in map(self.format, distinct)}.values())
        keys: Json = {} if languages == ["en"] else {"language": languages}
        keys |= {} if self._calendar == "gregorian" else {"calendar": self._calendar}
        return keys | ({"dates": formats} if formats else {})

    def _read(self, date: Piece, form: str, calendar: Calendar = "gregorian") -> PrintedDate | None:
        if (form, calendar) not in self._formats:
            self._formats[form, calendar] = DateFormat([form], self._example.month_languages, calendar)
        return next(iter(self._formats[form, calendar].readings(date.text)), None)

    @cached_property
    def _calendar(self) -> Calendar:
        def year_in(date: Piece, calendar: Calendar) -> int | None:
            read = self._read(date, self.format(date), calendar)
            return read.year if read else None

        return settle_calendar(self._example, self._evidence, year_in)

    @cached_property
    def _first_part(self) -> str:
        part, why = self._settle([date for date in self._evidence if _is_numeric(date)])
        self._example.conclusions["Order of dates"] = f"{_FIRST[part]}, {why}"
        return part

    def _settle(self, numeric: Sequence[Piece]) -> tuple[str, str]:
        local = _local_first_part(self._example.locale)
        short = [re.findall(r"\d+", date.text) for date in numeric if any(form[0] == "Y" for form in date.formats)]
        if short and len(short) == sum("Y" in date.formats[0] for date in numeric):
            # In 25/03/02 and 25/03/14 it is the last part that moves. No statement spans years so.
            firsts, lasts = ([int(parts[at]) for parts in short] for at in (0, 2))
            if max(firsts) - min(firsts) <= 1 and (max(lasts) - min(lasts) > 1 or local == "Y"):
                return "Y", "since the first part stays the same from row to row"
        if (said := self._example.answers.dates) in _ANSWERS:
            return _ANSWERS[said], "as you said"
        proofs = {
            parts.pop(): date for date in numeric if len(parts := {form[0] for form in date.formats} - {"Y"}) == 1
        }
        if len(proofs) == 1:
            ((part, date),) = proofs.items()
            return part, f"as {date.text} shows"
        # The months that are spelled out, as in the period, must be those of the rows.
        spelled = self._months((date, date.formats[0]) for date in self._evidence if not _is_numeric(date))
        fitting = [
            part
            for part in "DM"
            if self._months((date, form) for date in numeric for form in date.formats if form[0] == part) <= spelled
        ]
        if len(fitting) == 1 and not proofs:
            return fitting[0], "as the months of the other dates show"
        if local and (local != "Y" or not any("Y" in date.formats[0] for date in numeric)):
            return "M" if local == "Y" else local, f"as in {self._example.locale}"
        either = [date.text for date in numeric if len(date.formats) > 1]
        sample = max(either, key=lambda text: len(set(re.findall(r"\d+", text)[:2])), default="03/04")
        doubt = f"no printed date shows whether {sample} has the day or the month first."
        choices = {answer: _FIRST[part] for answer, part in _ANSWERS.items()}
        return _ANSWERS[self._example.answer(Question("dates", doubt, choices))], "as you said"

    def _months(self, dates: Iterable[tuple[Piece, str]]) -> set[int]:
        return {read.month for date, form in dates if (read := self._read(date, form))}


def _is_numeric(date: Piece) -> bool:
    """Return whether the date is written like 03/04, in a way that does not itself say which part is the month."""
    return bool(re.match(r"(?:D|M|YY)[./-] ?[DM](?!M)", date.formats[0]))


def _local_first_part(locale: str | None) -> str | None:
    if not locale:
        return None
    from babel.dates import get_date_format

    return next(char for char in get_date_format("short", locale).pattern.upper() if char in _FIRST)
