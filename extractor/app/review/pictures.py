"""Draw pictures of pages, small enough to embed fifty of them."""

import base64
import io
from collections.abc import Callable
from typing import Any

from ...pipeline import Options, picture
from ...reading.page import Page
from ...reading.source import Source

DPI = 144
"""This resolution is sharp on a dense laptop screen, and enough to tell an 8 from a 3 in the enlargement."""
MAX_PIXELS = 2400
"""This limits the longer edge, since a photograph's page may be metres wide."""
SCAN_QUALITY = 60
_SIXTEEN_SHADES = [round(shade / 17) * 17 for shade in range(256)]
"""Sixteen shades are enough for the edges of letters, and the picture shrinks to two thirds."""


def page_data(page: Page, address: Callable[[Page], str]) -> dict[str, Any]:
    """Return a page's number, size and picture. A spreadsheet or a Word table has no picture."""
    uri = None if page.method == "cells" else address(page)
    return {"number": page.number, "width": page.width, "height": page.height, "picture": uri}


def embedded_picture(source: Source, options: Options, page: Page) -> str:
    return "data:image/webp;base64," + base64.b64encode(webp(source, options, page)).decode()


def webp(source: Source, options: Options, page: Page) -> bytes:
    image = picture(source, options, page, min(DPI, 72 * MAX_PIXELS / max(page.width, page.height)))
    out = io.BytesIO()
    if page.method == "text":  # Flat print is smaller, and sharper, with no lossy coding.
        image.point(_SIXTEEN_SHADES * 3).save(out, "WEBP", lossless=True, quality=30, method=1)
    else:
        image.save(out, "WEBP", quality=SCAN_QUALITY, method=2)
    return out.getvalue()
