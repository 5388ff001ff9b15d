"""Only what a person sees is read, by either reader."""

import hashlib
import io
import json

import pikepdf
import pytest
from pikepdf import Dictionary, Name
from PIL import Image, ImageDraw
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont

from proofsum.reading.pdf import open_pdf, read_pages
from tests.paper import CHAR, LEADING, LEFT, SIZE, TOP, faults, paper, read_all, values
from tests.statements import HEADER, TEMPLATE, summary

pytestmark = pytest.mark.parametrize("reader", ["pdfium", "pdfplumber"])

FIRST = summary("88.00") + HEADER + "\n03/04     Corner Books                  -5.00        95.00"
BAKERY = "03/05     Bakery                        -7.00        88.00"
ROWS = [("2025-03-04", "Corner Books", "-5.00"), ("2025-03-05", "Bakery", "-7.00")]
DATE, PAYEE, AMOUNT = (0, 5), (10, 16), (40, 45)
"""The first and last column of each cell in the bakery's row, which is line 7."""


def put(canvas, text, column=0, line=7):
    canvas.drawString(LEFT + CHAR * column, TOP - LEADING * line, text)


def place(cell, line=7):
    """The left, bottom, width and height of a patch that covers the cell."""
    return LEFT + CHAR * cell[0], TOP - LEADING * line - 2.5, CHAR * (cell[1] - cell[0]), 11


def patch(canvas, cell, grey=1, line=7):
    canvas.saveState()
    canvas.setFillGray(grey)
    canvas.rect(*place(cell, line), stroke=0, fill=1)
    canvas.restoreState()


def picture_of(text):
    picture = Image.new("L", (120, 44), 255)
    ImageDraw.Draw(picture).text((4, 2), text, font_size=36)
    return ImageReader(picture)


def drawn(draw, page=f"{FIRST}\n{BAKERY}"):
    return paper(page, extra=lambda canvas, _: draw(canvas))


def edited(data, change, **options):
    with pikepdf.open(io.BytesIO(data)) as pdf:
        change(pdf, pdf.pages[0])
        pdf.save(out := io.BytesIO(), **options)
    return out.getvalue()


def read(data, reader, **options):
    (document,) = read_all(data, TEMPLATE, reader=reader, **options)
    return document


def rows(data, reader, **options):
    document = read(data, reader, **options)
    assert document.reconciled, faults(document)
    return values(document, "date", "description", "amount")


def rows_that_cancel(canvas):
    put(canvas, "03/06     Deposit held                 -20.00        68.00", line=8)
    put(canvas, "03/07     Deposit freed                 20.00        88.00", line=9)


def in_render_mode(mode):
    return lambda canvas: canvas.addLiteral(f"{mode} Tr")


def clipped_to(*rectangle):
    return lambda canvas: canvas.addLiteral("{} {} {} {} re W n".format(*rectangle))


def on_band(grey):
    def prepare(canvas):
        canvas.setFillGray(grey)
        canvas.rect(20, TOP - 9 * LEADING - 3, 400, 23, stroke=0, fill=1)

    return prepare


def on_black_picture(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (4, 4))), 20, TOP - 9 * LEADING - 3, 400, 23)


HIDING = {
    "white": lambda canvas: canvas.setFillGray(1),
    "nearly white": lambda canvas: canvas.setFillColorCMYK(0, 0, 0.01, 0),
    "transparent": lambda canvas: canvas.addLiteral("/Clear gs"),
    "invisible": in_render_mode(3),
    "a clip only": in_render_mode(7),
    "clipped": clipped_to(0, TOP - 7 * LEADING - 3, 595, 200),
    "off the page": lambda canvas: canvas.translate(0, -800),
    "without width": lambda canvas: canvas.addLiteral("1 Tz"),
    "black on black": on_band(0),
    "grey on grey": on_band(0.6),
    "black on a black picture": on_black_picture,
}


