"""Write a table's `columns`: by their headings where those lead to the right cells, and by position elsewhere."""

import difflib
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from ..layout.alignment import Span, align, column_of, overlap
from ..layout.lines import Phrase, text_of
from ..notation.currencies import SIGN, currencies_of
from ..relations.pieces import CutLine, Piece
from ..template.build import Json, label
from ..template.names import COLUMNS, RESERVED_COLUMNS
from ..validators.records import Kind
from ..vocabulary.meanings import words_of
from .example import Example

MARGIN = 4
"""A band reaches this many points beyond the cells that were seen, so that a longer one fits."""
_CURRENCY = re.compile(rf"(?: in)? ?\(?(?<![^\W\d_])([A-Z]{{3}}|{SIGN})\)?$")


class Heading(NamedTuple):
    text: str
    span: Span


class Headings(NamedTuple):
    typed: list[Heading | None]
    """Each column of numbers or dates has its heading here, or None if it has none."""
    others: list[Heading]
    """These stand over text, or over a column that is empty in this file."""


def find_headings(
    example: Example,
    header: Sequence[CutLine],
    typed: Sequence[Span],
    texts: Sequence[Piece],
    before: float | None = None,
) -> Headings:
    """Give each of the `typed` columns its heading. `texts` are the pieces of the rows that are in none of them.

    Of a header that is printed several times side by side, only the headings to the left of `before` are used.
    """
    free = [heading for heading in _stacks(header, typed) if before is None or heading.span[0] < before - 1]
    found: list[Heading | None] = [None] * len(typed)
    pairs = [(overlap(span, each.span), at, each) for at, span in enumerate(typed) for each in free]
    # The engine gives a number that is under no heading to the column on its left.
    pairs.sort(key=lambda pair: (pair[0] > 0, pair[0] > 0 or pair[2].span < typed[pair[1]], pair[0]), reverse=True)
    for shared, at, heading in pairs:
        if found[at] or heading not in free:
            continue
        # Numbers may be set well to the right of their heading, or end just before it.
        left, right = sorted((heading.span, typed[at]))
        between = any(left[1] <= x0 and x1 <= right[0] for x0, x1 in (*typed, *(each.span for each in free)))
        near = heading.span < typed[at] or -shared < 2 * header[0].line.height
        over_text = 2 * sum(overlap(piece.span, heading.span) > 0 for piece in texts) > len({p.at for p in texts})
        if shared > 0 or (near and not between and not over_text):
            free.remove(heading)
            found[at] = None if example.meaning(heading.text).within("description") else heading
    return Headings(found, free)


def _stacks(header: Sequence[CutLine], typed: Sequence[Span]) -> list[Heading]:
    """Return the headings from left to right, each joined with the words above and below it."""
    parts = [part for line in header for phrase in line.line.phrases for part in _cut(phrase, typed)]
    parts = [part for part in parts if any(char.isalpha() or char in "#%№" for char in text_of(part))]
    spans = [(part[0].x0, part[-1].x1) for part in parts]
    columns = align(spans)
    headings = []
    for column in columns:
        own = [
            text_of(part)
            for part, span in zip(parts, spans, strict=True)
            if [other for other in columns if overlap(other, span) > 0] == [column]
        ]
        text = " ".join(own)
        currency = _CURRENCY.search(text)
        if currency and currency.start() and currencies_of(currency[1]):
            text = text[: currency.start()]
        headings.append(Heading(re.sub(r" \S*\d.*", "", text).strip(), column))
    return headings


def _cut(phrase: Phrase, typed: Sequence[Span]) -> list[Phrase]:
    """Cut a phrase that stands over several columns of numbers or dates, since their headings have run together."""
    span = phrase[0].x0, phrase[-1].x1
    under = [column for column in typed if overlap(column, span) > 0]
    if len(under) < 2:
        return [phrase]

    def nearest(x0: float, x1: float) -> Span:
        return max(under, key=lambda column: overlap(column, (x0, x1)))

    return [tuple(words) for _, words in groupby(phrase, key=lambda word: nearest(word.x0, word.x1))]


class TypedColumn(NamedTuple):
    name: str
    span: Span
    heading: Heading | None
    keys: Mapping[str, object] = {}


