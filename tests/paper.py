"""Small PDFs drawn in place, so that a test shows its input."""

import csv
import io
import json
import re
import tempfile
from pathlib import Path

from reportlab.pdfgen.canvas import Canvas

import proofsum

SAMPLES = Path(__file__).parent.parent / "samples"
SIZE, CHAR, LEADING, LEFT, TOP = 9, 5.4, 12, 30, 800


def paper(*pages, extra=None, **options):
    """Each page is text set in a monospaced font. `extra(canvas, page_number)` draws on top."""
    out = io.BytesIO()
    canvas = Canvas(out, pagesize=(595, 842), invariant=1, **options)
    for number, page in enumerate(pages, 1):
        canvas.setFont("Courier", SIZE)
        for row, line in enumerate(page.split("\n")):
            for phrase in re.finditer(r"\S+(?: \S+)*", line):
                canvas.drawString(LEFT + CHAR * phrase.start(), TOP - LEADING * row, phrase[0])
        if extra:
            extra(canvas, number)
        canvas.showPage()
    canvas.save()
    return out.getvalue()


def read_all(data, template, **options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "test.json")
        path.write_text(json.dumps({"format": 1} | template))
        return proofsum.extract(data, path, allow_unreconciled=True, **options)


def read(template, *pages, **options):
    (document,) = read_all(paper(*pages), template, **options)
    return document


def values(document, *columns):
    """The rows as tuples of text, or with one column as a flat list."""
    rows = [tuple(None if row[name] is None else str(row[name]) for name in columns) for row in document.rows]
    return rows if len(columns) > 1 else [row[0] for row in rows]


def faults(document):
    return [finding for finding in document.findings if finding.fails]


def expected_rows(sample):
    with sample.with_suffix(".csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
