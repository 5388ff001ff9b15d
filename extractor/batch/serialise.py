"""Serialise templates and documents, so that they can be sent to another process."""

import pickle
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any, TypeVar, overload

from ..document import Document
from ..pipeline import Options
from ..templating.library import Library
from .job import Job, JobResult, run_job

_T = TypeVar("_T")


def pack_library(options: Options) -> bytes:
    """Return the pickled library with every template that the options can lead to, so that a worker reads no file."""
    library = Library(options.folders)
    for file in [library.find(options.template)] if options.template else library.files.values():
        _ = file.data
    return pickle.dumps(library)


@lru_cache(maxsize=1)
def unpack_library(packed: bytes) -> Library:
    """Return the library. It is cached, so that a worker compiles each template only once."""
    library: Library = pickle.loads(packed)
    return library


def run_packed(job: Job, library: bytes) -> JobResult:
    """Run a job in a worker, and return a result that is cheap to pass on."""
    result = run_job(job, unpack_library(library))
    return replace(result, documents=list(map(pack_document, result.documents)))


def pack(records: Sequence[_T]) -> Sequence[_T]:
    """Return the records pickled until they are first used."""
    return _Packed(records)


def pack_document(document: Document) -> Document:
    """Return the document with its rows and findings pickled until they are first used."""
    return replace(document, rows=_Packed(document.rows), findings=_Packed(document.findings))


def unpack_document(document: Document) -> Document:
    return replace(document, rows=list(document.rows), findings=tuple(document.findings))


class _Packed(Sequence[_T]):
    """A sequence that stays pickled until one of its records is used.

    The parent process passes each document on several times but reads its rows only once. Unpickling them each time
    would be work that more workers cannot share.
    """

    def __init__(self, records: Sequence[_T]) -> None:
        self._count, self._data = len(records), pickle.dumps(records)

    @cached_property
    def _records(self) -> Sequence[_T]:
        records: Sequence[_T] = pickle.loads(self._data)
        return records

    def __getstate__(self) -> dict[str, Any]:
        return {"_count": self._count, "_data": self._data}

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[_T]:
        return iter(self._records)

    @overload
    def __getitem__(self, index: int) -> _T: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[_T]: ...
    def __getitem__(self, index: int | slice) -> _T | Sequence[_T]:
        return self._records[index]
