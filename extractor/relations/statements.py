"""Find the statements in a file: try the readings of its dated tables, and part several accounts or months."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise, product

from .account_search import AccountSearch
from .accounts import Account, Hints
from .dated_tables import ROW_LINES, DatedTable, TableLine, find_dated_tables
from .figures import LabelledLines, label_key
from .pieces import Piece
from .sections import Section, TableReading, readings, sums_rows

CONVINCING = 17
"""The search stops at a statement that adds up with this score. Two labelled balances and a summary reach it."""
EFFORT = 60_000
"""The search reads at most about so many table lines, over all the readings that it tries."""
PASSED_OVER = 8
"""A dated line whose amount is in a column that a reading does not use takes this much from the score."""
AGAINST_A_HINT = 100
"""A reading loses this much for each row that the user has pointed out and that it lacks."""
MOST_UNREAD = 30
"""A reading that leaves more amounts than this between its rows is not worth a search."""
MOST_READINGS = 150
MINOR_READINGS = 6
"""So many readings are tried of each table but the longest."""
FIRST_SECTIONS = 9
"""The first of several statements in a file has at most so many sections."""


@dataclass(frozen=True)
class Statements:
    accounts: Sequence[Account]
    score: float

    @property
    def adds_up(self) -> bool:
        return all(account.adds_up for account in self.accounts)


def find_statements(file: LabelledLines, hints: Hints) -> Statements | None:
    """Return the best reading of the file as one or more statements, or None if it has no dated rows.

    If no reading adds up, the plainest is returned, so that the user can be shown where it fails.
    """
    tables = find_dated_tables(file.lines)
    for table in tables:
        table.lines = [each for each in table.lines if each.line.at not in hints.no_rows]
    tables = [
        table for table in tables if table.lines and (_has_hinted_row(table, hints) or not _is_summary(table, tables))
    ]
    best = None
    for chosen in _combinations(file, tables):
        sections = sorted((section for each in chosen for section in each.sections), key=lambda each: each.first)
        if best and sum(reading.unread for reading in chosen) > MOST_UNREAD:
            continue
        whole = AccountSearch(file, sections, range(len(file.lines)), hints).best()
        is_sound = sum(reading.unread for reading in chosen) <= MOST_UNREAD
        accounts = (_several_accounts(file, sections, hints) if is_sound else None) or [whole]
        score = sum(account.score for account in accounts) / len(accounts) + 3 * (len(accounts) > 1)
        read = {abs(amount) for account in accounts for section, _ in account.kept for amount in section.amounts}
        score -= AGAINST_A_HINT * len(hints.rows - read)
        found = Statements(accounts, score - sum(_cost(reading, accounts) for reading in chosen))
        if best is None or found.score > best.score:
            best = found
        if best.adds_up and best.score >= CONVINCING:
            break
    return best


def _has_hinted_row(table: DatedTable, hints: Hints) -> bool:
    return bool(hints.rows) and any(piece.size in hints.rows for line in table.lines for piece in line.money.values())


def _is_summary(table: DatedTable, tables: Sequence[DatedTable]) -> bool:
    """Return whether the table is a line or two of figures with their labels, which happen to have dates."""
    rows = [line for line in table.lines if line.dates]
    if len(rows) < 2 and not any(row.line.texts for row in rows):
        return True
    others = [other for other in tables if other is not table]
    labelled = all(row.line.pieces[0].is_text and len(row.line.texts) > 1 for row in rows)
    return len(rows) <= 2 and any(other.header if not table.header else labelled for other in others)


def _combinations(file: LabelledLines, tables: Sequence[DatedTable]) -> Iterator[Sequence[TableReading]]:
    """Yield a reading for each table, the plainest first. All must agree on which way marks such as CR go."""

    def is_figure(line: TableLine) -> bool:
        meaning = file.meaning(" ".join(piece.text for piece in line.line.texts))
        return meaning.exact and meaning.has("total", "subtotal", "balance", "carried")

    most = min(MOST_READINGS, max(EFFORT // max(sum(len(table.lines) for table in tables), 1), 4))
    tables = sorted(tables, key=lambda table: -len(table.lines))
    if not tables:
        return
    minor = [list(islice(readings(table, file.lines, is_figure), MINOR_READINGS)) for table in tables[1:]]
    count = 0
    for main in readings(tables[0], file.lines, is_figure):
        lowers = main.roles.credits_lower
        alike = [[each for each in found if each.roles.credits_lower == lowers] or found for found in minor if found]
        for others in sorted(islice(product(*map(enumerate, alike)), 500), key=lambda ranks: sum(r for r, _ in ranks))[
            :12
        ]:
            yield [main, *(reading for _, reading in others)]
            if (count := count + 1) >= most:
                return


def _cost(reading: TableReading, accounts: Sequence[Account]) -> float:
    """Return what the reading's exceptions take from the score. A dated line that nothing explains rules it out."""
    kept = [section for account in accounts for section, _ in account.kept if section in reading.sections]
    if not kept:
        return 0
    roles, rows = reading.roles, [row for section in kept for row in section.rows]
    balances = {each.piece.size for account in accounts for each in (account.opening, account.closing) if each}
    near = range(kept[0].rows[0].block.start, kept[-1].last + ROW_LINES)
    for line in reading.peeled:
        amounts = {line.money[column].size for column in roles.amounts if column in line.money} - {0}
        if line.line.at in near and not amounts <= balances and not sums_rows(line, rows, roles):
            return math.inf
    dated = (line for line in kept[0].table.lines if line.dates and line.line.at in near)
    passed_over = sum(
        line.money.keys().isdisjoint(roles.amounts) and list(line.money) != [roles.balance] for line in dated
    )
    return 0.5 * len(reading.peeled) + min(reading.unread, 3) + PASSED_OVER * min(passed_over, 2)


