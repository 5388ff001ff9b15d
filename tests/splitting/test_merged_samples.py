"""Random samples that are merged into one PDF come back one by one, or as an error where their template is missing."""

import io
import json
import random
from decimal import Decimal
from functools import cache

import pypdfium2
import pytest

import proofsum
from tests.paper import SAMPLES, expected_rows

SEEDS = range(12)
FILES = sorted(
    path
    for path in SAMPLES.glob("*/*.pdf")
    if path.with_suffix(".csv").exists()
    and not any(word in path.parent.name for word in ("scanned", "schedule", "hybrid"))
)


def merged(files):
    """Return the merged file, and the numbers of each file's pages in it."""
    whole, pages = pypdfium2.PdfDocument.new(), []
    for file in files:
        first = len(whole) + 1
        whole.import_pages(pypdfium2.PdfDocument(file))
        pages.append(set(range(first, len(whole) + 1)))
    whole.save(out := io.BytesIO())
    return out.getvalue(), pages


@cache
def ids_alone(file):
    return [row.id for document in proofsum.extract(file) for row in document.rows]


def assert_read(file, documents):
    assert {(document.status, document.template) for document in documents} == {("reconciled", file.parent.name)}
    rows = [row for document in documents for row in document.rows]
    assert [row.amount for row in rows] == [Decimal(row["amount"]) for row in expected_rows(file)]
    assert [row.id for row in rows] == ids_alone(file)


@pytest.mark.parametrize("seed", SEEDS)
def test_each_merged_sample_comes_back_or_is_reported(seed, tmp_path):
    chance = random.Random(seed)
    files = chance.choices(FILES, k=3)
    files.insert(1, chance.choice([file for file in FILES if file.parent == files[0].parent]))
    others = {file.parent.name for file in files} - {files[0].parent.name}
    unknown = chance.choice(sorted(others)) if others and seed % 2 else None
    chance.shuffle(files)
    if unknown:  # A template of the same name hides the shipped one.
        (tmp_path / f"{unknown}.json").write_text(json.dumps({"identify": {"all": ["No such publisher"]}}))
    data, spans = merged(files)
    documents = proofsum.extract(data, templates=tmp_path, allow_unreconciled=True)
    for file, pages in zip(files, spans, strict=True):
        own = [document for document in documents if pages.intersection(document.pages)]
        if file.parent.name == unknown:
            assert {document.status for document in own} == {"error"}
        else:
            assert_read(file, own)


def test_a_scanned_statement_that_the_template_does_not_read_is_reported():
    scan, text = SAMPLES / "scanned/2025-04.pdf", SAMPLES / "copperleaf-invoice/2025-01.pdf"
    data, (scanned, _) = merged([scan, text])
    unread, *others = proofsum.extract(data, "copperleaf-invoice", allow_unreconciled=True)
    assert (unread.status, set(unread.pages)) == ("error", scanned)
    assert_read(text, others)
