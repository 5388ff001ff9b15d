"""A list that is kept on disk, so that memory does not grow with a batch."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Generic, TypeVar

from ..formats.destination import temporary_folder_error

IN_MEMORY = 8
"""This many of the first items stay in memory, so that a small run needs no disk."""
_T = TypeVar("_T")


class DiskList(Generic[_T]):
    def __init__(self) -> None:
        self._first: list[_T] = []
        self._offsets: list[int] = []
        self._file: IO[bytes] | None = None

    def append(self, value: _T) -> None:
        if len(self._first) < IN_MEMORY:
            self._first.append(value)
        else:
            self._offsets.append(self._store(value))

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

    def __setitem__(self, index: int, value: _T) -> None:
        if index < IN_MEMORY:
            self._first[index] = value
        else:
            self._offsets[index - IN_MEMORY] = self._store(value)

    def _store(self, value: _T) -> int:
        """Add the value to the end of the temporary file, and return its offset."""
        import pickle
        import tempfile

        try:
            self._file = self._file or tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the list)
            offset = self._file.seek(0, os.SEEK_END)
            pickle.dump(value, self._file)
            self._file.flush()
        except OSError as error:
            if self._file:
                with suppress(OSError):  # Python would otherwise try the write again on its way out, and print that.
                    self._file.close()
            raise temporary_folder_error(error.strerror) from error
        return offset
