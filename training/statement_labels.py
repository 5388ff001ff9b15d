"""Find on the page the rows that a truth file lists, and from them the role of every figure."""

import re
from collections import Counter, defaultdict
from decimal import Decimal
from itertools import combinations, groupby

from proofsum.judgement.identifiers import identifier_features
from proofsum.statements.account import Account
from proofsum.statements.account_numbers import lines_above
from proofsum.statements.claims import explain
from proofsum.statements.roles import cells_of, in_money_columns
from proofsum.statements.row_dates import date_rows
from proofsum.statements.totals import Entry
from proofsum.tables.reading_order import find_movements
from proofsum.tables.row_text import TableText, closed_lines
from proofsum.templating.labels import squeeze

from .text_labels import UnlabelledError, label_lines, texts_of


def locate_rows(sheet, truth):
    """Return the amount, the fee and the balance of each row of the truth, as figures."""
    by_size = defaultdict(list)
    for figure in sheet.figures:
        by_size[figure.size].append(figure)
    choices = [_candidates(sheet, row, by_size) for row in truth["rows"]]
    certain = [each[0][0] for each in choices if len(each) == 1]
    columns = {sheet.column_of[figure] for figure in certain}
    found, taken, last = [], set(), -1
    sizes = (abs(Decimal(row["balance"])) for row in truth["rows"] if row.get("balance"))
    balance_columns = Counter(sheet.column_of[figure] for size in sizes for figure in by_size[size])
    for row, candidates in zip(truth["rows"], choices, strict=True):
        free = [pair for pair in candidates if pair[0] not in taken]
        if not free:
            if Decimal(row["amount"]):
                raise UnlabelledError(f"{row['amount']} is not among the figures")
            continue
        figure, fee = max(free, key=lambda pair: _fit(sheet, row, pair[0], columns, last))
        taken.add(figure)
        last = figure.at
        found.append(
            (
                row,
                figure,
                fee,
                _balance(row, figure, by_size, taken, lambda each: balance_columns[sheet.column_of[each]]),
            )
        )
    return found


def _candidates(sheet, row, by_size):
    size = abs(Decimal(row["amount"]))
    found = [(figure, None) for figure in by_size[size] if _is_at(sheet, row, figure)]
    for line in () if found else sheet.pieces:
        for one, other in combinations([piece for piece in line if piece.number and piece.size], 2):
            if size in (one.size + other.size, abs(one.size - other.size)) and _is_at(sheet, row, one):
                found.append((one, other) if one.size > other.size else (other, one))
    return found


def _is_at(sheet, row, figure):
    if "at" not in row:
        return True
    page, baseline = row["at"]
    return figure.page == page and abs(figure.words[-1].baseline - baseline) < 0.6 * figure.height + sheet.slack


def _fit(sheet, row, figure, columns, last):
    text = squeeze(next(iter(texts_of(row)), ""))[:12]
    near = [line.squeezed for line in sheet.lines[max(figure.at - 3, 0) : figure.at + 3]]
    has_text = 2 * (text in sheet.lines[figure.at].squeezed) + 2 * any(text in line for line in near)
    is_in_order = 3 * (figure.at >= last) - min(abs(figure.at - last), 40) / 20
    is_last_figure = figure is [piece for piece in sheet.pieces[figure.at] if piece.number][-1]
    is_balance = is_last_figure and bool(row.get("balance")) and abs(Decimal(row["balance"])) == figure.size
    is_net = "balance" not in row and figure.x1 / 1e4
    return has_text + is_in_order + 3 * (sheet.column_of[figure] in columns) + 2 * figure.is_alone - is_balance + is_net


def _balance(row, amount, by_size, taken, fit):
    if not row.get("balance"):
        return None
    near = [
        each for each in by_size[abs(Decimal(row["balance"]))] if each not in taken and -3 <= each.at - amount.at < 12
    ]
    balance = min(near, key=lambda each: (abs(each.at - amount.at), -fit(each), each.x1), default=None)
    taken.add(balance)
    return balance


