"""Find the words of a running foot that are printed over a row, so that the template can erase them."""

import re
from collections.abc import Container

from ..layout.furniture import EDGE_LINES
from ..layout.lines import Line, Phrase, text_of
from ..template.build import Json
from .example import Example


def find_overprints(example: Example, rows: Container[int]) -> list[str | Json]:
    """Return a label for each phrase on a row's line that another page has in the same place, on a line of its own."""
    lines = example.lines
    feet = [
        line for line in lines if line.at + EDGE_LINES >= len(lines) or lines[line.at + EDGE_LINES].page != line.page
    ]
    apart = {
        _place(line.line, phrase)
        for line in feet
        if line.at not in rows and not line.money and len(line.line.phrases) > 1
        for phrase in line.line.phrases
    }
    found: dict[str, str | Json | None] = {}
    for line in (line.line for line in feet if line.at in rows):
        for phrase in (phrase for phrase in line.phrases if _place(line, phrase) in apart):
            text = text_of(phrase)
            is_page_number = re.fullmatch(r"\d+/\d+", text) and phrase is line.phrases[-1]
            found[_shape(text)] = {"regex": r"(?<= )\d+/\d+$"} if is_page_number else example.privacy.quote(text)
    # One phrase may be a shop's name, or a row's second line.
    return list(filter(None, found.values())) if len(found) > 1 else []


def _place(line: Line, phrase: Phrase) -> tuple[str, int, int]:
    return _shape(text_of(phrase)), round(phrase[0].x0), round(line.page.height - phrase[0].top)


def _shape(text: str) -> str:
    return re.sub(r"\d", "0", text)
