import pytest

from tests.paper import faults, read

INVOICE = {
    "kind": "invoice",
    "fields": {
        "number": {"right_of": "Invoice number"},
        "date": {"right_of": "Invoice date"},
        "total": {"right_of": "Total"},
    },
    "columns": {"description": {"heading": "Item"}, "amount": {"heading": "Sum"}},
    "tables": {"rows": {"end": "Total"}},
}
ITEMS = "\n\nItem       Sum\nNails     5.00\nTotal     5.00"


def test_an_invoice_is_not_read_as_deposits():
    template = {
        "kind": "statement",
        "columns": {"date": {"heading": "Date"}, "amount": {"heading": "Sum"}},
        "tables": {"rows": {"total": "Total"}},
    }
    table = "\n\nDate             Sum\n2025-03-04      5.00\nTotal           5.00"
    assert read(template, f"Statement{table}").reconciled
    assert [fault.name for fault in faults(read(template, f"Tax invoice{table}"))] == ["kind"]


def test_a_cards_statement_is_not_read_as_an_invoice():
    template = INVOICE | {"fields": {"total": {"right_of": "Total"}}}
    assert read(template, f"Billing statement\nPrevious balance   0.00{ITEMS}").reconciled
    assert faults(read(template, f"Credit card statement\nPrevious balance   0.00{ITEMS}"))[0].name == "kind"


@pytest.mark.parametrize("quoted", ["Invoice", "Original invoice"])
def test_a_credit_note_keeps_its_own_number_and_date(quoted):
    original = f"{quoted} number   A-17\n{quoted} date   2025-03-04"
    note = read(INVOICE, f"Credit note\n{original}\nCredit note number   C-2\nCredit note date   2025-04-05{ITEMS}")
    assert (note.status, note.number, str(note.date)) == ("reconciled", "C-2", "2025-04-05")


def test_a_document_that_only_quotes_an_invoice_is_refused():
    note = read(INVOICE, f"Correction\nOriginal invoice number   A-17\nOriginal invoice date   2025-03-04{ITEMS}")
    assert [fault.field for fault in faults(note)] == ["date", "number"]
