import pytest

from proofsum.notation.numbers import NumberFormat, split_unit

US, GERMAN = ["1,234.56"], ["1.234,56"]


@pytest.mark.parametrize(
    ("text", "rules", "value"),
    [
        ("50.00-", {"negative": ["1-"]}, "-50.00"),
        ("($30.00)", {"negative": ["(1)"], "symbols": ["$"]}, "-30.00"),
        ("5.00 DR", {"negative": ["1 DR"]}, "-5.00"),
        ("5.00Dr", {"negative": ["1 DR"]}, "-5.00"),
        ("100.70 D", {"negative": ["1 D"]}, "-100.70"),
        ("12,00 S", {"like": GERMAN, "negative": ["1 S"], "positive": ["1 H"]}, "-12.00"),
        ("0,00", {"like": GERMAN, "negative": ["1 S"], "positive": ["1 H"]}, "0.00"),
        ("\u22127.10", {}, "-7.10"),
        ("- 987,29 EUR", {"like": GERMAN, "symbols": ["EUR"]}, "-987.29"),
        ("+50,00", {"like": GERMAN}, "50.00"),
        (".00", {}, "0.00"),
        (".15", {}, "0.15"),
        ("-$0.00", {"symbols": ["$"]}, "0.00"),
        ("Rs.100.00", {"symbols": ["Rs."]}, "100.00"),
        ("-1.080", {"like": ["1.234,56", "1.234"]}, "-1080.00"),
        ("1\u2009234,50", {"like": ["1 234,56"]}, "1234.50"),
        ("1\xa0234\u202f567,50", {"like": ["1 234,56"]}, "1234567.50"),
        ("1'234.50", {"like": ["1'234.56"]}, "1234.50"),
        ("1’234.50", {"like": ["1'234.56"]}, "1234.50"),
        ("1,23,456.00", {"like": ["1,23,456.78"]}, "123456.00"),
        ("4100.00", {}, "4100.00"),
        ("1.250,-", {"like": GERMAN, "negative": ["1-"]}, "1250.00"),
        ("-80.––", {}, "-80.00"),
        ("12,500", {"like": ["1,234"]}, "12500"),
        ("1,250.125", {"like": ["1,234.567"]}, "1250.125"),
    ],
)
def test_amounts(text, rules, value):
    assert str(NumberFormat(**rules).amount(text)) == value


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("27.80", {"like": GERMAN}),
        ("27,80", {}),
        ("1,23.00", {}),
        ("1,23,456.00", {}),
        ("0,123.00", {}),
        ("1234", {}),
        ("12.5", {}),
        ("12.345", {}),
        ("", {}),
        ("-", {}),
        ("--5.00", {}),
        ("(5.00)", {}),
        ("5.00 CR", {}),
        ("$5.00", {}),
        ("5$0.00", {"symbols": ["$"]}),
        ("5.00", {"negative": ["1-"], "positive": ["1+"]}),
        ("1e5.00", {}),
        ("٥.٠٠", {}),
        ("9" * 30 + ".00", {}),
    ],
)
def test_anything_that_the_template_does_not_name_is_refused(text, rules):
    assert NumberFormat(**rules).amount(text) is None


@pytest.mark.parametrize(
    ("text", "number", "unit"),
    [("12 EA", "12", "EA"), ("1.5 sq ft", "1.5", "sq ft"), ("3m²", "3", "m²"), ("7", "7", "")],
)
def test_a_quantity_is_a_number_and_a_unit(text, number, unit):
    assert (str(NumberFormat().quantity(text)), split_unit(text)[1]) == (number, unit)


@pytest.mark.parametrize("like", [["1,234.56", "1.234,56"], ["1,234.56", "1.234"], ["12,34"], ["1.234.56"]])
def test_examples_must_agree_on_one_decimal_mark(like):
    with pytest.raises(ValueError, match=r"decimal mark|no example"):
        NumberFormat(like)
