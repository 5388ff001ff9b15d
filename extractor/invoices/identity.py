"""Find what no sum proves: an invoice's number, its dates and its supplier. A doubtful one is left blank."""

import datetime
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from ..judgement.date_reading import DateReading, settle_dates
from ..judgement.identifiers import identifier_features
from ..judgement.looks import FAR, tagged
from ..judgement.names import Spot, name_features, own_words
from ..judgement.pieces import Piece
from ..judgement.questions import Answers, Question
from ..judgement.sheet import Sheet, has_letters
from ..judgement.trees import Features, Models
from ..template.labels import squeeze

DATE_ROLES = ("other", "date", "due_date")
SURE_ENOUGH, LEAD = 0.5, 0.3
"""A value is taken if it is this likely, and so much likelier than any other."""
LONGER = 0.15
"""A longer text that holds the likeliest one is taken in its place from this likelihood on."""
USUAL_TERMS = (7, 10, 14, 15, 21, 28, 30, 45, 60)
LONGEST_TERM = 190
"""In days, from an invoice's date to its due date."""

_T = TypeVar("_T")


class Dates(NamedTuple):
    reading: DateReading
    pieces: dict[str, Piece]
    """These are the date and the due date, by the names of their fields."""
    questions: list[Question]


def _clear_winner(likelihoods: Mapping[_T, float], is_same: Callable[[_T, _T], bool]) -> _T | None:
    best = max(likelihoods, key=likelihoods.__getitem__, default=None)
    if best is None:
        return None
    rival = max((each for other, each in likelihoods.items() if not is_same(best, other)), default=0)
    return best if likelihoods[best] >= max(SURE_ENOUGH, rival + LEAD) else None


def _holds(one: Spot, other: Spot) -> bool:
    return squeeze(other.text) in squeeze(one.text)


def _longest(best: Spot | None, likelihoods: Mapping[Spot, float]) -> Spot | None:
    longer = (spot for spot, each in likelihoods.items() if best and each > LONGER and _holds(spot, best))
    return max(longer, key=lambda spot: (len(spot.text), likelihoods[spot]), default=None)


def number_likelihoods(sheet: Sheet, lines: Sequence[int], models: Models) -> dict[Spot, float]:
    features = identifier_features(sheet, lines)
    odds = models("invoice-number").odds(list(features.values()))
    return {spot: each["own"] for spot, each in zip(features, odds, strict=True)}


def find_number(likelihoods: Mapping[Spot, float]) -> Spot | None:
    best = _clear_winner(likelihoods, lambda one, other: _holds(one, other) or _holds(other, one))
    return _longest(best, {spot: each for spot, each in likelihoods.items() if best and spot.phrase == best.phrase})


def find_supplier(sheet: Sheet, lines: Sequence[int], models: Models) -> Spot | None:
    """Return the supplier's name. One that shares a word with the customer's is never taken."""
    features = name_features(sheet, lines)
    odds = dict(zip(features, models("invoice-names").odds(list(features.values())), strict=True))

    def key(spot: Spot) -> str:
        return next(iter(own_words(sheet, spot.text)), squeeze(spot.text))

    weights: dict[str, dict[str, float]] = {}
    for spot, each in odds.items():
        own = weights.setdefault(key(spot), {"issuer": 0, "customer": 0})
        own |= {role: max(own[role], each[role]) for role in own}
    likelihoods = {
        spot: each["issuer"]
        for spot, each in odds.items()
        if weights[key(spot)]["customer"] < each["issuer"] and not sheet.meaning(spot.text).exact
    }
    best = _clear_winner(likelihoods, lambda one, other: key(one) in squeeze(other.text) or _holds(one, other))
    fuller = {
        spot: each for spot, each in likelihoods.items() if each > SURE_ENOUGH or features[spot]["has legal form"]
    }
    return _longest(best, {spot: each for spot, each in fuller.items() if best and key(spot) == key(best)})


def full_dates(sheet: Sheet, lines: Sequence[int]) -> list[Piece]:
    """Return the dates with a year on these lines."""
    pieces = (piece for at in lines for piece in sheet.pieces[at] if piece.formats)
    return [piece for piece in pieces if "Y" in piece.formats[0] or "ERA" in piece.formats[0]]


