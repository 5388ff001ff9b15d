"""Notice a sheet on which two pages are printed side by side."""

from collections.abc import Sequence

from ..reading.page import Page
from ..validators.checks import Check
from ..validators.records import Finding

FEWEST_WORDS = 20
MARGIN_SLACK = 0.04
"""The left margins of the two halves differ by at most this share of the sheet's width."""
FIRST_SHEETS = 2


def two_up_warnings(pages: Sequence[Page]) -> list[Finding]:
    """Return the likely cause, if these pages should not reconcile."""
    message = (
        "each sheet seems to hold two pages side by side, so that their lines run together. Download the file again, "
        "or print or scan it with one page to a sheet"
    )
    is_two_up = any(map(holds_two_pages, pages[:FIRST_SHEETS]))
    return [Finding.of(Check.TWO_PAGES_TO_A_SHEET, False, message, warning=True)] if is_two_up else []


def holds_two_pages(sheet: Page) -> bool:
    if sheet.width <= sheet.height:
        return False
    middle = sheet.width / 2
    left = [word.x0 for word in sheet.words if word.x1 < middle]
    right = [word.x0 - middle for word in sheet.words if word.x0 > middle]
    if len(left) + len(right) < len(sheet.words) or min(len(left), len(right)) < FEWEST_WORDS:
        return False
    return abs(min(left) - min(right)) < MARGIN_SLACK * sheet.width
