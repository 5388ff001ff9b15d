"""A number is read whole or not at all: the sums agree just as well if every figure loses the same part."""

import pytest

from tests.paper import faults, read, values
from tests.statements import changed, statement

NO_BALANCES = "Date      Details                      Amount"
INVOICE = {
    "kind": "invoice",
    "currency": "USD",
    "fields": {"total": {"right_of": "Total"}},
    "columns": {"description": {"heading": "Item"}, "quantity": {"heading": "Qty"}, "amount": {"heading": "Sum"}},
    "tables": {"rows": {"end": "Total"}},
}


def invoice(total, row="Nails                 1          234.56", **keys):
    return read(INVOICE | keys, f"Item                Qty             Sum\n{row}\nTotal   {total}")


@pytest.mark.parametrize("form", ["{} DR", "{} OD", "{} D", "{} -", "{}  DR", "1 {}", "( {} )"])
def test_a_balance_does_not_lose_a_mark_that_the_template_lacks(form):
    printed = form.format("234.56")
    document = statement(printed, "", opening=printed, header=NO_BALANCES)
    assert not document.reconciled
    assert " ".join(printed.split()) in faults(document)[0].message


def test_a_mark_that_the_template_names_is_read():
    template = changed(numbers={"negative": "1 OD"})
    assert str(statement("5.00 OD", "", opening="5.00 OD", template=template).fields["closing_balance"]) == "-5.00"


@pytest.mark.parametrize("total", ["234.56 EUR", "234.56 €", "£ 234.56"])
def test_a_total_in_another_currency_is_refused(total):
    assert total in faults(invoice(total))[0].message


@pytest.mark.parametrize("total", ["234.56 USD", "234.56 $", "234.56 by 30 April", "234.56 *", "3   234.56"])
def test_other_words_may_stand_by_a_total(total):
    assert invoice(total).reconciled


@pytest.mark.parametrize("printed", ["1 234.56", "- 234.56"])
def test_a_cell_does_not_lose_its_first_part_to_the_column_before(printed):
    template = {
        "kind": "table",
        "numbers": {"negative": "1-"},
        "columns": {"name": {"heading": "Site"}, "amount": {"heading": "Cost"}},
        "tables": {"rows": {"total": "Total"}},
    }
    document = read(template, f"Site            Cost\nMill        {printed}\nTotal       {printed}")
    assert printed in faults(document)[0].message


@pytest.mark.parametrize("quantity", ["1½", "1 ½"])
def test_a_fraction_is_no_unit(quantity):
    document = invoice("234.56", f"Labour           {quantity:>6}          234.56")
    assert values(document, "quantity") == [None]
    assert not document.reconciled


@pytest.mark.parametrize("quantity", ["1", None])
def test_a_wrapped_description_that_ends_in_a_number_gives_no_quantity(quantity):
    document = invoice("234.56", f"Service               {quantity or ' '}          234.56\nfor the year ending 2025")
    assert document.reconciled
    assert values(document, "description", "quantity") == [("Service for the year ending 2025", quantity)]


def declaring(line="", heading="Sum", **keys):
    table = f"Item                Qty   {heading:>13}\nNails                 1          234.56\nTotal   234.56"
    return read(INVOICE | keys, f"{line}\n\n{table}")


def test_a_field_reads_the_declared_currency():
    document = declaring("Currency: EUR", fields=INVOICE["fields"] | {"currency": {"right_of": "Currency"}})
    assert (document.status, document.fields["currency"]) == ("reconciled", "EUR")


def test_a_number_is_not_taken_from_a_sentence_about_another_invoice():
    fields = INVOICE["fields"] | {"number": {"right_of": "Invoice number"}}
    document = declaring("Invoice number A-17 is overdue\nInvoice number   A-18", fields=fields)
    assert document.fields["number"] == "A-18"
