"""Draft a statement's template: what is seen goes in, and what is in doubt is tried each way."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, pairwise
from typing import NamedTuple

from ..errors import TemplateError
from ..template.build import Json
from ..template.names import BALANCE_FIELDS
from ..validators.checks import Check
from . import identity, signs
from .accounts import find_accounts, find_split
from .balances import find_balances, find_by_sum
from .dates import Calendar
from .headers import Header, bare_headers, find_headers
from .labels import labelled_values
from .mending import mended
from .moves import find_misstated, find_moves
from .numbers import currency_of, number_format
from .period import datings
from .privacy import Privacy
from .roles import DATES
from .sections import Section
from .selection import selections
from .study import Study
from .tables import Tables
from .tokens import Printed
from .trial import NOT_READ, Trial, judge, reads, same_text
from .walk import find_sections

CARD_DAYS_BEFORE = 10
"""A card's purchase may be dated so long before the period in which it is billed."""
MOST_SIGNS = 16
LONGEST_FIELD_LINE = 16
"""In words. A date in a longer line is in small print, and proves nothing."""
_SUMS = (Check.CLOSING_BALANCE, Check.RUNNING_BALANCE, Check.MONEY_IN, Check.MONEY_OUT)


def learn_statement(study: Study, privacy: Privacy) -> tuple[Trial, str | None] | None:
    """The first trial that proves itself, or else the first, with the publisher's name. None if there are no rows."""
    first = _best(study, privacy, find_headers(study), None)
    if first is None:
        first = _best(study, privacy, bare_headers(study), None)
    elif not first.trial.proved and (not first.trial.rows or first.trial.failing(*NOT_READ)):
        with study.answers.unasked():  # Lines are left unread, so the headings may have misled.
            first = _best(study, privacy, bare_headers(study), first)
    if first is None:
        return None
    study.conclusions["Signs"] = first.signs
    return first.trial, first.publisher


class _Attempt(NamedTuple):
    trial: Trial
    publisher: str | None
    signs: str


def _best(study: Study, privacy: Privacy, headers: Sequence[Header], first: _Attempt | None) -> _Attempt | None:
    sections = find_sections(study, headers)
    for real in selections(study, sections):
        try:
            attempt = _Drafter(study, privacy, real, [section for section in sections if section not in real]).best()
        except TemplateError:  # Nothing fixed is printed above a table that has no header.
            continue
        # Once the likeliest reading has failed, only both balances can show that another has lost no rows.
        if attempt.trial.proved and (first is None or set(BALANCE_FIELDS) <= set(attempt.trial.draft["fields"])):
            return attempt
        first = first or attempt
    return first


