"""Give each row its date: the one on its line, or the one of its day, which may stand above, beside or below it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from ..judgement.pieces import Piece
from ..judgement.pointing import pieces_of_pins
from ..judgement.sheet import Sheet, wording
from ..tables.headers import overlap, span_of
from ..tables.movements import Movement
from ..templating.labels import squeeze

LEAD_LINES = 8
"""The date of a section's first row is at most this many lines above its amount."""
SECOND_SHARE = 0.5
"""A second column of dates fills at least this share of the rows that the first one does."""
_NEARLY_A_DATE = re.compile(r"\d\d?[ ./-]+[^\W\d]{3,10}[ ./\d-]*|[^\W\d]{3,10}[ .]+\d\d?|\d\d?[./-]\d\d?[./-]\d+")


class RowDate(NamedTuple):
    date: Piece | None
    """This is None if no date serves the row. It may be only a day's number."""
    is_own: bool = True
    """The date is printed for this row, and not for an earlier one of its day."""
    second: Piece | None = None
    is_illegible: bool = False
    """It may not take another row's date: something like a date stands in its place, or the others are quoted."""


class Dating(NamedTuple):
    rows: Mapping[Movement, RowDate]
    is_booking_date_open: bool
    """Rows have two dates, and their headings do not say which is the day of booking."""


def date_rows(
    sheet: Sheet, rows: Sequence[Movement], taken: set[Piece], prefers: int | None, heading: str | None
) -> Dating:
    """Date the rows. `taken` are figures with a role. Of two dates, `prefers` gives the index or `heading` the name."""
    sections = [list(own) for _, own in groupby(rows, lambda row: row.section)]
    reaches = [list(_dates_near(sheet, own, before, taken)) for before, own in pairwise([[], *sections])]
    strength: dict[int, float] = defaultdict(float)
    for own, reach in zip(sections, reaches, strict=True):
        for column, pieces in _by_column(sheet, reach).items():
            strength[column] += _served(sheet, own, pieces)
    found: dict[Movement, RowDate] = {}
    last: Piece | None = None
    is_open, pointed = False, {*pieces_of_pins(sheet, "row_date")}
    for (before, own), reach in zip(pairwise([[], *sections]), reaches, strict=True):
        columns = _date_columns(sheet, own, reach, strength)
        if own_dates := [each for each in reach if each in pointed]:
            columns = [own_dates, *(each for each in columns if pointed.isdisjoint(each))][: max(len(columns), 1)]
        elif len(columns) > 1:
            index = _booking_index(sheet, own, columns, heading) if prefers is None else prefers
            is_open |= index is None
            columns = columns[::-1] if index else columns
        first = _with_day_numbers(sheet, own, columns[0] if columns else [], taken)
        is_continued = bool(first) or not _begins_a_table(sheet, own[0], before)
        dates = _centred_between_rules(sheet, own, first) or _assign(own, first, last if is_continued else None)
        seconds = _assign(own, columns[1], None) if len(columns) > 1 else _stacked_seconds(dates, first)
        are_quoted = _are_quoted(own, first)
        for row in own:
            second = seconds.get(row)
            found[row] = dates[row]._replace(second=second.date if second and second.is_own else None)
            if not dates[row].is_own and first and (are_quoted or _is_like_a_date(row.beside(sheet)[0], first)):
                found[row] = RowDate(None, False, is_illegible=True)
        last = dates[own[-1]].date
    return Dating(_without_trailing_charges(sheet, found), is_open)


def _begins_a_table(sheet: Sheet, row: Movement, before: Sequence[Movement]) -> bool:
    """A running head over a repeated header looks like a title, but the table only goes on."""
    is_next_page = bool(before) and before[-1].figure.page < row.figure.page
    own = (at for at in row.section.titles if not is_next_page or sheet.wordings[wording(sheet.lines[at])] < 2)
    return row.section.has_own_header and next(own, None) is not None


def _are_quoted(rows: Sequence[Movement], dates: Sequence[Piece]) -> bool:
    """Return whether the dates stand within the rows' descriptions. Such a date says nothing of the next row."""
    lines = {row.at for row in rows}
    return bool(dates) and all(date.at in lines and not (date.starts_phrase or date.ends_phrase) for date in dates)


