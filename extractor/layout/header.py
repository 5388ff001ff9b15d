"""Find a table's header, and measure the bands of its columns from it."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import permutations
from math import inf
from typing import NamedTuple

from ..notation.types import Notation
from ..reading.page import Word
from ..templating.labels import ELLIPSIS, Label, Regex, quoted, squeeze
from ..templating.model import Column, Table
from .bands import Band, Bands
from .lines import Line, Phrase, box_of, gap_between, text_of

MAX_LINES = 6
"""A header has at most this many lines."""
LINE_GAP = 0.75
"""The lines of one header are less than this many text heights apart."""
MIN_QUOTED = 0.6
"""The headings must make up this share of their phrases' letters, or the line is prose that uses the same words."""
_MONEY = re.compile(r"(?<![\d.,])\d[\d']*(?:[.,]\d{3})*[.,]\d\d(?![\d.,])(?! ?%)")
"""A line with an amount is a row or a summary, never a line of headings."""
_TOUCH = 1e-6


class Header(NamedTuple):
    bands: list[Band]
    """Each column that has a heading has a band. A printed heading that no column names gets an ignored band."""
    lines: int
    """The header takes this many lines."""
    unnamed: list[Phrase]
    """These printed headings belong to no column of the template."""


def first_words_label(table: Table) -> Label:
    """Return a label that matches the first word of any heading. A header's first line must hold it."""
    headings = [heading for column in table.columns for heading in column.headings]
    return Label([heading.split()[0] if isinstance(heading, str) else heading for heading in headings])


def rarest_words_label(table: Table, squeezed: str) -> Label:
    """Return a label that one of a header's lines must hold, and that stands as seldom as may be in this text."""

    def count(word: str | Regex) -> float:
        return squeezed.count(word) if isinstance(word, str) else inf

    required = [column.headings for column in table.columns if column.headings and not column.optional]
    words = [[min(_words(heading), key=count, default=heading) for heading in headings] for headings in required]
    return Label(min(words, key=lambda own: sum(map(count, own)), default=()))


def may_hold_header(table: Table, lines: Sequence[Line]) -> bool:
    """Return whether the lines hold the words of every required heading. This quick test rules out most lines."""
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


HeaderCache = dict[tuple[str, tuple[tuple[Phrase, ...], ...]], Header | None]
"""This holds the headers measured so far, because most pages repeat one word for word and in the same place."""


def find_header(table: Table, lines: Sequence[Line], known: HeaderCache) -> Header | None:
    """Return the header that begins at the first of these lines, or None."""
    block = _adjacent_lines(lines)
    key = table.name, tuple(line.phrases for line in block)
    if key not in known:
        known[key] = _measure_header(table, block)
    return known[key]


def _measure_header(table: Table, block: Sequence[Line]) -> Header | None:
    matched = _match_headings(table.columns, block)
    if _missing_columns(table, matched):
        return None
    used = [index for pieces in matched.values() for index, _ in pieces]
    if min(used) > 0:
        return None
    count = max(used) + 1
    # A label such as "Description:" just above the header is no part of it.
    if count > 1 and _count_matched_letters(_match_headings(table.columns, block[1:])) >= _count_matched_letters(
        matched
    ):
        return None
    spans = {name: _span(pieces, matched) for name, pieces in matched.items()}
    if any(x0 < (left + right) / 2 < x1 for (x0, x1), (left, right) in permutations(spans.values(), 2)):
        return None
    while count < len(block) and _continues_header(block[count], table, spans):
        count += 1
    loose = _widen(spans, block[:count], matched)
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
    """Return the line that is most like the start of a header, with the headings that it lacks.

    Return None if no line has at least half of the headings.
    """
    misses = []
    for table in tables:
        label = first_words_label(table)
        for at, line in enumerate(lines):
            matched = (
                _match_headings(table.columns, _adjacent_lines(lines[at : at + MAX_LINES])) if line.has(label) else {}
            )
            if len(matched) >= max(len(lacking := _missing_columns(table, matched)), 2):
                misses.append((line, [Label(column.headings) for column in lacking]))
    return min(misses, key=lambda miss: len(miss[1]), default=None)


def bands_of(table: Table, header: Header | None, fit: tuple[float, float], notation: Notation) -> Bands:
    """Return the header's bands together with the table's fixed ones, which are scaled and shifted by `fit`."""
    scale, shift = fit
    fixed = [
        Band(column, column.x[0] * scale + shift, column.x[1] * scale + shift) for column in table.columns if column.x
    ]
    return Bands([*(header.bands if header else ()), *fixed], notation)


def fit_anchors(anchors: Sequence[tuple[Label, float]], lines: Sequence[Line]) -> tuple[float, float] | None:
    """Return the scale and shift that map the template's x positions to this page's, or None if it has no anchor.

    A single anchor gives only a shift.
    """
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


HeadingParts = list[tuple[int, Phrase]]
"""A heading is held as its words on each line that it takes, with that line's index in the header."""


