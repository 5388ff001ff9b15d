"""Hold a proved statement to the rest of its figures. One that looks like a balance or a total must be explained."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import accumulate, pairwise
from typing import NamedTuple

from ..judgement.pieces import Piece
from ..judgement.scores import Scores, is_slip
from ..judgement.sheet import Sheet, is_amount
from ..tables.movements import names_a_sum, setting_of
from ..validators.records import ZERO
from .account import Account, balance_value
from .misprints import misprints
from .totals import LONGEST_SUMMARY, Sums, Total, summary_terms

SURE, PLAUSIBLE = 0.9, 0.25
"""An unexplained figure fails the statement if it looks this surely like a checked one, or plausibly so and is only a
slip of the pen away from one."""
LEAST_PART = 100
MOST_UNSEEN = 14
TABLE_REACH = 3
"""A figure within this many lines of a row, in its column, stands in the table."""
CHECKED_ROLES = ("opening", "closing", "carried", "total", "balance")


class Carried(NamedTuple):
    figure: Piece
    value: Decimal
    position: int
    """This many of the account's rows are printed before it."""


class Explained(NamedTuple):
    """These are the figures that one account explains, beside its rows."""

    carried: list[Carried]
    totals: list[Total]
    others: set[Piece]
    """These restate a balance or a row, or break a sum down."""
    expected: set[Decimal]
    """A total or a balance of this account has one of these sizes."""

    @property
    def figures(self) -> list[Piece]:
        return [*self.others, *(each.figure for each in self.carried), *(each.figure for each in self.totals)]


def opening_of(account: Account, card: bool) -> Decimal | None:
    """Return the balance before the oldest row, whether it is printed or follows from a later one."""
    if account.opening:
        return account.opening.value
    moved = ZERO
    for movement, amount in account.entries[::-1] if account.newest_first else account.entries:
        moved += amount
        if movement.balance:
            return balance_value(movement.balance, card) - moved
    return account.closing.value - moved if account.closing else None


def explain(sheet: Sheet, account: Account, figures: Sequence[Piece], opening: Decimal | None) -> Explained:
    """Explain these figures, which are no row's own, by an account that opens on this balance."""
    sums = Sums(sheet, account.entries)
    running = sums.running["net"]
    net = running[-1]
    balances = [] if opening is None else [opening + (net - each if account.newest_first else each) for each in running]
    ends = {abs(balance) for balance in balances[:1] + balances[-1:]}
    other_sums = sums.other_sums(opening, None if opening is None else opening + net)
    restated = other_sums | {abs(balance) for balance in balances}
    found = Explained([], [], set(), ends | set(sums.sizes()))
    for figure in figures:
        position = sums.position(figure)
        if balances and figure.size and figure.size == abs(balances[position]) and figure.size not in ends:
            found.carried.append(Carried(figure, balances[position], position))
        elif figure.size not in ends and (total := sums.total(figure)):
            found.totals.append(total)
        elif figure.size in restated:
            found.others.add(figure)
    loose = [figure for figure in figures if figure.size not in ends]
    found.others.update(summary_terms(sheet, loose, sums.sizes(), net))
    return found


def disputed(
    sheet: Sheet, scores: Scores, figures: Sequence[Piece], accounts: Sequence[Account], explained: Sequence[Explained]
) -> list[tuple[Piece, str]]:
    """Return each figure that claims a role which the rows do not bear out, with that role."""
    known = {figure for each in explained for figure in each.figures}
    expected = {size for each in explained for size in each.expected}
    loose = [
        figure for figure in figures if figure not in known and figure.size and not _sums_its_column(sheet, figure)
    ]
    loose = [figure for figure in loose if not _is_a_days_balance(sheet, figure)]
    loose = [figure for figure in loose if not sheet.meaning(sheet.label_before(figure)).has("aside")]
    repeats = Counter(figure.size for figure in loose)
    broken = {figure for account in accounts for figure in _broken_summary(sheet, account)}
    # A balance less a part of it, such as a promotion's, differs from it by a figure that is printed too.
    printed = {figure.size for figure in figures if figure.size >= LEAST_PART}
    found = []
    for figure in loose:
        odds = scores.by_looks[figure]
        role = max(CHECKED_ROLES, key=odds.__getitem__)
        likelihood = sum(odds[each] for each in CHECKED_ROLES)
        is_near = likelihood > PLAUSIBLE and any(
            is_slip(figure.size, size) and abs(figure.size - size) not in printed for size in expected
        )
        # An account with no rows prints its balance twice, and a figure that is printed twice is no misprint.
        is_sure = (
            likelihood > SURE
            and (repeats[figure.size] == 1 or any(_adjoins(each, figure, role) for each in accounts))
            and any(_is_its_own(sheet, each, figure, role) for each in accounts)
        )
        if is_near or is_sure or (figure in broken and likelihood > PLAUSIBLE):
            found.append((figure, role))
        elif lacking := next(filter(None, (_misprinted_end(sheet, each, figure) for each in accounts)), None):
            found.append((figure, lacking))
    found += [] if len(accounts) > 1 else _ends_done_without(sheet, scores, figures, accounts[0], expected)
    found += [(figure, "row") for each in accounts for figure in _rows_beyond(sheet, each, figures)]
    found += [pair for each in accounts for pair in misprints(sheet, scores, each, figures, known, expected)]
    return found + [(figure, "total") for each in accounts for figure in _raised_alike(each, figures)]


