"""Say which row each line of text in a table belongs to, if any: the one above it, or the one below."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, groupby

from ..judgement.looks import FAR, mean
from ..judgement.pieces import Piece
from ..judgement.trees import Odds
from .headers import span_of
from .movements import Movement
from .row_text import TableText, TextLine

HABIT_LINES, HABIT_WEIGHT = 6, 0.1
"""Where this many lines are set alike and are mostly rows' text, each is so much less likely to be nobody's."""
HALF_A_LINE = 0.6
"""In text heights."""
MOST_ROWS = 0.9
"""A cell of two lines is the table's habit if this share of the rows has one."""
_RULE = re.compile(r"[-=_*]{12,}")
"""A printer that draws no lines parts a table from its head with a row of dashes."""
_WORD = re.compile(r"[^\W\d_]{3}|[\u0900-\ud7af]")


def share_out(table: TableText, odds: Sequence[Odds]) -> tuple[dict[Movement, list[Piece]], list[TextLine]]:
    """Return each row's text from top to bottom, and the lines among the rows that are nobody's."""
    lines = [line for gap in table.gaps for line in gap]
    owners = list(_Owners(table).of_all(odds))
    texts = {row: list(pieces) for row, pieces in table.own.items()}
    for line, owner in zip(lines, owners, strict=True):
        if owner:
            texts[owner] += line.pieces
    aside = []
    for line in (line for line, owner in zip(lines, owners, strict=True) if not owner and line.at not in table.closed):
        if row := _row_without_words(line, texts):
            texts[row] += line.pieces
        elif line.above and line.below and line.above.figure.page == line.below.figure.page:
            aside.append(line)
    return {row: sorted(pieces, key=lambda piece: piece.at) for row, pieces in texts.items()}, aside


def _row_without_words(line: TextLine, texts: Mapping[Movement, Sequence[Piece]]) -> Movement | None:
    """Return the row just under a line that nobody claims, if the line has the words which that row lacks."""
    row, first = line.below, line.pieces[0]
    if row is None or row.at != line.at + 1 or _has_words(texts[row]) or not _has_words(line.pieces):
        return None
    is_close = row.figure.page == first.page and row.figure.middle - first.middle < 1.6 * first.height
    return (
        row if is_close and not any(piece.overlap(row.figure.x0, row.figure.x1) > 0 for piece in line.pieces) else None
    )


def _is_above_the_header(line: TextLine) -> bool:
    row = line.below
    if row is None or row.section.header is None or line.pieces[0].page != row.figure.page:
        return False
    return line.at < row.section.header.lines.start < row.at


def _level_row(line: TextLine) -> Movement | None:
    first = line.pieces[0]
    rows = (row for row in (line.above, line.below) if row and row.figure.page == first.page)
    return next((row for row in rows if abs(row.figure.middle - first.middle) < HALF_A_LINE * first.height), None)


def _has_words(pieces: Sequence[Piece]) -> bool:
    return any(piece.is_text and _WORD.search(piece.text) for piece in pieces)


