"""Find the texts of a page that a reader may not see, without drawing the page.

A text is cleared if it is painted in solid ink, inside the page and its clip, in a colour that stands out from all that
lies behind it, with nothing drawn over it. Most pages have no other text. `visibility.py` judges the rest.
"""

import ctypes
import math
from bisect import bisect
from collections.abc import Sequence
from itertools import repeat
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ..validators.records import Box
from .native import Handle, called, gathered, untyped

CLEAR_CONTRAST = 64
"""Of 255. A text is plain to see if its red, green or blue differs by this much from its background's."""
THIN_POINTS = 1.6
"""A line or shape that is thinner than this is a rule, which neither hides a text nor is its background."""
MAX_PAIRS = 200_000
"""With more pairs of a text and a shape than this, drawing the page is quicker than comparing them."""

Colour = tuple[int, ...]
"""Red, green, blue and opacity, each from 0 to 255."""
_PAPER: Colour = (255, 255, 255, 255)
_NO_TEXT = raw.FPDF_TEXTRENDERMODE_UNKNOWN
_FILLED = frozenset({raw.FPDF_TEXTRENDERMODE_FILL, raw.FPDF_TEXTRENDERMODE_FILL_STROKE})
_UNPAINTED = frozenset({raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP})

_page_object = untyped(raw.FPDFPage_GetObject, Handle)
_form_object = untyped(raw.FPDFFormObj_GetObject, Handle)
_clip = untyped(raw.FPDFPageObj_GetClipPath, Handle)
_count_paths = untyped(raw.FPDFClipPath_CountPaths)
_render_mode = untyped(raw.FPDFTextObj_GetTextRenderMode)
_is_translucent = untyped(raw.FPDFPageObj_HasTransparency)
_bounds = untyped(raw.FPDFPageObj_GetBounds, None)
_fill_colour = untyped(raw.FPDFPageObj_GetFillColor, None)


class TextObject(NamedTuple):
    """A text that the page draws in one piece. Its bounds are PDFium's left, bottom, right and top."""

    handle: Handle
    bounds: Box
    ink: Colour
    painted: bool
    """This is false for text that is meant to be searched and not seen, such as an OCR layer."""
    overdrawn: bool
    """A shape, picture or annotation is drawn later in the same place."""
    doubtful: bool
    """It is overdrawn, or its own way of being painted may hide it."""
    faint: bool
    """Its ink may be too like what lies behind it."""


class _Objects(NamedTuple):
    """A page's objects in drawing order, with one list for each property, which is far quicker than a record each."""

    handles: list[Handle]
    modes: list[int]
    bounds: list[Box]
    colours: list[Colour]
    veiled: list[bool]
    """The object, or a form around it, is cut by a clip or is not opaque."""


def text_objects(page: pdfium.PdfPage, annotations: Sequence[Box], layered: bool) -> list[TextObject]:
    """Return all of the page's texts if any of them is doubtful or faint, and otherwise none.

    `annotations` are the bounds of those that are drawn over the page. In a `layered` file any object may be switched
    off, so every text is doubtful.
    """
    count = raw.FPDFPage_CountObjects(page)
    objects = _objects(called(_page_object, repeat(ctypes.byref(page.raw.contents)), range(count)))
    handles, modes, bounds, colours, veiled = objects
    texts = [at for at, mode in enumerate(modes) if mode != _NO_TEXT]
    areas = [at for at, mode in enumerate(modes) if mode == _NO_TEXT and _is_area(handles[at], bounds[at])]
    doubtful = set(texts) if layered else _oddly_painted(objects, texts, page.get_bbox())
    overdrawn = {at for box in annotations for at in _touching(box, bounds, texts)}
    if len(texts) * len(areas) > MAX_PAIRS:
        overdrawn.update(at for at in texts if at < areas[-1])
        faint = set(texts)
    else:
        overdrawn.update(at for area in areas for at in _touching(bounds[area], bounds, texts[: bisect(texts, area)]))
        faint = _faint(objects, texts, areas)
    doubtful |= overdrawn
    return [
        TextObject(
            handles[at],
            bounds[at],
            colours[at],
            painted=modes[at] not in _UNPAINTED and not (veiled[at] and modes[at] in _FILLED and colours[at][3] == 0),
            overdrawn=at in overdrawn,
            doubtful=at in doubtful,
            faint=at in faint,
        )
        for at in (texts if doubtful or faint else ())
    ]


def _oddly_painted(objects: _Objects, texts: Sequence[int], page: Box) -> set[int]:
    """Return the texts that are not filled, are veiled, or reach beyond the page."""
    _, modes, bounds, _, veiled = objects
    left, bottom, right, top = page
    odd = {at for at, (x0, y0, x1, y1) in enumerate(bounds) if x0 < left or y0 < bottom or x1 > right or y1 > top}
    if any(veiled) or not _FILLED.issuperset(set(modes) - {_NO_TEXT}):
        odd.update(at for at in texts if veiled[at] or modes[at] not in _FILLED)
    return odd and odd.intersection(texts)


