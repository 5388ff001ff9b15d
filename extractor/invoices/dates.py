"""Find an invoice's date and its due date. A doubtful one is left blank."""

import datetime
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import NamedTuple

from ..judgement.date_reading import DateReading, order_of, settle_dates
from ..judgement.identifiers import is_labelled_as_number
from ..judgement.looks import FAR, tagged
from ..judgement.pieces import Piece
from ..judgement.pointing import value_of_pin
from ..judgement.questions import Answers, Question
from ..judgement.sheet import Sheet, has_letters
from ..judgement.trees import Features, Models
from ..templating.pins import PinRole
from ..vocabulary.phrases import is_phrase
from .weighing import BARE, NAMED, TYPE_CODE, clear_winner, weighed

DATE_ROLES = ("other", "date", "due_date")
_PINNED: tuple[PinRole, ...] = ("date", "due_date")
SENTENCE_WORDS = 6
BROWSER_HEAD = 36
"""A browser prints its own line within this many points of a page's top."""
USUAL_TERMS = (7, 10, 14, 15, 21, 28, 30, 45, 60)
LONGEST_TERM = 190
"""In days, from an invoice's date to its due date."""
_RANGE = r"{} ?(?:[\[(][^\])]*[\])] ?)?[-–—] ?{}"
"""A time zone in brackets may follow the first date."""


class Dates(NamedTuple):
    reading: DateReading
    pieces: dict[str, Piece]
    """These are the date and the due date, by the names of their fields."""
    questions: list[Question]


def _weight_of_label(sheet: Sheet, date: Piece, name: str) -> float:
    """Return how much likelier a date's label makes it this field's than the model alone would."""
    label = _label_of(sheet, date)
    meaning = sheet.meaning(label)
    if name == "due_date":
        return NAMED if is_phrase(label, "due_date_label") else 1
    if _is_of_a_range(sheet, date):
        return 1 / NAMED**2
    if meaning.has("date") and meaning.within("date", "invoice", "statement", "tax"):
        return NAMED if meaning.has("invoice", "statement") else BARE
    if TYPE_CODE.search(sheet.lines[date.at].text) and "invoice" in sheet.line_tags(date.at):
        return NAMED
    if _is_of_the_printout(sheet, date):
        return 1 / NAMED**2
    if meaning.has("invoice") and meaning.has("number") and meaning.unknown < 2 and not meaning.has("order", "due"):
        return BARE  # The title goes on with the number and the date.
    is_another = "print_date" in sheet.tags(label) or (meaning.has("order") and not meaning.has("invoice"))
    is_another |= meaning.within("reference")
    is_another |= label.count("(") > label.count(")")  # It is a remark.
    sentence = label if date.ends_phrase else f"{label} {sheet.label_after(date)}"
    is_in_sentence = sentence.count(" ") > SENTENCE_WORDS and not meaning.has("invoice", "date")
    return 1 / NAMED if is_another else 1 / BARE if is_in_sentence else 1


def _is_of_the_printout(sheet: Sheet, date: Piece) -> bool:
    """Return whether a date is the one that a browser puts in a page's corner, or that of a printed mail."""
    line = sheet.lines[date.at]
    is_in_corner = date is sheet.pieces[date.at][0] and line.bottom < BROWSER_HEAD and len(line.phrases) > 1
    return is_in_corner or bool(re.search(r"<\S+@\S+>", line.text))


def _is_of_a_range(sheet: Sheet, date: Piece) -> bool:
    """Return whether a dash joins the date to another, as in the period that is billed."""
    text, days = sheet.lines[date.at].text, [each.text for each in sheet.pieces[date.at] if each.formats]
    pairs = (pair for pair in pairwise(days) if date.text in pair)
    return any(re.search(_RANGE.format(*map(re.escape, pair)), text) for pair in pairs)


def _label_of(sheet: Sheet, date: Piece) -> str:
    """Return the words before a date or over it. In a grid, what stands before it is another heading's value."""
    before, above = _label_before(sheet, date), sheet.label_above(date)
    is_a_value = any(map(str.isdigit, before)) or not sheet.meaning(before).entries
    is_in_a_grid = date.starts_phrase and is_a_value and sheet.meaning(above).exact
    return above if is_in_a_grid or not before else before


def _label_before(sheet: Sheet, date: Piece) -> str:
    """Return the words that stand just before a date. Those of an earlier date on its line are no part of them."""
    line = sheet.pieces[date.at]
    own = takewhile(lambda piece: not piece.formats, reversed(line[: line.index(date)]))
    return next((piece.text for piece in own if has_letters(piece)), "")


def full_dates(sheet: Sheet, lines: Sequence[int]) -> list[Piece]:
    """Return the dates with a year on these lines."""
    pieces = (
        piece for at in lines for piece in sheet.pieces[at] if piece.formats and not is_labelled_as_number(sheet, piece)
    )
    return [piece for piece in pieces if "Y" in piece.formats[0] or "ERA" in piece.formats[0]]


def dated_in_a_panel(sheet: Sheet, item_lines: Sequence[int]) -> list[int]:
    """Return the items' lines that begin with the invoice's date, under its label in a panel beside the table.

    The first item is left out, since a label over it is a heading of the table.
    """
    firsts = (sheet.pieces[at][0] for at in item_lines[1:])
    meanings = {each.at: sheet.meaning(sheet.label_above(each)) for each in firsts if each.formats}
    return [at for at, each in meanings.items() if each.exact and each.has("date") and each.has("invoice", "statement")]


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
    pinned: dict[str, Piece] = {name: each.piece for name in _PINNED if (each := value_of_pin(sheet, name))}
    found = {}
    for name in DATE_ROLES[1:]:
        pairs = zip(dates, odds, strict=True)
        likelihoods = {piece: weighed(each[name], _weight_of_label(sheet, piece, name)) for piece, each in pairs}
        best = clear_winner(likelihoods, lambda one, other: usual.date(one) == usual.date(other))
        if piece := pinned.get(name) or (best not in pinned.values() and best):
            found[name] = piece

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
