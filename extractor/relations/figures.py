"""Weigh the amounts outside the rows as opening and closing balances, and as sums of the money in and out."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise, product
from typing import Literal, NamedTuple, Protocol

from ..layout.alignment import overlap
from ..template.labels import squeeze
from ..vocabulary.meanings import Meaning
from .labels import Caption
from .pieces import CutLine, Piece
from .sections import ZERO, Section

BOX_LINES = 15
"""The figures of one summary are at most so many lines apart."""
NEAR_LINES = 3
"""Figures this few lines apart belong together even if they do not line up."""
MOST_TERMS = 10
"""A summary is tried with every choice of signs if it has at most so many figures."""

Side = Literal["start", "end"]


class LabelledLines(Protocol):
    """These are a file's lines, with a way to look up the labels of their figures."""

    @property
    def lines(self) -> Sequence[CutLine]: ...
    def captions(self, figure: Piece) -> list[Caption]: ...
    def label_meaning(self, figure: Piece) -> Meaning: ...
    def meaning(self, text: str) -> Meaning: ...


class Balance(NamedTuple):
    piece: Piece
    value: Decimal
    negated: bool = False
    """It is printed without a sign in the column of money out, and so is negative."""


class Turnover(NamedTuple):
    """These printed figures should add up to the rows that raise the balance, and to those that lower it."""

    rises: Sequence[Piece] = ()
    falls: Sequence[Piece] = ()
    is_whole: bool = True
    """This is false if the summary has a line of zero that could belong to either side."""


def side_of(meaning: Meaning) -> Side | None:
    """Return "start" for the label of an opening balance, and "end" for that of a closing one."""
    if meaning.has("aside", "lookalike") or not (meaning.has("balance") or meaning.within("start", "statement", "due")):
        return None
    return "start" if meaning.has("start") else "end" if meaning.has("end") else None


def label_key(file: LabelledLines, figure: Piece) -> str:
    """Return a text that is the same for figures with the same label."""
    words = next((caption.pieces[0].text for caption in file.captions(figure)), "")
    return squeeze(re.split(r"\d", words)[0])


def label_weight(file: LabelledLines, figure: Piece, side: Side) -> float:
    """Return how much the figure's label speaks for its being the balance at this side of the period, or against it."""
    meaning = file.label_meaning(figure)
    if named := side_of(meaning):
        return (4 if meaning.exact else 3) if named == side else -6
    if meaning.has("aside", "lookalike"):
        return -4
    if meaning.has("balance", "carried") or (side == "end" and meaning.has("due", "end")):
        return 1.5
    return -3 if meaning.exact and meaning.has("in", "out", "payment") else 0 if file.captions(figure) else -1


def are_related(file: LabelledLines, one: Piece, other: Piece) -> bool:
    """Return whether two figures stand together, or have one label. Any two figures may differ by a sum by chance."""
    apart = abs(one.at - other.at)
    same_page = file.lines[one.at].page == file.lines[other.at].page
    if same_page and (apart <= NEAR_LINES or (apart <= BOX_LINES and overlap(one.span, other.span) > 0)):
        return True
    return label_key(file, one) == label_key(file, other) != ""


def between(file: LabelledLines, opening: Piece, closing: Piece, figures: Sequence[Piece]) -> list[Piece]:
    """Return the other figures of the summary that runs down or across from one balance to the other."""
    if file.lines[opening.at].page != file.lines[closing.at].page or not 0 <= closing.at - opening.at <= BOX_LINES:
        return []
    inside = [each for each in figures if opening.at <= each.at <= closing.at and each not in (opening, closing)]
    if overlap(opening.span, closing.span) > 0:
        return [each for each in inside if max(overlap(each.span, end.span) for end in (opening, closing)) > 0]
    across = closing.at - opening.at <= 1
    return [each for each in inside if across and opening.x1 <= each.x0 and each.x1 <= closing.x0]


def summary_equation(file: LabelledLines, terms: Sequence[Piece], net: Decimal, rise: Decimal) -> Turnover | None:
    """Return the terms by their side, if some choice of signs takes the opening balance to the closing one."""
    terms = [term for term in terms if not file.label_meaning(term).has("aside")]
    moving = [term for term in terms if term.size]
    if not moving or len(moving) > MOST_TERMS:
        return None
    fitting = [
        [term for term, sign in zip(moving, signs, strict=True) if sign > 0]
        for signs in product((1, -1), repeat=len(moving))
        if sum(sign * term.size for term, sign in zip(moving, signs, strict=True)) == net
    ]
    if not fitting:
        return None
    rises = min(fitting, key=lambda rises: abs(_sum(rises) - rise))
    sides = {True: rises, False: [term for term in moving if term not in rises]}
    # A line of zero goes with the lines whose labels go the same way.
    ways = {_way(file, term): is_rise for is_rise, side in sides.items() for term in side if _way(file, term)}
    ways = {-way: not is_rise for way, is_rise in ways.items()} | ways
    zeros = [term for term in terms if not term.size]
    for term in zeros:
        if _way(file, term) in ways:
            sides[ways[_way(file, term)]].append(term)
    return Turnover(sides[True], sides[False], all(_way(file, term) in ways for term in zeros))