def _objects(handles: list[Handle]) -> _Objects:
    """Return these objects, with each form replaced by the objects in it."""
    modes = called(_render_mode, handles)
    clips = called(_count_paths, called(_clip, handles))  # PDFium drops a rectangular clip that cuts nothing off.
    veiled = [
        paths > 0 or translucent for paths, translucent in zip(clips, called(_is_translucent, handles), strict=True)
    ]
    objects = _Objects(
        handles, modes, _fours(_bounds, ctypes.c_float, handles), _fours(_fill_colour, ctypes.c_uint, handles), veiled
    )
    forms = [at for at, mode in enumerate(modes) if mode == _NO_TEXT and _kind(handles[at]) == raw.FPDF_PAGEOBJ_FORM]
    for at in reversed(forms):
        form = handles[at]
        count = raw.FPDFFormObj_CountObjects(typed(form))
        inner = _objects(called(_form_object, repeat(form), map(ctypes.c_ulong, range(count))))
        matrix = _matrix(form)
        if matrix.get() != (1, 0, 0, 1, 0, 0):
            inner.bounds[:] = [matrix.on_rect(*box) for box in inner.bounds]
        if veiled[at]:
            inner.veiled[:] = [True] * len(inner.veiled)
        for whole, part in zip(objects, inner, strict=True):
            whole[at : at + 1] = part  # type: ignore[index]
    return objects


def _fours(function: Any, kind: Any, handles: Sequence[Handle]) -> list[Any]:
    """Return the four numbers that the function gives for each object."""
    each = iter(gathered(function, [handles], len(handles), kind, size=4, pointers=4))
    return list(zip(each, each, each, each, strict=True))


def _faint(objects: _Objects, texts: Sequence[int], areas: Sequence[int]) -> set[int]:
    """Return the texts whose colour may not stand out from what lies behind them."""
    _, _, bounds, colours, _ = objects
    inks = set(map(colours.__getitem__, texts))
    pale = {ink for ink in inks if _is_like(ink, _PAPER)}
    faint = {at for at in texts if colours[at] in pale} if pale else set()
    for area in areas:
        plain = _is_plain_rectangle(objects, area)
        like = {ink for ink in inks if not plain or _is_like(ink, colours[area])}
        if like or faint:
            left, bottom, right, top = bounds[area]
            for at in _touching(bounds[area], bounds, texts):
                x0, y0, x1, y1 = bounds[at]
                if colours[at] in like:
                    faint.add(at)
                elif left <= x0 and bottom <= y0 + THIN_POINTS and x1 <= right and y1 - THIN_POINTS <= top:
                    faint.discard(at)
    return faint


def _is_like(ink: Colour, background: Colour) -> bool:
    return max(abs(ink[part] - background[part]) for part in range(3)) < CLEAR_CONTRAST


def _touching(box: Box, bounds: Sequence[Box], among: Sequence[int]) -> list[int]:
    left, bottom, right, top = box
    return [at for at in among if (one := bounds[at])[3] > bottom and one[1] < top and one[2] > left and one[0] < right]


def _is_area(handle: Handle, bounds: Box) -> bool:
    """Return whether the object is a picture, a shading, a filled shape or a broad stroke."""
    if min(bounds[2] - bounds[0], bounds[3] - bounds[1]) < THIN_POINTS:
        return False
    fill, stroke, width = ctypes.c_int(), ctypes.c_int(), ctypes.c_float()
    if not raw.FPDFPath_GetDrawMode(typed(handle), fill, stroke):
        return True
    if fill.value and raw.FPDFPath_CountSegments(typed(handle)) > 2:
        return True
    raw.FPDFPageObj_GetStrokeWidth(typed(handle), width)
    matrix = _matrix(handle)
    return bool(stroke.value) and width.value * math.hypot(matrix.a, matrix.b) >= THIN_POINTS


def _is_plain_rectangle(objects: _Objects, at: int) -> bool:
    """Return whether the object fills its bounds with its one colour."""
    path = typed(objects.handles[at])
    fill, stroke, x, y = ctypes.c_int(), ctypes.c_int(), ctypes.c_float(), ctypes.c_float()
    raw.FPDFPath_GetDrawMode(path, fill, stroke)
    count = raw.FPDFPath_CountSegments(path)
    if objects.veiled[at] or not fill.value or count not in (4, 5):
        return False
    corners = set()
    for index in range(count):
        raw.FPDFPathSegment_GetPoint(raw.FPDFPath_GetPathSegment(path, index), x, y)
        corners.add((x.value, y.value))
    return len(corners) == 4 and all(len(set(values)) == 2 for values in zip(*corners, strict=True))


def _kind(handle: Handle) -> int:
    return int(raw.FPDFPageObj_GetType(typed(handle)))


def _matrix(handle: Handle) -> pdfium.PdfMatrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(typed(handle), matrix)
    return pdfium.PdfMatrix.from_raw(matrix)


def typed(handle: Handle) -> Any:
    """Return the object's pointer in the form that pypdfium2's own functions take."""
    return ctypes.cast(handle, raw.FPDF_PAGEOBJECT)