@cache
def _words(heading: str | Regex) -> list[str]:
    return [squeeze(word.removesuffix(ELLIPSIS)) for word in heading.split()] if isinstance(heading, str) else []


def _adjacent_lines(lines: Sequence[Line]) -> list[Line]:
    """Return as many of the first lines as could form one header: they are close together and hold no amount."""
    block: list[Line] = []
    for line in lines[:MAX_LINES]:
        apart = block and (line.page is not block[0].page or gap_between(block[-1], line) > LINE_GAP)
        if apart or _MONEY.search(line.text):
            break
        block.append(line)
    return block


def _missing_columns(table: Table, matched: dict[str, HeadingParts]) -> list[Column]:
    return [
        column for column in table.columns if column.headings and not column.optional and column.name not in matched
    ]


def _match_headings(columns: Sequence[Column], block: Sequence[Line]) -> dict[str, HeadingParts]:
    """Return where each column's heading stands, by column name.

    Longer headings are matched first, so that Date does not take part of Value date. Equal ones go from left to right.
    """
    wanted = [(column, heading) for column in columns for heading in column.headings]
    wanted.sort(key=lambda pair: -len(pair[1] if isinstance(pair[1], str) else pair[1].source))
    matched: dict[str, HeadingParts] = {}
    for column, heading in wanted:
        if column.name in matched:
            continue
        free = [
            (not whole, pieces[0][0] if whole else 0, pieces[0][1][0].x0, pieces)
            for pieces, whole in _find_heading(heading, block, 0, None)
            if not any(_collide(pieces, other) or _collide(other, pieces) for other in matched.values())
        ]
        if free:
            repeated = sum(heading in other.headings for other in columns) > 1
            matched[column.name] = min(free, key=lambda place: place[2] if repeated else place[:3])[3]
    return matched


def _find_heading(
    heading: str | Regex, block: Sequence[Line], first: int, under: tuple[float, float] | None
) -> Iterator[tuple[HeadingParts, bool]]:
    """Yield each place where the heading stands, on one line or stacked, and whether it fills its phrase there."""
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
                for pieces, _ in _find_heading(rest, block, index + 1, (x0, x1)):
                    yield [(index, match.words), *pieces], whole


def _collide(pieces: HeadingParts, other: HeadingParts) -> bool:
    """Return whether the first heading's lowest line overlaps the other heading. They may share an upper line."""
    index, words = pieces[-1]
    x0, x1 = words[0].x0 + _TOUCH, words[-1].x1 - _TOUCH
    return any(at == index and taken[0].x0 < x1 and x0 < taken[-1].x1 for at, taken in other)


def _span(pieces: HeadingParts, matched: dict[str, HeadingParts]) -> tuple[float, float]:
    """Return a heading's left and right edge, leaving out any line that it shares with other headings."""
    shared = [piece for other in matched.values() if other is not pieces for piece in other]
    words = [word for piece in pieces if piece not in shared for word in piece[1]]
    box = box_of(words if words[0].size else pieces[-1][1])
    return box[0], box[2]


def _continues_header(line: Line, table: Table, spans: dict[str, tuple[float, float]]) -> bool:
    """Return whether the line is more of the header: it has no digits, and is not only under text columns."""
    if line.ruled or any(map(str.isdigit, line.text)):
        return False
    texts = [
        spans[column.name]
        for column in table.columns
        if column.type == "text" and not column.ignore and column.name in spans
    ]
    return not all(any(x0 < phrase[-1].x1 and phrase[0].x0 < x1 for x0, x1 in texts) for phrase in line.phrases)


def _widen(
    spans: dict[str, tuple[float, float]], block: Sequence[Line], matched: dict[str, HeadingParts]
) -> list[Phrase] | None:
    """Stretch each span over the other words of its heading's phrase, and return the phrases that hold no heading.

    Return None if the headings are too small a part of their phrases for this to be a header.
    """
    loose = []
    letters = 0
    for index, line in enumerate(block):
        here = [(name, words) for name, pieces in matched.items() for at, words in pieces if at == index]
        for phrase in line.phrases:
            inside = sorted(
                (words[0].x0, words[-1].x1, name)
                for name, words in here
                if words[0].x0 < phrase[-1].x1 and phrase[0].x0 < words[-1].x1
            )
            if not inside:
                loose.append(phrase)
                continue
            letters += _count_letters(phrase)
            for word in phrase if phrase[0].size else ():
                if not any(x0 < word.x1 and word.x0 < x1 for x0, x1, _ in inside):
                    name = next((name for x0, _, name in reversed(inside) if x0 < word.x0), inside[0][2])
                    spans[name] = min(spans[name][0], word.x0), max(spans[name][1], word.x1)
    return loose if _count_matched_letters(matched) >= MIN_QUOTED * letters else None


def _count_matched_letters(matched: dict[str, HeadingParts]) -> int:
    return sum(_count_letters(words) for pieces in matched.values() for _, words in pieces)


def _count_letters(words: Sequence[Word]) -> int:
    return sum(char.isalnum() for word in words for char in word.text)
