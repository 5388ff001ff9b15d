"""The lines of pages as text: where each phrase lies, and the cell that it fell in."""

from collections.abc import Iterator, Sequence

from ..formats.verdict import describe, printable
from ..layout.entries import Entry
from ..layout.lines import Line, text_of
from ..reading.page import Page, Word
from ..validators.records import Box, Cell
from .inspected_file import InspectedFile


def list_pages(view: InspectedFile, pages: Sequence[Page]) -> Iterator[str]:
    for page in pages:
        yield f"Page {page.number} ({page.width:.0f} x {page.height:.0f}, {page.method})"
        yield f"{'top':>5}  {'taken as':16}[left-right column] words"
        entries, fields, faults = view.entries(page), list(view.fields(page)), list(view.faults(page))
        rows = [(number, row.box) for number, row in view.rows(page)]
        for line in view.lines_of(page):
            own = [entry for entry in entries if entry.line.words[0].baseline in _baselines(line)]
            role = _role(own[-1], rows) if own else ""
            yield printable(f"{line.top:5.0f}  {role:15} {'  '.join(_pieces(line, own))}")
            yield from (printable(f"{'':23}= {name}: {cell.text}") for name, cell in fields if _on(cell, line))
            notes = (finding.message or f"{finding.name} does not hold" for finding, cell in faults if _on(cell, line))
            yield from (printable(f"{'':23}! {note}") for note in notes)
        yield ""
    for document in view.documents:
        yield from describe(document, every_check=True)


def _role(entry: Entry, rows: Sequence[tuple[int, Box]]) -> str:
    middle = (entry.line.top + entry.line.bottom) / 2
    numbers = ",".join(str(number) for number, box in rows if box[1] <= middle <= box[3])
    role = f"row {numbers}" if numbers and entry.role == "body" else entry.role
    return f"{entry.table.name} {role}".removeprefix("rows ")


def _baselines(line: Line) -> set[float]:
    return {word.baseline for word in line.words}


def _on(cell: Cell, line: Line) -> bool:
    return any(word.top == cell.box[1] and word.x0 < cell.box[2] and cell.box[0] < word.x1 for word in line.words)


def _pieces(line: Line, entries: Sequence[Entry]) -> Iterator[str]:
    """Yield each phrase of the line, cut where its words fell in different columns."""
    columns = {word.x1: name for entry in entries for name, words in entry.cells.items() for word in words}
    for phrase in line.phrases:
        runs: list[list[Word]] = []
        for word in phrase:
            if not runs or columns.get(word.x1) != columns.get(runs[-1][-1].x1):
                runs.append([])
            runs[-1].append(word)
        for run in runs:
            name = columns.get(run[0].x1, "")
            yield f"[{run[0].x0:.0f}-{run[-1].x1:.0f}{name and ' '}{name}] {text_of(run)}"
