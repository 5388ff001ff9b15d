"""Apply a screen's changes to what is saved of a file. This runs in a worker, which keeps the file's reading."""

import hashlib
import json
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from ...books.rules import Rules
from ...corrections.file import find, from_json
from ...errors import InputError, ProofsumError
from ...extraction import as_corrected, parse_all
from ...judgement.questions import Answers
from ...learning.teaching import Learned, are_proved
from ...pipeline import Reading
from ...reading.page import Page
from ...splitting.division import Stretch
from ..folder import corrections_of
from ..review.corrected_file import CorrectedFile
from ..tasks import FileTask, without_words
from ..wording import plainly
from .changes import OF_THE_SERIES, Change
from .document_view import Data, DocumentView
from .handles import Handles
from .pending import PendingCorrections
from .series import Proposal, Series, open_question
from .series_view import parts_view, series_view, words_view

_UNPROVED = "The series can be saved once this document adds up."


class Request(NamedTuple):
    part: int
    """This is the index of the file's stretch that the screen shows."""
    changes: Sequence[Change]
    locale: str | None
    rules: Rules | None = None
    is_last_new: bool = False
    """If the last change cannot be made, it is refused. An earlier one that no longer fits is only counted."""


class Outcome(NamedTuple):
    screen: Data
    pages: Sequence[Page]
    revision: str
    """This changes with the saved corrections and the saved template, from which the outcome was worked out."""
    learned: Learned | None
    corrections: bytes | None
    """These are to be saved, unless they are None. If they are empty, the file needs none."""
    loses_corrections: bool
    obstacle: str


def work_out(task: FileTask, request: Request) -> Outcome:
    series, stored = _series(task, request.part, request.locale), corrections_of(task.item)
    saved = CorrectedFile(task.source, series.stretches, lambda: find(task.item.namesake))
    answers, unfit = _answers(series, request)
    proposal = _proposal(series, answers, has_corrections=bool(stored))
    stretches = proposal.stretches if proposal else series.stretches
    as_saved = Handles(saved.read)
    handles = Handles(parse_all(as_corrected(task.source, stretches, None))) if proposal else as_saved
    pending = PendingCorrections(saved, as_saved, handles)
    before = pending.as_json(task.source.sha256)
    unfit += _apply(pending.apply, [each for each in request.changes if each.action not in OF_THE_SERIES], request)
    data = pending.as_json(task.source.sha256)
    file = CorrectedFile(task.source, stretches, lambda: from_json(data, "the screen") if data else None)
    if file.refusal and request.is_last_new:
        raise InputError(plainly(file.refusal.partition(" are refused: ")[2].rpartition(": ")[2]))
    indexes = _documents_of(proposal.own if proposal else [series.stretch], stretches)
    adds_up = are_proved([file.documents[index] for index in indexes])
    question = open_question(proposal, adds_up) if proposal else None
    learned = proposal.learned if proposal and proposal.learned and not _is_saved(proposal.learned) else None
    obstacle = proposal.obstacle or ("Answer the question first." if question else "") if proposal else ""
    obstacle = _UNPROVED if proposal and proposal.own and not (adds_up or question) else obstacle
    obstacle = obstacle or ("A correction no longer fits. Take it back." if file.refusal else "")
    loses = bool(pending.lost or saved.refusal)
    is_rewritten = loses or data != before or bool(proposal and data and data != json.loads(stored or "null"))
    shown, layouts = Handles(file.read), [file.read[index].reading for index in indexes]
    screen = {
        "name": task.item.name,
        "part": series.index,
        "parts": parts_view(series.stretches),
        "pages": [_page_view(page) for page in series.stretch.pages],
        "documents": [DocumentView(file, shown, index, request.rules).data() for index in indexes],
        **series_view(series, answers, next(iter(layouts), None), question),
        "teaches": learned is not None,
        "isChanged": bool(learned or is_rewritten or (proposal and request.changes and obstacle)),
        "obstacle": obstacle,
        "lost": pending.lost + unfit + bool(saved.refusal),
        "revision": (revision := _revision(stored, series)),
    }
    text = b"" if data is None else json.dumps(data, ensure_ascii=False, indent=2).encode() + b"\n"
    pages = without_words(series.stretch.pages)
    return Outcome(screen, pages, revision, learned, text if is_rewritten else None, loses, obstacle)


def words_on(task: FileTask, part: int, locale: str | None, page: int) -> list[Data]:
    series = _series(task, part, locale)
    return list(words_view(series.sheet(series.said), page))


@lru_cache(maxsize=2)
def _series(task: FileTask, part: int, locale: str | None) -> Series:
    return Series(task, part, locale)


def _answers(series: Series, request: Request) -> tuple[Answers, int]:
    """Return what the user has said of the series in all, and how many changes could not be made."""
    said = [series.said]
    changes = [each for each in request.changes if each.action in OF_THE_SERIES]
    unfit = _apply(lambda change: said.append(series.changed(said[-1], change)), changes, request)
    return said[-1], unfit


def _apply(make: Callable[[Change], None], changes: Sequence[Change], request: Request) -> int:
    """Make the changes, and return how many could not be made. The one that the user has just asked for raises."""
    unfit = 0
    for change in changes:
        try:
            make(change)
        except ProofsumError:
            if request.is_last_new and change is request.changes[-1]:
                raise
            unfit += 1
    return unfit


def _proposal(series: Series, answers: Answers, has_corrections: bool) -> Proposal | None:
    """Return None if the saved template is the one to go by. Where that fails, a new layout may only need an answer."""
    if answers != series.said or not isinstance(series.stretch, Reading):
        return series.propose(answers)
    if has_corrections or all(each.reconciled for each in series.documents):
        return None
    proposal = series.propose(answers)
    return proposal if proposal.learned and proposal.draft and proposal.draft.is_proved else None


def _is_saved(learned: Learned) -> bool:
    return learned.origin is not None and learned.origin.data | {"version": 0} == learned.template | {"version": 0}


def _documents_of(own: Sequence[Stretch], stretches: Sequence[Stretch]) -> list[int]:
    """Return the indexes that the documents of some stretches have among the file's."""
    owners = (each for each in stretches if isinstance(each, Reading) for _ in each.layouts)
    return [index for index, stretch in enumerate(owners) if any(stretch is each for each in own)]


def _page_view(page: Page) -> Data:
    return {"number": page.number, "width": page.width, "height": page.height, "hasPicture": page.method != "cells"}


def _revision(corrections: bytes, series: Series) -> str:
    return hashlib.sha256(corrections + json.dumps(series.origin and series.origin.data).encode()).hexdigest()[:16]
