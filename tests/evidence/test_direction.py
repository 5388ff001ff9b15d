"""The sums of each statement here hold whichever way round its signs are read."""

from decimal import Decimal

import pytest

from proofsum.evidence.signs import sign_clues, weigh_signs
from proofsum.layout.arrange import arrange
from proofsum.parsing.record import parse
from proofsum.pipeline import Options, lines_of, read_without_ocr
from proofsum.reading.source import load
from proofsum.templating.build import build
from tests.paper import faults, paper, read
from tests.statements import changed, summary

HEADER = "Date      Details                      Amount"
SPENDING = ("-10.00", "-20.00", "-30.00", "15.00")
PURCHASES = ("10.00", "20.00", "30.00", "-15.00")


def page(top, amounts, opening="100.00", closing=None, last="Shop"):
    closing = closing or sum(map(Decimal, (opening, *amounts)))
    texts = ["Shop"] * (len(amounts) - 1) + [last]
    rows = "".join(f"\n03/04     {text:25}{amount:>10}" for text, amount in zip(texts, amounts, strict=True))
    return f"{top}\n{summary(closing, opening)}{HEADER}{rows}"


def verdict(text, keys):
    template = build("test", keys)
    (layout,) = arrange(lines_of(read_without_ocr(load(paper(text)), Options())), template)
    return weigh_signs(sign_clues(layout, parse(layout, template), template))


@pytest.mark.parametrize(
    ("top", "amounts", "opening", "owed"),
    [
        ("Premier Credit Card Statement", PURCHASES, "100.00", True),
        ("Kreditkartenabrechnung", PURCHASES, "100.00", True),
        ("Store card statement", PURCHASES, "100.00", True),
        ("Minimum payment   25.00", PURCHASES, "100.00", True),
        ("Mortgage statement", ("-20.00", "-20.00", "5.00"), "100.00", True),
        ("Credit card statement\nMinimum payment   0.00", PURCHASES, "-300.00", True),
        ("Prepaid card statement\nCard number  4000 XXXX", PURCHASES, "100.00", False),
        ("Current account statement\nCredit limit   500.00\nMinimum payment   5.00", SPENDING, "100.00", False),
        ("Savings account\nApply for our credit card today", PURCHASES, "100.00", False),
        ("Current account statement\nMortgage     90,000.00", SPENDING, "100.00", False),
        ("Harbour Mortgage Bank\nMoney out   60.00", SPENDING, "100.00", False),
    ],
)
def test_only_the_template_for_that_kind_of_account_reconciles(top, amounts, opening, owed):
    text = page(top, amounts, opening)
    right, wrong = (read(changed(card=card), text) for card in (owed, not owed))
    assert right.reconciled
    assert [fault.name for fault in faults(wrong)] == ["signs"]
    assert (verdict(text, changed(card=owed)), verdict(text, changed(card=not owed))) == ("for", "against")


@pytest.mark.parametrize(
    ("top", "amounts", "last", "expected"),
    [
        ("Zorvat", SPENDING, "Shop", "for"),
        ("Zorvat", PURCHASES, "Shop", "unsettled"),
        ("Zorvat", ("-10.00", "15.00"), "Shop", "for"),
        ("Zorvat", PURCHASES, "PAYMENT - THANK YOU", "against"),
        ("Credit limit   900.00", PURCHASES, "Shop", "against"),
    ],
)
def test_habits_settle_a_draft_but_never_overrule_a_template(top, amounts, last, expected):
    text = page(top, amounts, last=last)
    assert verdict(text, changed()) == expected
    assert read(changed(), text).reconciled
    assert read(changed(card=True), text).reconciled


def test_a_card_that_a_month_of_refunds_puts_in_credit_is_not_refused():
    text = page("Credit card statement\nMinimum payment   0.00", SPENDING, opening="0.00")
    assert read(changed(card=True), text).reconciled


def test_a_card_may_print_its_debt_and_its_purchases_with_a_minus():
    text = page("Credit card statement", SPENDING, opening="-300.00")
    assert (verdict(text, changed()), verdict(text, changed(card=True))) == ("for", "against")


def test_marks_settle_the_signs_in_any_language():
    text = page("Zorvat", ("10.00", "15.00 CR"), closing="95.00")
    numbers = {"negative": "1 CR", "positive": "1"}
    assert read(changed(numbers=numbers, card=True), text).reconciled
    assert "'15.00 CR' is marked as money in" in faults(read(changed(numbers=numbers), text))[0].message


def test_columns_that_are_mapped_against_their_headings_are_refused():
    text = f"{summary('110.00')}Date      Details      Paid out     Paid in\n03/04     Shop            10.00"
    sides = {"amount": None, "balance": None, "credit": {"heading": "Paid out"}, "debit": {"heading": "Paid in"}}
    assert "'Paid out' heads money out" in faults(read(changed(sides), text))[0].message


def test_a_section_that_is_read_against_its_title_is_refused():
    text = f"{summary('110.00')}Withdrawals\n{HEADER}\n03/04     Shop                          10.00"
    template = changed(tables={"out": {"start": "Withdrawals"}})
    assert "is the title of money out" in faults(read(template, text))[0].message
