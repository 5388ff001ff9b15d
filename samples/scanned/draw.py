"""The Thornfield statement that follows those in its own folder, as an office scanner delivers it."""

from datetime import date
from decimal import Decimal

from ..drawing import SERIES, render
from ..drawing.expected import to_csv
from ..drawing.output import Files
from ..drawing.scan import Scanner

OPENING = Decimal("2879.36")
"""The month before closes with it."""


def files() -> Files:
    drawing = SERIES["thornfield-current"].draw(24, date(2025, 4, 1), 18, OPENING)
    yield "2025-04.pdf", Scanner().scan(render(drawing))
    yield "2025-04.csv", to_csv(drawing.columns, drawing.rows)
