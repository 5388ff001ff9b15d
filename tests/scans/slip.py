"""A statement on a slip of paper: small, so that OCR is quick with it."""

import io

import pypdfium2 as pdfium
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from samples.drawing.scan import Scanner
from tests.paper import read_all, values
from tests.statements import TEMPLATE

WIDTH, HEIGHT, COLUMNS = 400, 230, (30, 85, 250, 320)
LINES = (
    ("Period 2025-03-01 to 2025-03-31",),
    ("Opening balance", "", "100.00"),
    ("New balance", "", "1,246.38"),
    (),
    ("Date", "Details", "Amount", "Balance"),
    ("03/05", "Corner Bakery", "-7.45", "92.55"),
    ("03/12", "Monthly salary", "1,280.00", "1,372.55"),
    ("03/18", "Water and power", "-96.17", "1,276.38"),
    ("03/27", "Garden centre", "-30.00", "1,246.38"),
)
ROWS = [("2025-03-05", "-7.45"), ("2025-03-12", "1280.00"), ("2025-03-18", "-96.17"), ("2025-03-27", "-30.00")]
SCANNER = Scanner()


def slip(printed=(), layer=None, extra=None, lines=LINES, over=None):
    """`printed` replaces texts. With a `layer`, it is a picture under hidden text with those replacements.

    `extra` draws under the text, and `over` on top of it.
    """
    out = io.BytesIO()
    canvas = Canvas(out, pagesize=(WIDTH, HEIGHT), invariant=1)
    if layer is not None:
        picture = pdfium.PdfDocument(slip(printed, lines=lines))[0].render(scale=3).to_pil()
        canvas.drawImage(ImageReader(picture), 0, 0, WIDTH, HEIGHT)
    if extra:
        extra(canvas)
    changes = dict(printed) | dict(layer or ())
    for row, line in enumerate(lines):
        for x, text in zip(COLUMNS, line, strict=False):
            canvas.setFont("Helvetica", 10)
            canvas.drawString(x, HEIGHT - 35 - 18 * row, changes.get(text, text), mode=0 if layer is None else 3)
    if over:
        over(canvas)
    canvas.save()
    return out.getvalue()


def picture(**options):
    return next(SCANNER.pictures(slip(**options)))


def saved(image, format, **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def read(data, template=TEMPLATE, **options):
    (document,) = read_all(data, template, **options)
    return document


def outcome(document):
    return document.status, values(document, "date", "amount")
