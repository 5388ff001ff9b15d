"""The work on one file. It is done in worker processes, so a file that crashes or hangs a library costs no other."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from ..batch.audit import Audit
from ..batch.inputs import InputFile
from ..batch.job import internal_error
from ..batch.serialise import pack_document, unpack_library
from ..corrections.file import find, from_json
from ..document import Document
from ..errors import InputError, ProofsumError, TemplateError
from ..extraction import lay_out, process
from ..judgement.questions import Answers
from ..learning.saving import learn_what_is_missing
from ..learning.teaching import Lesson
from ..pipeline import Options
from ..reading.page import Page
from ..reading.source import Source
from ..reading.xml_root import is_invoice_xml
from ..review.page import as_json
from ..review.pictures import webp
from ..review.view_model import FileViewModel
from ..stretches.division import Stretch, pages_of
from .folder import revision_of, saved_revision

LONG_FILE = 20
"""The view of a file with more pages than this, or of a scan, is prepared while the file is first read."""
_T = TypeVar("_T")


@dataclass(frozen=True)
class FileTask:
    """This is all that a worker needs to read one file."""

    id: str
    item: InputFile
    stamp: object
    """This changes with the file, so that a worker does not go on with an earlier reading."""
    options: Options
    library: bytes = field(repr=False)

    @property
    def source(self) -> Source:
        return self.item.load()


@dataclass(frozen=True)
class Survey:
    documents: Sequence[Document]
    audits: Sequence[Audit]
    pages: Sequence[Page] = ()
    """These have no words. They say how each page's picture is to be drawn."""
    view: str | None = None
    """This is the review page's data, if it would take long to make when it is asked for."""


def guarded(work: Callable[..., _T], *arguments: object) -> _T:
    try:
        return work(*arguments)
    except ProofsumError:
        raise
    except Exception as error:
        raise internal_error(error) from error


def survey(task: FileTask) -> Survey:
    if task.item.name.lower().endswith(".xml") and is_invoice_xml((source := task.source).data):
        return _survey(process(source, task.options), ())
    source, stretches = _read(task)
    pages = pages_of(stretches)
    if (
        len(pages) > LONG_FILE
        or any(page.method not in ("text", "cells") for page in pages)
        or find(task.item.namesake)
    ):
        seen, model = saved_revision(task.item), _view_model(task, lambda: find(task.item.namesake))
        return _survey(_judged(model), pages, _view(task, seen, model))
    return _survey(process(source, task.options, stretches=stretches), pages)


def view(task: FileTask) -> str:
    return _view(task, saved_revision(task.item), _view_model(task, lambda: find(task.item.namesake)))


def try_corrections(task: FileTask, data: bytes) -> tuple[Survey, str, bool]:
    """Return what the checks make of the corrections, their verdicts for the page, and whether the saved ones fit."""
    try:
        corrections = from_json(json.loads(data), "this page")
    except (ValueError, RecursionError, TemplateError) as error:
        raise ProofsumError(f"these are no corrections: {error}") from error
    model = _view_model(task, lambda: corrections)
    if model.refusal:
        raise InputError(model.refusal)
    earlier = _view_model(task, lambda: find(task.item.namesake))
    found = _survey(model.documents, pages_of(_read(task)[1]), _view(task, revision_of(data), model))
    return found, as_json(model.verdicts()), earlier.refusal is None


def learn(task: FileTask, documents: Sequence[Document], locale: str | None, folder: Path) -> None:
    """Save in the folder whatever template the file lacks. Raises ProofsumError if it could not be learned."""
    if any(document.is_xml for document in documents):
        return
    for _ in learn_what_is_missing(task.source, task.options, documents, Lesson(Answers(locale)), folder):
        pass


def picture(task: FileTask, page: Page) -> bytes:
    return webp(task.source, task.options, page)


@lru_cache(maxsize=2)
def _read(task: FileTask) -> tuple[Source, list[Stretch]]:
    source = task.source
    return source, lay_out(source, task.options, unpack_library(task.library))


def _view_model(task: FileTask, corrections: Callable[[], Any]) -> FileViewModel:
    source, stretches = _read(task)
    return FileViewModel(source, task.options, stretches, corrections)


def _judged(model: FileViewModel) -> list[Document]:
    """Corrections that are refused hold the file back, as they do in the commands. The view can mend them."""
    if model.refusal:
        return [replace(each, status="error", error=model.refusal, rows=()) for each in model.documents]
    return model.documents


def address_for_saving(id: str, seen: str) -> str:
    return f"files/{id}/corrections?seen={seen}"


def _view(task: FileTask, seen: str, model: FileViewModel) -> str:
    links = {"saveTo": address_for_saving(task.id, seen), "home": "./", "teach": f"./#teach/{task.id}"}
    return as_json([model.data(links, lambda page: f"files/{task.id}/pages/{page.number}")])


def _survey(documents: Sequence[Document], pages: Sequence[Page], view: str | None = None) -> Survey:
    audits = [Audit.of(document, position) for position, document in enumerate(documents)]
    return Survey(
        list(map(pack_document, documents)), audits, [replace(page, words=(), covered=()) for page in pages], view
    )
