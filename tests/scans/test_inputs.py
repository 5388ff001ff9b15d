"""Scans as users bring them, read by the real engines."""

import datetime
import io

import numpy as np
import pikepdf
import pytest
from PIL import Image

import proofsum
from proofsum.document import flat_rows
from proofsum.notation.plain import plain
from samples.drawing import SERIES, render
from samples.drawing.scan import Scanner
from tests.paper import SAMPLES, expected_rows
from tests.scans.slip import COLUMNS, HEIGHT, LINES, ROWS, SCANNER, outcome, picture, read, saved, slip

RIGHT = "reconciled", ROWS


def edited(data, edit=None, **options):
    file = io.BytesIO()
    with pikepdf.open(io.BytesIO(data)) as pdf:
        if edit:
            edit(pdf)
        pdf.save(file, **options)
    return file.getvalue()


def shadowed():
    shades = np.asarray(picture())
    return Image.fromarray((shades * np.linspace(1, 0.55, shades.shape[1])).astype(np.uint8))


def rules(canvas):
    canvas.setFillGray(0.88)
    canvas.rect(25, HEIGHT - 148, 350, 18, stroke=0, fill=1)
    canvas.setFillGray(0)
    canvas.grid([x - 5 for x in (*COLUMNS, 380)], [HEIGHT - 94 - 18 * row for row in range(6)])


def sign(pdf):
    field = pikepdf.Dictionary(FT=pikepdf.Name.Sig, T="Signature", V=pikepdf.Dictionary(Type=pikepdf.Name.Sig))
    pdf.Root.AcroForm = pikepdf.Dictionary(SigFlags=3, Fields=[pdf.make_indirect(field)])


SCANS = {
    "skewed": lambda: Scanner(tilt=4).scan(slip()),
    "sideways": lambda: SCANNER.bind([picture().rotate(90, expand=True)]),
    "upside down": lambda: SCANNER.bind([picture().rotate(180)]),
    "in shadow": lambda: SCANNER.bind([shadowed()]),
    "ruled and shaded": lambda: SCANNER.scan(slip(extra=rules)),
    "1-bit": lambda: (fine := Scanner(300)).bind(page.convert("1") for page in fine.pictures(slip())),
    "signed": lambda: edited(SCANNER.scan(slip()), sign),
    "with a blank page": lambda: SCANNER.bind([picture(), Image.new("L", picture().size, 240)]),
    "PNG with alpha and no dpi": lambda: saved(picture().convert("LA"), "PNG"),
    "JPEG": lambda: saved(picture().convert("RGB"), "JPEG", dpi=(72, 72)),
    "TIFF of two pages": lambda: saved(
        picture(lines=LINES[:7]), "TIFF", save_all=True, append_images=[picture(lines=(LINES[4], *LINES[7:]))]
    ),
}


@pytest.mark.parametrize("kind", SCANS)
def test_a_scan_reads_as_its_original(kind):
    assert outcome(read(SCANS[kind]())) == RIGHT


def test_a_locked_scan():
    locked = edited(SCANNER.scan(slip()), encryption=pikepdf.Encryption(user="sesame", owner="sesame"))
    assert outcome(read(locked, passwords="sesame")) == RIGHT


@pytest.mark.parametrize(
    ("sample", "pages"),
    [("scanned/2025-04.pdf", {1: "ocr", 2: "ocr"}), ("partly-scanned/2025-03.pdf", {1: "text", 2: "ocr"})],
)
def test_the_scanned_samples_are_identified_and_give_their_rows(sample, pages):
    (document,) = proofsum.extract(SAMPLES / sample)
    columns = "date", "amount", "balance"
    expected = [[row[name] for name in columns] for row in expected_rows(SAMPLES / sample)]
    assert [[plain(row[name]) or "" for name in columns] for row in flat_rows(document)] == expected
    assert document.pages == pages


@pytest.mark.parametrize(
    ("series", "scanner", "seed", "columns"),
    [
        ("godavari-savings", Scanner(300, 0, 0), 1, ("description", "amount")),
        ("meridian-card", Scanner(300, 0, 0), 1, ("date", "amount")),
        ("harbor-schedule", Scanner(), 2, ("item", "total_cost")),
        ("rheintal-giro", Scanner(300, 0, 0), 21, ("date", "amount")),
    ],
    ids=[
        "details out of step, and a row close under a dark header",
        "a period out of step",
        "a pale grid",
        "decimals apart",
    ],
)
def test_a_scanned_layout_gives_its_fields_and_rows(series, scanner, seed, columns):
    drawing = SERIES[series].draw(seed, datetime.date(2025, seed % 12 + 1, 1), rows=8)
    (document,) = proofsum.extract(scanner.scan(render(drawing)), series)
    for name in ("account", "period_start", "period_end"):
        assert plain(document.fields.get(name)) == drawing.documents[0].get(name)
    read_rows = [[plain(row[name]) for name in columns] for row in flat_rows(document)]
    assert read_rows == [[row[name] for name in columns] for row in drawing.rows]


def test_force_reads_a_text_page_by_ocr():
    document = read(slip(), ocr="force")
    assert (outcome(document), document.pages) == (RIGHT, {1: "ocr"})


def test_never_refuses_a_scan():
    with pytest.raises(proofsum.InputError, match="page 1 is a scan"):
        read(SCANNER.scan(slip()), ocr="never")
