"""An executor runs jobs, either in processes on this machine or on a Dask cluster."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from typing import Protocol

from .job import Job, JobResult
from .worker import WorkerPool


class Executor(Protocol):
    size: int
    """It runs this many jobs at once."""

    def submit(self, job: Job, library: bytes, seconds: float) -> Callable[[], JobResult]:
        """Start the job, and return a function that waits for its result."""

    def close(self) -> None: ...


class LocalExecutor:
    """Runs jobs in worker processes on this machine. Each of its threads only waits for one worker."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._workers, self._threads = WorkerPool(), ThreadPoolExecutor(size)

    def submit(self, job: Job, library: bytes, seconds: float) -> Callable[[], JobResult]:
        return partial(_result, self._threads.submit(self._workers.run, job, library, seconds))

    def close(self) -> None:
        self._workers.stop()
        self._threads.shutdown(cancel_futures=True)
        self._workers.close()


def _result(future: Future[JobResult]) -> JobResult:
    """Wait in short steps, because on Windows Ctrl-C does not interrupt a wait."""
    while not future.done():
        wait([future], timeout=0.2)
    return future.result()
