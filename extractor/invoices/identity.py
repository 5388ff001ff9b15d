"""Find what no sum proves: an invoice's number, its dates and its supplier. A doubtful one is left blank."""

import datetime
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple, TypeVar

from ..evidence.supplier import LEGAL_FORM
from ..judgement.date_reading import DateReading, order_of, settle_dates
from ..judgement.identifiers import identifier_features, is_labelled_as_number, labels_of
from ..judgement.looks import FAR, tagged
from ..judgement.names import Spot, name_features, own_words
from ..judgement.pieces import Piece
from ..judgement.questions import Answers, Question
from ..judgement.sheet import Sheet, has_letters
from ..judgement.trees import Features, Models
from ..layout.lines import text_of
from ..template.labels import squeeze
from ..vocabulary.phrases import is_phrase

DATE_ROLES = ("other", "date", "due_date")
SURE_ENOUGH, LEAD = 0.35, 5
"""A value is taken if it is this likely, and its odds are this many times any other's."""
SURE_OF_NAME = 0.7
PARTY_LINES, PARTY_INDENT = 4, 130
"""A heading such as Seller is at most this many lines above its name, and this many points to the left."""
SENTENCE_WORDS = 6
TILL_WIDTH = 330
"""In points. A narrower page is a till's, which names no customer."""
BROWSER_HEAD = 36
"""A browser prints its own line within this many points of a page's top."""
NAMED, BARE = 12, 4
"""A label such as "invoice date", or just "date", makes a value this many times as likely."""
LONGER = 0.15
"""A longer text that holds the likeliest one is taken in its place from this likelihood on."""
USUAL_TERMS = (7, 10, 14, 15, 21, 28, 30, 45, 60)
LONGEST_TERM = 190
"""In days, from an invoice's date to its due date."""

_TYPE_CODE = re.compile(r" \(\d{3}\) ")
"""An electronic invoice's printout has the code of its type between its title and its number."""
_T = TypeVar("_T")


class Dates(NamedTuple):
    reading: DateReading
    pieces: dict[str, Piece]
    """These are the date and the due date, by the names of their fields."""
    questions: list[Question]


def _clear_winner(
    likelihoods: Mapping[_T, float], is_same: Callable[[_T, _T], bool], least: float = SURE_ENOUGH
) -> _T | None:
    best = max(likelihoods, key=likelihoods.__getitem__, default=None)
    if best is None:
        return None
    rival = max((each for other, each in likelihoods.items() if not is_same(best, other)), default=0)
    return best if likelihoods[best] >= max(least, _weighed(rival, LEAD)) else None


def _holds(one: Spot, other: Spot) -> bool:
    return squeeze(other.text) in squeeze(one.text)


def _longest(best: Spot | None, likelihoods: Mapping[Spot, float]) -> Spot | None:
    longer = (spot for spot, each in likelihoods.items() if best and each > LONGER and _holds(spot, best))
    return max(longer, key=lambda spot: (len(spot.text), likelihoods[spot]), default=None)


def number_likelihoods(sheet: Sheet, lines: Sequence[int], models: Models) -> dict[Spot, float]:
    features = identifier_features(sheet, lines)
    odds = models("invoice-number").odds(list(features.values()))
    pairs = zip(features, odds, strict=True)
    return {spot: _with_its_label(sheet, spot, each["own"]) for spot, each in pairs}


def _weighed(likelihood: float, factor: float) -> float:
    """Return the likelihood with its odds multiplied by the factor."""
    return likelihood * factor / (likelihood * factor + 1 - likelihood)


