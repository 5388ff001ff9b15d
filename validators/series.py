"""Warn of copies among a run's documents, and of gaps or overlaps between an account's statements."""

import datetime
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import combinations
from pathlib import PurePath

from .records import Kind

DAY = datetime.timedelta(1)
IDLE_DAYS = 4
"""Some banks leave a weekend and its holidays out of both periods. That is no gap if the balance is unchanged."""
UNIQUE_DIGITS = 6
"""An account number with fewer digits is masked, and two banks may well print the same one."""


@dataclass(frozen=True, slots=True, kw_only=True)
class SeriesDocument:
    """This is what the checks across documents need to know of one document."""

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
    row_dates: tuple[datetime.date, datetime.date] | None = None
    opening: Decimal | None = None
    closing: Decimal | None = None
    """This is the closing balance, or an invoice's total."""
    amounts: str = ""
    """This is a digest of the rows' amounts, which the checks prove even in a scan. It is empty with no rows."""

    @property
    def span(self) -> tuple[datetime.date, datetime.date] | None:
        """Return the printed period. The rows' dates stand in for an end of it that is not printed."""
        first, last = self.row_dates or (None, None)
        end = self.end or last
        start = self.start or first or end
        return (min(start, end), max(start, end)) if start and end else None  # A failed one's may be out of order.


@dataclass(frozen=True, slots=True)
class AccountSummary:
    """This is what a run's reconciled statements cover of one account."""

    statements: Sequence[SeriesDocument]
    """These are in order, and none is a copy."""
    start: datetime.date
    end: datetime.date
    gaps: Sequence[tuple[datetime.date, datetime.date]]


@dataclass(frozen=True, slots=True)
class Notice:
    """A notice is a warning about two documents, such as a period that is missing between them."""

    name: str
    message: str
    files: tuple[str, str]
    account: str = ""
    start: datetime.date | None = None
    end: datetime.date | None = None
    amount: Decimal | None = None
    is_gap: bool = False
    """No statement covers the days from `start` to `end`."""


class Series:
    """A series holds the documents of a run, in the order in which they were read."""

    def __init__(self) -> None:
        self.entries: list[SeriesDocument] = []
        self._alike: dict[Hashable, list[int]] = defaultdict(list)
        self._of_size: dict[tuple[bool, Decimal], list[int]] = defaultdict(list)
        """The invoices are listed by whether they are XML, and by the size of their total."""

    def add(self, entry: SeriesDocument) -> None:
        if entry.kind == "invoice" and entry.closing is not None:
            self._of_size[entry.is_xml, abs(entry.closing)].append(len(self.entries))
        if entry.kind:
            self._alike[_likeness(entry)].append(len(self.entries))
        self.entries.append(entry)

    def original_of(self, index: int) -> SeriesDocument | None:
        """Return the document that this one is a copy of, or None.

        Among copies, the original is one that reconciles, then an XML file, then one that is no scan, then one
        that was corrected, and then the one that was read first.
        """
        entry = self.entries[index]
        copies = [
            at
            for at in self._alike.get(_likeness(entry), ())
            if (other := self.entries[at]).amounts == entry.amounts or (other.reconciled and not entry.reconciled)
        ]
        copies += [at for at in self._in_other_form(entry) if _are_one_invoice(entry, self.entries[at])]
        best = min([index, *copies], key=self._rank)
        return None if best == index else self.entries[best]

    def _rank(self, index: int) -> tuple[int, ...]:
        entry = self.entries[index]
        return not entry.reconciled, not entry.is_xml, entry.scanned, not entry.corrected, index

    def _in_other_form(self, entry: SeriesDocument) -> Sequence[int]:
        """Return the invoices with the same total that are XML if this one has pages, and the other way round."""
        if entry.kind != "invoice" or entry.closing is None:
            return ()
        return self._of_size.get((not entry.is_xml, abs(entry.closing)), ())

    def _possible_printouts(self, invoices: Sequence[SeriesDocument]) -> Iterator[Notice]:
        """Warn of an invoice on pages that has an XML invoice's date and total, and is not known to be its copy."""
        for entry in (each for each in invoices if not each.is_xml):
            for xml in (self.entries[at] for at in self._in_other_form(entry)):
                is_linked = _bare(entry.number) == _bare(xml.number) or _came_together(entry, xml)
                if is_linked and entry.end in (xml.end, None):
                    message = (
                        f"{entry.file} has the date and total of {xml.file}, but another number, supplier, currency "
                        "or type. Both are exported: remove one if they are one invoice"
                    )
                    yield Notice("possible duplicate", message, (xml.file, entry.file))

    def check(self) -> Iterator[Notice]:
        statements, invoices = [], []
        for index, entry in enumerate(self.entries):
            if original := self.original_of(index):
                name = entry.number or entry.account
                what = f"the same {entry.kind}{f' ({name})' if name else ''}"
                message = f"{entry.file} is {what} as {original.file}, and only that one is exported"
                yield Notice("duplicate", message, (original.file, entry.file), entry.account, entry.start, entry.end)
                if entry.is_xml != original.is_xml and entry.iban and original.iban:
                    yield from _changed_ibans([original, replace(entry, issuer=original.issuer)])
            elif entry.kind == "statement":
                statements.append(entry)
            elif entry.kind == "invoice":
                invoices.append(entry)
        yield from _possible_copies([*statements, *invoices])
        yield from self._possible_printouts(invoices)
        for chain in _chains(statements):
            yield from _check_chain(chain)
        yield from _repeated_numbers([entry for entry in invoices if entry.number])
        yield from _changed_ibans([entry for entry in invoices if entry.iban])

    def accounts(self, reconciled_only: bool = True) -> Iterator[AccountSummary]:
        """Yield each account's summary. With `reconciled_only`, a statement that did not reconcile leaves a gap."""
        booked = [entry for at, entry in enumerate(self.entries) if not self.original_of(at)]
        booked = [entry for entry in booked if entry.reconciled or not reconciled_only]
        for chain in _chains([entry for entry in booked if entry.kind == "statement"]):
            if dated := sorted(((span, entry) for entry in chain if (span := entry.span)), key=lambda pair: pair[0]):
                gaps = [
                    (each.start, each.end) for each in _check_chain(chain) if each.is_gap and each.start and each.end
                ]
                yield AccountSummary([entry for _, entry in dated], dated[0][0][0], dated[-1][0][1], gaps)


