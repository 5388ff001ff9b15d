"""Find the period that holds a statement's rows, and with it the year of rows that print none."""

import datetime
import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..evidence.dates import title_months
from ..judgement.date_reading import DateReading, order_of
from ..judgement.pieces import Piece
from ..judgement.sheet import Sheet, has_letters
from ..notation.dates import PrintedDate
from ..validators.period import days_from
from ..validators.records import Cell

LONGEST_PERIOD = 400
"""In days. A longer period cannot give the year to rows that print none."""
USUAL_SPAN = 35
LATE_DAYS = 5
"""Interest and fees may be booked this many days after the period's end."""
EARLY_DAYS = {False: 10, True: 62}
"""A payment may have been made this many days before the period in which it is booked, on an account and on a card."""
ISSUED_WITHIN = 45
"""A statement is dated at most this many days after its last row."""
LONGEST_GAP = 150
"""In days, between two rows that are in order."""
MOST_INSIDE = 0.6
SENTENCE_WORDS = 9
FOOT = 0.9
"""A page's foot begins at this share of its height."""
_NOT_THE_PERIOD = frozenset(
    {"due", "aside", "sales_pitch", "to_date", "interest", "minimum_payment", "instalment", "unbooked"}
)
_OWN = frozenset({"period", "statement", "statement_title", "month_label"})


class Period(NamedTuple):
    start: datetime.date | None
    end: datetime.date
    cells: dict[str, Cell]
    """These print it, by the names of their fields. There are none if its end only follows from other dates."""
    formats: tuple[str, ...] = ()
    is_labelled: bool = False

    def place(self, printed: PrintedDate) -> datetime.date | None:
        """Return a row's date. One with no year is the last such day up to a little after the period's end."""
        if printed.year:
            return printed.in_year(printed.year)
        years = range(self.end.year + 1, self.end.year - 3, -1)
        dates = (printed.in_year(year) for year in years)
        return next((date for date in dates if date and date <= days_from(self.end, LATE_DAYS)), None)

    def place_in_order(self, rows: Sequence[PrintedDate]) -> list[datetime.date | None]:
        """Return the dates of rows that run over a long time. From the newest one back, each lies before the next."""
        steps = [(one[1:] < other[1:]) - (one[1:] > other[1:]) for one, other in pairwise(rows)]
        is_newest_first = sum(steps) < 0
        found: list[datetime.date | None] = []
        period = self
        for printed in rows if is_newest_first else rows[::-1]:
            date, later = period.place(printed), next(filter(None, reversed(found)), None)
            # A long step back shows that the rows are not in order here, as after an old instalment.
            if date and later and (later - date).days > LONGEST_GAP:
                period, date = self, self.place(printed)
            found.append(date)
            if date and days_from(date, ISSUED_WITHIN * 3) < period.end:
                period = Period(None, days_from(date, ISSUED_WITHIN * 3), {})
        return found if is_newest_first else found[::-1]

    @property
    def days(self) -> int:
        return (self.end - (self.start or self.end)).days

    def share_inside(self, rows: Sequence[PrintedDate], early: int = 0, late: int = 0) -> float:
        first = days_from(self.start or days_from(self.end, -USUAL_SPAN), -early)
        inside = [date is not None and first <= date <= days_from(self.end, late) for date in map(self.place, rows)]
        return sum(inside) / len(inside) if inside else 1


