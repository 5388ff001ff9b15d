"""Hold a proved statement to the rest of its figures. One that looks like a balance or a total must be explained."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from ..judgement.pieces import Piece
from ..judgement.sheet import Sheet
from ..validators.records import ZERO
from .proofs import Account, balance_value
from .scores import Scores
from .totals import Sums, Total, summary_terms

SURE, PLAUSIBLE = 0.9, 0.25
"""An unexplained figure fails the statement if it looks this surely like a checked one, or plausibly so and is only a
slip of the pen away from one."""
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


def disputed(scores: Scores, figures: Sequence[Piece], explained: Sequence[Explained]) -> list[tuple[Piece, str]]:
    """Return each figure that claims a role which the rows do not bear out, with that role."""
    known = {figure for each in explained for figure in (*each.others, *(one.figure for one in (*each.carried, *each.totals)))}
    expected = {size for each in explained for size in each.expected}
    loose = [figure for figure in figures if figure not in known and figure.size]
    repeats = Counter(figure.size for figure in loose)
    found = []
    for figure in loose:
        odds = scores.by_looks[figure]
        role = max(CHECKED_ROLES, key=odds.__getitem__)
        likelihood = sum(odds[each] for each in CHECKED_ROLES)
        is_slip = likelihood > PLAUSIBLE and any(_is_slip(figure.size, size) for size in expected)
        # An account with no rows prints its balance twice, and a figure that is printed twice is no misprint.
        if is_slip or (likelihood > SURE and repeats[figure.size] == 1):
            found.append((figure, role))
    return found


def _is_slip(printed: Decimal, computed: Decimal) -> bool:
    """Return whether two figures differ in one digit, or by two neighbours that have changed places."""
    one, other = (f"{size:.3f}" for size in (printed, computed))
    places = [at for at, (first, second) in enumerate(zip(one, other, strict=False)) if first != second]
    if len(one) != len(other) or len(other.strip("0.").replace(".", "")) < 3:
        return False
    return len(places) == 1 or (len(places) == 2 and places[1] - places[0] <= 2 and sorted(one) == sorted(other))
