"""Save learned templates where `extract` finds them, and learn what a file lacks in the course of a run."""

from collections.abc import Generator, Iterator, Sequence
from pathlib import Path

from ..document import Document
from ..drafting.questions import Answers
from ..errors import InputError, ProofsumError
from ..extraction import unread_pages
from ..formats.destination import Writer, make_folder
from ..formats.file_types import FileType
from ..pipeline import Options
from ..reading.page import Page
from ..reading.source import Source
from ..template.files import user_folder
from ..template.library import Library
from .series import lacks_account
from .teaching import Learned, teach


def place_of(learned: Learned, folder: Path | None = None) -> Path:
    """Return the template's file, in the folder if one is given.

    Otherwise a series' template stays where it is, unless it is a shipped one, and a new one goes in the user's folder.
    """
    if learned.origin and not (folder or learned.is_draft or learned.origin.is_shipped):
        return learned.origin.path
    return (folder or user_folder()) / f"{learned.name}{'-draft' * learned.is_draft}.json"


def save(learned: Learned, path: Path) -> None:
    if path.parent == user_folder():
        make_folder(path.parent)
    Writer().write(path, learned.text.encode(), FileType.TEMPLATE)


def has_more_to_learn(documents: Sequence[Document], library: Library) -> bool:
    """Return whether a new template, or an addition to the one that was used, might read the file better."""
    return any(
        not document.reconciled or lacks_account([document], library.files.get(document.template or ""))
        for document in documents
    )


def learn_what_is_missing(
    source: Source, options: Options, documents: Sequence[Document], answers: Answers, folder: Path | None = None
) -> Iterator[tuple[Learned, Path]]:
    """Learn from a file that gave these documents, and yield each template that is saved. No draft is.

    Raises ProofsumError if the file, or a stretch of it, could not be learned.
    """
    is_unread = [bool(document.error and document.pages) for document in documents]
    others = [document for document, unread in zip(documents, is_unread, strict=True) if not unread]
    if has_more_to_learn(others, Library(options.folders)):
        learned = yield from _learn(source, options, answers, folder)
        is_unread = [bool(document.error) for document in learned.documents]
    for pages in unread_pages(source, options, Library(options.folders)) if any(is_unread) else ():
        try:
            yield from _learn(source, options, answers, folder, pages)
        except ProofsumError as error:
            raise InputError(f"page {pages[0].number}: {error}") from error


def _learn(
    source: Source, options: Options, answers: Answers, folder: Path | None, only: Sequence[Page] = ()
) -> Generator[tuple[Learned, Path], None, Learned]:
    learned = teach([(source, options)], answers, Library(options.folders), only=only)
    if not learned.proved:
        raise InputError("the best draft does not reconcile.")
    if not learned.is_unchanged:
        save(learned, path := place_of(learned, folder))
        yield learned, path
    return learned
