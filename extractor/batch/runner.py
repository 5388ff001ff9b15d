"""Do the inputs' jobs, several at once, and give their results in the inputs' order."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..errors import InputError
from ..pipeline import Options
from ..template.library import Library
from .corrections_lookup import CorrectionsLookup
from .inputs import MAX_DOWNLOAD, InputFile
from .job import Job, JobResult, error_result, run_job

if TYPE_CHECKING:
    from .executors import Executor

TIMEOUT = 600
"""Seconds for one file: enough for a scan of a hundred pages."""
FILES_AHEAD = 16
"""Files in flight for each worker, so that the others have work while a slow one holds up the order."""
BYTES_AHEAD = 100_000_000
"""Beyond this many bytes in flight, each worker gets only one file."""


@dataclass(frozen=True, slots=True)
class RunLimits:
    jobs: int | None = None
    timeout: float | None = None
    scheduler: str | None = None
    max_download: int = MAX_DOWNLOAD


class Outcome(NamedTuple):
    item: InputFile
    job: Job | None
    """None if the input could not be loaded."""
    result: JobResult


Recall = Callable[[InputFile, Job], JobResult | None]
"""Gives the result of an earlier run, if it still holds."""


class _Started(NamedTuple):
    item: InputFile
    job: Job | None
    wait: Callable[[], JobResult]


class Runner:
    def __init__(
        self, items: Sequence[InputFile], options: Options, limits: RunLimits, corrections: Sequence[Path] = ()
    ) -> None:
        self.items, self._limits = items, limits
        self.corrections = CorrectionsLookup(corrections, len(items))
        # One file has no others to protect, and a second process would double its time.
        self._alone = len(items) == 1 and limits.timeout is None and not limits.scheduler
        self._cores = limits.jobs or _cores()
        if self._alone:
            self.options = replace(options, jobs=limits.jobs)
        else:
            pages_at_once = 1 if limits.scheduler else max(1, self._cores // len(items))
            self.options = replace(options, jobs=pages_at_once, progress=False)
        self._executor: Executor | None = None
        self.load_templates()

    def load_templates(self) -> None:
        """Call it again after saving a template. Jobs that are already in flight do not see the new one."""
        self.library = Library(self.options.folders)
        self._packed: bytes | None = None
        if self.options.template:
            _ = self.library.find(self.options.template).template  # An invalid one is reported before any file is read.

    def outcomes(self, recall: Recall | None = None) -> Iterator[Outcome]:
        flight: deque[_Started] = deque()
        for item in self.items:
            flight.append(self._start(item, recall))
            while flight and self._is_full(flight):
                yield _finish(flight.popleft())
        while flight:
            yield _finish(flight.popleft())

    def run(self, job: Job) -> JobResult:
        """One job out of turn, such as a second try."""
        return self._submit(job)()

    def read(self, item: InputFile) -> JobResult:
        return self._start(item, None).wait()

    def close(self) -> None:
        if self._executor:
            self._executor.close()

    def _start(self, item: InputFile, recall: Recall | None) -> _Started:
        """Everything that a job needs from this machine is read here."""
        job = None
        try:
            job = Job(item.load(self._limits.max_download), self.options)
            job = replace(job, corrections=self.corrections.of(item, job.source))
        except InputError as error:
            return _Started(item, job, partial(error_result, item.name, error, job.source if job else None))
        if recall and (earlier := recall(item, job)):
            return _Started(item, job, lambda: earlier)
        return _Started(item, job, self._submit(job))

    def _submit(self, job: Job) -> Callable[[], JobResult]:
        if self._alone:
            return partial(run_job, job, self.library)
        from .serialise import pack_library

        self._packed = self._packed or pack_library(self.options)
        self._executor = self._executor or self._open_executor()
        return self._executor.submit(job, self._packed, self._limits.timeout or TIMEOUT)

    def _open_executor(self) -> "Executor":
        if self._limits.scheduler:
            from .cluster import DaskExecutor

            return DaskExecutor(self._limits.scheduler)
        from .executors import LocalExecutor

        return LocalExecutor(self._cores)

    def _is_full(self, flight: Sequence[_Started]) -> bool:
        if not self._executor:
            return True
        workers = self._limits.jobs or self._executor.size
        size = sum(len(started.job.source.data) for started in flight if started.job)
        return len(flight) >= workers * (FILES_AHEAD if size < BYTES_AHEAD else 1)


def _finish(started: _Started) -> Outcome:
    return Outcome(started.item, started.job, started.wait())


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
