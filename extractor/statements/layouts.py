"""Put a statement's roles into the records that the later stages read: a layout for each account."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import groupby

from ..judgement.judged import judged_place
from ..judgement.pieces import Piece
from ..layout.arrange import Layout, covered_cells
from ..layout.bands import Band, Bands
from ..layout.entries import Entry, Role
from ..layout.furniture import page_number
from ..layout.lines import Line
from ..layout.missing_pages import numbering_gaps, open_gaps
from ..layout.rows import CellRow
from ..tables.entries import PrintedRow, prose_of, row_entries, text_cell
from ..tables.headers import side_named
from ..tables.movements import Movement
from ..templating.labels import NO_LABEL
from ..templating.model import Column, Locator, Table, Template
from ..validators.checks import Check
from ..validators.records import Cell, FigureKind, Finding
from .account import balance_value
from .roles import AccountRoles, Roles, cells_of
from .totals import Sums, Total

UNDATED_SHARE = 0.25
_CHECKS = {"opening": Check.CLOSING_BALANCE, "closing": Check.CLOSING_BALANCE, "total": Check.TABLE_TOTAL}
_ROLES = {"opening": "an opening balance", "closing": "a closing balance", "total": "a total"}

Places = dict[str, list[tuple[Locator, Cell]]]


class LayoutMaker:
    """Lays out one account. `template` gives the notation, by which each cell's sign is turned where it must be."""

    def __init__(self, roles: Roles, own: AccountRoles, template: Template) -> None:
        self._roles, self._own, self._template, self._sheet = roles, own, template, roles.sheet
        self._tables: dict[tuple[str, tuple[Column, ...]], Table] = {}
        self._sums = Sums(roles.sheet, own.account.entries)
        self._undated = sum(roles.dates[row].date is None for row in own.rows)
        self._is_split = self._has_a_column_for_each_side()
        self._totals = self._checked_totals()
        names = (f"section_{number}" for number in range(1, len(own.rows) + 1))
        ranges = sorted({total.rows for total in self._totals}, key=lambda rows: rows.start)
        self._names = {
            at: name if len(rows) < len(own.rows) else "rows"
            for rows, name in zip(ranges, names, strict=False)
            for at in rows
        }

    def layout(self) -> Layout:
        sheet, own = self._sheet, self._own
        items = list(self._items())
        entries = self._entries(items)
        lines = [sheet.lines[at] for at in own.lines]
        prose = self._prose()
        first = sheet.lines[own.rows[0].at] if own.rows else None
        fields = self._fields()
        pages = [list(page) for _, page in groupby(sheet.lines, lambda line: line.page.number)]
        gaps = list(numbering_gaps([(page[0].page.number, page_number(page)) for page in pages]))
        opened = list(open_gaps(gaps, lines, entries, fields, self._template, sheet.page_numbers[-1])) if lines else []
        aside = [sheet.lines[line.at] for line in self._roles.set_aside if line.at in own.lines]
        return Layout(
            fields=fields,
            taxes=(),
            items=[item for item, _ in items],
            unexplained=(),
            strays=(),
            strays_cancel=False,
            unnamed=(),
            entries=entries,
            pages=list(dict.fromkeys(line.page.number for line in lines)),
            prose=prose,
            front=[
                line for line in prose if not first or (line.page.number, line.top) < (first.page.number, first.top)
            ],
            covered=list(covered_cells(lines)),
            page_gaps=[gap.message for gap in gaps if gap not in opened],
            open_gaps=[gap.message for gap in opened],
            notices=aside,
            set_aside=[*aside, *sheet.skipped] if own is self._roles.accounts[0] else aside,
            disputes=list(self._disputes()),
        )

    def _has_a_column_for_each_side(self) -> bool:
        signs: dict[int, set[bool]] = {}
        for row, amount in self._own.account.entries:
            signs.setdefault(row.column, set()).update([amount > 0] if amount else [])
        spans = [(row.figure.x0, row.figure.x1) for row in self._own.rows]
        headings = {
            row.section.header.over(span) for row, span in zip(self._own.rows, spans, strict=True) if row.section.header
        }
        sections = groupby(self._own.rows, lambda row: row.section)
        is_paired = any(len({row.column for row in rows}) > 1 for _, rows in sections)
        is_named = any(side_named(self._sheet, heading.text) for heading in headings if heading)
        is_under_one_heading = len(signs) > 1 and len({heading.text for heading in headings if heading}) == 1
        return (
            all(len(each) < 2 for each in signs.values())
            and not is_under_one_heading
            and (is_paired or is_named)
            and not any(row.fee for row in self._own.rows)
        )

    def _checked_totals(self) -> list[Total]:
        """Return the totals that become checks. Their runs of rows are the same or apart, as a table's sections are."""
        found: list[Total] = []
        near = [each for each in self._own.explained.totals if len(each.rows) > 1 and self._stands_by_its_rows(each)]
        for total in (*self._own.account.totals, *sorted(near, key=lambda each: len(each.rows))):
            is_apart = all(total.rows == each.rows or not set(total.rows) & set(each.rows) for each in found)
            is_new = not any(total[1:] == each[1:] for each in found)
            if is_apart and is_new and self._column_of(total) and not self._field_of(total):
                found.append(total)
        return found

    def _stands_by_its_rows(self, total: Total) -> bool:
        return self._sums.position(total.figure) in (total.rows.start, total.rows.stop)

    def _column_of(self, total: Total) -> str | None:
        if abs(self._sums.of("net", total.rows)) == total.figure.size:
            return "amount"
        return {"in": "credit", "out": "debit"}.get(total.part) if self._is_split else None

    def _field_of(self, total: Total) -> str | None:
        """Return the field for a total of all the money in or all the money out."""
        every = range(len(self._own.rows))
        sides = (side for side in ("in", "out") if abs(self._sums.of(side, every)) == total.figure.size)
        return next((f"money_{side}" for side in sides if total.part in (side, "net", "both")), None)

    def _fields(self) -> Places:
        own = self._own
        fields: Places = {}
        for name, cell in own.period.cells.items() if own.period else ():
            day = own.period and (own.period.start if name == "period_start" else own.period.end)
            fields[name] = judged_place(cell._replace(stored=day) if self._has_two_readings(cell) else cell)
        fields |= {"account": judged_place(own.number.cell(self._sheet))} if own.number else {}
        for name, balance in (("opening_balance", own.account.opening), ("closing_balance", own.account.closing)):
            if balance:
                fields[name] = judged_place(
                    self._sheet.cell(balance.figure), self._is_turned(balance.figure, balance.value)
                )
        for total in (*own.account.totals, *own.explained.totals):
            if side := self._field_of(total):
                fields.setdefault(side, judged_place(self._sheet.cell(total.figure)))
        return fields

    def _is_turned(self, figure: Piece, value: Decimal) -> bool:
        """Return whether the notation reads the figure with the other sign."""
        read = self._template.notation.numbers.amount(figure.text)
        return read * value < 0 if read and value else self._roles.card

    def _items(self) -> Iterator[tuple[CellRow, list[Piece]]]:
        """Yield the rows and the figures among them in printed order, each with the pieces of its typed cells."""
        between: dict[int, list[tuple[CellRow, list[Piece]]]] = {}
        for total in self._totals:
            value = self._sums.of("net" if self._column_of(total) == "amount" else total.part, total.rows)
            item = self._figure(
                "total", self._names[total.rows.start], self._column_of(total) or "", total.figure, value
            )
            between.setdefault(total.rows.stop, []).append((item, [total.figure]))
        for figure, value, position in self._own.explained.carried:
            if self._sums.is_among_rows(figure):
                between.setdefault(position, []).append(
                    (self._figure("carried", "rows", "balance", figure, value), [figure])
                )
        for position, (row, amount) in enumerate(self._own.account.entries):
            yield from between.get(position, ())
            yield self._row(row, amount, self._names.get(position, "rows")), cells_of(row, self._roles.dates)
        yield from between.get(len(self._own.rows), ())

    def _figure(self, kind: FigureKind, table: str, name: str, figure: Piece, value: Decimal) -> CellRow:
        column = Column(name, "amount", negate=self._is_turned(figure, value))
        return CellRow(kind, self._table(table, [column]), {name: self._sheet.cell(figure)})

    def _row(self, row: Movement, amount: Decimal, table: str) -> CellRow:
        sheet, date = self._sheet, self._roles.dates[row]
        fee = row.fee and (row.fee.size if row.fee.sign_form in ("plus", "credit") else -row.fee.size)
        own = amount - (fee or 0)
        name = ("debit" if own < 0 else "credit") if self._is_split else "amount"
        columns = [Column("date", "date", inherit=not date.is_own)]
        cells: dict[str, Cell] = {}
        above: dict[str, Cell] = {}
        if date.date:
            (cells if date.is_own else above)["date"] = self._dated(
                sheet.cell(date.date), self._own.days.get(date.date), date.date
            )
        elif self._own.period and self._own.period.cells and not date.is_illegible and self._may_be_undated(row):
            above["date"] = list(self._own.period.cells.values())[-1]._replace(stored=self._own.period.end)
        if date.second and self._is_readable(date.second):
            columns.append(Column(self._second_name(row, date.second), "date"))
            cells[columns[-1].name] = sheet.cell(date.second)
        for column, chunks in self._roles.text.cells[row].items():
            figure = chunks[0][0]
            is_fee = column == "fee" and self._template.notation.accepts("amount", figure.text)
            columns.append(
                Column(column, "amount", negate=self._is_turned(figure, -figure.size)) if is_fee else Column(column)
            )
            cells[column] = sheet.cell(figure) if is_fee else text_cell(sheet, chunks)
        columns.append(Column(name, "amount", negate=self._is_turned(row.figure, own), leads=True))
        cells[name] = sheet.cell(row.figure)
        if self._is_split:
            other = "credit" if name == "debit" else "debit"
            columns.append(Column(other, "amount", negate=other == "debit", leads=True))
        if row.fee and fee:
            columns.append(Column("fee", "amount", negate=self._is_turned(row.fee, fee), adds=True))
            cells["fee"] = sheet.cell(row.fee)
        if row.balance:
            turned = self._is_turned(row.balance, balance_value(row.balance, self._roles.card))
            columns.append(Column("balance", "amount", negate=turned))
            cells["balance"] = sheet.cell(row.balance)
        return CellRow(None, self._table(table, columns), cells, above)

    def _dated(self, cell: Cell, day: datetime.date | None, piece: Piece) -> Cell:
        return cell._replace(stored=day or (self._roles.reading.date(piece) if self._has_two_readings(cell) else None))

    def _has_two_readings(self, date: Cell) -> bool:
        """Return whether two of the document's formats fit a date, so that only its place tells which is meant."""
        return len(self._template.notation.dates.readings(date.text)) > 1

    def _may_be_undated(self, row: Movement) -> bool:
        """Return whether a row with no date is a charge of the period's last day, and not one whose date was missed."""
        if not self._sheet.tags(self._sheet.label_before(row.figure)).isdisjoint({"fee", "interest", "tax"}):
            return True
        return self._undated <= UNDATED_SHARE * len(self._own.account.entries)

    def _is_readable(self, date: Piece) -> bool:
        """A second date is secondary, so one that cannot be placed is left blank and fails nothing."""
        printed, period = self._roles.reading.printed(date), self._own.period
        has_year = bool(printed and printed.year) or bool(period and period.cells and period.days < 300)
        return bool(
            printed
            and has_year
            and printed.in_year(printed.year or 2000)
            and len(self._template.notation.dates.readings(date.text)) == 1
        )

    def _second_name(self, row: Movement, date: Piece) -> str:
        heading = row.section.header and row.section.header.over((date.x0, date.x1), self._sheet.height)
        return "value_date" if heading and self._sheet.meaning(heading.text).has("value") else "other_date"

    def _table(self, name: str, columns: Iterable[Column]) -> Table:
        key = name, tuple(columns)
        if key not in self._tables:
            self._tables[key] = Table(name, key[1], NO_LABEL, NO_LABEL, NO_LABEL, {})
        return self._tables[key]

    def _entries(self, items: Sequence[tuple[CellRow, list[Piece]]]) -> list[Entry]:
        """Return what each line of the tables was taken for, with the bands of its section's columns."""
        sheet, rows = self._sheet, [pair for pair in items if pair[0].role is None]
        printed = [
            PrintedRow(row, item, self._named_pieces(row, item))
            for row, (item, _) in zip(self._own.rows, rows, strict=True)
        ]
        entries = row_entries(sheet, printed, self._roles.text, self._template.notation)
        figures: list[tuple[Role, Piece]] = [(item.role, pieces[0]) for item, pieces in items if item.role]
        for balance in filter(None, (self._own.account.opening, self._own.account.closing)):
            if self._sums.is_among_rows(balance.figure) and "carried" in sheet.tags(sheet.label_before(balance.figure)):
                figures.append(("carried", balance.figure))
        for role, figure in figures if rows else ():
            own_bands = Bands([Band(Column("balance", "amount"), figure.x0, figure.x1)], self._template.notation)
            entries.setdefault(
                (figure.at, 0),
                Entry(role, rows[0][0].table, own_bands, sheet.lines[figure.at], {"balance": figure.words}),
            )
        return [entries[key] for key in sorted(entries)]

    def _named_pieces(self, row: Movement, item: CellRow) -> dict[str, list[Piece]]:
        date = self._roles.dates[row]
        pieces = {
            name: [piece for chunk in chunks for piece in chunk] for name, chunks in self._roles.text.cells[row].items()
        }
        typed = {"date": date.date, "value_date": date.second, "other_date": date.second, "balance": row.balance}
        typed |= {"amount": row.figure, "debit": row.figure, "credit": row.figure, "fee": row.fee}
        return pieces | {name: [piece] for name, piece in typed.items() if piece and name in item.cells}

    def _prose(self) -> list[Line]:
        """Return the account's lines without the words of any row."""
        roles, sheet = self._roles, self._sheet
        taken = {piece for row in roles.dates for piece in cells_of(row, roles.dates)}
        taken.update(
            piece
            for cells in roles.text.cells.values()
            for chunks in cells.values()
            for chunk in chunks
            for piece in chunk
        )
        return prose_of(sheet, self._own.lines, taken)

    def _disputes(self) -> Iterator[Finding]:
        sheet, own = self._sheet, self._own
        for figure, role in self._roles.disputed:
            if figure.at in own.lines and role == "row":
                message = (
                    f"{figure.text!r} looks like a row, and the balances hold both with and without it and some others"
                )
                yield Finding.of(Check.UNEXPLAINED_LINE, False, message, cell=sheet.cell(figure))
            elif figure.at in own.lines and role == "amount":
                message = f"{figure.text!r} stands among the rows' amounts, and the balances hold without it"
                yield Finding.of(Check.UNEXPLAINED_LINE, False, message, cell=sheet.cell(figure))
            elif figure.at in own.lines:
                nearest = min(own.explained.expected, key=lambda size: abs(size - figure.size), default=None)
                check = _CHECKS.get(role, Check.CARRIED_FIGURE)
                message = (
                    f"{figure.text!r} is printed as {_ROLES.get(role, 'a balance')}, and the rows do not lead to it"
                )
                yield Finding.of(check, False, message, printed=figure.size, computed=nearest, cell=sheet.cell(figure))
        if self._roles.is_apart_in_time(own):
            message = "these rows have no account number, and are years from the others. They may be only an example"
            yield Finding.of(Check.UNEXPLAINED_LINE, False, message, cell=sheet.cell(own.rows[0].figure))
        if rival := own.account.rival:
            message = f"the figures add up in two ways, which differ in whether {rival.text!r} is a row or in its sign"
            yield Finding.of(Check.UNEXPLAINED_LINE, False, message, cell=sheet.cell(rival))