class PeriodFinder:
    """`dates` are those outside the rows, and `ends` are the opening and the closing balance."""

    def __init__(
        self, sheet: Sheet, reading: DateReading, dates: Sequence[Piece], ends: Sequence[Piece | None]
    ) -> None:
        self._sheet, self._reading, self._dates, self._ends = sheet, reading, dates, ends

    def find(self, rows: Sequence[PrintedDate], card: bool, has_bare_days: bool = False) -> Period | None:
        """Rows that print only the day's number can be placed only in a period of about a month."""
        rows = list(dict.fromkeys(rows))
        needs_year = any(row.year is None for row in rows)
        early = EARLY_DAYS[card]

        def rank(period: Period) -> tuple[bool, bool, float, int]:
            share, days = period.share_inside(rows, early, LATE_DAYS), period.days
            return share == 1, period.is_labelled and days < 100, round(period.share_inside(rows), 1), -days

        longest = USUAL_SPAN if has_bare_days else LONGEST_PERIOD if needs_year else math.inf
        ranges = [each for each in self._ranges() if each.days < longest]
        holding = [each for each in ranges if each.share_inside(rows, early, LATE_DAYS) >= MOST_INSIDE]
        holding = [each for each in holding if each.is_labelled or rank(each)[0] or needs_year]
        holding = [each for each in holding if each.share_inside(rows) or each.is_labelled]
        if holding:
            return max(holding, key=rank)
        labelled = [each for each in ranges if each.is_labelled]
        return self._by_one_date(rows, needs_year or (has_bare_days and not rows)) or next(iter(labelled), None)

    def _ranges(self) -> Iterator[Period]:
        sheet = self._sheet
        for one, other in pairwise(self._dates):
            line = sheet.pieces[one.at]
            between = line[line.index(one) + 1 : line.index(other)] if one.at == other.at else []
            if (
                one.at == other.at
                and sum(len(each.words) for each in between) <= 4
                and not any(e.number for e in between)
            ):
                yield from self._range(one, other)
        for one in self._dates:
            below = next(
                (each for each in self._dates if 0 < each.at - one.at <= 3 and each.overlap(one.x0, one.x1) > 0), None
            )
            if below and below.page == one.page and "due" not in self._tags(below):
                yield from self._range(one, below, "start" in self._tags(one) | self._tags(below))
        opening, closing = (self._beside(figure) for figure in self._ends)
        if opening and closing:
            yield from self._range(opening, closing, is_sure=True)

    def _beside(self, figure: Piece | None) -> Piece | None:
        """Return the date on a balance's line, or the one that ends its label a line or two above."""
        near = [date for date in self._dates if figure and 0 <= figure.at - date.at <= 2]
        above = (date for date in reversed(near) if figure and date.x0 < figure.x1 and "balance" in self._tags(date))
        return next((date for date in near if figure and date.at == figure.at), None) or next(above, None)

    def _range(self, first: Piece, last: Piece, is_sure: bool = False) -> Iterator[Period]:
        # A period may be printed in another order than the rows, as one of its two dates then shows.
        orders = [order_of(form) for form in first.formats if order_of(form) in map(order_of, last.formats)]
        is_usual = not orders or self._reading.order in orders or None in orders
        reading = self._reading if is_usual else self._reading._replace(order=orders[0] or self._reading.order)
        start, end = reading.printed(first), reading.date(last)
        if start is None or end is None:
            return
        begins = Period(None, days_from(end, -LATE_DAYS), {}).place(start)
        tags = self._tags(first)
        is_labelled = not tags.isdisjoint(_OWN) and tags.isdisjoint(_NOT_THE_PERIOD) and "last" not in tags
        is_prose = self._is_in_sentence(first) or not tags.isdisjoint(_NOT_THE_PERIOD)
        if begins and begins < end and (is_sure or is_labelled or not is_prose or (end - begins).days <= USUAL_SPAN):
            cells = {"period_start": self._sheet.cell(first), "period_end": self._sheet.cell(last)}
            formats = tuple(map(reading.format_of, (first, last)))
            if not is_usual:
                cells = {
                    name: cell._replace(stored=day)
                    for (name, cell), day in zip(cells.items(), (begins, end), strict=True)
                }
            yield Period(begins, end, cells, formats if is_usual else (), is_sure or (is_labelled and not is_prose))

    def _tags(self, date: Piece) -> frozenset[str]:
        return self._sheet.tags(self._sheet.label_before(date) or self._sheet.label_above(date))

    def _is_in_sentence(self, date: Piece) -> bool:
        line = self._sheet.lines[date.at]
        phrase = next((phrase for phrase in line.phrases if phrase[0].x0 <= date.x0 + 1 <= phrase[-1].x1), ())
        return sum(any(map(str.isalpha, word.text)) for word in phrase) > SENTENCE_WORDS

    def _by_one_date(self, rows: Sequence[PrintedDate], needs_year: bool) -> Period | None:
        """Return the period that a statement's own date or the month in its title gives."""
        found = [
            (rank, period) for rank, period in (*self._own_dates(rows), *self._months(rows)) if rank > 1 or needs_year
        ]
        best = max((rank for rank, _ in found), default=0)
        periods = [period for rank, period in found if rank == best]
        # Dates that nothing labels give the year only if they agree on it.
        if best < 2 and len({period.place(rows[0]) for period in periods if rows}) > 1:
            return None
        return next(iter(periods), None)

    def _own_dates(self, rows: Sequence[PrintedDate]) -> Iterator[tuple[int, Period]]:
        closing = self._beside(self._ends[1])
        for piece in self._dates:
            date, tags = self._reading.date(piece), self._tags(piece)
            is_in_foot = piece.middle > FOOT * self._sheet.lines[piece.at].page.height
            if date is None or self._is_in_sentence(piece) or "print_date" in tags:
                continue
            name = "period_end" if "period" in tags else "statement_date"
            period = Period(None, date, {name: self._sheet.cell(piece)}, (self._reading.format_of(piece),))
            placed = list(filter(None, period.place_in_order(rows)))
            is_own = (piece is closing or not tags.isdisjoint({*_OWN, "end"})) and tags.isdisjoint(
                {*_NOT_THE_PERIOD, "start"}
            )
            lag = (date - max(placed)).days if placed else 0
            is_compact = not placed or (max(placed) - min(placed)).days < 330 or is_own
            if is_compact and -LATE_DAYS <= lag <= ISSUED_WITHIN and (is_own or not is_in_foot):
                yield (
                    (3, period)
                    if is_own
                    else (1, period if tags.isdisjoint(_NOT_THE_PERIOD) else period._replace(cells={}))
                )
            elif not is_in_foot and (later := Period(None, days_from(date, USUAL_SPAN), {})).share_inside(rows, 3) == 1:
                yield 1, later  # It is the day on which the period begins, as beside an opening balance.

    def _months(self, rows: Sequence[PrintedDate]) -> Iterator[tuple[int, Period]]:
        sheet = self._sheet
        front = [line for line in sheet.lines if line.page.number == sheet.page_numbers[0]]
        for found in title_months(front, sheet.languages):
            first = found.month.first_day
            last = days_from(days_from(first, 31).replace(day=1), -1)
            cell = found.cell._replace(text=found.month.text)
            period = Period(first, last, {"period_start": cell, "period_end": cell}, (found.month.format,))
            rank = 2 if found.names_period(sheet.meaning) else 1
            if period.share_inside(rows) == 1:
                yield rank, period
            elif period.share_inside(rows, ISSUED_WITHIN + 10, 20) == 1:
                yield rank, Period(None, days_from(last, 20), {})


def lone_year(sheet: Sheet, first_row: int) -> int | None:
    """Return the year that stands by itself above the rows, as in a title or over the column of dates."""
    pieces = [piece for line in sheet.pieces[:first_row] for piece in line if not piece.formats]
    short = (piece.text for piece in pieces if len(piece.words) <= 3 and (piece.is_alone or not has_letters(piece)))
    years = {int(year) for text in short for year in re.findall(r"(?:^| )(20[0-4]\d)(?:$|年)", text)}
    return years.pop() if len(years) == 1 else None
