"""The top of the first page: who, when, and the summary."""

from datetime import timedelta
from decimal import Decimal

from samples.drawing.figures import cents, total
from samples.drawing.furniture import PITCH, labelled, letterhead, summary_box
from samples.drawing.marks import PALE, Box

from .months import SECTIONS

LIMIT = Decimal(5000)


def printed(design, value, signs, symbol):
    """A figure that has the holder's sign, as this bank prints it."""
    return design.notation.money(-value if design.flipped else value, signs, symbol)


def balance_labels(design, ledger):
    labels = design.words["balances"]
    if not design.dated_labels:
        return labels
    days = (design.notation.date(day, design.full_date) for day in (ledger.start, ledger.end))
    return [f"{label} {design.words['on']} {day}" for label, day in zip(labels, days, strict=True)]


def draw_front(flow, design, ledger):
    letterhead(flow, "", radius=8 * design.titled)
    flow.text(flow.left, flow.y + 4, design.words["title"], size=13, bold=True)
    flow.y += 14
    for index, line in enumerate(design.address, 1):
        flow.text(flow.left, flow.y + index * 12, line)
    details = _details(design, ledger)
    indent = max(flow.measure(label) for label, _ in details if label) + 12
    x = flow.right - indent - max(flow.measure(value) for _, value in details)
    for index, (label, value) in enumerate(details, 1):
        flow.text(x, flow.y + index * PITCH, label)
        flow.text(x + indent * bool(label), flow.y + index * PITCH, value)
    flow.y += max(len(details) * PITCH, 36) + 22
    if design.summary == "beside":
        _labels_beside(flow, design, ledger)
    elif design.summary == "above":
        _labels_above(flow, design, ledger)


def _details(design, ledger):
    words = design.words
    start, end, due = (
        design.notation.date(day, design.full_date) for day in (ledger.start, ledger.end, ledger.end + timedelta(24))
    )
    details = [(words["account"], design.account)]
    if design.period:
        details.append((words["period"][0], words["period"][1].format(start, end)))
    if design.titled or not design.period:
        details.append((words["issued"], end))
    if design.card:
        details.append((words["due"], due))
    return [(label and label + design.colon, value) for label, value in details]


def _figures(design, ledger):
    words, (opening, closing) = design.words, balance_labels(design, ledger)
    moves = []
    if design.totals and design.sectioned:
        sums = (total(entry.amount for entry in ledger.entries if entry.category == kind) for kind in SECTIONS)
        moves = list(zip(words["sections"], sums, strict=True))
    elif design.totals:
        moves = list(zip(words["totals"], (total(ledger.debits), total(ledger.credits)), strict=True))
        moves = moves[:: 1 if design.summary_left else -1]
    symbol = design.summary_symbol
    return [
        (opening, printed(design, ledger.opening, design.signs, symbol), "balance"),
        *((label, printed(design, value, design.total_signs, symbol), "total") for label, value in moves),
        (closing, printed(design, ledger.closing, design.signs, symbol), "balance"),
    ]


def _asides(design, ledger):
    """Figures that take no part in the sums."""
    values = {"limit": LIMIT}
    if design.card:
        values["minimum"] = cents(max(-ledger.closing, Decimal(0)) / 20)
    return [
        (design.words[key] + design.colon, design.notation.money(value, symbol=design.summary_symbol), None)
        for key, value in values.items()
    ]


def _labels_beside(flow, design, ledger):
    lines = [(label + design.colon, value, role) for label, value, role in _figures(design, ledger)]
    asides = _asides(design, ledger)
    width, aside = (max(flow.measure(label + value) for label, value, _ in each) + 40 for each in (lines, asides))
    if width + aside + 20 > flow.width:
        lines += asides
    else:
        labelled(flow, flow.right - aside if design.summary_left else flow.left, aside, asides)
    x = flow.left if design.summary_left else flow.right - width
    flow.y += summary_box(flow, x, width, design.words["summary"], lines) + 18


def _labels_above(flow, design, ledger):
    figures = _figures(design, ledger)
    width = flow.width / max(len(figures), 3)
    labels = [flow.wrap(label, width - 14) for label, _, _ in figures]
    depth = max(map(len, labels))
    flow.add(Box(flow.left, flow.y, width * len(figures), depth * flow.leading + 26, PALE))
    align, inset = ("left", 6) if design.summary_left else ("centre", width / 2)
    for index, (lines, (_, value, role)) in enumerate(zip(labels, figures, strict=True)):
        x = flow.left + index * width + inset
        for number, line in enumerate(lines, 1 + depth - len(lines)):
            flow.text(x, flow.y + 2 + number * flow.leading, line, align=align)
        flow.text(x, flow.y + depth * flow.leading + 17, value, bold=True, align=align, role=role)
    flow.y += depth * flow.leading + 32
    asides = _asides(design, ledger)
    labelled(flow, flow.left, 230, asides)
    flow.y += len(asides) * PITCH + 14
