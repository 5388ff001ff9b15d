"""Gather the roles of one account: its rows with their cells, its balances, its totals and its period."""

import datetime
import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from itertools import pairwise

from ..judgement.date_reading import DateReading, settle_dates
from ..judgement.names import Spot
from ..judgement.pieces import Piece
from ..judgement.pointing import pieces_of_pins
from ..judgement.questions import Answers, Question
from ..judgement.scores import Scores
from ..judgement.sheet import Sheet
from ..judgement.trees import Models
from ..notation.dates import PrintedDate
from ..tables.columns import SortedText, sort_text
from ..tables.movements import Movement
from ..tables.owners import share_out
from ..tables.row_text import TableText, TextLine, closed_lines
from ..templating.pins import PERIOD_ROLES
from ..validators.period import days_from
from .account import Account
from .account_numbers import account_numbers, lines_above
from .candidates import names_an_end
from .claims import CHECKED_ROLES, Explained, disputed, explain, opening_of, unseen_rows
from .givens import Givens
from .period import USUAL_SPAN, Period, PeriodFinder, lone_year
from .pointed import pointed_period
from .row_dates import RowDate, date_rows

FINGERPRINT_LENGTH = 8


@dataclass
class AccountRoles:
    account: Account
    lines: range
    """These are the lines that belong to it, from the end of the account before."""
    explained: Explained
    number: Spot | None = None
    period: Period | None = None
    days: dict[Piece, datetime.date] = field(default_factory=dict)
    """These dates cannot be read from their own text and the period alone."""

    @cached_property
    def rows(self) -> list[Movement]:
        return [entry.movement for entry in self.account.entries]


@dataclass(slots=True)
class Roles:
    """These are the roles on all of a statement's pages."""

    sheet: Sheet
    card: bool
    accounts: list[AccountRoles]
    dates: Mapping[Movement, RowDate]
    reading: DateReading
    text: SortedText
    set_aside: Sequence[TextLine]
    disputed: Sequence[tuple[Piece, str]]
    """These figures look like a balance or a total, each with that role, and the rows do not bear them out."""
    questions: list[Question]

    def is_apart_in_time(self, own: AccountRoles) -> bool:
        """Return whether a further account has no number, and lies more than a year from the first one."""

        def years(account: AccountRoles) -> set[int]:
            pieces = (self.dates[row].date for row in account.rows)
            days = [self.reading.date(piece) for piece in pieces if piece and piece.formats]
            return {day.year for day in (*days, account.period and account.period.end) if day}

        first, later = years(self.accounts[0]), years(own)
        return own.number is None and min((abs(one - other) for one in first for other in later), default=0) > 1


def cells_of(row: Movement, dates: Mapping[Movement, RowDate]) -> list[Piece]:
    """Return the pieces of a row that have a role of their own."""
    date = dates[row]
    return [
        each for each in (row.figure, row.fee, row.balance, date.date if date.is_own else None, date.second) if each
    ]


def in_money_columns(sheet: Sheet, rows: Sequence[Movement], figures: Sequence[Piece]) -> list[Piece]:
    """Return the figures that stand under the rows' amounts or balances, and not within their text."""
    columns = {sheet.column_of[piece]: piece for row in rows for piece in (row.figure, row.balance) if piece}
    return [each for each in figures if any(each.overlap(other.x0, other.x1) > 0 for other in columns.values())]


