"""Which corrections go with which input."""

from collections.abc import Sequence
from pathlib import Path

from ..corrections.file import find, read
from ..corrections.model import Corrections
from ..errors import ProofsumError
from ..reading.source import Source
from .inputs import InputFile


class CorrectionsLookup:
    """The files named with --corrections. Each holds the hash of the input that it belongs to."""

    def __init__(self, paths: Sequence[Path], input_count: int) -> None:
        self._by_hash: dict[str, Corrections] = {}
        for corrections in map(read, dict.fromkeys(paths)):
            if (other := self._by_hash.setdefault(corrections.sha256, corrections)) is not corrections:
                raise ProofsumError(f"{other.name} and {corrections.name} correct the same file. Give one of them.")
        # With one of each there is no doubt what was meant, and a wrong hash is to refuse the input.
        self._only = next(iter(self._by_hash.values())) if len(self._by_hash) == input_count == 1 else None
        self._unused = {} if self._only else dict(self._by_hash)

    def of(self, item: InputFile, source: Source) -> Corrections | None:
        """Those given, or else those beside the input. Raises InputError."""
        if not self._by_hash:
            return find(item.path)
        self._unused.pop(source.sha256, None)
        return self._only or self._by_hash.get(source.sha256) or find(item.path)

    @property
    def unused(self) -> list[str]:
        return [corrections.name for corrections in self._unused.values()]
