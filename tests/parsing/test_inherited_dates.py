"""No sum can see a date, so one that is not printed on its row must come from the right place."""

import pytest

from tests.paper import faults, values
from tests.statements import changed, statement

INHERIT = {"date": {"heading": "Date", "inherit": True}}
RENT = "\n03/02     Rent                         -40.00"
UNDATED = "\n          Books                        -12.50"


@pytest.mark.parametrize(
    "line",
    [
        "03/05     Rate change",
        "03/05     Forward                                    60.00",
        "03/05                                                60.00\n\n",
    ],
)
def test_the_days_date_may_stand_on_a_line_that_is_no_row(line):
    template = changed(INHERIT, tables={"rows": {"skip": "Rate change", "carried": "Forward"}})
    document = statement("47.50", f"{RENT}\n{line}{UNDATED}", template=template)
    assert document.reconciled
    assert values(document, "date") == ["2025-03-02", "2025-03-05"]


def test_a_date_is_not_inherited_from_another_section():
    template = changed(INHERIT, tables={"rows": {}, "fees": {"start": "Fees"}})
    document = statement("47.50", f"{RENT}\nFees{UNDATED}", template=template)
    assert [fault.message for fault in faults(document)] == ["the row has no date"]


@pytest.mark.parametrize("notes", [False, True])
@pytest.mark.parametrize("line", ["5 March   Books ", "5 March 25 Books"])
def test_a_date_that_cannot_be_read_is_not_taken_for_a_blank(line, notes):
    template = changed(INHERIT, tables={"rows": {"notes": notes}})
    assert not statement("47.50", f"{RENT}\n{line}                       -12.50", template=template).reconciled


def test_a_row_of_zero_under_the_days_date_is_a_row():
    waived = "\n          Fee waived                     0.00        60.00"
    document = statement("60.00", RENT + waived, template=changed(INHERIT))
    assert values(document, "description") == ["Rent", "Fee waived"]
