"""Decide which statements are of one account. They are joined on evidence, and otherwise stay apart."""

import datetime
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations, product
from pathlib import PurePath

from ..document import BankAccount
from .decisions import Decisions
from .entries import Entry, Notice, PostingsOf
from .gaps import IDLE_DAYS, USUAL_SPAN, find_gaps
from .overlaps import Dated, Overlap
from .period import Period

UNIQUE_DIGITS = 6
"""An account number with fewer digits is masked, and two accounts may well print the same one."""
_MASK = re.compile(r"[*•·#]+|[Xx]{2,}|\.{3}|…")

Statements = list[Dated]


@dataclass(frozen=True, slots=True)
class Account:
    """An account is known by its oldest statement's template and number."""

    name: BankAccount
    statements: Sequence[Dated]
    """These are in order, and none is a copy."""
    notes: Sequence[str] = ()
    """These say why statements with different numbers were taken for one account."""

    @property
    def start(self) -> datetime.date:
        return self.statements[0].span[0]

    @property
    def end(self) -> datetime.date:
        return max(each.span[1] for each in self.statements)

    def gaps(self, period: Period | None = None) -> list[Notice]:
        return [each for each in find_gaps(self.statements, period) if each.is_gap]


def bare_number(printed: str) -> str:
    """Return a number's letters and digits, without a mask at its start."""
    return re.sub("^X{2,}", "", re.sub("[^A-Z0-9]", "", printed.upper()))


def handle_of(entry: Entry) -> str:
    """Return what a decision calls a statement's account: its number, or its template if it prints none."""
    return entry.account or entry.template or ""


def find_accounts(statements: Statements, postings_of: PostingsOf, decisions: Decisions) -> list[Account]:
    groups: dict[tuple[Hashable, str, str], Statements] = defaultdict(list)
    said = {bare_number(one): bare_number(each[0]) for each in decisions.same_account for one in each}
    apart = set(map(bare_number, decisions.apart))
    for statement in statements:
        entry = statement.entry
        number = said.get(bare_number(handle_of(entry))) or bare_number(entry.account)
        own = apart.intersection(map(bare_number, (entry.account, entry.template or "")))
        groups[number or (PurePath(entry.file).parent, entry.template), entry.currency, min(own, default="")].append(
            statement
        )
    free, parted = ([group for (*_, own), group in groups.items() if bool(own) == wanted] for wanted in (False, True))
    lanes = [lane for group in _with_masks_joined(free, postings_of) for lane in _lanes(_in_order(group), postings_of)]
    lanes = _with_successors_joined(lanes) + [lane for each in parted for lane in _lanes(_in_order(each), postings_of)]
    return sorted((_with_title(each, decisions) for each in _named(lanes)), key=lambda account: account.name)


def _with_title(account: Account, decisions: Decisions) -> Account:
    titles = {bare_number(number): name for number, name in decisions.account_names}
    own = (titles.get(bare_number(handle_of(each.entry))) for each in account.statements if titles)
    return replace(account, name=account.name._replace(title=next(filter(None, own), "")))


def _in_order(statements: Statements) -> Statements:
    return sorted(statements, key=lambda each: each.order)


def _is_unique(entry: Entry) -> bool:
    return sum(map(str.isdigit, entry.account)) >= UNIQUE_DIGITS


def _runs_on(earlier: Dated, later: Dated) -> bool:
    """Return whether a statement begins where another ends, and on its balance. Any account may stand at nought."""
    days = (later.span[0] - earlier.span[1]).days
    follows = 0 <= days <= IDLE_DAYS + 1 if later.entry.start else earlier.span[1] < later.span[1]
    is_soon = later.entry.start or later.span[1] - earlier.span[1] < 2 * USUAL_SPAN
    return bool(follows and is_soon and earlier.entry.closing) and earlier.entry.closing == later.entry.opening


def _with_masks_joined(groups: list[Statements], postings_of: PostingsOf) -> list[Statements]:
    """Join the statements that mask part of a number to those that show more of it, if a balance or rows agree."""

    def is_borne_out(one: Dated, other: Dated) -> bool:
        earlier, later = _in_order([one, other])
        overlap = Overlap(earlier, later, postings_of)
        is_shared = overlap.exists and bool(overlap.shared) and overlap.may_be_one_account
        return _runs_on(one, other) or _runs_on(other, one) or is_shared

    by_ending = defaultdict(list)
    for group in groups:
        by_ending[bare_number(group[0].entry.account)[-3:], group[0].entry.currency].append(group)
    for (ending, _), alike in by_ending.items():
        for masked, whole in permutations(alike, 2) if ending else ():
            is_a_mask = masked and whole and _masks(masked[0].entry.account, whole[0].entry.account)
            if is_a_mask and any(is_borne_out(*pair) for pair in product(masked, whole)):
                whole += masked
                masked.clear()
    return list(filter(None, groups))


