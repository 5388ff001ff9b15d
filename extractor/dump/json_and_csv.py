"""Write a dump as JSON, and its tables as CSV. Cells are the printed text, and are never parsed."""

import csv
import io
import json
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any

from ..formats.verdict import printable
from ..notation.lexer import is_number
from .model import Block, Dump, HeadingBlock, ItemList, ListItem, SkippedPages, TableBlock, Text, TextRow, plain

FORMAT = 1


def write_json(dumps: Sequence[Dump]) -> str:
    documents = [
        {
            "file": dump.file,
            "metadata": dump.metadata,
            "needs_ocr": dump.needs_ocr,
            "blocks": [*map(_block, dump.blocks)],
        }
        for dump in dumps
    ]
    return json.dumps({"format": FORMAT, "documents": documents}, ensure_ascii=False, indent=2) + "\n"


def write_csv(dumps: Sequence[Dump]) -> str:
    """Return all the tables as CSV, with a blank line between them."""
    return "\n".join(table_csv(block) for dump in dumps for block in dump.blocks if isinstance(block, TableBlock))


def table_csv(table: TableBlock) -> str:
    out = io.StringIO()
    rows = (table.header, *table.rows) if table.header else table.rows
    csv.writer(out, lineterminator="\n").writerows(map(_without_formula, _cells(row)) for row in rows)
    return out.getvalue()


def _without_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula. Numbers and a lone dash need none."""
    signed = text.startswith(("+", "-")) and text != "-" and (not is_number(text) or any(map(str.isalpha, text)))
    return printable(f"'{text}" if signed or text.startswith(("=", "@")) else text)


def _block(block: Block) -> dict[str, Any]:
    if isinstance(block, HeadingBlock):
        return {"type": "heading", "page": block.page, "level": block.level, "text": plain(block.text)}
    if isinstance(block, ItemList):
        return {"type": "list", "page": block.page, "items": [*map(_item, block.items)]}
    if isinstance(block, TableBlock):
        header = _cells(block.header) if block.header else None
        return {"type": "table", "pages": block.pages, "header": header, "rows": [*map(_cells, block.rows)]}
    if isinstance(block, SkippedPages):
        return {"type": "left_out", "pages": block.pages, "reason": block.notice}
    return {"type": block.role, "page": block.page, "text": "\n".join(map(plain, block.lines)), **_emphasis(block.text)}


def _item(item: ListItem) -> dict[str, Any]:
    return {"marker": item.marker, "text": plain(item.text), **_emphasis(item.text), "items": [*map(_item, item.items)]}


def _cells(row: TextRow) -> list[str]:
    return [plain(cell) for cell in row]


def _emphasis(text: Text) -> dict[str, list[list[int]]]:
    """Return the start and end of each bold and each italic stretch, in characters."""
    found: dict[str, list[list[int]]] = {}
    for name in ("bold", "italic"):
        start = 0
        for marked, run in groupby(text, attrgetter(f"style.{name}")):
            end = start + len(plain(tuple(run)))
            if marked:
                found.setdefault(name, []).append([start, end])
            start = end + 1
    return found
