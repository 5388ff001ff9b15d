"""What no page settles, and what the user has said about it."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, NamedTuple

from ..notation.dates import Calendar
from ..templating.pins import Pin

Topic = Literal["kind", "signs", "dates", "booking_date", "currency", "calendar", "year", "supplier", "type"]
DateOrder = Literal["day-first", "month-first", "year-first"]
_CLAIMS = {"kind": "kind", "signs": "signs", "currency": "currency", "dates": "dates", "calendar": "dates"}


class Question(NamedTuple):
    topic: Topic
    """This is the field of `Answers` that settles it."""
    doubt: str
    answers: Mapping[str, str]
    """These are the likeliest answers, each with what it says. The first one stands in until the user has chosen."""
    is_open_ended: bool = False


@dataclass(frozen=True, slots=True)
class Hints:
    """Hints are what a user has read off the page. Figures are given without their signs."""

    opening: Decimal | None = None
    closing: Decimal | None = None
    total: Decimal | None = None
    rows: frozenset[Decimal] = frozenset()
    money_out: frozenset[Decimal] = frozenset()
    no_rows: tuple[str, ...] = ()
    """A line with one of these texts is no row."""


@dataclass(frozen=True, slots=True)
class Answers:
    """Each answer is None until the user, or the series' template, has given it."""

    locale: str | None = None
    kind: Literal["statement", "invoice"] | None = None
    signs: Literal["holder", "card"] | None = None
    dates: DateOrder | None = None
    booking_date: Literal["first", "second"] | None = None
    currency: str | None = None
    calendar: Calendar | None = None
    year: int | None = None
    """This is the year of the newest row."""
    supplier: str | None = None
    type: Literal["invoice", "credit_note", "receipt", "other"] | None = None
    hints: Hints = Hints()
    pins: tuple[Pin, ...] = ()

    @property
    def confirmed(self) -> list[str]:
        """Return the claims that these answers settle, as a template's `confirmed` names them."""
        return list(dict.fromkeys(claim for topic, claim in _CLAIMS.items() if getattr(self, topic)))
