"""Read a statement whose template leaves its rows unsaid, or that has no template yet."""

import datetime
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from ..evidence.accounts import kind_of_account
from ..evidence.claims import gather_claims
from ..evidence.clues import Clue
from ..evidence.currency import currency_clues
from ..evidence.places import Places
from ..evidence.signs import sign_clues, weigh_signs
from ..judgement.currency import (
    is_left_open,
    other_currency,
    scale_question,
    settle_currency,
    symbol_clues,
    with_currency_field,
    with_own_currency,
    with_symbols_first,
)
from ..judgement.judged import Judged, judged_place, with_fields
from ..judgement.pointing import value_of_pin
from ..judgement.questions import Answers, Question
from ..judgement.scores import pointed_roles, with_roles
from ..judgement.sheet import Sheet
from ..judgement.trees import Models, model
from ..layout.arrange import Layout, field_cells
from ..parsing.record import parse
from ..templating.labels import squeeze
from ..templating.model import Locator, Template
from ..templating.names import BALANCE_FIELDS
from ..validators.checks import Check
from ..validators.records import ZERO, Cell, Finding
from .accounts import find_accounts
from .candidates import likely_movements
from .ends import END_LINES
from .givens import Givens
from .layouts import LayoutMaker
from .pointed import ROLES_OF_PINS
from .proofs import CLEAR_LEAD
from .proved_template import JUDGED_FIELDS, days_of, with_notation, with_tables
from .roles import AccountRoles, Roles, gather_roles
from .scores import score_figures

NAMED_LINES = 5
_SIDES = ("debit", "credit")
_SIGNS = {"holder": "a balance without a sign is money that you have", "card": "it is money that you owe"}
_SIGNS_QUESTION = Question(
    "signs", "nothing on the page shows whether the balance is money that you have or that you owe.", _SIGNS
)


class _Trial(NamedTuple):
    """A trial is the reading under one direction of the signs."""

    template: Template
    layouts: list[Layout]
    roles: Roles
    questions: list[Question]
    reasons: dict[str, str]

    @property
    def is_proved(self) -> bool:
        return all(each.account.is_proved for each in self.roles.accounts)

    @property
    def cost(self) -> float:
        return sum(each.account.cost for each in self.roles.accounts)

    def judged(self) -> Judged:
        return Judged(self.roles.sheet, self.template, self.layouts, self.is_proved, self.questions, self.reasons)


