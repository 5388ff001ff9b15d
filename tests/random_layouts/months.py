"""What changes from month to month."""

from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from random import Random

from samples.drawing.figures import between
from samples.drawing.ledger import Entry, Ledger, digits, months_after, period

from .dice import wordings

EVENTS = ("more pages", "first fees", "balance changes sign", "year's end", "large amounts", "one row", "no activity")
QUIET = 2  # the last events: they test so little that they come after the others
SECTIONS = ("credits", "debits", "fees")


def event_of(seed, month):
    if month == 0:
        return "ordinary"
    busy = Random(f"events {seed}").sample(EVENTS[:-QUIET], len(EVENTS) - QUIET)
    return (*busy, *EVENTS[-QUIET:])[(month - 1) % len(EVENTS)]


def invent(design, seed, month):
    """The month's ledger, oldest first. Each entry's category is one of SECTIONS."""
    rng, event = Random(f"month {seed} {month}"), event_of(seed, month)
    first = months_after(date(2024, 2 + seed % 9, 1), month)
    if event == "year's end":
        first = date(first.year + 1, 1, 1) if design.closing_day else date(first.year, 12, 1)
    start, end = period(first, design.closing_day)
    count = {"more pages": rng.randint(90, 150), "one row": 1, "no activity": 0}.get(event, rng.randint(12, 48))
    scale = 100 if event == "large amounts" else 1

    kinds = rng.choices(SECTIONS[:2], (1, 9 if design.card else 5), k=count)
    if count > 1:
        kinds[:2] = SECTIONS[:2]
        if event == "first fees" or (month and rng.random() < 0.4):
            kinds[2:4] = ["fees", "fees"]
    rng.shuffle(kinds)
    days = sorted(start + timedelta(rng.randint(0, (end - start).days)) for _ in kinds)
    entries = [_entry(design, rng, day, kind, scale) for day, kind in zip(days, kinds, strict=True)]
    if count > 1 and rng.random() < 0.25:
        twin = rng.randrange(count)
        entries.insert(twin, entries[twin])

    moved, path = Decimal(0), [Decimal(0)]
    for entry in entries:
        moved += entry.amount
        path.append(moved)
    cushion = between(rng, "150.00", "2600.00")
    if event == "balance changes sign":
        opening = -moved + (cushion if design.card else -cushion) / 10
    else:
        opening = -max(path) - cushion if design.card else -min(path) + cushion
    opening = opening.quantize(Decimal("0.01"))
    entries = [replace(entry, balance=opening + so_far) for entry, so_far in zip(entries, path[1:], strict=True)]
    return Ledger(start, end, opening, tuple(entries))


def _entry(design, rng, day, kind, scale):
    source = {"credits": "payments", "debits": "purchases"}.get(kind, kind) if design.card else kind
    lines = digits(rng, rng.choice(wordings(design.language)[source])).split("|")
    if kind == "credits":
        amount = between(rng, "20.00", "700.00" if design.card else "1900.00")
    elif kind == "fees":
        amount = -between(rng, "0.40", "12.00")
    else:
        amount = -between(rng, *rng.choices((("1.50", "99.00"), ("20", "300"), ("100.00", "1400.00")), (8, 1, 1))[0])
    if scale > 1 and kind != "fees":
        amount = amount * scale + between(rng, "0.00", "0.99")
    return Entry(day, tuple(lines), amount, Decimal(0), kind)
