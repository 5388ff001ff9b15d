"""PDFium's C functions, for the loops that call them for every word or object of a page."""

import ctypes
from array import array
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import starmap
from typing import Any


class Handle(ctypes.c_void_p):
    """A pointer that an untyped function returns and another can take. A plain number would be cut to 32 bits."""


def untyped(function: Any, result: Any = ctypes.c_int) -> Callable[..., Any]:
    """Return the same C function without ctypes' argument conversion and its release of Python's global lock.

    Each of those takes longer than the call itself.
    """
    bare = ctypes.cast(function, ctypes.PYFUNCTYPE(result))
    bare.argtypes = None  # type: ignore[assignment]
    return bare


def called(function: Callable[..., Any], *arguments: Iterable[Any]) -> list[Any]:
    """Return what `map` would give. This way is a quarter quicker, since one tuple carries every call's arguments."""
    return list(starmap(function, zip(*arguments, strict=False)))


def gathered(
    function: Callable[..., Any], arguments: Iterable[Iterable[Any]], count: int, kind: Any, size: int, pointers: int
) -> "array[Any]":
    """Call the function `count` times, and return all the numbers that it gives. Where it gives none, they are zero.

    Each call takes one value from each of the `arguments`, and writes `size` numbers of this kind through so many
    further `pointers`. No Python code runs between the calls.
    """
    numbers, slots = _room(kind, 1 << count.bit_length(), size, pointers)
    length = count * size * ctypes.sizeof(kind)
    ctypes.memset(numbers, 0, length)
    called(function, *arguments, *slots)
    return array(kind._type_, ctypes.string_at(numbers, length))


@lru_cache(maxsize=64)
def _room(kind: Any, count: int, size: int, pointers: int) -> tuple[Any, list[list[Any]]]:
    """Return room for the numbers of `count` calls, and the pointers into it. PDFium's lock guards the room too."""
    numbers, step = (kind * (count * size))(), ctypes.sizeof(kind)
    return numbers, [
        [ctypes.byref(numbers, (size * at + part) * step) for at in range(count)] for part in range(pointers)
    ]
