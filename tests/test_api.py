import datetime
import io
import subprocess
import sys
from decimal import Decimal

import pytest

import proofsum
from tests.paper import SAMPLES, expected_rows

GOOD, BAD = SAMPLES / "thornfield-current/2025-01.pdf", SAMPLES / "does-not-add-up/2025-04.pdf"


@pytest.mark.parametrize(
    "source", [str, lambda path: path, lambda path: path.read_bytes(), lambda path: io.BytesIO(path.read_bytes())]
)
def test_a_path_bytes_or_a_file_object(source):
    (document,) = proofsum.extract(source(GOOD), template="thornfield-current")
    assert [row.amount for row in document.rows] == [Decimal(row["amount"]) for row in expected_rows(GOOD)]


def test_an_unreconciled_document_raises_unless_told_not_to():
    with pytest.raises(proofsum.NotReconciledError, match=r"off by 27\.00") as error:
        proofsum.extract(BAD)
    assert [document.status for document in error.value.documents] == ["failed"]
    assert proofsum.extract(BAD, allow_unreconciled=True)[0].rows


def test_a_dataframe_keeps_money_decimal():
    frame, first = proofsum.extract(GOOD)[0].to_dataframe(), expected_rows(GOOD)[0]
    assert list(frame.columns[:4]) == ["date", "description", "amount", "balance"]
    assert frame["amount"].sum() == sum(Decimal(row["amount"]) for row in expected_rows(GOOD))
    assert frame["date"][0] == datetime.date.fromisoformat(first["date"])


def test_a_text_statement_loads_no_heavy_library():
    heavy = {"pandas", "numpy", "pdfplumber", "ocrmypdf", "pytesseract", "openpyxl", "docx", "dask", "PIL"}
    code = f"import proofsum, sys; proofsum.extract({str(GOOD)!r}); print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