def date_features(sheet: Sheet, dates: Sequence[Piece], answers: Answers) -> list[Features]:
    reading, _ = settle_dates(sheet, dates, answers, lambda reading: 0)
    days = {piece: reading.date(piece) for piece in dates}
    counts = Counter(filter(None, days.values()))
    return [
        _date_looks(sheet, piece) | _among_dates(day, counts) | {"order": min(at, 8), "dates": min(len(dates), 8)}
        for at, (piece, day) in enumerate(days.items())
    ]


def _date_looks(sheet: Sheet, piece: Piece) -> Features:
    line, page = sheet.pieces[piece.at], sheet.lines[piece.at].page
    index, before = line.index(piece), sheet.label_before(piece)
    previous = next((each for each in reversed(line[:index]) if has_letters(each)), None)
    return {
        **tagged("before", sheet, " ".join(before.split()[-4:])),
        **tagged("above", sheet, sheet.label_above(piece) if piece.starts_phrase else ""),
        **tagged("line", sheet, line[0].text if index > 1 else ""),
        "words before": len(before.split()),
        "words after": len(sheet.label_after(piece).split()),
        "follows comma": before.endswith(",") or ", " in before[-6:],
        "follows colon": before.endswith(":"),
        "follows digits": bool(previous and any(map(str.isdigit, previous.text))),
        "distance to label": (piece.x0 - previous.x1) / sheet.height if previous else FAR,
        "starts phrase": piece.starts_phrase,
        "ends phrase": piece.ends_phrase,
        "dates before": sum(bool(each.formats) for each in line[max(index - 2, 0) : index]),
        "dates after": sum(bool(each.formats) for each in line[index + 1 : index + 3]),
        "figures on line": sum(bool(each.number) for each in line),
        "has time": "TIME" in piece.formats[0],
        "is like sort code": piece.text.count("-") == 2 and len(piece.text) == len("00-00-00"),
        "across": piece.x0 / page.width,
        "down": piece.middle / page.height,
        "page width": page.width,
        "is on first page": page.number == sheet.page_numbers[0],
        "type size": piece.height / sheet.height,
    }


def _among_dates(day: datetime.date | None, counts: Counter[datetime.date]) -> Features:
    if day is None:
        return {"is no date": 1}
    gaps = [(other - day).days for other in counts]
    return {
        "repeats": counts[day],
        "earlier dates": sum(gap < 0 for gap in gaps),
        "later dates": sum(gap > 0 for gap in gaps),
        "days to latest": min(max(gaps), 400),
        "begins usual term": any(gap in USUAL_TERMS for gap in gaps),
        "ends usual term": any(-gap in USUAL_TERMS for gap in gaps),
    }


def _is_printed(sheet: Sheet, lines: Sequence[int], days: int) -> bool:
    """Return whether a text names this number, as terms such as "Net 30" do."""
    return any(str(days) in piece.text.split() for at in lines for piece in sheet.pieces[at] if has_letters(piece))


def find_dates(sheet: Sheet, lines: Sequence[int], answers: Answers, models: Models) -> Dates:
    dates = full_dates(sheet, lines)
    odds = models("invoice-dates").odds(date_features(sheet, dates, answers))
    usual, _ = settle_dates(sheet, dates, answers, lambda reading: 0)
    found = {}
    for name in DATE_ROLES[1:]:
        likelihoods = {piece: each[name] for piece, each in zip(dates, odds, strict=True)}
        if best := _clear_winner(likelihoods, lambda one, other: usual.date(one) == usual.date(other)):
            found[name] = best

    def is_in_order(reading: DateReading) -> float:
        days = [reading.date(piece) for piece in found.values()]
        if len(days) < 2:
            return 1
        term = (days[1] - days[0]).days if days[0] and days[1] else -1
        return (0 <= term <= LONGEST_TERM) + (term in USUAL_TERMS and _is_printed(sheet, lines, term))

    reading, questions = settle_dates(sheet, list(found.values()), answers, is_in_order)
    if not is_in_order(reading):
        del found["due_date"]
    return Dates(reading, {name: piece for name, piece in found.items() if reading.date(piece)}, questions)
