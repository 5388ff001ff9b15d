"""Choose the reading of a file as an invoice that explains the most of its printed amounts."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from heapq import nlargest

from ..layout.alignment import overlap
from .items import SAME_INDENT, SAMPLE_ROWS, Cells, Run, runs
from .pieces import CutLine, Piece, gap
from .totals import Namer, Roles, Step, Term, Totals

BLOCK_GAP = 3.5
"""The lines of a block of totals are at most this many text heights apart."""
BLANK_LINE = 0.8
"""A gap that is this many text heights wider than the usual one sets a line apart."""
FINALISTS = 40
"""The totals are searched for this many runs: those that look most like a table."""
LARGEST_LEAD = 25
"""In points of score. No totals make up for a table that scores so much less than another."""
_SUMS = ("subtotal", "net", "total", "amount_due")
_DECISIVE = ("tax", "total", "amount_due")


@dataclass(frozen=True, eq=False)
class InvoiceReading:
    """A reading is a run of rows, and the chain of sums that leads from them. Without a chain, nothing adds up."""

    totals: Totals
    table_score: float
    chain: Sequence[Step]
    roles: Roles
    gross: bool = False
    """The rows include their tax."""

    @property
    def run(self) -> Run:
        return self.totals.run

    @property
    def total(self) -> Decimal | None:
        return self.roles["total"][0].value if self.chain else None

    @property
    def adds_up(self) -> bool:
        return bool(self.chain) and not self.unexplained

    @property
    def has_product(self) -> bool:
        """Quantity x price gives the amount in at least half of the rows."""
        return self.run.product[0] is not None

    @property
    def has_tax(self) -> bool:
        return "tax" in self.roles

    @property
    def has_additions(self) -> bool:
        return any(step.terms for step in self.chain)

    @cached_property
    def explained(self) -> set[Piece]:
        """These are the figures outside the rows that the chain accounts for."""
        return self.totals.explained(self.chain, self.roles)

    @property
    def support(self) -> int:
        """Count the printed amounts that are explained: the rows, their prices, and the figures around them."""
        figures = [figure for figure in (*self.run.sums, *self.explained) if figure.size]
        return round(len(self.run.rows) * (1 + self.run.product[1])) + len(figures) if self.chain else 0

    @cached_property
    def unexplained(self) -> list[Piece]:
        """These amounts speak against the reading: they stand among its totals, or look like rows that it left out."""
        run, totals, cells = self.run, self.totals, self.run.cells
        first, total = run.rows[0], self.roles.get("total", run.rows)[-1]
        column = run.left_out
        anchors = [figure for figures in self.roles.values() for figure in figures if figure.at > run.end] or [total]
        block = [figure for anchor in anchors for figure in _block(cells.lines, anchor, totals.figures)]
        found = [*block, *(piece for piece in column if run.end < piece.at < total.at or cells.is_twin(first, piece))]
        found += [] if run.header else _block(cells.lines, first, column)
        # A bare sum of the rows is the total only if its label says so, or if no other figure follows.
        is_bare = not self.has_additions and totals.name(total) not in ("total", "amount_due")
        found += [each for each in totals.after if each.last and (is_bare or totals.name(each) in _DECISIVE)]
        found += [each for each in totals.after if each.size > total.size and totals.name(each) in _DECISIVE]
        pardoned = {*run.asides, *self.explained, *totals.parts(self.explained)}
        found = [piece for piece in found if piece not in pardoned]
        # The rest count even if they repeat a figure or add up to one.
        found += run.missed_rows
        found += filter(run.looks_like_row, self.roles.get("adjustment", ()))
        others = [figure for figure in totals.figures if figure not in self.explained and figure.first]
        found += others if len(others) > len(run.rows) and not (run.header or self.has_product) else []
        found += filter(cells.is_product, others)
        used = {figure.size for step in self.chain for figure in (step.result, *(term.figure for term in step.terms))}
        found += [each for each in block if each.at > total.at and total.size < each.size not in used]
        if self.gross and "net" in self.roles and not self.has_product:
            found += [cell for row in run.rows[:SAMPLE_ROWS] for cell in cells.beside(row) if cells.is_product(cell)]
        found += [total] if is_bare and totals.name(total) in ("subtotal", "carried") else []
        found = [piece for piece in set(found) if piece.size and not totals.is_aside(piece)]
        # After the last sum of rows with prices, a lone figure is a charge or a tax, and no further row.
        trailing = [row for row in run.rows if run.sums and row.at > run.sums[-1].at]
        found += trailing if self.has_product and run.alike.isdisjoint(trailing) else []
        return sorted(found, key=lambda piece: (piece.at, piece.x0))

    @cached_property
    def score(self) -> float:
        name, roles = self.totals.name, self.roles
        terms = [term.figure for step in self.chain for term in step.terms]
        score = self.table_score - 1.25 * min(len(self.unexplained), 4)
        # With no sum to prove them, only products show that rows are rows.
        score += 2 if self.chain else len(self.run.rows) * (self.run.product[1] - 1)
        score += len({figure.size for figure in self.explained} - {0}) + len(self.chain) / 4
        score += sum(figure in self.explained for figure in self.totals.after if figure.size) / 10
        score -= len(self.totals.parts(self.explained)) / 4
        score += self.has_tax * (1 if self.gross else 2)
        # Where a column of net and one of gross amounts explain the same figures, the net one is the amount.
        score += (self.has_additions and "subtotal" in roles and not self.unexplained) / 20
        score += sum(name(figure) == role for role, figures in roles.items() for figure in figures) / 2
        score -= 2 * sum(name(figure) in _SUMS for figure in terms)
        score -= 2 * sum(_is_far_fetched(term, step, self.run) for step in self.chain for term in step.terms)
        # A line that is set like the rows, and follows them directly, is one of them unless it is a tax.
        twins = [each for each in terms[:1] if each.at == self.run.end + 1 and each not in roles.get("tax", ())]
        is_like = self.run.cells.is_twin if any(map(name, twins)) else self.run.cells.same_text_indent
        score -= 2 * sum(is_like(self.run.rows[0], each) for each in twins)
        score -= _ends_among_totals(self.run, self.explained)
        score -= sum(term.value != term.figure.value for step in self.chain for term in step.terms) / 2
        # Taking the tax off and adding it again is no way from the rows to the total.
        score -= 2 * any(step.terms and step.result.value == self.run.total for step in self.chain[1:])
        if total := roles.get("total", [None])[0]:
            score -= 3 * (name(total) not in ("", *_SUMS))
            score += (overlap(total.span, self.run.rows[-1].span) > 0) / 4 + (total.at > self.run.rows[-1].at) / 4
        return score


def find_invoice(
    lines: Sequence[CutLine],
    name: Namer = lambda figure: "",
    total: Decimal | None = None,
    rows: Set[Decimal] = frozenset(),
    no_rows: Set[int] = frozenset(),
) -> InvoiceReading | None:
    """Return the best reading, whether or not it adds up.

    The user may have said what the total is, which amounts some rows have, and on which lines there are no rows.
    """
    possible = (run for run in runs(Cells(lines, no_rows)) if not rows or rows <= {row.size for row in run.rows})
    scores = {run: _table_score(run, name) for run in possible}
    found = nlargest(FINALISTS, scores, key=scores.__getitem__)
    found = [run for run in found if scores[run] > scores[found[0]] - LARGEST_LEAD]
    readings = [reading for run in found for reading in _readings(Totals(run, name), scores[run], total)]
    return max(readings, key=lambda reading: (total is not None and bool(reading.chain), reading.score), default=None)


def _readings(totals: Totals, table_score: float, wanted: Decimal | None) -> Iterator[InvoiceReading]:
    if totals.is_tax_grid and not totals.run.product[0]:
        return
    yield InvoiceReading(totals, table_score, (), {})
    for chain in dict.fromkeys(map(tuple, totals.chains())):
        roles, gross = totals.roles(chain, wanted)
        total = roles["total"][0]
        # Any two parts of a sum can pass for a deduction and a total, so a large one needs its minus or its label.
        unsigned = [term.figure for step in chain for term in step.terms if term.value != term.figure.value]
        is_part = any(each in roles.get("adjustment", ()) and each.size * 3 > total.size for each in unsigned)
        if total.size == abs(wanted) if wanted else (total.is_money or totals.run.rows[0].is_money) and not is_part:
            yield InvoiceReading(totals, table_score, chain, roles, gross)


def _is_far_fetched(term: Term, step: Step, run: Run) -> bool:
    """A term is not likely to look like a row, or to be in neither its result's line nor its column.

    Nor is it likely to equal its result, or to exceed it and be deducted with no minus.
    """
    figure, cells = term.figure, run.cells
    apart = figure.at != step.result.at and figure not in cells.lines[figure.at].money[-1:]
    like_a_row = len(cells.beside(figure)) > 1 and cells.alike(run.rows[0], figure) and figure.at != step.result.at
    like_a_row = like_a_row or run.is_dated_alike(figure)
    is_large = figure.size == step.result.size or (term.value != figure.value and figure.size > step.result.size > 0)
    return (apart and overlap(figure.span, step.result.span) <= 0) or like_a_row or is_large


def _ends_among_totals(run: Run, totals: Set[Piece]) -> bool:
    """Return whether the last row is a lone amount that is set like the total under it, and apart from the rows."""
    lines, last = run.cells.lines, run.rows[-1]
    below = next((figure for figure in totals if figure.at == last.at + 1), None)
    if len(run.rows) < 3 or below is None or len(lines[last.at].money) > 1 or not run.cells.same_indent(last, below):
        return False
    before, usual = (gap(lines[row.at - 1], lines[row.at]) for row in (last, run.rows[-2]))
    return before > usual + BLANK_LINE or any(each.at == last.at - 1 for each in run.sums)


def _table_score(run: Run, name: Namer) -> float:
    """Return how much the run looks like a table of items, whatever its sum."""
    cells, share = run.cells, run.product[1]
    values = [row.value for row in run.rows if row.size and row in run.alike]
    score = len(values) * (1.25 + share) + share + 1.5 * bool(run.header)
    score += 1.5 * len({piece.value for piece in run.sums}.difference(values))
    score -= sum(row not in run.alike for row in run.rows) / 4
    score -= sum(not row.is_money for row in run.rows) * (1 - share / 2)
    bare = [row for row in (*run.rows[:2], *run.rows[2:][-6:]) if len(cells.beside(row)) < 2]
    bare = [row for row in bare if not cells.lines[row.at].pieces[0].formats]  # No line of the totals has a date first.
    return (
        score
        - 2 * sum(name(row) in (*_SUMS, "tax", "paid", "previous_balance") for row in bare)
        + run.rows[0].x1 / 10000
    )


def _block(lines: Sequence[CutLine], anchor: Piece, figures: Sequence[Piece]) -> list[Piece]:
    """Return the figures that are stacked with this one, or stand on its line."""
    indent = lines[anchor.at].pieces[0].x0
    stack = [
        figure
        for figure in figures
        if overlap(figure.span, anchor.span) > 0
        or (figure is lines[figure.at].pieces[-1] and abs(lines[figure.at].pieces[0].x0 - indent) < SAME_INDENT)
    ]
    found = [figure for figure in figures if figure.at == anchor.at and (figure.first or figure.x0 > anchor.x0)]
    for side in ([f for f in stack if f.at > anchor.at], [f for f in reversed(stack) if f.at < anchor.at]):
        edge = anchor.at
        for figure in side:
            if abs(figure.at - edge) > 3 or gap(*(lines[at] for at in sorted((edge, figure.at)))) > BLOCK_GAP:
                break
            found.append(figure)
            edge = figure.at
    return found
