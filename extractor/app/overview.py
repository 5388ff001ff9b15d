"""Sort the folder's documents for the first page: what needs attention, then each account, then each supplier."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from ..books.accounts import Account, handle_of
from ..books.books import Books
from ..books.entries import Notice
from ..books.period import Period
from ..books.purchases import omission, purchase_of
from ..books.register import Register
from ..books.rules import Rules
from ..formats.purchases import objection
from ..formats.verdict import shown
from .survey import Surveyed
from .wording import plainly
from .workspace import Entry, Workspace

Data = dict[str, Any]
_PHOTOS = (".png", ".jpg", ".jpeg", ".heic", ".heif", ".tif", ".tiff")
_UNTAUGHT = "proofsum could not work out its rows alone. Open it, and point at a figure or two."
_LOCKED = "It is locked. The password is tried on every locked file, and is not stored."


class Listed(NamedTuple):
    """This is one document of one of the folder's files."""

    file: Entry
    surveyed: Surveyed

    @property
    def link(self) -> str | None:
        """Return the address of the document's screen. An XML invoice has none."""
        parts, position = self.file.survey.parts if self.file.survey else (), self.surveyed.entry.position
        if not parts:
            return None
        return f"#file/{self.file.id}/{parts[position]}/{position - parts.index(parts[position])}"


class Group(NamedTuple):
    """A group is what the user can choose to export: an account, a supplier's invoices, or the tables."""

    key: str
    name: str
    documents: Sequence[Listed]
    account: Account | None = None


class Overview:
    def __init__(self, workspace: Workspace, period: Period | None = None) -> None:
        self._workspace, self.period, self._title_of = workspace, period, workspace.titles
        self.listing = workspace.folder.listing
        self.files = sorted(workspace.entries.copy().values(), key=lambda entry: entry.item.name)
        self.listed = [Listed(file, each) for file in self.files if file.survey for each in file.survey.documents]
        self._register = Register(lambda at: self.listed[at].surveyed.postings, self.listing.decisions, period)
        for each in self.listed:
            self._register.add(each.surveyed.entry)
        self.originals = [self.listed[number] for number in self._register.originals]

    def books(self, rules: Rules | None) -> Books:
        return Books([each.surveyed.document for each in self.listed], self._register, rules)

    def groups(self) -> Iterator[Group]:
        for account in (each for each in self._register.accounts if each.statements[-1].entry.span):
            statements = [self.listed[each.number] for each in account.statements]
            key = f"account/{statements[0].file.id}/{statements[0].surveyed.entry.position}"
            yield Group(key, account.name.title or self._name_of(account), statements, account)
        others: dict[str, list[Listed]] = {}
        for each in self.originals:
            if (entry := each.surveyed.entry).kind and not entry.is_of_an_account:
                others.setdefault(f"{entry.kind}/{entry.issuer.casefold()}", []).append(each)
        for key, own in sorted(others.items()):
            last = own[-1].surveyed.document
            name = last.supplier or self._publisher(last.template) or "Unnamed supplier"
            yield Group(key, name, sorted(own, key=lambda each: str(each.surveyed.entry.end)))

    def data(self) -> Data:
        groups, spans = list(self.groups()), [span for each in self.originals if (span := each.surveyed.entry.span)]
        suppliers = (self._supplier(group) for group in groups if not group.account)
        return {
            "folder": self._workspace.folder.path.name,
            "busy": sum(file.is_busy for file in self.files),
            "problem": self._workspace.problem,
            "period": self.period and list(map(str, self.period)),
            "years": sorted({day.year for span in spans for day in span}, reverse=True),
            "files": list(map(_file, self.files)),
            "leftOut": self.listing.left_out,
            "passedOver": self.listing.passed_over,
            "attention": list(self.attention()),
            "notices": [plainly(each.message) for each in self._register.notices() if not each.is_gap],
            "accounts": [self._account(group, group.account) for group in groups if group.account],
            "suppliers": [each for each in suppliers if each["documents"]],
        }

    def attention(self) -> Iterator[Data]:
        """Yield each file or document that is held back, with the reason."""
        for file in (each for each in self.files if not each.is_busy and not (each.survey and each.survey.documents)):
            state = "untaught" if file.state == "read" else file.state
            reason = {"locked": _LOCKED, "untaught": _UNTAUGHT}.get(state) or plainly(file.message)
            yield _attention(file, state, reason, f"#file/{file.id}/0/0" if file.survey else None)
        for number in self._register.originals:
            file, surveyed = listed = self.listed[number]
            if file.state == "question" and not surveyed.entry.reconciled:
                yield _attention(file, "question", plainly(file.message), listed.link)
            elif not (self._register.counts(number) or file.is_busy):
                reason = surveyed.reason or "Another file has the same days or number, and differs. Leave one out."
                yield _attention(file, "failed", reason, listed.link)

    def gaps(self, account: Account) -> Iterator[Data]:
        """A locked file's dates are not known, so any one that lies beside the account's may fill its gaps."""
        folders = {PurePosixPath(each.entry.file).parent for each in account.statements}
        locked = (each.item for each in self.files if each.state == "locked")
        near = [each.name for each in locked if not folders.isdisjoint(PurePosixPath(each.name).parents)]
        return (_gap(each, near) for each in account.gaps(self.period))

    def _publisher(self, template: str | None) -> str:
        """Return the name in a template's title. A title that names nobody gives none."""
        name = re.sub(r"[\s,:]*\b(?:statement|invoice)s?$", "", self._title_of(template or ""))
        return "" if name == "Learned" else name

    def _name_of(self, account: Account) -> str:
        last = account.statements[-1].entry
        return (
            self._publisher(last.template)
            or f"{'Card' if last.card else 'Account'}{f' in {last.currency}' * bool(last.currency)}"
        )

    def _is_shown(self, listed: Listed) -> bool:
        span = listed.surveyed.entry.span
        return not (self.period and span) or self.period.meets(*span)

    def _account(self, group: Group, account: Account) -> Data:
        entries = [each.entry for each in account.statements]
        statements = [each for each in group.documents if each.surveyed.entry.span and self._is_shown(each)]
        last = next((each.surveyed.entry for each in reversed(statements) if each.surveyed.entry.reconciled), None)
        return {
            "key": group.key,
            "name": group.name,
            "title": account.name.title,
            "number": entries[-1].account,
            "numbers": list(dict.fromkeys(map(handle_of, entries))),
            "currency": entries[-1].currency,
            "link": group.documents[-1].link,
            "closing": last
            and last.closing is not None
            and {"amount": shown(last.closing), "day": str(last.span and last.span[1])},
            "gaps": list(self.gaps(account)),
            "statements": list(map(_statement, statements)),
        }

    def _supplier(self, group: Group) -> Data:
        return {
            "key": group.key,
            "name": group.name,
            "documents": list(map(_invoice, filter(self._is_shown, group.documents))),
        }