def _masks(masked: str, whole: str) -> bool:
    """Return whether the first number shows only a part of the second: its end, and perhaps its start."""
    *before, end = map(bare_number, _MASK.split(masked))
    shown = "".join(map(bare_number, _MASK.split(whole)))
    start = next(iter(before), "")
    return bool(end) and len(start + end) < len(shown) and shown.startswith(start) and shown.endswith(end)


def _lanes(statements: Statements, postings_of: PostingsOf) -> list[Statements]:
    """Part the statements of one number, or of none, among as many accounts as their days and balances show."""
    lanes: list[Statements] = []
    for statement in statements:
        free = [lane for lane in lanes if not _is_another_accounts(statement, lane, postings_of)]
        entry = statement.entry
        ranks = [(lane[-1].entry.closing != entry.opening, lane[-1].entry.template != entry.template) for lane in free]
        if free:
            free[ranks.index(min(ranks))].append(statement)
        else:
            lanes.append([statement])
    return lanes


def _is_another_accounts(statement: Dated, lane: Statements, postings_of: PostingsOf) -> bool:
    entry = statement.entry
    for earlier in (each for each in lane if each.span[1] > statement.span[0] or each.span == statement.span):
        other, overlap = earlier.entry, Overlap(earlier, statement, postings_of)
        are_together = other.file == entry.file and entry.end and (other.start, other.end) == (entry.start, entry.end)
        may_be_two = are_together or (not _is_unique(entry) and other.reconciled and entry.reconciled)
        is_for_the_same_days = are_together or (may_be_two and overlap.exists and not overlap.shares_no_row)
        is_one = overlap.may_be_one_account and other.template == entry.template
        if is_for_the_same_days and not (is_one and (overlap.shared or not are_together)):
            return True
    return False


def _with_successors_joined(lanes: list[Statements]) -> list[Statements]:
    """Join an account to the one that it alone carries on, as a card's replacement or a later year's folder does."""
    ends: dict[Hashable, list[Statements]] = defaultdict(list)
    for lane in lanes:
        ends[_handover(lane[-1].entry), lane[-1].entry.closing].append(lane)
    heirs = Counter((_handover(lane[0].entry), lane[0].entry.opening) for lane in lanes)
    for lane in sorted(lanes, key=lambda each: each[0].order, reverse=True):
        key = _handover(lane[0].entry), lane[0].entry.opening
        before = [each for each in ends[key] if each and each is not lane and _runs_on(each[-1], lane[0])]
        if len(before) == heirs[key] == 1 and (lane[0].entry.card or not lane[0].entry.account):
            before[0] += lane
            lane.clear()
    return list(filter(None, lanes))


def _handover(entry: Entry) -> Hashable:
    return entry.template, entry.currency


def _named(lanes: list[Statements]) -> Iterator[Account]:
    """Give each account a number of its own. One that prints none gets its folder's name, where that is needed."""
    folders: dict[Hashable, set[PurePath]] = defaultdict(set)
    for lane in (each for each in lanes if not each[0].entry.account):
        folders[_handover(lane[0].entry)].add(PurePath(lane[0].entry.file).parent)
    taken: Counter[BankAccount] = Counter()
    for lane in sorted(lanes, key=lambda each: (each[0].order, each[0].entry.file)):
        first = lane[0].entry
        is_ambiguous = len(folders[_handover(first)]) > 1
        number = bare_number(first.account) or bare_number(PurePath(first.file).parent.name) * is_ambiguous
        name = BankAccount(first.template or "", number, first.currency, first.card)
        taken[name] += 1
        yield Account(name._replace(number=f"{number}N{taken[name]}") if taken[name] > 1 else name, lane, _notes(lane))


def _notes(lane: Statements) -> list[str]:
    first, *others = {bare_number(each.entry.account): each.entry.account for each in lane}.values()
    return [f"{first} and {other} are taken for one account." for other in others if first and other]