def _ends_done_without(
    sheet: Sheet, scores: Scores, figures: Sequence[Piece], account: Account, expected: set[Decimal]
) -> list[tuple[Piece, str]]:
    """Return the figures that are named as a balance which the account lacks. A summary's own sum excuses none."""
    return [
        (figure, role)
        for role in ("opening", "closing")
        for figure in (() if getattr(account, role) else figures)
        if scores.by_looks[figure][role] > SURE
        and figure.size not in {ZERO, *expected}
        and _is_named(sheet, figure, role)
    ]


def _rows_beyond(sheet: Sheet, account: Account, figures: Sequence[Piece]) -> Iterator[Piece]:
    """Yield a figure in the rows' column that leads on from an unnamed end to a further balance."""
    rows = [entry.movement.figure for entry in account.entries]
    for role in ("opening", "closing"):
        end = getattr(account, role)
        if not (rows and end) or _is_named(sheet, end.figure, role):
            continue
        way = -1 if (role == "opening") != account.newest_first else 1
        edge = rows[0 if way < 0 else -1]
        if not 0 < (end.figure.at - edge.at) * way <= TABLE_REACH:
            continue
        near = (each for each in figures if 0 < (each.at - end.figure.at) * way <= 2 * TABLE_REACH)
        beyond = [each for each in near if each.size and each.overlap(edge.x0, edge.x1) > 0][::way]
        for row, balance in pairwise(beyond[:2]):
            first = sheet.pieces[row.at][0]
            starts_like_a_row = first.text[0].isdigit() and not (is_amount(sheet, first) or names_a_sum(sheet, row))
            if starts_like_a_row and row.size in (abs(end.figure.size - balance.size), end.figure.size + balance.size):
                yield row


def _is_named(sheet: Sheet, figure: Piece, role: str) -> bool:
    meaning = sheet.meaning(sheet.label_before(figure) or sheet.label_above(figure))
    return meaning.has("start" if role == "opening" else "end") and meaning.has("balance") and not meaning.has("aside")


def _is_a_days_balance(sheet: Sheet, figure: Piece) -> bool:
    """Return whether a figure stands in a grid of dates and balances, which keeps an order of its own."""
    line = sheet.pieces[figure.at]
    return (
        line[0] is not figure and bool(line[line.index(figure) - 1].formats) and not any(each.is_text for each in line)
    )


def _misprinted_end(sheet: Sheet, account: Account, figure: Piece) -> str | None:
    """Return which balance the account lacks, if the figure stands by the other one and is a slip away from it."""
    net = sum((entry.amount for entry in account.entries), ZERO)
    for role, lacking, other, change in (
        ("closing", account.closing, account.opening, net),
        ("opening", account.opening, account.closing, -net),
    ):
        is_near = other and not lacking and abs(figure.at - other.figure.at) <= LONGEST_SUMMARY and figure.ends_phrase
        if other and is_near and is_amount(sheet, figure) and is_slip(figure.size, abs(other.value + change), 1):
            return role
    return None


def _raised_alike(account: Account, figures: Sequence[Piece]) -> list[Piece]:
    """Return a sum of money in that is too high by as much as the sum of money out beside it.

    The balances then hold, although a payment and its refund are missing from the rows.
    """
    money_in, money_out = (sum(max(side * amount, ZERO) for _, amount in account.entries) for side in (1, -1))
    sizes = {figure.size for figure in figures}
    ends = {balance.figure.size for balance in (account.opening, account.closing) if balance}
    if money_in == money_out or sizes & {money_in, money_out} - {ZERO}:
        return []
    higher = [figure for figure in figures if figure.size > money_in and figure.size not in ends]
    return [
        one
        for one in higher
        if one.size - money_in + money_out in sizes - ends
        and any(other.size - money_out == one.size - money_in and abs(other.at - one.at) <= 2 for other in figures)
    ][:1]