def are_several_banks(number: str, periods: Sequence[tuple[str | None, datetime.date, datetime.date]]) -> bool:
    """Return whether statements with one masked number are of several banks: two templates have read the same days.

    Each period is given as its template, its first day and its last.
    """
    if sum(map(str.isdigit, number)) >= UNIQUE_DIGITS or len({template for template, *_ in periods}) < 2:
        return False
    return any(a[0] != b[0] and a[1] < b[2] and b[1] < a[2] for a, b in combinations(periods, 2))


def _chains(statements: Sequence[SeriesDocument]) -> list[list[SeriesDocument]]:
    """Return each account's statements."""
    alike: dict[Hashable, list[SeriesDocument]] = defaultdict(list)
    for entry in statements:
        alike[_account(entry)].append(entry)
    accounts: dict[Hashable, list[SeriesDocument]] = defaultdict(list)
    for key, entries in alike.items():
        periods = [(entry.template, *span) for entry in entries if (span := entry.span)]
        are_several = are_several_banks(entries[0].account, periods)
        by_file: dict[Hashable, list[SeriesDocument]] = defaultdict(list)
        for entry in entries:
            bank = entry.template if are_several else None
            earlier = by_file[entry.file, bank]
            accounts[key, bank, sum(_are_two_accounts(other, entry) for other in earlier)].append(entry)
            earlier.append(entry)
    return list(accounts.values())


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()


def _likeness(entry: SeriesDocument) -> Hashable:
    """Return a key that only certain copies share, since a document taken for a copy is left out of the books."""
    figures = (entry.kind, entry.currency, entry.start, entry.end, entry.opening, entry.closing)
    if entry.kind == "invoice" and entry.number:
        return *figures, _bare(entry.issuer), _bare(entry.number), entry.type
    if entry.kind == "statement" and _bare(entry.account) and (entry.end or entry.row_dates):
        return *figures, _bare(entry.account), None if entry.end else entry.row_dates
    return entry.sha256, entry.position


def _are_one_invoice(one: SeriesDocument, other: SeriesDocument) -> bool:
    """Return whether an XML invoice and one on pages, which have the same total, are one.

    Their rows may be cut differently and the supplier's name spelt differently, and a page may leave some things out.
    """
    pairs = (one.end, other.end), (one.currency, other.currency), (_bare(one.number), _bare(other.number))
    if one.type != other.type or any(first and second and first != second for first, second in pairs):
        return False
    return _came_together(one, other) or (bool(one.number and other.number) and _may_share_supplier(one, other))


def _came_together(one: SeriesDocument, other: SeriesDocument) -> bool:
    """Return whether two files have one name but for the extension, or are attached to one mail."""
    first, second = PurePath(one.file), PurePath(other.file)
    is_mail = first.parent.suffix.lower() in (".eml", ".msg")
    return first.parent == second.parent and (is_mail or first.stem == second.stem)


def _may_share_supplier(one: SeriesDocument, other: SeriesDocument) -> bool:
    """A template's name stands for a supplier that was not read, and contradicts no name."""
    if any(each.issuer == each.template for each in (one, other)) or (one.iban and one.iban == other.iban):
        return True
    pairs = (sorted(map(_bare, pair), key=len) for pair in ((one.issuer, other.issuer), (one.tax_id, other.tax_id)))
    return any(shorter and shorter in longer for shorter, longer in pairs)


