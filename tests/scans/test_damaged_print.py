"""Dates that have lost ink. Every engine reads what is left alike, so agreement proves nothing about them."""

import pytest

from tests.paper import faults
from tests.scans.slip import HEIGHT, LINES, SCANNER, read, slip
from tests.statements import changed

TEMPLATE = changed(dates=["D/MM/YYYY", "YYYY-MM-DD"])


def statement(days, wiped=None):
    """`wiped` gives the left, width and rows of a white patch over the dates."""

    def wipe(canvas):
        left, width, rows = wiped
        canvas.setFillGray(1)
        for row in rows:
            canvas.rect(left, HEIGHT - 130 - 18 * row, width, 18, stroke=0, fill=1)

    dates = {line[0]: f"{day}/03/2025" for line, day in zip(LINES[5:], days, strict=True)}
    lines = [(line[0], "", *line[2:]) if line and line[0] in dates else line for line in LINES]
    return read(SCANNER.scan(slip(dates, lines=lines, over=wiped and wipe)), TEMPLATE)


@pytest.mark.parametrize(
    ("days", "wiped", "row"),
    [
        (("01", "13", "18", "27"), (29, 6.5, [1]), 1),
        (("2", "13", "18", "27"), (29, 6.5, [1]), 1),
        (("02", "12", "18", "27"), (35.5, 2.2, [2]), 2),
    ],
    ids=["a hole among padded days", "a hole among unpadded days", "a streak through an 8"],
)
def test_a_date_that_lost_ink_is_doubted(days, wiped, row):
    assert [(fault.name, fault.row) for fault in faults(statement(days, wiped))] == [("doubtful reading", row)]


@pytest.mark.parametrize(
    "days", [("2", "3", "18", "27"), ("  2", "  3", "18", "27")], ids=["flush left", "flush right"]
)
def test_days_of_one_digit_are_no_damage(days):
    assert statement(days).reconciled
