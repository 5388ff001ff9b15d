from decimal import Decimal

import pytest

from proofsum.notation.currencies import currencies_of, is_other_currency
from proofsum.notation.dates import DateFormat
from proofsum.notation.lexer import Date, Number, as_date, as_number, lex
from proofsum.notation.numbers import NumberFormat


@pytest.mark.parametrize(
    ("text", "like", "value", "form", "symbol"),
    [
        ("1,234.56", "1,234.56", "1234.56", "1", ""),
        ("-$0.15", "1,234.56", "0.15", "-1", "$"),
        ("$-.15", "1,234.56", "0.15", "-1", "$"),
        ("(S$30.00)", "1,234.56", "30", "(1)", "S$"),
        ("− 987,29 EUR", "1.234,56", "987.29", "-1", "EUR"),
        ("-1\u202f250,00 zł", "1 234,56", "1250", "-1", "zł"),
        ("50,00-", "1.234,56", "50", "1-", ""),
        ("540,98 +", "1.234,56", "540.98", "1+", ""),
        ("12,00 € -", "1.234,56", "12", "1-", "€"),
        ("3,27,423.51 Dr", "1,23,456.78", "327423.51", "1 Dr", ""),
        ("60.00CR", "1,234.56", "60", "1 CR", ""),
        ("CHF 1’540.00", "1'234.56", "1540", "1", "CHF"),
        ("+ R 11.39", "1,234.56", "11.39", "+R1", ""),
    ],
)
def test_a_number_names_the_form_that_reads_it_strictly(text, like, value, form, symbol):
    number = as_number(text)
    assert (number.size(like[-3]), number.form, number.symbol) == (Decimal(value), form, symbol)
    assert NumberFormat([like], [form], [], [symbol] if symbol else []).amount(text) == -Decimal(value)


def test_an_ambiguous_number_keeps_both_readings():
    assert [as_number("12,910").size(mark) for mark in ".,"] == [Decimal(12910), Decimal("12.910")]
    assert [as_number("1.234,5").size(mark) for mark in ".,"] == [None, Decimal("1234.5")]


@pytest.mark.parametrize(
    ("text", "formats", "date"),
    [
        ("14/03/2025", ["D/M/YYYY"], (2025, 3, 14)),
        ("03/04", ["D/M", "M/D"], (None, 4, 3)),
        ("25-03-14", ["D-M-YY", "YY-M-D"], (2014, 3, 25)),
        ("01.12.", ["D.M.", "M.D."], (None, 12, 1)),
        ("14. 3. 2025", ["D. M. YYYY"], (2025, 3, 14)),
        ("2025-03-14 09:15", ["YYYY-M-D TIME"], (2025, 3, 14)),
        ("Tue, 4th March 25", ["WEEKDAY, Do MMM YY"], (2025, 3, 4)),
        ("Sept. 2, 2025", ["MMM D, YYYY"], (2025, 9, 2)),
        ("7. Mrz 2014", ["D. MMM YYYY"], (2014, 3, 7)),
        ("3 JUL", ["D MMM"], (None, 7, 3)),
        ("2025年3月4日", ["YYYY年M月D日"], (2025, 3, 4)),
    ],
)
def test_a_date_names_the_formats_that_read_it_strictly(text, formats, date):
    assert list(as_date(text, ("de", "en")).formats) == formats
    assert DateFormat(formats[:1], ("de", "en")).readings(text) == (date,)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("15 Nov 16 Nov Cafe", [(Date, "15 Nov"), (Date, "16 Nov")]),
        ("02.10", [(Number, "02.10"), (Date, "02.10")]),
        ("-12.10", [(Number, "-12.10")]),
        ("75.00 03.09.2025", [(Number, "75.00"), (Date, "03.09.2025")]),
        ("Total: 13.085,00 €", [(Number, "13.085,00 €")]),
        ("ROLL 15.46 BOX", [(Number, "15.46")]),
        ("VAT (20%)", [(Number, "(20%)")]),
        ("(limit 500,00)", [(Number, "500,00")]),
        ("REF A1234 and 99X on 555-0100", []),
    ],
)
def test_tokens_within_text(text, tokens):
    assert [(type(token), text[token.start : token.end]) for token in lex(text, ("en",))] == tokens


def test_a_space_groups_thousands_only_if_asked():
    assert [token.digits for token in lex("2 100.00", spaced=False)] == ["2", "100.00"]
    assert [token.digits for token in lex("2 100.00")] == ["2 100.00"]


def test_currency_signs_and_codes():
    assert currencies_of("zł") == currencies_of("PLN") == ("PLN",)
    assert currencies_of("VAT") == ()
    assert is_other_currency("$", "GBP")
    assert not is_other_currency("$", "CAD")
