"""Find a statement's accounts: the runs of rows that printed figures prove, each by itself."""

import statistics
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from ..judgement.pieces import Piece
from ..judgement.scores import Scores
from ..judgement.sheet import Sheet, is_amount, wording
from ..notation.currencies import currencies_of
from ..tables.movements import LIKELY, PLAUSIBLE, Movement, Section
from .account import Account
from .givens import Givens
from .proofs import CLEAR_LEAD, Search
from .signs import RARE
from .totals import Sums

MOST_PARTS = 40
NEXT_LINES, NEAR_LINES = 3, 10
SURE = 0.9
_NOT_BOOKED = ("unbooked", "side_table", "lookalike", "instalment")


def find_accounts(sheet: Sheet, scores: Scores, movements: Sequence[Movement], givens: Givens) -> list[Account]:
    """Return the accounts in printed order. Rows that nothing proves make an account too, for the checks to fail."""
    variants = [movements]
    if fees := [movement.fee for movement in movements if movement.fee and movement.likelihood > LIKELY]:
        without_fees = [replace(movement, fee=None) for movement in movements]
        variants.insert(statistics.fmean(scores.final[fee]["fee"] for fee in fees) > LIKELY, without_fees)
    readings = (
        [each for part in _by_currency(sheet, own) for each in _accounts(sheet, scores, *part, givens)]
        for own in variants
    )
    accounts = min(readings, key=lambda each: sum(min(account.cost, 1000) for account in each))
    return sorted(accounts, key=lambda account: account.entries[0].movement.at if account.entries else 0)


def _by_currency(sheet: Sheet, movements: Sequence[Movement]) -> Iterator[tuple[Sequence[Movement], Sequence[Piece]]]:
    """Yield the rows of each currency with the figures that may be in it. Sums never mix two currencies."""
    codes = {movement: frozenset(currencies_of(movement.figure.symbol)) for movement in movements}
    printed = [each for movement, each in codes.items() if each and movement.likelihood > LIKELY]
    if not printed or frozenset.intersection(*printed):
        yield movements, sheet.figures
        return
    for index, currency in enumerate(sorted(set(printed), key=lambda each: (-printed.count(each), sorted(each)))):
        own = [movement for movement in movements if codes[movement] == currency or not (codes[movement] or index)]
        yield own, [each for each in sheet.figures if not each.symbol or currency & set(currencies_of(each.symbol))]


def _accounts(
    sheet: Sheet, scores: Scores, movements: Sequence[Movement], figures: Sequence[Piece], givens: Givens
) -> list[Account]:
    whole = Search(sheet, scores, movements, figures, givens)
    accounts = _divided(sheet, scores, movements, figures, givens, whole.proved())
    return [whole.likeliest()] if not accounts or _ends_at_a_carry(scores, movements, figures, accounts) else accounts


def _ends_at_a_carry(
    scores: Scores, movements: Sequence[Movement], figures: Sequence[Piece], accounts: Sequence[Account]
) -> bool:
    """Return whether an account stops where its balance is carried to the next page. It is then only part of one."""
    owner = {entry.movement: index for index, account in enumerate(accounts) for entry in account.entries}
    carried = {figure for figure in figures if scores.final[figure]["carried"] > LIKELY}

    def is_a_balance(figure: Piece) -> bool:
        return scores.final[figure]["carried"] + scores.final[figure]["closing"] > LIKELY

    rows = sorted((each for each in movements if each.likelihood > SURE or each in owner), key=lambda each: each.at)
    for last, first in pairwise(rows):
        if owner.get(last) != owner.get(first):
            between = (each for each in figures if last.at < each.at < first.at and is_a_balance(each))
            if any(
                one.size == other.size and one.page < other.page and not carried.isdisjoint((one, other))
                for one, other in pairwise(between)
            ):
                return True
    return False


def _divided(
    sheet: Sheet,
    scores: Scores,
    movements: Sequence[Movement],
    figures: Sequence[Piece],
    givens: Givens,
    proved: Account | None,
) -> list[Account]:
    """Return the account that is proved and whatever it leaves out, or else the parts into which the rows fall."""
    others = list(_small_accounts(sheet, scores, movements, figures, givens, proved)) if proved else []
    left_out = _left_out(sheet, movements, [proved, *others]) if proved else []
    is_doubtful = not proved or left_out or proved.cost > RARE
    parts = _parts(sheet, scores, movements, figures, givens) if is_doubtful else []
    if proved and not left_out and not (parts and sum(part.cost for part in parts) < proved.cost - CLEAR_LEAD):
        return [*_without_cancelling_sections(sheet, proved), *others]
    if proved and not (parts and all(part.is_proved for part in parts)):
        used = {balance.figure for balance in (proved.opening, proved.closing) if balance}
        rest = Search(sheet, scores, left_out, [each for each in figures if each not in used], givens)
        return [proved, *others, rest.proved() or replace(rest.likeliest(), opening=None, closing=None)]
    return parts


