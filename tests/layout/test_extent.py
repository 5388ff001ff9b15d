"""Tables that no header, start or end marks out, figures with no label, and marks under their amounts."""

import pytest

from tests.paper import faults, read, values
from tests.statements import TEMPLATE, changed, statement, summary

BY_POSITION = TEMPLATE | {
    "columns": {
        "date": {"x": [30, 70]},
        "description": {"x": [80, 220]},
        "amount": {"x": [230, 280]},
        "balance": {"x": [290, 350]},
    }
}
ROWS = """
03/04     Shop                          -5.00
03/05     Bakery                        -7.00"""
LAST = "\n03/06     Rent                         -20.00"


def warnings(document):
    return [finding.name for finding in document.findings if finding.warning]


@pytest.mark.parametrize("tables", [{}, {"end": "Turn over"}])
def test_a_table_with_no_header_begins_at_its_first_row_on_each_page(tables):
    head = "A Bank\n          Overdraft limit              500.00\n\n"
    template = BY_POSITION | {"tables": {"rows": tables}}
    document = read(template, summary("68.00") + head + ROWS + "\n\n\nTurn over", head + LAST)
    assert (document.status, values(document, "description")) == ("reconciled", ["Shop", "Bakery", "Rent"])


def test_a_table_with_no_header_does_not_begin_again_after_its_end():
    template = BY_POSITION | {"tables": {"rows": {"end": "Coming up"}}}
    document = read(template, summary("88.00") + ROWS + "\nComing up" + LAST)
    assert (document.status, len(document.rows), warnings(document)) == ("reconciled", 2, ["line outside the tables"])


def test_an_invoice_with_no_header_begins_at_its_first_row_and_stops_at_its_totals():
    page = """
Customer number                   77.10

Oak shelf           2     10.00   20.00
Bracket             1      4.00    4.00
                    Total         24.00"""
    columns = {"description": [30, 130], "quantity": [135, 150], "unit_price": [165, 200], "amount": [210, 245]}
    template = {
        "kind": "invoice",
        "fields": {"total": {"right_of": "Total"}},
        "columns": {name: {"x": x} for name, x in columns.items()},
    }
    document = read(template, page)
    assert (document.status, values(document, "amount")) == ("reconciled", ["20.00", "4.00"])


def test_a_summary_after_the_rows_is_outside_the_table_and_a_row_in_it_is_reported():
    box = "\n\nInterest this year                       3.10\nLimit                                  500.00"
    document = statement("88.00", ROWS + box)
    assert (document.status, len(document.rows), warnings(document)) == ("reconciled", 2, [])
    due = statement("88.00", ROWS + box + "\n03/31                  Due              25.00")
    assert (due.status, len(due.rows), warnings(due)) == ("reconciled", 2, ["line outside the tables"])


def test_a_summary_between_rows_still_fails():
    assert not statement("68.00", ROWS + "\nLimit                                  500.00" + LAST).reconciled


def test_undated_amounts_that_are_set_like_rows_are_reported_and_may_not_cancel():
    fee = "\n\n          Fee                           -2.00"
    assert warnings(statement("88.00", ROWS + fee)) == ["line outside the tables"]
    assert statement("88.00", ROWS + fee + "\n          Fee returned                   2.00").status == "failed"


@pytest.mark.parametrize(("kind", "right", "wrong"), [("carried", " 88.00", " 89.00"), ("total", "-12.00", "-13.00")])
def test_a_figure_with_no_label_is_checked(kind, right, wrong):
    template = changed(tables={"rows": {"unlabelled": kind}})
    document = statement("88.00", f"{ROWS}\n\n\n\n{right:>45}", template=template)
    assert (document.status, len(document.rows)) == ("reconciled", 2)
    (fault,) = faults(statement("88.00", f"{ROWS}\n\n\n\n{wrong:>45}", template=template))
    assert str(fault.printed) == wrong.strip()


def test_an_unlabelled_balance_may_open_a_table_with_no_header():
    fields = {"opening_balance": {"from": "first_balance"}}
    template = changed(fields=fields, tables={"rows": {"unlabelled": "carried"}}) | {"columns": BY_POSITION["columns"]}
    document = read(template, summary("88.00", opening="") + f"{'100.00':>58}" + ROWS)
    assert (document.status, str(document.fields["opening_balance"])) == ("reconciled", "100.00")


@pytest.mark.parametrize("positive", [["1 CR"], ["1", "1 CR"]])
def test_a_sign_mark_is_read_from_the_line_under_its_amount(positive):
    rows = """
03/04     Corner                       105.00         5.00
          Books                            DR           DR
03/05     Wages                         20.00        15.00
                                           CR           CR"""
    template = changed(numbers={"negative": "1 DR", "positive": positive})
    document = statement("15.00 CR", rows, opening="100.00 CR", template=template)
    assert document.reconciled
    assert values(document, "description", "amount", "balance") == [
        ("Corner Books", "-105.00", "-5.00"),
        ("Wages", "20.00", "15.00"),
    ]
