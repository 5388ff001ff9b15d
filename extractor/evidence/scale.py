"""Gather the evidence for the size of amounts such as 12,910, which sums cannot tell from 12.910."""

import re
from decimal import Decimal
from itertools import chain

from ..notation.currencies import decimals_of
from ..templating.model import Template
from ..validators.checks import Check
from ..validators.records import Record
from .clues import Claim, Clue, claim, objection
from .currency import FIGURES, MONEY_COLUMNS, currencies_read
from .places import Places

GROUP = 3
"""A group of thousands has this many digits, and so has the fraction of a dinar."""
_DIGITS = re.compile(r"\d(?:[\d.,'’ ]*\d)?")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def scale_claim(places: Places, record: Record, template: Template) -> Claim | None:
    """One amount that can be read in only one way proves the scale. If there is none, the currency must."""
    figures = ((record.field_cells.get(name), record.number(name)) for name in FIGURES)
    rows = ((row.cells.get(name), row.number(name)) for row in record.rows for name in MONEY_COLUMNS)
    doubtful = None
    for cell, value in chain(figures, rows):
        if cell and value and (digits := _DIGITS.search(cell.text)):
            if cell.stored is not None or not _EITHER_WAY.fullmatch(digits[0]):
                clue = Clue(cell, "can be read in one way only", 1)
                return claim("scale", _decimals(value), template, [clue], True, None)
            doubtful = doubtful or (cell, abs(value))
    if not doubtful:
        return None
    cell, size = doubtful
    clues = []
    codes = sorted(currencies_read(record))
    if len(decimals := {decimals_of(code) for code in codes}) == 1:
        count = decimals.pop()
        agrees = (size < 10**GROUP) == (count == GROUP)
        clues.append(Clue(cell, f"is in {codes[0]}, which has {count or 'no'} decimals", 1 if agrees else -1))
    remedy = f'and the template reads it as {size:f}. Correct "like" under its "numbers"'
    return claim("scale", _decimals(size), template, clues, bool(clues), objection(Check.SCALE, clues, remedy))


def _decimals(amount: Decimal) -> str:
    count = len(f"{amount:f}".partition(".")[2])
    return f"{count or 'no'} decimal{'s' * (count != 1)}"
