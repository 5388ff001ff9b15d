"""A document without its rows, as JSON data: what the table, the series checks, the report and resuming work from."""

import datetime
import hashlib
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

from ..document import Document
from ..formats.json_file import document_json
from ..validators.records import OCR_METHODS
from ..validators.series import Entry

Audit = dict[str, Any]
_ISSUER_FIELDS = ("issuer", "seller", "supplier")
"""A template that serves several issuers can read one of these. Otherwise the template stands for the issuer."""


def audit_of(document: Document) -> Audit:
    audit = document_json(replace(document, rows=()))
    del audit["rows"]
    dates = sorted(date for row in document.rows if (date := row.date))
    amounts = sorted(amount for row in document.rows if (amount := row.amount) is not None)
    digest = hashlib.sha256(" ".join(f"{amount.normalize():f}" for amount in amounts).encode()).hexdigest()
    return audit | {
        "pages": [{"page": number, "method": method} for number, method in document.pages.items()],
        "row_count": len(document.rows),
        "row_dates": [dates[0].isoformat(), dates[-1].isoformat()] if dates else None,
        "amounts_sha256": digest if amounts else None,
    }


def entry_of(audit: Audit, position: int) -> Entry:
    fields, template, dates = audit["fields"], audit["template"] and audit["template"]["name"], audit["row_dates"]
    statement, invoice = audit["kind"] == "statement", audit["kind"] == "invoice"
    return Entry(
        file=audit["file"],
        position=position,
        sha256=audit["sha256"],
        kind=audit["kind"],
        template=template,
        reconciled=audit["status"] == "reconciled",
        corrected=bool(audit["corrections"]),
        scanned=any(page["method"] in OCR_METHODS for page in audit["pages"]),
        account=fields.get("account") or "",
        currency=fields.get("currency") or "",
        issuer=next(filter(None, map(fields.get, _ISSUER_FIELDS)), template) or "",
        number=(invoice and fields.get("number")) or "",
        start=None if invoice else _date(fields, "period_start"),
        end=_date(fields, "date") if invoice else _date(fields, "period_end") or _date(fields, "statement_date"),
        row_dates=dates and (datetime.date.fromisoformat(dates[0]), datetime.date.fromisoformat(dates[1])),
        opening=_amount(fields, "opening_balance") if statement else None,
        closing=_amount(fields, "closing_balance") if statement else _amount(fields, "total") if invoice else None,
        amounts=audit["amounts_sha256"] or "",
    )


def _date(fields: Mapping[str, str], name: str) -> datetime.date | None:
    return datetime.date.fromisoformat(fields[name]) if fields.get(name) else None


def _amount(fields: Mapping[str, str], name: str) -> Decimal | None:
    return Decimal(fields[name]) if fields.get(name) else None
