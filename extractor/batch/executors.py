"""An executor runs jobs, either in processes on this machine or on a Dask cluster."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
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
        return self._threads.submit(self._workers.run, job, library, seconds).result

    def close(self) -> None:
        self._workers.stop()
        self._threads.shutdown(cancel_futures=True)
        self._workers.close()
