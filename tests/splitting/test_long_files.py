"""A file that is read in batches gives just what it gives when it is read whole."""

import datetime
import io
import pickle

import pikepdf
import pytest

from proofsum.extraction import process
from proofsum.pipeline import Options
from proofsum.reading.source import Source
from proofsum.splitting import long_files
from proofsum.templating.library import Library
from samples.drawing import SERIES, render
from tests.paper import SAMPLES

ROWS = 420
STATEMENTS = ["thornfield-current", "meridian-card", "rheintal-giro"]


def drawn(series, month=1, seed=5):
    return SERIES[series].draw(seed, datetime.date(2025, month, 1), rows=ROWS)


def bound(*files, without=None):
    pdf, parts = pikepdf.new(), [pikepdf.open(io.BytesIO(file)) for file in files]
    pdf.pages.extend(page for part in parts for number, page in enumerate(part.pages, 1) if number != without)
    pdf.save(out := io.BytesIO())
    return out.getvalue()


def in_batches(data, monkeypatch, size=5):
    """Return whether the batches were carried through, and the documents that the file then gives."""
    source = Source("long.pdf", data)
    whole = process(source, Options())
    monkeypatch.setattr(long_files, "LONG_PAGES", 5)
    monkeypatch.setattr(long_files, "BATCH_PAGES", size)
    documents = process(source, Options())
    assert documents == whole
    return bool(long_files.read_long_file(source, Options(), Library(()))), documents


@pytest.mark.parametrize("size", [5, 7])
@pytest.mark.parametrize("series", STATEMENTS)
def test_every_row_is_read_once(series, size, monkeypatch):
    drawing = drawn(series)
    was_batched, (document,) = in_batches(render(drawing), monkeypatch, size)
    assert was_batched
    assert len(document.pages) > size
    assert document.reconciled
    read = [(str(row.date), row.description, str(row.amount)) for row in pickle.loads(pickle.dumps(document.rows))]
    assert read == [(row["date"], row["description"], row["amount"]) for row in drawing.rows]


def test_the_rows_words_are_let_go(monkeypatch):
    monkeypatch.setattr(long_files, "LONG_PAGES", 5)
    monkeypatch.setattr(long_files, "BATCH_PAGES", 5)
    (reading,) = long_files.read_long_file(Source("long.pdf", render(drawn(STATEMENTS[0]))), Options(), Library(()))
    assert 2 * len(reading.pages[1].words) < len(reading.pages[-2].words)


def test_a_second_document_is_still_found(monkeypatch):
    merged = bound(render(drawn(STATEMENTS[0])), render(drawn(STATEMENTS[1], month=2)))
    _, documents = in_batches(merged, monkeypatch)
    assert [(one.template, len(one.rows)) for one in documents] == [(name, ROWS) for name in STATEMENTS[:2]]


def test_a_lost_page_is_still_missed(monkeypatch):
    _, (document,) = in_batches(bound(render(drawn(STATEMENTS[1])), without=7), monkeypatch)
    assert not document.reconciled


@pytest.mark.parametrize("without", [None, 2])
def test_a_merged_file_gives_the_same_documents_in_batches(without, monkeypatch):
    """Without its second page, one statement fails."""
    files = [path.read_bytes() for name in STATEMENTS[:3] for path in sorted((SAMPLES / name).glob("*.pdf"))]
    whole = bound(*files[:4], bound(files[4], without=without), *files[5:])
    was_batched, documents = in_batches(whole, monkeypatch)
    assert was_batched
    assert sum(each.reconciled for each in documents) == len(files) - bool(without)
    assert not long_files.read_long_file(Source("long.pdf", whole), Options(), Library(()))[0].pages[0].words
