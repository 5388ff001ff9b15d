"""A copy of each file that did not reconcile, with its findings beside it."""

import os
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from ..formats.destination import Originals, make_folder, remove, write
from ..formats.verdict import describe
from .inputs import InputFile
from .places import numbered, places
from .runner import Outcome

FINDINGS = ".findings.txt"


class Quarantine:
    def __init__(self, folder: Path, items: Sequence[InputFile], originals: Originals) -> None:
        self._paths: dict[InputFile, Path] = {}
        taken = set()
        for item, place in places(items).items():
            suffix = place.suffix or ("" if item.path else ".pdf")  # A folder is searched by extension.
            names = (place.with_name(stem + suffix) for stem in chain([place.stem], numbered(place.stem)))
            originals.protect(folder / place, "--quarantine")
            name = next(name for name in names if str(name).casefold() not in taken and _is_free(folder / name))
            taken.add(str(name).casefold())
            self._paths[item] = folder / name
            originals.protect(folder / name, "--quarantine")
        make_folder(folder)

    def add(self, outcome: Outcome) -> None:
        item, job, result = outcome
        if not job:
            return
        copy = self._paths[item]
        findings = _findings_of(copy)
        if not all(document.reconciled for document in result.documents):
            lines = [line for document in result.documents for line in describe(document)]
            make_folder(copy.parent)
            write(findings, "".join(f"{line}\n" for line in lines).encode())
            write(copy, job.source.data)
        elif findings.is_file() and copy.is_file() and copy.read_bytes() == job.source.data:
            remove(copy)  # It has been put right since, by a template, a password or a correction.
            remove(findings)


def _findings_of(copy: Path) -> Path:
    return copy.with_name(copy.name + FINDINGS)


def _is_free(path: Path) -> bool:
    """A file with no findings beside it is not an earlier copy, but the user's."""
    return not os.path.lexists(path) or os.path.lexists(_findings_of(path))