def column_drafts(
    example: Example, kind: Kind, typed: Sequence[TypedColumn], others: Sequence[Heading], texts: Sequence[Piece]
) -> Iterator[Json]:
    """Yield ways to write the columns. The first uses every heading, and the last gives every column by position."""
    typed = sorted(typed, key=lambda column: column.span)
    first = next((column for column in typed if column.heading), None)
    drafts: list[Json] = []
    for headed, text_headings in ((typed, others), (typed, []), ([first] if first else [], []), ([], [])):
        text_columns = _text_columns(example, kind, typed, text_headings, texts)
        places = [
            (column.span, column.name, _place(column, column in headed, typed) | dict(column.keys)) for column in typed
        ]
        draft = {name: keys for _, name, keys in sorted([*places, *text_columns], key=lambda place: place[0])}
        if draft not in drafts:
            drafts.append(draft)
            yield draft


def _place(column: TypedColumn, headed: bool, typed: Sequence[TypedColumn]) -> Json:
    if headed and column.heading:
        return {"heading": column.heading.text}
    room = min([(column.span[0] - other.span[1]) / 2 for other in typed if other.span < column.span] + [MARGIN])
    return {"x": [round(column.span[0] - room), round(column.span[1] + 1)]}


def _text_columns(
    example: Example, kind: Kind, typed: Sequence[TypedColumn], headings: Sequence[Heading], texts: Sequence[Piece]
) -> list[tuple[Span, str, Json]]:
    """Return a column for each heading, and a band for text that lies between two typed columns with no heading."""
    found: list[tuple[Span, str, Json]] = [(each.span, each.text, {"heading": each.text}) for each in headings]
    edges = [(0.0, 0.0), *(column.span for column in typed), (float("inf"), float("inf"))]
    for (_, left), (right, _) in pairwise(edges):
        inside = [piece.span for piece in texts if left - 1 <= piece.x0 < right and (piece.x0 + piece.x1) / 2 < right]
        if inside and not any(left <= (x0 + x1) / 2 <= right for _, (x0, x1) in headings):
            x0 = max(min(x0 for x0, _ in inside) - MARGIN / 2, left + 1)
            x1 = max(min(max(x1 for _, x1 in inside), right - 2 * MARGIN), x0 + 2)
            found.append(((x0, x1), "", {"x": [round(x0), round(x1)]}))
    found.sort(key=lambda column: column[0])
    spans = [span for span, _, _ in found]
    letters = [0] * len(found)
    for piece in texts if found else ():
        at = column_of(spans, piece.span)
        at = max(range(len(spans)), key=lambda at: overlap(spans[at], piece.span)) if at is None else at
        letters[at] += sum(map(str.isalpha, piece.text))

    def describes(at: int) -> tuple[bool, int]:
        meaning = example.meaning(found[at][1])
        return meaning.has("description") and not meaning.has("number") and letters[at] > 0, letters[at]

    description = max(range(len(found)), key=describes, default=None)
    taken = {column.name for column in typed}
    columns = []
    for at, (span, text, keys) in enumerate(found):
        name = "description" if at == description else column_name(text, kind, taken)
        taken.add(name)
        # Without a type, a name that is close to a well-known one would be refused as a slip of the pen.
        close = name not in COLUMNS[kind] and difflib.get_close_matches(name, COLUMNS[kind], cutoff=0.8)
        columns.append((span, name, keys | ({"type": "text"} if close else {})))
    return columns


def column_name(heading: str, kind: Kind, taken: set[str]) -> str:
    name = "_".join(word for word in words_of(heading)[:3] if word.isascii()) or "text"
    name = f"other_{name}" if name in COLUMNS[kind] else f"row_{name}" if name in RESERVED_COLUMNS[kind] else name
    return next(each for each in (name, *(f"{name}_{at}" for at in range(2, len(taken) + 3))) if each not in taken)


def anchors_for(example: Example, columns: Json, headers: Sequence[Sequence[CutLine]]) -> Json:
    """Return the `anchors` with which bands follow a shifted page: headings that are printed nowhere but in headers."""
    if not headers or not any("x" in column for column in columns.values()):
        return {}
    own = {line.at for header in headers for line in header}
    found = []
    for phrase in (phrase for line in headers[0] for phrase in line.line.phrases):
        text = text_of(phrase)
        if example.privacy.quote(text) == text:
            wanted = label(text)
            places = [(line.at, match) for line in example.lines for match in line.line.find(wanted)]
            if all(at in own for at, _ in places) and places and places[0][1].words[0].x0 == phrase[0].x0:
                found.append((round(phrase[0].x0), text))
    return {text: x for x, text in sorted(found)[:: max(len(found) - 1, 1)]}
