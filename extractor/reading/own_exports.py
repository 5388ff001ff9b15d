"""Tell the workbooks and pictures that proofsum wrote. Their rows are copies of other files' rows, and no documents."""

import zipfile
import zlib
from typing import IO

from .source import HEAD_BYTES

MAKER = "proofsum"
"""A workbook names this as its creator, which Excel and LibreOffice keep when they save it again."""
DRAWING_TAG = ("Software", MAKER)
"""A PNG that proofsum draws has this text chunk, which tells it from a scan."""
EXPORT_EXTENSIONS = (".xlsx", ".png")
_PROPERTIES_BYTES = 1 << 16


def is_own_export(file: IO[bytes]) -> bool:
    head = file.read(HEAD_BYTES)
    if not head.startswith(b"PK\x03\x04"):
        return is_own_drawing(head)
    try:
        with zipfile.ZipFile(file) as workbook, workbook.open("docProps/core.xml") as properties:
            return f">{MAKER}</dc:creator>".encode() in properties.read(_PROPERTIES_BYTES)
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, ValueError, RuntimeError, OSError):
        return False  # The reader says what is wrong with it.


def is_own_drawing(head: bytes) -> bool:
    return head.startswith(b"\x89PNG") and "tEXt{}\0{}".format(*DRAWING_TAG).encode() in head
