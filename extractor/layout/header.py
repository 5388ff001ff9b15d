"""Find a table's header, and so the bands of its columns."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import permutations
from typing import NamedTuple

from ..notation.types import Notation
from ..reading.page import Word
from ..template.labels import ELLIPSIS, Label, Regex, quoted, squeeze
from ..template.model import Column, Table
from .bands import Band, Bands
from .lines import Line, Phrase, box_of, gap_between, text_of

MAX_LINES = 6
"""The tallest header, in lines."""
LINE_GAP = 0.75
"""In text heights. The lines of one header are closer than this."""
MIN_QUOTED = 0.6
"""The share of their phrases' letters that headings must quote. Less is prose that happens to use the words."""
_MONEY = re.compile(r"(?<![\d.,])\d[\d']*(?:[.,]\d{3})*[.,]\d\d(?![\d.,])(?! ?%)")
"""A line with an amount is a row or a summary, never a line of headings."""
_TOUCH = 1e-6


class Header(NamedTuple):
    bands: list[Band]
    """Of the columns that have headings. A printed heading that no column names gets an ignored band."""
    lines: int
    unnamed: list[Phrase]


def cue(table: Table) -> Label:
    """What a line must hold to be the first of the table's header."""
    headings = [heading for column in table.columns for heading in column.headings]
    return Label([heading.split()[0] if isinstance(heading, str) else heading for heading in headings])


def possible(table: Table, lines: Sequence[Line]) -> bool:
    """Do these lines hold the words of every heading that is required? It rules most lines out at once."""
    page = lines[0].page
    text = "".join([line.squeezed for line in lines if line.page is page])
    for column in table.columns:
        if column.headings and not column.optional:
            for heading in column.headings:
                if all(map(text.__contains__, _words(heading))):
                    break
            else:
                return False
    return True


Known = dict[tuple[str, tuple[tuple[Phrase, ...], ...]], Header | None]
"""The headers measured so far. Most pages repeat one word for word and in the same place."""


def find_header(table: Table, lines: Sequence[Line], known: Known) -> Header | None:
    """The header that begins at the first of these lines, if one does."""
    block = _block(lines)
    key = table.name, tuple(line.phrases for line in block)
    if key not in known:
        known[key] = _measure(table, block)
    return known[key]


def _measure(table: Table, block: Sequence[Line]) -> Header | None:
    claims = _claim(table.columns, block)
    if _lacking(table, claims):
        return None
    used = [index for pieces in claims.values() for index, _ in pieces]
    if min(used) > 0:
        return None
    count = max(used) + 1
    # A label such as "Description:" just above the header is no part of it.
    if count > 1 and _quoted(_claim(table.columns, block[1:])) >= _quoted(claims):
        return None
    spans = {name: _span(pieces, claims) for name, pieces in claims.items()}
    if any(x0 < (left + right) / 2 < x1 for (x0, x1), (left, right) in permutations(spans.values(), 2)):
        return None
    while count < len(block) and _continues(block[count], table, spans):
        count += 1
    loose = _widen(spans, block[:count], claims)
    if loose is None:
        return None
    columns = {column.name: column for column in table.columns}
    bands = [Band(columns[name], *span) for name, span in spans.items()]
    unnamed = []
    for phrase in loose:
        x0, x1 = phrase[0].x0, phrase[-1].x1
        taken = [(band.x0, band.x1) for band in bands] + [column.x for column in table.columns if column.x]
        if any(map(str.isalnum, text_of(phrase))) and not any(left < x1 and x0 < right for left, right in taken):
            bands.append(Band(Column(f"({text_of(phrase)} {len(bands)})", ignore=True), x0, x1))
            unnamed.append(phrase)
    return Header(bands, count, unnamed)


def near_miss(tables: Sequence[Table], lines: Sequence[Line]) -> tuple[Line, list[Label]] | None:
    """The line that comes nearest to beginning a header, with the headings that it lacks. It must have half."""
    misses = []
    for table in tables:
        label = cue(table)
        for at, line in enumerate(lines):
            claims = _claim(table.columns, _block(lines[at : at + MAX_LINES])) if line.has(label) else {}
            if len(claims) >= max(len(lacking := _lacking(table, claims)), 2):
                misses.append((line, [Label(column.headings) for column in lacking]))
    return min(misses, key=lambda miss: len(miss[1]), default=None)


def bands_of(table: Table, header: Header | None, fit: tuple[float, float], notation: Notation) -> Bands:
    """The header's bands and the table's fixed ones, which are scaled and moved as the page's anchors are."""
    scale, shift = fit
    fixed = [
        Band(column, column.x[0] * scale + shift, column.x[1] * scale + shift) for column in table.columns if column.x
    ]
    return Bands([*(header.bands if header else ()), *fixed], notation)


def fit_anchors(anchors: Sequence[tuple[Label, float]], lines: Sequence[Line]) -> tuple[float, float] | None:
    """The scale and shift from the template's x positions to this page's. One anchor gives only a shift."""
    found = sorted(
        (x, match.words[0].x0)
        for label, x in anchors
        if (match := next((match for line in lines for match in line.find(label) if match.words), None))
    )
    if not found:
        return None
    (x, seen), (far, seen_far) = found[0], found[-1]
    scale = (seen_far - seen) / (far - x) if far > x else 1.0
    return scale, seen - x * scale


Pieces = list[tuple[int, Phrase]]
"""A heading's words, on each of the header's lines that it takes."""


