"""Hold a row's cells in little memory, at the price of making each one anew when it is asked for."""

from collections.abc import Iterator, Mapping
from functools import cache
from struct import Struct
from sys import intern

from ..validators.records import Cell

_PLACE = Struct("=I4d")
"""A cell's place is its page and its box."""


class PackedCells(Mapping[str, Cell]):
    """These are the cells of a text page, which have nothing but a text and a place."""

    __slots__ = ("_indexes", "_places", "_texts")

    def __init__(self, cells: Mapping[str, Cell]) -> None:
        self._indexes = _indexes(tuple(cells))
        self._texts = tuple([intern(cell.text) for cell in cells.values()])
        self._places = b"".join([_PLACE.pack(cell.page, *cell.box) for cell in cells.values()])

    def __getitem__(self, name: str) -> Cell:
        at = self._indexes[name]
        place = _PLACE.unpack_from(self._places, at * _PLACE.size)
        return Cell(self._texts[at], place[0], place[1:])

    def __contains__(self, name: object) -> bool:
        return name in self._indexes

    def __iter__(self) -> Iterator[str]:
        return iter(self._indexes)

    def __len__(self) -> int:
        return len(self._indexes)


@cache
def _indexes(names: tuple[str, ...]) -> dict[str, int]:
    """Return each name's index. All rows that fill the same columns share the result."""
    return {name: at for at, name in enumerate(names)}