def _with_its_label(sheet: Sheet, spot: Spot, likelihood: float) -> float:
    """Return a number's likelihood once a label such as "invoice number", "invoice" or just "number" is weighed."""
    if spot.before.endswith("("):  # It is a remark, such as the code of the document's type.
        return _weighed(likelihood, 1 / NAMED)
    before, above = labels_of(sheet, spot)
    before = before if spot.start else _label_beside(sheet, spot) or before
    label = before if spot.start or sheet.meaning(before).exact else above
    meaning = sheet.meaning(label)
    if sheet.lines[spot.at].page.width < TILL_WIDTH and not meaning.has("invoice", "number"):
        # A till prints many numbers, such as its own and its cashier's. Only that of the transaction is the receipt's.
        is_of_the_sale = sheet.meaning(label.rpartition(" ")[2]).within("deal")
        return _weighed(max(likelihood, SURE_ENOUGH), BARE) if is_of_the_sale else _weighed(likelihood, 1 / BARE)
    if is_phrase(label, "credit_note_number") or (_TYPE_CODE.search(spot.before) and meaning.within("number")):
        return _weighed(max(likelihood, SURE_ENOUGH), NAMED)
    if meaning.has("quoted") and meaning.has("invoice") and not meaning.unknown:
        return _weighed(min(likelihood, SURE_OF_NAME), 1 / NAMED)
    # A word such as "Beleg" names both an invoice and a row's voucher.
    allowed = ("invoice", "number", "tax", *["deal"] * (meaning.has("invoice") and len(meaning.entries) < 3))
    if meaning.has("order") and meaning.has("number") and sheet.meaning(" ".join(label.split()[-2:])).has("order"):
        return _weighed(likelihood, 1 / BARE)
    if any(map(str.isdigit, label)) or not meaning.within(*allowed):
        last = sheet.meaning(spot.before.rpartition(" ")[2])
        return _weighed(likelihood, BARE if last.within("invoice") and not meaning.has("quoted") else 1)
    is_numbered = meaning.has("number") or any(sign in label for sign in "#№º°")
    if is_numbered and meaning.has("invoice"):
        return _weighed(max(likelihood, SURE_ENOUGH), NAMED)
    return _weighed(likelihood, BARE if meaning.has("invoice") or not meaning.has("tax") else 1)


def _label_beside(sheet: Sheet, spot: Spot) -> str:
    """Return the nearest words to the left. They may have a baseline of their own, or stand before a colon."""
    word, lines = spot.phrase[0], sheet.lines[max(spot.at - 1, 0) : spot.at + 1]
    level = (
        each for line in lines for each in line.phrases if word.top < (each[0].top + each[0].bottom) / 2 < word.bottom
    )
    left = [each for each in level if each[-1].x1 <= word.x0 and text_of(each) != ":"]
    return text_of(max(left, key=lambda each: each[-1].x1, default=()))


def _weight_of_label(sheet: Sheet, date: Piece, name: str) -> float:
    """Return how much likelier a date's label makes it this field's than the model alone would."""
    label = _label_before(sheet, date) or sheet.label_above(date)
    meaning = sheet.meaning(label)
    if name == "due_date":
        return NAMED if is_phrase(label, "due_date_label") else 1
    if meaning.has("date") and meaning.within("date", "invoice", "statement", "tax"):
        return NAMED if meaning.has("invoice", "statement") else BARE
    if _TYPE_CODE.search(sheet.lines[date.at].text) and "invoice" in sheet.line_tags(date.at):
        return NAMED
    if _is_of_the_printout(sheet, date):
        return 1 / NAMED**2
    if meaning.has("invoice") and meaning.has("number") and meaning.unknown < 2 and not meaning.has("order", "due"):
        return BARE  # The title goes on with the number and the date.
    is_another = "print_date" in sheet.tags(label) or (meaning.has("order") and not meaning.has("invoice"))
    is_another |= label.count("(") > label.count(")")  # It is a remark.
    sentence = label if date.ends_phrase else f"{label} {sheet.label_after(date)}"
    is_in_sentence = sentence.count(" ") > SENTENCE_WORDS and not meaning.has("invoice", "date")
    return 1 / NAMED if is_another else 1 / BARE if is_in_sentence else 1


def _is_of_the_printout(sheet: Sheet, date: Piece) -> bool:
    """Return whether a date is the one that a browser puts in a page's corner, or that of a printed mail."""
    line = sheet.lines[date.at]
    is_in_corner = date is sheet.pieces[date.at][0] and line.bottom < BROWSER_HEAD and len(line.phrases) > 1
    return is_in_corner or bool(re.search(r"<\S+@\S+>", line.text))