def _is_like_a_date(piece: Piece, column: Sequence[Piece]) -> bool:
    is_flush = any(abs(piece.x0 - date.x0) < 1 for date in column)
    return is_flush and not piece.formats and bool(_NEARLY_A_DATE.fullmatch(piece.text))


def _dates_near(
    sheet: Sheet, rows: Sequence[Movement], before: Sequence[Movement], taken: set[Piece]
) -> Iterator[Piece]:
    first, section = rows[0], rows[0].section
    start = max(first.at - LEAD_LINES, 0)
    if section.has_own_header and section.header:
        title = max(section.header.lines.start - 1, 0)
        is_under_a_day = sheet.pieces[title][0].formats and not any(each.formats for each in first.beside(sheet))
        start = title if is_under_a_day else max(start, section.header.lines.stop)
    if before and before[-1].at < first.at:
        start = max(start, before[-1].at + 1)
    for at in range(start, min(rows[-1].at + 3, len(sheet.lines))):
        for piece in first.beside(sheet, at):
            if piece.formats and piece not in taken and piece.page == first.figure.page:
                yield piece


def _by_column(sheet: Sheet, dates: Sequence[Piece]) -> dict[int, list[Piece]]:
    columns: dict[int, list[Piece]] = defaultdict(list)
    for date in dates:
        columns[sheet.date_column_of[date]].append(date)
    return columns


def _served(sheet: Sheet, rows: Sequence[Movement], dates: Sequence[Piece]) -> float:
    """Weigh how many rows a column of dates serves. A date within a text, or under another row's, says little."""
    lines = {row.at for row in rows}
    inside = [date for date in dates if date.at <= rows[-1].at + 1]
    weights = ((1 if date.at in lines else 0.8) * (1 if date.starts_phrase else 0.25) for date in inside)
    weights = (weight * (0.6 if date.text.isdigit() else 1) for weight, date in zip(weights, inside, strict=True))
    is_detail = lines.isdisjoint(date.at for date in inside) and _is_indented_text(sheet, rows, dates)
    return min(sum(weights), len(rows)) * (0.2 if is_detail else 1) + 0.1 * any(
        date.at <= rows[0].at for date in inside
    )


def _date_columns(
    sheet: Sheet, rows: Sequence[Movement], reach: Sequence[Piece], strength: Mapping[int, float]
) -> list[list[Piece]]:
    """Return a section's column of dates, or its two from left to right."""
    columns = _by_column(sheet, reach)
    total = max(strength.values(), default=1) or 1
    ranked = sorted(
        columns, key=lambda each: -(_served(sheet, rows, columns[each]) / len(rows) + strength[each] / total)
    )
    if not ranked or not _served(sheet, rows, columns[ranked[0]]):
        return []
    best = columns[ranked[0]]
    if not any(date.starts_phrase or _is_a_heading(sheet, date) for date in best) and strength[ranked[0]] < total / 2:
        return []
    # A date of another width, or on a shifted line, belongs to the same column.
    span = span_of(best)
    first = [
        each for each in reach if each in best or (each.starts_phrase and abs(each.x0 - span[0]) < 2 * each.height)
    ]
    if not any(date.at == row.at for date in best for row in rows[:20]):  # Each day is a heading, of any width.
        lines = {row.at for row in rows}
        alike = [each for each in reach if each.at not in lines and not set(each.formats).isdisjoint(best[0].formats)]
        headings = [each for each in alike if _is_a_heading(sheet, each) and _is_a_heading(sheet, best[0])]
        first = [each for each in reach if each in headings or each in best or (each in first and each in alike)]
    for column in ranked[1:]:
        dates = [date for date in columns[column] if date not in first and _is_a_cell(sheet, date)]
        if dates and overlap(span_of(dates), span) < 0:
            begins_well = dates[0].at <= rows[0].at or _is_headed_as_date(sheet, rows[0], dates)
            is_days = len(first) > len(dates) and begins_well and not _is_in_text(sheet, rows, dates)
            if len(dates) >= SECOND_SHARE * min(len(first), len(rows)) or (is_days and dates[0].x0 < span[0]):
                return sorted([first, dates], key=lambda each: each[0].x0)
    return [first]


def _is_headed_as_date(sheet: Sheet, row: Movement, dates: Sequence[Piece]) -> bool:
    heading = row.section.header and row.section.header.over(span_of(dates))
    return bool(heading and sheet.meaning(heading.text).has("date", "booking"))