class StatementReader:
    def __init__(self, sheet: Sheet, template: Template, answers: Answers, models: Models = model) -> None:
        self._sheet, self._template, self._answers, self._models = sheet, template, answers, models
        self._pointed = pointed_roles(sheet, ROLES_OF_PINS)
        self.scores = with_roles(score_figures(sheet, models), self._pointed)
        self._movements = likely_movements(sheet, self.scores, answers.hints, self._pointed)

    def under_template(self) -> Judged:
        """Return the reading in which the template's signs, columns and currency stand."""
        return self._with_own_currencies(self._read(_givens_of(self._template, self._answers))).judged()

    def afresh(self) -> Judged:
        """Return the reading of a new series, with the signs and the currency that the page or the user gives."""
        judged = self._with_signs()
        is_pinned = any(pin.role in ("money_in", "money_out") for pin in self._sheet.pins)
        is_said = self._answers.signs or self._answers.hints.money_out or is_pinned
        if not is_said and _needs_signs(judged) and _SIGNS_QUESTION not in judged.questions:
            judged.questions.append(_SIGNS_QUESTION)
        clues = (currency_clues(layout, parse(layout, judged.template), judged.template) for layout in judged.layouts)
        own = sorted(zip(judged.roles.accounts, clues, strict=True), key=lambda pair: pair[0].lines.start)
        first = next((each for roles, each in own if each), [])
        currency = settle_currency(with_symbols_first(self._symbol_clues(own[0][0]), first), self._answers)
        judged.questions.extend(filter(None, [currency.question]))
        if skipped := self._sheet.skipped[:NAMED_LINES]:
            judged.reasons["Not rows"] = ", ".join(repr(line.text) for line in skipped) + ", as you said"
        if not (currency.value or currency.question) and judged.is_proved:
            first_layout = judged.layouts[0]
            claims = gather_claims(first_layout, parse(first_layout, judged.template), judged.template)
            judged.questions.extend(filter(None, [scale_question(claims, self._answers)]))
        if currency.value:
            judged.reasons["Currency"] = f"{currency.value}, {currency.reason}"
        return self._with_own_currencies(
            judged._replace(template=replace(judged.template, currency=currency.value))
        ).judged()

    def _symbol_clues(self, own: AccountRoles) -> list[Clue]:
        return symbol_clues(self._sheet, [row.figure for row in own.rows])

    def _with_signs(self) -> _Trial:
        """Return the reading as a holder's account or as a card's, whichever the evidence is for."""
        givens, said = Givens(hints=self._answers.hints), self._answers.signs
        if said:
            return _because(self._read(replace(givens, card=said == "card")), "as you said")
        holder = self._read(givens)
        clues, is_owed = _sign_clues(holder), _is_owed(holder)
        if holder.is_proved and weigh_signs(clues) == "for" and not is_owed and not _runs_backwards(holder):
            return _because(holder, f"since {max(clues, key=lambda clue: clue.weight)}")
        card = self._read(replace(givens, card=True))
        if card.is_proved and _runs_backwards(holder) and card.roles.accounts[0].account.opening:
            return _because(card, "since only then does the opening balance stand before the oldest row")
        if (
            holder.is_proved
            and card.is_proved
            and _amounts(holder) == _amounts(card)
            and abs(holder.cost - card.cost) <= CLEAR_LEAD
        ):
            return _because(card if is_owed else holder, "as the marks and the kind of account show")
        # A wallet's "Payments" are no card's, so a label alone does not turn a page that names no debt.
        may_be_card = is_owed or _is_owed(card) or card.cost < holder.cost or not _has_both_signs(holder)
        if (
            may_be_card
            and weigh_signs(card_clues := _sign_clues(card)) == "for"
            and (card.is_proved or not holder.is_proved)
        ):
            return _because(card, f"since {max(card_clues, key=lambda clue: clue.weight)}")
        if holder.is_proved and _kind_of_account(holder) == "deposit":
            return _because(holder, "as the kind of account shows")
        if abs(holder.cost - card.cost) > CLEAR_LEAD:
            return _because(min(holder, card, key=lambda each: each.cost), "as the headings and the marks show")
        if weigh_signs(clues) != "for":
            holder.questions.append(_SIGNS_QUESTION)
        return holder

    def _read(self, givens: Givens) -> _Trial:
        accounts = find_accounts(self._sheet, self.scores, self._movements, givens)
        roles = gather_roles(self._sheet, self.scores, accounts, givens, self._answers, self._models)
        template = with_notation(self._template, roles)
        layouts = [LayoutMaker(roles, own, template).layout() for own in roles.accounts]
        labelled = [self._labelled(layout, template, len(layouts) == 1) for layout in layouts]
        template = with_tables(template, roles, labelled)
        layouts = [with_fields(layout, template, {}) for layout in labelled]
        return _Trial(template, layouts, roles, list(roles.questions), {})

    def _labelled(self, layout: Layout, template: Template, is_alone: bool) -> Layout:
        """Return the layout with what the template's own labels find. A labelled figure that disagrees fails it."""

        def sizes_of(places: Sequence[tuple[Locator, Cell]]) -> list[Decimal]:
            return [abs(template.notation.number("amount", cell.text) or ZERO) for _, cell in places]

        fields, disputes = dict(layout.fields), list(layout.disputes)
        for field in self._template.fields:
            places = field_cells(field, layout.prose, template, max(layout.pages, default=0))
            places = [place for place in places if template.notation.accepts(field.type, place[1].text)]
            is_labelled = bool(places) and places[0][0].occurrence is None
            if field.name not in JUDGED_FIELDS:
                fields[field.name] = places or fields.get(field.name, ())
            elif field.type == "amount" and is_alone and is_labelled and field.name in fields:
                sizes = sizes_of([*fields[field.name], *places])
                disputes += [] if sizes[0] in sizes[1:] else [_not_borne_out(field.name, places[0][1])]
        for name in BALANCE_FIELDS if is_alone else ():
            if (pinned := value_of_pin(self._sheet, name)) and pinned.piece.size not in sizes_of(fields.get(name, ())):
                disputes.append(_not_borne_out(name, pinned.cell))
        if is_alone and (pinned := value_of_pin(self._sheet, "account")):
            fields["account"] = judged_place(pinned.cell)
        return replace(layout, fields=fields, disputes=disputes)

    def _with_own_currencies(self, judged: _Trial) -> _Trial:
        """Let each of several accounts be in the currency that it names itself."""
        template = judged.template
        if len(judged.layouts) < 2 and not is_left_open(template):
            faults = other_currency(self._symbol_clues(judged.roles.accounts[0]), template)
            return judged._replace(
                layouts=[replace(each, disputes=[*each.disputes, *faults]) for each in judged.layouts]
            )
        template, is_free = with_currency_field(template), len(judged.layouts) > 1
        layouts = [
            with_own_currency(
                with_fields(layout, template, {}), template, self._symbol_clues(own), self._answers.locale, is_free
            )
            for layout, own in zip(judged.layouts, judged.roles.accounts, strict=True)
        ]
        return judged._replace(template=template, layouts=layouts)


