"""Find strays, which are lines outside every table that look like rows."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from ..notation.types import Notation
from ..validators.totals import MONEY_COLUMNS
from .bands import Bands
from .lines import Line, text_of
from .tables import FoundTables

Stray = tuple[Line, Bands | None]


def find_strays(tables: FoundTables, furniture: Sequence[Line], notation: Notation) -> list[Stray]:
    """Return the strays. Footers are searched too, since a row's own text may have been taken for the footer."""
    last = {entry.line.page.number: entry for run in tables.runs for entry in run}
    feet = [
        (line, entry.bands) for line in furniture if (entry := last.get(line.page.number)) and line.top > entry.line.top
    ]
    dated = []
    known: dict[object, bool] = {}  # Most of these lines are repeated on every page.
    for line, bands in (*tables.outside, *feet):
        if (key := (line.phrases, bands)) not in known:
            known[key] = _looks_like_a_row(line, bands, notation)
        if known[key]:
            dated.append((line, bands))
    return [*dated, *((entry.line, entry.bands) for entry in tables.undated)]


def amounts_cancel(strays: Sequence[Stray], notation: Notation) -> bool:
    """Return whether the amounts of all the strays, or of any two, add up to zero. No sum would then miss them."""
    amounts = [amount for line, bands in strays if bands for amount in signed_amounts(line, bands, notation) if amount]
    return bool(amounts) and (not sum(amounts) or not {-amount for amount in amounts}.isdisjoint(amounts))


def signed_amounts(line: Line, bands: Bands, notation: Notation) -> Iterator[Decimal]:
    """Yield the amounts in the line's columns of money, with a debit negative."""
    for name, words in bands.cells(line.phrases).items():
        column = bands.columns[name]
        if (
            name in MONEY_COLUMNS
            and column.leads
            and (amount := notation.number(column.type, text_of(words))) is not None
        ):
            yield -amount if column.negate else amount


def _looks_like_a_row(line: Line, bands: Bands | None, notation: Notation) -> bool:
    """Return whether the line has a date and an amount in the table's columns, or at its ends if there are no bands."""
    if bands:
        read = [name for name, words in bands.cells(line.phrases).items() if bands.accepts(name, words)]
        return "date" in read and any(bands.columns[name].leads for name in read)
    dated = any(notation.accepts("date", text_of(line.phrases[0][:count])) for count in (1, 2, 3))
    return dated and len(line.phrases) > 1 and notation.accepts("amount", text_of(line.phrases[-1]))
