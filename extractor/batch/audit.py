"""What a run keeps of each document once its rows are written, for the table, the series checks and the report."""

import datetime
import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from ..document import EXIT_STATUS, Document
from ..formats.json_file import document_json
from ..notation.plain import plain
from ..validators.records import NO_PAGE, OCR_METHODS, Finding, Status, Value
from ..validators.series import SeriesDocument

_ISSUER_FIELDS = ("issuer", "seller", "supplier")
"""A template that serves several issuers can read one of these. Otherwise the template stands for the issuer."""
_FIELD_PARSERS: dict[str, Callable[[str], Value]] = {
    **dict.fromkeys(("date", "period_start", "period_end", "statement_date"), datetime.date.fromisoformat),
    **dict.fromkeys(("opening_balance", "closing_balance", "total"), Decimal),
}
"""The fields that the series checks need as dates and amounts. JSON stores them as text."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Audit:
    """The verdict on one document, and what identifies the document. It holds no rows."""

    entry: SeriesDocument
    """What the series checks compare: the file and its hash, the template, the account, the dates and the balances."""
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
        dates = sorted(date for row in document.rows if (date := row.date))
        amounts = sorted(amount for row in document.rows if (amount := row.amount) is not None)
        digest = hashlib.sha256(" ".join(f"{amount.normalize():f}" for amount in amounts).encode()).hexdigest()
        entry = replace(
            _series_entry(document, position),
            corrected=bool(document.corrections),
            row_dates=(dates[0], dates[-1]) if dates else None,
            amounts=digest if amounts else "",
        )
        details = document_json(replace(document, rows=(), set_aside=())) | {
            "pages": [{"page": number or None, "method": method} for number, method in document.pages.items()],
            "row_count": len(document.rows),
            "row_dates": entry.row_dates and list(map(plain, entry.row_dates)),
            "amounts_sha256": entry.amounts or None,
        }
        del details["rows"]
        return cls(
            entry=entry,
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
            fields={name: _field_value(name, text) for name, text in data["fields"].items() if text},
            pages={page["page"] or NO_PAGE: page["method"] for page in data["pages"]},
        )
        first, last = map(datetime.date.fromisoformat, data["row_dates"]) if data["row_dates"] else (None, None)
        entry = replace(
            _series_entry(document, position),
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


def _series_entry(document: Document, position: int) -> SeriesDocument:
    """Return the part of a document's entry that depends on neither its rows nor its corrections."""

    def text(name: str) -> str:
        return plain(document.fields.get(name)) or ""

    def date(name: str) -> datetime.date | None:
        return value if isinstance(value := document.fields.get(name), datetime.date) else None

    def amount(name: str) -> Decimal | None:
        return value if isinstance(value := document.fields.get(name), Decimal) else None

    statement, invoice = document.kind == "statement", document.kind == "invoice"
    return SeriesDocument(
        file=document.file,
        position=position,
        sha256=document.sha256,
        kind=document.kind,
        template=document.template,
        reconciled=document.reconciled,
        scanned=any(method in OCR_METHODS for method in document.pages.values()),
        is_xml=document.is_xml,
        account=text("account"),
        currency=text("currency"),
        issuer=next(filter(None, map(text, _ISSUER_FIELDS)), document.template) or "",
        tax_id=text("supplier_tax_id") if invoice else "",
        number=text("number") if invoice else "",
        type=text("type") if invoice else "",
        iban=text("iban") if invoice else "",
        start=None if invoice else date("period_start"),
        end=date("date") if invoice else date("period_end") or date("statement_date"),
        opening=amount("opening_balance") if statement else None,
        closing=amount("closing_balance") if statement else amount("total") if invoice else None,
    )
