"""Sort the folder's documents for the first page: what needs attention, then each account, then each supplier."""

import datetime
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..batch.audit import Audit
from ..books.accounts import Account
from ..books.books import Books
from ..books.purchases import omission, purchase_of
from ..books.register import Register
from ..books.rules import Rules
from ..document import Document
from ..formats.purchases import objection
from ..formats.verdict import shown, status_in_words
from ..validators.records import Finding
from .workspace import Entry, Workspace

Data = dict[str, Any]


class Listed(NamedTuple):
    """This is one document of one of the folder's files."""

    entry: Entry
    document: Document
    audit: Audit

    @property
    def link(self) -> str | None:
        """Return the address of the document's review page. An XML invoice has none."""
        return None if self.document.is_xml else f"review?file={self.entry.id}#{self.audit.entry.position + 1}"


class Group(NamedTuple):
    """A group is what the user can choose to export: an account, a supplier's invoices, or the tables."""

    key: str
    documents: Sequence[Listed]
    account: Account | None = None


class Overview:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.entries = sorted(workspace.entries.copy().values(), key=lambda entry: entry.item.name)
        self.listed = [
            Listed(entry, document, audit)
            for entry in self.entries
            if entry.survey
            for document, audit in zip(entry.survey.documents, entry.survey.audits, strict=True)
        ]
        self._register = Register(lambda number: self.listed[number].audit.postings or (), workspace.folder.decisions)
        for each in self.listed:
            self._register.add(each.audit.entry)
        self.originals = [self.listed[number] for number in self._register.originals]

    def books(self, rules: Rules | None) -> Books:
        return Books([each.document for each in self.listed], self._register, rules)

    def groups(self) -> Iterator[Group]:
        for account in (each for each in self._register.accounts if each.statements[-1].entry.span):
            statements = [self.listed[each.number] for each in account.statements]
            yield Group(f"account/{statements[0].entry.id}/{statements[0].audit.entry.position}", statements, account)
        others: dict[str, list[Listed]] = {}
        for each in self.originals:
            if each.document.kind and not each.audit.entry.is_of_an_account:
                others.setdefault(f"{each.document.kind}/{each.audit.entry.issuer.casefold()}", []).append(each)
        yield from (
            Group(key, sorted(own, key=lambda each: str(each.document.date))) for key, own in sorted(others.items())
        )

    def data(self) -> Data:
        workspace, groups = self._workspace, list(self.groups())
        return {
            "folder": workspace.folder.path.name,
            "files": len(self.entries),
            "busy": sum(entry.state in ("waiting", "learning") for entry in self.entries),
            "problem": workspace.problem,
            "passedOver": workspace.passed_over,
            "attention": list(self.attention()),
            "notices": [notice.message for notice in self._register.notices() if not notice.is_gap],
            "accounts": [_account(group, group.account) for group in groups if group.account],
            "suppliers": [_supplier(group) for group in groups if not group.account],
        }

    def attention(self) -> Iterator[Data]:
        """Yield each file or document that is held back, with the reason and what the user can do about it."""
        for entry in self.entries:
            if entry.state in ("locked", "question", "untaught", "unreadable") and not entry.survey:
                yield {"id": entry.id, "name": entry.item.name, "state": entry.state, "reason": entry.message}
        for each in self.originals:
            document, entry = each.document, each.entry
            if not document.reconciled and entry.state != "learning":
                is_unread = document.status == "error" and document.kind is None
                # An XML invoice leaves nothing to teach or to correct.
                trouble = "unreadable" if document.is_xml else "untaught" if is_unread else "failed"
                state = entry.state if entry.state == "question" else trouble
                reason = entry.message if state == "question" else _reason(each)
                yield {"id": entry.id, "name": entry.item.name, "state": state, "reason": reason, "link": each.link}


def _reason(listed: Listed) -> str:
    if listed.document.error:
        return listed.document.error
    fault = listed.audit.failed_findings[0]
    if listed.document.is_xml:
        return in_words(fault, "the XML states")
    return (f"page {fault.cell.page}: " if fault.cell else "") + in_words(fault)


def in_words(fault: Finding, source: str = "the page prints") -> str:
    """Return what is wrong, in one clause and without the underscores of a template's names."""
    if fault.is_arithmetic:
        text = f"{fault.name}: {source} {shown(fault.printed)}, and the rows give {shown(fault.computed)}"
    else:
        text = f"{fault.message or fault.name}"
    return text.replace("_", " ")


def _account(group: Group, account: Account) -> Data:
    last = account.statements[-1].entry
    proved = [each.entry for each in account.statements if each.entry.reconciled]
    opening, closing = (proved[0].opening, proved[-1].closing) if proved else (None, None)
    return {
        "key": group.key,
        "name": last.account or last.template,
        "template": (last.template or "").replace("-", " "),
        "currency": last.currency,
        "start": str(account.start),
        "end": str(account.end),
        "opening": None if opening is None else shown(opening),
        "closing": None if closing is None else shown(closing),
        "gaps": [(str(gap.start), str(gap.end)) for gap in account.gaps()],
        "statements": [_statement(each) for each in group.documents],
    }


def _statement(listed: Listed) -> Data:
    entry = listed.audit.entry
    start, end = entry.span or (datetime.date.min, datetime.date.min)
    balances = [None if each is None or not entry.reconciled else str(each) for each in (entry.opening, entry.closing)]
    return _listed(listed) | {"start": str(start), "end": str(end), "balances": balances}


def _supplier(group: Group) -> Data:
    last = group.documents[-1].document
    name = last.supplier or (last.template or "").replace("-", " ")
    return {"key": group.key, "name": name, "kind": last.kind, "documents": list(map(_invoice, group.documents))}


def _invoice(listed: Listed) -> Data:
    invoice = listed.document
    total = None if objection(invoice) else f"{shown(purchase_of(invoice).total)} {invoice.currency or ''}"
    date = invoice.date and str(invoice.date)
    details = {"number": invoice.number, "date": date, "type": invoice.type, "total": total}
    return _listed(listed) | details | {"omitted": omission(invoice)}


def _listed(listed: Listed) -> Data:
    document = listed.document
    verdict = status_in_words(document)
    warnings = listed.audit.warning_count
    return {
        "name": document.file,
        "link": listed.link,
        "status": document.status,
        "verdict": verdict,
        "warnings": warnings,
    }
