"""Lay out a batch's verdicts for the terminal: a line for each document, and a summary."""

import unicodedata
from collections.abc import Iterator

from ..document import EXIT_STATUS
from ..formats.verdict import printable
from ..validators.series import SeriesDocument
from .audit import Audit
from .tally import Tally

HEADINGS = ("FILE", "TEMPLATE", "ACCOUNT", "PERIOD", "ROWS", "VERDICT")
_ROWS = HEADINGS.index("ROWS")


def table(tally: Tally) -> Iterator[tuple[str, str | None]]:
    """Yield each line of the table, with the status that decides its colour."""
    rows: list[tuple[tuple[str, ...], str | None]] = [(HEADINGS, None)]
    for audit, original in tally:
        cells = tuple(printable(cell).replace("\n", " ") for cell in _cells(audit, original))
        rows.append((cells, "failed" if audit.output_errors else audit.status))
    widths = [max(_width(cells[at]) for cells, _ in rows) for at in range(len(HEADINGS))]
    for cells, status in rows:
        gaps = (" " * (width - _width(cell)) for cell, width in zip(cells, widths, strict=True))
        padded = (gap + cells[at] if at == _ROWS else cells[at] + gap for at, gap in enumerate(gaps))
        yield "  ".join(padded).rstrip(), status


def summary(tally: Tally) -> str:
    """Return the closing line, which counts the documents by status, the warnings and the skipped files."""
    counts = [f"{tally.statuses[status]} {status}" for status in EXIT_STATUS if tally.statuses[status]]
    text = f"{_counted(len(tally.audits), 'document')}: {', '.join(counts)}."
    if tally.notices:
        text += f" {_counted(len(tally.notices), 'warning')} about the series."
    if tally.skipped:
        text += f" {_counted(tally.skipped, 'file')} unchanged since the last run, and not read again."
    return text


def _cells(audit: Audit, original: SeriesDocument | None) -> tuple[str, ...]:
    entry, status, corrections = audit.entry, audit.status, audit.correction_count
    period = " to ".join(str(date) for date in (entry.start, entry.end) if date)
    verdict = [f"{status} with {_counted(corrections, 'correction')}" if corrections else status]
    verdict += [_counted(audit.warning_count, "warning")] if audit.warning_count else []
    verdict += [f"copy of {original.file}"] if original else []
    verdict += audit.output_errors.keys()
    rows = "" if status == "error" else str(audit.row_count)
    return entry.file, entry.template or "", entry.account or entry.number, period, rows, ", ".join(verdict)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _width(text: str) -> int:
    """Return the text's width in terminal columns. An accent stored as its own character, as on macOS, takes none."""
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(one) in "WF") for one in text if not unicodedata.combining(one))
