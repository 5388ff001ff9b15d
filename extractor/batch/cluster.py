"""Run jobs on a Dask cluster. Dask places them, and runs them again when a machine is lost."""

import logging
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

from ..errors import InputError, ProofsumError
from .job import Job, JobResult, error_result
from .worker import WorkerPool

CONNECT_SECONDS = 10
WORKER_SECONDS = 60
"""A cluster may be without workers for this long, which is enough for one to start or to be restarted."""
_POLL_SECONDS = 5
_WORKERS = WorkerPool()
"""Dask tasks run their jobs in these processes, because PDFium is not thread-safe and Dask cannot stop a task."""


def _task(job: Job, library: bytes, seconds: float) -> JobResult | ProofsumError:
    """Run one job on a Dask worker. Our own errors are returned, to tell them from a failure of the cluster."""
    try:
        return _WORKERS.run(job, library, seconds)
    except ProofsumError as error:
        return error


class DaskExecutor:
    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError as error:
            raise ProofsumError("--scheduler needs Dask. Install it with: pip install 'proofsum[dask]'") from error
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        warnings.filterwarnings("ignore", "Sending large graph")  # The graph is the file, and has to be sent.
        self._dask: Any = distributed
        try:
            self._client = self._dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError):
            raise ProofsumError(
                "cannot reach the Dask scheduler. Check that it runs, and that --scheduler is like tcp://HOST:8786."
            ) from None
        try:
            self._wait_for_a_worker()
            self.size: int = max(1, sum(self._client.nthreads().values()))
        except BaseException:
            self.close()
            raise

    def submit(self, job: Job, library: bytes, seconds: float) -> Callable[[], JobResult]:
        try:
            # A partial, because Dask would search plain arguments for its own collections and rebuild them.
            future = self._client.submit(partial(_task, job, library, seconds), pure=False)
        except Exception as error:
            raise _cluster_error(error) from None
        return partial(self._result, future, job)

    def close(self) -> None:
        self._client.close()

    def _result(self, future: Any, job: Job) -> JobResult:
        while True:
            try:
                answer: JobResult | ProofsumError = future.result(_POLL_SECONDS)
                break
            except TimeoutError:
                self._wait_for_a_worker()
            except self._dask.KilledWorker:
                error = InputError("each Dask worker that took it died. Check their memory, and try the file alone.")
                return error_result(job.source.name, error, job.source)
            except Exception as error:
                raise _cluster_error(error) from None
        if isinstance(answer, ProofsumError):
            raise answer
        return answer

    def _wait_for_a_worker(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError:
            raise ProofsumError(f"the cluster has had no worker for {WORKER_SECONDS} seconds. Start one.") from None
        except Exception as error:
            raise _cluster_error(error) from None


def _cluster_error(error: BaseException) -> ProofsumError:
    return ProofsumError(
        f"the cluster failed ({type(error).__name__}). Check that the scheduler still runs, "
        "and that it and its workers have this version of proofsum."
    )