def _attention(file: Entry, state: str, reason: str, link: str | None) -> Data:
    return _file(file) | {"state": state, "reason": reason or "It could not be read.", "link": link}


def _file(file: Entry) -> Data:
    name, has_screen = file.item.name, file.survey is not None and bool(file.survey.parts)
    link = f"#file/{file.id}/0/0" if has_screen else None
    return {
        "id": file.id,
        "name": name,
        "link": link,
        "isPhoto": name.lower().endswith(_PHOTOS),
        "isPacked": bool(file.item.member),
    }


def _gap(gap: Notice, locked: Sequence[str]) -> Data:
    return {"start": str(gap.start), "end": str(gap.end), "locked": locked}


def _statement(listed: Listed) -> Data:
    entry = listed.surveyed.entry
    start, end = map(str, entry.span or ())
    balances = [None if each is None or not entry.reconciled else str(each) for each in (entry.opening, entry.closing)]
    return _listed(listed) | {"start": start, "end": end, "balances": balances}


def _invoice(listed: Listed) -> Data:
    invoice = listed.surveyed.document
    total = None if objection(invoice) else shown(purchase_of(invoice).total)
    details = {"number": invoice.number, "date": invoice.date and str(invoice.date), "type": invoice.type}
    more = {"supplier": invoice.supplier, "total": total, "currency": invoice.currency, "omitted": omission(invoice)}
    return _listed(listed) | details | more


def _listed(listed: Listed) -> Data:
    document, surveyed = listed.surveyed.document, listed.surveyed
    mark = "fault" if not document.reconciled else "warning" if surveyed.has_warnings else "holds"
    return {"name": document.file, "link": listed.link, "mark": mark, "verdict": surveyed.verdict}
