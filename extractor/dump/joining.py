"""Join the tables that run over pages."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ..notation.lexer import is_figure, is_number
from ..tables.headers import overlap
from .model import Block, TextRow, is_bold, plain
from .passages import Passage
from .rows import TableDraft, columns_of, continues, lacks_figures, stacked

BETWEEN_WORDS = 40
"""More text than this between two tables makes them two, even under the same header."""
RECENT_ROWS = 50
"""The columns' kinds are judged from this many rows. To read all of them at every page would be quadratic."""
_CONTINUED = re.compile(r"\b(cont(inued|'?d|\.)|fortsetzung|suite|vervolg|continua)", re.IGNORECASE)

DraftBlock = TableDraft | Passage | Block


def join_tables(parts: Sequence[DraftBlock], keep_headers: bool) -> list[DraftBlock]:
    """Return the parts with tables joined across pages. Notes at the break, such as "continued", follow the table."""
    joined: list[DraftBlock] = []
    last: int | None = None
    for part in parts:
        if isinstance(part, TableDraft):
            if last is not None and (
                whole := _join(joined[:last], joined[last], joined[last + 1 :], part, keep_headers)
            ):
                joined[last] = whole
                continue
            last = len(joined)
        joined.append(part)
    return joined


def _join(
    before: Sequence[DraftBlock],
    first: DraftBlock,
    between: Sequence[DraftBlock],
    second: TableDraft,
    keep_headers: bool,
) -> TableDraft | None:
    if not isinstance(first, TableDraft) or second.pages[0] != first.pages[-1] + 1:
        return None
    notes = [part for part in between if isinstance(part, Passage) and part.page >= first.pages[-1]]
    if not all(isinstance(part, Passage) for part in between):
        return None
    if sum(len(note.text) for note in notes) > BETWEEN_WORDS:
        return None
    if any(note.page == second.pages[0] and _is_new_title(note, before, first) for note in notes):
        return None
    repeated = _wording(first.rows[0]) == _wording(second.rows[0])
    if keep_headers if repeated else second.headed or (notes and not first.headed):
        return None
    same = repeated and len(first.spans) == len(second.spans)
    if not (places := list(range(len(first.spans))) if same else _matching_columns(first, second)):
        return None
    rows = [_spread(row, places, len(first.spans)) for row in second.rows[repeated:]]
    kept = list(first.rows)
    while rows and _is_rest(kept, rows[0]):
        kept[-1] = stacked([kept[-1], rows.pop(0)])
    return replace(first, pages=first.pages + second.pages, rows=kept + rows, headed=first.headed or repeated)


def _wording(row: TextRow) -> str:
    return "".join(word.text for cell in row for word in cell).casefold()


def _is_new_title(note: Passage, before: Sequence[DraftBlock], first: TableDraft) -> bool:
    """Return whether a line above the second table is a new title: it stands out, and was not printed before."""
    text = plain(note.text)
    size = max(word.style.size for cell in first.rows[-1] for word in cell)
    if _CONTINUED.search(text) or not (is_bold(note.text) or note.style.size > size):
        return False
    return not any(isinstance(part, Passage) and plain(part.text) == text for part in before)


def _matching_columns(first: TableDraft, second: TableDraft) -> list[int] | None:
    """Return the first table's column for each of the second's, which may lack a blank one or split a wide one."""
    places = []
    for span in second.spans:
        shared = [overlap(span, other) for other in first.spans]
        places.append(shared.index(max(shared)))
        if max(shared) <= 0:
            return None
    numeric = [place for place, kind in zip(places, columns_of(is_number, second.rows), strict=True) if kind]
    return places if len(set(numeric)) == len(numeric) and 2 * len(set(places)) > len(first.spans) else None


def _spread(row: TextRow, places: Sequence[int], width: int) -> TextRow:
    return tuple(sum((cell for cell, place in zip(row, places, strict=True) if place == at), ()) for at in range(width))


def _is_rest(rows: Sequence[TextRow], row: TextRow) -> bool:
    """Return whether the row is the rest of the last one, which the page break split."""
    figures = columns_of(is_figure, rows[1:][-RECENT_ROWS:] or rows)
    return continues(rows[-1], row, figures) or (lacks_figures(row, figures) and not is_bold(sum(row, ())))
