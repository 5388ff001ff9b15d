"""Teach by pointing: each thing that the user points at is a hint to the learner, which shows what it then reads."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..batch.serialise import unpack_library
from ..document import Document
from ..errors import InputError, ProofsumError
from ..formats.verdict import shown
from ..judgement.habits import answers_of
from ..judgement.questions import Answers, Question, Topic
from ..judgement.sheet import is_amount
from ..judging import sheet_of
from ..learning.answers import TypedHints, checked_hints, fit_hints, with_answers
from ..learning.drafts import Draft, draft_of
from ..learning.saving import place_of, save
from ..learning.teaching import Lesson, teach
from ..parsing.record import parse
from ..pipeline import arrange_pages, conclude, lines_of, read, rules_finder
from ..reading.page import Page
from ..template.build import build
from ..template.library import Library
from ..template.model import Template
from ..validators.records import Finding
from .overview import in_words
from .tasks import FileTask

Data = dict[str, Any]
TOPICS: tuple[Topic, ...] = ("kind", "signs", "dates", "booking_date", "currency", "calendar", "year", "supplier")
MOST_ROWS = 400
"""A preview lists at most so many rows."""
SAMPLE_ROWS = 4
"""Each answer to a question is shown with so many rows."""
_FIGURES = ("opening_balance", "closing_balance", "net", "tax", "total")


def sheets(task: FileTask) -> tuple[list[Page], list[Data]]:
    """Return the pages without their words, and each page's amounts, which are what the user can point at."""
    pages = _pages(task)
    amounts: dict[int, list[Data]] = {page.number: [] for page in pages}
    sheet = sheet_of(lines_of(pages), Answers())
    for figure in (each for each in sheet.figures if is_amount(sheet, each) or each.symbol or not each.text.isdigit()):
        line = sheet.lines[figure.at]
        box = [round(edge, 1) for edge in (figure.x0, line.top, figure.x1, line.bottom)]
        amounts[figure.page].append({"text": figure.text, "line": line.text, "box": box})
    data = [
        {"number": page.number, "width": page.width, "height": page.height, "amounts": amounts[page.number]}
        for page in pages
        if page.method != "cells"
    ]
    return [replace(page, words=(), covered=()) for page in pages], data


def preview(task: FileTask, said: Mapping[str, str], locale: str | None) -> Data:
    """Return what would be read with these hints and answers. While a question is open, its first answer stands in."""
    try:
        lesson = _lesson(said, locale)
        hints = checked_hints(lesson.hints, sheet_of(lines_of(_pages(task)), lesson.answers), "the file")
        answers = replace(lesson.answers, hints=hints)
        documents, draft = _try(task, answers)
    except ProofsumError as error:
        return {"problem": str(error), "documents": [], "answers": {}}
    fits = fit_hints(documents, hints)
    return {
        "documents": list(map(_document, documents)),
        "question": _question(task, draft.questions[0], answers) if draft.questions and draft.is_proved else None,
        "answers": _kept_by(build("draft", draft.template)),
        "proved": fits and all(each.reconciled for each in documents) and any(each.rows for each in documents),
        "problem": None if fits else "no reading agrees with all that you have pointed at. Check each of those.",
    }


def keep(task: FileTask, said: Mapping[str, str], locale: str | None, folder: Path) -> None:
    """Learn as the command does, and save the template in the folder. It replaces its series' earlier one."""
    library = Library(task.options.folders)
    lesson, sources = _lesson(said, locale), [(task.source, task.options)]
    try:
        learned = teach(sources, lesson, library)
    except ProofsumError:
        learned = None
    afresh = not (learned and learned.proved)
    if not learned or afresh:
        learned = teach(sources, lesson, library, afresh=True)
    if not learned.proved:
        raise InputError("the template does not reconcile this file, so it was not saved.")
    save(learned, place_of(learned, folder), replaces=afresh)


def settled(task: FileTask, template: str | None) -> dict[str, str]:
    """Return the answers that the file's template keeps, so that the user can change one."""
    file = unpack_library(task.library).files.get(template or "")
    return _kept_by(file.template) if file and file.template.kind != "table" else {}


def _kept_by(template: Template) -> dict[str, str]:
    kept = answers_of(template)
    return {topic: answer for topic in TOPICS if (answer := getattr(kept, topic)) and answer != "year-first"}


def _lesson(said: Mapping[str, str], locale: str | None) -> Lesson:
    """Return what the page has sent. A hint that may be given several times has a line for each."""
    rows, money_out, no_rows = (said.get(name, "").splitlines() for name in ("rows", "money_out", "no_rows"))
    hints = TypedHints(said.get("opening"), said.get("closing"), said.get("total"), rows, money_out, no_rows)
    return Lesson(with_answers(Answers(locale), {topic: said.get(topic) for topic in TOPICS}), hints)


@lru_cache(maxsize=2)
def _pages_of(task: FileTask) -> list[Page]:
    return read(task.source, task.options)


def _pages(task: FileTask) -> list[Page]:
    """A scan is read only once, whatever templates are saved meanwhile."""
    return _pages_of(replace(task, library=b""))


def _try(task: FileTask, answers: Answers) -> tuple[list[Document], Draft]:
    source, pages = task.source, _pages(task)
    lines, options = lines_of(pages), task.options
    draft = draft_of(lines, answers, rules_finder(source, options))
    reading = arrange_pages(source, options, pages, lines, build("draft", draft.template))
    return [conclude(source, reading, layout, parse(layout, reading.template)) for layout in reading.layouts], draft


def _question(task: FileTask, question: Question, answers: Answers) -> Data:
    choices = []
    for value, meaning in question.answers.items():
        try:
            (first, *_), _ = _try(task, with_answers(answers, {question.topic: value}))
            rows = [row | {"currency": first.currency} for row in _rows(first)][:SAMPLE_ROWS]
        except ProofsumError:
            rows = []
        choices.append({"value": value, "meaning": meaning, "rows": rows})
    return {"option": question.topic, "doubt": question.doubt, "choices": choices}


def _document(document: Document) -> Data:
    faults = [finding for finding in document.findings if finding.fails]
    sums = (finding for finding in faults if finding.is_arithmetic and finding.difference)
    return {
        "status": document.status,
        "kind": document.kind,
        "title": document.number or document.account,
        "currency": document.currency,
        "supplier": document.supplier,
        "figures": {name: shown(document.fields[name]) for name in _FIGURES if name in document.fields},
        "count": len(document.rows),
        "sum": shown(sum((row.amount or Decimal(0) for row in document.rows), Decimal(0))),
        "difference": next((shown(abs(each.difference or Decimal(0))) for each in sums), None),
        "rows": list(_rows(document)),
        "findings": list(_findings(faults)),
    }


def _rows(document: Document) -> Iterator[Data]:
    for row in document.rows[:MOST_ROWS]:
        date = (day := row.date or document.date) and f"{day.day} {day:%b %Y}"
        amount = "" if row.amount is None else shown(row.amount)
        yield {"date": date, "description": row.description, "amount": amount, "place": (row.page, row.box)}


def _findings(faults: Sequence[Finding]) -> Iterator[Data]:
    for fault in faults[:8]:
        yield {"text": in_words(fault), "place": fault.cell and (fault.cell.page, fault.cell.box)}
