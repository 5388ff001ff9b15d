"""A Thornfield statement with one amount misprinted, to show what a failed check looks like."""

from dataclasses import replace
from datetime import date

from ..drawing import SERIES, Mark, Text, render
from ..drawing.output import Files

RENT, MISPRINT = "825.00", "852.00"


def _misprint(mark: Mark) -> Mark:
    is_rent = isinstance(mark, Text) and mark.role == "amount" and mark.text == RENT
    return replace(mark, text=MISPRINT) if is_rent else mark


def files() -> Files:
    drawing = SERIES["thornfield-current"].draw(24, date(2025, 4, 1), rows=14)
    pages = tuple(replace(page, marks=tuple(map(_misprint, page.marks))) for page in drawing.pages)
    yield "2025-04.pdf", render(replace(drawing, pages=pages))
