"""Worker processes, so that a file which crashes or hangs a native library costs no other file.

They are plain subprocesses, because the libraries for this fall short:

- Pebble has time-outs and survives a crash, but it signals only the worker itself. The Tesseract that a hung or
  crashed worker started runs on. Here the worker is killed with all that it started.
- concurrent.futures cannot end one task, and one crash breaks its whole pool.
- Both use multiprocessing, and Dask's workers are daemon processes, which multiprocessing allows no children.
"""

import contextlib
import os
import pickle
import queue
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from functools import partial
from typing import NoReturn, TypeVar

from ..errors import InputError, ProofsumError
from .job import Job, JobResult, error_result
from .process_tree import bind_children, kill_tree, own_group
from .serialise import run_packed

_T = TypeVar("_T")


class WorkerError(InputError):
    """The process died or took too long, most likely through the file that it was reading."""


class Worker:
    """The parent's handle on one process. It does one job at a time, and is not used again once it has died."""

    def __init__(self) -> None:
        self._timed_out = False
        try:
            # OCR keeps page pictures in temporary files, which a killed process would leave behind.
            self._scratch = tempfile.mkdtemp(prefix="proofsum-")
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, self._scratch],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | {"TMPDIR": self._scratch},
                **own_group(),
            )
        except OSError as error:
            raise ProofsumError(f"cannot start a worker: {error.strerror}. Check memory and disk space.") from error

    @property
    def alive(self) -> bool:
        return not self._timed_out and self._process.poll() is None

    def call(self, task: Callable[[], _T], seconds: float) -> _T:
        """Return the result of a task that can be pickled. Raises WorkerError if the process dies or is too slow."""
        process = self._process
        assert process.stdin and process.stdout
        timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), self._time_out)
        timer.start()
        try:
            pickle.dump(task, process.stdin)
            process.stdin.flush()
            answer: _T | ProofsumError = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            self.kill()
            raise self._exit_error(seconds) from error
        finally:
            timer.cancel()
        if isinstance(answer, ProofsumError):
            raise answer
        return answer

    def kill(self) -> None:
        """End the process and all that it started. Any thread may call this."""
        if self._process.returncode is None:
            kill_tree(self._process.pid)
            self._process.wait()

    def close(self) -> None:
        self.kill()
        with contextlib.suppress(OSError), self._process:
            pass  # Leaving the block closes the pipes.
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _time_out(self) -> None:
        self._timed_out = True
        self.kill()

    def _exit_error(self, seconds: float) -> WorkerError:
        if self._timed_out:
            return WorkerError(f"reading it took more than {seconds:g} seconds. Raise the limit with --timeout.")
        status = self._process.returncode
        how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        return WorkerError(
            f"the process that read it died ({how}). The file may be damaged, or memory short: try it alone."
        )


class WorkerPool:
    """Each calling thread gets its own worker, which is started when first needed and replaced if it dies."""

    def __init__(self) -> None:
        self._workers: dict[int, Worker] = {}
        self._lock = threading.Lock()
        self._stopped = False

    def run(self, job: Job, library: bytes, seconds: float) -> JobResult:
        """Return the job's result, which is an error if the process dies or takes more than `seconds`."""
        try:
            return self.call(partial(run_packed, job, library), seconds)
        except WorkerError as error:
            return error_result(job.source.name, InputError(str(error)), job.source)

    def call(self, task: Callable[[], _T], seconds: float) -> _T:
        with self._lock:
            if self._stopped:
                raise ProofsumError("the run was stopped.")
            worker = self._workers.get(threading.get_ident())
            if not (worker and worker.alive):
                if worker:
                    worker.close()
                worker = self._workers[threading.get_ident()] = Worker()
        return worker.call(task, seconds)

    def stop(self) -> None:
        """Kill every worker, so that each call of `run` returns at once, and refuse further jobs."""
        with self._lock:
            self._stopped = True
            for worker in self._workers.values():
                worker.kill()

    def close(self) -> None:
        for worker in self._workers.values():
            worker.close()


def _serve(scratch: str) -> NoReturn:
    """Be the worker: read pickled tasks from standard input, and write their results to standard output."""
    bind_children()
    incoming, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints must not get among the answers.
    # On Windows a library that is being loaded looks at standard input, and would wait for the thread that reads it.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    tasks: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()

    def listen() -> None:
        """Queue each task that arrives. When the parent dies the pipe closes, and this ends the worker at once."""
        with contextlib.suppress(EOFError, pickle.UnpicklingError):
            while True:
                tasks.put(pickle.load(incoming))
        shutil.rmtree(scratch, ignore_errors=True)
        kill_tree(os.getpid())

    threading.Thread(target=listen, daemon=True).start()
    while True:
        task = tasks.get()
        try:
            answer = task()
        except ProofsumError as error:
            answer = error
        with contextlib.suppress(BrokenPipeError):
            pickle.dump(answer, answers)
            answers.flush()


if __name__ == "__main__":
    _serve(sys.argv[1])
