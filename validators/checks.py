"""These are the kinds of check that a finding can come from."""

from enum import StrEnum, auto


class Check(StrEnum):
    """A check says what a finding is about. Code decides by this, and never by a finding's name or message."""

    # A printed figure is compared with a computed one.
    RUNNING_BALANCE = auto()
    CARRIED_FIGURE = auto()
    CLOSING_BALANCE = auto()
    MONEY_IN = auto()
    MONEY_OUT = auto()
    COUNT_OF_MONEY_IN = auto()
    COUNT_OF_MONEY_OUT = auto()
    TABLE_TOTAL = auto()
    TABLE_SUBTOTAL = auto()
    ROW_COUNT = auto()
    FORMULA = auto()
    PRODUCT = auto()
    SUBTOTAL = auto()
    NET = auto()
    TOTAL = auto()
    NET_PLUS_TAX = auto()
    AMOUNT_DUE = auto()
    TAX_AT_RATE = auto()
    TAX = auto()

    # The document is judged in another way.
    DATES_IN_PERIOD = auto()
    DATES_IN_YEAR = auto()
    COVERAGE = auto()

    # Something went wrong while the document was read.
    UNREADABLE_CELL = auto()
    MISSING_CELL = auto()
    DEBIT_AND_CREDIT = auto()
    DOUBTFUL_READING = auto()
    COVERED_TEXT = auto()
    PAINTED_OVER = auto()
    MISSING_FIELD = auto()
    FIELD_PRINTED_TWICE = auto()
    UNKNOWN_COLUMN = auto()
    MISSED_HEADER = auto()
    UNEXPLAINED_LINE = auto()
    LINE_OUTSIDE_THE_TABLES = auto()
    PAGE_NUMBERS = auto()
    OPEN_TABLE = auto()
    PICTURE = auto()
    TWO_PAGES_TO_A_SHEET = auto()

    # The page contradicts something that no sum can prove.
    KIND = auto()
    SIGNS = auto()
    OTHER_CURRENCY = auto()
    SCALE = auto()
    DATES = auto()
    EMBEDDED_XML = auto()

    # An invoice prints a VAT number or an IBAN whose check digits are wrong.
    TAX_ID = auto()
    IBAN = auto()

    OTHER = auto()
    """A caller built the finding without naming a check."""

    @property
    def label(self) -> str:
        """Return the name that is shown for this check's findings, unless they have a more exact one."""
        if self in (Check.EMBEDDED_XML, Check.TAX_ID, Check.IBAN):
            return {Check.EMBEDDED_XML: "embedded XML", Check.TAX_ID: "tax ID", Check.IBAN: "IBAN"}[self]
        return (Check.UNREADABLE_CELL if self in UNREADABLE_CELLS else self).replace("_", " ")


UNREADABLE_CELLS = frozenset({Check.UNREADABLE_CELL, Check.MISSING_CELL, Check.DEBIT_AND_CREDIT})
"""These checks report a value that could not be read."""
MISSING_PAGES = frozenset({Check.PAGE_NUMBERS, Check.OPEN_TABLE})
"""These checks report missing pages: outside the tables, or where a table is open."""
UNREAD_LINES = frozenset({Check.UNEXPLAINED_LINE, Check.LINE_OUTSIDE_THE_TABLES})
"""These checks report a line that may be a row, and was not read as one."""
