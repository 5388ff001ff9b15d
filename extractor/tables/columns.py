"""Sort the rows' cells into named columns, by the headings over them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count
from typing import NamedTuple

from ..judgement.alignment import TEXT_EDGES, columns_of
from ..judgement.pieces import Piece, plain_text
from ..judgement.sheet import Sheet
from ..notation.numbers import BLANKS
from ..templating.labels import squeeze
from ..templating.names import COLUMNS, RESERVED_COLUMNS
from ..validators.records import Kind
from ..vocabulary.meanings import words_of
from .headers import Header, Heading, Span, overlap, span_of, usual_span
from .movements import Movement

NOTE = "other_text"
"""This column has what stands under a row's date or amount and is neither, such as a time or a foreign amount."""
NAME_WORDS = 3
_TIME = re.compile(r"[(\[]?\d\d?[:.]\d\d(?:[:.]\d\d)?(?: ?[AaPp][Mm])?[)\]]?")

Chunk = tuple[Piece, ...]
"""A chunk is the pieces of one phrase that are left once those with a role are taken out."""


class TextColumn(NamedTuple):
    name: str
    heading: Heading | None
    span: Span


class SortedText(NamedTuple):
    cells: dict[Movement, dict[str, list[Chunk]]]
    columns: dict[Header | None, list[TextColumn]]
    """Each table, known by its header, has these columns of text."""


def sort_text(
    sheet: Sheet,
    texts: Mapping[Movement, Sequence[Piece]],
    roles: Mapping[Movement, Sequence[Piece]],
    names: Mapping[str, str],
    kind: Kind = "statement",
) -> SortedText:
    """`roles` are each row's dates and figures, and `names` are the template's columns by their squeezed headings."""
    tables: dict[tuple[str, ...], list[Movement]] = defaultdict(list)
    for row in texts:
        header = row.section.header
        tables[tuple(heading.text for heading in header.headings) if header else ()].append(row)
    found = SortedText({row: defaultdict(list) for row in texts}, {})
    for rows in tables.values():
        chunks = {row: [chunk for chunk in _chunks(texts[row]) if not _is_filler(chunk)] for row in rows}
        headings = _headings_of(sheet, chunks, roles)
        named = _names(sheet, headings, names, kind)
        spans: dict[tuple[Header | None, str], list[Piece]] = defaultdict(list)
        for row, own in chunks.items():
            for chunk in own:
                heading = headings[chunk]
                name = NOTE if heading == NOTE else named[heading.text if isinstance(heading, Heading) else ""]
                found.cells[row][name].append(chunk)
                spans[row.section.header, name] += chunk
        for (header, name), pieces in spans.items():
            own_heading = next(
                (each for each in (header.headings if header else ()) if named.get(each.text) == name), None
            )
            found.columns.setdefault(header, []).append(TextColumn(name, own_heading, span_of(pieces)))
    return found


def _chunks(pieces: Sequence[Piece]) -> Iterator[Chunk]:
    chunk: list[Piece] = []
    for piece in pieces:
        if chunk and (
            piece.at != chunk[-1].at or piece.x0 - chunk[-1].x1 > 0.8 * piece.height or piece.x0 < chunk[-1].x0
        ):
            yield tuple(chunk)
            chunk = []
        chunk.append(piece)
    if chunk:
        yield tuple(chunk)


def _is_filler(chunk: Chunk) -> bool:
    """Return whether this only fills an empty cell, or leads the eye across one."""
    if len(chunk) > 1:
        return False
    return (
        plain_text(chunk[0]) in BLANKS
        or not chunk[0].text.strip(". ·…_|")
        or bool(chunk[0].number and not chunk[0].size)
    )


