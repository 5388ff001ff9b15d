"""What a run keeps of each document once its rows are written, for the table, the series checks and the report."""

import datetime
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from ..books.entries import Entry, Posting, entry_of, postings_of
from ..document import EXIT_STATUS, Document
from ..formats.json_file import document_json
from ..notation.plain import plain
from ..validators.checks import Check
from ..validators.records import NO_PAGE, Finding, Status, Value

_FIELD_PARSERS: dict[str, Callable[[str], Value]] = {
    **dict.fromkeys(("date", "period_start", "period_end", "statement_date"), datetime.date.fromisoformat),
    **dict.fromkeys(("opening_balance", "closing_balance", "total"), Decimal),
}
"""The fields that the series checks need as dates and amounts. JSON stores them as text."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Audit:
    """The verdict on one document, and what identifies the document. Of its rows it holds only dates and amounts."""

    entry: Entry
    """What the books compare: the file and its hash, the template, the account, the dates and the balances."""
    postings: Sequence[Posting] | None = field(default=None, compare=False)
    """These are not stored, so an audit that an earlier run made has none."""
    status: Status
    error: str | None = None
    row_count: int
    correction_count: int
    warning_count: int
    failed_findings: Sequence[Finding] = ()
    output_errors: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The messages that say why the rows were not written or not as expected, under a short label for the table."""
    details: Mapping[str, Any]
    """The document as the report shows it. It is only written out: no decision is taken from it."""

    @classmethod
    def of(cls, document: Document, position: int = 0) -> "Audit":
        """Return the audit of a document that was just read. `position` is its place in its file, from 0."""
        entry = entry_of(document, position)
        details = document_json(replace(document, rows=(), set_aside=())) | {
            "pages": [{"page": number or None, "method": method} for number, method in document.pages.items()],
            "row_count": len(document.rows),
            "row_dates": entry.row_dates and list(map(plain, entry.row_dates)),
            "amounts_sha256": entry.amounts or None,
            "card": document.card,
        }
        del details["rows"]
        return cls(
            entry=entry,
            postings=postings_of(document) if entry.is_of_an_account else (),
            status=document.status,
            error=document.error,
            row_count=len(document.rows),
            correction_count=len(document.corrections),
            warning_count=sum(finding.warning for finding in document.findings),
            failed_findings=tuple(finding for finding in document.findings if finding.fails),
            details=details,
        )

    @classmethod
    def from_json(cls, data: Mapping[str, Any], position: int = 0) -> "Audit":
        """Return the audit of a reconciled document that an earlier run stored in its output folder.

        Damaged data raises KeyError, TypeError, ValueError, AttributeError or ArithmeticError.
        """
        document = Document(
            file=data["file"],
            status=data["status"],
            sha256=data["sha256"],
            template=data["template"] and data["template"]["name"],
            kind=data["kind"],
            card=data.get("card", False),
            fields={name: _field_value(name, text) for name, text in data["fields"].items() if text},
            pages={page["page"] or NO_PAGE: page["method"] for page in data["pages"]},
        )
        first, last = map(datetime.date.fromisoformat, data["row_dates"]) if data["row_dates"] else (None, None)
        entry = replace(
            entry_of(document, position),
            is_painted_over=any(check["name"] == Check.PAINTED_OVER.label for check in data["checks"]),
            corrected=bool(data["corrections"]),
            row_dates=(first, last) if first and last else None,
            amounts=data["amounts_sha256"] or "",
        )
        return cls(
            entry=entry,
            status=document.status,
            row_count=data["row_count"],
            correction_count=data["corrections"],
            warning_count=sum(bool(check.get("warning")) for check in data["checks"]),
            details=data,
        )

    def as_json(self) -> dict[str, Any]:
        """Return the document as the report and an output folder store it."""
        return {**self.details, **({"complaints": self.output_errors} if self.output_errors else {})}

    @property
    def output_messages(self) -> list[str]:
        return [message for messages in self.output_errors.values() for message in messages]

    @property
    def exit_status(self) -> int:
        """Return 0 only if the document is reconciled and has no output error."""
        return max(EXIT_STATUS[self.status], 1 if self.output_errors else 0)


def _field_value(name: str, text: str) -> Value:
    """Return a stored field as a date or an amount, or as text if its template did not read it as one."""
    try:
        return _FIELD_PARSERS.get(name, str)(text)
    except (ValueError, ArithmeticError):
        return text
