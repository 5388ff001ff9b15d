"""Where pages are missing from an open table, balances do not prove it whole, because lost rows may cancel."""

import pytest

from tests.paper import read
from tests.statements import HEADER, TEMPLATE, changed, summary

FIRST = f"{summary('88.00')}{HEADER}\n03/04     Shop                          -5.00\n\n\n"
BAKERY = "03/09     Bakery                        -7.00\n\n\n"
WHOLE = FIRST.rstrip() + "\n" + BAKERY
TURNOVER = changed(fields={"money_in": {"right_of": "Paid in"}, "money_out": {"right_of": "Paid out"}})
OPEN = {
    "a jump between rows": (f"{FIRST}Page 1 of 3", f"{HEADER}\n{BAKERY}Page 3 of 3"),
    "a jump after the last row": (f"{WHOLE}Page 1 of 3", "Terms\n\n\nPage 3 of 3"),
    "a lost last page": (f"{WHOLE}Page 1 of 2",),
    "continued overleaf": (f"{WHOLE}Alder Bank          Continued overleaf",),
    "continued in German": (f"{WHOLE}Fortsetzung auf Seite 2",),
}


@pytest.mark.parametrize("case", OPEN)
def test_an_open_table_needs_money_in_and_out(case):
    first, *others = OPEN[case]
    document = read(TEMPLATE, first, *others)
    assert document.status == "unchecked"
    assert "pages are missing" in document.findings[-1].message
    assert read(TURNOVER, f"Paid in  0.00\nPaid out  12.00\n{first}", *others).reconciled


def test_a_count_of_rows_proves_an_open_table_whole():
    assert read(changed(fields={"row_count": {"right_of": "Entries"}}), f"Entries  2\n{WHOLE}Page 1 of 2").reconciled


@pytest.mark.parametrize(
    "pages",
    [
        (f"{WHOLE}New balance  88.00\n\n\nPage 1 of 2",),
        (f"{WHOLE}Page 1 of 3", "Terms\n\n\nPage 2 of 3"),
        (f"{WHOLE}Continued overleaf", "Terms"),
        (f"{WHOLE}Continued overleaf\nPage 1 of 1",),
        (f"{WHOLE}Page 2 of 2",),
    ],
)
def test_pages_that_are_missing_outside_the_table_do_no_harm(pages):
    assert read(TEMPLATE, *pages).reconciled


@pytest.mark.parametrize(
    ("label", "status"), [("Carried to next page", "unchecked"), ("Carried forward", "reconciled")]
)
def test_a_last_carried_figure_leaves_the_table_open_if_it_names_a_page_break(label, status):
    template = changed(tables={"rows": {"carried": label}})
    assert read(template, f"{WHOLE.rstrip()}\n          {label:43}88.00").status == status


@pytest.mark.parametrize(("number", "status"), [(1, "reconciled"), (2, "unchecked")])
def test_a_balance_brought_forward_from_a_lost_page_is_no_opening_balance(number, status):
    opening = {"opening_balance": {"right_of": "Brought forward"}}
    template = changed(fields=opening, tables={"rows": {"carried": "Brought forward"}})
    page = WHOLE.replace("Opening balance  100.00\n", "").replace(
        HEADER, f"{HEADER}\n{'':10}{'Brought forward':42}100.00"
    )
    assert read(template, f"{page}Page {number} of {number}").status == status
