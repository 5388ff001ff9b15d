"""However a client's files are shuffled, copied, merged, overlapped and renamed, each row is booked once."""

import csv
import datetime
import io
from collections import Counter
from decimal import Decimal
from random import Random

import pytest

import proofsum
from proofsum.books.period import read_period
from tests.formats import importers
from tests.paper import paper

FIRST_DAY, DAYS = datetime.date(2025, 1, 1), 120
TEMPLATE = {
    "format": 1,
    "kind": "statement",
    "currency": "GBP",
    "identify": {"all": ["Quillon Bank"]},
    "numbers": {"like": "1,234.56"},
    "dates": "YYYY-MM-DD",
    "fields": {
        "account": {"right_of": "Account"},
        "period": {"right_of": "Period"},
        "opening_balance": {"right_of": "Opening"},
        "closing_balance": {"right_of": "Closing"},
    },
    "columns": {"date": {"heading": "Date"}, "description": {"heading": "Text"}, "amount": {"heading": "Amount"}},
}


def day(number):
    return FIRST_DAY + datetime.timedelta(number)


class Account:
    """Few amounts are used, so that rows of one day are often alike, and so are those of two accounts."""

    def __init__(self, random, number):
        self.number, self.opening = number, Decimal(random.randrange(10_000, 90_000)) / 100
        amounts = [Decimal(each) for each in ("-2.40", "-2.40", "-18.00", "55.10")]
        self.rows = [(at, random.choice(amounts)) for at in sorted(random.choices(range(DAYS), k=70))]

    def page(self, first, last, is_masked=False):
        opening = self.opening + sum(amount for at, amount in self.rows if at < first)
        rows = [(at, amount) for at, amount in self.rows if first <= at <= last]
        head = [
            "Quillon Bank                    Page 1 of 1",
            f"Account  {'****' + self.number[-4:] if is_masked else self.number}",
            f"Period   {day(first)} to {day(last)}",
            f"Opening  {opening:,.2f}",
            f"Closing  {opening + sum(amount for _, amount in rows):,.2f}",
            "Date          Text          Amount",
        ]
        return "\n".join([*head, *(f"{day(at)}    Shop{amount:>16,.2f}" for at, amount in rows)])


def files_of(random, accounts):
    pages = []
    for account in accounts:
        pages += [account.page(first, first + 29, is_masked=first == 60) for first in range(0, DAYS, 30)]
        starts = (random.randrange(DAYS - 45) for _ in range(random.randint(0, 3)))
        pages += [account.page(first, first + random.randint(5, 44)) for first in starts]
    pages += random.choices(pages, k=random.randint(0, 3))
    random.shuffle(pages)
    while pages:
        count = random.choice((1, 1, 2, 3))
        yield paper(*pages[:count])
        del pages[:count]


@pytest.mark.parametrize("seed", range(25))
def test_each_row_is_booked_once_in_its_own_account(seed):
    random = Random(seed)
    accounts = [Account(random, number) for number in ("40017722", "40015931")]
    names = (f"{random.choice('ab')}/{random.randrange(10**6)}.pdf" for _ in range(100))
    documents = [
        each for file in files_of(random, accounts) for each in proofsum.extract(file, TEMPLATE, name=next(names))
    ]
    proofsum.export(documents, journal := io.BytesIO(), format="hledger")
    assert importers.run_hledger(journal.getvalue(), "check", "--strict").returncode == 0
    booked = Counter(
        (own["paccount"][-4:], entry["tdate"], importers.hledger_number(own["pamount"][0]))
        for entry in importers.hledger(journal.getvalue())
        for own in entry["tpostings"][:1]
        if entry["tcode"]
    )
    assert booked == Counter((each.number[-4:], str(day(at)), amount) for each in accounts for at, amount in each.rows)


def test_a_document_that_is_given_twice_is_written_once():
    account = Account(Random(1), "40017722")
    (document,) = proofsum.extract(paper(account.page(0, 29)), TEMPLATE)
    proofsum.export([document, document], file := io.BytesIO())
    assert len(list(csv.DictReader(io.StringIO(file.getvalue().decode())))) == sum(at < 30 for at, _ in account.rows)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("2025", "2025-01-01", "2025-12-31"),
        (" 2025-q2", "2025-04-01", "2025-06-30"),
        ("2024-02", "2024-02-01", "2024-02-29"),
        ("2025-04-06..2026-04-05", "2025-04-06", "2026-04-05"),
    ],
)
def test_a_period_has_its_first_and_last_day(text, first, last):
    assert tuple(map(str, read_period(text))) == (first, last)


@pytest.mark.parametrize(
    "text", ["", "25", "2025-13", "2025-Q5", "0000", "2025-02-30..2025-03-01", "2025-03-01..2025-02-01"]
)
def test_anything_else_is_refused_with_the_forms_that_are_taken(text):
    with pytest.raises(proofsum.ProofsumError, match="2025-Q2"):
        read_period(text)
