"""Rows that add up among themselves may still be only some of the rows."""

import pytest

from tests.paper import faults, paper, read, read_all
from tests.statements import HEADER, TEMPLATE, changed, statement, summary

PERIOD = "Period 2025-03-01 to 2025-03-31\n\n"
OPEN_ENDED = changed(
    fields={"opening_balance": {"from": "first_balance"}, "closing_balance": {"from": "last_balance"}},
    tables={"rows": {"carried": "Forward", "end": "Notes"}},
)
FORWARD = "\n          Forward                                   100.00"
RENT = "\n03/02     Rent                         -40.00        60.00"
BOOKS = "\n03/05     Books                        -12.50        47.50"


@pytest.mark.parametrize(("closing", "status"), [("60.00", "reconciled"), ("47.50", "failed")])
def test_the_closing_balance_is_checked_with_no_opening_balance(closing, status):
    template = changed(fields={"opening_balance": None}, tables={"rows": {"carried": "Forward"}})
    assert statement(closing, FORWARD + RENT, template=template).status == status


@pytest.mark.parametrize(
    ("foot", "status"), [("Page 1 of 1", "reconciled"), ("Page 1 of 2", "unchecked"), ("Page 2 of 2", "unchecked")]
)
def test_a_lost_page_counts_where_the_balances_are_only_the_tables_own(foot, status):
    assert read(OPEN_ENDED, PERIOD + HEADER + FORWARD + RENT + "\n\n\n\n" + foot).status == status


def test_rows_after_an_early_end_count_where_no_figure_would_miss_them():
    document = read(OPEN_ENDED, PERIOD + HEADER + FORWARD + RENT + "\n          Notes" + BOOKS)
    assert document.status == "unchecked"
    assert "Books" in document.findings[0].message


def test_rows_under_a_line_that_is_taken_for_the_footer_are_not_lost_in_silence():
    template = OPEN_ENDED | {"page": {"footer": "Example Bank"}}
    page = PERIOD + HEADER + FORWARD + RENT + "\n          Example Bank" + BOOKS
    assert read(template, page).status == "unchecked"


@pytest.mark.parametrize(("fees", "status"), [("", "reconciled"), ("\n\nFees\n" + HEADER + BOOKS, "unchecked")])
def test_a_sections_total_says_nothing_of_a_section_that_the_template_lacks(fees, status):
    template = changed(
        fields={"opening_balance": None, "closing_balance": None},
        columns={"balance": {"heading": "Balance", "ignore": True}},
        tables={"payments": {"start": "Payments", "total": "Total"}},
    )
    total = "\n          Total                        -40.00"
    assert read(template, PERIOD + "Payments\n" + HEADER + RENT + total + fees).status == status


def test_rows_outside_the_table_that_cancel_are_more_than_a_warning():
    returned = """
Returned items
03/07     Cheque 101                   -25.00
03/08     Cheque 101 returned           25.00"""
    document = statement("60.00", RENT + returned, template=TEMPLATE | {"tables": {"rows": {"end": "Returned items"}}})
    assert [fault.name for fault in faults(document)] == ["line outside the tables"] * 2


@pytest.mark.parametrize(("forwards", "status"), [(1, "unchecked"), (2, "reconciled")])
def test_one_balance_does_not_prove_that_nothing_moved(forwards, status):
    assert read(OPEN_ENDED, PERIOD + HEADER + FORWARD * forwards).status == status


def test_a_table_that_stops_at_a_carried_sum_is_not_whole():
    template = {
        "kind": "table",
        "columns": {"name": {"heading": "Site"}, "amount": {"heading": "Cost"}},
        "tables": {"rows": {"carried": "Forward", "total": "Total"}},
    }
    first, second = (
        "Site       Cost\nMill       5.00\nForward    5.00",
        "Site       Cost\nPier       1.00\nTotal      6.00",
    )
    assert read(template, first, second).reconciled
    assert read(template, first).status == "unchecked"


@pytest.mark.parametrize(("second", "counts"), [("1111", [4]), ("2222", [2, 2])])
def test_two_accounts_that_are_swept_to_zero_are_not_one(second, counts):
    swept = "\n03/02     Sales                         {0}.00\n03/02     Sweep                        -{0}.00"
    parts = ("1111", 40), (second, 55)
    pages = [f"Account {number}\n{summary('0.00', '0.00')}{HEADER}{swept.format(sales)}" for number, sales in parts]
    documents = read_all(paper(*pages), changed(fields={"account": {"right_of": "Account"}}))
    assert [(document.status, len(document.rows)) for document in documents] == [("reconciled", n) for n in counts]
