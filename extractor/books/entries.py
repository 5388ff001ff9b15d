"""What the books know of a document without its rows, and the notices that they give about documents."""

import datetime
import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from ..document import Document
from ..evidence.invoice_facts import OTHER
from ..notation.plain import plain
from ..validators.checks import Check
from ..validators.records import OCR_METHODS, Kind

DAY = datetime.timedelta(1)
HELD_BACK = "Both are held back. Remove the one that does not count, or name it with `proofsum decide --leave-out`"
_ISSUER_FIELDS = ("issuer", "seller", "supplier")
"""A template that serves several issuers can read one of these. Otherwise the template stands for the issuer."""

Span = tuple[datetime.date, datetime.date]
Posting = tuple[datetime.date, Decimal]
"""A row is the same in two statements if its date and its amount are. Its text may be cut or misread."""
PostingsOf = Callable[[int], Sequence[Posting]]
"""This gives the rows of the document with that number. It is asked only about documents that may share rows."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """An entry is one document in the register."""

    file: str
    position: int = 0
    """This is the document's index among those of its file."""
    sha256: str | None = None
    kind: Kind | None = None
    template: str | None = None
    reconciled: bool = False
    corrected: bool = False
    scanned: bool = False
    is_xml: bool = False
    is_painted_over: bool = False
    card: bool = False
    account: str = ""
    currency: str = ""
    issuer: str = ""
    tax_id: str = ""
    number: str = ""
    type: str = ""
    """This tells a credit note from an invoice, which may have the same number."""
    iban: str = ""
    start: datetime.date | None = None
    end: datetime.date | None = None
    """This is the period's last day, or else the date of the statement or invoice."""
    row_dates: Span | None = None
    opening: Decimal | None = None
    closing: Decimal | None = None
    """This is the closing balance, or an invoice's total."""
    amounts: str = ""
    """This is a digest of the rows' amounts, which the checks prove even in a scan. It is empty with no rows."""

    @property
    def span(self) -> Span | None:
        """Return the printed period. The rows' dates stand in for an end of it that is not printed."""
        first, last = self.row_dates or (None, None)
        end = self.end or last
        start = self.start or first or end
        return (min(start, end), max(start, end)) if start and end else None  # A failed one's may be out of order.

    @property
    def is_of_an_account(self) -> bool:
        """Return whether this is a bank's or a card's statement, and not a supplier's."""
        return self.kind == "statement" and self.type != OTHER


@dataclass(frozen=True, slots=True)
class Notice:
    """A notice is a warning about two documents, such as a period that is missing between them, or about one."""

    name: str
    message: str
    files: tuple[str, ...]
    account: str = ""
    start: datetime.date | None = None
    end: datetime.date | None = None
    amount: Decimal | None = None
    is_gap: bool = False
    """No statement covers the days from `start` to `end`."""

    def __str__(self) -> str:
        return f"{self.name}: {self.message}"


def entry_of(document: Document, position: int = 0) -> Entry:
    def text(name: str) -> str:
        return plain(document.fields.get(name)) or ""

    statement, invoice = document.kind == "statement", document.kind == "invoice"
    dates = [date for row in document.rows if (date := row.date)]
    amounts = sorted(amount for row in document.rows if (amount := row.amount) is not None)
    digest = hashlib.sha256(" ".join(f"{amount.normalize():f}" for amount in amounts).encode()).hexdigest()
    return Entry(
        file=document.file,
        position=position,
        sha256=document.sha256,
        kind=document.kind,
        template=document.template,
        reconciled=document.reconciled,
        corrected=bool(document.corrections),
        scanned=any(method in OCR_METHODS for method in document.pages.values()),
        is_xml=document.is_xml,
        is_painted_over=any(finding.check is Check.PAINTED_OVER for finding in document.findings),
        card=document.card,
        account=text("account"),
        currency=text("currency"),
        issuer=next(filter(None, map(text, _ISSUER_FIELDS)), document.template) or "",
        tax_id=text("supplier_tax_id") if invoice else "",
        number=text("number") if invoice else "",
        type=text("type"),
        iban=text("iban") if invoice else "",
        start=None if invoice else document.period_start,
        end=document.date if invoice else document.period_end or document.statement_date,
        row_dates=(min(dates), max(dates)) if dates else None,
        opening=document.opening_balance if statement else None,
        closing=document.closing_balance if statement else document.total if invoice else None,
        amounts=digest if amounts else "",
    )


def postings_of(document: Document) -> list[Posting]:
    return [(date, amount) for row in document.rows if (date := row.date) and (amount := row.amount) is not None]


def bare(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()
