"""Every error names its cause and its remedy, and carries the command's exit status."""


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
