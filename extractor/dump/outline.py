"""Sort passages into headings, lists and paragraphs, by the sizes of type in the whole document."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from ..layout.furniture import PAGE_NUMBER
from .model import Block, HeadingBlock, ItemList, ListItem, Paragraph, Style, is_bold, plain
from .passages import INDENT, SAME_SIZE, Passage

HEADING_SIZE, BOLD_HEADING_SIZE = 1.18, 1.08
"""A heading is at least this many times the size of ordinary text."""
HEADING_WORDS = 20
SENTENCE_WORDS = 4
"""More words than this, and a full stop, make a sentence."""
DEEPEST = 6
"""Markdown and HTML have no further levels."""
_SECTION_NUMBER = re.compile(r"\d+(\.\d+)+\.? \D")


def outline(parts: Sequence[Passage | Block], body: Style) -> Iterator[Block]:
    levels = _levels([part.style.size for part in parts if isinstance(part, Passage) and _is_heading(part, body)])
    for listed, group in groupby(parts, lambda part: _is_item(part, body)):
        run = list(group)
        if listed:
            passages = [part for part in run if isinstance(part, Passage)]
            for _, items in groupby(_nested(passages, INDENT * body.size), lambda item: item.labelled):
                yield ItemList(passages[0].page, tuple(items))
            continue
        for part in run:
            if not isinstance(part, Passage):
                yield part
            elif _is_heading(part, body):
                yield HeadingBlock(part.page, part.text, levels[part.style.size])
            else:
                yield Paragraph(part.page, part.lines)


def _is_heading(passage: Passage, body: Style) -> bool:
    text, bold = plain(passage.text), is_bold(passage.text)
    if len(passage.text) > HEADING_WORDS or sum(map(str.isalpha, text)) < 2:
        return False
    if not bold and text.endswith(".") and len(passage.text) > SENTENCE_WORDS:
        return False
    is_address = not bold and len(passage.lines) > 1 and any(map(str.isdigit, text))
    if is_address or PAGE_NUMBER.search(text):
        return False
    large = passage.style.size >= (BOLD_HEADING_SIZE if bold else HEADING_SIZE) * body.size
    return large or (bold and bool(_SECTION_NUMBER.match(text)))


def _is_item(part: Passage | Block, body: Style) -> bool:
    return isinstance(part, Passage) and part.marked and not _is_heading(part, body)


def _levels(sizes: Sequence[float]) -> dict[float, int]:
    levels: dict[float, int] = {}
    level, largest = 0, float("inf")
    for size in sorted(set(sizes), reverse=True):
        if size < (1 - SAME_SIZE) * largest:
            level, largest = min(level + 1, DEEPEST), size
        levels[size] = level
    return levels


def _nested(passages: Sequence[Passage], slack: float, depth: int = 1) -> tuple[ListItem, ...]:
    """Return the list's items. Each holds those after it that are indented further."""
    families: list[list[Passage]] = []
    for passage in passages:
        if families and depth < DEEPEST and passage.indent > families[-1][0].indent + slack:
            families[-1].append(passage)
        else:
            families.append([passage])
    return tuple(
        ListItem(head.text[0].text, head.text[1:], _nested(rest, slack, depth + 1)) for head, *rest in families
    )