@pytest.mark.parametrize("in_form", [False, True], ids=["on the page", "in a form"])
@pytest.mark.parametrize("how", HIDING)
def test_hidden_rows_are_not_read(how, in_form, reader):
    def draw(canvas):
        if in_form:
            canvas.beginForm("rows")
            canvas.setFont("Courier", SIZE)
        HIDING[how](canvas)
        rows_that_cancel(canvas)
        if in_form:
            canvas.endForm()
            canvas.doForm("rows")

    def define_clear_ink(_, page):
        for holder in (page, *page.Resources.get("/XObject", {}).values()):
            if "/Resources" in holder:
                holder.Resources.ExtGState = Dictionary(Clear=Dictionary(ca=0))

    assert rows(edited(drawn(draw), define_clear_ink), reader) == ROWS


def test_a_clip_around_a_form_hides_its_rows(reader):
    def draw(canvas):
        canvas.beginForm("rows")
        canvas.setFont("Courier", SIZE)
        rows_that_cancel(canvas)
        canvas.endForm()
        HIDING["clipped"](canvas)
        canvas.doForm("rows")

    assert rows(drawn(draw), reader) == ROWS


@pytest.mark.parametrize("saved", ["plain", "packed", "locked"])
@pytest.mark.parametrize(("state", "count"), [("/OFF", 2), ("/ON", 4)])
def test_a_layer_is_read_only_if_it_is_on(state, count, saved, reader):
    def draw(canvas):
        canvas.addLiteral("/OC /Drafts BDC")
        rows_that_cancel(canvas)
        canvas.addLiteral("EMC")

    def add_layer(pdf, page):
        layer = pdf.make_indirect(Dictionary(Type=Name.OCG, Name="Drafts"))
        page.Resources.Properties = Dictionary(Drafts=layer)
        pdf.Root.OCProperties = Dictionary(OCGs=[layer], D=Dictionary({state: [layer]}))

    options = {} if saved == "plain" else {"object_stream_mode": pikepdf.ObjectStreamMode.generate}
    options |= {"encryption": pikepdf.Encryption(user="", owner="bank")} if saved == "locked" else {}
    assert len(rows(edited(drawn(draw), add_layer, **options), reader)) == count


def white_on_a_picture(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (4, 4), 40)), *place((0, 60)))
    canvas.setFillGray(1)


def chinese_in_a_font_that_is_not_embedded(canvas):
    registerFont(UnicodeCIDFont("STSong-Light"))
    canvas.setFont("STSong-Light", SIZE)
    canvas.setFillAlpha(0.9)
    put(canvas, "面包")


@pytest.mark.parametrize(
    "prepare",
    [
        white_on_a_picture,
        lambda canvas: canvas.setFillGray(0.85),
        lambda canvas: canvas.setFillAlpha(0.3),
        in_render_mode(1),
        clipped_to(0, TOP - 7 * LEADING, 595, 200),
    ],
    ids=["white on a picture", "pale", "translucent", "outlined", "descenders clipped"],
)
def test_a_row_that_can_be_seen_is_read(prepare, reader):
    def draw(canvas):
        prepare(canvas)
        put(canvas, BAKERY)

    assert rows(drawn(draw, FIRST), reader) == ROWS


def test_letters_that_this_computer_cannot_draw_are_kept(reader):
    with open_pdf(drawn(chinese_in_a_font_that_is_not_embedded, "")) as pdf:
        assert [word.text for word in read_pages(pdf, reader)[0].words] == ["面包"]


def translucent_sheet(canvas):
    canvas.setFillColorRGB(1, 1, 0, alpha=0.5)
    canvas.rect(0, 600, 595, 242, stroke=0, fill=1)


def stamp(canvas):
    canvas.setStrokeColorRGB(1, 0, 0)
    canvas.setLineWidth(2)
    canvas.circle(LEFT + CHAR * 38, TOP - LEADING * 6, 25)


def struck_through(canvas):
    canvas.line(LEFT, TOP - LEADING * 7 + 3, 400, TOP - LEADING * 7 + 3)


@pytest.mark.parametrize("draw", [translucent_sheet, stamp, struck_through])
def test_marks_that_leave_the_text_legible_change_nothing(draw, reader):
    assert rows(drawn(draw), reader) == ROWS


