"""Gather what a document's screen shows of its series: the pins, the answers, a question, and the words to point at."""

from collections.abc import Iterator, Sequence

from ...formats.verdict import shown
from ...judgement.habits import answers_of
from ...judgement.pointing import is_of_its_side, printed_for
from ...judgement.questions import Answers, Question
from ...judgement.sheet import Sheet
from ...layout.lines import box_of
from ...learning.answers import with_answers
from ...pipeline import Reading
from ...splitting.division import Stretch
from ...templating.labels import ELLIPSIS, quoted
from ...templating.pins import COLUMN_ROLES, DATE_ROLES, TEXT_ROLES, Pin, PinRole
from ...validators.records import Box
from ..wording import ROLES
from .document_view import Data
from .series import Series, key_of_pin
from .typing_over import SIDES, day_in_words

SAMPLE_ROWS = 3
"""Each answer to a question is shown with so many rows."""


def series_view(series: Series, answers: Answers, reading: Reading | None, question: Question | None) -> Data:
    sheet = series.sheet(answers, with_pins=True) if answers.pins else None
    settings = _settings(answers, reading)
    return {
        "pins": [_pin_view(sheet, pin) for pin in answers.pins if sheet],
        "roles": list(_roles(settings["kind"])),
        "settings": settings,
        "question": question and _question_view(series, answers, question),
    }


def parts_view(stretches: Sequence[Stretch]) -> list[str]:
    spans = ((each.pages[0].number, each.pages[-1].number) for each in stretches)
    return [f"Page {first}" if first == last else f"Pages {first} to {last}" for first, last in spans]


def words_view(sheet: Sheet, page: int) -> Iterator[Data]:
    """Yield what can be pointed at on a page, each with what it can be taken for."""
    for piece in (piece for line in sheet.pieces for piece in line if piece.page == page):
        kinds = [*["figure"] * bool(piece.number), *["date"] * bool(piece.formats)]
        has_digits = any(map(str.isdigit, piece.text))
        if kinds or not has_digits:
            is_plain = piece.text.replace(" ", "").isdigit()
            yield _word(piece.text, box_of(piece.words), [*kinds, *["code"] * is_plain] or ["name"])
        else:
            for word in piece.words:
                yield _word(word.text, word.box, ["code", "name"] if any(map(str.isdigit, word.text)) else ["name"])


def _word(text: str, box: Box, kinds: Sequence[str]) -> Data:
    return {"text": text, "box": [round(edge, 1) for edge in box], "kinds": kinds}


def _roles(kind: str) -> Iterator[Data]:
    for role, label in ROLES.items():
        if not kind or Pin(role).kind in (None, kind):
            yield {"role": role, "label": label, "takes": _takes(role), "isColumn": role in (*COLUMN_ROLES, "no_row")}
    label = "The bank's name" if kind == "statement" else "The supplier"
    yield {"role": "supplier", "label": label, "takes": "name", "isColumn": False}


def _takes(role: PinRole) -> str:
    return "any" if role == "no_row" else "date" if role in DATE_ROLES else "code" if role in TEXT_ROLES else "figure"


def _pin_view(sheet: Sheet, pin: Pin) -> Data:
    printed = printed_for(sheet, pin)
    cells = [each.cell for each in printed if pin.role not in SIDES or is_of_its_side(sheet, pin, each.piece)]
    if pin.role == "no_row":
        cells = [line.cell() for line in sheet.skipped if line.has(quoted(pin.right_of + ELLIPSIS))]
    if not cells:
        found = "not on this document"
    elif pin.role in COLUMN_ROLES:
        found = pin.title or pin.below or cells[0].text
    else:
        found = pin.right_of if pin.role == "no_row" else cells[0].text
    places = [(cell.page, cell.box) for cell in cells]
    return {"key": key_of_pin(pin), "label": ROLES[pin.role], "text": found, "places": places}


def _settings(answers: Answers, reading: Reading | None) -> dict[str, str]:
    """Return the answers that can be changed. One that the user has given is always among them."""
    kept = answers_of(reading.stored or reading.template) if reading else Answers()
    kind = answers.kind or kept.kind
    values = {
        "kind": kind or "",
        "currency": answers.currency or kept.currency or "",
        "signs": answers.signs or kept.signs if kind == "statement" else None,
        "dates": answers.dates or (kept.dates if kept.dates != "year-first" else None),
        "booking_date": answers.booking_date or kept.booking_date,
        "calendar": answers.calendar or (kept.calendar if kept.calendar != "gregorian" else None),
        "year": answers.year and str(answers.year),
        "supplier": answers.supplier or "",
    }
    return {topic: str(value) for topic, value in values.items() if value is not None}


def _question_view(series: Series, answers: Answers, question: Question) -> Data:
    choices = []
    for value, meaning in question.answers.items():
        documents = series.trial(with_answers(answers, {question.topic: value}))[:1]
        rows = [
            [
                day_in_words(day) if (day := row.date or document.date) else "",
                row.description,
                "" if row.amount is None else f"{shown(row.amount)} {document.currency or ''}",
            ]
            for document in documents
            for row in document.rows[:SAMPLE_ROWS]
        ]
        choices.append({"value": value, "meaning": meaning, "rows": rows})
    return {"topic": question.topic, "doubt": question.doubt, "choices": choices, "isOpen": question.is_open_ended}
