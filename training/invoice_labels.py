"""Find on the page the items that an invoice's truth file lists, and from them the role of everything else."""

import datetime
from collections import Counter, defaultdict
from decimal import Decimal
from itertools import accumulate, combinations

from proofsum.invoices.cells import cells_of, typed_columns
from proofsum.invoices.dates import date_features, full_dates
from proofsum.invoices.figures import tags_of, value_of
from proofsum.judgement.date_reading import DateReading
from proofsum.judgement.identifiers import identifier_features
from proofsum.judgement.questions import Answers
from proofsum.judgement.sheet import is_amount
from proofsum.tables.row_text import TableText, closed_lines
from proofsum.tables.sections import in_sections
from proofsum.templating.labels import squeeze

from .text_labels import UnlabelledError, label_lines, texts_of


def locate_items(sheet, truth):
    """Return the figure of each item. Where a line prints its size twice, the column of the other amounts decides."""
    choices = [[each for each in sheet.figures if _may_be(sheet, row, each)] for row in truth["rows"]]
    columns = Counter(column for own in choices for column in {sheet.column_of[each] for each in own})
    found = {}
    for row, own in zip(truth["rows"], choices, strict=True):
        last = max((figure.at for figure in found), default=-1)
        if free := [each for each in own if each.at > last]:
            found[max(free, key=lambda each: (-each.at, columns[sheet.column_of[each]], each.x1))] = row
        elif Decimal(row["amount"]):
            raise UnlabelledError(f"{row['amount']} is not among the figures")
    return found


def _may_be(sheet, row, figure):
    if figure.size != abs(Decimal(row["amount"])):
        return False
    if "at" in row:
        page, baseline = row["at"]
        return figure.page == page and abs(figure.words[-1].baseline - baseline) < 0.6 * figure.height + sheet.slack
    text = squeeze(texts_of(row)[0])[:12]
    return any(text in line.squeezed for line in sheet.lines[max(figure.at - 2, 0) : figure.at + 1])


def label_figures(sheet, truth):
    """Return the role of each figure, and the items. Where several roles have one size, labels and order decide."""
    items = locate_items(sheet, truth)
    sizes, lines = _sizes(truth, items), {figure.at for figure in items}
    loose = [
        each
        for each in sheet.figures
        if (each.at not in lines and not each.text.isdigit()) or _is_whole(sheet, each, lines)
    ]
    roles = dict.fromkeys(sheet.figures, "other") | dict.fromkeys(items, "row")
    for figure in loose:
        own, tags = sizes.get(figure.size, ()), tags_of(sheet, figure)
        is_in_table = min(lines) < figure.at < max(lines) and len(own) == 1 and own[0] == "subtotal"
        if not figure.size:
            is_tax = ("tax" in tags and not tags & {"total", "net", "subtotal"}) or tags >= {"tax", "total"}
            roles[figure] = (
                "tax" if is_tax and "tax" in own else "due" if "due" in own and tags & {"due", "balance"} else "other"
            )
        elif own and (figure.ends_phrase or not is_in_table):
            roles[figure] = _by_label(own, tags)
    taxed = [each for each in loose if roles[each] == "other" and each.size and "tax" in tags_of(sheet, each)]
    for pair in combinations(taxed, 2):  # The truth may give two halves of one rate as one tax.
        roles |= dict.fromkeys(pair, "tax") if "tax" in sizes.get(pair[0].size + pair[1].size, ()) else {}
    # Where the subtotal is the total and no word says which, the first print is the former.
    same = [
        each for each in loose if roles[each] == "total" and each.at > max(lines) and "subtotal" in sizes[each.size]
    ]
    if len(same) > 1 and "total" not in tags_of(sheet, same[0]):
        roles[same[0]] = "subtotal"
    return roles, items


def _is_whole(sheet, figure, lines):
    return figure.at not in lines and (is_amount(sheet, figure) or figure.size > 99)


def _sizes(truth, items):
    """Return the roles that a figure of each size may have, the likeliest first."""
    running = list(accumulate(map(value_of, items), initial=0))
    adjustments = [Decimal(each["amount"]) for each in truth.get("adjustments", ())]
    taxes = truth.get("taxes", ())
    values = {
        "total": [truth["total"]],
        "due": [truth.get("amount_due")],
        "tax": [truth.get("tax"), *(each["tax"] for each in taxes)],
        "adjustment": adjustments,
        "after": [each["amount"] for each in truth.get("after_total", ())],
        "subtotal": [
            truth.get("net"),
            *(each["base"] for each in taxes),
            *accumulate(adjustments, initial=running[-1]),
            *(running[end] - running[start] for start, end in combinations(range(len(running)), 2) if end - start > 1),
        ],
    }
    sizes = defaultdict(list)
    for role, own in values.items():
        for size in {abs(Decimal(value)) for value in own if value is not None}:
            sizes[size].append(role)
    return sizes


def _by_label(roles, tags):
    if "total" in roles and tags & {"tendered", "paid", "payment"} and not tags & {"total", "due"}:
        return "after" if "after" in roles else "other"
    if "subtotal" in roles and ("subtotal" in tags or ("net" in tags and "due" not in tags)):
        return "subtotal"
    if "total" in roles and tags & {"due", "balance"} and "total" not in tags:
        return "due"
    return roles[0]


def label_text(sheet, truth, roles, items):
    rows = in_sections(sheet, list(items))
    sums = [figure for figure, role in roles.items() if role not in ("row", "other")]
    table = TableText(sheet, rows, cells_of(rows, typed_columns(sheet, rows)), closed_lines(rows, sums))
    return label_lines(sheet, truth, table, [(row, items[row.figure]) for row in rows])


def label_numbers(sheet, truth, lines):
    """Return the features of each identifier, and whether it is the invoice's number. A part of it is not."""
    wanted = squeeze(truth.get("number") or "").lstrip("#")
    features = identifier_features(sheet, lines)
    kept = {spot: own for spot, own in features.items() if not wanted or wanted not in squeeze(spot.text)[:-1]}
    return list(kept.values()), ["own" if squeeze(spot.text) == wanted else "other" for spot in kept]


def label_dates(sheet, truth, lines):
    """Return the features and the role of each date. A delivery on the invoice's own day is left out."""
    dates = full_dates(sheet, lines)
    readings = [DateReading(sheet.languages, order, calendar) for order in _ORDERS for calendar in _CALENDARS]
    pairs = []
    for piece, features in zip(dates, date_features(sheet, dates, Answers(truth["locale"])), strict=True):
        days = {reading.date(piece) for reading in readings}
        own = [
            name
            for name in ("date", "due_date")
            if truth.get(name) and datetime.date.fromisoformat(truth[name]) in days
        ]
        tags = tags_of(sheet, piece)
        if len(own) > 1:
            own = ["due_date" if tags & {"due", "due_date_label"} else "date"]
        is_another = tags & {"order", "period", "paid", "quoted"} or features["dates before"] + features["dates after"]
        pairs.append((features, next(iter(own), "other"), bool(own and is_another and not tags & {"invoice", "due"})))
    plain = {role for _, role, is_another in pairs if not is_another}
    pairs = [(features, role) for features, role, is_another in pairs if not (is_another and role in plain)]
    return [features for features, _ in pairs], [role for _, role in pairs]


_ORDERS = ("day-first", "month-first", "year-first")
_CALENDARS = ("gregorian", "buddhist")
