import pytest

from proofsum.errors import InputError, ProofsumError
from tests.paper import paper, values

from .teacher import learned, read_with

HEAD = """Quarrybank Mutual Bank

Edwina Thistlewood
4 Mill Lane
Orvel 40213

Account number    55013377
"""
HEADER = "Date        Description                Amount      Balance"


def month(rows, opening="Opening balance    100.00", closing="Closing balance     85.00", header=HEADER):
    return f"{HEAD}\n{opening}\n{closing}\n\n{header}\n{rows}"


ROWS = """\
13/03/2025  Bakery                     -20.00        80.00
14/03/2025  Refund                       5.00        85.00"""
EARLY = ROWS.replace("13/", "03/").replace("14/", "04/")


def amounts(taught):
    assert taught.proved, [finding.message or finding.name for finding in taught.documents[0].findings]
    return [amount for document in taught.documents for amount in values(document, "amount")]


def test_the_template_holds_nothing_of_the_customers():
    taught = learned(month(ROWS))
    assert amounts(taught) == ["-20.00", "5.00"]
    assert taught.documents[0].fields["account"] == "55013377"
    assert "Quarrybank" in taught.text
    for secret in ("Edwina", "Thistlewood", "Mill", "55013377", "2025", "85.00", "Bakery"):
        assert secret not in taught.text


def test_the_order_of_day_and_month_is_never_guessed():
    with pytest.raises(ProofsumError, match="--dates day-first or --dates month-first"):
        learned(month(EARLY))


@pytest.mark.parametrize(
    ("options", "period", "second"),
    [
        ({"dates": "month-first"}, "", "2025-04-03"),
        ({"locale": "en_US"}, "", "2025-04-03"),
        ({"locale": "en_GB"}, "", "2025-03-04"),
        ({"locale": "en_US"}, "Period   1 March 2025 to 31 March 2025\n", "2025-03-04"),
        ({"locale": "en_US"}, "Period   01/03/2025 to 31/03/2025\n", "2025-03-04"),
    ],
)
def test_printed_evidence_settles_the_order_before_the_locale_does(options, period, second):
    assert values(learned(period + month(EARLY), **options).documents[0], "date")[1] == second


TWO_DATES = """\
{:<14}{:<14}Description      Amount
13/03/2025    12/03/2025    Bakery           -20.00
14/03/2025    13/03/2025    Refund             5.00"""


@pytest.mark.parametrize(
    ("headings", "said", "booked"),
    [
        (("Date", "Value date"), {}, "2025-03-13"),
        (("Trans date", "Post date"), {}, "2025-03-12"),
        (("Date", "Date"), {"booking_date": "second"}, "2025-03-12"),
    ],
)
def test_the_booking_date_is_known_by_its_heading(headings, said, booked):
    assert values(learned(month(TWO_DATES.format(*headings), header=""), **said).documents[0], "date")[0] == booked


def test_two_dates_headed_alike_are_a_question():
    with pytest.raises(ProofsumError, match="--booking-date"):
        learned(month(TWO_DATES.format("Date", "Date"), header=""))


PURCHASES = """\
Date        Description                Amount
13/03/2025  Bakery                      20.00
14/03/2025  Bookshop                    30.00
15/03/2025  Transfer                   -65.00"""


@pytest.mark.parametrize(
    ("clues", "said", "first"),
    [
        ("Savings account\n", {}, "20.00"),
        ("Credit limit    900.00\nMinimum payment    5.00\n", {}, "-20.00"),
        ("Credit limit    900.00\n", {"signs": "card"}, "-20.00"),
        ("Credit limit    900.00\n", {"signs": "holder"}, "20.00"),
    ],
)
def test_printed_signs_are_the_holders_unless_the_page_shows_a_card(clues, said, first):
    assert amounts(learned(month(PURCHASES, header=f"{clues}\n"), **said))[0] == first


@pytest.mark.parametrize("title", ["Deposit account activity", "Debit card activity"])
def test_a_products_name_turns_no_signs(title):
    header = f"{title}\nDate        Description                Amount"
    spent, earned = "13/03/2025  Bakery                     -20.00", "14/03/2025  Refund                      20.00"
    for row, closing in ((spent, "60.00"), (earned, "140.00")):
        pages = month(row, closing=f"Closing balance  {closing}", header=header), f"{header}\n{row}"
        assert amounts(learned(paper(*pages))) == [row.split()[-1]] * 2


def test_thanks_for_a_negative_payment_show_a_card():
    assert (
        amounts(learned(month(PURCHASES.replace("Transfer         ", "Payment thank you"), header="")))[0] == "-20.00"
    )


def test_an_overdrafts_limit_makes_no_card():
    limits = "Credit limit    900.00\nAvailable credit    900.00\n\n"
    rows = f"{ROWS}\n15/03/2025  Florist                    -10.00        75.00"
    page = month(rows, closing="Closing balance     75.00", header=limits + HEADER)
    assert amounts(learned(page)) == ["-20.00", "5.00", "-10.00"]


def test_dates_that_begin_with_the_year():
    rows = ROWS.replace("13/03/2025", "25/03/02  ").replace("14/03/2025", "25/03/14  ")
    assert values(learned(month(rows)).documents[0], "date") == ["2025-03-02", "2025-03-14"]


def test_an_amount_with_an_unknown_mark_is_not_taken_for_a_balance():
    rows = "\n".join(line[:45] for line in ROWS.split("\n"))
    page = month(rows, "Alkutilanne    85.00 (V)", "Lopputilanne    100.00 (V)", HEADER[:45])
    with pytest.raises(ProofsumError, match="--signs"):
        learned(page)


