"""Write down the label of a field, but only one that finds the same figure again and has no private word."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..judgement.pieces import Piece
from ..judgement.sheet import Sheet
from ..layout.arrange import Layout, field_cells
from ..templating.build import Json, fields_of
from ..templating.labels import ELLIPSIS
from ..templating.model import Template
from ..validators.records import Cell

LONGEST_QUOTE = 6
MOST_VALUES = 3
"""A label is tried with at most this many values beside or under it."""


def known_start(sheet: Sheet, text: str) -> str | None:
    """Return the start of a label, as far as its words are in the vocabulary. Any other word may be the customer's."""
    words = text.split()[:LONGEST_QUOTE]
    for end in range(len(words), 0, -1):
        quote = re.sub(r"(?: ?\.){2,}$", "", " ".join(words[:end])).strip(" :*=_(-–—+,/#")
        if not any(map(str.isdigit, quote)) and sheet.meaning(quote).exact and all(map(_is_no_initial, words[:end])):
            return quote + ELLIPSIS * (end < len(text.split()))
    return None


def _is_no_initial(word: str) -> bool:
    return not re.fullmatch(r"[A-Z]\.?", word)


def piece_at(sheet: Sheet, cell: Cell) -> Piece | None:
    """Return the piece in which a cell begins."""
    left, top, _, bottom = cell.box
    lines = (
        at
        for at, line in enumerate(sheet.lines)
        if line.page.number == cell.page and line.top < bottom and top < line.bottom
    )
    pieces = [piece for at in lines for piece in sheet.pieces[at] if piece.x0 - 1 <= left < piece.x1]
    return min(pieces, key=lambda piece: abs(piece.words[0].top - top), default=None)


def place_of(
    sheet: Sheet, template: Template, layout: Layout, name: str, cells: Sequence[Cell], keys: Json, is_pointed_at: bool
) -> Json | None:
    """Return the simplest place by which the field reads these cells. A period has two, and any other field one."""
    piece = piece_at(sheet, cells[0])
    wanted = [_digits(cell.text) for cell in cells]
    for place in _places(sheet, piece, is_pointed_at) if piece else ():
        fields = fields_of(name, place | keys, template.kind, template.card)
        found = [
            field_cells(field, layout.prose, replace(template, currency=None), max(layout.pages)) for field in fields
        ]
        read = [[_digits(cell.text) for _, cell in places] for places in found]
        if [each[:1] for each in read] == [[digits] for digits in wanted]:
            return place | keys | ({} if all(len(set(each)) == 1 for each in read) else {"occurrence": 1})
        if [each[-1:] for each in read] == [[digits] for digits in wanted]:
            return place | keys | {"occurrence": -1}
    return None


def _places(sheet: Sheet, piece: Piece, is_pointed_at: bool) -> Iterator[Json]:
    """The label of a figure that the user has pointed at is quoted even if its words are unknown."""
    own = piece.text if piece.is_text else ""
    for direction, text in (
        ("right_of", own),
        ("right_of", sheet.label_before(piece)),
        ("below", sheet.label_above(piece)),
    ):
        if sheet.meaning(text).has("aside") and piece.number and not is_pointed_at:
            continue  # An available balance equals the closing one only while nothing is pending.
        if quote := known_start(sheet, text) or (is_pointed_at and not any(map(str.isdigit, text)) and text):
            for nth in range(1, MOST_VALUES + 1):
                for wording in dict.fromkeys([quote.removesuffix(ELLIPSIS), quote]):
                    yield {direction: wording} | ({"nth": nth} if nth > 1 else {})


def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text)).lstrip("0")
