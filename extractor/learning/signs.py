"""Which way round a statement's signs go. Arithmetic tells rows from balances, and only print tells in from out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from ..drafting.questions import Question
from .labels import closed, quotable
from .numbers import has_minus, side_of
from .roles import SIDES
from .sections import Section
from .study import Study
from .tokens import Printed, Token

MOST_UNSURE = 3
"""How many sections with unknown titles are tried on both sides."""
TITLE_LINES = 12
_ANSWERS = {"holder": "a positive amount is money in", "card": "a positive amount is a purchase or a debt"}


@dataclass(frozen=True)
class Signs:
    card: bool
    credits_negative: bool
    """The mark CR is read as a minus, because an amount without a mark is money out."""
    flip_rows: bool
    flip_balances: bool
    reason: str
    out_titles: frozenset[str] | None = None
    """If sections decide the sign: the titles of those whose amounts are flipped."""
    swap_sides: bool = False


def printed_sign(study: Study, token: Token, credits_negative: bool) -> int:
    if not token.size:
        return 0
    side = side_of(study, token.part("mark"))
    return -1 if has_minus(token) else side * (-1 if credits_negative else 1) if side else 1


def candidates(
    study: Study, sections: Sequence[Section], balances: Sequence[Token], prose: Sequence[Printed]
) -> Iterator[Signs]:
    """The likeliest first."""
    clues = _card_clues(study, prose) + _thanks(study, sections)[:1]
    card = len(clues) > 1 or study.answers.given.get("--signs") == "card"
    amounts = [row.cells["amount"] for section in sections for row in section.rows if "amount" in row.cells]
    sign_column = any("sign" in section.roles for section in sections)
    marks = {side_of(study, token.part("mark")) for token in amounts if token.size and not sign_column}
    balance_marks = {side_of(study, token.part("mark")) for token in balances if token.size}
    debts = _debts_are_positive(study, balances)
    # Where only credits are marked, what has no mark is a debit. So it is on a card that has had no credit yet.
    only_credits = {0, 1} in (marks, balance_marks) or (card and debts is not False and marks != {1})
    negative = only_credits and not sign_column and -1 not in marks | balance_marks
    flip_balances = negative or (card and debts is not False and balance_marks <= {0})
    plain = Signs(card, negative, False, flip_balances, "")
    titled = [] if sign_column else list(_by_sections(study, sections, plain))
    if not amounts and not _sides_are_named(study, sections):
        reason = "by the column that they stand in, taking the printed balances as the holder's"
        yield from (replace(plain, swap_sides=swap, reason=reason) for swap in (False, True))
    elif not amounts or sign_column:
        yield from _either_balance(
            [replace(plain, reason=f"by the {'column of marks' if amounts else 'headings of the two columns'}")]
        )
    elif titled and (
        card
        or {"in", "out"} <= {concept for section in sections if section.rows for concept in section.meaning.concepts}
    ):
        yield from _either_balance(titled)
    else:
        # One title may be a product's name, such as Deposit Account. It must not turn the balances too.
        yield from titled
        if marks - {0}:
            yield from _either_balance([replace(plain, flip_rows=negative, reason="by their debit and credit marks")])
        else:
            yield from _by_minus(study, plain, clues, debts, amounts, _payment_sign(study, sections))


def _either_balance(rows: Sequence[Signs]) -> list[Signs]:
    """Once print has settled the rows, arithmetic can settle the balances."""
    return [*rows, *(replace(signs, flip_balances=not signs.flip_balances) for signs in rows)]


def _sides_are_named(study: Study, sections: Sequence[Section]) -> bool:
    return all(
        study.meaning(heading.text).has("in", "out", "payment")
        for section in sections
        for heading, role in zip(section.header.headings, section.roles, strict=False)
        if role in SIDES
    )


def _by_minus(
    study: Study, plain: Signs, clues: Sequence[str], debts: bool | None, amounts: Sequence[Token], payments: int
) -> Iterator[Signs]:
    """Rows with nothing but a minus or none."""
    mostly_plus = 2 * sum(not has_minus(token) for token in amounts) > len(amounts)
    if plain.card and debts is None and payments == (-1 if mostly_plus else 1):
        debts = mostly_plus  # The payments go one way, and most rows, the purchases, the other.
    doubtful = (plain.card and debts is None) or (len(clues) == 1 and mostly_plus and debts is not False)
    if doubtful or "--signs" in study.answers.given:
        printed = " and ".join(map(repr, dict.fromkeys(clues)))
        doubt = f"the statement prints {printed}, as a card does, and does not show what a positive amount is."
        flip = study.answers.to(Question("--signs", doubt, _ANSWERS)) == "card"
        plain, reason = replace(plain, card=plain.card or flip, credits_negative=flip), "as you said"
        yield from (replace(plain, flip_rows=flip, flip_balances=each, reason=reason) for each in (flip, not flip))
    elif plain.card:
        flip = bool(debts)
        reason = f"as on a card (it prints {clues[0]!r}) that shows the debt as {'positive' if flip else 'negative'}"
        yield from (replace(plain, flip_rows=each, flip_balances=flip, reason=reason) for each in (flip, not flip))
    else:
        reason = "as printed, taken as the holder's, since nothing shows a card"
        yield replace(
            plain,
            flip_rows=plain.credits_negative,
            reason="by the credit marks of the balances" if plain.credits_negative else reason,
        )


def _by_sections(study: Study, sections: Sequence[Section], plain: Signs) -> Iterator[Signs]:
    """Titles such as Withdrawals give the sign to amounts that are printed without one."""
    flips: dict[str, bool] = {}
    unsure: list[str] = []
    printed: set[int] = set()
    for section in sections:
        signs = [
            printed_sign(study, row.cells["amount"], plain.credits_negative)
            for row in section.rows
            if "amount" in row.cells
        ]
        if not signs:
            continue
        printed |= set(signs)
        title, meaning = title_of(study, section), section.meaning
        side = meaning.has("in") - meaning.has("out") or (plain.card and meaning.within("payment"))
        if side and abs(sum(signs)) > len(signs) / 2 and "balance" not in section.roles:
            flips[title] = (sum(signs) > 0) != (side > 0)
        elif title and -1 not in signs and "balance" not in section.roles and title not in unsure:
            unsure.append(title)
    reason = "by the titles of their sections"
    if -1 in printed and len(set(flips.values())) == 1 and (len(flips) > 1 or plain.card):
        yield replace(plain, flip_rows=next(iter(flips.values())), reason=reason)
    elif (any(flips.values()) and len(sections) > 1) or (-1 not in printed and (flips or len(unsure) > 1)):
        unsure = [title for title in unsure if title not in flips][:MOST_UNSURE]
        for count in range(len(unsure), -1, -1):
            for chosen in combinations(unsure, count):
                out = frozenset({title for title, flip in flips.items() if flip} | set(chosen))
                yield replace(plain, out_titles=out, reason=reason)


def _payment_sign(study: Study, sections: Sequence[Section]) -> int:
    """The printed sign of the rows that call themselves payments or refunds, if they agree."""
    signs = {
        printed_sign(study, row.cells["amount"], credits_negative=False)
        for section in sections
        for row in section.rows
        if "amount" in row.cells and any(study.meaning(token.text).has("payment") for token in row.printed.texts)
    }
    return signs.pop() if len(signs) == 1 else 0


def title_of(study: Study, section: Section) -> str:
    """Without the word that marks it as continued."""
    words = closed(quotable(section.title.text)).split() if section.title else []
    while words and (study.meaning(words[-1]).within("continued") or not any(map(str.isalpha, words[-1]))):
        words.pop()
    return " ".join(words)


def _card_clues(study: Study, prose: Sequence[Printed]) -> list[str]:
    """Labels and titles that only a card has. A title that names the card counts twice.

    A credit limit and what is left of it count once, since an overdraft has them too.
    """
    clues: dict[str, str] = {}
    for printed in prose:
        for token in printed.texts:
            meaning = study.meaning(token.text)
            if meaning.has("card") and meaning.unknown <= 1:
                clues.setdefault(
                    "limit" if meaning.has("credit_limit") else " ".join(meaning.entries), token.text.strip(" :")
                )
                if token.alone and meaning.has("card_name") and printed.at < TITLE_LINES:
                    clues.setdefault("title", token.text)
    return list(clues.values())


def _thanks(study: Study, sections: Sequence[Section]) -> list[str]:
    """Only a card's issuer gives thanks for a payment that has a minus."""
    rows = (
        row for section in sections for row in section.rows if "amount" in row.cells and has_minus(row.cells["amount"])
    )
    return [
        token.text
        for row in rows
        for token in row.printed.texts
        if {"payment", "thanks"} <= study.meaning(token.text).concepts
    ]


def _debts_are_positive(study: Study, balances: Sequence[Token]) -> bool | None:
    """A card's balance is nearly always a debt. None if the printed ones differ in sign."""
    signs = {not has_minus(token) and side_of(study, token.part("mark")) >= 0 for token in balances if token.size}
    return signs.pop() if len(signs) == 1 else None