@cache
def _words(heading: str | Regex) -> list[str]:
    return [squeeze(word.removesuffix(ELLIPSIS)) for word in heading.split()] if isinstance(heading, str) else []


def _block(lines: Sequence[Line]) -> list[Line]:
    """The first of these lines that may be one header."""
    block: list[Line] = []
    for line in lines[:MAX_LINES]:
        apart = block and (line.page is not block[0].page or gap_between(block[-1], line) > LINE_GAP)
        if apart or _MONEY.search(line.text):
            break
        block.append(line)
    return block


def _lacking(table: Table, claims: dict[str, Pieces]) -> list[Column]:
    return [column for column in table.columns if column.headings and not column.optional and column.name not in claims]


def _claim(columns: Sequence[Column], block: Sequence[Line]) -> dict[str, Pieces]:
    """Longer headings choose first, so Date does not take Value date. Equal ones go left to right."""
    wanted = [(column, heading) for column in columns for heading in column.headings]
    wanted.sort(key=lambda pair: -len(pair[1] if isinstance(pair[1], str) else pair[1].source))
    claims: dict[str, Pieces] = {}
    for column, heading in wanted:
        if column.name in claims:
            continue
        free = [
            (not whole, pieces[0][0] if whole else 0, pieces[0][1][0].x0, pieces)
            for pieces, whole in _places(heading, block, 0, None)
            if not any(_collide(pieces, other) or _collide(other, pieces) for other in claims.values())
        ]
        if free:
            repeated = sum(heading in other.headings for other in columns) > 1
            claims[column.name] = min(free, key=lambda place: place[2] if repeated else place[:3])[3]
    return claims


def _places(
    heading: str | Regex, block: Sequence[Line], first: int, under: tuple[float, float] | None
) -> Iterator[tuple[Pieces, bool]]:
    """Each place where the heading stands, on one line or stacked, and whether it fills its phrase there."""
    parts = heading.split() if isinstance(heading, str) else []
    cuts: list[tuple[Label, str]] = [
        (quoted(" ".join(parts[:at])), " ".join(parts[at:])) for at in range(len(parts), 0, -1)
    ]
    for label, rest in cuts or [(Label([heading]), "")]:
        for index in range(first, len(block)):
            for match in block[index].find(label):
                if not match.words:
                    continue
                x0, x1 = match.words[0].x0, match.words[-1].x1
                if under and not (x0 < under[1] and under[0] < x1):
                    continue
                # The words of two headings side by side may spell a third.
                parted = any(x0 < phrase[0].x0 < x1 for phrase in block[index].phrases)
                whole = not parted and not any(map(str.isalpha, text_of((*match.head, *match.tail))))
                if not rest:
                    yield [(index, match.words)], whole
                    continue
                for pieces, _ in _places(rest, block, index + 1, (x0, x1)):
                    yield [(index, match.words), *pieces], whole


def _collide(pieces: Pieces, other: Pieces) -> bool:
    """Headings may share an upper line, which then spans them both, but never their lowest."""
    index, words = pieces[-1]
    x0, x1 = words[0].x0 + _TOUCH, words[-1].x1 - _TOUCH
    return any(at == index and taken[0].x0 < x1 and x0 < taken[-1].x1 for at, taken in other)


def _span(pieces: Pieces, claims: dict[str, Pieces]) -> tuple[float, float]:
    """A heading's reach, without the lines that may span other columns too."""
    shared = [piece for other in claims.values() if other is not pieces for piece in other]
    words = [word for piece in pieces if piece not in shared for word in piece[1]]
    box = box_of(words if words[0].size else pieces[-1][1])
    return box[0], box[2]


def _continues(line: Line, table: Table, spans: dict[str, tuple[float, float]]) -> bool:
    """A further line of headings has no digits, and stands under more than the text columns."""
    if line.ruled or any(map(str.isdigit, line.text)):
        return False
    texts = [
        spans[column.name]
        for column in table.columns
        if column.type == "text" and not column.ignore and column.name in spans
    ]
    return not all(any(x0 < phrase[-1].x1 and phrase[0].x0 < x1 for x0, x1 in texts) for phrase in line.phrases)


def _widen(
    spans: dict[str, tuple[float, float]], block: Sequence[Line], claims: dict[str, Pieces]
) -> list[Phrase] | None:
    """Stretch each heading over the unquoted words of its phrase. Gives the phrases that no heading touches."""
    loose = []
    letters = 0
    for index, line in enumerate(block):
        here = [(name, words) for name, pieces in claims.items() for at, words in pieces if at == index]
        for phrase in line.phrases:
            inside = sorted(
                (words[0].x0, words[-1].x1, name)
                for name, words in here
                if words[0].x0 < phrase[-1].x1 and phrase[0].x0 < words[-1].x1
            )
            if not inside:
                loose.append(phrase)
                continue
            letters += _letters(phrase)
            for word in phrase if phrase[0].size else ():
                if not any(x0 < word.x1 and word.x0 < x1 for x0, x1, _ in inside):
                    name = next((name for x0, _, name in reversed(inside) if x0 < word.x0), inside[0][2])
                    spans[name] = min(spans[name][0], word.x0), max(spans[name][1], word.x1)
    return loose if _quoted(claims) >= MIN_QUOTED * letters else None


def _quoted(claims: dict[str, Pieces]) -> int:
    return sum(_letters(words) for pieces in claims.values() for _, words in pieces)


def _letters(words: Sequence[Word]) -> int:
    return sum(char.isalnum() for word in words for char in word.text)