def _small_accounts(
    sheet: Sheet, scores: Scores, movements: Sequence[Movement], figures: Sequence[Piece], givens: Givens, main: Account
) -> Iterator[Account]:
    """Yield each section that a proved account does without, and that has two balances of its own around it."""
    kept = {entry.movement.section for entry in main.entries}
    ends = {balance.figure.size for balance in (main.opening, main.closing) if balance}
    for section, group in groupby(movements, lambda movement: movement.section):
        own = list(group)
        if section not in kept and any(each.likelihood > PLAUSIBLE and each.figure.size not in ends for each in own):
            near = [each for each in figures if own[0].at - NEAR_LINES < each.at < own[-1].at + NEAR_LINES]
            found = Search(sheet, scores, own, [each for each in near if each.size not in ends], givens).proved()
            if found and found.opening and found.closing and _is_whole(found):
                yield found


def _left_out(sheet: Sheet, movements: Sequence[Movement], accounts: Sequence[Account]) -> list[Movement]:
    """Return the sections that look like rows, that the accounts do without, and that nothing else accounts for."""
    entries = [entry for account in accounts for entry in account.entries]
    kept = {entry.movement.section for entry in entries}
    sizes = {entry.movement.figure.size for entry in entries}
    found = []
    for section, own in groupby(movements, lambda movement: movement.section):
        rows = [movement for movement in own if movement.likelihood > LIKELY]
        if section in kept or not rows or _is_not_booked(sheet, section):
            continue
        is_recap = all(row.figure.size in sizes for row in rows)
        is_sure = len(rows) > 1 and statistics.fmean(row.likelihood for row in rows) > SURE
        is_sure = is_sure or _moves_a_balance(sheet, rows)
        found += rows if any(row.balance for row in rows) or (is_sure and not is_recap) else []
    return found


def _is_not_booked(sheet: Sheet, section: Section) -> bool:
    """A line above the section's own title that gives an amount, such as an average balance, is no title of it."""
    titles = [at for at in section.titles[:-1] if not any(is_amount(sheet, each) for each in sheet.pieces[at])]
    return any(not sheet.tags(sheet.pieces[at][0].text).isdisjoint(_NOT_BOOKED) for at in titles + section.titles[-1:])


def _moves_a_balance(sheet: Sheet, rows: Sequence[Movement]) -> bool:
    """Return whether the rows lead from a figure just above them to one just below, whatever those look like."""
    net = abs(sum(-row.figure.size if row.figure.has_minus else row.figure.size for row in rows))
    above = [each.size for each in sheet.figures if 0 < rows[0].at - each.at <= NEXT_LINES and each.size]
    below = [each.size for each in sheet.figures if 0 < each.at - rows[-1].at <= NEXT_LINES and each.size]
    return len(rows) > 1 and any(abs(last - first) == net != 0 for first in above for last in below)


def _without_cancelling_sections(sheet: Sheet, account: Account) -> list[Account]:
    """No sum sees a titled section whose rows cancel and print no balance. They may be pending or another's."""
    sections = [list(own) for _, own in groupby(account.entries, lambda entry: entry.movement.section)]
    unseen = [
        own
        for own in sections
        if own[0].movement.section.titles
        and (own is not sections[0] or (len(sections) > 1 and _is_not_booked(sheet, own[0].movement.section)))
        and not sum(entry.amount for entry in own)
        and any(entry.amount for entry in own)
        and not any(entry.movement.balance for entry in own)
    ]
    if not unseen or account.totals or not account.is_proved:
        return [account]
    booked = [entry for own in sections if own not in unseen for entry in own]
    doubtful = [own for own in unseen if not _is_not_booked(sheet, own[0].movement.section)]
    sums = Sums(sheet, account.entries)
    sides = {abs(sums.running[side][-1]) for side in ("in", "out")}
    if sides & {figure.size for figure in sheet.figures} - {abs(entry.amount) for entry in account.entries}:
        return [account]  # A printed sum of money in or out counts them.
    return [replace(account, entries=booked), *map(Account, doubtful)]


