"""List the ways in which a statement's rows may be signed, each with how unlikely it is.

A sign belongs to a column, a mark or a section, and never to one row. So no lone row can be turned to make a sum hold.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, product
from typing import NamedTuple

from ..judgement.alignment import TEXT_EDGES, columns_of
from ..judgement.pieces import Piece
from ..judgement.sheet import Sheet
from ..notation.signs import side_of_mark
from ..tables.headers import side_named, span_of
from ..tables.movements import LIKELY, Movement, Section
from ..templating.labels import squeeze
from .givens import Givens
from .pointed import pointed_signs

MOST_SCHEMES = 200
UNUSUAL, RARE, AGAINST_THE_WORDS = 1.2, 3.5, 5.0
"""These are costs: minus the logarithm of how often a choice is the right one."""
_MARKED = {"credit": 1, "debit": -1}

Signs = Mapping[str, int]
"""These are the signs of one column's figures, by the form in which each prints its own."""


class Scheme(NamedTuple):
    cost: float
    signs: Sequence[int]
    """Each movement is money in (1) or money out (-1)."""


class _Partial(NamedTuple):
    cost: float
    columns: Mapping[int, Signs]
    turns: tuple[int, ...]
    """Each section so far reads its columns as they are (1), or turned round (-1)."""


def sign_schemes(sheet: Sheet, movements: Sequence[Movement], givens: Givens) -> list[Scheme]:
    """Return the schemes, the likeliest first."""
    schemes = [*_by_columns_and_sections(sheet, movements, givens), *_by_column_of_marks(sheet, movements)]
    pointed = [at for at, movement in enumerate(movements) if movement.figure.size in givens.hints.money_out]
    schemes = [scheme for scheme in schemes if not pointed or any(scheme.signs[at] < 0 for at in pointed)]
    if pinned := pointed_signs(sheet, movements):
        schemes = [_as_pointed(scheme, signs) for signs in pinned for scheme in schemes]
        cheapest = {tuple(each.signs): each for each in sorted(schemes, key=lambda each: -each.cost)}
        least = min((each.cost for each in schemes), default=0)
        schemes = [each._replace(cost=each.cost - least) for each in cheapest.values()]
    return sorted(schemes, key=lambda scheme: scheme.cost)


def _as_pointed(scheme: Scheme, pinned: Mapping[int, int]) -> Scheme:
    """Return the scheme with the user's signs. One that had to be changed for that is less likely in its others."""
    signs = [pinned.get(at, sign) for at, sign in enumerate(scheme.signs)]
    return Scheme(scheme.cost + RARE * (signs != scheme.signs), signs)


def _by_columns_and_sections(sheet: Sheet, movements: Sequence[Movement], givens: Givens) -> Iterator[Scheme]:
    columns: dict[int, list[Movement]] = defaultdict(list)
    for movement in movements:
        columns[movement.column].append(movement)
    sections = [(section, list(own)) for section, own in groupby(movements, lambda movement: movement.section)]
    used = [list(dict.fromkeys(each.column for each in _likely(own))) for _, own in sections]
    sure = [{each.column for each in own if each.likelihood > LIKELY} for _, own in sections]
    paired = {column for each in sure if len(each) > 1 for column in each}
    partials = [_Partial(0, {}, ())]
    for column, own in columns.items():
        choices = _column_choices(sheet, _likely(own), column in paired, givens)
        partials = _best(
            _Partial(partial.cost + cost, {**partial.columns, column: signs}, ())
            for partial in partials
            for cost, signs in choices
        )
    partials = _best(each._replace(cost=each.cost + _pair_cost(each.columns, used, columns)) for each in partials)
    turnable = {
        column for column, own in columns.items() if column not in paired and not _heading_side(sheet, own, givens)
    }
    signed = {
        column for column, own in columns.items() if any(each.figure.sign_form != "bare" for each in _likely(own))
    }
    for (section, own), own_columns in zip(sections, used, strict=True):
        column = own_columns[0]
        may_turn, is_signed = column in turnable, column in signed
        forms = Counter(each.figure.sign_form for each in _likely(own))
        partials = _best(
            _Partial(partial.cost + cost, partial.columns, (*partial.turns, turn))
            for partial in partials
            for turn, cost in (_turns(section, forms, is_signed, partial, column) if may_turn else [(1, 0.0)])
        )
    places = [(at, each.column, each.figure.sign_form) for at, (_, own) in enumerate(sections) for each in own]
    for cost, signs_of, turns in partials:
        yield Scheme(cost, [turns[at] * signs_of[column][form] for at, column, form in places])


def _likely(movements: Sequence[Movement]) -> Sequence[Movement]:
    return [movement for movement in movements if movement.likelihood > LIKELY] or movements


def _best(partials: Iterator[_Partial]) -> list[_Partial]:
    return sorted((each for each in partials if each.cost < math.inf), key=lambda each: each.cost)[:MOST_SCHEMES]