def _is_a_heading(sheet: Sheet, date: Piece) -> bool:
    """Return whether a date has its line to itself, but for a weekday and perhaps the day's balance."""
    return sum(len(piece.words) for piece in sheet.pieces[date.at] if piece.is_text and piece.x0 < date.x0) < 2 and (
        not any(
            piece.is_text and 0 < piece.x0 - date.x1 < 20 * piece.height and len(piece.words) > 1
            for piece in sheet.pieces[date.at]
        )
    )


def _is_a_cell(sheet: Sheet, date: Piece) -> bool:
    line = sheet.pieces[date.at]
    index = line.index(date)
    return date.is_alone or (index > 0 and bool(line[index - 1].formats) and line[index - 1].starts_phrase)


def _is_in_text(sheet: Sheet, rows: Sequence[Movement], dates: Sequence[Piece]) -> bool:
    span = span_of(dates)
    return any(piece.is_text and piece.overlap(*span) > 0 for row in rows[:5] for piece in row.beside(sheet))


def _is_indented_text(sheet: Sheet, rows: Sequence[Movement], dates: Sequence[Piece]) -> bool:
    left = min(row.beside(sheet)[0].x0 for row in rows)
    return dates[0].x0 > left + 2 * sheet.height and _is_in_text(sheet, rows, dates)


def _booking_index(
    sheet: Sheet, rows: Sequence[Movement], columns: Sequence[list[Piece]], pinned: str | None
) -> int | None:
    """Return which of two columns has the booking date, or None if nothing says."""
    header = rows[0].section.header
    headings = [header.over(span_of(dates), sheet.height) if header else None for dates in columns]
    texts = [heading.text if heading else "" for heading in headings]
    if headings[0] != headings[1] and pinned in (squeezed := list(map(squeeze, texts))):
        return squeezed.index(pinned)
    ranks = [_rank(sheet, text) for text in texts]
    begin_at_once = [dates[0].at <= rows[0].at + 1 for dates in columns]
    # A page may begin in the middle of a day, so headings that tell the two apart come first.
    if ranks[0] != ranks[1] and (all(headings) or all(begin_at_once)):
        return ranks.index(min(ranks))
    if not all(begin_at_once):
        return int(not begin_at_once[0])
    return 0 if headings[0] and headings[0] == headings[1] else None


def _rank(sheet: Sheet, heading: str) -> int:
    """Posted comes before Date, then Transaction date, and then Value date."""
    meaning = sheet.meaning(heading)
    return 0 if meaning.has("booking") else 3 if meaning.has("value") else 2 if meaning.has("deal") else 1


def _with_day_numbers(sheet: Sheet, rows: Sequence[Movement], dates: list[Piece], taken: set[Piece]) -> list[Piece]:
    """Add the bare numbers of days that begin rows, where the month is printed only once or only in the period."""
    starts = (next(iter(row.beside(sheet)), None) for row in rows)
    days = [each for each in starts if each and each not in taken and each.is_alone and _is_day(each)]
    is_above = all(date.at < rows[0].at and sheet.pieces[date.at][0].is_text for date in dates)
    if days and days[0].at == rows[0].at and is_above and all(date.x0 > days[0].x1 for date in dates):
        return days  # The date in "Balance on 30 June" is the balance's own.
    if dates:
        span, lines = span_of(dates), {date.at for date in dates}
        days = [day for day in days if day.at not in lines and day.overlap(*span) > 0]
    elif days and days[0].at != rows[0].at:
        days = []
    return sorted([*dates, *days], key=lambda piece: piece.at)


def _is_day(piece: Piece) -> bool:
    return bool(re.fullmatch(r"(?:0?[1-9]|[12]\d|3[01])\.?", piece.text))


