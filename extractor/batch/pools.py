"""Where jobs are done: in processes on this machine, or on a Dask cluster."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

from .job import Job, Result
from .worker import Crew


class Pool(Protocol):
    size: int
    """How many jobs it does at once."""

    def submit(self, job: Job, library: bytes, seconds: float) -> Callable[[], Result]:
        """Start the job, and return a function that waits for its result."""

    def close(self) -> None: ...


class Processes:
    """Each thread only waits for its worker process."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._crew, self._threads = Crew(), ThreadPoolExecutor(size)

    def submit(self, job: Job, library: bytes, seconds: float) -> Callable[[], Result]:
        return self._threads.submit(self._crew.run, job, library, seconds).result

    def close(self) -> None:
        self._crew.dismiss()
        self._threads.shutdown(cancel_futures=True)
        self._crew.close()
