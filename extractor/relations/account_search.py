"""Search for the statement that explains the most printed amounts: opening balance ± sections = closing balance."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from itertools import product

from ..template.labels import squeeze
from .accounts import Account, Hints
from .chains import signed
from .figures import (
    NEAR_LINES,
    Balance,
    LabelledLines,
    Side,
    are_related,
    between,
    find_turnover,
    label_weight,
    sibling,
    side_of,
    summary_equation,
)
from .pieces import Piece
from .sections import ZERO, Section

MOST_FIGURES = 120
"""Of a long statement's figures, so many from its start and its end are tried as balances."""
MOST_GROUPS = 7
"""Every choice of signs is tried for at most so many kinds of section."""
PAIR, EQUATION, TURNOVER, TOTAL, LINK = 6, 5, 3, 2, 1.5
"""Each relation that holds adds this much to a score: two balances, a summary, money in and out, a total, a link."""
MOST_LINKS = 8
ROUND_LIMIT = 100
"""A credit limit is a multiple of this."""


class AccountSearch:
    """Searches one statement. `window` holds the indexes of the lines on which its figures may stand."""

    def __init__(
        self,
        file: LabelledLines,
        sections: Sequence[Section],
        window: range,
        hints: Hints,
        opening: Piece | None = None,
    ) -> None:
        self._file, self._sections, self._hints, self._opening = file, sections, hints, opening
        self._roles = max(sections, key=lambda section: len(section.rows)).roles
        self._in_table = {
            piece: (line, column)
            for table in {section.table for section in sections}
            for line in table.lines
            for column, piece in line.money.items()
        }
        rows = {row.line.at for section in sections for row in section.rows}
        wrapped = {at for section in sections for at in range(section.first, section.last)}
        pages = {file.lines[at].page for at in rows}
        self._figures = [
            piece
            for line in file.lines[window.start : window.stop]
            if line.at not in rows
            for piece in line.money
            if line.at not in wrapped or piece in self._in_table or line.page not in pages
        ]
        if len(self._figures) > MOST_FIGURES:
            self._figures[MOST_FIGURES // 2 : -MOST_FIGURES // 2] = []
        self._balances: dict[Decimal, list[Balance]] = defaultdict(list)
        for balance in (balance for piece in self._figures for balance in self._as_balances(piece)):
            self._balances[balance.value].append(balance)

    def best(self) -> Account:
        gaps = _differences(tuple(self._balances))
        candidates: list[Account] = []
        for signs in dict.fromkeys(self._sign_choices()):
            account = Account(self._sections, signs)
            if not candidates or all(signs):
                candidates += [self._weigh(account, None, None)] * (not candidates or self._is_plain(signs))
            if (start := self._chain_start(account)) is not None:
                ends = [[None, *self._balances.get(value, ())] for value in (start, start + account.net)]
            pairs = (
                product(*ends)
                if start is not None
                else (pair for one, other in gaps.get(account.net, ()) for pair in self._pairs(one, other))
            )
            candidates += [self._weigh(account, *pair) for pair in pairs if self._is_allowed(account, *pair)]
        candidates.sort(key=lambda account: -account.score)
        return max(map(self._completed, candidates[:6]), key=lambda account: account.score)

    def _as_balances(self, piece: Piece) -> Iterator[Balance]:
        value = signed(piece, self._roles.credits_lower)
        yield Balance(piece, value)
        _, column = self._in_table.get(piece, (None, -1))
        if value and len(self._roles.amounts) == 2 and self._roles.amounts.get(column, 1) < 0:
            yield Balance(piece, -value, negated=True)

    def _pairs(self, start: Decimal, end: Decimal) -> Iterator[tuple[Balance, Balance]]:
        return product(self._balances[start][:12], self._balances[end][:12])

    def _title_way(self, section: Section) -> int:
        meanings = [self._file.meaning(title.text) for title in section.titles[:1]]
        return sum(meaning.has("in") - meaning.has("out") for meaning in meanings)

    def _is_lookalike(self, section: Section) -> bool:
        texts = [title.text for title in section.titles[:2]]
        meanings = [self._file.meaning(text) for text in texts]
        return any(
            meaning.has("lookalike") and not meaning.has("account") and meaning.unknown < 3 for meaning in meanings
        )

    def _is_plain(self, signs: Sequence[int]) -> bool:
        """Return whether these are the signs that the titles give, which stand if no balance says otherwise."""
        unsigned = all(amount >= 0 for section in self._sections for amount in section.amounts)
        ways = [self._title_way(section) if unsigned else 0 for section in self._sections]
        return all(sign == (way or 1) for sign, way in zip(signs, ways, strict=True))

    def _sign_choices(self) -> Iterator[tuple[int, ...]]:
        """Yield a sign for each section. Sections with one title share it, and an untitled one follows suit."""
        keys: list[object] = []
        for before, section in zip([None, *self._sections], self._sections, strict=False):
            follows = before and before.table is section.table and not before.total and not section.titles
            own = squeeze(section.titles[0].text) if section.titles else section.first
            keys.append(keys[-1] if follows else (section.table, own))
        if len(set(keys)) > MOST_GROUPS:
            keys = [(each.table, self._title_way(each), self._is_lookalike(each)) for each in self._sections]
        groups = list(dict.fromkeys(keys))
        choices = []
        for group in groups:
            section = self._sections[keys.index(group)]
            has_signs = 4 * sum(amount < 0 for amount in section.amounts) > len(section.amounts)
            signs = [1] if has_signs or section.roles.balance is not None else [1, -1]
            is_pending = self._is_lookalike(section) and len(groups) > 1
            choices.append([0, *signs] if is_pending else [*signs, 0])
        for chosen in product(*choices[:MOST_GROUPS]):
            by_group = dict(zip(groups, chosen, strict=False))
            signs = [by_group.get(key, 0) for key in keys]
            if any(signs) and self._may_leave_out(signs):
                yield tuple(signs)
                if -1 not in signs and all(section.roles.balance is None for section in self._sections):
                    yield tuple(-sign for sign in signs)

    def _may_leave_out(self, signs: Sequence[int]) -> bool:
        """Only a look-alike may be left out from the middle of a table, or from one whose balances prove its rows."""
        for at, section in enumerate(self._sections):
            if not signs[at] and not self._is_lookalike(section):
                kept = [
                    index for index, each in enumerate(self._sections) if signs[index] and each.table is section.table
                ]
                if kept and (kept[0] < at < kept[-1] or section.roles.links[0] > 1 or not section.titles):
                    return False
        return True

    def _chain_start(self, account: Account) -> Decimal | None:
        """Return the opening balance that follows from the first running balance, if there are running balances."""
        rows = [(each.roles, *row) for each, _ in account.kept for row in zip(each.rows, each.amounts, strict=True)]
        moved = ZERO
        for roles, row, amount in reversed(rows) if rows[0][0].newest_first else rows:
            moved += amount
            if roles.balance is None:
                return None
            if (printed := roles.balance_of(row)) is not None:
                return printed - moved
        return None

    def _is_allowed(self, account: Account, opening: Balance | None, closing: Balance | None) -> bool:
        for balance, hint in ((opening, self._hints.opening), (closing, self._hints.closing)):
            if hint is not None and (balance is None or balance.piece.size != abs(hint)):
                return False
        if self._opening and (opening is None or opening.piece is not self._opening):
            return False
        if opening is None or closing is None:
            return all(account.signs) or self._chain_start(account) is not None
        line, _ = self._in_table.get(opening.piece, (None, 0))
        if opening.piece is closing.piece or (
            line and line.dates and line.line.texts and closing.piece.at == line.line.at
        ):
            return False
        opening_weight = label_weight(self._file, opening.piece, "start")
        named = min(opening_weight, label_weight(self._file, closing.piece, "end")) > 0
        if named or self._hints != Hints() or self._chain_start(account) is not None:
            return True
        if not all(account.signs) and not (opening.value and closing.value and account.net):
            return False  # A zero differs from any section's total by that section.
        related = are_related(self._file, opening.piece, closing.piece) or self._frames(account, opening, closing) > 0
        return related and (opening_weight > 0 or not self._is_another_relation(account, opening, closing))

    def _has_summary(self, account: Account, opening: Balance, closing: Balance) -> bool:
        terms = between(self._file, opening.piece, closing.piece, self._figures)
        return summary_equation(self._file, terms, account.net, account.rise) is not None

    def _is_another_relation(self, account: Account, opening: Balance, closing: Balance) -> bool:
        """Return whether two figures with unknown labels may differ by the rows without being the balances."""
        if self._has_summary(account, opening, closing):
            return False
        line, _ = self._in_table.get(opening.piece, (None, 0))
        is_repeated = sum(piece.size == opening.piece.size for piece in self._figures) > 1
        if line and line.dates and not is_repeated:
            return True  # They may be the first row, and the total of all rows.
        if (opening.piece.size, closing.piece.size) == (account.rise - account.net, account.rise) and opening.value:
            # They are money out and money in, unless a card's last balance was paid in full.
            return not (is_repeated or self._frames(account, opening, None))
        # They may be a credit limit, and what is left of it after a month that began at zero.
        from_zero = ZERO in self._balances and -account.net in self._balances
        return from_zero and account.net < 0 and opening.value > 0 and not opening.value % ROUND_LIMIT

    def _frames(self, account: Account, opening: Balance | None, closing: Balance | None) -> int:
        """Count the balances that stand just before the oldest row and just after the newest."""
        first, last = account.kept[0][0].first, account.kept[-1][0].last
        over, under = (closing, opening) if account.newest_first else (opening, closing)
        return bool(over and 0 < first - over.piece.at <= NEAR_LINES + 1) + bool(
            under and 0 < under.piece.at - last <= 3 * NEAR_LINES and under.piece in self._in_table
        )

    def _adjoins(self, account: Account, figure: Piece) -> bool:
        """Return whether the figure is in the table, on the line before its first row or after its last."""
        ends = account.kept[0][0].rows[0], account.kept[-1][0].rows[-1]
        line, _ = self._in_table.get(figure, (None, 0))
        return any(line and line.block is row.block and abs(line.line.at - row.line.at) <= NEAR_LINES for row in ends)

    def _weigh(self, account: Account, opening: Balance | None, closing: Balance | None) -> Account:
        kept = account.kept
        held, steps = kept[0][0].roles.links
        score = LINK * min(held, MOST_LINKS) + TOTAL * min(sum(bool(section.total) for section, _ in kept), 3)
        score += 2 * LINK * bool(steps and opening)
        score += 0.5 * self._frames(account, opening, closing)
        for section, sign in zip(account.sections, account.signs, strict=True):
            if self._is_lookalike(section) and len(account.sections) > 1:
                score -= 2 * bool(sign)
            else:
                # Rows that print their signs seldom mean the opposite.
                is_signed = any(amount < 0 for amount in section.amounts) and len(section.roles.amounts) == 1
                score -= {1: 0, -1: (1 + 2 * is_signed) / len(kept), 0: 2}[sign]
        balances: list[tuple[Side, Balance | None]] = [("start", opening), ("end", closing)]
        for side, balance in balances:
            if balance:
                score += 1 + label_weight(self._file, balance.piece, side) - 0.5 * balance.negated
        if opening and closing:
            first, second = opening.piece, closing.piece
            in_order = (first.at, first.x0) < (second.at, second.x0) or self._frames(account, opening, closing) == 2
            score += (
                PAIR * (1 if opening.value and closing.value else 0.6)
                + 2 * in_order
                + 0.5 * are_related(self._file, first, second)
            )
            score -= 3 * (first in self._in_table and self._frames(account, None, opening))
            score += EQUATION * self._has_summary(account, opening, closing)
        adds_up = bool(opening and closing) or held == steps > 0 or all(section.total for section, _ in kept)
        return replace(account, opening=opening, closing=closing, score=score, adds_up=adds_up)

    def _completed(self, account: Account) -> Account:
        """Return the account with its sums of money in and out, and with the figures that speak against it."""
        opening, closing = account.opening, account.closing
        balances = [balance.piece for balance in (opening, closing) if balance]
        others = [piece for piece in self._figures if piece not in balances]
        start = self._chain_start(account) if opening is None else opening.value
        objections = list(self._objections(account, start))
        ends = dict(objections) | {side: each.piece for side, each in (("start", opening), ("end", closing)) if each}
        terms = self._summary_terms(ends["start"], ends["end"]) if len(ends) == 2 else []
        rise, fall = account.rise, account.rise - account.net
        turnover = find_turnover(self._file, others, terms, rise, fall, start or ZERO)
        agrees = bool(turnover.falls) and sum(piece.size for piece in turnover.falls) == fall
        agrees = agrees and sum(piece.size for piece in turnover.rises) == rise
        if len(ends) == 1 and start is not None:
            ((side, found),) = ends.items()
            known = {abs(start), abs(start + account.net), rise, fall}
            unexplained = [piece for piece in others if piece.size not in known and piece not in self._in_table]
            if other := sibling(self._file, found, unexplained, 1 if side == "start" else -1):
                objections.append(("end" if side == "start" else "start", other))
        return replace(
            account,
            turnover=turnover,
            objections=objections,
            score=account.score + TURNOVER * agrees - 3 * len(objections),
            adds_up=(account.adds_up or agrees) and not objections,
        )

    def _summary_terms(self, opening: Piece, closing: Piece) -> list[Piece]:
        """Return the figures between the balances, or between another print of them if that has more."""
        starts, ends = ([each for each in self._figures if each.size == end.size][:6] for end in (opening, closing))
        own = between(self._file, opening, closing, self._figures)
        rows = range(self._sections[0].first, self._sections[-1].last + 1)
        if own and not opening.at < rows[0] < closing.at:
            return own
        pairs = [pair for pair in product(starts, ends) if not pair[0].at < rows[0] < pair[1].at]
        net = sum(sign * piece.value for sign, piece in ((-1, opening), (1, closing)))
        boxes = (between(self._file, *pair, self._figures) for pair in pairs)
        return next((terms for terms in boxes if summary_equation(self._file, terms, Decimal(net), ZERO)), [])

    def _objections(self, account: Account, start: Decimal | None) -> Iterator[tuple[Side, Piece]]:
        """Yield a figure that is labelled as an opening or closing balance, if none so labelled is right."""
        expected: list[tuple[Side, Decimal | None]] = [
            ("start", start),
            ("end", None if start is None else start + account.net),
        ]
        floor = self._opening.at if self._opening else 0
        for side, value in expected:
            meanings = ((piece, self._file.label_meaning(piece)) for piece in self._figures if piece.at >= floor)
            named = [piece for piece, meaning in meanings if meaning.exact and side_of(meaning) == side]
            found = account.opening if side == "start" else account.closing
            if found and side_of(self._file.label_meaning(found.piece)) == side:
                # Another figure with such a label may be another account's, unless it heads or ends these rows.
                named = [piece for piece in named if self._adjoins(account, piece)]
            if named and (value is None or all(piece.size != abs(value) for piece in named)):
                yield side, named[0]


@lru_cache(maxsize=16)
def _differences(values: tuple[Decimal, ...]) -> dict[Decimal, list[tuple[Decimal, Decimal]]]:
    found = defaultdict(list)
    for start, end in product(values, values):
        found[end - start].append((start, end))
    return found