def _way(file: LabelledLines, figure: Piece) -> int:
    """Return 1 if the figure's label speaks of money in, -1 if of money out, and 0 if of neither or both."""
    meaning = file.label_meaning(figure)
    return 0 if meaning.has("aside", "lookalike", "balance") else meaning.has("in") - meaning.has("out")


def _sum(pieces: Sequence[Piece]) -> Decimal:
    return sum((piece.size for piece in pieces), ZERO)


def find_turnover(
    file: LabelledLines,
    figures: Sequence[Piece],
    terms: Sequence[Piece],
    rise: Decimal,
    fall: Decimal,
    opening: Decimal,
) -> Turnover:
    """Return the figures that claim to be the sums of each side, whether or not they are right.

    `terms` are those that stand between the two balances. A wrong figure is returned so that the draft fails on it.
    """
    if equation := summary_equation(file, terms, rise - fall, rise):
        return equation
    # Some cards count the opening balance among the debits.
    sums = [(rise, fall), (rise + opening, fall)] if opening > 0 else [(rise, fall)]
    pairs = [pair for one, other in _neighbours(file, figures) for pair in ((one, other), (other, one))]
    for up, down in sums:
        for one, other in pairs:
            if (one.size, other.size) == (up, down) and ((up and down) or _way(file, one) * _way(file, other) < 0):
                return Turnover([one] * (up == rise), [other])
    groups = [[term for term in terms if _way(file, term) == way] for way in (1, -1)]
    if len(terms) > 1 and any(groups) and _sum(groups[0]) + _sum(groups[1]) == _sum(terms):
        return _nearest(groups, rise, fall)
    if len(terms) == 2 and {term.size for term in terms} & {rise, fall} - {ZERO}:
        return _nearest([terms[:1], terms[1:]], rise, fall)
    for (up, down), (one, other) in product(sums, pairs):
        meanings = [file.label_meaning(figure) for figure in (one, other)]
        named = _way(file, one) * _way(file, other) < 0 and all(meaning.exact for meaning in meanings)
        # Two sums that are too high by the same amount show that two rows which cancel have been lost.
        both_high = one.size - up == other.size - down > 0 and not any(m.has("balance", "aside") for m in meanings)
        half_right = named and all(m.has("total") for m in meanings) and (one.size == up or other.size == down)
        # A credit limit and the credit that is left differ by the closing balance.
        is_limit = one.size - other.size == opening + rise - fall
        if (both_high and (named or (up != down and not is_limit))) or half_right:
            return Turnover([one], [other])
    return Turnover()


def _nearest(groups: Sequence[Sequence[Piece]], rise: Decimal, fall: Decimal) -> Turnover:
    one, other = groups
    straight = abs(_sum(one) - rise) + abs(_sum(other) - fall) <= abs(_sum(other) - rise) + abs(_sum(one) - fall)
    return Turnover(one, other) if straight else Turnover(other, one)


def _neighbours(file: LabelledLines, figures: Sequence[Piece]) -> Iterator[tuple[Piece, Piece]]:
    """Yield each two figures that follow each other across a line or down a column."""
    for at, one in enumerate(figures):
        near = [other for other in figures[at + 1 : at + 9] if other.at - one.at <= NEAR_LINES]
        near = [other for other in near if file.lines[other.at].page == file.lines[one.at].page]
        under = [other for other in near if other.at > one.at and overlap(one.span, other.span) > 0]
        yield from ((one, other) for other in dict.fromkeys([*near[:1], *under[:1]]))


def sibling(file: LabelledLines, balance: Piece, unexplained: Sequence[Piece], step: int) -> Piece | None:
    """Return the figure under (1) or over (-1) a balance whose label is unknown, and which may be the other balance."""
    found = [
        each
        for each in unexplained
        if 0 < (each.at - balance.at) * step <= NEAR_LINES
        and file.lines[each.at].page == file.lines[balance.at].page
        and overlap(each.span, balance.span) > 0
        and not file.label_meaning(each).exact
        and not file.label_meaning(each).has("aside", "in", "out", "card")
    ]
    return found[::step][0] if found else None


def runs_backwards(sections: Sequence[Section]) -> bool:
    """Return whether the newest row comes first. Only dates that differ in a single number are compared."""
    votes = 0
    for section in sections:
        texts = [row.dates[min(row.dates)].text for row in section.rows[:60] if row.dates]
        for one, other in pairwise(re.findall(r"\d+|\D+", text) for text in texts):
            changed = [(a, b) for a, b in zip(one, other, strict=False) if a != b]
            if len(changed) == 1 and changed[0][0].isdigit() and changed[0][1].isdigit():
                votes += 1 if int(changed[0][1]) < int(changed[0][0]) else -1
    return votes > 0
