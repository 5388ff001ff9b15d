"""Extract the rows of bank statements and invoices, and prove them against the printed totals.

The names in `__all__` are the public API. Everything else is private and may change.
"""

from .api import export, extract, learn, read_books
from .books.books import Books
from .books.entries import Notice
from .books.matches import Match
from .books.summaries import Month, TaxAtRate
from .document import BankAccount, Booking, Correction, CorrectionKind, Document, NotReconciledError
from .errors import InputError, LockedError, NoTemplateError, OpenQuestionError, ProofsumError, TemplateError
from .evidence.clues import Claim, Clue
from .validators.checks import Check
from .validators.records import Box, Cell, Finding, Kind, Row, Status, Value
from .version import __version__

__all__ = [
    "BankAccount",
    "Booking",
    "Books",
    "Box",
    "Cell",
    "Check",
    "Claim",
    "Clue",
    "Correction",
    "CorrectionKind",
    "Document",
    "Finding",
    "InputError",
    "Kind",
    "LockedError",
    "Match",
    "Month",
    "NoTemplateError",
    "NotReconciledError",
    "Notice",
    "OpenQuestionError",
    "ProofsumError",
    "Row",
    "Status",
    "TaxAtRate",
    "TemplateError",
    "Value",
    "__version__",
    "export",
    "extract",
    "learn",
    "read_books",
]
