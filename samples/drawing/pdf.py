"""Turn a drawing into a PDF, the same bytes every time."""

from dataclasses import replace
from io import BytesIO

from reportlab.pdfgen.canvas import Canvas

from .marks import BLACK, Box, Drawing, Mark, Rule, Text


def render(drawing: Drawing) -> bytes:
    output = BytesIO()
    canvas = Canvas(output, invariant=1, pageCompression=1)
    for page in drawing.pages:
        canvas.setPageSize((page.width, page.height))
        for mark in page.marks:
            _paint(canvas, mark, page.height - mark.y)
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def _paint(canvas: Canvas, mark: Mark, y: float) -> None:
    match mark:
        case Text() if mark.angle:
            canvas.saveState()
            canvas.translate(mark.x, y)
            canvas.rotate(mark.angle)
            _paint(canvas, replace(mark, x=0, angle=0), 0)
            canvas.restoreState()
        case Text():
            canvas.setFont(mark.font, mark.size)
            canvas.setFillColor(mark.colour)
            write = {"left": canvas.drawString, "right": canvas.drawRightString, "centre": canvas.drawCentredString}
            write[mark.align](mark.x, y, mark.text)
        case Rule():
            canvas.setStrokeColor(mark.colour)
            canvas.setLineWidth(mark.weight)
            canvas.line(mark.x, y, mark.x + mark.width, y - mark.height)
        case Box():
            canvas.setFillColor(mark.fill or BLACK)
            canvas.setStrokeColor(mark.stroke or BLACK)
            canvas.setLineWidth(0.6)
            outline = (mark.x, y - mark.height, mark.width, mark.height)
            paint = {"stroke": int(bool(mark.stroke)), "fill": int(bool(mark.fill))}
            if mark.radius:
                canvas.roundRect(*outline, mark.radius, **paint)
            else:
                canvas.rect(*outline, **paint)
