"""Read the rules on a page, and the bullets that are drawn as shapes, with PDFium.

pdfplumber would find the same rules, but only by parsing every character of the page again.
"""

import ctypes
from collections.abc import Iterator, Sequence
from itertools import pairwise

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ..validators.records import Box
from .page import upright

RULE_POINTS = 3.0
"""A filled shape that is thicker than this many points is shading, not a rule."""
STRAIGHT = 1.0
"""A line whose ends differ by less than this many points is level or upright."""
DOT_POINTS = (2.0, 7.0)
"""A bullet's width lies in this range of points. A box to tick is larger."""

Point = tuple[float, float]
Outline = list[tuple[Point, bool]]
"""An outline lists its points, each with whether a curve leads to it."""


def read_shapes(drawn: pdfium.PdfPage, crop: Box, turn: int) -> tuple[list[Box], list[Box]]:
    """Return the rules and the dots. A thick filled shape is shading, whose edges are not the edges of cells."""
    rules, dots = [], []
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    for path in drawn.get_objects([raw.FPDF_PAGEOBJ_PATH]):
        raw.FPDFPath_GetDrawMode(path, fill, stroke)
        for outline in _outlines(path):
            box = _bounds([point for point, _ in outline])
            thin, long = sorted((box[2] - box[0], box[3] - box[1]))
            if DOT_POINTS[0] <= thin and long <= DOT_POINTS[1] and long - thin < STRAIGHT / 2:
                dots.append(box)
            elif stroke.value:
                sides = [_bounds([start, end]) for (start, _), (end, curved) in pairwise(outline) if not curved]
                rules += [side for side in sides if min(side[2] - side[0], side[3] - side[1]) < STRAIGHT]
            elif fill.value and thin <= RULE_POINTS:
                rules.append(box)
    return [shown_box(box, crop, turn) for box in rules], [shown_box(box, crop, turn) for box in dots]


def shown_box(bounds: Box, crop: Box, turn: int) -> Box:
    """Return PDFium's left, bottom, right and top as a box on the upright page."""
    left, bottom, right, top = crop
    moved = bounds[0] - left, top - bounds[3], bounds[2] - left, top - bounds[1]
    return upright(moved, turn, right - left, top - bottom)


def _outlines(path: pdfium.PdfObject) -> list[Outline]:
    matrix, holder = path.get_matrix(), path
    while holder := holder.container:
        matrix = matrix.multiply(holder.get_matrix())
    outlines: list[Outline] = []
    for kind, point, closes in _segments(path):
        if kind == raw.FPDF_SEGMENT_MOVETO or not outlines:
            outlines.append([])
        outlines[-1].append((matrix.on_point(*point), kind == raw.FPDF_SEGMENT_BEZIERTO))
        if closes:
            outlines[-1].append((outlines[-1][0][0], False))
    return outlines


def _segments(path: pdfium.PdfObject) -> Iterator[tuple[int, Point, bool]]:
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(raw.FPDFPath_CountSegments(path)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        yield raw.FPDFPathSegment_GetType(segment), (x.value, y.value), raw.FPDFPathSegment_GetClose(segment)


def _bounds(points: Sequence[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)
