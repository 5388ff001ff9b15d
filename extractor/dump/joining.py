"""Join the tables that run over pages."""

import re
from collections.abc import Sequence
from dataclasses import replace

from .kinds import is_figure
from .model import Block, Row, Text, is_bold, plain
from .passages import Passage
from .rows import Draft, columns_of, continues, stacked

BETWEEN_WORDS = 40
"""More text than this between two tables makes them two, even under the same header."""
_CONTINUED = re.compile(r"\b(cont(inued|'?d|\.)|fortsetzung|suite|vervolg|continua)", re.IGNORECASE)

Part = Draft | Passage | Block


def join_tables(parts: Sequence[Part], keep_headers: bool) -> list[Part]:
    """Notes that stood at the page break, such as "continued overleaf", follow the joined table."""
    joined: list[Part] = []
    last: int | None = None
    for part in parts:
        if isinstance(part, Draft):
            if last is not None and (
                whole := _join(joined[:last], joined[last], joined[last + 1 :], part, keep_headers)
            ):
                joined[last] = whole
                continue
            last = len(joined)
        joined.append(part)
    return joined


def _join(
    before: Sequence[Part], first: Part, between: Sequence[Part], second: Draft, keep_headers: bool
) -> Draft | None:
    if not isinstance(first, Draft) or second.pages[0] != first.pages[-1] + 1:
        return None
    notes = [part for part in between if isinstance(part, Passage) and part.page >= first.pages[-1]]
    if not all(isinstance(part, Passage) for part in between):
        return None
    if repeated := _wording(first.rows[0]) == _wording(second.rows[0]):
        if keep_headers or sum(len(note.text) for note in notes) > BETWEEN_WORDS:
            return None
        if any(note.page == second.pages[0] and _is_new_title(note, before, first) for note in notes):
            return None
    elif second.headed or not all(_CONTINUED.search(plain(note.text)) for note in notes):
        return None
    same = repeated and len(first.spans) == len(second.spans)
    if not (places := list(range(len(first.spans))) if same else _places(first, second)):
        return None
    rows = [_spread(row, places, len(first.spans)) for row in second.rows[repeated:]]
    kept = list(first.rows)
    if rows and _is_rest(kept, rows[0]):
        kept[-1] = stacked([kept[-1], rows.pop(0)])
    return replace(first, pages=first.pages + second.pages, rows=kept + rows, headed=first.headed or repeated)


def _wording(row: Row) -> str:
    return "".join(token.text for cell in row for token in cell).casefold()


def _is_new_title(note: Passage, before: Sequence[Part], first: Draft) -> bool:
    """Does a line above the second table announce another one? It does if it stands out, and is not said again."""
    text = plain(note.text)
    size = max(token.style.size for cell in first.rows[-1] for token in cell)
    if _CONTINUED.search(text) or not (is_bold(note.text) or note.style.size > size):
        return False
    return not any(isinstance(part, Passage) and plain(part.text) == text for part in before)


def _places(first: Draft, second: Draft) -> list[int] | None:
    """The first table's column for each of the second's, which lacks any that is blank on its page."""
    places = []
    for left, right in second.spans:
        shared = [min(right, other[1]) - max(left, other[0]) for other in first.spans]
        places.append(shared.index(max(shared)))
        if max(shared) <= 0:
            return None
    return places if len(set(places)) == len(places) and 2 * len(places) > len(first.spans) else None


def _spread(row: Row, places: Sequence[int], width: int) -> Row:
    cells: dict[int, Text] = dict(zip(places, row, strict=True))
    return tuple(cells.get(at, ()) for at in range(width))


def _is_rest(rows: Sequence[Row], row: Row) -> bool:
    """Was the last row split by the page break?"""
    figures = columns_of(is_figure, rows[1:] or rows)
    wordy = any(figures) and not any(cell and kind for cell, kind in zip(row, figures, strict=True))
    return continues(rows[-1], row, figures) or (wordy and not is_bold(sum(row, ())))
