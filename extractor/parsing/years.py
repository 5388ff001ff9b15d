"""Give a year to the rows' dates that print none, where the period alone does not settle it."""

import datetime
from collections.abc import Iterable, Sequence

from ..layout.rows import CellRow
from ..validators.period import instalment_dates
from .cells import CellReader, Window

LATE_POSTING = datetime.timedelta(days=45)
"""A row may be dated this long before the one above it and still count as in order."""
_YEAR = datetime.timedelta(days=365)


def with_years(items: Sequence[CellRow], reader: CellReader, newest_first: bool) -> Sequence[CellRow]:
    """Return the items with the date stored in each cell whose year comes from an instalment or the rows' order."""
    if reader.window is None:
        return items
    dates = _of_instalments(items, reader, reader.window)
    if reader.window[1] - reader.window[0] >= _YEAR:
        for table, column in {
            (item.table.name, one.name) for item in items for one in item.table.columns if one.type == "date"
        }:
            places = [at for at, item in enumerate(items) if item.table.name == table and column in item.cells]
            places = places[::-1] if newest_first else places
            choices = [reader.possible_dates(column, items[at].cells[column]) for at in places]
            dates |= {(at, column): date for at, date in zip(places, _by_order(choices), strict=True) if date}
    settled = list(items) if dates else []
    for (at, column), date in dates.items():
        cells = settled[at].cells
        settled[at] = settled[at]._replace(cells={**cells, column: cells[column]._replace(stored=date)})
    return settled or items


def _of_instalments(
    items: Sequence[CellRow], reader: CellReader, period: Window
) -> dict[tuple[int, str], datetime.date]:
    """An instalment keeps the day of its purchase, which is as many months ago as its number says."""
    dates = {}
    cells = {cell.text: cell for item in items if (cell := item.cells.get("date"))}
    outside = {
        text
        for text, cell in cells.items()
        if not any(period[0] <= date <= period[1] for date in reader.possible_dates("date", cell))
    }
    for at, item in enumerate(items) if outside else ():
        cell, description = item.cells.get("date"), item.cells.get("description")
        if cell and description and cell.text in outside:
            for first, last in instalment_dates(description.text, period):
                for date in CellReader(reader.notation, (first, last)).possible_dates("date", cell):
                    if first <= date <= last:
                        dates[at, "date"] = date
    return dates


def _by_order(choices: Sequence[Sequence[datetime.date]]) -> list[datetime.date | None]:
    """Return, for each row with several possible dates, the only one that keeps the rows in order, or None."""
    earliest = _earliest([date.toordinal() for date in dates] for dates in choices)
    latest = _earliest([-date.toordinal() for date in dates] for dates in reversed(choices))[::-1]
    return [
        datetime.date.fromordinal(first) if len(dates) > 1 and first and last and first == -last else None
        for dates, first, last in zip(choices, earliest, latest, strict=True)
    ]


def _earliest(choices: Iterable[Sequence[int]]) -> list[int | None]:
    """Return the earliest day that each row can have, given those above it."""
    found: list[int | None] = []
    floor = None
    for days in choices:
        day = min((day for day in days if floor is None or day >= floor), default=None)
        floor = floor if day is None else day - LATE_POSTING.days
        found.append(day)
    return found
