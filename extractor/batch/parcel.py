"""Templates and rows, packed to cross to another process."""

import pickle
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any, overload

from ..pipeline import Options
from ..template.library import Library
from ..validators.records import Row


def pack_library(options: Options) -> bytes:
    """With the contents of every template that the options can lead to, so that a worker reads no file."""
    library = Library(options.folders)
    for file in [library.find(options.template)] if options.template else library.files.values():
        _ = file.data
    return pickle.dumps(library)


@lru_cache(maxsize=1)
def unpack_library(packed: bytes) -> Library:
    """Cached, so that a worker compiles each template once."""
    library: Library = pickle.loads(packed)
    return library


class PackedRows(Sequence[Row]):
    """Rows that stay pickled until one is looked at.

    The parent handles each document several times and needs its rows once. No further process speeds that up.
    """

    def __init__(self, rows: Sequence[Row]) -> None:
        self._count, self._data = len(rows), pickle.dumps(rows)

    @cached_property
    def _rows(self) -> Sequence[Row]:
        rows: Sequence[Row] = pickle.loads(self._data)
        return rows

    def __getstate__(self) -> dict[str, Any]:
        return {"_count": self._count, "_data": self._data}

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | Sequence[Row]:
        return self._rows[index]
