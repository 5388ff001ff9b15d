"""A template's `columns`, from the headers that a table is printed with."""

import difflib
from collections.abc import Sequence

from ..template.build import Json
from ..template.names import COLUMNS
from ..validators.records import Kind
from .headers import Header, Heading

Named = tuple[Header, Sequence[str]]
"""A header, and the name of each column."""


def columns_of(headers: Sequence[Named], kind: Kind) -> Json:
    """One set for all the headers: other wordings become aliases, and a column that some lack is optional."""
    columns: Json = {}
    for header, names in sorted(headers, key=lambda named: -len(named[1])):
        for heading, name in zip(header.headings, names, strict=False):
            column = columns.setdefault(name, _band(header, heading) if not heading.text else {"heading": []})
            if heading.text and heading.text.casefold() not in map(str.casefold, column["heading"]):
                column["heading"].append(heading.text)
    for name, column in columns.items():
        if name == "other_date":
            column["type"] = "date"
        elif name not in COLUMNS[kind] and difflib.get_close_matches(name, COLUMNS[kind], cutoff=0.8):
            column["type"] = "text"  # Or the name would pass for a slip of the pen.
        if any(name not in names for _, names in headers):
            column["optional"] = True
    return columns


def zones_of(header: Header, width: float) -> list[list[float]]:
    """Side-by-side blocks part halfway between their headings."""
    blocks = header.blocks
    size = len(header.headings) // blocks
    cuts = [
        (header.headings[at - 1].x1 + header.headings[at].x0) / 2 / width for at in range(size, size * blocks, size)
    ]
    edges = [0, *(round(cut, 2) for cut in cuts), 1]
    return [[edges[at], 0, edges[at + 1], 1] for at in range(blocks)]


def _band(header: Header, heading: Heading) -> Json:
    """Without headings, a column reaches a little beyond its cells, so that a longer one fits."""
    at = list(header.headings).index(heading)
    room = (heading.x0 - header.headings[at - 1].x1) / 2 if at else 4
    return {"x": [round(heading.x0 - min(room, 4)), round(heading.x1 + 2)]}
