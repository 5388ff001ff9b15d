"""Where jobs are done: in processes on this machine, or on a Dask cluster."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

from .job import Job, JobResult
from .worker import WorkerPool


class Executor(Protocol):
    size: int
    """How many jobs it does at once."""

    def submit(self, job: Job, library: bytes, seconds: float) -> Callable[[], JobResult]:
        """Start the job, and return a function that waits for its result."""

    def close(self) -> None: ...


class LocalExecutor:
    """Each thread only waits for its worker process."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._workers, self._threads = WorkerPool(), ThreadPoolExecutor(size)

    def submit(self, job: Job, library: bytes, seconds: float) -> Callable[[], JobResult]:
        return self._threads.submit(self._workers.run, job, library, seconds).result

    def close(self) -> None:
        self._workers.stop()
        self._threads.shutdown(cancel_futures=True)
        self._workers.close()
