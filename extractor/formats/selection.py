"""Some of a run's documents, without holding them in memory."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import overload

from ..document import Document


@dataclass(frozen=True)
class Selection(Sequence[Document]):
    """A sequence that fetches each document when it is wanted, since a batch may keep its documents on disk."""

    fetch: Callable[[int], Document]
    indexes: Sequence[int]

    def __len__(self) -> int:
        return len(self.indexes)

    def __iter__(self) -> Iterator[Document]:
        return map(self.fetch, self.indexes)

    @overload
    def __getitem__(self, index: int) -> Document: ...
    @overload
    def __getitem__(self, index: slice) -> "Selection": ...
    def __getitem__(self, index: int | slice) -> "Document | Selection":
        if isinstance(index, slice):
            return Selection(self.fetch, self.indexes[index])
        return self.fetch(self.indexes[index])
