"""Draft a statement's template: what is seen goes in, and what is in doubt is tried each way."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import islice, pairwise

from ..template.build import Json
from . import identity, signs
from .accounts import find_accounts, find_split
from .balances import Balance, find_balances, find_moves
from .dates import Calendar
from .labels import labelled_values
from .mending import mended
from .numbers import currency_of, number_format
from .period import datings
from .privacy import Privacy
from .roles import DATES
from .sections import Section
from .study import Study
from .tables import Tables
from .tokens import Printed
from .trial import Trial, judge, reads, same_text

CARD_DAYS_BEFORE = 10
"""A card's purchase may be dated so long before the period in which it is billed."""
MOST_SIGNS = 16


def learn_statement(study: Study, privacy: Privacy, sections: Sequence[Section]) -> tuple[Trial, str | None]:
    """The best trial, and the publisher's name."""
    trials = []
    for real in _selections(study, sections):
        drafter = _Drafter(study, privacy, real, [each for each in sections if each not in real and each.dated_lines])
        trials.append((drafter.best(), drafter))
        if trials[-1][0].proved:
            break
    trial, drafter = trials[-1] if trials[-1][0].proved else trials[0]
    study.conclusions["Signs"] = drafter.reason
    return trial, drafter.name


def _selections(study: Study, sections: Sequence[Section]) -> Iterator[list[Section]]:
    """Which sections hold transactions. One that is titled as money in or out is never left out."""
    filled = [section for section in sections if section.rows]
    likely = [section for section in filled if not section.meaning.has("lookalike")] or filled
    yield likely
    if len(likely) < len(filled):
        yield [section for section in filled if section in likely or section.meaning.has("deal", "in", "out")]
    main = max(likely, key=lambda section: len(section.rows))
    titles = dict.fromkeys(signs.title_of(study, section) for section in likely if not section.meaning.has("in", "out"))
    for title in islice(filter(None, titles), 3):
        if title != signs.title_of(study, main):
            yield [section for section in likely if signs.title_of(study, section) != title]


class _Drafter:
    def __init__(self, study: Study, privacy: Privacy, real: Sequence[Section], passed_over: Sequence[Section]) -> None:
        self.study, self.privacy, self.real, self.reason = study, privacy, real, ""
        self.rows = [row for section in real for row in section.rows]
        in_table = {row.printed.at for row in self.rows}
        listed = in_table | {row.printed.at for section in passed_over for row in section.rows}
        self.prose = [printed for printed in study.lines if printed.at not in listed]
        self.name = identity.publisher(study, privacy, self.prose)
        self.footer = identity.footer(study, privacy, self.name, in_table)
        amounts = labelled_values(study, self.prose, "money")
        self.accounts = find_accounts(study, self.prose)
        split = find_split(study, amounts, self.accounts, real)
        self.split, self.own = split if split else (Json(), range(len(study.lines)))
        self.amounts = [each for each in amounts if each.printed.at in self.own]
        self.dates = labelled_values(study, self.prose, "date")
        self.row_dates = [token for row in self.rows for role, token in row.cells.items() if role in DATES]
        self.calendar = Calendar(
            study,
            self.row_dates
            + [
                token
                for printed in self.prose
                if len(printed.line.words) < 16
                for token in printed.dates
                if token.part("year")
            ],
        )
        self.newest_first = self._is_newest_first()
        self.tables = Tables(study, privacy, real, passed_over, self.newest_first)
        own = [section for section in real if any(row.printed.at in self.own for row in section.rows)] or real
        self.balances = find_balances(self.amounts, own, self.newest_first)

    def best(self) -> Trial:
        printed = [each.value for balance in self.balances.values() for each in balance.found]
        printed += [row.cells["balance"] for row in self.rows if "balance" in row.cells]
        tried: list[tuple[Trial, signs.Signs]] = []
        for candidate in islice(signs.candidates(self.study, self.real, printed, self.prose), MOST_SIGNS):
            trial = self._completed(judge(self.study, self._draft(candidate), len(self.rows)), candidate)
            tried.append((trial, candidate))
            if not trial.failing("closing balance", "running balance", "money"):
                break
        tried.sort(
            key=lambda pair: (len(pair[0].failing("closing balance", "running balance", "money")), pair[0].badness)
        )
        trial, candidate = tried[0]
        self.reason = candidate.reason
        return mended(self.study, self.privacy, trial)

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
        if (
            chosen.flip_balances
            and not chosen.card
            and not any(each.value.part("mark") for each in self.balances.get("opening_balance", Balance([], [])).found)
        ):
            chosen = replace(chosen, card=True)
        moves = find_moves(self.amounts, self.real, self.balances, chosen.card)
        labelled = [*(each for balance in self.balances.values() for each in balance.found), *moves.values()]
        figures = [
            token for section in self.real for figure in section.figures for token in figure.label.printed.amounts
        ]
        amounts = (
            [token for row in self.rows for token in row.cells.values() if token.kind == "money"]
            + figures
            + [each.value for each in labelled]
        )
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
        wanted = self.split and self.split.get("by") == "account" and self.split["at"]
        for account in self.accounts:
            if account.at in self.own and wanted in (None, False, account.label):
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
        """A balance with a label that no vocabulary knows is the labelled amount that the rows lead to.

        If none is, the nearest is taken, and fails: a running balance must not excuse a closing one that disagrees.
        """
        record, fields = trial.records[0], dict(trial.draft["fields"])
        missing = [name for name in ("opening_balance", "closing_balance") if name not in fields]
        free = [
            each
            for each in self.amounts
            if not each.meaning.exact
            and not each.meaning.has("aside", "in", "out", "payment")
            and self.privacy.allows(each.label)
            and len(each.label.split()) < 6
        ]
        if not missing or not free or not record.rows:
            return trial
        total, rows = record.total("amount"), record.rows[::-1] if self.newest_first else record.rows
        values = {
            each: each.value.size
            * signs.printed_sign(self.study, each.value, chosen.credits_negative)
            * (-1 if chosen.flip_balances else 1)
            for each in free
        }
        opening, closing = record.number("opening_balance"), record.number("closing_balance")
        if closing is None and opening is None:
            closing = rows[-1].balance
        if closing is None and opening is None:
            pairs = [
                (one, other)
                for one in free
                for other in free
                if one is not other and values[one] + total == values[other]
            ]
            if not pairs or not total:
                return trial
            opening = values[pairs[0][0]]
        start: Decimal = opening if opening is not None else (closing or Decimal(0)) - total
        for name in missing:
            wanted = start + total * (name == "closing_balance")
            nearest = min(free, key=lambda each: abs(values[each] - wanted), default=None)
            if nearest and (
                values[nearest] == wanted
                or (
                    name == "closing_balance"
                    and values[nearest] not in (start, *(abs(row.amount or 0) for row in rows))
                )
            ):
                fields[name] = self._signed(nearest.place, chosen)
                free = [each for each in free if each.label != nearest.label]
        return judge(self.study, trial.draft | {"fields": fields}, len(self.rows))
