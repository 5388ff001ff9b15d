"""What is settled before the reader judges anything: by the template, and by what the user points at."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..judgement.questions import Hints


@dataclass(frozen=True, slots=True)
class Givens:
    card: bool = False
    """A balance with no sign is a debt."""
    sides: Mapping[str, int] = field(default_factory=dict)
    """The column under each of these headings, without case or spaces, is money in (1) or money out (-1)."""
    places: Sequence[tuple[tuple[float, float], int]] = ()
    """So is a column with no heading that lies between these edges."""
    minus: int = 0
    """In a column that holds both sides, a minus means money in (1) or money out (-1)."""
    names: Mapping[str, str] = field(default_factory=dict)
    """These are the columns' names by their headings."""
    date_heading: str | None = None
    """Of two dates, the one under this heading is the booking date."""
    last_days: Mapping[str, datetime.date] = field(default_factory=dict)
    """Where no year is printed, these are the newest rows' dates, by the fingerprint of the balance after each."""
    hints: Hints = field(default_factory=Hints)
