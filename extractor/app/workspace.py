"""Keep what is known of each file in the folder up to date: read what is new, and learn what has no template."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from types import TracebackType
from typing import Literal, Self, TypeVar

from ..batch.inputs import InputFile
from ..batch.runner import TIMEOUT, cores
from ..batch.serialise import pack_library, unpack_library
from ..batch.worker import WorkerPool
from ..errors import LockedError, OpenQuestionError, ProofsumError
from ..pipeline import Options
from ..templating.files import listing, user_folder
from . import tasks
from .cache import Cache
from .folder import Folder, Stamp, stamp_of
from .survey import Survey
from .tasks import FileTask

SCAN_SECONDS = 2
"""The folder is searched for changes this often."""
State = Literal["waiting", "learning", "locked", "question", "unreadable", "read"]
TemplateStamps = Mapping[str, tuple[int, int]]
_T = TypeVar("_T")


@dataclass(frozen=True)
class Entry:
    """An entry is what is known of one file. It is replaced whole, so other threads never see a part of a change."""

    id: str
    item: InputFile
    stamp: Stamp
    state: State = "waiting"
    message: str = ""
    survey: Survey | None = None
    scans: bytes = b""
    """The first readings of scanned pages outlast a survey, as long as the file is the same."""

    @property
    def is_busy(self) -> bool:
        return self.state in ("waiting", "learning")


class Workspace:
    def __init__(self, path: Path, options: Options, locale: str | None) -> None:
        self.folder, self.locale = Folder(path), locale
        self.entries: dict[str, Entry] = {}
        self.version = 0
        """This grows with every change."""
        self.lock = threading.RLock()
        """Whoever changes the folder holds this until the change has been scanned."""
        self.saving = threading.Lock()
        """One screen is saved at a time."""
        self._given = self._options = replace(options, jobs=1, progress=False)
        self._library, self._problems = b"", {"decisions": "", "templates": ""}
        self._templates: TemplateStamps = {}
        self._stopped, self._workers = threading.Event(), WorkerPool()
        # Each thread has a worker process. The editor's and the renderer's are kept for what the user waits to see.
        self._readers, self._learner = ThreadPoolExecutor(cores()), ThreadPoolExecutor(1)
        self._editor, self._renderer = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._cache = Cache[tuple[TemplateStamps, list[Entry]]](self.folder.cache, ascii((self._given, locale)))
        self._cached_version = 0

    @property
    def problem(self) -> str:
        """Return why no file can be read, as when a template is invalid."""
        return self._problems["decisions"] or self._problems["templates"]

    @property
    def titles(self) -> Callable[[str], str]:
        """Return a function that gives a template's title."""
        files = unpack_library(self._library).files if self._library else {}
        return lambda name: str(files[name].data.get("title", "")) if name in files else ""

    def __enter__(self) -> Self:
        self._templates, entries = self._cache.load() or ({}, [])
        self.entries = {entry.id: entry for entry in entries}
        self.scan()
        threading.Thread(target=self._watch, daemon=True).start()
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self._stopped.set()
        self._store()
        self._workers.stop()
        for threads in (self._readers, self._learner, self._editor, self._renderer):
            threads.shutdown(cancel_futures=True)
        self._workers.close()

    def scan(self) -> None:
        """Start to read each file that is new or has changed, and each one that a changed template may concern."""
        with self.lock:
            before = self.folder.listing, self.problem
            try:
                self.folder.search()
                self._problems["decisions"] = ""
            except ProofsumError as error:
                self._problems["decisions"] = str(error)
            is_concerned, items = self._load_templates(), self.folder.listing.items
            self.version += before != (self.folder.listing, self.problem)
            self.entries = {id: self.entries[id] for id in items if id in self.entries}
            for id, item in items.items():
                entry, stamp = self.entries.get(id), self.folder.stamp(item)
                is_free_again = bool(before[1]) and not self.problem
                if entry is None or entry.stamp != stamp or entry.item != item or is_concerned(entry) or is_free_again:
                    scans = entry.scans if entry and entry.stamp[0] == stamp[0] else b""
                    self._enqueue(Entry(id, item, stamp, scans=scans))

    def unlock(self, password: str) -> None:
        """Try a password on every locked file. It is kept in memory only."""
        with self.lock:
            self._given = replace(self._given, passwords=(*self._given.passwords, password))
            self._options = replace(self._options, passwords=self._given.passwords)
            for entry in [entry for entry in self.entries.values() if entry.state == "locked"]:
                self._enqueue(replace(entry, state="waiting"))

    def at_once(self, work: Callable[..., _T], entry: Entry, *arguments: object) -> _T:
        """Do work for which the user waits, ahead of the files that are being read. Pictures have a worker apart."""
        threads = self._renderer if work is tasks.picture else self._editor
        return threads.submit(self._call, work, entry, *arguments).result()

    def surveys_under(self, trial: tuple[str, str], entries: Iterable[Entry]) -> Iterator[Survey | None]:
        """Yield how each file would be read if this template were saved, or None if it could not be."""

        def tried(entry: Entry) -> Survey | None:
            with suppress(ProofsumError):
                return self._call(tasks.survey, entry, trial=trial)
            return None

        return self._readers.map(tried, entries)

    def _watch(self) -> None:
        while not self._stopped.wait(SCAN_SECONDS):
            with suppress(RuntimeError):  # The threads have been shut down meanwhile.
                self.scan()
            if not any(entry.is_busy for entry in self.entries.copy().values()):
                self._store()

    def _store(self) -> None:
        """Nothing of a locked file is stored."""
        with self.lock:
            if self._cached_version != self.version and self.entries:
                known = (each for each in self.entries.values() if each.survey and not each.survey.is_locked)
                self._cache.store((self._templates, [each for each in known if not each.is_busy]))
                self._cached_version = self.version

    def _load_templates(self) -> Callable[[Entry], bool]:
        """Return a function that says whether the templates that are new, changed or gone may concern a file."""
        own = (self.folder.templates,) if self.folder.templates.is_dir() else ()
        folders = (*own, *self._given.folders)
        try:
            paths = [Path(path) for folder in (*folders, user_folder()) for _, path in listing(Path(folder))]
            stamps = {str(path): stamp_of(path) for path in paths}
            changed = {Path(path).stem for path, _ in stamps.items() ^ self._templates.items()}
            if changed or not self._library:
                self._options = replace(self._given, folders=folders)
                self._library = pack_library(self._options)
        except ProofsumError as error:
            self._problems["templates"], self._library = str(error), b""
            return lambda entry: False
        self._templates, self._problems["templates"] = stamps, ""
        files = unpack_library(self._library).files if changed else {}

        def is_concerned(entry: Entry) -> bool:
            if not (survey := entry.survey):
                return bool(changed) and entry.state != "locked"
            return any(
                survey.is_read_by(name) or (name in files and survey.may_be_for(files[name])) for name in changed
            )

        return is_concerned

    def _enqueue(self, entry: Entry) -> None:
        self._put(entry)
        self._readers.submit(self._read, entry)

    def _put(self, entry: Entry) -> None:
        self.entries[entry.id] = entry
        self.version += 1

    def _advance(self, entry: Entry, after: Entry) -> bool:
        """Replace the entry, unless something newer has done so, and return whether it was replaced."""
        with self.lock:
            if is_current := self.entries.get(entry.id) is entry:
                self._put(after)
        return is_current

    def _call(
        self, work: Callable[..., _T], entry: Entry, *arguments: object, trial: tuple[str, str] | None = None
    ) -> _T:
        if self.problem:
            raise ProofsumError(self.problem)
        task = FileTask(entry.item, entry.stamp[0], self._options, self._library, entry.scans, trial)
        return self._workers.call(partial(tasks.guarded, work, task, *arguments), TIMEOUT)

    def _read(self, entry: Entry) -> None:
        if self.entries.get(entry.id) is not entry:
            return
        try:
            survey = self._call(tasks.survey, entry)
        except ProofsumError as error:
            state: State = "locked" if isinstance(error, LockedError) else "unreadable"
            self._advance(entry, replace(entry, state=state, message=str(error)))
            return
        after = replace(entry, state="read", survey=survey, scans=survey.scans)
        # Corrections are made for the reading as it is, so another reading would not fit them.
        is_corrected = bool(survey.documents) and any(stamp != (0, 0) for stamp in entry.stamp[1:])
        if survey.is_settled or is_corrected:
            self._advance(entry, after)
        elif self._advance(entry, learning := replace(after, state="learning")):
            self._learner.submit(self._learn, learning, after)

    def _learn(self, entry: Entry, otherwise: Entry) -> None:
        """Learn from one file at a time, since its template may read those that wait behind it."""
        if self.entries.get(entry.id) is not entry or not entry.survey:
            return
        documents = [each.document for each in entry.survey.documents]
        try:
            self._call(tasks.learn, entry, documents, self.locale, self.folder.templates_to_write())
        except OpenQuestionError as error:
            otherwise = replace(otherwise, state="question", message=error.question)
        except ProofsumError as error:
            otherwise = replace(otherwise, message=str(error).removeprefix(f"{entry.item.name}: "))
        with self.lock:
            self._advance(entry, otherwise)
            self.scan()