def gather_roles(
    sheet: Sheet, scores: Scores, accounts: Sequence[Account], givens: Givens, answers: Answers, models: Models
) -> Roles:
    rows = sorted((entry.movement for each in accounts for entry in each.entries), key=lambda row: row.place)
    own = {piece for row in rows for piece in (row.figure, row.fee, row.balance) if piece}
    loose = [figure for figure in sheet.figures if figure not in own]
    found = [
        AccountRoles(account, lines, explain(sheet, account, loose, opening_of(account, givens.card)))
        for account, lines in zip(accounts, _extents(sheet, accounts), strict=True)
    ]
    fronts = [lines_above(each.lines, each.rows[0].at if each.rows else None) for each in found]
    for each, number in zip(found, account_numbers(sheet, fronts, models, givens.card), strict=True):
        each.number = number
    ends = {balance.figure for each in accounts for balance in (each.opening, each.closing) if balance}
    prefers = answers.booking_date and ("first", "second").index(answers.booking_date)
    dating = date_rows(sheet, rows, own | ends, prefers, givens.date_heading)
    cells = {row: cells_of(row, dating.rows) for row in rows}
    likely = [each for each in loose if sum(scores.final[each][role] for role in CHECKED_ROLES) > 0.6]
    likely += [each for each in loose if names_an_end(sheet, each)]
    checked = [*ends, *in_money_columns(sheet, rows, likely)]
    table = TableText(sheet, rows, cells, closed_lines(rows, checked))
    texts, aside = share_out(table, models("statement-text").odds(table.features() if rows else []))
    in_rows = {piece for each in (*texts.values(), *cells.values()) for piece in each}
    in_rows -= {*pieces_of_pins(sheet, *PERIOD_ROLES)}
    outside = [date for date in sheet.dates if date not in in_rows and date not in ends]
    dates = list(dict.fromkeys(each.date for each in dating.rows.values() if each.date and each.date.formats))

    def fit(reading: DateReading) -> float:
        printed = list(filter(None, map(reading.printed, dates)))
        period = PeriodFinder(sheet, reading, outside, (None, None)).find(printed, givens.card)
        return period.share_inside(printed) > 0.7 and period.start is not None if period else False

    reading, questions = settle_dates(sheet, dates or outside, answers, fit)
    for each in found:
        near = [date for date in outside if date.at in each.lines]
        questions += _settle_period(sheet, each, [near, outside], dating.rows, reading, givens, answers)
    if dating.is_booking_date_open:
        questions += _booking_question(dating.rows, reading)
    text = sort_text(sheet, texts, cells, givens.names)
    is_closed = all(each.is_proved or (each.opening and each.closing and _closes(each)) for each in accounts)
    ends |= {*pieces_of_pins(sheet, "no_rows")}
    free = [figure for figure in loose if figure not in ends and (figure not in in_rows or figure.is_alone)]
    doubts = disputed(sheet, scores, free, accounts, [each.explained for each in found]) if is_closed else []
    doubts += [(figure, "row") for figure in unseen_rows(sheet, accounts, free)[:1]] if is_closed else []
    return Roles(sheet, givens.card, found, dating.rows, reading, text, aside, doubts, questions)


def _closes(account: Account) -> bool:
    assert account.opening and account.closing
    return account.opening.value + sum(entry.amount for entry in account.entries) == account.closing.value


def _extents(sheet: Sheet, accounts: Sequence[Account]) -> Iterator[range]:
    """Yield each account's lines. The next one begins after its last row and any closing figure close to it."""
    start = 0
    for account, following in zip(accounts, [*accounts[1:], None], strict=True):
        end = _end_of_last(sheet, account) if len(accounts) > 1 else len(sheet.lines)
        if following and following.entries and account.entries:
            last, first = max(each.movement.at for each in account.entries), following.entries[0].movement.at
            closing = account.closing.figure.at if account.closing else last
            end = (closing if last < closing < first else last) + 1
            own = [
                each.figure.at
                for each in (following.opening, following.closing)
                if each and end <= each.figure.at < first
            ]
            page = sheet.lines[min([first, *own])].page
            end = next((at for at in range(end, first) if sheet.lines[at].page is page), end)
            if first < end:  # The rows of two currencies stand in one table.
                yield range(start, len(sheet.lines))
                continue
        yield range(start, end)
        start = end


def _end_of_last(sheet: Sheet, account: Account) -> int:
    """Return where the last of several accounts ends: before the title of a further table, which has no rows."""
    last = account.entries[-1].movement if account.entries else None
    header = last and last.section.header
    if not (last and header):
        return len(sheet.lines)
    headings = {piece.text for heading in header.headings for piece in heading.pieces}
    after = max(last.at, account.closing.figure.at if account.closing else 0) + 1
    headers = (
        at for at in range(after, len(sheet.lines)) if sum(each.text in headings for each in sheet.pieces[at]) > 2
    )
    return next((max(at - 1, after) for at in headers), len(sheet.lines))


