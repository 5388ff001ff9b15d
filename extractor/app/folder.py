"""The folder is the app's whole state: the user's files, their corrections beside them, and their templates."""

import filecmp
import hashlib
import os
import threading
from functools import partial
from itertools import chain
from pathlib import Path, PurePosixPath

from ..batch.containers import CONTAINER_EXTENSIONS
from ..batch.inputs import EXTENSIONS, TEMPLATES, InputFile, find_inputs
from ..batch.output_names import numbered, safe_name, shortened
from ..books.decisions import Decisions
from ..books.rules import Rules, read_rules
from ..corrections.file import beside
from ..errors import ProofsumError
from ..formats.destination import Writer, make_folder, real_path
from ..formats.file_types import FileType

RULES = "rules.csv"
"""If the folder has a file of this name, exports take their payees and accounts from it."""
_SYSTEM_FILES = ("thumbs.db", "desktop.ini")
"""Windows leaves these in folders, and does not show them."""
_SAMPLES = Path(__file__).with_name("samples")
Stamp = tuple[tuple[int, int], ...]
"""A stamp changes whenever a file or its corrections do."""


class Folder:
    def __init__(self, path: Path) -> None:
        make_folder(path)
        self.path = real_path(path)
        self.templates = self.path / TEMPLATES
        self.decisions = Decisions()
        """These are as they were when the inputs were last listed."""
        self._adding = threading.Lock()

    def inputs(self) -> tuple[dict[str, InputFile], list[str]]:
        """Return the documents by their ids, and the names of the other files. A link that leads out is neither."""
        items, passed_over, _, self.decisions = find_inputs([str(self.path)])
        inside = (
            item for item in items if item.name != str(self.path) and self._holds(item.on_disk or Path(item.name))
        )
        found = {
            _id(item): InputFile(self._shown(item.name), item.path, None, item.fault, None, item.member)
            for item in inside
        }
        others = (name for name in map(self._shown, passed_over) if name != RULES)
        return found, [name for name in others if PurePosixPath(name).name.lower() not in _SYSTEM_FILES]

    def rules(self) -> Rules | None:
        path = self.path / RULES
        if path.is_file() and not self._holds(path):
            raise ProofsumError(f"{RULES} is a link that leads out of the folder. Put a copy in its place.")
        return read_rules(path) if path.is_file() else None

    def stamp(self, item: InputFile) -> Stamp:
        paths = filter(None, (item.on_disk, item.namesake and beside(item.namesake)))
        return tuple(_stamp(path) for path in paths)

    def template_stamps(self) -> dict[Path, tuple[int, int]]:
        return {path: _stamp(path) for path in self.templates.glob("*.json")}

    def templates_to_write(self) -> Path:
        make_folder(self._inside(self.templates))
        return self.templates

    def add(self, name: str, content: Path) -> None:
        """Copy a file in, under a number if its name is taken by other bytes. `name` may have folders in it."""
        *folders, last = [safe_name(part) for part in PurePosixPath(name).parts if part.strip("/. ")] or [""]
        stem, suffix = os.path.splitext(last)  # noqa: PTH122 (Path takes no empty name)
        if last.lower() == RULES:
            return self._replace_rules(content)
        if suffix.lower() not in (*EXTENSIONS, *CONTAINER_EXTENSIONS):
            raise ProofsumError(f"{name} is no PDF, photo, Word, Excel or XML file, mail or ZIP, so it was not added.")
        parent = self._inside(self.path.joinpath(*map(shortened, folders)))
        make_folder(parent)
        endings = chain([suffix], (number + suffix for number in numbered()))
        with self._adding:  # Two uploads must not find the same name free.
            for path in (parent / (shortened(stem, ending) + ending) for ending in endings):
                if not os.path.lexists(path):
                    with content.open("rb") as file:
                        return Writer().save(path, iter(partial(file.read, 1 << 20), b""), FileType.OTHER)
                if path.is_file() and filecmp.cmp(path, content, shallow=False):
                    break
        return None

    def _replace_rules(self, content: Path) -> None:
        with self._adding:
            Writer().save_anew(
                self._inside(self.path / RULES), content.read_bytes(), FileType.CSV, "you brought new rules"
            )

    def add_samples(self) -> None:
        for path in sorted(_SAMPLES.glob("*.pdf")):
            self.add(f"samples/{path.name}", path)

    def save_corrections(self, item: InputFile, data: bytes, seen: str, keep_earlier: bool) -> None:
        """`seen` is the revision that the page began from.

        With `keep_earlier`, a file that held entries which the page could not show is kept under another name.
        """
        assert item.namesake
        path = self._inside(beside(item.namesake))
        if saved_revision(item) not in (seen, revision_of(data), ""):
            raise ProofsumError(
                "this file was corrected in another tab or program meanwhile. Reload the page to see that, and make "
                "your change again."
            )
        if keep_earlier:
            Writer().save_anew(path, data, FileType.CORRECTIONS, "it has corrections that no longer apply")
        else:
            Writer().save(path, data, FileType.CORRECTIONS)

    def _shown(self, name: str) -> str:
        return Path(name).relative_to(self.path).as_posix()

    def _holds(self, path: Path) -> bool:
        return real_path(path).is_relative_to(self.path)

    def _inside(self, path: Path) -> Path:
        if not self._holds(path):
            raise ProofsumError(f"{path} is a link that leads out of the folder, and the app writes nothing there.")
        return path


def revision_of(corrections: bytes) -> str:
    return hashlib.sha256(corrections).hexdigest()[:16]


def saved_revision(item: InputFile) -> str:
    """Return the revision of a file's corrections, which is empty if it has none."""
    try:
        return revision_of(beside(item.namesake).read_bytes()) if item.namesake else ""
    except OSError:
        return ""


def _id(item: InputFile) -> str:
    return hashlib.sha256(os.fsencode(f"{item.name}\0{item.member and item.member.indexes}")).hexdigest()[:16]


def _stamp(path: Path) -> tuple[int, int]:
    try:
        return (status := path.stat()).st_mtime_ns, status.st_size
    except OSError:
        return 0, 0