def test_a_title_at_the_top_tells_one_issuers_series_from_anothers():
    pages = [month(ROWS).replace("Quarrybank Mutual Bank", f"{name} Account Statement") for name in ("Oakum", "Teasel")]
    with pytest.raises(InputError, match="Oakum"):
        read_with(learned(pages[0]), pages[1])


def test_a_balance_that_most_rows_raise_is_a_question():
    with pytest.raises(ProofsumError, match="--signs holder or --signs card"):
        learned(month(PURCHASES, header=""))


@pytest.mark.parametrize("label", ["Closing balance", "Standing at close"])
def test_a_running_balance_does_not_excuse_a_closing_balance(label):
    assert amounts(learned(month(ROWS, closing=f"{label}     85.00"))) == ["-20.00", "5.00"]
    assert not learned(month(ROWS, closing=f"{label}     85.01")).proved


def test_labels_of_no_known_language_are_found_by_arithmetic():
    header = "Paiva       Selite                      Maara"
    rows = "\n".join(line[:45] for line in ROWS.split("\n"))
    taught = learned(month(rows, "Alkutilanne    100.00", "Lopputilanne    85.00", header), signs="holder")
    assert amounts(taught) == ["-20.00", "5.00"]
    assert str(taught.documents[0].fields["closing_balance"]) == "85.00"


def test_a_running_balance_that_disagrees_is_not_read_as_text():
    assert not learned(month(ROWS.replace("80.00", "81.00"))).proved


def test_one_row_does_not_prove_itself():
    assert not learned(month(ROWS.split("\n")[0], "", "")).proved


def test_a_summary_box_is_not_the_table():
    box = "Date        Opening balance     Closing balance\n31/03/2025           100.00               85.00"
    with pytest.raises(InputError, match="no table"):
        learned(f"{HEAD}\n{box}")


def test_a_table_without_headings_is_read_by_its_bands():
    assert amounts(learned(month(ROWS, header="Your transactions\n"))) == ["-20.00", "5.00"]


def test_a_sign_that_only_the_next_month_prints():
    rows = "13/04/2025  Rent                      -200.00      -115.00"
    (document,) = read_with(learned(month(ROWS)), month(rows, "Opening balance    85.00", "Closing balance   -115.00"))
    assert document.reconciled


def section(title, row, total):
    return f"{title}\nDate        Description       Amount\n{row}\nTotal {title.lower():<24}{total:>6}\n\n"


DEPOSITS = section("Deposits", "13/03/2025  Salary             50.00", "50.00")
WITHDRAWALS = section("Withdrawals", "14/03/2025  Rent               65.00", "65.00")


def test_a_section_that_only_the_next_month_prints():
    taught = learned(month(DEPOSITS + WITHDRAWALS, header=""))
    extra = section("Wire orders", "15/03/2025  Abroad              5.00", "5.00")
    (document,) = read_with(taught, month(WITHDRAWALS + extra, closing="Closing balance   30.00", header=""))
    assert (document.status, values(document, "amount")) == ("reconciled", ["-65.00", "-5.00"])


def test_a_section_that_fails_is_not_left_out_for_the_rest_to_add_up():
    off = section("Sundries", "13/03/2025  Salary             50.00", "50.10")
    rows = "14/03/2025  Rent               60.00\n15/03/2025  Water               5.00"
    assert not learned(
        month(off + section("Withdrawals", rows, "65.00"), opening="", header=""), kind="statement"
    ).proved


def test_a_running_head_is_no_sections_title():
    first, second = WITHDRAWALS.replace("65.00\nTotal", "60.00\nTotal").split("\nTotal")
    next_page = (
        section("Quarrybank Mutual Bank", "15/03/2025  Water               5.00", "").split("Total")[0]
        + f"Total{second}"
    )
    taught = learned(paper(month(DEPOSITS + first, header=""), next_page))
    assert amounts(taught) == ["50.00", "-60.00", "-5.00"]


def test_a_new_sections_sign_follows_from_the_balances():
    odd = section("Rebates", "15/03/2025  Club                5.00", "5.00")
    first = month(DEPOSITS + WITHDRAWALS, header="")
    second = month(odd + WITHDRAWALS, closing="Closing balance   40.00", header="")
    (document,) = read_with(learned(first), second)
    assert (document.status, values(document, "amount")) == ("reconciled", ["5.00", "-65.00"])
    assert amounts(learned(first, second)) == ["50.00", "-65.00", "5.00", "-65.00"]


def test_each_account_of_a_file_is_a_document():
    other = month(
        ROWS.replace("80.00", "70.00").replace("85.00", "75.00"), "Opening balance  90.00", "Closing balance  75.00"
    )
    taught = learned(paper(month(ROWS), other.replace("55013377", "55013399")))
    assert [document.fields["account"] for document in taught.documents] == ["55013377", "55013399"]
    assert taught.proved


def test_text_under_every_row_is_that_rows_even_after_an_empty_line():
    days = zip(range(13, 17), ("Bakery", "Florist", "Garage", "Chemist"), strict=True)
    rows = [
        f"{day}/03/2025  {'Card payment':<27}{'-5.00':>6}{100 - 5 * (day - 12):>10}.00\n\n{'':12}{shop}"
        for day, shop in days
    ]
    taught = learned(month("\n".join(rows), closing="Closing balance     80.00"))
    assert values(taught.documents[0], "description") == [f"Card payment {row.split()[-1]}" for row in rows]


def test_the_dates_that_end_the_labels_above_the_balances_are_the_period():
    rows = f"{ROWS}\n\nBalance on 31/03/2025\n                85.00"
    taught = learned(month(rows, opening="Balance on 01/03/2025", closing="               100.00"))
    fields = taught.documents[0].fields
    assert amounts(taught) == ["-20.00", "5.00"]
    assert [str(fields.get(name)) for name in ("period_start", "period_end")] == ["2025-03-01", "2025-03-31"]