def _settle_period(
    sheet: Sheet,
    roles: AccountRoles,
    choices: Sequence[Sequence[Piece]],
    dates: Mapping[Movement, RowDate],
    reading: DateReading,
    givens: Givens,
    answers: Answers,
) -> list[Question]:
    """Find the account's period among its own dates, or else among all, and date the rows that need more than that."""
    account = roles.account
    pieces = list(dict.fromkeys(filter(None, (dates[row].date for row in roles.rows))))
    printed = {piece: date for piece in pieces if piece.formats and (date := reading.printed(piece))}
    ends = [balance and balance.figure for balance in (account.opening, account.closing)]
    has_bare_days = bool(pieces) and not printed
    # Where rows print only the day's number, the opening balance's date shows the month.
    opened = [each for each in choices[-1] if has_bare_days and ends[0] and each.at == ends[0].at][:1]
    known = [*printed.values(), *filter(None, map(reading.printed, opened))]
    periods = (PeriodFinder(sheet, reading, each, ends).find(known, givens.card, has_bare_days) for each in choices)
    pinned = pointed_period(sheet, reading, choices[0])
    roles.period = period = pinned or next(filter(None, periods), None)
    lacking = [piece for piece in pieces if not piece.formats or (piece in printed and printed[piece].year is None)]
    if not lacking:
        return []
    questions = []
    if period is None:
        period = _period_from_years(sheet, roles, known, givens, answers)
    if period is None:
        year = datetime.date.today().year
        years = {str(each): f"the newest row is in {each}" for each in (year, year - 1)}
        questions = [Question("year", "no year is printed for the rows.", years, is_open_ended=True)]
    elif period.start is None:
        placed = zip(printed, period.place_in_order(list(printed.values())), strict=True)
        unsure = ((piece, day) for piece, day in placed if day and (not period.cells or (period.end - day).days > 150))
        roles.days = {piece: day for piece, day in unsure if printed[piece].year is None}
    if period:
        roles.days |= _numbered_days(pieces, printed, period, next(map(reading.date, opened), None))
    return questions


def fingerprint(balance: Decimal) -> str:
    """Return a mark by which a template knows a balance again, without holding it."""
    return hashlib.sha256(f"{balance.normalize():f}".encode()).hexdigest()[:FINGERPRINT_LENGTH]


def last_balance(account: Account, card: bool) -> Decimal:
    """Return the balance after the newest row, or the rows' sum where there is none."""
    return (opening_of(account, card) or 0) + sum((entry.amount for entry in account.entries), Decimal(0))


def _period_from_years(
    sheet: Sheet, roles: AccountRoles, printed: Sequence[PrintedDate], givens: Givens, answers: Answers
) -> Period | None:
    """Return a period from a year on some row, from the user's word, or from a year that stands alone."""
    if not printed:
        return None
    dated = [day for each in printed if each.year and (day := each.in_year(each.year))]
    opening = opening_of(roles.account, givens.card)
    own, before = (
        givens.last_days.get(fingerprint(each))
        for each in (last_balance(roles.account, givens.card), opening or Decimal(0))
    )
    if start := min(dated, default=None) or (not own and opening and before):
        return Period(None, days_from(start, 300), {})
    turns = (abs(one.month - other.month) > 6 for one, other in pairwise(printed))
    is_in_one_year = not any(turns)
    year = answers.year or (own and own.year) or (is_in_one_year and lone_year(sheet, roles.rows[0].at))
    newest = max(each[1:] for each in printed if is_in_one_year or each.month < 7)
    day = PrintedDate(None, *newest).in_year(year, clamp=True) if year else None
    return Period(None, day, {}) if day else None


def _numbered_days(
    pieces: Sequence[Piece], printed: Mapping[Piece, PrintedDate], period: Period, opened: datetime.date | None
) -> dict[Piece, datetime.date]:
    """Date each bare day's number: it is the next such day after the date above it, or after the period's start."""
    last = period.start or opened or days_from(period.end, -USUAL_SPAN + 5)
    found = {}
    for piece in pieces:
        if piece in printed:
            last = period.place(printed[piece]) or last
        elif not piece.formats:
            days = (days_from(last, count) for count in range(62))
            found[piece] = last = next(day for day in days if day.day == int(piece.text.rstrip(".")))
    return found


def _booking_question(dates: Mapping[Movement, RowDate], reading: DateReading) -> Iterator[Question]:
    """Ask which of two dates is the booking date, unless only the first runs in order or they never differ."""
    pieces = [(each.date, each.second) for each in dates.values() if each.date and each.second]
    printed = ((reading.printed(first), reading.printed(second)) for first, second in pieces if first.formats)
    pairs = [(first, second) for first, second in printed if first and second]
    seconds = [(second.year or 0, *second[1:]) for _, second in pairs]
    is_sorted = seconds in (sorted(seconds), sorted(seconds, reverse=True))
    differing = [(first.text, second.text) for first, second in pieces if first.text[:5] != second.text[:5]]
    if differing and is_sorted and any(first[1:] != second[1:] for first, second in pairs):
        meanings = {"first": f"the left one, {differing[0][0]}", "second": f"the right one, {differing[0][1]}"}
        doubt = "the rows have two dates, and nothing says which is the day of booking."
        yield Question("booking_date", doubt, meanings)
