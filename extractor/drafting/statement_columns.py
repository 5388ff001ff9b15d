"""Name the columns of a statement's table: which date is the booking date, and which column is money out."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ..layout.alignment import Span, column_of, overlap
from ..relations.chains import sign_word
from ..relations.dated_tables import TableLine
from ..relations.pieces import Piece
from ..relations.sections import Section
from ..template.build import Json
from .columns import Heading, TypedColumn, column_drafts, find_headings
from .dates import DateReader
from .example import Example
from .questions import Answers, Question

SAMPLE_ROWS = 200
"""So many rows show where a table's columns lie."""


class StatementColumns:
    """These are the columns of one printed table. `sections` are those of its sections that hold rows."""

    def __init__(self, example: Example, answers: Answers, sections: Sequence[Section]) -> None:
        self._example, self._answers = example, answers
        self._table, self._roles = sections[0].table, sections[0].roles
        self._all_rows = [row for section in sections for row in section.rows]
        self._rows = [row for row in self._all_rows[:SAMPLE_ROWS] if not row.zone]
        used = {at: sign for at, sign in self._roles.amounts.items() if any(at in row.money for row in self._all_rows)}
        # Where one column holds money in and out, a second that no row fills is only a stray figure's.
        if len(used) == 1 and len({self._roles.value(cell) < 0 for cell in self._cells(*used)}) > 1:
            self._roles = replace(self._roles, amounts=used)
        dated = [row for row in self._rows if row.dates]
        # A date that is printed once a day may be on few rows, but it is on the first.
        self._dates = [
            at
            for at in range(len(self._table.dates))
            if at in dated[0].dates or 2 * sum(at in row.dates for row in dated) >= len(dated)
        ]
        self._find_headings()
        if (balance := self._broken_balance()) is not None:
            self._roles = replace(self._roles, balance=balance)
            self._find_headings()

    def _find_headings(self) -> None:
        self._money = sorted(at for at in (*self._roles.amounts, self._roles.balance) if at is not None)
        spans = [self._span(at, is_date=True) for at in self._dates] + [self._span(at) for at in self._money]
        spans += filter(None, [self._roles.sign_column])
        self._texts = self._text_pieces(spans)
        width = self._table.zones[1] + self._table.header[0].pieces[0].x0 if len(self._table.zones) > 1 else None
        found = find_headings(self._example, self._table.header, spans, self._texts, before=width)
        self._spans, self._headings, self._others = spans, found.typed, found.others

    def _broken_balance(self) -> int | None:
        """Return a column that is headed as the balance and does not follow the rows. The draft must fail on it."""
        headings = [each for each in self._others if self._example.meaning(each.text).within("balance")]
        unused = {at for row in self._rows for at in row.money} - set(self._money)
        headed = [at for at in sorted(unused) if any(overlap(each.span, self._span(at)) > 0 for each in headings)]
        return headed[-1] if headed and self._roles.balance is None else None

    @property
    def date_pieces(self) -> list[Piece]:
        return [row.dates[at] for row in self._all_rows for at in self._dates if at in row.dates]

    @property
    def sign_words(self) -> list[str]:
        column = self._roles.sign_column
        return sorted({sign_word(row, column) for row in self._rows} - {""}) if column else []

    def booking_dates(self, reader: DateReader) -> list[Piece]:
        at = self._dates[self._booking(reader)]
        return [row.dates[at] for row in self._all_rows if at in row.dates]

    def drafts(self, reader: DateReader, card: bool, sign: int) -> list[Json]:
        """Return the ways to write the columns. `sign` is the one that all the sections share, or else 1."""
        others = list(self._others)
        typed = [*self._date_columns(reader), *self._money_columns(card, -sign if card else sign, others)]
        return list(column_drafts(self._example, "statement", typed, others, self._texts))

    def _span(self, column: int, is_date: bool = False) -> Span:
        """Return where the rows' own cells lie. A column in which only figures stand keeps its width."""
        cells = [(row, (row.dates if is_date else row.money).get(column)) for row in self._rows]
        spans = [row.block.move(cell.span) for row, cell in cells if cell]
        spans = spans or [(self._table.dates if is_date else self._table.money)[column]]
        return min(x0 for x0, _ in spans), max(x1 for _, x1 in spans)

    def _text_pieces(self, typed: Sequence[Span]) -> list[Piece]:
        """Return what else stands on the rows' lines, moved to where it would lie on the table's first page."""
        found = []
        right = self._table.dates[0][0] + self._table.zones[1] - 1 if len(self._table.zones) > 1 else float("inf")
        for row in self._rows:
            own = {*(row.dates.get(at) for at in self._dates), *(row.money.get(at) for at in self._money)}
            first = min(piece.at for piece in own if piece)
            lines = self._example.lines[first : row.line.at + 1]
            if not any(line.texts for line in lines):  # The description is centred on the amount.
                lines = [line for line in self._example.lines[first - 1 : first + 2] if not line.money]
            for piece in (piece for line in lines for piece in line.pieces if piece not in own):
                x0, x1 = row.block.move(piece.span)
                inside = (at := column_of(typed, (x0, x1))) is not None and typed[at][0] - 1 <= x0
                if not inside and x0 < right:
                    found.append(Piece(piece.text, x0, x1, piece.at, piece.first, piece.last))
        return found

    def _date_columns(self, reader: DateReader) -> list[TypedColumn]:
        booking = self._booking(reader)
        columns: list[TypedColumn] = []
        for index, at in enumerate(self._dates):
            meaning = self._example.meaning((self._headings[index] or Heading("", (0, 0))).text)
            keys: Json = {}
            if index == booking:
                name = "date"
                keys = {"inherit": True} if any(at not in row.dates for row in self._all_rows) else {}
            elif meaning.has("value") and all(column.name != "value_date" for column in columns):
                name = "value_date"
            else:
                taken = any(column.name == "other_date" for column in columns)
                name, keys = f"other_date_{index + 1}" if taken else "other_date", {"type": "date"}
            columns.append(TypedColumn(name, self._spans[index], self._headings[index], keys))
        return columns

    def _booking(self, reader: DateReader) -> int:
        """Return the index of the booking date among the dates: by the headings, by the rows' order, or by asking."""
        first = next(row for row in self._rows if row.dates)
        if len(dating_it := [at for at, column in enumerate(self._dates) if column in first.dates]) == 1:
            return dating_it[0]
        if said := self._answers.given.get("--booking-date"):
            return int(said == "second")
        meanings = [self._example.meaning(each.text if each else "") for each in self._headings[: len(self._dates)]]
        ranks = [2 * each.has("booking") - each.has("deal") - 2 * each.has("value") for each in meanings]
        best = [at for at, rank in enumerate(ranks) if rank == max(ranks)]
        ordered = [at for at in best if self._is_in_order(reader, self._dates[at])]
        if len(best) == 1 or len(ordered) == 1:
            return (best if len(best) == 1 else ordered)[0]
        doubt = "the rows have two dates, and the headings do not say which is the booking date."
        choices = {"first": "the left column", "second": "the right column"}
        return int(self._answers.to(Question("--booking-date", doubt, choices)) == "second")

    def _is_in_order(self, reader: DateReader, column: int) -> bool:
        dates = filter(None, (reader.read(row.dates[column]) for row in self._rows if column in row.dates))
        steps = {(later.month * 31 + later.day - one.month * 31 - one.day) % 372 for one, later in pairwise(dates)}
        return len({step < 186 for step in steps - {0}}) < 2

    def _money_columns(self, card: bool, turn: int, others: list[Heading]) -> list[TypedColumn]:
        """`turn` takes a row's effect on the printed balance to the holder's view. Used headings leave `others`."""
        places = dict(
            zip(self._money, list(zip(self._spans, self._headings, strict=True))[len(self._dates) :], strict=False)
        )
        columns = [TypedColumn("balance", *places[at]) for at in self._money if at == self._roles.balance]
        factors = {at: turn * sign for at, sign in self._roles.amounts.items()}
        if not card and len(self._all_rows) == 1:  # One row cannot show that a minus means money in.
            factors = {at: 1 if self._usual_sign(at) < 0 else factor for at, factor in factors.items()}
        ways = {at: factor * self._usual_sign(at) for at, factor in factors.items()}
        (first, factor), *_ = factors.items()
        span, heading = places[first]
        if len(factors) == 2 and (len(set(factors.values())) == 2 or all(places[at][1] for at in factors)):
            names = dict(zip(sorted(factors, key=ways.__getitem__), ("debit", "credit"), strict=True))
            return columns + [
                TypedColumn(names[at], *places[at], _negate(factors[at], names[at] == "debit")) for at in names
            ]
        if len(factors) == 2:  # The marks give the signs, and the two columns are one.
            span, heading = (span[0], places[max(factors)][0][1]), heading or places[max(factors)][1]
        elif empty := self._empty_side(first, heading, others):
            others.remove(empty)
            own, other = ("debit", "credit")[:: -ways[first]]
            own_column = TypedColumn(own, span, heading, _negate(factor, own == "debit"))
            return [*columns, own_column, TypedColumn(other, empty.span, empty)]
        if self._roles.sign_column:
            columns.append(TypedColumn("sign", self._spans[-1], self._headings[-1]))
        elif (
            heading and (beside := [each for each in others if overlap(each.span, span) > 0]) and self._has_marks(first)
        ):
            others.remove(beside[0])  # The marks have a heading of their own.
            heading, marks = sorted((heading, beside[0]), key=lambda each: each.span)
            columns.append(TypedColumn("sign", marks.span, marks))
            span = span[0], marks.span[0] - 1
        return [*columns, TypedColumn("amount", span, heading, _negate(factor, card))]

    def _cells(self, column: int) -> list[Piece]:
        return [row.money[column] for row in self._rows if column in row.money]

    def _usual_sign(self, column: int) -> int:
        return -1 if sum(self._roles.value(cell).compare(0) for cell in self._cells(column)) < 0 else 1

    def _has_marks(self, column: int) -> bool:
        return any(cell.number and cell.number.mark for cell in self._cells(column))

    def _empty_side(self, column: int, heading: Heading | None, others: Sequence[Heading]) -> Heading | None:
        """Return the heading of the other side's column, in a month in which money only came in or only went out."""
        if heading is None or self._roles.sign_column or len({cell.form for cell in self._cells(column)}) > 1:
            return None
        row = sorted([*others, *filter(None, self._headings)], key=lambda each: each.span)
        at = row.index(heading)
        own = self._example.meaning(heading.text)
        for each in [*row[at + 1 : at + 2], *row[max(at - 1, 0) : at]]:
            meaning = self._example.meaning(each.text)
            is_empty = each in others and all(overlap(piece.span, each.span) <= 0 for piece in self._texts)
            unknown = not own.concepts and not meaning.concepts and self._cells(column)[0].form == "1"
            if is_empty and (unknown or (meaning.has("in", "out", "payment") and own.has("in", "out", "payment"))):
                return each
        return None


def _negate(factor: int, by_default: bool) -> Json:
    return {} if (factor < 0) == by_default else {"negate": factor < 0}


def zones_of(rows: Sequence[TableLine], shifts: Sequence[float]) -> list[list[float]]:
    """Return the `zones` of a table that is printed several times side by side. Each begins just before its header."""
    if len(shifts) == 1:
        return []
    header, width = rows[0].block.header, rows[0].line.line.page.width
    left = min(line.pieces[0].x0 for line in header) - header[0].line.height
    edges = [0, *(round((left + shift) / width, 3) for shift in shifts[1:]), 1]
    return [[x0, 0, x1, 1] for x0, x1 in pairwise(edges)]