def is_another_account(file: LabelledLines, account: Account, left_out: Section) -> bool:
    """Return whether a section that the account leaves out has balances of its own, and so is no look-alike."""
    kept = [section for section, _ in account.kept]
    before = max((section.last + 1 for section in kept if section.last < left_out.first), default=0)
    after = min((section.first for section in kept if section.first > left_out.last), default=len(file.lines))
    own_figures = {balance.piece for balance in (account.opening, account.closing) if balance}
    for reading in islice(readings(left_out.table, file.lines, lambda _: False), MINOR_READINGS):
        if sections := [section for section in reading.sections if before <= section.first and section.last < after]:
            other = AccountSearch(file, sections, range(before, after), Hints()).best()
            balances = {balance.piece for balance in (other.opening, other.closing) if balance} - own_figures
            if reading.roles.links[0] > 1 or (len(balances) == 2 and other.opening and other.opening.value):
                return True
    return False


def _window(file: LabelledLines, sections: Sequence[Section], start: int, end: int) -> range:
    """Return the lines from the rows before these sections to the rows after them."""
    return range(
        sections[start - 1].last + 1 if start else 0, sections[end].first if end < len(sections) else len(file.lines)
    )


def _several_accounts(file: LabelledLines, sections: Sequence[Section], hints: Hints) -> list[Account] | None:
    """Return an account for each print of the first opening balance's label, if there are several and all add up."""
    for count in range(1, min(len(sections), FIRST_SECTIONS + 1)):
        first = AccountSearch(file, sections[:count], _window(file, sections, 0, count), hints).best()
        # A summary that leads the next account's rows lies in this window too, and its figures may object.
        if not (first.opening and (first.adds_up or first.opening.piece.at < sections[0].first)):
            continue
        for opening in _prints(file, first.opening.piece, sections[0]):
            starts = _starts(file, opening, sections)
            accounts = list(_parted(file, sections, starts)) if len(starts) > 1 else []
            if len(accounts) > 1 and all(account.adds_up and account.opening for account in accounts):
                return accounts
    accounts = list(_parted_by_breaks(file, sections))
    return accounts if len(accounts) > 1 and all(each.adds_up and each.turnover.falls for each in accounts) else None


def _parted_by_breaks(file: LabelledLines, sections: Sequence[Section]) -> Iterator[Account]:
    """Yield an account for each run of sections whose running balances follow on, if there are several runs."""
    starts = [0]
    for at, (one, other) in enumerate(pairwise(sections), 1):
        before, after = one.roles.balance_of(one.rows[-1]), other.roles.balance_of(other.rows[0])
        if before is not None and after is not None and before + other.amounts[0] != after and other.titles:
            starts.append(at)
    for start, end in pairwise([*starts, len(sections)]) if len(starts) > 1 else ():
        window = range(sections[start].rows[0].block.start, _window(file, sections, start, end).stop)
        yield AccountSearch(file, sections[start:end], window, Hints()).best()


def _prints(file: LabelledLines, opening: Piece, first: Section) -> list[Piece]:
    """Return the opening balance, and its other prints before the first row, from the nearest back."""
    earlier = [piece for line in file.lines[: first.first] for piece in line.money if piece.size == opening.size]
    return list(dict.fromkeys([opening, *reversed(earlier)]))[:3]


def _starts(file: LabelledLines, opening: Piece, sections: Sequence[Section]) -> dict[int, Piece]:
    """Return the index of each statement's first section, with its opening balance."""
    key, leads = label_key(file, opening), opening.at < sections[0].first
    found = {}
    for at in range(len(sections) + 1):
        gap = _window(file, sections, at, at)
        figures = [piece for line in file.lines[gap.start : gap.stop] for piece in line.money]
        alike = [piece for piece in figures if label_key(file, piece) == key]
        # One figure at the foot of a page and the head of the next is only carried over.
        carried = len(figures) == 2 and figures[0].size == figures[1].size and len({p.at for p in alike}) == 2
        if alike and not carried:
            found[at] = opening if opening in alike else alike[-1 if leads else 0]
    if leads:
        return {0: opening} | {at: piece for at, piece in found.items() if 0 < at < len(sections)}
    ends = [at for at in found if at]
    return dict(zip([0, *ends], map(found.__getitem__, ends), strict=False)) or {0: opening}


def _parted(file: LabelledLines, sections: Sequence[Section], starts: dict[int, Piece]) -> Iterator[Account]:
    """Yield an account for each start. A summary that is only repeated on the next page starts none."""
    start = 0
    for end in [*list(starts)[1:], len(sections)]:
        window = _window(file, sections, start, end)
        if end < len(sections) and starts[end].at in window[1:] and starts[end].at > sections[end - 1].last:
            window = range(window.start, starts[end].at)
        account = AccountSearch(file, sections[start:end], window, Hints(), starts[start]).best()
        repeated = end < len(sections) and starts[end].size == starts[start].size and not account.closing
        if not repeated:
            yield account
            start = end
