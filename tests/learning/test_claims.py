"""`learn` settles signs, currency, scale and calendar from the page, and asks only where the page leaves them open."""

import pytest

import proofsum
from tests.learning.teacher import learned, read_with
from tests.paper import paper, values

SPENDING = ("100.00", "-10.00", "-20.00", "-30.00", "15.00", "55.00")
PURCHASES = ("100.00", "10.00", "20.00", "30.00", "-15.00", "145.00")
PERIOD = "Statement period   01/03/2025 to 31/03/2025"
DAYS = ("03/03/2025", "14/03/2025", "19/03/2025", "27/03/2025")


def page(top=PERIOD, figures=SPENDING, days=DAYS, title="Account statement", first="Corner Books"):
    opening, *amounts, closing = figures
    texts = (first, "Mill Cafe", "Vale Buses", "Fern Grocers")
    rows = "".join(f"\n{day:13}{text:24}{amount:>10}" for day, text, amount in zip(days, texts, amounts, strict=True))
    balances = f"Opening balance   {opening}\nClosing balance   {closing}"
    return f"Larch Bank\n{title}\n{top}\n{balances}\n\n\nDate         Description                 Amount{rows}"


def document(*arguments, **said):
    taught = learned(*arguments, **said)
    assert taught.proved
    return taught.documents[0]


def asked(text, **said):
    with pytest.raises(proofsum.OpenQuestionError) as caught:
        learned(text, **said)
    return caught.value.option


def sources(document):
    return {claim.name: claim.source for claim in document.claims}


def test_signs_that_nothing_shows_are_asked_for_and_the_answer_is_kept():
    text = page(figures=PURCHASES)
    assert asked(text) == "signs"
    answered = document(text, signs="card")
    assert (values(answered, "amount")[0], sources(answered)["signs"]) == ("-10.00", "user")
    assert values(document(page(figures=PURCHASES, title="Store card statement")), "amount")[0] == "-10.00"


def test_a_current_accounts_template_refuses_the_same_banks_card():
    taught = learned(page(title="Current account statement"))
    (card,) = read_with(taught, page(figures=PURCHASES, title="Credit card statement"))
    assert card.status != "reconciled"


def test_the_locale_only_narrows_a_dollar_sign():
    figures = ("$100.00", *SPENDING[1:-1], "$55.00")
    assert asked(page(figures=figures)) == asked(page(figures=figures), locale="en_GB") == "currency"
    assert document(page(figures=figures), locale="en_CA").currency == "CAD"
    assert document(page(figures=figures, title="U.S. Dollar Savings Account"), locale="en_CA").currency == "USD"
    assert sources(document(page(figures=figures), currency="NZD"))["currency"] == "user"


def test_a_currency_that_only_an_advertisement_or_a_row_names_is_left_out():
    text = page(f"{PERIOD}\nSend EUR abroad with no fee", first="Hotel USD at 1.30")
    assert document(text, locale="en_GB").currency is None


def test_the_page_overrules_a_wrong_answer():
    assert not learned(page(f"{PERIOD}\nCurrency   EUR"), currency="GBP").proved


def test_the_parts_of_a_file_keep_their_own_currencies():
    first, second = (
        page(f"{PERIOD}\nCurrency   GBP"),
        page(f"{PERIOD}\nCurrency   USD", ("300.00", *SPENDING[1:-1], "255.00")),
    )
    documents = learned(paper(first, second)).documents
    assert [(each.status, each.currency) for each in documents] == [("reconciled", "GBP"), ("reconciled", "USD")]


def test_the_currency_settles_whether_an_amount_has_three_decimals():
    figures = ("90,000", "-12,910", "-20,005", "-30,000", "15,000", "42,085")
    assert values(document(page(f"{PERIOD}\nCurrency   TND", figures)), "amount")[0] == "-12.910"
    assert values(document(page(figures=figures), locale="ja_JP"), "amount")[0] == "-12910"
    assert asked(page(figures=figures)) == "currency"
    assert values(document(page(figures=figures), currency="KWD"), "amount")[0] == "-12.910"


def in_year(year, more=""):
    return page(PERIOD.replace("2025", year) + more, days=[day.replace("2025", year) for day in DAYS])


