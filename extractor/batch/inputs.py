"""Turn INPUT arguments into a list of things to read: files, the files in folders, standard input and URLs."""

import os
import re
import sys
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..errors import InputError, ProofsumError
from ..formats.destination import real_path
from ..reading.source import Source, load

STANDARD_INPUT = "-"
MAX_DOWNLOAD = 50
"""The limit is in megabytes. A year of scanned statements is smaller, and a wrong address must not fill the memory."""
EXTENSIONS = (".pdf", ".docx", ".xlsx", ".png", ".jpg", ".jpeg", ".heic", ".heif", ".tif", ".tiff")
_SKIPPED_PREFIXES = (".", "~$")
"""Names that start so are skipped: hidden files, such as macOS's `._march.pdf`, and Office's lock files."""
_URL = re.compile(r"\s*([a-z][a-z0-9+.-]+://)(?:[^/?#]*@)?([^?#]*)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class InputFile:
    """One file to read, from a path or a URL. With no path, URL or fault, it is standard input."""

    name: str
    """The name is safe to show and to store: a URL's has no user, password or query."""
    path: Path | None = None
    url: str | None = field(default=None, repr=False)
    fault: str | None = None
    """This says why an argument gave no files. It is reported like any input that cannot be read."""
    folder: Path | None = None
    """This is the folder argument under which the file was found."""

    def load(self, max_download: int = MAX_DOWNLOAD) -> Source:
        """Return the file's contents, or raise InputError. `max_download` is in megabytes."""
        if self.fault:
            raise InputError(self.fault)
        if self.path:
            return Source(self.name, load(self.path).data)
        if self.url:
            from .download import download

            return Source(self.name, download(self.url, max_download))
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("nothing is piped to standard input. Pipe a file in, or give its path.")
        return Source(self.name, load(sys.stdin.buffer).data)


def expand(arguments: Sequence[str], leave_out: Collection[Path] = ()) -> list[InputFile]:
    """Return the inputs in the order given, and a folder's by name. Folders in `leave_out` are not searched."""
    if arguments.count(STANDARD_INPUT) > 1:
        raise ProofsumError("standard input can be read only once. Give - once.")
    items = []
    addresses: Counter[str] = Counter()
    for argument in arguments:
        if argument == STANDARD_INPUT:
            items.append(InputFile(argument))
        elif match := _URL.match(argument):
            address = _address(match)
            addresses[address] += 1
            name = address if addresses[address] == 1 else f"{address}#{addresses[address]}"
            if match[1].lower() in ("http://", "https://"):
                items.append(InputFile(name, url=argument.strip()))
            else:
                items.append(InputFile(name, fault="only http and https addresses are read. Download the file first."))
        elif os.path.isdir(argument):  # noqa: PTH112 (Path raises for a name that is too long, and takes "" for ".")
            fault = f"the folder holds no file that ends in {', '.join(EXTENSIONS)}. Check the path."
            found = list(_search(Path(argument), {real_path(folder) for folder in leave_out}))
            items += [replace(item, folder=Path(argument)) for item in found] or [InputFile(argument, fault=fault)]
        else:
            items.append(InputFile(argument, Path(argument)))
    return items


def _address(match: re.Match[str]) -> str:
    """Return the URL without its user, password and query."""
    # A password with a bare / ? or # in it hides the @ from the pattern, and would pass for the host.
    host = match[2].partition("/")[0]
    if "@" in match.string and not re.fullmatch(r"(\[.*\]|[^:]*)(:\d+)?", host):
        return match[1] + re.split("[?#]", match.string.rpartition("@")[2])[0]
    return match[1] + match[2]


def _search(folder: Path, visited: set[Path]) -> Iterator[InputFile]:
    """Yield the documents below a folder. Each folder entered joins `visited`, so links cannot lead in a circle."""
    visited.add(real_path(folder))
    try:
        paths = sorted((path for path in folder.iterdir() if not path.name.startswith(_SKIPPED_PREFIXES)), key=str)
        listing = [(path, path.is_dir()) for path in paths]
    except OSError as error:
        yield InputFile(str(folder), fault=f"cannot list the folder: {error.strerror}. Check its permissions.")
        return
    for path, is_folder in listing:
        if is_folder and real_path(path) not in visited:
            yield from _search(path, visited)
        elif not is_folder and path.suffix.lower() in EXTENSIONS and not path.is_fifo():
            yield InputFile(str(path), path)
