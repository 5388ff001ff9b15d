"""Take the XML files out of a PDF that carries some, as an electronic invoice does."""

import ctypes
from collections.abc import Sequence
from typing import NamedTuple

import pypdfium2.raw as raw

from .. import limits
from .damage import attachments_are_whole
from .pdf import open_pdf
from .source import Source, file_type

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
    found = []
    with open_pdf(source.data, passwords) as pdf:
        for index in range(min(pdf.document.count_attachments(), MOST_ATTACHMENTS)):
            attachment, size = pdf.document.get_attachment(index), ctypes.c_ulong()
            name = attachment.get_name()
            if name.lower().endswith(".xml") and raw.FPDFAttachment_GetFile(attachment, None, 0, size) and size.value:
                found.append(
                    Attachment(name, bytes(attachment.get_data()) if size.value <= limits.XML_SIZE.value else None)
                )
        if found and not pdf.is_encrypted and not attachments_are_whole(source.data):
            return [attachment._replace(is_damaged=True) for attachment in found]
    return found
