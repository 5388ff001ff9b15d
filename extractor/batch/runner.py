"""Run the inputs' jobs, several at once, and return their results in the order of the inputs."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..errors import InputError
from ..pipeline import Options
from ..templating.library import Library
from .corrections_lookup import CorrectionsLookup
from .inputs import MAX_DOWNLOAD, InputFile
from .job import Job, JobResult, error_result, run_job

if TYPE_CHECKING:
    from .executors import Executor

TIMEOUT = 600
"""One file may take this many seconds, which is enough for a scan of a hundred pages."""
FILES_AHEAD = 16
"""This many files are submitted for each worker, so that the others have work while one reads a slow file."""
BYTES_AHEAD = 100_000_000
"""When the submitted files hold more bytes than this, each worker is given only one file at a time."""


@dataclass(frozen=True, slots=True)
class RunLimits:
    jobs: int | None = None
    timeout: float | None = None
    scheduler: str | None = None
    max_download: int = MAX_DOWNLOAD


class Outcome(NamedTuple):
    """An input, with the job that was made for it and the result of that job."""

    item: InputFile
    job: Job | None
    """There is no job if the input could not be loaded."""
    result: JobResult


Recall = Callable[[InputFile, Job], JobResult | None]
"""Such a function returns an earlier run's result for the input, or None if the input must be read again."""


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
        self._in_process = len(items) == 1 and limits.timeout is None and not limits.scheduler
        self._cores = limits.jobs or cores()
        if self._in_process:
            self.options = replace(options, jobs=limits.jobs)
        else:
            pages_at_once = 1 if limits.scheduler else max(1, self._cores // len(items))
            self.options = replace(options, jobs=pages_at_once, progress=False)
        self._executor: Executor | None = None
        self.load_templates()

    def load_templates(self) -> None:
        """Read the templates, as is needed again after one is saved. Jobs already submitted do not see the new one."""
        self.library = Library(self.options.folders)
        self._packed_library: bytes | None = None
        if self.options.template:
            _ = self.library.find(self.options.template).template  # An invalid one is reported before any file is read.

    def outcomes(self, recall: Recall | None = None) -> Iterator[Outcome]:
        """Yield each input's outcome in order, while later inputs are already being read."""
        pending: deque[_Started] = deque()
        for item in self.items:
            pending.append(self._start(item, recall))
            while pending and self._is_full(pending):
                yield _finish(pending.popleft())
        while pending:
            yield _finish(pending.popleft())

    def run(self, job: Job) -> JobResult:
        """Run one job out of turn, such as a second try, and return its result."""
        return self._submit(job)()

    def read(self, item: InputFile) -> JobResult:
        """Load and read one input out of turn, and return its result."""
        return self._start(item, None).wait()

    def read_named(self, name: str) -> JobResult:
        return self.read(next(item for item in self.items if item.name == name))

    def close(self) -> None:
        if self._executor:
            self._executor.close()

    def _start(self, item: InputFile, recall: Recall | None) -> _Started:
        """Load the input and its corrections, which a worker may be unable to reach, and submit its job."""
        job = None
        try:
            job = Job(item.load(self._limits.max_download, self.options.passwords), self.options)
            job = replace(job, corrections=self.corrections.of(item, job.source))
        except InputError as error:
            return _Started(item, job, partial(error_result, item.name, error, job.source if job else None))
        if recall and (earlier := recall(item, job)):
            return _Started(item, job, lambda: earlier)
        return _Started(item, job, self._submit(job))

    def _submit(self, job: Job) -> Callable[[], JobResult]:
        if self._in_process:
            return partial(run_job, job, self.library)
        from .serialise import pack_library

        self._packed_library = self._packed_library or pack_library(self.options)
        self._executor = self._executor or self._open_executor()
        return self._executor.submit(job, self._packed_library, self._limits.timeout or TIMEOUT)

    def _open_executor(self) -> "Executor":
        if self._limits.scheduler:
            from .cluster import DaskExecutor

            return DaskExecutor(self._limits.scheduler)
        from .executors import LocalExecutor

        return LocalExecutor(self._cores)

    def _is_full(self, pending: Sequence[_Started]) -> bool:
        """Return whether the oldest job must be finished before another is submitted."""
        if not self._executor:
            return True
        workers = self._limits.jobs or self._executor.size
        size = sum(len(started.job.source.data) for started in pending if started.job)
        return len(pending) >= workers * (FILES_AHEAD if size < BYTES_AHEAD else 1)


def _finish(started: _Started) -> Outcome:
    return Outcome(started.item, started.job, started.wait())


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
