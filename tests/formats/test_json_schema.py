"""The shipped JSON Schema describes all that the JSON output holds."""

import hashlib
import json
from dataclasses import replace
from importlib.resources import files

import pytest
from jsonschema import Draft202012Validator

import proofsum
from tests.formats.documents import exported, march
from tests.paper import SAMPLES

SCHEMA = json.loads((files("proofsum") / "output.schema.json").read_text(encoding="utf-8"))


def closed(schema):
    """Return the schema with unknown keys forbidden, so that a key which it does not describe fails the test."""
    definitions = {
        name: {"additionalProperties": False} | part if "required" in part else part
        for name, part in schema["$defs"].items()
    }
    return schema | {"$defs": definitions}


def errors(output):
    return [error.message for error in Draft202012Validator(closed(SCHEMA)).iter_errors(output)]


def test_the_schema_is_valid():
    Draft202012Validator.check_schema(SCHEMA)


def test_every_kind_and_status_fits(cli, tmp_path):
    (tmp_path / "broken.pdf").write_bytes(b"%PDF-1.7")
    series = "lakeshore-combined", "nordlicht-rechnung", "quarry-stock", "does-not-add-up", "illegible-amount"
    inputs = [min(path for path in (SAMPLES / name).glob("2*") if path.suffix != ".csv") for name in series]
    output = json.loads(cli("extract", *inputs, "broken.pdf", "-f", "json", "--allow-unreconciled", "--jobs", 1).stdout)
    assert {document["kind"] for document in output["documents"]} == {"statement", "invoice", "table", None}
    assert {document["status"] for document in output["documents"]} >= {"reconciled", "failed", "error"}
    assert errors(output) == []


def test_a_corrected_document_fits(tmp_path):
    sample = SAMPLES / "does-not-add-up/2025-04.pdf"
    added = {"after": 1, "values": {"date": "2025-04-02", "description": "Fare", "amount": "-2.50"}}
    corrections = {"format": 1, "sha256": hashlib.sha256(sample.read_bytes()).hexdigest(), "added_rows": [added]}
    (tmp_path / "fixes.json").write_text(json.dumps(corrections))
    documents = proofsum.extract(sample, corrections=tmp_path / "fixes.json", allow_unreconciled=True)
    output = json.loads(exported("json", *documents, allow_unreconciled=True))
    assert output["documents"][0]["corrected"]
    assert errors(output) == []


def test_a_cell_that_was_read_twice_fits():
    document = march()
    first, *others = document.rows
    cell = first.cells["amount"]._replace(method="ocr", first_reading="-4O.00", confidence=0.9)
    reread = replace(document, rows=[replace(first, cells={**first.cells, "amount": cell}), *others])
    output = json.loads(exported("json", reread))
    assert output["documents"][0]["rows"][0]["origin"]["reread"]
    assert errors(output) == []


@pytest.mark.parametrize("change", [{"amount": -40.0}, {"amount": "-40,00"}, {"date": "02/03/2025"}, {"origin": {}}])
def test_a_malformed_row_does_not_fit(change):
    output = json.loads(exported("json", march()))
    output["documents"][0]["rows"][0] |= change
    assert errors(output)
