"""The ledgers' assertions hold when the statements do, and fail when they do not."""

from dataclasses import replace
from decimal import Decimal

import pytest

from proofsum import ProofsumError
from tests.formats import importers
from tests.formats.documents import april, exported, march, with_fields
from tests.statements import changed

pytestmark = pytest.mark.parametrize("format", ["hledger", "beancount"])


def holds(format, file):
    if format == "hledger":
        done = importers.run_hledger(file, "check", "--strict")
        errors = [done.stderr.decode()] if done.returncode else []
    else:
        errors = importers.beancount(file)[2]
    assert all("balance assertion" in error.lower() or "Balance failed" in error for error in errors), errors
    return not errors


def postings(format, file):
    if format == "hledger":
        return [[posting["paccount"] for posting in row["tpostings"]] for row in importers.hledger_rows(file)]
    return [[posting.account for posting in row.postings] for row in importers.beancount(file)[0]]


def test_a_cent_changed_in_the_ledger_breaks_it(format):
    file = exported(format, april())
    assert holds(format, file)
    assert not holds(format, file.replace(b"-7.50", b"-7.51").replace(b" 7.50", b" 7.51"))


def test_a_missing_month_breaks_it_and_is_named(format):
    file = exported(format, march(), april("50.00", "42.50", "2025-05-01 to 2025-05-31", "05/03"))
    assert not holds(format, file)
    assert b"closed on 97.50 and this one opens on 50.00" in file


def test_a_statement_that_failed_breaks_it(format):
    assert not holds(format, exported(format, march(closing="79.50"), allow_unreconciled=True))


def test_a_later_export_continues_the_books(format):
    later = exported(format, april(), no_opening=True)
    assert holds(format, exported(format, march()) + later)
    assert not holds(format, exported(format, march("", "100.00")) + later)


def test_a_period_may_start_on_the_day_that_the_last_ended(format):
    first = march("\n03/31     Fare                          -2.50", "97.50")
    second = april(period="2025-03-31 to 2025-04-30", day="03/31")
    assert holds(format, exported(format, second, first))


def test_rows_out_of_date_order_keep_their_balances_true(format):
    rows = """
03/02     Rent                         -40.00        60.00
03/09     Salary                        50.00       110.00
03/05     Books                        -12.50        97.50
03/12     Fare                          -2.50        95.00"""
    assert holds(format, exported(format, march(rows, "95.00")))


def test_three_decimals_are_not_thousands(format):
    rows = "\n03/02     Rent                         -1.080"
    template = changed(currency="KWD", numbers={"like": "1,234.567"})
    file = exported(format, march(rows, "98.920", template, opening="100.000"))
    if format == "hledger":
        amount = importers.hledger_number(importers.hledger_rows(file)[0]["tpostings"][0]["pamount"][0])
    else:
        amount = importers.beancount(file)[0][0].postings[0].units.number
    assert amount == Decimal("-1.08")


@pytest.mark.parametrize(
    "unprinted", [["opening_balance"], ["opening_balance", "closing_balance"], ["period_start", "period_end"]]
)
def test_what_is_not_printed_follows_from_the_rest(format, unprinted):
    first, second = (with_fields(each, **dict.fromkeys(unprinted)) for each in (march(), april()))
    assert holds(format, exported(format, first, second))


def test_accounts_are_named_by_the_end_of_their_numbers(format):
    current, card = with_fields(april(), account="4100 2207"), replace(with_fields(april(), account="**73"), card=True)
    assert postings(format, exported(format, current, card)) == [
        ["Assets:Bank:Test:41002207", "Expenses:Uncategorized"],
        ["Liabilities:Card:Test:73", "Expenses:Uncategorized"],
    ]
    file = exported(format, current, card, ledger_account=(("2207", "Assets:Joint"),), expense_account="Expenses:Misc")
    assert postings(format, file) == [["Assets:Joint", "Expenses:Misc"], ["Liabilities:Card:Test:73", "Expenses:Misc"]]
    with pytest.raises(ProofsumError, match="fits both"):
        exported(format, current, card, ledger_account=(("", "Assets:Joint"),))


def test_a_replaced_card_continues_the_old_one(format):
    old, new = with_fields(march(), account="11"), with_fields(april(), account="22")
    file = exported(format, old, new, ledger_account=(("11", "Liabilities:Card"), ("22", "Liabilities:Card")))
    assert holds(format, file)
    assert {own for own, _ in postings(format, file)} == {"Liabilities:Card"}


@pytest.mark.parametrize("name", ["Assets:Two  Spaces", "(Assets:Bank)", "Assets:A;B", "Assets:A\nB", ""])
def test_a_name_that_would_be_misread_is_refused(format, name):
    with pytest.raises(ProofsumError, match="account"):
        exported(format, ledger_account=(("", name),))
