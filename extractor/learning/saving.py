"""Save learned templates where `extract` finds them, and learn what a file lacks in the course of a run."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from ..document import Document
from ..errors import InputError, ProofsumError
from ..extraction import unread_pages
from ..formats.destination import Writer, make_folder
from ..formats.file_types import FileType
from ..pipeline import Options
from ..reading.page import Page
from ..reading.source import Source
from ..templating.files import user_folder
from ..templating.library import Library, TemplateFile
from .teaching import Learned, Lesson, teach

LOCK = ".lock"
MOST_TRIES = 20
"""A run loses its turn only when another saves the same template, so this allows for that many runs at once."""
_T = TypeVar("_T")


class ChangedMeanwhileError(ProofsumError):
    """Saving would undo what another run has learned."""


def place_of(learned: Learned, folder: Path | None = None) -> Path:
    """Return the template's file, in the folder if one is given.

    Otherwise a series' template stays where it is, unless it is a shipped one, and a new one goes in the user's folder.
    """
    if learned.origin and not (folder or learned.is_draft or learned.origin.is_shipped):
        return learned.origin.path
    return (folder or user_folder()) / f"{learned.name}{'-draft' * learned.is_draft}.json"


def save(learned: Learned, path: Path, replaces: bool = False) -> None:
    """Save the template. With `replaces` it is no extension of the one at `path`, which is then moved aside.

    Raises ChangedMeanwhileError if another run has written that file since this one read the library.
    """
    if path.parent == user_folder():
        make_folder(path.parent)
    with _turn_in(path.parent):
        if replaces or learned.is_draft:
            Writer().save_anew(path, learned.text.encode(), FileType.TEMPLATE, "it was learned anew")
        elif path.exists() and TemplateFile(learned.name, str(path)).data != (learned.origin and learned.origin.data):
            raise ChangedMeanwhileError(f"another run has just written {path}. Run the command again.")
        else:
            Writer().save(path, learned.text.encode(), FileType.TEMPLATE)


@contextmanager
def _turn_in(folder: Path) -> Iterator[None]:
    """Wait until no other run is saving a template in the folder. If it cannot be written, saving says why."""
    from filelock import FileLock

    with ExitStack() as stack:
        with suppress(OSError):
            if folder.is_dir():
                stack.enter_context(FileLock(folder / LOCK))
        yield


def until_saved(learn_and_save: Callable[[], _T]) -> _T:
    """Learn again, from the library as it then is, for as long as other runs get in first."""
    for _ in range(MOST_TRIES - 1):
        with suppress(ChangedMeanwhileError):
            return learn_and_save()
    return learn_and_save()


def is_settled(document: Document) -> bool:
    """Return whether learning could add nothing. An invoice read by another's template may lack a currency."""
    return document.reconciled and (document.kind != "invoice" or document.currency is not None)


def learn_what_is_missing(
    source: Source, options: Options, documents: Sequence[Document], lesson: Lesson, folder: Path | None = None
) -> Iterator[tuple[Learned, Path]]:
    """Learn from a file that gave these documents, and yield each template that is saved. No draft is.

    Raises ProofsumError if the file, or a stretch of it, could not be learned.
    """
    is_unread = [bool(document.error and document.pages) for document in documents]
    others = [document for document, unread in zip(documents, is_unread, strict=True) if not unread]
    failures = []
    if not all(map(is_settled, others)):
        try:
            learned = yield from _learn(source, options, lesson, folder)
            is_unread = [bool(document.error) for document in learned.documents]
        except ProofsumError as error:
            failures.append(error)
    for pages in unread_pages(source, options, Library(options.folders)) if any(is_unread) else ():
        try:
            yield from _learn(source, options, lesson, folder, pages)
        except ProofsumError as error:
            failures.append(InputError(f"page {pages[0].number}: {error}"))
    if failures:
        raise failures[0]


def _learn(
    source: Source, options: Options, lesson: Lesson, folder: Path | None, only: Sequence[Page] = ()
) -> Generator[tuple[Learned, Path], None, Learned]:
    def learn_and_save() -> Learned:
        learned = teach([(source, options)], lesson, Library(options.folders), only=only)
        if not learned.proved:
            raise InputError("the best draft does not reconcile.")
        if not learned.is_unchanged:
            save(learned, place_of(learned, folder))
        return learned

    learned = until_saved(learn_and_save)
    if not learned.is_unchanged:
        yield learned, place_of(learned, folder)
    return learned
