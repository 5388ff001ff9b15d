"""Gather what the listing and the picture show of a file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..document import Document
from ..layout.arrange import Layout
from ..layout.entries import Entry
from ..layout.lines import Line
from ..reading.page import Page
from ..validators.records import Cell, Finding, Row


@dataclass(frozen=True, slots=True)
class InspectedFile:
    pages: Sequence[Page]
    lines: Sequence[Sequence[Line]]
    layouts: Sequence[Layout] = ()
    documents: Sequence[Document] = ()

    def lines_of(self, page: Page) -> Sequence[Line]:
        return self.lines[[other.number for other in self.pages].index(page.number)]

    def entries(self, page: Page) -> list[Entry]:
        return [entry for layout in self.layouts for entry in layout.entries if entry.line.page.number == page.number]

    def rows(self, page: Page) -> Iterator[tuple[int, Row]]:
        """Yield the rows that begin on the page, numbered as the findings number them."""
        for document in self.documents:
            yield from ((number, row) for number, row in enumerate(document.rows, 1) if row.page == page.number)

    def fields(self, page: Page) -> Iterator[tuple[str, Cell]]:
        for layout in self.layouts:
            named = [(name, cell) for name, places in layout.fields.items() for _, cell in places]
            named += [(f"tax {name}", cell) for _, cells in layout.taxes for name, cell in cells.items()]
            yield from ((name, cell) for name, cell in named if cell.page == page.number)

    def faults(self, page: Page) -> Iterator[tuple[Finding, Cell]]:
        for document in self.documents:
            for finding in document.findings:
                if not finding.passed and finding.cell and finding.cell.page == page.number:
                    yield finding, finding.cell
