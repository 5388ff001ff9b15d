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
from dataclasses import replace
from typing import NoReturn

from ..errors import InputError, ProofsumError
from .job import Job, JobResult, error_result, run_job
from .process_tree import bind_children, kill_tree, own_group
from .serialise import pack_document, unpack_library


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

    def run(self, job: Job, library: bytes, seconds: float) -> JobResult:
        """Return the job's result, which is an error if the process dies or takes more than `seconds`."""
        process = self._process
        assert process.stdin and process.stdout
        timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), self._time_out)
        timer.start()
        try:
            pickle.dump((job, library), process.stdin)
            process.stdin.flush()
            answer: JobResult | ProofsumError = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.kill()
            return error_result(job.source.name, self._exit_error(seconds), job.source)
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

    def _exit_error(self, seconds: float) -> InputError:
        if self._timed_out:
            return InputError(f"reading it took more than {seconds:g} seconds. Raise the limit with --timeout.")
        status = self._process.returncode
        how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        return InputError(
            f"the process that read it died ({how}). The file may be damaged, or memory short: try it alone."
        )


class WorkerPool:
    """Each calling thread gets its own worker, which is started when first needed and replaced if it dies."""

    def __init__(self) -> None:
        self._workers: dict[int, Worker] = {}
        self._lock = threading.Lock()
        self._stopped = False

    def run(self, job: Job, library: bytes, seconds: float) -> JobResult:
        with self._lock:
            if self._stopped:
                raise ProofsumError("the run was stopped.")
            worker = self._workers.get(threading.get_ident())
            if not (worker and worker.alive):
                if worker:
                    worker.close()
                worker = self._workers[threading.get_ident()] = Worker()
        return worker.run(job, library, seconds)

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
    """Be the worker: read pickled jobs from standard input, and write their results to standard output."""
    bind_children()
    incoming, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints must not get among the answers.
    # On Windows a library that is being loaded looks at standard input, and would wait for the thread that reads it.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    jobs: queue.SimpleQueue[tuple[Job, bytes]] = queue.SimpleQueue()

    def listen() -> None:
        """Queue each job that arrives. When the parent dies the pipe closes, and this ends the worker at once."""
        with contextlib.suppress(EOFError, pickle.UnpicklingError):
            while True:
                jobs.put(pickle.load(incoming))
        shutil.rmtree(scratch, ignore_errors=True)
        kill_tree(os.getpid())

    threading.Thread(target=listen, daemon=True).start()
    while True:
        job, library = jobs.get()
        answer: JobResult | ProofsumError
        try:
            result = run_job(job, unpack_library(library))
            answer = replace(result, documents=list(map(pack_document, result.documents)))
        except ProofsumError as error:
            answer = error
        with contextlib.suppress(BrokenPipeError):
            pickle.dump(answer, answers)
            answers.flush()


if __name__ == "__main__":
    _serve(sys.argv[1])
