"""Turn INPUT arguments into things to read: files, those in folders, ZIPs and mails, standard input and URLs."""

import io
import os
import re
import sys
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import BinaryIO, NamedTuple

from .. import limits
from ..books.decisions import FILE_NAME as DECISIONS
from ..books.decisions import Decisions, joined, read_decisions
from ..corrections.file import SUFFIX as CORRECTIONS_SUFFIX
from ..errors import InputError, ProofsumError
from ..formats.destination import real_path
from ..reading.own_exports import EXPORT_EXTENSIONS, is_own_export
from ..reading.source import Source, load
from ..reading.xml_root import is_invoice_xml
from .containers import Member, is_container, is_mail, list_members
from .expected_fields import SUFFIX as EXPECTED_SUFFIX

STANDARD_INPUT = "-"
MAX_DOWNLOAD = 50
"""The limit is in megabytes. A year of scanned statements is smaller, and a wrong address must not fill the memory."""
EXTENSIONS = (".pdf", ".docx", ".xlsx", ".png", ".jpg", ".jpeg", ".heic", ".heif", ".tif", ".tiff", ".xml")
TEMPLATES = "proofsum-templates"
"""The app keeps the templates that it learns in a folder of this name, among the user's files."""
_SKIPPED_PREFIXES = (".", "~$")
"""Names that start so are skipped: hidden files, such as macOS's `._march.pdf`, and Office's lock files."""
_URL = re.compile(r"\s*([a-z][a-z0-9+.-]+://)(?:[^/?#]*@)?([^?#]*)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class InputFile:
    """One file to read, from a path, a container or a URL. With none of those and no fault, it is standard input."""

    name: str
    """The name is safe to show and to store: a URL's has no user, password or query."""
    path: Path | None = None
    url: str | None = field(default=None, repr=False)
    fault: str | None = None
    """This says why an argument gave no files. It is reported like any input that cannot be read."""
    folder: Path | None = None
    """This is the folder argument under which the file was found."""
    member: Member | None = None
    """This says where the file lies in a ZIP or a mail. It then has no path of its own."""

    @property
    def place(self) -> Path | None:
        """Return the file's path, or the one that it would have if its ZIP were a folder."""
        return self.member.path if self.member else self.path

    @property
    def namesake(self) -> Path | None:
        """Return the path after which the file's corrections are named. Those of a.zip/b.pdf lie beside the ZIP."""
        if not self.member:
            return self.path
        return self.member.archive.with_name(".".join(self.member.path.relative_to(self.member.archive.parent).parts))

    @property
    def on_disk(self) -> Path | None:
        """Return the file that must not be written over: this one, or its ZIP or mail."""
        return self.member.archive if self.member else self.path

    def load(self, max_download: int = MAX_DOWNLOAD, passwords: Sequence[str] = ()) -> Source:
        """Return the file's contents, or raise InputError. `max_download` is in megabytes."""
        if self.fault:
            raise InputError(self.fault)
        if self.path:
            return Source(self.name, load(self.path).data)
        if self.member:
            return Source(self.name, self.member.read(passwords))
        if self.url:
            from .download import download

            return Source(self.name, download(self.url, max_download))
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("nothing is piped to standard input. Pipe a file in, or give its path.")
        return Source(self.name, load(sys.stdin.buffer).data)


class Found(NamedTuple):
    items: list[InputFile]
    passed_over: list[str]
    """These files, in the folders, ZIPs and mails, are of no type that is read, or are proofsum's own exports."""
    left_out: Sequence[str] = ()
    """The user has decided that these files do not count."""
    decisions: Decisions = Decisions()


def expand(arguments: Sequence[str], leave_out: Collection[Path] = ()) -> list[InputFile]:
    return find_inputs(arguments, leave_out).items


def find_inputs(arguments: Sequence[str], leave_out: Collection[Path] = ()) -> Found:
    """Return the inputs in the order given, and a folder's by name. Folders in `leave_out` are not searched."""
    if arguments.count(STANDARD_INPUT) > 1:
        raise ProofsumError("standard input can be read only once. Give - once.")
    items, passed_over, left_out, decisions = [], [], list[str](), []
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
        elif os.path.isdir(argument) or is_container(Path(argument)):  # noqa: PTH112 (Path raises for a long name)
            path = Path(argument)
            decided = _as_decided(list(_search(path, {real_path(folder) for folder in leave_out})))
            found = decided.items
            left_out += decided.left_out
            decisions.append(decided.decisions)
            documents = [replace(item, folder=path) for item in found if item.fault or _is_document(item)]
            # A shell's *.eml names many mails, of which some have no invoice.
            if documents or len(arguments) == 1 or not is_mail(path):
                items += documents or [InputFile(argument, fault=_lack_of_documents(path))]
            passed_over += _passed_over(found, documents)
        else:
            items.append(_in_container(argument) or InputFile(argument, Path(argument)))
    items = items or [InputFile(each, fault=_lack_of_documents(Path(each))) for each in arguments]
    return Found(items, passed_over, left_out, joined(decisions))


def _as_decided(found: Sequence[InputFile]) -> Found:
    """Return a folder's files without those that its decisions, or a subfolder's, leave out."""
    own = {item: item.path for item in found if item.path and item.path.name == DECISIONS}
    decided = {path.parent: read_decisions(path) for path in own.values()}
    unwanted = {folder / name for folder, each in decided.items() for name in each.left_out}
    paths = ((item, Path(item.name)) for item in (found if unwanted else ()))
    gone = {item: item.name for item, path in paths if not unwanted.isdisjoint((path, *path.parents))}
    kept = [item for item in found if item not in own and item not in gone] if own else list(found)
    return Found(kept, [], list(gone.values()), joined(decided.values()))


def _lack_of_documents(path: Path) -> str:
    if is_mail(path):
        return "the mail has no document attached. If its text is the invoice, print it to a PDF."
    return f"it holds no file that ends in {', '.join(EXTENSIONS)} and is a document. Check the path."


def _is_document(item: InputFile) -> bool:
    extension = Path(item.name).suffix.lower()
    if extension not in EXTENSIONS or (item.path and item.path.is_fifo()):
        return False
    if extension == ".xml":
        return _may_be_invoice(item)
    return not (extension in EXPORT_EXTENSIONS and _is_own_export(item))


def _may_be_invoice(item: InputFile) -> bool:
    try:
        with _opened(item) as file:
            return is_invoice_xml(file.read(int(limits.XML_SIZE.value)))
    except (OSError, InputError):
        return True  # It is reported when it is read.


def _opened(item: InputFile) -> BinaryIO:
    return io.BytesIO(item.member.read()) if item.member else Path(item.name).open("rb")


def _is_own_export(item: InputFile) -> bool:
    try:
        with _opened(item) as file:
            return is_own_export(file)
    except (OSError, InputError):
        return False  # It is reported when it is read.


def _passed_over(found: Sequence[InputFile], documents: Sequence[InputFile]) -> list[str]:
    """Return the names of the other files. A document's corrections and expected rows belong to it."""
    stems = {item.name.rpartition(".")[0] for item in documents if item.path}
    own = {item.name for item in documents} | {stem + ending for stem in stems for ending in (".csv", ".CSV")}
    others = (item.name for item in found if item.name not in own)
    return [
        name
        for name in others
        if not name.endswith((CORRECTIONS_SUFFIX, EXPECTED_SUFFIX)) and TEMPLATES not in Path(name).parts
    ]


def _in_container(argument: str) -> InputFile | None:
    """Return the file that a path such as year.zip/march.pdf names, as messages do."""
    containers = filter(is_container, Path(argument).parents)
    archive = next(filter(os.path.isfile, containers), None)
    members = _search(archive, set()) if archive else ()
    return next((item for item in members if Path(item.name) == Path(argument)), None)


def _address(match: re.Match[str]) -> str:
    """Return the URL without its user, password and query."""
    # A password with a bare / ? or # in it hides the @ from the pattern, and would pass for the host.
    host = match[2].partition("/")[0]
    if "@" in match.string and not re.fullmatch(r"(\[.*\]|[^:]*)(:\d+)?", host):
        return match[1] + re.split("[?#]", match.string.rpartition("@")[2])[0]
    return match[1] + match[2]


def _search(folder: Path, visited: set[Path]) -> Iterator[InputFile]:
    """Yield the files below a folder or in a container. Each joins `visited`, so links lead in no circle."""
    visited.add(real_path(folder))
    if is_container(folder) and not os.path.isdir(folder):  # noqa: PTH112 (Path raises for a long name)
        yield from _search_container(folder)
        return
    try:
        paths = sorted((path for path in folder.iterdir() if not path.name.startswith(_SKIPPED_PREFIXES)), key=str)
        listing = [(path, path.is_dir() or (is_container(path) and path.is_file())) for path in paths]
    except OSError as error:
        yield InputFile(str(folder), fault=f"cannot list the folder: {error.strerror}. Check its permissions.")
        return
    for path, is_folder in listing:
        if not is_folder:
            yield InputFile(str(path), path)
        elif real_path(path) not in visited:
            yield from _search(path, visited)


def _search_container(path: Path) -> Iterator[InputFile]:
    try:
        members = list_members(path)
    except InputError as error:
        yield InputFile(str(path), fault=str(error))
        return
    for member, fault in members:
        if not member.path.name.startswith(_SKIPPED_PREFIXES):
            yield InputFile(str(member.path), fault=fault, member=member)
