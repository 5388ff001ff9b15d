"""Gather what a run should say of its output beside the verdicts: what is left out, paired or uncategorised."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ..books.books import Books
from ..books.names import words_in
from ..books.rules import other_account_of, payee_of, rules_used
from ..document import Document
from ..formats import ledger
from ..formats.registry import format_of, is_another_kind, is_written, omission
from ..formats.settings import Settings
from .tally import Tally

MOST_RULES_NAMED = 10
"""One file of rules may serve many clients, and then most of them are unused in any run."""
MOST_PAYEES_NAMED, PAYEE_WORDS = 5, 4
_REPORTS, _WITH_MATCHES = ("xlsx", "vat", "matches"), ("xlsx", "matches")
_FORMATS_FOR = {"invoice": "-f purchases or -f xero-bills", "statement": "-f csv, ofx or xero"}


class Remarks:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._unused = settings, set(settings.rules or ())
        self._left_out: list[str] = []
        self._other_kinds: Counter[str] = Counter()
        self._has_own_kind = False

    def add(self, documents: Iterable[Document]) -> None:
        for document in documents:
            reason = omission(document, self._settings)
            if reason and is_another_kind(document, self._settings):
                self._other_kinds[str(document.kind)] += 1
                continue
            self._has_own_kind |= document.reconciled
            if reason:
                self._left_out.append(_was_left_out(document, reason))
            if self._settings.rules and self._unused and is_written(document, self._settings):
                self._unused.difference_update(rules_used(document, self._settings.rules))

    @property
    def found_only_other_kinds(self) -> bool:
        return bool(self._other_kinds) and not self._has_own_kind

    def notes(self, has_seen_all: bool) -> list[str]:
        """Rules are judged only if every input was read in this run."""
        notes = [*self._left_out, *self._about_other_kinds()]
        return [*notes, self._about_rules()] if self._unused and has_seen_all else notes

    def _about_other_kinds(self) -> Iterator[str]:
        for kind, count in self._other_kinds.items():
            subject = f"{count} {kind}s were" if count > 1 else f"1 {kind} was"
            yield f"{subject} left out, since {self._settings.format} takes none. Use {_FORMATS_FOR[kind]} for those."

    def _about_rules(self) -> str:
        unused = sorted(self._unused, key=lambda rule: rule.line)
        named = ", ".join(f"{rule.match!r} (line {rule.line})" for rule in unused[:MOST_RULES_NAMED])
        more = f", and {len(unused) - MOST_RULES_NAMED:,} more" if len(unused) > MOST_RULES_NAMED else ""
        return f"These rules matched nothing, or only rows that an earlier rule took: {named}{more}."


def _was_left_out(document: Document, reason: str) -> str:
    return f"{document.file}{f' ({document.number})' if document.number else ''} was left out: {reason}."


def conclude_books(books: Books, prepared: Sequence[Document], settings: Settings, tally: Tally) -> list[str]:
    """Add the books' further warnings to the tally, and return what else the user should know of the output."""
    tally.warn(books.invoice_notices())
    format, left_out = format_of(settings), list(books.left_out())
    sales = ((each, reason) for each, reason in left_out if each.is_sale and format.only != "statement")
    notes = [_was_left_out(each, reason) for each, reason in sales if format.omission(each)]
    if settings.format in _REPORTS:
        notes += [f"{each.file} is not booked: {reason}." for each, reason in left_out]
    if settings.format in _WITH_MATCHES and books.purchases and books.register.accounts:
        counts = Counter(match.status for match in books.matches)
        notes.append(f"Matches: {', '.join(f'{count:,} {status}' for status, count in sorted(counts.items()))}.")
    if (period := books.register.period) and not books.documents:
        notes.append(f"No document is of the period {period.start} to {period.end}.")
    if format.together is ledger.booked_together:
        notes += [f"A transfer: {transfer}." for transfer in ledger.transfers_in(books, settings)]
    return [*notes, *_about_uncategorised(prepared)] if settings.rules is not None else notes


def _about_uncategorised(prepared: Sequence[Document]) -> Iterator[str]:
    rows = (row for each in prepared if each.booking for row in each.rows if not other_account_of(row))
    texts = (payee_of(row) or row.description for row in rows)
    payees = Counter(" ".join([word for word in words_in(text) if word.isalpha()][:PAYEE_WORDS]) for text in texts)
    if count := payees.total():
        commonest = ", ".join(f"{name!r} ({times:,})" for name, times in payees.most_common(MOST_PAYEES_NAMED))
        yield f"No rule gave {count:,} {'row' if count == 1 else 'rows'} an account. The commonest are {commonest}."
