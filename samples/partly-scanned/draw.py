"""The Rheintal statement that follows those in its own folder. Its second page was replaced by a scan."""

from datetime import date
from decimal import Decimal

from ..drawing import SERIES, render
from ..drawing.expected import to_csv
from ..drawing.output import Files
from ..drawing.scan import Scanner

OPENING = Decimal("5124.09")
"""The month before closes with it."""


def files() -> Files:
    drawing = SERIES["rheintal-giro"].draw(34, date(2025, 3, 1), 24, OPENING)
    yield "2025-03.pdf", Scanner().scan(render(drawing), pages=[2])
    yield "2025-03.csv", to_csv(drawing.columns, drawing.rows)
