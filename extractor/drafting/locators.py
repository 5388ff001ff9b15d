"""Write the place of a field, and confirm with the engine's own search that it leads to the intended figure."""

from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal

from ..layout.alignment import overlap
from ..layout.fields import find_field
from ..layout.lines import Line
from ..relations.labels import Caption
from ..relations.pieces import Piece
from ..template.build import Json, build, label
from ..template.labels import ELLIPSIS
from ..validators.records import Cell
from .example import Example
from .privacy import closed

MOST_VALUES = 4
"""A label is tried with at most this many values beside or under it."""


class FieldPlacer:
    """`draft` gives the kind and the notation, and `lines` are those of one document that are no rows."""

    def __init__(self, example: Example, draft: Json, lines: Sequence[Line]) -> None:
        self._example, self._lines = example, lines
        self._draft: Json = {
            key: draft[key] for key in ("kind", "language", "numbers", "dates", "calendar") if key in draft
        }
        names = ("date", "amount") if draft["kind"] == "statement" else ("amount",)
        self._draft["columns"] = {name: {"heading": name} for name in names}

    def place(self, name: str, figure: Piece, others: Collection[Decimal] | None = None, **keys: object) -> Json | None:
        """Return the simplest place by which the field `name` reads this figure, or None if it has no label.

        If the label also stands by other values, the place picks one occurrence. That hides a disagreement, so `others`
        can list the only sizes that may be passed over. `keys`, such as a type or a pattern, are added to the place.
        """
        fallback = None
        for caption in self._example.captions(figure):
            for place in self._places(caption, keys):
                cells = self.find(name, place)
                own = next((at for at, cell in enumerate(cells) if self._is_at(cell, figure)), None)
                if own is None:
                    continue
                rivals = {_digits(cell.text) for cell in cells} - {_digits(cells[own].text)}
                if not rivals:
                    return place
                allowed = others is None or rivals <= {_digits(str(size)) for size in others}
                fallback = fallback or place | ({"occurrence": _counted(own, len(cells))} if allowed else {})
                break
            if fallback and caption.direction == "right_of" and len(caption.pieces) == 1:
                break
        return fallback

    def find(self, name: str, place: Json) -> list[Cell]:
        """Return the readable values that the engine finds by this place. Those of a period are its starts."""
        template = build("draft", self._draft | {"fields": {name: place}})
        field = template.fields[0]
        cells = find_field(field, field.locators[0], self._lines, template.notation, len(self._example.pages))
        return [cell for cell in cells if template.notation.accepts(field.type, cell.text, cell.stored)]

    def reads(self, name: str, place: Json, figure: Piece) -> bool:
        """Return whether the first value that the place gives is this figure, or prints the same digits."""
        return any(_digits(cell.text) == _digits(figure.text) for cell in self.find(name, place)[:1])

    def _places(self, caption: Caption, keys: Json) -> Iterator[Json]:
        pieces = caption.pieces[:1] if caption.direction == "right_of" else caption.pieces
        quotes = list(filter(None, (self._example.privacy.quote(piece.text) for piece in pieces)))
        own = [quote for quote in quotes[-1:] if self._example.meaning(quote).exact]
        # Of a label that is stacked over lines, the rarest line tells it from its neighbours.
        for quote in sorted(quotes, key=lambda quote: (self._count(quote), quote not in own, -len(quote))):
            opened = [closed(quote) + ELLIPSIS] if caption.direction == "right_of" else []
            for nth in range(1, MOST_VALUES + 1):
                for wording in dict.fromkeys([quote, *opened]):
                    yield {caption.direction: wording} | ({"nth": nth} if nth > 1 else {}) | keys

    def _count(self, quote: str) -> int:
        wanted = label(quote)
        return sum(len(wanted.spans(line.text, line.squeezed)) for line in self._lines)

    def _is_at(self, cell: Cell, figure: Piece) -> bool:
        line = self._example.lines[figure.at].line
        left, top, right, bottom = cell.box
        level = line.top < (top + bottom) / 2 < line.bottom
        same = not figure.is_money or _digits(cell.text) == _digits(figure.text)
        return cell.page == line.page.number and level and same and overlap((left, right), figure.span) > 0


def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text)).lstrip("0")


def _counted(index: int, count: int) -> int:
    """Return a place's number among the occurrences. The last is counted from the end, since more may come before."""
    return -1 if index and index == count - 1 else index + 1