def _assign(rows: Sequence[Movement], dates: Sequence[Piece], earlier: Piece | None) -> dict[Movement, RowDate]:
    lines = {row.at for row in rows}
    is_headless = not any(date.at <= rows[0].at for date in dates)
    if dates and is_headless and (centred := _centred(rows, dates)):
        return centred
    below = [next((date for date in dates if row.at < date.at < end), None) for row, end in _with_ends(rows)]
    if is_headless and all(below) and not any(date.at in lines for date in dates):
        return {row: RowDate(date) for row, date in zip(rows, below, strict=True)}
    found: dict[Movement, RowDate] = {}
    index = 0
    current = earlier
    previous: Movement | None = None
    under = sum(
        lower.at not in lines and lower.middle - upper.middle < 1.7 * upper.height
        for upper, lower in pairwise(dates)
        if upper.at in lines
    )
    has_second_dates = under > 0.6 * sum(date.at in lines for date in dates) and under > 0.9 * sum(
        date.at not in lines for date in dates
    )
    for row in rows:
        passed = []
        while index < len(dates) and (dates[index].at <= row.at or _is_level(dates[index], row)):
            passed.append(dates[index])
            index += 1
        # A date right under the row above, where that row has its own, is that row's second date.
        if (
            passed
            and previous
            and passed[-1].at < row.at
            and (has_second_dates or len(passed) > 1)
            and _is_under(passed[0], found[previous].date, previous, row)
        ):
            passed = passed[1:]
        own = next((date for date in passed if date.at == row.at), None) or (passed[-1] if passed else None)
        current = own or current
        found[row], previous = RowDate(current, own is not None), row
    return found


def _with_ends(rows: Sequence[Movement]) -> Iterator[tuple[Movement, int]]:
    return zip(rows, [*(row.at for row in rows[1:]), rows[-1].at + 3], strict=True)


def _is_level(date: Piece, row: Movement) -> bool:
    return abs(date.middle - row.figure.middle) < 0.45 * date.height


def _is_under(date: Piece, upper: Piece | None, upper_row: Movement, row: Movement) -> bool:
    if upper is None or upper.page != date.page or upper.at < upper_row.at - 1:
        return False
    gap = date.middle - upper.middle
    return gap < 1.7 * date.height and gap < row.figure.middle - date.middle + 0.1 * date.height


def _centred(rows: Sequence[Movement], dates: Sequence[Piece]) -> dict[Movement, RowDate]:
    """Return the rows' dates if each date stands in the middle of its day's rows, and otherwise nothing."""
    found: dict[Movement, RowDate] = {}
    start = 0
    for date in dates:
        if start == len(rows):
            break
        middles = ((rows[start].figure.middle + row.figure.middle) / 2 for row in rows[start:])
        end = next(
            (at for at, middle in enumerate(middles, start + 1) if abs(middle - date.middle) < 0.4 * date.height), 0
        )
        if not end:
            return {}
        found |= {row: RowDate(date, row is rows[start]) for row in rows[start:end]}
        start = end
    return found if start == len(rows) else {}


def _centred_between_rules(sheet: Sheet, rows: Sequence[Movement], dates: Sequence[Piece]) -> dict[Movement, RowDate]:
    """Where the first day has one row, centred dates may as well head their days. Only the rules tell which they do."""
    centred = _centred(rows, dates) if len(dates) < len(rows) else {}
    if not centred or not all(any(date.at == row.at for row in rows) for date in dates):
        return centred
    rules = sheet.rules_on(sheet.lines[rows[0].at].page)
    across = [top for left, top, right, _ in rules if left <= dates[0].x0 + 1 and dates[0].x1 - 1 <= right]
    for upper, lower in pairwise(rows):
        is_parted = any(upper.figure.middle < top < lower.figure.middle for top in across)
        if is_parted != centred[lower].is_own:
            return {}
    return centred


def _stacked_seconds(found: Mapping[Movement, RowDate], dates: Sequence[Piece]) -> dict[Movement, RowDate]:
    """Return the dates that stand right under the rows' own."""
    used = {each.date for each in found.values()}
    under = {
        upper: lower
        for upper, lower in pairwise(dates)
        if lower not in used and lower.middle - upper.middle < 1.8 * upper.height
    }
    return {row: RowDate(under[each.date]) for row, each in found.items() if each.is_own and each.date in under}


def _without_trailing_charges(sheet: Sheet, found: dict[Movement, RowDate]) -> dict[Movement, RowDate]:
    """Where rows print their own dates, a fee or interest after the last of them has the statement's date."""
    rows = list(found)
    count = next((at for at, row in enumerate(reversed(rows)) if found[row].is_own), len(rows))
    dated, trailing = rows[: len(rows) - count], rows[len(rows) - count :]
    if all(found[row].is_own for row in dated) and not any(row.balance for row in trailing):
        for row in trailing:
            if not sheet.tags(sheet.label_before(row.figure)).isdisjoint({"fee", "interest"}) or len(dated) > 9:
                found[row] = found[row]._replace(date=None, second=None)
    return found
