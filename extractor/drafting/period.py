"""Find a statement's period. It gives the rows their year, and is the only check on their dates."""

import datetime
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..evidence.dates import title_months
from ..layout.lines import Line
from ..layout.quotations import TITLE_LINES
from ..notation.dates import PrintedDate
from ..relations.pieces import CutLine, Piece
from ..template.build import Json
from ..validators.period import instalment_numbers
from ..vocabulary.phrases import has_phrase
from .dates import DateReader
from .example import Example
from .locators import FieldPlacer

USUAL_SPAN = 35
"""A template allows this many days before a statement's date, unless it says otherwise."""
SPANS = (USUAL_SPAN, 65, 100, 190, 330)
"""A statement that prints no period is taken to cover the shortest of these numbers of days that holds its rows."""
NEAR_DAYS = 45
"""A statement is dated within so many days of its last row."""
MARGINS = (0, 10, 31, 62)
"""Rows may lie up to so many days outside the printed period, as purchases do that were posted later."""
LONGEST_LINK = 14
"""In letters. The words between the two dates of a period, such as "through", are no longer than this."""


class Period(NamedTuple):
    fields: Json
    dates: Sequence[Piece]
    dating: Json
    formats: Sequence[str] = ()
    """The template needs these formats besides those of `dates`."""


def find_period(
    example: Example,
    reader: DateReader,
    draft: Json,
    prose: Sequence[CutLine],
    rows: Sequence[Piece],
    balances: Sequence[Piece],
) -> Period | None:
    """Return the likeliest printed period that holds the rows. `balances` are the opening and closing figures."""
    days = list(filter(None, map(reader.read, {row.text: row for row in rows}.values())))
    dated = (row for row in rows if not _is_instalment(example, row))
    recent = list(filter(None, map(reader.read, {row.text: row for row in dated}.values())))
    lines = [line.line for line in prose]
    needs_year = any(day.year is None for day in days)
    misfit = None
    # A month in the title comes before a lone date, which may be only the day on which the statement was printed.
    month = _whole_month(example, draft, [line.line for line in prose if line.at < rows[0].at], recent or days)
    for names, dates in _candidates(example, prose, balances, rows[0].at, needs_year):
        if month and names == ("statement_date",):
            break
        if not re.search("YY|ERA", dates[-1].formats[0]):
            continue
        printed = [reader.read(date) for date in dates]
        dating = _dating(printed, days) or _dating(printed, recent)
        if dating is None and (misfit or names != ("period",) or not example.label_meaning(dates[0]).has("period")):
            continue
        placer = FieldPlacer(example, draft | reader.keys([*rows[:1], *dates]), lines)
        fields = _fields(example, placer, names, dates)
        if fields and dating is not None:
            return Period(fields, dates, dating, _sibling_formats(reader, dates))
        if fields:  # A period that is named as one and does not hold the rows must fail the draft.
            misfit = Period(fields, dates, {}, _sibling_formats(reader, dates))
    return misfit or month


def _is_instalment(example: Example, date: Piece) -> bool:
    """Return whether the row has a count such as 08/10, which allows it a date long before the period."""
    others = (piece.text for piece in example.lines[date.at].pieces if piece is not date)
    return any(instalment_numbers(" ".join(others)))


def _whole_month(example: Example, draft: Json, front: Sequence[Line], days: Sequence[PrintedDate]) -> Period | None:
    """Return the period that is printed as a month. With no known label, it must hold every row and give their year."""
    for title in title_months(front[:TITLE_LINES], example.month_languages):
        month = title.month
        ends = [PrintedDate(month.first_day.year, month.first_day.month, day) for day in (1, 31)]
        dating = _dating(ends, days)
        gives_year = dating is not None and not any(dating.values()) and any(day.year is None for day in days)
        if dating is None or not (title.names_period(example.meaning) or gives_year):
            continue
        placer = FieldPlacer(example, draft | {"dates": [*draft.get("dates", ()), month.format]}, front)
        shape = re.sub(r"[^\W\d_]{3,}\.?", r"\\w+\\.?", re.sub(r"\d", r"\\d", month.text))
        quote = example.privacy.quote(title.label) if title.label else None
        direction = "left_of" if title.label == month.after else "right_of"
        for place in [{direction: quote}] * bool(quote) + [{"match": f"^{shape}"}, {"match": f"{shape}$"}]:
            if [cell.text for cell in placer.find("period_start", place)[:1]] == [month.text]:
                return Period({"period": place | {"occurrence": 1}}, (), dating, [month.format])
    return None


def _candidates(
    example: Example, prose: Sequence[CutLine], balances: Sequence[Piece], first_row: int, needs_year: bool
) -> Iterator[tuple[tuple[str, ...], Sequence[Piece]]]:
    """Yield the names of fields with the dates that they may read, the likeliest first."""
    ranges = [pair for line in prose for pair in pairwise(line.dates) if _link(line, *pair) is not None]
    ranges.sort(key=lambda pair: not example.label_meaning(pair[0]).has("period", "statement"))
    yield from ((("period",), pair) for pair in ranges if pair[0].at < first_row)
    dates = [date for line in prose for date in line.dates if not any(date in pair for pair in ranges)]
    meanings = {date: example.label_meaning(date) for date in dates}
    dates = [date for date in dates if not meanings[date].has("due", "aside")]
    starts = [date for date in dates if meanings[date].exact and meanings[date].has("start", "period")]
    ends = [date for date in dates if meanings[date].exact and meanings[date].has("end")]
    beside = [[date for date in example.lines[figure.at].dates if date.x0 < figure.x0] for figure in balances]
    yield from ((("period_start", "period_end"), (start, end)) for start in starts[:2] for end in ends[:2])
    if len(beside) == 2 and all(beside) and beside[0] != beside[1]:
        yield ("period_start", "period_end"), (beside[0][-1], beside[1][-1])
    yield from ((("period",), pair) for pair in ranges if pair[0].at > first_row)
    # A print date says nothing of the period, so it is the last resort for a year.
    prints = [date for date in dates if any(has_phrase(each.text, "print_date") for each in example.captions(date)[:1])]
    dates.sort(key=lambda date: date in prints)
    named = [
        date for date in dates if date not in prints and meanings[date].exact and meanings[date].has("statement", "end")
    ]
    for date in dict.fromkeys([*named, *(beside[-1] + dates if beside and needs_year else dates * needs_year)]):
        if not meanings.get(date, example.meaning("")).has("start"):
            yield ("statement_date",), (date,)


