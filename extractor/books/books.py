"""The one record of a set of documents, from which every export, check and overview is made."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property

from ..document import BankAccount, Document
from ..evidence.invoice_facts import OTHER
from ..validators.records import ZERO
from .debts import Bill, Payment, Place, bills_of, rows_of, share_currency
from .decided_matches import settle_as_decided
from .decisions import Decisions
from .entries import Notice, Posting, entry_of, postings_of
from .matches import Match, MissingInvoice, match_of, missing_invoices, paid_on_account, without_invoice
from .matching import match
from .names import name_words, text_of, words_in
from .period import Period
from .purchases import is_purchase, omission, own_names
from .register import Register
from .rules import Rules, rule_for_row, with_rules
from .selection import Selection
from .statements import in_account, period_of, within, without_repeats
from .summaries import Month, TaxAtRate, months, tax_by_quarter
from .transfers import Transfer, find_transfers


def register_of(
    documents: Sequence[Document], decisions: Decisions | None = None, period: Period | None = None
) -> Register:
    register = Register(lambda number: postings_of(documents[number]), decisions, period)
    files: dict[str | None, dict[object, int]] = {}
    for document in documents:
        # A document that is given twice has the same place in its file both times.
        places, identity = files.setdefault(document.sha256, {}), (*document.pages, *document.fields.items())
        position = places.setdefault((*identity, *(row.id for row in document.rows)), len(places))
        register.add(entry_of(document, position))
    return register


class Books:
    """The books of some documents. `proofsum.read_books` makes them, and `proofsum.export` writes them.

    Only reconciled documents count. Invoices are matched with all of the rows, even those outside the period.
    """

    def __init__(self, read: Sequence[Document], register: Register, rules: Rules | None = None) -> None:
        self.register, self.rules = register, rules
        self.read = read
        """These are all of the documents as they were read, copies too. They may be kept on disk."""

    @cached_property
    def documents(self) -> Selection:
        """Return the documents in which each of the period's rows stands once, with those that did not reconcile."""
        numbers = (number for number in self.register.originals if number not in self.register.held_back)
        return Selection(self._in_period, list(filter(self._is_of_the_period, numbers)))

    @property
    def held_back(self) -> list[Document]:
        """Return the documents that do not count: each is not reconciled, or contradicts another."""
        return [self.read[number] for number in self.register.originals if not self.register.counts(number)]

    @property
    def accounts(self) -> dict[str, list[Document]]:
        """Return each account's statements that count, oldest first, by its template, number and currency."""
        booked = set(self.documents.indexes)
        return {
            str(account.name): [self._in_period(each.number) for each in account.statements if each.number in booked]
            for account in self.register.booked_accounts()
        }

    @cached_property
    def purchases(self) -> list[Document]:
        invoices = (self._whole(at) for at in self.documents.indexes if self._counts_as(at, "invoice"))
        return list(filter(is_purchase, invoices))

    @property
    def summary(self) -> list[Month]:
        return list(months(Selection(self._in_period, list(filter(self.register.counts, self.documents.indexes)))))

    @property
    def tax(self) -> list[TaxAtRate]:
        return tax_by_quarter(self.purchases)

    @cached_property
    def matches(self) -> list[Match]:
        """Return the period's invoices by date, and then its payments that have none."""
        bills, payments, _ = self._matched
        returned = [each for each in payments if each.undone_by and each.suppliers]
        lines = [match_of(bill, returned) for bill in bills]
        lines += without_invoice(payments, self.on_account, self._missing)
        period = self.register.period
        lines = [line for line in lines if not (period and line.date) or period.holds(line.date)]
        return sorted(lines, key=lambda line: (line.status == "no_invoice", line.date or datetime.date.max))

    @property
    def notices(self) -> list[Notice]:
        """Return the warnings: gaps, copies, overlaps and missing invoices."""
        return [*self.register.notices(), *self.invoice_notices()]

    def invoice_notices(self) -> Iterator[Notice]:
        """Yield the warnings for which the register alone is not enough."""
        period = self.register.period
        yield from (each.notice() for each in self._missing if not (period and each.date) or period.holds(each.date))
        yield from self._matched[2] if self.register.decisions.paid else ()

    def left_out(self) -> Iterator[tuple[Document, str]]:
        """Yield each reconciled document that is rightly no part of the books, such as a sale, with the reason."""
        entries = self.register.entries
        others = (at for at in self.documents.indexes if self.register.counts(at) and not entries[at].is_of_an_account)
        return ((each, reason) for each in map(self._whole, others) if (reason := omission(each)))

    def transfers(self, own_accounts: Collection[str] = ()) -> list[Transfer]:
        return find_transfers(self._statements(), own_accounts) if len(self.register.accounts) > 1 else []

    def settlements(self) -> dict[Place, Payment]:
        """Return the rows that pay invoices."""
        payments = self._matched[1] if self._has_invoices else ()
        return {payment.place: payment for payment in payments if payment.bills}

    def owed_at_the_start(self) -> dict[int, Decimal]:
        """Return what was owed as the period began, by the invoices' numbers in the register. A deposit is negative."""
        if not (self.register.period and self._has_invoices):
            return {}
        start, (bills, payments, _) = self.register.period.start, self._matched
        kept = {(number, row.id) for number in self.documents.indexes for row in self._in_period(number).rows}
        earlier = {each for each in payments if each.date < start and each.place not in kept}
        owed = {bill.index: bill.owed if bill.date and bill.date < start else ZERO for bill in bills}
        for payment in earlier:
            bill = next(iter(payment.bills), None) or self.on_account.get(payment.place)
            if bill and share_currency(bill, payment):
                owed[bill.index] -= payment.amount - sum(each.paid_by(payment) for each in payment.bills)
            for each in payment.bills:
                owed[each.index] -= each.paid_by(payment)
        return {number: amount for number, amount in owed.items() if amount}

    @cached_property
    def on_account(self) -> dict[Place, Bill]:
        """Return the other rows that go to a supplier who is owed money, each with one of that supplier's bills."""
        if not self._has_invoices:
            return {}
        bills, payments, _ = self._matched
        lost = {each.total for each in self._missing}
        return paid_on_account(bills, (payment for payment in payments if payment.amount not in lost))

    @cached_property
    def _has_invoices(self) -> bool:
        return any(entry.kind == "invoice" for entry in self.register.entries)

    def _counts_as(self, number: int, kind: str) -> bool:
        return self.register.entries[number].kind == kind and self.register.counts(number)

    @cached_property
    def _places(self) -> dict[int, tuple[BankAccount, datetime.date | None]]:
        """Return each statement's account, with the last day of the statement before it."""
        return {
            statement.number: (account.name, before and before.entry.end)
            for account in self.register.accounts
            for before, statement in zip([None, *account.statements], account.statements, strict=False)
        }

    @cached_property
    def _own_names(self) -> set[tuple[str, ...]]:
        return own_names(map(self.read.__getitem__, self.register.originals), self.register.decisions.own_names)

    def _whole(self, number: int) -> Document:
        """Return a document as it is booked, whatever the period."""
        document = self.read[number]
        if number in self._places:
            document = in_account(document, *self._places[number])
            document = without_repeats(document, cut) if (cut := self.register.cuts.get(number)) else document
        elif document.kind == "invoice" and document.supplier and name_words(document.supplier) in self._own_names:
            document = replace(document, is_sale=True)
        return document if self.rules is None else with_rules(document, self.rules)

    def _in_period(self, number: int) -> Document:
        document, period = self._whole(number), self.register.period
        return within(document, period) if period and document.booking else document

    def _is_of_the_period(self, number: int) -> bool:
        entry, period = self.register.entries[number], self.register.period
        cut = self.register.cuts.get(number)
        if cut and entry.span and cut.until >= entry.span[1] and not self._whole(number).rows:
            return False  # Other statements have all of it.
        if period is None or entry.span is None:
            return True
        return period.meets(*(period_of(self._whole(number)) if number in self._places else entry.span))

    def _statements(self) -> Iterator[tuple[int, Document]]:
        return ((number, self._whole(number)) for number in sorted(self._places) if self.register.counts(number))

    @cached_property
    def _missing(self) -> list[MissingInvoice]:
        entries = self.register.entries
        listings = (
            self.read[at] for at in self.register.originals if entries[at].type == OTHER and entries[at].reconciled
        )
        return list(
            missing_invoices(listings, [each for each in entries if each.kind == "invoice" and each.type != OTHER])
        )

    @cached_property
    def _matched(self) -> tuple[list[Bill], list[Payment], list[Notice]]:
        invoices = [(at, self._whole(at)) for at in self.register.originals if self._counts_as(at, "invoice")]
        bills, payments = bills_of(invoices), list(self._payments())
        decided = self.register.decisions.paid
        unused = list(settle_as_decided(bills, self._by_id(payments), decided)) if decided else []
        match(bills, payments)
        return bills, payments, unused

    def _by_id(self, payments: Sequence[Payment]) -> dict[str, Payment]:
        """Return the rows by their ids. A row that several statements have is known by its id in each."""
        found, alike = {payment.place[1]: payment for payment in payments}, defaultdict(list)
        for payment in payments:
            alike[self._places[payment.place[0]][0], payment.date, -payment.amount].append(payment)
        for number in self.register.cuts:
            seen: Counter[Posting] = Counter()
            for date, amount, row in rows_of(self.read[number]):
                if same := alike[self._places[number][0], date, amount][seen[date, amount] :]:
                    found.setdefault(row.id, same[0])
                seen[date, amount] += 1
        return found

    def _payments(self) -> Iterator[Payment]:
        transferred = {side.place for transfer in self.transfers() for side in (transfer.out, transfer.into)}
        for number, statement in self._statements():
            for date, amount, row in rows_of(statement):
                if (number, row.id) not in transferred:
                    rule = self.rules and rule_for_row(statement, row, self.rules)
                    own = date, -amount, statement.currency or "", row.description, words_in(text_of(row))
                    yield Payment((number, row.id), *own, statement.card, not rule or rule.needs_invoice)
