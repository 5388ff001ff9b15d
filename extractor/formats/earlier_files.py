"""The one rule for a file that stands where an output goes.

It is replaced only if proofsum wrote it, nobody has changed it since, and the new output has all of its rows. Any other
file is first moved aside. What proofsum wrote is recorded in `.proofsum/written/`, beside the file.
"""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ..document import Document
from .atomic import remove_abandoned_parts, replace_file

FORMAT = 1
RECORDS = ".proofsum"
"""A folder of this name holds what proofsum knows about the files beside it."""
_KEY_BYTES = 6
"""Two different rows share a key of this length once in 280 million million times."""


class Written(NamedTuple):
    """The record of one output."""

    sha256: str
    rows: Sequence[str]
    """These are the keys of its rows."""
    previous_sha256: str | None = None
    """This is the hash of the output before it, if that is kept as NAME.previous."""


class Move(NamedTuple):
    to: Path
    reason: str


def row_keys(documents: Iterable[Document], format_name: str) -> list[str]:
    """Return a key for each row, which stays the same when only its description or its category changes."""
    keys = []
    for document in documents:
        owner = ascii((format_name, document.account, document.supplier, document.number))
        for row in document.rows:
            amount = row.amount
            text = f"({owner}, {row.values!a})" if amount is None else f"({owner}, '{row.date!s}', '{amount!s}')"
            keys.append(hashlib.blake2b(text.encode(), digest_size=_KEY_BYTES).hexdigest())
    return keys


def move_for(path: Path, rows: Sequence[str], keeps_one: bool) -> Move | None:
    """Return where the file at `path` must go before an output with these rows takes its place, or None if nowhere.

    With `keeps_one`, proofsum's own earlier output takes the place of the one before it, so a daily script leaves only
    one copy behind.
    """
    if not path.is_file() or not path.stat().st_size:
        return None
    written = read_record(path)
    if written is None:
        return Move(free_name(path), "proofsum has no record of writing it")
    if written.sha256 != file_digest(path):
        return Move(free_name(path), "it has been changed since proofsum wrote it")
    lost = (Counter(written.rows) - Counter(rows)).total()
    if not lost:
        return None
    previous = _previous(path)
    is_free = not os.path.lexists(previous) or _previous_sha256(path, written) is not None
    reason = f"the new file lacks {lost:,} of its {len(written.rows):,} rows"
    return Move(previous if keeps_one and is_free else free_name(path), reason)


def free_name(path: Path) -> Path:
    """Return NAME.old, or NAME.2.old and so on. With that ending, no importer or later run takes the file for new."""
    names = (_with_ending(path, f".{number}.old" if number > 1 else ".old") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def read_record(path: Path) -> Written | None:
    """Return the record of the file, or None if there is none, or it is damaged or of a later format."""
    try:
        data = json.loads(_record_path(path).read_bytes())
        written = Written(data["sha256"], data["rows"].split(), data["previous_sha256"])
        return written if data["format"] == FORMAT else None
    except (OSError, ValueError, TypeError, KeyError, AttributeError):
        return None


def record(path: Path, sha256: str, rows: Sequence[str], move: Move | None) -> None:
    """Record the output that is about to be at `path`. If that fails, the next run merely moves it aside."""
    earlier = read_record(path)
    previous = earlier and (earlier.sha256 if move and move.to == _previous(path) else earlier.previous_sha256)
    data = {"format": FORMAT, "sha256": sha256, "previous_sha256": previous, "rows": " ".join(rows)}
    with suppress(OSError):
        place = _record_path(path)
        place.parent.mkdir(parents=True, exist_ok=True)
        replace_file(place, [json.dumps(data).encode()])


def forget(path: Path) -> None:
    with suppress(OSError):
        _record_path(path).unlink()


def tidy_records(folder: Path) -> None:
    remove_abandoned_parts(folder / RECORDS / "written")


def file_digest(path: Path) -> str | None:
    """Return the SHA-256 of a file, or None if there is no file that can be read."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def _previous(path: Path) -> Path:
    return _with_ending(path, ".previous")


def _previous_sha256(path: Path, written: Written) -> str | None:
    """Return the hash of NAME.previous if that file is still as proofsum left it."""
    found = file_digest(_previous(path))
    return found if found == written.previous_sha256 else None


def _with_ending(path: Path, ending: str) -> Path:
    """Return the path with the ending added. A name is cut to stay within the 255 bytes that file systems allow."""
    name = os.fsencode(path.name)[: 255 - len(ending)].decode(errors="ignore")
    return path.with_name(name + ending)


def _record_path(path: Path) -> Path:
    return path.parent / RECORDS / "written" / f"{hashlib.sha256(os.fsencode(path.name)).hexdigest()[:32]}.json"