def _parts(
    sheet: Sheet, scores: Scores, movements: Sequence[Movement], figures: Sequence[Piece], givens: Givens
) -> list[Account]:
    """Return the accounts into which the rows fall, or none if no first part is proved by itself."""
    bounds = [0, *_possible_starts(scores, movements, figures)[:MOST_PARTS], len(movements)]
    accounts: list[Account] = []
    start = 0
    while len(bounds) > 2 and start < len(bounds) - 1:
        used = {balance.figure for account in accounts for balance in (account.opening, account.closing) if balance}
        free = [figure for figure in figures if figure not in used]
        ends = [end for end in range(start + 1, len(bounds)) if (start, end) != (0, len(bounds) - 1)]
        searches = ((end, Search(sheet, scores, movements[bounds[start] : bounds[end]], free, givens)) for end in ends)
        found = _longest((end, search.proved()) for end, search in searches)
        if found is None:
            break
        start = found[0]
        accounts.append(found[1])
    if not accounts:
        return []
    rest = movements[bounds[start] :]
    if any(movement.likelihood > LIKELY for movement in rest):
        later = [figure for figure in figures if figure.at > accounts[-1].entries[-1].movement.at]
        used = {balance.figure for account in accounts for balance in (account.opening, account.closing) if balance}
        accounts.append(Search(sheet, scores, rest, [each for each in later if each not in used], givens).likeliest())
    return accounts if all(_are_apart(sheet, one, other) for one, other in pairwise(accounts)) else []


def _longest(parts: Iterator[tuple[int, Account | None]]) -> tuple[int, Account] | None:
    """Return the first part that is an account, as far as its balances run on. A page's last may look final."""
    found, misses = None, 0
    for end, account in parts:
        if (
            account
            and _is_whole(account)
            and (not found or account.entries[: len(found[1].entries)] == found[1].entries)
        ):
            is_longer = not found or len(account.entries) > len(found[1].entries)
            found, misses = (end, account) if is_longer else found, 0
        elif found and (misses := misses + 1) > 1:
            break
    return found


def _is_whole(account: Account) -> bool:
    """Return whether a part has balances of its own. Any section has a total, and any run of rows a running balance."""
    rows = account.entries
    if not rows or account.totals:
        return False
    section = rows[0].movement.section
    is_a_table = (
        bool(section.titles and section.has_own_header) and sum(bool(each.movement.balance) for each in rows) > 1
    )
    return is_a_table or bool(account.opening and account.opening.cost < RARE)


def _are_apart(sheet: Sheet, one: Account, other: Account) -> bool:
    """Return whether the page shows that another account begins, and not only that a balance breaks."""
    if not other.entries:
        return True
    last, first = one.entries[-1].movement, other.entries[0].movement
    has_ends = one.closing is not None and (other.opening is not None or other.closing is not None)
    if one.closing and not other.is_proved and (other.opening is None or other.opening.value == one.closing.value):
        return False
    if last.figure.page != first.figure.page and _may_be_halves(one, other):
        return False
    # A new page's head looks like a title, so there it must be one that the page before did not have.
    earlier = {wording(sheet.lines[at]) for entry in one.entries for at in entry.movement.section.titles}
    is_titled = any(wording(sheet.lines[at]) not in earlier for at in first.section.titles)
    return has_ends or (is_titled and (last.figure.page == first.figure.page or other.is_proved))


def _may_be_halves(one: Account, other: Account) -> bool:
    """Accounts of one statement print the same ends. Parts of one whose balance breaks between two pages do not."""
    first, second = ((each.opening is None, each.closing is None) for each in (one, other))
    return first != second and (first[0] != first[1] or not other.is_proved)


def _possible_starts(scores: Scores, movements: Sequence[Movement], figures: Sequence[Piece]) -> list[int]:
    """Return the sections' starts that follow an opening or closing balance, or that have a header and a title."""
    ends = [each.at for each in figures if scores.final[each]["opening"] + scores.final[each]["closing"] > 0.1]
    ends += [each.at for each in figures if scores.by_looks[each]["opening"] + scores.by_looks[each]["closing"] > 0.3]
    starts, last = [], None
    for section, own in groupby(range(len(movements)), lambda at: movements[at].section):
        likely = [at for at in own if movements[at].likelihood > LIKELY]
        if likely and last is not None:
            has_end = any(movements[last].at < at <= movements[likely[0]].at for at in ends)
            if has_end or (section.has_own_header and section.titles):
                starts.append(next(at for at in range(last + 1, likely[0] + 1) if movements[at].section is section))
        last = likely[-1] if likely else last
    return starts
