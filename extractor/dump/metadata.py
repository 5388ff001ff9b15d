"""Read what a file says about itself, such as its title and author."""

import datetime
import re

import pypdfium2.raw as raw

from ..reading.pdf import Pdf
from ..reading.source import Source

_PDF_DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)?(\d\d)?(?:(\d\d)(\d\d)?(\d\d)?(Z|[-+]\d\d(?:'?\d\d)?)?)?[0']*")


def read_metadata(source: Source, pages: int, pdf: Pdf | None) -> dict[str, str | int | bool | None]:
    return {
        "pages": pages,
        "title": _entry(pdf, "Title"),
        "author": _entry(pdf, "Author"),
        "producer": _entry(pdf, "Producer"),
        "created": iso_date(_entry(pdf, "CreationDate") or ""),
        "encrypted": pdf is not None and raw.FPDF_GetSecurityHandlerRevision(pdf.document) != -1,
        "size": len(source.data),
        "sha256": source.sha256,
    }


def iso_date(text: str) -> str | None:
    """Return a PDF's date in ISO form, as precisely as it is stated, or None if the text is not one."""
    if not (match := _PDF_DATE.fullmatch(text)):
        return None
    year, month, day, hour, minute, second, zone = match.groups("")
    stamp = f"{year}-{month or '01'}-{day or '01'}T{hour or '00'}:{minute or '00'}:{second or '00'}"
    try:
        moment = datetime.datetime.fromisoformat(stamp + zone.replace("'", ""))
    except ValueError:
        return None
    return moment.isoformat() if hour else "-".join(filter(None, (year, month, day)))


def _entry(pdf: Pdf | None, key: str) -> str | None:
    try:
        return (pdf.document.get_metadata_value(key).strip("\0 ") or None) if pdf else None
    except UnicodeDecodeError:
        return None
