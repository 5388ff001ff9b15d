"""Each input's place in a folder that mirrors the inputs' tree."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path, PurePath
from urllib.parse import unquote

from .inputs import InputFile

_UNSAFE = re.compile(r'[\x00-\x1f<>:"\\|?*]|^\.+')
"""What some file system refuses in a name, and the dots that would hide a file or lead out of the folder."""


def places(items: Sequence[InputFile]) -> dict[InputFile, PurePath]:
    """Relative to the deepest folder that holds all the arguments. A URL's place is its host and path."""
    roots: dict[str, set[str]] = {}
    for item in items:
        if item.path:
            root = _absolute(item.folder or item.path.parent)
            roots.setdefault(root.anchor, set()).add(str(root))
    common = {anchor: os.path.commonpath(list(paths)) for anchor, paths in roots.items()}

    def place(item: InputFile) -> PurePath:
        if item.path:
            path = _absolute(item.path)
            return path.relative_to(common[path.anchor]) if path.name else PurePath("_")
        if item.url:
            parts = unquote(item.name.partition("://")[2]).split("/")
            return PurePath(*[_UNSAFE.sub("_", part) for part in parts if part] or "_")
        return PurePath("standard-input")

    return {item: place(item) for item in items if not item.fault}


def numbered(stem: str) -> Iterator[str]:
    """Names to try when the plain one is taken."""
    return (f"{stem} ({number})" for number in count(2))


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 (resolve() would follow a link out of the tree)
