"""A Thornfield statement with one amount that cannot be read, to show `proofsum review`."""

from dataclasses import replace
from datetime import date

from ..drawing import SERIES, Drawing, Mark, Text, render
from ..drawing.output import Files

COUNCIL_TAX, GARBLED = "142.00", "l42.O0"


def _garble(mark: Mark) -> Mark:
    is_council_tax = isinstance(mark, Text) and mark.role == "amount" and mark.text == COUNCIL_TAX
    return replace(mark, text=GARBLED) if is_council_tax else mark


def drawing() -> Drawing:
    """Its expected rows have the right amount."""
    clean = SERIES["thornfield-current"].draw(25, date(2025, 5, 1), rows=34)
    return replace(clean, pages=tuple(replace(page, marks=tuple(map(_garble, page.marks))) for page in clean.pages))


def files() -> Files:
    yield "2025-05.pdf", render(drawing())
