"""A list that is kept on disk, so that memory does not grow with a batch."""

import os
from collections.abc import Iterator
from typing import IO, Generic, TypeVar

from ..errors import ProofsumError

IN_MEMORY = 8
"""The first few stay as they are, so that a small run needs no disk."""
_T = TypeVar("_T")


class Spool(Generic[_T]):
    def __init__(self) -> None:
        self._first: list[_T] = []
        self._offsets: list[int] = []
        self._file: IO[bytes] | None = None

    def append(self, value: _T) -> None:
        if len(self._first) < IN_MEMORY:
            self._first.append(value)
            return
        import pickle
        import tempfile

        try:
            self._file = self._file or tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the spool)
            self._offsets.append(self._file.seek(0, os.SEEK_END))
            pickle.dump(value, self._file)
            self._file.flush()
        except OSError as error:
            remedy = "Free some space there, or set TMPDIR to another."
            raise ProofsumError(f"cannot write to the temporary folder: {error.strerror}. {remedy}") from error

    def __len__(self) -> int:
        return len(self._first) + len(self._offsets)

    def __iter__(self) -> Iterator[_T]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, index: int) -> _T:
        if index < IN_MEMORY or not self._file:
            return self._first[index]
        import pickle

        self._file.seek(self._offsets[index - IN_MEMORY])
        value: _T = pickle.load(self._file)
        return value
