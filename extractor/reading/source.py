"""Load an input's bytes, and tell what type of file they are."""

import hashlib
import os
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, Literal

from .. import limits
from ..errors import InputError
from .xml_root import is_invoice_xml, root_name

Input = str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO
FileType = Literal["pdf", "docx", "xlsx", "image", "xml"]

HEAD_BYTES = 1024
"""PDF readers accept a header anywhere in the first kilobyte."""
PICTURE_SIGNATURES = (b"\x89PNG\r\n", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_MAIL_HEADER = re.compile(rb"^(?:from|received|return-path|mime-version|delivered-to): ", re.IGNORECASE | re.MULTILINE)
_OUTLOOK_STREAM = "__properties_version1.0".encode("utf-16-le")


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes = field(repr=False)

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


def load(source: Input) -> Source:
    if isinstance(source, bytes | bytearray | memoryview):
        limits.FILE_SIZE.check(memoryview(source).nbytes, "the file holds")
        return Source("<bytes>", bytes(source))
    if isinstance(source, str | os.PathLike):
        try:
            with Path(source).open("rb") as file:
                limits.FILE_SIZE.check(os.fstat(file.fileno()).st_size, "the file holds")
                return Source(os.fspath(source), limits.FILE_SIZE.read(file))
        except OSError as error:
            raise InputError(f"cannot read the file: {error.strerror}. Check the path.") from error
    if not hasattr(source, "read"):
        raise InputError(f"cannot read a {type(source).__name__}. Give a path, bytes or a binary file object.")
    if not isinstance(source.read(0), bytes):
        raise InputError("the file object gives text. Open it in binary mode ('rb').")
    return Source(str(getattr(source, "name", "<file>")), limits.FILE_SIZE.read(source))


def is_heic(data: bytes) -> bool:
    return data[4:12] in (b"ftypheic", b"ftypheix", b"ftypmif1")


def file_type(data: bytes) -> FileType:
    head = data[:HEAD_BYTES]
    if not data:
        raise InputError("the file is empty. Download it again.")
    if head.startswith(b"PK\x03\x04"):
        from .archive import office_type

        return office_type(data)
    if head.startswith(PICTURE_SIGNATURES) or is_heic(head):
        return "image"
    if is_invoice_xml(data):
        return "xml"
    if b"%PDF-" in head:
        return "pdf"
    raise _of_another_type(data)


def _of_another_type(data: bytes) -> InputError:
    head = data[:HEAD_BYTES]
    is_legacy_office = head.startswith(b"\xd0\xcf\x11\xe0")
    if _OUTLOOK_STREAM in data if is_legacy_office else _MAIL_HEADER.search(head):
        return InputError(
            "this is a mail. Give the command its path, with a name that ends in .eml or .msg, or save its attachments."
        )
    if is_legacy_office:
        return InputError(
            "this is a legacy .xls or .doc file, or an Office file with a password. "
            "Open it and save it as .xlsx or .docx, without a password."
        )
    if root_name(data) == "Document" and b":camt." in head:
        return InputError("this is a camt statement, which proofsum writes and does not read. Give the bank's PDF.")
    if any(tag in head.lower() for tag in (b"<!doctype html", b"<html", b"<head", b"<body")):
        return InputError("this is a web page, not a PDF: probably a login page. Sign in and download it again.")
    if root_name(data):
        return InputError("this XML is no invoice in UBL, CII, FatturaPA or KSeF. Get the document as a PDF.")
    return InputError(
        "this is not a PDF, .docx, .xlsx, PNG, JPEG, HEIC or TIFF file. Get the document as one of those."
    )