class _Drafter:
    def __init__(self, study: Study, privacy: Privacy, real: Sequence[Section], passed_over: Sequence[Section]) -> None:
        self.study, self.privacy, self.real = study, privacy, real
        self.rows = [row for section in real for row in section.rows]
        in_table = {row.printed.at for row in self.rows}
        listed = in_table | {row.printed.at for section in passed_over for row in section.rows}
        self.prose = [printed for printed in study.lines if printed.at not in listed]
        self.name = identity.publisher(study, privacy, self.prose, is_bank=True)
        self.footer = identity.footer(study, privacy, self.name, in_table)
        amounts = labelled_values(study, self.prose, "money")
        self.accounts = find_accounts(study, self.prose)
        split = find_split(study, amounts, self.accounts, real)
        self.split, self.own = split if split else (Json(), range(len(study.lines)))
        self.amounts = [each for each in amounts if each.printed.at in self.own]
        self.dates = labelled_values(study, self.prose, "date")
        self.row_dates = [token for row in self.rows for role, token in row.cells.items() if role in DATES]
        short = [printed for printed in self.prose if len(printed.line.words) <= LONGEST_FIELD_LINE]
        in_full = [token for printed in short for token in printed.dates if token.part("year")]
        self.calendar = Calendar(study, self.row_dates + in_full)
        self.newest_first = self._is_newest_first()
        self.tables = Tables(study, privacy, real, passed_over, self.newest_first)
        own = [
            section
            for section in real
            if section.first in self.own or any(row.printed.at in self.own for row in section.rows)
        ] or real
        self.balances = find_balances(self.amounts, own, self.newest_first)

    def best(self) -> _Attempt:
        printed = [each.value for balance in self.balances.values() for each in balance.found]
        printed += [row.cells["balance"] for row in self.rows if "balance" in row.cells]
        tried: list[tuple[Trial, signs.Signs]] = []
        for candidate in islice(signs.candidates(self.study, self.real, printed, self.prose), MOST_SIGNS):
            trial = self._completed(judge(self.study, self._draft(candidate), len(self.rows)), candidate)
            tried.append((trial, candidate))
            if not trial.failing(*_SUMS):
                break
        trial, candidate = min(tried, key=lambda pair: (len(pair[0].failing(*_SUMS)), pair[0].badness))
        return _Attempt(mended(self.study, self.privacy, trial), self.name, candidate.reason)

    def _is_newest_first(self) -> bool:
        steps = 0
        for section in self.real:
            dates = [
                date for row in section.rows if "date" in row.cells and (date := self.calendar.read(row.cells["date"]))
            ]
            days = [date.month * 31 + date.day for date in dates]
            steps += sum(
                1 if (later - earlier) % 372 < 186 else -1 for earlier, later in pairwise(days) if earlier != later
            )
        return steps < 0

    def _draft(self, chosen: signs.Signs) -> Json:
        study = self.study
        labelled = [each.value for balance in self.balances.values() for each in balance.found]
        # Only on a card is a balance without a mark a debt.
        chosen = replace(
            chosen, card=chosen.card or (chosen.flip_balances and not all(token.part("mark") for token in labelled))
        )
        moves = find_moves(self.amounts, self.real, self.balances, chosen.card)
        amounts = [token for row in self.rows for token in row.cells.values() if token.kind == "money"]
        amounts += [
            token for section in self.real for figure in section.figures for token in figure.label.printed.amounts
        ]
        amounts += labelled + [each.value for each in moves.values()]
        marks = [row.cells["sign"].text for row in self.rows if "sign" in row.cells]
        draft: Json = {
            "format": 1,
            "kind": "statement",
            "currency": currency_of(
                study,
                amounts,
                (token.text for printed in study.lines[: self.rows[0].printed.at] for token in printed.texts),
            ),
            "card": chosen.card or None,
            "order": "newest_first" if self.newest_first else None,
            "numbers": number_format(study, amounts, marks, chosen.credits_negative),
            "page": {"footer": self.footer} if self.footer else None,
            "split": self.split,
            **self.calendar.keys(self.row_dates),
            **self.tables.keys(chosen),
        }
        draft = {key: value for key, value in draft.items() if value}
        fields = self._account(draft) | self._period(draft)
        for name, balance in self.balances.items():
            fields[name] = [self._signed(place, chosen) for place in balance.places]
        draft["fields"] = fields | {name: each.place for name, each in moves.items()}
        if not moves and not self.split and len(study.files) == 1:
            draft["fields"] |= find_misstated(study, self.amounts, self.real, chosen.card)
        if chosen.card:
            draft["dating"] = {"days_before": CARD_DAYS_BEFORE}
        return draft

    def _signed(self, place: Json, chosen: signs.Signs) -> Json:
        return place | (
            {"negate": chosen.flip_balances} if chosen.flip_balances != chosen.card and "from" not in place else {}
        )

    def _lines(self, shared: bool) -> list[Printed]:
        return [
            printed
            for printed in self.prose
            if printed.file == self.study.lines[self.own[0]].file and (shared or printed.at in self.own)
        ]

    def _account(self, draft: Json) -> Json:
        """Of several accounts, each has its number in its own lines, or has none."""
        wanted = self.split["at"] if self.split.get("by") == "account" else None
        for account in self.accounts:
            if account.at in self.own and wanted in (None, account.label):
                # Where the label is repeated, words such as "continued" may follow the number.
                place = max((each.place for each in self.accounts if each.label == account.label), key=len)
                (found,) = reads(draft, "account", place, self._lines(shared=False))
                if found and same_text(found[0], account.number):
                    return {"account": place | ({"optional": True} if self.split and not wanted else {})}
        return {}

    def _period(self, draft: Json) -> Json:
        """Also adds the formats of the period's dates to the draft."""
        rows = [
            row.cells["date"] for row in self.rows if "date" in row.cells and row.printed.at in self.own
        ] or self.row_dates
        extra = [each.date for balance in self.balances.values() for each in balance.found if each.date]
        for dating in datings(self.study, self.calendar, self._lines(shared=True), self.dates, self.balances, rows):
            keys = self.calendar.keys(self.row_dates + dating.tokens + extra)
            keys["dates"] += self.calendar.siblings(dating.tokens, keys["dates"])
            trial = draft | {key: value for key, value in keys.items() if value}
            own = any(dating.tokens[0] in printed.tokens for printed in self._lines(shared=False))
            found = [
                texts
                for name, place in dating.fields.items()
                for texts in reads(trial, name, place, self._lines(shared=not own))
            ]
            if all(
                texts and same_text(texts[0], token.text) for texts, token in zip(found, dating.tokens, strict=True)
            ):
                draft.update(trial)
                return {name: place | ({"shared": True} if self.split else {}) for name, place in dating.fields.items()}
        return {}

    def _completed(self, trial: Trial, chosen: signs.Signs) -> Trial:
        """Add the balances whose labels no vocabulary knows."""
        missing = [name for name in BALANCE_FIELDS if name not in trial.draft["fields"]]
        flip = -1 if chosen.flip_balances else 1
        values = {
            each: each.value.size * signs.printed_sign(self.study, each.value, chosen.credits_negative) * flip
            for each in self.amounts
            if self.privacy.allows(each.label)
        }
        found = find_by_sum(missing, values, trial.records[0])
        fields = trial.draft["fields"] | {name: self._signed(each.place, chosen) for name, each in found.items()}
        return judge(self.study, trial.draft | {"fields": fields}, len(self.rows)) if found else trial
