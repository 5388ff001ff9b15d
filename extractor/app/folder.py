"""The folder is the app's whole state: the user's files, their corrections beside them, and their templates."""

import filecmp
import hashlib
import os
from functools import partial
from itertools import chain
from pathlib import Path, PurePosixPath

from ..batch.containers import CONTAINER_EXTENSIONS
from ..batch.inputs import EXTENSIONS, TEMPLATES, InputFile, find_inputs
from ..batch.output_names import numbered, safe_name, shortened
from ..books.decisions import Decisions
from ..corrections.file import beside
from ..errors import ProofsumError
from ..formats.destination import Writer, make_folder, real_path
from ..formats.file_types import FileType

RULES = "rules.csv"
"""If the folder has a file of this name, exports take their payees and accounts from it."""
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
        return found, [name for name in map(self._shown, passed_over) if name != RULES]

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
        if suffix.lower() not in (*EXTENSIONS, *CONTAINER_EXTENSIONS) and last != RULES:
            raise ProofsumError(f"{name} is no PDF, photo, Word, Excel or XML file, mail or ZIP, so it was not added.")
        parent = self._inside(self.path.joinpath(*map(shortened, folders)))
        make_folder(parent)
        for ending in chain([suffix], (number + suffix for number in numbered())):
            path = parent / (shortened(stem, ending) + ending)
            if not os.path.lexists(path):
                with content.open("rb") as file:
                    return Writer().save(path, iter(partial(file.read, 1 << 20), b""), FileType.OTHER)
            if path.is_file() and filecmp.cmp(path, content, shallow=False):
                return None
        return None

    def add_samples(self) -> None:
        for path in sorted(_SAMPLES.glob("*.pdf")):
            self.add(f"samples/{path.name}", path)

    def save_corrections(self, item: InputFile, data: bytes, keep_earlier: bool) -> None:
        """With `keep_earlier`, a file that held entries which the page could not show is kept under another name."""
        assert item.namesake
        path = self._inside(beside(item.namesake))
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


def _id(item: InputFile) -> str:
    return hashlib.sha256(os.fsencode(f"{item.name}\0{item.member and item.member.indexes}")).hexdigest()[:16]


def _stamp(path: Path) -> tuple[int, int]:
    try:
        return (status := path.stat()).st_mtime_ns, status.st_size
    except OSError:
        return 0, 0