def label_figures(sheet, truth):
    """Return the role of each figure, and the true rows as movements with their rows of the truth."""
    located = locate_rows(sheet, truth)
    roles = {}
    for _, figure, fee, balance in located:
        roles |= {figure: "row", fee: "fee", balance: "balance"}
    roles.pop(None, None)
    odds = {each: {role: float(roles.get(each) == role) for role in ("fee", "balance")} for each in sheet.figures}
    movements = find_movements(sheet, {figure: 1.0 for figure in sheet.figures if roles.get(figure) == "row"}, odds)
    rows = {figure: row for row, figure, _, _ in located}
    loose = [figure for figure in sheet.figures if figure not in roles]
    for index, own in enumerate(truth.get("accounts") or [truth]):
        is_own = (each for each in movements if own is truth or rows[each.figure].get("account", 0) == index)
        entries = [Entry(movement, Decimal(rows[movement.figure]["amount"])) for movement in is_own]
        _label_account(sheet, Account(entries, truth.get("order") == "newest_first"), own, loose, roles)
    return {figure: roles.get(figure, "other") for figure in sheet.figures}, [
        (each, rows[each.figure]) for each in movements
    ]


def _label_account(sheet, account, truth, loose, roles):
    opening, closing = (Decimal(truth[end]) if truth.get(end) else None for end in ("opening", "closing"))
    explained = explain(sheet, account, loose, opening)
    lines = {entry.movement.at for entry in account.entries}
    sums = [each.figure for each in explained.totals if len(each.rows) > 1 or sheet.label_before(each.figure)]
    found = {figure: "total" for figure in sums if figure.ends_phrase} | {
        each.figure: "carried" for each in explained.carried
    }
    sizes = {entry.movement.figure.size for entry in account.entries}
    for figure in loose:
        tags = sheet.tags(sheet.label_before(figure) or sheet.label_above(figure))
        ends = [
            role
            for role, end in (("opening", opening), ("closing", closing))
            if end is not None and abs(end) == figure.size
        ]
        if not figure.size:
            ends = [role for role in ends if ("start" if role == "opening" else "end") in tags or "carried" in tags]
        if ends:
            found[figure] = "opening" if "start" in tags and "opening" in ends else ends[-1]
        elif (
            figure in explained.others
            and figure not in found
            and figure.size not in sizes
            and "balance" not in tags
            and figure.ends_phrase
        ):
            found[figure] = "total"
    for figure, role in found.items():
        if figure.at not in lines or (
            sheet.label_before(figure) and figure.x0 > max(each.movement.figure.x1 for each in account.entries) + 80
        ):
            roles.setdefault(figure, role)


def label_text(sheet, truth, roles, rows):
    """Return the features of each line between the true rows, and whose text it is. Doubtful lines are left out."""
    movements = [movement for movement, _ in rows]
    taken = {figure for figure, role in roles.items() if role in ("row", "fee", "balance", "opening", "closing")}
    dates = date_rows(sheet, movements, taken, None, None).rows
    checked = [
        figure
        for figure, role in roles.items()
        if role in ("opening", "closing", "carried", "total") and figure.is_alone
    ]
    cells = {movement: cells_of(movement, dates) for movement in movements}
    table = TableText(sheet, movements, cells, closed_lines(movements, in_money_columns(sheet, movements, checked)))
    return label_lines(sheet, truth, table, rows)


def row_lines(rows):
    """Return the lines from each page's first row to its last."""
    pages = (list(page) for _, page in groupby((movement for movement, _ in rows), lambda each: each.figure.page))
    return {at for page in pages for at in range(min(each.at for each in page), max(each.at for each in page) + 1)}


def label_account_numbers(sheet, truth, rows):
    """Return the features of each identifier above the rows, and whether it is an account's own number."""
    numbers = [
        each
        for each in (truth.get("account_number"), *(one.get("number") for one in truth.get("accounts", ())))
        if each
    ]
    wanted = [re.sub(r"\D", "", number) for number in numbers]
    features = identifier_features(sheet, lines_above(range(len(sheet.lines)), rows[0][0].at if rows else None))
    pairs = []
    for spot, own in features.items():
        digits = re.sub(r"\D", "", spot.text)
        if (digits in wanted and not spot.text.split()[0].isalpha()) or any(
            squeeze(spot.text) == squeeze(each) for each in numbers
        ):
            pairs.append((own, "own"))
        elif len(digits) < 6 or not any(digits in each or each[-7:] in digits for each in wanted if len(each) > 5):
            pairs.append((own, "other"))  # An IBAN that holds the number is neither right nor wrong.
    return [own for own, _ in pairs], [role for _, role in pairs]
