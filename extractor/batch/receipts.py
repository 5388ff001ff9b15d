"""What an output folder remembers of each input, in its hidden folder .proofsum."""

import hashlib
import json
import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path, PurePath

from ..formats.destination import make_folder, write
from .audit import Audit

FORMAT = 1


@dataclass(frozen=True, slots=True)
class Receipt:
    """What was written for one input. It is saved after the outputs, so an interrupted input is done again."""

    input: str
    """The file's path as seen from the output folder, or the URL."""
    stem: str
    """The outputs' path in the folder, without its ending."""
    extension: str
    fingerprint: str | None
    """Of all that the outputs depend on. None if the input is to be read again in any case."""
    outputs: dict[str, str]
    """The SHA-256 of each, by its name."""
    copies: list[int]
    audits: Sequence[Audit]
    format: int = FORMAT


class Receipts:
    """Those for outputs with one extension."""

    def __init__(self, folder: Path, extension: str) -> None:
        self._folder, self._extension = folder / ".proofsum", extension
        make_folder(self._folder)

    def load(self, stem: PurePath) -> Receipt | None:
        return _read(self._path(stem))

    def save(self, receipt: Receipt) -> None:
        data = asdict(replace(receipt, audits=())) | {"audits": [audit.as_json() for audit in receipt.audits]}
        write(self._path(PurePath(receipt.stem)), json.dumps(data).encode())

    def other_than(self, stems: Collection[PurePath]) -> Iterator[Receipt]:
        paths = sorted(set(self._folder.glob("*.json")) - set(map(self._path, stems)))
        return (receipt for receipt in map(_read, paths) if receipt and receipt.extension == self._extension)

    def _path(self, stem: PurePath) -> Path:
        key = hashlib.sha256(os.fsencode(f"{stem.as_posix()}{self._extension}".casefold())).hexdigest()[:32]
        return self._folder / f"{key}.json"


def _read(path: Path) -> Receipt | None:
    """A receipt that is missing, damaged or of another format only costs the work of doing the input again."""
    try:
        data = json.loads(path.read_bytes())
        receipt = Receipt(**data | {"audits": [Audit.from_json(one, at) for at, one in enumerate(data["audits"])]})
        _ = [PurePath(receipt.stem).with_name(name) for name in receipt.outputs]
    except (OSError, ValueError, TypeError, KeyError, AttributeError, ArithmeticError):
        return None
    return receipt if receipt.format == FORMAT else None
