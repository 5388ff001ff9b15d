"""Every error names its cause and its remedy, and carries the command's exit status."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .document import Document


class ProofsumError(Exception):
    """The base of proofsum's errors. Raised itself for a wrong call or an output that cannot be written."""

    exit_status = 2


class TemplateError(ProofsumError):
    """A template is invalid, or there is none of that name."""


class InputError(ProofsumError):
    """A file cannot be read, or no template fits it."""

    exit_status = 3


class LockedError(InputError):
    """None of the passwords opens the file."""


class NoTemplateError(InputError):
    """The file was read, and no template identifies it."""


class NotReconciledError(ProofsumError):
    """A document is failed or unchecked. `documents` holds all of the file's documents."""

    exit_status = 1

    def __init__(self, message: str, documents: Sequence["Document"] = ()) -> None:
        super().__init__(message)
        self.documents = list(documents)
