"""From files to a template's text, checked as `extract` will use it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..document import Document
from ..drafting.example import File
from ..drafting.questions import Answers
from ..errors import InputError, ProofsumError
from ..extraction import process
from ..pipeline import Options, choose_template, error_document, lines_of, read
from ..reading.source import Source
from ..template.library import Library
from ..vocabulary.meanings import words_of
from .lesson import Lesson, learn
from .writing import written

LONGEST_NAME = 4
"""In words."""


@dataclass(frozen=True)
class Taught:
    lesson: Lesson
    name: str
    """A name for the template, from its publisher's, or that of the template which it is to replace."""
    text: str
    documents: Sequence[Document]
    first_file: File

    @property
    def proved(self) -> bool:
        return all(document.reconciled for document in self.documents) and any(
            document.rows for document in self.documents
        )


def teach(sources: Sequence[tuple[Source, Options]], answers: Answers, name: str | None = None) -> Taught:
    """Learn a template and try it on the files. The commands and the Python API learn through this function alone.

    Raises InputError for a file that cannot be read or has no table, and OpenQuestionError for an open question.
    """
    files = [lines_of(read(source, options)) for source, options in sources]
    lesson = learn(files, answers)
    # Two templates that match are an error, but of two with one name the user's own wins.
    name = name or identified(files[0], sources[0][1])
    kind = "card" if lesson.draft.get("card") else lesson.draft["kind"]
    name = name or "-".join([*words_of(lesson.publisher or "my")[:LONGEST_NAME], kind])
    text = written(lesson.draft)
    library = Library()
    library.add(json.loads(text), name)
    documents = [
        document
        for source, options in sources
        for document in _documents(source, replace(options, template=name), library)
    ]
    return Taught(lesson, name, text, documents, files[0])


def identified(file: File, options: Options) -> str | None:
    """The name of the template that `extract` takes without -t, if there is exactly one."""
    try:
        return choose_template(file, replace(options, template=None), Library(options.folders)).name
    except ProofsumError:
        return None


def _documents(source: Source, options: Options, library: Library) -> list[Document]:
    try:
        return process(source, options, library)
    except InputError as error:
        return [error_document(source.name, error, source)]
