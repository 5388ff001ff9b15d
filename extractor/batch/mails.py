"""Take the attachments out of a mail, saved as .eml or as Outlook's .msg. The mail's own text is no document."""

import email
import email.policy
import io
import mimetypes
import re
from collections.abc import Iterable, Iterator, Sequence
from email.message import EmailMessage
from itertools import count
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any, NamedTuple

from .. import limits
from ..errors import InputError, ProofsumError

if TYPE_CHECKING:
    from oxmsg.storage import Storage

LARGEST_LOGO = 100_000
"""In bytes. A larger picture in a mail's text is read, since telephones put the photo of a receipt there."""
_PICTURE = re.compile(r"\.(?:png|jpe?g|gif|bmp|svg|webp|tiff?|hei[cf]|emz|wmz)$", re.IGNORECASE)
_LOGO_NAME = re.compile(r"image\d{3}\.|outlook-|.*(?:logo|signature)", re.IGNORECASE)
"""When a mail is forwarded, the pictures of its text may become attachments, under such names."""
_EXTENSIONS = {"application/pdf": ".pdf", "application/xml": ".xml", "text/xml": ".xml"}
# These are properties of a .msg file, by their numbers in MS-OXPROPS.
_HTML, _SHORT_NAME, _CONTENT_ID, _FLAGS, _HIDDEN = 0x1013, 0x3704, 0x3712, 0x3714, 0x7FFE
_SHOWN_IN_HTML = 4
_ATTACHED_MAIL = "__substg1.0_3701000D"


class _Part(NamedTuple):
    name: str
    content_type: str
    data: bytes
    is_in_text: bool


class Mail:
    """A mail's attachments in their order, with those of any mail that it forwards."""

    def __init__(self, data: bytes) -> None:
        """Raises InputError if the mail cannot be read, or is past a limit."""
        limits.MAIL_SIZE.check(len(data), "the mail holds")
        try:
            parts = list(_outlook_parts(data) if data.startswith(b"\xd0\xcf\x11\xe0") else _mime_parts(data))
        except ProofsumError:
            raise
        except Exception as error:  # Neither library says what it raises for a damaged file.
            raise InputError("the mail is cut off or damaged. Save it again, or save its attachments.") from error
        named = (part._replace(name=_file_name(part)) for part in parts)
        self._parts = [part for part in named if not _is_decoration(part)]

    def entries(self) -> list[tuple[str, int]]:
        names = _made_distinct(part.name for part in self._parts)
        return [(name, len(part.data)) for name, part in zip(names, self._parts, strict=True)]

    def take(self, index: int, passwords: Sequence[str] = ()) -> bytes:
        limits.FILE_SIZE.check(len(data := self._parts[index].data), "the file holds")
        return data


def _mime_parts(data: bytes) -> Iterator[_Part]:
    made = count()

    def counted(**arguments: Any) -> EmailMessage:
        limits.MAIL_PARTS.check(next(made), "the mail has")
        return EmailMessage(**arguments)

    mail = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip(), counted, policy=email.policy.default)
    if not mail.keys():
        raise InputError("this is not a mail: it has no headers. Save it again, or save its attachments.")
    # A mail that is cut off between two attachments would otherwise lose the later ones unnoticed.
    if any("Boundary" in type(defect).__name__ for part in mail.walk() for defect in part.defects):
        raise ValueError("a boundary is missing")
    leaves = [(part, body) for part in mail.walk() if isinstance(body := part.get_payload(decode=True), bytes)]
    html = b"".join(body for part, body in leaves if part.get_content_type() == "text/html")
    for part, body in leaves:
        name, content_type = part.get_filename() or "", part.get_content_type()
        if name or content_type not in ("text/plain", "text/html"):
            is_attached = part.get_content_disposition() == "attachment"
            yield _Part(name, content_type, body, not is_attached or _shows(html, part.get("Content-ID", "")))


def _outlook_parts(data: bytes) -> Iterator[_Part]:
    from olefile import OleFileIO
    from oxmsg.storage import Storage

    with OleFileIO(io.BytesIO(data)) as file:
        # Streams can share their sectors, so the file's own size does not bound theirs.
        limits.MAIL_SIZE.check(sum(map(file.get_size, file.listdir())), "the mail holds")
        if not file.exists("__properties_version1.0"):
            raise InputError("this is not an Outlook mail. Check the file's extension.")
        root = Storage.from_ole(file)
    for number, part in enumerate(_attached_to(root), 1):
        limits.MAIL_PARTS.check(number, "the mail has")
        yield part


def _attached_to(mail: "Storage") -> Iterator[_Part]:
    from oxmsg.attachment import Attachment

    html = b"".join(each.bytes_ for each in mail.streams if each.name.startswith(f"__substg1.0_{_HTML:04X}"))
    for storage in mail.iter_attachment_storages():
        for forwarded in (each for each in storage.storages if each.name == _ATTACHED_MAIL):
            yield from _attached_to(forwarded)
        attachment = Attachment(storage)
        if (data := attachment.file_bytes) is not None:
            text, number = attachment.properties.str_prop_value, attachment.properties.int_prop_value
            is_marked = bool(number(_HIDDEN) or (number(_FLAGS) or 0) & _SHOWN_IN_HTML)
            name = attachment.file_name or text(_SHORT_NAME) or ""
            yield _Part(name, attachment.mime_type or "", data, is_marked or _shows(html, text(_CONTENT_ID) or ""))


def _shows(html: bytes, content_id: str) -> bool:
    name = content_id.strip("<> \0")
    return bool(name) and f"cid:{name}".encode(errors="replace") in html


def _file_name(part: _Part) -> str:
    """Return a name with no folder in it. Where the sender's lacks the extension of its type, that is added."""
    name = re.sub(r"[/\\\x00-\x1f\ud800-\udfff]", "_", part.name.strip("\0 ")).lstrip(".") or "attachment"
    if re.search(r"\.[A-Za-z]\w{1,3}$", name):
        return name
    return name + (_EXTENSIONS.get(part.content_type) or mimetypes.guess_extension(part.content_type) or "")


def _is_decoration(part: _Part) -> bool:
    is_small_picture = _PICTURE.search(part.name) is not None and len(part.data) <= LARGEST_LOGO
    return is_small_picture and (part.is_in_text or _LOGO_NAME.match(part.name) is not None)


def _made_distinct(names: Iterable[str]) -> Iterator[str]:
    """Yield the names, with a number in each one that is taken, so that a message or a path names one file."""
    taken: set[str] = set()
    for name in names:
        path, numbers = PurePosixPath(name), count(2)
        distinct = name
        while distinct in taken:
            distinct = f"{path.stem} ({next(numbers)}){path.suffix}"
        taken.add(distinct)
        yield distinct
