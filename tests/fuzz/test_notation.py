"""A number or date is read as it is printed, or not at all."""

import datetime
import re
from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from proofsum.notation.dates import DateFormat
from proofsum.notation.numbers import NumberFormat
from tests.fuzz import examples

LIKE = {"1,234.56": ",.", "1.234,56": ".,", "1 234,56": " ,", "1'234.56": "'."}
NEGATIVE = ["-1", "1-", "(1)", "1 DR"]
FORMATS = {
    "YYYY-MM-DD": "%Y-%m-%d",
    "DD.MM.YY": "%d.%m.%y",
    "MMMM D, YYYY": "%B %d, %Y",
    "WEEKDAY D MMM YYYY TIME": "%a %d %b %Y 14:05",
}


def pieces(*parts, size=8):
    return st.lists(st.sampled_from(parts) | st.characters(), max_size=size).map("".join)


NUMBERISH = pieces(*"0159.,' -−+()%$\xa0²½٣e", "00", ".50", ",50", "234", "DR", "9" * 17, "NaN")
DATEISH = pieces(*"0139./-, :٣²İß", "00", "12", "31", "2025", "0001", "9999", "Feb", "März", "st", "Tue")


@examples(200)
@given(st.integers(-(10**17), 10**17), st.sampled_from(list(LIKE)), st.sampled_from(NEGATIVE), st.booleans())
def test_a_printed_amount_is_read_back(cents, like, negative, symbol):
    value = Decimal(cents).scaleb(-2)
    text = "$" * symbol + f"{abs(value):,.2f}".translate(str.maketrans(",.", LIKE[like]))
    text = negative.replace("1", text) if value < 0 else text
    assert NumberFormat([like], [negative], symbols=["$"]).amount(text) == value


@examples(400)
@given(NUMBERISH, st.sampled_from(list(LIKE)), st.sampled_from(NEGATIVE))
def test_a_number_keeps_every_digit_its_decimal_mark_and_its_sign(text, like, negative):
    numbers = NumberFormat([like], [negative], symbols=["$"])
    for value in (numbers.amount(text), numbers.number(text), numbers.integer(text), numbers.percent(text)):
        if value is not None:
            whole, _, decimals = ("".join(filter(str.isnumeric, part)) for part in text.partition(LIKE[like][1]))
            assert abs(value) == Decimal(f"{whole or 0}.{decimals}")
            assert not value or (value < 0) == bool(re.search(r"[-−–‒‐‑(]|dr", text.replace(" ", "").lower()))
    assert (quantity := numbers.quantity(text)) is None or quantity.is_finite()


@examples(200)
@given(st.dates(datetime.date(1970, 1, 1), datetime.date(2069, 12, 31)), st.sampled_from(list(FORMATS)))
def test_a_printed_date_is_read_back(date, form):
    assert DateFormat([form]).readings(date.strftime(FORMATS[form])) == ((date.year, date.month, date.day),)


@examples(400)
@given(pieces("YYYY", "YY", "MMM", "MM", "M", "DD", "Do", "D", "TIME", "WEEKDAY", *"./-( \\", size=5), DATEISH)
def test_a_date_format_is_refused_or_gives_days_of_the_calendar(form, text):
    try:
        dates = DateFormat([form, "D/M", "D MMM YYYY"], ["de", "en"])
    except ValueError as error:
        assert "needs one month" in str(error)
        dates = DateFormat(["D/M", "D MMM YYYY"], ["de", "en"])
    for printed in dates.readings(text):
        assert printed.is_month or printed.in_year(printed.year or 2024, clamp=True).month == printed.month