def _account(entry: SeriesDocument) -> Hashable:
    """Where no number is printed, a folder's statements of one template are taken for one account."""
    number = re.sub("^x{2,}", "", _bare(entry.account))
    return (number, entry.currency) if number else (PurePath(entry.file).parent, entry.currency, entry.template)


def _are_two_accounts(one: SeriesDocument, other: SeriesDocument) -> bool:
    """Return whether two statements of one file, which no number tells apart, are for the same days of two accounts.

    Under one number, they must have the very same period. Otherwise they are one account's, and do overlap.
    """
    spans = one.span, other.span
    if spans[0] is None or spans[1] is None or (one.opening is not None and one.opening == other.opening):
        return False
    if one.end and (one.start, one.end) == (other.start, other.end):
        return True
    return not one.account and spans[0][0] < spans[1][1] and spans[1][0] < spans[0][1]


def _possible_copies(documents: Iterable[SeriesDocument]) -> Iterator[Notice]:
    """No sum proves an account or invoice number, so a scan's may be misread. Two documents can also be alike."""
    alike: dict[Hashable, list[SeriesDocument]] = defaultdict(list)
    for entry in documents:
        if entry.amounts:
            alike[entry.kind, entry.start, entry.end, entry.opening, entry.closing, entry.amounts].append(entry)
    for first, *others in alike.values():
        for other in others:
            if any(entry.scanned or not (entry.number or entry.account) for entry in (first, other)):
                message = (
                    f"{other.file} has the dates and amounts of {first.file}, but no number shows that they are one "
                    f"{first.kind}. Both are exported: remove one if they are"
                )
                files = first.file, other.file
                yield Notice("possible duplicate", message, files, first.account, first.start, first.end)


def _check_chain(statements: Iterable[SeriesDocument]) -> Iterator[Notice]:
    spans = [(span, entry) for entry in statements if (span := entry.span)]
    before, reached = None, datetime.date.min
    for (first, last), entry in sorted(spans, key=lambda pair: pair[0]):
        if before and (notice := _check_link(before, reached, entry, first, last)):
            yield notice
        if last >= reached:
            before, reached = entry, last


def _check_link(
    before: SeriesDocument, reached: datetime.date, entry: SeriesDocument, first: datetime.date, last: datetime.date
) -> Notice | None:
    moved = None if before.closing is None or entry.opening is None else entry.opening - before.closing
    files, prefix = (before.file, entry.file), f"account {entry.account}: " if entry.account else ""
    dated = bool(entry.start and before.end)
    # A period may begin on the day on which the last one ended.
    if (first < reached or last <= reached) and (dated or moved or entry.end == before.end is not None):
        end = min(reached, last)
        message = f"{prefix}{before.file} and {entry.file} both cover {first} to {end}, so rows may be there twice"
        return Notice("overlap", message, files, entry.account, first, end)
    days = (first - reached).days - 1
    balances = (
        f"{before.file} closes on {before.closing:,f} and {entry.file} opens on {entry.opening:,f}" if moved else ""
    )
    if (moved and days > 0) or (dated and days > IDLE_DAYS):
        start, end = reached + DAY, first - DAY
        proof = f"{balances}, so it moved {moved:+,f}" if moved else f"it lies between {before.file} and {entry.file}"
        proof += f", and the balance moved {moved:f}" if moved == 0 else ""
        return Notice(
            "missing period", f"{prefix}{start} to {end}: {proof}", files, entry.account, start, end, moved, True
        )
    if moved:
        return Notice("balance break", f"{prefix}{balances}: off by {moved:+,f}", files, entry.account, amount=moved)
    return None


def _repeated_numbers(invoices: Sequence[SeriesDocument]) -> Iterator[Notice]:
    seen: dict[tuple[str, str, str], SeriesDocument] = {}
    for entry in invoices:
        first = seen.setdefault((_bare(entry.issuer), _bare(entry.number), entry.type), entry)
        if first is not entry:
            message = f"{entry.number} from {entry.issuer} is in both {first.file} and {entry.file}, which differ"
            yield Notice("repeated invoice number", message, (first.file, entry.file))


def _changed_ibans(invoices: Sequence[SeriesDocument]) -> Iterator[Notice]:
    """A forged invoice is a true one with another bank account."""
    last: dict[Hashable, SeriesDocument] = {}
    for entry in sorted(invoices, key=lambda entry: entry.end or datetime.date.max):
        before = last.get(key := (_bare(entry.issuer), entry.currency))
        if before and _bare(before.iban) != _bare(entry.iban):
            message = (
                f"{entry.issuer} is paid to {before.iban} in {before.file}, and to {entry.iban} in {entry.file}. "
                "Ask the supplier, by a telephone number that you already know, before you pay"
            )
            yield Notice("changed IBAN", message, (before.file, entry.file))
        last[key] = entry
