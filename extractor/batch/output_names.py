"""Name the files in an output folder, whose tree is like that of the inputs."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path, PurePath
from urllib.parse import unquote

from .inputs import InputFile

NAME_BYTES = 255
"""The usual file systems allow this many bytes in a file's name."""
_UNSAFE = re.compile(r'[\x00-\x1f<>:"\\|?*]|^\.+')
"""This matches what some file system refuses in a name, and the dots that would hide a file or leave the folder."""
_CONTAINER = re.compile(r"\.(?:zip|eml|msg)$", re.IGNORECASE)


def relative_paths(items: Sequence[InputFile]) -> dict[InputFile, PurePath]:
    """Return each input's path below the deepest folder that holds all the arguments, or a URL's host and path."""
    roots: dict[str, set[str]] = {}
    for item in items:
        if item.place:
            root = _absolute(item.folder or item.place.parent)
            roots.setdefault(root.anchor, set()).add(str(root))
    common = {anchor: os.path.commonpath(list(paths)) for anchor, paths in roots.items()}

    def relative(item: InputFile) -> PurePath:
        if item.place:
            path = _absolute(item.place)
            *folders, name = path.relative_to(common[path.anchor]).parts or ["_"]
            if item.member:  # A folder that is named like a ZIP or mail would be taken for one, or collide with it.
                folders, name = (
                    [shortened(safe_name(_CONTAINER.sub("", part))) for part in folders],
                    safe_name(name),
                )
            return PurePath(*folders, name)
        if item.url:
            parts = unquote(item.name.partition("://")[2]).split("/")
            *folders, name = [safe_name(part) for part in parts if part] or ["_"]
            return PurePath(*map(shortened, folders), name)
        return PurePath("standard-input")

    return {item: relative(item) for item in items if not item.fault}


def safe_name(name: str) -> str:
    return _UNSAFE.sub("_", name)


def numbered() -> Iterator[str]:
    """Yield ` (2)`, ` (3)` and so on, to add to a name that is taken."""
    return (f" ({number})" for number in count(2))


def shortened(stem: str, ending: str = "") -> str:
    """Return as much of the stem as fits in a file's name together with the ending."""
    while stem and len(os.fsencode(stem + ending)) > NAME_BYTES:
        stem = stem[:-1]
    return stem


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 (resolve() would follow a link out of the tree)
