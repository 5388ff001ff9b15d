import datetime
from decimal import Decimal

import pytest

from proofsum.books.debts import Bill, Payment
from proofsum.books.matches import match_of
from proofsum.books.matching import match
from proofsum.books.names import words_in


def day(number):
    return datetime.date(2025, 1, 1) + datetime.timedelta(number)


def bill(number, on, total, supplier="Alder Joinery Ltd", **others):
    return Bill(0, supplier, number, day(on), Decimal(total), Decimal(total), "GBP", **others)


def row(on, amount, text="ALDER JOINERY", **others):
    return Payment((0, f"row{on}"), day(on), Decimal(amount), "GBP", text, words_in(text), **others)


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
    "an initial and a surname": ([bill("7", 0, 90, "Ines Quarrendon Design")], [row(9, 90, "I QUARRENDON")], "paid"),
}


@pytest.mark.parametrize("case", CASES)
def test_an_invoice_is_paid_only_where_one_answer_fits(case):
    bills, rows, statuses = CASES[case]
    match(bills, rows)
    assert [match_of(each).status for each in bills] == statuses.split()
