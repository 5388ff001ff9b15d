"""A job is the reading of one file. It runs alike in this process, in a worker and on a cluster."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..corrections.model import Corrections
from ..document import Document
from ..errors import InputError, ProofsumError
from ..extraction import process
from ..pipeline import Options, error_document
from ..reading.source import Source
from ..templating.library import Library
from ..version import __version__
from .audit import Audit


@dataclass(frozen=True, slots=True)
class Job:
    """A job holds all that it needs as plain data, because a worker may share no disk with the command."""

    source: Source
    options: Options
    corrections: Corrections | None = None
    version: str = field(default_factory=lambda: __version__)

    @property
    def fingerprint(self) -> str:
        """Return a hash that changes with the file's bytes, the options, the corrections and proofsum's version."""
        settled = replace(self, options=replace(self.options, jobs=None, progress=False))
        return hashlib.sha256(f"{self.source.sha256} {settled!a}".encode()).hexdigest()


@dataclass(frozen=True, slots=True)
class JobResult:
    documents: Sequence[Document]
    """There are no documents, only audits, for a file that was skipped because an earlier run had read it."""
    audits: Sequence[Audit]
    error: InputError | None = None


def run_job(job: Job, library: Library) -> JobResult:
    """Read the file. A bad file gives an error result; other faults, such as an invalid template, are raised."""
    if job.version != __version__:
        raise ProofsumError(f"a worker has proofsum {__version__}, and this is {job.version}. Install the same on all.")
    try:
        documents = process(job.source, job.options, library, job.corrections)
    except InputError as error:
        return error_result(job.source.name, error, job.source)
    except ProofsumError:
        raise
    except Exception as error:
        return error_result(job.source.name, internal_error(error), job.source)
    return JobResult(documents, [Audit.of(document, position) for position, document in enumerate(documents)])


def error_result(name: str, error: InputError, source: Source | None = None) -> JobResult:
    """Return the result for a file that could not be read: one document with the status `error`."""
    document = error_document(name, error, source)
    return JobResult([document], [Audit.of(document)], error)


def internal_error(error: Exception) -> InputError:
    """Return an error that says where a bug struck. The exception's text is left out, as it could quote a password."""
    import traceback

    frame = traceback.extract_tb(error.__traceback__)[-1]
    return InputError(
        f"internal error: {type(error).__name__} in {Path(frame.filename).name}, line {frame.lineno}. "
        "Please report it; proofsum.extract() in Python shows the details."
    )
