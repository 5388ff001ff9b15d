"""A statement's money in and money out, among the labelled amounts of its summary."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from ..template.build import Json
from ..validators.records import ZERO
from ..vocabulary.meanings import Meaning
from .balances import Balance
from .labels import Labelled
from .sections import Section
from .signs import title_of
from .study import Study

SUMMARY_LINES = 16
"""The tallest summary box."""


def find_moves(
    amounts: Sequence[Labelled], sections: Sequence[Section], balances: Mapping[str, Balance], card: bool
) -> dict[str, Labelled]:
    """Money in and out, where the summary has one line for each and no other."""
    in_table = {
        figure.label.printed.at
        for section in sections
        for figure in section.figures
        if figure.position
        and figure.label.meaning.has("total", "subtotal")
        and section.meaning.has("in", "out", "payment")
    }
    sides: dict[str, dict[str, Labelled]] = {"money_in": {}, "money_out": {}}
    for each in amounts:
        meaning = each.meaning
        if each.printed.at in in_table or meaning.has("aside", "balance", "due", "count") or meaning.unknown > 1:
            continue
        if side := _side(meaning, card):
            sides["money_in" if side > 0 else "money_out"].setdefault(each.label.casefold(), each)
    if all(len(found) == 1 and next(iter(found.values())).meaning.exact for found in sides.values()):
        moves = {name: next(iter(found.values())) for name, found in sides.items()}
        return {} if _has_further_line(amounts, list(moves.values()), balances) else moves
    return {}


def find_misstated(study: Study, amounts: Sequence[Labelled], sections: Sequence[Section], card: bool) -> Json:
    """The summary's lines for one side's sections, if one of them is not its section's sum.

    They go into no other template, since the next month may list a section more. Here they must fail it.
    """
    sums: dict[tuple[str, ...], Decimal] = {}
    for section in sections:
        cells = [row.cells["amount"] for row in section.rows if "amount" in row.cells]
        if section.header.blocks == 1 and len({token.form for token in cells}) == 1:
            title = study.meaning(title_of(study, section)).entries
            sums[title] = sums.get(title, ZERO) + sum(token.size for token in cells)
    listed = [
        each
        for each in amounts
        if each.meaning.concepts and each.meaning.entries in sums and each.printed.at < sections[0].first
    ]
    for wrong in (each for each in listed if each.value.size != sums[each.meaning.entries]):
        side = _side(wrong.meaning, card)
        places = [each.place | {"occurrence": 1, "sum": True} for each in listed if _side(each.meaning, card) == side]
        return {"money_in" if side > 0 else "money_out": places}
    return {}


def _side(meaning: Meaning, card: bool) -> int:
    """1 for money in, -1 for money out. Payments are made to a card, and from any other account."""
    return meaning.has("in") - meaning.has("out") or (meaning.has("payment") and not meaning.has("in")) * (
        1 if card else -1
    )


def _has_further_line(amounts: Sequence[Labelled], moves: Sequence[Labelled], balances: Mapping[str, Balance]) -> bool:
    """Does the summary list something else, such as interest, between its balances?"""
    ends = [balance.found[0] for balance in balances.values()]
    first, last = min(each.printed.at for each in (*ends, *moves)), max(each.printed.at for each in (*ends, *moves))
    return last - first < SUMMARY_LINES and any(
        first <= each.printed.at <= last
        and not (each in ends or each in moves or each.meaning.has("aside", "balance", "card"))
        and (
            each.printed is moves[0].printed
            if each.direction == "below"
            else each.value.overlap(moves[0].value.x0, moves[0].value.x1) > 0
        )
        for each in amounts
    )
