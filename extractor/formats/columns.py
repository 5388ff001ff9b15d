"""The columns that a user chooses from the flat table of a CSV file or a sheet."""

from collections.abc import Iterator, Sequence

from ..books.rules import OTHER_ACCOUNT, PAYEE
from ..document import PROVENANCE, Document, flat_columns, flat_values, has_corrected_rows
from ..templating.names import COLUMNS, FIELDS
from ..validators.records import Value
from .settings import CannotHoldError, Columns, Settings

_ALWAYS_KNOWN = {"id", "corrected", "supplier", "supplier_tax_id", "iban", "type", *PROVENANCE}
_ALWAYS_KNOWN = _ALWAYS_KNOWN.union(*COLUMNS.values(), *FIELDS.values()) - {"sign", "period"}
"""These columns may be chosen even if no document has them, so that one --columns serves a folder of several banks."""


def choose_columns(documents: Sequence[Document], settings: Settings) -> Columns:
    """Return the columns to write. `status` and `corrected` are added to the user's choice if a row needs them."""
    chosen, ruled = settings.columns, () if settings.rules is None else (PAYEE, OTHER_ACCOUNT)
    if chosen is None:
        return tuple((name, name) for name in dict.fromkeys([*flat_columns(documents), *ruled]))
    known = {*_ALWAYS_KNOWN, *ruled}
    needed = {"status": False, "corrected": False}
    for document in documents:
        known.update(document.columns, document.fields)
        needed["status"] |= bool(document.rows) and not document.reconciled
        needed["corrected"] |= has_corrected_rows(document)
    names = [name for name, _ in chosen]
    if unknown := [name for name in names if name not in known]:
        choice = ", ".join(dict.fromkeys([*flat_columns(documents), "id", "debit", "credit"]))
        raise CannotHoldError(f"there is no column {unknown[0]!r}. --columns takes a field's name, or: {choice}.")
    return (*chosen, *((name, name) for name, wanted in needed.items() if wanted and name not in names))


def chosen_rows(document: Document, columns: Columns, with_fields: bool) -> Iterator[tuple[Value | int | None, ...]]:
    """Yield each row's values. With `with_fields`, a column that the row lacks is filled from the document's field.

    That is only for columns that the user chose, or one invoice's discount would fill another's discount column.
    """
    return flat_values(document, [name for name, _ in columns], document.fields if with_fields else None)
