import pytest

from proofsum.notation.dates import DateFormat


@pytest.mark.parametrize(
    ("text", "form", "language", "date"),
    [
        ("14/03/25", "DD/MM/YY", "en", (2025, 3, 14)),
        ("3/4/1999", "M/D/YYYY", "en", (1999, 3, 4)),
        ("31.12.99", "DD.MM.YY", "en", (1999, 12, 31)),
        ("01.01.", "DD.MM.", "en", (None, 1, 1)),
        ("1 4 Ma r 2025", "D MMM YYYY", "en", (2025, 3, 14)),
        ("SEPT. 2nd, 2025", "MMM Do, YYYY", "en", (2025, 9, 2)),
        ("Mon 3 March", "WEEKDAY D MMMM", "en", (None, 3, 3)),
        ("06/13/2026 06:38:19 AM", "MM/DD/YYYY TIME", "en", (2026, 6, 13)),
        ("7. März 2014", "D. MMMM YYYY", "de", (2014, 3, 7)),
        ("7. Mär", "D. MMM", "de", (None, 3, 7)),
        ("1er août 2024", "Do MMMM YYYY", "fr", (2024, 8, 1)),
        ("3 JUIL.", "D MMM", "fr", (None, 7, 3)),
        ("3 JUN", "D MMM", "fr", (None, 6, 3)),
        ("3 JUL", "D MMM", "fr", (None, 7, 3)),
        ("7. Mrz", "D. MMM", "de", (None, 3, 7)),
        ("2 mrt", "D MMM", "nl", (None, 3, 2)),
        ("5 de enero de 2025", "D de MMMM de YYYY", "es", (2025, 1, 5)),
        ("5 stycznia 2025", "D MMMM YYYY", "pl", (2025, 1, 5)),
        ("2025年3月4日", "YYYY年M月D日", "en", (2025, 3, 4)),
    ],
)
def test_dates(text, form, language, date):
    assert DateFormat([form], [language]).readings(text) == (date,)


@pytest.mark.parametrize("text", ["13/13/25", "00/01/25", "1/1/25", "14/03/2025", "14/03/25 x", ""])
def test_other_text_is_no_date(text):
    assert DateFormat(["DD/MM/YY"]).readings(text) == ()


def test_a_short_name_of_two_months_is_no_date():
    assert DateFormat(["D MMM"], ["fr"]).readings("3 jui") == ()