def unseen_rows(sheet: Sheet, accounts: Sequence[Account], figures: Sequence[Piece]) -> list[Piece]:
    """Return the figures in a table that are set like its rows and are none, if they may cancel. No sum sees those."""
    for account in accounts:
        rows = [entry.movement.figure for entry in account.entries]
        signs = {
            setting_of(sheet, row): amount > 0 for row, (_, amount) in zip(rows, account.entries, strict=True) if amount
        }
        reach = range(rows[0].at - TABLE_REACH, rows[-1].at + TABLE_REACH + 1) if rows else range(0)
        lines = {entry.movement.at for each in accounts for entry in each.entries}
        near = [each for each in figures if each.at in reach and each.at not in lines and each.size]
        loose = [each for each in near if (setting := setting_of(sheet, each)) and setting in signs]
        sides: tuple[set[Decimal], set[Decimal]] = ({ZERO}, {ZERO})
        for figure in loose[:MOST_UNSEEN]:
            side = sides[signs[setting_of(sheet, figure)] if len(signs) > 1 else figure.sign_form in ("minus", "debit")]
            side |= {total + figure.size for total in side}
        if len(sides[0] & sides[1]) > 1 and not any(_is_unbooked(sheet, each) for each in loose):
            return loose
    return []


def _is_unbooked(sheet: Sheet, figure: Piece) -> bool:
    return any("unbooked" in sheet.line_tags(at) for at in range(max(figure.at - TABLE_REACH, 0), figure.at + 1))


def _sums_its_column(sheet: Sheet, figure: Piece) -> bool:
    """Return whether a figure is the sum of those just above it, as the total of several accounts' balances is."""
    column = sheet.figure_columns[sheet.column_of[figure]]
    above = [each.size for each in column[: column.index(figure)][-LONGEST_SUMMARY:] if each.page == figure.page]
    return figure.size in list(accumulate(filter(None, reversed(above))))[1:]


def _adjoins(account: Account, figure: Piece, role: str) -> bool:
    """Return whether a figure stands at the end of the account's table where its missing balance would."""
    if role not in ("opening", "closing") or getattr(account, role) or not account.entries:
        return False
    is_above = (role == "opening") != account.newest_first
    distance = figure.at - account.entries[0 if is_above else -1].movement.at
    return 0 < (-distance if is_above else distance) <= TABLE_REACH


def _is_its_own(sheet: Sheet, account: Account, figure: Piece, role: str) -> bool:
    """Return whether a figure can only be this account's: it stands in its table, or is the balance that it lacks."""
    if role in ("opening", "closing") and getattr(account, role) is None and _is_named(sheet, figure, role):
        return True
    near = (
        row for row, _ in account.entries if abs(row.at - figure.at) <= TABLE_REACH and row.figure.page == figure.page
    )
    cells = [piece for row in near for piece in (row.figure, row.balance) if piece]
    is_above = bool(cells) and figure.at < account.entries[0].movement.at - 1
    return figure.is_alone and not is_above and any(abs(figure.x1 - piece.x1) < 2 * figure.height for piece in cells)


def _broken_summary(sheet: Sheet, account: Account) -> list[Piece]:
    """Return the figures between a summary's two balances, if they do not lead from one to the other."""
    net = abs(sum((entry.amount for entry in account.entries), ZERO))
    rows = {entry.movement.at for entry in account.entries}
    if not (account.opening and account.closing):
        return []
    broken: list[Piece] = []
    for first in (each for each in sheet.figures if each.size == account.opening.figure.size and each.size):
        line = [piece for piece in sheet.pieces[first.at] if piece.number]
        for group in (sheet.figure_columns[sheet.column_of[first]], line):
            later = group[group.index(first) + 1 :][: LONGEST_SUMMARY + 1]
            end = next((at for at, each in enumerate(later) if each.size == account.closing.figure.size), 0)
            between = [each for each in later[:end] if each.size]
            is_compact = len(between) > 1 and later[end].at - first.at <= 3 * len(later[:end]) + 3
            if is_compact and rows.isdisjoint(range(first.at, later[end].at)):
                if net in _signed_sums(between):
                    return []
                broken = broken or between
    return broken


def _signed_sums(figures: Sequence[Piece]) -> set[Decimal]:
    """Return every sum that some of the figures give, each added or taken away."""
    sums = {ZERO}
    for figure in figures:
        sums = {total + sign * figure.size for total in sums for sign in (1, -1, 0)}
    return sums
