"""Find the documents that are copies of others, and warn of those that may be."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from decimal import Decimal
from pathlib import PurePath

from ..evidence.invoice_facts import INVOICE, RECEIPT
from .entries import Entry, Notice, PostingsOf, bare


class Copies:
    """`entries` is the register's own list, which grows."""

    def __init__(self, entries: Sequence[Entry], postings_of: PostingsOf) -> None:
        self._entries, self._postings_of = entries, postings_of
        self._alike: dict[Hashable, list[int]] = defaultdict(list)
        self._of_size: dict[tuple[bool, Decimal], list[int]] = defaultdict(list)
        """The invoices are listed by whether they are XML, and by the size of their total."""

    def add(self, number: int) -> None:
        entry = self._entries[number]
        if entry.kind == "invoice" and entry.closing is not None:
            self._of_size[entry.is_xml, abs(entry.closing)].append(number)
        if entry.kind:
            self._alike[_likeness(entry)].append(number)

    def original_of(self, number: int) -> Entry | None:
        """Return the document that this one is a copy of, or None.

        Among copies, the original is one that reconciles, then an XML file, then an invoice before its receipt, then
        one that is no scan, then one that was corrected, and then the one that was read first.
        """
        entry = self._entries[number]
        copies = [at for at in self._alike.get(_likeness(entry), ()) if at != number and self._is_copy(number, at)]
        copies += [at for at in self._in_other_form(entry) if _are_one_invoice(entry, self._entries[at])]
        best = min([number, *copies], key=self._rank)
        return None if best == number else self._entries[best]

    def _is_copy(self, number: int, of: int) -> bool:
        """Return whether one of two alike documents adds nothing to the other. A scan's dates may be misread."""
        entry, other = self._entries[number], self._entries[of]
        if entry.kind == "invoice" and entry.number:
            return entry.end == other.end or entry.type != other.type
        if entry.reconciled != other.reconciled or entry.amounts != other.amounts:
            return other.reconciled and not entry.reconciled
        if entry.sha256 == other.sha256 or any(each.scanned or each.corrected for each in (entry, other)):
            return True
        return sorted(self._postings_of(number)) == sorted(self._postings_of(of))

    def _rank(self, number: int) -> tuple[int, ...]:
        entry = self._entries[number]
        return not entry.reconciled, not entry.is_xml, entry.type == RECEIPT, entry.scanned, not entry.corrected, number

    def _in_other_form(self, entry: Entry) -> Sequence[int]:
        """Return the invoices with the same total that are XML if this one has pages, and the other way round."""
        if entry.kind != "invoice" or entry.closing is None:
            return ()
        return self._of_size.get((not entry.is_xml, abs(entry.closing)), ())

    def possible_printouts(self, invoices: Sequence[Entry]) -> Iterator[Notice]:
        """Warn of an invoice on pages that has an XML invoice's date and total, and is not known to be its copy."""
        for entry in (each for each in invoices if not each.is_xml):
            for xml in (self._entries[at] for at in self._in_other_form(entry)):
                is_linked = bare(entry.number) == bare(xml.number) or _came_together(entry, xml)
                if is_linked and entry.end in (xml.end, None):
                    message = (
                        f"{entry.file} has the date and total of {xml.file}, but another number, supplier, currency "
                        "or type. Both are exported: remove one if they are one invoice"
                    )
                    yield Notice("possible duplicate", message, (xml.file, entry.file))


def _likeness(entry: Entry) -> Hashable:
    """Return a key that every copy shares. A receipt for the payment of an invoice is a copy of it."""
    if entry.kind == "invoice" and entry.number:
        type = INVOICE if entry.type == RECEIPT else entry.type
        return entry.currency, entry.closing, bare(entry.issuer), bare(entry.number), type
    if entry.kind == "statement" and bare(entry.account) and (entry.end or entry.row_dates):
        figures = (entry.currency, entry.start, entry.end, entry.opening, entry.closing)
        return *figures, bare(entry.account), None if entry.end else entry.row_dates
    return entry.sha256, entry.position


def _are_one_invoice(one: Entry, other: Entry) -> bool:
    """Return whether an XML invoice and one on pages, which have the same total, are one.

    Their rows may be cut differently and the supplier's name spelt differently, and a page may leave some things out.
    """
    pairs = (one.end, other.end), (one.currency, other.currency), (bare(one.number), bare(other.number))
    if one.type != other.type or any(first and second and first != second for first, second in pairs):
        return False
    return _came_together(one, other) or (bool(one.number and other.number) and _may_share_supplier(one, other))


def _came_together(one: Entry, other: Entry) -> bool:
    """Return whether two files have one name but for the extension, or are attached to one mail."""
    first, second = PurePath(one.file), PurePath(other.file)
    is_mail = first.parent.suffix.lower() in (".eml", ".msg")
    return first.parent == second.parent and (is_mail or first.stem == second.stem)


def _may_share_supplier(one: Entry, other: Entry) -> bool:
    """A template's name stands for a supplier that was not read, and contradicts no name."""
    if any(each.issuer == each.template for each in (one, other)) or (one.iban and one.iban == other.iban):
        return True
    pairs = (sorted(map(bare, pair), key=len) for pair in ((one.issuer, other.issuer), (one.tax_id, other.tax_id)))
    return any(shorter and shorter in longer for shorter, longer in pairs)


def possible_copies(documents: Iterable[Entry]) -> Iterator[Notice]:
    """No sum proves an account or invoice number, so a scan's may be misread. Two documents can also be alike."""
    alike: dict[Hashable, list[Entry]] = defaultdict(list)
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
