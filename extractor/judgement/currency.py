"""Settle a new series' currency, by the evidence that every later document is held to."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ..evidence.clues import Claim, Clue, objection
from ..evidence.currency import currency_clues, possible_currencies
from ..layout.arrange import Layout
from ..layout.lines import Line
from ..notation.currencies import commonest_first, currencies_in, currencies_of, decimals_of, local_currencies
from ..parsing.record import parse
from ..templating.build import optional_field
from ..templating.model import Template
from ..validators.checks import Check
from ..validators.records import Finding
from .judged import judged_place, with_fields
from .pieces import MOST_DECIMALS, Piece
from .questions import Answers, Question
from .sheet import Sheet

SUGGESTIONS = 3
"""A question names this many of the currencies that are possible."""
FRONT_LINES = 60


class Settled(NamedTuple):
    value: str | None
    reason: str = ""
    question: Question | None = None


def settle_currency(clues: Sequence[Clue], answers: Answers) -> Settled:
    """Return the currency that the user or the page names. The locale only chooses among those that a sign leaves."""
    if answers.currency:
        return Settled(answers.currency, "as you said")
    # Clues that disagree must fail the document, so the first one's side is taken.
    codes = possible_currencies(clues) or possible_currencies(clues[:1])
    local = codes & local_currencies(answers.locale)
    if not codes:
        return Settled(None)
    if len(local or codes) > 1:
        return Settled(None, question=_ask_currency(f"{clues[0].cell.text!r} can be in several currencies.", codes))
    reason = min(clues, key=lambda clue: len(clue.codes))
    return Settled(min(local or codes), f"since {reason}" + (f", in {answers.locale}" if len(codes) > 1 else ""))


def _ask_currency(doubt: str, codes: frozenset[str]) -> Question:
    from babel.numbers import get_currency_name

    likeliest = {code: get_currency_name(code, locale="en") for code in commonest_first(codes)[:SUGGESTIONS]}
    return Question("currency", doubt, likeliest, is_open_ended=True)


def symbol_clues(sheet: Sheet, figures: Sequence[Piece]) -> list[Clue]:
    """Return a clue for the currency beside the first of these figures that has one, even in a column of its own."""
    cells = [sheet.cell(each)._replace(text=each.symbol) for each in figures if currencies_of(each.symbol)][:1]
    return [Clue(cell, "shows the currency of a row", codes=frozenset(currencies_of(cell.text))) for cell in cells]


def with_symbols_first(symbols: Sequence[Clue], others: Sequence[Clue]) -> list[Clue]:
    codes = possible_currencies(symbols)
    return [*symbols, *(each for each in others if each.codes & codes or not codes)]


def other_currency(symbols: Sequence[Clue], template: Template) -> list[Finding]:
    """Return a failure if the figures are printed in another currency than the template's."""
    against = [
        replace(each, weight=-1) for each in symbols if template.currency and template.currency not in each.codes
    ]
    remedy = f"and the template says {template.currency}. Learn a template from this file"
    return list(filter(None, [objection(Check.OTHER_CURRENCY, against, remedy, "currency")]))


def is_left_open(template: Template) -> bool:
    """Return whether a later document may still name the currency, since a dollar sign does not say which is meant."""
    is_shared = any(len(currencies_of(sign)) > 1 for sign in template.notation.numbers.printed_symbols)
    return is_shared and "currency" not in template.confirmed


def with_own_currency(
    layout: Layout, template: Template, symbols: Sequence[Clue], locale: str | None, is_free: bool
) -> Layout:
    """Return the layout with the currency that it names. Unless `is_free`, the template's sign must allow that one."""
    clues = [clue for clue in symbols if len(clue.codes) == 1] or currency_clues(
        layout, parse(layout, template), template
    )
    codes = possible_currencies(clues)
    codes = codes if len(codes) < 2 else codes & local_currencies(locale)
    is_allowed = is_free or any(codes < set(currencies_of(sign)) for sign in template.notation.numbers.printed_symbols)
    if len(codes) == 1 and is_allowed and template.currency not in possible_currencies(clues):
        return with_fields(layout, template, {"currency": judged_place(clues[0].cell._replace(text=min(codes)))})
    return layout


def with_currency_field(template: Template) -> Template:
    if any(field.name == "currency" for field in template.fields):
        return template
    return replace(template, fields=(*template.fields, optional_field(template.kind, "currency")))


def scale_question(claims: Sequence[Claim], answers: Answers) -> Question | None:
    """Ask for the currency where none is printed, and every amount can be read in two ways."""
    is_printed = all(claim.source == "page" for claim in claims if claim.name == "scale")
    if is_printed or len({decimals_of(code) for code in local_currencies(answers.locale)}) == 1:
        return None
    doubt = "no currency is printed, so an amount such as 12,910 may have three decimals or none."
    return _ask_currency(doubt, frozenset({"JPY", "KWD"}))


def likely_decimals(lines: Sequence[Line], answers: Answers) -> int | None:
    """Return the decimals of the currency that the user, the first lines or the locale name, if they agree on them."""
    if answers.currency:
        return decimals_of(answers.currency)
    printed = {codes[0] for line in lines[:FRONT_LINES] for codes in currencies_in(line.text) if len(codes) == 1}
    local = local_currencies(answers.locale)
    decimals = {decimals_of(code) for code in (printed & local) or printed or local}
    return MOST_DECIMALS if decimals == {MOST_DECIMALS} else min(decimals, default=None)
