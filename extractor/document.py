"""The result of reading one statement, invoice or table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from .corrections.model import Correction
from .validators.records import Finding, Kind, Row, Status, Value

if TYPE_CHECKING:
    import pandas

EXIT_STATUS: dict[Status, int] = {"reconciled": 0, "failed": 1, "unchecked": 1, "error": 3}


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    """A file that holds several accounts, statements or invoices gives one Document for each."""

    file: str
    status: Status
    sha256: str | None = None
    template: str | None = None
    template_version: int | None = None
    kind: Kind | None = None
    error: str | None = None
    fields: Mapping[str, Value] = field(default_factory=dict)
    columns: Sequence[str] = ()
    """The names of the rows' values, in the order in which they are written."""
    rows: Sequence[Row] = ()
    """In printed order."""
    newest_first: bool = False
    card: bool = False
    """The statement is a credit card's. Its signs are already the holder's."""
    findings: Sequence[Finding] = ()
    pages: Mapping[int, str] = field(default_factory=dict)
    """The document's page numbers, and how each page was read."""
    corrections: Sequence[Correction] = ()
    """What the user changed before the checks ran. A corrected cell has the method "corrected"."""

    @property
    def reconciled(self) -> bool:
        return self.status == "reconciled"

    def to_dataframe(self) -> "pandas.DataFrame":
        """The rows, with the CSV's columns. Money stays Decimal and dates stay datetime.date."""
        import pandas

        from .formats.flat import flat_columns, flat_rows

        return pandas.DataFrame(list(flat_rows(self)), columns=flat_columns([self]), dtype=object)
