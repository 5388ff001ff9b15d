"""A statement's opening and closing balances, among its labelled amounts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations

from ..template.build import Json
from ..validators.records import ZERO, Record
from .labels import Labelled, period_side
from .sections import Section

LONGEST_MARK = 4
LONGEST_UNKNOWN = 5
"""In words. A longer label that no vocabulary knows is prose."""
_QUALIFIERS = ("account", "statement", "period", "date", "total", "amount", "booking")


@dataclass(frozen=True)
class Balance:
    places: list[Json]
    found: list[Labelled]


def find_balances(amounts: Sequence[Labelled], sections: Sequence[Section], newest_first: bool) -> dict[str, Balance]:
    """Every place with a plain label is kept, so that one which disagrees fails the document."""
    tabled = {
        figure.label.printed.at
        for section in sections
        for figure in section.figures
        if section.holds(figure) and figure.needs_table
    }
    balances = {}
    for name, side, end in (("opening_balance", "start", "first_balance"), ("closing_balance", "end", "last_balance")):
        found, occurrence = _labelled(amounts, sections, side, newest_first)
        free = [each for each in found if each.printed.at not in tabled]
        places: list[Json] = []
        for each in free:
            # A label that is printed elsewhere too would find other figures there.
            others = [
                other
                for other in found
                if other not in free or (each.direction == "below" and other.direction != "below")
            ]
            rivals = [other.printed.at for other in others if other.label.casefold() == each.label.casefold()]
            nth = occurrence or (rivals and (1 if each.printed.at < min(rivals) else -1))
            place = each.place | ({"occurrence": nth} if nth else {})
            if str(place).casefold() not in (str(other).casefold() for other in places):
                places.append(place)
        if found:
            balances[name] = Balance(places or [{"from": end}], free or found)
    return balances


def _labelled(
    amounts: Sequence[Labelled], sections: Sequence[Section], side: str, newest_first: bool
) -> tuple[list[Labelled], int | None]:
    """The amounts that are this balance, and which occurrence of their label if it has several meanings."""
    named = [each for each in amounts if period_side(each.meaning) == side]
    if (
        found := [each for each in named if each.meaning.exact]
        or [each for each in named if each.meaning.unknown <= 2][:1]
    ):
        return found, None
    if bare := _bare_balances(amounts, sections, newest_first).get(side):
        same = [each for each in amounts if each.label.casefold() == bare.label.casefold()]
        if len(same) == 1 and not bare.meaning.has("carried"):
            return [bare], None
        return [bare], -1 if bare is same[-1] and bare.printed.at > _rows(sections)[-1] else same.index(bare) + 1
    owed = [
        each
        for each in amounts
        if each.meaning.has("due", "invoice")
        and each.meaning.within("due", "invoice", "payment", "end", "balance", *_QUALIFIERS)
    ]
    return owed[:1] if side == "end" else [], None


def _bare_balances(amounts: Sequence[Labelled], sections: Sequence[Section], newest_first: bool) -> dict[str, Labelled]:
    """Where a label says only Balance or Brought forward, its place tells the start from the end."""
    bare = [
        each
        for each in amounts
        if each.meaning.has("balance", "carried") and each.meaning.within("balance", "carried", *_QUALIFIERS)
    ]
    before = [each for each in bare if each.printed.at < _rows(sections)[0]]
    after = [each for each in bare if each.printed.at > _rows(sections)[-1]]
    top, bottom = ("end", "start") if newest_first else ("start", "end")
    if before and after:
        return {top: before[-1] if before[-1].meaning.has("carried") else before[0], bottom: after[-1]}
    boxed = [each for each in before or after if not each.meaning.has("carried")]
    if len(boxed) > 1:
        return {"start": boxed[0], "end": boxed[1]}
    found = {bottom: after[-1]} if after else {}
    for each in before:
        opens_table = each.meaning.has("carried") or each.printed.at > sections[0].first
        has_end = any(period_side(other.meaning) == "end" for other in amounts)
        running = [row.cells["balance"].size for section in sections for row in section.rows if "balance" in row.cells]
        is_last = not running or each.value.size == running[0 if newest_first else -1]
        found[top if opens_table else "end" if is_last and not has_end else "start"] = each
    return found


def _rows(sections: Sequence[Section]) -> list[int]:
    return [row.printed.at for section in sections for row in section.rows] or [sections[0].first]


def _has_unknown_mark(each: Labelled) -> bool:
    """Letters after an amount may be its sign."""
    following = each.printed.tokens[each.printed.tokens.index(each.value) + 1 :][:1]
    return any(token.kind == "text" and len(token.text) <= LONGEST_MARK for token in following)


def find_by_sum(missing: Sequence[str], amounts: Mapping[Labelled, Decimal], record: Record) -> dict[str, Labelled]:
    """A balance with a label that no vocabulary knows is the labelled amount that the rows lead to.

    If none closes them, the nearest is taken, and fails: a running balance must not excuse a closing one.
    """
    free = {
        each: value
        for each, value in amounts.items()
        if not (each.meaning.exact or each.meaning.has("aside", "card", "in", "out", "payment"))
        and len(each.label.split()) <= LONGEST_UNKNOWN
        and not _has_unknown_mark(each)
    }
    if not (missing and free and record.rows):
        return {}
    total, last = record.total("amount"), record.rows[0 if record.rules.newest_first else -1]
    ends = (record.number("closing_balance"), last.balance)
    starts = [record.number("opening_balance"), *(end - total for end in ends if end is not None)]
    starts += [free[one] for one, other in combinations(free, 2) if total and free[one] + total == free[other]]
    start = next((value for value in starts if value is not None), None)
    found: dict[str, Labelled] = {}
    for name in missing if start is not None else ():
        wanted = (start or ZERO) + total * (name == "closing_balance")
        rest = [each for each in free if each not in found.values()]
        if nearest := min(rest, key=lambda each: abs(free[each] - wanted), default=None):
            explained = free[nearest] in (start, *(abs(row.amount or ZERO) for row in record.rows))
            if free[nearest] == wanted or (name == "closing_balance" and not explained):
                found[name] = nearest
    return found
