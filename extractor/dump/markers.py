"""Recognise the markers that begin a list's items, and the other pieces that belong to the cell beside them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import dropwhile

from ..layout.lines import Line, Phrase, text_of
from ..notation.currencies import SIGN
from ..notation.lexer import is_number

_BULLET = re.compile(r"[•◦▪▫■□●○‣⁃∙·➢➤►▶✓❖◆\ue000-\uf8ff]")
_TICK = re.compile(r"[✓✔✕✖✗✘☐☑☒]+")
_DASH = re.compile(r"[-–—*]")
_LABEL = re.compile(r"\(?(?:\d{1,2}|[a-zA-Z]|[ivx]{2,4})\)|(?:\d{1,2}|[a-zA-Z]|[ivx]{2,4}|[IVX]{2,4})\.")
_LEADS_ON = re.compile(rf"[-+(]?(?:{SIGN})|.*\d [-–]")
"""This matches a currency sign at the left of its column, or the start of a range."""
_LEADER = re.compile(r"[. ]+")


def is_bullet(text: str) -> bool:
    return bool(_BULLET.fullmatch(text))


def has_marker(line: Line) -> bool:
    """Return whether the line starts as a list's item does. A dash before a number is that number's sign."""
    first, *rest = line.words
    if not rest:
        return False
    if _DASH.fullmatch(first.text):
        return not is_number(rest[0].text) and not _LEADS_ON.fullmatch(rest[0].text)
    lettered_bullet = first.text == "o" and len(line.phrases[0]) == 1
    return lettered_bullet or is_bullet(first.text) or bool(_LABEL.fullmatch(first.text))


def with_whole_cells(line: Line) -> Line:
    """Return the line with those phrases joined that are one cell or one item, although a wide gap parts them.

    A tick after a label or an amount is a cell of its own. Joined to the next label, it would tick the wrong one.
    """
    cells: list[Phrase] = []
    for phrase in _with_ticks_apart(line):
        before = text_of(cells[-1]) if cells else ""
        marker = len(line.phrases) == 2 and before == line.phrases[0][0].text and has_marker(line)
        amount = _LEADS_ON.fullmatch(before) and is_number(phrase[0].text)
        bullet = is_bullet(before) and (len(cells) == 1 or not _TICK.fullmatch(before) or cells[0][0].text == before)
        if cells and (marker or amount or bullet or _LEADER.fullmatch(text_of(phrase))):
            cells[-1] += phrase
        else:
            cells.append(phrase)
    return replace(line, phrases=tuple(cells))


def _with_ticks_apart(line: Line) -> Iterator[Phrase]:
    for phrase in line.phrases:
        words = len(list(dropwhile(lambda word: _TICK.fullmatch(word.text), reversed(phrase))))
        is_cell = 0 < words < len(phrase) and is_number(phrase[words - 1].text)
        yield from (phrase[:words], phrase[words:]) if is_cell else (phrase,)