def _heading_side(sheet: Sheet, column: Sequence[Movement], givens: Givens) -> tuple[int, float] | None:
    """Return the side that a column's heading names, and the cost of going against it."""
    span = span_of([movement.figure for movement in _likely(column)])
    headers = dict.fromkeys(filter(None, (movement.section.header for movement in _likely(column))))
    texts = [heading.text if (heading := header.over(span, sheet.height)) else "" for header in headers]
    for sides, cost in (
        ({givens.sides.get(squeeze(text), 0) for text in texts}, math.inf),
        ({side for (left, right), side in givens.places if left <= span[1] <= right and not any(texts)}, math.inf),
        ({side_named(sheet, text) for text in texts}, AGAINST_THE_WORDS),
    ):
        if len(sides) == 1 and (side := sides.pop()):
            return side, cost
    return None


def _column_choices(
    sheet: Sheet, column: Sequence[Movement], is_paired: bool, givens: Givens
) -> list[tuple[float, Signs]]:
    forms = Counter(movement.figure.sign_form for movement in column)
    named = _heading_side(sheet, column, givens)
    marks = {_MARKED[form] for form in forms if form in _MARKED}
    choices: list[tuple[float, Signs]] = []
    for plus, bare in product((1, -1), repeat=2):
        signs = {"plus": plus, "minus": -plus, "bare": bare, **_MARKED}
        if bare != plus and not (forms["plus"] and forms["bare"] and not forms["minus"]):
            continue
        cost = UNUSUAL * bool(bare == plus and forms["plus"] and forms["bare"] and not forms["minus"])
        if named:
            cost += named[1] if signs[forms.most_common(1)[0][0]] != named[0] else 0
        elif len(marks) == 1 and forms["bare"]:
            cost += RARE * (bare in marks) * (0.3 if is_paired else 1)
        elif givens.minus and not is_paired and (forms["minus"] or not forms["plus"]):
            cost += math.inf if signs["minus"] != givens.minus else 0
        else:
            usual = 1 if is_paired or not givens.card or bare != plus else -1
            cost += (UNUSUAL if forms["minus"] or forms["plus"] else 0.1) * (plus != usual)
        if not any(all(other[form] == signs[form] for form in forms) and known <= cost for known, other in choices):
            choices.append((cost, signs))
    return choices


def _pair_cost(
    signs: Mapping[int, Signs], used: Sequence[Sequence[int]], columns: Mapping[int, list[Movement]]
) -> float:
    """Two columns of one section are nearly always the two sides."""
    pairs = {tuple(sorted(each)) for each in used if len(each) > 1}
    sides = ({signs[column][_likely(columns[column])[0].figure.sign_form] for column in pair} for pair in pairs)
    return 2 * UNUSUAL * any(len(each) == 1 for each in sides)


def _turns(
    section: Section, forms: Counter[str], is_signed: bool, partial: _Partial, column: int
) -> Iterator[tuple[int, float]]:
    """Yield the ways in which a section may read its one column, with their costs. Only a title turns one round."""
    before = partial.turns[-1] if partial.turns else 1
    usual = forms.most_common(1)[0][0]
    is_titled = bool(section.titles or section.side or section.has_own_header)
    for turn in (1, -1) if usual == "bare" and forms.keys().isdisjoint(_MARKED) else (1,):
        side = turn * partial.columns[column][usual]
        if turn != before and turn < 0 and not is_titled:
            continue
        if section.side and usual == "bare":
            cost = AGAINST_THE_WORDS * (side != section.side) * (0.3 if is_signed and turn > 0 else 1)
        elif turn == before or (turn > 0 and is_signed):
            cost = 0
        else:
            cost = UNUSUAL if section.titles or not partial.turns else RARE
        yield turn, cost + 2 * UNUSUAL * (is_signed and turn < 0)


def _by_column_of_marks(sheet: Sheet, movements: Sequence[Movement]) -> Iterator[Scheme]:
    """Yield the schemes in which a column of two words, such as Debit and Credit, signs amounts that have no sign."""
    likely = _likely(movements)
    if any(movement.figure.sign_form != "bare" for movement in likely):
        return
    owners = {piece: each for each in movements for piece in each.beside(sheet) if _may_be_mark(piece)}
    for column in columns_of(list(owners), TEXT_EDGES, sheet.slack):
        marks = {owners[piece]: piece.text for piece in column}
        words = Counter(marks.get(movement, "") for movement in likely)
        named = {word: side_named(sheet, word) or side_of_mark(word) for word in words}
        if len(words) > 2 or (not any(named.values()) and (len(words) < 2 or "" in words or len(likely) < 4)):
            continue
        first = next(iter(words))
        for side in (1, -1):
            sides = {word: side if word == first else -side for word in words}
            cost = AGAINST_THE_WORDS * any(named[word] == -sides[word] for word in words)
            signs = [sides.get(marks.get(movement, ""), -side) for movement in movements]
            yield Scheme(cost + UNUSUAL * (not any(named.values())), signs)


def _may_be_mark(piece: Piece) -> bool:
    return piece.is_text and piece.is_alone and len(piece.words) <= 2