def _not_borne_out(field: str, cell: Cell) -> Finding:
    message = f"the {field.replace('_', ' ')} is printed as {cell.text!r}, and the rows do not lead to it"
    return Finding.of(Check.FIELD_PRINTED_TWICE, False, message, cell=cell, field=field)


def _because(judged: _Trial, reason: str) -> _Trial:
    meaning = "a debt" if judged.template.card else "your own money"
    return judged._replace(reasons={"Signs": f"a balance without a sign is {meaning}, {reason}"})


def _amounts(judged: _Trial) -> list[object]:
    return [amount for each in judged.roles.accounts for _, amount in each.account.entries]


def _sign_clues(judged: _Trial) -> list[Clue]:
    found = (sign_clues(layout, parse(layout, judged.template), judged.template) for layout in judged.layouts)
    return next((clues for clues in found if weigh_signs(clues) != "unsettled"), [])


def _needs_signs(judged: _Trial) -> bool:
    """Return whether only a habit shows the signs, on a page whose words might call it a loan unknown to us."""
    sheet, clues = judged.roles.sheet, [clue for clue in _sign_clues(judged) if clue.weight > 0]
    labels = (sheet.meaning(piece.text) for line in sheet.pieces for piece in line if piece.is_text)
    is_understood = any(each.exact and each.has("balance", "in", "out") for each in labels)
    return judged.is_proved and bool(clues) and all(clue.habit for clue in clues) and not is_understood


def _runs_backwards(judged: _Trial) -> bool:
    """Return whether the rows run forward in time from the closing balance above them to the opening one below."""
    own = judged.roles.accounts[0]
    opening, closing, days = own.account.opening, own.account.closing, list(days_of(judged.roles, own))
    if not (opening and closing and days) or days[0] >= days[-1]:
        return False
    return 0 < own.rows[0].at - closing.figure.at <= END_LINES and opening.figure.at > own.rows[-1].at


def _has_both_signs(judged: _Trial) -> bool:
    return {row.figure.sign_form for own in judged.roles.accounts for row in own.rows} >= {"plus", "minus"}


def _kind_of_account(judged: _Trial) -> str | None:
    layout = judged.layouts[0]
    account = kind_of_account(Places(layout, parse(layout, judged.template)))
    return account and account.kind


def _is_owed(judged: _Trial) -> bool:
    return _kind_of_account(judged) not in (None, "deposit")


def _givens_of(template: Template, answers: Answers) -> Givens:
    columns = [column for table in template.tables for column in table.columns]
    headed = [(squeeze(text), column) for column in columns for text in column.headings if isinstance(text, str)]
    amount = next((column for column in columns if column.name == "amount"), None)
    return Givens(
        card=template.card,
        sides={text: 1 if column.name == "credit" else -1 for text, column in headed if column.name in _SIDES},
        places=[(each.x, 1 if each.name == "credit" else -1) for each in columns if each.x and each.name in _SIDES],
        minus=(1 if amount.negate else -1) if amount else 0,
        names={text: column.name for text, column in headed},
        date_heading=next((text for text, column in headed if column.name == "date"), None),
        last_days={mark: datetime.date.fromisoformat(day) for mark, day in template.last_days},
        hints=answers.hints,
    )