class _Owners:
    def __init__(self, table: TableText) -> None:
        self._table = table
        self._indents = {line.at: round(line.pieces[0].x0) for gap in table.gaps for line in gap}
        self._wordless = {row for row, own in table.own.items() if not _has_words(own)}
        self._level_rows: dict[int, set[Movement]] = defaultdict(set)
        for line in (line for gap in table.gaps for line in gap):
            self._level_rows[self._indents[line.at]].update(filter(None, [_level_row(line)]))

    def of_all(self, odds: Sequence[Odds]) -> Iterator[Movement | None]:
        scores = iter(self._like_their_kind(odds))
        for gap in self._table.gaps:
            for _, group in groupby(gap, lambda line: line[1:]):
                lines = list(group)
                yield from self._owners(lines, [next(scores) for _ in lines])

    def _like_their_kind(self, odds: Sequence[Odds]) -> Iterator[Odds]:
        """Move each line's odds towards those of the lines that are set like it, since a table keeps its habits."""
        kinds = []
        for gap in self._table.gaps:
            for _, lines in groupby(gap, lambda line: line[1:]):
                own = list(lines)
                above, below = own[0][1:]
                spaces = self._table.spaces(above.figure if above else None, own, below.figure if below else None)
                for line, space in zip(own, spaces, strict=False):
                    first = line.pieces[0]
                    kinds.append((round(first.x0), round(first.height, 1), round(space, 1)) if space < FAR else None)
        indents = {round(piece.x0) for pieces in self._table.own.values() for piece in pieces}
        nobodys: dict[object, list[float]] = defaultdict(list)
        for kind, scores in zip(kinds, odds, strict=True):
            nobodys[kind].append(scores["none"])
        lines_in_order = [line for gap in self._table.gaps for line in gap]
        for kind, scores in zip(kinds, odds, strict=True):
            alike = nobodys[kind]
            count = len(self._table.rows)
            if kind and kind[0] in indents and count > 1 and len(alike) % count == 0:  # Every row has as many.
                is_under = lines_in_order[kinds.index(kind)].above is not None
                yield {"above": 1.0, "below": 0.0, "none": 0.0} if is_under else scores | {"none": 0.0}
            elif kind and kind[2] < 1 and len(alike) >= HABIT_LINES and mean(alike) < 0.25:
                yield scores | {"none": scores["none"] * HABIT_WEIGHT}
            else:
                yield scores

    def _begins_row_below(self, line: TextLine) -> bool:
        """Return whether a line has the date of the row below, and text that lines up with that row's."""
        row = line.below
        if row is None or line.at in self._table.closed or all(piece.at != line.at for piece in self._table.cells[row]):
            return False
        return any(abs(piece.x0 - line.pieces[0].x0) < 1 for piece in self._table.own[row])

    def _level_neighbour(self, line: TextLine) -> Movement | None:
        """Return the row that is only half a line from this text, if nearly every row has such a cell of two lines."""
        is_a_habit = len(self._level_rows[self._indents[line.at]]) >= max(MOST_ROWS * len(self._table.rows), 2)
        return _level_row(line) if is_a_habit and line.at not in self._table.closed else None

    def _wordless_neighbour(self, line: TextLine) -> Movement | None:
        """Return the row next to a line, if it has no words on its own line although most do. Its text is centred."""
        span = span_of(line.pieces)
        rows = [row for row in (line.above, line.below) if row]
        wordless = [
            row
            for row in rows
            if row in self._wordless and all(one.overlap(*span) <= 0 for one in self._table.own[row])
        ]
        next_to = [row for row in wordless if abs(row.at - line.at) == 1]
        if len(next_to) != 1 or line.at in self._table.closed:
            return None
        mirror = 2 * next_to[0].at - line.at
        is_centred = 2 * len(self._wordless) < len(self._table.rows) and self._indents.get(mirror) == round(span[0])
        return next_to[0] if is_centred or len(wordless) < len(rows) else None

    def _owners(self, lines: Sequence[TextLine], odds: Sequence[Odds]) -> Iterator[Movement | None]:
        """The row above has its lines before the row below has any, so only the place of that change is chosen."""
        last_rule = max((line.at for line in lines if _RULE.fullmatch(line.pieces[0].text)), default=-1)

        def best(line: TextLine, scores: Odds, side: str) -> tuple[float, Movement | None]:
            row = getattr(line, side)
            if side == "below" and (_is_above_the_header(line) or line.at <= last_rule):
                return math.log(scores["none"] + 1e-9), None
            if self._begins_row_below(line):
                return (0, row) if side == "below" else (math.log(1e-9), None)
            if owner := self._level_neighbour(line) or self._wordless_neighbour(line):
                return (0, row) if row is owner else (math.log(1e-9), None)
            is_own = row and line.at not in self._table.closed and scores[side] > scores["none"]
            return (math.log(scores[side]), row) if is_own else (math.log(scores["none"] + 1e-9), None)

        uppers, lowers = ([best(*each, side) for each in zip(lines, odds, strict=True)] for side in ("above", "below"))
        gains = list(
            accumulate((upper[0] - lower[0] for upper, lower in zip(uppers, lowers, strict=True)), initial=0.0)
        )
        change = gains.index(max(gains))
        owners = [row for _, row in (*uppers[:change], *lowers[change:])]
        # A row's text has no holes: a line between the row and one of its own lines on that page is its own too.
        for side, indexes in (("above", range(change - 1, -1, -1)), ("below", range(change, len(lines)))):
            is_inside = False
            for index in indexes:
                row, line = getattr(lines[index], side), lines[index]
                if row and line.pieces[0].page == row.figure.page:
                    is_inside = line.at not in self._table.closed and (is_inside or owners[index] is row)
                    owners[index] = row if is_inside else owners[index]
        return iter(owners)
