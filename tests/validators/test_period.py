import datetime

from proofsum.validators.period import allowed_dates
from proofsum.validators.records import Rules


def test_a_period_may_reach_the_ends_of_the_calendar():
    """Spreadsheets store 9999-12-31 for "no end"."""
    period = {"period_start": datetime.date.min, "period_end": datetime.date.max}
    assert allowed_dates(period, Rules("statement", days_before=5, days_after=5)) == tuple(period.values())
