"""Look into a Word or Excel file's zip archive before a library unpacks it."""

import io
import re
import zipfile
import zlib
from typing import Literal

from .. import limits
from ..errors import InputError

OfficeType = Literal["docx", "xlsx"]

_PARTS: dict[str, OfficeType] = {"word/document.xml": "docx", "xl/workbook.xml": "xlsx"}
_DAMAGED = "the Word, Excel or zip file is cut off or damaged. Download it again."
_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError)
_CELL = re.compile(rb"<(?:\w+:)?t?c[\s>/]")
_MERGED = re.compile(rb"mergeCell\s+ref=.([A-Z]{1,3})(\d{1,9}):([A-Z]{1,3})(\d{1,9})")
_SPANNED = re.compile(rb"gridSpan\s+\w+:val=.(\d{1,18})")


def office_type(data: bytes) -> OfficeType:
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except _FAULTS as error:
        raise InputError(_DAMAGED) from error
    found = next((_PARTS[part.filename] for part in parts if part.filename in _PARTS), None)
    if found is None:
        raise InputError("this is a zip archive, not a document. Unpack it and give the files inside.")
    # zipfile gives no more of a part than its stated size.
    limits.UNPACKED_SIZE.check(sum(part.file_size for part in parts), "unpacked, the file holds")
    return found


def check_cells(data: bytes) -> None:
    """Refuse a file with too many cells. The libraries make an object for each, and for each place in a merged one."""
    count = 0
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for name in archive.namelist():
                if name.startswith(("xl/worksheets/", "word/document")):
                    count += _cells(archive.read(name))
    except _FAULTS as error:
        raise InputError(_DAMAGED) from error
    limits.CELLS.check(count, "with the places that merged ones cover, the file has")


def _cells(xml: bytes) -> int:
    merged = sum(
        (abs(_column(right) - _column(left)) + 1) * (abs(int(bottom) - int(top)) + 1)
        for left, top, right, bottom in _MERGED.findall(xml)
    )
    return sum(1 for _ in _CELL.finditer(xml)) + merged + sum(map(int, _SPANNED.findall(xml)))


def _column(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number
