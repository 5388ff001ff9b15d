"""A document whose currency, year or kind of account is swapped is never reconciled with the old one."""

import random
import re
from dataclasses import replace
from decimal import Decimal
from functools import cache

import pytest

from proofsum.parsing.record import parse
from proofsum.pipeline import Options, arrange_pages, choose_template, conclude, lines_of, read_without_ocr
from proofsum.reading.source import load
from proofsum.templating.library import Library
from tests.paper import SAMPLES, read
from tests.statements import HEADER, changed, summary

SERIES = [
    "copperleaf-invoice", "godavari-savings", "lakeshore-combined", "meridian-card", "nordlicht-rechnung",
    "prairie-checking", "rheintal-giro", "thornfield-current",
]  # fmt: skip
SIGNS = {"USD": "$", "GBP": "£", "EUR": "€", "INR": "₹", "NGN": "₦", "JPY": "¥"}
OWED = ["Credit card statement", "Gold Charge Card", "Store account statement", "Mortgage statement", "Personal Loan"]
HELD = ["Current account statement", "Everyday Checking", "Prepaid card statement", "Savings account", "Girokonto"]


@cache
def sample(path):
    source = load(path)
    pages = read_without_ocr(source, Options())
    return source, pages, choose_template(lines_of(pages), Options(), Library())


def reprinted(path, change):
    """Return the documents of a sample whose every word went through `change`, under the sample's template."""
    source, pages, template = sample(path)
    pages = [replace(page, words=[word._replace(text=change(word.text)) for word in page.words]) for page in pages]
    reading = arrange_pages(source, Options(), pages, lines_of(pages), template)
    return [conclude(source, reading, layout, parse(layout, template)) for layout in reading.layouts]


def any_issue(series, dice):
    return dice.choice(sorted((SAMPLES / series).glob("????-??.pdf")))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("series", SERIES)
def test_another_currency_is_not_reconciled_as_the_old_one(series, seed):
    dice = random.Random(f"{series}{seed}")
    path = any_issue(series, dice)
    old = sample(path)[2].currency
    new = dice.choice(sorted(SIGNS.keys() - {old}))
    assert all(document.reconciled for document in reprinted(path, str))
    documents = reprinted(path, lambda text: text.replace(old, new).replace(SIGNS[old], SIGNS[new]))
    assert not any(document.reconciled and document.currency == old for document in documents)


@pytest.mark.parametrize("years", [-8, 543, 800])
@pytest.mark.parametrize("series", SERIES)
def test_another_year_is_read_as_printed_or_refused(series, years):
    path = any_issue(series, random.Random(f"{series}{years}"))
    year = re.compile(r"(?<![\d,])202[45](?![\d,]|\.\d)")
    documents = reprinted(path, lambda text: year.sub(lambda found: str(int(found[0]) + years), text))
    for document in (document for document in documents if document.reconciled):
        dates = [document.date] if document.kind == "invoice" else [row.date for row in document.rows]
        assert years < 0
        assert {date.year - years for date in dates} <= {2024, 2025}


@pytest.mark.parametrize("seed", range(20))
def test_another_kind_of_account_is_not_reconciled_with_the_old_signs(seed):
    dice = random.Random(seed)
    owed = dice.random() < 0.5
    spent = [Decimal(dice.randrange(100, 5000)).scaleb(-2) for _ in range(dice.randrange(1, 9))]
    holders = [-amount for amount in spent] + [Decimal("40.00")] * dice.randrange(2)
    printed = [-amount if owed else amount for amount in dice.sample(holders, len(holders))]
    rows = "".join(f"\n03/04     Shop{amount:>31}" for amount in printed)
    page = f"{dice.choice(OWED if owed else HELD)}\n{summary(500 + sum(printed), '500.00')}{HEADER}{rows}"
    own, old = (read(changed(card=card), page) for card in (owed, not owed))
    assert (own.status, sorted(row.amount for row in own.rows)) == ("reconciled", sorted(holders))
    assert old.status == "failed"
