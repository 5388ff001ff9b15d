import pytest

from tests.paper import faults, read, values
from tests.statements import HEADER, changed, statement


def dated(text, period, **keys):
    return statement(
        "95.00", f"\n{text:10}Shop                          -5.00", period=period, template=changed(**keys)
    )


@pytest.mark.parametrize(
    ("text", "period", "date"),
    [
        ("12/30", "2024-12-15 to 2025-01-14", "2024-12-30"),
        ("01/02", "2024-12-15 to 2025-01-14", "2025-01-02"),
        ("12/30", "2024-12-01 to 2025-02-28", "2024-12-30"),
        ("12/31", "2024-12-31 to 2025-03-30", "2024-12-31"),
        ("02/29", "2024-02-01 to 2024-02-29", "2024-02-29"),
        ("12/30", "12/15 to 2025-01-14", "2024-12-30"),
    ],
)
def test_a_date_takes_the_year_that_puts_it_in_the_period(text, period, date):
    document = dated(text, period)
    assert (document.status, values(document, "date")) == ("reconciled", [date])


@pytest.mark.parametrize(
    ("text", "period"), [("04/01", "2025-03-01 to 2025-03-31"), ("02/29", "2025-02-01 to 2025-03-31")]
)
def test_sums_that_agree_do_not_excuse_a_date_outside_the_period(text, period):
    assert [(fault.name, fault.row) for fault in faults(dated(text, period))] == [("dates in period", 0)]


def test_a_card_purchase_may_be_made_just_before_the_period():
    period = "2025-01-01 to 2025-01-31"
    assert values(dated("12/29", period, dating={"days_before": 3}), "date") == ["2024-12-29"]
    assert dated("12/28", period, dating={"days_before": 3}).status == "failed"


def test_a_date_that_fits_two_years_is_refused():
    (fault,) = faults(dated("03/04", "2024-01-01 to 2025-06-30"))
    assert "2024-03-04 or 2025-03-04" in fault.message


def test_a_date_that_fits_two_formats_is_refused():
    (fault,) = faults(dated("03/04", "2025-03-01 to 2025-04-30", dates=["MM/DD", "DD/MM", "YYYY-MM-DD"]))
    assert "2025-03-04 or 2025-04-03" in fault.message


@pytest.mark.parametrize(("text", "status"), [("12/20", "reconciled"), ("11/20", "failed")])
def test_with_only_a_statement_date_the_period_is_a_span_before_it(text, status):
    fields = {"period": None, "statement_date": {"right_of": "Period"}}
    assert dated(text, "2025-01-09", fields=fields).status == status


def test_with_no_period_there_is_no_year():
    (fault,) = faults(dated("03/04", "", fields={"period": None}))
    assert "has no year" in fault.message


@pytest.mark.parametrize(
    ("printed", "period", "value_date"),
    [("30.02.", "2025-02-01 to 2025-02-28", "2025-02-28"), ("01.01.", "2024-12-01 to 2024-12-31", "2025-01-01")],
)
def test_a_value_date_may_lie_outside_the_period_or_the_calendar(printed, period, value_date):
    template = changed({"value_date": {"heading": "Value"}}, dates=["DD.MM.", "YYYY-MM-DD"])
    row = f"\n28.{period[5:7]}.    Interest                       1.00                 {printed}"
    document = statement("101.00", row, header=HEADER + "    Value", period=period, template=template)
    assert (document.status, values(document, "value_date")) == ("reconciled", [value_date])
    assert document.rows[0].cells["value_date"].text == printed


def test_a_booking_date_of_30_february_is_refused():
    assert dated("02/30", "2025-02-01 to 2025-03-31").status == "failed"


@pytest.mark.parametrize("wrap", ["below", "around"])
def test_a_stacked_date_is_one_date(wrap):
    page = """
Period 2025-03-01 to 2025-03-31
Opening balance  100.00
New balance  88.00

Date      Details                      Amount
Mar       Corner Books                  -5.00
04
2025
Mar 05    Bakery                        -7.00
2025
"""
    template = changed({"description": {"heading": "Details", "wrap": wrap}}, dates=["MMM DD YYYY", "YYYY-MM-DD"])
    assert values(read(template, page), "date", "amount") == [("2025-03-04", "-5.00"), ("2025-03-05", "-7.00")]


def test_a_period_may_be_a_whole_year_with_the_year_printed_once():
    document = statement("100.00", "", period="01/01 to 2024-12-31")
    assert str(document.fields["period_start"]) == "2024-01-01"


def test_a_period_that_ends_before_it_starts_is_refused():
    assert statement("100.00", "", period="2025-03-31 to 2025-03-01").status == "failed"


@pytest.mark.parametrize(("date", "status"), [("2025-03-20", "reconciled"), ("2025-02-20", "failed")])
def test_with_only_its_start_the_period_still_bounds_the_dates(date, status):
    template = changed(fields={"period": None, "period_start": {"right_of": "Period"}})
    row = f"\n{date}  Rent                       -40.00"
    assert statement("60.00", row, template=template, period="2025-03-01").status == status


def test_dates_with_no_year_may_follow_an_invoices_date():
    fields = {"date": "Dated", "due_date": "Due", "period": "Covers", "total": "Total"}
    template = {
        "kind": "invoice",
        "dates": ["MM/DD", "YYYY-MM-DD"],
        "fields": {name: {"right_of": label} for name, label in fields.items()},
        "columns": {"description": {"heading": "Item"}, "amount": {"heading": "Sum"}},
    }
    document = read(
        template, "Dated 2025-03-01\nDue 04/30\nCovers 03/01 to 05/31\nTotal 5.00\nItem    Sum\nRent   5.00"
    )
    dates = [str(document.fields[name]) for name in ("due_date", "period_start", "period_end")]
    assert dates == ["2025-04-30", "2025-03-01", "2025-05-31"]
