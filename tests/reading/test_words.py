"""The traps in reading words, each with both readers."""

import io

import pypdfium2 as pdfium
import pytest
from reportlab.lib.utils import ImageReader

from proofsum.reading.pdf import open_pdf, read_pages
from tests.paper import CHAR, LEADING, LEFT, SAMPLES, TOP, paper, read_all, values
from tests.statements import HEADER, TEMPLATE, summary

PAGE = summary("88.00") + HEADER + "\n03/04     Corner Books                  -5.00        95.00"
ROW_Y = TOP - 7 * LEADING
"""The baseline of a second row, which each test draws in its own way."""

pytestmark = pytest.mark.parametrize("reader", ["pdfium", "pdfplumber"])


def put(canvas, column, text, up=0.0, right=0.0):
    canvas.drawString(LEFT + CHAR * column + right, ROW_Y + up, text)


def plainly(canvas):
    for column, text in ((0, "03/05"), (10, "Bakery"), (40, "-7.00"), (53, "88.00")):
        put(canvas, column, text)


def bold_drawn_twice(canvas):
    plainly(canvas)
    canvas.translate(0.3, 0)
    plainly(canvas)


def glyph_by_glyph_and_twice(canvas):
    for column, char in enumerate("03/05     Bakery                        -7.00        88.00"):
        put(canvas, column, char)
        put(canvas, column, char, right=0.3)


def cells_a_point_apart(canvas):
    for column, text, up in ((53, "88.00", -1), (0, "03/05", 0), (40, "-7.00", 1.2), (10, "Bakery", 0.6)):
        put(canvas, column, text, up)


def padding_over_digits(canvas):
    put(canvas, 0, "03/05     Bakery")
    put(canvas, 40, "-7")
    put(canvas, 38, "    ")
    put(canvas, 42, ".00        88.00")


def watermark_and_margin_text(canvas):
    plainly(canvas)
    canvas.rotate(90)
    canvas.drawString(ROW_Y - 10, -15, "FORM 12.00")
    canvas.rotate(-45)
    canvas.setFont("Helvetica", 40)
    canvas.drawString(560, 360, "SPECIMEN 1.00")


def tiny_markers(canvas):
    plainly(canvas)
    canvas.setFont("Helvetica", 1)
    put(canvas, 42, "*end* 9.99", up=-5)


def white_on_dark(canvas):
    canvas.rect(20, ROW_Y - 3, 400, 11, fill=1)
    canvas.setFillGray(1)
    plainly(canvas)


def rows(data, reader):
    (document,) = read_all(data, TEMPLATE, reader=reader)
    assert document.reconciled
    return values(document, "description", "amount")


@pytest.mark.parametrize(
    "draw",
    [
        bold_drawn_twice,
        glyph_by_glyph_and_twice,
        cells_a_point_apart,
        padding_over_digits,
        watermark_and_margin_text,
        tiny_markers,
        white_on_dark,
    ],
)
def test_the_row_is_read_however_it_is_drawn(draw, reader):
    assert rows(paper(PAGE, extra=lambda canvas, _: draw(canvas)), reader)[1] == ("Bakery", "-7.00")


def test_a_description_printed_over_the_amount(reader):
    long = "A bakery with a very long name indeed"

    def draw(canvas, _):
        for column, text in ((0, "03/05"), (10, long), (40, "-7.00"), (53, "88.00")):
            put(canvas, column, text)

    assert rows(paper(PAGE, extra=draw), reader)[1] == (long, "-7.00")


@pytest.mark.parametrize(
    ("matrix", "box", "flag"),
    [
        ((0, 1, -1, 0, 842, 0), (0, 0, 842, 595), 90),
        ((0, 1, -1, 0, 842, 0), (0, 0, 842, 595), 0),
        ((-1, 0, 0, -1, 595, 842), (0, 0, 595, 842), 180),
        ((0, -1, 1, 0, 0, 595), (0, 0, 842, 595), 270),
        ((1, 0, 0, 1, 200, -300), (200, -300, 795, 542), 0),
        ((0.7, 0, 0, 0.7, 50, 90), (0, 0, 595, 842), 0),
    ],
    ids=["rotate flag", "sideways", "180", "270", "moved origin", "shrunk"],
)
def test_a_page_saved_another_way(matrix, box, flag, reader):
    original = paper(PAGE, extra=lambda canvas, _: plainly(canvas))
    pdf = pdfium.PdfDocument.new()
    content = pdfium.PdfDocument(original).page_as_xobject(0, pdf).as_pageobject()
    content.transform(pdfium.PdfMatrix(*matrix))
    page = pdf.new_page(595, 842)
    page.insert_obj(content)
    page.gen_content()
    page.set_mediabox(*box)
    page.set_rotation(flag)
    pdf.save(out := io.BytesIO())
    assert rows(out.getvalue(), reader) == rows(original, reader)


def methods(data, reader):
    with open_pdf(data) as pdf:
        return [page.method for page in read_pages(pdf, reader)]


def test_text_that_lies_under_a_picture_is_an_ocr_layer(reader):
    picture = ImageReader(pdfium.PdfDocument(SAMPLES / "thornfield-current/2025-01.pdf")[0].render().to_pil())
    data = paper("03/05     Bakery      -7.00", extra=lambda canvas, _: canvas.drawImage(picture, 0, 0))
    assert methods(data, reader) == ["ocr-layer"]


@pytest.mark.parametrize(
    ("text", "ink", "method"),
    [
        ("", True, "scan"),
        ("Received 12.03.25   Page 2", True, "scan"),
        ("03/05     Bakery      -7.00", True, "text"),
        ("", False, "text"),
    ],
    ids=["a picture", "a stamp on a picture", "a row on letterhead", "an empty sheet"],
)
def test_which_pages_are_scans(text, ink, method, reader):
    picture = pdfium.PdfDocument(SAMPLES / "thornfield-current/2025-01.pdf")[0].render().to_pil()
    picture = picture if ink else picture.point(lambda _: 245)

    def draw(canvas, page):
        if page == 1:
            canvas.drawImage(ImageReader(picture), 0, 0)
            canvas.drawString(30, 800, text)

    data = paper("", "", "Left blank", extra=draw)
    assert methods(data, reader) == [method, "text", "text"]
