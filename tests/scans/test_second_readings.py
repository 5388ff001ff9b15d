"""An OCR layer with planted mistakes stands for a first reading. The pixels under it hold the truth."""

import pytest

from proofsum.formats.json_file import document_json
from tests.paper import faults, values
from tests.scans.slip import LINES, ROWS, SCANNER, outcome, read, slip
from tests.statements import changed

RIGHT = "reconciled", ROWS


def test_a_sound_layer_is_taken_as_it_is():
    document = read(slip(layer={"Corner Bakery": "Corner Bakerv"}))
    assert (outcome(document), document.pages) == (RIGHT, {1: "ocr-layer"})
    assert document.rows[0].description == "Corner Bakerv"


@pytest.mark.parametrize(
    "mistakes",
    [
        {"-96.17": "-98.17"},
        {"-96.17": "96.17"},
        {"-96.17": "-9G.l7"},
        {"1,372.55": "1,872.55"},
        {"100.00": "400.00"},
        {"-7.45": "-1.45", "-30.00": "-36.00"},
        {"03/18": "03/13"},
        {"03/18": "O3/I8"},
        {"Period 2025-03-01 to 2025-03-31": "Period 2025-O3-01 to 2025-03-31"},
        {"Opening balance": "Openlng baiance", "Details": "Detalis", "Amount": "Arnount"},
    ],
    ids=lambda mistakes: " ".join(mistakes.values()),
)
def test_a_misreading_is_put_right_from_the_pixels(mistakes):
    document = read(slip(layer=mistakes))
    # A layer whose period cannot be read gives way to a reading of our own.
    method = "ocr" if "Period" in next(iter(mistakes)) else "ocr-layer"
    assert (outcome(document), document.pages) == (RIGHT, {1: method})
    assert str(document.fields["opening_balance"]) == "100.00"
    assert values(document, "balance") == ["92.55", "1372.55", "1276.38", "1246.38"]


def test_a_repaired_cell_keeps_both_readings():
    rows = document_json(read(slip(layer={"-96.17": "-98.17"})))["rows"]
    repaired = rows[2]["origin"]["reread"]["amount"]
    assert (repaired["first"], repaired["second"]) == ("-98.17", "-96.17")
    assert 0.5 < repaired["confidence"] <= 1
    assert [(row["origin"]["method"], "reread" in row["origin"]) for row in rows[:2]] == [("ocr-layer", False)] * 2


def test_a_layer_that_does_not_reconcile_is_replaced():
    document = read(slip(layer={"Amount": "xxxxxx", "Date": "#"}))
    assert (outcome(document), document.pages) == (RIGHT, {1: "ocr"})


def test_a_date_that_the_layer_lacks_is_not_inherited():
    template = changed({"date": {"heading": "Date", "inherit": True}})
    assert outcome(read(slip(layer={"03/18": ""}), template)) == RIGHT


@pytest.mark.parametrize("printed", ["-96.18", "-96.16", "-69.17"])
def test_a_statement_that_does_not_add_up_stays_failed(printed):
    document = read(SCANNER.scan(slip({"-96.17": printed})))
    assert (document.status, values(document, "amount")[2]) == ("failed", printed)


def test_no_digit_is_computed():
    def blot(canvas):
        canvas.rect(258, 66, 6, 11, fill=1)

    document = read(SCANNER.scan(slip({"-96.17": "-9  .17"}, extra=blot)))
    assert document.status == "failed"
    assert values(document, "amount")[2] != "-96.17"


def test_a_date_that_is_printed_out_of_order_stands():
    assert values(document := read(SCANNER.scan(slip({"03/18": "03/02"}))), "date")[2] == "2025-03-02"
    assert document.reconciled


def test_a_date_that_is_printed_outside_the_period_fails():
    document = read(SCANNER.scan(slip({"03/18": "08/18"})))
    assert [(fault.name, fault.row) for fault in faults(document)] == [("dates in period", 2)]


def test_a_figure_that_no_check_sees_is_read_twice():
    lines = (*LINES[:3], ("Credit limit", "", "5,300.00"), *LINES[3:])
    template = changed(fields={"limit": {"right_of": "Credit limit", "type": "amount"}})
    assert str(read(slip(layer={"5,300.00": "5,800.00"}, lines=lines), template).fields["limit"]) == "5300.00"


@pytest.mark.parametrize("mistakes", [{"1": "l"}, {"1": ""}, {"7": ""}], ids=["a letter", "no 1", "no 7"])
def test_a_lone_digit_is_not_lost(mistakes):
    lines = ("Item", "", "Crates", "Amount"), ("Pears", "", "1", "12.50"), ("Plums", "", "7", "30.00")
    columns = {"item": {"heading": "Item"}, "crates": {"heading": "Crates", "type": "integer"}}
    columns["amount"] = {"heading": "Amount"}
    template = {"kind": "table", "columns": columns, "tables": {"rows": {"total": "Total"}}}
    document = read(slip(layer=mistakes, lines=(*lines, ("Total", "", "", "42.50"))), template)
    assert (document.status, values(document, "crates")) == ("reconciled", ["1", "7"])