def _headings_of(
    sheet: Sheet, chunks: Mapping[Movement, Sequence[Chunk]], roles: Mapping[Movement, Sequence[Piece]]
) -> dict[Chunk, Heading | str | None]:
    """Return the heading of each chunk's column. It is None for description, and NOTE under a date or a figure."""
    owners = {chunk: row for row, own in chunks.items() for chunk in own}
    whole = {Piece(0, 0, chunk[0].words, "", *span_of(chunk), True, True): chunk for chunk in owners}
    used: dict[Header | None, set[Heading | None]] = defaultdict(set)
    for row in chunks:
        if header := row.section.header:
            used[header].update(header.over((piece.x0, piece.x1), sheet.height) for piece in roles[row])
    found: dict[Chunk, Heading | str | None] = {}
    for column in columns_of(list(whole), TEXT_EDGES, sheet.slack):
        usual, span = usual_span(column), span_of(column)
        is_wordy = sum(sum(len(each.text) for each in whole[piece] if each.is_text) > 16 for piece in column) * 2 > len(
            column
        )
        for piece in column:
            chunk = whole[piece]
            row = owners[chunk]
            if _is_note(chunk, row, roles[row]) and (not is_wordy or _TIME.fullmatch(chunk[0].text)):
                found[chunk] = NOTE
            elif header := row.section.header:
                heading = _heading(sheet, header, used[header], usual, span, chunk)
                is_a_later_date = len(chunk) == 1 and chunk[0].formats and chunk[0].x0 > row.figure.x1
                found[chunk] = heading or (NOTE if is_a_later_date else None)
            else:
                found[chunk] = None
    return found


def _is_note(chunk: Chunk, row: Movement, roles: Sequence[Piece]) -> bool:
    text = " ".join(piece.text for piece in chunk)
    span = span_of(chunk)
    under = next((piece for piece in roles if piece.overlap(*span) > 0), None)
    if _TIME.fullmatch(text):
        return under is not None or any(each.formats and 0 <= span[0] - each.x1 < 3 * each.height for each in roles)
    is_short = sum(map(str.isalpha, text)) <= 12 and any(map(str.isdigit, text))
    is_within = under is not None and span[1] - span[0] < 3 * (under.x1 - under.x0) + 4 * under.height
    return is_within and (is_short or (under is not None and under.number is not None)) and chunk[0].at != row.at


def _heading(
    sheet: Sheet, header: Header, used: set[Heading | None], usual: Span, whole: Span, chunk: Chunk
) -> Heading | None:
    """Return the free heading over a column of text, or else the nearest one before it that no role's heading hides."""
    free = [heading for heading in header.headings if heading not in used]
    for span in (usual, whole):
        over = [heading for heading in free if overlap(heading.span, span) > 0]
        if over:
            is_aligned = [each for each in over if min(abs(each.span[0] - span[0]), abs(each.span[1] - span[1])) < 4]
            return (is_aligned or sorted(over, key=lambda heading: -overlap(heading.span, span)))[0]
    is_figure = len(chunk) == 1 and chunk[0].number is not None
    if is_figure and (near := header.over(usual, 2 * sheet.height)) in free:
        return near
    before = [heading for heading in header.headings if heading.span[0] <= usual[0]]
    after = [heading for heading in header.headings if heading.span[0] > usual[0]]
    return next((heading for heading in (*before[-1:], *after[:1]) if heading in free), None)


def _names(
    sheet: Sheet, headings: Mapping[Chunk, Heading | str | None], pinned: Mapping[str, str], kind: Kind
) -> dict[str, str]:
    """Return the name of the column under each heading. The one with most words, or so headed, is the description."""
    letters: Counter[str] = Counter()
    for chunk, heading in headings.items():
        if isinstance(heading, Heading):
            letters[heading.text] += sum(char.isalpha() for piece in chunk for char in piece.text)
    names = {text: pinned[squeeze(text)] for text in letters if squeeze(text) in pinned}
    names = {
        text: name
        for text, name in names.items()
        if name == "description" or name not in (*COLUMNS[kind], "other_date")
    }
    if "description" not in names.values() and (free := [text for text in letters if text not in names]):
        main = max(free, key=lambda text: letters[text] * (4 if sheet.meaning(text).has("description") else 1))
        names[main] = "description"
    for text in letters:
        names[text] = names.get(text) or next(
            name for name in _name_choices(sheet, text, kind) if name not in names.values()
        )
    return names | {"": "description"}


def _name_choices(sheet: Sheet, heading: str, kind: Kind) -> Iterator[str]:
    if sheet.meaning(heading).unknown < 2 and "fee" in sheet.tags(heading):
        return chain(["fee"], (f"fee_{number}" for number in count(2)))
    words = [word for word in words_of(heading) if word.isascii()][:NAME_WORDS]
    name = "_".join(words) or ("reference" if sheet.meaning(heading).has("reference") else "text")
    if name in RESERVED_COLUMNS[kind] or name in COLUMNS[kind] or name in (NOTE, "other_date", "fee"):
        name = f"row_{name}"
    return chain([name], (f"{name}_{number}" for number in count(2)))