def _link(line: CutLine, start: Piece, end: Piece) -> str | None:
    """Return the word or dash between the two dates of a period, or None if they are not one."""
    between = line.pieces[line.pieces.index(start) + 1 : line.pieces.index(end)]
    link = " ".join(piece.text for piece in between)
    near = link or end.x0 - start.x1 < line.line.height
    return link if near and len(link) <= LONGEST_LINK and not any(map(str.isdigit, link)) else None


def _dating(printed: Sequence[PrintedDate | None], rows: Sequence[PrintedDate]) -> Json | None:
    """Return the `dating` under which the period or statement date holds the rows, or None if none does."""
    first, last = printed[0], printed[-1]
    end = last.in_year(last.year, clamp=True) if last and last.year else None
    if not (first and end and rows):
        return None
    start = _at_or_before(first, end)
    latest = end + datetime.timedelta(MARGINS[1] if len(printed) == 2 else MARGINS[1] // 2)
    days = [_at_or_before(row, latest) for row in rows]
    after = max((max(days) - end).days, 0)
    if len(printed) == 1:
        span = next((span for span in SPANS if (end - min(days)).days <= span), None)
        if span is None or (end - max(days)).days > NEAR_DAYS or max(days) > latest:
            return None
        return {"span_days": span * (span != USUAL_SPAN), "days_after": MARGINS[1] * bool(after)}
    before = next((margin for margin in MARGINS if (start - min(days)).days <= margin), None)
    inside = sum(start <= day <= end for day in days)
    if before is None or max(days) > latest or start >= end or 2 * inside < len(days):
        return None
    return {"days_before": before, "days_after": MARGINS[1] * bool(after)}


def _at_or_before(date: PrintedDate, limit: datetime.date) -> datetime.date:
    """Return the date in its own year, or if it prints none, in the last year that puts it before the limit."""
    years = [date.year] if date.year else [limit.year, limit.year - 1]
    found = [day for year in years if (day := date.in_year(year, clamp=True))]
    return next((day for day in found if day <= limit), found[-1])


def _fields(example: Example, placer: FieldPlacer, names: Sequence[str], dates: Sequence[Piece]) -> Json | None:
    """Return the places of the dates: by their labels, or else by the way that they are written."""
    if names == ("period",):
        link = _link(example.lines[dates[0].at], *dates) or ""
        joint = f" ?{re.escape(link)} ?".replace("\\ ", " ") if link not in "-–—" else " ?[-–—]? ?"
        shaped = {"match": _shape(dates[0], year_optional=True) + joint + _shape(dates[1])}
        for place in filter(None, (_labelled(placer, "period_start", dates[0]), shaped)):
            place = {"occurrence": 1} | place
            ends = place | {"nth": place.get("nth", 1) + 1}
            if placer.reads("period_start", place, dates[0]) and placer.reads("period_end", ends, dates[1]):
                return {"period": _occurrence_last(place)}
        return None
    fields = {}
    for name, date in zip(names, dates, strict=True):
        line = example.lines[date.at]
        shaped = {"match": "^" * (date is line.pieces[0]) + _shape(date) + "$" * (date is line.pieces[-1])}
        places = [{"occurrence": 1} | place for place in filter(None, (_labelled(placer, name, date), shaped))]
        if not (found := next((place for place in places if placer.reads(name, place, date)), None)):
            return None
        fields[name] = _occurrence_last(found)
    return fields


def _labelled(placer: FieldPlacer, name: str, date: Piece) -> Json | None:
    """Return the date's place by its label. Text that is only near a date is likely to be something else."""
    place = placer.place(name, date)
    return None if not place or {"near", "left_of"} & place.keys() else place


def _occurrence_last(place: Json) -> Json:
    return dict(sorted(place.items(), key=lambda item: item[0] == "occurrence"))


def _shape(date: Piece, year_optional: bool = False) -> str:
    """Return a regular expression for dates that are written like this one."""
    optional = year_optional and "MMM" in date.formats[0]
    text = re.sub(r",? ?\d{4}$", "", date.text) if optional else date.text
    pattern = ""
    for part in re.findall(r"\d+(?:st|nd|rd|th|er)?|[^\W\d_]{3,}\.?|.", text):
        if part[0].isdigit():
            pattern += r"\d+" if part.isdigit() else r"\d\w+"
        else:
            pattern += r"\w+\.?" if len(part) > 2 else re.escape(part).replace("\\ ", " ")
    return pattern + r"(,? \d{4})?" * optional


def _sibling_formats(reader: DateReader, period: Sequence[Piece]) -> list[str]:
    """Return the formats of another month's period: the first date prints its year only across a year's end."""
    form = reader.format(period[-1])
    return [form, re.sub(r",? ?(de )?Y+$", "", form).strip()] if len(period) == 2 and "MMM" in form else []
