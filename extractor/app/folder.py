"""The folder is the app's whole state: the user's files, their corrections beside them, and their templates."""

import filecmp
import hashlib
import os
import threading
from functools import partial
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ..batch.containers import CONTAINER_EXTENSIONS
from ..batch.inputs import EXTENSIONS, TEMPLATES, InputFile, find_inputs
from ..batch.output_names import numbered, safe_name, shortened
from ..books.decisions import FILE_NAME as DECISIONS
from ..books.decisions import Decisions, read_decisions
from ..books.rules import Rule, Rules, read_rules, with_first_rule
from ..corrections.file import beside
from ..errors import ProofsumError
from ..formats.atomic import replace_file
from ..formats.destination import Writer, make_folder, real_path
from ..formats.file_types import FileType
from ..scratch import scratch_folder

RULES = "rules.csv"
"""If the folder has a file of this name, exports take their payees and accounts from it."""
OWN = ".proofsum"
"""This hidden folder holds the cache and the files that were removed."""
_SYSTEM_FILES = ("thumbs.db", "desktop.ini")
"""Windows leaves these in folders, and does not show them."""
_SAMPLES = Path(__file__).with_name("samples")
Stamp = tuple[tuple[int, int], ...]
"""A stamp changes whenever a file or its corrections do."""


class Listing(NamedTuple):
    items: dict[str, InputFile]
    """These are the documents, by their ids."""
    passed_over: list[str]
    left_out: list[str]
    decisions: Decisions


class Folder:
    def __init__(self, path: Path) -> None:
        make_folder(path)
        self.path = real_path(path)
        self.templates = self.path / TEMPLATES
        self.listing = Listing({}, [], [], Decisions())
        """This is what the last search found."""
        self._adding = threading.Lock()

    @property
    def cache(self) -> Path:
        return self._inside(self.path / OWN / "cache")

    def search(self) -> None:
        """List the documents and the other files. A link that leads out of the folder is neither."""
        items, passed_over, left_out, decisions = find_inputs([str(self.path)])
        inside = (
            item for item in items if item.name != str(self.path) and self._holds(item.on_disk or Path(item.name))
        )
        found = {
            _id(item): InputFile(self._shown(item.name), item.path, None, item.fault, None, item.member)
            for item in inside
        }
        others = (name for name in map(self._shown, passed_over) if not name.startswith(RULES))
        others = (
            name for name in others if PurePosixPath(name).name.lower() not in _SYSTEM_FILES and ".old" not in name
        )
        self.listing = Listing(found, list(others), list(map(self._shown, left_out)), decisions)

    def item(self, id: str) -> InputFile:
        if id not in self.listing.items:
            raise ProofsumError("that file is no longer in the folder.")
        return self.listing.items[id]

    def decide(self, said: Decisions) -> None:
        self._save_decisions(self._decided().including(said))

    def forget(self, said: Decisions) -> None:
        self._save_decisions(self._decided().without(said))

    def _decided(self) -> Decisions:
        path = self._inside(self.path / DECISIONS)
        return read_decisions(path) if path.exists() else Decisions()

    def _save_decisions(self, decisions: Decisions) -> None:
        replace_file(self._inside(self.path / DECISIONS), [decisions.as_json()])

    def remove(self, item: InputFile) -> None:
        """Move a file and its corrections into a hidden folder, so that nothing is lost."""
        if not item.path:
            raise ProofsumError(f"{item.name} is inside a ZIP or a mail. Leave it out instead.")
        parent = self._inside(self.path / OWN / "removed" / PurePosixPath(item.name).parent)
        make_folder(parent)
        names = (parent / f"{item.path.stem}{number}{item.path.suffix}" for number in chain([""], numbered()))
        target = next(path for path in names if not os.path.lexists(path))
        if beside(item.path).exists():
            beside(item.path).replace(beside(target))
        item.path.rename(target)

    def add_rule(self, rule: Rule) -> None:
        path = self._inside(self.path / RULES)
        replace_file(path, [with_first_rule(path, rule)])

    def rules(self) -> Rules | None:
        path = self.path / RULES
        if path.is_file() and not self._holds(path):
            raise ProofsumError(f"{RULES} is a link that leads out of the folder. Put a copy in its place.")
        return read_rules(path) if path.is_file() else None

    def stamp(self, item: InputFile) -> Stamp:
        paths = (item.on_disk or self.path / item.name, item.namesake and beside(item.namesake))
        return tuple(map(stamp_of, filter(None, paths)))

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

    def add_bytes(self, name: str, data: bytes) -> None:
        with scratch_folder() as folder:
            (folder / "file").write_bytes(data)
            self.add(name, folder / "file")

    def _replace_rules(self, content: Path) -> None:
        with self._adding:
            Writer().save_anew(
                self._inside(self.path / RULES), content.read_bytes(), FileType.CSV, "you brought new rules"
            )

    def add_samples(self) -> None:
        for path in sorted(_SAMPLES.glob("*.pdf")):
            self.add(f"samples/{path.name}", path)

    def save_corrections(self, item: InputFile, data: bytes, keep_earlier: bool) -> None:
        """With `keep_earlier`, the file that is replaced is kept under another name. With no data, none is left."""
        assert item.namesake
        path = self._inside(beside(item.namesake))
        if keep_earlier:
            Writer().save_anew(path, data, FileType.CORRECTIONS, "it has corrections that no longer apply")
        elif data:
            Writer().save(path, data, FileType.CORRECTIONS)
        if not data:
            path.unlink(missing_ok=True)

    def _shown(self, name: str) -> str:
        return Path(name).relative_to(self.path).as_posix()

    def _holds(self, path: Path) -> bool:
        return real_path(path).is_relative_to(self.path)

    def _inside(self, path: Path) -> Path:
        if not self._holds(path):
            raise ProofsumError(f"{path} is a link that leads out of the folder, and the app writes nothing there.")
        return path


def corrections_of(item: InputFile) -> bytes:
    """Return the text of a file's corrections, which is empty if it has none."""
    try:
        return beside(item.namesake).read_bytes() if item.namesake else b""
    except OSError:
        return b""


def _id(item: InputFile) -> str:
    return hashlib.sha256(os.fsencode(f"{item.name}\0{item.member and item.member.indexes}")).hexdigest()[:16]


def stamp_of(path: Path) -> tuple[int, int]:
    try:
        return (status := path.stat()).st_mtime_ns, status.st_size
    except OSError:
        return 0, 0