def test_invisible_text_stands_for_the_picture_of_a_figure(reader):
    def draw(canvas):
        put(canvas, BAKERY.replace("-7.00", "     "))
        canvas.drawImage(picture_of("-7.00"), *place(AMOUNT))
        in_render_mode(3)(canvas)
        put(canvas, "-7.00", AMOUNT[0])

    assert rows(drawn(draw, FIRST), reader) == ROWS


@pytest.mark.parametrize("turn", [0, 90])
@pytest.mark.parametrize(
    ("old", "cell", "new"),
    [
        (BAKERY.replace("Bakery", "Barber"), PAYEE, "Bakery"),
        (BAKERY.replace("03/05", "03/25"), DATE, "03/05"),
        (BAKERY.replace("-7.00", "-1.00"), (41, 42), "7"),
        (BAKERY, (0, 60), BAKERY),
    ],
    ids=["a payee", "a date", "one digit", "the same row"],
)
def test_what_is_painted_over_gives_way_to_what_is_printed_on_top(old, cell, new, turn, reader):
    def draw(canvas):
        put(canvas, old)
        patch(canvas, cell)
        put(canvas, new, cell[0])

    data = edited(drawn(draw, FIRST), lambda _, page: page.rotate(turn, relative=False))
    assert rows(data, reader) == ROWS


def marker_stroke(canvas):
    left, bottom, width, _ = place(PAYEE)
    canvas.setLineWidth(11)
    canvas.line(left, bottom + 5.5, left + width, bottom + 5.5)


@pytest.mark.parametrize("draw", [lambda canvas: patch(canvas, PAYEE, grey=0), marker_stroke])
def test_a_blacked_out_payee_is_left_out_and_never_quoted(draw, reader):
    document = read(drawn(draw), reader)
    assert document.reconciled
    assert [row.description for row in document.rows] == ["Corner Books", ""]
    assert [finding.name for finding in document.findings if finding.warning] == ["covered text"]
    assert "Bakery" not in repr(document)


@pytest.mark.parametrize(
    ("cell", "cover"),
    [
        (AMOUNT, lambda canvas: canvas.drawImage(picture_of("-9.00"), *place(AMOUNT))),
        (DATE, lambda canvas: canvas.drawImage(picture_of("03/09"), *place(DATE))),
        (DATE, lambda canvas: patch(canvas, DATE, grey=0)),
    ],
    ids=["a picture on an amount", "a picture on a date", "a blacked-out date"],
)
def test_a_covered_figure_fails_the_document(cell, cover, reader):
    (finding,) = [one for one in faults(read(drawn(cover), reader)) if one.name == "covered text"]
    assert finding.message.startswith("a figure is covered")
    assert (finding.cell.page, finding.row, finding.cell.box[0]) == (1, 1, pytest.approx(place(cell)[0], abs=1))


@pytest.mark.parametrize(("retouched", "method"), [(False, "ocr-layer"), (True, "scan")])
def test_the_ocr_layer_of_a_retouched_scan_is_not_trusted(retouched, method, reader):
    def draw(canvas):
        canvas.drawImage(ImageReader(Image.new("L", (600, 850), 250)), 0, 0, 595, 842)
        in_render_mode(3)(canvas)
        put(canvas, BAKERY)
        if retouched:
            patch(canvas, AMOUNT)

    with open_pdf(drawn(draw, "")) as pdf:
        assert [page.method for page in read_pages(pdf, reader)] == [method]


def test_a_correction_may_supply_a_covered_figure(reader, tmp_path):
    data = drawn(lambda canvas: canvas.drawImage(picture_of("03/09"), *place(DATE)))
    cells = [{"row": 2, "column": "date", "was": "", "now": "2025-03-09"}]
    path = tmp_path / "fixes.json"
    path.write_text(json.dumps({"format": 1, "sha256": hashlib.sha256(data).hexdigest(), "cells": cells}))
    assert rows(data, reader, corrections=path)[1] == ("2025-03-09", "Bakery", "-7.00")


def test_a_minus_that_is_given_as_actual_text_is_read(reader):
    def bakery(canvas):
        put(canvas, BAKERY.replace("-", " "))
        canvas._code.append("/Span <</ActualText (-)>> BDC")
        put(canvas, "-", AMOUNT[0])
        canvas._code.append("EMC")

    assert rows(drawn(bakery, FIRST), reader) == ROWS
