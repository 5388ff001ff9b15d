from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from proofsum.books.entries import Entry
from proofsum.books.register import Register


def month(name, start, end, opening, closing, **others):
    """Days are given as (month, day)."""
    entry = Entry(
        file=name,
        sha256=name,
        kind="statement",
        template="bank",
        reconciled=True,
        account="4100 2207",
        start=start and date(2025, *start),
        end=date(2025, *end),
        opening=Decimal(opening),
        closing=Decimal(closing),
        amounts=f"{opening} to {closing}",
    )
    return replace(entry, **others)


JANUARY = month("jan", (1, 1), (1, 31), 100, 150)
FEBRUARY = month("feb", (2, 1), (2, 28), 150, 120)
MARCH = month("mar", (3, 1), (3, 31), 120, 90)
INVOICE = Entry(
    file="a", kind="invoice", reconciled=True, issuer="mill", number="A-17", closing=Decimal(5), amounts="5"
)


def series(*entries):
    """Each statement has one row, on its last day."""
    made = Register(lambda at: [(entries[at].end, entries[at].closing - entries[at].opening)])
    for entry in entries:
        made.add(entry)
    return made


def names(*entries):
    return [notice.name for notice in series(*entries).notices()]


def exported(*entries):
    made = series(*entries)
    return [entry.file for at, entry in enumerate(entries) if not made.original_of(at)]


def test_an_unbroken_chain_in_any_order_has_no_warning():
    assert names(MARCH, JANUARY, replace(FEBRUARY, account="41002207")) == []


@pytest.mark.parametrize(("opening", "moved"), [(120, -30), (150, 0)])
def test_a_gap_has_its_dates_and_amount_even_if_nothing_moved(opening, moved):
    (notice,) = series(JANUARY, replace(MARCH, opening=Decimal(opening))).notices()
    assert (notice.name, notice.start, notice.end) == ("missing period", date(2025, 2, 1), date(2025, 2, 28))
    assert (notice.amount, notice.files) == (moved, ("jan", "mar"))


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        (month("same day", (1, 31), (2, 28), 150, 120), []),
        (month("after a weekend", (2, 3), (2, 28), 150, 120), []),
        (month("a weekend that moved", (2, 3), (2, 28), 149, 120), ["missing period"]),
        (month("another balance", (2, 1), (2, 28), 151, 120), ["balance break"]),
        (month("from mid-month", (1, 15), (2, 28), 130, 120), ["overlap"]),
        (month("only a date", None, (2, 28), 150, 120), []),
        (month("only a date, later", None, (3, 31), 120, 90), ["missing period"]),
        (replace(MARCH, account="9900 1188"), []),
        (replace(MARCH, currency="EUR"), []),
        (replace(MARCH, template="bank-new-layout"), ["missing period"]),
    ],
    ids=lambda value: getattr(value, "file", ""),
)
def test_how_one_statement_follows_another(second, expected):
    assert names(JANUARY, second) == expected


def test_a_misread_period_is_reported_with_its_dates_in_order():
    misread = month("scan", (1, 31), (1, 27), 100, 150, reconciled=False)
    (notice,) = series(JANUARY, misread).notices()
    assert (notice.name, notice.start, notice.end) == ("overlap", date(2025, 1, 27), date(2025, 1, 31))


@pytest.mark.parametrize("account", ["", "4100 2207"])
def test_two_accounts_in_one_file_are_no_overlap_and_each_has_its_own_chain(account):
    def file(name, start, end, *balances):
        one = [month(name, start, end, *pair, account=account) for pair in balances]
        return [replace(entry, position=at) for at, entry in enumerate(one)]

    january = file("jan", (1, 1), (1, 31), (100, 150), (900, 940))
    assert names(*january, *file("feb", (2, 1), (2, 28), (150, 120), (940, 941))) == []
    assert names(*january, *file("feb", (2, 1), (2, 28), (150, 120), (945, 941))) == ["balance break"]


def test_one_accounts_statements_overlap_even_in_one_file():
    assert names(JANUARY, month("jan", (1, 15), (2, 28), 130, 120, position=1)) == ["overlap"]


def test_a_month_inside_a_quarter_overlaps_and_leaves_no_gap():
    quarter, april = month("quarter", (1, 1), (3, 31), 100, 90), month("apr", (4, 1), (4, 30), 90, 80)
    assert names(quarter, FEBRUARY, april) == ["overlap"]


@pytest.mark.parametrize(
    ("first", "kept"),
    [({}, "first"), ({"scanned": True}, "jan"), ({"reconciled": False, "amounts": "misread"}, "jan")],
)
def test_of_two_copies_the_better_one_is_exported(first, kept):
    copies = replace(JANUARY, file="first", sha256="other", **first), JANUARY
    assert (exported(*copies), names(*copies, FEBRUARY)) == ([kept], ["duplicate"])


def test_a_corrected_copy_is_preferred():
    assert exported(JANUARY, replace(JANUARY, file="mended", corrected=True)) == ["mended"]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"amounts": "other rows"}, ["overlap"]),
        ({"account": "4100 2208"}, []),
        ({"account": "4100 2208", "scanned": True}, ["possible duplicate"]),
    ],
)
def test_what_may_be_another_statement_is_never_left_out(change, expected):
    other = replace(JANUARY, file="other", sha256="other", **change)
    assert (exported(JANUARY, other), names(JANUARY, other)) == (["jan", "other"], expected)


@pytest.mark.parametrize(
    ("change", "expected", "files"),
    [
        ({}, ["duplicate"], ["a"]),
        ({"closing": Decimal(6)}, ["repeated invoice number"], ["a", "b"]),
        ({"issuer": "forge"}, [], ["a", "b"]),
        ({"number": "A-l7", "scanned": True}, ["possible duplicate"], ["a", "b"]),
    ],
)
def test_an_invoice_number_seen_twice(change, expected, files):
    second = replace(INVOICE, file="b", **change)
    assert (names(INVOICE, second), exported(INVOICE, second)) == (expected, files)
