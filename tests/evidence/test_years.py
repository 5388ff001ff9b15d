import pytest

from tests.paper import faults, read, values
from tests.statements import changed

BALANCES = "Opening balance  100.00\nNew balance  100.00\n\n\nDate        Details                      Amount"
PERIOD = {"period": {"right_of": "Period"}}


def statement(top, *days, text="Shop", fields=PERIOD, **keys):
    rows = "".join(f"\n{day:12}{text:31}0.00" for day in days)
    return read(changed(fields={"period": None} | fields, **keys), f"{top}\n{BALANCES}{rows}")


def dates_of(document):
    assert document.reconciled, faults(document)
    return values(document, "date")


@pytest.mark.parametrize(("year", "form", "meant"), [("2567", "YYYY", 2024), ("67", "YY", 2024), ("70", "YY", 2027)])
def test_a_buddhist_year_needs_its_calendar(year, form, meant):
    page, dates = (f"Period 01/03/{year} to 31/03/{year}", f"04/03/{year}"), f"DD/MM/{form}"
    assert dates_of(statement(*page, dates=dates, calendar="buddhist")) == [f"{meant}-03-04"]
    assert '"calendar"' in faults(statement(*page, dates=dates))[0].message


def test_a_full_buddhist_year_contradicts_a_short_one_that_is_read_as_gregorian():
    page = {"fields": {}, "dates": "DD/MM/YY"}
    assert "is in 2007" in faults(statement("Issued 31/03/2550", "04/03/50", **page))[0].message
    assert dates_of(statement("Issued 31/03/2550", "04/03/50", **page, calendar="buddhist")) == ["2007-03-04"]


def test_japanese_years_count_from_their_era():
    template = {"dates": ["ERA.M.D", "YY-MM-DD"], "calendar": "japanese"}
    document = statement("Period H31.4.15 to R1.5.14", "31-04-26", "01-05-07", **template)
    assert dates_of(document) == ["2019-04-26", "2019-05-07"]


def test_a_year_that_no_statement_has_is_refused():
    (fault,) = faults(statement("", "2822-03-04", fields={}))
    assert "cannot be a date in 2822" in fault.message


@pytest.mark.parametrize("title", ["Statement for February 2024", "Statement month   February 2024"])
def test_the_month_in_the_title_dates_the_rows_and_the_print_date_does_not(title):
    page, dates = (f"{title}\nPrinted 2025-03-10", "02/14"), ["MM/DD", "YYYY-MM-DD", "MMMM YYYY"]
    document = statement(*page, dates=dates, fields={"period": {"right_of": ["Statement for", "Statement month"]}})
    assert (dates_of(document), str(document.period_end)) == (["2024-02-14"], "2024-02-29")
    (fault,) = faults(statement(*page, dates=dates, fields={"statement_date": {"right_of": "Printed"}}))
    assert "names the statement's month" in fault.message


def test_a_month_is_no_date_for_a_row():
    assert not statement("Period March 2024", "March 2024", dates="MMMM YYYY").reconciled


@pytest.mark.parametrize("order", ["oldest_first", "newest_first"])
def test_the_order_of_the_rows_settles_a_day_that_the_period_has_twice(order):
    step = 1 if order == "oldest_first" else -1
    document = statement("Period 2024-01-01 to 2025-01-03", *["01/02", "05/05", "09/09", "01/02"][::step], order=order)
    assert dates_of(document)[::step] == ["2024-01-02", "2024-05-05", "2024-09-09", "2025-01-02"]


@pytest.mark.parametrize("date", ["08/16", "2024-08-16"])
def test_an_instalment_keeps_the_day_of_its_purchase(date):
    period = "Period 2025-03-01 to 2025-03-31"
    assert dates_of(statement(period, date, text="Sofa 08/10")) == ["2024-08-16"]
    for text in ("Sofa 02/10", "Sofa 08/06", "Sofa"):
        assert statement(period, date, text=text).status == "failed"
