"""These settings say how output is to be written."""

from dataclasses import dataclass

from ..books.period import Period
from ..books.rules import Rules
from ..errors import ProofsumError

Columns = tuple[tuple[str, str], ...]
"""Each column has its name and its heading."""


class CannotHoldError(ProofsumError):
    """The documents do not fit one file of the format."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """Each field is named after its flag, and None leaves the choice to the format. The repr is stable."""

    format: str | None = None
    allow_unreconciled: bool = False
    columns: Columns | None = None
    delimiter: str | None = None
    decimal_mark: str | None = None
    date_format: str | None = None
    ledger_account: tuple[tuple[str, str], ...] | None = None
    """Each pair is the end of a printed account number, empty for any, and the account's name in the ledger."""
    expense_account: str | None = None
    income_account: str | None = None
    no_opening: bool | None = None
    bank_id: str | None = None
    account_type: str | None = None
    intuit_id: str | None = None
    rules: Rules | None = None
    period: Period | None = None
    is_for_folders: bool = False
    """A folder may hold both statements and invoices, so it is no fault that the format takes only one kind."""


def needs_several_files(cause: str) -> CannotHoldError:
    return CannotHoldError(
        f"{cause} Name a folder, as in -o out/, to get a file for each statement, or add --per account.",
        in_python=f"{cause} Export fewer documents at a time.",
    )


def delimiter_of(text: str) -> str:
    """Return the character that the user named as the delimiter."""
    character = "\t" if text.lower() in ("tab", r"\t") else text
    if len(character) != 1 or character.isalnum() or character in '"\r\n':
        raise ProofsumError(f"{text!r} cannot be the delimiter. Give one character such as ';', or the word tab.")
    return character
