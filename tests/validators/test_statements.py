from decimal import Decimal

import pytest

from tests.paper import faults, read
from tests.statements import HEADER, TEMPLATE, changed, statement, summary


def running(*pairs):
    return "".join(f"\n03/04     Shop                     {amount:>10}   {balance:>10}" for amount, balance in pairs)


def test_errors_that_cancel_in_the_total_break_the_running_balance():
    document = statement("88.00", running(("-6.00", "95.00"), ("-6.00", "88.00")))
    assert [(fault.name, fault.row) for fault in faults(document)] == [("running balance", 0)]


def test_one_bad_row_gives_one_running_finding_and_its_likely_cause():
    document = statement("80.00", running(("-5.00", "95.00"), ("7.00", "88.00"), ("-8.00", "80.00")))
    first, second = faults(document)
    assert (first.name, first.row, first.difference) == ("running balance", 1, Decimal("-14.00"))
    assert second.name == "closing balance"
    assert "twice the amount of row 2" in first.cause


def test_one_misprinted_balance_gives_one_finding():
    document = statement("80.00", running(("-5.00", "95.00"), ("-7.00", "89.00"), ("-8.00", "80.00")))
    assert [(fault.name, fault.row) for fault in faults(document)] == [("running balance", 1)]


def test_good_running_balances_do_not_excuse_the_closing_balance():
    assert [fault.name for fault in faults(statement("94.99", running(("-5.00", "95.00"))))] == ["closing balance"]


def test_newest_first():
    rows = running(("-7.00", "88.00"), ("-5.00", "95.00"))
    assert statement("88.00", rows, template=changed(order="newest_first")).reconciled
    assert statement("88.00", rows).status == "failed"


@pytest.mark.parametrize(("carried", "status"), [("95.00", "reconciled"), ("96.00", "failed")])
def test_a_carried_figure_is_checked_and_is_no_row(carried, status):
    rows = running(("-5.00", "")) + f"\n          Carried forward                            {carried}"
    document = statement("95.00", rows, template=changed(tables={"rows": {"carried": "Carried forward"}}))
    assert (document.status, len(document.rows)) == (status, 1)


@pytest.mark.parametrize(("closing", "status"), [("100.00", "reconciled"), ("95.00", "failed")])
def test_no_rows_is_reconciled_only_if_nothing_moved(closing, status):
    assert read(TEMPLATE, summary(closing)).status == status


def test_no_rows_and_no_figures_is_unchecked():
    assert read(changed(fields={"closing_balance": None}), summary("100.00")).status == "unchecked"


def test_only_payments_into_an_overdraft():
    assert statement("-50.00", running(("-70.00", "30.00"), ("-80.00", "-50.00"))).reconciled


def test_rows_that_no_printed_figure_covers_are_unchecked():
    fields = {"opening_balance": None, "closing_balance": None, "money_in": {"right_of": "New balance"}}
    assert statement("20.00", running(("20.00", "")), template=changed(fields=fields)).reconciled
    document = statement("20.00", running(("20.00", ""), ("-5.00", "")), template=changed(fields=fields))
    assert (document.status, faults(document)[0].row) == ("unchecked", 1)


def test_a_balance_cannot_prove_its_own_row():
    fields = {"opening_balance": {"from": "first_balance"}, "closing_balance": {"from": "last_balance"}}
    assert statement("0.00", running(("-5.00", "95.00")), template=changed(fields=fields)).status == "failed"


@pytest.mark.parametrize(("count", "status"), [(1, "reconciled"), (2, "failed")])
def test_the_row_count(count, status):
    template = changed(fields={"row_count": {"right_of": "Entries"}})
    assert (
        statement("95.00", running(("-5.00", "")), header=f"Entries  {count}\n\n{HEADER}", template=template).status
        == status
    )


def test_a_page_gap_is_a_warning_and_the_likely_cause_of_a_failure():
    pages = running(("-5.00", "")) + "\n\n\n\nPage 1 of 4", "Terms\n\n\nPage 2 of 4", "Terms\n\n\nPage 4 of 4"
    assert [finding.name for finding in statement("95.00", *pages).findings if finding.warning] == ["page numbers"]
    assert statement("95.00", *pages).reconciled
    assert "jump from 2 to 4" in faults(statement("61.00", *pages))[0].cause


def test_an_unread_lines_amount_is_named_as_the_cause():
    rows = running(("-5.00", "")) + "\nEnd" + running(("-7.00", ""))
    (fault,) = faults(statement("88.00", rows, template=changed(tables={"rows": {"end": "End"}})))
    assert "unread line" in fault.cause
