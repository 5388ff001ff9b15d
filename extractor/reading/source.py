"""An input's bytes, and what kind of file they are."""

import hashlib
import io
import os
import zipfile
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, Literal

from ..errors import InputError

Input = str | os.PathLike[str] | bytes | BinaryIO
FileType = Literal["pdf", "docx", "xlsx", "image"]

HEAD_BYTES = 1024
"""PDF readers accept a header anywhere in the first kilobyte."""
_PICTURE_SIGNATURES = (b"\x89PNG\r\n", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_OFFICE_PARTS: dict[str, FileType] = {"word/document.xml": "docx", "xl/workbook.xml": "xlsx"}


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes = field(repr=False)

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


def load(source: Input) -> Source:
    if isinstance(source, bytes):
        return Source("<bytes>", source)
    if isinstance(source, str | os.PathLike):
        try:
            return Source(os.fspath(source), Path(source).read_bytes())
        except OSError as error:
            raise InputError(f"cannot read the file: {error.strerror}. Check the path.") from error
    data = source.read()
    if not isinstance(data, bytes):
        raise InputError("the file object gives text. Open it in binary mode ('rb').")
    return Source(str(getattr(source, "name", "<file>")), data)


def file_type(data: bytes) -> FileType:
    head = data[:HEAD_BYTES]
    if not data:
        raise InputError("the file is empty. Download it again.")
    if head.startswith(b"PK\x03\x04"):
        return _office_type(data)
    if head.startswith(_PICTURE_SIGNATURES):
        return "image"
    if b"%PDF-" in head:
        return "pdf"
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            "this is a legacy .xls or .doc file, or an Office file with a password. "
            "Open it and save it as .xlsx or .docx, without a password."
        )
    if any(tag in head.lower() for tag in (b"<!doctype html", b"<html", b"<head", b"<body")):
        raise InputError("this is a web page, not a PDF: probably a login page. Sign in and download it again.")
    raise InputError("this is not a PDF, .docx, .xlsx, PNG, JPEG or TIFF file. Get the document in one of those forms.")


def _office_type(data: bytes) -> FileType:
    try:
        names = zipfile.ZipFile(io.BytesIO(data)).namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise InputError("the Word, Excel or zip file is cut off or damaged. Download it again.") from error
    for part, found in _OFFICE_PARTS.items():
        if part in names:
            return found
    raise InputError("this is a zip archive, not a document. Unpack it and give the files inside.")
