"""Keep what is known of each file in the folder up to date: read what is new, and learn what has no template."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from types import TracebackType
from typing import Literal, Self, TypeVar

from ..batch.inputs import InputFile
from ..batch.job import error_result
from ..batch.runner import TIMEOUT, cores
from ..batch.serialise import pack_library
from ..batch.worker import WorkerPool
from ..errors import InputError, LockedError, NoTemplateError, OpenQuestionError, ProofsumError
from ..pipeline import Options
from . import tasks
from .folder import Folder, Stamp
from .tasks import FileTask, Survey

SCAN_SECONDS = 2
"""The folder is searched for changes this often."""
State = Literal["waiting", "learning", "locked", "question", "untaught", "unreadable", "read"]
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

    @property
    def is_settled(self) -> bool:
        return self.state == "read" and self.survey is not None and all(one.reconciled for one in self.survey.documents)


class Workspace:
    def __init__(self, path: Path, options: Options, locale: str | None) -> None:
        self.folder, self.locale = Folder(path), locale
        self.entries: dict[str, Entry] = {}
        self.passed_over: list[str] = []
        self.problem: str | None = None
        """This says why no file can be read, as when a template is invalid."""
        self.version = 0
        """This grows with every change."""
        self._given = self._options = replace(options, jobs=1, progress=False)
        self._library, self._templates = b"", {Path(): (0, 0)}
        self._lock, self._stopped, self._workers = threading.RLock(), threading.Event(), WorkerPool()
        # Each thread has a worker process. The desk's is kept free for what the user is waiting to see.
        self._readers, self._learner = ThreadPoolExecutor(cores()), ThreadPoolExecutor(1)
        self._fault_of_decisions = ""
        self._desk, self._easel = ThreadPoolExecutor(1), ThreadPoolExecutor(1)

    def __enter__(self) -> Self:
        self.scan()
        threading.Thread(target=self._watch, daemon=True).start()
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self._stopped.set()
        self._workers.stop()
        for threads in (self._readers, self._learner, self._desk, self._easel):
            threads.shutdown(cancel_futures=True)
        self._workers.close()

    def scan(self) -> None:
        """Start to read each file that is new or has changed, and each one that a changed template may concern."""
        decided = self.folder.decisions
        try:
            items, passed_over = self.folder.inputs()
        except ProofsumError as error:
            self.version += self.problem != str(error)
            self.problem = self._fault_of_decisions = str(error)
            return
        with self._lock:
            if self.problem and self.problem == self._fault_of_decisions:
                self.problem, self.version = None, self.version + 1
            self.version += decided != self.folder.decisions
            changed = self._load_templates()
            self.version += items.keys() != self.entries.keys() or passed_over != self.passed_over
            self.entries, self.passed_over = {id: self.entries[id] for id in items if id in self.entries}, passed_over
            for id, item in items.items():
                entry, stamp = self.entries.get(id), self.folder.stamp(item)
                if entry is None or entry.stamp != stamp or (changed and _may_change(entry, changed)):
                    self._enqueue(Entry(id, item, stamp))

    def unlock(self, password: str) -> None:
        """Try a password on every locked file. It is kept in memory only."""
        with self._lock:
            self._given = replace(self._given, passwords=(*self._given.passwords, password))
            self._options = replace(self._options, passwords=self._given.passwords)
            for entry in [entry for entry in self.entries.values() if entry.state == "locked"]:
                self._enqueue(replace(entry, state="waiting"))

    def at_desk(self, work: Callable[..., _T], entry: Entry, *arguments: object) -> _T:
        """Do work for which the user waits, ahead of the files that are being read. Pictures have a worker apart."""
        threads = self._easel if work is tasks.picture else self._desk
        return threads.submit(self._call, work, entry, *arguments).result()

    def correct(self, entry: Entry, data: bytes, seen: str) -> str:
        """Prove and save a file's corrections, and return the verdicts for the page."""
        survey, verdicts, earlier_fit = self.at_desk(tasks.try_corrections, entry, data)
        with self._lock:
            self.folder.save_corrections(entry.item, data, seen, keep_earlier=not earlier_fit)
            self._put(replace(entry, stamp=self.folder.stamp(entry.item), state="read", survey=survey))
        return verdicts

    def _watch(self) -> None:
        while not self._stopped.wait(SCAN_SECONDS):
            with suppress(RuntimeError):  # The threads have been shut down meanwhile.
                self.scan()

    def _load_templates(self) -> set[str]:
        """Return the names of the folder's templates that are new, changed or gone."""
        stamps = self.folder.template_stamps()
        changed = {path.stem for path, _ in stamps.items() ^ self._templates.items()}
        if changed:
            self._templates, self.version = stamps, self.version + 1
            own = (self.folder.templates,) if self.folder.templates.is_dir() else ()
            self._options = replace(self._given, folders=(*own, *self._given.folders))
            try:
                self._library, self.problem = pack_library(self._options), None
            except ProofsumError as error:
                self.problem = str(error)
        return changed

    def _enqueue(self, entry: Entry) -> None:
        self._put(entry)
        self._readers.submit(self._read, entry)

    def _put(self, entry: Entry) -> None:
        self.entries[entry.id] = entry
        self.version += 1

    def _advance(self, entry: Entry, after: Entry) -> bool:
        """Replace the entry, unless something newer has done so, and return whether it was replaced."""
        with self._lock:
            if is_current := self.entries.get(entry.id) is entry:
                self._put(after)
        return is_current

    def _call(self, work: Callable[..., _T], entry: Entry, *arguments: object) -> _T:
        if self.problem:
            raise ProofsumError(self.problem)
        task = FileTask(entry.id, entry.item, entry.stamp[:1], self._options, self._library)
        return self._workers.call(partial(tasks.guarded, work, task, *arguments), TIMEOUT)

    def _read(self, entry: Entry) -> None:
        if self.entries.get(entry.id) is not entry:
            return
        try:
            after = replace(entry, state="read", survey=self._call(tasks.survey, entry))
        except ProofsumError as error:
            states: dict[type, State] = {LockedError: "locked", NoTemplateError: "untaught"}
            after = replace(entry, state=states.get(type(error), "unreadable"), message=str(error))
        # Corrections are made for the reading as it is, so another reading would not fit them.
        is_corrected = any(stamp != (0, 0) for stamp in entry.stamp[1:])
        if after.state == "untaught" or (after.state == "read" and not after.is_settled and not is_corrected):
            if self._advance(entry, learning := replace(after, state="learning")):
                self._learner.submit(self._learn, learning, after)
        else:
            self._advance(entry, after)

    def _learn(self, entry: Entry, otherwise: Entry) -> None:
        """Learn from one file at a time, since its template may read those that wait behind it."""
        if self.entries.get(entry.id) is not entry:
            return
        unread = error_result(entry.item.name, InputError(entry.message))
        try:
            documents = (entry.survey or unread).documents
            self._call(tasks.learn, entry, documents, self.locale, self.folder.templates_to_write())
        except OpenQuestionError as error:
            otherwise = replace(otherwise, state="question", message=error.question)
        except ProofsumError as error:
            otherwise = replace(otherwise, message=str(error).removeprefix(f"{entry.item.name}: "))
        with self._lock:
            self._advance(entry, otherwise)
            self.scan()


def _may_change(entry: Entry, templates: set[str]) -> bool:
    """Return whether other templates of these names may read the file differently."""
    used = {document.template for document in entry.survey.documents} if entry.survey else set()
    return entry.state != "locked" and (not entry.is_settled or not used.isdisjoint(templates))
