import datetime
from dataclasses import replace
from decimal import Decimal

import pytest

from proofsum.books.debts import Bill, Payment
from proofsum.books.decided_matches import settle_as_decided
from proofsum.books.decisions import Settlement
from proofsum.books.matches import match_of
from proofsum.books.matching import match
from proofsum.books.names import words_in


def day(number):
    return datetime.date(2025, 1, 1) + datetime.timedelta(number)


def bill(number, on, total, supplier="Alder Joinery Ltd", **others):
    return Bill(0, supplier, number, day(on), Decimal(total), Decimal(total), "GBP", **others)


def row(on, amount, text="ALDER JOINERY", **others):
    return Payment((0, f"row{on}"), day(on), Decimal(amount), "GBP", text, words_in(text), **others)


def in_euros(total):
    return replace(bill("AJ-171", 0, total), currency="EUR")


CASES = {
    "a number in parts": ([bill("2025 / 0388", 0, 90)], [row(300, 90, "REF 2025-0388")], "paid"),
    "a part by its number": ([bill("A-17", 0, 90)], [row(9, 40, "ALDER A17")], "part_paid"),
    "a number that begins another": (
        [bill("A-1", 0, 90), bill("A-17", 0, 90)],
        [row(9, 90, "ALDER A-17")],
        "unpaid paid",
    ),
    "a short number by chance": ([bill("17", 0, 90)], [row(9, 90, "BUS ROUTE 17")], "unpaid"),
    "another payee of the same amount": ([bill("A-17", 0, 90)], [row(9, 90, "BIRCH JOINERY")], "unpaid"),
    "long before the invoice": ([bill("A-17", 50, 90)], [row(9, 90)], "unpaid"),
    "a refund is no payment": ([bill("A-17", 0, 90)], [row(9, -90, "ALDER A-17")], "unpaid"),
    "two invoices and one payment": ([bill("A-1", 0, 90), bill("A-2", 5, 90)], [row(9, 90)], "ambiguous ambiguous"),
    "two invoices and two payments": ([bill("A-1", 0, 90), bill("A-2", 5, 90)], [row(9, 90), row(12, 90)], "paid paid"),
    "one invoice and two payments": ([bill("A-1", 0, 90)], [row(9, 90), row(12, 90)], "ambiguous"),
    "one month of a subscription": ([bill("A-1", 0, 9)], [row(1, 9, on_card=True), row(31, 9, on_card=True)], "paid"),
    "invoices less a credit note": (
        [bill("A-1", 0, 90), bill("A-2", 3, 25), bill("C-1", 4, -10), bill("A-3", 5, 61)],
        [row(30, 105)],
        "paid paid paid unpaid",
    ),
    "two sums that fit": (
        [bill("A-1", 0, 90), bill("A-2", 3, 10), bill("A-3", 4, 60), bill("A-4", 5, 40)],
        [row(30, 100)],
        "ambiguous ambiguous ambiguous ambiguous",
    ),
    "a deposit and the rest": ([bill("A-1", 60, 90, prepaid=Decimal(30))], [row(5, 30), row(70, 60)], "paid"),
    "only the deposit": ([bill("A-1", 60, 90, prepaid=Decimal(30))], [row(5, 30)], "part_paid"),
    "a card refund": ([bill("C-1", 0, -9)], [row(2, -9, on_card=True)], "paid"),
    "a payment that came back": ([bill("A-17", 0, 90)], [row(9, 90, "ALDER A-17"), row(11, -90)], "unpaid"),
    "a direct debit that bounced": ([bill("A-17", 0, 90)], [row(9, 90), row(11, -90, "Unpaid DD")], "unpaid"),
    "paid again after that": ([bill("A-17", 0, 90)], [row(9, 90), row(11, -90), row(13, 90)], "paid"),
    "paid, credited and refunded": (
        [bill("A-1", 0, 90), bill("C-1", 12, -90)],
        [row(9, 90), row(14, -90)],
        "paid paid",
    ),
    "a customer's payment of that amount": ([bill("A-1", 0, 90)], [row(9, 90), row(11, -90, "WILLOW CAFE")], "paid"),
    "a namesake": ([bill("A-17", 0, 90)], [row(19, 90, "ALDER GARAGE")], "ambiguous"),
    "a name that is cut short": ([bill("A-17", 0, 90)], [row(19, 90, "ALDER JOIN")], "paid"),
    "one invoice paid twice": (
        [bill("AJ-151", 0, 90), bill("AJ-152", 2, 90)],
        [row(9, 90, "ALDER AJ-151"), row(12, 90, "ALDER AJ-151")],
        "paid ambiguous",
    ),
    "the number of a lost invoice": ([bill("AJ-161", 0, 90)], [row(9, 90, "ALDER AJ-160")], "ambiguous"),
    "another currency": ([in_euros(2400)], [row(9, 15, "FEE ALDER AJ-171"), row(10, 2071, "ALDER AJ-171")], "paid"),
    "only the fee for another currency": ([in_euros(2400)], [row(9, 15, "FEE ALDER AJ-171")], "ambiguous"),
    "half in another currency": ([in_euros(2400)], [row(9, 1035, "ALDER AJ-171")], "ambiguous"),
    "an initial and a surname": ([bill("7", 0, 90, "Ines Quarrendon Design")], [row(9, 90, "I QUARRENDON")], "paid"),
}


@pytest.mark.parametrize("case", CASES)
def test_an_invoice_is_paid_only_where_one_answer_fits(case):
    bills, rows, statuses = CASES[case]
    match(bills, rows)
    assert [match_of(each).status for each in bills] == statuses.split()


def test_an_overpayment_is_named():
    match(bills := [bill("AJ-901", 0, "444.48")], [row(9, "484.48", "ALDER AJ-901")])
    assert "40.00 more" in match_of(bills[0]).reason


@pytest.mark.parametrize(
    ("decided", "flaw", "paid"),
    [
        ([("A-9", "out")], "no reconciled invoice", [0, 0]),
        ([("A-1", "lost")], "no row has the id lost", [0, 0]),
        ([("A-1", "in")], "goes the other way", [0, 0]),
        ([("A-1", "out"), ("A-2", "out")], "spent on other invoices", [90, 0]),
    ],
)
def test_a_decision_that_cannot_hold_is_not_applied(decided, flaw, paid):
    bills, rows = [bill("A-1", 0, 90), bill("A-2", 0, 90)], {"out": row(9, 90), "in": row(9, -90, "WILLOW CAFE")}
    (notice,) = settle_as_decided(bills, rows, [Settlement(number, "", (id,)) for number, id in decided])
    assert flaw in notice.message
    assert [each.paid for each in bills] == paid
