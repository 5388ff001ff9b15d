"""The register lists a run's documents without their rows, and decides which of them count, and in which account."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from .accounts import Account, bare_number, find_accounts, handle_of
from .copies import Copies, possible_copies
from .decisions import Decisions
from .entries import Entry, Notice, PostingsOf
from .gaps import find_gaps
from .overlaps import Cut, Dated, Overlaps, settle_overlaps
from .period import Period
from .suppliers import changed_ibans, repeated_numbers

_NO_DAYS = (datetime.date.min, datetime.date.min)


class Register:
    """Documents are numbered from 0 as they are added. Only `original_of` may be asked before the last one is."""

    def __init__(self, postings_of: PostingsOf, decisions: Decisions | None = None, period: Period | None = None):
        self.entries: list[Entry] = []
        self.decisions, self.period = decisions or Decisions(), period
        self._postings_of = postings_of
        self._copies = Copies(self.entries, postings_of)

    def add(self, entry: Entry) -> None:
        self.entries.append(entry)
        self._copies.add(len(self.entries) - 1)

    def original_of(self, number: int) -> Entry | None:
        """Return the document that this one is a copy of, or None."""
        return self._copies.original_of(number)

    @cached_property
    def originals(self) -> list[int]:
        return [number for number in range(len(self.entries)) if not self.original_of(number)]

    @cached_property
    def accounts(self) -> list[Account]:
        """Return the accounts with all of their statements, whether or not those count."""
        entries = ((number, self.entries[number]) for number in self.originals)
        statements = [Dated(at, entry, entry.span or _NO_DAYS) for at, entry in entries if entry.is_of_an_account]
        return find_accounts(statements, self._postings_of, self.decisions)

    def booked_accounts(self) -> list[Account]:
        """Return the accounts with just the statements that count. One that does not leaves a gap."""
        found = (
            replace(account, statements=[each for each in _dated(account) if self.counts(each.number)])
            for account in self.accounts
        )
        return [account for account in found if account.statements]

    def counts(self, number: int) -> bool:
        """Return whether an original is reconciled and not held back."""
        return self.entries[number].reconciled and number not in self.held_back

    @cached_property
    def held_back(self) -> set[int]:
        """Return the documents that contradict another. Only the user can say which one counts."""
        invoices = {number for _, numbers in self._repeated_numbers for number in numbers}
        return invoices.union(*(each.held_back for each in self._overlaps))

    @cached_property
    def cuts(self) -> dict[int, Cut]:
        """Return the rows that statements repeat from earlier ones."""
        return {number: cut for each in self._overlaps for number, cut in each.cuts.items()}

    @cached_property
    def _overlaps(self) -> list[Overlaps]:
        return [settle_overlaps(_dated(account), self._postings_of) for account in self.accounts]

    @cached_property
    def _invoices(self) -> dict[int, Entry]:
        return {number: self.entries[number] for number in self.originals if self.entries[number].kind == "invoice"}

    @cached_property
    def _repeated_numbers(self) -> list[tuple[Notice, tuple[int, ...]]]:
        return list(repeated_numbers(self._invoices))

    def notices(self) -> Iterator[Notice]:
        invoices = list(self._invoices.values())
        yield from self._duplicates()
        uncut = (self.entries[at] for at in self.originals if at not in self.cuts and at not in self.held_back)
        yield from possible_copies(entry for entry in uncut if entry.kind in ("statement", "invoice"))
        yield from self._copies.possible_printouts(invoices)
        for account, overlaps in zip(self.accounts, self._overlaps, strict=True):
            yield from overlaps.notices
            overlapping = {notice.files for notice in overlaps.notices}
            gaps = find_gaps(_dated(account), self.period)
            yield from (each for each in gaps if each.is_gap or each.files not in overlapping)
        yield from self._unknown_accounts()
        yield from (notice for notice, _ in self._repeated_numbers)
        yield from changed_ibans([entry for entry in invoices if entry.iban])
        for entry in (each for each in self.entries if each.is_painted_over):
            message = f"{entry.file} has figures that were painted over others. Ask the issuer for the original"
            yield Notice("painted over", message, (entry.file,), entry.account)

    def _unknown_accounts(self) -> Iterator[Notice]:
        known = {bare_number(handle_of(entry)) for entry in self.entries} if self.decisions.same_account else set()
        for numbers in self.decisions.same_account:
            if unknown := [number for number in numbers if bare_number(number) not in known]:
                message = f"you said that {' and '.join(numbers)} are one account, and no statement prints {unknown[0]}"
                yield Notice("unused decision", message, ())

    def _duplicates(self) -> Iterator[Notice]:
        for number, entry in enumerate(self.entries):
            if original := self.original_of(number):
                name = entry.number or entry.account
                what = f"the same {entry.kind}{f' ({name})' if name else ''}"
                message = f"{entry.file} is {what} as {original.file}, and only that one is exported"
                yield Notice("duplicate", message, (original.file, entry.file), entry.account, entry.start, entry.end)
                if entry.is_xml != original.is_xml and entry.iban and original.iban:
                    yield from changed_ibans([original, replace(entry, issuer=original.issuer)])


def _dated(account: Account) -> Sequence[Dated]:
    return [each for each in account.statements if each.entry.span]
