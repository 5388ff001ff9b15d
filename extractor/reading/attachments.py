"""Take the XML files out of a PDF that carries some, as an electronic invoice does."""

import base64
import io
import zlib
from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from .. import limits
from .pdf import open_pdf
from .source import Source, file_type

if TYPE_CHECKING:
    import pikepdf

MOST_ATTACHMENTS = 20
"""Only the first so many attachments are looked at. An invoice's XML is one of very few."""


class Attachment(NamedTuple):
    name: str
    data: bytes | None
    """This is None for a file that is larger than the limit."""
    is_damaged: bool = False


def xml_attachments(source: Source, passwords: Sequence[str]) -> list[Attachment]:
    if file_type(source.data) != "pdf":
        return []
    with open_pdf(source.data, passwords) as pdf:
        count = min(pdf.document.count_attachments(), MOST_ATTACHMENTS)
        names = [pdf.document.get_attachment(index).get_name() for index in range(count)]
    wanted = [name for name in names if name.lower().endswith(".xml")]
    return _take_out(source.data, pdf.password, wanted) if wanted else []


def _take_out(data: bytes, password: str | None, names: Sequence[str]) -> list[Attachment]:
    """PDFium unpacks a file whole before it tells its size, so the packed bytes are fetched with pikepdf."""
    import pikepdf

    try:
        with pikepdf.open(io.BytesIO(data), password=password or "") as pdf:
            files = [(spec.filename or key, spec) for key, spec in islice(pdf.attachments.items(), MOST_ATTACHMENTS)]
            found = [
                Attachment(name, _unpacked(spec.get_file().obj))
                for name, spec in files
                if name.lower().endswith(".xml")
            ]
    except (pikepdf.PdfError, pikepdf.PasswordError, zlib.error, ValueError, TypeError, RuntimeError, KeyError):
        found = []
    if not found:
        return [Attachment(name, b"", is_damaged=True) for name in names]
    return [attachment for attachment in found if attachment.data != b""]


def _unpacked(stream: "pikepdf.Object | None") -> bytes | None:
    """Return a stream's bytes, or None as soon as they pass the limit. Raises ValueError for an unusual packing."""
    if stream is None:
        raise ValueError("the attachment's stream is lost")
    most, data = int(limits.XML_SIZE.value), stream.read_raw_bytes()
    for name in stream.Filter.wrap_in_array().as_list() if "/Filter" in stream else ():
        if name == "/FlateDecode":
            data = zlib.decompressobj().decompress(data, most + 1)
        elif name == "/ASCII85Decode":
            data = base64.a85decode(data.strip(), adobe=True)
        elif name != "/Crypt":
            raise ValueError(f"{name} is not unpacked")
        if len(data) > most:
            return None
    return data if len(data) <= most else None
