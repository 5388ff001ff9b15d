"""Tell the type of a file that an output would replace, from its content and its name."""

import codecs
import csv
import json
import re
from enum import Enum
from pathlib import Path

from ..reading.own_exports import is_own_drawing
from ..reading.source import HEAD_BYTES, PICTURE_SIGNATURES, is_heic

SAMPLE_BYTES = 1 << 18
"""This much of a file is looked at. It holds the whole of any template, which is told from other JSON by its keys."""


class FileType(Enum):
    """Each value is the type's name in a message."""

    CSV = "a CSV file"
    JSON = "a JSON file"
    TEMPLATE = "a template"
    CORRECTIONS = "a corrections file"
    EXPECTED = "a file of expected fields"
    XLSX = "an Excel workbook"
    OFX = "an OFX file"
    HLEDGER = "an hledger journal"
    BEANCOUNT = "a Beancount ledger"
    JUNIT = "a JUnit report"
    CAMT = "a camt.053 statement"
    XML = "an XML file"
    HTML = "a web page"
    TEXT = "a text file"
    DRAWING = "a page drawn by proofsum"
    PDF = "a PDF"
    PICTURE = "a picture"
    OTHER = "a file of another type"


NEVER_REPLACED = (FileType.PDF, FileType.PICTURE, FileType.OTHER)

_EXTENSIONS = {
    FileType.CSV: "csv tsv",
    FileType.JSON: "json",
    FileType.XLSX: "xlsx",
    FileType.OFX: "ofx qfx qbo",
    FileType.HLEDGER: "journal hledger j",
    FileType.BEANCOUNT: "beancount bean",
    FileType.JUNIT: "xml",
    FileType.HTML: "html htm",
    FileType.TEXT: "md markdown",
    FileType.PDF: "pdf",
    FileType.PICTURE: "png jpg jpeg tif tiff gif bmp webp heic heif avif svg",
    FileType.OTHER: "doc docx docm xls xlsm xlsb odt ods rtf zip",
}
_BY_EXTENSION = {f".{name}": file_type for file_type, names in _EXTENSIONS.items() for name in names.split()}
_TEXT_SIGNATURES = {
    FileType.JSON: r'\s*(\{\s*["}]|\[\s*[{\["])',
    FileType.OFX: r"\s*(OFXHEADER|(<\?xml[^>]*>\s*)?<\??OFX)",
    FileType.JUNIT: r"\s*(<\?xml[^>]*>\s*)?<testsuite",
    FileType.CAMT: r"\s*<\?xml[^>]*>\s*<Document [^>]*camt\.053",
    FileType.HTML: r"(?i)\s*<(!doctype html|html)",
    FileType.XML: r"\s*<\?xml",
    FileType.HLEDGER: r"decimal-mark ",
    FileType.BEANCOUNT: r"\d{4}-\d\d-\d\d open |\n; .*\n; sha256 ",
}
"""A text that starts like this has that type, whatever its name. The first pattern that fits counts."""
_CSV_DELIMITERS = ",;\t|"
_CSV_LINES = 3
"""A text is taken for CSV if this many of its first lines have the same number of cells."""


def type_of_extension(extension: str) -> FileType | None:
    """Return the type that an extension such as `.csv` stands for. `.txt` and unknown ones stand for none."""
    return _BY_EXTENSION.get(extension.lower())


def possible_types(path: Path) -> list[FileType]:
    """Return the types that an existing file can be taken for, the likeliest first. An empty file may be any.

    A name can protect a file, as `.pdf` does. Otherwise the content decides, and the name counts only for plain text.
    """
    with path.open("rb") as file:
        sample = file.read(SAMPLE_BYTES)
    by_name, text = type_of_extension(path.suffix), _decode(sample)
    by_content = _binary_type(sample, text) or _text_type(text)
    if by_name in NEVER_REPLACED and by_content is not FileType.DRAWING:
        return [by_name]
    if not sample:
        return list(FileType)
    found = [by_content] if by_content else _plain_text_types(text, by_name)
    # A template that is being edited may not be valid, and is then not told from other JSON.
    return [*found, FileType.TEMPLATE] if FileType.JSON in found else found


def _decode(sample: bytes) -> str:
    wide = sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return sample.decode("utf-16" if wide else "utf-8-sig", errors="replace")


def _binary_type(sample: bytes, text: str) -> FileType | None:
    head = sample[:HEAD_BYTES]
    if head.startswith(PICTURE_SIGNATURES) or is_heic(head):
        return FileType.DRAWING if is_own_drawing(head) else FileType.PICTURE
    if head.startswith(b"PK\x03\x04"):
        return FileType.XLSX if re.search(rb"xl/(work|styles|theme|_rels)", sample) else FileType.OTHER
    if b"%PDF-" in head:
        return FileType.PDF
    return FileType.OTHER if "\0" in text else None


def _text_type(text: str) -> FileType | None:
    found = next((file_type for file_type, start in _TEXT_SIGNATURES.items() if re.match(start, text)), None)
    return _json_type(text) if found is FileType.JSON else found


def _json_type(text: str) -> FileType:
    """Tell the JSON files that users write from those that a run can make again, by the keys that they require."""
    try:
        keys = set(json.loads(text))
    except (ValueError, TypeError, RecursionError):
        return FileType.JSON
    if keys >= {"format", "sha256"}:
        return FileType.CORRECTIONS
    if keys >= {"format", "expected"}:
        return FileType.EXPECTED
    return FileType.TEMPLATE if keys >= {"format", "kind"} else FileType.JSON


def _plain_text_types(text: str, by_name: FileType | None) -> list[FileType]:
    """Return the types of a text with no signature. One line that reads as CSV may as well be a sentence."""
    found = [by_name] if by_name else []
    if _is_csv(text):
        found.append(FileType.CSV)
    if not by_name and (not found or len(text.splitlines()) == 1):
        found.append(FileType.TEXT)
    return found


def _is_csv(text: str) -> bool:
    """Return whether the text starts as a table does. A space after the first line's delimiter shows prose."""
    lines = text.splitlines()[:_CSV_LINES]
    for delimiter in _CSV_DELIMITERS:
        try:
            rows = [row for row in csv.reader(lines, delimiter=delimiter) if row]
        except csv.Error:
            continue
        if len(set(map(len, rows))) == 1 and len(rows[0]) > 1 and not any(cell[:1] == " " for cell in rows[0]):
            return True
    return False
