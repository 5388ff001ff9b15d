"""Write the places of an invoice's number, date and due date. No sum proves them, so their labels must."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..layout.lines import text_of
from ..relations.pieces import CutLine, Piece
from ..template.build import Json
from ..vocabulary.meanings import Meaning, words_of
from .example import Example
from .locators import FieldPlacer

TITLE = 2
"""This is the rank of a bare title such as Invoice, whose number can only stand beside it."""
LONGEST_LABEL = 4
"""In words."""
_OTHERS = ("order", "holder", "account", "quoted", "page", "period", "bank", "payment", "paid", "aside")
"""A label with one of these meanings belongs to the number or date of something else."""
_FIRST_WORD = r"^#? ?((?-i:[A-Z]{1,4} )?\S*\d\S*)"
_SIGN = re.compile(r"#|№|\bn[º°]", re.IGNORECASE)


class Dates(NamedTuple):
    date: Piece | None
    due_date: Piece | None


def find_dates(example: Example, lines: Sequence[CutLine], table: int) -> Dates:
    """Return the dates among the lines that are no rows. `table` is the index of the first row's line."""
    dates = [date for line in lines for date in line.dates if "Y" in date.formats[0]]
    due = [date for date in dates if _is_due(example.label_meaning(date))]
    ranks = {date: _date_rank(example, date) for date in dates if date not in due}
    best = max(ranks, key=lambda date: ranks[date] + 1.5 * (ranks[date] > 0 and date.at < table), default=None)
    if best and ranks[best] <= 0:
        # With no label to go by, a date is taken only if the head of the page prints no other.
        only = len({date.text for date in ranks}) == 1 and best.at < table
        best = best if only and not example.label_meaning(best).has("quoted", "period") else None
    return Dates(best, min(due, key=lambda date: example.label_meaning(date).unknown, default=None))


def _is_due(meaning: Meaning) -> bool:
    return meaning.has("due") and not meaning.has("aside", "discount")


def _date_rank(example: Example, date: Piece) -> float:
    meaning, line = example.label_meaning(date), example.lines[date.at]
    before = " ".join(piece.text for piece in line.pieces if piece.x1 <= date.x0)
    title = example.meaning(before)
    if meaning.has("date") and meaning.has("invoice") and meaning.concepts & set(_OTHERS) == {"order"}:
        return 1  # One label may give the date of both the invoice and the delivery.
    if meaning.has("date") and not meaning.has(*_OTHERS):
        named = meaning.has("invoice", "statement")
        return 3 - meaning.unknown if named else 2 * (meaning.exact and not meaning.has("value", "start", "end"))
    # The title may end in the date, as in "Invoice 17 of 1 May 2025". So may the name of the town.
    if title.has("invoice") and not title.has(*set(_OTHERS) - {"period"}) and len(before.split()) <= 6:
        return 2 * (not date.first and len(line.dates) == 1 and any(map(str.isdigit, before)))
    return float(len(line.dates) == 1 and date.last and bool(re.search(r"\b[A-Z][^\s\d]+,( [a-z]{1,3})?$", before)))


def date_fields(example: Example, placer: FieldPlacer, dates: Dates) -> Json:
    fields = {}
    for name, date in dates._asdict().items():
        place = date and (
            _after_the_number(example, placer, name, date)
            or placer.place(name, date)
            or _after_the_town(placer, name, date)
        )
        # A due date that is hard to find is not worth the failure of a later invoice.
        if place and (name == "date" or not place.keys() & {"nth", "occurrence", "near"}):
            place = _guarded(example, placer, name, place)
            fields[name] = place | ({"optional": True} if name == "due_date" else {})
    return fields


def _after_the_number(example: Example, placer: FieldPlacer, name: str, date: Piece) -> Json | None:
    """Return the place of a date that ends a title such as "Invoice no. 17 of 1 May 2025"."""
    before = [word.text for word in example.lines[date.at].line.words if word.x1 <= date.x0][-3:]
    if (
        date.first
        or example.label_meaning(date).has("date")
        or [any(map(str.isdigit, word)) for word in before] != [False, True, False]
    ):
        return None
    place = {"right_of": {"regex": rf"{re.escape(before[0])} \S*\d\S* {re.escape(before[2])}"}, "occurrence": 1}
    return place if example.privacy.allows(f"{before[0]} {before[2]}") and placer.reads(name, place, date) else None


