"""A section that books nothing stays out of the rows, even if the template has never met it."""

import pytest

from tests.paper import faults, read, values
from tests.statements import HEADER, TEMPLATE, changed, summary

SHOP = "03/04     Shop                          -5.00\n03/05     Bakery                        -7.00"
HOLD = "03/30     Hotel                        -60.00"
CANCELLING = f"{HOLD}\n03/31     Hotel released                60.00"


@pytest.mark.parametrize("held", [HOLD, CANCELLING])
@pytest.mark.parametrize(
    "form",
    [
        "Pending transactions\n{header}\n{held}\n\nBooked\n{header}\n{booked}",
        "{header}\n{booked}\n\nScheduled payments\n{header}\n{held}",
        "{header}\n{booked}\n\nDeclined\n{held}",
        "{header}\nVorgemerkte Umsätze\n{held}\n\nGebuchte Umsätze\n{booked}",
    ],
)
def test_an_unbooked_section_is_set_aside(form, held):
    document = read(TEMPLATE, summary("88.00") + form.format(header=HEADER, held=held, booked=SHOP))
    assert (document.status, values(document, "description")) == ("reconciled", ["Shop", "Bakery"])
    assert "03/30 Hotel -60.00" in [cell.text for cell in document.set_aside]


def test_an_unbooked_section_goes_on_under_the_next_pages_header():
    first = f"Alder Bank\n{summary('88.00')}{HEADER}\n{SHOP}\n\nPending\n{HEADER}\n{HOLD}"
    document = read(TEMPLATE, first, f"Alder Bank\n{HEADER}\n{CANCELLING}")
    assert (document.status, values(document, "description")) == ("reconciled", ["Shop", "Bakery"])


def test_a_section_that_the_balances_need_is_booked_whatever_its_title():
    document = read(TEMPLATE, f"{summary('28.00')}{HEADER}\n{SHOP}\n\nScheduled payments\n{HEADER}\n{HOLD}")
    assert (document.status, len(document.rows)) == ("reconciled", 3)


@pytest.mark.parametrize("title", ["Account summary", "Daily transactions", "Pending items are not shown here."])
def test_other_titles_and_sentences_leave_the_rows_alone(title):
    document = read(TEMPLATE, f"{summary('100.00')}{title}\n{HEADER}\n{CANCELLING}")
    assert (document.status, len(document.rows)) == ("reconciled", 2)


def test_a_section_that_the_template_names_is_the_templates_to_decide():
    template = changed(tables={"rows": {"start": "Scheduled payments"}})
    assert len(read(template, f"{summary('100.00')}Scheduled payments\n{HEADER}\n{CANCELLING}").rows) == 2


@pytest.mark.parametrize(("title", "balances"), [("Scheduled maintenance", ("", "")), ("Pending", ("40.00", "100.00"))])
def test_rows_that_cancel_and_may_be_booked_fail_the_statement(title, balances):
    rows = "\n".join(f"{row}{balance:>13}" for row, balance in zip(CANCELLING.split("\n"), balances, strict=True))
    document = read(TEMPLATE, f"{summary('100.00')}{title}\n{HEADER}\n{rows}")
    assert [(fault.name, fault.cell.text) for fault in faults(document)] == [("unexplained line", title)]
