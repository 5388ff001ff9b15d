"""Walk a Word document's XML as it reads with all tracked changes accepted.

python-docx's own paragraphs, rows and cells leave out content controls, tracked insertions and nested tables.
"""

from collections.abc import Iterator
from typing import Any

from docx.oxml.ns import qn

Element = Any
"""python-docx's XML elements derive from lxml's, which have no type annotations."""

_PARAGRAPH, _RUN, _TABLE, _ROW, _CELL = map(qn, ("w:p", "w:r", "w:tbl", "w:tr", "w:tc"))
_SKIPPED = {qn("w:del"), qn("w:moveFrom"), "{http://schemas.openxmlformats.org/markup-compatibility/2006}Choice"}
"""These hold text that is deleted or moved away, or that the `Fallback` beside them holds again."""


def is_table(block: Element) -> bool:
    return bool(block.tag == _TABLE)


def blocks(parent: Element) -> Iterator[Element]:
    """Yield the paragraphs and tables of a document's body or of a cell.

    A table of one column that holds another table is only a frame, so its contents are yielded in its place.
    """
    for block in _children(parent, _PARAGRAPH, _TABLE):
        if is_table(block) and _is_frame(block):
            yield from (inner for row in rows(block) for _, cell in cells(row) for inner in blocks(cell))
        else:
            yield block


def rows(table: Element) -> list[Element]:
    return [row for row in _children(table, _ROW) if not row.xpath("w:trPr/w:del")]


def cells(row: Element) -> Iterator[tuple[int, Element]]:
    """Yield each cell that starts in this row, with its column. A merged cell starts in its top row."""
    column = row.grid_before
    for cell in _children(row, _CELL):
        if cell.vMerge != "continue":
            yield column, cell
        column += cell.grid_span


def text_of(element: Element) -> str:
    """Return the text of a paragraph, a cell or a table. A cell's text includes any table inside it."""
    if element.tag == _PARAGRAPH:
        return "".join(run.text for run in _children(element, _RUN))
    parts = [cell for row in rows(element) for _, cell in cells(row)] if is_table(element) else blocks(element)
    return "\n".join(map(text_of, parts))


def _is_frame(table: Element) -> bool:
    if table.find(f".//{_TABLE}") is None:
        return False
    return all(len(list(_children(row, _CELL))) == 1 for row in rows(table))


def _children(parent: Element, *tags: str) -> Iterator[Element]:
    """Yield the nearest descendants that have one of these tags, looking inside wrappers such as content controls."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _SKIPPED:
            yield from _children(child, *tags)
