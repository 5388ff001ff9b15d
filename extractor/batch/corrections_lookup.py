"""Find the corrections that belong to each input."""

from collections.abc import Sequence
from pathlib import Path

from ..corrections.file import find, read
from ..corrections.model import Corrections
from ..errors import ProofsumError
from ..reading.source import Source
from .inputs import InputFile


class CorrectionsLookup:
    """Matches the files named with --corrections to the inputs, by the SHA-256 that each file names."""

    def __init__(self, paths: Sequence[Path], input_count: int) -> None:
        self._by_hash: dict[str, Corrections] = {}
        for corrections in map(read, dict.fromkeys(paths)):
            if (other := self._by_hash.setdefault(corrections.sha256, corrections)) is not corrections:
                raise ProofsumError(f"{other.name} and {corrections.name} correct the same file. Give one of them.")
        # One input and one corrections file are meant for each other, so a wrong hash must refuse the input.
        self._only = next(iter(self._by_hash.values())) if len(self._by_hash) == input_count == 1 else None
        self._unused = {} if self._only else dict(self._by_hash)

    def of(self, item: InputFile, source: Source) -> Corrections | None:
        """Return the corrections named for this input, or else those beside it. Raises InputError."""
        if not self._by_hash:
            return find(item.namesake)
        self._unused.pop(source.sha256, None)
        return self._only or self._by_hash.get(source.sha256) or find(item.namesake)

    @property
    def unused(self) -> list[str]:
        """Return the names of the corrections files that have matched no input."""
        return [corrections.name for corrections in self._unused.values()]