@pytest.mark.parametrize(
    ("text", "said", "year"),
    [
        (in_year("2568"), {}, 2025),
        (in_year("68", "\nCurrency   THB"), {}, 2025),
        (in_year("68"), {"calendar": "buddhist"}, 2025),
        (in_year("25"), {"locale": "th_TH"}, 2025),
        (in_year("07"), {}, 2007),
        (in_year("07", "\nCurrency   JPY"), {"calendar": "japanese"}, 2025),
    ],
    ids=["full", "baht", "answer", "gregorian in Thailand", "old", "reiwa"],
)
def test_the_calendar_is_learned(text, said, year):
    assert values(document(text, **said), "date")[0] == f"{year}-03-03"


def test_a_short_year_that_nothing_places_is_asked_for():
    assert asked(in_year("68")) == asked(in_year("07", "\nCurrency   JPY")) == "calendar"


@pytest.mark.parametrize("title", ["Statement for {}", "{} statement", "{}"])
def test_the_month_in_the_title_is_the_period_and_the_print_date_is_not(title):
    def month(name):
        days = [f"{day[:2]} {name[:3]}" for day in DAYS]
        return page(f"{title.format(name)}\nDate printed   10 Apr 2025", days=days)

    taught = learned(month("March 2024"))
    (later,) = read_with(taught, month("September 2023"))
    assert values(taught.documents[0], "date")[0] == "2024-03-03"
    assert (later.status, values(later, "date")[0]) == ("reconciled", "2023-09-03")


def test_an_old_instalment_does_not_widen_the_period():
    text = page(figures=PURCHASES, days=("16/08", "14/03", "19/03", "27/03"), title="Credit card", first="Sofa 08/10")
    taught = learned(text)
    assert (taught.proved, values(taught.documents[0], "date")[0]) == (True, "2024-08-16")
    (next_month,) = read_with(taught, text.replace("Sofa 08/10", "Sofa      "))
    assert not next_month.reconciled


def test_a_period_of_more_than_a_year_is_learned():
    text = page("Statement period   01/01/2024 to 03/01/2025", days=("02 Jan", "14 May", "19 Sep", "02 Jan"))
    assert values(document(text, dates="day-first"), "date")[::3] == ["2024-01-02", "2025-01-02"]


def test_the_options_are_checked_and_named(cli, tmp_path):
    (tmp_path / "a.pdf").write_bytes(paper(page(figures=("$100.00", *SPENDING[1:-1], "$55.00"))))
    open_question, unknown = cli("learn", "a.pdf"), cli("learn", "a.pdf", "--currency", "dollars")
    assert (open_question.returncode, "--currency USD" in open_question.stderr) == (2, True)
    assert (unknown.returncode, "is no known currency" in unknown.stderr) == (2, True)
    assert proofsum.learn(tmp_path / "a.pdf", currency="aud")["currency"] == "AUD"


@pytest.mark.parametrize("figures", [SPENDING, ("0.00", "90.00", "-20.00", "-30.00", "15.00", "55.00")])
def test_a_short_statement_that_is_titled_as_a_tax_invoice_stays_a_statement(figures):
    opening, closing = (
        f"{label:37}{figures[at]:>10}" for label, at in (("Opening balance", 0), ("Closing balance", -1))
    )
    head, rows = page(figures=figures, title="TAX INVOICE").split("Amount\n")
    tax = "Fees excluding VAT   26.09\nVAT at 15%            3.91\nFees including VAT   30.00"
    read = document(f"{head}Amount\n{opening}\n{rows}\n{closing}\n\n\n{tax}")
    assert (read.kind, values(read, "amount")) == ("statement", list(figures[1:-1]))


def test_a_date_that_a_description_quotes_is_not_given_to_the_next_row():
    texts = ("Card 03.03.2025 Corner Books", "Card 14.03.2025 Mill Cafe", "Rent", "Card 27.03.2025 Fern Grocers")
    rows = "".join(f"\n{text:37}{amount:>10}" for text, amount in zip(texts, SPENDING[1:-1], strict=True))
    head = page().split("Date    ")[0]
    assert not learned(f"{head}Description                              Amount{rows}", locale="en_GB").proved
