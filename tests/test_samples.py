"""Every sample gives the rows that its generator wrote, and no tampered copy is reconciled."""

import datetime
import random
from decimal import Decimal

import pytest

import proofsum
from proofsum.document import flat_rows
from proofsum.notation.plain import plain
from samples.drawing import SERIES, render, tamper
from tests.paper import SAMPLES, expected_rows

FILES = sorted(
    path
    for path in SAMPLES.glob("*/*")
    if path.parent.name in (*SERIES, "orchard-expenses", "quarry-stock")
    if path.suffix in (".pdf", ".docx", ".xlsx") and path.with_suffix(".csv").exists()
)
STATEMENTS = [name for name, series in SERIES.items() if series.kind == "statement"]
PROVED = [name for name, series in SERIES.items() if series.kind != "table"]
TAMPERINGS = {tamper.change_digit: 24, tamper.drop_row: 4, tamper.double_row: 4, tamper.drop_page: 3}


def rows_of(documents, columns):
    rows = [row for document in documents for row in flat_rows(document)]
    return [{name: plain(row[name]) or "" for name in columns} for row in rows]


@pytest.mark.parametrize("reader", ["pdfium", "pdfplumber"])
@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_both_readers_give_the_expected_rows(path, reader):
    expected = expected_rows(path)
    documents = proofsum.extract(path, reader=reader)
    assert {document.template for document in documents} == {path.parent.name}
    assert rows_of(documents, expected[0]) == expected
    assert [finding for document in documents for finding in document.findings if not finding.passed] == []


@pytest.mark.parametrize("name", STATEMENTS)
@pytest.mark.parametrize(
    "month",
    [
        {"month": datetime.date(2025, 6, 1), "rows": 0},
        {"month": datetime.date(2025, 6, 1), "rows": 1},
        {"month": datetime.date(2026, 1, 1), "rows": 130},
        {"month": datetime.date(2024, 3, 1), "opening": Decimal("-4200.17")},
    ],
    ids=["no activity", "one row", "new year", "overdrawn in a leap year"],
)
def test_other_months_of_a_series(name, month):
    drawing = SERIES[name].draw(41, **month)
    assert rows_of(proofsum.extract(render(drawing)), drawing.columns) == list(drawing.rows)


@pytest.mark.parametrize("name", PROVED)
@pytest.mark.parametrize("spoil", TAMPERINGS, ids=lambda spoil: spoil.__name__)
def test_no_tampered_document_is_reconciled(name, spoil):
    chance = random.Random(f"{name} {spoil.__name__}")
    for seed, rows in ((1, 80), (2, 80 if spoil is tamper.drop_page else 5)):
        drawing = SERIES[name].draw(seed, datetime.date(2025, seed, 1), rows=rows)
        assert all(document.reconciled for document in proofsum.extract(render(drawing), name))
        for _ in range(TAMPERINGS[spoil] // 2 + 1):
            with pytest.raises((proofsum.NotReconciledError, proofsum.InputError)):
                proofsum.extract(render(spoil(drawing, chance)), name)
