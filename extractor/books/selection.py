"""Some of a run's documents, without holding them in memory."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import overload

from ..document import Document
from ..validators.records import Row


@dataclass(frozen=True)
class Selection(Sequence[Document]):
    """A sequence that fetches each document when it is wanted, since a batch may keep its documents on disk."""

    fetch: Callable[[int], Document]
    indexes: Sequence[int]

    def __len__(self) -> int:
        return len(self.indexes)

    def __iter__(self) -> Iterator[Document]:
        return map(self.fetch, self.indexes)

    def with_rows(self, changed: Callable[[int, Document, Row], Row]) -> "Selection":
        """Return the selection with each statement's rows changed. `changed` is given the document's index too."""

        def fetch(index: int) -> Document:
            document = self.fetch(index)
            rows = (changed(index, document, row) for row in document.rows)
            return replace(document, rows=list(rows)) if document.booking else document

        return Selection(fetch, self.indexes)

    @overload
    def __getitem__(self, index: int) -> Document: ...
    @overload
    def __getitem__(self, index: slice) -> "Selection": ...
    def __getitem__(self, index: int | slice) -> "Document | Selection":
        if isinstance(index, slice):
            return Selection(self.fetch, self.indexes[index])
        return self.fetch(self.indexes[index])
