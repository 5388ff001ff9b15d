"""The work on one file. It is done in worker processes, so a file that crashes or hangs a library costs no other."""

import base64
import json
import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TypeVar

from ..batch.inputs import InputFile
from ..batch.job import error_result, internal_error
from ..batch.serialise import unpack_library
from ..corrections.file import find
from ..document import Document
from ..errors import LockedError, NoTemplateError, ProofsumError, SeveralTemplatesError
from ..extraction import lay_out, process, unread_document
from ..judgement.questions import Answers
from ..learning.saving import learn_what_is_missing
from ..learning.teaching import Lesson
from ..pipeline import IDENTIFYING_PAGES, Options, identifying_text, lines_of, read
from ..reading.page import Page
from ..reading.pdf import open_pdf
from ..reading.source import Source, file_type
from ..scans.ocr.first_readings import first_readings
from ..splitting.division import Stretch, Unread
from ..templating.library import Library
from .review.corrected_file import CorrectedFile
from .review.pictures import webp
from .survey import Survey, survey_of

_T = TypeVar("_T")


@dataclass(frozen=True)
class FileTask:
    """This is all that a worker needs to read one file."""

    item: InputFile
    stamp: object
    """This changes with the file, so that a worker does not go on with an earlier reading."""
    options: Options
    library: bytes = field(repr=False)
    scans: bytes = field(default=b"", repr=False, compare=False)
    """These are the first readings of the file's scanned pages, if another worker has made them."""
    trial: tuple[str, str] | None = None
    """The file is read as if a template with this name and this JSON were saved."""

    @cached_property
    def source(self) -> Source:
        source = self.item.load(passwords=self.options.passwords)
        first_readings(source.sha256).update(pickle.loads(self.scans) if self.scans else {})
        return source

    @property
    def templates(self) -> Library:
        library = unpack_library(self.library)
        return library.including(self.trial[0], json.loads(self.trial[1])) if self.trial else library


def guarded(work: Callable[..., _T], *arguments: object) -> _T:
    try:
        return work(*arguments)
    except ProofsumError:
        raise
    except Exception as error:
        raise internal_error(error) from error


@lru_cache(maxsize=3)
def stretches_of(task: FileTask) -> list[Stretch]:
    """Return the file's stretches. One that no single template reads is one stretch that is unread."""
    try:
        return lay_out(task.source, task.options, task.templates)
    except (NoTemplateError, SeveralTemplatesError) as error:
        return [Unread(read(task.source, task.options), error)]


def survey(task: FileTask) -> Survey:
    source = task.source
    if file_type(source.data) == "xml":
        return survey_of(process(source, task.options), (), b"", _is_locked(task))
    stretches = stretches_of(task)
    file = CorrectedFile(source, stretches, lambda: find(task.item.namesake))
    documents = file.documents
    if file.refusal:  # Such corrections hold the file back, as they do in the commands. Its screen can mend them.
        documents = [replace(each, status="error", error=file.refusal, rows=()) for each in documents]
    if documents:
        documents += [unread_document(source, each) for each in stretches if isinstance(each, Unread)]
    texts = [identifying_text(lines_of(each.pages[:IDENTIFYING_PAGES])) for each in stretches]
    scans = pickle.dumps(known) if (known := first_readings(source.sha256)) else b""
    parts = [at for at, each in enumerate(stretches) if not isinstance(each, Unread) for _ in each.layouts]
    parts += [at for at, each in enumerate(stretches) if isinstance(each, Unread)]
    return replace(survey_of(documents, texts, scans, _is_locked(task)), parts=parts)


def learn(task: FileTask, documents: Sequence[Document], locale: str | None, folder: Path) -> None:
    """Save in the folder whatever template the file lacks. Raises ProofsumError if it could not be learned."""
    documents = documents or error_result(task.item.name, NoTemplateError()).documents
    if not any(document.is_xml for document in documents):
        for _ in learn_what_is_missing(task.source, task.options, documents, Lesson(Answers(locale)), folder):
            pass


def sample(task: FileTask) -> dict[str, object]:
    """Return a copy of the file that may be shared, as the page takes it."""
    from ..anonymising.samples import anonymise

    made = anonymise(task.source, task.options, task.templates)
    kept = {"words": made.kept_words, "numbers": made.kept_numbers}
    return {"pdf": base64.b64encode(made.pdf).decode(), "hasSameVerdict": made.has_same_verdict, **kept}


def picture(task: FileTask, page: Page) -> bytes:
    return webp(task.source, task.options, page)


def without_words(pages: Sequence[Page]) -> list[Page]:
    """Return only what says how each page's picture is to be drawn."""
    return [replace(page, words=(), covered=()) for page in pages]


def _is_locked(task: FileTask) -> bool:
    """Return whether the file took a password to read."""
    try:
        if task.options.passwords and file_type(data := task.item.load().data) == "pdf":
            with open_pdf(data, ()):
                pass
    except LockedError:
        return True
    return False
