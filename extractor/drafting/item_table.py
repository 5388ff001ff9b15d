"""Write the columns and the table that read an invoice's rows."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise

from ..layout.alignment import Span, overlap
from ..layout.entries import find_standalone_label
from ..layout.lines import text_of
from ..notation.types import Notation
from ..relations.headers import is_headings
from ..relations.items import SAMPLE_ROWS, Run, is_percent, unit_of
from ..relations.pieces import CutLine, Piece, gap
from ..relations.totals import HIGHEST_RATE
from ..template.build import Json, label
from ..template.labels import ELLIPSIS
from .columns import Heading, TypedColumn, column_drafts, column_name, find_headings
from .example import Example
from .privacy import closed
from .trial import without_blanks

LONGEST_UNIT = 6
"""In letters."""
WRAPPED = 0.8
"""The lines of one cell are less than this many text heights apart."""


class ItemTable:
    """This sorts the pieces of a run's rows into columns of numbers and text."""

    def __init__(self, example: Example, run: Run) -> None:
        self._example, self._run = example, run
        rows = run.rows[: 2 * SAMPLE_ROWS]
        self._mains = [run.cells.main_line(row) for row in rows]
        cells = [run.by_column(row) for row in rows]
        columns = {at: [each[at] for each in cells if at in each] for at in range(len(run.columns))}
        # A number at the end of a description, or at the start of one, is no cell.
        self._numbers = {
            at: pieces
            for at, pieces in columns.items()
            if pieces and (at in (run.product[0] or ()) or all(self._is_cell(piece) for piece in pieces))
        }
        self.figures = [*rows, *(piece for pieces in self._numbers.values() for piece in pieces)]
        numbers = {*self.figures, *self._units()}
        first = run.header[-1].at + 1 if run.header else self._mains[0].at
        lines = [line for line in example.lines[first : rows[-1].at + 1] if line in self._mains or self._wraps(line)]
        self._texts = [piece for line in lines for piece in line.pieces if piece not in numbers]
        self._amounts = min(row.x0 for row in rows), max(row.x1 for row in rows)

    def _is_cell(self, piece: Piece) -> bool:
        words = self._phrase(piece)
        return piece.first and (piece.last or (len(words.split()) == 2 and len(words) < len(piece.text) + 9))

    def _phrase(self, piece: Piece) -> str:
        phrases = self._example.lines[piece.at].line.phrases
        return next(text_of(phrase) for phrase in phrases if phrase[-1].x1 >= piece.x1)

    def _units(self) -> Iterator[Piece]:
        """Yield the words that follow a number within its cell."""
        for piece in self.figures:
            pieces = self._example.lines[piece.at].pieces
            if piece.first and not piece.last and self._is_cell(piece):
                yield from pieces[pieces.index(piece) + 1 :][:1]

    def _wraps(self, line: CutLine) -> bool:
        return not line.money and any(abs(line.at - main.at) == 1 for main in self._mains)

    def column_drafts(self) -> Iterator[Json]:
        spans = [*(self._run.columns[at] for at in self._numbers), self._amounts]
        headings = find_headings(self._example, self._run.header, spans, self._texts)
        by_column = dict(zip(self._numbers, headings.typed, strict=False))
        names = self._names(by_column)
        typed = [TypedColumn("amount", self._amounts, headings.typed[-1], without_blanks({"wrap": self._wrap()}))]
        for at, heading in by_column.items():
            name, keys = names.get(at), {}
            if name == "discount":
                keys = self._discount_keys(heading, at)
            elif name is None:
                name = column_name(heading.text if heading else "", "invoice", {column.name for column in typed})
                counts = [piece.size for piece in self._numbers[at]] == list(range(1, len(self._mains) + 1))
                keys = {"ignore": True} if counts and self._run.columns[at] == min(spans) else {"type": "text"}
            typed.append(TypedColumn(name, self._run.columns[at], heading, keys))
        others = []
        for heading in headings.others:
            name = self._suggested(heading, [])
            is_empty = not any(overlap(piece.span, heading.span) > 0 for piece in self._texts if piece.first)
            if name and all(name != column.name for column in typed) and (is_empty or name == "unit"):
                keys = self._discount_keys(heading, None) if name == "discount" else {}
                typed.append(TypedColumn(name, heading.span, heading, keys))
            else:
                others.append(heading)
        if (unit := self._unit_span(names)) and all(column.name != "unit" for column in typed):
            heading = next((each for each in others if overlap(each.span, unit) > 0), None)
            typed.append(TypedColumn("unit", unit, heading))
            others = [each for each in others if each is not heading]
        units = [column.span for column in typed if column.name == "unit"]
        texts = [piece for piece in self._texts if not any(piece.first and overlap(piece.span, u) > 0 for u in units)]
        return column_drafts(self._example, "invoice", typed, others, texts)

    def _unit_span(self, names: dict[int, str]) -> Span | None:
        """Return the column of short words just after the quantities, unless they are all the rows' text."""
        quantities = next((self._numbers[at] for at, name in names.items() if name == "quantity"), [])
        after = [next((p for p in self._example.lines[q.at].pieces if p.x0 >= q.x1), q) for q in quantities if q.last]
        units = [piece for piece in after if piece.is_text and piece.last and len(piece.text) <= LONGEST_UNIT]
        if (
            not units
            or len(units) < len(quantities)
            or not any(len(piece.text) > LONGEST_UNIT for piece in self._texts)
        ):
            return None
        span = min(piece.x0 for piece in units), max(piece.x1 for piece in units)
        return None if any(overlap(piece.span, span) > 0 and piece not in units for piece in self._texts) else span

    def _names(self, headings: dict[int, Heading | None]) -> dict[int, str]:
        """Return the well-known names of the columns of numbers. The product gives them, and else the headings."""
        suggested = {at: self._suggested(heading, self._numbers[at]) for at, heading in headings.items()}
        names: dict[int, str] = {}
        if product := self._run.product[0]:
            quantity, price = product.quantity, product.price
            if quantity is not None and (suggested[price] == "quantity" or suggested[quantity] == "unit_price"):
                quantity, price = price, quantity
            proved = zip((quantity, price, product.discount), ("quantity", "unit_price", "discount"), strict=True)
            names = {at: name for at, name in proved if at is not None}
            # A lone 1 may be the row's position, with the quantity of 1 elsewhere.
            if "quantity" in suggested.values() and quantity is not None and suggested[quantity] != "quantity":
                del names[quantity]
        for at, name in suggested.items():
            if name and name != "unit" and at not in names and name not in names.values():
                names[at] = name
        return names

    def _suggested(self, heading: Heading | None, cells: Sequence[Piece]) -> str:
        text = heading.text if heading else ""
        meaning = self._example.meaning(text)
        percent = "%" in text or any(map(is_percent, cells))
        is_money = any(cell.number and cell.number.symbol for cell in cells)
        is_small = bool(cells) and all(cell.size <= HIGHEST_RATE and not cell.size % 1 for cell in cells)
        is_rate = percent or (is_small and not is_money)
        rules = {
            "discount": meaning.has("discount") and not meaning.has("price", "amount", "total"),
            "tax_rate": is_rate and (meaning.has("tax") or (percent and bool(cells) and not meaning.concepts)),
            "unit_price": meaning.has("price") and not meaning.has("total") and not percent,
            "unit": not cells
            and (meaning.within("unit") or (meaning.within("unit", "quantity") and meaning.has("unit"))),
            "quantity": meaning.has("quantity"),
        }
        return next((name for name, holds in rules.items() if holds), "")

    def _discount_keys(self, heading: Heading | None, at: int | None) -> Json:
        """A discount is a percentage if its heading says so, or if bare numbers multiply as percentages."""
        product = self._run.product[0]
        for row in self._run.rows[:SAMPLE_ROWS] if product and product.discount == at else ():
            cells = self._run.by_column(row)
            if product and product.quantity in cells and product.price in cells and at in cells and cells[at].size:
                left = cells[product.quantity].size * cells[product.price].size * (1 - cells[at].size / 100)
                if abs(left - row.size) <= unit_of(row.size) and not is_percent(cells[at]):
                    return {}
        return {} if heading and "%" in heading.text else {"type": "discount"}

    def _wrap(self) -> str | None:
        """Return where the rows' further lines lie, unless it is below. The first row shows it."""
        lines, main = self._example.lines, self._mains[0]
        upper, lower = lines[max(main.at - 1, 0)], lines[min(main.at + 1, len(lines) - 1)]
        widest = max(self._texts, key=lambda piece: len(piece.text), default=None)
        if widest is None:
            return None

        def describes(line: CutLine) -> bool:
            return any(overlap(piece.span, widest.span) > 0 for piece in line.texts)

        if any(gap(lines[each.at - 1], each) < 0 and describes(lines[each.at - 1]) and not describes(each)
               for each in self._mains if each.at):  # fmt: skip
            return "around"
        if upper in self._run.header or upper.money or not describes(upper) or gap(upper, main) > WRAPPED:
            return None
        following = [lines[each.at + 1] for each in self._mains if each.at + 1 < len(lines)]
        if len(self._mains) > 1 and all(lines[each.at - 1] not in self._mains for each in self._mains):
            last = following[-1]
            if not (describes(last) and not last.money and gap(self._mains[-1], last) < WRAPPED):
                return "above"
        return (
            "around" if describes(lower) and abs(gap(upper, main) - gap(main, lower)) < 0.1 < self._spread() else None
        )

    def _spread(self) -> float:
        """Return by how much the widest gap among the rows' lines exceeds the narrowest."""
        lines = self._example.lines[self._mains[0].at - 1 : self._mains[-1].at + 2]
        gaps = [gap(upper, lower) for upper, lower in pairwise(lines) if upper.page == lower.page]
        return max(gaps, default=0) - min(gaps, default=0)

    def table_drafts(self, notation: Notation, figures: Sequence[Piece]) -> Iterator[Json]:
        """Yield ways to write the table. `figures` are the totals, whose labels end it."""
        run, lines = self._run, self._example.lines
        rows = [lines[at] for row in run.rows for at in {row.at, run.cells.main_line(row).at}]
        inside = lines[rows[0].at : run.end + 1]

        def is_absent(wording: str, among: Sequence[CutLine]) -> bool:
            wanted = label(wording)
            return not any(find_standalone_label(line.line, wanted, notation) for line in among)

        def labels(marked: Sequence[CutLine], among: Sequence[CutLine], short: bool) -> list[str]:
            found: list[str] = []
            for line in marked:
                if all(is_absent(wording, [line]) for wording in found):
                    wordings = (each for each in self._wordings(line, short) if not is_absent(each, [line]))
                    found += [next((each for each in wordings if is_absent(each, among)), "")]
                    found = list(filter(None, found))
            return found

        after = sorted({figure.at for figure in figures if figure.at > run.end})
        # Figures with no words on their line have their labels above them.
        labelled = [
            at - 1 if not lines[at].texts and is_headings(lines[at - 1]) and len(lines[at].money) > 1 else at
            for at in after
        ]
        closing = [lines[at] for at in (*self._first_after(after), *labelled)]
        so_far = _running_totals(run)
        carried = labels(
            [lines[piece.at] for piece in run.sums if piece in so_far and self._at_break(piece)], rows, True
        )
        sums = [lines[piece.at] for piece in run.sums if all(is_absent(each, [lines[piece.at]]) for each in carried)]
        # A label that also stands among the totals cannot be checked as a section's sum.
        checked = labels(sums, [*rows, *closing], True) if all(len(line.money) == 1 for line in sums) else []
        sums = [line for line in sums if all(is_absent(each, [line]) for each in checked)]
        # A line with the label of a checked sum is checked too, even if its figure disagrees.
        asides = [lines[piece.at] for piece in run.asides]
        asides = [line for line in asides if all(is_absent(each, [line]) for each in (*carried, *checked))]
        skipped = [*sums, *asides, *self._other_headers(inside)]
        expected = self._example.vocabulary.expected("carried_sum")
        bare = [line for line in (*sums, *closing[:1]) if len(line.pieces) == 1 and line.money]
        table = {
            "end": labels(closing, inside, False),
            "carried": list(dict.fromkeys([*carried, *(each for each in expected if is_absent(each, inside))])),
            "subtotal": checked,
            "unlabelled": bare and ("subtotal" if bare[0] in sums else "total"),
            "skip": labels(skipped, rows, True),
            "notes": True,
        }
        above = [] if run.header else [line for line in lines[max(rows[0].at - 3, 0) : rows[0].at] if is_headings(line)]
        for start in labels(above[::-1], lines[rows[0].at :], False):
            yield without_blanks({"start": start} | table)
        yield without_blanks(table)
        # A form may print the labels of its totals on every page. Its header then starts the table again.
        if run.header and (ends := labels(closing, rows, False)) != table["end"]:
            yield without_blanks(table | {"end": ends})

    def _wordings(self, line: CutLine, short: bool) -> Iterator[str]:
        """Yield labels for a line, from the text before its amount. With `short`, first words are tried first."""
        is_figure = any(overlap(piece.span, self._amounts) > 0 for piece in line.money)
        before = [piece for piece in line.texts if piece.x0 < self._amounts[1]] or line.texts
        for piece in sorted(before, key=lambda piece: (not piece.first, -piece.x0 if is_figure else piece.x0)):
            if quote := self._example.privacy.quote(piece.text):
                words = closed(quote).split()
                yield from (
                    [words[0] + " " * words[0].endswith(".") + ELLIPSIS]
                    if short and len(words) > 1 and len(words[0]) > 3
                    else ()
                )
                yield from (quote, closed(quote) + ELLIPSIS)

    def _first_after(self, totals: Sequence[int]) -> list[int]:
        """Return the first line before the totals that is no part of the last row, if there is one."""
        lines, run = self._example.lines, self._run
        left = min((piece.x0 for piece in self._texts), default=0) - 2
        apart = False
        for line in lines[run.end + 1 : min(totals, default=0)]:
            if line.page != lines[run.end].page:
                return []
            beyond = (
                any(piece.x1 > self._amounts[0] and piece.first for piece in line.pieces) or line.pieces[0].x0 < left
            )
            apart = apart or beyond or gap(lines[line.at - 1], line) > 2 * WRAPPED
            if apart and line.texts and (line.money or len(line.line.words) < 12):
                return [line.at]
        return []

    def _at_break(self, piece: Piece) -> bool:
        """Return whether a page break parts the rows before and after the figure."""
        lines, rows = self._example.lines, self._run.rows
        at = bisect(rows, piece.at, key=lambda row: row.at)
        return at < len(rows) and lines[rows[at - 1].at].page != lines[rows[at].at].page

    def _other_headers(self, inside: Sequence[CutLine]) -> list[CutLine]:
        """Return the headings of later sections that differ from the table's own."""
        own = {line.line.squeezed for line in self._run.header}
        pages = {self._example.lines[row.at].page: row.at for row in reversed(self._run.rows)}
        return [
            line
            for line in inside
            if is_headings(line) and len(line.texts) > 2 and line.line.squeezed not in own
            if overlap(line.texts[-1].span, self._amounts) > 0 and line.at > pages.get(line.page, line.at)
            if not any(piece.number for piece in line.pieces)
        ]


def _running_totals(run: Run) -> set[Piece]:
    """Return the sums among the rows that add up every row before them."""
    found, total = set(), Decimal(0)
    rows = set(run.rows)
    for piece in sorted([*run.rows, *run.sums], key=lambda piece: piece.at):
        if piece in rows:
            total += piece.value
        elif piece.value == total:
            found.add(piece)
    return found