def _label_before(sheet: Sheet, date: Piece) -> str:
    """Return the words that stand just before a date. Those of an earlier date on its line are no part of them."""
    line = sheet.pieces[date.at]
    own = takewhile(lambda piece: not piece.formats, reversed(line[: line.index(date)]))
    return next((piece.text for piece in own if has_letters(piece)), "")


def find_number(likelihoods: Mapping[Spot, float]) -> Spot | None:
    best = _clear_winner(likelihoods, lambda one, other: _holds(one, other) or _holds(other, one))
    return _longest(best, {spot: each for spot, each in likelihoods.items() if best and spot.phrase == best.phrase})


def _key(sheet: Sheet, name: Spot) -> str:
    return next(iter(own_words(sheet, name.text)), squeeze(name.text))


class Names(NamedTuple):
    suppliers: dict[Spot, float]
    """These may be the supplier's. A name that begins like a likelier customer's is not among them."""
    is_borne_out: dict[Spot, bool]
    """Beside its place, something shows whose a name is: another is the customer's, or it is printed again."""


def find_names(sheet: Sheet, lines: Sequence[int], models: Models) -> Names:
    features = name_features(sheet, lines)
    odds = dict(zip(features, models("invoice-names").odds(list(features.values())), strict=True))
    labelled = {
        spot for spot in odds if not spot.start and sheet.meaning(_label_beside(sheet, spot)).entries == ("name",)
    }
    parties = {
        spot: _party_over(sheet, spot) for spot, each in odds.items() if each["other"] < 0.99 or spot in labelled
    }
    for spot, party in parties.items():
        named = max(odds[spot]["issuer"] + odds[spot]["customer"], SURE_OF_NAME * (spot in labelled))
        if party:
            odds[spot] = {"issuer": named * (party == "seller"), "customer": named * (party == "buyer")}
    customers: dict[str, float] = {}
    for spot, each in odds.items():
        customers[_key(sheet, spot)] = max(customers.get(_key(sheet, spot), 0), each["customer"])
    own = {spot: each["issuer"] for spot, each in odds.items() if not _is_a_label(sheet, spot.text)}
    own = {
        spot: each
        for spot, each in own.items()
        if parties.get(spot) == "seller" or customers[_key(sheet, spot)] < max(each, SURE_ENOUGH)
    }
    if sellers := {_key(sheet, spot) for spot, each in own.items() if parties.get(spot) and each > SURE_ENOUGH}:
        own = {spot: _weighed(each, BARE if _key(sheet, spot) in sellers else 1 / BARE) for spot, each in own.items()}
    is_of_a_till, best = sheet.lines[0].page.width < TILL_WIDTH, max(own, key=own.__getitem__, default=None)
    if is_of_a_till and best and best.at == 0:  # A till prints its shop's name first.
        own[best] = _weighed(own[best], NAMED * BARE)
    is_clear = max(customers.values(), default=0) > SURE_ENOUGH or is_of_a_till
    signs = ("key in domain", "key in foot", "under: tax_id_label", "contacts below")
    return Names(
        own, {spot: is_clear or bool(parties.get(spot)) or any(map(features[spot].get, signs)) for spot in own}
    )


def _is_a_label(sheet: Sheet, text: str) -> bool:
    """Return whether a text is a label, or begins with one such as "Issued by"."""
    return sheet.meaning(text).exact or is_phrase(" ".join(text.split()[:2]), "seller")


