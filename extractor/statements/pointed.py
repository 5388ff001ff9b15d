"""Hold a statement's search to what the user has pointed at."""

from collections.abc import Iterator, Sequence

from ..judgement.date_reading import DateReading
from ..judgement.pieces import Piece
from ..judgement.pointing import pieces_of_pins, printed_for, title_over
from ..judgement.sheet import Sheet
from ..tables.movements import Movement
from ..templating.pins import PERIOD_ROLES, ROW_ROLES, PinRole
from ..validators.period import days_from
from .period import LATE_DAYS, Period

ROLES_OF_PINS: dict[PinRole, str] = {
    **dict.fromkeys(ROW_ROLES, "row"),
    "no_rows": "other",
    "balance": "balance",
    "opening_balance": "opening",
    "closing_balance": "closing",
}
"""These are the models' names for the roles. Of two pins on one figure, the later in this list counts."""
_SIDES = {"money_in": 1, "money_out": -1}


def pointed_signs(sheet: Sheet, movements: Sequence[Movement]) -> list[dict[int, int]]:
    """Return the signs that pins give to movements, by their indexes.

    The first mapping has those under a pin's own title. The second also has those in the sections that follow one.
    """
    pins = [(pin, {each.piece for each in printed_for(sheet, pin)}) for pin in sheet.pins if pin.role in _SIDES]
    own, inherited, title = dict[int, int](), dict[int, int](), ""
    for at, figure in enumerate(each.figure for each in movements if pins):
        printed = title_over(sheet, figure)
        title = printed if any(pin.title == printed for pin, _ in pins) else title
        for pin, column in pins:
            if figure in column and figure.sign_form == pin.sign and pin.title == title:
                inherited[at] = _SIDES[pin.role]
                own |= {at: _SIDES[pin.role]} if printed == title else {}
    return [own, inherited] if inherited else []


def pointed_period(sheet: Sheet, reading: DateReading, dates: Sequence[Piece]) -> Period | None:
    """Return the period among these dates. If only its first day is pinned, the next date is its last."""
    first, last, issued = (next(_among(sheet, role, dates), None) for role in PERIOD_ROLES)
    last = last or (next(iter(dates[dates.index(first) + 1 :]), None) if first else None)
    pieces = {"period_start": first, "period_end": last} if last else {"statement_date": issued}
    found = {name: piece for name, piece in pieces.items() if piece}
    end = reading.date(final) if (final := last or issued) else None
    if end is None:
        return None
    printed = reading.printed(first) if first and last else None
    start = Period(None, days_from(end, -LATE_DAYS), {}).place(printed) if printed else None
    cells = {name: sheet.cell(piece) for name, piece in found.items()}
    return Period(start, end, cells, tuple(map(reading.format_of, found.values())), is_labelled=True)


def _among(sheet: Sheet, role: PinRole, dates: Sequence[Piece]) -> Iterator[Piece]:
    return (piece for piece in pieces_of_pins(sheet, role) if piece in dates)
