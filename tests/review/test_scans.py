"""In Chromium: scanned pages, and cells that OCR repaired or doubts."""

import base64
import io
from dataclasses import replace
from functools import partial

import pypdfium2
from PIL import Image

from proofsum.app.review.page import render
from proofsum.app.review.view_model import FileViewModel, as_download
from proofsum.corrections.file import find
from proofsum.extraction import lay_out
from proofsum.pipeline import Options
from proofsum.reading.source import load
from proofsum.templating.library import Library

ROWS = """
03/02     Rent                         -40.00        60.00
03/05     Books                        -12.50        47.50"""


def test_the_light_falls_on_the_ink_of_a_crooked_scan(review, statement, tmp_path):
    name, *template = statement("47.50", ROWS)
    scan = pypdfium2.PdfDocument(tmp_path / name)[0].render(scale=300 / 72, grayscale=True).to_pil()
    scan.rotate(2, Image.Resampling.BICUBIC, fillcolor="white").save(tmp_path / "scan.png", dpi=(300, 300))
    page = review("scan.png", *template)
    page.press("Alt+r")
    page.cell(2, "12.50").click()
    _, box = page.on_paper(".spot")
    picture = Image.open(io.BytesIO(base64.b64decode(page.page.get_attribute(".sheet img", "src").partition(",")[2])))
    left, top, right, bottom = (edge * picture.width / 595 for edge in box)
    # Nothing else is printed near that amount, so all the ink around the box must be inside it.
    ink = (
        picture.convert("L").crop((left - 20, top, right + 20, bottom + 20)).point(lambda shade: shade < 128).getbbox()
    )
    assert 20 <= ink[0] < ink[2] <= 20 + right - left
    assert 0 < ink[1] < ink[3] <= bottom - top


def test_a_doubtful_cell_is_confirmed_and_a_repaired_one_is_listed(open_page, statement, tmp_path):
    """Which cells Tesseract doubts depends on its version, so the two marks are put on a clean reading."""
    path, options = tmp_path / statement("47.50", ROWS)[0], Options(tmp_path / "bank.json")
    source = load(path)
    (reading,) = lay_out(source, options, Library(()))
    (layout,) = reading.layouts
    marks = {"doubt": "may also be '-46.00'"}, {"first_reading": "-72.50"}
    items = [
        item._replace(cells=item.cells | {"amount": item.cells["amount"]._replace(**mark)})
        for item, mark in zip(layout.items, marks, strict=True)
    ]
    view_model = partial(FileViewModel, source, options, [replace(reading, layouts=[replace(layout, items=items)])])
    (tmp_path / "review.html").write_bytes(render([view_model(lambda: None).data(as_download(path.name, path, ""))]))

    page = open_page()
    assert page.page.locator("#rows .badge").all_inner_texts() == ["?", "↻"]
    assert page.page.locator("#pages .badge").all_inner_texts() == ["?", "↻"]
    page.press("Enter", "ArrowUp")
    assert page.faults == ["Doubtful reading"]
    page.press("Enter", "Enter", "Alt+n")
    assert page.faults == []
    assert "first read as '-72.50'" in page.text("#remark")
    page.save()
    (document,) = view_model(partial(find, path)).documents
    assert (document.status, [(made.was, made.now) for made in document.corrections]) == (
        "reconciled",
        [("-40.00", "-40.00")],
    )
