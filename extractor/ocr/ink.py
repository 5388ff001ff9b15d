"""Where the ink of a picture lies."""

from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

Shades = NDArray[np.uint8]
Mask = NDArray[np.bool_]
_Pixels = TypeVar("_Pixels", Shades, Mask)

INK = 160
"""On a cleaned page, a darker shade is ink."""


class Patch(NamedTuple):
    """A rectangle of pixels. Right and bottom lie outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    def moved(self, across: int, down: int) -> "Patch":
        return Patch(self.left + across, self.top + down, self.right + across, self.bottom + down)

    def of(self, pixels: _Pixels) -> _Pixels:
        return pixels[max(self.top, 0) : max(self.bottom, 0), max(self.left, 0) : max(self.right, 0)]


def spread(pixels: _Pixels, across: int, down: int, pick: np.ufunc = np.maximum) -> _Pixels:
    """The greatest, or least, value in a window around each pixel. Doubling the reach takes few steps."""
    for axis, size in ((0, down), (1, across)):
        if size < 2:
            continue
        # An even window leans one way for the greatest and the other for the least, so that a pair shifts nothing.
        edges = (size // 2, (size - 1) // 2)[:: 1 if pick is np.maximum else -1]
        lines = np.pad(pixels, [edges, (0, 0)] if axis == 0 else [(0, 0), edges], "edge").swapaxes(0, axis)
        reach = 1
        while reach < size:
            step = min(reach, size - reach)
            lines = pick(lines[:-step], lines[step:])
            reach += step
        pixels = lines.swapaxes(0, axis)
    return pixels


def bridge(mask: Mask, across: int, down: int) -> Mask:
    """Fill the gaps that are smaller than the window."""
    return spread(spread(mask, across, down), across, down, np.minimum)


def long_runs(mask: Mask, across: int, down: int) -> Mask:
    """Keep only what the window fits into."""
    return spread(spread(mask, across, down, np.minimum), across, down)


def runs(line: Mask) -> list[tuple[int, int]]:
    """The start and end of each stretch that is set."""
    edges = np.flatnonzero(np.diff(line, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def blots(mask: Mask) -> list[Patch]:
    """The rectangle around each connected shape."""
    rows, edges = np.nonzero(np.diff(mask, axis=1, prepend=False, append=False))
    rows, starts, ends = rows[::2], edges[::2], edges[1::2]
    stride = mask.shape[1] + 1
    firsts = np.searchsorted(rows * stride + ends, (rows - 1) * stride + starts, "right").tolist()
    lasts = np.searchsorted(rows * stride + starts, (rows - 1) * stride + ends, "left").tolist()
    parents = list(range(len(rows)))

    def root(run: int) -> int:
        while parents[run] != run:
            parents[run] = run = parents[parents[run]]
        return run

    for run, (first, last) in enumerate(zip(firsts, lasts, strict=True)):
        for above in range(first, last):
            parents[root(run)] = root(above)
    shapes: dict[int, Patch] = {}
    for run, (row, start, end) in enumerate(zip(rows.tolist(), starts.tolist(), ends.tolist(), strict=True)):
        left, top, right, _ = shapes.get(shape := root(run), (start, row, end, row))
        shapes[shape] = Patch(min(left, start), top, max(right, end), row + 1)
    return list(shapes.values())


def trimmed(patch: Patch, mask: Mask) -> Patch | None:
    """The part of a patch that holds its ink."""
    inside = patch.of(mask)
    rows, columns = np.flatnonzero(inside.any(axis=1)), np.flatnonzero(inside.any(axis=0))
    if not rows.size:
        return None
    left, top = max(patch.left, 0), max(patch.top, 0)
    return Patch(left + int(columns[0]), top + int(rows[0]), left + int(columns[-1]) + 1, top + int(rows[-1]) + 1)
