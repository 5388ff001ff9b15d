"""Extract the rows of bank statements and invoices, and prove them against the printed totals.

The names in `__all__` are the public API. Everything else is private and may change.
"""

from .api import export, extract, learn
from .document import Correction, CorrectionKind, Document, NotReconciledError
from .errors import InputError, LockedError, NoTemplateError, OpenQuestionError, ProofsumError, TemplateError
from .evidence.clues import Claim, Clue
from .validators.checks import Check
from .validators.records import Box, Cell, Finding, Kind, Row, Status, Value
from .version import __version__

__all__ = [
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
    "NoTemplateError",
    "NotReconciledError",
    "OpenQuestionError",
    "ProofsumError",
    "Row",
    "Status",
    "TemplateError",
    "Value",
    "__version__",
    "export",
    "extract",
    "learn",
]
