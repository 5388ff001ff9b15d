"""Long statements for the benchmarks, drawn once and kept under build/."""

import datetime
from pathlib import Path

import pypdfium2 as pdfium

from samples.drawing import SERIES, render

FOLDER = Path(__file__).parent.parent / "build" / "benchmarks"
SERIES_NAME = "thornfield-current"
CARD = "meridian-card"
"""Twice as many words on a page."""
ROWS_A_PAGE = {SERIES_NAME: 28.7, CARD: 36.5}
"""About as many rows as fit on a page of the series, with their wrapped lines."""


def statement(pages: int, series: str = SERIES_NAME) -> Path:
    """A statement of at least this many pages."""
    path = FOLDER / f"{series}-{pages}.pdf"
    if not path.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        rows = round((pages - 0.6) * ROWS_A_PAGE[series])
        while len((drawing := SERIES[series].draw(1, datetime.date(2025, 1, 1), rows=rows)).pages) < pages:
            rows += round((pages - len(drawing.pages)) * ROWS_A_PAGE[series])
        path.write_bytes(render(drawing))
    return path


def page_count(path: Path) -> int:
    return len(pdfium.PdfDocument(path))


def merged(pages: int) -> Path:
    """Statements of about ten pages for one month after another, in one file of at least this many pages."""
    path = FOLDER / f"merged-{pages}.pdf"
    if not path.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        whole, month = pdfium.PdfDocument.new(), 0
        while len(whole) < pages:
            first = datetime.date(2000 + month // 12, month % 12 + 1, 1)
            whole.import_pages(pdfium.PdfDocument(render(SERIES[SERIES_NAME].draw(month, first, rows=270))))
            month += 1
        whole.save(path)
    return path
