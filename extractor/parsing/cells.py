"""Read one cell as its type, or say why not."""

import datetime
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

from ..notation.dates import PrintedDate
from ..notation.numbers import split_unit
from ..notation.types import Notation, Type
from ..validators.checks import Check
from ..validators.records import Cell, Finding, Value

Part = Literal["column", "field", "tax"]
"""A cell belongs to a column, to a field, or to a line of the tax summary."""
Window = tuple[datetime.date, datetime.date]
_DAY_OF_MONTH = {"period_start": 1, "period_end": 31}


@dataclass(slots=True)
class CellReader:
    """Collects a finding for each cell that it cannot read."""

    notation: Notation
    window: Window | None = None
    """The dates among which one with no printed year is placed."""
    faults: list[Finding] = field(default_factory=list)
    _dates: dict[tuple[str, str, Window | None], datetime.date] = field(default_factory=dict)

    def read(self, name: str, type: Type, cell: Cell, row: int | None = None, part: Part = "column") -> Value | None:
        if type == "text":
            return cell.text
        return self.date(name, cell, row, part) if type == "date" else self.number(name, type, cell, row, part)

    def number(
        self, name: str, type: Type, cell: Cell, row: int | None = None, part: Part = "column"
    ) -> Decimal | None:
        number = self.notation.number(type, cell.text, cell.stored)
        if number is None and not (type == "quantity" and not split_unit(cell.text)[0]):
            self._fail(
                name,
                cell,
                row,
                part,
                f"is not {self.notation.expected(type)}, with a sign or symbol that the template names",
            )
        return number

    def date(self, name: str, cell: Cell, row: int | None = None, part: Part = "column") -> datetime.date | None:
        if isinstance(cell.stored, datetime.date):
            return cell.stored
        key = cell.text, name, self.window
        if key in self._dates:
            return self._dates[key]
        readings, dates = self.notation.dates.readings(cell.text), self.possible_dates(name, cell)
        if len(dates) == 1:
            return self._dates.setdefault(key, dates[0])
        if dates:
            problem = f"can be {dates[0]} or {dates[1]}"
        elif any(printed.year is None for printed in readings) and self.window is None:
            problem = "has no year, and no period or statement date gives one"
        else:
            problem = f"is not {self.notation.expected('date')}"
        self._fail(name, cell, row, part, problem)
        return None

    def possible_dates(self, name: str, cell: Cell) -> list[datetime.date]:
        """Return every date that the cell can be, in order. Only a period may be given as a whole month."""
        if isinstance(cell.stored, datetime.date):
            return [cell.stored]
        dates: set[datetime.date] = set()
        for printed in self.notation.dates.readings(cell.text):
            if not printed.is_month:
                # Banks that count 30 days to every month print 30 February.
                dates.update(self._in_full(printed, clamp=name == "value_date"))
            elif name in _DAY_OF_MONTH:
                dates.update(self._in_full(printed._replace(day=_DAY_OF_MONTH[name]), clamp=True))
        return sorted(dates)

    def _fail(self, name: str, cell: Cell, row: int | None, part: Part, problem: str) -> None:
        subject = {"column": name.replace("_", " "), "field": name, "tax": f"tax {name}"}[part]
        message = f"the {subject} {cell.text!r} {problem}"
        field, column = name if part == "field" else None, name if part == "column" else None
        self.faults.append(
            Finding.of(Check.UNREADABLE_CELL, False, message, cell=cell, row=row, field=field, column=column)
        )

    def _in_full(self, printed: PrintedDate, clamp: bool) -> list[datetime.date]:
        """Without a year: every such day in the window, or else the nearest to it."""
        if printed.year is not None:
            return [date] if (date := printed.in_year(printed.year, clamp)) else []
        if self.window is None:
            return []
        first, last = self.window
        years = range(max(first.year - 1, datetime.MINYEAR), min(last.year + 1, datetime.MAXYEAR) + 1)
        dates = [date for year in years if (date := printed.in_year(year, clamp))]
        inside = [date for date in dates if first <= date <= last]
        return inside or sorted(dates, key=lambda date: max(first - date, date - last))[:1]


def negated(number: Decimal, negate: bool) -> Decimal:
    return -number if negate and number else number
