"""Find the part of a picture that is the page: the sheet on a desk, turned upright, with level lines.

That part is given by its corners, clockwise from the page's top left, as shares of the picture's width and height.
"""

from collections.abc import Callable, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from .ink import INK, Mask, Shades, Token, blots, bridge, capital_height, flatten

Corners = NDArray[np.float32]
LineReader = Callable[[Sequence[Shades]], list[list[Token]]]
WHOLE: Corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)

SURVEY_PIXELS = 500
"""The sheet is looked for in a copy with this longer side, in which print is easily wiped out."""
EDGE = 0.1
"""At the sheet's edge the brightness changes by this share within two pixels. A shadow's edge is softer."""
PAPER_SHARE = 0.82
"""An area that is at least this share as bright as the sheet is paper too, and must not be cut away."""
MIN_SHEET = 0.15
"""A sheet fills at least this share of its photo."""
MAX_SKEW = 8.0
"""Lines are levelled from up to this many degrees either way."""
SAMPLE_PHRASES, LEGIBLE = 5, 0.9
"""This many phrases are read to tell which way is up. With this mean confidence, no other way is tried."""


def warp(pixels: Shades, corners: Corners, size: tuple[int, int]) -> Shades:
    """Return the part of a picture between the corners, stretched to this width and height."""
    if (
        shrink := max(size) / max(sides(corners, *pixels.shape[1::-1]))
    ) < 0.8:  # Warping alone would skip thin strokes.
        pixels = np.asarray(cv2.resize(pixels, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA), np.uint8)
    own_size, new_size = np.array(pixels.shape[1::-1], np.float32), np.array(size, np.float32)
    matrix = cv2.getPerspectiveTransform(corners * own_size, WHOLE * new_size)
    paper = np.median(pixels[::16, ::16], axis=(0, 1)).tolist()
    return np.asarray(cv2.warpPerspective(pixels, matrix, size, flags=cv2.INTER_CUBIC, borderValue=paper), np.uint8)


def sides(corners: Corners, width: float, height: float) -> tuple[float, float]:
    """Return the mean width and height of the part between the corners, in a picture of this size."""
    points = corners * (width, height)
    top, right, bottom, left = np.linalg.norm(points - np.roll(points, -1, axis=0), axis=1).tolist()
    return (top + bottom) / 2, (left + right) / 2


def within(outer: Corners, inner: Corners) -> Corners:
    """Return where corners that were found in a warped picture lie in the picture that it was taken from."""
    return np.asarray(cv2.perspectiveTransform(inner[None], cv2.getPerspectiveTransform(WHOLE, outer))[0], np.float32)


def find_sheet(shades: Shades) -> Corners:
    """Return the corners of a sheet that lies whole on a darker background, or else those of the picture."""
    size = [max(round(side * SURVEY_PIXELS / max(shades.shape)), 1) for side in shades.shape[::-1]]
    small = cv2.resize(shades, size, interpolation=cv2.INTER_AREA)
    blank = cv2.medianBlur(cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((7, 7), np.uint8)), 5)
    even = cv2.morphologyEx(blank, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) < EDGE * blank
    _, labels = cv2.connectedComponents(even.astype(np.uint8), connectivity=4)
    areas = np.bincount(labels.ravel())
    brightness = np.bincount(labels.ravel(), blank.ravel()) / np.maximum(areas, 1)
    large = [label for label in np.flatnonzero(areas > 0.01 * blank.size) if label]
    paper = [label for label in large if brightness[label] > PAPER_SHARE * brightness[large].max()]
    if not paper:
        return WHOLE
    hull = cv2.convexHull(np.argwhere(np.isin(labels, paper))[:, ::-1].astype(np.int32))
    outline = cv2.approxPolyDP(hull, 0.01 * cv2.arcLength(hull, True), True)[:, 0]
    corners = ((outline + 0.5) / size).astype(np.float32)
    if len(corners) != 4 or cv2.contourArea(corners) < MIN_SHEET or np.abs(corners - 0.5).max() > 0.495:
        return WHOLE
    return np.roll(corners, -corners.sum(axis=1).argmin(), axis=0)


def find_level(shades: Shades, read: LineReader) -> Corners:
    """Return the corners between which the picture's print is upright and level."""
    ink = flatten(shades) < INK
    if (capital := capital_height(ink)) is None:
        return WHOLE
    # Letters stand closer than lines, so closing small gaps adds more ink along the lines than across them.
    gap = round(capital / 3)
    likely = 1 if bridge(ink, 1, gap).sum() > bridge(ink, gap, 1).sum() else 0
    scores: dict[int, float] = {}
    for turns in (likely, likely + 2, 1 - likely, 3 - likely):
        scores[turns] = _legibility(np.rot90(shades, turns), np.rot90(ink, turns).copy(), capital, read)
        if scores[turns] > LEGIBLE:
            break
    best = max(scores, key=scores.__getitem__)
    return within(np.roll(WHOLE, -best, axis=0), _unskewed(np.rot90(ink, best)))


def _legibility(shades: Shades, ink: Mask, capital: float, read: LineReader) -> float:
    """Return the mean confidence with which a few short phrases are read."""
    phrases = blots(bridge(ink, round(capital), 1))
    level = [patch for patch in phrases if 0.7 * capital < patch.height < min(2.5 * capital, patch.width / 2)]
    sample = sorted(level, key=lambda patch: abs(patch.width - 7 * capital))[:SAMPLE_PHRASES]
    readings = read([patch.grown(capital / 2, capital / 4).of(shades).copy() for patch in sample])
    return sum(float(np.mean([token.confidence for token in line])) for line in readings if line) / (len(sample) or 1)


def _unskewed(ink: Mask) -> Corners:
    """Return the picture's corners, rotated by the angle at which the ink falls most sharply into lines."""
    ys, xs = np.nonzero(ink[::2, ::5])

    def sharpness(degrees: float) -> float:
        heights = ys - 2.5 * xs * np.tan(np.radians(degrees))
        heights -= heights.min(initial=0)
        rows, part = heights.astype(int), heights % 1
        profile = np.bincount(rows, 1 - part, rows.max(initial=0) + 2) + np.bincount(rows + 1, part, 2)
        return float(np.square(np.convolve(profile, (1, 1, -1, -1))).sum())

    best = 0.0
    for reach, step in ((MAX_SKEW, 0.25), (0.24, 0.02)):
        best = max(sorted(best + np.arange(-reach, reach + step / 2, step), key=abs), key=sharpness)
    cosine, sine, size = np.cos(np.radians(best)), np.sin(np.radians(best)), ink.shape[::-1]
    return np.asarray(((WHOLE - 0.5) * size) @ [[cosine, sine], [-sine, cosine]] / size + 0.5, np.float32)
