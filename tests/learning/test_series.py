import datetime
from collections import Counter
from random import Random

import pytest

from proofsum.errors import ProofsumError
from samples.drawing import SERIES, render, tamper
from tests.paper import SAMPLES, expected_rows
from tests.random_layouts import draw

from .layouts import LOCALES, grade, grade_invoice
from .teacher import learned, read_with


@pytest.mark.parametrize("series", LOCALES)
def test_one_month_of_a_sample_teaches_the_next(series):
    first, second, *_ = sorted((SAMPLES / series).glob("*.pdf"))
    taught = learned(first.read_bytes(), locale=LOCALES[series])
    assert taught.proved
    documents = read_with(taught, second.read_bytes())
    assert all(document.reconciled for document in documents)
    amounts = [str(row.amount) for document in documents for row in document.rows]
    assert amounts == [row["amount"] for row in expected_rows(second)]


def test_random_layouts_are_learned_from_one_month():
    grades = Counter(map(grade, range(30)))
    assert set(grades) <= {"right", "text", "refused"}
    assert grades["right"] >= 27


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(20020, id="a later month has a further section with its subtotal"),
        pytest.param(20026, id="a section's title stands close above its header"),
        pytest.param(20052, id="small print begins with a figure"),
    ],
)
def test_a_layout_with_this_habit_is_learned(seed):
    assert grade(seed) == "right"


@pytest.mark.parametrize("seed", [40005, 40052])
def test_a_charge_among_the_totals_is_no_row_even_in_unknown_words(seed):
    assert grade_invoice(seed, disguised=True) == "right"


def test_a_column_of_tax_in_round_money_is_no_rate():
    assert grade_invoice(20084) == "right"


@pytest.mark.parametrize(("disguised", "least"), [(False, 27), (True, 22)])
def test_random_invoices_are_learned_from_one(disguised, least):
    grades = Counter(grade_invoice(seed, disguised) for seed in range(30))
    assert set(grades) <= {"right", "refused"}
    assert grades["right"] >= least


def test_money_in_and_out_that_are_both_too_high_are_not_dropped():
    for seed in range(4):
        drawing = SERIES["thornfield-current"].draw(seed, datetime.date(2025, 1, 1), rows=8)
        assert learned(render(drawing), locale="en_GB").proved
        assert not learned(render(tamper.drop_cancelling_pair(drawing, Random(seed))), locale="en_GB").proved


@pytest.mark.parametrize("change", [tamper.change_digit, tamper.drop_row, tamper.double_row])
def test_a_statement_that_does_not_add_up_teaches_no_template_under_which_it_does(change):
    proved = []
    for seed in range(200, 212):
        statement = draw(seed, 0)
        try:
            if learned(render(change(statement.drawing, Random(seed))), locale=statement.locale).proved:
                proved.append(seed)
        except ProofsumError:
            continue
    assert proved == []


@pytest.mark.parametrize("series", ["nordlicht-rechnung", "copperleaf-invoice"])
def test_nor_does_an_invoice(series):
    for seed in range(8):
        drawing = tamper.change_digit(SERIES[series].draw(seed, datetime.date(2025, 1, 1)), Random(seed))
        assert not learned(render(drawing), locale=LOCALES[series]).proved, seed
