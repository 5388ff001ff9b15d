"""Write a dump as CommonMark, with pipe tables and the metadata as front matter."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from ..formats.verdict import printable
from .model import Block, Dump, HeadingBlock, ItemList, ListItem, SkippedPages, TableBlock, Text, TextRow, plain

_INLINE = re.compile(r"[\\`*\[\]|~]|(?<![^\W_])_|_(?![^\W_])")
_ENTITY = re.compile(r"&(?=#?\w+;)")
_OPENS_BLOCK = re.compile(r"^(?:\d+(?=[.)](?: |$))|(?=[#>=]|[-+](?![\w$€£.])|:-))")
_NUMBERED = re.compile(r"(\d+)([.)])")


def write_markdown(dumps: Sequence[Dump]) -> str:
    return "\n\n".join(part for dump in dumps for part in (_front_matter(dump), *map(_block, dump.blocks))) + "\n"


def _front_matter(dump: Dump) -> str:
    """Return the metadata as YAML. Markup in it is escaped, for renderers that do not know front matter."""
    entries = {"file": dump.file, **dump.metadata}
    lines = [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in entries.items() if value is not None]
    escaped = (re.sub(r"[<\[\x7f-\x9f\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", line) for line in lines)
    return "\n".join(["---", *escaped, "---"])


def _block(block: Block) -> str:
    if isinstance(block, HeadingBlock):
        return "#" * block.level + " " + re.sub(r"#$", r"\\#", _escape(plain(block.text)))
    if isinstance(block, ItemList):
        return "\n".join(_items(block.items))
    if isinstance(block, TableBlock):
        header = [_escape(plain(cell)) for cell in block.header] if block.header else [""] * len(block.numeric)
        rule = ["---:" if numeric else "---" for numeric in block.numeric]
        return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, rule, *map(_cells, block.rows)))
    if isinstance(block, SkippedPages):
        return f"> {block.notice}"
    return "  \n".join(map(_line, block.lines))


def _cells(row: TextRow) -> list[str]:
    return [_inline(cell) for cell in row]


def _items(items: Sequence[ListItem]) -> Iterator[str]:
    """Yield a list's lines. A label that a renderer's own counting would not give is kept as text after a bullet."""
    first = _NUMBERED.fullmatch(items[0].marker)
    counted = first and all(item.marker == f"{number}{first[2]}" for number, item in enumerate(items, int(first[1])))
    for item in items:
        marker = item.marker if counted else "-"
        label = f"{_escape(item.marker)} " if item.labelled and not counted else ""
        yield f"{marker} {_guard(label + _inline(item.text))}"
        if item.items:
            lines = list(_items(item.items))
            if not lines[0].startswith(("- ", "1. ", "1) ")):
                yield ""  # Only a list that starts at 1 may interrupt a paragraph.
            yield from (line and " " * (len(marker) + 1) + line for line in lines)


def _line(text: Text) -> str:
    return _guard(_inline(text))


def _guard(line: str) -> str:
    return _OPENS_BLOCK.sub(r"\g<0>\\", line, count=1)


def _inline(text: Text) -> str:
    runs = groupby(text, lambda word: "*" * (2 * word.style.bold + word.style.italic))
    return " ".join(f"{stars}{_escape(plain(tuple(run)))}{stars}" for stars, run in runs)


def _escape(text: str) -> str:
    return _ENTITY.sub("&amp;", _INLINE.sub(r"\\\g<0>", printable(text))).replace("<", "&lt;")
