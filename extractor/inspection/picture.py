"""A page as a PNG, with its bands, rows, fields and faults drawn on it."""

import io
from itertools import groupby

from PIL import Image, ImageDraw, ImageFont
from PIL.PngImagePlugin import PngInfo

from ..reading.own_exports import DRAWING_TAG
from ..reading.page import Page
from ..validators.records import Box
from .inspected_file import InspectedFile

DPI = 130
Colour = tuple[int, int, int]
BAND, ROW, FIGURE, FIELD, FAULT = (40, 100, 220), (20, 140, 70), (150, 70, 190), (200, 120, 0), (215, 25, 30)
_LEGEND = (("column", BAND), ("row", ROW), ("carried figure or total", FIGURE), ("field", FIELD), ("fault", FAULT))
_LEGEND_PIXELS = 34
_MARGIN_PIXELS = 130
"""Faults are named beside the page, where their names hide none of its figures."""


class _Canvas:
    def __init__(self, picture: Image.Image, page: Page) -> None:
        self.image = Image.new("RGB", (picture.width + _MARGIN_PIXELS, picture.height + _LEGEND_PIXELS), "white")
        self.image.paste(picture)
        self.pen = ImageDraw.Draw(self.image, "RGBA")
        self.font = ImageFont.load_default(12)
        self.scale = picture.width / page.width

    def box(self, box: Box, colour: Colour, name: str = "", width: int = 1, beside: bool = False) -> None:
        x0, top, x1, bottom = (edge * self.scale for edge in box)
        self.pen.rectangle((x0 - 1, top - 1, x1 + 1, bottom + 1), (*colour, 22), (*colour, 255 if width else 0), width)
        if name:
            length = self.pen.textlength(name, self.font)
            fits = beside and x1 + length + 8 < self.image.width
            self.tag((x1 + 4, top) if fits else (min(x0, self.image.width - length - 4), top - 16), name, colour)

    def tag(self, at: tuple[float, float], text: str, colour: Colour) -> None:
        self.pen.rectangle((*at, at[0] + self.pen.textlength(text, self.font) + 4, at[1] + 14), (*colour, 225))
        self.pen.text((at[0] + 2, at[1]), text, "white", self.font)


def draw(view: InspectedFile, page: Page, picture: Image.Image) -> bytes:
    canvas = _Canvas(picture, page)
    for bands, group in groupby(view.entries(page), key=lambda entry: entry.bands):
        entries = list(group)
        top, bottom = min(entry.line.top for entry in entries), max(entry.line.bottom for entry in entries)
        for band in bands.bands:
            words = [word for entry in entries for word in entry.cells.get(band.column.name, ())]
            x0, x1 = min([band.x0, *(word.x0 for word in words)]), max([band.x1, *(word.x1 for word in words)])
            canvas.box((x0, top, x1, bottom), BAND, "ignored" if band.column.ignore else band.column.name, width=0)
        for entry in entries:
            if entry.role not in ("body", "header"):
                canvas.box(entry.line.cell().box, FIGURE, entry.role, beside=True)
    for number, row in view.rows(page):
        canvas.box(row.box, ROW, str(number), beside=True)
    for name, cell in view.fields(page):
        canvas.box(cell.box, FIELD, name, beside=True)
    for finding, cell in view.faults(page):
        canvas.box(cell.box, FAULT, width=3)
        canvas.tag((picture.width, cell.box[1] * canvas.scale), finding.name, FAULT)
    if not view.layouts:
        for line in view.lines_of(page):
            for phrase in line.phrases:
                canvas.box(line.cell(phrase).box, BAND)
    x = 10.0
    for name, colour in _LEGEND if view.layouts else ():
        canvas.tag((x, picture.height + 10), name, colour)
        x += canvas.pen.textlength(name, canvas.font) + 16
    out, tags = io.BytesIO(), PngInfo()
    tags.add_text(*DRAWING_TAG)
    canvas.image.save(out, "PNG", pnginfo=tags)
    return out.getvalue()
