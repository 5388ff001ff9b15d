"""Find the lines of text between a table's rows, with the features that say whose each one is."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from ..judgement.alignment import TEXT_EDGES, columns_of
from ..judgement.looks import FAR, capitals, mean, tagged
from ..judgement.pieces import Piece
from ..judgement.sheet import Sheet, has_letters, wording
from ..judgement.trees import Features
from .headers import Header, Span, overlap, span_of
from .movements import Movement

OWNERS = ("none", "above", "below")
REACH = 14
"""A row's text is within this many lines of its amount, or of the header on the page where it goes on."""
FILLED_SHARE = 0.5
"""With no heading, text outside the rows' figures and dates is the table's only if this share of the rows has it."""


class TextLine(NamedTuple):
    """These are the pieces of a line that lie within its table, between two rows."""

    pieces: list[Piece]
    above: Movement | None
    below: Movement | None

    @property
    def at(self) -> int:
        return self.pieces[0].at


class TableText:
    """`cells` are each row's pieces that have a role, and `closed` are the lines that can be no row's text."""

    def __init__(
        self, sheet: Sheet, rows: Sequence[Movement], cells: Mapping[Movement, Sequence[Piece]], closed: set[int]
    ) -> None:
        self._sheet, self.rows, self.cells, self.closed = sheet, rows, cells, closed
        self._taken = {piece for own in cells.values() for piece in own}
        self._spans = self._table_spans()
        self.own = {row: self._inside(row, row.at) for row in rows}
        """These are the other pieces on each row's own line."""
        self.gaps = [list(self._lines_between(*pair)) for pair in pairwise([None, *rows, None])]

    def _table_spans(self) -> dict[Movement, Span]:
        tables: dict[tuple[Header | None, Span], list[Movement]] = defaultdict(list)
        for row in self.rows:
            tables[row.section.header, row.lane].append(row)
        return {
            row: span for (header, _), rows in tables.items() for span in [self._span(rows, header)] for row in rows
        }

    def _span(self, rows: Sequence[Movement], header: Header | None) -> Span:
        """Return the width of a table, which leaves out any panel beside it."""
        sheet = self._sheet
        spans = [span_of([piece for row in rows for piece in self.cells[row]])]
        lines = sorted({at for row in rows for at in (row.at - 1, row.at, row.at + 1) if 0 <= at < len(sheet.lines)})
        near = [piece for at in lines if not header or at not in header.lines for piece in rows[0].beside(sheet, at)]
        for heading in header.headings if header else ():
            under = [piece for piece in near if piece.overlap(*heading.span) > 0]
            is_level = any(piece.at == header.lines[0] or piece.at == header.lines[-1] for piece in heading.pieces)  # type: ignore[union-attr]
            is_known = sheet.meaning(heading.text).has("description", "reference")
            if (is_level and len(under) >= 0.3 * len(rows)) or is_known or len(header.lines) > 2:  # type: ignore[union-attr]
                spans.append(heading.span)
        own = [piece for row in rows for piece in row.beside(sheet)]
        for column in columns_of(own, TEXT_EDGES, sheet.slack):
            is_headed = header is None or header.over(span_of(column), 3 * sheet.height) or column[0].x0 < spans[0][0]
            if len(column) >= FILLED_SHARE * len(rows) and is_headed:
                spans.append(span_of(column))
        return min(left for left, _ in spans) - sheet.height, max(right for _, right in spans) + sheet.height / 2

    def _inside(self, row: Movement, at: int) -> list[Piece]:
        found: list[Piece] = []
        for piece in row.beside(self._sheet, at):
            runs_on = bool(found) and not piece.starts_phrase
            if piece not in self._taken and (runs_on or piece.overlap(*self._spans[row]) > 0):
                found.append(piece)
        return found

    def _lines_between(self, above: Movement | None, below: Movement | None) -> Iterator[TextLine]:
        count = len(self._sheet.lines)
        parts: list[tuple[Movement | None, Movement | None, range]]
        if above and below and above.at < below.at and above.lane == below.lane:
            parts = [(above, below, range(above.at + 1, below.at))]
        else:
            parts = [(above, None, range(above.at + 1, count))] if above else []
            parts += [(None, below, range(max(below.at - REACH, 0), below.at))] if below else []
        for upper, lower, lines in parts:
            near = [at for at in lines[:REACH] if upper] + [
                at for at in lines[REACH if upper else 0 :][-REACH:] if lower
            ]
            for at in near:
                row = lower if lower and self._sheet.lines[at].page.number == lower.figure.page else upper or lower
                if row and (pieces := self._inside(row, at)):
                    yield TextLine(pieces, upper, lower)

    def features(self) -> list[Features]:
        """Return the features of every line between the rows, in order."""
        sheet = self._sheet
        texts = [piece for pieces in self.own.values() for piece in pieces if piece.starts_phrase]
        loose = [line.pieces[0] for gap in self.gaps for line in gap]
        habits = self._habits()
        aligned: dict[Piece, Features] = {}
        own = set(texts)
        for column in columns_of([*texts, *loose], TEXT_EDGES, sheet.slack):
            on_rows = sum(piece in own for piece in column)
            shares = {
                "aligned with rows": on_rows / len(self.rows),
                "aligned with lines": (len(column) - on_rows) / len(self.rows),
            }
            aligned |= dict.fromkeys(column, shares)
        usual_capitals = mean(capitals(piece.text) for piece in texts if has_letters(piece))
        heights = Counter(round(piece.height) for piece in loose)
        return [
            {
                **habits,
                **aligned[line.pieces[0]],
                **self._own_features(line, usual_capitals),
                **self._place_features(gap, index),
                "lines of its size": heights[round(line.pieces[0].height)] / len(self.rows),
            }
            for gap in self.gaps
            for index, line in enumerate(gap)
        ]

    def _habits(self) -> Features:
        """Return how the table's rows are usually set."""
        before, after, tight = [], [], []
        for gap, (above, below) in zip(self.gaps[1:-1], pairwise(self.rows), strict=True):
            if above.section is below.section:
                spaces = self.spaces(above.figure, gap, below.figure)
                after.append(spaces[0] < max(spaces) - 0.12)
                before.append(spaces[-1] < max(spaces) - 0.12)
                tight += [] if gap else spaces
        return {
            "lines over first row": self._lines_of_text(self.gaps[0][::-1], self.rows[0]),
            "lines under last row": self._lines_of_text(self.gaps[-1], self.rows[-1]),
            "rows with text close below": mean(after),
            "rows with text close above": mean(before),
            "space between bare rows": statistics.median(tight) if tight else -FAR,
            "bare rows": len(tight) / len(self.rows),
            "rows with no text": mean(not any(map(has_letters, own)) for own in self.own.values()),
            "rows dated above": mean(any(piece.at < row.at for piece in cells) for row, cells in self.cells.items()),
            "rows with cells below": mean(
                any(piece.at > row.at for piece in cells) for row, cells in self.cells.items()
            ),
        }

    def _lines_of_text(self, lines: Sequence[TextLine], row: Movement) -> int:
        """Count the lines next to an outermost row that are set like those between the rows. They can be only its."""
        indents = {round(line.pieces[0].x0) for gap in self.gaps[1:-1] for line in gap}
        near = takewhile(lambda line: line.at not in self.closed and round(line.pieces[0].x0) in indents, lines[:3])
        return sum(abs(line.at - row.at) <= 3 for line in near)

    def spaces(self, above: Piece | None, gap: Sequence[TextLine], below: Piece | None) -> list[float]:
        """Return the space over each line of a gap, and then that over the row below it."""
        pieces = [above, *(line.pieces[0] for line in gap), below]
        return [
            (lower.words[0].top - upper.words[0].bottom) / self._sheet.height
            if upper and lower and upper.page == lower.page and upper.at < lower.at
            else FAR
            for upper, lower in pairwise(pieces)
        ]

    def _own_features(self, line: TextLine, usual_capitals: float) -> Features:
        sheet, pieces = self._sheet, line.pieces
        text, row = " ".join(piece.text for piece in pieces), line.above or line.below
        assert row
        page, span = sheet.lines[line.at].page, self._spans[row]
        return {
            **tagged("text", sheet, text),
            "is closed": line.at in self.closed,
            "pieces": sum(piece.starts_phrase for piece in pieces),
            "words": len(text.split()),
            "has letters": any(map(has_letters, pieces)),
            "has digits": any(map(str.isdigit, text)),
            "has figure alone": any(piece.number and piece.is_alone for piece in pieces),
            "has date cell": any(piece in self._taken for piece in row.beside(sheet, line.at)),
            "begins with date": bool(pieces[0].formats),
            "ends sentence": text.endswith("."),
            "capitals": capitals(text) - usual_capitals,
            "type size": pieces[0].height / row.figure.height,
            "indent": (pieces[0].x0 - span[0]) / sheet.height,
            "width": (pieces[-1].x1 - pieces[0].x0) / (span[1] - span[0]),
            "reaches amounts": any(piece.overlap(row.figure.x0, row.figure.x1) > 0 for piece in pieces),
            "down": pieces[0].middle / page.height,
            "wording repeats a page": sheet.wordings[wording(sheet.lines[line.at])] / len(sheet.page_numbers),
        }

    def _place_features(self, gap: Sequence[TextLine], index: int) -> Features:
        line = gap[index]
        own = [each for each in gap if each[1:] == line[1:]]
        index = own.index(line)
        spaces = self.spaces(line.above.figure if line.above else None, own, line.below.figure if line.below else None)
        upward, downward = spaces[: index + 1], spaces[index + 1 :]
        features: Features = {
            "space above": upward[-1],
            "space below": downward[0],
            "space above less below": upward[-1] - downward[0],
            "widest above less below": max(upward) - max(downward),
            "are in one section": bool(line.above and line.below and line.above.section is line.below.section),
        }
        sides = (("above", line.above, upward, own[:index]), ("below", line.below, downward, own[index + 1 :]))
        for side, row, passed, others in sides:
            features |= {f"widest {side}": max(passed), f"lines to row {side}": len(passed) if row else FAR}
            features[f"closed lines {side}"] = sum(other.at in self.closed for other in others)
            features[f"indents {side}"] = sum(abs(other.pieces[0].x0 - line.pieces[0].x0) > 3 for other in others)
            if row:
                texts = [piece for piece in self.own[row] if has_letters(piece)]
                features |= {
                    f"row {side} is on its page": row.figure.page == line.pieces[0].page,
                    f"distance to row {side}": abs(row.figure.middle - line.pieces[0].middle) / self._sheet.height,
                    f"row {side} words": sum(len(piece.words) for piece in texts),
                    f"row {side} indent": min((abs(piece.x0 - line.pieces[0].x0) for piece in texts), default=FAR),
                    f"row {side} overlaps": any(
                        overlap(span_of(line.pieces), (each.x0, each.x1)) > 0 for each in texts
                    ),
                    f"row {side} reaches it": min(each.at for each in self.cells[row])
                    <= line.at
                    <= max(each.at for each in self.cells[row]),
                    f"row {side} other space": self._space_beyond(row, 1 if side == "below" else -1),
                }
        return features

    def _space_beyond(self, row: Movement, step: int) -> float:
        """Return the space on a row's far side, which mirrors the near side's where its text is centred."""
        gap = self._sheet.gap_above(row.at + (step > 0))
        return FAR if gap is None else gap


def closed_lines(rows: Sequence[Movement], sums: Sequence[Piece]) -> set[int]:
    """Return the lines that can be no row's text: the headers, and those of these balances and totals."""
    headers = {row.section.header for row in rows}
    return {at for header in headers if header for at in header.lines} | {figure.at for figure in sums}
