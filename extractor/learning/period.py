"""A statement's period: it gives the rows their year, and is the only check on their dates."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..template.build import Json
from .balances import Balance
from .dates import Calendar, shape
from .labels import Labelled, above, label_of
from .study import Study
from .tokens import Printed, Token

NEAR_DAYS = 45
"""A statement is dated within so many days of its last row."""


class Dating(NamedTuple):
    """Fields that may date the statement, and what each must read."""

    fields: dict[str, Json]
    tokens: list[Token]


def datings(
    study: Study,
    calendar: Calendar,
    prose: Sequence[Printed],
    dates: Sequence[Labelled],
    balances: Mapping[str, Balance],
    rows: Sequence[Token],
) -> Iterator[Dating]:
    """The best first."""
    days = [day for token in rows if (day := _day_of_year(calendar, token))]
    yield from _ranges(study, calendar, prose, days)
    named = [
        each
        for each in dates
        if each.value.part("year") and each.meaning.exact and not each.meaning.has("due", "aside")
    ]
    starts = [
        each
        for each in named
        if each.meaning.has("start") or each.meaning.entries[-1] in ("from", "vom", "du", "dal", "van", "desde")
    ]
    ends = [each for each in named if each.meaning.has("end") and not each.meaning.has("start", "balance")]
    if starts and ends and not starts[0].meaning.has("balance"):
        yield Dating(
            {"period_start": _first(starts[0].place), "period_end": _first(ends[0].place)},
            [starts[0].value, ends[0].value],
        )
    issues = list(_issue_dates(calendar, prose, named, days, loose=not all(token.part("year") for token in rows)))
    edges = [
        next((each for each in balances[name].found if each.date and each.direction == "right_of"), None)
        if name in balances
        else None
        for name in ("opening_balance", "closing_balance")
    ]
    if (opening := edges[0]) and (closing := edges[1]) and opening.date and closing.date:
        fields = {
            name: each.place | {"occurrence": balances[balance].places[0].get("occurrence", 1)}
            for name, balance, each in (
                ("period_start", "opening_balance", opening),
                ("period_end", "closing_balance", closing),
            )
        }
        if closing.date.part("year"):
            yield Dating(fields, [opening.date, closing.date])
        for issue in issues:
            yield Dating(issue.fields | fields, [*issue.tokens, opening.date, closing.date])
    yield from issues


def _first(place: Json) -> Json:
    return place | {"occurrence": 1}


def _day_of_year(calendar: Calendar, token: Token) -> int | None:
    date = calendar.read(token)
    return date and (date.month - 1) * 31 + date.day


def _ranges(study: Study, calendar: Calendar, prose: Sequence[Printed], days: Sequence[int]) -> Iterator[Dating]:
    """Two dates with a word or a dash between them, around most of the rows."""
    for printed in prose:
        for start, end in pairwise(printed.dates):
            between = printed.tokens[printed.tokens.index(start) + 1 : printed.tokens.index(end)]
            link = " ".join(token.text for token in between)
            first, last = _day_of_year(calendar, start), _day_of_year(calendar, end)
            if not (first and last and end.part("year")) or len(link) > 14 or any(map(str.isdigit, link)):
                continue
            inside = sum((day - first) % 372 <= (last - first) % 372 for day in days)
            if 2 * inside < len(days) or first == last:
                continue
            for label in (label_of(study, printed, start), *above(study, printed, start)):
                if label and label.meaning.exact:
                    yield Dating({"period": _first(label.place)}, [start, end])
            joint = f" ?{re.escape(link)} ?".replace("\\ ", " ") if link not in "-–—" else " ?[-–—]? ?"
            yield Dating(
                {"period": _first({"match": shape(start, year_optional=True) + joint + shape(end)})}, [start, end]
            )
            whole = shape(start, year_optional=True) + joint + shape(end)
            parts = {
                "period_start": f"^{shape(start, year_optional=True)}".replace("(,", "(?:,"),
                "period_end": f"{shape(end)}$",
            }
            yield Dating(
                {name: _first({"match": whole, "pattern": part}) for name, part in parts.items()}, [start, end]
            )


def _issue_dates(
    calendar: Calendar, prose: Sequence[Printed], named: Sequence[Labelled], days: Sequence[int], loose: bool
) -> Iterator[Dating]:
    """With `loose`, the rows need a year so badly that a date without a label will do."""

    def near(token: Token) -> bool:
        day = _day_of_year(calendar, token)
        lags = [(day - row) % 372 for row in days] if day else []
        return bool(lags) and min(lags) <= NEAR_DAYS and 2 * sum(lag < 186 for lag in lags) > len(lags)

    fitting = [each for each in named if near(each.value) and not each.meaning.has("start")]
    for each in sorted(fitting, key=lambda each: not each.meaning.has("statement", "end")):
        if (loose and each.meaning.has("date", "statement", "end")) or (
            each.meaning.has("statement", "end") and not each.meaning.has("balance")
        ):
            yield Dating({"statement_date": _first(each.place)}, [each.value])
    for printed in prose if loose else ():
        for token in printed.dates:
            if token.part("year") and near(token):
                anchored = "^" * (token is printed.tokens[0]) + shape(token) + "$" * (token is printed.tokens[-1])
                yield Dating({"statement_date": _first({"match": anchored})}, [token])
