"""PDFium's C functions, for the loops that call them for every word or object of a page."""

import ctypes
from collections.abc import Callable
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