def _party_over(sheet: Sheet, name: Spot) -> str | None:
    """Return "seller" or "buyer" if the nearest heading of the block in which a name stands says just that."""
    lowest = sheet.lines[name.at]
    before = lowest.phrases[: lowest.phrases.index(name.phrase)][-1:]
    left = next((each[0].x0 for each in before if each[-1].text.endswith(":")), name.phrase[0].x0)
    for at in range(name.at, max(name.at - PARTY_LINES, 0) - 1, -1):
        line = sheet.lines[at]
        phrases = [each for each in line.phrases if left - PARTY_INDENT < each[0].x0 < left + sheet.height]
        if line.page is not lowest.page or lowest.top - line.bottom > 2 * sheet.height:
            break
        for phrase in reversed(phrases):
            label = name.before if phrase is name.phrase else text_of(phrase)
            label = re.split(r"[:/(]", label)[0]
            if party := next((each for each in ("seller", "buyer") if is_phrase(label, each)), None):
                return party
        lowest = line if phrases else lowest
    return None


def find_supplier(sheet: Sheet, names: Names) -> Spot | None:
    """Return the supplier's name, with its legal form if the page prints that anywhere."""

    def is_same(one: Spot, other: Spot) -> bool:
        return _holds(one, other) or _holds(other, one) or _key(sheet, one) == _key(sheet, other)

    best = _clear_winner(names.suppliers, is_same, SURE_OF_NAME)
    if best is None or not names.is_borne_out[best]:
        return None
    # A trade name and a legal one may stand together, and only the user can say which the books have.
    rivals = {spot: each for spot, each in names.suppliers.items() if not is_same(best, spot)}
    if any(each > (LONGER if spot.at == best.at + 1 else SURE_ENOUGH) for spot, each in rivals.items()):
        return None
    alike = {spot: each for spot, each in names.suppliers.items() if _key(sheet, spot) == _key(sheet, best)}
    return _longest(
        best, {spot: each for spot, each in alike.items() if each > SURE_OF_NAME or LEGAL_FORM.search(spot.text)}
    )


def full_dates(sheet: Sheet, lines: Sequence[int]) -> list[Piece]:
    """Return the dates with a year on these lines."""
    pieces = (
        piece for at in lines for piece in sheet.pieces[at] if piece.formats and not is_labelled_as_number(sheet, piece)
    )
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
    index, before = line.index(piece), _label_before(sheet, piece)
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


def _with_the_pages_order(dates: Sequence[Piece], answers: Answers) -> Answers:
    """A supplier may print its dates the other way round for another country, as a day above 12 then shows."""
    proofs = (piece.formats[0] for piece in dates if len(piece.formats) == 1 and "YYYY" in piece.formats[0])
    orders = set(filter(None, map(order_of, proofs)))
    return replace(answers, dates=orders.pop()) if answers.dates and len(orders) == 1 else answers


def find_dates(sheet: Sheet, lines: Sequence[int], answers: Answers, models: Models) -> Dates:
    dates = full_dates(sheet, lines)
    answers = _with_the_pages_order(dates, answers)
    odds = models("invoice-dates").odds(date_features(sheet, dates, answers))
    usual, _ = settle_dates(sheet, dates, answers, lambda reading: 0)
    found = {}
    for name in DATE_ROLES[1:]:
        pairs = zip(dates, odds, strict=True)
        likelihoods = {piece: _weighed(each[name], _weight_of_label(sheet, piece, name)) for piece, each in pairs}
        if best := _clear_winner(likelihoods, lambda one, other: usual.date(one) == usual.date(other)):
            found[name] = best

    def is_in_order(reading: DateReading) -> float:
        days = [reading.date(piece) for piece in found.values()]
        if len(days) < 2:
            return 1
        term = (days[1] - days[0]).days if days[0] and days[1] else -1
        return (0 <= term <= LONGEST_TERM) + (term in USUAL_TERMS and _is_printed(sheet, lines, term))

    reading, questions = settle_dates(sheet, list(found.values()), answers, is_in_order)
    if questions and "due_date" in found and not settle_dates(sheet, [*found.values()][:-1], answers, is_in_order)[1]:
        questions = []  # The due date is secondary, so it raises no question of its own.
        del found["due_date"]
    if not is_in_order(reading):
        del found["due_date"]
    return Dates(reading, {name: piece for name, piece in found.items() if reading.date(piece)}, questions)