def _after_the_town(placer: FieldPlacer, name: str, date: Piece) -> Json | None:
    """Return the place of a letter's date, as in "Bern, 1 May 2025". It quotes no town, which may be the customer's."""
    place = {"right_of": {"regex": r"[^\W\d]{3,},(?: [a-z]{1,3}(?= ))?"}, "occurrence": 1}
    return place if name == "date" and placer.reads(name, place, date) else None


def number_field(example: Example, placer: FieldPlacer, lines: Sequence[CutLine]) -> Json:
    """Return the field `number`, by the label that says most clearly that it is the invoice's own."""
    for rank, wording in sorted(_number_labels(example, lines), key=lambda found: -found[0]):
        for direction in ("right_of", "below")[: 1 + (rank != TITLE)]:
            place = {direction: wording}
            text = next((cell.text for cell in placer.find("number", place)), "")
            if not re.fullmatch(r"(?!.*[^\W\d]{2} )(?!.* [^\W\d]{2})\w[^:]*", text) or not any(map(str.isdigit, text)):
                place |= {"pattern": _FIRST_WORD}
                text = next((cell.text for cell in placer.find("number", place)), "")
            if text and not text.startswith("(") and not _is_date_or_money(lines, text):
                return {"number": _guarded(example, placer, "number", place)}
    return {}


def _is_date_or_money(lines: Sequence[CutLine], text: str) -> bool:
    others = (
        piece for line in lines for piece in line.pieces if (piece.is_money and "." in piece.text) or piece.formats
    )
    return any(piece.text.startswith(text) and (piece.is_money or "Y" in piece.formats[0]) and piece.first
               and not text.isdigit() for piece in others)  # fmt: skip


def _number_labels(example: Example, lines: Sequence[CutLine]) -> Iterator[tuple[float, str]]:
    """Yield the runs of words that may label the number, each with its rank."""
    for phrase in (text_of(phrase) for line in lines for phrase in line.line.phrases):
        title = example.meaning(phrase.partition(":")[0])
        for found in re.finditer(r"(?:^|(?<=\s))(?:[^\s\d]+(?: |$))+|^(?:#|N[º°])(?=\d)", phrase):
            # Capitals at the end of a label in small letters are the start of the number, as in "Invoice no. FV 17".
            wording = re.sub(r"(?<=[a-z.:]) [A-Z]{1,4} $", "", found[0]).strip(" :")
            meaning = example.meaning(wording)
            numbered = meaning.has("number") or bool(_SIGN.search(wording))
            if meaning.has(*_OTHERS, "date", "amount", "total", "due") or len(words_of(wording)) > LONGEST_LABEL:
                continue
            if (
                not wording
                or not example.privacy.allows(wording)
                or (meaning.has("tax") and not meaning.has("invoice"))
            ):
                continue
            if meaning.has("invoice") and (numbered or meaning.unknown <= 1):
                yield 4 - meaning.unknown * 0.9 if numbered else TITLE, wording
            elif not meaning.unknown and meaning.concepts <= {"number", "reference"}:
                if numbered:
                    yield 3 if title.has("invoice") and not title.has(*set(_OTHERS) - {"period"}) else 1, wording
                elif wording.casefold().startswith("ref"):
                    yield 0, wording


def _guarded(example: Example, placer: FieldPlacer, name: str, place: Json) -> Json:
    """Let the place read a credit note's own value, and never that of the invoice which the credit note quotes."""
    direction, wording = next(iter(place.items()))
    titles = example.vocabulary.expected("invoice_titles")
    own = next((title for title in titles if title.casefold() in str(wording).casefold()), None)
    if not own or not isinstance(wording, str) or direction == "near":
        return place
    aliases = [re.sub(re.escape(own), title, wording, flags=re.IGNORECASE) for title in titles if title != own]
    guarded = place | {direction: [wording, *aliases] if aliases else wording, "alone": True}
    return guarded if placer.find(name, guarded)[:1] == placer.find(name, place)[:1] else place
