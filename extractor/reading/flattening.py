"""Make a copy of a PDF in which form fields and text boxes are part of their pages, so that their text can be read.

qpdf and PDFium can flatten a page too, but only with all its annotations, stamps and remarks included.
"""

import io
import re
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import pikepdf
from pdfminer.fontmetrics import FONT_METRICS
from pikepdf import Dictionary, Matrix, Name, Rectangle

from ..errors import InputError

DEFAULT_POINTS = 10.0
"""The size of a field's text where the file leaves it to the viewer."""
PADDING_POINTS = 2.0
"""Viewers leave this much room between a field's edge and its text."""
MAX_ANCESTORS = 32
"""A field takes what it lacks from its parents. A longer chain than this is a circle."""
_FONT_SIZE = re.compile(r"(\d*\.?\d+)\s+Tf")
_FILL_OPERATORS = {1: "g", 3: "rg", 4: "k"}


def flatten(data: bytes, password: str | None, chosen: Mapping[int, Sequence[int]]) -> bytes:
    """Return the copy. `chosen` maps a page's index to the positions of the annotations that become part of it."""
    try:
        with pikepdf.open(io.BytesIO(data), password=password or "") as pdf:
            for index, positions in chosen.items():
                _flatten_page(pdf, pdf.pages[index], positions)
            with warnings.catch_warnings(action="ignore"):  # They are about how viewers would show the copy.
                pdf.save(copy := io.BytesIO(), fix_metadata_version=False)
    except (pikepdf.PdfError, pikepdf.PasswordError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(
            "the PDF's form fields or annotations are damaged. If a viewer shows them, print it to a new PDF."
        ) from error
    return copy.getvalue()


def _flatten_page(pdf: pikepdf.Pdf, page: pikepdf.Page, positions: Sequence[int]) -> None:
    annotations = list(page.obj.Annots.as_list())
    page.contents_add(b"q\n", prepend=True)
    page.contents_add(b"\nQ\n")
    for position in positions:
        annotation: Any = annotations[position]
        place = Rectangle(annotation.Rect)
        form = _appearance(pdf, annotation, place)
        if form is None:
            continue
        form.Subtype = Name.Form
        if "/OC" in annotation:
            form.OC = annotation.OC
        box = Matrix(form.get("/Matrix", Matrix())).transform(Rectangle(form.BBox))
        if box.width and box.height:
            fitted = (
                Matrix().translated(place.llx, place.lly).scaled(place.width / box.width, place.height / box.height)
            )
            name = page.add_resource(form, Name.XObject, Name(f"/Flattened{page.index}.{position}"))
            page.contents_add(b"q %s cm %s Do Q\n" % (fitted.translated(-box.llx, -box.lly).encode(), name.unparse()))
    page.obj.Annots = pikepdf.Array(one for position, one in enumerate(annotations) if position not in positions)


def _appearance(pdf: pikepdf.Pdf, annotation: Any, place: Rectangle) -> Any:
    """Return the form that a viewer draws for the annotation, or None if it draws nothing."""
    stored = annotation.get("/AP", {}).get("/N")
    if isinstance(stored, Dictionary):
        stored = stored.get(annotation.get("/AS", Name.Off))
    if annotation.Subtype == Name.FreeText:
        text, background, outdated = annotation.get("/Contents"), annotation.get("/C"), False
    else:
        text, background = _inherited(annotation, "/V"), annotation.get("/MK", {}).get("/BG")
        outdated = "/AcroForm" in pdf.Root and bool(pdf.Root.AcroForm.get("/NeedAppearances"))
    if isinstance(text, pikepdf.String) and (stored is None or outdated):
        return _typeset(pdf, annotation, str(text), list(background or ()), place)
    return stored if isinstance(stored, pikepdf.Stream) and "/BBox" in stored else None


def _typeset(pdf: pikepdf.Pdf, annotation: Any, text: str, background: Sequence[Any], place: Rectangle) -> Any:
    """Return a form that shows the text, for an annotation that leaves its drawing to the viewer."""
    named = _FONT_SIZE.search(str(_inherited(annotation, "/DA") or ""))
    size = min(float(named[1] if named else 0) or DEFAULT_POINTS, place.height)
    steps: list[Any] = []
    if fill := _FILL_OPERATORS.get(len(background)):
        steps += [(background, fill), ([0, 0, place.width, place.height], "re"), ([], "f")]
    lines, widths = text.splitlines(), FONT_METRICS["Helvetica"][1]
    centred = annotation.Subtype == Name.Widget and len(lines) == 1
    baseline = (place.height - 0.7 * size) / 2 if centred else max(place.height - size, size / 5)
    for number, line in enumerate(lines):
        room = place.width - 2 * PADDING_POINTS - size * sum(widths.get(letter, 556) for letter in line) / 1000
        left = PADDING_POINTS + room * int(_inherited(annotation, "/Q") or 0) / 2  # Q is 0, 1 or 2: left to right.
        steps += [([0], "g"), ([], "BT"), ([Name.Plain, size], "Tf"), ([left, baseline - number * size], "Td")]
        steps += [([pikepdf.String(line.encode("cp1252", "replace"))], "Tj"), ([], "ET")]
    font = Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Helvetica, Encoding=Name.WinAnsiEncoding)
    return pdf.make_stream(
        pikepdf.unparse_content_stream(steps),
        BBox=[0, 0, place.width, place.height],
        Resources=Dictionary(Font=Dictionary(Plain=font)),
    )


def _inherited(field: Any, key: str) -> Any:
    for _ in range(MAX_ANCESTORS):
        if key in field or "/Parent" not in field:
            break
        field = field.Parent
    return field.get(key)
