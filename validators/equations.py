"""The language in which each equation is stated once, as data.

`evaluation.py` works the equations out for the proof, and the review page's `equations.js` does so as the user types.
A new equation needs no change to either. A new kind of term needs one case in each.

A term is blank if its value is not printed or cannot be read. Whatever is computed from a blank term is blank, and an
equation with a blank side checks nothing. Say what to use instead with `FirstOf`, rather than by looking at the record
while stating the equation: on the page, the user may fill in a value or remove one.
"""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from .checks import Check
from .records import ZERO

Side = Literal["credit", "debit"]


@dataclass(frozen=True, slots=True)
class Constant:
    """This term is a fixed number."""

    value: Decimal


@dataclass(frozen=True, slots=True)
class FieldValue:
    """This term is one of the document's fields, such as `total`."""

    name: str


@dataclass(frozen=True, slots=True)
class CellValue:
    """This term is a cell of the row that is being checked, in an equation that holds for each row."""

    column: str


@dataclass(frozen=True, slots=True)
class TaxValue:
    """This term is the `rate`, `base` or `amount` of the tax line with this index."""

    line: int
    part: str


@dataclass(frozen=True, slots=True)
class FigureValue:
    """This term is the table's total, subtotal or carried figure with this index among the record's figures."""

    index: int


@dataclass(frozen=True, slots=True)
class FirstBalance:
    """This term is the oldest balance that is printed in a statement's table."""


@dataclass(frozen=True, slots=True)
class RowSelection:
    """These are the rows that meet every condition that is given."""

    table: str | None = None
    side: Side | None = None
    """Rows count on the side that they are printed on, so a reversal among the debits lowers money out."""
    after_figure: int | None = None
    before_figure: int | None = None
    after_first_balance: bool = False


@dataclass(frozen=True, slots=True)
class ColumnSum:
    """This term is the sum of a column. A blank cell adds nothing."""

    column: str
    rows: RowSelection = RowSelection()


@dataclass(frozen=True, slots=True)
class RowCount:
    """This term is the number of rows. A row whose amount is zero is on neither side."""

    rows: RowSelection = RowSelection()


@dataclass(frozen=True, slots=True)
class Negative:
    """This term is another with its sign turned."""

    term: "Term"


@dataclass(frozen=True, slots=True)
class Magnitude:
    """This term is another without its sign."""

    term: "Term"


@dataclass(frozen=True, slots=True)
class FirstOf:
    """This term is the first of several that is not blank."""

    terms: tuple["Term", ...]


@dataclass(frozen=True, slots=True)
class Sum:
    """This term adds up others. The page shows the label where the sum is a part of a longer one."""

    terms: tuple["Term", ...]
    label: str = ""


@dataclass(frozen=True, slots=True)
class Product:
    """This term multiplies others, divides by the divisor, and rounds once, to the decimals of `like`."""

    factors: tuple["Term", ...]
    divisor: "Term"
    like: "Term"
    rounding: str
    """This is one of the `decimal` module's rounding modes."""


Term = (
    Constant
    | FieldValue
    | CellValue
    | TaxValue
    | FigureValue
    | FirstBalance
    | ColumnSum
    | RowCount
    | Negative
    | Magnitude
    | FirstOf
    | Sum
    | Product
)

NOTHING = Constant(ZERO)
HUNDRED = Constant(Decimal(100))
ALL_AMOUNTS = ColumnSum("amount")


@dataclass(frozen=True, slots=True)
class Equation:
    """A printed term must equal a computed one."""

    check: Check
    printed: Term
    computed: Term
    proves: tuple[ColumnSum, ...] = ()
    """The printed figure covers the rows of these sums."""
    tolerance: Decimal = ZERO
    unless: Term | None = None
    """The equation applies only while this term is blank."""
    each_row: bool = False
    name: str = ""
    """The findings take this name, or else the check's. The value of `named_by` replaces `{}` in it."""
    named_by: Term | None = None


@dataclass(frozen=True, slots=True)
class BalanceChain:
    """Each printed balance must equal the one before it plus this column of the rows between them."""

    opening: Term
    column: str


def or_zero(term: Term) -> Term:
    """Return a term that counts as zero while it is blank."""
    return FirstOf((term, NOTHING))


def unsigned(term: Term) -> Term:
    """Return the term without the minus that may stand before it."""
    return term.term if isinstance(term, Negative) else term
