"""Extract the rows of bank statements and invoices, and prove them against the printed totals.

The names in `__all__` are the public API. Everything else is private and may change.
"""

from .api import extract
from .document import Document, NotReconciledError
from .errors import InputError, ProofsumError, TemplateError
from .validators.checks import Check
from .validators.records import Finding, Row
from .version import __version__

__all__ = [
    "Check",
    "Document",
    "Finding",
    "InputError",
    "NotReconciledError",
    "ProofsumError",
    "Row",
    "TemplateError",
    "__version__",
    "extract",
]
